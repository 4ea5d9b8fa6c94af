//! How many games a generation gets. It gets more whenever its progress sinks into the noise.

use serde::{Deserialize, Serialize};

use crate::stats::Summary;

/// Progress is judged between stretches of this many generations.
const STRETCH: u64 = 10;
const MAX_POPULATION: u64 = 128;
const MAX_GAMES: u64 = 2048;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Effort {
    pub population: u64,
    /// For each candidate.
    pub games: u64,
    /// What the user fixed has its limit at its value.
    max_population: u64,
    max_games: u64,
    /// The generations' mean results.
    last_stretch: Summary,
    this_stretch: Summary,
}

impl Effort {
    /// Keeps a generation's list of games within some hundred megabytes.
    pub const MAX_GAMES_A_GENERATION: u64 = 2_100_000;

    pub fn new(dimensions: usize, population: Option<u64>, games: Option<u64>) -> Self {
        let first_population = (2 * dimensions as u64).max(16);
        let max_population = population.unwrap_or(MAX_POPULATION.max(first_population));
        Self {
            population: population.unwrap_or(first_population),
            games: games.unwrap_or(6),
            max_population,
            max_games: games.unwrap_or(MAX_GAMES.min(Self::MAX_GAMES_A_GENERATION / max_population)),
            last_stretch: Summary::default(),
            this_stretch: Summary::default(),
        }
    }

    /// It may pass the usual limits, and then grows no further.
    pub fn start_at(&mut self, population: u64, games: u64) {
        (self.population, self.games) = (population, games);
        self.max_population = self.max_population.max(population);
        self.max_games = self.max_games.min(Self::MAX_GAMES_A_GENERATION / self.max_population).max(games);
    }

    /// The candidates of a generation, once it has grown as far as it may.
    pub fn max_population(&self) -> u64 {
        self.max_population
    }

    /// Takes a generation's mean result, and says whether the effort grew.
    pub fn adapt(&mut self, mean: f64) -> bool {
        self.this_stretch.add(mean);
        if self.this_stretch.count < STRETCH {
            return false;
        }
        let stalled = self.last_stretch.count > 0 && !self.this_stretch.exceeds(&self.last_stretch, 3.0);
        self.last_stretch = std::mem::take(&mut self.this_stretch);
        stalled && self.grow()
    }

    /// By a third, unless it is at its limit.
    ///
    /// The population grows first. More candidates average the noise out just as more games do, but they keep the
    /// samples wide apart, where their differences are still large enough to see.
    pub fn grow(&mut self) -> bool {
        let (amount, limit) = match self.population < self.max_population {
            true => (&mut self.population, self.max_population),
            false => (&mut self.games, self.max_games),
        };
        let grows = *amount < limit;
        if grows {
            *amount = (*amount * 4).div_ceil(3).min(limit);
        }
        grows
    }
}
