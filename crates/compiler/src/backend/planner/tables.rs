//! Collects the sums over windows and over cells, and gives windows with equal formulas one table.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::{Constants, Planner};
use crate::backend::formula::{Formulas, copy};
use crate::backend::plan::{FIELD_BITS, Field, Output, Register, Table, WindowSum};
use crate::backend::window::Window;
use crate::backend::window_table::WindowTable;
use crate::graph::{Binary, Graph, Node, NodeId};

/// A table takes half a megabyte. Past this many windows, those that remain are worked out step by step.
const MOST_WINDOWS: usize = 128;
/// A candidate fills 16 kB for each.
const MOST_CELL_SUMS: usize = 32;

/// What each window adds to a sum.
type ByWindow = BTreeMap<Window, NodeId>;

#[derive(Default)]
pub struct Tables {
    reals: Vec<(ByWindow, Register)>,
    words: Vec<Word>,
    cell_sums: Vec<([NodeId; 16], Register)>,
}

/// Sums of whole numbers that share the bits of one entry a window.
#[derive(Default)]
struct Word {
    entries: ByWindow,
    fields: Vec<Field>,
    bits: u32,
}

impl Tables {
    pub fn has_room(&self) -> bool {
        let reals = self.reals.iter().map(|(entries, _)| entries.len());
        reals.chain(self.words.iter().map(|word| word.entries.len())).sum::<usize>() < MOST_WINDOWS
    }

    pub fn has_room_for_cells(&self) -> bool {
        self.cell_sums.len() < MOST_CELL_SUMS
    }
}

impl Planner {
    /// The sum of nodes that each need one window.
    pub(super) fn real_sum(&mut self, nodes: &[NodeId]) -> Register {
        let entries = self.by_window(nodes);
        let register = self.new_register();
        self.tables.reals.push((entries, register));
        register
    }

    /// The same in a few bits, if the nodes are whole numbers and need no parameter.
    pub(super) fn field_sum(&mut self, nodes: &[NodeId]) -> Option<Register> {
        let entries = self.by_window(nodes);
        let mut low = 0.0;
        let mut high = 0.0;
        for &entry in entries.values() {
            let info = self.info(entry);
            if !info.is_exact() || info.facts.uses_parameters {
                return None;
            }
            low += info.facts.low.floor();
            high += info.facts.high.ceil();
        }
        let bits = u64::BITS - ((high - low) as u64).leading_zeros();

        let words = &mut self.tables.words;
        let place = words.iter().position(|word| word.bits + bits <= FIELD_BITS).unwrap_or_else(|| {
            words.push(Word::default());
            words.len() - 1
        });
        let shift = words[place].bits;
        for (window, entry) in entries {
            let low = self.info(entry).facts.low.floor();
            let graph = &mut self.analysis.graph;
            let low = graph.number(low);
            let unit = graph.number((1u64 << shift) as f64);
            let raised = graph.binary(Binary::Sub, entry, low);
            let shifted = graph.binary(Binary::Mul, raised, unit);
            let packed = self.tables.words[place].entries.entry(window).or_insert(NodeId::ZERO);
            *packed = graph.binary(Binary::Add, *packed, shifted);
        }
        let to = self.new_register();
        self.tables.words[place].fields.push(Field { shift, mask: (1 << bits) - 1, low, to });
        self.tables.words[place].bits += bits;
        Some(to)
    }

    /// The sum of nodes that each need one cell.
    pub(super) fn cell_sum(&mut self, nodes: &[NodeId]) -> Register {
        let mut by_cell = [NodeId::ZERO; 16];
        for &node in nodes {
            let cell = self.info(node).facts.cells.trailing_zeros() as usize % 16;
            by_cell[cell] = self.analysis.graph.binary(Binary::Add, by_cell[cell], node);
        }
        let register = self.new_register();
        self.tables.cell_sums.push((by_cell, register));
        register
    }

    fn by_window(&mut self, nodes: &[NodeId]) -> ByWindow {
        let mut entries = ByWindow::new();
        for &node in nodes {
            // A node can have folded into a constant, which any window can hold.
            let entry = entries.entry(self.info(node).window().unwrap_or(Window::TOP_ROW)).or_insert(NodeId::ZERO);
            *entry = self.analysis.graph.binary(Binary::Add, *entry, node);
        }
        entries
    }

    pub(super) fn finish_window_sums(&mut self, constants: &mut Constants) -> (Vec<Table>, Vec<WindowSum<usize>>) {
        let from = &self.analysis.graph;
        let mut formulas = Graph::new();
        let mut tables = Vec::new();
        let mut known: HashMap<NodeId, usize> = HashMap::new();
        let mut table_of = |window: Window, entry: NodeId| {
            let root = copy(from, entry, &mut formulas, &mut |id, to| match from.node(id) {
                Node::Cell(cell) => Some(to.cell(window.place_of(cell))),
                _ => constants.stand_in(from, id, to),
            });
            *known.entry(root).or_insert_with(|| {
                let formula = Arc::new(Formulas::new(&formulas, vec![root]));
                let is_shared = !formulas.facts(root).uses_parameters;
                tables.push(if is_shared {
                    Table::Shared(WindowTable::new(formula, &[]))
                } else {
                    Table::OfCandidate(formula)
                });
                tables.len() - 1
            })
        };

        let words = self.tables.words.iter().map(|word| (&word.entries, Output::Fields(word.fields.clone())));
        let reals = self.tables.reals.iter().map(|(entries, register)| (entries, Output::Whole(*register)));
        let sums = words.chain(reals).map(|(entries, output)| WindowSum {
            windows: entries.iter().map(|(&window, &entry)| (window, table_of(window, entry))).collect(),
            output,
        });
        let sums = sums.collect();
        (tables, sums)
    }

    pub(super) fn finish_cell_sums(&mut self, constants: &mut Constants) -> (Vec<Register>, Formulas) {
        let from = &self.analysis.graph;
        let mut formulas = Graph::new();
        let mut stand_in = |id, to: &mut Graph| match from.node(id) {
            Node::Cell(_) => Some(to.cell(0)),
            _ => constants.stand_in(from, id, to),
        };
        let entries = self.tables.cell_sums.iter().flat_map(|(by_cell, _)| by_cell);
        let roots = entries.map(|&entry| copy(from, entry, &mut formulas, &mut stand_in)).collect();
        (self.tables.cell_sums.iter().map(|&(_, register)| register).collect(), Formulas::new(&formulas, roots))
    }
}
