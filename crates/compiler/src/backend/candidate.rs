//! A plan with values for its inputs: the evaluation that one candidate plays with.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use base::parameter::Values;
use engine::game::Board;
use engine::heuristic::{Function, LineTables, Terms};

use super::analysis::KEYS;
use super::cell_sums::CellSums;
use super::interpreter::{self, MOST_QUADS};
use super::mixture::are_in_range;
use super::plan::{Lookup, Plan, Table, WindowSum};
use super::quad::{Instructions, Portable};
use super::window_table::{Blend, WindowTable};

/// Beyond this size, the order of a sum or product may decide whether it overflows.
const LARGEST_TRUSTED: f64 = 1e150;

pub struct Candidate {
    plan: Arc<Plan>,
    inputs: Vec<f64>,
    /// `None` if the inputs are so extreme that only the plain way is safe.
    tables: Option<Tables>,
    terms: Option<Arc<Terms>>,
    line_tables: Option<LineTables>,
}

/// All that a plan needs to run.
pub struct Tables {
    /// No other candidate has the same.
    pub serial_number: u64,
    pub fixed_values: Vec<f64>,
    pub window_sums: Vec<WindowSum<WindowTable>>,
    pub cell_sums: Vec<CellSums>,
    /// By the key's last eight bits.
    pub lookups: Vec<[f64; KEYS]>,
}

impl Candidate {
    /// `None` if a fault can happen that the plan has ruled out.
    pub fn new(plan: Arc<Plan>, inputs: &[f64], terms: Option<&Values>) -> Option<Self> {
        let mut constants: Vec<f64> = plan.constants.evaluate(&[0; 16], inputs).collect();
        let is_tame = are_in_range(inputs) && are_in_range(&constants);
        let can_hold = |condition: &Lookup| tabulate(condition, &mut constants).contains(&1.0);
        if is_tame && plan.ruled_out.iter().any(can_hold) {
            return None;
        }
        let terms = terms.map(|terms| Arc::new(Terms::new(terms)));
        let tables = is_tame.then(|| Tables::new(&plan, constants, terms.as_ref()));
        let line_tables = tables.as_ref().zip(plan.corner_after_lines).map(|(tables, corner)| LineTables {
            lines: std::array::from_fn(|line| tables.window_sums[0].windows[line].1.entries.clone()),
            corner: inputs[corner as usize],
        });
        Some(Self { plan, inputs: inputs.to_vec(), tables, terms, line_tables })
    }

    /// The built-in terms, if the plan leaves them out.
    fn terms_apart(&self) -> Option<&Terms> {
        self.terms.as_deref().filter(|_| !self.plan.has_built_in_terms)
    }

    #[inline(always)]
    fn own_values(&self, boards: &[u64], values: &mut [f64]) {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = engine::cpu::Avx2::detect() {
            return self.own_values_with(avx2, boards, values);
        }
        self.own_values_with(Portable, boards, values);
    }

    /// What the plan gives.
    #[inline(always)]
    fn own_values_with(&self, cpu: impl Instructions, boards: &[u64], values: &mut [f64]) {
        match (&self.tables, boards.as_chunks()) {
            (Some(tables), (quads, [])) if (1..=MOST_QUADS).contains(&quads.len()) => {
                if !interpreter::run(cpu, &self.plan, tables, quads, values.as_chunks_mut().0, LARGEST_TRUSTED) {
                    self.review(boards, values);
                }
            }
            _ => self.own_values_in_pieces(cpu, boards, values),
        }
    }

    #[inline(never)]
    fn own_values_in_pieces(&self, cpu: impl Instructions, boards: &[u64], values: &mut [f64]) {
        const MOST: usize = 4 * MOST_QUADS;
        if self.tables.is_none() {
            return values
                .iter_mut()
                .zip(boards)
                .for_each(|(value, &board)| *value = self.plain(Board::from_nibbles(board)));
        }
        for (boards, values) in boards.chunks(MOST).zip(values.chunks_mut(MOST)) {
            if boards.len().is_multiple_of(4) {
                self.own_values_with(cpu, boards, values);
                continue;
            }
            let mut padded = [boards[0]; MOST];
            let mut answers = [0.0; MOST];
            let length = boards.len().next_multiple_of(4);
            padded[..boards.len()].copy_from_slice(boards);
            self.own_values_with(cpu, &padded[..length], &mut answers[..length]);
            values.copy_from_slice(&answers[..boards.len()]);
        }
    }

    /// Puts right the values that are not finite, or too large to trust.
    #[cold]
    fn review(&self, boards: &[u64], values: &mut [f64]) {
        for (value, &board) in values.iter_mut().zip(boards) {
            if !value.is_finite() {
                *value = f64::NAN;
            } else if value.abs() > LARGEST_TRUSTED {
                *value = self.plain(Board::from_nibbles(board));
            }
        }
    }

    /// What the plan stands for.
    fn plain(&self, board: Board) -> f64 {
        let own = self.plan.mixture.evaluate(board, &self.inputs);
        self.terms.as_ref().filter(|_| self.plan.has_built_in_terms).map_or(own, |terms| own + terms.value(board))
    }
}

impl Function for Candidate {
    fn value(&self, board: Board) -> f64 {
        let mut own = [0.0];
        match board.bits() {
            (nibbles, 0) => self.own_values(&[nibbles], &mut own),
            _ => own[0] = self.plain(board),
        }
        self.terms_apart().map_or(own[0], |terms| own[0] + terms.value(board))
    }

    fn values(&self, boards: &[u64], values: &mut [f64]) {
        self.own_values(boards, values);
        let Some(terms) = self.terms_apart() else { return };
        for (boards, values) in boards.chunks(16).zip(values.chunks_mut(16)) {
            let mut added = [0.0; 16];
            terms.values(boards, &mut added[..boards.len()]);
            values.iter_mut().zip(added).for_each(|(value, added)| *value += added);
        }
    }

    fn is_quick(&self) -> bool {
        self.tables.is_some()
    }

    fn line_tables(&self) -> Option<&LineTables> {
        self.line_tables.as_ref()
    }
}

impl Tables {
    fn new(plan: &Plan, mut constants: Vec<f64>, terms: Option<&Arc<Terms>>) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(1);
        Self {
            serial_number: MADE.fetch_add(1, Ordering::Relaxed),
            fixed_values: plan.fixed_values.evaluate(&[0; 16], &constants).collect(),
            window_sums: window_sums(plan, &constants, terms),
            cell_sums: CellSums::of(plan, &constants),
            lookups: plan.lookups.iter().map(|lookup| tabulate(lookup, &mut constants)).collect(),
        }
    }
}

fn window_sums(plan: &Plan, constants: &[f64], terms: Option<&Arc<Terms>>) -> Vec<WindowSum<WindowTable>> {
    let table = |table: &Table| match table {
        Table::Shared(table) => table.clone(),
        Table::OfCandidate(formula) => WindowTable::new(formula.clone(), constants),
        Table::Folded { features, weights, built_in } => WindowTable::blended(Blend {
            features: features.clone(),
            weights: weights.evaluate(&[0; 16], constants).collect(),
            built_in: terms.cloned().zip(*built_in),
        }),
    };
    let tables: Vec<WindowTable> = plan.tables.iter().map(table).collect();
    let with_tables = |sum: &WindowSum<usize>| WindowSum {
        windows: sum.windows.iter().map(|&(window, table)| (window, tables[table].clone())).collect(),
        output: sum.output.clone(),
    };
    plan.window_sums.iter().map(with_tables).collect()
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
