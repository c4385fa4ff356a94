use crate::common::{Book, book, refusal, zip};

/// As a Chinese Word saves them: the ids are numbers and the names are English.
const STYLES: &str = r#"<w:styles>
<w:style w:styleId="1"><w:name w:val="heading 1"/></w:style>
<w:style w:styleId="2"><w:name w:val="heading 2"/></w:style>
<w:style w:styleId="Mine"><w:name w:val="My Chapter"/><w:basedOn w:val="1"/></w:style>
<w:style w:styleId="a3"><w:name w:val="Title"/></w:style>
<w:style w:styleId="10"><w:name w:val="toc 1"/></w:style></w:styles>"#;

pub fn document(body: &str) -> String {
    format!("<w:document><w:body>{body}</w:body></w:document>")
}

fn docx(body: &str) -> Book {
    book(
        "draft.docx",
        zip(&[("word/document.xml", document(body).as_str()), ("word/styles.xml", STYLES)]),
    )
}

fn run(text: &str) -> String {
    format!("<w:r><w:t>{text}</w:t></w:r>")
}

pub fn paragraphs(styled: &[(&str, &str)]) -> String {
    styled
        .iter()
        .map(|(style, text)| {
            format!(r#"<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{}</w:p>"#, run(text))
        })
        .collect()
}

#[test]
fn each_paragraph_is_one_line() {
    let body = format!(
        "<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr>{}<w:r><w:br/><w:t>b &amp; c</w:t><w:tab/></w:r>{}</w:p><w:p/>\
         <w:tbl><w:tr><w:tc><w:p><w:r><w:instrText>PAGE</w:instrText></w:r>{}</w:p></w:tc></w:tr></w:tbl>\
         <w:p><mc:Choice><w:p>{3}</w:p></mc:Choice><mc:Fallback><w:p>{3}</w:p></mc:Fallback>\
         <w:ruby><w:rt>{4}</w:rt><w:rubyBase>{5}</w:rubyBase></w:ruby></w:p>",
        run("a"),
        run("d"),
        run("cell"),
        run("box"),
        run("dēng"),
        run("灯"),
    );
    assert_eq!(docx(&body).text, "a b & c\td\n\ncell\nbox 灯\n");
}

#[test]
fn tracked_changes_read_as_accepted() {
    let body = format!(
        "<w:p><w:pPr><w:pPrChange><w:pPr><w:pStyle w:val=\"1\"/></w:pPr></w:pPrChange></w:pPr>{}\
         <w:del><w:r><w:delText>red</w:delText><w:br/></w:r></w:del><w:ins>{}</w:ins><w:moveFrom>{2}</w:moveFrom></w:p>\
         <w:p><w:pPr><w:rPr><w:del w:id=\"1\"/></w:rPr></w:pPr><w:moveTo>{2}</w:moveTo></w:p><w:p>{3}</w:p>\
         <w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc><w:p>{4}</w:p></w:tc></w:tr></w:tbl><w:p>{5}</w:p>",
        run("A "),
        run("blue"),
        run("boat"),
        run("house"),
        run("gone"),
        run("end"),
    );
    let draft = docx(&body);
    assert_eq!(
        (draft.text.as_str(), draft.reading.headings.len()),
        ("A blue\nboathouse\nend\n", 0)
    );
}

#[test]
fn heading_styles_make_chapters() {
    let styled = [
        ("a3", "Tides"),
        ("10", "Chapter 1"),
        ("1", "Fog"),
        ("", "a"),
        ("2", "Dawn"),
        ("", "b"),
        ("1", ""),
        ("Mine", "Rain"),
        ("", "c"),
    ];
    let draft = docx(&paragraphs(&styled));
    assert_eq!((draft.reading.title.as_str(), draft.titles()), ("Tides", vec!["Fog", "Rain"]));
    let parts = [
        ("1", "Part One"),
        ("2", "Fog"),
        ("", "a"),
        ("1", "Part Two"),
        ("2", "Rain"),
        ("", "b"),
        ("2", "Snow"),
        ("", "c"),
    ];
    let draft = docx(&paragraphs(&parts));
    assert_eq!((draft.titles(), draft.labels()[2].volume), (vec!["Fog", "Rain", "Snow"], Some(2)));
}

#[test]
fn headings_typed_by_hand_make_chapters_too() {
    let styled = [
        ("1", "Chapter One"),
        ("", "a"),
        ("", "Chapter Two"),
        ("", "b"),
        ("1", "Chapter Three"),
        ("", "c"),
    ];
    assert_eq!(docx(&paragraphs(&styled)).pieces(), "v1-c1 v1-c2 v1-c3");
}

#[test]
fn footnotes_follow_the_last_chapter() {
    let body = document(&paragraphs(&[("", "Chapter 1"), ("", "a"), ("", "Chapter 2"), ("", "b")]));
    let notes = format!(
        r#"<w:footnotes><w:footnote w:type="separator"><w:p/></w:footnote><w:footnote><w:p>{}</w:p></w:footnote></w:footnotes>"#,
        run("note")
    );
    let draft =
        book("draft.docx", zip(&[("word/document.xml", body), ("word/footnotes.xml", notes)]));
    assert_eq!(
        (draft.pieces().as_str(), draft.documents().last().unwrap().1),
        ("v1-c1 v1-c2 matter", "note\n")
    );
}

#[test]
fn broken_and_absurd_files_are_refused_by_name() {
    for (bytes, code) in [
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1".to_vec(), "DOCX_INVALID"),
        (zip(&[("xl/workbook.xml", "")]), "DOCX_INVALID"),
        (zip(&[("word/document.xml", "<w:document><w:p>")]), "DOCX_INVALID"),
        (zip(&[("word/document.xml", "<w:tbl>".repeat(10_000))]), "MARKUP_TOO_DEEP"),
    ] {
        assert_eq!(refusal("a.docx", bytes).code.name(), code);
    }
}
