//! Finds labelled quotations among those of `dialogue`.

use std::ops::Range;

use anyhow::{Context, Result};
use serde_json::Value;

/// The results of `dialogue`, each with its bytes in the book.
pub struct Dialogue(Vec<(Range<usize>, Value)>);

impl Dialogue {
    pub fn new(text: &str, items: Vec<Value>) -> Result<Self> {
        let lines: Vec<_> =
            [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let (mut spoken, mut end) = (Vec::new(), 0);
        for item in items {
            let evidence = &item["evidence"];
            let line = evidence["startLine"].as_u64().context("no line")?;
            let excerpt = evidence["excerpt"].as_str().context("no excerpt")?;
            let from = lines[line as usize - 1].max(end);
            let start =
                from + text[from..].find(excerpt).context("a quotation that is not in the book")?;
            end = start + excerpt.len();
            spoken.push((start..end, item));
        }
        Ok(Self(spoken))
    }

    /// The speaker of the quotation that holds this byte, and the confidence.
    pub fn speaker_at(&self, offset: usize) -> Option<(&str, f64)> {
        let (range, item) = self.0.get(self.0.partition_point(|it| it.0.end <= offset))?;
        item["speaker"]
            .as_str()
            .zip(item["confidence"].as_f64())
            .filter(|_| range.contains(&offset))
    }
}
