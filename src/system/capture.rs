//! What another program prints, read as it comes, so that no amount of it blocks the program or fills the disk.

use std::collections::VecDeque;
use std::io::{self, PipeWriter, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;

/// How long to wait for the end of a pipe that a daemon, started by the program, may hold open for ever.
const LAST_WORDS: Duration = Duration::from_secs(2);

pub struct Capture {
    tail: Tail,
    /// Nothing is ever sent: it closes at the end of the pipe.
    ended: mpsc::Receiver<()>,
}

/// Keeps the last `capacity` bytes that are written to it.
#[derive(Clone)]
struct Tail {
    bytes: Arc<Mutex<VecDeque<u8>>>,
    capacity: usize,
}

impl Capture {
    /// Keeps the last `capacity` bytes. Also gives the end of the pipe that the program is to write to.
    pub fn start(capacity: usize) -> io::Result<(Self, PipeWriter)> {
        let (mut reader, writer) = io::pipe()?;
        let (reading, ended) = mpsc::channel();
        let mut tail = Tail { bytes: Arc::default(), capacity };
        let capture = Self { tail: tail.clone(), ended };
        std::thread::Builder::new().spawn(move || {
            // A pipe that cannot be read has ended.
            let _ = io::copy(&mut reader, &mut tail);
            drop(reading);
        })?;
        Ok((capture, writer))
    }

    pub fn is_full(&self) -> bool {
        self.tail.bytes().len() == self.tail.capacity
    }

    /// What was kept, as plain text. For when the program has ended.
    pub fn text(&self) -> String {
        let _ = self.ended.recv_timeout(LAST_WORDS);
        plain(&encoding_rs::UTF_8.decode(self.tail.bytes().make_contiguous()).0)
    }
}

impl Tail {
    fn bytes(&self) -> MutexGuard<'_, VecDeque<u8>> {
        self.bytes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Write for Tail {
    fn write(&mut self, new: &[u8]) -> io::Result<usize> {
        let mut bytes = self.bytes();
        bytes.extend(new);
        let excess = bytes.len().saturating_sub(self.capacity);
        bytes.drain(..excess);
        Ok(new.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Another program's text without blank lines, and with nothing in it that a terminal would obey.
pub fn plain(text: &str) -> String {
    let plain_line = |line: &str| {
        let mut line = anstream::adapter::strip_str(line).to_string();
        line.retain(|character| character == '\t' || !character.is_control());
        line
    };
    let lines: Vec<String> = text.split(['\n', '\r']).map(plain_line).filter(|line| !line.trim().is_empty()).collect();
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_titles_and_control_characters_are_dropped() {
        let text = "\x1b[2J\x1b[31mred\x1b[0m\r\n\x1b]0;title\x07 50%\r\x08é\u{9b}\x1b]never ended\nlast";
        assert_eq!(plain(text), "red\n 50%\né\nlast");
    }

    #[test]
    fn only_the_end_is_kept() {
        let (capture, mut pipe) = Capture::start(4).unwrap();
        pipe.write_all(&[b'x'; 200_000]).unwrap();
        pipe.write_all(b"end").unwrap();
        drop(pipe);
        assert_eq!(capture.text(), "xend");
        assert!(capture.is_full());
    }
}
