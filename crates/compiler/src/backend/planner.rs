//! Chooses how each node of an expression is worked out: from a table, by a lookup, or by a step of arithmetic.

mod arithmetic;
mod chains;
mod faults;
mod folds;
mod registers;
mod sums;
mod tables;
mod terms;

use std::collections::HashMap;

use engine::game::tile_value;

pub use self::faults::Faults;
use self::folds::Fold;
pub use self::folds::Folding;
use self::tables::Tables;
use self::terms::Product;
use super::analysis::{Analysis, Info, RANKS};
use super::formula::{Formulas, copy};
use super::mixture::Mixture;
use super::plan::{Lookup, Operation, Plan, Register, Step};
use crate::graph::{Binary, Graph, Node, NodeId};

/// Fewer steps than this are quicker than a lookup by a key.
const LOOKUP_COST: u32 = 4;
/// Fewer steps than this are not worth the room that a window's table takes in the cache.
const TABLE_COST: u32 = 8;

/// It recurses as deep as the expression is.
pub fn plan(mixture: Mixture, faults: Faults, folding: Folding) -> Plan {
    let mut planner = Planner {
        analysis: Analysis::new(mixture.graph.clone()),
        tables: Tables::default(),
        folds: Vec::new(),
        corner_after_lines: None,
        placed: HashMap::new(),
        top_ranks: HashMap::new(),
        separated: HashMap::new(),
        fixed: Vec::new(),
        keyed: Vec::new(),
        ruled_out: Vec::new(),
        steps: Vec::new(),
        products: Vec::new(),
        registers: 0,
    };
    assert_eq!(planner.place(NodeId::ZERO), Register::ZERO);
    let value = planner.spoiled_by_faults(&mixture, faults);
    planner.analysis.trace_uses(value);
    let result = if folding == Folding::None { planner.place(value) } else { planner.place_folded(value, folding) };
    let mut plan = planner.finish(mixture, result);
    registers::reuse(&mut plan);
    plan
}

struct Planner {
    analysis: Analysis,
    tables: Tables,
    folds: Vec<Fold>,
    corner_after_lines: Option<u32>,
    placed: HashMap<NodeId, Register>,
    /// By their cells.
    top_ranks: HashMap<u16, Register>,
    /// What [`Planner::separate`] has answered.
    separated: HashMap<NodeId, Vec<Product>>,
    fixed: Vec<(Register, NodeId)>,
    /// The node that each lookup gives, and its key.
    keyed: Vec<(NodeId, NodeId)>,
    ruled_out: Vec<NodeId>,
    steps: Vec<Step>,
    products: Vec<[Register; 2]>,
    registers: u32,
}

/// How a node is worked out.
#[derive(PartialEq)]
enum Way {
    Fixed,
    Table,
    /// By this key.
    Lookup(NodeId),
    Sum,
    Chain(Binary),
    Step,
}

/// Numbers the nodes that formulas take as their parameters.
struct Constants {
    nodes: Vec<NodeId>,
    numbers: HashMap<NodeId, u32>,
}

impl Constants {
    fn new() -> Self {
        // The first keeps the place of `Lookup::ARGUMENT`.
        Self { nodes: vec![NodeId::ZERO], numbers: HashMap::new() }
    }

    /// The parameter of `to` that stands for a node of `from`, if that follows from the inputs alone.
    fn stand_in(&mut self, from: &Graph, id: NodeId, to: &mut Graph) -> Option<NodeId> {
        let facts = from.facts(id);
        if facts.cells != 0 || !facts.uses_parameters {
            return None;
        }
        let number = *self.numbers.entry(id).or_insert_with(|| {
            self.nodes.push(id);
            self.nodes.len() as u32 - 1
        });
        Some(to.parameter(number))
    }
}

impl Planner {
    /// The register that holds a node's value.
    fn place(&mut self, id: NodeId) -> Register {
        if let Some(&register) = self.placed.get(&id) {
            return register;
        }
        let register = match self.way(id) {
            Way::Fixed => {
                let register = self.new_register();
                self.fixed.push((register, id));
                register
            }
            Way::Table => self.real_sum(&[id]),
            Way::Lookup(key) => self.look_up(id, key),
            Way::Sum => self.place_sum(id),
            Way::Chain(op) => self.place_chain(id, op),
            Way::Step => self.place_step(id),
        };
        self.placed.insert(id, register);
        register
    }

    fn way(&mut self, id: NodeId) -> Way {
        let info = self.info(id);
        let deserves_table = info.window().is_some() && info.cost_from_cells >= TABLE_COST && self.tables.has_room();
        match self.analysis.graph.node(id) {
            _ if info.is_constant() => Way::Fixed,
            _ if info.largest_of.is_some() && info.facts.cells.count_ones() > 2 => Way::Lookup(id),
            _ if deserves_table && info.is_of_one_line() => Way::Table,
            _ if info.cost_from_key >= LOOKUP_COST => Way::Lookup(info.key.expect("a cost from a key needs a key")),
            _ if info.is_wide() && self.is_linear(id) => Way::Sum,
            _ if deserves_table => Way::Table,
            Node::Binary(op @ (Binary::Min | Binary::Max | Binary::And | Binary::Or), ..) if self.is_chain(id, op) => {
                Way::Chain(op)
            }
            _ => Way::Step,
        }
    }

    fn look_up(&mut self, id: NodeId, key: NodeId) -> Register {
        let key_register = match self.info(key).largest_of {
            Some(cells) => self.top_rank(cells),
            None => self.place(key),
        };
        self.keyed.push((id, key));
        self.step(Operation::Lookup(self.keyed.len() as u32 - 1), &[key_register])
    }

    fn top_rank(&mut self, cells: u16) -> Register {
        if let Some(&register) = self.top_ranks.get(&cells) {
            return register;
        }
        let nibbles = (0..16).filter(|cell| cells >> cell & 1 == 1).map(|cell| 15 << (4 * cell)).sum();
        let register = self.step(Operation::TopRank(nibbles), &[]);
        self.top_ranks.insert(cells, register);
        register
    }

    fn step(&mut self, operation: Operation, operands: &[Register]) -> Register {
        let to = self.new_register();
        let operands = std::array::from_fn(|place| operands.get(place).copied().unwrap_or(Register::ZERO));
        self.steps.push(Step { operation, operands, to });
        to
    }

    fn new_register(&mut self) -> Register {
        self.registers += 1;
        Register(self.registers - 1)
    }

    fn info(&mut self, id: NodeId) -> Info {
        self.analysis.info(id)
    }

    /// Joins nodes, of which there is at least one, from the left.
    fn join(&mut self, op: Binary, nodes: impl IntoIterator<Item = NodeId>) -> NodeId {
        nodes.into_iter().reduce(|a, b| self.analysis.graph.binary(op, a, b)).expect("there is a node to join")
    }

    fn finish(mut self, mixture: Mixture, result: Register) -> Plan {
        let mut constants = Constants::new();
        let (mut tables, mut window_sums) = self.finish_window_sums(&mut constants);
        window_sums.extend(self.finish_folds(&mut tables, &mut constants));
        let (cell_sums, cell_formulas) = self.finish_cell_sums(&mut constants);

        let graph = &self.analysis.graph;
        let mut fixed = Graph::new();
        let mut stand_in = |id, to: &mut Graph| constants.stand_in(graph, id, to);
        let fixed_roots = self.fixed.iter().map(|&(_, id)| copy(graph, id, &mut fixed, &mut stand_in)).collect();
        let lookups = std::mem::take(&mut self.keyed);
        let lookups = lookups.into_iter().map(|(id, key)| self.finish_lookup(id, key, &mut constants)).collect();
        let ruled_out = std::mem::take(&mut self.ruled_out).into_iter().map(|id| {
            let key = self.info(id).key.unwrap_or(NodeId::ZERO);
            self.finish_lookup(id, key, &mut constants)
        });
        let ruled_out = ruled_out.collect();
        Plan {
            mixture,
            constants: Formulas::new(&self.analysis.graph, constants.nodes),
            fixed_registers: self.fixed.iter().map(|&(register, _)| register).collect(),
            fixed_values: Formulas::new(&fixed, fixed_roots),
            tables,
            has_squares: window_sums.iter().flat_map(|sum| &sum.windows).any(|(window, _)| !window.is_line()),
            corner_after_lines: self.corner_after_lines,
            has_built_in_terms: self.folds.iter().any(|fold| fold.has_built_in_terms),
            window_sums,
            cell_sums,
            cell_formulas,
            lookups,
            ruled_out,
            steps: self.steps,
            products: self.products,
            registers: self.registers as usize,
            result,
        }
    }

    fn finish_lookup(&mut self, id: NodeId, key: NodeId, constants: &mut Constants) -> Lookup {
        let Info { facts, largest_of, .. } = self.info(key);
        let keys = match largest_of {
            Some(_) => (0..RANKS as u8).map(|rank| (rank.into(), tile_value(rank).into())).collect(),
            None => (facts.low.ceil() as i64..=facts.high as i64).map(|key| (key, key as f64)).collect(),
        };
        let from = &self.analysis.graph;
        let mut graph = Graph::new();
        let root = copy(from, id, &mut graph, &mut |id, to| {
            if id == key { Some(to.parameter(Lookup::ARGUMENT)) } else { constants.stand_in(from, id, to) }
        });
        Lookup { formula: Formulas::new(&graph, vec![root]), keys }
    }
}
