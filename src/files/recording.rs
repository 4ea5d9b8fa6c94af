//! A recorded game: one line of JSON for the player, then one a move.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use base::parameter::Values;
use base::units::significant;
use engine::game::{Board, Direction, MAX_RANK, Rank};
use engine::player::{Explanation, PlayerSpec};
use serde::{Deserialize, Serialize};

use crate::files::document::newer_format;
use crate::heuristic::Shares;

const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct Header {
    format: u64,
    pub player: String,
    pub weights: Option<String>,
    /// A game in a browser has none.
    pub seed: Option<u64>,
    pub value_meaning: String,
}

/// A board with the score so far, and the move made on it: none on the last.
#[derive(Serialize, Deserialize)]
pub struct Step {
    pub board: [[u32; 4]; 4],
    pub score: u32,
    #[serde(rename = "move")]
    pub direction: Option<Direction>,
    pub depth: u8,
    /// Up, down, left, right.
    pub values: [Option<f64>; 4],
    /// Of the evaluation of the board after the move.
    pub shares: Values,
}

pub struct Recording {
    pub header: Header,
    pub steps: Vec<Step>,
}

/// Writes as the game goes, so that one that is stopped is still a replay.
pub struct Recorder {
    path: PathBuf,
    file: File,
    shares: Shares,
}

impl Recorder {
    pub fn create(path: &Path, player: &PlayerSpec, weights: Option<String>, seed: Option<u64>) -> Result<Self> {
        let file = File::create(path).map_err(|error| Error::writing(path, &error))?;
        let mut recorder = Self { path: path.to_owned(), file, shares: Shares::of(player) };
        let value_meaning = player.kind.value_meaning().to_owned();
        recorder.write(&Header { format: FORMAT, player: player.to_string(), weights, seed, value_meaning })?;
        Ok(recorder)
    }

    pub fn step(&mut self, board: Board, score: u32, explanation: &Explanation) -> Result<()> {
        let direction = explanation.decision.direction;
        let after = direction.and_then(|direction| board.slide(direction)).map_or(board, |(after, _)| after);
        self.write(&Step {
            board: board.tiles(),
            score,
            direction,
            depth: explanation.decision.depth,
            values: explanation.values.map(|value| value.map(|value| significant(value, 8))),
            shares: self.shares.on(after).iter().map(|(name, share)| (name, significant(share, 5))).collect(),
        })
    }

    fn write(&mut self, line: &impl Serialize) -> Result<()> {
        let line = serde_json::to_string(line).expect("a recording has only string keys") + "\n";
        self.file.write_all(line.as_bytes()).map_err(|error| Error::writing(&self.path, &error))
    }
}

impl Recording {
    /// Whether no move is left on the last board. Otherwise the game was stopped.
    pub fn is_lost(&self) -> bool {
        let Some(last) = self.steps.last() else { return false };
        let tiles = last.board.as_flattened();
        let ranks = std::array::from_fn(|cell| tiles[cell].checked_ilog2().unwrap_or(0).min(MAX_RANK.into()) as Rank);
        Board::from_ranks(ranks).moves().next().is_none()
    }

    /// Also gives a warning if lines were damaged.
    pub fn read(path: &Path) -> Result<(Self, Option<String>)> {
        let file = File::open(path).map_err(|error| Error::reading(path, &error))?;
        let mut lines = BufReader::new(encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(file))
            .split(b'\n')
            .map_while(Result::ok)
            .zip(1..)
            .filter(|(line, _)| !line.trim_ascii().is_empty());
        let no_game = || {
            Error::input(format!("{} is not a recorded game", path.display()))
                .help("name a run's folder, or a file that `tune2048 play --record FILE` wrote")
        };
        let first = lines.next().ok_or_else(no_game)?.0;
        let header: Header = serde_json::from_slice(&first).map_err(|_| no_game())?;
        if header.format > FORMAT {
            return Err(newer_format(header.format, FORMAT).about(path.display()));
        }
        let mut steps = Vec::new();
        let mut warning = None;
        for (line, number) in lines {
            match serde_json::from_slice(&line) {
                Ok(step) => steps.push(step),
                Err(_) => drop(
                    warning.get_or_insert(format!("{}: line {number} is damaged, and was skipped", path.display())),
                ),
            }
        }
        if steps.is_empty() { Err(no_game()) } else { Ok((Self { header, steps }, warning)) }
    }
}
