//! The `course` player: a search as students write it. It shares no code with the fast kernels.

pub mod matching;
mod samples;
pub(super) mod settings;
mod tree;

use std::sync::Arc;

use base::parameter::Values;
use base::seed::Seed;

use self::settings::{Dead, MOST_PLIES, Style};
use self::tree::{Outcome, Tree};
use super::halving::Halving;
use super::meter::Meter;
use super::{Budget, Decision, Explanation, Strategy};
use crate::cancel::Cancel;
use crate::game::{Board, Odds};
use crate::heuristic::{Evaluation, Function, Real};
use crate::host::Host;

/// A deeper search is not begun if it is expected to need this many times the nodes that are left.
const HOPELESS: f64 = 3.0;

pub fn build(
    odds: Odds,
    settings: &Values,
    budget: Budget,
    evaluation: &Evaluation,
    host: Arc<dyn Host>,
) -> Box<dyn Strategy> {
    let course = Course { style: Style::new(settings).under(odds), budget, function: evaluation.as_function(), host };
    if !matches!(evaluation, Evaluation::Network(_)) {
        return Box::new(course);
    }
    // A network knows only boards after a slide, and its values are points to come, of which a dead board has none.
    let max_plies = (course.style.max_plies - 1) | 1;
    let style = Style { after_spawn: false, step: 2, max_plies, dead: Dead::Zero, ..course.style };
    Box::new(Halving(Course { style, ..course }))
}

struct Course {
    style: Style,
    budget: Budget,
    function: Arc<dyn Function>,
    host: Arc<dyn Host>,
}

/// How far the search of one board goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Reach {
    Plies(u8),
    /// As far as these nodes allow, and the meter's clock.
    Nodes(u64),
}

impl Reach {
    fn of(style: Style, budget: Budget, board: Board) -> Self {
        match budget {
            Budget::Depth(depth) => Self::Plies(style.plies(depth, board)),
            Budget::Nodes(nodes) | Budget::Playouts(nodes) => Self::Nodes(nodes),
            Budget::Time(_) => Self::Nodes(u64::MAX),
        }
    }
}

/// The search for one move.
struct Turn<'a> {
    style: Style,
    reach: Reach,
    function: &'a dyn Function,
    board: Board,
    wants_values: bool,
}

impl Turn<'_> {
    fn run(&self, meter: Meter) -> Explanation {
        match self.board.as_nibbles(MOST_PLIES.into()) {
            Some(_) if !self.function.adds_points() => self.run_in::<true>(meter),
            _ => self.run_in::<false>(meter),
        }
    }

    fn run_in<const NIBBLES: bool>(&self, meter: Meter) -> Explanation {
        let Self { style, reach, function, board, .. } = *self;
        let mut tree = Tree::<NIBBLES>::new(style, function, board, meter, matches!(reach, Reach::Nodes(_)));
        let (mut outcome, plies) = match reach {
            _ if !self.wants_values && board.moves().nth(1).is_none() => (tree.search(1, false), 1),
            Reach::Plies(plies) => (tree.search(plies, false), plies),
            Reach::Nodes(nodes) if style.deepening => self.deepen(&mut tree, nodes),
            Reach::Nodes(_) => (tree.search(style.max_plies, false), style.max_plies),
        };
        let decision =
            Decision { direction: outcome.direction, depth: plies.div_ceil(2), nodes: tree.meter.nodes, fault: None };
        // A search that prunes loosely, or that its budget cuts short, has no other values than those it saw.
        let is_exact = !style.loose_pruning && (style.deepening || matches!(reach, Reach::Plies(_)));
        if self.wants_values && is_exact {
            tree.meter.set_node_limit(u64::MAX);
            let exact = tree.search(plies, true);
            if !tree.meter.stopped {
                outcome = exact;
            }
        }
        Explanation {
            decision: Decision { fault: tree.fault, ..decision },
            values: outcome.values.map(|value| value.map(|value| value.max(-Real::LIMIT))),
            ..Explanation::default()
        }
    }

    /// The deepest search that was finished, and its plies.
    fn deepen<const NIBBLES: bool>(&self, tree: &mut Tree<NIBBLES>, nodes: u64) -> (Outcome, u8) {
        let Style { step, after_spawn, max_plies, .. } = self.style;
        let first = (1 + u8::from(after_spawn)).min(max_plies);
        let mut deepest = (tree.search(first, false), first);
        // The nodes of the last three searches, the latest first.
        let mut costs = [tree.meter.nodes as f64, f64::INFINITY, f64::INFINITY];
        for plies in (first + step..=max_plies).step_by(step.into()) {
            // Slides and new tiles branch differently, so a ply is likened to the last one of its own sort.
            let growth = if step == 2 { costs[0] / costs[1] } else { costs[1] / costs[2] };
            let spent = tree.meter.nodes;
            if costs[0] * growth > HOPELESS * nodes.saturating_sub(spent) as f64 {
                break;
            }
            let outcome = tree.search(plies, false);
            if tree.meter.stopped {
                break;
            }
            deepest = (outcome, plies);
            costs = [(tree.meter.nodes - spent) as f64, costs[0], costs[1]];
        }
        deepest
    }
}

impl Course {
    fn think(&self, board: Board, wants_values: bool, cancel: &Cancel) -> Explanation {
        let reach = Reach::of(self.style, self.budget, board);
        let timer = self.budget.timer(&*self.host);
        let node_limit = if let Reach::Nodes(nodes) = reach { nodes } else { u64::MAX };
        let turn = Turn { style: self.style, reach, function: &*self.function, board, wants_values };
        turn.run(Meter::new(node_limit, timer.as_ref(), cancel))
    }
}

impl Strategy for Course {
    fn begin_game(&mut self, _: Seed) {}

    fn choose(&mut self, board: Board, cancel: &Cancel) -> Decision {
        self.think(board, false, cancel).decision
    }

    fn explain(&mut self, board: Board, cancel: &Cancel) -> Explanation {
        self.think(board, true, cancel)
    }
}

#[cfg(test)]
mod tests;
