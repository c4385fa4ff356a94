//! Front matter in YAML, JSON or TOML: where it is, and its values as they were written.

use std::fmt;
use std::ops::Range;

use inkdex_text::numerals;
use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use toml::de::{DeTable, DeValue};

use crate::heading_line::lines;

const MAX_BYTES: usize = 1 << 20;
const MAX_DEPTH: usize = 32;

/// The place of a note's front matter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FrontMatter {
    /// From the opening line to the end of the closing one, its line end included.
    pub range: Range<usize>,
    /// The lines between the two. Braces that stand in for them are included.
    pub yaml: Range<usize>,
    /// The language that it is written in.
    pub syntax: Syntax,
}

/// The language that front matter is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// Between lines of `---`.
    Yaml,
    /// An object between lines of `---`, as Obsidian allows, or on its own, as Hugo does.
    Json,
    /// Between lines of `+++`.
    Toml,
}

impl fmt::Display for Syntax {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Yaml => "YAML",
            Self::Json => "JSON",
            Self::Toml => "TOML",
        })
    }
}

/// Why front matter cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the front matter is not valid {syntax} at line {line}: {cause}")]
pub struct FrontMatterError {
    /// The language that it was read as.
    pub syntax: Syntax,
    /// The line of the fault, counted from the top of the file.
    pub line: u64,
    /// What the parser found wrong.
    pub cause: String,
}

/// The top-level keys in their order. Look-ups ignore letter case.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Properties(pub Vec<(String, Value)>);

/// The value of a key of the front matter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    /// No value.
    Empty,
    /// Any scalar, as written: `007` is not 7.
    Text(String),
    /// The scalars of a list.
    List(Vec<String>),
    /// Keys of its own, or a list that holds more than scalars.
    Map,
}

impl FrontMatter {
    /// The front matter that `text` opens with, valid or not.
    pub fn find(text: &str) -> Option<Self> {
        let start = text.len() - text.trim_start_matches(['\u{feff}', '\n', '\r']).len();
        let mut lines = lines(text, start);
        let opening = lines.next()?;
        let fence = text[opening.clone()].trim_end();
        let closers: &[&str] = match fence {
            "---" => &["---", "..."],
            "+++" => &["+++"],
            "{" => &["}"],
            _ => return None,
        };
        let closing = lines.find(|line| closers.contains(&text[line.clone()].trim_end()))?;
        let range = start..text.len().min(closing.end + 1);
        if fence == "{" {
            let is_object = serde_json::from_str::<IgnoredAny>(&text[range.clone()]).is_ok();
            return is_object.then(|| Self { yaml: range.clone(), range, syntax: Syntax::Json });
        }
        let yaml = opening.end + 1..closing.start;
        let inner = &text[yaml.clone()];
        // Prose between two rules is not front matter: that opens with a key.
        let mut content = inner.lines().map(str::trim);
        let syntax = match content.find(|line| !line.is_empty() && !line.starts_with('#')) {
            None if inner.contains('#') => return None,
            first if fence == "+++" => first
                .is_none_or(|line| line.contains('=') || line.starts_with('['))
                .then_some(Syntax::Toml)?,
            Some(line) if line.starts_with('{') && !line.starts_with("{{") => Syntax::Json,
            first => first.is_none_or(|line| line.contains(':')).then_some(Syntax::Yaml)?,
        };
        Some(Self { range, yaml, syntax })
    }

    /// Whether `[[` at this offset may open a link. In TOML, at the start of a line, it heads a table.
    pub(super) fn may_link_at(&self, text: &str, offset: usize) -> bool {
        self.syntax != Syntax::Toml || !text[..offset].trim_end_matches(' ').ends_with('\n')
    }

    /// Its keys and values. `text` is the one that it was found in.
    pub fn properties(&self, text: &str) -> Result<Properties, FrontMatterError> {
        let inner = &text[self.yaml.clone()];
        let fault = |line: u64, cause: &str| FrontMatterError {
            syntax: self.syntax,
            line: text[..self.yaml.start].matches('\n').count() as u64 + line,
            cause: cause.to_owned(),
        };
        if inner.len() > MAX_BYTES {
            return Err(fault(0, "it is over 1 MiB"));
        }
        if self.syntax == Syntax::Toml {
            return parse_toml(inner).map_err(|error| {
                let above = error.span().and_then(|span| inner.get(..span.start));
                fault(1 + above.unwrap_or_default().matches('\n').count() as u64, error.message())
            });
        }
        // JSON is YAML too.
        simple_properties(inner).map_or_else(|| parse_yaml(inner), Ok).map_err(|error| {
            let message = error.without_snippet().to_string();
            let line = error.location().map_or(1, |location| location.line());
            fault(line, message.split(" at line ").next().unwrap_or_default())
        })
    }
}

fn parse_toml(toml: &str) -> Result<Properties, toml::de::Error> {
    let scalar = |value: &toml::Spanned<DeValue>| match value.get_ref() {
        DeValue::Array(_) | DeValue::Table(_) => None,
        DeValue::String(text) => Some(text.to_string()),
        _ => Some(toml[value.span()].to_owned()),
    };
    let table = DeTable::parse(toml)?.into_inner();
    let mut entries = Vec::from_iter(table.iter());
    entries.sort_by_key(|(key, _)| key.span().start);
    let entries = entries.into_iter().map(|(key, value)| {
        let value = match value.get_ref().as_array() {
            Some(items) => items.iter().map(scalar).collect::<Option<_>>().map(Value::List),
            None => scalar(value).map(Value::Text),
        };
        (key.get_ref().to_string(), value.unwrap_or(Value::Map))
    });
    Ok(Properties(entries.collect()))
}

/// Reads the usual front matter, one plain value or list for each key, many times faster than a
/// YAML parser starts. Anything else, and every fault, is left to the parser.
fn simple_properties(yaml: &str) -> Option<Properties> {
    let mut entries: Vec<(String, Value)> = Vec::new();
    let mut list_indent = None;
    for line in yaml.lines().map(|line| line.trim_end_matches(' ')).filter(|line| !line.is_empty())
    {
        if let Some(item) = line.trim_start_matches(' ').strip_prefix("- ") {
            let indent = line.len() - item.len();
            let (_, value) = entries.last_mut()?;
            let item = simple_scalar(item)?.to_owned();
            match value {
                Value::Empty => (*value, list_indent) = (Value::List(vec![item]), Some(indent)),
                Value::List(items) if list_indent == Some(indent) => items.push(item),
                _ => return None,
            }
            continue;
        }
        let (key, value) = line.split_once(':')?;
        let is_word = key.starts_with(char::is_alphabetic)
            && key.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-');
        let is_new = entries.len() < 64 && entries.iter().all(|(known, _)| known != key);
        simple_scalar(key).filter(|key| is_word && is_new && key.len() < 128)?;
        let value = match value.strip_prefix(" [").map(|list| list.strip_suffix(']')) {
            _ if value.is_empty() => Value::Empty,
            Some(Some("")) => Value::List(Vec::new()),
            Some(list) => {
                let items =
                    list.filter(|list| !list.contains(['[', ']', '{', '}', ':']))?.split(',');
                let items = items.map(|item| simple_scalar(item).map(str::to_owned));
                Value::List(items.collect::<Option<_>>()?)
            }
            None => Value::Text(simple_scalar(value.strip_prefix(' ')?)?.to_owned()),
        };
        entries.push((key.to_owned(), value));
        list_indent = None;
    }
    Some(Properties(entries))
}

fn simple_scalar(written: &str) -> Option<&str> {
    let written = written.trim_matches(' ');
    if written.contains(|c: char| c.is_control() || c == '\u{feff}') {
        return None;
    }
    if let Some(quote) = written.chars().next().filter(|c| matches!(c, '"' | '\'')) {
        return written[1..].strip_suffix(quote).filter(|inner| !inner.contains([quote, '\\']));
    }
    let is_plain = written.starts_with(char::is_alphanumeric)
        && !written.ends_with(':')
        && !written.as_bytes().windows(2).any(|pair| pair == b": " || pair == b" #")
        && !written.eq_ignore_ascii_case("null");
    is_plain.then_some(written)
}

/// Two passes, since an untyped read would turn `007` into 7: the first learns each value's shape,
/// and the second asks for its scalars as strings.
fn parse_yaml(yaml: &str) -> Result<Properties, serde_saphyr::Error> {
    let options = || {
        serde_saphyr::options! {
            budget: serde_saphyr::budget! { max_depth: MAX_DEPTH, max_nodes: 100_000 },
        }
    };
    let shape: Shape = serde_saphyr::from_str_with_options(yaml, options())?;
    match shape {
        Shape::Map(shapes) => {
            serde_saphyr::with_deserializer_from_str_with_options(yaml, options(), |yaml| {
                yaml.deserialize_map(Written(&shapes))
            })
        }
        Shape::Empty => Ok(Properties::default()),
        _ => Err(serde::de::Error::custom("expected `key: value` lines")),
    }
}

enum Shape {
    Empty,
    Scalar,
    List(Vec<Shape>),
    Map(Vec<Shape>),
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Shape::Empty)
    }
}

macro_rules! scalars {
    ($($visit:ident: $kind:ty),*) => {$(
        fn $visit<E>(self, _: $kind) -> Result<Shape, E> {
            Ok(Shape::Scalar)
        }
    )*};
}

impl<'de> Visitor<'de> for Shape {
    type Value = Shape;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a YAML value")
    }

    scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);
    scalars!(visit_i128: i128, visit_u128: u128);

    fn visit_unit<E>(self) -> Result<Shape, E> {
        Ok(Shape::Empty)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Shape, A::Error> {
        std::iter::from_fn(|| list.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Shape::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Shape, A::Error> {
        let entries = std::iter::from_fn(|| map.next_entry::<IgnoredAny, Shape>().transpose());
        entries.map(|entry| entry.map(|(_, shape)| shape)).collect::<Result<_, _>>().map(Shape::Map)
    }
}

/// Reads the top-level map, whose values have these shapes.
struct Written<'a>(&'a [Shape]);

impl<'de> Visitor<'de> for Written<'_> {
    type Value = Properties;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("`key: value` lines")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Properties, A::Error> {
        let mut entries = Vec::new();
        let is_flat =
            |items: &[Shape]| items.iter().all(|item| matches!(item, Shape::Empty | Shape::Scalar));
        while let Some(key) = map.next_key()? {
            let value = match self.0.get(entries.len()) {
                Some(Shape::Scalar) => Value::Text(map.next_value()?),
                Some(Shape::List(items)) if is_flat(items) => Value::List(
                    map.next_value::<Vec<Option<String>>>()?.into_iter().flatten().collect(),
                ),
                Some(Shape::Empty) => map.next_value().map(|IgnoredAny| Value::Empty)?,
                _ => map.next_value().map(|IgnoredAny| Value::Map)?,
            };
            entries.push((key, value));
        }
        Ok(Properties(entries))
    }
}

impl Properties {
    /// The value of `key`.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.iter().find(|(known, _)| known.eq_ignore_ascii_case(key)).map(|(_, value)| value)
    }

    /// A scalar, or the first item of a list, unless it is blank.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.items(key).first().map(|text| text.trim()).filter(|text| !text.is_empty())
    }

    /// The items of a list; a scalar is a list of one.
    pub fn items(&self, key: &str) -> &[String] {
        match self.get(key) {
            Some(Value::Text(text)) => std::slice::from_ref(text),
            Some(Value::List(items)) => items,
            _ => &[],
        }
    }

    /// The note's tags, from a list or from `a, b`, without `#`.
    pub fn tags(&self) -> Vec<String> {
        let tags = ["tags", "tag"].into_iter().flat_map(|key| self.names(key));
        let tags =
            tags.flat_map(|tags| tags.split(" #")).map(|tag| tag.trim().trim_start_matches('#'));
        tags.filter(|tag| !tag.is_empty()).map(str::to_owned).collect()
    }

    /// The note's other names.
    pub fn aliases(&self) -> Vec<String> {
        let keys = ["aliases", "alias", "别名", "別名"];
        keys.into_iter().flat_map(|key| self.names(key)).map(str::to_owned).collect()
    }

    /// The chapter that the note is, or that its facts date from.
    pub fn chapter(&self) -> Option<u32> {
        let written =
            ["chapter", "chapter_number", "章节"].into_iter().find_map(|key| self.text(key))?;
        let plain = numerals::any(written).filter(|(_, rest)| rest.is_empty());
        plain.map_or_else(
            || crate::heading::chapter_number(written),
            |(number, _)| number.try_into().ok(),
        )
    }

    /// The items of a list, or the parts of a scalar between commas.
    fn names(&self, key: &str) -> impl Iterator<Item = &str> {
        let is_scalar = matches!(self.get(key), Some(Value::Text(_)));
        let parts = self
            .items(key)
            .iter()
            .flat_map(move |item| item.split(move |c| is_scalar && ",，、".contains(c)));
        parts.map(str::trim).filter(|name| !name.is_empty())
    }
}
