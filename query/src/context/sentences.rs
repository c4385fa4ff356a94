//! Runs of whole sentences around a point.

use std::ops::Range;

use inkdex_text::sentence_starts;

use crate::excerpt::trim;

pub(super) struct Sentences<'a> {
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
                _ => return trim(self.text, edges[first]..edges[end]),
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
