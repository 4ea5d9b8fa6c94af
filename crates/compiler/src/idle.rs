//! Finds the parameters that the value depends on, and that still cannot change a move.

use crate::graph::{Graph, NodeId};
use crate::ranges::{self, SMALLEST_MATRIX, Usage};
use crate::{Constant, Origin, Tiles, tiles_of, trial_boards};

/// What each parameter is multiplied by, to see what it does.
const NUDGE: f64 = 1.37;
/// Values that differ by less than this share of their size are equal but for rounding.
const ROUNDING: f64 = 1e-12;
/// A smaller change, as a share of the values, is too faint to judge.
const FAINT: f64 = 1e-6;
/// A value this many times the usual size, as of a lost board, would drown the others.
const OUTLYING: f64 = 1e3;

struct Trial {
    graph: Graph,
    roots: Vec<NodeId>,
    boards: Vec<Tiles>,
    start: Vec<f64>,
}

impl Trial {
    fn values(&self, parameters: &[f64]) -> Vec<f64> {
        let total = |values: Vec<f64>| self.roots.iter().map(|root| values[root.index()]).sum();
        self.boards.iter().map(|tiles| total(self.graph.evaluate(tiles, parameters))).collect()
    }

    fn nudged(&self, constant: usize, factor: f64) -> Vec<f64> {
        let mut parameters = self.start.clone();
        parameters[constant] = if parameters[constant] == 0.0 { factor } else { parameters[constant] * factor };
        self.values(&parameters)
    }
}

/// For each constant, why tuning it would be of no use, if it would. Parameter `i` of the graph is constant `i`.
pub(crate) fn reasons(
    graph: &Graph,
    values: &[NodeId],
    constants: &[Constant],
    usages: &[Usage],
) -> Vec<Option<&'static str>> {
    let mut reasons = vec![None; constants.len()];
    let small_tables = ranges::tables(constants).filter(|table| table.len() < SMALLEST_MATRIX);
    let mut lone: Vec<usize> = small_tables.flatten().filter(|&constant| usages[constant].is_tuned()).collect();
    if lone.is_empty() {
        return reasons;
    }
    let mut roots = values.to_vec();
    let graph = graph.pruned(&mut roots.iter_mut().collect::<Vec<_>>(), |constant| constant);
    let boards = trial_boards(graph.size()).into_iter().map(tiles_of).collect();
    let mut trial = Trial { graph, roots, boards, start: constants.iter().map(|constant| constant.value).collect() };
    let sizes: Vec<f64> = trial.values(&trial.start).into_iter().map(f64::abs).collect();
    let usual = *sizes.clone().select_nth_unstable_by(sizes.len() / 2, f64::total_cmp).1;
    let mut ordinary = sizes.into_iter().map(|size| size.is_finite() && size <= OUTLYING * usual);
    trial.boards.retain(|_| ordinary.next() == Some(true));
    let before = trial.values(&trial.start);

    // Of two numbers that do the same, the one that the user would call the weight comes first, and is kept.
    lone.sort_by_key(|&it| (constants[it].origin, usages[it] == Usage::Divisor, std::cmp::Reverse(it)));
    let mut kept: Vec<Vec<f64>> = Vec::new();
    for constant in lone {
        let after = trial.nudged(constant, NUDGE);
        if !is_telling(&before, &after) {
            continue;
        }
        reasons[constant] = keeps_the_order(&before, &after);
        if constants[constant].origin == Origin::Inline {
            let either_way = [&after, &trial.nudged(constant, 1.0 / NUDGE)];
            if kept.iter().any(|other| either_way.iter().any(|own| are_equal(own, other))) {
                reasons[constant] = Some("does what another weight does");
                continue;
            }
        }
        kept.push(after);
    }
    reasons
}

fn largest(values: impl Iterator<Item = f64>) -> f64 {
    values.map(f64::abs).fold(0.0, f64::max)
}

fn is_telling(before: &[f64], after: &[f64]) -> bool {
    let change = largest(before.iter().zip(after).map(|(old, new)| new - old));
    after.iter().all(|value| value.is_finite()) && change > FAINT * largest(before.iter().copied())
}

fn are_equal(a: &[f64], b: &[f64]) -> bool {
    let size = largest(a.iter().copied());
    a.iter().zip(b).all(|(a, b)| (a - b).abs() <= ROUNDING * size)
}

/// Whether all values lie on one rising line, so that every search orders the moves as before.
fn keeps_the_order(before: &[f64], after: &[f64]) -> Option<&'static str> {
    let by_value = |a: &usize, b: &usize| before[*a].total_cmp(&before[*b]);
    let [low, high] = [(0..before.len()).min_by(by_value)?, (0..before.len()).max_by(by_value)?];
    // Any two values lie on a line, so a bonus by itself would pass for a factor.
    before.iter().find(|&&value| value != before[low] && value != before[high])?;
    let slope = (after[high] - after[low]) / (before[high] - before[low]);
    let on_the_line: Vec<f64> = before.iter().map(|value| after[low] + slope * (value - before[low])).collect();
    let reason = match (slope - 1.0).abs() < FAINT {
        true => "adds the same to every board, and so changes no move",
        false => "scales the whole value, and so changes no move",
    };
    (slope > 0.0 && are_equal(after, &on_the_line)).then_some(reason)
}
