//! What every source format provides.

use inkdex_text::Notice;
use inkdex_text::paths::extension_of;

use crate::{Content, Source};

/// A kind of file that Inkdex reads. Each is one module, and one line of the registry.
pub trait Format: Sync {
    /// Its name in replies: by default, its first extension.
    fn name(&self) -> &'static str {
        self.extensions().first().copied().unwrap_or_default()
    }

    /// The extensions of its files, without the dot.
    fn extensions(&self) -> &'static [&'static str];

    /// Whether the file at `path` has this format, going by its name in any letter case.
    fn claims(&self, path: &str) -> bool {
        let extension = extension_of(path);
        self.extensions().iter().any(|known| known.eq_ignore_ascii_case(extension))
    }

    /// Reads a file. The error says why it is left out.
    fn read(&self, source: Source) -> Result<Content, Notice>;

    /// Whether each such file is a whole book, whatever its name and folder suggest.
    fn is_book(&self) -> bool {
        false
    }

    /// The title in a file's metadata, if that can be had without reading its text.
    fn title(&self, _source: Source) -> Option<String> {
        None
    }
}
