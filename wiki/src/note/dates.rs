//! The `created` and `updated` of a note.

use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};

/// The ways to write a day that have one reading.
const DAY_FORMS: [&str; 9] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%Y年%m月%d日",
    "%Y%m%d",
    "%B %d, %Y",
    "%b %d, %Y",
    "%d %B %Y",
    "%d %b %Y",
];

/// Whether `value` is `YYYY-MM-DD`, with or without a time after it.
pub fn is_date(value: &str) -> bool {
    match value.as_bytes() {
        [_, _, _, _, b'-', _, _, b'-', _, _] => value.parse::<Date>().is_ok(),
        [_, _, _, _, b'-', _, _, b'-', _, _, _, _, _, b':', ..] => {
            value.parse::<DateTime>().is_ok() || value.parse::<Timestamp>().is_ok()
        }
        _ => false,
    }
}

pub fn today() -> String {
    ZonedDateTime::now().date().to_string()
}

pub fn day_of(time: Timestamp) -> String {
    time.to_zoned_datetime(TimeZone::system()).date().to_string()
}

/// `time` on the local clock, as `YYYY-MM-DD HH:MM:SS`.
pub fn local_time(time: Timestamp) -> String {
    time.to_zoned_datetime(TimeZone::system()).strftime("%F %T").to_string()
}

/// The present, in the form of `old`, since other programs read it too: Dendron wants a number.
/// `None` for anything but a date, such as a link, a remark or a template's placeholder.
pub fn now_like(old: &str) -> Option<String> {
    let now = ZonedDateTime::now();
    let pattern = match old.as_bytes() {
        _ if !old.trim().is_empty() && mended(old).is_none() && epoch(old).is_none() => {
            return None;
        }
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
        _ => leading_day(old).filter(|(.., rest)| rest.is_empty()).map_or("%F", |(form, ..)| form),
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

/// `value` as [`is_date`] wants it, if that loses nothing and it can only be read one way:
/// `03/04/2026` cannot, and `2026/3/1 (a guess)` would lose its remark.
pub fn mended(value: &str) -> Option<String> {
    let value = value.trim();
    if let Some(time) = epoch(value) {
        // Ten digits may as well be a day and its hour.
        return leading_day(value).is_none().then(|| time.to_string());
    }
    let (_, day, rest) = leading_day(value)?;
    let with_time = |(form, shown)| {
        let time = Time::strptime(form, rest.trim_start_matches([',', ' '])).ok()?;
        Some(format!("{day} {}", time.strftime(shown)))
    };
    let times = [("%H:%M", "%R"), ("%H:%M:%S", "%T"), ("%I:%M %p", "%R"), ("%I:%M:%S %p", "%T")];
    Some(format!("{day}{rest}"))
        .filter(|date| is_date(date))
        .or_else(|| times.into_iter().find_map(with_time))
}

/// The day that `text` starts with: the form that it has, the day, and the text after it.
fn leading_day(text: &str) -> Option<(&'static str, Date, &str)> {
    DAY_FORMS.into_iter().find_map(|form| {
        let (read, length) = BrokenDownTime::parse_prefix(form, text).ok()?;
        let day = read.to_date().ok().filter(|day| {
            (1900..2100).contains(&day.year()) || !form.ends_with("%m%d") && day.year() > 999
        })?;
        Some((form, day, text.get(length..)?)).filter(|_| form != "%Y%m%d" || length == 8)
    })
}

/// The day that a name states, if a note could have been written then. One before 1970 or after
/// today is what the note is about.
pub fn stated_in(name: &str) -> Option<String> {
    let day = day_in(name)?;
    (day.year() >= 1970 && day <= ZonedDateTime::now().date()).then(|| day.to_string())
}

/// The first day in a path or a title, such as `daily/2026-03-01 Notes` or `202603011030`.
pub fn day_in(name: &str) -> Option<Date> {
    let name = name.replace('_', "-");
    let starts = name.char_indices().map(|(at, _)| at);
    let mut words = starts.filter(|&at| !name[..at].ends_with(|c: char| c.is_ascii_alphanumeric()));
    words.find_map(|at| {
        let (form, day, rest) = leading_day(&name[at..])?;
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        let is_whole = digits == 0 || form == "%Y%m%d" && matches!(digits, 4 | 6);
        is_whole.then_some(day)
    })
}

/// Whether a name holds a date with its year last, such as `03-04-2026`, which has two readings.
pub fn is_unclear_in(name: &str) -> bool {
    let numbers = name.split(|c: char| !c.is_ascii_digit()).map(str::len).collect::<Vec<_>>();
    numbers.windows(3).any(|lengths| matches!(lengths, [1 | 2, 1 | 2, 4]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_dates_with_one_reading_are_mended() {
        for value in ["2026/3/1", "2026.03.01", "2026年3月1日", "March 1, 2026", "20260301"] {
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
