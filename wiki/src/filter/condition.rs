//! What `where` asks of one key of the front matter.

use std::cmp::Ordering;

use inkdex_text::paths::{name_key, name_of, without_markdown_extension};
use serde_json::Value as Json;

use crate::error::WikiError;
use crate::note::dates;

const MAX_TESTS: usize = 64;

/// A key, and the tests that a note's values for it must pass.
#[derive(Clone, Debug, Hash)]
pub struct Condition {
    pub(crate) key: String,
    /// One value must pass one of these, if there are any.
    pub(crate) any: Vec<Test>,
    /// One value must pass all of these.
    pub(crate) all: Vec<Test>,
    /// No value may pass any of these.
    pub(crate) none: Vec<Test>,
    /// A note with no value passes in place of `any`.
    pub(crate) allows_blank: bool,
}

/// A test of one value.
#[derive(Clone, Debug, Hash)]
pub(crate) enum Test {
    /// The value stands to the operand in one of these ways.
    Is([Ordering; 2], Scalar),
    /// The value is this tag or folder, or lies under it.
    Under(String),
    Anything,
}

/// A value as it compares. Only values of one kind have an order.
#[derive(Clone, Debug, Hash)]
pub(crate) enum Scalar {
    /// The bits of an `f64`, and the time that it is if it reads as a timestamp.
    Number(u64, Option<String>),
    /// `YYYY-MM-DD`, perhaps with a time after a space.
    Date(String),
    /// In lower case.
    Text(String),
}

impl Scalar {
    /// A wikilink counts as the name of its note.
    pub fn new(written: &str) -> Self {
        let link = written.strip_prefix("[[").and_then(|rest| rest.strip_suffix("]]"));
        let target = link.and_then(|link| link.split(['|', '#']).next());
        let text = target.map_or(written, |path| without_markdown_extension(name_of(path))).trim();
        if let Some(number) = text.parse::<f64>().ok().filter(|number| number.is_finite()) {
            return Self::Number(number.to_bits(), dates::epoch(text).map(dates::local_time));
        }
        let has_year = text.len() < 40 && text.bytes().filter(u8::is_ascii_digit).count() > 4;
        match has_year.then(|| dates::mended(text)).flatten() {
            Some(date) => Self::Date(date.replacen('T', " ", 1)),
            None => Self::Text(name_key(text)),
        }
    }

    /// A time is compared only as finely as the operand is written: noon is on its day, not after it.
    fn compare(&self, operand: &Self) -> Option<Ordering> {
        let by_start =
            |date: &str, wanted: &str| date.get(..wanted.len()).unwrap_or(date).cmp(wanted);
        match (self, operand) {
            (Self::Number(own, _), Self::Number(wanted, _)) => {
                f64::from_bits(*own).partial_cmp(&f64::from_bits(*wanted))
            }
            (Self::Date(own) | Self::Number(_, Some(own)), Self::Date(wanted)) => {
                Some(by_start(own, wanted))
            }
            // A year, or a year and its month.
            (Self::Date(own), Self::Number(year, _)) => {
                own[..4].parse::<f64>().ok()?.partial_cmp(&f64::from_bits(*year))
            }
            (Self::Date(own) | Self::Number(_, Some(own)), Self::Text(month)) => {
                matches!(month.as_bytes(), [b'1' | b'2', _, _, _, b'-', _, _])
                    .then(|| by_start(own, month))
            }
            (Self::Text(own), Self::Text(wanted)) => Some(own.cmp(wanted)),
            _ => None,
        }
    }
}

impl Test {
    fn equal(operand: &str) -> Self {
        Self::Is([Ordering::Equal; 2], Scalar::new(operand))
    }

    /// `value` is how `written` compares.
    pub fn passes(&self, written: &str, value: &Scalar) -> bool {
        match self {
            Self::Is(ways, operand) => {
                value.compare(operand).is_some_and(|way| ways.contains(&way))
            }
            Self::Under(place) => inkdex_text::paths::covers(place, written),
            Self::Anything => true,
        }
    }
}

impl Condition {
    /// Reads one entry of `where`: a value, `"*"` for any, `null` for none, a comparison such as
    /// `">=3"` or `"!=done"`, or a list of these.
    pub fn parse(key: &str, asked: &Json) -> Result<Self, WikiError> {
        let refused = |cause: &str| {
            let forms =
                r#"a value, a comparison such as ">2027-02-01", "*", null, or a list of them"#;
            WikiError::BadArgument(format!("`where` {cause} for `{key}`; give {forms}"))
        };
        let items = asked.as_array().map_or(std::slice::from_ref(asked), Vec::as_slice);
        if items.is_empty() || items.len() > MAX_TESTS {
            return Err(refused(&format!("needs 1 to {MAX_TESTS} values")));
        }
        let mut condition = Self::of(key.trim(), Vec::new());
        for item in items {
            match item {
                Json::Array(_) | Json::Object(_) => return Err(refused("has a nested value")),
                Json::Null => condition.allows_blank = true,
                Json::String(text) => {
                    condition.add(text.trim()).ok_or_else(|| refused("compares with nothing"))?
                }
                other => condition.any.push(Test::equal(&other.to_string())),
            }
        }
        Ok(condition)
    }

    pub(crate) fn equal(key: &str, value: &str) -> Self {
        Self::of(key, vec![Test::equal(value)])
    }

    pub(crate) fn of(key: &str, any: Vec<Test>) -> Self {
        Self { key: key.to_owned(), any, all: Vec::new(), none: Vec::new(), allows_blank: false }
    }

    fn add(&mut self, asked: &str) -> Option<()> {
        use Ordering::{Equal, Greater, Less};
        let signs = ["!=", ">=", "<=", ">", "<", "="];
        let sign = signs.into_iter().find(|sign| asked.starts_with(sign)).unwrap_or_default();
        let operand = asked[sign.len()..].trim();
        let equal = match self.key.eq_ignore_ascii_case("tags") {
            true => Test::Under(operand.trim_start_matches('#').to_owned()),
            false => Test::equal(operand),
        };
        let ordered = |ways| (!operand.is_empty()).then(|| Test::Is(ways, Scalar::new(operand)));
        match (sign, operand) {
            ("" | "=", "") => self.allows_blank = true,
            ("", "*") | ("!=", "") => self.any.push(Test::Anything),
            ("!=", _) => self.none.push(equal),
            (">=", _) => self.all.push(ordered([Greater, Equal])?),
            ("<=", _) => self.all.push(ordered([Less, Equal])?),
            (">", _) => self.all.push(ordered([Greater; 2])?),
            ("<", _) => self.all.push(ordered([Less; 2])?),
            _ => self.any.push(equal),
        }
        Some(())
    }
}
