//! Reads the chapters that a sheet names, such as `ch. 3, 7`, `Chapter Seven` or `第一卷第七章`, as
//! positions in one book.
//!
//! Invariant: a date that is not understood names no chapter. A cut shows what a date places before
//! it, so `Act 2` or `after ch. 3` must never pass for an early chapter.

use std::ops::RangeInclusive;

use inkdex_text::{fold, numerals};

const CHAPTER_WORDS: [&str; 7] = ["chapter", "chapters", "chap", "chaps", "ch", "chs", "c"];
const VOLUME_WORDS: [&str; 7] = ["volume", "vol", "v", "book", "bk", "part", "pt"];
/// Words that make a date a guess or a bound.
const HEDGES: [&str; 21] = [
    "after", "before", "or", "maybe", "perhaps", "tbd", "tba", "later", "around", "not", "post",
    "?", "之后", "以后", "章后", "之前", "以前", "或", "待定", "左右", "可能",
];

/// One book's chapters, by which printed numbers become positions.
#[derive(Default)]
pub(crate) struct Calendar {
    numbered: Vec<Numbered>,
    /// The numbers start again somewhere, so one alone names no chapter and is taken for a position.
    restarts: bool,
    last_position: u32,
    has_prologue: bool,
    /// What the book's own titles put before a chapter's number, such as `day` or `ep`.
    own_word: Option<String>,
    /// The book goes on after `last_position`, though none of that may be seen.
    pub is_cut: bool,
}

#[derive(Clone, Copy)]
struct Numbered {
    volume: u32,
    number: u32,
    position: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Token {
    Number(u32),
    /// A word that a chapter's number follows: `ch`.
    Chapter,
    /// A word that follows one: `章`.
    ChapterSuffix,
    Volume,
    /// `第`, which may open the number of a chapter or of anything else.
    Ordinal,
    Prologue,
    /// Between the numbers of a list.
    Separator,
    /// Between the ends of a range. With spaces around it, it may also set off a title.
    Dash {
        is_spaced: bool,
    },
    /// Punctuation that ends a list.
    Stop,
    Word,
}

/// A chapter or a run of chapters as a heading or a line names it, by printed numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Named {
    pub volume: Option<u32>,
    pub first: u32,
    pub last: u32,
    /// Nothing but a volume stands before it.
    pub opens: bool,
}

impl Named {
    /// The first that the text marks as chapters: `Chapter 12: Rain`, `细纲（第十二章）`, `1-20章`.
    pub fn within(text: &str) -> Option<Self> {
        use Token::*;
        let tokens = tokens(&fold(text));
        let (mut volume, mut opens) = (None, true);
        for at in 0..tokens.len() {
            let (first, rest, is_marked) = match tokens[at..] {
                [Volume, Number(number), ..] | [Ordinal, Number(number), Volume, ..] => {
                    volume = Some(number);
                    continue;
                }
                [Chapter, Number(first), ref rest @ ..]
                | [Ordinal, Number(first), ChapterSuffix, ref rest @ ..] => (first, rest, true),
                [Number(first), ref rest @ ..] => (first, rest, false),
                [token, ..] => {
                    opens &= token != Word;
                    continue;
                }
                [] => break,
            };
            let last = match *rest {
                [Dash { .. }, Number(last), ChapterSuffix, ..]
                | [Dash { .. }, Ordinal, Number(last), ChapterSuffix, ..] => last,
                _ if !is_marked => continue,
                [Dash { is_spaced: true }, Number(_), Word, ..] => first,
                [Dash { .. }, Number(last), ..] | [Dash { .. }, Chapter, Number(last), ..] => last,
                _ => first,
            };
            return Some(Self { volume, first, last: last.max(first), opens });
        }
        None
    }
}

/// The word and the number that open a title such as `Day 7` or `EP007`.
fn counted(title: &str) -> Option<(String, u32)> {
    let rest = title.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let (number, _) = numerals::arabic(rest.trim_start())?;
    let word = title[..title.len() - rest.len()].to_ascii_lowercase();
    Some((word, u32::try_from(number).ok()?)).filter(|(word, _)| !word.is_empty())
}

impl Calendar {
    /// Whether the book does not reach this position, or is cut before it.
    pub fn is_unwritten(&self, position: u32) -> bool {
        position > self.last_position
    }

    pub fn has_chapters(&self) -> bool {
        self.last_position > 0 || self.has_prologue
    }

    /// The positions of named chapters. `above` is the volume that they are counted from, if any.
    pub fn span(&self, named: Named, above: Option<u32>) -> Option<RangeInclusive<u32>> {
        let ends =
            |volume| Some(self.position(volume, named.first)?..=self.position(volume, named.last)?);
        let volume = named.volume.or(above).filter(|&volume| volume > 1 || self.restarts);
        // "Volume 2 (chapters 21-45)" needs no volumes in the book.
        ends(volume).or_else(|| ends(None).filter(|_| named.first > 1 && named.last > named.first))
    }

    /// Adds the chapter after the last.
    pub fn push(
        &mut self,
        &inkdex_layout::Chapter { position, number, volume, ref title }: &inkdex_layout::Chapter,
    ) {
        // Each scene of a chapter brings it again.
        if self.numbered.last().is_some_and(|last| last.position == position) {
            return;
        }
        (self.last_position, self.has_prologue) = (position, self.has_prologue || position == 0);
        if let Some(number) = number {
            self.restarts |= self.numbered.last().is_some_and(|last| last.number > number);
            self.numbered.push(Numbered { volume: volume.unwrap_or(1), number, position });
            if let Some((word, _)) = counted(title).filter(|it| it.1 == number) {
                self.own_word = Some(word);
            }
        }
    }

    /// The chapters that a heading or a file's name is about, which it may call as the book does.
    pub fn named(&self, title: &str) -> Option<Named> {
        let own = || {
            let (word, number) = counted(title)?;
            let named = Named { volume: None, first: number, last: number, opens: true };
            (Some(word) == self.own_word).then_some(named)
        };
        Named::within(title).or_else(own)
    }

    /// The position of each chapter that a cell names, in its order. A range gives its two ends.
    pub fn read(&self, cell: &str) -> Vec<u32> {
        let whole = fold(cell);
        // A colon or a full stop after the date starts a description.
        let ends = whole.match_indices([':', '。']).map(|(at, _)| at);
        let mut dates = ends
            .filter(|&at| !whole[at + 1..].bytes().next().is_some_and(|b| b.is_ascii_digit()))
            .map(|at| &whole[..at]);
        let cell = dates.find(|date| Named::within(date).is_some()).unwrap_or(&whole);
        let is_hedge = |word: &&str| match word.starts_with(|c: char| c.is_ascii_alphabetic()) {
            true => cell.split(|c: char| !c.is_ascii_alphabetic()).any(|own| own == *word),
            false => cell.contains(word),
        };
        if HEDGES.iter().any(is_hedge) {
            return Vec::new();
        }
        // What is in brackets is a remark, unless it is all that names a chapter.
        let outside: String = cell.split(['(', ')']).step_by(2).collect();
        match self.positions(&tokens(&outside), None) {
            none if none.is_empty() => self.positions(&tokens(cell), None),
            positions => positions,
        }
    }

    fn positions(&self, tokens: &[Token], mut volume: Option<u32>) -> Vec<u32> {
        use Token::*;
        let (mut positions, mut in_list) = (Vec::new(), true);
        for (at, &token) in tokens.iter().enumerate() {
            let (before, after) = (tokens[..at].last(), tokens.get(at + 1));
            match (before, token, after) {
                (Some(Volume), Number(number), _)
                | (Some(Ordinal), Number(number), Some(Volume)) => {
                    (volume, in_list) = (Some(number), false);
                }
                // A volume that is called by a name: where numbers restart, what follows is unknown.
                (Some(Word), Volume, Some(Ordinal)) if self.restarts => volume = Some(u32::MAX),
                (Some(Chapter), Number(number), _) => {
                    positions.push(self.position(volume, number));
                }
                (_, Number(_), Some(Word | Volume)) | (_, Word | Stop, _) => in_list = false,
                (_, Number(number), _) if in_list => positions.push(self.position(volume, number)),
                (_, Chapter | Ordinal, _) => in_list = true,
                (_, Prologue, _) => positions.push(self.has_prologue.then_some(0)),
                _ => {}
            }
        }
        // With its first date missing, a list would start at its second.
        positions.into_iter().map_while(|position| position).collect()
    }

    /// A missing chapter counts as the next that exists, and later ones go on from the last.
    /// `None` for a chapter of a volume that the book does not have.
    pub fn position(&self, volume: Option<u32>, mut number: u32) -> Option<u32> {
        let mut among = &self.numbered[..];
        match volume {
            _ if number == 0 => return Some(0),
            Some(volume) if !among.is_empty() || volume > 1 => {
                among = among
                    .chunk_by(|a, b| a.volume == b.volume)
                    .find(|it| it[0].volume == volume)?;
                // Where the numbers run on, a low one counts from the volume's start.
                if volume > 1 && number < among[0].number {
                    number += among[0].number - 1;
                }
            }
            _ if self.restarts || among.is_empty() => return Some(number),
            _ => {}
        }
        match among.get(among.partition_point(|known| known.number < number)) {
            Some(next) => Some(next.position),
            None => {
                Some(self.last_position.saturating_add(number.saturating_sub(among.last()?.number)))
            }
        }
    }
}

/// The number of the volume that a heading such as `Part Two` or `第二卷` opens.
pub fn volume_in(heading: &str) -> Option<u32> {
    use Token::*;
    match tokens(&fold(heading))[..] {
        [Volume, Number(number), ..] | [Ordinal, Number(number), Volume, ..] => Some(number),
        _ => None,
    }
}

fn tokens(folded: &str) -> Vec<Token> {
    let (mut tokens, mut rest) = (Vec::new(), folded);
    while let Some(first) = rest.chars().next() {
        let (word, after_word) = numerals::word(rest);
        // `v` and `c` are numerals too, unless a number follows.
        let is_prefix = word.len() > 1
            || after_word.trim_start_matches(['.', ' ']).starts_with(|c: char| c.is_ascii_digit());
        let (token, after) = if is_prefix && CHAPTER_WORDS.contains(&word) {
            (Some(Token::Chapter), after_word.trim_start_matches(['.', '-', '_', ':']))
        } else if is_prefix && VOLUME_WORDS.contains(&word) {
            (Some(Token::Volume), after_word.trim_start_matches(['.', '-', '_']))
        } else if let Some((number, after)) = numerals::any(rest) {
            number_token(number, after, tokens.last())
        } else if let Some(after) =
            ["prologue", "序章", "楔子"].iter().find_map(|name| rest.strip_prefix(name))
        {
            (Some(Token::Prologue), after)
        } else if !word.is_empty() {
            let token = match word {
                "and" => Token::Separator,
                "to" | "through" => Token::Dash { is_spaced: true },
                _ => Token::Word,
            };
            (Some(token), after_word)
        } else {
            let token = match first {
                '第' => Some(Token::Ordinal),
                '章' | '回' | '话' => Some(Token::ChapterSuffix),
                '卷' | '部' | '篇' => Some(Token::Volume),
                ',' | '、' | ';' | '/' | '&' | '+' | '和' => Some(Token::Separator),
                '-' | '–' | '—' | '~' | '〜' | '→' | '至' | '到' => {
                    let is_spaced = rest[first.len_utf8()..].starts_with(' ');
                    (!matches!(tokens.last(), Some(Token::Dash { .. })))
                        .then_some(Token::Dash { is_spaced })
                }
                ' ' | '#' | '*' | '_' | '`' | '[' | ']' | '"' | '【' | '】' => None,
                other if other.is_whitespace() => None,
                other if other.is_alphanumeric() => Some(Token::Word),
                _ => Some(Token::Stop),
            };
            (token, &rest[first.len_utf8()..])
        };
        tokens.extend(token);
        rest = after;
    }
    tokens
}

/// `3.2`, `10:30`, `3/1/2027` and `2027-01-03` are no chapters, though `ch. 3.2` is a scene of one.
fn number_token<'a>(
    number: u64,
    after: &'a str,
    before: Option<&Token>,
) -> (Option<Token>, &'a str) {
    let rest = after.trim_start_matches(|c: char| c.is_ascii_digit() || ".:/-".contains(c));
    let tail = after[..after.len() - rest.len()].trim_end_matches(|c: char| !c.is_ascii_digit());
    let has_year = tail.matches(['/', '-']).count() == 2
        && (number > 1_900 || tail.rsplit(['/', '-']).next().is_some_and(|last| last.len() == 4));
    let number = Token::Number(u32::try_from(number).unwrap_or(u32::MAX));
    match tail.starts_with(['.', ':']) || has_year {
        true if before == Some(&Token::Chapter) => (Some(number), &after[tail.len()..]),
        true => (Some(Token::Word), &after[tail.len()..]),
        false => (Some(number), after),
    }
}
