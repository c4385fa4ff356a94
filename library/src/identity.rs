//! Tells whether a path still names the file or folder that it named before.

use std::io;
use std::path::Path;
use std::time::SystemTime;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Identity {
    created: Option<SystemTime>,
    #[cfg(unix)]
    device_and_inode: (u64, u64),
}

impl Identity {
    pub fn of(path: &Path) -> io::Result<Self> {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;

        let metadata = path.metadata()?;
        Ok(Self {
            created: metadata.created().ok(),
            #[cfg(unix)]
            device_and_inode: (metadata.dev(), metadata.ino()),
        })
    }

    /// Leaves out the device, whose number may change when it is mounted again.
    pub fn lasting(self) -> String {
        let created =
            self.created.and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
        #[cfg(unix)]
        let inode = self.device_and_inode.1;
        #[cfg(not(unix))]
        let inode = 0;
        format!("{inode} {}", created.unwrap_or_default().as_nanos())
    }
}
