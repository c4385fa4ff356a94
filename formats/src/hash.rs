//! The hash of a source's bytes. It is the same for every format, so that a file can be known as
//! unchanged without being parsed.

use std::fs::File;
use std::io;

use inkdex_text::Notice;
use rayon::prelude::*;

use crate::source::{read_at, unreadable};

/// A longer source is hashed in pieces of this size, side by side.
const PIECE_BYTES: usize = 1 << 20;

/// The hash of a source that is held in memory.
pub(crate) fn of_bytes(bytes: &[u8]) -> [u8; 32] {
    joined(bytes.chunks(PIECE_BYTES).map(blake3::hash))
}

/// The hash of a file's first `size` bytes.
pub(crate) fn of_file(file: &File, size: u64) -> Result<[u8; 32], Notice> {
    let starts = (0..size.div_ceil(PIECE_BYTES as u64) as usize).into_par_iter();
    let pieces = starts.map_init(Vec::new, |bytes, piece| {
        let start = piece as u64 * PIECE_BYTES as u64;
        bytes.resize((size - start).min(PIECE_BYTES as u64) as usize, 0);
        read_at(file, bytes, start).map(|()| blake3::hash(bytes))
    });
    Ok(joined(pieces.collect::<io::Result<Vec<_>>>().map_err(unreadable)?))
}

fn joined(pieces: impl IntoIterator<Item = blake3::Hash>) -> [u8; 32] {
    let join =
        |all: blake3::Hash, next: blake3::Hash| blake3::keyed_hash(all.as_bytes(), next.as_bytes());
    pieces.into_iter().reduce(join).map_or([0; 32], Into::into)
}
