//! The inverter: each worker turns the passages that it is given into a segment of its own.

mod grams;
mod words;

use std::ops::Range;

use inkdex_storage::{Outbox, Part, SegmentId, SegmentWriter, StorageError};
use inkdex_text::{TokenKind, Tokens, ending_term, fold_into, scan, tokens};

use grams::Grams;
use words::Words;

/// So that a passage's number in its segment fits 16 bits.
const MOST_PASSAGES: usize = u16::MAX as usize;

/// Lets a passage's last words be taken by wide loads, as the others are.
const PADDING: &str =
    concat!("                                ", "                                ");

pub(crate) struct Passage<'a> {
    pub text: &'a str,
    /// See [`inkdex_text::scan`].
    pub following: Option<char>,
    /// Its heading and other names, indexed apart so that they can weigh more.
    pub names: &'a str,
}

pub(crate) struct Inverter<'a> {
    outbox: &'a Outbox,
    /// The memory that a segment may take before it is sent.
    budget: usize,
    /// How many bytes of text to make room for.
    expected: usize,
    open: Option<OpenSegment>,
    folded: String,
}

struct OpenSegment {
    id: SegmentId,
    words: Words,
    grams: Grams,
    lengths: Vec<u16>,
}

impl<'a> Inverter<'a> {
    pub fn new(outbox: &'a Outbox, budget: usize, expected: usize) -> Self {
        Self { outbox, budget, expected: expected.min(budget), open: None, folded: String::new() }
    }

    /// Adds a passage, and notes where it went at the end of `parts`.
    pub fn add(&mut self, passage: &Passage, parts: &mut Vec<Part>) -> Result<(), StorageError> {
        if self
            .open
            .as_ref()
            .is_some_and(|open| open.lengths.len() == MOST_PASSAGES || open.memory() > self.budget)
        {
            self.flush()?;
            self.outbox.checkpoint()?;
        }
        let open = self.open.get_or_insert_with(|| OpenSegment {
            id: self.outbox.reserve_segment(),
            words: Words::new(self.expected),
            grams: Grams::new(self.expected),
            lengths: Vec::new(),
        });
        let number = open.lengths.len() as u16;
        fold_into(passage.text, &mut self.folded);
        let ending = ending_term(&self.folded);
        self.folded.push_str(PADDING);
        let mut sink = Sink {
            folded: &self.folded,
            words: &mut open.words,
            grams: &mut open.grams,
            number,
            length: 0,
        };
        scan(&self.folded, passage.following, &mut sink);
        open.lengths.push(u16::try_from(sink.length).unwrap_or(u16::MAX));
        if !passage.names.is_empty() {
            fold_into(passage.names, &mut self.folded);
            for token in tokens(&self.folded) {
                match token.kind {
                    TokenKind::Pair(..) => open.words.add_heading_word(&token.term(&self.folded)),
                    _ => open.words.add_heading_word(&self.folded[token.range]),
                }
            }
        }
        open.words.add_term(&ending);
        open.words.end_passage();
        match parts.last_mut() {
            Some(part)
                if part.segment == open.id && part.first + part.count == u32::from(number) =>
            {
                part.count += 1
            }
            _ => parts.push(Part { segment: open.id, first: number.into(), count: 1 }),
        }
        Ok(())
    }

    /// Sorts, encodes and sends the open segment.
    pub fn flush(&mut self) -> Result<(), StorageError> {
        let Some(OpenSegment { id, words, grams, lengths }) = self.open.take() else {
            return Ok(());
        };
        let mut writer = SegmentWriter::new(self.outbox);
        let mut words = words.sort();
        grams.drain(|term, passages, frequencies| {
            words.write_below(term, &mut writer)?;
            writer.add(term, passages, frequencies)
        })?;
        // No UTF-8 has this byte.
        words.write_below(&[0xFF], &mut writer)?;
        writer.finish(id, lengths)
    }
}

impl OpenSegment {
    fn memory(&self) -> usize {
        self.words.memory() + self.grams.memory()
    }
}

struct Sink<'a> {
    folded: &'a str,
    words: &'a mut Words,
    grams: &'a mut Grams,
    number: u16,
    length: u32,
}

impl Tokens for Sink<'_> {
    #[inline(always)]
    fn word(&mut self, range: Range<usize>) {
        self.length += 1;
        self.words.add_word(self.folded, range);
    }

    fn compound(&mut self, range: Range<usize>) {
        self.words.add_word(self.folded, range);
    }

    #[inline(always)]
    fn gram(&mut self, _: usize, gram: char, next: Option<char>) {
        self.length += 1;
        match (u16::try_from(gram), u16::try_from(next.unwrap_or('\0'))) {
            (Ok(gram), Ok(next)) => self.grams.add(gram, next, self.number),
            _ => self.rare_gram(gram, next),
        }
    }
}

impl Sink<'_> {
    /// Characters beyond 16 bits go in the dictionary of words.
    #[cold]
    fn rare_gram(&mut self, gram: char, next: Option<char>) {
        match u16::try_from(gram) {
            Ok(gram) => self.grams.add(gram, 0, self.number),
            Err(_) => self.words.add_term(&gram.to_string()),
        }
        if let Some(next) = next {
            self.words.add_term(&String::from_iter([gram, next]));
        }
    }
}

/// A posting list on its way to the encoder.
#[derive(Default)]
struct List {
    passages: Vec<u32>,
    frequencies: Vec<u32>,
}
