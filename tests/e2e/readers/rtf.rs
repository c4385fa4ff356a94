//! RTF: encodings, what is left out, and chapters.

use super::{PROSE, chapters, holding, place, places, problems};

const FONTS: &str = r"{\fonttbl{\f0\fcharset0 Times;}{\f1\fcharset134 \'cb\'ce\'cc\'e5;}
{\f2\fcharset204 Arial;}{\f3\fcharset136 Ming;}{\f4\fcharset128 Gothic;}{\f5\fcharset77 Geneva;}
{\f6 Plain;}{\f7\cpg1253 Greek;}{\f8\fcharset238 Arial CE;}{\f9\fcharset129 Batang;}}";

#[test]
fn each_run_is_decoded_in_the_encoding_of_its_font() {
    let cases = [
        (r"caf\'e9 \'93noir\'94", "café “noir”"),
        (r"{\f1 \'b5\'c6\'cb\'fe}\'e9t\'e9", "灯塔été"),
        ("{\\f1 \\'c4\\'a5\\'b7\r\n\\'bb}", "磨坊"),
        (r"{\loch\f0\dbch\af1 \'b6\'c9\'bf\'da}", "渡口"),
        (r"{\f2 \'ec\'e0\'ff\'ea}", "маяк"),
        // The second byte of these is a backslash, or a letter.
        (r"{\f3 \'b3\\\'a4H}", "許人"),
        (r"{\f4 \'95\\\'8e\'86}", "表紙"),
        (r"{\f5 na\'95ve}", "naïve"),
        (r"{\f6 \'d3\'ea\'cd\'a3}", "雨停"),
        (r"{\f7 \'f6\'f9\'f2}", "φως"),
        (r"{\f8 \'b3\'f3d\'9f}", "łódź"),
        (r"{\f9 \'b9\'d9\'b4\'d9}", "바다"),
        (r"\u38463?\u31166?\u-26800?", "阿禾靐"),
        (r"{\uc2\u23665\'c9\'bd\u36335\'c2\'b7}x", "山路x"),
        (r"{\uc0 d\u233 j\u224  vu}", "déjà vu"),
        (r"rare \u-10174?\u-8265? sign", "rare 𠮷 sign"),
        (r"{\upr{old ?}{\*\ud{new \u937?}}}", "new Ω"),
        (r"a\~b\_c\-d\emdash\lquote e\rquote\tab\{f\}", "a\u{a0}b-cd—‘e’\t{f}"),
    ];
    let body: String = cases.iter().map(|(written, _)| format!("{written}\\par\n")).collect();
    let sandbox = holding("a.rtf", format!(r"{{\rtf1\ansi\ansicpg936\deff0{FONTS}{body}}}"));
    assert_eq!(problems(&sandbox), [""; 0]);
    for (line, (_, seen)) in (1..).zip(cases) {
        let (first, excerpt) = place(&sandbox, seen);
        assert_eq!(excerpt.lines().nth((line - first) as usize), Some(seen));
    }
}

#[test]
fn only_what_a_reader_sees_is_text_and_lines_are_paragraphs() {
    let rtf = r#"{\rtf1\mac{\colortbl;\red0;}{\info{\author unseen}}{\*\generator unseen;}
{\header unseen\par}First {\v unseen}{\deleted unseen\par}stone\line fell.\
\par
{\listtext\'95\tab}The {\field{\*\fldinst HYPERLINK "unseen"}{\fldrslt granary}}{\super 2} burned
{\footnote\pard So the clerk says.}{\pict\bin9 }{\unseen}{\*\atnid x}{\*\annotation unseen}.\par
\trowd\cellx9\intbl Oats\cell Rye\cell\row
<$Scr_Ps::0>Edda\{\\Scrv_annot \\color=\{\\R=1\} \\text=unseen\par
{\i unseen}\\end_Scrv_annot\} rowed\{\\Scrv_fn=An inline note.\\end_Scrv_fn\} \{\\Scrv_ps=home\\end_Scrv_ps\}.<!$Scr_Ps::0>}"#;
    let sandbox = holding("a.rtf", rtf);
    assert_eq!(problems(&sandbox), [""; 0]);
    assert_eq!(places(&sandbox, "unseen").len() + places(&sandbox, "Scr").len(), 0);
    for (line, seen) in [
        (1, "First stone fell."),
        (3, "The granary² burned."),
        (5, "Rye"),
        (7, " rowed home."),
        (8, "So the clerk says."),
        (9, "An inline note."),
    ] {
        let (first, excerpt) = place(&sandbox, seen.trim());
        let found = excerpt.lines().nth((line - first) as usize);
        assert_eq!(found.map(str::trim), Some(seen.trim()), "{excerpt}");
    }
}

#[test]
fn chapters_are_found_by_style_level_number_or_look() {
    let styles = r"{\stylesheet{Normal;}{\s1\b heading 1,H1;}{\*\cs9 Font;}{\s2 toc 1;}}";
    for (heading, expected) in [
        (r"\pard\s1 TITLE\par", ["Fog", "Rain", "Ice"]),
        (r"\pard\outlinelevel0 TITLE\par", ["Fog", "Rain", "Ice"]),
        (r"\page\pard\qc{\b TITLE}\par", ["Fog", "Rain", "Ice"]),
        (r"\sect\pard{\fs40 TITLE}\par", ["Fog", "Rain", "Ice"]),
        (r"\pard\pagebb\qc TITLE\par", ["Fog", "Rain", "Ice"]),
        (
            r"{\listtext Chapter N\tab}\pard\s1 TITLE\par",
            ["1 Chapter 1 Fog", "2 Chapter 2 Rain", "3 Chapter 3 Ice"],
        ),
        (r"\pard Chapter N\par", ["1 Chapter 1", "2 Chapter 2", "3 Chapter 3"]),
    ] {
        let chapter = |(number, title): (u8, &str)| {
            let heading = heading.replace('N', &number.to_string()).replace("TITLE", title);
            format!("{heading}\\pard {PROSE}\\par\n")
        };
        let body: String = (1..).zip(["Fog", "Rain", "Ice"]).map(chapter).collect();
        let sandbox = holding("book.rtf", format!(r"{{\rtf1\fs24{styles}{body}}}"));
        assert_eq!(chapters(&sandbox), expected, "{heading}");
    }
}

#[test]
fn damage_is_named() {
    let deep = format!(r"{{\rtf1 {}", "{".repeat(5_000));
    for (bytes, codes, is_read) in [
        (r"{\rtf1 The lantern swung", &["RTF_CUT_SHORT"][..], true),
        (r"{\rtf1\ansicpg936 The lantern swung \'b5}", &["TEXT_BYTES_REPLACED"], true),
        ("\u{feff}\r\n{\\rtf1 The lantern swung}\0", &[], true),
        ("The lantern swung", &["RTF_INVALID"], false),
        (&deep, &["MARKUP_TOO_DEEP"], false),
        ("", &[], false),
    ] {
        let sandbox = holding("a.rtf", bytes);
        sandbox.write("b.txt", "Another file.");
        assert_eq!(problems(&sandbox), codes);
        assert_eq!(chapters(&sandbox).len(), usize::from(is_read));
    }
}
