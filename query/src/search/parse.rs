//! Reads a query: plain words, `"a phrase"` that must match, `-word` that must not, `word*` for
//! any ending, and the filters `tag:` and `path:`.
//! Nothing is a syntax error, and the terms come from the analyser that made the index.

use inkdex_text::{
    Class, Phrase, Strictness, Token, TokenKind, fold, label_terms, title_term, tokens,
};

use super::filter::{Filter, FilterKey};
use super::question::Question;
use super::stop_words::{is_stop_word, without_question_phrases};

const QUOTES: [char; 4] = ['"', '“', '”', '＂'];

/// One term that a query looks for.
#[derive(Clone, Debug, PartialEq)]
pub struct QueryTerm {
    pub term: String,
    /// As it was typed, folded.
    pub word: String,
    pub kind: TokenKind,
    /// Scales its inverse document frequency. At 0 it is only marked, and makes no passage a hit.
    pub boost: f32,
    pub origin: Origin,
    /// It was typed with a star after it.
    pub is_prefix: bool,
}

/// Why a query has a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Typed,
    /// It is another spelling or a completion of the typed term with this index.
    Variant(usize),
    /// It may be what was meant by the typed term with this index, which no passage has.
    Guess(usize),
    /// It is of another name of somebody, or is a word that an answer may use.
    Related,
}

impl QueryTerm {
    /// A term that stands for itself.
    pub(super) fn of(term: String, boost: f32, origin: Origin) -> Self {
        let mut grams = term.chars().filter(|&c| Class::of(c) == Class::Gram);
        let kind = match (grams.next(), grams.next()) {
            (Some(first), Some(second)) => TokenKind::Pair(first, second),
            (Some(only), None) => TokenKind::Single(only),
            _ => TokenKind::Word,
        };
        Self { word: term.clone(), term, kind, boost, origin, is_prefix: false }
    }
}

/// A query as search reads it.
#[derive(Default)]
pub struct Query {
    /// The words that are looked for, as they were typed.
    pub(super) text: String,
    /// What it asks, if it is a question.
    pub question: Option<Question>,
    pub(super) filters: Vec<Filter>,
    /// What is looked for, starting with what was typed, in its order.
    pub terms: Vec<QueryTerm>,
    /// The phrases that a passage must have.
    pub required: Vec<Phrase>,
    /// Passages with one of these terms are left out.
    pub excluded_terms: Vec<String>,
    /// Excluded words of several terms, such as `-雾港` and `-well-known`.
    pub excluded_words: Vec<Phrase>,
    /// Passages with one of these phrases are left out.
    pub excluded_phrases: Vec<Phrase>,
    /// The query is a misquotation of this many bytes, not a question: only its wording counts.
    pub misquotation: Option<usize>,
    /// Ranks a wiki's notes: titles and headings weigh more.
    pub is_for_notes: bool,
}

impl Query {
    /// Reads what was typed.
    pub fn parse(text: &str) -> Self {
        let (mut query, mut loose, mut exact) = (Self::default(), String::new(), String::new());
        let mut rest = text.trim_start();
        while !rest.is_empty() {
            let negated = rest.strip_prefix(['-', '－']).filter(|after| {
                after.starts_with(|c: char| c.is_alphabetic() || QUOTES.contains(&c))
            });
            let body = negated.unwrap_or(rest);
            let filter = body.split_once(':').and_then(|(key, value)| {
                Some((key.parse().ok()?, value)).filter(|_| value.starts_with(|c| !is_gap(c)))
            });
            let body = filter.map_or(body, |(_, value)| value);
            let quoted = body.strip_prefix(QUOTES).and_then(|inside| inside.split_once(QUOTES));
            let word_end =
                body.char_indices().skip(1).find(|&(_, c)| is_gap(c) || QUOTES.contains(&c));
            let (piece, after) =
                quoted.unwrap_or_else(|| body.split_at(word_end.map_or(body.len(), |(at, _)| at)));
            match (filter, negated, quoted) {
                (Some((key, _)), ..) => {
                    let value =
                        if key == FilterKey::Tag { piece.trim_start_matches('#') } else { piece };
                    query.filters.push(Filter {
                        key,
                        value: value.into(),
                        is_wanted: negated.is_none(),
                    });
                }
                (None, Some(_), _) => query.exclude(piece, quoted.is_some()),
                (None, None, Some(_)) => {
                    query.required.extend(Phrase::new(piece, Strictness::Words));
                    exact.extend([piece, SEPARATOR]);
                }
                (None, None, None) => loose.extend([piece, SEPARATOR]),
            }
            if filter.is_none() && negated.is_none() {
                query.text.extend([piece, " "]);
            }
            let spaced = after.trim_start_matches(is_gap);
            // A dash that touches a closing quote is punctuation, not an exclusion.
            rest = if spaced.len() == after.len() {
                after.trim_start_matches('-').trim_start()
            } else {
                spaced
            };
        }
        query.add_terms(&fold(&exact), true);
        let loose = fold(&loose);
        query.add_meaningful_terms(&loose);
        query.question = Question::of(&loose);
        if query.terms.is_empty() {
            // A tag alone lists its notes.
            let tags = query.filters.iter().filter(|it| it.key == FilterKey::Tag && it.is_wanted);
            let terms = label_terms(None, tags.map(|filter| &*filter.value));
            query.terms = terms.map(|term| QueryTerm::of(term, 1.0, Origin::Related)).collect();
        }
        query
    }

    /// The term of a note whose title or alias is the query.
    pub(super) fn title_term(&self) -> Option<String> {
        Some(title_term(&self.text)).filter(|term| term.len() > 1)
    }

    /// Adds a term unless the query has it, and gives its index.
    pub(super) fn add(&mut self, term: QueryTerm) -> usize {
        let Some(known) = self.terms.iter().position(|known| known.term == term.term) else {
            self.terms.push(term);
            return self.terms.len() - 1;
        };
        if self.terms[known].boost == 0.0 {
            self.terms[known].boost = term.boost;
        }
        known
    }

    /// Adds the terms of these names at a lower weight. A title is no part of a name's meaning.
    pub fn add_aliases(&mut self, names: &[String], is_title: impl Fn(&str) -> bool) {
        let own = self.terms.len();
        if own > 0 {
            self.add_terms(&fold(&names.join(SEPARATOR)), false);
        }
        let added = self.terms.split_off(own).into_iter();
        let added = added
            .filter(|term| !matches!(term.kind, TokenKind::Single(_)) && !is_title(&term.word));
        self.terms.extend(added.map(|term| QueryTerm {
            boost: super::weights::ALIAS,
            origin: Origin::Related,
            ..term
        }));
    }

    /// Looks for the passages that come nearest to a quotation, with every character as text.
    pub fn misquotation(text: &str) -> Self {
        let mut query = Self { misquotation: Some(text.len()), ..Self::default() };
        query.add_terms(&fold(text), true);
        query
    }

    /// Every word and pair of the text, stop words too, and the characters that are in no pair.
    pub fn literal(text: &str) -> Self {
        let mut query = Self::default();
        query.add_terms(&fold(&text.split_whitespace().collect::<Vec<_>>().join(SEPARATOR)), true);
        query.terms.retain(|term| term.boost == 1.0);
        query
    }

    fn exclude(&mut self, piece: &str, quoted: bool) {
        let folded = fold(piece);
        match &tokens(&folded)[..] {
            [only] if !quoted => self.excluded_terms.push(only.term(&folded).into_owned()),
            _ if quoted => self.excluded_phrases.extend(Phrase::new(piece, Strictness::Words)),
            _ => self.excluded_words.extend(Phrase::new(piece, Strictness::Words)),
        }
    }

    /// Leaves out stop words and question phrases, unless there is nothing else.
    fn add_meaningful_terms(&mut self, folded: &str) {
        self.add_terms(&without_question_phrases(folded, SEPARATOR), false);
        if self.terms.is_empty() {
            self.add_terms(folded, true);
        }
    }

    fn add_terms(&mut self, folded: &str, keep_stop_words: bool) {
        let all = tokens(folded);
        let mut known: foldhash::HashSet<String> =
            self.terms.iter().map(|known| known.term.clone()).collect();
        for (index, token) in all.iter().enumerate() {
            let (term, typed) = (token.term(folded).into_owned(), &folded[token.range.clone()]);
            // A star on each side is emphasis.
            let is_prefix = folded[token.range.end..].starts_with("* ")
                && !folded[..token.range.start].ends_with('*');
            let boost = match token.kind {
                TokenKind::Word
                    if is_contracted(folded, token)
                        || (!keep_stop_words && !is_prefix && is_stop_word(typed)) =>
                {
                    continue;
                }
                TokenKind::Single(_) => single_boost(&all, index),
                _ => 1.0,
            };
            if boost > 0.0 && known.insert(term.clone()) {
                let is_spelt = matches!(token.kind, TokenKind::Word | TokenKind::Compound);
                let word = if is_spelt { typed.to_owned() } else { term.clone() };
                let (kind, origin) = (token.kind, Origin::Typed);
                self.terms.push(QueryTerm { term, word, kind, boost, origin, is_prefix });
            }
        }
    }
}

/// Chinese puts no space after its commas, so they part words as a space does.
fn is_gap(c: char) -> bool {
    c.is_whitespace() || matches!(c, '，' | '、' | '；')
}

/// Keeps the characters on its two sides from making a pair.
pub(super) const SEPARATOR: &str = " ; ";

/// The `don` and `t` of `don't`, and the `s` of a possessive, mean nothing alone.
pub(super) fn is_contracted(folded: &str, word: &Token) -> bool {
    let ends_word = |rest: &str| Class::of_first(rest) != Class::Letter;
    let after_word = folded[..word.range.start]
        .strip_suffix('\'')
        .is_some_and(|before| Class::of_last(before) == Class::Letter);
    folded[word.range.end..].strip_prefix("'t").is_some_and(ends_word)
        || (after_word && word.range.len() <= 2)
}

/// A character alone is a word. Two are almost surely one word, which neither stands for. In a
/// longer run the words are unknown, so each character counts for something.
fn single_boost(tokens: &[Token], index: usize) -> f32 {
    let is_pair =
        |at: usize| tokens.get(at).is_some_and(|token| matches!(token.kind, TokenKind::Pair(..)));
    let nearby = [index.wrapping_sub(3), index.wrapping_sub(1), index + 1, index + 3].map(is_pair);
    match nearby {
        [_, false, false, _] => 1.0,
        [true, true, _, _] | [_, true, true, _] | [_, _, true, true] => {
            super::weights::SINGLE_CHARACTER
        }
        _ => 0.0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_words_phrases_and_exclusions() {
        for (text, terms, required, excluded) in [
            ("Why did the keeper's boat leave?", "keeper boat leav", 0, 0),
            ("to be or not to be", "to be or not", 0, 0),
            ("lamp \"cold start\" -boats -\"old port\"", "cold start lamp", 1, 2),
            ("\"open NOT a/b", "open b a/b", 0, 0),
            ("don't C++ -5 --flag", "don't c c++ 5 flag", 0, 0),
            ("灯塔在哪里", "灯塔", 0, 0),
            ("黛玉 寶玉 -宝钗", "黛玉 宝玉", 0, 1),
            ("北塔灯", "北 北塔 塔 塔灯 灯", 0, 0),
            ("找“灯塔”", "灯塔 找", 1, 0),
            ("??? \"\" -", "", 0, 0),
        ] {
            let query = Query::parse(text);
            let found: Vec<_> = query.terms.iter().map(|term| &*term.term).collect();
            let exclusions = query.excluded_terms.len()
                + query.excluded_words.len()
                + query.excluded_phrases.len();
            assert_eq!(
                (&*found.join(" "), query.required.len(), exclusions),
                (terms, required, excluded),
                "{text}"
            );
        }
    }
}
