//! The number that a game is judged by.

use std::fmt;
use std::str::FromStr;

use base::error::{Error, Result};
use base::tile::{Rank, parse_tile, tile_value};
use base::units::plain_key;

use crate::Outcome;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Objective {
    #[default]
    MeanScore,
    MeanMoves,
    TopTile,
    Reach(Rank),
}

impl Objective {
    pub fn of(self, outcome: &Outcome) -> f64 {
        match self {
            Self::MeanScore => outcome.score,
            Self::MeanMoves => outcome.moves.into(),
            Self::TopTile => tile_value(outcome.top).into(),
            Self::Reach(rank) => f64::from(outcome.top >= rank),
        }
    }

    /// The tile after which a game can tell nothing more, if the objective is a rate.
    pub fn goal(self) -> Option<Rank> {
        if let Self::Reach(rank) = self { Some(rank) } else { None }
    }

    pub fn is_rate(self) -> bool {
        self.goal().is_some()
    }

    /// For a sentence or an axis.
    pub fn label(self) -> String {
        match self {
            Self::MeanScore => "mean score".to_owned(),
            Self::MeanMoves => "mean moves".to_owned(),
            Self::TopTile => "mean top tile".to_owned(),
            Self::Reach(rank) => format!("reach-{} rate", tile_value(rank)),
        }
    }
}

impl FromStr for Objective {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match plain_key(text).as_str() {
            "mean_score" => Ok(Self::MeanScore),
            "mean_moves" => Ok(Self::MeanMoves),
            "top_tile" => Ok(Self::TopTile),
            other => match other.strip_prefix("reach_") {
                Some(tile) => parse_tile(tile).map(Self::Reach),
                None => Err(Error::unknown("objective", text, ["mean-score", "mean-moves", "top-tile", "reach-4096"])),
            },
        }
    }
}

impl fmt::Display for Objective {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MeanScore => f.write_str("mean-score"),
            Self::MeanMoves => f.write_str("mean-moves"),
            Self::TopTile => f.write_str("top-tile"),
            Self::Reach(rank) => write!(f, "reach-{}", tile_value(*rank)),
        }
    }
}
