//! Replacing a file so that a reader, or a power cut, finds the old one or the new one and nothing between.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::time::Duration;

use base::error::{Error, Result};

use crate::system::fs::{self, File, Lookup};

/// The ending of a file that is still being written.
pub const PARTIAL: &str = ".tune2048-partial";

/// Differs between all that may write to one folder at once. Web Workers have no process ids, and no random hashes.
pub fn writer() -> u64 {
    let id = if cfg!(target_family = "wasm") { 0 } else { std::process::id() };
    RandomState::new().hash_one((id, super::clock::now(), super::clock::Instant::now()))
}

pub fn replace(path: &Path, contents: &str) -> Result<()> {
    replace_keeping(path, contents, None)
}

/// The old file goes to `previous`, once the new one is safely on the disk.
pub fn replace_keeping(path: &Path, contents: &str, previous: Option<&Path>) -> Result<()> {
    replace_with(path, previous, &mut |file| file.write_all(contents.as_bytes()))
}

/// The same, with whatever `fill` writes.
pub fn replace_with(
    path: &Path,
    previous: Option<&Path>,
    fill: &mut dyn FnMut(&mut File) -> io::Result<()>,
) -> Result<()> {
    let partial = path.with_file_name(format!(".{:x}{PARTIAL}", writer()));
    let mut write = || -> io::Result<()> {
        let mut file = File::create(&partial)?;
        fill(&mut file)?;
        sync(&file)?;
        if let Some(previous) = previous.filter(|_| path.is_there()) {
            rename(path, previous)?;
        }
        rename(&partial, path)
    };
    write().map_err(|error| {
        let _ = fs::remove_file(&partial);
        Error::writing(path, &error)
    })?;
    // Syncing the folder makes the rename last. Windows and some network disks cannot, and need not.
    if let Some(Ok(folder)) = path.parent().map(File::open) {
        let _ = folder.sync_all();
    }
    Ok(())
}

/// A virus scanner may hold a new file for a moment, so a refusal is tried again.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    for pause in [1, 10, 50, 200] {
        match fs::rename(from, to) {
            Err(error) if error.kind() != ErrorKind::NotFound => std::thread::sleep(Duration::from_millis(pause)),
            result => return result,
        }
    }
    fs::rename(from, to)
}

/// Waits until the file is on the disk, where the file system can tell.
pub fn sync(file: &File) -> io::Result<()> {
    file.sync_data().or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

/// Whether the file system lacks the operation, as network shares may lack syncing and locks.
pub fn is_unsupported(error: &io::Error) -> bool {
    #[cfg(unix)]
    let codes =
        [rustix::io::Errno::NOTSUP, rustix::io::Errno::NOTTY, rustix::io::Errno::NOLCK].map(|code| code.raw_os_error());
    // ERROR_INVALID_FUNCTION and ERROR_NOT_SUPPORTED.
    #[cfg(not(unix))]
    let codes = [1, 50];
    matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
        || error.raw_os_error().is_some_and(|code| codes.contains(&code))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_cannot_be_synced_is_no_failure_but_a_full_disk_is() {
        let device = File::create("/dev/null").unwrap();
        assert!(device.sync_data().is_err() && sync(&device).is_ok());
        assert!(!is_unsupported(&ErrorKind::StorageFull.into()));
    }
}
