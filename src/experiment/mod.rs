//! What a run is to do, as a value and as a file.

mod agreement;
mod discovering;
pub mod for_python;
mod idle;
mod ladder;
mod network;
mod parent;
mod range;
mod reading;
mod recipe;
mod recipe_table;
mod rules;
pub mod shipped;
mod tuning;
mod widening;
mod writing;

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

pub use agreement::Agreement;
use base::error::{Error, Result};
use base::parameter::Values;
use base::seed::Seed;
use engine::heuristic::parameters::TRUST;
use engine::player::PlayerSpec;
use indexmap::IndexMap;
use players::{Evaluator, Key, Player};
pub use recipe::{Recipe, USUAL_MOVES_A_CORE_SECOND};
use tuner::{Contender, Dimension, Method, Objective, Setup};

use crate::player::consent::Code;
pub use tuning::{Rung, Tuning};

#[derive(Debug, Clone, PartialEq)]
pub struct Experiment {
    /// Without its numbers. Its network is the one that the run keeps, or begins to learn from.
    pub player: Player,
    pub work: Work,
    pub objective: Objective,
    pub seed: Seed,
    pub stop: Stop,
    /// The weights that `--from` took the start from.
    pub parent: Option<String>,
    /// Only a run's own copy says this.
    pub origin: Option<Origin>,
    /// Of the search with the agent, if that was watched. Only a run's own copy says this.
    pub agreement: Option<Agreement>,
}

/// A run is of one kind.
#[derive(Debug, Clone, PartialEq)]
pub enum Work {
    Tuning(Tuning),
    Learning(Recipe),
}

/// What `method` can name.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Approach {
    Optimiser(Method),
    TemporalDifferences,
}

/// What a run was started with.
#[derive(Debug, Clone, PartialEq)]
pub enum Origin {
    /// A shipped experiment, by its name.
    Shipped(String),
    File,
}

/// Both count the whole run, and the first to be reached ends it.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Stop {
    pub after: Option<Duration>,
    pub generations: Option<u64>,
}

impl Approach {
    pub fn name(self) -> &'static str {
        match self {
            Self::Optimiser(method) => method.name(),
            Self::TemporalDifferences => "td",
        }
    }
}

impl FromStr for Approach {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if base::units::plain_key(text) == "td" {
            Ok(Self::TemporalDifferences)
        } else {
            text.parse().map(Self::Optimiser)
        }
    }
}

impl Experiment {
    pub fn tuning(&self) -> Option<&Tuning> {
        if let Work::Tuning(tuning) = &self.work { Some(tuning) } else { None }
    }

    pub fn recipe(&self) -> Option<&Recipe> {
        if let Work::Learning(recipe) = &self.work { Some(recipe) } else { None }
    }

    pub fn approach(&self) -> Approach {
        self.tuning().map_or(Approach::TemporalDifferences, |tuning| Approach::Optimiser(tuning.method))
    }

    /// The parameters that have a range. A run that learns has none.
    pub fn tuned(&self) -> &IndexMap<String, Dimension> {
        static NONE: std::sync::LazyLock<IndexMap<String, Dimension>> = std::sync::LazyLock::new(IndexMap::new);
        self.tuning().map_or(&NONE, |tuning| &tuning.space.tuned)
    }

    pub fn discovers(&self) -> bool {
        self.tuning().is_some_and(|tuning| tuning.discover)
    }

    /// The Python or the command in it.
    pub fn code(&self) -> Option<Code> {
        Code::of(&self.player)
    }

    /// Takes another search, with the weights that belong to it held fixed.
    pub fn set_search(&mut self, search: PlayerSpec) {
        if let (Player::BuiltIn(player), Work::Tuning(tuning)) = (&mut self.player, &mut self.work) {
            search.weights.iter().for_each(|(name, value)| tuning.space.fixed.set(name, value));
            player.spec = PlayerSpec { weights: player.spec.weights.clone(), rules: player.spec.rules, ..search };
        }
    }

    /// For a pure search that has replaced `hybrid`. Says so, if there was any.
    pub fn drop_unused_trust(&mut self) -> Result<Option<String>> {
        let (Player::BuiltIn(player), Work::Tuning(Tuning { space, .. })) = (&self.player, &mut self.work) else {
            return Ok(None);
        };
        let kind = player.spec.kind;
        if !kind.is_pure() || !space.has(TRUST.name) {
            return Ok(None);
        }
        space.fixed.remove(TRUST.name);
        space.tuned.shift_remove(TRUST.name);
        if space.tuned.is_empty() {
            let error = Error::input(format!("this experiment tunes only `trust`, and the {kind} player has none"));
            return Err(error.help("leave out --player, or choose hybrid"));
        }
        Ok(Some(format!("{kind} never averages over spawns, so the experiment's trust is left out")))
    }

    pub fn start_values(&self) -> Values {
        self.tuning().map(|tuning| tuning.space.start_values()).unwrap_or_default()
    }

    /// The player of a record: one with these weights, or with the tables of this generation.
    pub fn contender(&self, weights: &Values, generation: u64) -> Contender {
        match self.work {
            Work::Tuning(_) => Contender::Weights(weights.clone()),
            Work::Learning(_) => Contender::Network(generation),
        }
    }

    pub fn start(&self) -> Contender {
        self.contender(&self.start_values(), 0)
    }

    /// The generation whose tables a contender plays with, if it has a network.
    pub fn tables_of(&self, contender: &Contender) -> Option<u64> {
        match contender {
            Contender::Weights(_) => self.player.network().map(|_| 0),
            Contender::Network(generation) => Some(*generation),
        }
    }

    /// With the contender's weights. Its tables are in the run's folder.
    pub fn player_of(&self, contender: &Contender) -> Player {
        match contender {
            Contender::Weights(weights) => self.player.with(weights),
            Contender::Network(_) => self.player.clone(),
        }
    }

    /// What the tuner needs of this. `shipped` are the weights that the player has if it is given none.
    pub fn setup(&self, shipped: Option<Values>) -> Setup {
        match &self.work {
            Work::Tuning(tuning) => self.setup_of(tuning, shipped),
            Work::Learning(_) => Setup::of_learning(self.seed),
        }
    }

    /// Takes the ranges of a run of the same file, unless these are the user's own. Ours change from release to release.
    pub fn keep_ranges_of(&mut self, run: &Self) -> bool {
        let source = |experiment: &Self| experiment.player.python().map(|python| python.source.clone());
        let (Some(kept), true) = (run.tuning(), source(self).is_some() && source(self) == source(run)) else {
            return false;
        };
        let Work::Tuning(tuning) = &mut self.work else { return false };
        let ours = for_python::ranges(&self.player).unwrap_or_default().into_iter();
        let ours = ours.map(|(name, range)| (Key::Own(&name).to_string(), range));
        let ours: IndexMap<_, _> = ours.filter(|(name, _)| tuning.space.fixed.get(name).is_none()).collect();
        let is_fixed_now = |name: &String| tuning.space.fixed.get(name).is_some();
        if tuning.space.tuned != ours || kept.space.tuned.keys().any(is_fixed_now) {
            return false;
        }
        let range = |dimension: &Dimension| Dimension { start: 0.0, ..*dimension };
        let is_alike = |(name, kept): (&String, &Dimension)| ours.get(name).map(range) == Some(range(kept));
        let differs = kept.space.tuned.len() != ours.len() || !kept.space.tuned.iter().all(is_alike);
        if differs {
            tuning.space.tuned = kept.space.tuned.clone();
        }
        differs
    }

    /// What makes a run the run that it is. When it stops, where its files are and how long a program may take do not.
    pub fn identity(&self) -> Self {
        let mut identity = Self { stop: Stop::default(), origin: None, agreement: None, ..self.clone() };
        if let Some(python) = identity.player.python_mut() {
            python.file.clear();
            python.may_run = false;
            python.encodings.clear();
        }
        match &mut identity.player {
            Player::BuiltIn(player) => match &mut player.evaluator {
                Evaluator::Terms => {}
                Evaluator::Heuristic(heuristic) => heuristic.grid = heuristic.form(),
                Evaluator::Network(network) => network.file = "its own copy".to_owned(),
            },
            // Its helpers may change between sittings, unless some of its numbers stand in them.
            Player::Agent(agent) => {
                let is_set = |name: &str| {
                    agent.numbers.get(name).is_some() || self.tuned().contains_key(&Key::Own(name).to_string())
                };
                let is_in_a_helper =
                    |number: &compiler::Constant| number.span.start > agent.python.source.len() && is_set(&number.name);
                if !agent.python.parse().is_ok_and(|script| script.constants().iter().any(is_in_a_helper)) {
                    agent.python.helpers.clear();
                }
            }
            Player::Policy(_) => {}
            Player::Command(command) => {
                command.line.directory = PathBuf::new();
                command.line.timeout = Duration::from_secs(1);
            }
        }
        identity
    }
}
