//! Runs a plan on many boards at once, so that choosing the next step costs little for each.
//!
//! The code is plain loops over lanes, a lane for each board, which the compiler turns into vector instructions. It is
//! compiled a second time for AVX2. No lane sees another, so a board's value never depends on its company.

use std::cell::RefCell;

use engine::cpu::with_best_instructions;
use engine::game::nibbles::{slots, transpose};

use super::candidate::{ByByte, CellSums, Four, Tables};
use super::line_table::LineTable;
use super::plan::{Field, LineSum, Operation, Output, Plan, Register};
use crate::graph::{Binary, Unary};

const MOST_LANES: usize = 16;

/// Added to a whole number from 0 to 2⁵², it leaves that number in the last bits of the `f64`.
const TWO_TO_52: f64 = (1u64 << 52) as f64;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lanes([f64; MOST_LANES]);

/// A thread's registers, with the fixed values of the candidate that it ran last.
struct Scratch {
    serial_number: u64,
    registers: Vec<Lanes>,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = const { RefCell::new(Scratch { serial_number: 0, registers: Vec::new() }) };
}

impl Scratch {
    #[cold]
    fn load(&mut self, plan: &Plan, tables: &Tables) {
        self.serial_number = tables.serial_number;
        self.registers.resize(plan.registers, Lanes([0.0; MOST_LANES]));
        for (register, &value) in plan.fixed_registers.iter().zip(&tables.fixed_values) {
            self.registers[register.0 as usize] = Lanes([value; MOST_LANES]);
        }
    }
}

/// Says whether all values lie within `±limit`.
#[inline(always)]
pub fn run(plan: &Plan, tables: &Tables, boards: &[u64], values: &mut [f64], limit: f64) -> bool {
    SCRATCH.with_borrow_mut(|scratch| {
        if scratch.serial_number != tables.serial_number {
            scratch.load(plan, tables);
        }
        with_best_instructions(
            #[inline(always)]
            || Run { plan, tables, registers: &mut scratch.registers, limit }.all(boards, values),
        )
    })
}

struct Run<'a> {
    plan: &'a Plan,
    tables: &'a Tables,
    registers: &'a mut [Lanes],
    limit: f64,
}

#[inline(always)]
fn lanes<T: Copy + Default, const N: usize>(value: impl Fn(usize) -> T) -> [T; N] {
    let mut values = [T::default(); N];
    for (lane, own) in values.iter_mut().enumerate() {
        *own = value(lane);
    }
    values
}

impl Run<'_> {
    #[inline(always)]
    fn all(mut self, mut boards: &[u64], mut values: &mut [f64]) -> bool {
        let mut are_within = true;
        while let Some((first, rest)) = boards.split_first_chunk::<MOST_LANES>() {
            let own;
            (own, values) = values.split_first_chunk_mut().expect("there is a value for each board");
            are_within &= self.evaluate(first, own);
            boards = rest;
        }
        while !boards.is_empty() {
            let count = boards.len().min(4);
            let padded: [u64; 4];
            let mut spare = [0.0; 4];
            let (own, rest) = values.split_at_mut(count);
            let first = match boards.first_chunk() {
                Some(first) => first,
                None => {
                    padded = lanes(|lane| boards[lane.min(count - 1)]);
                    &padded
                }
            };
            are_within &= self.evaluate(first, own.first_chunk_mut().unwrap_or(&mut spare));
            if count < 4 {
                own.copy_from_slice(&spare[..count]);
            }
            (boards, values) = (&boards[count..], rest);
        }
        are_within
    }

    #[inline(always)]
    fn evaluate<const N: usize>(&mut self, boards: &[u64; N], values: &mut [f64; N]) -> bool {
        let Self { plan, tables, limit, .. } = *self;
        for sums in &tables.cell_sums {
            match sums {
                CellSums::One(table, register) => self.set(*register, one_cell_sum(table, boards)),
                CellSums::Four(table, registers) => self.four_cell_sums(table, registers, boards),
            }
        }
        if !tables.line_sums.is_empty() {
            let lines = Lines([lanes(|lane| slots(boards[lane])), lanes(|lane| slots(transpose(boards[lane])))]);
            for sum in &tables.line_sums {
                self.line_sum::<N>(sum, &lines);
            }
        }
        for step in &plan.steps {
            self.step(&step.operation, step.to, boards);
        }
        *values = self.get(plan.result);
        values.iter().fold(true, |all, value| all & (value.abs() <= limit))
    }

    #[inline(always)]
    fn get<const N: usize>(&self, register: Register) -> [f64; N] {
        *self.registers[register.0 as usize].0.first_chunk().expect("a register has enough lanes")
    }

    #[inline(always)]
    fn set<const N: usize>(&mut self, register: Register, values: [f64; N]) {
        *self.registers[register.0 as usize].0.first_chunk_mut().expect("a register has enough lanes") = values;
    }

    #[inline(always)]
    fn four_cell_sums<const N: usize>(&mut self, table: &ByByte<Four>, registers: &[Register], boards: &[u64; N]) {
        let mut sums = [[0.0; 4]; N];
        for (sum, board) in sums.iter_mut().zip(boards) {
            let bytes = board.to_le_bytes();
            *sum = lanes(|sum| sum_of_eight(|byte| table[byte][usize::from(bytes[byte])].0[sum]));
        }
        for (sum, &register) in registers.iter().take(4).enumerate() {
            self.set::<N>(register, lanes(|lane| sums[lane][sum]));
        }
    }

    #[inline(always)]
    fn line_sum<const N: usize>(&mut self, sum: &LineSum<LineTable>, lines: &Lines<N>) {
        let mut totals = [0.0; N];
        for (line, table) in &sum.lines {
            totals = lanes(|lane| totals[lane] + table.get(lines.slot(*line, lane)));
        }
        if totals.iter().fold(false, |any, total| any | total.is_nan()) {
            totals = filled_sum(sum, lines, &self.tables.constants);
        }
        match &sum.output {
            Output::Whole(register) => self.set(*register, totals),
            Output::Fields(fields) => {
                let bits: [u64; N] = lanes(|lane| (totals[lane] + TWO_TO_52).to_bits());
                for &Field { shift, mask, low, to } in fields {
                    let raised = |lane: usize| f64::from_bits(bits[lane] >> shift & mask | TWO_TO_52.to_bits());
                    self.set::<N>(to, lanes(|lane| raised(lane) - (TWO_TO_52 - low)));
                }
            }
        }
    }

    #[inline(always)]
    fn step<const N: usize>(&mut self, operation: &Operation, to: Register, boards: &[u64; N]) {
        let values: [f64; N] = match *operation {
            Operation::Tile(cell) => lanes(|lane| tile(boards[lane] >> (4 * cell) & 15)),
            Operation::TopRank(mask) => lanes(|lane| whole(top_rank(boards[lane] & mask))),
            Operation::Lookup(key, lookup) => {
                let keys: [f64; N] = self.get(key);
                let table = &self.tables.lookups[lookup as usize];
                // Half as much again keeps the last bits right for a negative key too.
                lanes(|lane| table[usize::from((keys[lane] + 1.5 * TWO_TO_52).to_bits() as u8)])
            }
            Operation::Unary(op, a) => unary(op, self.get(a)),
            Operation::Binary(op, a, b) => binary(op, self.get(a), self.get(b)),
            Operation::Select(condition, a, b) => {
                let [condition, a, b]: [[f64; N]; 3] = [self.get(condition), self.get(a), self.get(b)];
                lanes(|lane| if condition[lane] != 0.0 { a[lane] } else { b[lane] })
            }
            Operation::Products(first, ref range) => {
                let mut totals: [f64; N] = self.get(first);
                for &[a, b] in &self.plan.products[range.start as usize..range.end as usize] {
                    let [a, b]: [[f64; N]; 2] = [self.get(a), self.get(b)];
                    totals = lanes(|lane| totals[lane] + a[lane] * b[lane]);
                }
                totals
            }
        };
        self.set(to, values);
    }
}

/// The slots of some boards' rows, and of their columns.
struct Lines<const N: usize>([[u64; N]; 2]);

impl<const N: usize> Lines<N> {
    #[inline(always)]
    fn slot(&self, line: usize, lane: usize) -> u16 {
        (self.0[line / 4 % 2][lane] >> (16 * (line % 4))) as u16
    }
}

/// The same sum in the same order, for when an entry may be missing.
#[cold]
#[inline(never)]
fn filled_sum<const N: usize>(sum: &LineSum<LineTable>, lines: &Lines<N>, constants: &[f64]) -> [f64; N] {
    let entry = |(line, table): &(usize, LineTable), lane| table.get_or_fill(lines.slot(*line, lane), constants);
    lanes(|lane| sum.lines.iter().fold(0.0, |total, line| total + entry(line, lane)))
}

#[inline(always)]
fn one_cell_sum<const N: usize>(table: &ByByte<f64>, boards: &[u64; N]) -> [f64; N] {
    lanes(|lane| sum_of_eight(|byte| table[byte][usize::from(boards[lane].to_le_bytes()[byte])]))
}

#[inline(always)]
fn sum_of_eight(entry: impl Fn(usize) -> f64) -> f64 {
    ((entry(0) + entry(1)) + (entry(2) + entry(3))) + ((entry(4) + entry(5)) + (entry(6) + entry(7)))
}

/// AVX2 cannot convert a 64-bit integer.
#[inline(always)]
fn whole(small: u64) -> f64 {
    f64::from_bits(small | TWO_TO_52.to_bits()) - TWO_TO_52
}

#[inline(always)]
fn tile(rank: u64) -> f64 {
    f64::from_bits(if rank == 0 { 0 } else { 1f64.to_bits() + (rank << 52) })
}

#[inline(always)]
fn top_rank(board: u64) -> u64 {
    let larger = |a: u64, b: u64| {
        let [a, b] = [a.to_le_bytes(), b.to_le_bytes()];
        u64::from_le_bytes(lanes(|byte| a[byte].max(b[byte])))
    };
    const NIBBLES: u64 = 0x0F0F_0F0F_0F0F_0F0F;
    let eight = larger(board & NIBBLES, board >> 4 & NIBBLES);
    let four = larger(eight, eight >> 32);
    let two = larger(four, four >> 16);
    larger(two, two >> 8) & 15
}

#[inline(always)]
fn unary<const N: usize>(op: Unary, a: [f64; N]) -> [f64; N] {
    match op {
        Unary::Neg => lanes(|lane| Unary::Neg.apply(a[lane])),
        Unary::Abs => lanes(|lane| Unary::Abs.apply(a[lane])),
        Unary::Not => lanes(|lane| Unary::Not.apply(a[lane])),
        Unary::Floor => lanes(|lane| Unary::Floor.apply(a[lane])),
        Unary::Trunc => lanes(|lane| Unary::Trunc.apply(a[lane])),
        Unary::Sqrt => lanes(|lane| Unary::Sqrt.apply(a[lane])),
        _ => one_by_one(&move |lane| op.apply(a[lane])),
    }
}

#[inline(always)]
fn binary<const N: usize>(op: Binary, a: [f64; N], b: [f64; N]) -> [f64; N] {
    macro_rules! with_a_loop_each {
        ($($name:ident)*) => {
            match op {
                $(Binary::$name => lanes(|lane| Binary::$name.apply(a[lane], b[lane])),)*
                _ => one_by_one(&move |lane| op.apply(a[lane], b[lane])),
            }
        };
    }
    with_a_loop_each!(Add Sub Mul Div Min Max Less LessEqual Equal And Or)
}

/// For the operations that are calls, which no vector speeds up.
#[inline(never)]
fn one_by_one<const N: usize>(value: &dyn Fn(usize) -> f64) -> [f64; N] {
    lanes(value)
}
