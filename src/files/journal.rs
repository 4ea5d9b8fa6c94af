//! Games finished since the last checkpoint. A resume plays the same batches again, and finds their games here.

use std::collections::HashMap;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use tuner::Outcome;

use crate::system::fs::{self, OpenOptions};

/// One line of the file: a batch's fingerprint, and games by their index in it.
type Line = (u64, Vec<(usize, Outcome)>);

pub struct Journal {
    path: PathBuf,
    saved: HashMap<u64, Vec<(usize, Outcome)>>,
    unsaved: Vec<Line>,
    /// Whether the file holds only games of generations that are finished.
    is_stale: bool,
}

impl Journal {
    /// Whether the file there begins as no journal does, however torn.
    pub fn is_foreign(path: &Path) -> bool {
        let mut start = Vec::new();
        let read = fs::File::open(path).and_then(|file| file.take(2).read_to_end(&mut start));
        read.is_ok() && !matches!(start[..], [] | [b'\n'] | [b'\n', b'[' | b'\n'])
    }

    /// A line that cannot be read costs only its games.
    pub fn open(path: PathBuf) -> Self {
        let mut saved: HashMap<_, Vec<_>> = HashMap::new();
        let bytes = fs::read(&path).unwrap_or_default();
        for (batch, games) in
            bytes.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice::<Line>(line).ok())
        {
            saved.entry(batch).or_default().extend(games);
        }
        Self { path, saved, unsaved: Vec::new(), is_stale: false }
    }

    pub fn recall(&mut self, batch: u64) -> Vec<(usize, Outcome)> {
        self.saved.remove(&batch).unwrap_or_default()
    }

    pub fn note(&mut self, batch: u64, games: Vec<(usize, Outcome)>) {
        if !games.is_empty() {
            self.unsaved.push((batch, games));
        }
    }

    /// For when a generation is finished. The file stays until the next save, which follows a checkpoint's.
    pub fn clear(&mut self) {
        self.saved.clear();
        self.unsaved.clear();
        self.is_stale = true;
    }

    pub fn save(&mut self) -> Result<()> {
        if std::mem::take(&mut self.is_stale) {
            self.cut(0);
        }
        if self.unsaved.is_empty() {
            return Ok(());
        }
        let mut text = Vec::new();
        for line in &self.unsaved {
            // Each line begins with its break, which parts it from a torn one before it.
            text.push(b'\n');
            serde_json::to_writer(&mut text, line).expect("a game has no keys but strings");
        }
        let file = OpenOptions::new().append(true).create(true).open(&self.path);
        let written = file.and_then(|mut file| file.write_all(&text).and_then(|()| crate::system::atomic::sync(&file)));
        written.map_err(|error| Error::writing(&self.path, &error))?;
        self.unsaved.clear();
        Ok(())
    }

    pub fn length(&self) -> u64 {
        fs::metadata(&self.path).map_or(0, |metadata| metadata.len())
    }

    /// Forgets the games that were noted since the file had this length.
    pub fn forget_since(&mut self, length: u64) {
        self.unsaved.clear();
        self.cut(length);
    }

    /// If this fails, games stay behind that nobody will ask for.
    fn cut(&self, length: u64) {
        let _ = match length {
            0 => fs::remove_file(&self.path),
            _ => OpenOptions::new().write(true).open(&self.path).and_then(|file| file.set_len(length)),
        };
    }
}
