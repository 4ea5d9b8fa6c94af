//! `tune2048 hint`

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Read};
use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use base::units::counted;
use encoding_rs_io::DecodeReaderBytesBuilder;
use engine::game::{Board, Size};
use serde::Serialize;

use super::flags::{PlayerFlags, RunFlags};
use super::{advice, console};
use crate::analysis::advice::Adviser;
use crate::files::board_text::{self, Notation};
use crate::report::json;
use crate::system::text_file;

/// Far more than a browser's saved game, which is the longest way to write a board.
const MAX_LINE: u64 = 1 << 16;

/// The best move on a board, and why
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Its numbers or its rows, pasted in almost any form; - or nothing reads standard input
    #[arg(allow_negative_numbers = true)]
    board: Vec<String>,
    /// Read the board from a file
    #[arg(long, conflicts_with = "board")]
    file: Option<PathBuf>,
    /// Read one board a line, and answer each at once
    #[arg(long)]
    each: bool,
    /// The numbers are exponents: 1 is a 2, and 11 is a 2048
    #[arg(long)]
    exponents: bool,
    /// Hex digits have the top left cell last, as a bitboard engine prints them
    #[arg(long, conflicts_with = "exponents")]
    bitboard: bool,
    #[command(flatten)]
    player: PlayerFlags,
    #[command(flatten)]
    run: RunFlags,
}

const EXAMPLES: &str = "\
Examples:
  tune2048 hint \"2 4 . . / . 16 8 . / . . 128 2 / 4 32 512 2048\"
  tune2048 hint --file board.csv --player expectimax --time 200ms
  tune2048 hint --each --json < boards.txt";

/// A board that begins with an empty cell, as in `"- 2 4 - / …"`, would be taken for a flag. A space stops that.
pub fn shield_board(argument: OsString) -> OsString {
    match argument.to_str() {
        Some(text) if text.starts_with('-') && text.len() > 30 && !text.contains(char::is_alphabetic) => {
            format!(" {text}").into()
        }
        _ => argument,
    }
}

/// One word with an ending, such as `board.csv`, is no board.
pub fn is_file_name(typed: &str) -> bool {
    !typed.contains([' ', ',', '\n'])
        && typed.rsplit_once('.').is_some_and(|(_, ending)| ending.starts_with(char::is_alphabetic))
}

/// Reads boards, and warns once of a form that has two readings.
struct BoardReader {
    notation: Notation,
    size: Size,
    has_warned: bool,
}

impl BoardReader {
    fn read(&mut self, text: &str) -> Result<Board> {
        let board = board_text::parse(text, self.notation, self.size)?;
        let may_be_bitboard = text.trim_start().to_lowercase().starts_with("0x");
        if may_be_bitboard && self.notation != Notation::Bitboard && !self.has_warned {
            self.has_warned = true;
            console::warn(
                "the first hex digit is read as the top left cell, but bitboard engines print that cell last: \
                 for their order, add --bitboard",
            );
        }
        Ok(board)
    }
}

/// What `--each --json` prints in place of an answer.
#[derive(Serialize)]
struct BadLine {
    line: u64,
    error: String,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let chosen = self.player.resolve()?;
        let size = chosen.player.rules().size;
        let mut adviser = Adviser::new(chosen, self.run.threads())?;
        let mut boards = BoardReader { notation: self.notation(), size, has_warned: false };
        let (source, name) = self.source()?;
        if self.each {
            return self.answer_each(source, &name, &mut boards, &mut adviser);
        }
        let board = boards.read(&text_file::read_text_from(source, &name)?);
        let board = board.map_err(|error| if self.file.is_some() { error.about(name.display()) } else { error })?;
        let advice = adviser.advise(board)?;
        if self.run.json { print_json(advice.record()) } else { console::print(advice::text(&advice)) }
    }

    fn notation(&self) -> Notation {
        match self {
            Self { exponents: true, .. } => Notation::Exponents,
            Self { bitboard: true, .. } => Notation::Bitboard,
            _ => Notation::Tiles,
        }
    }

    fn source(&self) -> Result<(Box<dyn Read>, PathBuf)> {
        let typed = self.board.join(" ");
        let file =
            self.file.as_deref().or(Some(Path::new(&typed)).filter(|path| path.is_file() || is_file_name(&typed)));
        if let Some(path) = file.filter(|path| path.as_os_str() != "-") {
            return Ok((Box::new(File::open(path).map_err(|error| Error::reading(path, &error))?), path.to_owned()));
        }
        if !["", "-"].contains(&typed.as_str()) {
            return Ok((Box::new(io::Cursor::new(typed)), "the board".into()));
        }
        if io::stdin().is_terminal() {
            console::say("Paste the board, then press Ctrl-D (on Windows, Ctrl-Z and Enter).");
        }
        Ok((Box::new(io::stdin()), "standard input".into()))
    }

    fn answer_each(
        &self,
        source: impl Read,
        name: &Path,
        boards: &mut BoardReader,
        adviser: &mut Adviser,
    ) -> Result<()> {
        // The streaming form of the call that decodes whole files.
        let mut lines = BufReader::new(DecodeReaderBytesBuilder::new().build(source));
        let mut bad_lines = 0;
        for number in 1u64.. {
            let Some(line) = next_line(&mut lines).map_err(|error| Error::reading(name, &error))? else { break };
            if line.as_ref().is_ok_and(|line| line.trim().is_empty()) {
                continue;
            }
            match line.and_then(|line| boards.read(&line)).and_then(|board| adviser.advise(board)) {
                Ok(advice) if self.run.json => print_json(advice.record())?,
                Ok(advice) => console::print(advice.word())?,
                // A bad line has an answer too, so that a program that waits for one is not left hanging.
                Err(error) => {
                    bad_lines += 1;
                    console::warn(format_args!("{}, line {number}: {error}", name.display()));
                    if self.run.json {
                        print_json(BadLine { line: number, error: error.to_string() })?;
                    } else {
                        console::print("error")?;
                    }
                }
            }
        }
        if bad_lines > 0 { Err(Error::input(format!("{} held no board", counted(bad_lines, "line")))) } else { Ok(()) }
    }
}

/// The next line, or why it is no line of text. `None` at the end.
fn next_line(lines: &mut impl BufRead) -> io::Result<Option<Result<String>>> {
    let mut bytes = Vec::new();
    let length = lines.take(MAX_LINE).read_until(b'\n', &mut bytes)? as u64;
    if length == MAX_LINE && !bytes.ends_with(b"\n") {
        lines.skip_until(b'\n')?;
        return Ok(Some(Err(Error::input("the line is far too long for a board").help("write one board a line"))));
    }
    Ok((length > 0).then(|| text_file::decode(&bytes)))
}

fn print_json(answer: impl Serialize) -> Result<()> {
    console::print(json::text(&answer))
}
