//! Lists of the notes that pass a filter, with the properties and tasks that were asked for.

use inkdex_text::{Field, FieldShape, Note};
use serde::Serialize;
use serde_json::{Map, Value as Json};

use super::Session;
use super::reply::Listing;
use crate::error::WikiError;
use crate::filter::Filter;
use crate::folder::Wiki;
use crate::session::cursor::Window;
use crate::session::reply::Reply;

/// Of one note in a list that is paged.
const MOST_TASKS: usize = 50;

/// One note of a list.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ListedNote {
    /// Its path in the vault.
    pub path: String,
    /// Its title.
    pub title: String,
    /// The keys that were asked for, as far as it has them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fields: Option<Map<String, Json>>,
    /// Its tasks in the state that was asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tasks: Vec<ListedTask>,
    /// How many more of those it has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub more_tasks: Option<usize>,
}

/// A task of a listed note.
#[derive(Clone, Debug, Serialize)]
pub struct ListedTask {
    pub line: u32,
    pub text: String,
}

impl Session<'_> {
    /// The notes that pass `filter`, in reading order, each with its values for `fields`.
    pub fn list_notes(
        &self,
        filter: &Filter,
        fields: &[String],
        window: Window,
    ) -> Listing<ListedNote> {
        self.view(|view| {
            let filter = view.wiki.placed(filter)?;
            let (passing, files) = (view.graph.passing(&filter), view.snapshot.files());
            let files = Vec::from_iter(passing.files.ones().map(|number| &files[number]));
            let page = window.in_order("notes", &filter, &files, |file| &file.path)?;
            let most = if window.limit == Window::ALL.limit { usize::MAX } else { MOST_TASKS };
            let listed = page.map(|file| {
                let note = view.graph.get(&file.path).map(|node| &node.note);
                let mut tasks =
                    filter.tasks.zip(note).into_iter().flat_map(|(state, note)| state.of(note));
                let shown = tasks
                    .by_ref()
                    .take(most)
                    .map(|task| ListedTask { line: task.line, text: task.text.clone() });
                ListedNote {
                    path: file.path.to_string(),
                    title: file.title.to_string(),
                    fields: note.and_then(|note| view.wiki.fields_of(&file.path, note, fields)),
                    tasks: shown.collect(),
                    more_tasks: Some(tasks.count()).filter(|&more| more > 0),
                }
            });
            Ok(Reply::new(listed).with(passing.notices))
        })
    }
}

impl Wiki {
    /// `filter` with its folder as a path from the root.
    pub(super) fn placed(&self, filter: &Filter) -> Result<Filter, WikiError> {
        let folder = filter.folder.as_deref().map(|folder| self.folder(folder)).transpose()?;
        Ok(Filter { folder, ..filter.clone() })
    }

    /// A note's values for `keys`, if any are asked for. `*` stands for all of its own.
    pub(super) fn fields_of(
        &self,
        path: &str,
        note: &Note,
        keys: &[String],
    ) -> Option<Map<String, Json>> {
        let value = |field: Field| match field.shape {
            FieldShape::Scalar => field.values().next().map_or(Json::Null, typed),
            FieldShape::List => field.values().map(typed).collect(),
            // The index does not keep these.
            FieldShape::Nested => self
                .read(path)
                .map_or(Json::Null, |file| file.page.typed_properties()[field.key].clone()),
        };
        let mut fields = Map::new();
        for key in keys {
            match key.as_str() {
                "*" => fields
                    .extend(note.fields.iter().map(|field| (field.key.to_owned(), value(field)))),
                "tags" if !note.tags.is_empty() => {
                    fields.extend([(key.clone(), note.tags.clone().into())])
                }
                _ => fields.extend(note.fields.get(key).map(|field| (key.clone(), value(field)))),
            }
        }
        (!keys.is_empty()).then_some(fields)
    }
}

/// A number or a boolean if `text` is exactly how one is written, and otherwise text: `007` is not 7.
fn typed(text: &str) -> Json {
    let may_be =
        text.len() < 24 && text.starts_with(|c: char| c.is_ascii_digit() || "-tf".contains(c));
    let value = may_be.then(|| serde_json::from_str::<Json>(text).ok()).flatten();
    value.filter(|value| text.eq(&value.to_string())).unwrap_or_else(|| text.into())
}
