//! The paragraph, list item or table that a `^block` id marks.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::note::page::Page;

impl Page {
    /// The whole lines of the block that ends in `id`, which has its `^`. An id on a line of its own
    /// marks the block above it.
    pub(crate) fn block(&self, id: &str) -> Option<Range<usize>> {
        let (start, mut at) = (self.markdown.body_start, self.markdown.body_start);
        let (line, is_alone) = self.text[start..].split_inclusive('\n').find_map(|line| {
            at += line.len();
            let (words, own) = line.trim_end().split_at_checked(line.trim_end().rfind('^')?)?;
            let is_code = || self.markdown.fences.iter().any(|fence| fence.contains(&(at - 1)));
            (own.eq_ignore_ascii_case(id) && !is_code())
                .then(|| (at - line.len()..at, words.trim().is_empty()))
        })?;
        let mark = if is_alone {
            self.text[..line.start].trim_end().len()
        } else {
            self.text[..line.end].trim_end().len()
        };
        let blocks =
            Parser::new_ext(&self.text[start..], Options::ENABLE_TABLES).into_offset_iter();
        let mut around = blocks.filter_map(|(event, range)| {
            let is_block = matches!(
                event,
                Event::Start(
                    Tag::Paragraph
                        | Tag::Item
                        | Tag::List(_)
                        | Tag::Table(_)
                        | Tag::BlockQuote(_)
                        | Tag::CodeBlock(_)
                        | Tag::Heading { .. }
                )
            );
            (is_block && start + range.start < mark && mark <= start + range.end)
                .then_some(start + range.start)
        });
        let first = if is_alone { around.next() } else { around.last() };
        Some(self.line_around(first.unwrap_or(line.start)).start..line.end)
    }
}
