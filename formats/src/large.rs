//! A text file too large to hold. It is cut at line ends into pieces that decode on their own;
//! the pieces are surveyed in parallel, and read again when their text is wanted.

use std::borrow::Cow;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::SystemTime;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use inkdex_text::{Code, Notice};
use rayon::prelude::*;

use crate::decode::{SAMPLE_BYTES, damage, decode, decode_as, doubt, looks_binary, refuse_binary};
use crate::hash;
use crate::heading_line::{Edges, HeadingLine, MAX_HEADINGS, scan};
use crate::source::{Source, read_at, too_large, unreadable};

const PIECE_BYTES: u64 = 64 << 10;
/// More bare numbers and titles than this in one piece are a list or a table.
const MAX_UNNAMED_MARKS: usize = 16;
const MAX_LINE_BYTES: u64 = 64 << 20;
const MAX_FILE_BYTES: u64 = 64 << 30;

/// Whole lines of a text. The slices tile it.
pub struct Slice<'a> {
    /// Where it starts in the whole text.
    pub start: u64,
    /// The number of its first line, counted from 1 at the top of the text.
    pub first_line: u64,
    /// Its lines.
    pub text: Cow<'a, str>,
}

/// What one pass over a large file found.
pub(crate) struct Findings {
    pub hash: [u8; 32],
    pub marks: Vec<HeadingLine>,
    pub problem: Option<Notice>,
}

/// What the system says of an open file, which differs after a write.
#[derive(Clone, Copy, PartialEq)]
struct Version {
    size: u64,
    modified: Option<SystemTime>,
    #[cfg(unix)]
    changed: (i64, i64),
}

impl Version {
    fn of(file: &File) -> Result<Self, Notice> {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        let metadata = file.metadata().map_err(unreadable)?;
        Ok(Self {
            size: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            changed: (metadata.ctime(), metadata.ctime_nsec()),
        })
    }
}

/// A text file that is read in pieces, as they are wanted.
pub struct LargeFile {
    file: File,
    version: Version,
    encoding: &'static Encoding,
    /// Where each piece starts, and then where the file ends.
    bounds: Vec<Bound>,
    pub(crate) leading_blank: u64,
}

#[derive(Clone, Copy)]
struct Bound {
    source: u64,
    text: u64,
    line: u64,
}

struct Piece {
    bytes: u64,
    lines: u64,
    replacements: usize,
    marks: Vec<HeadingLine>,
    edges: Edges,
}

impl LargeFile {
    /// Finds the pieces of a file, and reads each once.
    pub(crate) fn open(source: Source) -> Result<(Self, Findings), Notice> {
        let Source { file, encoding: declared, pattern, .. } = source;
        let version = Version::of(&file)?;
        if version.size > MAX_FILE_BYTES {
            return Err(too_large("the file", MAX_FILE_BYTES));
        }
        let mut large =
            LargeFile { file, version, encoding: UTF_8, bounds: Vec::new(), leading_blank: 0 };
        let (bom, doubt) = large.settle_encoding(declared)?;
        let mut starts = vec![bom];
        while let Some(&start) = starts.last().filter(|&&start| start < version.size) {
            starts.push(large.line_start_after(start + PIECE_BYTES)?);
        }
        let mark_count = AtomicUsize::new(0);
        let pieces = starts.par_windows(2).map_init(Vec::new, |bytes, piece| {
            large.read(piece[0]..piece[1], bytes)?;
            let decoded = decode_as(bytes, large.encoding);
            let mut marks = scan(&decoded.text, pattern);
            if marks.iter().filter(|mark| !mark.is_named()).count() > MAX_UNNAMED_MARKS {
                marks.retain(HeadingLine::is_named);
            }
            if mark_count.fetch_add(marks.len(), Relaxed) > MAX_HEADINGS {
                marks.clear();
            }
            marks.shrink_to_fit();
            Ok(Piece {
                bytes: decoded.text.len() as u64,
                lines: count_lines(&decoded.text),
                replacements: decoded.replacements,
                marks,
                edges: Edges::of(&decoded.text),
            })
        });
        let pieces = pieces.collect::<Result<Vec<Piece>, Notice>>()?;

        let hash = hash::of_file(&large.file, version.size)?;
        let (mut marks, mut replacements) = (Vec::new(), 0);
        let mut bound = Bound { source: starts[0], text: 0, line: 1 };
        large.leading_blank = pieces.first().map_or(0, |piece| piece.edges.first_text);
        let mut before = Edges::of("");
        for (piece, &end) in pieces.into_iter().zip(&starts[1..]) {
            large.bounds.push(bound);
            replacements += piece.replacements;
            piece.edges.append(before, bound.text, piece.marks, &mut marks);
            before = piece.edges;
            bound = Bound {
                source: end,
                text: bound.text + piece.bytes,
                line: bound.line + piece.lines,
            };
        }
        large.bounds.push(bound);
        large.check_unchanged()?;
        if mark_count.into_inner() > MAX_HEADINGS {
            marks = Vec::new();
        }
        let problem = damage(large.encoding, replacements).or(doubt);
        Ok((large, Findings { hash, marks, problem }))
    }

    /// Decides on the first part of the file that is not plain ASCII. Returns the BOM's length, and
    /// any doubt.
    fn settle_encoding(
        &mut self,
        declared: Option<&'static Encoding>,
    ) -> Result<(u64, Option<Notice>), Notice> {
        let window = |start: u64| start..self.version.size.min(start + SAMPLE_BYTES as u64);
        let says_nothing = |bytes: &[u8]| bytes.is_ascii() && !looks_binary(bytes);
        let windows = (0..self.version.size.div_ceil(SAMPLE_BYTES as u64) as usize).into_par_iter();
        let telling = windows.by_exponential_blocks().map_init(Vec::new, |bytes, index| {
            let start = (index * SAMPLE_BYTES) as u64;
            (self.read(window(start), bytes).is_err() || !says_nothing(bytes)).then(|| {
                if index == 0 {
                    0
                } else {
                    start + (Encoding::ascii_valid_up_to(bytes) as u64 & !1)
                }
            })
        });
        let start = telling.find_map_first(|start| start).unwrap_or(0);
        let mut sample = Vec::new();
        self.read(window(start), &mut sample)?;
        // The window may end inside a character, which would be no fault of the file.
        let whole = match simdutf8::compat::from_utf8(&sample) {
            Err(cut) if cut.error_len().is_none() => cut.valid_up_to(),
            _ => sample.len(),
        };
        let decoded = decode(&sample[..whole], declared);
        refuse_binary(&decoded).or_else(|notice| if start == 0 { Err(notice) } else { Ok(()) })?;
        self.encoding = decoded.encoding;
        let bom = Encoding::for_bom(&sample).filter(|_| start == 0);
        Ok((bom.map_or(0, |(_, length)| length as u64), doubt(&decoded)))
    }

    /// The start of the first line after `from`, or the end of the file. No encoding that is read
    /// but UTF-16 uses the bytes of CR and LF inside a character.
    fn line_start_after(&self, from: u64) -> Result<u64, Notice> {
        let (feed, ret): (&[u8], &[u8]) = match self.encoding {
            encoding if encoding == UTF_16LE => (b"\n\0", b"\r\0"),
            encoding if encoding == UTF_16BE => (b"\0\n", b"\0\r"),
            _ => (b"\n", b"\r"),
        };
        let (mut start, mut length, mut bytes) = (from, 1024, Vec::new());
        while start < self.version.size {
            if start - from > MAX_LINE_BYTES {
                return Err(too_large("one of its lines", MAX_LINE_BYTES));
            }
            // One more unit is read than searched, to see whether an LF follows a CR.
            self.read(start..self.version.size.min(start + length + 2), &mut bytes)?;
            let ends = memchr::memchr2_iter(b'\n', b'\r', &bytes).map(|at| at - at % feed.len());
            for at in ends.take_while(|&at| (at as u64) < length) {
                let unit = &bytes[at..];
                if unit.starts_with(feed)
                    || unit.strip_prefix(ret).is_some_and(|next| !next.starts_with(feed))
                {
                    return Ok(start + (at + feed.len()) as u64);
                }
            }
            start += length;
            length = PIECE_BYTES.min(length * 4);
        }
        Ok(self.version.size)
    }

    pub(crate) fn len(&self) -> u64 {
        self.bounds.last().map_or(0, |end| end.text)
    }

    pub(crate) fn break_after(&self, offset: u64) -> u64 {
        let next = self.bounds.get(self.bounds.partition_point(|bound| bound.text < offset));
        next.map_or(self.len(), |bound| bound.text)
    }

    pub(crate) fn slice(&self, range: Range<u64>) -> Result<Slice<'static>, Notice> {
        let first = self.bounds[self.bounds.partition_point(|bound| bound.text <= range.start) - 1];
        let last = self.bounds[self.bounds.partition_point(|bound| bound.text < range.end)];
        let mut bytes = Vec::new();
        self.read(first.source..last.source, &mut bytes)?;
        self.check_unchanged()?;
        let text = decode_as(&bytes, self.encoding).text;
        let (start, end) = ((range.start - first.text) as usize, (range.end - first.text) as usize);
        let wanted = text.get(start..end).filter(|_| text.len() as u64 == last.text - first.text);
        let wanted = wanted.ok_or_else(changed)?.to_owned();
        let first_line = first.line + count_lines(&text[..start]);
        Ok(Slice { start: range.start, first_line, text: wanted.into() })
    }

    fn check_unchanged(&self) -> Result<(), Notice> {
        if Version::of(&self.file)? == self.version { Ok(()) } else { Err(changed()) }
    }

    fn read(&self, range: Range<u64>, bytes: &mut Vec<u8>) -> Result<(), Notice> {
        bytes.resize((range.end - range.start) as usize, 0);
        read_at(&self.file, bytes, range.start).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => changed(),
            _ => unreadable(error),
        })
    }
}

pub(crate) fn count_lines(text: &str) -> u64 {
    memchr::memchr_iter(b'\n', text.as_bytes()).count() as u64
}

fn changed() -> Notice {
    let message = "the file changed while it was read; index again once it is saved";
    Notice::new(Code::SourceChangedDuringRead, message)
}
