//! What reading a Python file as text leaves out, so that it can be written back byte for byte.

use std::fmt;
use std::str::FromStr;

use base::error::{Error, Result};
use serde::{Deserialize, Serialize};

/// What the text has in place of bytes that are not UTF-8. In a comment it does no harm, and elsewhere it is a syntax error.
pub const STRAY: char = '?';

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Mark {
    Utf8,
    Utf16Le,
    Utf16Be,
}

const MARKS: [(Mark, &str, &[u8]); 3] = [
    (Mark::Utf8, "utf-8-sig", b"\xef\xbb\xbf"),
    (Mark::Utf16Le, "utf-16-le", b"\xff\xfe"),
    (Mark::Utf16Be, "utf-16-be", b"\xfe\xff"),
];

/// As text: the name of the byte order mark, if there is one, and then each stray in hex. The default is plain UTF-8.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Encoding {
    mark: Option<Mark>,
    /// The bytes that each [`STRAY`] of the text stands for, up to the last that is no true question mark.
    /// A number has none in it, so other numbers leave this order as it is, whatever the legacy encoding was.
    strays: Vec<Vec<u8>>,
}

impl crate::PythonFile {
    /// We read UTF-16, and Python does not.
    pub fn doubt_of_encoding(&self) -> Option<String> {
        let (name, _) = self.encodings.iter().find(|(_, it)| matches!(it.mark, Some(Mark::Utf16Le | Mark::Utf16Be)))?;
        Some(format!(
            "{name} is saved as UTF-16, which Python itself cannot import: save it as UTF-8 before you hand it in"
        ))
    }
}

impl Encoding {
    pub fn of(bytes: &[u8]) -> Self {
        let mark = MARKS.iter().find(|(.., start)| bytes.starts_with(start)).map(|&(mark, ..)| mark);
        let mut strays: Vec<Vec<u8>> = Vec::new();
        for chunk in bytes.utf8_chunks().filter(|_| matches!(mark, None | Some(Mark::Utf8))) {
            strays.extend(chunk.valid().matches([STRAY, char::REPLACEMENT_CHARACTER]).map(Vec::from));
            strays.extend(Some(chunk.invalid().to_vec()).filter(|stray| !stray.is_empty()));
        }
        while strays.pop_if(|stray| *stray == [STRAY as u8]).is_some() {}
        Self { mark, strays }
    }

    pub(crate) fn encode(&self, text: &str) -> Vec<u8> {
        let mark = MARKS.iter().find(|(mark, ..)| Some(*mark) == self.mark);
        let mut bytes = mark.map_or(Vec::new(), |(.., start)| start.to_vec());
        match self.mark {
            Some(Mark::Utf16Le) => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
            Some(Mark::Utf16Be) => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
            Some(Mark::Utf8) | None => {
                let mut strays = self.strays.iter();
                for byte in text.bytes() {
                    match (byte == STRAY as u8).then(|| strays.next()).flatten() {
                        Some(stray) => bytes.extend(stray),
                        None => bytes.push(byte),
                    }
                }
            }
        }
        bytes
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = MARKS.iter().find(|(mark, ..)| Some(*mark) == self.mark).map(|(_, name, _)| name.to_string());
        let strays = self.strays.iter().map(|stray| stray.iter().map(|byte| format!("{byte:02x}")).collect());
        f.write_str(&mark.into_iter().chain(strays).collect::<Vec<String>>().join(" "))
    }
}

impl FromStr for Encoding {
    type Err = Error;

    /// A stray holds no ASCII, so that it cannot add code to a source that the user has read.
    fn from_str(text: &str) -> Result<Self> {
        let mut words = text.split_whitespace().peekable();
        let mark = MARKS.iter().find(|(_, name, _)| words.next_if_eq(name).is_some()).map(|&(mark, ..)| mark);
        let stray = |word: &str| {
            let bytes = (0..word.len()).step_by(2).map(|at| u8::from_str_radix(word.get(at..at + 2)?, 16).ok());
            let is_stray = |bytes: &Vec<u8>| *bytes == [STRAY as u8] || !bytes.iter().any(u8::is_ascii);
            bytes.collect::<Option<Vec<u8>>>().filter(is_stray).ok_or_else(|| {
                Error::input(format!("`{word}` is no byte of a legacy encoding"))
                    .help("leave this line out, and the file is exported as UTF-8")
            })
        };
        Ok(Self { mark, strays: words.map(stray).collect::<Result<_>>()? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_come_back_through_the_text_and_through_a_weights_file() {
        let files: [(&[u8], &str); 4] = [
            (b"A = 1 # why? caf\xe9 \xe2\x82 \xef\xbf\xbd?\r\n", "A = 1 # why? caf? ? ??\r\n"),
            (b"\xef\xbb\xbfA = 1 # \xc3\xa9", "A = 1 # \u{e9}"),
            (b"\xff\xfeA\0?\0", "A?"),
            (b"\xfe\xff\0A", "A"),
        ];
        for (bytes, text) in files {
            assert_eq!(Encoding::of(bytes).to_string().parse::<Encoding>().unwrap().encode(text), bytes);
        }
        assert_eq!(Encoding::of(b"# plain?"), Encoding::default());
        assert!(["0a", "e9e", "latin-1", "\u{e9}a"].iter().all(|text| text.parse::<Encoding>().is_err()));
    }
}
