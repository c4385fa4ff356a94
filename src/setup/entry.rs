//! Our entry in a client's list of servers.
//!
//! Invariant: merging sets the entry's command and arguments and nothing else. Other servers, the
//! entry's own further keys, comments and layout all stay.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp, CstRootNode};
use toml_edit::{DocumentMut, Item, Table, Value};

use super::client::Shape;

const BOM: char = '\u{feff}';
/// An entry with one of these is of a remote server, and a command beside it would spoil it.
const REMOTE_KEYS: [&str; 3] = ["url", "serverUrl", "httpUrl"];

/// Comments and trailing commas, and none of the looser forms that no client reads.
const JSONC: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub struct Entry {
    pub shape: Shape,
    pub name: String,
    pub command: String,
    pub args: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum Unfit {
    #[error("it is not UTF-8")]
    Encoding(#[from] std::str::Utf8Error),
    #[error("it is not valid JSON: {0}")]
    Json(#[from] jsonc_parser::errors::ParseError),
    #[error("{}", .0.to_string().trim_end())]
    Toml(#[from] toml_edit::TomlError),
    #[error("{0} does not hold keys with values")]
    NoMap(String),
    #[error("its {0:?} is a remote server; --name gives this one another name")]
    Remote(String),
}

impl Entry {
    pub fn merged_into(&self, settings: &[u8]) -> Result<String, Unfit> {
        let whole = str::from_utf8(settings)?;
        let text = whole.trim_start_matches(BOM);
        let merged = match self.shape {
            Shape::Json { list, is_typed } => self.merged_into_json(text, list, is_typed)?,
            Shape::Toml { list } => self.merged_into_toml(text, list)?,
        };
        Ok(whole[..whole.len() - text.len()].to_owned() + &merged)
    }

    fn merged_into_json(&self, text: &str, list: &str, is_typed: bool) -> Result<String, Unfit> {
        let file = CstRootNode::parse(text, &JSONC)?;
        let top = file.object_value_or_create().ok_or(Unfit::NoMap("it".into()))?;
        let entry = json_object(&json_object(&top, list)?, &self.name)?;
        self.refuse_remote(|key| entry.get(key).is_some())?;
        let transport = is_typed.then(|| ("type", "stdio".into()));
        let launch =
            [("command", self.command.as_str().into()), ("args", self.args.clone().into())];
        for (key, value) in transport.into_iter().chain(launch) {
            match json_property(&entry, key) {
                Some(property) => property.set_value(value),
                None => _ = entry.append(key, value),
            }
        }
        Ok(file.to_string())
    }

    fn merged_into_toml(&self, text: &str, list: &str) -> Result<String, Unfit> {
        let mut file: DocumentMut = text.parse()?;
        let entry = toml_table(toml_table(file.as_item_mut(), list)?, &self.name)?;
        self.refuse_remote(|key| entry.get(key).is_some())?;
        let launch =
            [("command", Value::from(&self.command)), ("args", self.args.iter().collect())];
        for (key, mut value) in launch {
            if let Some(old) = entry.get(key).and_then(Item::as_value) {
                *value.decor_mut() = old.decor().clone();
            }
            entry[key] = value.into();
        }
        // The library ends every line with LF.
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        Ok(file.to_string().lines().flat_map(|line| [line, line_end]).collect())
    }

    fn refuse_remote(&self, has_key: impl Fn(&str) -> bool) -> Result<(), Unfit> {
        if REMOTE_KEYS.into_iter().any(has_key) {
            Err(Unfit::Remote(self.name.clone()))
        } else {
            Ok(())
        }
    }
}

/// Of a key that stands twice, clients read the last.
fn json_property(object: &CstObject, key: &str) -> Option<CstObjectProp> {
    object.properties().into_iter().rfind(|found| found.decoded_name().as_deref() == Some(key))
}

fn json_object(parent: &CstObject, key: &str) -> Result<CstObject, Unfit> {
    let property = json_property(parent, key)
        .unwrap_or_else(|| parent.append(key, CstInputValue::Object(Vec::new())));
    property.object_value().ok_or_else(|| Unfit::NoMap(format!("its {key:?}")))
}

fn toml_table<'a>(parent: &'a mut Item, key: &str) -> Result<&'a mut Item, Unfit> {
    let mut empty = Table::new();
    empty.set_implicit(true);
    let empty = if parent.is_value() { empty.into_inline_table().into() } else { empty.into() };
    let child = parent[key].or_insert(empty);
    if child.is_table_like() { Ok(child) } else { Err(Unfit::NoMap(format!("its {key:?}"))) }
}
