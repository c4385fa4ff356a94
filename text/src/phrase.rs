//! Finds an exact run of words in folded text, wherever its lines wrap.

use std::ops::Range;

use memchr::memmem::Finder;

use crate::class::{Class, skip_space};
use crate::fold;
use crate::sieve::Sieve;
use crate::term::{TokenKind, ending_term, tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strictness {
    /// Whole words, with the same punctuation.
    Verbatim,
    /// As `Verbatim`, but the first and last word may be parts of longer ones.
    Fragment,
    /// Whole words; a space between two of them also matches punctuation.
    Words,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PhraseMatch {
    Whole(Range<usize>),
    /// The text ends in the middle of what may be a match.
    Unfinished,
}

pub struct Phrase {
    folded: String,
    /// Words, and other characters one by one: white space may lie only between these.
    atoms: Vec<(Range<usize>, Class)>,
    first_atom: Finder<'static>,
    /// If it opens with a whole word.
    sieve: Option<Sieve>,
    strictness: Strictness,
}

impl Phrase {
    /// `None` if there is nothing but white space and punctuation to look for.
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
        let ends = self.atoms[0].0.start..self.atoms[self.atoms.len() - 1].0.end;
        let all = tokens(&self.folded);
        let in_pair = |index: usize| {
            all.get(index).is_some_and(|token| matches!(token.kind, TokenKind::Pair(..)))
        };
        let needed = all.iter().enumerate().filter(|(index, token)| match token.kind {
            TokenKind::Word if self.strictness == Strictness::Fragment => {
                token.range.start > ends.start && token.range.end < ends.end
            }
            TokenKind::Word | TokenKind::Pair(..) => true,
            TokenKind::Single(_) => !in_pair(index + 1) && !in_pair(index.wrapping_sub(1)),
            TokenKind::Compound => false,
        });
        needed.map(|(_, token)| token.term(&self.folded).into_owned()).collect()
    }

    /// The [`ending_term`]s of the passages from which a match can run on, or `None` for any.
    pub fn endings(&self) -> Option<Vec<String>> {
        let inner = &self.atoms[..self.atoms.len() - 1];
        let mut endings: Vec<_> =
            inner.iter().map(|(atom, _)| ending_term(&self.folded[atom.clone()])).collect();
        endings.sort_unstable();
        endings.dedup();
        let two_words =
            self.atoms.array_windows().any(|[a, b]| a.1 == Class::Letter && b.1 == Class::Letter);
        (self.strictness != Strictness::Words || !two_words).then_some(endings)
    }

    /// The number of words and other characters: no match holds more tokens than this.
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

    /// Whether every occurrence of the phrase's one term is a match, so that the index can count them.
    pub fn is_one_term(&self) -> bool {
        match &self.atoms[..] {
            [(_, Class::Gram)] => true,
            [(first, Class::Gram), (second, Class::Gram)] => {
                self.folded[first.clone()] != self.folded[second.clone()]
            }
            _ => false,
        }
    }

    /// The first match that starts in the range `starts` of folded `text`.
    pub fn find(&self, text: &str, starts: Range<usize>) -> Option<PhraseMatch> {
        let (bytes, mut from) = (text.as_bytes(), starts.start);
        loop {
            from = self.sieve.map_or(from, |sieve| sieve.skip(bytes, from));
            let start = from + self.first_atom.find(bytes.get(from..)?)?;
            if start >= starts.end {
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
        let whole_words = self.strictness != Strictness::Fragment;
        let mut previous = self.atoms[0].1;
        if whole_words
            && previous == Class::Letter
            && Class::of_last(&text[..start]) == Class::Letter
        {
            return None;
        }
        let mut rest = &text[start + self.atoms[0].0.len()..];
        for (atom, class) in &self.atoms[1..] {
            let two_words = previous == Class::Letter && *class == Class::Letter;
            let after_gap = if two_words && self.strictness == Strictness::Words {
                rest.trim_start_matches(|c| {
                    matches!(Class::of(c), Class::Space | Class::Punctuation)
                })
            } else {
                skip_space(rest)
            };
            if after_gap.is_empty() {
                return Some(PhraseMatch::Unfinished);
            }
            if two_words && after_gap.len() == rest.len() {
                return None;
            }
            rest = after_gap.strip_prefix(&self.folded[atom.clone()])?;
            previous = *class;
        }
        let inside_word =
            whole_words && previous == Class::Letter && Class::of_first(rest) == Class::Letter;
        (!inside_word).then(|| PhraseMatch::Whole(start..text.len() - rest.len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(phrase: &str, strictness: Strictness, text: &str) -> Option<String> {
        let text = fold(text);
        Some(match Phrase::new(phrase, strictness)?.find(&text, 0..text.len())? {
            PhraseMatch::Whole(range) => text[range].to_owned(),
            PhraseMatch::Unfinished => "...".to_owned(),
        })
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
            " ", " ", " ", "\n", ",", "'", "a", "he", "the", "of", "7", "и", "не", "\u{1680}", "灯",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        let mut draw = |count| (0..count).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let mut matches = 0;
        for round in 0..6_000 {
            let (phrase, text): (String, String) = (draw(1 + round % 4), draw(200));
            let strictness = [Strictness::Verbatim, Strictness::Words][round / 4 % 2];
            let Some(sifting) = Phrase::new(&phrase, strictness) else { continue };
            let plain = Phrase { sieve: None, ..Phrase::new(&phrase, strictness).unwrap() };
            let (text, mut from) = (fold(&text), 0);
            loop {
                let found = plain.find(&text, from..text.len());
                assert_eq!(sifting.find(&text, from..text.len()), found, "{phrase:?} in {text:?}");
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
