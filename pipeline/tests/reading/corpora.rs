//! Checks on real books. `INKDEX_DATA` names the folder that holds the unpacked collections.

use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs::{BIG5, GB18030, UTF_8};
use inkdex_pipeline::{Settings, Sources, discover, read};
use rayon::prelude::*;
use regex::Regex;

use crate::common::{Book, open};

/// Each book of a collection with its path, all of them listed and read without a refusal.
fn books(collection: &str) -> Vec<(PathBuf, Book)> {
    let root =
        PathBuf::from(std::env::var_os("INKDEX_DATA").expect("INKDEX_DATA")).join(collection);
    let (dir, settings) = (open(&root), Settings::default());
    let listing =
        discover(&Sources { root: root.clone(), only: None, settings: settings.clone() }, None)
            .expect("a collection");
    assert_eq!((listing.problems, listing.ignored), (vec![], 0));
    assert!(listing.files.len() >= 10);
    let book = |found| Book::new(read(&dir, found, &settings).expect("a readable book"));
    listing.files.par_iter().map(|found| (root.join(&found.path), book(found))).collect()
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a pattern")
}

/// A second opinion that shares no code with the reader and knows nothing of numbers: the lines
/// after a blank line that match the first of a few patterns to match three times.
struct Oracle(Vec<Regex>);

impl Oracle {
    fn new() -> Self {
        let patterns = [
            r"^(正文 *)?第.{1,6}[回章](\s|：|$|[^，。]*$)",
            r"^(CHAPTER|Chapter|CHAP\.) +([IVXLC0-9]+\b|(?i:(the )?(one|two|three|four|five|six|seven|eight|nine|ten|eleven|twel|thir|fi[fr]|for|twen|second)))",
            r"^(LETTER|ADVENTURE) [IVXLC]+",
            r"^(\[ )?([IVXLC]+|[0-9]{1,2}|[一二三四五六七八九十]{1,2})( \]|\.)?$",
            r"^([IVXLC]+\.|[0-9]{1,2}(\.| -)?) +[A-Z][^.]*\.?$",
            r"^[^，。]{0,12}[卷第]之?[一二三四五六七八九十百廿]+[^，。]{0,40}$",
        ];
        Self(patterns.map(regex).into())
    }

    fn headings<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let lines = text.lines().map(|line| line.trim().trim_start_matches(['#', ' ']));
        let after_blank = [""].into_iter().chain(lines.clone()).zip(lines);
        let short =
            after_blank.filter(|(above, line)| above.is_empty() && (1..250).contains(&line.len()));
        let short: Vec<&str> = short.map(|(_, line)| line).collect();
        let matching = |pattern: &Regex| {
            short.iter().copied().filter(|line| pattern.is_match(line)).collect::<Vec<_>>()
        };
        let mut found =
            self.0.iter().map(matching).find(|found| found.len() >= 3).unwrap_or_default();
        found.dedup_by(|a, b| a == b && !a.is_ascii());
        found
    }
}

/// Books in which the patterns are wrong, with their number of numbered chapters. These counts are
/// model-labelled, from the lines on which the patterns and the reader differ.
const CORRECTIONS: [(&str, usize, &str); 14] = [
    ("绣云阁", 143, "one heading lacks 回"),
    ("世说新语", 36, "the first heading is printed twice"),
    ("聊斋志异", 498, "neighbouring tales share a title"),
    ("夜谭随录", 142, "neighbouring tales share a title"),
    ("阅微草堂笔记", 24, "one heading lacks 卷"),
    ("雪月梅", 50, "chapter 48 has the heading of 47"),
    ("twelveyears", 22, "a law is quoted"),
    ("932_the_fall", 0, "the stanzas of a poem"),
    ("1661_the_adventures", 12, "six headings lack ADVENTURE"),
    ("seekers", 16, "the children write a story"),
    ("2005_piccadilly", 26, "errata name chapters"),
    ("4300_ulysses", 18, "a line of prose is I."),
    ("The Life and Adventures of Santa", 22, "a title in quotes"),
    ("367_country", 21, "a title with Mrs. in it"),
];

#[test]
#[ignore = "needs INKDEX_DATA"]
fn novels_are_read_whole_and_get_their_own_chapters() {
    let oracle = Oracle::new();
    for collection in ["novels-zh", "novels-en"] {
        let books = books(collection);
        let verdicts: Vec<_> =
            books.par_iter().filter_map(|(path, book)| judge(path, book, &oracle)).collect();
        let agreed = verdicts.iter().filter(|(agrees, _)| *agrees).count();
        let right = verdicts.iter().filter(|(_, is_right)| *is_right).count();
        println!(
            "{collection}: of {} numbered books, {agreed} agree with the patterns and {right} are right",
            verdicts.len()
        );
        assert!(right * 100 >= verdicts.len() * 95);
    }
}

/// Whether a book's headings are those of the patterns, and whether they are right. `None` if the
/// patterns find no numbering.
fn judge(path: &Path, book: &Book, oracle: &Oracle) -> Option<(bool, bool)> {
    let name = path.file_name()?.to_str()?;
    let source = std::fs::read_to_string(path).expect("UTF-8");
    assert!(book.text == source.trim_start_matches('\u{feff}').replace("\r\n", "\n"), "{name}");
    let expected = Some(oracle.headings(&book.text)).filter(|found| !found.is_empty())?;
    // Prologues and epilogues are chapters too, but the patterns do not look for them.
    let numbered = book.chapters().filter(|(document, _)| {
        let has_number = document.chapter.as_ref().is_some_and(|label| label.number.is_some());
        has_number && document.piece.is_some() || expected.contains(&document.title.as_str())
    });
    let found: Vec<&str> = numbered.map(|(document, _)| document.title.as_str()).collect();
    let correction = CORRECTIONS.iter().find(|(known, ..)| name.starts_with(known));
    let is_right = correction.map_or(found == expected, |(_, count, _)| found.len() == *count);
    if !is_right {
        let missed: Vec<_> = expected.iter().filter(|line| !found.contains(line)).take(3).collect();
        println!("{name}: {} chapters for {}, missing {missed:?}", found.len(), expected.len());
    }
    Some((found == expected, is_right))
}

/// The chapters of the printed editions, or of as much of them as the file holds.
const CHAPTERS: [(&str, usize); 18] = [
    ("红楼梦", 120),
    ("三国演义", 120),
    ("三國演義", 120),
    ("狄公案", 64),
    ("老殘遊記", 20),
    ("浮生六記", 4),
    ("镜花缘", 100),
    ("pg1661", 12),
    ("arthur-conan-doyle", 12),
    ("pg2701", 135),
    ("moby-dick", 135),
    ("bram-stoker", 27),
    ("leo-tolstoy", 364),
    ("mary-shelley", 24),
    ("robert-louis", 34),
    ("wasteland", 5),
    ("debmake", 8),
    ("kusamakura", 1),
];

fn check_chapters(name: &str, book: &Book) {
    let numbered = book.labels().iter().filter(|label| label.number.is_some()).count();
    if let Some((_, count)) = CHAPTERS.iter().find(|(known, _)| name.starts_with(known)) {
        assert_eq!(if numbered > 0 { numbered } else { book.labels().len() }, *count, "{name}");
    }
}

#[test]
#[ignore = "needs INKDEX_DATA"]
fn every_encoding_is_detected() {
    for (path, book) in books("novels-zh-encodings") {
        let name = path.file_name().unwrap().to_str().unwrap();
        let named = [(".big5", BIG5), (".gb", GB18030), (".utf8", UTF_8)];
        let (_, encoding) = named.into_iter().find(|(mark, _)| name.contains(mark)).unwrap();
        let source = encoding
            .decode(&std::fs::read(&path).unwrap())
            .0
            .replace("\r\n", "\n")
            .replace('\r', "\n");
        assert!(book.text == source, "{name}");
        check_chapters(name, &book);
    }
}

#[test]
#[ignore = "needs INKDEX_DATA"]
fn every_paragraph_of_every_epub_is_read() {
    let paragraph = regex(r"(?s)<p(?: [^>]*[^/])?>(.*?)</p>");
    let comment = regex(r"(?s)<!--.*?-->");
    let markup = regex(r"(?s)<rt.*?</rt>|<rp.*?</rp>|<[^>]*>|&[#a-z0-9]+;");
    let letters = |text: &str| {
        text.bytes()
            .filter(|byte| byte.is_ascii_alphanumeric() || *byte >= 0xe3)
            .collect::<Vec<u8>>()
    };
    books("epub").par_iter().for_each(|(path, book)| {
        let name = path.file_name().unwrap().to_str().unwrap();
        check_chapters(name, book);
        let lines: HashSet<Vec<u8>> = book.text.lines().map(letters).collect();
        let mut zip = zip::ZipArchive::new(std::fs::File::open(path).unwrap()).unwrap();
        let mut checked = 0;
        for (_, entry) in &book.reading.entries {
            let mut source = String::new();
            zip.by_name(entry).unwrap().read_to_string(&mut source).unwrap();
            for found in paragraph
                .captures_iter(&comment.replace_all(&source, ""))
                .filter(|found| !found[1].contains("<br"))
            {
                let text = markup.replace_all(&found[1], "");
                assert!(
                    lines.contains(&letters(&text)) || text.trim().is_empty(),
                    "{name} {entry}: {text}"
                );
                checked += 1;
            }
        }
        let pages = zip.file_names_raw().filter(|name| name.ends_with(b"html")).count();
        println!("{name}: {checked} paragraphs in {} of {pages} pages", book.reading.entries.len());
        // Contents pages, picture pages and other renditions have no text to read.
        assert!(checked > 0 && book.reading.entries.len() + 5 >= pages, "{name}");
    });
}
