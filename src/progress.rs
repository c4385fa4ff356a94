//! A progress bar on standard error, for indexing that lasts long enough to be noticed.

use std::cell::LazyCell;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use inkdex_library::{BuildProgress, Caller};

const TEMPLATE: &str =
    "Indexing {wide_bar} {decimal_bytes}/{decimal_total_bytes}, {msg}, {eta} left";

/// Draws only on a terminal, and clears itself when dropped.
pub struct Bar(LazyCell<ProgressBar>);

impl Bar {
    pub fn new() -> Self {
        Self(LazyCell::new(|| {
            let style = ProgressStyle::with_template(TEMPLATE);
            ProgressBar::no_length()
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
                .with_finish(ProgressFinish::AndClear)
        }))
    }
}

impl Caller for Bar {
    fn report(&self, progress: BuildProgress) {
        self.0.set_length(progress.bytes_total);
        self.0.set_position(progress.bytes_done);
        self.0.set_message(format!("{}/{} files", progress.files_done, progress.files_total));
    }
}
