//! Blobs: every stored value ends in a checksum of it and its id, so a decoder may trust what it is given.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::StorageError;

pub(crate) struct Blob(pub(crate) Vec<u8>);

impl Blob {
    pub(crate) fn seal(mut bytes: Vec<u8>) -> Self {
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Self(bytes)
    }

    /// Mixes its id into the checksum, so that a sound blob under a spoiled key is noticed too.
    pub(crate) fn bound_to(mut self, id: i64) -> Self {
        if let Some(sum) = self.0.last_chunk_mut() {
            *sum = (u32::from_le_bytes(*sum) ^ id as u32).to_le_bytes();
        }
        self
    }

    pub(crate) fn of(value: &impl Serialize) -> Result<Self, StorageError> {
        Ok(Self::seal(postcard::to_extend(value, Vec::with_capacity(256))?))
    }

    pub(crate) fn copy_of(bytes: &[u8]) -> Self {
        let mut copy = Vec::with_capacity(bytes.len() + size_of::<u32>());
        copy.extend_from_slice(bytes);
        Self::seal(copy)
    }
}

pub(crate) fn unseal(id: i64, sealed: &[u8]) -> Result<&[u8], StorageError> {
    match sealed.split_last_chunk() {
        Some((bytes, sum)) if (crc32fast::hash(bytes) ^ id as u32).to_le_bytes() == *sum => {
            Ok(bytes)
        }
        _ => Err(StorageError::Damaged("a block fails its checksum".into())),
    }
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, StorageError> {
    Ok(postcard::from_bytes(bytes)?)
}

#[inline]
pub(crate) fn put_varint(out: &mut Vec<u8>, mut value: u32) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

/// The bytes of a varint as a little-endian number, and how many they are. It takes no branch.
#[inline]
pub(crate) fn varint_bytes(value: u32) -> (u64, usize) {
    let (value, length) = (u64::from(value), (value | 1).ilog2() as usize / 7 + 1);
    let spread = (0..5).fold(0, |bytes, at| bytes | (value & 0x7F << (7 * at)) << at);
    (spread | 0x8080_8080 >> (8 * (5 - length)), length)
}

#[inline]
pub(crate) fn take_varint(bytes: &[u8], at: &mut usize) -> u32 {
    let (mut value, mut shift) = (0, 0);
    loop {
        let byte = bytes[*at];
        *at += 1;
        value |= u32::from(byte & 0x7F) << shift;
        if byte < 0x80 {
            return value;
        }
        shift += 7;
    }
}
