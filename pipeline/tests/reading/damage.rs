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
