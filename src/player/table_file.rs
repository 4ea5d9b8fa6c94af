//! The frame of the binary files: a network's weights, and a learner's coherence. `network_file.rs` has the layout.

use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::Path;

use base::error::{Error, Result};
use crc32fast::Hasher;
use engine::network::packing::{self, Width};
use players::document::newer_format;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::system::atomic;

const FORMAT: u32 = 1;

/// The entries that are packed together.
const PIECE: usize = 1 << 16;

/// What sets one sort of file apart.
pub struct Sort {
    pub magic: &'static [u8; 8],
    pub width: Width,
    pub longest_header: u32,
    /// For messages.
    pub name: &'static str,
}

/// Hashes the bytes that pass through it.
struct Hashed<T> {
    inner: T,
    hasher: Hasher,
}

impl<T> Hashed<T> {
    fn new(inner: T) -> Self {
        Self { inner, hasher: Hasher::new() }
    }
}

impl<W: Write> Hashed<W> {
    fn put(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.hasher.update(bytes);
        self.inner.write_all(bytes)
    }

    fn put_with_length(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.put(&(bytes.len() as u32).to_le_bytes())?;
        self.put(bytes)
    }
}

impl Sort {
    fn piece_bytes(&self) -> usize {
        PIECE * self.width as usize
    }

    pub fn write(&self, path: &Path, header: &impl Serialize, table: &[u8]) -> Result<()> {
        let header = serde_json::to_vec(header).expect("a header has only string keys");
        atomic::replace_with(path, None, &mut |file| {
            let mut file = Hashed::new(BufWriter::with_capacity(1 << 20, file));
            file.put(self.magic)?;
            file.put(&FORMAT.to_le_bytes())?;
            file.put_with_length(&header)?;
            let mut packed = Vec::new();
            for piece in table.chunks(self.piece_bytes()) {
                packing::pack(piece, self.width, &mut packed);
                file.put_with_length(&packed)?;
            }
            file.inner.write_all(&file.hasher.finalize().to_le_bytes())?;
            file.inner.flush()
        })
    }
}

pub struct Reader<'a> {
    sort: &'a Sort,
    path: &'a Path,
    source: Hashed<Box<dyn Read>>,
}

impl<'a> Reader<'a> {
    /// Reads up to the table.
    pub fn open<H: DeserializeOwned>(sort: &'a Sort, path: &'a Path, source: Box<dyn Read>) -> Result<(Self, H)> {
        let mut reader = Self { sort, path, source: Hashed::new(source) };
        let mut magic = [0; 8];
        if reader.take(&mut magic).is_err() || magic != *sort.magic {
            return Err(Error::input(format!("{} is not {}", path.display(), sort.name))
                .help("only a file that `tune2048 tune` has written will do, such as runs/learn/network-1000.ntuple"));
        }
        let format = reader.number()?;
        if format > FORMAT {
            return Err(newer_format(format.into(), FORMAT.into()).about(path.display()));
        }
        let mut header = Vec::new();
        reader.take_with_length(sort.longest_header, &mut header)?;
        let header = serde_json::from_slice(&header).map_err(|_| reader.damaged("its header cannot be read"))?;
        Ok((reader, header))
    }

    /// `table` must hold zeros. Gives the file's checksum.
    pub fn fill(mut self, table: &mut [u8]) -> Result<u32> {
        let mut packed = Vec::new();
        for piece in table.chunks_mut(self.sort.piece_bytes()) {
            self.take_with_length(2 * piece.len() as u32, &mut packed)?;
            packing::unpack(&packed, self.sort.width, piece).ok_or_else(|| self.damaged("a table does not fit"))?;
        }
        let checksum = self.source.hasher.clone().finalize();
        if self.number()? != checksum {
            return Err(self.damaged("its checksum is wrong"));
        }
        if self.take(&mut [0]).is_ok() {
            return Err(self.damaged("it goes on after its end"));
        }
        Ok(checksum)
    }

    pub fn damaged(&self, sign: &str) -> Error {
        Error::input(format!("{} is damaged: {sign}", self.path.display()))
            .help("copy it again from where it was made, as a binary file")
    }

    fn take(&mut self, bytes: &mut [u8]) -> Result<()> {
        self.source.inner.read_exact(bytes).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => self.damaged("it is cut short"),
            _ => Error::reading(self.path, &error),
        })?;
        self.source.hasher.update(bytes);
        Ok(())
    }

    fn number(&mut self) -> Result<u32> {
        let mut bytes = [0; 4];
        self.take(&mut bytes).map(|()| u32::from_le_bytes(bytes))
    }

    fn take_with_length(&mut self, longest: u32, bytes: &mut Vec<u8>) -> Result<()> {
        let length = self.number()?;
        if length > longest {
            return Err(self.damaged("a length in it is impossible"));
        }
        *bytes = vec![0; length as usize];
        self.take(bytes)
    }
}
