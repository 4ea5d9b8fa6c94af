//! One search with its whole tree, step by step. It is the players' own search, followed on the plain kernel.

mod hooks;
mod recorder;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use base::parameter::Values;
use recorder::Recorder;
use serde::{Deserialize, Serialize};

use super::algorithm::Algorithm;
use super::expectimax::Expectimax;
use super::settings::{AFTER_SPAWN, ORDERING};
use super::textbook::Textbook;
use super::tree_player::TreePlayer;
use super::{Budget, Decision, Kind, PlayerSpec, Strategy};
use crate::cancel::Cancel;
use crate::game::{Board, Direction, Odds, Spawn};
use crate::heuristic::{Evaluation, Evaluator, KernelChoice, KernelTask, Units};
use crate::host::FakeHost;

/// A tree of this depth has up to 60,000 nodes, and the next has a hundred times as many.
pub const MAX_TRACED_DEPTH: u8 = 3;

/// The searches that can be traced.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    Minimax,
    /// Alpha-beta that tries moves and spawns as they come.
    Textbook,
    Expectimax,
}

#[derive(Debug, Clone, Copy, Deserialize)]
pub struct Question {
    pub method: Method,
    /// From 1 to [`MAX_TRACED_DEPTH`].
    pub depth: u8,
    /// Whether every move's value must be exact, as in a hint. A game needs only the best move.
    pub all_values: bool,
}

pub struct Trace {
    /// The root comes first. A node's children are in the order of their first visits, and the skipped ones last.
    pub nodes: Vec<TraceNode>,
    pub steps: Vec<Step>,
    /// Its count may be above that of the last step: before it moves, a player checks whether it is doomed.
    pub decision: Decision,
    /// Whether the adversary can force death after every move, so that the chances to live decide. That is not in the tree.
    pub is_doomed: bool,
}

pub struct TraceNode {
    pub board: Board,
    /// `None` at the root.
    pub edge: Option<Edge>,
    pub children: Vec<usize>,
}

/// What leads to a node.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Edge {
    Move(Direction),
    Spawn(Spawn),
}

/// Values are those of whole lines from the root, in the user's units. `None` is infinite, or not yet known.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Step {
    pub node: usize,
    pub event: Event,
    /// As they were when the node was entered.
    pub alpha: Option<f64>,
    pub beta: Option<f64>,
    pub value: Option<f64>,
    pub bound: Bound,
    /// Of the value of a line that ends here: what `path_weight` adds for the boards before this one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub share_of_the_way: Option<f64>,
    /// The slides that have been tried so far, blocked ones too.
    pub count: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Entered,
    /// A board at the end of a line.
    Evaluated,
    /// A board that the transposition table knows.
    Recalled,
    /// A board with no move.
    Dead,
    /// All its children have been searched.
    Finished,
    /// The value is outside α and β, so the other children do not matter.
    CutOff,
    /// The other moves look worse than the best line by more than `margin`.
    Narrowed,
}

/// What a step's value says of the true one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Bound {
    Exact,
    AtMost,
    AtLeast,
}

impl Question {
    /// The player that searches in this way, with the evaluation of `player`.
    pub fn player(&self, player: &PlayerSpec) -> PlayerSpec {
        let kind = match self.method {
            Method::Minimax => Kind::Minimax,
            Method::Textbook => Kind::Alphabeta,
            Method::Expectimax => Kind::Expectimax,
        };
        let mut settings: Values = player.settings.iter().filter(|(name, _)| *name == AFTER_SPAWN.name).collect();
        if self.method == Method::Textbook {
            settings.set(ORDERING.name, 0.0);
        }
        PlayerSpec { kind, budget: Some(Budget::Depth(self.depth)), settings, ..player.clone() }
    }

    /// What a player that has made no move yet decides.
    pub fn ask(&self, player: &mut dyn Strategy, board: Board) -> Decision {
        let never = &Cancel::default();
        if self.all_values { player.explain(board, never).decision } else { player.choose(board, never) }
    }

    pub fn trace(&self, player: &PlayerSpec, evaluation: &Evaluation, board: Board) -> Trace {
        assert!((1..=MAX_TRACED_DEPTH).contains(&self.depth));
        let player = self.player(player);
        let odds = player.rules.odds;
        let weights = &player.search_weights(matches!(evaluation, Evaluation::Network(_)));
        match player.at_the_leaves(evaluation) {
            Evaluation::Terms(terms) => self.trace_with(terms, weights, odds, board),
            Evaluation::Function(function) => self.trace_with(function, weights, odds, board),
            Evaluation::Network(network) => {
                let function: Arc<dyn crate::heuristic::Function> = network;
                self.trace_with(function, weights, odds, crate::network::halved(board))
            }
        }
    }

    fn trace_with<E: KernelChoice + ?Sized>(
        &self,
        evaluator: Arc<E>,
        weights: &Values,
        odds: Odds,
        board: Board,
    ) -> Trace {
        let algorithm = match self.method {
            Method::Minimax => Algorithm::Minimax,
            Method::Textbook => Algorithm::Textbook(Textbook::Unordered),
            Method::Expectimax => Algorithm::Expectimax(Expectimax::new(&Values::default())),
        };
        let recorder = Recorder::new(board, odds, *self, evaluator.units().scale);
        let traced = Arc::new(Traced { evaluator, recorder });
        // A search to a fixed depth never looks at the clock.
        let host = FakeHost::shared();
        let mut player =
            TreePlayer::new(algorithm, Budget::Depth(self.depth), Arc::clone(&traced), weights, odds, host);
        traced.recorder.finish(self.ask(&mut player, board))
    }
}

/// An evaluator whose every search is recorded.
struct Traced<E: KernelChoice + ?Sized> {
    evaluator: Arc<E>,
    recorder: Recorder<E::Value>,
}

impl<E: KernelChoice + ?Sized> Evaluator for Traced<E> {
    type Value = E::Value;

    fn units(&self) -> Units {
        self.evaluator.units()
    }

    fn with_kernel<T: KernelTask<E::Value>>(&self, board: Board, task: T) -> (T::Output, Option<Board>) {
        self.evaluator.with_plain_kernel(board, Some(&self.recorder), task)
    }
}
