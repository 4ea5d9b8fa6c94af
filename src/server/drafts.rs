//! What is written on the page, as files: `drafts/mine/mine.py`, with its helpers and its settings beside it.
//!
//! Nothing here replaces a text that the page has not seen. Where two tabs have edited one draft, each gets its own.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use base::error::{Error, Result};
use compiler::GridForm;
use players::{Loader, PythonFile, is_python};
use serde::{Deserialize, Serialize};

use crate::player::Disk;
use crate::system::fs::{self, Lookup};
use crate::system::ledger::digest;
use crate::system::text_file::{read_bytes, read_text};
use crate::system::{atomic, confinement};

pub const DRAFTS: &str = "drafts";
const NOTES: &str = "draft.json";
const LONGEST_NAME: usize = 60;

/// What the fields beside the text hold. They stand for `--player`, `--function` and `--grid`.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub search: String,
    pub function: String,
    pub grid: Option<GridForm>,
}

/// The last run that has tuned a draft.
#[derive(Clone, Serialize, Deserialize)]
pub struct TunedBy {
    pub path: PathBuf,
    /// Of the source that it tuned, as another run may since have taken its folder.
    pub digest: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Notes {
    /// The name of the file that is edited.
    pub file: String,
    #[serde(flatten)]
    pub settings: Settings,
    pub run: Option<TunedBy>,
}

pub struct Draft {
    folder: PathBuf,
    pub notes: Notes,
}

/// Each with its name.
pub type Files = Vec<(String, Vec<u8>)>;

/// Held from reading a revision to writing the next.
pub fn turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A name that every system takes for a Python file, however it was typed.
pub fn file_name(typed: &str) -> String {
    format!("{}.py", plain_stem(typed))
}

/// The same, with no ending.
pub fn plain_stem(typed: &str) -> String {
    let typed = typed.trim();
    let stem = if is_python(typed) { &typed[..typed.len() - 3] } else { typed };
    let plain = |letter: char| if letter.is_alphanumeric() || "-_ ()".contains(letter) { letter } else { '_' };
    let stem: String = stem.chars().take(LONGEST_NAME).map(plain).collect();
    Some(stem.trim()).filter(|stem| !stem.is_empty()).unwrap_or("mine").to_owned()
}

/// The first of `NAME`, `NAME-2`, … that is free.
pub fn free_path(folder: &str, name: &str, ending: &str) -> PathBuf {
    let numbered = (2..).map(|number| format!("{name}-{number}"));
    let mut paths = [name.to_owned()].into_iter().chain(numbered).map(|name| format!("{folder}/{name}{ending}").into());
    paths.find(|path: &PathBuf| !path.is_there()).unwrap_or_default()
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    confinement::check(path)?;
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).map_err(|error| Error::writing(folder, &error))?;
    atomic::replace_with(path, None, &mut |file| std::io::Write::write_all(file, bytes))
}

/// What a folder holds, the newest first.
pub fn newest_first(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()).collect();
    paths.sort_by_cached_key(|path| std::cmp::Reverse(fs::metadata(path).and_then(|found| found.modified()).ok()));
    paths
}

impl Draft {
    /// The newest first.
    pub fn all() -> Vec<Self> {
        newest_first(Path::new(DRAFTS)).into_iter().filter_map(|folder| Self::in_folder(folder).ok()).collect()
    }

    pub fn open(path: &Path) -> Result<Self> {
        let folder = path.parent().filter(|folder| folder.parent() == Some(Path::new(DRAFTS)));
        let no_draft = || Error::input(format!("{} is no draft", path.display())).help("choose another in the list");
        Self::in_folder(folder.ok_or_else(no_draft)?.to_owned())
    }

    fn in_folder(folder: PathBuf) -> Result<Self> {
        let path = folder.join(NOTES);
        let notes: Notes = serde_json::from_str(&read_text(&path)?).map_err(|error| {
            Error::input(format!("{} is damaged: {error}", path.display())).help("open the .py file beside it anew")
        })?;
        let draft = Self { folder, notes: Notes { file: file_name(&notes.file), ..notes } };
        fs::metadata(draft.path()).map_err(|error| Error::reading(&draft.path(), &error)).map(|_| draft)
    }

    /// In a new folder. One of the `files` is that of the `notes`.
    pub fn create(notes: Notes, files: &Files) -> Result<Self> {
        let draft = Self { folder: free_path(DRAFTS, notes.file.trim_end_matches(".py"), ""), notes };
        files.iter().try_for_each(|(name, bytes)| write(&draft.folder.join(name), bytes))?;
        draft.save_notes().map(|()| draft)
    }

    pub fn path(&self) -> PathBuf {
        self.folder.join(&self.notes.file)
    }

    pub fn python(&self) -> Result<PythonFile> {
        Disk.read_python(&self.path())
    }

    /// The other Python files of its folder.
    pub fn helpers(&self) -> Result<Files> {
        let paths = newest_first(&self.folder).into_iter().filter(|path| is_python(path) && *path != self.path());
        let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        paths.map(|path| Ok((name(&path), read_bytes(&path)?))).collect()
    }

    /// Changes with everything that can be typed.
    pub fn revision(&self) -> Result<String> {
        let typed = serde_json::to_vec(&(&self.notes.file, &self.notes.settings)).expect("settings are JSON");
        Ok(digest(&[&read_bytes(&self.path())?, &typed]))
    }

    pub fn save_notes(&self) -> Result<()> {
        write(&self.folder.join(NOTES), &serde_json::to_vec_pretty(&self.notes).expect("notes are JSON"))
    }

    /// Saves an edit of `revision`. If the draft is another one by now, the edit becomes a new draft.
    pub fn edit(self, revision: &str, name: &str, source: &str, settings: Settings) -> Result<Self> {
        // A text area knows only one kind of line end.
        let old = self.python()?;
        let source = if old.source.contains("\r\n") { source.replace('\n', "\r\n") } else { source.to_owned() };
        let bytes = old.bytes(old.name(), &source);
        let mut files = self.helpers()?;
        let is_taken = files.iter().any(|(helper, _)| helper.eq_ignore_ascii_case(name));
        let file = if is_taken { self.notes.file.clone() } else { name.to_owned() };
        let edited = Self { folder: self.folder.clone(), notes: Notes { file, settings, ..self.notes.clone() } };

        let is_known = old.source == source && edited.notes.settings == self.notes.settings;
        if !is_known && self.revision()? != revision {
            files.push((edited.notes.file.clone(), bytes));
            return Self::create(edited.notes, &files);
        }
        if edited.path() != self.path() {
            atomic::rename(&self.path(), &edited.path()).map_err(|error| Error::writing(&edited.path(), &error))?;
        }
        edited.save_notes().and_then(|()| write(&edited.path(), &bytes)).map(|()| edited)
    }
}
