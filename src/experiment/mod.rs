//! What a run tunes, and how.

mod discovering;
mod idle;
mod parent;
mod program;
mod recipe;

use std::path::PathBuf;
use std::time::Duration;

use base::parameter::Values;
use base::seed::Seed;
use engine::heuristic::formula;
use engine::player::{Budget, Heuristic, NetworkFile, PlayerSpec};
use indexmap::IndexMap;
pub use program::Program;
pub use recipe::{Recipe, USUAL_MOVES_A_CORE_SECOND};
pub use tuner::Method;
use tuner::{Dimension, Objective, Phase, Setup, Space};

use crate::consent::Code;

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
    /// Whether the run also searches for new terms.
    pub discover: bool,
    /// The table lookups that those may add to the cost of a board.
    pub lookups: u32,
    /// `None` leaves it to [`Experiment::rungs`].
    pub ladder: Option<Vec<Rung>>,
    pub stop: Stop,
    pub fixed: Values,
    /// Empty only if a network is learned.
    pub tuned: IndexMap<String, Dimension>,
    /// There is one just if the method is `td`.
    pub recipe: Option<Recipe>,
    /// The weights that `--from` took the start from.
    pub parent: Option<String>,
    /// Only a run's own copy says this, and not if the first release wrote it.
    pub origin: Option<Origin>,
}

/// What a run was started with.
#[derive(Debug, Clone, PartialEq)]
pub enum Origin {
    /// A shipped experiment, by its name.
    Shipped(String),
    File,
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
#[allow(clippy::large_enum_variant, reason = "a run has one")]
pub enum Subject {
    BuiltIn(PlayerSpec),
    Program(Program),
}

/// Both count the whole run, and the first to be reached ends it.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Stop {
    pub after: Option<Duration>,
    pub generations: Option<u64>,
}

impl std::fmt::Display for Subject {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::BuiltIn(spec) => spec.fmt(f),
            Self::Program(program) => program.fmt(f),
        }
    }
}

impl Experiment {
    pub fn heuristic(&self) -> Option<&Heuristic> {
        if let Subject::BuiltIn(spec) = &self.subject { spec.heuristic.as_ref() } else { None }
    }

    /// The Python or the command in it.
    pub fn code(&self) -> Option<Code> {
        match &self.subject {
            Subject::BuiltIn(spec) => spec.heuristic.as_ref().map(Code::of_python),
            Subject::Program(program) => Some(Code::of_program(program)),
        }
    }

    /// The network that the player has, or from which a learning run starts.
    pub fn network(&self) -> Option<&NetworkFile> {
        if let Subject::BuiltIn(spec) = &self.subject { spec.network.as_ref() } else { None }
    }

    /// Splits one side's values into its weights and, if the run has a network, the generation of its tables.
    pub fn weights_and_tables(&self, values: &Values) -> (Values, Option<u64>) {
        if self.recipe.is_none() {
            return (values.clone(), self.network().map(|_| 0));
        }
        (Values::default(), Some(values.get(tuner::NETWORK).unwrap_or(0.0) as u64))
    }

    pub fn space(&self) -> Space {
        let mut fixed = self.fixed.clone();
        self.recipe.iter().for_each(|_| fixed.set(tuner::NETWORK, 0.0));
        Space { fixed, tuned: self.tuned.clone() }
    }

    pub fn start_values(&self) -> Values {
        self.space().start_values()
    }

    /// What the tuner needs of this. `shipped` are the weights that the player has if it is given none.
    pub fn setup(&self, shipped: Option<Values>) -> Setup {
        let phase = |(rung, last_generation): (Rung, u64)| {
            let is_idle = |name: &String| self.idleness(name, Some(rung.budget)).is_some();
            let idle = self.tuned.keys().enumerate().filter(|(_, name)| is_idle(name)).map(|(index, _)| index);
            Phase { last_generation, idle: idle.collect() }
        };
        Setup {
            space: self.space(),
            method: self.method,
            objective: self.objective,
            seed: self.seed,
            population: self.population,
            games: self.games,
            step: self.step,
            is_rough: self.is_rough(),
            may_drill: self.may_drill(),
            discover: self.discover,
            ladder: self.rung_ends().map(phase).collect(),
            shipped,
            moves_a_generation: self.recipe.as_ref().map_or(0, |recipe| recipe.moves),
        }
    }

    /// What makes a run the run that it is. When it stops, where its files are and how long a program may take do not.
    pub fn identity(&self) -> Self {
        let mut identity = Self { stop: Stop::default(), origin: None, ..self.clone() };
        match &mut identity.subject {
            Subject::Program(program) => {
                program.directory = PathBuf::new();
                program.timeout = Duration::from_secs(1);
            }
            Subject::BuiltIn(spec) => {
                if let Some(heuristic) = &mut spec.heuristic {
                    heuristic.grid = crate::heuristic::form_of(heuristic);
                    heuristic.file.clear();
                    heuristic.may_run = false;
                }
                spec.network.iter_mut().for_each(|network| network.file = "its own copy".to_owned());
            }
        }
        identity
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

    /// A wide step and no parent suggest that the start is only a guess.
    fn is_rough(&self) -> bool {
        self.step > 0.1 && self.parent.is_none()
    }

    /// The ladder's rungs. Left to itself, it has one if the search is deep and the start is rough: weights that are
    /// already good at their own depth would get worse at another.
    pub fn rungs(&self) -> &[Rung] {
        let is_deep = |spec: &PlayerSpec| match spec.budget {
            Some(Budget::Depth(depth)) => depth > 2,
            Some(Budget::Nodes(nodes)) => nodes >= 1000,
            Some(Budget::Time(_)) => spec.kind.uses_weights(),
            Some(Budget::Playouts(_)) | None => false,
        };
        let has_terms = self.tuned.keys().any(|name| shapes_the_evaluation(name));
        match &self.ladder {
            Some(rungs) if self.method == Method::CmaEs => rungs,
            None if self.plans_its_games().is_some_and(is_deep) && has_terms && self.is_rough() => &[Rung::AUTO],
            _ => &[],
        }
    }

    /// Each rung with its last generation.
    fn rung_ends(&self) -> impl Iterator<Item = (Rung, u64)> {
        self.rungs().iter().scan(0, |end: &mut u64, &rung| {
            *end = end.saturating_add(rung.generations);
            Some((rung, *end))
        })
    }

    /// The rung that is not finished after this many generations, with its last one.
    pub fn rung_after(&self, generations: u64) -> Option<(Rung, u64)> {
        self.rung_ends().find(|&(_, end)| generations < end)
    }
}

/// Whether a parameter belongs to the evaluation, and not to the search.
fn shapes_the_evaluation(name: &str) -> bool {
    formula::is_part_of_a_term(name) || name.starts_with(engine::player::HEURISTIC_PREFIX)
}
