//! Counts the answers that are right, by their confidence.

use super::share;
use crate::report::Table;

/// Confidences are counted in bands that start here.
const BANDS: [f64; 4] = [0.0, 0.7, 0.8, 0.9];

#[derive(Default)]
pub struct Tally {
    cases: usize,
    /// For each band, how many cases were answered, and how many rightly.
    bands: [[usize; 2]; BANDS.len()],
}

impl Tally {
    /// Counts one labelled case. An answer is whether it is right, and its confidence.
    pub fn count(&mut self, answer: Option<(bool, f64)>) {
        self.cases += 1;
        let Some((is_right, confidence)) = answer else { return };
        let band = BANDS.partition_point(|&from| from <= confidence).saturating_sub(1);
        self.bands[band][0] += 1;
        self.bands[band][1] += usize::from(is_right);
    }

    pub fn table(&self, title: &str) -> Table {
        let mut table = Table::new(title, &["Cases", "Count", "Right"]);
        let [answered, right] = [0, 1].map(|at| self.bands.iter().map(|band| band[at]).sum());
        let all = [("All".into(), [self.cases, right]), ("Answered".into(), [answered, right])];
        let bands = BANDS.map(|from| format!("Confidence from {from}")).into_iter().zip(self.bands);
        for (name, [count, right]) in all.into_iter().chain(bands) {
            table.row([name, count.to_string(), share(right, count)]);
        }
        table
    }
}
