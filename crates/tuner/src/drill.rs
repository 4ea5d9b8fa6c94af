//! A short game from a saved late position. Its only question is whether the player lives through it.

use base::rules::Size;
use base::tile::{Cells, MAX_RANK, Rank, USUAL_MAX_RANK};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Drill {
    pub from: Position,
    pub moves: u32,
}

/// A saved position, which the tuner only keeps and hands back.
/// Files and clusters carry one digit a cell, its rank in base 36, from the top left.
/// Unless the board is 4×4, a `/` parts its rows.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Position(pub Cells);

impl From<Position> for String {
    fn from(Position(cells): Position) -> Self {
        let digits = |row: &[Rank]| row.iter().filter_map(|&rank| char::from_digit(rank.into(), 36)).collect();
        cells.rows().map(digits).collect::<Vec<String>>().join(if cells.size().is_usual() { "" } else { "/" })
    }
}

impl TryFrom<String> for Position {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let read = || {
            let (size, top) = match text.find('/') {
                Some(columns) => (Size::new(text.split('/').count(), columns)?, MAX_RANK),
                None => (Size::USUAL, USUAL_MAX_RANK),
            };
            let rank = |digit: char| digit.to_digit(u32::from(top) + 1).map(|rank| rank as Rank);
            Cells::new(size, &text.chars().filter(|&digit| digit != '/').map(rank).collect::<Option<Vec<_>>>()?)
        };
        read().map(Self).ok_or_else(|| format!("`{text}` is no position"))
    }
}
