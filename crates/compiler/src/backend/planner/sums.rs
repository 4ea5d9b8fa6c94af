//! Shares out the terms of a sum among the kinds of table.

use std::collections::{BTreeMap, BTreeSet};

use super::terms::Term;
use super::{LOOKUP_COST, Planner};
use crate::backend::plan::{Operation, Register};
use crate::graph::{Binary, NodeId};

/// Fewer terms of single cells than this are not worth a sum over the cells.
const FEWEST_CELLS: usize = 4;

/// A register, and what it is multiplied by.
struct Summand {
    coefficient: NodeId,
    register: Register,
}

impl Summand {
    fn plain(register: Register) -> Self {
        Self { coefficient: NodeId::ONE, register }
    }
}

impl Planner {
    pub(super) fn place_sum(&mut self, id: NodeId) -> Register {
        let mut terms = self.terms(id);
        let mut summands = Vec::new();
        self.take_cell_terms(id, &mut terms, &mut summands);
        self.take_line_terms(&mut terms, &mut summands);
        self.take_keyed_terms(&mut terms, &mut summands);

        let constants = self.take(&mut terms, |planner, term| planner.info(term.feature).is_constant());
        if !constants.is_empty() {
            let constant = self.total(&constants);
            summands.push(Summand::plain(self.place(constant)));
        }
        for term in terms {
            summands.push(Summand { coefficient: self.coefficient(term), register: self.place(term.feature) });
        }
        self.add_up(summands)
    }

    /// Terms of single cells go into small tables of the candidate's own, if they would else need many large ones.
    fn take_cell_terms(&mut self, sum: NodeId, terms: &mut Vec<Term>, summands: &mut Vec<Summand>) {
        let is_of_one_cell = |planner: &mut Self, term: Term| planner.info(term.feature).is_of_one_cell();
        let own: Vec<Term> = terms.iter().copied().filter(|&term| is_of_one_cell(self, term)).collect();
        let coefficients: BTreeSet<NodeId> = own.iter().map(|&term| self.coefficient(term)).collect();
        let uses_parameters = own.iter().any(|term| self.info(term.feature).facts.uses_parameters);
        let could_be_field = self.info(sum).is_exact() || own.len() < terms.len();
        let is_alike_everywhere = coefficients.len() < FEWEST_CELLS && !uses_parameters;
        if own.len() < FEWEST_CELLS || (could_be_field && is_alike_everywhere) || !self.tables.has_room_for_cells() {
            return;
        }
        let taken = self.take(terms, |planner, term| is_of_one_cell(planner, term));
        let products: Vec<NodeId> = taken.into_iter().map(|term| self.product(term)).collect();
        summands.push(Summand::plain(self.cell_sum(&products)));
    }

    /// Terms of single lines that have the same factor make one sum of tables.
    fn take_line_terms(&mut self, terms: &mut Vec<Term>, summands: &mut Vec<Summand>) {
        let mut by_factor: BTreeMap<NodeId, Vec<NodeId>> = BTreeMap::new();
        let mut with_parameters = Vec::new();
        for term in self.take(terms, |planner, term| planner.info(term.feature).line().is_some()) {
            if self.info(term.feature).facts.uses_parameters {
                with_parameters.push(self.product(term));
            } else {
                by_factor.entry(term.factor).or_default().push(self.product(Term { factor: NodeId::ONE, ..term }));
            }
        }
        for (factor, features) in by_factor.into_iter().chain([(NodeId::ONE, with_parameters)]) {
            let cost = features.iter().map(|&id| self.info(id).cost_from_cells).fold(0, u32::saturating_add);
            if cost >= LOOKUP_COST && self.tables.has_room() {
                let register = self.field_sum(&features).unwrap_or_else(|| self.real_sum(&features));
                summands.push(Summand { coefficient: factor, register });
            } else {
                terms.extend(features.into_iter().map(|feature| Term { number: 1.0, factor, feature }));
            }
        }
    }

    /// Terms with the same key make one lookup.
    fn take_keyed_terms(&mut self, terms: &mut Vec<Term>, summands: &mut Vec<Summand>) {
        let is_dear = |planner: &mut Self, term: &Term| planner.info(term.feature).cost_from_key >= LOOKUP_COST;
        let dear: Vec<Term> = terms.iter().copied().filter(|term| is_dear(self, term)).collect();
        let keys: BTreeSet<NodeId> = dear.iter().filter_map(|term| self.info(term.feature).key).collect();
        for key in keys {
            let taken = self.take(terms, |planner, term| planner.info(term.feature).key == Some(key));
            let total = self.total(&taken);
            summands.push(Summand::plain(self.look_up(total, key)));
        }
    }

    fn take(&mut self, terms: &mut Vec<Term>, mut wanted: impl FnMut(&mut Self, Term) -> bool) -> Vec<Term> {
        terms.extract_if(.., |term| wanted(self, *term)).collect()
    }

    fn total(&mut self, terms: &[Term]) -> NodeId {
        let products: Vec<NodeId> = terms.iter().map(|&term| self.product(term)).collect();
        self.join(Binary::Add, products)
    }

    fn add_up(&mut self, mut summands: Vec<Summand>) -> Register {
        let first = match summands.iter().position(|summand| summand.coefficient == NodeId::ONE) {
            Some(plain) => summands.remove(plain).register,
            None => self.place(NodeId::ZERO),
        };
        if summands.is_empty() {
            return first;
        }
        let start = self.products.len() as u32;
        for Summand { coefficient, register } in summands {
            let coefficient = self.place(coefficient);
            self.products.push([coefficient, register]);
        }
        self.step(Operation::Products(first, start..self.products.len() as u32))
    }
}
