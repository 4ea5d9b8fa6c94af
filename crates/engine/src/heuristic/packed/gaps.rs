//! The slides after a spawn, gap by gap. A gap is a run of empty cells in a line, and a line has two at most.
//!
//! All cells of a gap give the same slid boards. And a spawn changes only one of the four sliding lines: so the board
//! slides once without a spawn, and a table says what each gap changes in the result.
#![allow(unsafe_code)]

use std::hint::select_unpredictable as select;

use super::Packed;
use super::line_values::LineValues;
use super::list::List;
use super::quad::{Instructions, Quad};
use crate::game::Spawns;
use crate::game::nibbles::{line, slots, transpose};
use crate::heuristic::Terms;
use crate::heuristic::Value;

/// The lowest bit of each row, and of each cell.
const FIRST_CELLS: u64 = 0x0001_0001_0001_0001;
const CELLS: u64 = 0x1111 * FIRST_CELLS;

/// Two in each of a board's eight lines.
pub const MAX_GAPS: usize = 16;

/// The four slides along one axis after a spawn in one gap: a 2 to the start and to the end, then a 4.
pub struct GapSlides<Q> {
    /// The slots of the rows and of the columns. For the built-in terms the rows are always the lines that slide, and
    /// `rows` only says where the gap's own line is in their table.
    rows: Q,
    columns: Q,
    /// With [`LineValues::OFFSET`]. Until the gap is finished, only what needs no further lookup.
    pub values: Q,
}

/// What a gap needs to know of its line's place, four times over.
#[repr(C, align(128))]
struct Place {
    /// The shifts from the first column to the line's, and from the first row.
    to_column: [u64; 4],
    to_row: [u64; 4],
    /// The bits of its row.
    row: [u64; 4],
    first_entry: [u64; 4],
}

static PLACES: [Place; 4] = {
    const fn place(index: usize) -> Place {
        Place {
            to_column: [4 * index as u64; 4],
            to_row: [16 * index as u64; 4],
            row: [0xFFFF << (16 * index); 4],
            first_entry: [Terms::first_entry(index) as u64; 4],
        }
    }
    [place(0), place(1), place(2), place(3)]
};

/// Two boards whose rows have slid without a spawn: one to the start and to the end, then the other.
#[derive(Clone, Copy)]
pub struct Slid<Q> {
    /// The slots of their rows.
    along: Q,
    /// The boards, transposed.
    across: Q,
    /// For the built-in terms, by row: the value of the three other rows.
    others: [Q; 4],
}

impl<Q: Quad> Slid<Q> {
    /// One of the two boards, twice over.
    #[inline(always)]
    pub fn half(self, last: bool) -> Self {
        let [a, b, c, d] = self.others;
        let others = [a.pair_twice(last), b.pair_twice(last), c.pair_twice(last), d.pair_twice(last)];
        Self { along: self.along.pair_twice(last), across: self.across.pair_twice(last), others }
    }
}

/// The gaps along one axis of a board.
#[derive(Clone, Copy)]
pub struct Axis {
    /// The slots of the crossing lines before the spawn.
    pub before: u64,
    /// Where the first of them is in the list.
    pub first: usize,
    /// With the sliding lines as rows, a nibble for each cell: how many gaps have begun up to there.
    pub begun: u64,
}

impl<L: LineValues, I: Instructions> Packed<L, I> {
    /// The gaps of each board's rows and columns.
    #[inline(never)]
    pub(super) fn list_gaps(self, boards: &[u64], axes: &mut List<[Axis; 2]>, gaps: &mut List<GapSlides<I::Quad>>) {
        self.cpu.enter(
            #[inline(always)]
            move || {
                let mut list = std::mem::take(gaps);
                for &board in boards {
                    axes.push(self.begin_both_axes(board, &mut list));
                }
                *gaps = list;
            },
        );
    }

    #[inline(always)]
    fn begin_both_axes(self, board: u64, list: &mut List<GapSlides<I::Quad>>) -> [Axis; 2] {
        let transposed = transpose(board);
        let slid = self.slide_for_gaps(board, transposed);
        [
            self.begin_axis([board, transposed], false, Spawns::on_empty(board), slid.half(false), list),
            self.begin_axis([transposed, board], true, Spawns::on_empty(transposed), slid.half(true), list),
        ]
    }

    /// The rows of two boards, slid.
    #[inline(always)]
    pub(super) fn slide_for_gaps(self, first: u64, second: u64) -> Slid<I::Quad> {
        let lines = [self.slid_lines(first), self.slid_lines(second)];
        let along = self.cpu.by_side(lines[0], lines[1]);
        let others = match self.values.terms() {
            Some(terms) => self.values_of_other_lines(terms, lines),
            None => [self.cpu.splat(0); 4],
        };
        Slid { along, across: along.slots().transposed(), others }
    }

    /// Lists the gaps in the rows of `lines` that hold one of `cells`, which are empty. `slid` is of just those rows.
    #[inline(always)]
    pub(super) fn begin_axis(
        self,
        [lines, crossing]: [u64; 2],
        vertical: bool,
        cells: Spawns,
        Slid { along, across, others }: Slid<I::Quad>,
        list: &mut List<GapSlides<I::Quad>>,
    ) -> Axis {
        let cells = cells.twos().bits();
        let mut starts = cells & !(cells << 4 & !FIRST_CELLS);
        let axis = Axis { before: slots(crossing), first: list.len(), begun: starts.wrapping_mul(CELLS) };
        list.extend(
            starts.count_ones() as usize,
            #[inline(always)]
            || {
                let start = starts.trailing_zeros() as usize;
                starts &= starts.wrapping_sub(1);
                let index = start / 16 % 4;
                let gap = &self.gaps[line(slots(lines), index)][start / 8 % 2];
                let place = &PLACES[index];
                let boards = across ^ self.cpu.widen_bytes(&gap.changes).shifted(self.cpu.quad(place.to_column));
                let own = self.cpu.widen_words(&gap.slid);
                if self.values.terms().is_some() {
                    let rows = own | self.cpu.quad(place.first_entry);
                    GapSlides { rows, columns: boards.slots(), values: self.with_corner(others[index], boards) }
                } else {
                    let along = along.without(self.cpu.quad(place.row)) | own.shifted(self.cpu.quad(place.to_row));
                    let (rows, columns) = select(vertical, (boards.slots(), along), (along, boards.slots()));
                    GapSlides { rows, columns, values: self.with_corner(self.cpu.splat(0), boards) }
                }
            },
        );
        axis
    }

    #[inline(always)]
    fn values_of_other_lines(self, terms: &Terms, lines: [[&[u16; 2]; 4]; 2]) -> [I::Quad; 4] {
        let sides = |board: usize, index: usize| lines[board][index].map(|slot| terms.entry(index, slot) as u64);
        let [a, b] = [self.cpu.pairs(sides(0, 0), sides(1, 0)), self.cpu.pairs(sides(0, 1), sides(1, 1))];
        let [c, d] = [self.cpu.pairs(sides(0, 2), sides(1, 2)), self.cpu.pairs(sides(0, 3), sides(1, 3))];
        let total = (a + b) + (c + d) + self.cpu.splat(L::OFFSET);
        [total - a, total - b, total - c, total - d]
    }

    /// The slots of the lines that cross a gap's axis.
    #[inline(always)]
    pub(super) fn crossing(self, gap: &GapSlides<I::Quad>, vertical: bool) -> I::Quad {
        *select(vertical && self.values.terms().is_none(), &gap.rows, &gap.columns)
    }
}

/// More time goes here than anywhere else. As a function of its own it has enough registers.
#[inline(never)]
pub fn finish_gaps<L: LineValues, Q: Quad>(values: L, gaps: &mut [GapSlides<Q>]) {
    for gap in gaps {
        for lane in 0..4 {
            let value = if let Some(terms) = values.terms() {
                // SAFETY: `begin_axis` has put a slot there, with the offset of one of the table's halves.
                let own = unsafe { terms.table.get_unchecked(gap.rows.read(lane) as usize) };
                terms.plus_lines(gap.values.read(lane) as i64 + own, gap.columns.read_lines(lane)) as u64
            } else {
                values.sum_of_lane(&gap.rows, &gap.columns, &gap.values, lane).to_bits()
            };
            gap.values.write(lane, value);
        }
    }
}
