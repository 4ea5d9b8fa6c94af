//! Small text files, in whatever encoding they were saved.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use base::error::{Error, Result};

const MAX_BYTES: u64 = 1 << 20;

/// A small text file in UTF-8 or UTF-16, with or without a byte order mark.
pub fn read_text(path: &Path) -> Result<String> {
    let file = File::open(path).map_err(|error| Error::reading(path, &error))?;
    read_text_from(file, path)
}

pub fn read_text_from(source: impl Read, name: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    source.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(|error| Error::reading(name, &error))?;
    if bytes.len() as u64 > MAX_BYTES {
        let error = Error::input(format!("{} is over 1 MB", name.display()));
        return Err(error.help("a short text file is expected here: check that this is the one that you meant"));
    }
    Ok(encoding_of(&bytes).decode(&bytes).0.into_owned())
}

/// Guesses from the first bytes of a text.
pub fn encoding_of(bytes: &[u8]) -> &'static encoding_rs::Encoding {
    match (encoding_rs::Encoding::for_bom(bytes), bytes) {
        (Some((encoding, _)), _) => encoding,
        (None, [1..=255, 0, ..]) => encoding_rs::UTF_16LE,
        (None, [0, 1..=255, ..]) => encoding_rs::UTF_16BE,
        _ if str::from_utf8(bytes).is_err_and(|error| error.error_len().is_some()) => encoding_rs::WINDOWS_1252,
        _ => encoding_rs::UTF_8,
    }
}
