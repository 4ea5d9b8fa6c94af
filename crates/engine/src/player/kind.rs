//! Which players there are, and what each accepts.

use std::fmt;
use std::str::FromStr;

use base::error::{Error, Result};
use serde::{Deserialize, Serialize};

use super::Budget;

macro_rules! declare {
    ($($kind:ident = $name:literal,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
        pub enum Kind {
            $(#[serde(rename = $name)] $kind,)*
        }

        impl Kind {
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$kind),*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$kind => $name,)*
                }
            }
        }
    };
}

declare! {
    Alphabeta = "alphabeta",
    Minimax = "minimax",
    Hybrid = "hybrid",
    WorstTile = "worst-tile",
    Expectiminimax = "expectiminimax",
    Expectimax = "expectimax",
    Greedy = "greedy",
    Course = "course",
    Montecarlo = "montecarlo",
    Uct = "uct",
    Random = "random",
Perfect = "perfect",
}

impl Kind {
    pub fn uses_weights(self) -> bool {
        match self {
            Self::Alphabeta
            | Self::Minimax
            | Self::Hybrid
            | Self::WorstTile
            | Self::Expectiminimax
            | Self::Expectimax
            | Self::Greedy
            | Self::Course => true,
            Self::Montecarlo | Self::Uct | Self::Random | Self::Perfect => false,
        }
    }

    /// Whether it is minimax, with or without pruning, and so has no use for `trust`.
    pub fn is_pure(self) -> bool {
        matches!(self, Self::Alphabeta | Self::Minimax)
    }

    pub fn default_budget(self) -> Option<Budget> {
        match self {
            Self::Alphabeta | Self::Minimax | Self::Hybrid | Self::WorstTile | Self::Expectimax => {
                Some(Budget::Depth(3))
            }
            Self::Course => Some(Budget::Depth(2)),
            Self::Expectiminimax => Some(Budget::Depth(4)),
            Self::Montecarlo | Self::Uct => Some(Budget::Playouts(1000)),
            Self::Greedy | Self::Random | Self::Perfect => None,
        }
    }

    pub fn check(self, budget: Budget) -> Result<Budget> {
        let help = match (self.default_budget(), budget) {
            (None, _) => "it does not search: leave the budget out",
            (Some(Budget::Playouts(_)), Budget::Depth(_) | Budget::Nodes(_)) => "give it `playouts` or `time`",
            (Some(Budget::Depth(_)), Budget::Playouts(_)) => "give it `depth`, `nodes` or `time`",
            _ => return Ok(budget),
        };
        Err(Error::input(format!("the {self} player takes no `{}`", budget.key())).help(help))
    }

    /// What a direction's value means for this player.
    pub fn value_meaning(self) -> &'static str {
        match self {
            Self::Alphabeta | Self::Minimax | Self::Hybrid | Self::WorstTile => {
                "the line's evaluation against the worst spawns"
            }
            Self::Expectiminimax => "the line's evaluation, averaged over the first spawns",
            Self::Expectimax => "the line's evaluation, averaged over spawns",
            Self::Greedy => "the evaluation of the board after the move",
            Self::Course => "the line's evaluation, with spawns taken as its `spawn` says",
            Self::Montecarlo => "the mean number of moves that random play survives",
            Self::Uct => "the number of visits",
            Self::Random => "the chance of being drawn",
            Self::Perfect => "the exact points that perfect play expects from here on, the move's own included",
        }
    }
}

impl FromStr for Kind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let letters = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "");
        let found = Self::ALL.into_iter().find(|kind| letters(kind.name()) == letters(name));
        found.ok_or_else(|| Error::unknown("player", name, Self::ALL.map(Self::name)))
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
