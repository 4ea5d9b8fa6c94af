//! Keeps a second tuner out of a run's folder, and a tuner out of a folder that is no longer its own.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use base::error::{Error, Result};

use crate::system::fs::{self, File, TryLockError};
use crate::system::shell::shell_word;
use crate::system::{atomic, clock};

/// An empty file. The operating system holds the lock on it, and lets go however the process ends.
pub(super) const LOCK: &str = ".lock";

/// Holds a number that only the tuner that came last knows. A lock follows a folder that is moved, and this does not.
pub(super) const OWNER: &str = ".owner";

/// An empty file that asks the tuner to save and stop.
pub(super) const STOP: &str = ".stop";

pub struct Lock {
    _file: File,
    folder: PathBuf,
    token: String,
    /// Set where the file system has no locks.
    pub warning: Option<String>,
}

impl Lock {
    pub fn take(folder: &Path) -> Result<Self> {
        let path = folder.join(LOCK);
        let open = || File::options().create(true).write(true).truncate(false).open(&path);
        let file = fs::create_dir_all(folder).and_then(|()| open()).map_err(|error| Error::writing(folder, &error))?;
        let warning = judge(try_lock(&file), folder)?;

        let leftovers = fs::read_dir(folder).into_iter().flatten().flatten();
        for entry in leftovers.filter(|entry| entry.file_name().to_string_lossy().ends_with(atomic::PARTIAL)) {
            let _ = fs::remove_file(entry.path());
        }
        // It was meant for an earlier tuner.
        let _ = fs::remove_file(folder.join(STOP));
        let token = format!("{:016x}", atomic::writer());
        fs::write(folder.join(OWNER), &token).map_err(|error| Error::writing(folder, &error))?;
        Ok(Self { _file: file, folder: folder.to_owned(), token, warning })
    }

    /// To be asked before each write.
    pub fn check(&self) -> Result<()> {
        let is_lost = match fs::read(self.folder.join(OWNER)) {
            Ok(found) => found != self.token.as_bytes(),
            // Any other trouble will show in the write itself.
            Err(error) => error.kind() == ErrorKind::NotFound,
        };
        if !is_lost {
            return Ok(());
        }
        let message =
            format!("{} was moved, removed or taken over, so this tuner stops writing there", self.folder.display());
        Err(Error::failure(message).help("go on with the run where it is now: tune2048 tune --out FOLDER"))
    }
}

/// A reader that asks whether the run is going holds the lock for an instant, so a refusal is tried again.
fn try_lock(file: &File) -> Result<(), TryLockError> {
    for pause in [20, 40, 60] {
        if file.try_lock().is_ok() {
            return Ok(());
        }
        clock::pause(Duration::from_millis(pause));
    }
    file.try_lock()
}

/// Whether the run may go on after this attempt, and with what warning.
fn judge(attempt: Result<(), TryLockError>, folder: &Path) -> Result<Option<String>> {
    let cannot_lock = |error: &io::Error| format!("cannot lock {}: {error}", folder.display());
    match attempt {
        Ok(()) => Ok(None),
        Err(TryLockError::WouldBlock) => {
            let help = format!("watch it with `tune2048 log {} --follow`, or choose another --out", shell_word(folder));
            Err(Error::input(format!("another tuner is running in {}", folder.display())).help(help))
        }
        Err(TryLockError::Error(error)) if atomic::is_unsupported(&error) => {
            Ok(Some(format!("{}. If another tuner is running there, it will stop now", cannot_lock(&error))))
        }
        Err(TryLockError::Error(error)) => {
            Err(Error::failure(cannot_lock(&error)).help("try again, or choose an --out on another disk"))
        }
    }
}

pub(super) fn is_held(folder: &Path) -> bool {
    File::open(folder.join(LOCK)).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_that_failed_is_never_silently_taken_as_held() {
        let after = |kind: ErrorKind| judge(Err(TryLockError::Error(kind.into())), Path::new("run"));
        assert!(after(ErrorKind::Unsupported).unwrap().unwrap().starts_with("cannot lock run"));
        assert!(after(ErrorKind::TimedOut).unwrap_err().to_string().starts_with("cannot lock run"));
    }
}
