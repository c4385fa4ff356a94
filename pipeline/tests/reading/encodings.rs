use encoding_rs::{BIG5, Encoding, GB18030, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
use inkdex_pipeline::Settings;

use crate::common::{Work, book, refusal};

pub const SIMPLIFIED: &str = "第一章 灯塔\n\n她点亮灯塔，海上起了大雾，船还没有回来。\n\n第二章 归港\n\n天亮的时候，船终于进了港口。\n";
const TRADITIONAL: &str = "第一章 燈塔\n\n她點亮燈塔，海上起了大霧，船還沒有回來。\n\n第二章 歸港\n\n天亮的時候，船終於進了港口。\n";
const WESTERN: &str =
    "Chapter 1\n\n“The café is shut,” said Zoë — and left.\n\nChapter 2\n\nShe didn’t return.\n";

pub fn encode(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    encoding.encode(text).0.into_owned()
}

pub fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn every_way_of_saving_gives_the_same_reading() {
    for (text, legacy) in [(SIMPLIFIED, GB18030), (TRADITIONAL, BIG5), (WESTERN, WINDOWS_1252)] {
        let clean = book("a.txt", text);
        assert_eq!(clean.pieces(), "v1-c1 v1-c2");
        let mixed = text.replacen('\n', "\r", 2).replacen('\n', "\r\n", 2);
        for saved in [text.to_owned(), text.replace('\n', "\r\n"), text.replace('\n', "\r"), mixed]
        {
            let marked = format!("\u{feff}{saved}");
            let forms = [
                encode(&saved, legacy),
                utf16(&marked, u16::to_le_bytes),
                utf16(&marked, u16::to_be_bytes),
                marked.into_bytes(),
                saved.into_bytes(),
            ];
            for bytes in forms {
                let other = book("a.txt", bytes);
                assert_eq!((other.text.as_str(), other.codes()), (text, vec![]));
                assert_eq!(other.reading.documents, clean.reading.documents);
            }
        }
    }
}

#[test]
fn other_encodings_are_detected_too() {
    let russian = "Смотритель зажёг маяк, и корабль вернулся в гавань.\n";
    let japanese = "灯台守は明かりをともし、船は港に戻りました。\n";
    let late = format!("{}{SIMPLIFIED}", "plain words\n".repeat(20_000));
    let one_accent = "Chapter 1\n\nZoë lit the lamp.\n";
    for (text, encoding) in [
        (russian, WINDOWS_1251),
        (japanese, SHIFT_JIS),
        (&late, GB18030),
        (one_accent, WINDOWS_1252),
    ] {
        assert!(book("a.txt", encode(text, encoding)).text == text, "{}", encoding.name());
    }
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_eq!(book("a.txt", utf16(WESTERN, unit)).text, WESTERN);
    }
}

#[test]
fn a_bad_byte_costs_one_character_and_is_reported() {
    for text in [SIMPLIFIED, WESTERN] {
        let mut bytes = text.as_bytes().to_vec();
        let at = text.find("\n\n").unwrap() + 2;
        bytes.insert(at, 0xff);
        let damaged = book("a.txt", bytes);
        assert_eq!(damaged.text, format!("{}\u{fffd}{}", &text[..at], &text[at..]));
        assert_eq!(damaged.codes(), ["TEXT_BYTES_REPLACED"]);
    }
    let bytes = encode(SIMPLIFIED, GB18030);
    let cut = book("a.txt", &bytes[..bytes.len() - 2]);
    assert_eq!(cut.text, SIMPLIFIED.replace("口。\n", "口\u{fffd}"));
    assert!(cut.reading.notices[0].message.contains("1 invalid"));
}

#[test]
fn a_guess_on_little_evidence_is_reported() {
    let word = book("a.txt", encode("灯塔", GB18030));
    assert_eq!((word.text.as_str(), word.codes()), ("灯塔", vec!["ENCODING_UNCERTAIN"]));
    assert_eq!(book("a.txt", b"The caf\xc3\xa9 was \xff shut.").reading.notices.len(), 1);
}

#[test]
fn settings_name_an_encoding_for_the_work_or_for_a_file() {
    let work = Work::new(&[("utf8.txt", "燈")])
        .with_settings("encoding = 'GB 18030'\n[encodings]\n'Taiwan\\*.txt' = 'cp950'");
    work.write("a.txt", encode("灯", GB18030));
    work.write("taiwan/b.txt", encode("燈", BIG5));
    for (path, text) in [("a.txt", "灯"), ("taiwan/b.txt", "燈"), ("utf8.txt", "燈")] {
        assert_eq!(work.read(path).unwrap().text, text);
    }
}

#[test]
fn bad_settings_are_refused_with_a_remedy() {
    for (toml, remedy) in [
        ("encoding = 'klingon'", "gb18030"),
        ("chapter_pattern = '('", "regular expression"),
        ("chapter_pattern = 'a*'", "every line"),
        ("ignore = ['a{']", ".gitignore"),
    ] {
        let error = toml::from_str::<Settings>(toml).unwrap_err().to_string();
        assert!(error.contains(remedy), "{error}");
    }
}

#[test]
fn binary_files_are_refused_but_empty_and_padded_ones_are_read() {
    let mut random = fastrand::Rng::with_seed(1);
    let noise: Vec<u8> = (0..50_000).map(|_| random.u8(..)).collect();
    for bytes in [&b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01"[..], &noise, &[0; 4096]] {
        assert_eq!(refusal("a.txt", bytes).code.name(), "NOT_TEXT");
    }
    assert_eq!(book("a.txt", "").pieces(), "-");
    assert!(book("a.txt", "The tide.\n\0\0\0\0").text.starts_with("The tide."));
}
