//! `tune2048 hint`

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Read};
use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use base::units::{counted, significant};
use encoding_rs_io::DecodeReaderBytesBuilder;
use engine::cancel::Cancel;
use engine::game::{Board, Direction};
use engine::heuristic::formula;
use engine::player::{Explanation, Kind, Strategy};
use serde_json::{Value as Json, json};

use super::flags::{PlayerFlags, RunFlags};
use super::{console, play};
use crate::files::board_text::{self, Notation};
use crate::files::text_file;
use crate::player::Chosen;
use crate::report::Table;
use crate::report::figures::percent;

/// Far more than a browser's saved game, which is the longest way to write a board.
const MAX_LINE: u64 = 1 << 16;

/// The best move on a board, and why
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Sixteen numbers or four rows, pasted in almost any form; - or nothing reads standard input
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
fn is_file_name(typed: &str) -> bool {
    !typed.contains([' ', ',', '\n'])
        && typed.rsplit_once('.').is_some_and(|(_, ending)| ending.starts_with(char::is_alphabetic))
}

struct Adviser {
    chosen: Chosen,
    player: Box<dyn Strategy>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let chosen = self.player.resolve()?;
        let mut adviser = Adviser { player: crate::player::build(&chosen.spec, self.run.threads()), chosen };
        let notation = if self.exponents { Notation::Exponents } else { Notation::Tiles };
        let (source, name) = self.source()?;
        if self.each {
            return self.answer_each(source, &name, notation, &mut adviser);
        }
        let board = board_text::parse(&text_file::read_text_from(source, &name)?, notation);
        let board = board.map_err(|error| if self.file.is_some() { error.about(name.display()) } else { error })?;
        let explanation = adviser.explain(board);
        if self.run.json {
            console::print(adviser.json(board, &explanation))
        } else {
            console::print(adviser.text(board, &explanation))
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

    fn answer_each(&self, source: Box<dyn Read>, name: &Path, notation: Notation, adviser: &mut Adviser) -> Result<()> {
        let mut reader = BufReader::new(DecodeReaderBytesBuilder::new().build(source));
        let (mut line, mut bad) = (Vec::new(), 0);
        for number in 1u64.. {
            line.clear();
            let length = reader
                .by_ref()
                .take(MAX_LINE)
                .read_until(b'\n', &mut line)
                .map_err(|error| Error::reading(name, &error))?;
            let board = match length as u64 {
                0 => break,
                MAX_LINE if line.last() != Some(&b'\n') => {
                    reader.skip_until(b'\n').map_err(|error| Error::reading(name, &error))?;
                    Err(Error::input("the line is far too long for a board").help("write one board a line"))
                }
                _ if line.trim_ascii().is_empty() => continue,
                _ => board_text::parse(&String::from_utf8_lossy(&line), notation),
            };
            // A bad line has an answer too, so that a program that waits for one is not left hanging.
            match (board.map(|board| (board, adviser.explain(board))), self.run.json) {
                (Ok((board, explanation)), true) => console::print(adviser.json(board, &explanation))?,
                (Ok((_, explanation)), false) => {
                    console::print(explanation.decision.direction.map_or("none", Direction::name))?
                }
                (Err(error), json) => {
                    bad += 1;
                    console::warn(format_args!("{}, line {number}: {error}", name.display()));
                    console::print(if json {
                        json!({ "line": number, "error": error.to_string() }).to_string()
                    } else {
                        "error".to_owned()
                    })?;
                }
            }
        }
        if bad > 0 { Err(Error::input(format!("{} held no board", counted(bad, "line")))) } else { Ok(()) }
    }
}

impl Adviser {
    /// Each board by itself: no answer depends on the boards before it.
    fn explain(&mut self, board: Board) -> Explanation {
        self.player.begin_game(base::seed::Seed(0));
        self.player.explain(board, &Cancel::default())
    }

    fn json(&self, board: Board, explanation: &Explanation) -> Json {
        let option = |direction: Direction| {
            let (after, points) = board.slide(direction)?;
            Some(json!({
                "after": after.tiles(),
                "points": points,
                "value": explanation.values[direction as usize],
                "survival": explanation.survival.map(|chances| chances[direction as usize]),
                "shares": formula::shares(&self.chosen.spec.weights, after),
            }))
        };
        json!({
            "board": board.tiles(),
            "move": explanation.decision.direction,
            "moves": Direction::ALL.map(|direction| (direction.name(), option(direction))).into_iter().collect::<Json>(),
            "averaged": explanation.averaged,
            "depth": explanation.decision.depth,
            "nodes": explanation.decision.nodes,
            "player": self.chosen.spec.to_string(),
            "weights": self.chosen.source,
        })
    }

    fn text(&self, board: Board, explanation: &Explanation) -> String {
        let drawing = play::painted(board);
        let Some(best) = explanation.decision.direction else {
            return format!(
                "{drawing}\nNo move is possible: {}.",
                if board == Board::default() { "the board is empty" } else { "the game is over" }
            );
        };
        let mut table = Table::new([""].into_iter().chain(Direction::ALL.map(Direction::name)));
        let mut row = |name: &str, cell: &dyn Fn(usize, Board, u32) -> String| {
            let cells = Direction::ALL.map(|direction| {
                board.slide(direction).map_or("-".to_owned(), |(after, points)| cell(direction as usize, after, points))
            });
            table.row([name.to_owned()].into_iter().chain(cells));
        };
        row("value", &|index, _, _| significant(explanation.values[index].unwrap_or_default(), 7).to_string());
        if let Some(chances) = explanation.survival {
            row("chance to live", &|index, _, _| percent(chances[index]));
        }
        row("points", &|_, _, points| points.to_string());
        let weights = &self.chosen.spec.weights;
        for name in formula::terms_in(weights).map(|term| term.weight.name) {
            row(name, &|_, after, _| {
                significant(formula::shares(weights, after).get(name).unwrap_or_default(), 4).to_string()
            });
        }
        let (depth, nodes) = (explanation.decision.depth, counted(explanation.decision.nodes, "node"));
        let mut text = format!(
            "{drawing}\nBest move: {best} (depth {depth}, {nodes})\n\n{table}\n\nA value is {}.",
            match self.chosen.spec.kind {
                kind if kind.uses_weights() && depth == 1 => Kind::Greedy,
                _ if explanation.averaged => Kind::Expectimax,
                kind => kind,
            }
            .value_meaning()
        );
        if !weights.is_empty() {
            text += "\nA heuristic's row is its share of the evaluation of the board right after the move.";
        }
        if explanation.averaged {
            text += "\nThe worst spawns would cost more than `trust` after every move, so the averages decide.";
        }
        if explanation.survival.is_some() {
            text += "\nThe worst spawns would end the game after every move, so the best chance to live decides.";
        }
        text
    }
}
