//! A cut book equals a copy that ends there, whatever its records have been through, and no text
//! gives a span that is not the text's.

use std::sync::Arc;

use fastrand::Rng;
use inkdex_cast::{Book, Cast, Declarations, Declared, EntryId, Finder, Kind, Record, extract};

const ENGLISH: [&str; 9] = [
    "Ida Marsh",
    "Ida",
    "Miss Marsh",
    "Tom Marsh",
    "Mr. Pike",
    "Mrs. Pike",
    "Lizzy",
    "Elizabeth",
    "the keeper",
];
const CHINESE: [&str; 7] = ["林晚舟", "晚舟", "林姑娘", "陈默", "老陈", "何九斤", "九斤"];
const ENGLISH_LINES: [&str; 8] = [
    "“Come here, B,” said A.",
    "A turned to B. “Is it far?”",
    "“I am twenty years old.”",
    "She had grey eyes, and A’s hair was red.",
    "A, B’s aunt, was a nurse.",
    "“No,” he said. “Try B.”",
    "* * *",
    "The next morning A died of a fever, and I wept.",
];
const CHINESE_LINES: [&str; 6] = [
    "A对B说道：“走吧。”",
    "“B，你去哪里？”A问。",
    "“不知道。”",
    "A是B的师父，今年四十岁。",
    "次日，门外站着的正是A和B。",
    "她生得一双黑眼睛，A笑了笑。",
];

fn chapter(random: &mut Rng, names: &[&str], lines: &[&str]) -> String {
    let line = |_| {
        let [a, b] = [(); 2].map(|()| names[random.usize(..names.len())]);
        let line = lines[random.usize(..lines.len())];
        line.replace('A', a).replace('B', b) + "\n\n"
    };
    (0..24).map(line).collect()
}

/// All that a book says.
fn everything(book: &Book) -> String {
    let chapters = 0..book.chapter_count();
    let chapters = chapters.map(|at| {
        let mentions: Vec<_> = book.mentions(at).iter().map(|it| (it.entry, it.span)).collect();
        (mentions, book.narrator(at), book.reading(at))
    });
    let entries = (0..book.cast.entries.len() as u32).map(EntryId);
    let entries = entries.map(|id| (book.cast.entry(id), book.profile(id), book.ties(id, None)));
    let (chapters, entries): (Vec<_>, Vec<_>) = (chapters.collect(), entries.collect());
    format!("{chapters:?} {entries:?} {:?}", book.cast.doubts)
}

#[test]
fn a_cut_of_records_that_the_whole_book_completed_equals_a_cut_copy() {
    let mut speakers = 0;
    for seed in 0..24 {
        let random = &mut Rng::with_seed(seed);
        let (names, lines) = if seed % 2 == 0 {
            (&ENGLISH[..], &ENGLISH_LINES[..])
        } else {
            (&CHINESE[..], &CHINESE_LINES[..])
        };
        // Later chapters bring more names.
        let texts: Vec<_> =
            (0..6).map(|at| chapter(random, &names[..names.len() - 5 + at], lines)).collect();
        let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
        let declared = |names: &[&str]| {
            let declare =
                |name: &&str| Declared { kind: Kind::Character, names: vec![name.to_string()] };
            Declarations {
                entities: names.iter().map(declare).collect(),
                ..Declarations::default()
            }
        };
        let (early, all) = (declared(&names[..seed as usize % 3]), declared(&names[2..]));
        let mut records: Vec<Record> = texts.iter().map(|text| extract(text, 0)).collect();
        let mut read = |chapters: usize, declarations: &Declarations| {
            let cast = Cast::join(&records[..chapters].iter().collect::<Vec<_>>(), declarations);
            let finder = Finder::new(&cast.sought);
            for (record, text) in records.iter_mut().zip(&texts) {
                if let Some(fuller) = finder.complete(record, text) {
                    *record = fuller;
                }
            }
            Book::new(cast, records[..chapters].iter().cloned().map(Arc::new).collect())
        };
        read(6, &all);
        for last in [random.usize(1..6), 6] {
            let (cut, copy) = (read(last, &early), Book::read(&texts[..last], &early));
            assert_eq!(everything(&cut), everything(&copy), "seed {seed}, {last} chapters");
            speakers += cut.reading(0).speeches.iter().filter(|it| it.speaker.is_some()).count();
        }
    }
    assert!(speakers > 200, "the books have dialogue to compare: {speakers}");
}

#[test]
fn every_span_of_any_text_is_a_slice_of_it() {
    let marks = "“|”|\"|'|’|‘|「|」|«|»|„|``|''|—|-|--|.|,|:|：|。|!|?|…|_|*|#|%|\n|\n\n|\r\n|\u{FEFF}|é|İ|ß|🙂|'s|---|  ";
    let words = [ENGLISH_LINES.join(" "), ENGLISH.join(" ")].join(" ")
        + " St. de of in-law Mr Dr. I 12 KING";
    let han = [CHINESE_LINES.concat(), CHINESE.concat()].concat();
    let latin: Vec<String> = words.split(' ').map(|word| format!("{word} ")).collect();
    let han: Vec<String> = han.chars().map(String::from).chain(CHINESE.map(String::from)).collect();
    let marks: Vec<String> = marks.split('|').map(String::from).collect();
    for seed in 0..600 {
        let random = &mut Rng::with_seed(seed);
        let piece = |_| {
            let list = [&marks, &latin, &han, if seed % 3 == 0 { &han } else { &latin }]
                [random.usize(..4)];
            let list = if seed % 3 == 1 && *list == han { &latin } else { list };
            list[random.usize(..list.len())].as_str()
        };
        let text: String = (0..seed % 300).map(piece).collect();
        let names = ["Ida Marsh", "the keeper", "林晚舟", ".", "é"].map(String::from).into();
        let entities = vec![Declared { kind: Kind::Character, names }];
        let book = Book::read(&[&text], &Declarations { entities, ..Declarations::default() });
        let reading = book.reading(0);
        let lines = (0..book.cast.entries.len() as u32).flat_map(|id| book.profile(EntryId(id)));
        let lines: Vec<_> = lines.collect();
        let spans = (book.mentions(0).iter().map(|it| it.span))
            .chain(reading.speeches.iter().map(|it| it.span))
            .chain(reading.scenes.iter().map(|it| it.span))
            .chain(reading.facts.iter().flat_map(|it| [it.span, it.sentence]))
            .chain(reading.ties.iter().flat_map(|it| [it.span, it.sentence]))
            .chain(lines.iter().map(|it| it.sentence));
        for span in spans {
            assert!(text.get(span.range()).is_some(), "seed {seed}: {span:?} in {text:?}");
        }
        for line in lines {
            let sentence = &text[line.sentence.range()];
            assert!(sentence.get(line.excerpt(sentence)).is_some(), "seed {seed}: {line:?}");
        }
    }
}
