//! Tells whether other machines see a folder.
//!
//! An index does not belong in one that they do: it holds the work's text, its locks do not reach
//! them, and a sync program can damage a database that is open.

use std::io;
use std::path::Path;

/// What Syncthing, Dropbox, Resilio Sync and ownCloud leave at the top of a folder that they sync.
const SYNC_MARKS: [&str; 4] = [".stfolder", ".dropbox.cache", ".sync/ID", ".owncloudsync.log"];

/// What sync programs call their folders. An account's name may follow, as in `OneDrive - Work`.
const SYNC_FOLDERS: [&str; 9] = [
    "Dropbox",
    "OneDrive",
    "iCloudDrive",
    "iCloud Drive",
    "Google Drive",
    "My Drive",
    "Nextcloud",
    "Nutstore Files",
    "我的坚果云",
];

/// Whether a real path is on a network share, or in a folder that a sync program keeps.
pub(crate) fn is_shared(folder: &Path) -> bool {
    folder.ancestors().any(is_synced) || is_on_network(folder).unwrap_or(false)
}

fn is_synced(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let is_account = |rest: &str| {
        rest.is_empty() || [" - ", " (", "-"].iter().any(|mark| rest.starts_with(mark))
    };
    SYNC_FOLDERS.iter().filter_map(|known| name.strip_prefix(known)).any(is_account)
        || SYNC_MARKS.iter().any(|mark| folder.join(mark).exists())
        // The folder of this name, in a home folder, holds Dropbox's settings.
        || folder.join(".dropbox").is_file()
        || is_synced_by_macos(folder)
}

/// macOS keeps every provider's files in two folders, and can add Desktop and Documents to iCloud.
fn is_synced_by_macos(folder: &Path) -> bool {
    let is_in_icloud = |name: &str| {
        let twin = Path::new("Library/Mobile Documents/com~apple~CloudDocs").join(name);
        folder.ends_with(name) && folder.with_file_name(twin).exists()
    };
    ["Library/CloudStorage", "Library/Mobile Documents"].iter().any(|end| folder.ends_with(end))
        || ["Desktop", "Documents"].into_iter().any(is_in_icloud)
}

/// Goes by the type of the mount. An unknown type is not taken for a share: it may be an encrypted
/// folder, whose text must not be copied out of it.
#[cfg(target_os = "linux")]
pub(crate) fn is_on_network(folder: &Path) -> io::Result<bool> {
    const TYPES: [&str; 17] = [
        "nfs",
        "nfs4",
        "cifs",
        "smb3",
        "afs",
        "ceph",
        "9p",
        "virtiofs",
        "vboxsf",
        "lustre",
        "fuse.glusterfs",
        "fuse.sshfs",
        "fuse.rclone",
        "fuse.gvfsd-fuse",
        "fuse.kio-fuse",
        "fuse.s3fs",
        "fuse.onedriver",
    ];
    let mounts = std::fs::read("/proc/self/mounts")?;
    Ok(mount_type(&String::from_utf8_lossy(&mounts), folder)
        .is_some_and(|kind| TYPES.contains(&kind)))
}

/// The type of the deepest mount that holds `folder`; of two at one place, the later.
#[cfg(target_os = "linux")]
fn mount_type<'a>(mounts: &'a str, folder: &Path) -> Option<&'a str> {
    let holding = mounts.lines().filter_map(|line| {
        let mut fields = line.split(' ').skip(1);
        let (place, kind) = (fields.next()?.replace(r"\040", " "), fields.next()?);
        folder.starts_with(&place).then_some((place.len(), kind))
    });
    holding.max_by_key(|&(depth, _)| depth).map(|(_, kind)| kind)
}

/// Goes by the mount's own word.
#[cfg(target_os = "macos")]
pub(crate) fn is_on_network(folder: &Path) -> io::Result<bool> {
    const MNT_LOCAL: u32 = 0x1000;
    Ok(rustix::fs::statfs(folder)?.f_flags & MNT_LOCAL == 0)
}

/// On Windows a share, also one mapped to a drive letter, resolves to this form.
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub(crate) fn is_on_network(folder: &Path) -> io::Result<bool> {
    Ok(folder.canonicalize()?.to_string_lossy().starts_with(r"\\?\UNC\"))
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_folder_has_the_type_of_its_deepest_mount() {
        let mounts = "/dev/sda1 / ext4 rw 0 0\nsystemd-1 /mnt/our\\040books autofs rw 0 0\n\
            //nas/books /mnt/our\\040books cifs rw 0 0\ntmpfs /mnt/our\\040books/scratch tmpfs rw 0 0\n";
        for (folder, kind) in [
            ("/mnt/our books/tides", "cifs"),
            ("/mnt/our books/scratch/a", "tmpfs"),
            ("/mnt/our bookshelf", "ext4"),
        ] {
            assert_eq!(mount_type(mounts, Path::new(folder)), Some(kind), "{folder}");
        }
    }
}
