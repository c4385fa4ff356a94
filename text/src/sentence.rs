//! Where sentences end, in source text.

const CLOSERS: [char; 12] = ['"', '\'', '”', '’', '」', '』', ')', '）', ']', '»', '_', '*'];
/// Those that need no space after them.
const WIDE_STOPS: [char; 4] = ['。', '！', '？', '｡'];
const STOPS: [char; 6] = ['.', '!', '?', '…', '؟', '।'];
const TITLES: [&str; 8] = ["Mr", "Mrs", "Ms", "Dr", "St", "Prof", "Capt", "Mme"];
/// By byte, whether a stop or a line end starts with it. No Han character does, so most of a text
/// is skipped undecoded.
const STARTS_STOP: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < table.len() {
        table[byte] =
            matches!(byte as u8, b'.' | b'!' | b'?' | b'\n' | 0xD8 | 0xE0 | 0xE2 | 0xE3 | 0xEF);
        byte += 1;
    }
    table
};

/// Whether a text ends with the end of a sentence.
pub fn ends_sentence(text: &str) -> bool {
    let text = text.trim_end_matches(CLOSERS);
    text.ends_with(WIDE_STOPS) || (text.ends_with(STOPS) && !ends_in_abbreviation(text))
}

fn ends_in_abbreviation(text: &str) -> bool {
    let word =
        text.strip_suffix('.').and_then(|text| text.rsplit(|c: char| !c.is_alphabetic()).next());
    word.is_some_and(|word| {
        TITLES.contains(&word) || matches!(word.as_bytes(), [b'A'..=b'H' | b'J'..=b'Z'])
    })
}

/// The offset of each sentence or paragraph but the first.
pub fn sentence_starts(text: &str) -> impl Iterator<Item = usize> {
    let mut from = 0;
    std::iter::from_fn(move || {
        loop {
            let starts_stop = |byte: &u8| STARTS_STOP[usize::from(*byte)];
            let stop = from + text.as_bytes()[from..].iter().position(starts_stop)?;
            from = text.ceil_char_boundary(stop + 1);
            let (before, after) = text.split_at(from);
            let wide = before.ends_with(WIDE_STOPS);
            let paragraph = before.ends_with('\n') && after.starts_with('\n');
            if !(wide || paragraph || before.ends_with(STOPS)) {
                continue;
            }
            let closed =
                after.trim_start_matches(|c| CLOSERS.contains(&c) || WIDE_STOPS.contains(&c));
            let next = closed.trim_start();
            from = text.len() - next.len();
            let spaced = next.len() < closed.len() && !next.starts_with(char::is_lowercase);
            if !next.is_empty() && (wide || paragraph || (spaced && !ends_in_abbreviation(before)))
            {
                return Some(from);
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_sentences_in_both_languages() {
        let text = "“Go!” said Mr. Reed. It was v1.2… Then\n\nA list 他说：“走吧！”灯灭了。";
        let starts: Vec<_> =
            sentence_starts(text).filter_map(|start| text[start..].chars().next()).collect();
        assert_eq!(starts, ['I', 'T', 'A', '灯']);
    }
}
