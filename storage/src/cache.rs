//! Decoded blobs, shared by every index in the process under one limit. No result is cached.

use std::any::Any;
use std::sync::{Arc, LazyLock};

use quick_cache::Weighter;
use quick_cache::sync::Cache;

use crate::{BlobId, StorageError};

const CACHE_BYTES: u64 = 96 << 20;

/// An index's epoch, one of its blobs, and where in that a block starts.
type Key = (i64, BlobId, u16);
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
        .weight_capacity(CACHE_BYTES)
        .build();
    match options {
        Ok(options) => Cache::with_options(options, BySize, Default::default(), Default::default()),
        Err(_) => Cache::with_weighter(16_000, CACHE_BYTES, BySize),
    }
});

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
