//! Decoded blobs, shared by every index in the process under one limit. No result is cached.

use std::any::Any;
use std::sync::{Arc, LazyLock};

use parking_lot::Mutex;
use quick_cache::Weighter;
use quick_cache::sync::Cache;

use crate::{BlobId, Catalog, StorageError};

/// The cache has the most less what is [`Reserved`], but never under the least.
const MOST_BYTES: u64 = 192 << 20;
const LEAST_BYTES: u64 = 96 << 20;
/// What a catalog holds.
const BYTES_PER_FILE: usize = 330;
const BYTES_PER_PASSAGE: usize = 6;
/// How much the cache may grow between sweeps, and how much more for each file that a sweep visits.
const SWEEP_BYTES: u64 = 2 << 20;
const SWEEP_BYTES_PER_FILE: u64 = 256;
/// A query that began in an earlier epoch may still add to the cache.
const EPOCHS_SWEPT: usize = 4;

/// Where in a blob a block starts, and its length; zeros for a whole blob.
pub(crate) type Extent = (u16, u32);
/// An index's epoch, one of its blobs, and a block that starts there.
type Key = (i64, BlobId, Extent);
type Weighed = (Arc<dyn Any + Send + Sync>, usize);

#[derive(Clone)]
struct BySize;

impl Weighter<Key, Weighed> for BySize {
    fn weight(&self, _: &Key, value: &Weighed) -> u64 {
        value.1 as u64 + 128
    }
}

static CACHE: LazyLock<Cache<Key, Weighed, BySize>> = LazyLock::new(|| {
    // Few shards, so that the passage table of a huge file fits in one.
    let options = quick_cache::OptionsBuilder::new()
        .shards(2)
        .estimated_items_capacity(16_000)
        .weight_capacity(MOST_BYTES)
        .build();
    match options {
        Ok(options) => Cache::with_options(options, BySize, Default::default(), Default::default()),
        Err(_) => Cache::with_weighter(16_000, MOST_BYTES, BySize),
    }
});
static RESERVED: Mutex<u64> = Mutex::new(0);

pub(crate) fn capacity() -> u64 {
    CACHE.capacity()
}

/// Memory that a build, a merge or a catalog needs. The cache does without it until this is dropped.
#[derive(Default)]
pub struct Reserved(u64);

impl Reserved {
    /// Takes this many bytes from the cache's allowance, until it is dropped.
    pub fn new(bytes: usize) -> Self {
        let mut reserved = Self::default();
        reserved.resize(bytes);
        reserved
    }

    fn resize(&mut self, bytes: usize) {
        let mut total = RESERVED.lock();
        (*total, self.0) = (*total - self.0 + bytes as u64, bytes as u64);
        CACHE.set_capacity(MOST_BYTES.saturating_sub(*total).max(LEAST_BYTES));
    }
}

impl Drop for Reserved {
    fn drop(&mut self) {
        self.resize(0);
    }
}

/// `load` returns the value and the bytes that it takes.
pub(crate) fn get_or_load<T: Any + Send + Sync>(
    key: Key,
    load: impl FnOnce() -> Result<(T, usize), StorageError>,
) -> Result<Arc<T>, StorageError> {
    if let Some(value) = CACHE.get(&key).and_then(|cached| cached.0.downcast().ok()) {
        return Ok(value);
    }
    let (value, bytes) = load()?;
    let value = Arc::new(value);
    CACHE.insert(key, (value.clone(), bytes));
    Ok(value)
}

/// Drops what one index's edits have made unreachable. Left alone, that would fill the cache to
/// its limit however small the work.
#[derive(Default)]
pub(crate) struct Sweeper {
    /// The latest last.
    epochs: Vec<i64>,
    weight: u64,
    catalog: Reserved,
}

impl Sweeper {
    pub fn follow(&mut self, catalog: &Catalog) {
        let (epoch, files) = (catalog.state.epoch, catalog.files().len());
        self.catalog.resize(files * BYTES_PER_FILE + catalog.lengths().len() * BYTES_PER_PASSAGE);
        let is_rebuilt = self.epochs.last().is_some_and(|&last| last != epoch);
        if self.epochs.is_empty() || is_rebuilt {
            self.epochs.push(epoch);
            self.epochs.drain(..self.epochs.len().saturating_sub(EPOCHS_SWEPT));
        }
        let allowance = SWEEP_BYTES + SWEEP_BYTES_PER_FILE * files as u64;
        if is_rebuilt || CACHE.weight() > self.weight + allowance {
            let used = catalog.blobs();
            let is_used = |id: i64| {
                used.get(used.partition_point(|ids| ids.end <= id))
                    .is_some_and(|ids| ids.contains(&id))
            };
            CACHE.retain(|key, _| {
                if key.0 == epoch { is_used(key.1.0) } else { !self.epochs.contains(&key.0) }
            });
            self.weight = CACHE.weight();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cache_gives_way_to_a_reservation_and_grows_again() {
        let fill = || {
            for row in 0..400 {
                get_or_load((-1, BlobId(row), (0, 0)), || Ok(((), 1 << 20))).unwrap();
            }
            CACHE.weight()
        };
        assert!(fill() > LEAST_BYTES * 3 / 2);
        let reserved = Reserved::new(1 << 30);
        assert!(CACHE.weight() <= LEAST_BYTES);
        assert!((LEAST_BYTES / 2..=LEAST_BYTES).contains(&fill()));
        drop(reserved);
        assert!(fill() > LEAST_BYTES * 3 / 2);
    }
}
