//! Writing and reading `log.jsonl`.

use std::borrow::Cow;
use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use serde::Deserialize;

use super::checkpoint::FORMAT;
use super::event::Event;
use crate::files::document::newer_format;

/// Enough of a line to decide whether the rest is wanted.
#[derive(Deserialize)]
pub struct Head<'a> {
    #[serde(borrow)]
    pub event: Cow<'a, str>,
    pub generation: u64,
    format: Option<u64>,
}

/// Reads whole lines as they come. A last line that is still being written, or was torn, is left for later.
pub struct Reader {
    path: PathBuf,
    file: BufReader<File>,
    line: Vec<u8>,
    /// The end of the last whole line, and its number.
    offset: u64,
    number: u64,
    damaged: Option<(u64, u64)>,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self> {
        let file = BufReader::with_capacity(1 << 16, File::open(path).map_err(|error| Error::reading(path, &error))?);
        Ok(Self { path: path.to_owned(), file, line: Vec::new(), offset: 0, number: 0, damaged: None })
    }

    /// The next sound line that `wanted` asks for, whole. Lines that it declines cost only a check of their syntax.
    pub fn next(&mut self, mut wanted: impl FnMut(&Head, &[u8]) -> bool) -> Result<Option<Event>> {
        while self.advance().map_err(|error| Error::reading(&self.path, &error))? {
            let line = self.line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.line);
            match serde_json::from_slice::<Head>(line) {
                Ok(Head { format: Some(format), .. }) if format > FORMAT => {
                    return Err(newer_format(format, FORMAT).about(self.path.display()));
                }
                Ok(head) if !wanted(&head, line) => continue,
                Ok(_) => {
                    if let Ok(event) = serde_json::from_slice(line) {
                        return Ok(Some(event));
                    }
                }
                Err(_) if line.trim_ascii().is_empty() => continue,
                Err(_) => {}
            }
            self.damaged.get_or_insert((self.number, 0)).1 += 1;
        }
        Ok(None)
    }

    fn advance(&mut self) -> io::Result<bool> {
        self.line.clear();
        self.file.read_until(b'\n', &mut self.line)?;
        if self.line.last() != Some(&b'\n') {
            self.file.seek(SeekFrom::Start(self.offset))?;
            return Ok(false);
        }
        (self.offset, self.number) = (self.offset + self.line.len() as u64, self.number + 1);
        Ok(true)
    }

    /// Whether a resume has cut the log back behind what was read.
    pub fn was_cut(&self) -> bool {
        self.file.get_ref().metadata().is_ok_and(|metadata| metadata.len() < self.offset)
    }

    /// About the damaged lines skipped since the last call.
    pub fn take_warning(&mut self) -> Option<String> {
        self.damaged.take().map(|(first, count)| match count {
            1 => format!("{}: line {first} is damaged, and was skipped", self.path.display()),
            _ => format!(
                "{}: line {first} and {} later ones are damaged, and were skipped",
                self.path.display(),
                count - 1
            ),
        })
    }
}

pub struct Writer {
    path: PathBuf,
    file: File,
    length: u64,
}

impl Writer {
    /// Opens the log to go on after `generation`. What came later will be played again, so it is cut off, and so is a
    /// torn last line. Also gives the last generation that is left.
    pub fn resume(path: &Path, generation: u64) -> Result<(Self, u64)> {
        let failed = |error| Error::writing(path, &error);
        let file = OpenOptions::new().write(true).create(true).truncate(false).open(path).map_err(failed)?;
        let (mut reader, mut cut, mut last) = (Reader::open(path)?, None, 0);
        while reader.advance().map_err(failed)? {
            match serde_json::from_slice::<Head>(&reader.line) {
                Ok(head) if head.generation > generation => {
                    cut = cut.or(Some(reader.offset - reader.line.len() as u64))
                }
                Ok(head) => (cut, last) = (None, if head.event == "generation" { head.generation } else { last }),
                Err(_) => {}
            }
        }
        let mut writer = Self { path: path.to_owned(), file, length: 0 };
        writer.cut(cut.unwrap_or(reader.offset))?;
        Ok((writer, last))
    }

    pub fn append(&mut self, event: &Event) -> Result<()> {
        let mut line = serde_json::to_vec(event).expect("an event has only string keys");
        line.push(b'\n');
        if let Err(error) = self.file.write_all(&line) {
            self.cut(self.length)?;
            return Err(Error::writing(&self.path, &error));
        }
        self.length += line.len() as u64;
        Ok(())
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    pub fn cut(&mut self, length: u64) -> Result<()> {
        let cut = self.file.set_len(length).and_then(|()| self.file.seek(SeekFrom::Start(length)));
        self.length = cut.map_err(|error| Error::writing(&self.path, &error))?;
        Ok(())
    }

    pub fn sync(&self) -> Result<()> {
        self.file.sync_data().map_err(|error| Error::writing(&self.path, &error))
    }
}
