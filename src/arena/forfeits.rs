//! The games that one player has forfeited.

use std::collections::BTreeMap;

use base::seed::Seed;
use serde::Serialize;
use tuner::{Forfeit, Foul, Outcome};

#[derive(Default)]
pub struct Forfeits(BTreeMap<Foul, Forfeited>);

/// The games with one cause, and the first of them.
#[derive(Serialize)]
pub struct Forfeited {
    pub games: u64,
    #[serde(flatten)]
    pub first: Forfeit,
    pub seed: Seed,
    /// Made before it.
    pub moves: u32,
}

impl Forfeits {
    pub fn add(&mut self, seed: Seed, outcome: &Outcome) {
        if let Some(first) = outcome.forfeit {
            self.0.entry(first.cause).or_insert(Forfeited { games: 0, first, seed, moves: outcome.moves }).games += 1;
        }
    }

    pub fn by_cause(&self) -> impl Iterator<Item = &Forfeited> {
        self.0.values()
    }

    pub fn games(&self) -> u64 {
        self.by_cause().map(|forfeited| forfeited.games).sum()
    }

    pub fn games_by(&self, cause: Foul) -> u64 {
        self.0.get(&cause).map_or(0, |forfeited| forfeited.games)
    }
}

impl std::fmt::Display for Forfeited {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { games, first, seed, moves } = self;
        let games = base::units::counted(*games, "game");
        write!(f, "{} in {games}, first at move {} of seed {}: {first}", first.cause.name(), moves + 1, seed.0)
    }
}
