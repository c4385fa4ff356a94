//! What an update does about an index that it cannot use: it builds another, and says so.

use inkdex_storage::{Index, Notice, StorageError, WriteLock};
use inkdex_text::Code;

use super::{Progress, UpdateError, UpdateReport};

/// Runs `attempt`, which may take the write lock, and again if the index had to be thrown away.
pub(super) fn with_repair(
    index: &Index,
    progress: &Progress,
    attempt: impl Fn(&mut Option<WriteLock>) -> Result<UpdateReport, UpdateError>,
) -> Result<UpdateReport, UpdateError> {
    let (mut lock, mut repair) = (None, None);
    loop {
        match (attempt(&mut lock), &lock) {
            (Ok(mut report), _) => {
                report.repair = repair.or(report.repair);
                report.problems.splice(..0, report.repair.clone());
                return Ok(report);
            }
            // Another process may be mending it, so only a fault seen under the lock counts.
            (Err(UpdateError::Storage(fault)), None) if fault.needs_rebuild() => {
                lock = Some(progress.lock(index)?);
            }
            (Err(UpdateError::Storage(fault)), Some(lock))
                if fault.needs_rebuild() && repair.is_none() =>
            {
                index.discard(lock)?;
                repair = Some(rebuilt(&fault));
            }
            (Err(error @ UpdateError::Storage(StorageError::DiskFull)), Some(lock)) => {
                // Worth less than the space that everything else on the disk now lacks.
                _ = index.drop_draft(lock);
                return Err(error);
            }
            (Err(error), _) => return Err(error),
        }
    }
}

pub(super) fn rebuilt(fault: &StorageError) -> Notice {
    let code = match fault {
        StorageError::OtherVersion => Code::IndexSchemaRebuilt,
        _ => Code::IndexRebuilt,
    };
    Notice::new(code, format!("{fault}; it was built again from the sources, and nothing is lost"))
}
