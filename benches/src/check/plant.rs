//! Plants one error of each kind in a chapter, and what the errors contradict in the chapters before.

use fastrand::Rng;
use pinyin::ToPinyin;
use serde_json::Value;

use super::wording::{Wording, fill};
use super::{items, text};

/// Errors of names and traits are made of this many of the most mentioned people.
const LEADS: usize = 10;
/// How often a tic is planted in the book, and in the draft.
const TIC_USES: (usize, usize) = (10, 3);

/// Somebody of the cast.
#[derive(Clone)]
pub struct Person {
    /// The title first.
    names: Vec<String>,
    last_chapter: usize,
}

impl Person {
    /// The person of a result of `entity`, unless they are hardly named.
    pub fn listed(item: &Value) -> Option<Self> {
        let names = [&item["title"]].into_iter().chain(items(&item["aliases"]));
        let last_chapter = item["lastChapter"].as_u64()? as usize;
        let is_named = item["mentionCount"].as_u64()? >= 4 && item["title"] != "Narrator";
        is_named.then(|| Self { names: names.map(|it| text(it).into()).collect(), last_chapter })
    }
}

pub struct Error {
    pub kind: &'static str,
    pub form: &'static str,
    /// As they stand in the draft.
    pub words: String,
    pub against: String,
}

pub struct Draft {
    paragraphs: Vec<String>,
    pub errors: Vec<Error>,
}

impl Draft {
    pub fn text(&self) -> String {
        self.paragraphs.join("\n\n")
    }

    /// Whether a finding is of the error's kind, and on one of its lines.
    pub fn shows(&self, error: &Error, finding: &Value) -> bool {
        let (draft, line) = (self.text(), finding["line"].as_u64().unwrap_or_default() as usize);
        let is_here = draft.match_indices(&error.words).any(|(at, words)| {
            let first = draft[..at].matches('\n').count() + 1;
            (first..=first + words.matches('\n').count()).contains(&line)
        });
        let found = text(&finding["text"]);
        let is_same = !["name", "tic"].contains(&error.kind)
            || error.words.contains(found)
            || found.contains(&error.words);
        finding["kind"] == error.kind && is_here && is_same
    }
}

pub struct Planter<'a> {
    wording: &'static Wording,
    random: &'a mut Rng,
    original: &'a [String],
    chapter: &'a str,
    cast: Vec<Person>,
    /// The paragraphs of each earlier chapter, with what has been planted.
    paragraphs: Vec<Vec<String>>,
    /// Each card's name and text.
    pub cards: Vec<(String, String)>,
    /// The titles of those who have been given a death or a trait.
    taken: Vec<String>,
}

/// A text's paragraphs, whether blank lines or only line ends divide them.
fn paragraphs(text: &str, wording: &Wording) -> Vec<String> {
    let divider = if wording.is_chinese() { "\n" } else { "\n\n" };
    text.split(divider).filter(|it| !it.trim().is_empty()).map(str::to_owned).collect()
}

impl<'a> Planter<'a> {
    pub fn new(
        wording: &'static Wording,
        original: &'a [String],
        chapter: &'a str,
        cast: Vec<Person>,
        random: &'a mut Rng,
    ) -> Self {
        let paragraphs = original.iter().map(|text| paragraphs(text, wording)).collect();
        Self {
            wording,
            random,
            original,
            chapter,
            cast,
            paragraphs,
            cards: Vec::new(),
            taken: Vec::new(),
        }
    }

    pub fn earlier(&self) -> Vec<String> {
        self.paragraphs.iter().map(|chapter| chapter.join("\n\n")).collect()
    }

    /// The chapter with an error of each kind that it has the people for.
    pub fn draft(&mut self, number: usize) -> Draft {
        let mut paragraphs = paragraphs(self.chapter, self.wording);
        let mut errors = Vec::from_iter(self.name(&mut paragraphs, number));
        let added = [self.gone(), self.traits(number), self.misquote(), self.repeat(number)];
        let (tic, uses) = self.tic(number);
        for words in added.iter().flatten().map(|error| error.words.clone()).chain(uses) {
            paragraphs.insert(self.random.usize(1..=paragraphs.len()), words);
        }
        errors.extend(added.into_iter().flatten().chain([tic]));
        Draft { paragraphs, errors }
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> Option<T> {
        self.random.choice(choices).cloned()
    }

    fn write_earlier(&mut self, words: &str) {
        let chapter = self.random.usize(..self.paragraphs.len());
        let at = self.random.usize(1..=self.paragraphs[chapter].len());
        self.paragraphs[chapter].insert(at, words.into());
    }

    /// Somebody among the first `most` who passes the test, and has not been taken yet.
    fn take(&mut self, most: usize, test: impl Fn(&Person) -> bool) -> Option<Person> {
        let free =
            self.cast.iter().take(most).filter(|it| !self.taken.contains(&it.names[0]) && test(it));
        let person = self.pick(&Vec::from_iter(free.cloned()))?;
        self.taken.push(person.names[0].clone());
        Some(person)
    }

    /// Changes one use of a lead's name.
    fn name(&mut self, paragraphs: &mut [String], number: usize) -> Option<Error> {
        let (is_chinese, book) = (self.wording.is_chinese(), self.original.concat());
        let surname = self.pick(self.wording.surnames)?;
        let is_title =
            |word: &str| word.contains('.') || book.contains(&format!(" {} ", word.to_lowercase()));
        let leads = self.cast.iter().take(LEADS);
        let (mut spellings, mut full_names) = (Vec::new(), Vec::new());
        for name in
            leads.flat_map(|person| &person.names).filter(|it| book.matches(*it).count() >= 3)
        {
            let (words, length) = (Vec::from_iter(name.split(' ')), name.chars().count());
            match words[..] {
                [_] if is_chinese
                    && length == 3
                    && !name.starts_with(surname)
                    && !name.starts_with(['小', '老', '阿']) =>
                {
                    full_names.push((
                        name.clone(),
                        name.chars()
                            .skip(1)
                            .fold(surname.to_owned(), |all, it| format!("{all}{it}")),
                    ));
                }
                [given, _]
                    if !is_title(given)
                        && book.matches(given).count() > book.matches(name).count() * 2 =>
                {
                    full_names.push((given.to_owned(), format!("{given} {surname}")));
                }
                _ => {}
            }
            let last = words[words.len() - 1];
            spellings.extend(
                (last.chars().count() >= if is_chinese { 2 } else { 4 }).then(|| last.to_owned()),
            );
        }
        spellings
            .retain(|name| self.chapter.contains(name) && name.chars().all(char::is_alphabetic));
        full_names.retain(|(name, _)| self.chapter.contains(name));
        let (right, form, wrong) = match self.pick(&full_names).filter(|_| number % 4 == 3) {
            Some((right, wrong)) => (right, "surname", wrong),
            None => (0..20).find_map(|_| {
                let right = self.pick(&spellings)?;
                let (form, wrong) = self.misspell(&right, &book)?;
                (!book.contains(&wrong) && !self.chapter.contains(&wrong))
                    .then_some((right, form, wrong))
            })?,
        };
        let is_whole = |text: &str, at: usize| {
            let after = &text[at + right.len()..];
            let has_surname =
                form == "surname" && after.trim_start().starts_with(char::is_uppercase);
            is_chinese || !(after.starts_with(char::is_alphabetic) || has_surname)
        };
        let places = paragraphs.iter().enumerate().skip(1).flat_map(|(number, text)| {
            text.match_indices(&right)
                .filter(move |it| is_whole(text, it.0))
                .map(move |it| (number, it.0))
        });
        let (paragraph, at) = self.pick(&Vec::from_iter(places))?;
        paragraphs[paragraph].replace_range(at..at + right.len(), &wrong);
        Some(Error { kind: "name", form, words: wrong, against: right })
    }

    fn misspell(&mut self, name: &str, book: &str) -> Option<(&'static str, String)> {
        let mut letters: Vec<char> = name.chars().collect();
        let (at, way) = (self.random.usize(1..letters.len()), self.random.usize(..4));
        let sound = |character: char| character.to_pinyin().map(|it| it.plain());
        let form = match (self.wording.is_chinese(), way) {
            (true, 0) => {
                let others = self.cast.iter().filter_map(|person| person.names[0].chars().nth(1));
                letters[at] = self.pick(&Vec::from_iter(others))?;
                "other character"
            }
            (true, _) => {
                let mut alike: Vec<_> = book
                    .chars()
                    .take(40_000)
                    .filter(|&it| sound(it) == sound(letters[at]))
                    .collect();
                alike.sort_unstable();
                alike.dedup();
                letters[at] = self.pick(&alike)?;
                "same sound"
            }
            (false, 0) => {
                letters.remove(at);
                "letter dropped"
            }
            (false, 1) => {
                letters.insert(at, letters[at]);
                "letter doubled"
            }
            (false, 2) if at > 1 => {
                letters.swap(at - 1, at);
                "letters swapped"
            }
            (false, _) => {
                letters[at] = if "aeiouy".contains(letters[at]) {
                    self.pick(&['a', 'e', 'i', 'o', 'u'])?
                } else {
                    self.random.lowercase()
                };
                "other letter"
            }
        };
        Some((form, letters.into_iter().collect()))
    }

    /// Kills somebody at the end of the last chapter that names them, and brings them back.
    fn gone(&mut self) -> Option<Error> {
        let chapter = self.chapter;
        let person =
            self.take(usize::MAX, |it| it.names.iter().all(|name| !chapter.contains(name)))?;
        let [death, words] = [self.wording.deaths, self.wording.returns].map(|it| self.pick(it));
        let [death, words] = [death?, words?].map(|it| fill(it, &[("A", &person.names[0])]));
        self.paragraphs.get_mut(person.last_chapter.checked_sub(1)?)?.push(death.clone());
        Some(Error { kind: "gone", form: "death", words, against: death })
    }

    fn traits(&mut self, number: usize) -> Option<Error> {
        let name = self.take(LEADS, |_| true)?.names.swap_remove(0);
        let Some(&(form, values, sentences, line)) = self.wording.traits.get(number % 4) else {
            return self.kin(&name);
        };
        let mut values = values.to_vec();
        self.random.shuffle(&mut values);
        let words = fill(self.pick(sentences)?, &[("A", &name), ("X", values[0])]);
        let is_on_card = self.random.usize(..3) == 0;
        let against = fill(
            if is_on_card { line } else { self.pick(sentences)? },
            &[("A", &name), ("X", values[1])],
        );
        match is_on_card {
            true => self.cards.push((name.clone(), format!("# {name}\n\n{against}\n"))),
            false => self.write_earlier(&against),
        }
        Some(Error { kind: "trait", form, words, against })
    }

    fn kin(&mut self, name: &str) -> Option<Error> {
        let other = self.take(LEADS, |_| true)?.names.swap_remove(0);
        let book = self.original.concat();
        let after = || {
            book.match_indices(name).map(|(at, _)| &book[at..book.floor_char_boundary(at + 120)])
        };
        let [he, she] =
            self.wording.pronouns.map(|pronoun| after().filter(|it| it.contains(pronoun)).count());
        let mut relatives = self.wording.relatives.to_vec();
        self.random.shuffle(&mut relatives);
        let [words, against] = [0, 1].map(|at| {
            let values =
                [("A", name), ("B", other.as_str()), ("X", relatives[at][usize::from(she > he)])];
            self.pick(self.wording.ties).map(|it| fill(it, &values))
        });
        self.write_earlier(against.as_ref()?);
        Some(Error { kind: "trait", form: "kin", words: words?, against: against? })
    }

    /// Quotes a real speech of an earlier chapter with one word changed.
    fn misquote(&mut self) -> Option<Error> {
        let against = self.pick(&self.wording.quotations(&self.original.join("\n\n")))?;
        let words: Vec<(usize, usize)> = match self.wording.is_chinese() {
            true => (0..against.len() - 5).step_by(3).map(|at| (at, 6)).collect(),
            false => against
                .split(' ')
                .filter(|it| it.len() > 3)
                .map(|it| (it.as_ptr().addr() - against.as_ptr().addr(), it.len()))
                .collect(),
        };
        let is_word = |&(at, length): &(usize, usize)| {
            against.get(at..at + length).is_some_and(|it| it.chars().all(char::is_alphabetic))
        };
        let (at, length) = self.pick(&Vec::from_iter(words.into_iter().filter(is_word)))?;
        let changed =
            [&against[..at], self.pick(self.wording.other_words)?, &against[at + length..]]
                .concat();
        let words = fill(self.pick(self.wording.quotings)?, &[("Q", &changed)]);
        Some(Error { kind: "misquote", form: "one word", words, against })
    }

    fn repeat(&mut self, number: usize) -> Option<Error> {
        let chapter = &self.original[self.random.usize(..self.original.len())];
        let (form, words) = if number.is_multiple_of(2) {
            ("sentence", self.pick(&self.wording.sentences(chapter))?)
        } else {
            let all = paragraphs(chapter, self.wording);
            let runs = all
                .windows(4)
                .skip(1)
                .map(|run| run.join("\n\n"))
                .filter(|it| self.wording.words(it) >= 60);
            ("paragraphs", self.pick(&Vec::from_iter(runs))?)
        };
        Some(Error { kind: "repeat", form, words, against: String::new() })
    }

    /// A tic, and its sentences for the draft.
    fn tic(&mut self, number: usize) -> (Error, Vec<String>) {
        let (phrase, frames) =
            (self.wording.tics[number % self.wording.tics.len()], self.wording.tic_frames);
        let mut uses = frames.iter().cycle().map(|frame| fill(frame, &[("X", phrase)]));
        uses.by_ref().take(TIC_USES.0).for_each(|sentence| self.write_earlier(&sentence));
        (
            Error { kind: "tic", form: "phrase", words: phrase.into(), against: String::new() },
            uses.take(TIC_USES.1).collect(),
        )
    }
}
