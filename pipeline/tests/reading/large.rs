use encoding_rs::GB18030;

use crate::common::Work;
use crate::encodings::{encode, utf16};

/// Chapters that come to over 16 MiB when saved, so that the file is read in pieces.
fn check(line_end: &str, save: fn(&str) -> Vec<u8>, bom: &[u8]) {
    let body =
        format!("\n\n{}\n\n", "她点亮灯塔，海上起了大雾，船还没有回来𠀀。".repeat(40)).repeat(23);
    let saved_body = save(&body.replace('\n', line_end));
    let count = (17 << 20) / saved_body.len();
    let (mut text, mut bytes) = (String::new(), bom.to_vec());
    for number in 1..=count {
        let heading = format!("第{number}章 灯");
        text.extend([heading.as_str(), &body]);
        bytes.extend(save(&heading));
        bytes.extend_from_slice(&saved_body);
    }
    let work = Work::new(&[]);
    work.write("book.txt", bytes);
    let story = work.read("book.txt").expect("a readable file");
    assert!(story.text == text && story.codes().is_empty());
    assert!(story.labels().iter().map(|label| label.number).eq((1..=count as u32).map(Some)));
    assert!(story.reading.text.slice_count() > 4);
    assert!(story.reading.text.slice(3).expect("a slice").text.starts_with('第'));
}

#[test]
fn a_large_utf8_file_is_read_whole() {
    check("\r\n", |text| text.into(), b"\xef\xbb\xbf");
}

#[test]
fn a_large_gb18030_file_is_read_whole() {
    check("\r", |text| encode(text, GB18030), b"");
}

#[test]
fn a_large_utf16_file_is_read_whole() {
    check("\r\n", |text| utf16(text, u16::to_be_bytes), b"\xfe\xff");
}

#[test]
fn a_20_mb_line_is_read_and_a_change_during_indexing_is_noticed() {
    let text = format!("Chapter 1\n{}\nChapter 2\ncafé\n", "tide ".repeat(4 << 20));
    let work = Work::new(&[("book.txt", &text)]);
    let story = work.read("book.txt").unwrap();
    assert!(story.text == text);
    assert_eq!(story.pieces(), "v1-c1 v1-c2");
    work.write("book.txt", "short");
    assert_eq!(
        story.reading.text.slice(0).err().unwrap().code.name(),
        "SOURCE_CHANGED_DURING_READ"
    );
}

#[test]
fn a_line_past_the_limit_is_refused() {
    assert_eq!(
        crate::common::refusal("book.txt", vec![b'a'; 65 << 20]).code.name(),
        "SOURCE_FILE_TOO_LARGE"
    );
}

#[test]
fn data_that_looks_like_headings_is_read_as_plain_text() {
    let page = crate::common::book("a.md", "# [[1]]\n".repeat(510_000));
    assert!(page.reading.note.is_none() && page.labels().iter().all(|label| label.made_up));
    assert_eq!(page.codes(), ["MARKDOWN_TOO_LARGE", "CHAPTERS_MADE_UP"]);
}
