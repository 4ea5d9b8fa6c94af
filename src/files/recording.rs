//! A recorded game: one line of JSON for the player, then one a move.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use base::parameter::Values;
use base::units::{counted, significant};
use engine::game::{Board, Direction};
use engine::player::{Explanation, Kind, PlayerSpec};
use serde::de::{DeserializeOwned, Error as _, IntoDeserializer};
use serde::{Deserialize, Deserializer, Serialize};

use crate::files::document::newer_format;
use crate::heuristic::Shares;

const FORMAT: u64 = 1;

/// The board is full of the largest tiles before this many moves.
const MAX_MOVES: usize = 1 << 17;

#[derive(Serialize, Deserialize)]
pub struct Header {
    format: u64,
    pub player: String,
    pub weights: Option<String>,
    /// A game in a browser has none.
    pub seed: Option<u64>,
    #[serde(default)]
    pub value_meaning: String,
}

/// A board with the score so far, and the move made on it: none on the last. Another program's file needs no more.
#[derive(Serialize, Deserialize)]
pub struct Step {
    #[serde(with = "as_rows")]
    pub board: Board,
    #[serde(deserialize_with = "whole_number")]
    pub score: u32,
    #[serde(rename = "move", default, deserialize_with = "in_any_case")]
    pub direction: Option<Direction>,
    #[serde(default)]
    pub depth: u8,
    /// Up, down, left, right.
    #[serde(default)]
    pub values: [Option<f64>; 4],
    /// Of the evaluation of the board after the move.
    #[serde(default)]
    pub shares: Values,
}

mod as_rows {
    use engine::game::Board;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(board: &Board, serializer: S) -> Result<S::Ok, S::Error> {
        board.tiles().serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Board, D::Error> {
        let rows = <[[f64; 4]; 4]>::deserialize(deserializer)?;
        crate::files::board_text::from_numbers(rows.as_flattened()).map_err(|error| D::Error::custom(error.message()))
    }
}

/// A program that keeps its score in numpy may write 504.0.
fn whole_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    let number = f64::deserialize(deserializer)?;
    let whole = Some(number as u32).filter(|&whole| f64::from(whole) == number);
    whole.ok_or_else(|| D::Error::custom(format!("{number} is no score")))
}

/// The courses' skeletons call a move "UP".
fn in_any_case<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Direction>, D::Error> {
    let name = Option::<String>::deserialize(deserializer)?;
    name.map(|name| Direction::deserialize(name.trim().to_lowercase().into_deserializer())).transpose()
}

/// Each line is parsed by itself, so the error leaves out serde's place, which would always be line 1.
fn parse_line<T: DeserializeOwned>(line: &[u8]) -> Result<T, String> {
    serde_json::from_slice(line).map_err(|error| error.to_string().split(" at line ").take(1).collect())
}

impl Step {
    /// The error says what is wrong with the line.
    fn parse(line: &[u8]) -> Result<Self, String> {
        let step: Self = parse_line(line)?;
        match step.direction {
            Some(direction) if step.board.slide(direction).is_none() => Err(format!("{direction} moves no tile")),
            _ => Ok(step),
        }
    }
}

pub struct Recording {
    pub header: Header,
    /// At least one.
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
        let value_meaning = match crate::player::counts_points(player) {
            true => "the points that it expects to score from here".to_owned(),
            false => player.kind.value_meaning().to_owned(),
        };
        recorder.write(&Header { format: FORMAT, player: player.to_string(), weights, seed, value_meaning })?;
        Ok(recorder)
    }

    pub fn step(&mut self, board: Board, score: u32, explanation: &Explanation) -> Result<()> {
        let direction = explanation.decision.direction;
        let after = direction.and_then(|direction| board.slide(direction)).map_or(board, |(after, _)| after);
        self.write(&Step {
            board,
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
    pub fn last(&self) -> &Step {
        &self.steps[self.moves()]
    }

    pub fn moves(&self) -> usize {
        self.steps.len() - 1
    }

    /// Whether no move is left on the last board. Otherwise the game was stopped.
    pub fn is_lost(&self) -> bool {
        self.last().board.moves().next().is_none()
    }

    /// The cell of the tile that came after so many moves. `None` at the start, and where the boards do not follow.
    pub fn new_tile(&self, moves: usize) -> Option<usize> {
        let before = &self.steps[moves.checked_sub(1)?];
        let (slid, _) = before.board.slide(before.direction?)?;
        slid.spawns().find(|&spawn| slid.with(spawn) == self.steps[moves].board).map(|spawn| spawn.cell())
    }

    /// Whether the values say more than which move was made.
    pub fn has_values(&self) -> bool {
        let kind = self.header.player.split(':').next().and_then(|kind| kind.parse().ok());
        !matches!(kind, Some(Kind::Agent | Kind::Random)) && self.steps.iter().any(|step| step.values != [None; 4])
    }

    /// Also gives a warning if lines were damaged.
    pub fn read(path: &Path) -> Result<(Self, Option<String>)> {
        let file = File::open(path).map_err(|error| Error::reading(path, &error))?;
        let mut lines = BufReader::new(encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(file))
            .split(b'\n')
            .map_while(Result::ok)
            .zip(1..)
            .filter(|(line, _)| !line.trim_ascii().is_empty());
        let no_game = |cause: String| {
            Error::input(format!("{} is not a recorded game: {cause}", path.display()))
                .help("a game is a file that `tune2048 play --record FILE` wrote, with one JSON object a line")
        };
        let (first, number) = lines.next().ok_or_else(|| no_game("it is empty".to_owned()))?;
        let header: Header =
            parse_line(&first).map_err(|cause| no_game(format!("line {number} is no header ({cause})")))?;
        if header.format > FORMAT {
            return Err(newer_format(header.format, FORMAT).about(path.display()));
        }
        let mut steps = Vec::new();
        let mut damaged = 0;
        let mut first_damage = None;
        for (line, number) in lines {
            if steps.len() + damaged > MAX_MOVES {
                return Err(no_game("it has more lines than any game has moves".to_owned()));
            }
            match Step::parse(&line) {
                Ok(step) => steps.push(step),
                Err(cause) => {
                    damaged += 1;
                    first_damage.get_or_insert(format!("line {number} is damaged ({cause})"));
                }
            }
        }
        if steps.is_empty() {
            return Err(no_game(first_damage.unwrap_or("it has no board".to_owned())));
        }
        let skipped = counted(damaged as u64, "line");
        let warning = first_damage
            .map(|first| format!("{}: {first}; {skipped} skipped, and not counted as moves", path.display()));
        Ok((Self { header, steps }, warning))
    }
}
