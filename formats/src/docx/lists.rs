//! The numbers that Word prints before paragraphs, which the file does not hold as text.

use foldhash::HashMap;
use inkdex_text::Notice;

use crate::xml::{XmlEvent, walk};

const LEVELS: usize = 9;
const MAX_TEMPLATE_BYTES: usize = 200;

/// How one level of a list is numbered.
#[derive(Clone, Default)]
struct Level {
    start: Option<u32>,
    format: String,
    /// Such as `Chapter %1`, where `%1` stands for the count of the first level.
    template: String,
    /// The id of the style that has this level.
    style: String,
}

type Levels = HashMap<usize, Level>;

/// A list as paragraphs name it. Lists of one definition count on from each other.
#[derive(Default)]
struct List {
    definition: u32,
    overrides: Levels,
    is_begun: bool,
}

/// A document's lists, and how far each has counted.
#[derive(Default)]
pub(super) struct Lists {
    definitions: HashMap<u32, Levels>,
    lists: HashMap<u32, List>,
    counts: HashMap<u32, [Option<u32>; LEVELS]>,
}

impl Lists {
    pub(super) fn read(source: &str) -> Result<Self, Notice> {
        let mut all = Self::default();
        let (mut definition, mut list, mut level) = (0, None, 0);
        walk(source, |event| {
            let XmlEvent::Open(element) = event else { return };
            let number = |name| element.get(name).and_then(|value| value.parse::<u32>().ok());
            let value = element.get("val").unwrap_or_default();
            match element.name.as_str() {
                "abstractnum" => (definition, list) = (number("abstractnumid").unwrap_or(0), None),
                "num" => list = number("numid"),
                "abstractnumid" => {
                    all.lists.entry(list.unwrap_or(0)).or_default().definition =
                        number("val").unwrap_or(0)
                }
                "lvl" | "lvloverride" => level = number("ilvl").unwrap_or(0) as usize,
                name @ ("start" | "startoverride" | "numfmt" | "lvltext" | "pstyle") => {
                    let levels = match list {
                        Some(list) => &mut all.lists.entry(list).or_default().overrides,
                        None => all.definitions.entry(definition).or_default(),
                    };
                    let level = levels.entry(level).or_default();
                    match name {
                        "numfmt" => value.clone_into(&mut level.format),
                        "lvltext" => value[..value.floor_char_boundary(MAX_TEMPLATE_BYTES)]
                            .clone_into(&mut level.template),
                        "pstyle" => value.clone_into(&mut level.style),
                        _ => level.start = number("val"),
                    }
                }
                _ => {}
            }
        })?;
        Ok(all)
    }

    /// Counts the next paragraph of a list, and returns what is printed before it. A paragraph that
    /// states no level has that of its `style`.
    pub(super) fn next(&mut self, list: u32, level: Option<u8>, style: &str) -> Option<String> {
        let list = self.lists.get_mut(&list)?;
        let defined = self.definitions.get(&list.definition)?;
        let counts = self.counts.entry(list.definition).or_default();
        let level_at = |at: usize| {
            list.overrides.get(&at).filter(|own| !own.template.is_empty()).or(defined.get(&at))
        };
        let of_style =
            || (0..LEVELS).find(|&at| level_at(at).is_some_and(|level| level.style == style));
        let at = level.map(usize::from).or_else(of_style).unwrap_or(0).min(LEVELS - 1);
        let level = level_at(at).filter(|level| level.format != "bullet")?;
        let restart = list.overrides.get(&at).and_then(|own| own.start).filter(|_| !list.is_begun);
        counts[at] =
            restart.or(counts[at].map(|count| count.saturating_add(1))).or(level.start).or(Some(1));
        counts[at + 1..].fill(None);
        let label = (0..=at).fold(level.template.clone(), |label, at| {
            let format = level_at(at).map_or("", |level| &level.format);
            label.replace(&format!("%{}", at + 1), &written(counts[at].unwrap_or(1), format))
        });
        list.is_begun = true;
        Some(label)
    }
}

/// A count in one of Word's number formats. Those that no heading is read in come out as digits.
fn written(count: u32, format: &str) -> String {
    match format {
        "none" => String::new(),
        _ if !(1..1000).contains(&count) => count.to_string(),
        "upperRoman" => roman(count),
        "lowerRoman" => roman(count).to_lowercase(),
        "upperLetter" | "lowerLetter" if count <= 26 => {
            let first = if format == "upperLetter" { b'A' } else { b'a' };
            char::from(first + count as u8 - 1).into()
        }
        "cardinalText" if count < 100 => english(count as usize),
        _ if format.contains("Counting") || format.starts_with("ideograph") => {
            chinese(count as usize)
        }
        _ => count.to_string(),
    }
}

fn roman(count: u32) -> String {
    const FORMS: [&str; 10] = ["", "a", "aa", "aaa", "ab", "b", "ba", "baa", "baaa", "ac"];
    let places = [
        (count / 100, ["C", "D", "M"]),
        (count / 10 % 10, ["X", "L", "C"]),
        (count % 10, ["I", "V", "X"]),
    ];
    let letters = places.into_iter().flat_map(|(digit, letters)| {
        FORMS[digit as usize].bytes().map(move |form| letters[usize::from(form - b'a')])
    });
    letters.collect()
}

fn english(count: usize) -> String {
    let word = |words: &'static str, index| words.split(' ').nth(index).unwrap_or_default();
    let small = |count: usize| {
        word(
            "One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve Thirteen Fourteen \
              Fifteen Sixteen Seventeen Eighteen Nineteen",
            count - 1,
        )
    };
    let tens = || word("Twenty Thirty Forty Fifty Sixty Seventy Eighty Ninety", count / 10 - 2);
    match (count, count % 10) {
        (..20, _) => small(count).to_owned(),
        (_, 0) => tens().to_owned(),
        (_, units) => format!("{}-{}", tens(), small(units)),
    }
}

fn chinese(count: usize) -> String {
    let digit = |digit| "零一二三四五六七八九".chars().nth(digit).unwrap_or_default();
    let (hundreds, tens, units) = (count / 100, count / 10 % 10, count % 10);
    let signs = [
        (hundreds > 0, digit(hundreds)),
        (hundreds > 0, '百'),
        (tens > 1 || hundreds > 0 && tens + units > 0, digit(tens)),
        (tens > 0, '十'),
        (units > 0, digit(units)),
    ];
    signs.into_iter().filter(|sign| sign.0).map(|sign| sign.1).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_count_reads_back_as_it_was_written() {
        for format in ["upperRoman", "lowerRoman", "cardinalText", "chineseCounting", "decimal"] {
            for count in 1..1_100 {
                let written = super::written(count, format);
                assert_eq!(inkdex_text::numerals::any(&written), Some((count.into(), "")));
            }
        }
    }
}
