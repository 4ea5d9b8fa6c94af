//! Chooses how each node of an expression is worked out: from a table, by a lookup, or by a step of arithmetic.

mod chains;
mod registers;
mod sums;
mod tables;
mod terms;

use std::collections::HashMap;

use engine::game::tile_value;

use self::tables::Tables;
use self::terms::Term;
use super::analysis::{Analysis, Info, RANKS};
use super::formula::{Formulas, copy};
use super::mixture::Mixture;
use super::plan::{Lookup, Operation, Plan, Register, Step};
use crate::graph::{Binary, Graph, Node, NodeId};

/// Fewer steps than this are quicker than a lookup by a key.
const LOOKUP_COST: u32 = 4;
/// Fewer steps than this are not worth the room that a line's table takes in the cache.
const TABLE_COST: u32 = 8;

/// It recurses as deep as the expression is.
pub fn plan(mixture: Mixture) -> Plan {
    let mut planner = Planner {
        analysis: Analysis::new(mixture.graph.clone()),
        tables: Tables::default(),
        placed: HashMap::new(),
        top_ranks: HashMap::new(),
        separated: HashMap::new(),
        fixed: Vec::new(),
        keyed: Vec::new(),
        steps: Vec::new(),
        products: Vec::new(),
        registers: 0,
    };
    let result = planner.place(mixture.value);
    let mut plan = planner.finish(mixture, result);
    registers::reuse(&mut plan);
    plan
}

struct Planner {
    analysis: Analysis,
    tables: Tables,
    placed: HashMap<NodeId, Register>,
    /// By their cells.
    top_ranks: HashMap<u16, Register>,
    /// What [`Planner::separate`] has answered.
    separated: HashMap<NodeId, Vec<Term>>,
    fixed: Vec<(Register, NodeId)>,
    /// The node that each lookup gives, and its key.
    keyed: Vec<(NodeId, NodeId)>,
    steps: Vec<Step>,
    products: Vec<[Register; 2]>,
    registers: u32,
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
        let register = self.place_anew(id);
        self.placed.insert(id, register);
        register
    }

    fn place_anew(&mut self, id: NodeId) -> Register {
        let info = self.info(id);
        let node = self.analysis.graph.node(id);
        if info.is_constant() {
            let register = self.new_register();
            self.fixed.push((register, id));
            return register;
        }
        if let Node::Cell(cell) = node {
            return self.step(Operation::Tile(cell));
        }
        if info.largest_of.is_some() && info.facts.cells.count_ones() > 2 {
            return self.look_up(id, id);
        }
        if info.line().is_some() && info.cost_from_cells >= TABLE_COST && self.tables.has_room() {
            return self.real_sum(&[id]);
        }
        if let Some(key) = info.key.filter(|_| info.cost_from_key >= LOOKUP_COST) {
            return self.look_up(id, key);
        }
        if info.is_wide() && (!info.is_strict || info.is_exact()) && self.is_linear(id) {
            return self.place_sum(id);
        }
        let operation = match node {
            Node::Binary(op @ (Binary::Min | Binary::Max | Binary::And | Binary::Or), ..) if self.is_chain(id, op) => {
                return self.place_chain(id, op);
            }
            Node::Unary(op, a) => Operation::Unary(op, self.place(a)),
            Node::Binary(op, a, b) => Operation::Binary(op, self.place(a), self.place(b)),
            Node::Select(condition, a, b) => Operation::Select(self.place(condition), self.place(a), self.place(b)),
            Node::Number(_) | Node::Parameter(_) | Node::Cell(_) => unreachable!("leaves are placed above"),
        };
        self.step(operation)
    }

    fn look_up(&mut self, id: NodeId, key: NodeId) -> Register {
        let key_register = match self.info(key).largest_of {
            Some(cells) => self.top_rank(cells),
            None => self.place(key),
        };
        self.keyed.push((id, key));
        self.step(Operation::Lookup(key_register, self.keyed.len() as u32 - 1))
    }

    fn top_rank(&mut self, cells: u16) -> Register {
        if let Some(&register) = self.top_ranks.get(&cells) {
            return register;
        }
        let nibbles = (0..16).filter(|cell| cells >> cell & 1 == 1).map(|cell| 15 << (4 * cell)).sum();
        let register = self.step(Operation::TopRank(nibbles));
        self.top_ranks.insert(cells, register);
        register
    }

    fn step(&mut self, operation: Operation) -> Register {
        let to = self.new_register();
        self.steps.push(Step { operation, to });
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
        let (tables, line_sums) = self.finish_line_sums(&mut constants);
        let (cell_sums, cell_formulas) = self.finish_cell_sums(&mut constants);

        let graph = &self.analysis.graph;
        let mut fixed = Graph::new();
        let mut stand_in = |id, to: &mut Graph| constants.stand_in(graph, id, to);
        let fixed_roots = self.fixed.iter().map(|&(_, id)| copy(graph, id, &mut fixed, &mut stand_in)).collect();
        let lookups = std::mem::take(&mut self.keyed);
        let lookups = lookups.into_iter().map(|(id, key)| self.finish_lookup(id, key, &mut constants)).collect();
        Plan {
            mixture,
            constants: Formulas::new(&self.analysis.graph, constants.nodes),
            fixed_registers: self.fixed.iter().map(|&(register, _)| register).collect(),
            fixed_values: Formulas::new(&fixed, fixed_roots),
            tables,
            line_sums,
            cell_sums,
            cell_formulas,
            lookups,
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
