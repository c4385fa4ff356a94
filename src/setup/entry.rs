//! Our entry in a client's list of servers.
//!
//! Invariant: merging sets what is needed to reach the server and nothing else. Other servers, the
//! entry's own further keys and variables, comments and layout all stay.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp, CstRootNode};
use toml_edit::{DocumentMut, Item, Table, Value};

use super::client::{RemoteKeys, Shape};
use super::launch::BRIEF;
use super::remote::Remote;

const BOM: char = '\u{feff}';
/// An entry with one of these is of a remote server, and a command beside it would spoil it.
const REMOTE_KEYS: [&str; 3] = ["url", "serverUrl", "httpUrl"];
/// JavaScript writes half of a surrogate pair where a string was cut in an emoji, and the parser
/// refuses that. Each mask is valid wherever its escape is.
const SURROGATE_MASKS: [(&str, &str); 2] = [("\\ud", "\\/\u{fdd0}"), ("\\uD", "\\/\u{fdd1}")];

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
    pub server: Server,
}

/// How the client comes by the server.
pub enum Server {
    /// It starts one.
    Local { command: String, args: Vec<String>, variable: Option<(&'static str, String)> },
    /// It calls one that is running.
    Remote(Remote, RemoteKeys),
}

/// What one key of an entry is set to.
enum Setting<'a> {
    Text(&'a str),
    List(&'a [String]),
    /// One key of a map, whose others stay.
    Inner(&'a str, &'a str),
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
    #[error("its {0:?} is {1} server; --name gives this one another name")]
    Taken(String, &'static str),
}

impl Entry {
    pub fn merged_into(&self, settings: &[u8]) -> Result<String, Unfit> {
        let whole = str::from_utf8(settings)?;
        let text = whole.trim_start_matches(BOM);
        let merged = match self.shape {
            Shape::Json { list, .. } => self.merged_into_json(text, list)?,
            Shape::Toml { list } => self.merged_into_toml(text, list)?,
        };
        Ok(whole[..whole.len() - text.len()].to_owned() + &merged)
    }

    fn merged_into_json(&self, text: &str, list: &str) -> Result<String, Unfit> {
        let (masked, masks) = masked(text);
        let file = CstRootNode::parse(&masked, &JSONC)?;
        let top = file.object_value_or_create().ok_or(Unfit::NoMap("it".into()))?;
        let entry = json_object(&json_object(&top, list)?, &self.name)?;
        let text_at =
            |key: &str| json_property(&entry, key)?.value()?.as_string_lit()?.decoded_value().ok();
        self.refuse_other(|key| entry.get(key).is_some(), text_at)?;
        lift_variables(&entry)?;
        for (key, setting) in self.settings() {
            match setting {
                Setting::Text(text) => set_json(&entry, key, text.into()),
                Setting::List(words) => set_json(&entry, key, words.to_vec().into()),
                Setting::Inner(name, text) => {
                    set_json(&json_object(&entry, key)?, name, text.into())
                }
            }
        }
        Ok(masks.fold(file.to_string(), |text, (half, mask)| text.replace(mask, half)))
    }

    fn merged_into_toml(&self, text: &str, list: &str) -> Result<String, Unfit> {
        let mut file: DocumentMut = text.parse()?;
        let entry = toml_table(toml_table(file.as_item_mut(), list)?, &self.name)?;
        let text_at = |key: &str| Some(entry.get(key)?.as_str()?.to_owned());
        self.refuse_other(|key| entry.get(key).is_some(), text_at)?;
        for (key, setting) in self.settings() {
            match setting {
                Setting::Text(text) => set_toml(entry, key, text.into()),
                Setting::List(words) => set_toml(entry, key, words.iter().collect()),
                Setting::Inner(name, text) => set_toml(toml_table(entry, key)?, name, text.into()),
            }
        }
        // The library ends every line with LF.
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        Ok(file.to_string().lines().flat_map(|line| [line, line_end]).collect())
    }

    /// Whether the settings have this entry already, and it starts a server with full replies.
    pub fn is_full_in(&self, settings: &[u8]) -> bool {
        let text = str::from_utf8(settings).unwrap_or_default().trim_start_matches(BOM);
        let old_arguments = || match self.shape {
            Shape::Json { list, .. } => {
                let file = CstRootNode::parse(&masked(text).0, &JSONC).ok()?;
                let servers = json_property(&file.object_value()?, list)?.object_value()?;
                Some(json_property(&servers, &self.name)?.to_string())
            }
            Shape::Toml { list } => {
                Some(text.parse::<DocumentMut>().ok()?.get(list)?.get(&self.name)?.to_string())
            }
        };
        old_arguments().is_some_and(|old| !old.contains(BRIEF))
    }

    /// Makes it start a server with full replies.
    pub fn leave_out_brief(&mut self) {
        if let Server::Local { args, .. } = &mut self.server {
            args.retain(|word| word != BRIEF);
        }
    }

    /// Whether the entry holds a secret.
    pub fn has_token(&self) -> bool {
        matches!(&self.server, Server::Remote(remote, _) if remote.authorization.is_some())
    }

    fn settings(&self) -> Vec<(&str, Setting<'_>)> {
        let mut settings = Vec::new();
        match &self.server {
            Server::Local { command, args, variable } => {
                let is_typed = matches!(self.shape, Shape::Json { is_typed: true, .. });
                settings.extend(is_typed.then_some(("type", Setting::Text("stdio"))));
                settings
                    .extend([("command", Setting::Text(command)), ("args", Setting::List(args))]);
                settings.extend(
                    variable.iter().map(|(name, text)| ("env", Setting::Inner(name, text))),
                );
            }
            Server::Remote(Remote { url, authorization }, keys) => {
                settings.extend(keys.is_typed.then_some(("type", Setting::Text("http"))));
                settings.push((keys.url, Setting::Text(url)));
                let header = authorization.iter().map(|text| Setting::Inner("Authorization", text));
                settings.extend(header.map(|header| (keys.headers, header)));
            }
        }
        settings
    }

    /// Refuses to merge into the entry of a server of the other kind, or to point an entry at a new
    /// address while it keeps the old one's token.
    fn refuse_other(
        &self,
        has_key: impl Fn(&str) -> bool,
        text_at: impl Fn(&str) -> Option<String>,
    ) -> Result<(), Unfit> {
        let moves = |url: &str| REMOTE_KEYS.into_iter().filter_map(&text_at).any(|old| old != url);
        let kind = match &self.server {
            Server::Local { .. } if REMOTE_KEYS.into_iter().any(&has_key) => "a remote",
            Server::Remote(..) if has_key("command") => "a local",
            Server::Remote(remote, _) if !self.has_token() && moves(&remote.url) => "another",
            _ => return Ok(()),
        };
        Err(Unfit::Taken(self.name.clone(), kind))
    }
}

/// The text with its surrogates masked, and the masks that were used.
fn masked(text: &str) -> (String, impl Iterator<Item = &(&str, &str)>) {
    let masks = SURROGATE_MASKS.iter().filter(|(_, mask)| !text.contains(mask));
    (masks.clone().fold(text.to_owned(), |text, (half, mask)| text.replace(half, mask)), masks)
}

/// Older entries of Zed's keep their variables inside `command`, which is about to be replaced.
fn lift_variables(entry: &CstObject) -> Result<(), Unfit> {
    let inside = |object: &CstObject, key| json_property(object, key)?.object_value();
    let old = inside(entry, "command").and_then(|command| inside(&command, "env"));
    for variable in old.iter().flat_map(CstObject::properties) {
        let value = variable.value().and_then(|value| value.as_string_lit()?.decoded_value().ok());
        if let Some((name, value)) = variable.decoded_name().zip(value) {
            set_json(&json_object(entry, "env")?, &name, value.into());
        }
    }
    Ok(())
}

/// Of a key that stands twice, clients read the last.
fn json_property(object: &CstObject, key: &str) -> Option<CstObjectProp> {
    object.properties().into_iter().rfind(|found| found.decoded_name().as_deref() == Some(key))
}

fn set_json(object: &CstObject, key: &str, value: CstInputValue) {
    match json_property(object, key) {
        Some(property) => property.set_value(value),
        None => _ = object.append(key, value),
    }
}

fn json_object(parent: &CstObject, key: &str) -> Result<CstObject, Unfit> {
    let property = json_property(parent, key)
        .unwrap_or_else(|| parent.append(key, CstInputValue::Object(Vec::new())));
    property.object_value().ok_or_else(|| Unfit::NoMap(format!("its {key:?}")))
}

/// The comment after a value belongs to the value, and would go with it.
fn set_toml(table: &mut Item, key: &str, mut value: Value) {
    if let Some(old) = table.get(key).and_then(Item::as_value) {
        *value.decor_mut() = old.decor().clone();
    }
    table[key] = value.into();
}

fn toml_table<'a>(parent: &'a mut Item, key: &str) -> Result<&'a mut Item, Unfit> {
    let mut empty = Table::new();
    empty.set_implicit(true);
    let empty = if parent.is_value() { empty.into_inline_table().into() } else { empty.into() };
    let child = parent[key].or_insert(empty);
    if child.is_table_like() { Ok(child) } else { Err(Unfit::NoMap(format!("its {key:?}"))) }
}
