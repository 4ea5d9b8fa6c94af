//! A search with its budget and its numbers, and building it around an evaluation.

use std::fmt;
use std::sync::Arc;

use base::parameter::Values;
use base::rules::Rules;
use base::seed::Seed;
use serde::{Deserialize, Serialize};

use super::algorithm::Algorithm;
use super::depth_one::DepthOne;
use super::depth_two::DepthTwo;
use super::expectimax::Expectimax;
use super::expectiminimax::Expectiminimax;
use super::halving::Halving;
use super::montecarlo::MonteCarlo;
use super::random::RandomPlayer;
use super::settings::{AFTER_SPAWN, CHANCE_LAYERS, ORDERING};
use super::textbook::Textbook;
use super::tree_player::TreePlayer;
use super::uct::Uct;
use super::{Budget, Kind, Strategy};
use crate::heuristic::parameters::{DEATH, TRUST};
use crate::heuristic::{AfterSpawn, Evaluation, Function, NewTile};
use crate::host::Host;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PlayerSpec {
    pub kind: Kind,
    /// One that [`Kind::check`] accepts.
    pub budget: Option<Budget>,
    pub settings: Values,
    pub weights: Values,
    #[serde(default, skip_serializing_if = "Rules::is_usual")]
    pub rules: Rules,
}

impl PlayerSpec {
    pub fn new(kind: Kind) -> Self {
        Self {
            kind,
            budget: kind.default_budget(),
            settings: Values::default(),
            weights: Values::default(),
            rules: Rules::USUAL,
        }
    }

    pub fn is_timed(&self) -> bool {
        matches!(self.budget, Some(Budget::Time(_)))
    }

    /// A player that judges boards by `evaluation`. Of the weights it reads only the search's own, such as `death`.
    /// The host is used only under a time budget.
    ///
    /// # Panics
    /// For [`Kind::Perfect`], which is no search: the solver builds that player.
    pub fn build(&self, evaluation: &Evaluation, host: Arc<dyn Host>) -> Box<dyn Strategy> {
        if self.is_timed() {
            // Else the first move would build the tables that all players share, which takes some milliseconds.
            crate::heuristic::gap_table();
        }
        // With no budget the depth is 1: the evaluation alone decides.
        let budget = self.budget.unwrap_or(Budget::Depth(1));
        let algorithm = match self.kind {
            Kind::Alphabeta | Kind::Hybrid => match self.settings.of(&ORDERING) as u8 {
                0 => Algorithm::Textbook(Textbook::Unordered),
                1 => Algorithm::AlphaBeta,
                _ => Algorithm::Textbook(Textbook::Oracle),
            },
            Kind::Minimax | Kind::Greedy => Algorithm::Minimax,
            Kind::WorstTile => Algorithm::WorstTile,
            Kind::Expectimax => Algorithm::Expectimax(Expectimax::new(&self.settings)),
            Kind::Expectiminimax => {
                Algorithm::Expectiminimax(Expectiminimax { layers: self.settings.of(&CHANCE_LAYERS) as u8 })
            }
            Kind::Course => return super::course::build(self.rules.odds, &self.settings, budget, evaluation, host),
            Kind::Montecarlo => return Box::new(MonteCarlo::new(self.rules, budget, host)),
            Kind::Uct => return Box::new(Uct::new(self.rules, &self.settings, budget, host)),
            Kind::Random => return Box::new(RandomPlayer(Seed(0))),
            Kind::Perfect => panic!("the perfect player is built from a solution"),
        };
        let odds = self.rules.odds;
        // Its lanes hold boards of nibbles, and always try both tiles.
        let is_depth_two = matches!((algorithm, budget), (Algorithm::AlphaBeta, Budget::Depth(2)))
            && self.rules.size.is_usual()
            && odds.only_rank().is_none();
        let weights = &self.search_weights(matches!(evaluation, Evaluation::Network(_)));
        match self.at_the_leaves(evaluation) {
            Evaluation::Network(network) => {
                let function: Arc<dyn Function> = network.clone();
                let player = Halving(TreePlayer::new(algorithm, budget, function, weights, odds, host));
                match budget {
                    Budget::Depth(1) => Box::new(DepthOne::new(network, player)),
                    _ => Box::new(player),
                }
            }
            Evaluation::Terms(terms) => {
                let player = TreePlayer::new(algorithm, budget, terms.clone(), weights, odds, host);
                if is_depth_two { Box::new(DepthTwo::new(terms, weights, odds, player)) } else { Box::new(player) }
            }
            Evaluation::Function(function) => {
                let player = TreePlayer::new(algorithm, budget, function.clone(), weights, odds, host);
                match is_depth_two && function.is_quick() && !function.adds_points() {
                    true => Box::new(DepthTwo::new(function, weights, odds, player)),
                    false => Box::new(player),
                }
            }
        }
    }

    /// The weights as its search reads them.
    pub fn search_weights(&self, has_a_network: bool) -> Values {
        // A network's values are points to come, so a lost board is worth its 0, and needs no cost on top.
        let no_cost = has_a_network.then_some((DEATH.name, 0.0));
        let own = self.weights.iter().filter(|&(name, _)| name != TRUST.name || self.kind == Kind::Hybrid);
        no_cost.into_iter().chain(own).collect()
    }

    /// What a board after a slide is worth to this player.
    pub(super) fn at_the_leaves(&self, evaluation: &Evaluation) -> Evaluation {
        // A network's value is the average over the new tiles already.
        if self.settings.of(&AFTER_SPAWN) == 0.0 || matches!(evaluation, Evaluation::Network(_)) {
            return evaluation.clone();
        }
        let tile = match self.kind {
            Kind::Alphabeta | Kind::Minimax | Kind::Hybrid | Kind::WorstTile => NewTile::Worst,
            _ => NewTile::Average,
        };
        Evaluation::function(AfterSpawn { function: evaluation.as_function(), tile, odds: self.rules.odds })
    }
}

/// As `--player` takes it, without the weights and the rules: `expectimax:depth=3,cutoff=0.001`.
impl fmt::Display for PlayerSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let settings =
            self.settings.iter().map(|(name, value)| format!("{name}={}", super::settings::written(name, value)));
        let parts: Vec<String> = self.budget.iter().map(Budget::to_string).chain(settings).collect();
        if parts.is_empty() { write!(f, "{}", self.kind) } else { write!(f, "{}:{}", self.kind, parts.join(",")) }
    }
}
