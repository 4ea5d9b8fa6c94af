//! The fast kernel for a sum over rows and columns: boards of nibbles, tables of lines, and four slid boards at a time.
//!
//! The work comes in stages, each done for several boards before the next begins: first all that is done in quads,
//! then the plain loads of the lines' values. No stage then waits for a load or a store of the stage before.

#[cfg(target_arch = "x86_64")]
pub(super) mod avx2;
mod gap_table;
mod gaps;
mod line_values;
mod list;
mod quad;
mod replies;

use std::hint::select_unpredictable as select;

pub use gap_table::gap_table;
pub use line_values::Tabled;
pub use quad::Portable;

use self::gap_table::GapTable;
use self::line_values::LineValues;
use self::list::{List, room};
use self::quad::{Instructions, Quad, has_top_in_corner};
use super::{Kernel, NibbleTask, Successors, Value, Worst};
use crate::game::nibbles::{self, line, slots, transpose};
use crate::game::{Spawn, Spawns};
use base::rules::Odds;

/// The boards whose slides go through the stages together, and those whose spawns do.
const SLID_TOGETHER: usize = 32;
const SPAWNED_TOGETHER: usize = 8;

#[derive(Clone, Copy)]
pub struct Packed<L, I> {
    values: L,
    slides: &'static nibbles::Slides,
    gaps: &'static GapTable,
    corner: u64,
    cpu: I,
}

/// Runs `task` with the best instructions at hand.
#[inline(always)]
pub fn with_packed_kernel<L: LineValues, T: NibbleTask<L::Value>>(values: L, task: T) -> T::Output {
    #[cfg(target_arch = "x86_64")]
    if let Some(proof) = crate::cpu::Avx2::detect() {
        return task.run(Packed::new(values, proof));
    }
    task.run(Packed::new(values, Portable))
}

/// The four slides of a board, before the values of their lines are known.
struct Slides<Q> {
    after: Q,
    /// The slots of their rows and of their columns.
    rows: Q,
    columns: Q,
    /// The corner's bonus, and where nothing moves, enough to stay below `ILLEGAL`.
    known: Q,
}

impl<L: LineValues, I: Instructions> Packed<L, I> {
    #[inline(always)]
    pub fn new(values: L, cpu: I) -> Self {
        Self { values, slides: &nibbles::tables().slides, gaps: gap_table(), corner: values.corner().to_bits(), cpu }
    }

    /// `values` are integers, or 0.
    #[inline(always)]
    fn with_corner(self, values: I::Quad, boards: I::Quad) -> I::Quad {
        if self.corner == 0 { values } else { values + self.cpu.splat(self.corner).if_top_in_corner(boards) }
    }

    #[inline(always)]
    fn slid_lines(self, board: u64) -> [&'static [u16; 2]; 4] {
        let slid = |index: usize| &self.slides[line(slots(board), index)];
        [slid(0), slid(1), slid(2), slid(3)]
    }

    #[inline(always)]
    fn begin_slides(self, board: u64) -> Slides<I::Quad> {
        let along = self.cpu.by_side(self.slid_lines(transpose(board)), self.slid_lines(board));
        let across = along.slots().transposed();
        let known = self.with_corner(self.cpu.splat(0), across);
        let rows = across.slots().first_pair_then(along);
        let after = rows.slots();
        Slides {
            after,
            rows,
            columns: along.first_pair_then(across.slots()),
            known: known.unless(after.equals(self.cpu.splat(board)), self.cpu.splat(L::FAR_BELOW.to_bits())),
        }
    }

    #[inline(always)]
    fn finish_slides(self, slides: &Slides<I::Quad>) -> ([u64; 4], [L::Value; 4]) {
        (
            slides.after.lanes(),
            [
                self.value_of_slide(slides, 0),
                self.value_of_slide(slides, 1),
                self.value_of_slide(slides, 2),
                self.value_of_slide(slides, 3),
            ],
        )
    }

    #[inline(always)]
    fn value_of_slide(self, slides: &Slides<I::Quad>, lane: usize) -> L::Value {
        self.values.sum_of_lane(&slides.rows, &slides.columns, &slides.known, lane).max(Value::ILLEGAL)
    }
}

impl<L: LineValues, I: Instructions> Kernel for Packed<L, I> {
    type Position = u64;
    type Value = L::Value;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        self.cpu.enter(work)
    }

    #[inline(always)]
    fn evaluate(self, board: u64) -> L::Value {
        let slot = |lines: u64| [0, 1, 2, 3].map(|index| line(slots(lines), index) as u16);
        let has_bonus = self.corner != 0 && board != 0 && has_top_in_corner(board);
        self.values.sum(slot(board), slot(transpose(board)), select(has_bonus, self.values.corner(), Value::ZERO))
    }

    #[inline(always)]
    fn slides(self, board: u64) -> ([u64; 4], [L::Value; 4]) {
        self.finish_slides(&self.begin_slides(board))
    }

    #[inline(always)]
    fn slides_of_all(self, boards: &[u64], mut each: impl FnMut(usize, [u64; 4], [L::Value; 4])) {
        for (chunk, boards) in boards.chunks(SLID_TOGETHER).enumerate() {
            let mut room = room::<_, SLID_TOGETHER>();
            let mut list = List::new(&mut room);
            for &board in boards {
                list.push(self.begin_slides(board));
            }
            for (index, slides) in list.finish().iter().enumerate() {
                let (after, evaluations) = self.finish_slides(slides);
                each(SLID_TOGETHER * chunk + index, after, evaluations);
            }
        }
    }

    #[inline(always)]
    fn replies(self, board: u64, vertical: bool, cells: Spawns, each: impl FnMut(Spawn, [L::Value; 2])) {
        self.replies_along(board, vertical, cells, each);
    }

    #[inline(always)]
    fn best_replies(self, board: u64, mut each: impl FnMut(Spawn, [L::Value; 2])) {
        self.with_gaps::<1>(
            &[board],
            #[inline(always)]
            |_, gaps| self.each_reply(&gaps, &mut each),
        );
    }

    #[inline(always)]
    fn worst_replies(self, boards: &[u64], results: &mut [Worst<L::Value>], dead: impl Fn(u64) -> L::Value + Copy) {
        for (boards, results) in boards.chunks(SPAWNED_TOGETHER).zip(results.chunks_mut(SPAWNED_TOGETHER)) {
            self.with_gaps::<SPAWNED_TOGETHER>(
                boards,
                #[inline(always)]
                |index, gaps| results[index] = self.worst_reply(&gaps, dead),
            );
        }
    }

    #[inline(always)]
    fn sum_replies(self, boards: &[u64], sums: &mut [L::Value], odds: Odds, dead: impl Fn(u64) -> L::Value + Copy) {
        for (boards, sums) in boards.chunks(SPAWNED_TOGETHER).zip(sums.chunks_mut(SPAWNED_TOGETHER)) {
            self.with_gaps::<SPAWNED_TOGETHER>(
                boards,
                #[inline(always)]
                |index, gaps| sums[index] = self.sum_of_replies(&gaps, odds, dead),
            );
        }
    }

    fn lists_successors(self) -> bool {
        true
    }

    #[inline(always)]
    fn successors(self, board: u64, successors: &mut Successors<Self>) {
        self.with_gaps::<1>(
            &[board],
            #[inline(always)]
            |_, gaps| self.list_successors(&gaps, successors),
        );
    }
}
