//! Cuts a text to a number of tokens, around a point that must stay.

use std::ops::Range;

use inkdex_query::{Tokenizer, excerpt};
use inkdex_text::sentence_starts;

/// No token of real text is longer. The estimate takes any run without a space for one word, so in
/// Thai, say, only this bounds a packet's size.
pub(super) const MOST_BYTES_OF_A_TOKEN: usize = 16;

/// The least of the budget that an excerpt takes, whatever its count.
pub(super) fn least_cost(bytes: usize) -> usize {
    bytes.div_ceil(MOST_BYTES_OF_A_TOKEN)
}

pub(super) struct Cutter<'a> {
    pub text: &'a str,
    pub core: Range<usize>,
    /// The most tokens that the cut may have.
    pub room: usize,
    pub tokenizer: Tokenizer,
}

impl Cutter<'_> {
    /// Whole sentences of about `size` bytes and their tokens: more than `room` only if one sentence is.
    pub fn at_sentences(&self, size: usize, by_line: bool) -> (Range<usize>, usize) {
        let (text, mut sentences) = (self.text, None);
        let (mut size, mut cut) = (size.min(text.len()), (0..usize::MAX, 0));
        loop {
            let run = match size == text.len() {
                true => excerpt::trim(text, 0..size),
                false => sentences
                    .get_or_insert_with(|| Sentences::new(text, by_line))
                    .around(&self.core, size),
            };
            let run = run.end - text[run.clone()].trim_start().len()..run.end;
            if run == cut.0 {
                return cut;
            }
            cut = (run.clone(), self.cost(&run));
            if cut.1 <= self.room {
                return cut;
            }
            size = (run.len() * self.room / cut.1).min(run.len().saturating_sub(1));
        }
    }

    /// As much of a sentence as fits, from a little before the core.
    pub fn at_words(&self, sentence: &Range<usize>) -> Option<(Range<usize>, usize)> {
        let at = self.core.start.clamp(sentence.start, sentence.end);
        let start = excerpt::around(self.text, sentence.clone(), at..at, self.room * 2).start;
        let reach = self.text.floor_char_boundary(start + self.room * MOST_BYTES_OF_A_TOKEN);
        let length = excerpt::fitting_length(
            &self.text[start..sentence.end.min(reach)],
            self.room,
            self.tokenizer,
        );
        let cut = excerpt::trim(self.text, start..start + length);
        let tokens = self.cost(&cut);
        (tokens <= self.room && !cut.is_empty()).then_some((cut, tokens))
    }

    fn cost(&self, cut: &Range<usize>) -> usize {
        self.tokenizer.count(&self.text[cut.clone()]).max(least_cost(cut.len()))
    }
}

struct Sentences<'a> {
    text: &'a str,
    /// Where each starts, and last the end of the text.
    edges: Vec<usize>,
}

impl<'a> Sentences<'a> {
    /// In a sheet each line is a statement; in prose a line may end in mid-sentence.
    pub fn new(text: &'a str, by_line: bool) -> Self {
        let mut edges: Vec<usize> =
            [0, text.len()].into_iter().chain(sentence_starts(text)).collect();
        if by_line {
            edges.extend(text.match_indices('\n').map(|(at, _)| at + 1));
        }
        edges.sort_unstable();
        edges.dedup();
        Self { text, edges }
    }

    /// A run without a heading at its end, which would promise what it does not show.
    fn without_last_heading(&self, run: Range<usize>, least_end: usize) -> Range<usize> {
        let run = excerpt::trim(self.text, run);
        match self.text[run.clone()].rfind('\n').map(|at| run.start + at) {
            Some(at) if at >= least_end && self.text[at..].starts_with("\n#") => {
                self.without_last_heading(run.start..at, least_end)
            }
            _ => run,
        }
    }

    /// The sentence in which `core` starts, the rest of `core`, and then those after and before it
    /// in turn, for as long as they come to at most `size` bytes.
    pub fn around(&self, core: &Range<usize>, size: usize) -> Range<usize> {
        let (edges, count) = (&self.edges, self.edges.len() - 1);
        let mut first =
            edges.partition_point(|&edge| edge <= core.start).clamp(1, count.max(1)) - 1;
        let mut end = (first + 1).min(count);
        loop {
            let can_follow = end < count && edges[end + 1] - edges[first] <= size;
            let can_lead = first > 0 && edges[end] - edges[first - 1] <= size;
            // What answers a question follows its words more often than it leads them.
            let prefers_lead =
                edges[end].saturating_sub(core.end) > 2 * core.start.saturating_sub(edges[first]);
            match (can_follow, can_lead) {
                (_, true) if prefers_lead || !can_follow => first -= 1,
                (true, _) => end += 1,
                _ => return self.without_last_heading(edges[first]..edges[end], core.end),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_grows_by_whole_sentences() {
        let text = "One here. Two is next. The lamp is lit. Four follows. Five ends it.";
        let (lamp, sentences) = (text.find("lamp").unwrap(), Sentences::new(text, false));
        let shown = |core, size| &text[sentences.around(&core, size)];
        assert_eq!(shown(lamp..lamp + 4, 0), "The lamp is lit.");
        assert_eq!(shown(lamp..lamp + 4, 46), "Two is next. The lamp is lit. Four follows.");
        assert_eq!(shown(text.len()..text.len(), 30), "Four follows. Five ends it.");
    }
}
