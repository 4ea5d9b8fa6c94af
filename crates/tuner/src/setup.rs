//! What a run is asked to do. It does not change while the run goes on.

use std::str::FromStr;

use base::error::{Error, Result};
use base::parameter::Values;
use base::seed::Seed;
use base::units::plain_key;

use crate::optimizer::Effort;
use crate::{Contender, Objective, Record, Space};

#[derive(Debug, Clone)]
pub struct Setup {
    pub kind: RunKind,
    pub space: Space,
    pub method: Method,
    pub objective: Objective,
    pub seed: Seed,
    /// Left out, these two start small and grow as the run needs.
    pub population: Option<u64>,
    pub games: Option<u64>,
    /// Where they start instead, on a large cluster.
    pub first_effort: Option<FirstEffort>,
    /// CMA-ES's first step, as a share of each parameter's range.
    pub step: f64,
    /// Whether the start is only a guess.
    pub is_rough: bool,
    pub may_drill: bool,
    /// Whether the run also searches for new terms.
    pub discover: bool,
    /// One for each rung of the ladder. After the last, the player's own budget is played.
    pub ladder: Vec<Phase>,
    /// The weights that the player has if it is given none. The final measurement plays them too.
    pub shipped: Option<Values>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FirstEffort {
    pub population: u64,
    /// For each candidate.
    pub games: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RunKind {
    Tuning,
    Learning,
}

/// The generations that are played on one rung.
#[derive(Debug, Clone)]
pub struct Phase {
    pub last_generation: u64,
    /// The coordinates that this rung can teach nothing about.
    pub idle: Vec<usize>,
}

impl Setup {
    /// A run that learns has no parameters, and so its optimiser is never asked.
    pub fn of_learning(seed: Seed) -> Self {
        Self {
            kind: RunKind::Learning,
            space: Space::default(),
            method: Method::Random,
            objective: Objective::MeanScore,
            seed,
            population: None,
            games: None,
            first_effort: None,
            step: 0.0,
            is_rough: false,
            may_drill: false,
            discover: false,
            ladder: Vec::new(),
            shipped: None,
        }
    }

    pub fn contender(&self, record: &Record) -> Contender {
        match self.kind {
            RunKind::Tuning => Contender::Weights(record.weights.clone()),
            RunKind::Learning => Contender::Network(record.generation),
        }
    }

    pub fn first_effort(&self) -> Effort {
        let mut effort = Effort::new(self.space.tuned.len(), self.population, self.games);
        if self.discover {
            // A candidate with many terms takes as long to prepare as to play a few games.
            effort.population = self.population.unwrap_or(effort.population.max(48));
            effort.games = self.games.unwrap_or(24);
        }
        if let Some(FirstEffort { population, games }) = self.first_effort {
            effort.start_at(self.population.unwrap_or(population), self.games.unwrap_or(games));
        }
        effort
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Method {
    CmaEs,
    Random,
}

impl Method {
    pub fn name(self) -> &'static str {
        match self {
            Self::CmaEs => "cma-es",
            Self::Random => "random",
        }
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match plain_key(text).as_str() {
            "cma_es" | "cmaes" => Ok(Self::CmaEs),
            "random" | "random_search" => Ok(Self::Random),
            _ => Err(Error::unknown("method", text, ["cma-es", "random", "td"])),
        }
    }
}
