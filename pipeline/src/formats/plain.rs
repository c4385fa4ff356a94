//! Text files: TXT, and the first step for Markdown and JSON.

use encoding_rs::Encoding;
use inkdex_storage::Notice;

use super::Draft;
use crate::chapters::scan;
use crate::decode::{decode, looks_binary};
use crate::reading::Body;
use crate::{ChapterPattern, Decoded};

pub(crate) fn read(text: String, pattern: Option<&ChapterPattern>) -> Draft {
    Draft { marks: scan(&text, pattern), body: Body::Held(text), ..Draft::default() }
}

/// The JSON of an InkOS book is indexed as it is written. In `book.json` the title is the book's.
pub(crate) fn read_json(text: String) -> Draft {
    #[derive(serde::Deserialize)]
    struct Titled {
        title: Option<String>,
    }
    let mut draft = Draft::default();
    match serde_json::from_str::<Titled>(&text) {
        Ok(titled) => draft.title = titled.title.filter(|title| !title.trim().is_empty()),
        Err(error) if error.is_data() => {}
        Err(error) => {
            let message = format!(
                "not valid JSON ({error}); it is searched as text, but mend it to use its facts"
            );
            draft.notices.push(Notice::new("INKOS_JSON_INVALID", message));
        }
    }
    Draft { body: Body::Held(text), ..draft }
}

pub(crate) fn text(
    bytes: &[u8],
    declared: Option<&'static Encoding>,
) -> Result<(String, Vec<Notice>), Notice> {
    let decoded = decode(bytes, declared);
    refuse_binary(&decoded)?;
    let notices = damage(decoded.encoding, decoded.replacements)
        .or_else(|| doubt(&decoded))
        .into_iter()
        .collect();
    Ok((decoded.text.into_owned(), notices))
}

pub(crate) fn refuse_binary(decoded: &Decoded) -> Result<(), Notice> {
    let mostly_damaged = decoded.replacements > 16.max(decoded.text.len() / 12);
    if looks_binary(decoded.text.as_bytes()) || mostly_damaged {
        let message = format!(
            "this does not read as {} text; save it as UTF-8, name its encoding in inkdex.toml, or \
             ignore it",
            decoded.encoding.name()
        );
        return Err(Notice::new("NOT_TEXT", message));
    }
    Ok(())
}

pub(crate) fn doubt(decoded: &Decoded) -> Option<Notice> {
    decoded.uncertain.then(|| {
        let message = format!("read as {}, which is a guess; if the text looks wrong, save it as UTF-8 or name its encoding in inkdex.toml", decoded.encoding.name());
        Notice::new("ENCODING_UNCERTAIN", message)
    })
}

pub(crate) fn damage(encoding: &'static Encoding, replacements: usize) -> Option<Notice> {
    (replacements > 0).then(|| {
        let message = format!(
            "read as {}, with {replacements} invalid byte sequence(s) replaced by \u{fffd}; if the \
             text looks wrong, name its encoding in inkdex.toml",
            encoding.name()
        );
        Notice::new("TEXT_BYTES_REPLACED", message)
    })
}
