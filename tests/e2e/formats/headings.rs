//! The chapters of a book in one file, however its author marked them.

use crate::common::{Sandbox, list, pluck};
use crate::markup::zip;

const PROSE: &str = "The lantern swung as the wheel began to turn again, and Edda looked back at the \
    empty yard while the cart went slowly down the slick road towards the old elm at the edge of town.";

/// The title of each chapter that has prose in it, and the printed numbers.
fn chapters(name: &str, bytes: impl AsRef<[u8]>) -> (Vec<String>, Vec<u64>) {
    let sandbox = Sandbox::new();
    sandbox.write(name, bytes);
    let data = sandbox.json(&["quote", name, "lantern swung", "--limit", "100"]);
    let places = list(&data["results"]).iter().map(|item| &item["evidence"]["chapter"]);
    let mut found: Vec<_> = places.filter(|chapter| !chapter.is_null()).cloned().collect();
    found.dedup();
    let numbers = found.iter().filter_map(|chapter| chapter["number"].as_u64()).collect();
    (pluck(&found.into(), "/title").into_iter().map(String::from).collect(), numbers)
}

fn novel(headings: &[&str]) -> String {
    headings.iter().map(|heading| format!("{heading}\n\n{PROSE}\n\n{PROSE}\n\n")).collect()
}

#[test]
fn chapters_are_read_in_many_languages_and_behind_marks() {
    for headings in [
        ["Capítulo 1", "CAPÍTULO II. El molino", "Capitulo 3: La lluvia"],
        ["Глава 1", "ГЛАВА II", "Глава 3. Мельница"],
        ["Глава первая", "Глава вторая. Мельница", "Глава третья"],
        ["Chapitre premier", "Chapitre II", "Chapitre III"],
        ["Erstes Kapitel", "Zweites Kapitel", "Drittes Kapitel: Regen"],
        ["1. Kapitel", "2. Kapitel", "3. Kapitel – Regen"],
        ["Hoofdstuk 1", "Hoofdstuk 2", "Hoofdstuk 3"],
        ["Chương 1: Cối xay", "Chương 2", "Chu\u{31b}o\u{31b}ng 3"],
        ["제1장 물레방아", "제 2 장", "제3화"],
        ["1화", "2화", "3화"],
        ["Rozdział 1", "Rozdział 2", "Rozdział III"],
        ["الفصل ١", "الفصل ٢", "الفصل 3"],
        ["บทที่ 1", "บทที่ 2", "บทที่ 3"],
        ["☆、第1章 磨坊", "☆、第2章 雨", "★ 第3章"],
        ["📖 Chapter 1", "❧ Chapter 2", "~*~ Chapter 3 ~*~"],
        ["2、第一章 磨坊", "3、第二章 雨", "4、第三章"],
        ["上卷 第一回 磨坊", "上卷 第二回 雨", "下卷 第三回 归"],
    ] {
        let expected = (headings.map(String::from).into(), vec![1, 2, 3]);
        assert_eq!(chapters("book.txt", novel(&headings)), expected);
    }
    for line in
        ["Глава семьи", "Capítulo aparte merece el molino", "Parte de la lluvia", "1장의 사진"]
    {
        assert_eq!(chapters("book.txt", novel(&["The mill.", line])).1, [0; 0], "{line}");
    }
}

#[test]
fn parts_of_chapters_and_extras_are_chapters_and_matter_is_not() {
    // A `-` marks a heading that opens no chapter.
    for (name, headings) in [
        ("a.txt", &["第一回上", "第一回下", "第二回 雨（上）", "第二回 雨（下）", "第三回"][..]),
        (
            "a.txt",
            &["第1章", "第2章", "第2.5章 夜", "第3章", "幕间", "第4章", "番外一", "-完结感言"],
        ),
        ("a.txt", &["Chapter 1", "Chapter 2a", "Chapter 2b", "Chapter 2.5: Night", "Chapter 3"]),
        ("a.txt", &["1", "2", "2.5", "3", "4"]),
        (
            "a.txt",
            &[
                "Chapter 1",
                "Interlude II: The Sea",
                "Chapter 2",
                "Side Story 1",
                "-About the Author",
            ],
        ),
        ("a.txt", &["-Vorwort", "Prolog", "Kapitel 1", "Kapitel 2", "Epilog", "-Danksagung"]),
        ("a.txt", &["-上卷", "第一章", "第二章", "-下卷", "第一章 雨"]),
        (
            "a.md",
            &["## Chapter 1", "-## Dawn", "## Chapter 2", "-## Noon", "## Chapter 3", "-## Dusk"],
        ),
    ] {
        let lines: Vec<_> = headings.iter().map(|line| line.trim_start_matches('-')).collect();
        let titles = headings.iter().filter(|line| !line.starts_with('-'));
        let titles: Vec<_> = titles.map(|line| line.trim_start_matches(['#', ' '])).collect();
        assert_eq!(chapters(name, novel(&lines)).0, titles);
    }
}

#[test]
fn footnotes_do_not_number_a_book() {
    let romans = "I II III IV V VI VII VIII IX X XI XII".split(' ');
    for note in ["[#] A German coin", "#. A German Coin", "[#] That is, a coin."] {
        let text = romans.clone().zip(1..).map(|(roman, at)| match at % 3 {
            1 => novel(&[roman, &note.replace('#', &(at / 3 + 1).to_string())]),
            _ => novel(&[roman]),
        });
        assert_eq!(chapters("a.txt", text.collect::<String>()).1, Vec::from_iter(1..=12), "{note}");
    }
}

const STYLES: &str = r#"<w:styles><w:docDefaults><w:sz w:val="24"/></w:docDefaults>
<w:style w:type="paragraph" w:default="1" w:styleId="a"><w:name w:val="Normal"/></w:style>
<w:style w:styleId="1"><w:name w:val="heading 1"/></w:style>
<w:style w:styleId="2"><w:name w:val="heading 2"/></w:style>
<w:style w:type="character" w:styleId="10"><w:name w:val="标题 1 字符"/><w:link w:val="1"/></w:style>
<w:style w:styleId="N"><w:basedOn w:val="1"/><w:numPr><w:numId w:val="1"/></w:numPr></w:style>
<w:style w:styleId="T"><w:name w:val="Title"/></w:style>
<w:style w:styleId="C"><w:name w:val="Chapter Opener"/></w:style>
<w:style w:styleId="X"><w:name w:val="Mine"/><w:sz w:val="32"/></w:style>
<w:style w:styleId="S"><w:name w:val="Scene Head"/><w:b/></w:style></w:styles>"#;

const NUMBERING: &str = r#"<w:numbering>
<w:abstractNum w:abstractNumId="5"><w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="cardinalText"/>
<w:pStyle w:val="N"/><w:lvlText w:val="Chapter %1"/></w:lvl></w:abstractNum>
<w:abstractNum w:abstractNumId="6"><w:lvl w:ilvl="0"><w:numFmt w:val="upperRoman"/><w:lvlText w:val="%1."/></w:lvl>
<w:lvl w:ilvl="1"><w:numFmt w:val="chineseCounting"/><w:lvlText w:val="第%2章"/></w:lvl></w:abstractNum>
<w:num w:numId="1"><w:abstractNumId w:val="5"/></w:num><w:num w:numId="2"><w:abstractNumId w:val="6"/></w:num>
<w:num w:numId="3"><w:abstractNumId w:val="6"/><w:lvlOverride w:ilvl="1"><w:startOverride w:val="11"/></w:lvlOverride></w:num>
</w:numbering>"#;

const PAGE: &str = r#"<w:r><w:br w:type="page"/></w:r>"#;
const CENTRED: &str = r#"<w:jc w:val="center"/>"#;

fn run(properties: &str, text: &str) -> String {
    format!("<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>")
}

fn paragraph(properties: &str, runs: &str) -> String {
    format!("<w:p><w:pPr>{properties}</w:pPr>{runs}</w:p>")
}

fn styled(style: &str, text: &str) -> String {
    paragraph(&format!(r#"<w:pStyle w:val="{style}"/>"#), &run("", text))
}

/// The chapter titles of a Word file, each of whose chapters has `scene` in its middle. In the
/// `heading`, `@` stands for the title and `#` for the number.
fn word_chapters(front: &str, heading: &str, scene: &str) -> Vec<String> {
    let prose = paragraph("", &run("", PROSE)).repeat(2);
    let body = ["Fog", "Rain", "Snow", "Thaw"].into_iter().zip(1..).map(|(title, number)| {
        let heading = heading.replace('@', title).replace('#', &number.to_string());
        [heading, prose.clone(), scene.replace('@', &format!("After {title}")), prose.clone()]
            .concat()
    });
    let document =
        format!("<w:document><w:body>{front}{}</w:body></w:document>", body.collect::<String>());
    let parts = [
        ("word/document.xml", &*document),
        ("word/styles.xml", STYLES),
        ("word/numbering.xml", NUMBERING),
    ];
    chapters("draft.docx", zip(&parts)).0
}

#[test]
fn word_files_are_read_as_novelists_type_them() {
    let list = |list, level| {
        format!(r#"<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{list}"/></w:numPr>"#)
    };
    let (bold, title) = (run("<w:b/>", "@"), run("", "@"));
    let (titles, numbers) = ("Fog|Rain|Snow|Thaw", "Chapter 1|Chapter 2|Chapter 3|Chapter 4");
    let (typed, ending) = (run("", "Chapter #"), run("", "So the day ended."));
    let forms = [
        (styled("N", ""), "Chapter One|Chapter Two|Chapter Three|Chapter Four"),
        (styled("N", "@"), "Chapter One Fog|Chapter Two Rain|Chapter Three Snow|Chapter Four Thaw"),
        (paragraph(&list(1, 0), ""), "Chapter One|Chapter Two|Chapter Three|Chapter Four"),
        (
            paragraph(&(list(2, 0) + "<w:pageBreakBefore/>"), &bold),
            "I. Fog|II. Rain|III. Snow|IV. Thaw",
        ),
        (paragraph(&list(3, 1), &title), "第十一章 Fog|第十二章 Rain|第十三章 Snow|第十四章 Thaw"),
        (paragraph(&format!("<w:pageBreakBefore/>{CENTRED}"), &bold), titles),
        (paragraph("", PAGE) + &paragraph(CENTRED, &bold), titles),
        (paragraph(CENTRED, &format!("{PAGE}{bold}")), titles),
        (paragraph("<w:sectPr/>", "") + &paragraph(CENTRED, &title), titles),
        ("<w:p/>".repeat(9) + &paragraph(CENTRED, &bold), titles),
        (styled("T", "@"), titles),
        (styled("C", "@"), titles),
        (paragraph("", &run(r#"<w:rStyle w:val="10"/>"#, "@")), titles),
        (paragraph("", &format!("{ending}{PAGE}{bold}")), titles),
        (paragraph("", &format!("{ending}{PAGE}{typed}")), numbers),
        (paragraph("", &format!("{ending}<w:br/>{typed}<w:br/>{}", run("", PROSE))), numbers),
        (styled("1", "Chapter #"), numbers),
    ];
    let scenes = [String::new(), styled("2", "@"), styled("S", "@"), paragraph(CENTRED, &bold)];
    let front = styled("T", "The Mill") + &paragraph(CENTRED, &run("", "A novel"));
    for (heading, expected) in &forms {
        for (scene, front) in scenes.iter().zip(["", &front].into_iter().cycle()) {
            assert_eq!(
                word_chapters(front, heading, scene).join("|"),
                *expected,
                "{heading} {scene}"
            );
        }
    }
    assert_eq!(word_chapters("", &styled("X", "@"), "").join("|"), titles);
    assert_eq!(word_chapters("", &styled("1", "Chapter #"), &styled("1", "@")).join("|"), numbers);
    assert_eq!(word_chapters("", &paragraph(CENTRED, &bold), ""), [""; 0]);
}

#[test]
fn a_chapters_words_are_those_of_its_prose() {
    let text =
        "---\nstatus: first draft\n---\nThe [[Old Mill|wheel]] turn*ed* %%or not%% again.[^1]\n";
    let sandbox = Sandbox::with_files(&[("ch1.md", text)]);
    let mut client = sandbox.serve();
    let work = client.resolve(".");
    assert_eq!(client.explore(&work, "timeline", "")["results"][0]["wordCount"], 4);
}
