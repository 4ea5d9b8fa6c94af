//! The fast kernel of the built-in terms: boards of nibbles, a table of lines, and four slid boards at a time.
//!
//! The work comes in stages, each done for several boards before the next begins: first all that is done in quads,
//! then the plain loads of the lines' values. No stage then waits for a load or a store of the stage before.

#[cfg(target_arch = "x86_64")]
pub(super) mod avx2;
mod gaps;
mod list;
mod quad;
mod replies;

use std::hint::select_unpredictable as select;

pub use quad::Portable;

use self::list::{List, room};
use self::quad::{Instructions, Quad, has_top_in_corner};
use super::terms::LineTable;
use super::{Kernel, Successors, Terms, Value};
use crate::game::nibbles::{self, LINES, line, slots, transpose};
use crate::game::{Spawn, Spawns};

/// The boards whose slides go through the stages together, and those whose spawns do.
const SLID_TOGETHER: usize = 32;
const SPAWNED_TOGETHER: usize = 8;

#[derive(Clone, Copy)]
pub struct Packed<'a, I> {
    values: &'a LineTable,
    slides: &'static nibbles::Slides,
    /// The bonus of `max_in_corner`, the one term that no line knows by itself.
    corner: i64,
    cpu: I,
}

/// The four slides of a board, before the values of their crossing lines are known.
struct Slides<Q> {
    after: Q,
    /// The slots of the lines that have slid, and of those that cross them.
    along: Q,
    crossing: Q,
    /// The corner's bonus, and where nothing moves, enough to stay below `ILLEGAL`.
    known: Q,
}

/// The value of line number `index`: 1 and 2 are the inner ones.
#[inline(always)]
fn line_value(table: &LineTable, index: usize, slot: u16) -> i64 {
    table[usize::from(index == 1 || index == 2) * LINES + usize::from(slot)]
}

/// `start` plus the values of four parallel lines.
#[inline(always)]
fn plus_lines(table: &LineTable, start: i64, slot: impl Fn(usize) -> u16) -> i64 {
    let value = |index: usize| line_value(table, index, slot(index));
    start + value(0) + value(1) + value(2) + value(3)
}

#[inline(always)]
fn plus_lane(table: &LineTable, start: i64, slots: &impl Quad, lane: usize) -> i64 {
    plus_lines(table, start, |index| slots.read_line(lane, index))
}

impl<'a, I: Instructions> Packed<'a, I> {
    #[inline(always)]
    pub fn new(terms: &'a Terms, cpu: I) -> Self {
        Self { values: &terms.table, slides: &nibbles::tables().slides, corner: terms.corner, cpu }
    }

    #[inline(always)]
    fn with_corner(self, values: I::Quad, boards: I::Quad) -> I::Quad {
        if self.corner == 0 { values } else { values + self.cpu.splat(self.corner as u64).if_top_in_corner(boards) }
    }

    /// The slots of the rows of one board slid to their start and to their end, then those of another.
    #[inline(always)]
    fn slide_rows(self, first: u64, second: u64) -> I::Quad {
        self.cpu.by_side(self.slid_lines(first), self.slid_lines(second))
    }

    #[inline(always)]
    fn slid_lines(self, board: u64) -> [&'static [u16; 2]; 4] {
        let slid = |index: usize| &self.slides[line(slots(board), index)];
        [slid(0), slid(1), slid(2), slid(3)]
    }

    #[inline(always)]
    fn begin_slides(self, board: u64) -> Slides<I::Quad> {
        let transposed = transpose(board);
        let along = self.slide_rows(transposed, board);
        let across = along.slots().transposed();
        let unmoved = across.equals(self.cpu.pairs([board; 2], [transposed; 2]));
        Slides {
            after: across.first_pair_then(along.slots()),
            along,
            crossing: across.slots(),
            known: self.with_corner(unmoved << 61, across),
        }
    }

    #[inline(always)]
    fn finish_slides(self, slides: &Slides<I::Quad>) -> ([u64; 4], [i64; 4]) {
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
    fn value_of_slide(self, slides: &Slides<I::Quad>, lane: usize) -> i64 {
        let value = plus_lane(self.values, slides.known.read(lane), &slides.along, lane);
        plus_lane(self.values, value, &slides.crossing, lane).max(i64::ILLEGAL)
    }
}

impl<I: Instructions> Kernel for Packed<'_, I> {
    type Position = u64;
    type Value = i64;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        self.cpu.enter(work)
    }

    #[inline(always)]
    fn evaluate(self, board: u64) -> i64 {
        let sum = |lines: u64| plus_lines(self.values, 0, |index| line(slots(lines), index) as u16);
        let has_bonus = self.corner != 0 && board != 0 && has_top_in_corner(board);
        sum(board) + sum(transpose(board)) + select(has_bonus, self.corner, 0)
    }

    #[inline(always)]
    fn slides(self, board: u64) -> ([u64; 4], [i64; 4]) {
        self.finish_slides(&self.begin_slides(board))
    }

    #[inline(always)]
    fn slides_of_all(self, boards: &[u64], mut each: impl FnMut(usize, [u64; 4], [i64; 4])) {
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
    fn replies(self, board: u64, vertical: bool, cells: Spawns, each: impl FnMut(Spawn, [i64; 2])) {
        self.replies_along(board, vertical, cells, each);
    }

    #[inline(always)]
    fn best_replies(self, board: u64, mut each: impl FnMut(Spawn, [i64; 2])) {
        self.fold_together::<1, ()>(
            &[board],
            &mut [()],
            |_| i64::ILLEGAL,
            #[inline(always)]
            |(), two, best| each(two, best),
        );
    }

    #[inline(always)]
    fn fold_best_replies<A: Copy>(
        self,
        boards: &[u64],
        results: &mut [A],
        dead: impl Fn(u64) -> i64 + Copy,
        step: impl Fn(A, Spawn, [i64; 2]) -> A + Copy,
    ) {
        for (boards, results) in boards.chunks(SPAWNED_TOGETHER).zip(results.chunks_mut(SPAWNED_TOGETHER)) {
            self.fold_together::<SPAWNED_TOGETHER, A>(boards, results, dead, step);
        }
    }

    fn lists_successors(self) -> bool {
        true
    }

    #[inline(always)]
    fn successors(self, board: u64, successors: &mut Successors<Self>) {
        self.list_successors(board, successors);
    }
}
