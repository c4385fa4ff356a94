//! A progress bar on standard error, for a job that lasts long enough to be noticed.

use std::cell::OnceCell;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use inkdex_library::{BuildProgress, Caller};

/// Draws only on a terminal, and clears itself when dropped.
pub struct Bar {
    template: &'static str,
    bar: OnceCell<ProgressBar>,
}

impl Bar {
    /// The bar of indexing.
    pub fn new() -> Self {
        Self::of("Indexing {wide_bar} {decimal_bytes}/{decimal_total_bytes}, {msg}, {eta} left")
    }

    pub fn of_embedding() -> Self {
        Self::of("Embedding {wide_bar} {human_pos}/{human_len} windows, {eta} left")
    }

    pub fn of_download() -> Self {
        Self::of("Downloading {msg} {wide_bar} {decimal_bytes}/{decimal_total_bytes}")
    }

    fn of(template: &'static str) -> Self {
        Self { template, bar: OnceCell::new() }
    }

    pub fn show(&self, done: u64, total: Option<u64>, message: String) {
        let bar = self.bar.get_or_init(|| {
            let style = ProgressStyle::with_template(self.template);
            ProgressBar::no_length()
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
                .with_finish(ProgressFinish::AndClear)
        });
        bar.set_length(total.unwrap_or(done));
        bar.set_position(done);
        bar.set_message(message);
    }
}

impl Caller for Bar {
    fn report(&self, progress: BuildProgress) {
        let files = format!("{}/{} files", progress.files_done, progress.files_total);
        self.show(progress.bytes_done, Some(progress.bytes_total), files);
    }
}
