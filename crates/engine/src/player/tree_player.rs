//! The root of every tree search: picks the kernel, deepens within the budget, and chooses among the four moves.

use std::time::Instant;

use base::parameter::Values;
use base::seed::Seed;

use super::expectimax::Expectimax;
use super::search::{INFINITE, Killers, Meter, Method, Moves, Search};
use super::table::{Stamp, Table};
use super::{Budget, Decision, Explanation, Strategy, best_direction, on_threads, survival};
use crate::cancel::Cancel;
use crate::game::{Board, Direction, Spawn};
use crate::heuristic::{Evaluator, ILLEGAL, Kernel, MAX_DEPTH, Packed, Value, Wide};

pub struct TreePlayer<M> {
    root: Root<M>,
    killers: Killers,
    threads: usize,
}

/// What the threads of one move share.
struct Root<M> {
    method: M,
    budget: Budget,
    evaluator: Evaluator,
    table: Table,
    /// The first of this move's stamps.
    stamps: Stamp,
}

/// A move's stamps: one for values that hold at every depth, and one a depth for those that do not.
const SHARED_VALUES: Stamp = 0;
const SURE_SURVIVAL: Stamp = 40;
const SURVIVAL_CHANCES: Stamp = 41;
const STAMPS_A_MOVE: Stamp = 42;

/// The result of searching to one depth.
#[derive(Clone, Copy, Default)]
struct Verdict {
    decision: Decision,
    /// By direction. Only the best is exact, unless all were asked for.
    values: [Option<Value>; 4],
    survival: Option<[Value; 4]>,
    averaged: bool,
}

#[derive(Clone, Copy)]
struct Request<'a> {
    board: Board,
    /// Whether every direction's value is wanted.
    exact: bool,
    deadline: Option<Instant>,
    cancel: &'a Cancel,
}

impl<M: Method> TreePlayer<M> {
    pub fn new(method: M, weights: &Values, budget: Budget, threads: usize) -> Self {
        // The smallest table that holds a move's tree stays in the cache. Its size may depend on nothing but the
        // budget, because what it forgets changes the count of nodes.
        let bits = match budget {
            Budget::Depth(depth) => 3 * u32::from(depth) + 1,
            Budget::Nodes(nodes) | Budget::Playouts(nodes) => nodes.ilog2().saturating_sub(3),
            Budget::Time(time) => (time.as_micros() + 1).ilog2() + 5,
        };
        // A narrow tree seldom comes near its budget.
        let evaluator = Evaluator::new(weights);
        let bits = if method.is_narrow(&evaluator) { bits.min(14).max(bits.saturating_sub(4)) } else { bits };
        let root = Root { method, budget, evaluator, table: Table::new(bits.clamp(6, 19)), stamps: 0 };
        Self { root, killers: [Spawn::default(); 64], threads }
    }

    #[inline(always)]
    fn think(&mut self, board: Board, exact: bool, cancel: &Cancel) -> Verdict {
        self.root.stamps += STAMPS_A_MOVE;
        let request = Request { board, exact, deadline: self.root.budget.deadline(), cancel };
        if self.threads == 1 {
            return self.root.think(&request, &mut self.killers, Spawn::default());
        }
        // Every thread runs the whole search, each starting elsewhere, and finds the others' work in the table.
        let verdicts = on_threads(self.threads, |index| {
            let first_spawn = Spawn::from_code((16 * index / self.threads * 4) as u32);
            self.root.think(&request, &mut self.killers.clone(), first_spawn)
        });
        let mut deepest = verdicts.iter().copied().max_by_key(|verdict| verdict.decision.depth).unwrap_or_default();
        deepest.decision.nodes = verdicts.iter().map(|verdict| verdict.decision.nodes).sum();
        deepest
    }
}

impl<M: Method> Strategy for TreePlayer<M> {
    fn begin_game(&mut self, _: Seed) {
        self.killers = [Spawn::default(); 64];
    }

    fn choose(&mut self, board: Board, cancel: &Cancel) -> Decision {
        self.think(board, false, cancel).decision
    }

    fn explain(&mut self, board: Board, cancel: &Cancel) -> Explanation {
        let verdict = self.think(board, true, cancel);
        Explanation {
            decision: verdict.decision,
            averaged: verdict.averaged,
            values: verdict.values.map(|value| value.map(|value| self.root.evaluator.in_user_units(value))),
            survival: verdict.survival.map(|chances| chances.map(|chance| chance as f64 / survival::CERTAIN as f64)),
        }
    }
}

impl<M: Method> Root<M> {
    #[inline(always)]
    fn think(&self, request: &Request, killers: &mut Killers, first_spawn: Spawn) -> Verdict {
        let evaluator = &self.evaluator;
        let Some(nibbles) = request.board.as_nibbles(MAX_DEPTH.into()) else {
            return self.think_with(Wide(evaluator), request.board, request, killers, first_spawn);
        };
        #[cfg(target_arch = "x86_64")]
        if let Some(proof) = crate::cpu::Avx2::detect() {
            let kernel = crate::heuristic::Vector::new(Packed::new(evaluator), proof);
            return self.think_with(kernel, nibbles, request, killers, first_spawn);
        }
        self.think_with(Packed::new(evaluator), nibbles, request, killers, first_spawn)
    }

    #[inline(always)]
    fn think_with<K: Kernel>(
        &self,
        kernel: K,
        position: K::Position,
        request: &Request,
        killers: &mut Killers,
        first_spawn: Spawn,
    ) -> Verdict {
        let node_limit = if let Budget::Nodes(nodes) = self.budget { nodes } else { u64::MAX };
        let meter = Meter::new(node_limit, request.deadline, request.cancel);
        let (evaluator, table) = (&self.evaluator, &self.table);
        let search = &mut Search { kernel, evaluator, table, stamp: self.stamps, killers, first_spawn, meter };
        search.kernel.enter(
            #[inline(always)]
            || {
                let moves = search.moves(position);
                let mut verdict = match self.budget {
                    Budget::Depth(depth) => self.at_depth(search, &moves, depth, request.exact),
                    _ => self.deepen(search, &moves, request),
                };
                verdict.decision.nodes = search.meter.nodes;
                verdict
            },
        )
    }

    /// Searches one move deeper each time, and keeps the last search that was finished.
    #[inline(never)]
    fn deepen<K: Kernel>(&self, search: &mut Search<K>, moves: &Moves<K::Position>, request: &Request) -> Verdict {
        let at_depth = |search: &mut Search<K>, depth: u8, exact: bool| {
            search.kernel.enter(
                #[inline(always)]
                || self.at_depth(search, moves, depth, exact),
            )
        };
        let timed = request.deadline.map(|deadline| (Instant::now(), deadline));
        let mut verdict = at_depth(search, 1, request.exact);
        let (legal, first_killers) = (moves.legal().count(), *search.killers);
        // A forced move is searched only to be explained, and an exact search is the only one that it has.
        let exact_throughout = request.exact && (timed.is_some() || legal == 1);
        let mut lost = 0;
        let last = if legal > 1 || exact_throughout { self.method.depth_limit(request.board) } else { 1 };
        if let Budget::Nodes(limit) = self.budget
            && legal > 1
            && self.method.is_narrow(search.evaluator)
        {
            // A narrow tree is first tried at its full depth, on a part of the budget.
            search.meter.set_node_limit(limit / 4);
            let leap = at_depth(search, last, false);
            verdict = if search.meter.stopped { verdict } else { leap };
            search.meter.set_node_limit(limit);
            lost = search.meter.nodes;
        }
        let mut spent_before = 1;
        for depth in verdict.decision.depth + 1..=last {
            let deeper = at_depth(search, depth, exact_throughout);
            if search.meter.stopped {
                break;
            }
            verdict = deeper;
            // A depth that is unlikely to be finished is not begun.
            let spent = search.meter.nodes - lost;
            let growth = (spent as f64 / spent_before as f64 / 2.0).clamp(1.5, 4.0);
            let used = match (self.budget, timed) {
                (Budget::Nodes(limit), _) => spent as f64 / limit.saturating_sub(lost) as f64,
                (_, Some((start, deadline))) => start.elapsed().div_duration_f64(deadline - start),
                _ => 0.0,
            };
            if used * growth > 1.0 {
                break;
            }
            spent_before = spent;
        }
        if exact_throughout {
            *search.killers = first_killers;
        } else if request.exact {
            // The values come afterwards and outside the budget, so that asking for them changes no move.
            let (killers, spent) = (*search.killers, search.meter.nodes);
            search.meter.set_node_limit(u64::MAX);
            verdict = Verdict { decision: verdict.decision, ..at_depth(search, verdict.decision.depth, true) };
            (*search.killers, search.meter.nodes) = (killers, spent);
        }
        verdict
    }

    #[inline(always)]
    fn at_depth<K: Kernel>(
        &self,
        search: &mut Search<K>,
        moves: &Moves<K::Position>,
        depth: u8,
        exact: bool,
    ) -> Verdict {
        let left = depth - 1;
        let verdict = self.judge(self.method, search, moves, left, exact);
        if !M::ADVERSARIAL || left == 0 || (!exact && moves.legal().count() < 2) {
            return verdict;
        }
        if !moves.legal().any(|slide| survival::has_room(slide.after, left))
            && let Some(chances) = self.chances_if_doomed(search, moves, left)
        {
            // The adversary's values now only rank deaths. Real spawns are kinder: take the best chance to live, and
            // among equal chances the best average. Chances are compared to a thousandth.
            let averages = self.averaged(search, moves, left).values;
            let direction = best_direction([0, 1, 2, 3].map(|index| Some((chances[index] >> 30, averages[index]?))));
            return Verdict {
                decision: Decision { direction, ..verdict.decision },
                survival: Some(chances),
                ..verdict
            };
        }
        // Where every move loses much against the worst spawns, those say little about which one is best.
        let believable = search.evaluator.believable(moves.best_evaluation(), left);
        if believable.is_some() && verdict.values.into_iter().max().flatten() < believable {
            return self.averaged(search, moves, left);
        }
        verdict
    }

    #[inline(never)]
    fn averaged<K: Kernel>(&self, search: &mut Search<K>, moves: &Moves<K::Position>, left: u8) -> Verdict {
        Verdict { averaged: true, ..self.judge(Expectimax::new(&Values::default()), search, moves, left, true) }
    }

    #[inline(always)]
    fn judge<K: Kernel, N: Method>(
        &self,
        method: N,
        search: &mut Search<K>,
        moves: &Moves<K::Position>,
        left: u8,
        exact: bool,
    ) -> Verdict {
        search.stamp = self.stamps + if N::PATH_DEPENDENT { Stamp::from(left) + 1 } else { SHARED_VALUES };
        let searched = left > 0 && (exact || moves.legal().count() > 1);
        let (mut best, mut direction, mut values) = (ILLEGAL, None::<Direction>, [None; 4]);
        for slide in moves.best_first() {
            // A tie goes to the first direction, in whatever order they are searched.
            let to_beat = best - Value::from(Some(slide.direction) < direction);
            let mut value = search.evaluator.on_path(slide.evaluation, left);
            if searched {
                value += method.value(search, slide.after, left, if exact { -INFINITE } else { to_beat - value });
            }
            values[slide.direction as usize] = Some(value);
            if value > to_beat {
                (best, direction) = (value, Some(slide.direction));
            }
        }
        Verdict { decision: Decision { direction, depth: left + 1, nodes: 0 }, values, ..Verdict::default() }
    }

    /// If the adversary can force death after every move: each one's chance against real spawns.
    #[inline(never)]
    fn chances_if_doomed<K: Kernel>(
        &self,
        search: &mut Search<K>,
        moves: &Moves<K::Position>,
        left: u8,
    ) -> Option<[Value; 4]> {
        search.stamp = self.stamps + SURE_SURVIVAL;
        if moves.legal().next().is_none()
            || moves.best_first().any(|slide| survival::is_sure(search, slide.after, left))
        {
            return None;
        }
        search.stamp = self.stamps + SURVIVAL_CHANCES;
        let mut chances = [0; 4];
        moves.legal().for_each(|slide| chances[slide.direction as usize] = survival::chance(search, slide.after, left));
        Some(chances)
    }
}
