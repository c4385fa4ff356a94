//! The ZIP container of EPUB and DOCX, with a bound on what it may unpack to.

use std::fs::File;
use std::io::{BufReader, Read};

use foldhash::HashMap;
use inkdex_text::paths::{folder_of, join};
use inkdex_text::{Code, Notice, composed};
use zip::ZipArchive;
use zip::result::ZipError;

use crate::Source;
use crate::decode::decode;

const MAX_FILE_BYTES: u64 = 4 << 30;
const MAX_ENTRIES: usize = 100_000;
const MAX_ENTRY_BYTES: u64 = 128 << 20;
const MAX_UNPACKED_BYTES: u64 = 256 << 20;
/// Prose packs to a third, and Word's markup to a thirtieth.
const MAX_EXPANSION: u64 = 100;
/// So little is unpacked whatever its expansion.
const FREE_BYTES: u64 = 32 << 20;
pub(crate) const MAX_NESTING: usize = 4096;

pub(crate) struct Archive {
    zip: ZipArchive<BufReader<File>>,
    /// Entries by their names in NFC and lower case, for references that differ from the name.
    loose_names: Option<HashMap<String, usize>>,
    unpacked: u64,
    allowance: u64,
    /// Of the file as a whole.
    pub hash: [u8; 32],
    invalid: Code,
    pub replacements: usize,
}

impl Archive {
    /// `invalid` is the code that reports a damaged file.
    pub(crate) fn open(source: Source, invalid: Code) -> Result<Self, Notice> {
        if source.size > MAX_FILE_BYTES {
            return Err(crate::too_large("the file", MAX_FILE_BYTES));
        }
        let hash = source.hash()?;
        let Source { file, size, .. } = source;
        let zip = ZipArchive::new(BufReader::new(file)).map_err(|error| damaged(invalid, error))?;
        if zip.len() > MAX_ENTRIES {
            let message = format!("the archive has over {MAX_ENTRIES} entries; split the book");
            return Err(Notice::new(Code::ArchiveTooLarge, message));
        }
        let allowance = size.saturating_mul(MAX_EXPANSION).clamp(FREE_BYTES, MAX_UNPACKED_BYTES);
        Ok(Self { zip, loose_names: None, unpacked: 0, allowance, hash, invalid, replacements: 0 })
    }

    pub(crate) fn find(&mut self, name: &str) -> Option<usize> {
        let loose = |name: &str| composed(name).to_lowercase().replace('\\', "/");
        self.zip.index_for_name_raw(name.as_bytes()).or_else(|| {
            let names = self.loose_names.get_or_insert_with(|| {
                let names =
                    self.zip.file_names_raw().map(|raw| loose(&String::from_utf8_lossy(raw)));
                names.zip(0..).collect()
            });
            names.get(&loose(name)).copied()
        })
    }

    /// The names of all entries, with `/` between folders.
    pub(crate) fn names(&self) -> Vec<String> {
        let names = self.zip.file_names_raw();
        names.map(|raw| String::from_utf8_lossy(raw).replace('\\', "/")).collect()
    }

    /// The text of an entry, or `None` if there is no such entry.
    pub(crate) fn text(&mut self, name: &str) -> Result<Option<String>, Notice> {
        let Some(index) = self.find(name) else { return Ok(None) };
        let entry = self.zip.by_index(index).map_err(|error| damaged(self.invalid, error))?;
        let size = entry.size();
        self.unpacked = self.unpacked.saturating_add(size);
        if size > MAX_ENTRY_BYTES || self.unpacked > self.allowance {
            let message = format!(
                "{name} takes the unpacked text past this file's limit of {} MiB; if it is a real \
                 book, split it or save it as TXT",
                self.allowance.min(if size > MAX_ENTRY_BYTES { MAX_ENTRY_BYTES } else { u64::MAX })
                    >> 20
            );
            return Err(Notice::new(Code::ArchiveTooLarge, message));
        }
        // The stated size may be a lie. One byte more shows that, and lets the checksum be checked.
        let mut bytes = Vec::with_capacity(size as usize + 1);
        entry
            .take(size + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| damaged(self.invalid, error.into()))?;
        if bytes.len() as u64 > size {
            let error = ZipError::InvalidArchive("an entry is larger than it says".into());
            return Err(damaged(self.invalid, error));
        }
        let decoded = decode(&bytes, None);
        self.replacements += decoded.replacements;
        Ok(Some(decoded.text.into_owned()))
    }
}

fn damaged(code: Code, error: ZipError) -> Notice {
    let remedy = "if it has a password, remove that; otherwise save or download it again";
    Notice::new(code, format!("not a readable ZIP archive ({error}); {remedy}"))
}

pub(crate) fn too_deep() -> Notice {
    let message =
        format!("its markup nests over {MAX_NESTING} deep; convert it again or save it as TXT");
    Notice::new(Code::MarkupTooDeep, message)
}

/// The entry that `href` names from the entry `base`, and its fragment.
pub(crate) fn resolve(base: &str, href: &str) -> (String, Option<String>) {
    let unescape =
        |text| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
    let (path, fragment) = href.split_once('#').map_or((href, None), |(path, id)| (path, Some(id)));
    let path = unescape(path.split('?').next().unwrap_or(path).trim());
    let entry = match path.as_str() {
        "" => base.to_owned(),
        _ if path.starts_with('/') => join("", &path.replace('\\', "/")),
        _ => join(folder_of(base), &path.replace('\\', "/")),
    };
    (entry.trim_start_matches("../").to_owned(), fragment.filter(|id| !id.is_empty()).map(unescape))
}
