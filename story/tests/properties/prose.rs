//! Random prose in the shapes that make cutting and matching hard.

use fastrand::Rng;

/// Porter's stemmer and Snowball's group these alike.
const WORDS: [&str; 40] = [
    "the", "of", "and", "a", "lamp", "lamps", "keeper", "boat", "boats", "tide", "run", "running",
    "harbour", "fog", "rope", "gull", "stair", "stairs", "north", "wind", "salt", "letter",
    "burned", "burning", "door", "key", "bell", "net", "reef", "oar", "moon", "chart", "ink",
    "wax", "seal", "pier", "crate", "mast", "knot", "dusk",
];
const HAN: [char; 24] = [
    '的', '了', '灯', '塔', '海', '船', '风', '雾', '夜', '信', '门', '钟', '北', '守', '人', '来',
    '去', '看', '见', '石', '盐', '月', '潮', '𠮷',
];

/// Early items are much likelier, as in real text.
fn skewed<T: Copy>(random: &mut Rng, items: &[T]) -> T {
    items[(random.f32().powi(3) * items.len() as f32) as usize]
}

pub fn word(random: &mut Rng) -> String {
    if random.u8(..12) == 0 {
        format!("rare{}", random.u32(..200))
    } else {
        skewed(random, &WORDS).to_owned()
    }
}

pub fn han(random: &mut Rng, length: usize) -> String {
    (0..length).map(|_| skewed(random, &HAN)).collect()
}

pub fn query(random: &mut Rng) -> String {
    let (length, chinese) = (random.usize(1..9), random.u8(..3) == 0);
    if chinese {
        han(random, length)
    } else {
        (0..length).map(|_| word(random)).collect::<Vec<_>>().join(" ")
    }
}

/// Some paragraphs are one endless sentence, so that a passage ends in the middle of anything.
fn paragraph(random: &mut Rng, chinese: bool) -> String {
    let endless = random.u8(..8) == 0;
    let (length, width) = (
        random.usize(1..if endless { 1_500 } else { 150 }),
        [12, 35, usize::MAX][random.usize(..3)],
    );
    let mut text = String::new();
    for index in 1..=length {
        text += &if chinese { han(random, 1) } else { word(random) };
        if !endless && random.u8(..10) == 0 {
            text += if chinese { ["，", "。"] } else { [",", "."] }[random.usize(..2)];
        }
        text += [["", "\n"], [" ", "\n"]][usize::from(!chinese)][usize::from(index % width == 0)];
    }
    text
}

pub fn body(random: &mut Rng, paragraphs: usize) -> String {
    let chinese = random.u8(..3) == 0;
    (0..paragraphs).map(|_| paragraph(random, chinese) + "\n\n").collect()
}

/// A name and a text: a book in chapters, a chapter, or a note with headings.
pub fn file(random: &mut Rng) -> (String, String) {
    let (folder, number, sections) =
        (["", "a/", "a/b/", "c/"][random.usize(..4)], random.u32(1..30), random.u32(1..6));
    let mut section = |heading: String| {
        let paragraphs = random.usize(..12);
        format!("{heading}\n\n{}", body(random, paragraphs))
    };
    match number % 3 {
        0 => (
            format!("{folder}book{number}.txt"),
            (1..=sections).map(|n| section(format!("Chapter {n}"))).collect(),
        ),
        1 => (format!("{folder}ch{number}.md"), section(format!("# Chapter {number}"))),
        _ => (
            format!("{folder}note{number}.md"),
            (0..sections).map(|n| section(format!("## {}", WORDS[n as usize * 5]))).collect(),
        ),
    }
}
