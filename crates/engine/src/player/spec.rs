//! Everything that decides how a player plays.

use std::fmt;

use base::error::{Error, Result};
use base::parameter::{Parameter, Values};
use serde::{Deserialize, Serialize};

use super::alphabeta::AlphaBeta;
use super::expectimax::Expectimax;
use super::expectiminimax::Expectiminimax;
use super::minimax::Minimax;
use super::montecarlo::MonteCarlo;
use super::random::RandomPlayer;
use super::search::Method;
use super::settings::{self, CHANCE_LAYERS, ORDERING};
use super::textbook::Textbook;
use super::tree_player::TreePlayer;
use super::uct::Uct;
use super::worst_tile::WorstTile;
use super::{Budget, Kind, Strategy};
use crate::heuristic::parameters;

/// In a list of parameters, this stands before the name of a setting.
const SETTING_PREFIX: &str = "player.";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PlayerSpec {
    pub kind: Kind,
    /// One that [`Kind::check`] accepts.
    pub budget: Option<Budget>,
    pub settings: Values,
    pub weights: Values,
}

impl PlayerSpec {
    pub fn new(kind: Kind) -> Self {
        Self { kind, budget: kind.default_budget(), settings: Values::default(), weights: Values::default() }
    }

    /// The declaration of a weight, or of `player.<setting>`.
    pub fn parameter(&self, name: &str) -> Result<&'static Parameter> {
        match name.strip_prefix(SETTING_PREFIX) {
            Some(setting) => settings::find(self.kind, setting),
            None if !self.kind.uses_weights() => Err(Error::input(format!("the {} player has no weights", self.kind))
                .help("choose a player that evaluates boards, or tune a setting such as uct's `player.exploration`")),
            None => parameters::find(name),
        }
    }

    /// This player with other weights and `player.<setting>`s.
    pub fn with(&self, values: &Values) -> Self {
        let mut spec = self.clone();
        for (name, value) in values.iter() {
            match name.strip_prefix(SETTING_PREFIX) {
                Some(setting) => spec.settings.set(setting, value),
                None => spec.weights.set(name, value),
            }
        }
        spec
    }

    /// The weights and settings, named as [`PlayerSpec::with`] takes them.
    pub fn values(&self) -> Values {
        let mut values = self.weights.clone();
        self.settings.iter().for_each(|(name, value)| values.set(&format!("{SETTING_PREFIX}{name}"), value));
        values
    }

    pub fn is_timed(&self) -> bool {
        matches!(self.budget, Some(Budget::Time(_)))
    }

    /// `threads` share each move under a time budget. Other budgets use one, so that their moves never vary.
    pub fn build(&self, threads: usize) -> Box<dyn Strategy> {
        if self.is_timed() {
            crate::heuristic::build_shared_tables();
        }
        let threads = if self.is_timed() { threads } else { 1 };
        let budget = self.budget.unwrap_or(Budget::Depth(1));
        match self.kind {
            Kind::Alphabeta => match self.settings.of(&ORDERING) as u8 {
                1 => self.tree(AlphaBeta, budget, threads),
                ordering => self.tree(Textbook { oracle: ordering == 2 }, budget, threads),
            },
            // With no budget the depth is 1: the evaluation alone decides.
            Kind::Minimax | Kind::Greedy => self.tree(Minimax, budget, threads),
            Kind::WorstTile => self.tree(WorstTile, budget, threads),
            Kind::Expectimax => self.tree(Expectimax::new(&self.settings), budget, threads),
            Kind::Expectiminimax => {
                self.tree(Expectiminimax { layers: self.settings.of(&CHANCE_LAYERS) as u8 }, budget, threads)
            }
            Kind::Montecarlo => Box::new(MonteCarlo::new(budget, threads)),
            Kind::Uct => Box::new(Uct::new(&self.settings, budget, threads)),
            Kind::Random => Box::new(RandomPlayer::new()),
        }
    }

    fn tree(&self, method: impl Method, budget: Budget, threads: usize) -> Box<dyn Strategy> {
        Box::new(TreePlayer::new(method, &self.weights, budget, threads))
    }
}

/// As `--player` takes it, without the weights: `expectimax:depth=3,cutoff=0.001`.
impl fmt::Display for PlayerSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let settings = self.settings.iter().map(|(name, value)| format!("{name}={value}"));
        let parts: Vec<String> = self.budget.iter().map(Budget::to_string).chain(settings).collect();
        if parts.is_empty() { write!(f, "{}", self.kind) } else { write!(f, "{}:{}", self.kind, parts.join(",")) }
    }
}
