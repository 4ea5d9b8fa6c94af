//! The one rule for a file that a command writes: it replaces only what the same kind of output wrote.
//!
//! An output is claimed before the work starts, and written whole or not at all when the work is done.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use players::NetworkFile;
use serde::{Deserialize, Serialize};

use crate::player::network_file;
use crate::system::atomic;
use crate::system::ledger::{Ledger, digest};

/// By the file's whole path. A copy of an export, and the file that it was made from, are the user's.
const WRITTEN: Ledger = Ledger("written");

/// No export is longer, and a table or a page shows its kind far sooner.
const MOST_BYTES_READ: u64 = 16 << 20;

#[derive(Clone, Copy)]
pub struct Kind {
    /// As in "a review".
    pub name: &'static str,
    /// Whether a file's text shows that it is of this kind. If it cannot, only the ledger can tell.
    pub shows_in: Option<fn(&str) -> bool>,
    /// Whether the ledger notes each file. Such a file is replaced only as long as nobody has edited it.
    pub is_noted: bool,
}

impl Kind {
    /// A file that is the user's from the start, so that nothing replaces it.
    pub const FOR_EDITING: Self = Self { name: "", shows_in: None, is_noted: false };

    /// A table, a page or a recording.
    pub const fn known_by(name: &'static str, shows_in: fn(&str) -> bool) -> Self {
        Self { name, shows_in: Some(shows_in), is_noted: false }
    }

    /// An export, which may look just like a file of the user's own.
    pub const fn noted(name: &'static str) -> Self {
        Self { name, shows_in: None, is_noted: true }
    }
}

/// What the ledger says of a file.
#[derive(Serialize, Deserialize)]
struct Note {
    kind: String,
    digest: String,
    /// The network of which the file holds a copy, and where that came from.
    network: Option<NetworkFile>,
}

pub struct Output {
    /// As the user has named it.
    path: PathBuf,
    kind: Kind,
    force: bool,
    network: Option<NetworkFile>,
}

impl Output {
    /// With `force`, it may replace anything.
    pub fn new(path: &Path, kind: Kind, force: bool) -> Self {
        Self { path: path.to_owned(), kind, force, network: None }
    }

    /// For an export that holds a copy of this network.
    pub fn holding(self, network: Option<&NetworkFile>) -> Self {
        Self { network: network.cloned(), ..self }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Refuses a place that holds something else, or that cannot be written. It leaves nothing behind.
    pub fn claim(self) -> Result<Self> {
        let failed = |error: io::Error| Error::writing(&self.path, &error);
        if self.path.is_dir() {
            return Err(Error::input(format!("{} is a folder", self.path.display())).help("name a file in it"));
        }
        if self.is_a_stream() {
            return Ok(self);
        }
        self.check()?;
        if self.path.exists() {
            // A rename would replace even a file that the user has made read-only.
            File::options().append(true).open(&self.path).map_err(failed)?;
        }
        self.spool().map(|_| self)
    }

    /// Refuses two outputs of one command that name the same file.
    pub fn check_distinct<'a>(outputs: impl IntoIterator<Item = &'a Self>) -> Result<()> {
        let mut places = Vec::new();
        for output in outputs.into_iter().filter(|output| !output.is_a_stream()) {
            if places.contains(&output.place()) {
                let error = Error::input(format!("{} is named for two outputs", output.path.display()));
                return Err(error.help("give each a name of its own"));
            }
            places.push(output.place());
        }
        Ok(())
    }

    /// A nameless file in which long contents can gather. It is gone once it is closed, also after a kill.
    /// A pipe or a device is its own spool, and so gets the contents as they come.
    pub fn spool(&self) -> Result<File> {
        let opened = match self.is_a_stream() {
            true => File::options().append(true).open(&self.path),
            false => tempfile::tempfile_in(self.place().with_file_name(".")),
        };
        // Only the kind of the error is kept, as its text names the spool.
        opened.map_err(|error| Error::writing(&self.path, &error.kind().into()))
    }

    pub fn write_spool(&self, spool: File) -> Result<()> {
        if self.is_a_stream() { Ok(()) } else { self.write_from(spool) }
    }

    pub fn write(&self, contents: impl AsRef<[u8]>) -> Result<()> {
        self.write_from(io::Cursor::new(contents.as_ref()))
    }

    /// Claims the place and writes it, for an output that takes no time to make.
    /// A file that holds just this already is left alone, whoever wrote it.
    pub fn claim_and_write(self, contents: impl AsRef<[u8]>) -> Result<()> {
        let is_there = !self.is_a_stream() && self.start().is_ok_and(|old| old == contents.as_ref());
        if is_there { Ok(()) } else { self.claim()?.write(contents) }
    }

    pub fn write_from(&self, mut contents: impl Read + Seek) -> Result<()> {
        let mut fill = |file: &mut File| contents.rewind().and_then(|()| io::copy(&mut contents, file)).map(drop);
        if self.is_a_stream() {
            return fill(&mut self.spool()?).map_err(|error| Error::writing(&self.path, &error));
        }
        // The work may have taken all night, and the user may have saved a file here since.
        if let Err(refusal) = self.check() {
            let beside = self.free_name_beside();
            atomic::replace_with(&beside, None, &mut fill)?;
            return Err(refusal.help(format!("it was left as it is, and the new one is {}", beside.display())));
        }
        let permissions = self.path.metadata().map(|old| old.permissions());
        atomic::replace_with(&self.place(), None, &mut |file| {
            // Some disks have no permissions to set.
            permissions.iter().for_each(|old| drop(file.set_permissions(old.clone())));
            fill(file)
        })?;
        self.note();
        Ok(())
    }

    /// Refuses to replace what is there.
    fn check(&self) -> Result<()> {
        if self.force || !self.path.exists() {
            return Ok(());
        }
        let old = self.start().map_err(|error| Error::reading(&self.path, &error))?;
        let name = self.kind.name;
        let shows_its_kind = self.kind.shows_in.is_some_and(|shows_in| shows_in(&String::from_utf8_lossy(&old)));
        let problem = match self.earlier_note() {
            _ if old.is_empty() => return Ok(()),
            Some(note) if note.digest == digest(&[&old]) => match note.network.filter(|kept| self.loses(kept)) {
                Some(network) => {
                    format!("holds the last copy of a network, as {} is gone or has changed", network.file)
                }
                None => return Ok(()),
            },
            _ if shows_its_kind => return Ok(()),
            Some(_) => "has been edited since tune2048 wrote it".to_owned(),
            None if name.is_empty() => "exists already".to_owned(),
            None => format!("exists already, and is not {name} that tune2048 wrote there"),
        };
        Err(Error::input(format!("{} {problem}", self.path.display()))
            .help("it was left as it is: name another file, or add --force to replace it"))
    }

    /// Whether this network would be nowhere once the file is replaced.
    fn loses(&self, kept: &NetworkFile) -> bool {
        let is_written_again = self.network.as_ref().is_some_and(|new| new.checksum == kept.checksum);
        let is_still_at_its_source = network_file::identify(kept.file.clone()).is_ok_and(|found| found == *kept)
            && Path::new(&kept.file).canonicalize().ok() != Some(self.place());
        !is_written_again && !is_still_at_its_source
    }

    fn earlier_note(&self) -> Option<Note> {
        let note: Note = serde_json::from_str(&WRITTEN.get(&self.key())?).ok()?;
        (note.kind == self.kind.name).then_some(note)
    }

    /// If this fails, the next export to this place is refused, and nothing is lost.
    fn note(&self) {
        let Some(Ok(written)) = self.kind.is_noted.then(|| self.start()) else { return };
        let note = Note { kind: self.kind.name.to_owned(), digest: digest(&[&written]), network: self.network.clone() };
        let _ = WRITTEN.put(&self.key(), &serde_json::to_string(&note).expect("a note has only string keys"));
    }

    fn key(&self) -> String {
        digest(&[self.place().as_os_str().as_encoded_bytes()])
    }

    /// Enough of the file to know it by.
    fn start(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        File::open(&self.path)?.take(MOST_BYTES_READ).read_to_end(&mut bytes).map(|_| bytes)
    }

    /// The whole path with its links resolved, so that a link stays a link.
    fn place(&self) -> PathBuf {
        let whole = std::path::absolute(&self.path).unwrap_or(self.path.clone());
        let in_its_folder = || Some(whole.parent()?.canonicalize().ok()?.join(whole.file_name()?));
        whole.canonicalize().ok().or_else(in_its_folder).unwrap_or(whole.clone())
    }

    /// A pipe or a device holds nothing to lose. `/dev/stdout` is one even if the shell has sent it to a file.
    fn is_a_stream(&self) -> bool {
        let is_a_descriptor = ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|name| self.path.starts_with(name));
        is_a_descriptor || fs::metadata(&self.path).is_ok_and(|found| !found.is_file())
    }

    fn free_name_beside(&self) -> PathBuf {
        (2..).map(|number| numbered(&self.path, number)).find(|path| !path.exists()).unwrap_or_default()
    }
}

/// `game.png`, and then `game-2.png`.
pub fn numbered(path: &Path, number: u64) -> PathBuf {
    let ending = path.extension().map(|ending| format!(".{}", ending.to_string_lossy())).unwrap_or_default();
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    if number == 1 { path.to_owned() } else { path.with_file_name(format!("{stem}-{number}{ending}")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_appears_during_the_work_is_kept_and_so_is_the_result() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("games.csv");
        let output = Output::new(&path, Kind::known_by("a table", |text| text.starts_with("seed")), false);
        let output = output.claim().unwrap();
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
        fs::write(&path, "my notes").unwrap();
        assert!(output.write("seed\n1\n").unwrap_err().to_string().contains("games-2.csv"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "my notes");
        assert_eq!(fs::read_to_string(numbered(&path, 2)).unwrap(), "seed\n1\n");
    }
}
