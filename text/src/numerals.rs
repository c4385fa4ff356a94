//! Numbers as headings and file names write them. Each reader takes the number that opens its
//! text, and returns the value with the text that follows.

/// ASCII or full-width digits. A value too large for the type saturates.
pub fn arabic(text: &str) -> Option<(u64, &str)> {
    let rest = text.trim_start_matches(|c| digit(c).is_some());
    let digits = text[..text.len() - rest.len()].chars().filter_map(digit);
    let value = digits.fold(0u64, |value, digit| value.saturating_mul(10).saturating_add(digit));
    (rest.len() < text.len()).then_some((value, rest))
}

fn digit(c: char) -> Option<u64> {
    match c {
        '0'..='9' => Some(c as u64 - '0' as u64),
        '０'..='９' => Some(c as u64 - '０' as u64),
        _ => None,
    }
}

/// Chinese numerals, with units (`一百零二`, `廿四`) or digit by digit (`一〇二`). As in old books,
/// `一百八` is 108.
pub fn chinese(text: &str) -> Option<(u64, &str)> {
    let (mut total, mut digits) = (0u64, None::<u64>);
    let mut rest = text;
    for c in text.chars().take(12) {
        match (han_digit(c), han_unit(c)) {
            // Typists reach for a Latin O or 0 in `一二O`.
            (Some(_), _) if c.is_ascii() && rest.len() == text.len() => break,
            (Some(digit), _) => digits = Some(digits.unwrap_or(0) * 10 + digit),
            (_, Some(10_000)) if total % 10_000 == total => {
                total = (total + digits.take().unwrap_or(0)).max(1) * 10_000;
            }
            (_, Some(unit)) => total += digits.take().unwrap_or(1).max(1) * unit,
            _ => break,
        }
        rest = &rest[c.len_utf8()..];
    }
    (rest.len() < text.len()).then(|| (total + digits.unwrap_or(0), rest))
}

fn han_digit(c: char) -> Option<u64> {
    Some(match c {
        '零' | '〇' | '○' | '◯' | 'Ｏ' | '０' | 'O' | '0' => 0,
        '一' | '壹' => 1,
        '二' | '两' | '兩' | '贰' | '貳' => 2,
        '三' | '叁' | '參' => 3,
        '四' | '肆' => 4,
        '五' | '伍' => 5,
        '六' | '陆' | '陸' => 6,
        '七' | '柒' => 7,
        '八' | '捌' => 8,
        '九' | '玖' => 9,
        _ => return None,
    })
}

fn han_unit(c: char) -> Option<u64> {
    Some(match c {
        '十' | '拾' => 10,
        '廿' => 20,
        '卅' => 30,
        '卌' => 40,
        '百' | '佰' => 100,
        '千' | '仟' => 1_000,
        '万' | '萬' => 10_000,
        _ => return None,
    })
}

/// A whole word that is a well-formed Roman numeral, in either case, or one such as `Ⅻ`.
pub fn roman(text: &str) -> Option<(u64, &str)> {
    const PLACES: [(u64, [&str; 9]); 4] = [
        (1000, ["M", "MM", "MMM", "", "", "", "", "", ""]),
        (100, ["C", "CC", "CCC", "CD", "D", "DC", "DCC", "DCCC", "CM"]),
        (10, ["X", "XX", "XXX", "XL", "L", "LX", "LXX", "LXXX", "XC"]),
        (1, ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"]),
    ];
    let first = text.chars().next()?;
    if let 'Ⅰ'..='Ⅻ' = first {
        return Some((first as u64 - 'Ⅰ' as u64 + 1, &text[first.len_utf8()..]));
    }
    let (mut letters, rest) = word(text);
    if letters.is_empty() || !letters.bytes().all(|b| b"ivxlcdm".contains(&(b | 0x20))) {
        return None;
    }
    // The commonest word of English prose.
    if letters == "I" {
        return Some((1, rest));
    }
    let mut value = 0;
    for (place, forms) in PLACES {
        // Of the forms that open the word, the highest is also the longest.
        let found = forms.iter().zip(1..10u8).rev().find_map(|(form, digit)| {
            Some((digit, strip_prefix_ignoring_case(letters, form).filter(|_| !form.is_empty())?))
        });
        if let Some((digit, after)) = found {
            (value, letters) = (value + u64::from(digit) * place, after);
        }
    }
    letters.is_empty().then_some((value, rest))
}

/// English cardinals and ordinals below a thousand: `Twenty-One`, `one hundred and third`.
pub fn english(text: &str) -> Option<(u64, &str)> {
    let (mut value, mut room) = (0, 100);
    let (mut rest, mut ahead) = (text, text);
    loop {
        let (next, after) = word(ahead);
        let is = |name: &str| next.eq_ignore_ascii_case(name);
        if (is("hundred") || is("hundredth")) && value < 10 {
            (value, room, rest) = (value.max(1) * 100, 100, after);
        } else if let Some(part) = english_word(next).filter(|&part| part < room) {
            (value, room, rest) = (value + part, if part >= 20 { 10 } else { 0 }, after);
        } else if !(is("and") && value >= 100 && room == 100) {
            break;
        }
        let Some(after) = after.strip_prefix([' ', '-', '‐', '‑', '_']) else { break };
        ahead = after;
    }
    (value > 0).then_some((value, rest))
}

fn english_word(word: &str) -> Option<u64> {
    let mut buffer = [0; 12];
    Some(match lowercase_word(word, &mut buffer) {
        b"one" | b"first" => 1,
        b"two" | b"second" => 2,
        b"three" | b"third" => 3,
        b"four" | b"fourth" => 4,
        b"five" | b"fifth" => 5,
        b"six" | b"sixth" => 6,
        b"seven" | b"seventh" => 7,
        b"eight" | b"eighth" => 8,
        b"nine" | b"ninth" => 9,
        b"ten" | b"tenth" => 10,
        b"eleven" | b"eleventh" => 11,
        b"twelve" | b"twelfth" => 12,
        b"thirteen" | b"thirteenth" => 13,
        b"fourteen" | b"fourteenth" => 14,
        b"fifteen" | b"fifteenth" => 15,
        b"sixteen" | b"sixteenth" => 16,
        b"seventeen" | b"seventeenth" => 17,
        b"eighteen" | b"eighteenth" => 18,
        b"nineteen" | b"nineteenth" => 19,
        b"twenty" | b"twentieth" => 20,
        b"thirty" | b"thirtieth" => 30,
        b"forty" | b"fortieth" => 40,
        b"fifty" | b"fiftieth" => 50,
        b"sixty" | b"sixtieth" => 60,
        b"seventy" | b"seventieth" => 70,
        b"eighty" | b"eightieth" => 80,
        b"ninety" | b"ninetieth" => 90,
        _ => return None,
    })
}

/// A number in any of the forms above.
pub fn any(text: &str) -> Option<(u64, &str)> {
    arabic(text).or_else(|| roman(text)).or_else(|| english(text)).or_else(|| chinese(text))
}

/// Splits off the ASCII letters that open `text`.
pub fn word(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count())
}

/// `word` in lower case, to `match` on without allocating. A word that does not fit is empty.
pub fn lowercase_word<'a>(word: &str, buffer: &'a mut [u8]) -> &'a [u8] {
    let Some(lower) = buffer.get_mut(..word.len()) else { return &[] };
    lower.copy_from_slice(word.as_bytes());
    lower.make_ascii_lowercase();
    lower
}

/// The rest of `text`, if it starts with the ASCII `prefix` in any letter case.
pub fn strip_prefix_ignoring_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix).then_some(rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_in_every_form() {
        for (text, value, rest) in [
            ("007.", 7, "."),
            ("１２章", 12, "章"),
            ("十回", 10, "回"),
            ("一〇二章", 102, "章"),
            ("一二○回", 120, "回"),
            ("一百八回", 108, "回"),
            ("一百零二", 102, ""),
            ("一百十五", 115, ""),
            ("一千零十", 1010, ""),
            ("廿四", 24, ""),
            ("两千三百四十一", 2341, ""),
            ("一万二千", 12_000, ""),
            ("XLIV. Rain", 44, ". Rain"),
            ("viii", 8, ""),
            ("Ⅻ", 12, ""),
            ("Twenty-One: Rain", 21, ": Rain"),
            ("ONE HUNDRED AND THIRD", 103, ""),
            ("One Two", 1, " Two"),
            ("Two hundred and so on", 200, " and so on"),
        ] {
            assert_eq!(any(text), Some((value, rest)), "{text}");
        }
    }

    #[test]
    fn words_are_not_numbers() {
        for text in ["", "Mild", "IIII", "VX", "Oneself", "and", "O", "回"] {
            assert_eq!(any(text), None, "{text}");
        }
    }
}
