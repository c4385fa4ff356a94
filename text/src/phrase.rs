//! Finds an exact run of words in folded text, wherever its lines wrap and whatever markup lies
//! in it. Markup is matched as written if the phrase has it too, and passed over if not.

use std::ops::Range;

use memchr::memmem::Finder;

use crate::class::{Class, skip_space};
use crate::markup::{self, Markup};
use crate::sieve::Sieve;
use crate::term::{ANY_ENDING, ending_term};
use crate::{CommonWord, fold, word_term};

/// How closely a text must agree with a phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strictness {
    /// Whole words, with the same punctuation.
    Verbatim,
    /// As `Verbatim`, but the first and last word may be parts of longer ones.
    Fragment,
    /// Whole words; a space between two of them also matches punctuation.
    Words,
}

/// What a search for a phrase found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PhraseMatch {
    /// A match, as a range of the folded text.
    Whole(Range<usize>),
    /// The text ends in the middle of what may be a match.
    Unfinished,
}

/// How the index counts a phrase's matches in a passage, without its text.
pub struct Counting {
    /// The term that each match is counted under.
    pub term: String,
    /// The term that counts those occurrences of `term` which are no matches.
    pub less: Option<String>,
    /// The terms of the passages where only the text can tell.
    pub unsure: Vec<String>,
}

/// A run of words, prepared for matching.
pub struct Phrase {
    folded: String,
    /// Words, and other characters one by one: white space may lie only between these.
    atoms: Vec<(Range<usize>, Class)>,
    first_atom: Finder<'static>,
    /// Finds the first atom faster, if that is a whole word.
    sieve: Option<Sieve>,
    strictness: Strictness,
}

impl Phrase {
    /// Prepares `text`; `None` if it has nothing but white space and punctuation to look for.
    pub fn new(text: &str, strictness: Strictness) -> Option<Self> {
        let folded = fold(text);
        let mut atoms: Vec<(Range<usize>, Class)> = Vec::new();
        for (at, c) in folded.char_indices() {
            match (Class::of(c), atoms.last_mut()) {
                (Class::Space, _) => {}
                (Class::Letter, Some((word, Class::Letter))) if word.end == at => {
                    word.end += c.len_utf8()
                }
                (class, _) => atoms.push((at..at + c.len_utf8(), class)),
            }
        }
        atoms.iter().find(|(_, class)| *class != Class::Punctuation)?;
        let first_atom = Finder::new(&folded[atoms[0].0.clone()]).into_owned();
        let atom = |index: usize| Some(folded[atoms.get(index)?.0.clone()].as_bytes());
        let opens_with_word = atoms[0].1 == Class::Letter && strictness != Strictness::Fragment;
        let sieve = atom(0).filter(|_| opens_with_word).map(|word| Sieve::new(word, atom(1)));
        Some(Self { folded, atoms, first_atom, sieve, strictness })
    }

    /// Index terms that the text of every match has, in order.
    pub fn terms(&self) -> Vec<String> {
        let gram = |index: usize| {
            self.atoms.get(index).filter(|atom| atom.1 == Class::Gram).map(|_| self.atom(index))
        };
        let terms = self.atoms.iter().enumerate().filter_map(|(index, (_, class))| match class {
            Class::Letter if !self.may_be_cut(index) => {
                Some(word_term(self.atom(index)).into_owned())
            }
            Class::Gram => match (gram(index.wrapping_sub(1)), gram(index + 1)) {
                (_, Some(next)) => Some([self.atom(index), next].concat()),
                (Some(_), None) => None,
                (None, None) => Some(self.atom(index).to_owned()),
            },
            _ => None,
        });
        terms.collect()
    }

    /// For each pair of common words, whether it opens the phrase, and terms of which the text of
    /// every match has at least one.
    pub fn pair_terms(&self) -> impl Iterator<Item = (bool, [String; 3])> {
        (0..self.atoms.len()).filter_map(|index| {
            let [a, b] = self.common_pair(index)?;
            Some((index == 0, [a.pair_term(b), a.unsure_term(), b.unsure_term()]))
        })
    }

    /// The atom at `index` and the next, if both are common and only a space may part them.
    fn common_pair(&self, index: usize) -> Option<[CommonWord; 2]> {
        let pair = [self.common_word(index)?, self.common_word(index + 1)?];
        (self.strictness != Strictness::Words).then_some(pair)
    }

    fn common_word(&self, index: usize) -> Option<CommonWord> {
        (index < self.atoms.len() && !self.may_be_cut(index))
            .then(|| CommonWord::of(self.atom(index)))?
    }

    /// Whether an atom may be part of a longer word.
    fn may_be_cut(&self, index: usize) -> bool {
        self.strictness == Strictness::Fragment && (index == 0 || index + 1 == self.atoms.len())
    }

    fn atom(&self, index: usize) -> &str {
        &self.folded[self.atoms[index].0.clone()]
    }

    /// The [`ending_term`]s of the passages from which a match can run on, or `None` for any.
    pub fn endings(&self) -> Option<Vec<String>> {
        let inner = &self.atoms[..self.atoms.len() - 1];
        let mut endings: Vec<_> =
            inner.iter().map(|(atom, _)| ending_term(&self.folded[atom.clone()])).collect();
        endings.push(ANY_ENDING.into());
        endings.sort_unstable();
        endings.dedup();
        let two_words =
            self.atoms.array_windows().any(|[a, b]| a.1 == Class::Letter && b.1 == Class::Letter);
        (self.strictness != Strictness::Words || !two_words).then_some(endings)
    }

    /// The number of words and other characters: a reader sees no more tokens than this in a match.
    pub fn atom_count(&self) -> usize {
        self.atoms.len()
    }

    /// Whether a match starts in the passage that has the first of [`Self::terms`].
    pub fn starts_with_term(&self) -> bool {
        match self.atoms[0].1 {
            Class::Letter => self.strictness != Strictness::Fragment,
            class => class == Class::Gram,
        }
    }

    /// How the index can count its matches, if it is one or two characters or common words.
    pub fn counting(&self) -> Option<Counting> {
        let (term, less, unsure) = match &self.atoms[..] {
            // Its occurrences may overlap, and matches do not.
            [_, _] if self.atom(0) == self.atom(1) => return None,
            [(_, Class::Gram)] | [(_, Class::Gram), (_, Class::Gram)] => {
                (self.terms().pop()?, None, Vec::new())
            }
            [_] => {
                let word = self.common_word(0)?;
                (self.terms().pop()?, Some(word.other_forms_term()), vec![word.unsure_term()])
            }
            [_, _] => {
                let (_, [pair, unsure @ ..]) = self.pair_terms().next()?;
                (pair, None, unsure.into())
            }
            _ => return None,
        };
        Some(Counting { term, less, unsure })
    }

    /// Whether it opens with a word, which a text may have in pieces.
    pub fn opens_with_word(&self) -> bool {
        self.atoms[0].1 == Class::Letter
    }

    /// The first match that starts in the range `starts` of folded `text`, which has its
    /// [`joined_words`](crate::joined_words) at `joined`.
    pub fn find(
        &self,
        text: &str,
        starts: Range<usize>,
        joined: &[Range<usize>],
    ) -> Option<PhraseMatch> {
        let (bytes, mut from) = (text.as_bytes(), starts.start);
        let mut joined =
            joined[joined.partition_point(|word| word.end <= from)..].iter().peekable();
        loop {
            from = self.sieve.map_or(from, |sieve| sieve.skip(bytes, from));
            let written = bytes.get(from..).and_then(|rest| match self.first_atom.needle() {
                b"'" => memchr::memchr3(b'\'', b'`', b'\\', rest),
                _ => self.first_atom.find(rest),
            });
            let start = written.map_or(starts.end, |at| starts.end.min(from + at));
            while let Some(word) = joined.next_if(|word| word.start < start) {
                let inside = if self.strictness == Strictness::Fragment { word.len() } else { 1 };
                let found = (word.start..word.start + inside)
                    .filter(|at| starts.contains(at) && bytes[*at] == self.atom(0).as_bytes()[0])
                    .find_map(|at| self.match_at(text, at));
                if found.is_some() {
                    return found;
                }
            }
            if start == starts.end {
                return None;
            }
            if let Some(found) = self.match_at(text, start) {
                return Some(found);
            }
            from = start + 1;
        }
    }

    #[inline]
    fn match_at(&self, text: &str, start: usize) -> Option<PhraseMatch> {
        let opens_whole_word = self.opens_with_word() && self.strictness != Strictness::Fragment;
        if opens_whole_word && Class::of_last(&text[..start]) == Class::Letter {
            return None;
        }
        let mut forks = Vec::new();
        let mut step = Step { atom: 1, at: self.atom_end(0, text, start)?, is_spaced: false };
        // Real text needs one try for each link at most. More would let odd text take very long.
        for _ in 0..8 + self.atoms.len().min(64) {
            match self.follow(text, step, &mut forks) {
                Some(Outcome::Ends(end)) => return Some(PhraseMatch::Whole(start..end)),
                Some(Outcome::Unfinished) => return Some(PhraseMatch::Unfinished),
                None => step = forks.pop()?,
            }
        }
        None
    }

    /// Matches the rest of the phrase. Where markup is taken as written, the way past it is added
    /// to `forks`.
    #[inline]
    fn follow(&self, text: &str, mut step: Step, forks: &mut Vec<Step>) -> Option<Outcome> {
        while let Some((_, class)) = self.atoms.get(step.atom) {
            let at = text.len() - skip_space(&text[step.at..]).len();
            let Some(next) = text[at..].chars().next() else { return Some(Outcome::Unfinished) };
            let is_spaced = step.is_spaced || at > step.at;
            let two_words = *class == Class::Letter && self.atoms[step.atom - 1].1 == Class::Letter;
            let written = match self.atom_end(step.atom, text, at) {
                Some(end) if is_spaced || !two_words => {
                    Some(Step { atom: step.atom + 1, at: end, is_spaced: false })
                }
                _ if two_words && self.strictness == Strictness::Words => {
                    let after = Step { at: at + next.len_utf8(), is_spaced: true, ..step };
                    (Class::of(next) == Class::Punctuation).then_some(after)
                }
                _ => None,
            };
            let seen = markup::at(text, at)
                .and_then(|markup| self.step_over(markup, Step { is_spaced, ..step }));
            let atom = step.atom;
            step = written.or(seen)?;
            // Punctuation that stands for a space leads to the same place as markup made of it.
            let differs = |seen: &Step| {
                seen.atom != step.atom
                    || seen.atom > atom && seen.at != step.at
                    || text[at..seen.at].contains(char::is_alphanumeric)
            };
            forks.extend(seen.filter(|seen| written.is_some() && differs(seen)));
        }
        Some(Outcome::Ends(step.at))
    }

    /// The step after `markup`, if the phrase goes on with what it shows.
    fn step_over(&self, markup: Markup, mut step: Step) -> Option<Step> {
        step.at = markup.end;
        let atoms = step.atom..self.atoms.len().min(step.atom + markup.shown.len());
        let mut pairs = atoms.clone().zip(markup.shown.bytes());
        match markup.shown {
            "" => Some(step),
            " " => Some(Step { is_spaced: true, ..step }),
            _ if pairs.all(|(atom, byte)| self.atom(atom).as_bytes() == [byte]) => {
                Some(Step { atom: atoms.end, is_spaced: false, ..step })
            }
            _ => {
                let words = [step.atom - 1, step.atom].map(|atom| self.atoms[atom].1);
                (self.strictness == Strictness::Words && words == [Class::Letter; 2])
                    .then_some(Step { is_spaced: true, ..step })
            }
        }
    }

    /// Where an atom ends if it stands at `at`, in one piece or in several.
    #[inline]
    fn atom_end(&self, atom: usize, text: &str, mut at: usize) -> Option<usize> {
        let mut wanted = self.atom(atom).as_bytes();
        if self.atoms[atom].1 != Class::Letter {
            let written = text.as_bytes()[at..].starts_with(wanted).then_some(at + wanted.len());
            let marked = || (wanted == b"'").then(|| markup::quotation_mark_end(text, at))?;
            return written.or_else(marked);
        }
        let may_be_cut = self.strictness == Strictness::Fragment && atom + 1 == self.atoms.len();
        let mut is_joined = false;
        loop {
            let same =
                wanted.iter().zip(&text.as_bytes()[at..]).take_while(|(a, b)| a == b).count();
            (wanted, at) = (&wanted[same..], at + same);
            if wanted.is_empty() {
                let goes_on = Class::of_first(&text[at..]) == Class::Letter
                    || (is_joined && markup::resumption(text, at).is_some());
                return (may_be_cut || !goes_on).then_some(at);
            }
            if same == 0 || !text.is_char_boundary(at) {
                return None;
            }
            (at, is_joined) = (markup::resumption(text, at)?, true);
        }
    }
}

/// How far a match has come: the next atom to find, and where to look for it.
#[derive(Clone, Copy)]
struct Step {
    atom: usize,
    at: usize,
    /// Something that parts words lies between the last atom and `at`.
    is_spaced: bool,
}

enum Outcome {
    Ends(usize),
    Unfinished,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(phrase: &str, strictness: Strictness, text: &str) -> Option<String> {
        let text = fold(text);
        Some(
            match Phrase::new(phrase, strictness)?.find(
                &text,
                0..text.len(),
                &crate::joined_words(&text),
            )? {
                PhraseMatch::Whole(range) => text[range].to_owned(),
                PhraseMatch::Unfinished => "...".to_owned(),
            },
        )
    }

    #[test]
    fn matches_across_wraps_and_styles_but_not_inside_words() {
        use Strictness::*;
        for (phrase, strictness, text, expected) in [
            ("a truth", Verbatim, "is A\n  truth.", Some("a\n  truth")),
            ("\"no\" -- well-known", Verbatim, "‘No’—well-\nknown", Some("'no'--well-\nknown")),
            ("寶玉笑道：「好", Verbatim, "宝\n玉笑道:“好", Some("宝\n玉笑道:'好")),
            ("ann", Verbatim, "Anna planned", None),
            ("ann", Verbatim, "Anna and Ann's", Some("ann")),
            ("a bout", Verbatim, "about it", None),
            ("mr darcy", Verbatim, "Mr. Darcy", None),
            ("mr darcy", Words, "Mr. Darcy", Some("mr. darcy")),
            ("old sta", Fragment, "cold start", Some("old sta")),
            ("cold start", Verbatim, "a cold\n", Some("...")),
            ("?!", Verbatim, "what?!", None),
        ] {
            assert_eq!(found(phrase, strictness, text).as_deref(), expected, "{phrase} in {text}");
        }
    }

    #[test]
    fn the_sieve_passes_over_no_match() {
        let pieces = [
            " ", " ", " ", "\n", ",", "'", "a", "he", "the", "of", "7", "и", "не", "\u{1680}",
            "灯", "*", "<b>", "[a]",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        let mut draw = |count| (0..count).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let mut matches = 0;
        for round in 0..9_000 {
            let (phrase, text): (String, String) = (draw(1 + round % 4), draw(200));
            let strictness = [Strictness::Verbatim, Strictness::Words][round / 4 % 2];
            let Some(sifting) = Phrase::new(&phrase, strictness) else { continue };
            let plain = Phrase { sieve: None, ..Phrase::new(&phrase, strictness).unwrap() };
            let (text, mut from) = (fold(&text), 0);
            loop {
                let found = plain.find(&text, from..text.len(), &[]);
                assert_eq!(
                    sifting.find(&text, from..text.len(), &[]),
                    found,
                    "{phrase:?} in {text:?}"
                );
                let Some(PhraseMatch::Whole(range)) = found else { break };
                (from, matches) = (range.end, matches + 1);
            }
        }
        assert!(matches > 5_000, "{matches}");
    }

    #[test]
    fn names_the_terms_that_a_match_must_have() {
        let terms = |text, strictness| Phrase::new(text, strictness).unwrap().terms().join(" ");
        assert_eq!(terms("don't go running", Strictness::Verbatim), "don t go run");
        assert_eq!(terms("n't go runn", Strictness::Fragment), "t go");
        assert_eq!(terms("宝玉笑，好", Strictness::Verbatim), "宝玉 玉笑 好");
    }
}
