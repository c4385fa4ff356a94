//! Markdown tables, and figures beside their targets.

use std::fmt;

use inkdex_baselines::Timings;

use crate::process::Run;

pub struct Table {
    title: String,
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(title: impl Into<String>, header: &[&str]) -> Self {
        Self { title: title.into(), rows: vec![header.iter().map(|&cell| cell.into()).collect()] }
    }

    /// A table for [`Self::timings`].
    pub fn of_timings(title: impl Into<String>) -> Self {
        Self::new(title, &["", "p50 ms", "p95 ms", "Queries", "Results"])
    }

    /// A table for [`Self::build`].
    pub fn of_builds(title: impl Into<String>) -> Self {
        Self::new(title, &["", "MB/s", "Seconds", "CPU s", "Peak MB", "Index MB", "Of source"])
    }

    /// A table for [`Self::target`].
    pub fn of_targets() -> Self {
        Self::new("Targets", &["Measure", "Measured", "Target", "Verdict"])
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().collect());
    }

    pub fn timings(&mut self, name: &str, timings: &Timings) {
        self.row([
            name.into(),
            format!("{:.3}", timings.percentile(50)),
            format!("{:.3}", timings.percentile(95)),
            timings.milliseconds.len().to_string(),
            timings.results.to_string(),
        ]);
    }

    pub fn build(&mut self, name: &str, run: &Run, source_bytes: u64, index_bytes: u64) {
        self.row([
            name.into(),
            format!("{:.1}", megabytes(source_bytes) / run.seconds),
            format!("{:.2}", run.seconds),
            format!("{:.2}", run.cpu_seconds),
            format!("{:.0}", megabytes(run.peak_bytes)),
            format!("{:.1}", megabytes(index_bytes)),
            format!("{:.2}", index_bytes as f64 / source_bytes as f64),
        ]);
    }

    pub fn target(&mut self, measure: &str, measured: f64, target: Target) {
        let (met, target) = match target {
            Target::AtLeast(floor) => (measured >= floor, format!("at least {floor}")),
            Target::AtMost(ceiling) => (measured <= ceiling, format!("at most {ceiling}")),
        };
        let verdict = if met { "met" } else { "MISSED" };
        self.row([measure.into(), format!("{measured:.2}"), target, verdict.into()]);
    }
}

#[derive(Clone, Copy)]
pub enum Target {
    AtLeast(f64),
    AtMost(f64),
}

impl Target {
    /// Stated for the heap, and held against resident memory, which is never less.
    pub const PEAK_MEGABYTES: Self = Self::AtMost(400.0);
}

impl fmt::Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let widths: Vec<usize> = (0..self.rows[0].len())
            .map(|column| {
                self.rows.iter().map(|row| row[column].chars().count()).fold(3, usize::max)
            })
            .collect();
        writeln!(out, "### {}\n", self.title)?;
        for (number, row) in self.rows.iter().enumerate() {
            write!(out, "| {:1$} |", row[0], widths[0])?;
            for (cell, width) in row.iter().zip(&widths).skip(1) {
                write!(out, " {cell:>width$} |")?;
            }
            if number == 0 {
                write!(out, "\n|{}|", "-".repeat(widths[0] + 2))?;
                widths[1..]
                    .iter()
                    .try_for_each(|width| write!(out, "{}:|", "-".repeat(width + 1)))?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}

pub fn megabytes(bytes: u64) -> f64 {
    bytes as f64 / 1e6
}

/// To two or three figures.
pub fn milliseconds(time: f64) -> String {
    format!("{time:.*}", usize::from(time < 1.0) + usize::from(time < 10.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_figure_that_is_not_a_number_misses_its_target() {
        let mut table = Table::of_targets();
        table.target("speed", 4.0, Target::AtLeast(4.0));
        table.target("size", 1.0, Target::AtMost(0.9));
        table.target("none", f64::NAN, Target::AtMost(1.0));
        let verdicts: Vec<_> = table.rows[1..].iter().map(|row| &row[3]).collect();
        assert_eq!(verdicts, ["met", "MISSED", "MISSED"]);
    }
}
