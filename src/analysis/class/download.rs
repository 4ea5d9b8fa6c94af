//! The files of a folder or a zip, read within limits. No name in it can lead outside.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use zip::ZipArchive;

use crate::agent::belongings::{MOST_BYTES, MOST_FILES, is_clutter, too_large};

const MOST_ENTRIES: usize = 200_000;
/// A student's zip may hold another, but not without end.
const MOST_NESTED_ZIPS: usize = 2;

pub struct Download {
    pub entries: Vec<Entry>,
    zip: Option<ZipArchive<File>>,
}

#[derive(Clone)]
pub struct Entry {
    /// Its folders and its name.
    pub parts: Vec<String>,
    /// `None` for a folder.
    pub place: Option<Place>,
}

#[derive(Clone)]
pub enum Place {
    OnDisk(PathBuf),
    InZip(usize),
}

/// One student's files, by the paths that the student gave them.
#[derive(Default)]
pub struct HandIn {
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    bytes: u64,
}

pub fn is_zip(path: impl AsRef<Path>) -> bool {
    path.as_ref().extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip"))
}

impl Download {
    pub fn open(path: &Path) -> Result<Self> {
        let mut download = Self { entries: Vec::new(), zip: None };
        if path.is_dir() {
            download.list(path, &[])?;
        } else {
            let file = File::open(path).map_err(|error| Error::reading(path, &error))?;
            let mut zip = ZipArchive::new(file).map_err(|error| damaged(path, error))?;
            download.entries = entries_of(&mut zip);
            download.zip = Some(zip);
        }
        if download.entries.len() > MOST_ENTRIES {
            let error = Error::input(format!("{} has over {MOST_ENTRIES} files", path.display()));
            return Err(error.help("name the folder or the zip that holds only the hand-ins"));
        }
        Ok(download)
    }

    /// A link at the top is the teacher's. One below it could lead to anybody's files.
    fn list(&mut self, folder: &Path, above: &[String]) -> Result<()> {
        let listing = match fs::read_dir(folder) {
            Err(error) if above.is_empty() => return Err(Error::reading(folder, &error)),
            listing => listing.into_iter().flatten().flatten(),
        };
        for entry in listing {
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
            let is_ours = above.is_empty() && path.join(".league").exists();
            if is_clutter(&name)
                || is_ours
                || path.is_symlink() && !above.is_empty()
                || self.entries.len() > MOST_ENTRIES
            {
                continue;
            }
            let parts = [above, &[name]].concat();
            self.entries
                .push(Entry { parts: parts.clone(), place: path.is_file().then(|| Place::OnDisk(path.clone())) });
            if path.is_dir() {
                self.list(&path, &parts)?;
            }
        }
        Ok(())
    }

    pub fn read_into(&mut self, hand_in: &mut HandIn, path: PathBuf, place: &Place) -> Result<()> {
        let bytes = match (place, &mut self.zip) {
            (Place::OnDisk(file), _) => {
                hand_in.read(File::open(file).map_err(|error| Error::reading(file, &error))?, &path)
            }
            (Place::InZip(at), Some(zip)) => {
                hand_in.read(zip.by_index(*at).map_err(|error| damaged(&path, error))?, &path)
            }
            (Place::InZip(_), None) => unreachable!("only a zip has such entries"),
        }?;
        hand_in.add(path, bytes, MOST_NESTED_ZIPS)
    }
}

impl HandIn {
    /// What a zip says of its sizes is not trusted.
    fn read(&mut self, file: impl Read, path: &Path) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        file.take(MOST_BYTES + 1 - self.bytes).read_to_end(&mut bytes).map_err(|error| damaged(path, error))?;
        self.bytes += bytes.len() as u64;
        if self.bytes > MOST_BYTES || self.files.len() >= MOST_FILES {
            Err(too_large("the hand-in"))
        } else {
            Ok(bytes)
        }
    }

    /// A zip's files go into a folder of its name. It stays too, as the agent may read it.
    fn add(&mut self, path: PathBuf, bytes: Vec<u8>, nesting: usize) -> Result<()> {
        if is_zip(&path)
            && nesting > 0
            && let Ok(mut zip) = ZipArchive::new(Cursor::new(&bytes))
        {
            for Entry { parts, place } in entries_of(&mut zip) {
                let Some(Place::InZip(index)) = place else { continue };
                let inner = path.with_extension("").join(PathBuf::from_iter(parts));
                let bytes = self.read(zip.by_index(index).map_err(|error| damaged(&inner, error))?, &inner)?;
                self.add(inner, bytes, nesting - 1)?;
            }
        }
        self.files.insert(path, bytes);
        Ok(())
    }

    pub fn write(&self, folder: &Path) -> io::Result<()> {
        self.files.iter().try_for_each(|(path, bytes)| {
            let file = folder.join(path);
            file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(file, bytes))
        })
    }
}

/// `..` is among the clutter, and a drive's colon is replaced.
fn entries_of(zip: &mut ZipArchive<impl Read + Seek>) -> Vec<Entry> {
    let count = zip.len();
    let entry = |index| {
        let file = zip.by_index_raw(index).ok().filter(|file| !file.is_symlink())?;
        // macOS writes UTF-8 without saying so.
        let name = str::from_utf8(file.name_raw()).map(Into::into).or_else(|_| file.name()).ok()?;
        let parts = name.split(['/', '\\']).filter(|part| !["", "."].contains(part));
        let parts: Vec<String> = parts.map(|part| part.replace([':', '\0'], "_")).collect();
        let is_plain = !parts.is_empty() && !parts.iter().any(|part| is_clutter(part));
        is_plain.then(|| Entry { parts, place: (!file.is_dir()).then_some(Place::InZip(index)) })
    };
    (0..count).filter_map(entry).collect()
}

fn damaged(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::input(format!("{} cannot be read: {cause}", path.display())).help("download it again, or unpack it yourself")
}
