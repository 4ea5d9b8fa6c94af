//! Replacing a file so that a reader, or a power cut, finds the old one or the new one and nothing between.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use base::error::{Error, Result};

/// The ending of a file that is still being written.
pub const PARTIAL: &str = ".tune2048-partial";

pub fn replace(path: &Path, contents: &str) -> Result<()> {
    replace_keeping(path, contents, None)
}

/// The old file goes to `previous`, once the new one is safely on the disk.
pub fn replace_keeping(path: &Path, contents: &str, previous: Option<&Path>) -> Result<()> {
    let partial = path.with_file_name(format!(".{}{PARTIAL}", std::process::id()));
    let write = || -> io::Result<()> {
        let mut file = File::create(&partial)?;
        file.write_all(contents.as_bytes())?;
        file.sync_all()?;
        if let Some(previous) = previous.filter(|_| path.exists()) {
            fs::rename(path, previous)?;
        }
        fs::rename(&partial, path)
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
