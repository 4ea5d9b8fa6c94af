use std::sync::atomic::Ordering;

use crate::game::arbitrary::line_cells;
use crate::heuristic::tests::for_each_board;
use base::seed::{Seed, mix};
use proptest::prelude::*;

use super::*;
use crate::game::{Direction, arbitrary, nibbles};
use crate::heuristic::tests::assert_matches_plain;
use crate::heuristic::{Kernel, Packed, Portable, formula};

/// A function with nothing but its one-board form.
pub struct OneByOne<F>(pub F);

impl<F: Fn(Board) -> f64 + Send + Sync> Function for OneByOne<F> {
    fn value(&self, board: Board) -> f64 {
        self.0(board)
    }
}

/// Every line has a random value of its own in each row and each column.
pub struct RandomLines;

fn random_line(table: usize, ranks: [u8; 4]) -> f64 {
    Seed(mix(table as u64, u32::from_le_bytes(ranks).into())).random().normal()
}

impl Function for RandomLines {
    fn value(&self, board: Board) -> f64 {
        let ranks = board.ranks();
        let sum = |direction, first_table| {
            let line = |index| random_line(first_table + index, line_cells(direction, index).map(|at| ranks[at]));
            (line(0) + line(1)) + (line(2) + line(3))
        };
        sum(Direction::Left, 0) + sum(Direction::Up, 4)
    }

    fn is_quick(&self) -> bool {
        true
    }
}

/// The same lines in tables, which it fills as boards come. Every sum rounds, so only one order of adding is right.
pub struct TabledLines(LineTables);

impl TabledLines {
    pub fn new() -> Self {
        let missing = |_| nibbles::table(|_| AtomicU64::new(f64::NAN.to_bits())).into();
        Self(LineTables { lines: std::array::from_fn(missing), corner: 0.7 })
    }
}

impl Function for TabledLines {
    fn value(&self, board: Board) -> f64 {
        let ranks = board.ranks();
        let line = |number: usize| {
            let direction = if number < 4 { Direction::Left } else { Direction::Up };
            let line = line_cells(direction, number % 4).map(|at| ranks[at]);
            let value = random_line(number, line);
            if board.as_nibbles(0).is_some() {
                let slot = nibbles::slots(line.iter().rev().fold(0, |bits, &rank| bits << 4 | u64::from(rank)));
                self.0.lines[number][slot as usize].store(value.to_bits(), Ordering::Relaxed);
            }
            value
        };
        (0..8).map(line).sum::<f64>() + self.0.corner * formula::max_in_corner(&board.cells(), 1.0)
    }

    fn is_quick(&self) -> bool {
        true
    }

    fn line_tables(&self) -> Option<&LineTables> {
        Some(&self.0)
    }
}

#[test]
fn the_kernel_of_line_tables_has_the_functions_own_values_to_the_last_bit() {
    let (function, reference) = (&TabledLines::new(), TabledLines::new());
    let values = Tabled { function, tables: &function.0 };
    let evaluate = |board| Real(reference.value(board));
    proptest!(arbitrary::seeded(40), |(boards in prop::collection::vec(arbitrary::board(), 0..30))| {
        // The first kernel finds entries missing, and the second finds them filled.
        #[cfg(target_arch = "x86_64")]
        if let Some(proof) = crate::cpu::Avx2::detect() {
            assert_matches_plain(Packed::new(values, proof), Plain::new(&for_each_board(&evaluate)), &boards);
        }
        assert_matches_plain(Packed::new(values, Portable), Plain::new(&for_each_board(&evaluate)), &boards);
    });
}

#[test]
fn the_kernels_match_the_plain_one_where_no_two_lines_are_valued_alike() {
    let function = RandomLines;
    let fault = &Fault::default();
    let evaluate = |board| Real(function.value(board));
    proptest!(arbitrary::seeded(40), |(boards in prop::collection::vec(arbitrary::board(), 0..30))| {
        #[cfg(target_arch = "x86_64")]
        if let Some(kernel) = quick::Quick::new(&function, fault) {
            assert_matches_plain(kernel, Plain::new(&for_each_board(&evaluate)), &boards);
        }
        assert_matches_plain(Batched::new(&function, fault), Plain::new(&for_each_board(&evaluate)), &boards);
    });
}

#[test]
fn a_quick_function_does_not_fail_on_a_slide_that_moves_nothing() {
    struct FailsWhenFull;
    impl Function for FailsWhenFull {
        fn value(&self, board: Board) -> f64 {
            if board.spawns().is_empty() { f64::NAN } else { 1.0 }
        }

        fn is_quick(&self) -> bool {
            true
        }
    }
    struct AllReplies;
    impl KernelTask<Real> for AllReplies {
        type Output = usize;

        fn run<K: Kernel<Value = Real>>(self, kernel: K, position: K::Position) -> usize {
            let mut cells = 0;
            kernel.best_replies(position, |_, _| cells += 1);
            cells
        }
    }
    let board = arbitrary::drawn("2 4 8 16 / 4 8 16 32 / 8 16 32 64 / . 2 4 128");
    assert_eq!((&FailsWhenFull as &dyn Function).with_kernel(board, AllReplies), (1, None));
}
