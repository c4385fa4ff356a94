//! Notes as MCP resources, named `wiki://VAULT/PATH`.

use inkdex_library::Code;
use inkdex_library::wiki::{Filter, Window};
use inkdex_library::{LibraryError, Vault, Vaults};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rmcp::ErrorData;
use rmcp::model::{
    ListResourcesResult, ReadResourceResult, Resource, ResourceContents, ResourceTemplate,
};

use crate::call::Call;

const SCHEME: &str = "wiki://";
const MARKDOWN: &str = "text/markdown";
const NOTES_A_PAGE: usize = 500;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub(crate) fn templates(vaults: &Vaults) -> Vec<ResourceTemplate> {
    let template = |vault: &Vault| {
        ResourceTemplate::new(uri(vault, "") + "{+path}", vault.name())
            .with_description("A note, by its path in the vault")
            .with_mime_type(MARKDOWN)
    };
    vaults.all().iter().map(|vault| template(vault)).collect()
}

/// A cursor is the number of a vault, a colon, and a cursor in that vault.
pub(crate) fn list(call: &Call, cursor: Option<&str>) -> Result<ListResourcesResult, ErrorData> {
    let vaults = call.access.vaults.all();
    let place = cursor.unwrap_or("0:").split_once(':');
    let place = place.and_then(|(number, cursor)| {
        Some((number.parse::<usize>().ok()?, Window::new(Some(cursor), NOTES_A_PAGE)))
    });
    let (number, window) =
        place.ok_or_else(|| ErrorData::invalid_params("unknown cursor", None))?;
    let Some(vault) = vaults.get(number) else { return Ok(ListResourcesResult::default()) };
    let notes = vault
        .session(call, None)
        .list_notes(&Filter::default(), &[], window)
        .map_err(|error| failed(call, error.into()))?
        .found;
    let resources = notes.items.into_iter().map(|note| {
        Resource::new(uri(vault, &note.path), note.path)
            .with_title(note.title)
            .with_mime_type(MARKDOWN)
    });
    let mut result = ListResourcesResult::with_all_items(resources.collect());
    let next_vault = (number + 1 < vaults.len()).then(|| format!("{}:", number + 1));
    result.next_cursor =
        notes.next_cursor.map(|cursor| format!("{number}:{cursor}")).or(next_vault);
    Ok(result)
}

pub(crate) fn read(call: &Call, uri: &str) -> Result<ReadResourceResult, ErrorData> {
    let (vault, path) = uri
        .strip_prefix(SCHEME)
        .and_then(|rest| rest.split_once('/'))
        .ok_or_else(|| ErrorData::resource_not_found("a note is named wiki://VAULT/PATH", None))?;
    let [vault, path] = [vault, path].map(|part| percent_decode_str(part).decode_utf8_lossy());
    let note = call
        .access
        .vaults
        .pick(Some(&vault))
        .and_then(|vault| Ok(vault.session(call, None).note_text(&path)?));
    let note = note.map_err(|error| failed(call, error))?;
    Ok(ReadResourceResult::new(vec![ResourceContents::text(note, uri).with_mime_type(MARKDOWN)]))
}

fn uri(vault: &Vault, path: &str) -> String {
    format!(
        "{SCHEME}{}/{}",
        utf8_percent_encode(vault.name(), ESCAPED),
        utf8_percent_encode(path, ESCAPED)
    )
}

fn failed(call: &Call, error: LibraryError) -> ErrorData {
    let mut message = format!("{error} [{}]. {}", error.code(), error.remedy());
    call.access.conceal(&mut message);
    match error.code() {
        Code::NoteNotFound | Code::NoteAmbiguous | Code::VaultNotFound | Code::PathNotAllowed => {
            ErrorData::resource_not_found(message, None)
        }
        Code::CursorInvalid => ErrorData::invalid_params(message, None),
        _ => ErrorData::internal_error(message, None),
    }
}
