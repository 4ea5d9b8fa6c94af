//! A short game from a saved late position. Its only question is whether the player lives through it.

use base::tile::{MAX_RANK, Rank};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Drill {
    pub from: Position,
    pub moves: u32,
}

/// A saved position, which the tuner only keeps and hands back.
/// Files and clusters carry one digit a cell, its rank in base 36, from the top left.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Position(pub [Rank; 16]);

impl From<Position> for String {
    fn from(position: Position) -> Self {
        position.0.into_iter().filter_map(|rank| char::from_digit(rank.into(), 36)).collect()
    }
}

impl TryFrom<String> for Position {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let ranks: Option<Vec<u8>> =
            text.chars().map(|digit| digit.to_digit(u32::from(MAX_RANK) + 1).map(|rank| rank as u8)).collect();
        let ranks = ranks.and_then(|ranks| ranks.try_into().ok());
        ranks.map(Self).ok_or_else(|| format!("`{text}` is no position"))
    }
}
