//! Shares out the terms of a sum among the kinds of table.

use std::collections::{BTreeMap, BTreeSet};

use super::terms::Product;
use super::{LOOKUP_COST, Planner};
use crate::backend::plan::{Operation, Register};
use crate::graph::{Binary, NodeId};

/// Fewer terms of single cells than this are not worth a sum over the cells.
const FEWEST_CELLS: usize = 4;

/// A register, and what it is multiplied by.
pub struct Summand {
    pub coefficient: NodeId,
    pub register: Register,
}

impl Summand {
    pub fn plain(register: Register) -> Self {
        Self { coefficient: NodeId::ONE, register }
    }
}

impl Planner {
    pub(super) fn place_sum(&mut self, id: NodeId) -> Register {
        let terms = self.terms(id);
        self.place_terms(id, terms, Vec::new())
    }

    /// The sum `id`, of which some terms may have been turned into `summands` already.
    pub(super) fn place_terms(&mut self, id: NodeId, mut terms: Vec<Product>, mut summands: Vec<Summand>) -> Register {
        self.take_cell_terms(id, &mut terms, &mut summands);
        self.take_window_terms(&mut terms, &mut summands);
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
    fn take_cell_terms(&mut self, sum: NodeId, terms: &mut Vec<Product>, summands: &mut Vec<Summand>) {
        let is_of_one_cell = |planner: &mut Self, term: Product| planner.info(term.feature).is_of_one_cell();
        let own: Vec<Product> = terms.iter().copied().filter(|&term| is_of_one_cell(self, term)).collect();
        let coefficients: BTreeSet<NodeId> = own.iter().map(|&term| self.coefficient(term)).collect();
        let uses_parameters = own.iter().any(|term| self.info(term.feature).facts.uses_parameters);
        let could_be_field = self.info(sum).is_exact() || own.len() < terms.len();
        let is_alike_everywhere = coefficients.len() < FEWEST_CELLS && !uses_parameters;
        if own.len() < FEWEST_CELLS || (could_be_field && is_alike_everywhere) || !self.tables.has_room_for_cells() {
            return;
        }
        let taken = self.take(terms, |planner, term| is_of_one_cell(planner, term));
        let products = self.products_of(&taken);
        summands.push(Summand::plain(self.cell_sum(&products)));
    }

    /// Terms of single windows that have the same factor make one sum of tables.
    fn take_window_terms(&mut self, terms: &mut Vec<Product>, summands: &mut Vec<Summand>) {
        let mut by_factor: BTreeMap<NodeId, Vec<Product>> = BTreeMap::new();
        let mut with_parameters = Vec::new();
        for term in self.take(terms, |planner, term| planner.info(term.feature).window().is_some()) {
            if self.info(term.feature).facts.uses_parameters {
                with_parameters.push(term);
            } else {
                by_factor.entry(term.factor).or_default().push(Product { factor: NodeId::ONE, ..term });
            }
        }
        for (factor, group) in by_factor.into_iter().chain([(NodeId::ONE, with_parameters)]) {
            let cost = group.iter().map(|term| self.info(term.feature).cost_from_cells).fold(0, u32::saturating_add);
            if cost >= LOOKUP_COST && self.tables.has_room() {
                let products = self.products_of(&group);
                let register = self.field_sum(&products).unwrap_or_else(|| self.real_sum(&products));
                summands.push(Summand { coefficient: factor, register });
            } else {
                let graph = &mut self.analysis.graph;
                let restored =
                    |term: Product| Product { factor: graph.binary(Binary::Mul, factor, term.factor), ..term };
                terms.extend(group.into_iter().map(restored));
            }
        }
    }

    /// Terms with the same key make one lookup.
    fn take_keyed_terms(&mut self, terms: &mut Vec<Product>, summands: &mut Vec<Summand>) {
        let is_dear = |planner: &mut Self, term: &Product| planner.info(term.feature).cost_from_key >= LOOKUP_COST;
        let dear: Vec<Product> = terms.iter().copied().filter(|term| is_dear(self, term)).collect();
        let keys: BTreeSet<NodeId> = dear.iter().filter_map(|term| self.info(term.feature).key).collect();
        for key in keys {
            let taken = self.take(terms, |planner, term| planner.info(term.feature).key == Some(key));
            let total = self.total(&taken);
            summands.push(Summand::plain(self.look_up(total, key)));
        }
    }

    fn take(&mut self, terms: &mut Vec<Product>, mut wanted: impl FnMut(&mut Self, Product) -> bool) -> Vec<Product> {
        terms.extract_if(.., |term| wanted(self, *term)).collect()
    }

    fn products_of(&mut self, terms: &[Product]) -> Vec<NodeId> {
        terms.iter().map(|&term| self.product(term)).collect()
    }

    fn total(&mut self, terms: &[Product]) -> NodeId {
        let products = self.products_of(terms);
        self.join(Binary::Add, products)
    }

    fn add_up(&mut self, mut summands: Vec<Summand>) -> Register {
        let first = match summands.iter().position(|summand| summand.coefficient == NodeId::ONE) {
            Some(plain) => summands.remove(plain).register,
            None => Register::ZERO,
        };
        if summands.is_empty() {
            return first;
        }
        if let [Summand { coefficient, register }] = summands[..] {
            if coefficient == NodeId::ONE {
                return self.step(Operation::Add, &[first, register]);
            }
            if first == Register::ZERO {
                let coefficient = self.place(coefficient);
                return self.step(Operation::Mul, &[coefficient, register]);
            }
        }
        let start = self.products.len() as u32;
        for Summand { coefficient, register } in summands {
            let coefficient = self.place(coefficient);
            self.products.push([coefficient, register]);
        }
        self.step(Operation::Products(start, self.products.len() as u32), &[first])
    }
}
