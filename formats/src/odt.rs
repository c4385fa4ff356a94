//! OpenDocument text, packed or flat, with tracked changes read as accepted.

mod body;
mod styles;

use inkdex_text::paths::extension_of;
use inkdex_text::{Code, Notice};

use self::body::Body;
use self::styles::Styles;
use crate::archive::Archive;
use crate::decode::{damage, decode};
use crate::xml::walk;
use crate::{Content, Format, Source, too_large};

const INVALID: Code = Code::OdtInvalid;
/// As much as one entry of a packed file may unpack to.
const MAX_FLAT_BYTES: u64 = 128 << 20;

pub(crate) struct Odt;

impl Format for Odt {
    fn extensions(&self) -> &'static [&'static str] {
        &["odt", "fodt"]
    }

    fn read(&self, source: Source) -> Result<Content, Notice> {
        let pattern = source.pattern;
        let (parts, hash, replaced) = match extension_of(source.path).eq_ignore_ascii_case("fodt") {
            true => flat(&source)?,
            false => packed(source)?,
        };
        // The styles come before the text, in either form.
        let (mut styles, mut body) = (Styles::default(), Body::default());
        for part in &parts {
            walk(part, |event| match body.is_open() {
                true => body.take(event, &mut styles),
                false if body.opens_with(&event) => {}
                false => styles.take(event),
            })?;
        }
        let mut content = body
            .into_content(pattern)
            .ok_or_else(|| invalid("its text is missing or cut short"))?;
        content.notices.extend(damage(encoding_rs::UTF_8, replaced));
        Ok(Content { hash, ..content })
    }
}

/// A document's XML, its hash, and the number of invalid byte sequences in it.
type Parts = (Vec<String>, [u8; 32], usize);

fn flat(source: &Source) -> Result<Parts, Notice> {
    if source.size > MAX_FLAT_BYTES {
        return Err(too_large("the file", MAX_FLAT_BYTES));
    }
    let bytes = source.bytes()?;
    let decoded = decode(&bytes, None);
    Ok((vec![decoded.text.into_owned()], crate::hash::of_bytes(&bytes), decoded.replacements))
}

fn packed(source: Source) -> Result<Parts, Notice> {
    let mut archive = Archive::open(source, INVALID)?;
    let listing = archive.text("META-INF/manifest.xml")?.unwrap_or_default();
    if listing.contains("encryption-data") {
        return Err(Notice::new(INVALID, "it has a password; save a copy without one"));
    }
    let styles = archive.text("styles.xml")?.unwrap_or_default();
    let content = archive.text("content.xml")?.ok_or_else(|| invalid("content.xml is missing"))?;
    Ok((vec![styles, content], archive.hash, archive.replacements))
}

fn invalid(cause: &str) -> Notice {
    Notice::new(INVALID, format!("{cause}; open it in a word processor and save it again as ODT"))
}
