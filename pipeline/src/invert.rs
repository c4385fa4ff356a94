//! The inverter: each worker turns the passages that it is given into segments of its own,
//! a batch at a time.

mod grams;
mod pairs;
#[cfg(test)]
mod tests;
mod words;

use std::mem::take;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use inkdex_storage::{Note, Outbox, Part, SegmentBuilder, SegmentWriter, StorageError};
use inkdex_text::{
    CommonWord, JOINED_TERM, TokenKind, Tokens, ending_term, fold_into, heading_term, inner_words,
    label_terms, scan, title_term, tokens,
};

use grams::Grams;
use words::Words;

/// So that a passage's number in its batch fits 16 bits.
const BATCH_PASSAGES: usize = u16::MAX as usize;
/// Joining batches or segments holds the longest list in memory.
pub(crate) const MOST_PASSAGES: u32 = 2 << 20;

/// Lets a passage's last words be taken by wide loads, as the others are.
const PADDING: &str =
    concat!("                                ", "                                ");

pub(crate) struct Passage<'a> {
    pub text: &'a str,
    /// See [`inkdex_text::scan`].
    pub following: Option<char>,
    /// Its heading and other names, indexed apart so that they can weigh more.
    pub names: &'a str,
    /// The note that it opens, whose type and tags are indexed for filters.
    pub note: Option<&'a Note>,
    /// That note's title and the name of its file, each indexed whole, as its aliases are.
    pub titles: &'a [&'a str],
}

/// What one worker may take, and can expect.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    /// The memory of a batch.
    pub memory: usize,
    /// How many bytes of text to make room for.
    pub expected_bytes: usize,
    /// A segment ends with the batch that brings it to this much text, or to this many passages.
    pub segment_bytes: u64,
    pub segment_passages: u32,
}

pub(crate) struct Inverter<'a> {
    outbox: &'a Outbox,
    cancelled: &'a AtomicBool,
    limits: Limits,
    segment: SegmentBuilder<'a>,
    segment_bytes: u64,
    open: Option<Batch>,
    folded: String,
}

struct Batch {
    words: Words,
    grams: Grams,
    lengths: Vec<u16>,
}

impl<'a> Inverter<'a> {
    pub fn new(outbox: &'a Outbox, cancelled: &'a AtomicBool, limits: Limits) -> Self {
        let (segment, folded) = (SegmentBuilder::new(outbox), String::new());
        Self { outbox, cancelled, limits, segment, segment_bytes: 0, open: None, folded }
    }

    /// Adds a passage, and notes where it went at the end of `parts`.
    pub fn add(&mut self, passage: &Passage, parts: &mut Vec<Part>) -> Result<(), StorageError> {
        self.make_room()?;
        self.segment_bytes += passage.text.len() as u64;
        let (segment, before) = self.segment.position();
        let expected = self.limits.expected_bytes.min(self.limits.memory);
        let open = self.open.get_or_insert_with(|| Batch {
            words: Words::new(expected),
            grams: Grams::new(expected),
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
        for word in inner_words(passage.text) {
            open.words.add_any_word(&passage.text[word].to_ascii_lowercase());
        }
        open.words.end_text(&self.folded[..self.folded.len() - PADDING.len()]);
        if !passage.names.is_empty() {
            fold_into(passage.names, &mut self.folded);
            for token in tokens(&self.folded) {
                match token.kind {
                    TokenKind::Single(gram) => open.words.add_heading_grams(&[gram]),
                    TokenKind::Pair(gram, next) => open.words.add_heading_grams(&[gram, next]),
                    TokenKind::Joined => {
                        open.words.add_term(&heading_term(&token.term(&self.folded)))
                    }
                    _ => open.words.add_heading_word(&self.folded[token.range]),
                }
            }
        }
        if let Some(Note { kind, tags, aliases, .. }) = passage.note {
            let labels = label_terms(kind.as_deref(), tags.iter().map(String::as_str));
            let names = passage.titles.iter().copied().chain(aliases.iter().map(String::as_str));
            labels.chain(names.map(title_term)).for_each(|term| open.words.add_term(&term));
        }
        open.words.add_term(&ending);
        open.words.end_passage();
        let first = before + u32::from(number);
        match parts.last_mut() {
            Some(part) if part.segment == segment && part.first + part.count == first => {
                part.count += 1
            }
            _ => parts.push(Part { segment, first, count: 1 }),
        }
        Ok(())
    }

    /// Sorts, encodes and sends the open segment.
    pub fn flush(&mut self) -> Result<(), StorageError> {
        let Some(mut batch) = self.open.take() else { return Ok(()) };
        self.segment_bytes = 0;
        let keep_going =
            || if self.cancelled.load(Relaxed) { Err(StorageError::Cancelled) } else { Ok(()) };
        self.segment.finish(take(&mut batch.lengths), |writer| batch.write(writer), keep_going)
    }

    pub fn is_full(&self) -> bool {
        self.open.as_ref().is_some_and(|batch| {
            batch.lengths.len() == BATCH_PASSAGES
                || batch.words.memory() + batch.grams.memory() > self.limits.memory
        })
    }

    /// Encodes the open batch if it is full.
    pub fn make_room(&mut self) -> Result<(), StorageError> {
        let Limits { segment_bytes, segment_passages, .. } = self.limits;
        let is_full = self.is_full();
        let Some(mut batch) = self.open.take_if(|_| is_full) else { return Ok(()) };
        let passages = self.segment.position().1 + batch.lengths.len() as u32;
        if self.segment_bytes < segment_bytes && passages < segment_passages {
            return self.segment.add(take(&mut batch.lengths), |writer| batch.write(writer));
        }
        self.open = Some(batch);
        self.flush()?;
        self.outbox.checkpoint()
    }
}

impl Batch {
    fn write(self, writer: &mut SegmentWriter) -> Result<(), StorageError> {
        let mut words = self.words.sort();
        self.grams.drain(|term, passages, frequencies| {
            words.write_below(term, writer)?;
            writer.add(term, passages, frequencies)
        })?;
        // No UTF-8 has this byte.
        words.write_below(&[0xFF], writer)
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

    #[cold]
    fn joined(&mut self, _: Range<usize>, word: &str) {
        self.words.add_any_word(word);
        self.words.add_term(JOINED_TERM);
        if let Some(common) = CommonWord::of(word) {
            self.words.add_unsure(common);
        }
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
