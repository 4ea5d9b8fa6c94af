//! Folds many weighted functions into one table for each window, so that a board costs the same however many there are.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::sums::Summand;
use super::terms::Product;
use super::{Constants, Planner};
use crate::backend::formula::{Formulas, copy};
use crate::backend::plan::{Operation, Output, Register, Table, WindowSum};
use crate::backend::window::Window;
use crate::backend::window_table::Features;
use crate::graph::{Binary, Graph, Node, NodeId};

const ALL_CELLS: u16 = 0xFFFF;
const CORNERS: u16 = 0x9009;

/// Each has up to 17 tables of half a megabyte. Terms with further multipliers go the usual way.
const MOST_FOLDS: usize = 6;

/// A sum of such pieces stays below the size at which a candidate no longer trusts its tables.
const LARGEST_PIECE: f64 = 1e140;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Folding {
    None,
    Functions,
    /// Their lines are folded in too. This input is the weight of `max_in_corner`, which is no line.
    WithBuiltInTerms {
        corner_input: u32,
    },
}

/// A sum of one entry for each window.
pub struct Fold {
    /// For each window: its features, by their weights.
    windows: BTreeMap<Window, BTreeMap<NodeId, NodeId>>,
    pub has_built_in_terms: bool,
    to: Register,
}

impl Planner {
    /// The whole evaluation.
    pub(super) fn place_folded(&mut self, id: NodeId, folding: Folding) -> Register {
        let terms = if self.is_linear(id) { self.terms(id) } else { vec![Product::of(id)] };
        let mut by_multiplier = BTreeMap::from([(NodeId::ONE, Vec::new())]);
        let mut others = Vec::new();
        for term in terms {
            match self.as_multiple_of_windows(term) {
                Some((by, pieces)) if by_multiplier.len() < MOST_FOLDS || by_multiplier.contains_key(&by) => {
                    by_multiplier.entry(by).or_default().extend(pieces);
                }
                _ => others.push(term),
            }
        }

        if let Folding::WithBuiltInTerms { corner_input } = folding
            && others.is_empty()
            && by_multiplier.len() == 1
            && by_multiplier[&NodeId::ONE].iter().all(|&piece| self.is_a_safe_line(piece))
        {
            self.corner_after_lines = Some(corner_input);
        }

        let mut summands = Vec::new();
        for (multiplier, pieces) in by_multiplier {
            let has_built_in_terms = multiplier == NodeId::ONE && folding != Folding::Functions;
            summands.push(Summand { coefficient: multiplier, register: self.fold(&pieces, has_built_in_terms) });
        }
        if let Folding::WithBuiltInTerms { corner_input } = folding {
            summands.push(Summand::plain(self.max_in_corner(corner_input)));
        }
        self.place_terms(id, others, summands)
    }

    /// Whether a piece needs only a row or a column, and stays far from overflow whatever its weight.
    fn is_a_safe_line(&mut self, piece: Product) -> bool {
        let product = self.product(piece);
        let facts = self.info(product).facts;
        let is_small = facts.is_finite() && facts.low.abs().max(facts.high.abs()) < LARGEST_PIECE;
        is_small && self.info(piece.feature).window().is_none_or(Window::is_line)
    }

    /// The term as a function of the whole board, which may be 1, times a sum of pieces that each need one window.
    fn as_multiple_of_windows(&mut self, term: Product) -> Option<(NodeId, Vec<Product>)> {
        if let Some(pieces) = self.pieces(term) {
            return Some((NodeId::ONE, pieces));
        }
        let Node::Binary(Binary::Mul, a, b) = self.analysis.graph.node(term.feature) else { return None };
        // If either would do, the wider and more often used is the one that other terms are multiplied by too.
        let [width_a, width_b] = [a, b].map(|id| (self.info(id).facts.cells.count_ones(), self.info(id).users));
        let orders = if width_a >= width_b { [(a, b), (b, a)] } else { [(b, a), (a, b)] };
        orders
            .into_iter()
            .find_map(|(multiplier, feature)| Some((multiplier, self.pieces(Product { feature, ..term })?)))
    }

    /// `None` unless the whole term falls into pieces that need one window and no parameter.
    fn pieces(&mut self, term: Product) -> Option<Vec<Product>> {
        let mut pieces = Vec::new();
        let mut pending = vec![term];
        while let Some(term) = pending.pop() {
            let info = self.info(term.feature);
            if !info.facts.uses_parameters && (info.is_constant() || info.window().is_some()) {
                pieces.push(term);
            } else if self.may_open(term) {
                pending.extend(self.opened(term));
            } else {
                return None;
            }
        }
        Some(pieces)
    }

    fn fold(&mut self, pieces: &[Product], has_built_in_terms: bool) -> Register {
        let lines = Window::lines().filter(|_| has_built_in_terms);
        let mut windows: BTreeMap<_, _> = lines.map(|line| (line, BTreeMap::new())).collect();
        for &piece in pieces {
            let window = self.info(piece.feature).window().unwrap_or(Window::TOP_ROW);
            let unweighted = self.product(Product { factor: NodeId::ONE, ..piece });
            let feature = windows.entry(window).or_default().entry(piece.factor).or_insert(NodeId::ZERO);
            *feature = self.analysis.graph.binary(Binary::Add, *feature, unweighted);
        }
        let to = self.new_register();
        self.folds.push(Fold { windows, has_built_in_terms, to });
        to
    }

    fn max_in_corner(&mut self, input: u32) -> Register {
        let weight = self.analysis.graph.parameter(input);
        let weight = self.place(weight);
        let top = self.top_rank(ALL_CELLS);
        let top_of_corners = self.top_rank(CORNERS);
        let unless_empty = self.step(Operation::IfLess, &[Register::ZERO, top, weight, Register::ZERO]);
        self.step(Operation::IfEqual, &[top, top_of_corners, unless_empty, Register::ZERO])
    }

    /// Windows that are alike in all share a table.
    pub(super) fn finish_folds(&self, tables: &mut Vec<Table>, constants: &mut Constants) -> Vec<WindowSum<usize>> {
        let from = &self.analysis.graph;
        let mut graph = Graph::new();
        let mut known = HashMap::new();
        let mut table_of = |window: Window, features: &BTreeMap<NodeId, NodeId>, built_in: Option<bool>| {
            let mut stand_in = |id, to: &mut Graph| match from.node(id) {
                Node::Cell(cell) => Some(to.cell(window.place_of(cell))),
                _ => constants.stand_in(from, id, to),
            };
            let mut copied = |&id: &NodeId| copy(from, id, &mut graph, &mut stand_in);
            let weights: Vec<NodeId> = features.keys().map(&mut copied).collect();
            let features: Vec<NodeId> = features.values().map(&mut copied).collect();
            *known.entry((weights.clone(), features.clone(), built_in)).or_insert_with(|| {
                let features = Arc::new(Features::new(Formulas::new(&graph, features)));
                tables.push(Table::Folded { features, weights: Formulas::new(&graph, weights), built_in });
                tables.len() - 1
            })
        };

        let sum = |fold: &Fold| {
            let windows = fold.windows.iter().map(|(&window, features)| {
                let built_in = (fold.has_built_in_terms && window.is_line()).then_some(window.is_inner_line());
                (window, table_of(window, features, built_in))
            });
            WindowSum { windows: windows.collect(), output: Output::Whole(fold.to) }
        };
        self.folds.iter().map(sum).collect()
    }
}
