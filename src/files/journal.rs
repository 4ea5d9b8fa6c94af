//! Games finished since the last checkpoint. A resume plays the same batches again, and finds their games here.

use std::collections::HashMap;
use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::PathBuf;

use base::error::{Error, Result};
use tuner::Outcome;

/// One line of the file: a batch's fingerprint, and games by their index in it.
type Line = (u64, Vec<(usize, Outcome)>);

pub struct Journal {
    path: PathBuf,
    saved: HashMap<u64, Vec<(usize, Outcome)>>,
    unsaved: Vec<Line>,
}

impl Journal {
    /// A line that cannot be read costs only its games.
    pub fn open(path: PathBuf) -> Self {
        let mut saved: HashMap<_, Vec<_>> = HashMap::new();
        let bytes = fs::read(&path).unwrap_or_default();
        for (batch, games) in
            bytes.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice::<Line>(line).ok())
        {
            saved.entry(batch).or_default().extend(games);
        }
        Self { path, saved, unsaved: Vec::new() }
    }

    pub fn recall(&mut self, batch: u64) -> Vec<(usize, Outcome)> {
        self.saved.remove(&batch).unwrap_or_default()
    }

    pub fn note(&mut self, batch: u64, games: Vec<(usize, Outcome)>) {
        if !games.is_empty() {
            self.unsaved.push((batch, games));
        }
    }

    pub fn save(&mut self) -> Result<()> {
        if self.unsaved.is_empty() {
            return Ok(());
        }
        // Each line begins with its break, which parts it from a torn one before it.
        let text: String = self.unsaved.drain(..).map(|line| format!("\n{}", serde_json::json!(line))).collect();
        let file = OpenOptions::new().append(true).create(true).open(&self.path);
        let written = file.and_then(|mut file| file.write_all(text.as_bytes()).and_then(|()| file.sync_data()));
        written.map_err(|error| Error::writing(&self.path, &error))
    }

    pub fn discard(&mut self) {
        self.saved.clear();
        self.clear();
    }

    /// For when a checkpoint has taken these games in.
    pub fn clear(&mut self) {
        self.unsaved.clear();
        if self.saved.is_empty() {
            let _ = fs::remove_file(&self.path);
        }
    }
}
