//! Seeded random input. Every reading is checked by `Book::new`, so these tests also show that
//! documents tile the text at line starts.

use fastrand::Rng;

use crate::common::{Work, zip};
use crate::{docx, epub};

fn rounds(usual: u64) -> std::ops::Range<u64> {
    0..usual * std::env::var("INKDEX_FUZZ").map_or(1, |factor| factor.parse().expect("a number"))
}

fn soup(random: &mut Rng, parts: &str) -> String {
    let parts: Vec<&str> = parts.split('¦').collect();
    (0..random.usize(..120)).filter_map(|_| random.choice(&parts).copied()).collect()
}

fn damaged(random: &mut Rng, bytes: impl Into<Vec<u8>>) -> Vec<u8> {
    let mut bytes = bytes.into();
    for _ in 0..random.u8(1..4) {
        let at = random.usize(..=bytes.len());
        let end = bytes.len().min(at + random.usize(..8));
        bytes.splice(at..end, (0..random.usize(..8)).map(|_| random.u8(..)).collect::<Vec<_>>());
    }
    bytes
}

const HEADINGS: &str = "\n¦\n¦\n\n¦\n\n¦ ¦　¦第¦一¦二¦十¦—¦章¦回¦卷¦\n第1章¦\n第2章¦\n第3章¦\n第二卷¦\nChapter 1¦\nChapter 2¦\nPart ¦I¦II¦1¦2¦3¦\
    4294967295¦.¦、¦楔子¦番外¦Prologue¦Epilogue¦Contents¦正文 ¦the tide came in¦雾。¦é¦\u{feff}¦\u{85}";
const MARKDOWN: &str = "\n# ¦\n## ¦\n---\n¦\n===¦\n```¦~~~¦`¦[[¦]]¦[¦](¦)¦]: ¦<¦>¦!¦|¦\\¦#¦%%¦%2¦<!--¦-->¦type: ¦tags: ¦\n- ¦\"¦&a¦*a¦{";

#[test]
fn splitting_loses_and_repeats_no_text() {
    let work = Work::new(&[]);
    for seed in rounds(400) {
        let mut random = Rng::with_seed(seed);
        let front = if seed % 3 == 0 { "a\n" } else { "---\na: " };
        let markdown = front.to_owned() + &soup(&mut random, &format!("{HEADINGS}¦{MARKDOWN}"));
        for (path, text) in
            [("a.txt", format!("\n{}", soup(&mut random, HEADINGS))), ("a.md", markdown)]
        {
            work.write(path, &text);
            let book = work.read(path).unwrap();
            assert_eq!(
                book.documents().map(|(_, text)| text).collect::<String>(),
                text,
                "seed {seed}"
            );
            work.write(path, damaged(&mut random, text));
            assert!(
                work.read(path).err().is_none_or(|notice| notice.code.name() == "NOT_TEXT"),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_damaged_epub_is_read_or_refused() {
    const MARKUP: &str = "<p>¦</p>¦<h1 id='a'>¦</h1>¦<h2>¦</h2>¦<a id='b'/>¦<a href='x'>¦</a>¦<br/>¦<pre>¦</pre>¦<rt>¦</ruby>¦\
        <div id='c' epub:type='frontmatter'>¦&¦&#x;¦&nbsp;¦<¦'¦<!--¦<![CDATA[¦<td>";
    let work = Work::new(&[]);
    for seed in rounds(200) {
        let mut random = Rng::with_seed(seed);
        let [first, second] =
            [(); 2].map(|()| soup(&mut random, &format!("{HEADINGS}¦{MARKUP}¦{MARKUP}")));
        let mut items = String::new();
        for _ in 0..random.u8(..6) {
            let href = format!("{}.xhtml#{}", random.u8(1..4), random.char('a'..='d'));
            let label = random
                .choice([
                    "Chapter 1",
                    "Chapter 2",
                    "Part 1",
                    "I",
                    "II",
                    "Fog",
                    "Cover",
                    "Prologue",
                    "",
                ])
                .unwrap();
            items = if random.bool() {
                epub::item(&href, label, &items)
            } else {
                items + &epub::item(&href, label, "")
            };
        }
        let entries = epub::entries(
            &[("1.xhtml", &first), ("2.xhtml", &second)],
            &[("OEBPS/nav/nav.xhtml", &epub::nav(&items))],
        );
        let inner: Vec<_> = entries
            .iter()
            .map(|(name, text)| (name.as_str(), damaged(&mut random, text.as_str())))
            .collect();
        for bytes in [epub::pack(&entries), zip(&inner), damaged(&mut random, epub::pack(&entries))]
        {
            work.write("a.epub", bytes);
            let refusal = work.read("a.epub").err();
            assert!(
                refusal.is_none_or(|notice| ["EPUB", "ARCH"].contains(&&notice.code.name()[..4])),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_damaged_docx_is_read_or_refused() {
    let work = Work::new(&[]);
    for seed in rounds(200) {
        let mut random = Rng::with_seed(seed);
        let styles = ["", "", "Heading1", "Heading2", "Title", "TOC1"];
        let texts = [
            "Chapter 1",
            "Chapter 2",
            "Part One",
            "Part Two",
            "1",
            "2",
            "Fog",
            "",
            "Prologue",
            "a\nb",
        ];
        let styled: Vec<_> = (0..random.u8(..14))
            .filter_map(|_| random.choice(styles).zip(random.choice(texts)))
            .collect();
        let xml = docx::document(&docx::paragraphs(&styled));
        let whole = zip(&[("word/document.xml", &xml)]);
        work.write("a.docx", &whole);
        assert_eq!(work.read("a.docx").unwrap().text.lines().count(), styled.len(), "seed {seed}");
        for bytes in
            [zip(&[("word/document.xml", damaged(&mut random, xml))]), damaged(&mut random, whole)]
        {
            work.write("a.docx", bytes);
            let refusal = work.read("a.docx").err();
            assert!(
                refusal.is_none_or(|notice| ["DOCX", "ARCH"].contains(&&notice.code.name()[..4])),
                "seed {seed}"
            );
        }
    }
}

/// Reads seeded soups of `parts` after an `opening`, whole and damaged, as the file at `path`. It
/// may be refused only with one of `codes`. Returns each whole soup with its text.
fn read_soups(path: &str, opening: &str, parts: &str, codes: &[&str]) -> Vec<(String, String)> {
    let (work, mut read) = (Work::new(&[]), Vec::new());
    for seed in rounds(200) {
        let mut random = Rng::with_seed(seed);
        let whole = opening.to_owned() + &soup(&mut random, &format!("{HEADINGS}¦{parts}¦{parts}"));
        for bytes in [whole.clone().into_bytes(), damaged(&mut random, whole.as_str())] {
            work.write(path, &bytes);
            match work.read(path) {
                Ok(book) if bytes == whole.as_bytes() => read.push((whole.clone(), book.text)),
                Ok(_) => {}
                Err(notice) => {
                    assert!(codes.contains(&notice.code.name()), "seed {seed}: {notice:?}")
                }
            }
        }
    }
    read
}

#[test]
fn marked_up_text_is_kept_as_it_is_written() {
    const LATEX: &str = "\\¦{¦}¦[¦]¦*¦%¦#1¦\\chapter{¦\n\\chapter{a}¦\\part{b}¦\\section¦\\input ¦\\input{¦\\import{a}¦\\begin{document}¦\
        \\end{document}¦\\begin{comment}¦\\verb¦\\iffalse¦\\fi¦\\def\\a¦\\newcommand{\\a}{¦\\a¦\\'¦\\c¦\\title{¦\\appendix¦\\setcounter{chapter}{¦\\xchapter";
    const ORG: &str = "\n* ¦\n** ¦*¦TODO ¦COMMENT ¦ :noexport:¦:¦[#A]¦ [1/2]¦[[¦][¦]]¦\n#+TITLE:¦\n#+TODO: (¦\n#+INCLUDE: ¦\"¦a.org¦\n#";
    const NOVELWRITER: &str = "%%~¦name:¦kind: NOVEL/¦\n# ¦\n## ¦\n##! ¦\n### ¦\n#! ¦*¦%¦@pov: ";
    const MANUSKRIPT: &str = "\ncompile: 0¦\ntitle:¦\n    ¦\n# ¦\n---\n¦[[¦]]";
    for (path, opening, parts) in [
        ("a.tex", "a", LATEX),
        ("a.org", "#", ORG),
        ("a.nwd", "%%~", NOVELWRITER),
        ("a.md", "title: a\nID: 1\n", MANUSKRIPT),
        ("SUMMARY.md", "a", "\n- ¦\n  - ¦[a](b.md)¦[¦]()¦%¦\n# "),
        ("Book.txt", "a.md\n", "a.md\n¦mainmatter:\n¦backmatter.txt\n¦#"),
        ("Index.md", "---\nlongform:\n  scenes:\n  - ", "\n  - ¦- ¦[¦]¦&a ¦*a¦: ¦\n---\n"),
    ] {
        let read = read_soups(path, opening, parts, &["NOT_TEXT"]);
        assert!(read.len() >= 200 && read.iter().all(|(source, text)| source == text), "{path}");
    }
}

#[test]
fn a_damaged_project_file_has_no_text() {
    const SCRIVENER: &str = "<BinderItem ID='1' Type='DraftFolder'>¦<BinderItem UUID='a'>¦</BinderItem>¦<Title>¦</Title>¦</Binder>¦\
        <IncludeInCompile>Yes¦<Type ID='a'>¦<¦&";
    const NOVELWRITER: &str = "<item handle='a' type='ROOT' class='NOVEL'>¦<item handle='b' parent='a' type='FILE'>¦<item handle='b' parent='b'>¦\
        </item>¦<name active='no'>¦<type>¦</content>¦<¦&";
    const YAML: &str = "\n- ¦\n  - ¦a.md¦: ¦[¦]¦{¦}¦&a ¦*a¦!ENV ¦part: ¦chapters: ¦order: ";
    for (path, opening, parts) in [
        ("a.scrivx", "<Binder>", SCRIVENER),
        ("nwProject.nwx", "<content>", NOVELWRITER),
        ("mkdocs.yml", "nav:", YAML),
        ("_quarto.yml", "book:\n chapters:", YAML),
        ("_config.yml", "collections:", YAML),
    ] {
        let read = read_soups(path, opening, parts, &["NOT_TEXT"]);
        assert!(read.len() >= 200 && read.iter().all(|(_, text)| text.is_empty()), "{path}");
    }
}

#[test]
fn a_damaged_rtf_or_odt_is_read_or_refused() {
    const RTF: &str = "{¦{¦}¦\\¦\\par ¦\\par ¦\\line ¦\\page ¦\\sect ¦\\'¦\\'b5¦\\u-10174?¦\\u10 ¦\\uc9 ¦\\bin3 ¦\\*¦\\b ¦\\qc ¦\\fs99999999999 ¦\
        \\outlinelevel0 ¦\\ansicpg936 ¦{\\footnote ¦{\\listtext ¦{\\stylesheet ¦\\super ¦\\{\\\\Scrv_fn=¦<$Scr";
    const ODT: &str = "<text:p>¦</text:p>¦<text:p>a</text:p>¦<text:h text:outline-level='99'>¦</text:h>¦<text:h>Fog</text:h>¦<text:line-break/>¦\
        <text:s text:c='99999999999'/>¦<text:note>¦</text:note>¦<text:span>¦</office:body>¦&#10;¦&#13;¦<¦&";
    let read = read_soups("a.rtf", "{\\rtf1{{{", RTF, &["RTF_INVALID"]);
    assert!(read.len() >= 200);
    let read = read_soups("a.fodt", "<office:body>", ODT, &["ODT_INVALID"]);
    assert!(read.len() >= 10, "{}", read.len());
}

#[test]
fn a_damaged_archive_of_a_writing_tool_is_read_or_refused() {
    let work = Work::new(&[]);
    for seed in rounds(200) {
        let mut random = Rng::with_seed(seed);
        let mut file = || format!("title: {}", soup(&mut random, &format!("{HEADINGS}¦\nID: 1\n")));
        let names =
            ["MANUSKRIPT", "outline/0-a/folder.txt", "outline/0-a/0-b.md", "outline/1-c.md"];
        let body = "<office:body><text:p>Fog</text:p></office:body>";
        for (path, whole) in [
            ("a.msk", zip(&names.map(|name| (name, file())))),
            ("a.odt", zip(&[("content.xml", body)])),
        ] {
            work.write(path, &whole);
            assert!(!work.read(path).unwrap().text.is_empty(), "seed {seed}");
            work.write(path, damaged(&mut Rng::with_seed(seed), whole));
            let refusal = work.read(path).err();
            let codes = ["PROJECT_FILE_INVALID", "ODT_INVALID", "ARCHIVE_TOO_LARGE"];
            assert!(
                refusal.is_none_or(|notice| codes.contains(&notice.code.name())),
                "seed {seed}"
            );
        }
    }
}
