//! The slides after a spawn, gap by gap. A gap is a run of empty cells in a line, and a line has two at most.
//!
//! All cells of a gap give the same slid boards. And a spawn changes only one of the four sliding lines: so all four
//! get a tile at once and slide, and then each in turn takes its place among the other three without theirs.
#![allow(unsafe_code)]

use std::hint::select_unpredictable as select;

use super::list::List;
use super::quad::{Instructions, Quad};
use super::{Packed, line_value, plus_lane};
use crate::game::Spawns;
use crate::game::nibbles::{LINES, line, slots, transpose};
use crate::heuristic::Value;
use crate::heuristic::terms::LineTable;

/// Here values are counted up from `ILLEGAL`, which makes that 0.
pub const OFFSET: u64 = i64::ILLEGAL.unsigned_abs();

/// The lowest bit of each row.
const ROWS: u64 = 0x0001_0001_0001_0001;
const FIRST_COLUMN: u64 = 15 * ROWS;

/// Two in each of a board's eight lines.
pub const MAX_GAPS: usize = 16;

/// The four slides along one axis after a spawn in one gap: a 2 to the start and to the end, then a 4.
pub struct GapSlides<Q> {
    /// The slots of the crossing lines.
    pub crossing: Q,
    /// Until the gap is finished, only those of the three other sliding lines.
    pub values: Q,
    /// Where the gap's own line is in the table of values.
    own: Q,
}

/// The gaps along one axis of a board.
#[derive(Clone, Copy, Default)]
pub struct Axis {
    /// The slots of the crossing lines before the spawn.
    pub before: u64,
    /// By line, and by place in it: where in the list the cell's gap is.
    pub gaps: [[u8; 4]; 4],
}

impl<I: Instructions> Packed<'_, I> {
    /// Lists the gaps in the rows of `lines` that hold one of `cells`, which are empty. `across` is the rows slid to
    /// both sides and transposed, twice over.
    #[inline(always)]
    pub(super) fn begin_axis(
        self,
        lines: u64,
        crossing: u64,
        cells: Spawns,
        across: I::Quad,
        list: &mut List<GapSlides<I::Quad>>,
    ) -> Axis {
        let slid = self.slid_lines(lines);
        let values = [self.sides(slid, 0), self.sides(slid, 1), self.sides(slid, 2), self.sides(slid, 3)];
        let total = (values[0] + values[1]) + (values[2] + values[3]) + self.cpu.splat(OFFSET);
        let others = [total - values[0], total - values[1], total - values[2], total - values[3]];

        let cells = cells.twos().bits();
        let starts = cells & !(cells << 4 & !ROWS);
        // The top bit keeps a row without a gap from borrowing of the next.
        let first_starts = starts & !((starts | ROWS << 15) - ROWS);
        let places = self.list_gaps(lines, first_starts, across, others, list);
        let for_all_cells = |place: usize| (place as u32 * 0x0101_0101).to_le_bytes();
        let gaps =
            [for_all_cells(places[0]), for_all_cells(places[1]), for_all_cells(places[2]), for_all_cells(places[3])];
        let mut axis = Axis { before: slots(crossing), gaps };

        let second_starts = starts ^ first_starts;
        if second_starts != 0 {
            let places = self.list_gaps(lines, second_starts, across, others, list);
            for (index, gaps) in axis.gaps.iter_mut().enumerate() {
                // A second gap begins in the third cell or in the fourth.
                let start = line(second_starts, index);
                gaps[2] = select(start == 0x100, places[index] as u8, gaps[2]);
                gaps[3] = select(start != 0, places[index] as u8, gaps[3]);
            }
        }
        axis
    }

    /// Lists a gap for each row that has one of `starts`, and says where in the list.
    #[inline(always)]
    fn list_gaps(
        self,
        lines: u64,
        starts: u64,
        across: I::Quad,
        others: [I::Quad; 4],
        list: &mut List<GapSlides<I::Quad>>,
    ) -> [usize; 4] {
        let spawned = self.slide_rows(lines | starts, lines | starts << 1);
        let changes = spawned.slots().transposed() ^ across;
        let gaps = [
            self.gap(0, spawned, across, changes, others),
            self.gap(1, spawned, across, changes, others),
            self.gap(2, spawned, across, changes, others),
            self.gap(3, spawned, across, changes, others),
        ];
        let is_wanted = |index: usize| line(starts, index) != 0;
        list.push_some(gaps, [is_wanted(0), is_wanted(1), is_wanted(2), is_wanted(3)])
    }

    #[inline(always)]
    fn gap(
        self,
        index: usize,
        spawned: I::Quad,
        across: I::Quad,
        changes: I::Quad,
        others: [I::Quad; 4],
    ) -> GapSlides<I::Quad> {
        let first_of_table = if index == 1 || index == 2 { LINES as u64 } else { 0 };
        GapSlides {
            crossing: (across ^ changes & self.cpu.splat(FIRST_COLUMN << (4 * index))).slots(),
            values: others[index],
            own: spawned >> (16 * index) & self.cpu.splat(0xFFFF) | self.cpu.splat(first_of_table),
        }
    }

    /// The gaps of the rows and of the columns, and how long the list was between them.
    #[inline(always)]
    pub(super) fn begin_both_axes(self, board: u64, list: &mut List<GapSlides<I::Quad>>) -> ([Axis; 2], usize) {
        let transposed = transpose(board);
        let across = self.slide_rows(board, transposed).slots().transposed();
        let rows = self.begin_axis(board, transposed, Spawns::on_empty(board), across.pair_twice(false), list);
        let between = list.len();
        let columns = self.begin_axis(transposed, board, Spawns::on_empty(transposed), across.pair_twice(true), list);
        ([rows, columns], between)
    }

    /// The values of one line slid to its start and to its end, twice over.
    #[inline(always)]
    fn sides(self, slid: [&[u16; 2]; 4], index: usize) -> I::Quad {
        let value = |side: usize| line_value(self.values, index, slid[index][side]) as u64;
        self.cpu.pairs([value(0), value(1)], [value(0), value(1)])
    }

    #[inline(always)]
    pub(super) fn finish_gaps(self, gaps: &mut [GapSlides<I::Quad>]) {
        if self.corner != 0 {
            for gap in &mut *gaps {
                gap.values = self.with_corner(gap.values, gap.crossing.slots());
            }
        }
        add_lines(self.values, gaps);
    }
}

/// More time goes here than anywhere else. As a function of its own it has enough registers.
#[inline(never)]
fn add_lines<Q: Quad>(table: &LineTable, gaps: &mut [GapSlides<Q>]) {
    for gap in gaps {
        for lane in 0..4 {
            // SAFETY: `Packed::gap` has put a slot there, with the offset of one of the table's halves.
            let own = unsafe { table.get_unchecked(gap.own.read(lane) as usize) };
            gap.values.write(lane, plus_lane(table, gap.values.read(lane) + own, &gap.crossing, lane));
        }
    }
}
