//! From the slides of each gap to those of each cell. They differ only in which are illegal.
#![allow(unsafe_code)]

use std::hint::select_unpredictable as select;
use std::mem::MaybeUninit;

use super::Packed;
use super::gaps::{Axis, GapSlides, MAX_GAPS, finish_gaps};
use super::line_values::LineValues;
use super::list::{List, room};
use super::quad::{Instructions, Quad};
use crate::game::nibbles::{slots, transpose};
use crate::game::{Spawn, Spawns};
use crate::heuristic::{Successors, Value, Worst, weighted};
use base::rules::Odds;

/// A board whose gaps are finished.
pub struct Gaps<'a, Q> {
    board: u64,
    /// Those of its rows and of its columns. They hold every empty cell.
    axes: &'a [Axis; 2],
    /// The list that they refer to.
    list: &'a [GapSlides<Q>],
}

impl Axis {
    /// Where the gap of this cell is, counted from 1 along this axis.
    #[inline(always)]
    fn gap_of(&self, two: Spawn, vertical: bool) -> usize {
        let code = if vertical { CELLS[two.cell()].transposed_code } else { two.code() };
        (self.begun.wrapping_shr(code) & 15) as usize
    }
}

impl<L: LineValues, I: Instructions> Packed<L, I> {
    /// Gives `each` the gaps of at most `N` boards, with the board's place in the list.
    #[inline(always)]
    pub(super) fn with_gaps<const N: usize>(self, boards: &[u64], mut each: impl FnMut(usize, Gaps<I::Quad>)) {
        let mut gap_room = [const { [const { MaybeUninit::uninit() }; MAX_GAPS] }; N];
        let mut list = List::new(gap_room.as_flattened_mut());
        let mut axis_room = room::<_, N>();
        let mut axes = List::new(&mut axis_room);
        self.list_gaps(boards, &mut axes, &mut list);
        let list = list.finish();
        finish_gaps(self.values, list);
        for (index, (&board, axes)) in boards.iter().zip(&*axes.finish()).enumerate() {
            each(index, Gaps { board, axes, list });
        }
    }

    /// The slides along one axis after a spawn on the cell of `two`, and a mask of those that move nothing.
    ///
    /// # Safety
    /// The cell was among those for which `axis` was put into `list`.
    #[inline(always)]
    unsafe fn spawned(self, list: &[GapSlides<I::Quad>], axis: &Axis, vertical: bool, two: Spawn) -> [I::Quad; 2] {
        // SAFETY: such a cell's gap is in the list, at the place that `begin_axis` has noted.
        let gap = unsafe { &*list.as_ptr().add(axis.first).add(axis.gap_of(two, vertical)).sub(1) };
        let before = self.cpu.splat(axis.before) ^ self.cpu.quad(CELLS[two.cell()].crossing[usize::from(vertical)]);
        [gap.values, self.crossing(gap, vertical).equals(before)]
    }

    #[inline(always)]
    fn legal(self, [values, unmoved]: [I::Quad; 2]) -> I::Quad {
        values.unless(unmoved, self.cpu.splat(L::Value::ILLEGAL.to_bits().wrapping_add(L::OFFSET)))
    }

    /// The best reply to a 2 on this cell, twice, and then to a 4.
    ///
    /// # Safety
    /// The cell is empty.
    #[inline(always)]
    unsafe fn best_reply(self, &Gaps { axes: [rows, columns], list, .. }: &Gaps<I::Quad>, two: Spawn) -> I::Quad {
        // SAFETY: the axes hold every empty cell.
        let [horizontal, vertical] =
            unsafe { [self.spawned(list, rows, false, two), self.spawned(list, columns, true, two)] };
        self.legal(horizontal).max(self.legal(vertical)).max_of_pairs()
    }

    #[inline(always)]
    fn after_two_and_four(self, best: I::Quad) -> [L::Value; 2] {
        let [after_two, _, after_four, _] = best.lanes();
        [Value::from_bits(after_two.wrapping_sub(L::OFFSET)), Value::from_bits(after_four.wrapping_sub(L::OFFSET))]
    }

    #[inline(always)]
    pub(super) fn each_reply(self, gaps: &Gaps<I::Quad>, mut each: impl FnMut(Spawn, [L::Value; 2])) {
        for two in Spawns::on_empty(gaps.board).twos() {
            // SAFETY: the cell is empty.
            each(two, self.after_two_and_four(unsafe { self.best_reply(gaps, two) }));
        }
    }

    #[inline(always)]
    pub(super) fn sum_of_replies(self, gaps: &Gaps<I::Quad>, odds: Odds, dead: impl Fn(u64) -> L::Value) -> L::Value {
        let cells = Spawns::on_empty(gaps.board).twos();
        // Only a board that the spawn fills can be dead. And only integers may be added in any order.
        if cells.cells() > 1 && self.values.terms().is_some() {
            let mut sums = self.cpu.splat(L::OFFSET.wrapping_mul(1u64.wrapping_sub(cells.cells().into())));
            for two in cells {
                // SAFETY: the cell is empty.
                sums = sums + unsafe { self.best_reply(gaps, two) };
            }
            return weighted(self.after_two_and_four(sums), odds);
        }
        let or_dead = |best, spawn: Spawn| if best == Value::ILLEGAL { dead(gaps.board | spawn.bit()) } else { best };
        let mut sum = L::Value::ZERO;
        self.each_reply(
            gaps,
            #[inline(always)]
            |two, best| sum = sum + weighted([or_dead(best[0], two), or_dead(best[1], two.as_four())], odds),
        );
        sum
    }

    #[inline(always)]
    pub(super) fn worst_reply(self, gaps: &Gaps<I::Quad>, dead: impl Fn(u64) -> L::Value) -> Worst<L::Value> {
        // Only a board that the spawn fills can be dead, and then there is no other cell.
        let or_dead = |best, spawn: Spawn| if best == Value::ILLEGAL { dead(gaps.board | spawn.bit()) } else { best };
        if !I::CHOOSES_IN_QUADS && Spawns::on_empty(gaps.board).cells() > 1 {
            let mut worst = Worst::none_yet();
            self.each_reply(
                gaps,
                #[inline(always)]
                |two, best| worst.lower(two, best),
            );
            return worst;
        }
        let mut lowest = self.cpu.splat(L::Value::INFINITE.to_bits().wrapping_add(L::OFFSET));
        let mut codes = self.cpu.splat(0);
        for two in Spawns::on_empty(gaps.board).twos() {
            // SAFETY: the cell is empty.
            let best = unsafe { self.best_reply(gaps, two) };
            codes = codes.unless(best.is_below(lowest), self.cpu.quad(CELLS[two.cell()].codes));
            lowest = best.min(lowest);
        }
        let [two, _, four, _] = codes.lanes().map(|code| Spawn::from_code(code as u32));
        let [after_two, after_four] = self.after_two_and_four(lowest);
        let (after_two, after_four) = (or_dead(after_two, two), or_dead(after_four, four));
        let four_is_worse = (after_four < after_two) | (after_four == after_two) & (four.code() < two.code());
        Worst { spawn: select(four_is_worse, four, two), value: after_two.min(after_four) }
    }

    #[inline(always)]
    pub(super) fn replies_along(
        self,
        board: u64,
        vertical: bool,
        cells: Spawns,
        mut each: impl FnMut(Spawn, [L::Value; 2]),
    ) {
        let cells = cells.twos();
        let mut room = room::<_, { MAX_GAPS / 2 }>();
        let mut list = List::new(&mut room);
        let (lines, crossing) = select(vertical, (transpose(board), board), (board, transpose(board)));
        let slid = self.slide_for_gaps(lines, lines).half(false);
        let axis = self.begin_axis([lines, crossing], vertical, cells.facing(vertical), slid, &mut list);
        let list = list.finish();
        finish_gaps(self.values, list);
        for two in cells {
            // SAFETY: the gaps of these cells were listed.
            let slides = unsafe { self.spawned(list, &axis, vertical, two) };
            each(two, self.after_two_and_four(self.legal(slides).max_of_pairs()));
        }
    }

    /// The list holds no other board's gaps.
    #[inline(always)]
    pub(super) fn list_successors(self, gaps: &Gaps<I::Quad>, successors: &mut Successors<Self>) {
        let &Gaps { board, axes: [rows, columns], list } = gaps;
        for two in Spawns::on_empty(board).twos() {
            for (axis, vertical) in [(rows, false), (columns, true)] {
                // SAFETY: the axes hold every empty cell.
                let [_, unmoved] = unsafe { self.spawned(list, axis, vertical, two) };
                successors.set_slides(two, vertical, axis.first + axis.gap_of(two, vertical) - 1, unmoved.signs());
            }
        }
        for (index, gap) in list.iter().enumerate() {
            let vertical = index >= columns.first;
            let across = self.crossing(gap, vertical).slots();
            let after = select(vertical, across, across.transposed());
            let evaluations = (gap.values - self.cpu.splat(L::OFFSET)).lanes();
            successors.set_boards(index, after.lanes(), evaluations.map(Value::from_bits));
        }
    }
}

#[derive(Clone, Copy)]
#[repr(C, align(128))]
struct Cell {
    /// By whether the axis is vertical: what a spawn changes in the slots of the crossing lines, in the order of [`GapSlides`].
    crossing: [[u64; 4]; 2],
    /// [`Spawn::code`] of a 2 there, twice, and of a 4.
    codes: [u64; 4],
    /// [`Spawn::code`] of a 2 on the cell with row and column swapped.
    transposed_code: u32,
}

static CELLS: [Cell; 16] = {
    const fn changes(cell: usize) -> [u64; 4] {
        let two = 1 << (4 * cell);
        [slots(two), slots(two), slots(2 * two), slots(2 * two)]
    }
    let mut cells = [Cell { crossing: [[0; 4]; 2], codes: [0; 4], transposed_code: 0 }; 16];
    let mut cell = 0;
    while cell < 16 {
        let transposed = cell % 4 * 4 + cell / 4;
        let two = 4 * cell as u64;
        cells[cell] = Cell {
            crossing: [changes(transposed), changes(cell)],
            codes: [two, two, two + 1, two + 1],
            transposed_code: 4 * transposed as u32,
        };
        cell += 1;
    }
    cells
};
