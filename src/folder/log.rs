//! Writing and reading `log.jsonl`.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use base::units::counted;
use players::document::newer_format;
use serde::Deserialize;

use super::checkpoint::FORMAT;
use super::event::Event;
use crate::system::fs::{self, File, OpenOptions};

/// Enough of a line to decide whether the rest is wanted.
#[derive(Deserialize)]
pub struct Head<'a> {
    #[serde(borrow)]
    pub event: Cow<'a, str>,
    #[serde(default)]
    pub generation: u64,
    format: Option<u64>,
}

impl Head<'_> {
    fn is_known(&self) -> bool {
        Event::NAMES.contains(&&*self.event)
    }
}

/// Reads whole lines as they come. A last line that is still being written, or was torn, is left for later.
pub struct Reader {
    path: PathBuf,
    file: BufReader<File>,
    line: Vec<u8>,
    /// The end of the last whole line, and its number.
    offset: u64,
    number: u64,
    /// The first damaged line, and how many there are.
    damaged: Option<(u64, u64)>,
    /// Events that only a later version knows.
    later_events: u64,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self> {
        let file = BufReader::with_capacity(1 << 16, File::open(path).map_err(|error| Error::reading(path, &error))?);
        Ok(Self { path: path.to_owned(), file, line: Vec::new(), offset: 0, number: 0, damaged: None, later_events: 0 })
    }

    /// The next sound line that `wanted` asks for, whole. Lines that it declines cost only a check of their syntax.
    pub fn next(&mut self, mut wanted: impl FnMut(&Head, &[u8]) -> bool) -> Result<Option<Event>> {
        while self.advance().map_err(|error| Error::reading(&self.path, &error))? {
            let line = self.line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.line);
            match serde_json::from_slice::<Head>(line) {
                Ok(Head { format: Some(format), .. }) if format > FORMAT => {
                    return Err(newer_format(format, FORMAT).about(self.path.display()));
                }
                Ok(head) if !head.is_known() => {
                    self.later_events += 1;
                    continue;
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

    /// Whether a resume has cut the log back behind what was read, or another file has taken its place and grown.
    pub fn was_cut(&self) -> bool {
        // The open file is measured last, so that a line that is added in between is not taken for a new file's.
        let named = fs::metadata(&self.path).map_or(0, |metadata| metadata.len());
        let open = self.file.get_ref().metadata().map_or(u64::MAX, |metadata| metadata.len());
        open < self.offset || named > open
    }

    /// About the lines skipped since the last call.
    pub fn take_warning(&mut self) -> Option<String> {
        let damaged = self.damaged.take().map(|(first, count)| match count {
            1 => format!("line {first} is damaged, and was skipped"),
            _ => format!("line {first} and {} later ones are damaged, and were skipped", count - 1),
        });
        let later = Some(std::mem::take(&mut self.later_events)).filter(|&count| count > 0);
        let later = later.map(|count| format!("skipped {} that only a later tune2048 knows", counted(count, "event")));
        let warnings: Vec<String> = damaged.into_iter().chain(later).collect();
        (!warnings.is_empty()).then(|| format!("{}: {}", self.path.display(), warnings.join("; ")))
    }
}

/// Opens the file anew for each write, so that it goes on in whatever file an editor has put in the old one's place.
pub struct Writer {
    path: PathBuf,
    /// Lines that are not yet in the file.
    pending: Vec<u8>,
}

impl Writer {
    /// Opens the log to go on after `generation`. What came later will be played again, so it is cut off, and so is a
    /// torn last line. Also gives the last generation that is left.
    pub fn resume(path: &Path, generation: u64) -> Result<(Self, u64)> {
        let failed = |error| Error::writing(path, &error);
        let file = OpenOptions::new().write(true).create(true).truncate(false).open(path).map_err(failed)?;
        let mut reader = Reader::open(path)?;
        let mut cut = None;
        let mut last = 0;
        while reader.advance().map_err(|error| Error::reading(path, &error))? {
            match serde_json::from_slice::<Head>(&reader.line) {
                Ok(head) if !head.is_known() => {}
                Ok(head) if head.generation > generation => {
                    cut = cut.or(Some(reader.offset - reader.line.len() as u64))
                }
                Ok(head) => {
                    cut = None;
                    last = if head.event == "generation" { head.generation } else { last };
                }
                Err(_) => {}
            }
        }
        file.set_len(cut.unwrap_or(reader.offset)).map_err(failed)?;
        Ok((Self { path: path.to_owned(), pending: Vec::new() }, last))
    }

    pub fn add(&mut self, event: &Event) {
        serde_json::to_writer(&mut self.pending, event).expect("an event has only string keys");
        self.pending.push(b'\n');
    }

    /// After a failure the lines wait for the next try, and no part of them stays in the file.
    pub fn flush(&mut self) -> Result<File> {
        let append = || {
            let mut file = OpenOptions::new().write(true).create(true).truncate(false).open(&self.path)?;
            let length = file.seek(SeekFrom::End(0))?;
            file.write_all(&self.pending).inspect_err(|_| drop(file.set_len(length)))?;
            Ok(file)
        };
        let file = append().map_err(|error| Error::writing(&self.path, &error))?;
        self.pending.clear();
        Ok(file)
    }

    pub fn sync(&mut self) -> Result<()> {
        crate::system::atomic::sync(&self.flush()?).map_err(|error| Error::writing(&self.path, &error))
    }
}
