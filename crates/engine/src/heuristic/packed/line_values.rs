//! The two evaluations that are a sum over the rows and the columns, as the kernel reads them.

use std::sync::atomic::Ordering::Relaxed;

use super::quad::Quad;
use crate::game::Board;
use crate::game::nibbles::{LINES, slots};
use crate::heuristic::{Function, LineTables, Real, Terms, Value};

pub trait LineValues: Copy {
    type Value: Value;

    /// Added to the bits of a value, this puts them in the same order as floats, which vector units can compare.
    const OFFSET: u64;

    /// Far enough down that with the lines' values added it is still no more than `ILLEGAL`.
    const FAR_BELOW: Self::Value;

    /// The bonus of `max_in_corner`, the one term that no line knows by itself.
    fn corner(self) -> Self::Value;

    /// A board's lines, given by their slots, and then `extra`.
    fn sum(self, rows: [u16; 4], columns: [u16; 4], extra: Self::Value) -> Self::Value;

    /// The built-in terms are exact in any order, and value rows and columns alike. So boards that have lines in
    /// common can share their sum.
    fn terms(&self) -> Option<&Terms>;

    /// [`LineValues::sum`] for the board in one lane.
    #[inline(always)]
    fn sum_of_lane<Q: Quad>(self, rows: &Q, columns: &Q, extra: &Q, lane: usize) -> Self::Value {
        let extra = Self::Value::from_bits(extra.read(lane));
        self.sum(rows.read_lines(lane), columns.read_lines(lane), extra)
    }
}

impl Terms {
    /// Where the values of line number `index` begin in the table: 1 and 2 are the inner ones.
    #[inline(always)]
    pub(super) const fn first_entry(index: usize) -> usize {
        if index == 1 || index == 2 { LINES } else { 0 }
    }

    #[inline(always)]
    pub(super) fn entry(&self, index: usize, slot: u16) -> i64 {
        self.table[Self::first_entry(index) + usize::from(slot)]
    }

    /// `start` plus the values of four parallel lines.
    #[inline(always)]
    pub(super) fn plus_lines(&self, start: i64, slots: [u16; 4]) -> i64 {
        let value = |index: usize| self.entry(index, slots[index]);
        start + value(0) + value(1) + value(2) + value(3)
    }
}

impl LineValues for &Terms {
    type Value = i64;

    const OFFSET: u64 = i64::ILLEGAL.unsigned_abs();
    const FAR_BELOW: i64 = 2 * i64::ILLEGAL;

    #[inline(always)]
    fn corner(self) -> i64 {
        self.corner
    }

    #[inline(always)]
    fn sum(self, rows: [u16; 4], columns: [u16; 4], extra: i64) -> i64 {
        self.plus_lines(self.plus_lines(extra, rows), columns)
    }

    #[inline(always)]
    fn terms(&self) -> Option<&Terms> {
        Some(self)
    }
}

/// A function, with the tables that it has offered.
#[derive(Clone, Copy)]
pub struct Tabled<'a> {
    pub function: &'a dyn Function,
    pub tables: &'a LineTables,
}

impl LineValues for Tabled<'_> {
    type Value = Real;

    const OFFSET: u64 = 0;
    const FAR_BELOW: Real = Real::ILLEGAL;

    #[inline(always)]
    fn corner(self) -> Real {
        Real(self.tables.corner)
    }

    /// The order is the function's own, so that the sum rounds as the function does.
    #[inline(always)]
    fn sum(self, rows: [u16; 4], columns: [u16; 4], extra: Real) -> Real {
        let entry = |line: usize, slot: u16| f64::from_bits(self.tables.lines[line][usize::from(slot)].load(Relaxed));
        let of_rows = entry(0, rows[0]) + entry(1, rows[1]) + entry(2, rows[2]) + entry(3, rows[3]);
        let sum = of_rows + entry(4, columns[0]) + entry(5, columns[1]) + entry(6, columns[2]) + entry(7, columns[3]);
        if sum.is_nan() {
            let value = ask(self.function, rows);
            return if extra == Real::ILLEGAL { extra } else { Real(value) };
        }
        Real(sum) + extra
    }

    #[inline(always)]
    fn terms(&self) -> Option<&Terms> {
        None
    }
}

/// This also fills in the entries that were missing.
#[cold]
#[inline(never)]
fn ask(function: &dyn Function, rows: [u16; 4]) -> f64 {
    let board = rows.iter().rev().fold(0, |board, &row| board << 16 | u64::from(row));
    function.value(Board::from_nibbles(slots(board)))
}
