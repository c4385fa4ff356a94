//! Tells whether a path still names the file or folder that it named before.

use std::io;
use std::path::Path;
use std::time::SystemTime;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Identity {
    created: Option<SystemTime>,
    device: u64,
    inode: u64,
}

impl Identity {
    #[cfg(unix)]
    pub fn of(path: &Path) -> io::Result<Self> {
        use std::os::unix::fs::MetadataExt;

        let metadata = path.metadata()?;
        Ok(Self { created: metadata.created().ok(), device: metadata.dev(), inode: metadata.ino() })
    }

    /// Without the time of creation, which Windows hands on to a new folder of the same name.
    #[cfg(windows)]
    pub fn of(path: &Path) -> io::Result<Self> {
        let file = winapi_util::file::information(winapi_util::Handle::from_path_any(path)?)?;
        Ok(Self { created: None, device: file.volume_serial_number(), inode: file.file_index() })
    }

    /// Leaves out the device, whose number may change when it is mounted again.
    pub fn lasting(self) -> String {
        let created =
            self.created.and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
        format!("{} {}", self.inode, created.unwrap_or_default().as_nanos())
    }
}
