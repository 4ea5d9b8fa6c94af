//! What a run tunes, and how.

mod parent;
mod program;

use std::str::FromStr;
use std::time::Duration;

use base::error::{Error, Result};
use base::parameter::Values;
use base::seed::Seed;
use base::units::{plain_key, significant};
use engine::heuristic::formula;
use engine::heuristic::parameters::{MARGIN, PATH_FADE, TRUST};
use engine::player::{Budget, PlayerSpec};
use indexmap::IndexMap;
pub use program::Program;
use tuner::Objective;
use tuner::optimizer::{Dimension, Point};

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
    /// Whether candidates may be judged by drills.
    pub drills: bool,
    /// `None` leaves it to [`Experiment::rungs`].
    pub ladder: Option<Vec<Rung>>,
    pub stop: Stop,
    pub fixed: Values,
    /// Never empty.
    pub tuned: IndexMap<String, Dimension>,
    /// The weights that `--from` took the start from.
    pub parent: Option<String>,
}

/// A cheaper budget that a run tunes under before the one that will be played.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rung {
    pub budget: Budget,
    pub generations: u64,
}

impl Rung {
    /// What `"auto"` puts under a deeper search from a rough start.
    pub const AUTO: Self = Self { budget: Budget::Depth(2), generations: 50 };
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

    /// Whether the tuner chooses the games. Whoever fixes their number gets just those: whole, and at full depth.
    fn plans_its_games(&self) -> Option<&PlayerSpec> {
        match &self.subject {
            Subject::BuiltIn(spec) if self.method == Method::CmaEs && self.games.is_none() => Some(spec),
            _ => None,
        }
    }

    /// Drills measure survival, which raises every objective but says little about the rate of one tile.
    pub fn may_drill(&self) -> bool {
        self.drills && self.plans_its_games().is_some() && !self.objective.is_rate()
    }

    /// The ladder's rungs. Left to itself, it has one if the search is deep and the start is rough, as a wide step and
    /// no parent suggest: weights that are already good at their own depth would get worse at another.
    pub fn rungs(&self) -> &[Rung] {
        let is_deep = |spec: &PlayerSpec| match spec.budget {
            Some(Budget::Depth(depth)) => depth > 2,
            Some(Budget::Nodes(nodes)) => nodes >= 1000,
            Some(Budget::Time(_)) => spec.kind.uses_weights(),
            Some(Budget::Playouts(_)) | None => false,
        };
        let has_terms = self.tuned.keys().any(|name| formula::is_part_of_a_term(name));
        let is_rough = self.step > 0.1 && self.parent.is_none();
        match &self.ladder {
            Some(rungs) if self.method == Method::CmaEs => rungs,
            None if self.plans_its_games().is_some_and(is_deep) && has_terms && is_rough => &[Rung::AUTO],
            _ => &[],
        }
    }

    /// The last generation of this rung, counted from 0.
    pub fn end_of_rung(&self, rung: usize) -> Option<u64> {
        Some(self.rungs().get(..=rung)?.iter().fold(0, |end: u64, rung| end.saturating_add(rung.generations)))
    }

    /// The rung that is not finished after this many generations.
    pub fn rung_after(&self, generations: u64) -> Option<(Rung, u64)> {
        let ends = self.rungs().iter().enumerate().filter_map(|(index, &rung)| Some((rung, self.end_of_rung(index)?)));
        ends.into_iter().find(|&(_, end)| generations < end)
    }

    /// About what looks like a slip.
    pub fn remarks(&self) -> Vec<String> {
        let Subject::BuiltIn(spec) = &self.subject else { return Vec::new() };
        let mut remarks: Vec<_> = self.tuned.keys().filter_map(|name| self.why_idle(name, spec.budget)).collect();
        if self.method == Method::Random && self.ladder.as_ref().is_some_and(|rungs| !rungs.is_empty()) {
            remarks.push("random search has nothing to carry up a ladder, so it uses none".to_owned());
        }
        let saves_nothing = |rung: &&Rung| match (rung.budget, spec.budget) {
            (Budget::Depth(low), Some(Budget::Depth(top))) => low >= top,
            (Budget::Nodes(low), Some(Budget::Nodes(top))) | (Budget::Playouts(low), Some(Budget::Playouts(top))) => {
                low >= top
            }
            (Budget::Time(low), Some(Budget::Time(top))) => low >= top,
            _ => false,
        };
        let dear = self.rungs().iter().filter(saves_nothing);
        remarks.extend(
            dear.map(|rung| format!("the rung at {} is no cheaper than {spec}, so it saves nothing", rung.budget)),
        );
        remarks
    }

    /// Says so if a parameter cannot change a move under this budget, or would win just by making the search slower.
    pub fn why_idle(&self, name: &str, budget: Option<Budget>) -> Option<String> {
        let is_off = |weight: &&str| !self.tuned.contains_key(*weight) && self.fixed.get(weight).unwrap_or(0.0) == 0.0;
        let depth = match budget {
            Some(Budget::Depth(depth)) => Some(depth),
            None => Some(1),
            Some(_) => None,
        };
        match (formula::weight_shaped_by(name).filter(is_off), depth) {
            (Some(weight), _) => Some(format!("{name} does nothing while {weight} is off")),
            (_, Some(1)) if !formula::is_part_of_a_term(name) => Some(format!("{name} does nothing at depth 1")),
            (_, Some(2)) if [PATH_FADE.name, MARGIN.name].contains(&name) => {
                Some(format!("{name} does nothing at depth 2"))
            }
            (_, Some(_)) if name == "player.depth_offset" => Some(format!("{name} does nothing at a fixed depth")),
            (_, Some(_)) if name == MARGIN.name => {
                Some(format!("at a fixed depth a higher {name} is stronger, and slower: tune it under `nodes`"))
            }
            (_, Some(_)) if [TRUST.name, "player.cutoff"].contains(&name) => {
                Some(format!("at a fixed depth a lower {name} is always stronger, and slower: tune it under `nodes`"))
            }
            _ => None,
        }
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
