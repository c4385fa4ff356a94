//! Whether another program has a file open for writing, or is about to.
//!
//! An editor that opened a note just before it was replaced would save into a file that no longer
//! has a name. Linux's leases close that gap: none is granted on a file that is open for writing,
//! and while one is held, whoever opens the file to write waits for the holder.

use std::fs::File;
use std::io::{self, Read};
use std::time::{Duration, Instant};

/// A save takes less. A program that has the file open for longer is taken to keep it open.
const PATIENCE: Duration = Duration::from_millis(200);

/// What is known of the other programs that write to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub enum Writers {
    /// There are none, and any that come will wait until the lease is dropped.
    None,
    /// One has the file open.
    Some,
    /// The system, the file system or the file's owner allows no lease.
    Unknown,
}

/// A file that is open for reading, with a lease on it if one can be had.
pub struct Lease {
    pub file: File,
    pub writers: Writers,
}

impl Lease {
    /// Waits for a save that is under way.
    pub fn take(file: File) -> Self {
        let deadline = Instant::now() + PATIENCE;
        loop {
            match system::request(&file) {
                Writers::Some if Instant::now() < deadline => std::thread::sleep(PATIENCE / 200),
                writers => return Self { file, writers },
            }
        }
    }

    pub fn read(&mut self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.file.read_to_end(&mut bytes).map(|_| bytes)
    }

    /// Whether a program is waiting to open the file for writing.
    pub fn is_wanted(&self) -> bool {
        self.writers == Writers::None && system::is_breaking(&self.file)
    }
}

#[cfg(target_os = "linux")]
mod system {
    use std::fs::File;
    use std::io::{self, ErrorKind};
    use std::os::fd::AsRawFd;

    use libc::{F_GETLEASE, F_RDLCK, F_SETLEASE, SIGURG, c_int};

    use super::Writers;

    const F_SETSIG: c_int = 10;
    /// NFS, CIFS and SMB2, which refuse a lease in the words that elsewhere mean "it is open".
    const NETWORK_FILE_SYSTEMS: [u32; 3] = [0x6969, 0xff53_4d42, 0xfe53_4d42];

    pub fn request(file: &File) -> Writers {
        let is_remote = || {
            rustix::fs::fstatfs(file)
                .is_ok_and(|system| NETWORK_FILE_SYSTEMS.contains(&(system.f_type as u32)))
        };
        // The holder is told of a waiting writer by a signal. SIGIO, the default, would kill it.
        match control(file, F_SETSIG, SIGURG).and_then(|_| control(file, F_SETLEASE, F_RDLCK)) {
            Ok(_) => Writers::None,
            Err(error) if error.kind() == ErrorKind::WouldBlock && !is_remote() => Writers::Some,
            Err(_) => Writers::Unknown,
        }
    }

    pub fn is_breaking(file: &File) -> bool {
        control(file, F_GETLEASE, 0).is_ok_and(|kind| kind != F_RDLCK)
    }

    /// Neither the standard library nor rustix has a call for leases.
    #[allow(unsafe_code)]
    fn control(file: &File, command: c_int, argument: c_int) -> io::Result<c_int> {
        // SAFETY: the descriptor is open, and these commands take an integer and touch no memory.
        match unsafe { libc::fcntl(file.as_raw_fd(), command, argument) } {
            -1 => Err(io::Error::last_os_error()),
            answer => Ok(answer),
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    pub fn request(_: &std::fs::File) -> super::Writers {
        super::Writers::Unknown
    }

    pub fn is_breaking(_: &std::fs::File) -> bool {
        false
    }
}
