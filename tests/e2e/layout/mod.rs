//! Writing projects as their authors keep them. Every text here is invented.

mod chapters;
mod queries;
mod rivals;

use serde_json::Value;

use crate::common::{Sandbox, list, text};

const HARBOUR: [&str; 3] = ["Edda", "Tobin", "Marsh"];
const DESERT: [&str; 3] = ["Kasim", "Lorne", "Yara"];
const LISTS: &str = "- the pace is slow\n- the ending is abrupt\n- cut the second scene\n";

/// A few paragraphs of story about `people`. Another `seed` gives other sentences.
fn story(people: [&str; 3], seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let things =
        ["rope", "lamp", "sack", "oar", "bell", "net", "key", "map", "cup", "coat", "drum"];
    let things = if people == DESERT { things.map(|it| &it[1..]) } else { things };
    let mut sentence = |turn: usize| {
        let (who, other) = (people[turn % 2], people[2]);
        let [a, b, c, d] = [(); 4].map(|()| things[random.usize(..things.len())]);
        format!("Then {who} said that she had seen {other} with the {a}, {b}, {c} and {d}.\n\n")
    };
    (0..30).map(&mut sentence).collect()
}

/// Chapter `number` of the harbour story, with its heading.
fn chapter(number: u64) -> String {
    format!("# Chapter {number}\n\n{}", story(HARBOUR, number))
}

impl Sandbox {
    /// Writes these chapters, each at `path` with its number in place of `{}`.
    fn write_chapters(&self, path: &str, numbers: std::ops::RangeInclusive<u64>) {
        numbers.for_each(|it| self.write(&path.replace("{}", &it.to_string()), chapter(it)));
    }

    fn layout(&self) -> Layout {
        Layout(self.json(&["layout", "."]))
    }
}

struct Layout(Value);

impl Layout {
    /// Each book's path and number of chapters.
    fn books(&self) -> Vec<(&str, u64)> {
        let book = |book| (text(field(book, "path")), field(book, "chapters").as_u64().unwrap());
        list(&self.0["books"]).iter().map(book).collect()
    }

    /// The files of each chapter of the only book, joined by `+`.
    #[track_caller]
    fn chapters(&self) -> Vec<String> {
        assert_eq!(self.books().len(), 1, "{:?}", self.books());
        let files = |chapter: &Value| {
            list(&chapter["files"]).iter().map(text).collect::<Vec<_>>().join("+")
        };
        list(&self.0["books"][0]["contents"]).iter().map(files).collect()
    }

    #[track_caller]
    fn role(&self, path: &str) -> &str {
        let file = list(&self.0["files"]).iter().find(|file| file["path"] == path);
        text(&file.unwrap_or_else(|| panic!("{path} is a chapter, or absent"))["role"])
    }
}

fn field<'a>(value: &'a Value, key: &str) -> &'a Value {
    &value[key]
}
