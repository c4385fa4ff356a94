//! The `created` and `updated` of a note.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};

pub fn is_date(value: &str) -> bool {
    matches!(value.as_bytes(), [_, _, _, _, b'-', _, _, b'-', _, _])
        && value.parse::<Date>().is_ok()
}

pub fn today() -> String {
    ZonedDateTime::now().date().to_string()
}

pub fn day_of(time: Timestamp) -> String {
    time.to_zoned_datetime(TimeZone::system()).date().to_string()
}

/// The present, in the form of `old`, since other programs read it too: Dendron wants a number.
/// `None` for a template's placeholder.
pub fn now_like(old: &str) -> Option<String> {
    let now = ZonedDateTime::now();
    let pattern = match old.as_bytes() {
        _ if old.contains("{{") || old.contains("<%") => return None,
        digits if epoch(old).is_some() => {
            if digits.len() == 13 {
                "%s%3f"
            } else {
                "%s"
            }
        }
        _ if old.parse::<Timestamp>().is_ok() => "%FT%T%:z",
        [_, _, _, _, b'-', _, _, b'-', _, _, between @ (b'T' | b' '), time @ ..] => {
            match (between, time.len() > 5) {
                (b'T', true) => "%FT%T",
                (b'T', false) => "%FT%R",
                (_, true) => "%F %T",
                (_, false) => "%F %R",
            }
        }
        _ => "%F",
    };
    Some(now.strftime(pattern).to_string())
}

/// Seconds or milliseconds since 1970.
pub fn epoch(value: &str) -> Option<Timestamp> {
    match value.len() {
        10 => Timestamp::from_second(value.parse().ok()?).ok(),
        13 => Timestamp::from_millisecond(value.parse().ok()?).ok(),
        _ => None,
    }
}

/// The day that `value` names, if it can only be read one way: `03/04/2026` cannot.
pub fn mended(value: &str) -> Option<String> {
    if let Some(time) = epoch(value) {
        return Some(day_of(time));
    }
    let first_word = value.split([' ', 'T']).next()?;
    let numeric = ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y年%m月%d日", "%Y%m%d"];
    let worded = ["%B %d, %Y", "%b %d, %Y", "%d %B %Y", "%d %b %Y"];
    let readings =
        numeric.map(|form| (form, first_word)).into_iter().chain(worded.map(|form| (form, value)));
    let mut days = readings.filter_map(|(form, text)| Date::strptime(form, text).ok());
    days.find(|day| (1000..2500).contains(&day.year())).map(|day| day.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_dates_with_one_reading_are_mended() {
        for value in
            ["2026/3/1", "2026-03-01T10:00:00Z", "2026年3月1日", "March 1, 2026", "20260301"]
        {
            assert_eq!(mended(value).as_deref(), Some("2026-03-01"), "{value}");
        }
        for value in ["03/04/2026", "03-04-26", "2026-02-30", "last spring"] {
            assert_eq!(mended(value), None, "{value}");
        }
    }

    #[test]
    fn the_present_takes_the_form_of_the_old_value() {
        let shape = |value: &str| value.replace(|c: char| c.is_ascii_digit(), "0");
        for old in ["2026-03-01", "1660920582709", "2026-03-01 10:00", "2026-03-01T10:00:00"] {
            assert_eq!(shape(&now_like(old).unwrap()), shape(old));
        }
        assert_eq!(now_like("<% tp.date.now() %>"), None);
    }
}
