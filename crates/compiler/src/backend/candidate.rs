//! A plan with values for its inputs: the evaluation that one candidate plays with.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use engine::game::{Board, tile_value};
use engine::heuristic::{Function, Terms};

use super::analysis::{KEYS, RANKS};
use super::interpreter;
use super::line_table::LineTable;
use super::mixture::are_in_range;
use super::plan::{LineSum, Lookup, Plan, Register, Table};

/// Beyond this size, the order of a sum or product may decide whether it overflows.
const LARGEST_TRUSTED: f64 = 1e150;

pub struct Candidate {
    plan: Arc<Plan>,
    inputs: Vec<f64>,
    /// `None` if the inputs are so extreme that only the plain way is safe.
    tables: Option<Tables>,
    terms: Option<Terms>,
}

/// All that a plan needs to run.
pub struct Tables {
    /// No other candidate has the same.
    pub serial_number: u64,
    pub constants: Vec<f64>,
    pub fixed_values: Vec<f64>,
    pub line_sums: Vec<LineSum<LineTable>>,
    pub cell_sums: Vec<CellSums>,
    /// By the key's last eight bits.
    pub lookups: Vec<[f64; KEYS]>,
}

/// Sums over the cells, with a table for each byte of the board, which is two cells.
pub enum CellSums {
    One(Box<ByByte<f64>>, Register),
    /// Up to four at the price of one.
    Four(Box<ByByte<Four>>, Vec<Register>),
}

pub type ByByte<T> = [[T; 256]; 8];

#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub struct Four(pub [f64; 4]);

impl Candidate {
    pub fn new(plan: Arc<Plan>, inputs: Vec<f64>, terms: Option<Terms>) -> Self {
        let constants: Vec<f64> = plan.constants.evaluate(&[0; 16], &inputs).collect();
        let tables = (are_in_range(&inputs) && are_in_range(&constants)).then(|| Tables::new(&plan, constants));
        Self { plan, inputs, tables, terms }
    }

    /// Without the built-in terms.
    fn own_values(&self, boards: &[u64], values: &mut [f64]) {
        let plain = |board| self.plan.mixture.evaluate(Board::from_nibbles(board), &self.inputs);
        let Some(tables) = &self.tables else {
            return values.iter_mut().zip(boards).for_each(|(value, &board)| *value = plain(board));
        };
        if interpreter::run(&self.plan, tables, boards, values, LARGEST_TRUSTED) {
            return;
        }
        for (value, &board) in values.iter_mut().zip(boards) {
            if !value.is_finite() {
                *value = f64::NAN;
            } else if value.abs() > LARGEST_TRUSTED {
                *value = plain(board);
            }
        }
    }
}

impl Function for Candidate {
    fn value(&self, board: Board) -> f64 {
        let mut own = [0.0];
        match board.bits() {
            (nibbles, 0) => self.own_values(&[nibbles], &mut own),
            _ => own[0] = self.plan.mixture.evaluate(board, &self.inputs),
        }
        self.terms.as_ref().map_or(own[0], |terms| own[0] + terms.value(board))
    }

    fn values(&self, boards: &[u64], values: &mut [f64]) {
        self.own_values(boards, values);
        let Some(terms) = &self.terms else { return };
        for (boards, values) in boards.chunks(16).zip(values.chunks_mut(16)) {
            let mut added = [0.0; 16];
            terms.values(boards, &mut added[..boards.len()]);
            values.iter_mut().zip(added).for_each(|(value, added)| *value += added);
        }
    }

    fn is_quick(&self) -> bool {
        self.tables.is_some()
    }
}

impl Tables {
    fn new(plan: &Plan, mut constants: Vec<f64>) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(1);
        Self {
            serial_number: MADE.fetch_add(1, Ordering::Relaxed),
            fixed_values: plan.fixed_values.evaluate(&[0; 16], &constants).collect(),
            line_sums: line_sums(plan),
            cell_sums: cell_sums(plan, &constants),
            lookups: plan.lookups.iter().map(|lookup| tabulate(lookup, &mut constants)).collect(),
            constants,
        }
    }
}

fn line_sums(plan: &Plan) -> Vec<LineSum<LineTable>> {
    let table = |table: &Table| match table {
        Table::Shared(table) => table.clone(),
        Table::OfCandidate(formula) => LineTable::new(formula.clone()),
    };
    let tables: Vec<LineTable> = plan.tables.iter().map(table).collect();
    let with_tables = |sum: &LineSum<usize>| LineSum {
        lines: sum.lines.iter().map(|&(line, table)| (line, tables[table].clone())).collect(),
        output: sum.output.clone(),
    };
    plan.line_sums.iter().map(with_tables).collect()
}

fn cell_sums(plan: &Plan, constants: &[f64]) -> Vec<CellSums> {
    let by_rank: [Vec<f64>; RANKS] =
        std::array::from_fn(|rank| plan.cell_formulas.evaluate(&[tile_value(rank as u8); 16], constants).collect());
    let entry = |sum: usize, cell: usize, rank: usize| by_rank[rank].get(16 * sum + cell).copied().unwrap_or(0.0);
    let four = |(group, registers): (usize, &[Register])| match *registers {
        [register] => CellSums::One(by_byte(|cell, rank| entry(4 * group, cell, rank), |a, b| a + b), register),
        _ => {
            let entries = |cell, rank| Four(std::array::from_fn(|sum| entry(4 * group + sum, cell, rank)));
            let add = |a: Four, b: Four| Four(std::array::from_fn(|sum| a.0[sum] + b.0[sum]));
            CellSums::Four(by_byte(entries, add), registers.to_vec())
        }
    };
    plan.cell_sums.chunks(4).enumerate().map(four).collect()
}

/// `entry` is given a cell and its rank.
fn by_byte<T: Copy + std::fmt::Debug>(entry: impl Fn(usize, usize) -> T, add: impl Fn(T, T) -> T) -> Box<ByByte<T>> {
    let table = |byte: usize| {
        let [first, second]: [[T; RANKS]; 2] =
            [2 * byte, 2 * byte + 1].map(|cell| std::array::from_fn(|rank| entry(cell, rank)));
        std::array::from_fn(|ranks| add(first[ranks % RANKS], second[ranks / RANKS]))
    };
    (0..8).map(table).collect::<Box<[[T; 256]]>>().try_into().expect("a board has eight bytes")
}

fn tabulate(lookup: &Lookup, constants: &mut [f64]) -> [f64; KEYS] {
    let mut table = [f64::NAN; KEYS];
    for &(key, argument) in &lookup.keys {
        constants[Lookup::ARGUMENT as usize] = argument;
        let value = lookup.formula.evaluate(&[0; 16], constants).next();
        table[usize::from(key as u8)] = value.expect("a lookup has a formula");
    }
    table
}
