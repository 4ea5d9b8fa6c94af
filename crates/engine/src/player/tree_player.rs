//! A player that searches a tree: what it keeps from move to move, and how a move is set up and shared among threads.

use std::sync::Arc;

use base::parameter::Values;
use base::seed::Seed;

use super::algorithm::Algorithm;
use super::deepening::Deepening;
use super::meter::Meter;
use super::root::{Root, RootResult, STAMPS_A_MOVE, Wanted};
use super::scoring::Scoring;
use super::search::{Killers, Search, no_killers};
use super::transpositions::{Stamp, Transpositions};
use super::{Budget, Decision, Explanation, Strategy, survival};
use crate::cancel::Cancel;
use crate::game::{Board, Direction, Odds, Spawn};
use crate::heuristic::{Evaluator, Kernel, KernelTask, Position, Value};
use crate::host::{Host, Timer, share_move};

pub struct TreePlayer<E: Evaluator + ?Sized> {
    evaluator: Arc<E>,
    shared: Shared<E::Value>,
    killers: Killers,
    host: Arc<dyn Host>,
}

/// What the threads of one move share.
struct Shared<V> {
    algorithm: Algorithm,
    budget: Budget,
    scoring: Scoring<V>,
    table: Transpositions,
    /// The first of this move's stamps.
    stamps: Stamp,
    /// The first stamp of the game, if what one move has found is kept for the next.
    lasting: Option<Stamp>,
}

/// One thread's search for one move.
struct Turn<'a, V> {
    shared: &'a Shared<V>,
    wanted: Wanted,
    timer: Option<&'a Timer<'a>>,
    cancel: &'a Cancel,
    killers: &'a mut Killers,
    first_spawn: Spawn,
}

impl<E: Evaluator + ?Sized> TreePlayer<E> {
    pub fn new(
        algorithm: Algorithm,
        budget: Budget,
        evaluator: Arc<E>,
        weights: &Values,
        odds: Odds,
        host: Arc<dyn Host>,
    ) -> Self {
        let scoring = Scoring::new(weights, odds, evaluator.units());
        let table = Transpositions::new(table_bits(budget, algorithm.is_narrow(&scoring)));
        // Under a node budget a look at all values, as `hint` takes, must leave no trace.
        let keeps_table =
            matches!((algorithm, budget), (Algorithm::AlphaBeta | Algorithm::Expectimax(_), Budget::Depth(_)));
        let lasting = (keeps_table && scoring.fixed_death().is_some()).then_some(STAMPS_A_MOVE);
        let shared = Shared { algorithm, budget, scoring, table, stamps: 0, lasting };
        Self { evaluator, shared, killers: no_killers(), host }
    }

    fn think(&mut self, board: Board, wanted: Wanted, cancel: &Cancel) -> Explanation {
        self.shared.stamps += STAMPS_A_MOVE;
        let timer = self.shared.budget.timer(&*self.host);
        let search = |killers: &mut Killers, first_spawn: Spawn| {
            let turn = Turn { shared: &self.shared, wanted, timer: timer.as_ref(), cancel, killers, first_spawn };
            let (mut explanation, fault) = self.evaluator.with_kernel(board, turn);
            explanation.decision.fault = fault;
            explanation
        };
        if timer.is_none() || self.host.threads() == 1 {
            return search(&mut self.killers, Spawn::default());
        }
        // Every thread runs the whole search, each starting elsewhere, and finds the others' work in the table.
        let by_thread = share_move(timer, |thread| {
            let first_cell = 16 * thread / self.host.threads();
            search(&mut self.killers.clone(), Spawn::from_code(4 * first_cell as u32))
        });
        let nodes = by_thread.iter().map(|thread| thread.decision.nodes).sum();
        let fault = by_thread.iter().find_map(|thread| thread.decision.fault);
        let deepest = by_thread.into_iter().max_by_key(|thread| thread.decision.depth).unwrap_or_default();
        Explanation { decision: Decision { nodes, fault, ..deepest.decision }, ..deepest }
    }
}

/// The smallest table that holds a move's tree stays in the cache. Its size may depend on nothing but the player,
/// because what it forgets changes the count of nodes.
fn table_bits(budget: Budget, is_narrow: bool) -> u32 {
    let bits = match budget {
        Budget::Depth(depth) => 3 * u32::from(depth) + 1,
        Budget::Nodes(nodes) | Budget::Playouts(nodes) => nodes.ilog2().saturating_sub(3),
        Budget::Time(time) => (time.as_micros() + 1).ilog2() + 5,
    };
    // A narrow tree seldom comes near its budget.
    let bits = if is_narrow { bits.min(14).max(bits.saturating_sub(4)) } else { bits };
    bits.clamp(6, 19)
}

impl<E: Evaluator + ?Sized> Strategy for TreePlayer<E> {
    fn begin_game(&mut self, _: Seed) {
        self.killers = no_killers();
        self.shared.lasting = self.shared.lasting.map(|_| self.shared.stamps + STAMPS_A_MOVE);
    }

    fn choose(&mut self, board: Board, cancel: &Cancel) -> Decision {
        self.think(board, Wanted::BestMove, cancel).decision
    }

    fn explain(&mut self, board: Board, cancel: &Cancel) -> Explanation {
        self.think(board, Wanted::AllValues, cancel)
    }
}

impl<V: Value> KernelTask<V> for Turn<'_, V> {
    type Output = Explanation;

    #[inline(always)]
    fn run<K: Kernel<Value = V>>(self, kernel: K, position: K::Position) -> Explanation {
        kernel.enter(
            #[inline(always)]
            || self.search(kernel, position),
        )
    }
}

impl<V: Value> Turn<'_, V> {
    #[inline(always)]
    fn search<K: Kernel<Value = V>>(self, kernel: K, position: K::Position) -> Explanation {
        let Shared { algorithm, budget, scoring, table, stamps, lasting } = self.shared;
        let node_limit = if let Budget::Nodes(nodes) = *budget { nodes } else { u64::MAX };
        let search = &mut Search {
            kernel,
            scoring,
            death: V::ZERO,
            table,
            stamp: *stamps,
            lasting: lasting.unwrap_or(*stamps),
            killers: self.killers,
            last_slide: Direction::Up,
            first_spawn: self.first_spawn,
            meter: Meter::new(node_limit, self.timer, self.cancel),
        };
        let root = &Root { algorithm, moves: search.moves(position), stamps: *stamps };
        search.death = scoring.death(root.moves.legal().map(|slide| slide.evaluation));
        let result = if let Budget::Depth(depth) = *budget {
            root.search(search, depth, self.wanted)
        } else {
            Deepening { root, max_depth: algorithm.depth_limit(position.board()) }.run(search, self.wanted)
        };
        let decision =
            Decision { direction: result.direction, depth: result.depth, nodes: search.meter.nodes, fault: None };
        match self.wanted {
            Wanted::BestMove => Explanation { decision, ..Explanation::default() },
            Wanted::AllValues => explained(decision, result, scoring),
        }
    }
}

fn explained<V: Value>(decision: Decision, result: RootResult<V>, scoring: &Scoring<V>) -> Explanation {
    Explanation {
        decision,
        averaged: result.averaged,
        is_from_a_table: false,
        values: result.values.map(|value| value.map(|value| scoring.in_user_units(value))),
        survival: result.survival.map(|chances| chances.map(|chance| chance as f64 / survival::CERTAIN as f64)),
    }
}
