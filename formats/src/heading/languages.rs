//! Headings in languages other than English and Chinese.

use inkdex_text::{Class, fold, numerals};

use super::{Confidence, HeadingKind, Numbered, Style, latin_title, named, numbered};

const MAX_BYTES: usize = 240;

/// What a keyword opens.
#[derive(Clone, Copy)]
enum Keyword {
    Counted(Style),
    Named(HeadingKind),
}

/// The meaning of a folded word.
fn keyword(word: &str) -> Option<Keyword> {
    Some(match word {
        "capitulo" | "capitol" | "capitolo" | "capitolul" | "chapitre" | "kapitel" | "kapittel"
        | "kapitola" | "hoofdstuk" | "rozdzial" | "poglavlje" | "fejezet" | "luku" | "bolum"
        | "chuong" | "bab" | "kabanata" | "глава" | "розділ" | "κεφαλαιο" | "الفصل" | "فصل"
        | "פרק" | "अध्याय" => Keyword::Counted(Style::Chapter),
        "parte" | "partie" | "teil" | "deel" | "czesc" | "libro" | "livro" | "livre" | "buch"
        | "boek" | "tomo" | "tome" | "phan" | "quyen" | "часть" | "книга" | "том" | "частина" => {
            Keyword::Counted(Style::Volume)
        }
        "prologo" | "proloog" | "пролог" | "προλογοσ" => {
            Keyword::Named(HeadingKind::Prologue)
        }
        "epilogo"
        | "epiloog"
        | "epilogue"
        | "interludio"
        | "zwischenspiel"
        | "эпилог"
        | "епілог"
        | "интерлюдия"
        | "επιλογοσ" => Keyword::Named(HeadingKind::Extra),
        "prefacio"
        | "prefazione"
        | "preface"
        | "vorwort"
        | "nachwort"
        | "voorwoord"
        | "nawoord"
        | "postface"
        | "agradecimientos"
        | "agradecimentos"
        | "remerciements"
        | "danksagung"
        | "ringraziamenti"
        | "dankwoord"
        | "предисловие"
        | "послесловие" => Keyword::Named(HeadingKind::Matter),
        _ => return None,
    })
}

/// Splits off the letters that open `text`, in any script that has spaces between words.
fn word(text: &str) -> (&str, &str) {
    let ascii = text.bytes().take_while(u8::is_ascii_alphabetic).count();
    let end = text[ascii..].find(|c: char| Class::of(c) != Class::Letter || c.is_numeric());
    text.split_at(end.map_or(text.len(), |end| ascii + end))
}

fn meaning(word: &str) -> Option<Keyword> {
    // Most lines of English prose come here, so their words are not folded on the heap.
    match word.is_ascii() {
        true => keyword(str::from_utf8(numerals::lowercase_word(word, &mut [0; 16])).ok()?),
        false => keyword(&fold(word)),
    }
}

/// `Capítulo 3`, `3. Kapitel`, `Глава третья`, `제3장`.
pub(super) fn parse(line: &str) -> Option<HeadingKind> {
    let first = line.chars().next().filter(|_| line.len() <= MAX_BYTES)?;
    if ('\u{2e80}'..'\u{a000}').contains(&first) {
        return None;
    }
    let (opening, rest) = word(line);
    match meaning(opening) {
        Some(Keyword::Named(kind)) => named(kind, opening, rest),
        Some(Keyword::Counted(style)) => {
            let written =
                rest.trim_start_matches(|c: char| c.is_whitespace() || ".-_#:".contains(c));
            // `Capitolo di` and `Глава i` are prose.
            match number(written).filter(|_| !written.starts_with(char::is_lowercase)) {
                Some((number, title)) => super::with_title(style, number, title),
                None => spelt(style, written).filter(|_| !first.is_lowercase()),
            }
        }
        None => unspaced(line).or_else(|| number_first(line)),
    }
}

fn number(text: &str) -> Option<(u64, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_numeric() && !c.is_ascii());
    if let Some((number, "")) = numerals::arabic(&fold(&text[..text.len() - rest.len()])) {
        return Some((number, rest));
    }
    let found = numerals::arabic(text).or_else(|| numerals::roman(text));
    found.filter(|(_, rest)| rest.starts_with(|c: char| c.is_ascii()) || word(rest).0.is_empty())
}

/// A chapter whose number is spelt in the words that open `text`.
fn spelt(style: Style, text: &str) -> Option<HeadingKind> {
    let words = spelt_number(text);
    let is_number = (1..=3).contains(&words.split_whitespace().count())
        && words.chars().all(|c| Class::of(c) == Class::Letter || " -".contains(c));
    let heading = Numbered { is_spelt: true, ..Numbered::new(style, 0, Confidence::Low) };
    is_number.then_some(HeadingKind::Numbered(heading))
}

/// The part of a heading that has its keyword and a number in words, without any title after it.
pub(crate) fn spelt_number(heading: &str) -> &str {
    let words = heading.split(['.', ':', '—', '–']).next().unwrap_or_default();
    words.split(" - ").next().unwrap_or_default().trim_matches(super::is_ornament)
}

/// `3. Kapitel`, `III. fejezet`, `Drittes Kapitel`.
fn number_first(line: &str) -> Option<HeadingKind> {
    let space = line.bytes().position(|byte| byte == b' ')?;
    let (opening, rest) = (&line[..space], &line[space + 1..]);
    let (second, title) = word(rest);
    if title.starts_with(' ') && !title.trim_start().starts_with([':', '-', '—', '–']) {
        return None;
    }
    let Keyword::Counted(style) = meaning(second)? else { return None };
    match number(opening) {
        Some((number, "." | "")) => numbered(style, number, latin_title(title)),
        _ => spelt(style, line).filter(|_| !line.starts_with(char::is_lowercase)),
    }
}

/// Korean and Thai, which write the number without a space.
fn unspaced(line: &str) -> Option<HeadingKind> {
    if line.is_ascii() {
        return None;
    }
    if let Some(rest) = ["บทที่", "ตอนที่"].iter().find_map(|word| line.strip_prefix(word))
    {
        let (number, title) = number(rest.trim_start())?;
        return numbered(Style::Chapter, number, latin_title(title));
    }
    let names = [
        ("프롤로그", HeadingKind::Prologue),
        ("에필로그", HeadingKind::Extra),
        ("외전", HeadingKind::Extra),
    ];
    if let Some((name, kind)) = names.into_iter().find(|(name, _)| line.starts_with(name)) {
        return named(kind, name, &line[name.len()..]);
    }
    let counted = line.strip_prefix('제');
    let (number, rest) = numerals::arabic(counted.unwrap_or(line).trim_start())?;
    let mut rest = rest.trim_start().chars();
    let style = match rest.next()? {
        '장' | '화' => Style::Chapter,
        '부' | '권' => Style::Volume,
        _ => return None,
    };
    let is_sure = counted.is_some() && !rest.as_str().ends_with("다.");
    let confidence = if is_sure { Confidence::High } else { Confidence::Fair };
    numbered(style, number, confidence).filter(|_| !rest.as_str().starts_with(char::is_alphabetic))
}
