//! Whether a passage has a word as it was typed.

use inkdex_text::TokenKind;

use super::{Signal, WITH_TEXT};
use crate::QueryError;
use crate::search::matches::Matches;
use crate::search::{Hit, Query, weights};

/// Ranks `tüvi` above `tuvi`, `e-mail` above `email` and `left` above `leave`, if that was typed.
pub(super) struct ExactForms;

impl Signal for ExactForms {
    fn reach(&self, query: &Query) -> usize {
        let has_words = query.terms.iter().any(|term| term.kind == TokenKind::Word);
        if has_words && query.misquotation.is_none() { WITH_TEXT } else { 0 }
    }

    fn add_points(&self, matches: &mut Matches, hits: &mut [Hit]) -> Result<(), QueryError> {
        let lowered = matches.query.text.to_lowercase();
        let words =
            lowered.split_whitespace().map(|it| it.trim_matches(|c: char| !c.is_alphanumeric()));
        let typed: Vec<_> = words.collect();
        for hit in hits {
            let (text, mut counted) = (matches.text(*hit)?, Vec::new());
            for mark in matches.marks(*hit)?.iter() {
                let word = &text[mark.range.clone()];
                let is_typed = |typed: &&str| match typed.is_ascii() {
                    true => typed.eq_ignore_ascii_case(word),
                    false => typed.len() == word.len() && *typed == word.to_lowercase(),
                };
                if !counted.contains(&mark.term) && typed.iter().any(is_typed) {
                    counted.push(mark.term);
                    // Nobody types an accent by chance.
                    let share =
                        if word.is_ascii() { weights::EXACT } else { weights::EXACT_ACCENTS };
                    hit.points += (share * matches.weighed.weights[mark.term] as f32) as u32;
                }
            }
        }
        Ok(())
    }
}
