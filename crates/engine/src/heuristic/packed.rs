//! The portable fast kernel: nibbles and tables. The evaluation is the same for a board and its transpose, so a
//! vertical slide is a horizontal one of the transpose, which is never turned back just to be evaluated.

use std::hint::select_unpredictable as select;

use super::terms::LineTable;
use super::{Kernel, Terms, Value};
use crate::game::nibbles::{self, LINES, Slides, facing, line, slide_slots, slots, transpose};
use crate::game::{Spawn, Spawns};

#[derive(Clone, Copy)]
pub struct Packed<'a> {
    pub(super) values: &'a LineTable,
    pub(super) slides: &'static Slides,
    /// The bonus of `max_in_corner`, the one term that no line knows by itself.
    pub(super) corner: i64,
}

/// A spawn changes one of the four sliding lines. What the other three become is worked out once.
struct Replies {
    /// By side: the slid lines, and the value of all but each one.
    slid: [u64; 2],
    others: [[i64; 4]; 2],
}

impl<'a> Packed<'a> {
    #[inline]
    pub fn new(terms: &'a Terms) -> Self {
        Self { values: &terms.table, slides: &nibbles::tables().slides, corner: terms.corner }
    }

    /// The table of line number `index`: 1 and 2 are the inner ones.
    #[inline(always)]
    pub(super) fn table(self, index: usize) -> &'a [i64; LINES] {
        &self.values.as_chunks().0[usize::from(index == 1 || index == 2)]
    }

    #[inline(always)]
    fn line_values(self, slots: u64) -> [i64; 4] {
        let value = |index| self.table(index)[line(slots, index)];
        [value(0), value(1), value(2), value(3)]
    }

    /// The evaluation of a board but for its rows.
    #[inline(always)]
    fn without_rows(self, board: u64) -> i64 {
        let columns: i64 = self.line_values(slots(transpose(board))).iter().sum();
        if self.corner == 0 {
            return columns;
        }
        const BYTES: u64 = 0x0101_0101_0101_0101;
        let in_corner = (board & 15).max(board >> 12 & 15).max(board >> 48 & 15).max(board >> 60);
        // A cell above the best corner carries into the fifth bit of its byte.
        let above = |cells: u64| ((cells & (15 * BYTES)) + (15 - in_corner) * BYTES) & (16 * BYTES);
        columns + select(in_corner != 0 && above(board) | above(board >> 4) == 0, self.corner, 0)
    }

    #[inline(always)]
    fn slide(self, lines: u64, side: usize) -> (u64, i64) {
        let slid = slide_slots(self.slides, slots(lines), side);
        let value = self.line_values(slid).iter().sum::<i64>() + self.without_rows(slots(slid));
        (slots(slid), select(slots(slid) == lines, i64::ILLEGAL, value))
    }

    #[inline(always)]
    fn reply_to(self, replies: &Replies, index: usize, lines: u64, side: usize) -> i64 {
        let slot = self.slides[line(slots(lines), index)][side];
        let slid = replies.slid[side] & !(0xFFFF << (16 * index)) | slots(slot.into()) << (16 * index);
        let value = replies.others[side][index] + self.table(index)[usize::from(slot)] + self.without_rows(slid);
        select(slid == lines, i64::ILLEGAL, value)
    }
}

impl Kernel for Packed<'_> {
    type Position = u64;
    type Value = i64;

    #[inline(always)]
    fn evaluate(self, board: u64) -> i64 {
        self.line_values(slots(board)).iter().sum::<i64>() + self.without_rows(board)
    }

    #[inline(always)]
    fn slides(self, board: u64) -> ([u64; 4], [i64; 4]) {
        let columns = transpose(board);
        let (up, down, left, right) =
            (self.slide(columns, 0), self.slide(columns, 1), self.slide(board, 0), self.slide(board, 1));
        ([transpose(up.0), transpose(down.0), left.0, right.0], [up.1, down.1, left.1, right.1])
    }

    #[inline(always)]
    fn replies(self, board: u64, vertical: bool, cells: Spawns, mut each: impl FnMut(Spawn, [i64; 2])) {
        let lines = facing(board, vertical);
        let slid = [slide_slots(self.slides, slots(lines), 0), slide_slots(self.slides, slots(lines), 1)];
        let others = |[a, b, c, d]: [i64; 4]| [b + c + d, a + c + d, a + b + d, a + b + c];
        let others = [others(self.line_values(slid[0])), others(self.line_values(slid[1]))];
        let replies = &Replies { slid: [slots(slid[0]), slots(slid[1])], others };
        for two in cells.twos() {
            let facing = select(vertical, two.transposed(), two);
            let (index, with_two, with_four) = (facing.cell() / 4, lines | facing.bit(), lines | facing.bit() << 1);
            let after_two = self.reply_to(replies, index, with_two, 0).max(self.reply_to(replies, index, with_two, 1));
            let after_four =
                self.reply_to(replies, index, with_four, 0).max(self.reply_to(replies, index, with_four, 1));
            each(two, [after_two, after_four]);
        }
    }
}
