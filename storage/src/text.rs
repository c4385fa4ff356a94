//! Reads the files' decoded text back from its blocks.

use std::ops::{Deref, Range};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::file::index_at;
use crate::pack::unpack_text;
use crate::{Block, FileDetail, FileEntry, Snapshot, StorageError, cache};

/// A pass over more passages than this is long.
const MANY_PASSAGES: usize = 1_000;
const BYTES_PER_PASSAGE: u64 = 2_200;

/// A piece of a file's decoded text.
#[derive(Clone, Default)]
pub struct StoredText {
    block: Arc<String>,
    range: Range<usize>,
}

impl Deref for StoredText {
    type Target = str;

    fn deref(&self) -> &str {
        &self.block[self.range.clone()]
    }
}

/// Whether what is read goes through the cache.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keeping {
    /// Every block that is read.
    All,
    /// None of them.
    Nothing,
}

impl Keeping {
    /// Filling the cache doubles the time of a long pass. That is repaid only if it all fits, and
    /// if the process goes on to make others, as one that has made a first is likely to.
    pub fn for_pass(passages: usize) -> Self {
        static HAS_MADE_ONE: AtomicBool = AtomicBool::new(false);
        let fits = || passages as u64 * BYTES_PER_PASSAGE <= cache::capacity();
        let keeps = passages <= MANY_PASSAGES || HAS_MADE_ONE.swap(true, Relaxed) && fits();
        if keeps { Self::All } else { Self::Nothing }
    }
}

/// A reader of stored text. It holds on to the last block, which the next passage is often in too.
pub struct TextReader<'a> {
    snapshot: &'a Snapshot,
    keeping: Keeping,
    last: Option<(Block, Arc<String>)>,
}

impl<'a> TextReader<'a> {
    /// A reader of one snapshot's text.
    pub fn new(snapshot: &'a Snapshot, keeping: Keeping) -> Self {
        Self { snapshot, keeping, last: None }
    }

    /// The layout of a file's text.
    pub fn detail(&self, file: &FileEntry) -> Result<Arc<FileDetail>, StorageError> {
        // That of a long file is too costly to decode for each stretch of it.
        match self.keeping == Keeping::Nothing && file.stamp.size < 64 << 10 {
            true => self.snapshot.uncached_detail(file).map(Arc::new),
            false => self.snapshot.detail(file),
        }
    }

    /// `range` must fall on character boundaries. Within one passage nothing is copied.
    pub fn text(
        &mut self,
        detail: &FileDetail,
        range: Range<u64>,
    ) -> Result<StoredText, StorageError> {
        let Some(first) = index_at(&detail.blocks, range.start).filter(|_| !range.is_empty())
        else {
            return Ok(StoredText::default());
        };
        let mut piece = |&(start, block): &(u64, Block)| {
            let block = self.block(block)?;
            let end = block.len().min((range.end - start) as usize);
            Ok(StoredText { range: range.start.saturating_sub(start) as usize..end, block })
        };
        if range.end <= detail.range_of(&detail.blocks, first).end {
            return piece(&detail.blocks[first]);
        }
        let mut joined =
            String::with_capacity((range.end.min(detail.length) - range.start) as usize);
        for block in detail.blocks[first..].iter().take_while(|block| block.0 < range.end) {
            joined.push_str(&piece(block)?);
        }
        Ok(StoredText { range: 0..joined.len(), block: joined.into() })
    }

    fn block(&mut self, block: Block) -> Result<Arc<String>, StorageError> {
        if let Some((_, text)) = self.last.as_ref().filter(|last| last.0 == block) {
            return Ok(text.clone());
        }
        let unpack = || unpack_text(&self.snapshot.read_block(block)?);
        let text = match self.keeping {
            Keeping::All => self.snapshot.cached(block.key(), || {
                let text = unpack()?;
                let bytes = text.len();
                Ok((text, bytes))
            })?,
            Keeping::Nothing => self.snapshot.ask_guard().and_then(|()| unpack())?.into(),
        };
        self.last = Some((block, text.clone()));
        Ok(text)
    }
}
