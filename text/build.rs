//! Works out what every character folds to and which class it has, so that start-up does not.

use std::collections::HashMap;
use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;

use hanconv::RawDictionary;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// In a packed table entry, in place of a length: look in `IRREGULAR`, or compose.
const IRREGULAR: u32 = 0xFF << 24;

struct HanVariants(HashMap<char, char>);

impl HanVariants {
    /// OpenCC's Traditional to Simplified table, and its Taiwan and Hong Kong forms reversed.
    fn load() -> Self {
        let first = |text: &str| text.chars().next();
        let pair =
            |(from, to): (&str, &str)| first(from).zip(first(to)).filter(|(from, to)| from != to);
        let mut map: HashMap<char, char> =
            RawDictionary::TSCharacters.iter().filter_map(pair).collect();
        let regional =
            RawDictionary::TWVariants.inv_iter().chain(RawDictionary::HKVariants.inv_iter());
        for (variant, standard) in regional.filter_map(pair) {
            let is_simplified_form = map.values().any(|&to| to == variant);
            if !is_simplified_form && !map.contains_key(&variant) {
                map.insert(variant, standard);
            }
        }
        Self(map)
    }

    fn simplify(&self, c: char) -> char {
        std::iter::successors(Some(c), |c| self.0.get(c).copied()).take(8).last().unwrap_or(c)
    }
}

/// Accents, Hebrew and Arabic vowel points, and characters with no shape.
fn vanishes(c: char) -> bool {
    matches!(c,
        '\u{AD}' | '\u{300}'..='\u{36F}' | '\u{591}'..='\u{5BD}' | '\u{5BF}' | '\u{5C1}' | '\u{5C2}' | '\u{5C7}'
        | '\u{610}'..='\u{61A}' | '\u{640}' | '\u{64B}'..='\u{65F}' | '\u{670}' | '\u{6D6}'..='\u{6DC}'
        | '\u{1AB0}'..='\u{1AFF}' | '\u{1DC0}'..='\u{1DFF}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}'
        | '\u{2060}'..='\u{2069}' | '\u{FE00}'..='\u{FE0F}' | '\u{FE20}'..='\u{FE2F}' | '\u{FEFF}'
        | '\u{E0100}'..='\u{E01EF}')
}

/// Marks that make another letter of the one before: the breve of й, kana voicing, Hangul jamo.
fn composes(c: char) -> bool {
    matches!(c, '\u{306}' | '\u{1161}'..='\u{1175}' | '\u{11A8}'..='\u{11C2}' | '\u{3099}' | '\u{309A}' | '\u{FF9E}' | '\u{FF9F}')
}

/// Foldings that Unicode normalisation does not make.
fn respelling(c: char) -> Option<&'static str> {
    Some(match c {
        '"' | '‘' | '’' | '‚' | '‛' | '“' | '”' | '„' | '‟' | '«' | '»' | '‹' | '›' | '′' | '″'
        | 'ʼ' | '´' => "'",
        '「' | '」' | '『' | '』' | '〝' | '〞' | '〟' => "'",
        '‐' | '‒' | '–' | '−' => "-",
        '—' | '―' | '─' => "--",
        '。' => ".",
        '、' => ",",
        '・' | '‧' | '•' => "·",
        'ß' => "ss",
        'æ' => "ae",
        'œ' => "oe",
        'ø' => "o",
        'đ' | 'ð' => "d",
        'ł' => "l",
        'ı' => "i",
        'ς' => "σ",
        'й' | 'Й' => "й",
        'ى' | 'ی' => "ي",
        'ک' => "ك",
        'ة' => "ه",
        '™' | '℠' => "®",
        _ => return None,
    })
}

fn fold_once(c: char, han: &HanVariants, out: &mut String) {
    if let Some(spelling) = respelling(c) {
        return out.push_str(spelling);
    }
    match c {
        '\u{660}'..='\u{669}' | '\u{6F0}'..='\u{6F9}' => {
            out.extend(char::from_digit(u32::from(c) & 0xF, 10))
        }
        // A raised or circled number is mostly a note's, and no part of the word before it.
        '¹' | '²' | '³' | '⁰' | '⁴'..='⁹' | '①'..='⑳' => {
            out.extend(std::iter::once('^').chain(c.nfkd()))
        }
        _ if !c.is_ascii() && c.is_whitespace() => out.push(' '),
        _ => {
            let bare = c.nfkd().flat_map(char::to_lowercase).filter(|&c| !vanishes(c));
            out.extend(bare.nfc().map(|c| han.simplify(c)));
        }
    }
}

/// Folds until nothing changes, so that folding folded text is harmless.
fn fold(c: char, han: &HanVariants) -> String {
    let mut text = c.to_string();
    for _ in 0..4 {
        let mut next = String::new();
        text.chars().for_each(|c| fold_once(c, han, &mut next));
        if next == text {
            break;
        }
        text = next;
    }
    text
}

/// Numbered as `Class` in `src/class.rs`.
fn class(c: char) -> u8 {
    let unspaced = matches!(c,
        '\u{E00}'..='\u{EFF}' | '\u{1000}'..='\u{109F}' | '\u{1100}'..='\u{11FF}' | '\u{1780}'..='\u{17FF}'
        | '\u{2E80}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7FF}' | '\u{F900}'..='\u{FAFF}');
    match c {
        _ if c <= ' ' => 0,
        _ if !c.is_alphanumeric() && !is_combining_mark(c) => 1,
        _ if !unspaced => 2,
        _ => 3,
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let han = HanVariants::load();
    let (mut packed, mut classes, mut irregular) = (Vec::new(), Vec::new(), String::new());
    for code in (0..0x32400).chain(0xE0100..0xE01F0) {
        let c = char::from_u32(code).unwrap_or(' ');
        let folded = fold(c, &han);
        // What a soft hyphen folds to depends on the next character, which the fast path never sees.
        let fits = code <= 0xFFFF && folded.len() <= 3 && !composes(c) && c != '\u{AD}';
        if code <= 0xFFFF {
            let bytes = folded.bytes().rev().fold(0, |all, byte| all << 8 | u32::from(byte));
            packed.extend(
                (if fits { bytes | (folded.len() as u32) << 24 } else { IRREGULAR }).to_le_bytes(),
            );
            classes.push(class(c));
        }
        if !fits && !folded.chars().eq([c]) {
            write!(irregular, "({code}, \"{}\"),", folded.escape_unicode())?;
        }
    }
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    std::fs::write(out.join("folds.bin"), packed)?;
    std::fs::write(out.join("classes.bin"), classes)?;
    std::fs::write(out.join("irregular.rs"), format!("&[{irregular}]"))?;
    Ok(())
}
