//! What a run tunes, and how.

use std::str::FromStr;
use std::time::Duration;

use indexmap::IndexMap;

use crate::arena::program::Program;
use crate::arena::{Contestant, Objective};
use crate::document::plain_key;
use crate::error::{Error, Result};
use crate::heuristic::formula;
use crate::heuristic::parameters::TRUST;
use crate::optimizer::{Dimension, Point};
use crate::parameter::Values;
use crate::player::{Budget, PlayerSpec};
use crate::seed::Seed;
use crate::units::significant;

#[derive(Debug, Clone, PartialEq)]
pub struct Experiment {
    pub subject: Subject,
    pub method: Method,
    pub objective: Objective,
    pub seed: Seed,
    /// Left out, these two start small and grow as the run needs.
    pub population: Option<u64>,
    pub games: Option<u64>,
    /// CMA-ES's first step, as a share of each parameter's range.
    pub step: f64,
    pub stop: Stop,
    pub fixed: Values,
    /// Never empty.
    pub tuned: IndexMap<String, Dimension>,
    /// The weights that `--from` took the start from.
    pub parent: Option<String>,
}

/// Who plays the games.
#[derive(Debug, Clone, PartialEq)]
pub enum Subject {
    BuiltIn(PlayerSpec),
    Program(Program),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Method {
    CmaEs,
    Random,
}

/// Both count the whole run, and the first to be reached ends it.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Stop {
    pub after: Option<Duration>,
    pub generations: Option<u64>,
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
            _ => Err(Error::unknown("method", text, ["cma-es", "random"])),
        }
    }
}

impl Subject {
    pub fn contestant(&self, values: &Values) -> Contestant {
        match self {
            Self::BuiltIn(spec) => Contestant::BuiltIn(spec.with(values)),
            Self::Program(_) => Contestant::Program(values.clone()),
        }
    }
}

impl std::fmt::Display for Subject {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::BuiltIn(spec) => spec.fmt(f),
            Self::Program(program) => write!(f, "`{}`", program.command.join(" ")),
        }
    }
}

impl Experiment {
    pub fn start_point(&self) -> Point {
        self.tuned.values().map(|dimension| dimension.coordinate(dimension.start)).collect()
    }

    /// About each tuned parameter that cannot change a move, or that would win just by making the search slower.
    pub fn idle_parameters(&self) -> Vec<String> {
        let Subject::BuiltIn(spec) = &self.subject else { return Vec::new() };
        let is_off = |weight: &&str| !self.tuned.contains_key(*weight) && self.fixed.get(weight).unwrap_or(0.0) == 0.0;
        let depth = match spec.budget {
            Some(Budget::Depth(depth)) => Some(depth),
            None => Some(1),
            Some(_) => None,
        };
        let remark = |name: &String| match formula::weight_shaped_by(name).filter(is_off) {
            Some(weight) => Some(format!("{name} does nothing while {weight} is off")),
            None if depth == Some(1) && !formula::is_part_of_a_term(name) => {
                Some(format!("{name} does nothing at depth 1"))
            }
            None if depth.is_some() && [TRUST.name, "player.cutoff"].contains(&name.as_str()) => {
                Some(format!("at a fixed depth a lower {name} is always stronger, and slower: tune it under `nodes`"))
            }
            None => None,
        };
        self.tuned.keys().filter_map(remark).collect()
    }

    pub fn start_values(&self) -> Values {
        self.fixed.iter().chain(self.tuned.iter().map(|(name, dimension)| (name.as_str(), dimension.start))).collect()
    }

    /// Every parameter at a point. They are rounded before they are played, so the log holds exactly what was.
    pub fn values_at(&self, point: &Point) -> Values {
        let tuned = self.tuned.iter().zip(point).map(|((name, dimension), &coordinate)| {
            let value = dimension.value(coordinate);
            let is_whole =
                matches!(&self.subject, Subject::BuiltIn(spec) if spec.parameter(name).is_ok_and(|known| known.whole));
            // Digits enough to tell a hundred thousand places in the range apart, however narrow it is.
            let narrowness = (dimension.max.abs().max(dimension.min.abs()) / (dimension.max - dimension.min)) as u64;
            let digits = (6 + narrowness.max(1).ilog10() as usize).min(17);
            let rounded = if is_whole { value.round() } else { significant(value, digits) };
            (name.as_str(), rounded.clamp(dimension.min, dimension.max))
        });
        self.fixed.iter().chain(tuned).collect()
    }
}
