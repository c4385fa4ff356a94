//! YAML front matter: where it is, and its values as they were written.

use std::fmt;
use std::ops::Range;

use inkdex_text::numerals;
use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use crate::chapters::lines;

const MAX_BYTES: usize = 1 << 20;
const MAX_DEPTH: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FrontMatter {
    /// From the opening `---` to the end of the closing line, its line end included.
    pub range: Range<usize>,
    /// The lines between the two.
    pub yaml: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the front matter is not valid YAML at line {line}: {cause}")]
pub struct FrontMatterError {
    /// Counted from the top of the file.
    pub line: u64,
    pub cause: String,
}

/// The top-level keys in their order. Look-ups ignore letter case.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Properties(pub Vec<(String, Value)>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Empty,
    /// Any scalar, as written: `007` is not 7.
    Text(String),
    /// The scalars of a list.
    List(Vec<String>),
    Map,
}

impl FrontMatter {
    pub fn find(text: &str) -> Option<Self> {
        let start = text.len() - text.trim_start_matches(['\u{feff}', '\n', '\r']).len();
        let mut lines = lines(text, start);
        let opening = lines.next().filter(|line| text[line.clone()].trim_end() == "---")?;
        let closing = lines.find(|line| matches!(text[line.clone()].trim_end(), "---" | "..."))?;
        let yaml = opening.end + 1..closing.start;
        // Prose between two rules is not front matter: that opens with a key.
        let mut content = text[yaml.clone()].lines().map(str::trim);
        let first = content.find(|line| !line.is_empty() && !line.starts_with('#'));
        let is_yaml = first.map_or(!text[yaml.clone()].contains('#'), |line| line.contains(':'));
        is_yaml.then(|| Self { range: start..text.len().min(closing.end + 1), yaml })
    }

    pub fn properties(&self, text: &str) -> Result<Properties, FrontMatterError> {
        let yaml = &text[self.yaml.clone()];
        let lines_above = text[..self.yaml.start].matches('\n').count() as u64;
        if yaml.len() > MAX_BYTES {
            return Err(FrontMatterError { line: lines_above, cause: "it is over 1 MiB".into() });
        }
        simple_properties(yaml).map_or_else(|| parse_yaml(yaml), Ok).map_err(|error| {
            let message = error.without_snippet().to_string();
            FrontMatterError {
                line: lines_above + error.location().map_or(1, |location| location.line()),
                cause: message.split(" at line ").next().unwrap_or_default().to_owned(),
            }
        })
    }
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

    /// From a list or from `a, b`, without `#`.
    pub fn tags(&self) -> Vec<String> {
        let tags = ["tags", "tag"].into_iter().flat_map(|key| self.names(key));
        let tags =
            tags.flat_map(|tags| tags.split(" #")).map(|tag| tag.trim().trim_start_matches('#'));
        tags.filter(|tag| !tag.is_empty()).map(str::to_owned).collect()
    }

    pub fn aliases(&self) -> Vec<String> {
        let keys = ["aliases", "alias", "别名", "別名"];
        keys.into_iter().flat_map(|key| self.names(key)).map(str::to_owned).collect()
    }

    pub fn chapter(&self) -> Option<u32> {
        let written =
            ["chapter", "chapter_number", "章节"].into_iter().find_map(|key| self.text(key))?;
        let plain = numerals::any(written).filter(|(_, rest)| rest.is_empty());
        plain.map_or_else(
            || crate::chapters::number_of(written),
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
