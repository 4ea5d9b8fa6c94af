//! Small text files: UTF-8, or what their byte order mark says.

use std::io::Read;
use std::path::Path;

use base::error::{Error, Result};
use players::document::{Document, SAVE_AS_UTF8};

use crate::system::fs::File;

const MAX_BYTES: u64 = 1 << 20;

pub fn read_text(path: &Path) -> Result<String> {
    decode(&read_bytes(path)?).map_err(|error| error.about(path.display()))
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    super::confinement::check(path)?;
    let file = File::open(path).map_err(|error| Error::reading(path, &error))?;
    read_bytes_from(file, path)
}

pub fn read_document(path: &Path) -> Result<Document> {
    Document::parse(&path.display().to_string(), &read_text(path)?)
}

pub fn read_text_from(source: impl Read, name: &Path) -> Result<String> {
    decode(&read_bytes_from(source, name)?).map_err(|error| error.about(name.display()))
}

fn read_bytes_from(source: impl Read, name: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(|error| Error::reading(name, &error))?;
    if bytes.len() as u64 > MAX_BYTES {
        let error = Error::input(format!("{} is over 1 MB", name.display()));
        return Err(error.help("a short text file is expected here: check that this is the one that you meant"));
    }
    Ok(bytes)
}

/// A stray byte becomes U+FFFD, which each reader refuses where it matters.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    // No text has zero bytes. UTF-16 with no mark is full of them, and so are a spreadsheet's own files.
    if text.contains('\0') {
        return Err(Error::input("this is not UTF-8 text").help(SAVE_AS_UTF8));
    }
    Ok(text.into_owned())
}

/// Whether some bytes of `text` could not be decoded.
pub fn is_garbled(text: &str) -> bool {
    text.contains(char::REPLACEMENT_CHARACTER)
}
