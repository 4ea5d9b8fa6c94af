//! A recorded game: one line of JSON for the player, then one a move.

mod breaks;
mod reading;
#[cfg(not(target_family = "wasm"))]
mod recorder;

use base::parameter::Values;
use engine::game::{Board, Direction, Rules, Spawn};
use engine::player::Kind;
use players::{Player, PlayerKind};
#[cfg(not(target_family = "wasm"))]
pub use recorder::Recorder;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value as Json;
use tuner::Forfeit;

const FORMAT: u64 = 1;

/// The player of a game from the workbench.
const BY_HAND: &str = "by hand";

#[derive(Serialize, Deserialize)]
pub struct Header {
    format: u64,
    pub player: String,
    pub weights: Option<String>,
    /// A game in a browser has none.
    pub seed: Option<u64>,
    /// Another program's file has none.
    pub value_meaning: Option<String>,
    #[serde(default, skip_serializing_if = "Rules::is_usual")]
    pub rules: Rules,
}

impl Header {
    fn is_ours(&self) -> bool {
        self.value_meaning.is_some()
    }

    fn is_of_a_browser(&self) -> bool {
        self.is_ours() && self.seed.is_none()
    }
}

/// A board with the score so far, and the move made on it: none on the last. Another program's file needs no more.
#[derive(Default, Serialize, Deserialize)]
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
    /// Why an agent made no move here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forfeit: Option<Forfeit>,
    /// An agent has shifted nothing here, and its course has added a tile all the same.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub passed: bool,
}

mod as_rows {
    use engine::game::Board;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(board: &Board, serializer: S) -> Result<S::Ok, S::Error> {
        board.tiles().serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Board, D::Error> {
        let rows = Vec::<Vec<f64>>::deserialize(deserializer)?;
        crate::files::board_text::from_rows(&rows).map_err(|error| D::Error::custom(error.message()))
    }
}

/// A program that keeps its score in numpy may write 504.0.
fn whole_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    let number = f64::deserialize(deserializer)?;
    let whole = Some(number as u32).filter(|&whole| f64::from(whole) == number);
    whole.ok_or_else(|| D::Error::custom(format!("{number} is no score")))
}

/// The courses' skeletons call a move "UP".
fn direction_named(name: &str) -> Option<Direction> {
    Direction::ALL.into_iter().find(|direction| direction.name().eq_ignore_ascii_case(name.trim()))
}

fn in_any_case<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Direction>, D::Error> {
    let Some(written) = Option::<Json>::deserialize(deserializer)? else { return Ok(None) };
    written.as_str().and_then(direction_named).map(Some).ok_or_else(|| {
        let why = if written.is_number() { "a number, and programs number their moves differently" } else { "unknown" };
        D::Error::custom(format!("the move {written} is {why}: write up, down, left or right"))
    })
}

impl Step {
    /// The board after its move, with the points. `None` if it has no move that moves a tile.
    fn slid(&self) -> Option<(Board, u32)> {
        self.board.slide(self.direction?)
    }

    /// `None` if `next` does not follow from this step's move.
    fn new_tile(&self, next: &Self) -> Option<Spawn> {
        if self.passed {
            return self.board.spawns().find(|&spawn| self.board.with(spawn) == next.board);
        }
        self.new_tile_if(self.direction?, next)
    }

    fn new_tile_if(&self, direction: Direction, next: &Self) -> Option<Spawn> {
        let (slid, _) = self.board.slide(direction)?;
        slid.spawns().find(|&spawn| slid.with(spawn) == next.board)
    }

    /// The lost position that its move may lead to, by the likelier tile.
    fn deadly_sequel(&self) -> Option<Self> {
        let (slid, points) = self.slid()?;
        let score = self.score.saturating_add(points);
        slid.spawns().map(|spawn| Self { board: slid.with(spawn), score, ..Self::default() }).find(Self::is_lost)
    }

    fn is_lost(&self) -> bool {
        self.board.moves().next().is_none()
    }

    /// Whether it has the two tiles that a game begins with.
    fn is_opening(&self) -> bool {
        self.score == 0
            && self.board.spawns().cells() as usize + 2 == self.board.size().cells()
            && self.board.top_rank() <= 2
    }
}

pub struct Recording {
    pub header: Header,
    /// At least one. The last has a move only if the recording stops before that move's new tile.
    pub steps: Vec<Step>,
}

/// Whether a file begins with the header that [`Recorder`] writes. Another program's game has a shorter one.
pub fn is_ours(text: &str) -> bool {
    let header = text.lines().next().and_then(|line| serde_json::from_str::<Header>(line).ok());
    header.is_some_and(|header| header.value_meaning.is_some())
}

fn line(keys: &impl Serialize) -> String {
    serde_json::to_string(keys).expect("a recording has only string keys") + "\n"
}

/// What the values of a player's moves are.
pub fn value_meaning(player: &Player) -> &'static str {
    match player.built_in() {
        Some(player) if player.endgames().is_some() => "its search's value, or at depth 0 an endgame table's chance",
        Some(player) if player.network().is_some() => "the points that it expects to score from here",
        Some(player) => player.spec.kind.value_meaning(),
        None => "1 for the agent's move, and 0 for the others",
    }
}

impl Recording {
    pub fn by_hand(rules: Rules, seed: u64, steps: Vec<Step>) -> Self {
        let (player, value_meaning) = (BY_HAND.to_owned(), Some("none".to_owned()));
        Self { header: Header { format: FORMAT, player, weights: None, seed: Some(seed), value_meaning, rules }, steps }
    }

    pub fn is_by_hand(&self) -> bool {
        self.header.player == BY_HAND
    }

    pub fn text(&self) -> String {
        std::iter::once(line(&self.header)).chain(self.steps.iter().map(line)).collect()
    }

    pub fn last(&self) -> &Step {
        &self.steps[self.moves()]
    }

    pub fn moves(&self) -> usize {
        self.steps.len() - 1
    }

    /// Whether no move is left on the last board. Otherwise the game was stopped or forfeited.
    pub fn is_lost(&self) -> bool {
        self.last().is_lost()
    }

    /// The cell of the tile that came after so many moves. `None` at the start, and where the boards do not follow.
    pub fn new_tile(&self, moves: usize) -> Option<usize> {
        let step = &self.steps[moves];
        self.steps[moves.checked_sub(1)?].new_tile(step).map(|spawn| step.board.cell_of(spawn))
    }

    /// The number of the last move that did not do what the rules say. Only a game in a browser can have one.
    pub fn last_break(&self) -> Option<usize> {
        (1..=self.moves()).rfind(|&moves| self.new_tile(moves).is_none())
    }

    /// Whether the values say more than which move was made.
    pub fn has_values(&self) -> bool {
        let kind = self.header.player.split(':').next().and_then(|kind| kind.parse().ok());
        !matches!(kind, Some(PlayerKind::Agent | PlayerKind::BuiltIn(Kind::Random)))
            && self.steps.iter().any(|step| step.values != [None; 4])
    }
}
