//! The part of `std::fs` that we use, on the files that the browser keeps. A folder is there while it holds a file.

use std::ffi::OsString;
pub use std::fs::TryLockError;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::Deserialize;

use super::host;

/// The host's name for a path, as in `runs/quick/best.toml`. The working folder is the root.
fn key(path: impl AsRef<Path>) -> String {
    let mut names = Vec::new();
    for part in path.as_ref().components() {
        match part {
            Component::Normal(name) => names.push(name.to_string_lossy()),
            Component::ParentDir => drop(names.pop()),
            _ => {}
        }
    }
    names.join("/")
}

fn found<T>(answer: Option<T>) -> io::Result<T> {
    answer.ok_or(ErrorKind::NotFound.into())
}

pub fn absolute(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    Ok(Path::new("/").join(key(path)))
}

pub fn read(path: impl AsRef<Path>) -> io::Result<Vec<u8>> {
    found(host::ask_with(&("read", key(path), 0), &[]))
}

pub fn read_to_string(path: impl AsRef<Path>) -> io::Result<String> {
    io::read_to_string(File::open(path)?)
}

pub fn write(path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> io::Result<()> {
    File::create(path)?.write_all(contents.as_ref())
}

pub fn rename(from: impl AsRef<Path>, to: impl AsRef<Path>) -> io::Result<()> {
    metadata(&from).map(|_| host::tell(&("rename", key(from), key(to))))
}

pub fn remove_file(path: impl AsRef<Path>) -> io::Result<()> {
    metadata(&path).map(|_| host::tell(&("remove", key(path))))
}

pub fn create_dir_all(_: impl AsRef<Path>) -> io::Result<()> {
    Ok(())
}

#[derive(Deserialize)]
pub struct Metadata {
    /// A folder has none.
    length: Option<u64>,
    /// In milliseconds since 1970.
    modified: u64,
}

pub fn metadata(path: impl AsRef<Path>) -> io::Result<Metadata> {
    found(host::ask(&("describe", key(path))))
}

impl Metadata {
    pub fn len(&self) -> u64 {
        self.length.unwrap_or(0)
    }

    pub fn is_file(&self) -> bool {
        self.length.is_some()
    }

    pub fn is_dir(&self) -> bool {
        self.length.is_none()
    }

    pub fn modified(&self) -> io::Result<SystemTime> {
        Ok(SystemTime::UNIX_EPOCH + Duration::from_millis(self.modified))
    }
}

pub struct DirEntry(PathBuf);

pub fn read_dir(folder: impl AsRef<Path>) -> io::Result<std::vec::IntoIter<io::Result<DirEntry>>> {
    let names: Vec<String> = found(host::ask(&("list", key(&folder))))?;
    Ok(names.iter().map(|name| Ok(DirEntry(folder.as_ref().join(name)))).collect::<Vec<_>>().into_iter())
}

impl DirEntry {
    pub fn path(&self) -> PathBuf {
        self.0.clone()
    }

    pub fn file_name(&self) -> OsString {
        self.0.file_name().unwrap_or_default().to_owned()
    }

    pub fn metadata(&self) -> io::Result<Metadata> {
        metadata(&self.0)
    }
}

#[derive(Clone, Copy, Default)]
pub struct OpenOptions {
    creates: bool,
    appends: bool,
    truncates: bool,
}

impl OpenOptions {
    pub fn new() -> Self {
        Self::default()
    }

    /// Any file may be written.
    pub fn write(self, _: bool) -> Self {
        self
    }

    pub fn create(self, creates: bool) -> Self {
        Self { creates, ..self }
    }

    pub fn append(self, appends: bool) -> Self {
        Self { appends, ..self }
    }

    pub fn truncate(self, truncates: bool) -> Self {
        Self { truncates, ..self }
    }

    pub fn open(self, path: impl AsRef<Path>) -> io::Result<File> {
        let file = File { key: key(path), place: 0 };
        match file.metadata() {
            Ok(found) if found.is_dir() => Err(ErrorKind::IsADirectory.into()),
            Ok(found) if !self.truncates => Ok(File { place: if self.appends { found.len() } else { 0 }, ..file }),
            Err(error) if !self.creates => Err(error),
            _ => file.set_len(0).map(|()| file),
        }
    }
}

pub struct File {
    key: String,
    place: u64,
}

impl File {
    pub fn options() -> OpenOptions {
        OpenOptions::new()
    }

    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        Self::options().open(path)
    }

    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        Self::options().create(true).truncate(true).open(path)
    }

    pub fn metadata(&self) -> io::Result<Metadata> {
        metadata(&self.key)
    }

    pub fn set_len(&self, length: u64) -> io::Result<()> {
        host::tell(&("cut", &self.key, length));
        Ok(())
    }

    /// The page stores each change as it comes.
    pub fn sync_data(&self) -> io::Result<()> {
        Ok(())
    }

    pub fn sync_all(&self) -> io::Result<()> {
        Ok(())
    }

    /// It is held until the worker's call ends.
    pub fn try_lock(&self) -> Result<(), TryLockError> {
        self.try_lock_shared().map(|()| host::tell(&("lock", &self.key)))
    }

    pub fn try_lock_shared(&self) -> Result<(), TryLockError> {
        if host::ask(&("isLocked", &self.key)) == Some(true) { Err(TryLockError::WouldBlock) } else { Ok(()) }
    }
}

impl Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let end = self.place + buffer.len() as u64;
        let bytes = found(host::ask_with(&("read", &self.key, self.place, end), &[]))?;
        buffer[..bytes.len()].copy_from_slice(&bytes);
        self.place += bytes.len() as u64;
        Ok(bytes.len())
    }
}

impl Write for File {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        host::ask_with(&("write", &self.key, self.place), bytes);
        self.place += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for File {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let place = match to {
            SeekFrom::Start(place) => Some(place),
            SeekFrom::End(offset) => self.metadata()?.len().checked_add_signed(offset),
            SeekFrom::Current(offset) => self.place.checked_add_signed(offset),
        };
        self.place = place.ok_or(ErrorKind::InvalidInput)?;
        Ok(self.place)
    }
}
