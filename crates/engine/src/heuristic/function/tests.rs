use base::seed::{Seed, mix};
use proptest::prelude::*;

use super::*;
use crate::game::{Direction, arbitrary, plain};
use crate::heuristic::tests::assert_matches_plain;

/// A function with nothing but its one-board form.
pub struct OneByOne<F>(pub F);

impl<F: Fn(Board) -> f64 + Send + Sync> Function for OneByOne<F> {
    fn value(&self, board: Board) -> f64 {
        self.0(board)
    }
}

/// Every line has a random value of its own in each row and each column.
pub struct RandomLines(LineTables);

fn random_line(table: usize, ranks: [u8; 4]) -> f64 {
    Seed(mix(table as u64, u32::from_le_bytes(ranks).into())).random().normal()
}

impl RandomLines {
    pub fn new() -> Self {
        let table =
            |number| LineTable::new(|line| random_line(number, [0, 4, 8, 12].map(|at| (line >> at & 15) as u8)));
        Self(LineTables { rows: [0, 1, 2, 3].map(table), columns: [4, 5, 6, 7].map(table) })
    }
}

impl Function for RandomLines {
    fn value(&self, board: Board) -> f64 {
        let ranks = board.ranks();
        let sum = |direction, first_table| {
            let line =
                |index| random_line(first_table + index, plain::line_cells(direction, index).map(|at| ranks[at]));
            (line(0) + line(1)) + (line(2) + line(3))
        };
        sum(Direction::Left, 0) + sum(Direction::Up, 4)
    }

    fn line_tables(&self) -> Option<&LineTables> {
        Some(&self.0)
    }
}

#[test]
fn the_kernels_match_the_plain_one_where_no_two_lines_are_valued_alike() {
    let function = RandomLines::new();
    let fault = &Fault::default();
    let evaluate = |board| Real(function.value(board));
    proptest!(arbitrary::seeded(500), |(board in arbitrary::board())| {
        assert_matches_plain(LineSums::new(&function.0, fault), Plain::new(&evaluate), board);
        assert_matches_plain(Batched::new(&function, fault), Plain::new(&evaluate), board);
    });
}
