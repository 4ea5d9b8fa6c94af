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
use crate::heuristic::{Successors, Value};

impl Axis {
    #[inline(always)]
    fn gap_of(&self, two: Spawn, vertical: bool) -> usize {
        let code = if vertical { CELLS[two.cell()].transposed_code } else { two.code() };
        self.first + (self.begun.wrapping_shr(code) & 15) as usize - 1
    }
}

impl<L: LineValues, I: Instructions> Packed<L, I> {
    /// The slides along one axis after a spawn on the cell of `two`, and a mask of those that move nothing.
    ///
    /// # Safety
    /// The cell was among those for which `axis` was put into the list that became `gaps`.
    #[inline(always)]
    unsafe fn spawned(self, gaps: &[GapSlides<I::Quad>], axis: &Axis, vertical: bool, two: Spawn) -> [I::Quad; 2] {
        // SAFETY: such a cell's gap is in the list, at the place that `begin_axis` has noted.
        let gap = unsafe { gaps.get_unchecked(axis.gap_of(two, vertical)) };
        let before = self.cpu.splat(axis.before) ^ self.cpu.quad(CELLS[two.cell()].crossing[usize::from(vertical)]);
        [gap.values, self.crossing(gap, vertical).equals(before)]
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
        let (lines, crossing) = select(vertical, (transpose(board), board), (board, transpose(board)));
        let mut room = room::<_, { MAX_GAPS / 2 }>();
        let mut list = List::new(&mut room);
        let slid = self.slide_rows(lines, lines);
        let slid = [slid, slid.slots().transposed()];
        let axis = self.begin_axis([lines, crossing], vertical, cells.facing(vertical), slid, &mut list);
        let gaps = list.finish();
        finish_gaps(self.values, gaps);
        for two in cells {
            // SAFETY: the gaps of these cells were listed.
            each(two, self.better_sides(self.legal(unsafe { self.spawned(gaps, &axis, vertical, two) })));
        }
    }

    /// [`Kernel::fold_best_replies`](crate::heuristic::Kernel::fold_best_replies) for at most `N` boards.
    #[inline(always)]
    pub(super) fn fold_together<const N: usize, A: Copy>(
        self,
        boards: &[u64],
        results: &mut [A],
        dead: impl Fn(u64) -> L::Value,
        mut step: impl FnMut(A, Spawn, [L::Value; 2]) -> A,
    ) {
        let mut gap_room = [const { [const { MaybeUninit::uninit() }; MAX_GAPS] }; N];
        let mut gaps = List::new(gap_room.as_flattened_mut());
        let mut axis_room = room::<_, N>();
        let mut axes = List::new(&mut axis_room);
        self.list_gaps(boards, &mut axes, &mut gaps);
        let gaps = gaps.finish();
        finish_gaps(self.values, gaps);

        for ((&board, axes), result) in boards.iter().zip(axes.finish()).zip(results) {
            let cells = Spawns::on_empty(board).twos();
            let mut folded = *result;
            // Only a board that the spawn fills can be dead.
            if cells.cells() == 1 {
                let two = cells.nearest(Spawn::default());
                // SAFETY: the gaps of all empty cells were listed.
                let [after_two, after_four] = unsafe { self.best_of_axes(gaps, axes, two) };
                let or_dead = |best, spawn: Spawn| if best == Value::ILLEGAL { dead(board | spawn.bit()) } else { best };
                folded = step(folded, two, [or_dead(after_two, two), or_dead(after_four, two.as_four())]);
            } else {
                for two in cells {
                    // SAFETY: as above.
                    folded = step(folded, two, unsafe { self.best_of_axes(gaps, axes, two) });
                }
            }
            *result = folded;
        }
    }

    /// # Safety
    /// As for [`Packed::spawned`].
    #[inline(always)]
    unsafe fn best_of_axes(self, gaps: &[GapSlides<I::Quad>], [rows, columns]: &[Axis; 2], two: Spawn) -> [L::Value; 2] {
        // SAFETY: the caller's promise.
        let [horizontal, vertical] =
            unsafe { [self.spawned(gaps, rows, false, two), self.spawned(gaps, columns, true, two)] };
        self.better_sides(self.legal(horizontal).max(self.legal(vertical)))
    }

    #[inline(always)]
    fn legal(self, [values, unmoved]: [I::Quad; 2]) -> I::Quad {
        values.unless(unmoved, self.cpu.splat(L::Value::ILLEGAL.to_bits().wrapping_add(L::OFFSET)))
    }

    /// For a 2 and for a 4, the better of the two sides.
    #[inline(always)]
    fn better_sides(self, values: I::Quad) -> [L::Value; 2] {
        let [after_two, after_four] = values.max_of_pairs();
        [Value::from_bits(after_two.wrapping_sub(L::OFFSET)), Value::from_bits(after_four.wrapping_sub(L::OFFSET))]
    }

    #[inline(always)]
    pub(super) fn list_successors(self, board: u64, successors: &mut Successors<Self>) {
        let mut gap_room = room::<_, MAX_GAPS>();
        let mut list = List::new(&mut gap_room);
        let mut axis_room = room::<_, 1>();
        let mut axes = List::new(&mut axis_room);
        self.list_gaps(&[board], &mut axes, &mut list);
        let [rows, columns] = axes.finish()[0];
        let gaps = list.finish();
        finish_gaps(self.values, gaps);

        for two in Spawns::on_empty(board).twos() {
            for (axis, vertical) in [(&rows, false), (&columns, true)] {
                // SAFETY: the gaps of all empty cells were listed.
                let [_, unmoved] = unsafe { self.spawned(gaps, axis, vertical, two) };
                successors.set_slides(two, vertical, axis.gap_of(two, vertical), unmoved.signs());
            }
        }
        for (index, gap) in gaps.iter().enumerate() {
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
    /// [`Spawn::code`] of a 2 on the cell with row and column swapped.
    transposed_code: u32,
}

static CELLS: [Cell; 16] = {
    const fn changes(cell: usize) -> [u64; 4] {
        let two = 1 << (4 * cell);
        [slots(two), slots(two), slots(2 * two), slots(2 * two)]
    }
    let mut cells = [Cell { crossing: [[0; 4]; 2], transposed_code: 0 }; 16];
    let mut cell = 0;
    while cell < 16 {
        let transposed = cell % 4 * 4 + cell / 4;
        cells[cell] = Cell { crossing: [changes(transposed), changes(cell)], transposed_code: 4 * transposed as u32 };
        cell += 1;
    }
    cells
};
