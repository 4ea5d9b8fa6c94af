//! From the slides of each gap to those of each cell. They differ only in which are illegal.
#![allow(unsafe_code)]

use std::hint::select_unpredictable as select;
use std::mem::MaybeUninit;

use super::Packed;
use super::gaps::{Axis, GapSlides, MAX_GAPS, OFFSET};
use super::list::{List, room};
use super::quad::{Instructions, Quad};
use crate::game::nibbles::{slots, transpose};
use crate::game::{Spawn, Spawns};
use crate::heuristic::{Successors, Value};

impl Axis {
    #[inline(always)]
    fn gap_of(&self, two: Spawn, vertical: bool) -> usize {
        let place = if vertical { CELLS[two.cell()].transposed % 16 } else { two.cell() };
        self.gaps.as_flattened()[place].into()
    }
}

impl<I: Instructions> Packed<'_, I> {
    /// The slides along one axis after a spawn on the cell of `two`, and a mask of those that move nothing.
    ///
    /// # Safety
    /// The cell was among those for which `axis` was put into the list that became `gaps`.
    #[inline(always)]
    unsafe fn spawned(self, gaps: &[GapSlides<I::Quad>], axis: &Axis, vertical: bool, two: Spawn) -> [I::Quad; 2] {
        // SAFETY: such a cell's gap is in the list, at the place that `begin_axis` has noted.
        let gap = unsafe { gaps.get_unchecked(axis.gap_of(two, vertical)) };
        let before = self.cpu.splat(axis.before) ^ self.cpu.quad(CELLS[two.cell()].crossing[usize::from(vertical)]);
        [gap.values, gap.crossing.equals(before)]
    }

    #[inline(always)]
    pub(super) fn replies_along(
        self,
        board: u64,
        vertical: bool,
        cells: Spawns,
        mut each: impl FnMut(Spawn, [i64; 2]),
    ) {
        let cells = cells.twos();
        let (lines, crossing) = select(vertical, (transpose(board), board), (board, transpose(board)));
        let mut room = room::<_, { MAX_GAPS / 2 }>();
        let mut list = List::new(&mut room);
        let across = self.slide_rows(lines, lines).slots().transposed();
        let axis = self.begin_axis(lines, crossing, cells.facing(vertical), across, &mut list);
        let gaps = list.finish();
        self.finish_gaps(gaps);
        for two in cells {
            // SAFETY: the gaps of these cells were listed.
            let [values, unmoved] = unsafe { self.spawned(gaps, &axis, vertical, two) };
            each(two, better_sides(values.without(unmoved)));
        }
    }

    /// [`Kernel::fold_best_replies`](crate::heuristic::Kernel::fold_best_replies) for at most `N` boards.
    #[inline(always)]
    pub(super) fn fold_together<const N: usize, A: Copy>(
        self,
        boards: &[u64],
        results: &mut [A],
        dead: impl Fn(u64) -> i64,
        mut step: impl FnMut(A, Spawn, [i64; 2]) -> A,
    ) {
        let mut gap_room = [const { [const { MaybeUninit::uninit() }; MAX_GAPS] }; N];
        let mut gaps = List::new(gap_room.as_flattened_mut());
        let mut axis_room = room::<_, N>();
        let mut axes = List::new(&mut axis_room);
        for &board in boards {
            axes.push(self.begin_both_axes(board, &mut gaps).0);
        }
        let gaps = gaps.finish();
        self.finish_gaps(gaps);

        for ((&board, axes), result) in boards.iter().zip(axes.finish()).zip(results) {
            let cells = Spawns::on_empty(board).twos();
            let mut folded = *result;
            // Only a board that the spawn fills can be dead.
            if cells.cells() == 1 {
                let two = cells.nearest(Spawn::default());
                // SAFETY: the gaps of all empty cells were listed.
                let [after_two, after_four] = unsafe { self.best_of_axes(gaps, axes, two) };
                let or_dead = |best, spawn: Spawn| if best == i64::ILLEGAL { dead(board | spawn.bit()) } else { best };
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
    unsafe fn best_of_axes(self, gaps: &[GapSlides<I::Quad>], [rows, columns]: &[Axis; 2], two: Spawn) -> [i64; 2] {
        // SAFETY: the caller's promise.
        let [horizontal, vertical] =
            unsafe { [self.spawned(gaps, rows, false, two), self.spawned(gaps, columns, true, two)] };
        better_sides(horizontal[0].without(horizontal[1]).max(vertical[0].without(vertical[1])))
    }

    #[inline(always)]
    pub(super) fn list_successors(self, board: u64, successors: &mut Successors<Self>) {
        let mut room = room::<_, MAX_GAPS>();
        let mut list = List::new(&mut room);
        let ([rows, columns], gaps_in_rows) = self.begin_both_axes(board, &mut list);
        let gaps = list.finish();
        self.finish_gaps(gaps);

        for two in Spawns::on_empty(board).twos() {
            for (axis, vertical) in [(&rows, false), (&columns, true)] {
                // SAFETY: the gaps of all empty cells were listed.
                let [_, unmoved] = unsafe { self.spawned(gaps, axis, vertical, two) };
                successors.set_slides(two, vertical, axis.gap_of(two, vertical), unmoved.signs());
            }
        }
        for (index, gap) in gaps.iter().enumerate() {
            let across = gap.crossing.slots();
            let after = if index < gaps_in_rows { across.transposed() } else { across };
            let evaluations = (gap.values - self.cpu.splat(OFFSET)).lanes();
            successors.set_boards(index, after.lanes(), evaluations.map(|value| value as i64));
        }
    }
}

/// For a 2 and for a 4, the better of the two sides.
#[inline(always)]
fn better_sides(values: impl Quad) -> [i64; 2] {
    let [after_two, after_four] = values.max_of_pairs();
    [after_two as i64 + i64::ILLEGAL, after_four as i64 + i64::ILLEGAL]
}

#[derive(Clone, Copy)]
#[repr(C, align(128))]
struct Cell {
    /// By whether the axis is vertical: what a spawn changes in the slots of the crossing lines, in the order of [`GapSlides`].
    crossing: [[u64; 4]; 2],
    /// The cell with row and column swapped.
    transposed: usize,
}

static CELLS: [Cell; 16] = {
    const fn changes(cell: usize) -> [u64; 4] {
        let two = 1 << (4 * cell);
        [slots(two), slots(two), slots(2 * two), slots(2 * two)]
    }
    let mut cells = [Cell { crossing: [[0; 4]; 2], transposed: 0 }; 16];
    let mut cell = 0;
    while cell < 16 {
        let transposed = cell % 4 * 4 + cell / 4;
        cells[cell] = Cell { crossing: [changes(transposed), changes(cell)], transposed };
        cell += 1;
    }
    cells
};
