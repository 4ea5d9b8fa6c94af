//! What this user has done before: the code that they have named, and the files that their exports have written.
//!
//! It lies in the user's own data folder, and not beside a run, so no file from somebody else can add to it.

use std::path::PathBuf;

use base::error::{Error, Result};
use sha2::{Digest, Sha256};

use super::atomic;
use crate::system::fs;

/// One folder of the ledger. It has a file for each entry, so that commands that run at once need no lock.
pub struct Ledger(pub &'static str);

/// In hex. Nobody can make up other parts that have the same one.
pub fn digest(parts: &[&[u8]]) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Ledger {
    /// `key` is a [`digest`].
    pub fn get(&self, key: &str) -> Option<String> {
        fs::read_to_string(self.folder().ok()?.join(key)).ok()
    }

    pub fn put(&self, key: &str, entry: &str) -> Result<()> {
        if self.get(key).as_deref() == Some(entry) {
            return Ok(());
        }
        let folder = self.folder()?;
        fs::create_dir_all(&folder).map_err(|error| Error::writing(&folder, &error))?;
        atomic::replace(&folder.join(key), entry)
    }

    fn folder(&self) -> Result<PathBuf> {
        Ok(super::folders::data()?.join(self.0))
    }
}
