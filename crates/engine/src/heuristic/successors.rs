//! The boards that follow from one board by a spawn and a slide.

use super::{Kernel, Position, Value};
use crate::game::{Direction, Spawn};

/// Four for each of at most sixteen gaps: runs of empty cells in a row or a column.
const MAX: usize = 64;

/// Spawns in one gap slide into the same boards along it, and those are listed once. They are numbered by gap, then
/// by tile, then by side.
pub struct Successors<K: Kernel> {
    pub boards: [K::Position; MAX],
    pub evaluations: BySuccessor<K::Value>,
    /// By cell, then by whether the axis is vertical, then by tile and side.
    slides: [[[u8; 4]; 2]; 16],
    /// Those that a legal slide leads to.
    pub reached: SuccessorSet,
}

/// A value for each successor, and `ILLEGAL` for a slide that has none.
#[derive(Clone, Copy)]
pub struct BySuccessor<V>([V; MAX + 1]);

#[derive(Clone, Copy, Default)]
pub struct SuccessorSet(u64);

impl<K: Kernel> Successors<K> {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            boards: [K::Position::default(); MAX],
            evaluations: BySuccessor::new(),
            slides: [[[0; 4]; 2]; 16],
            reached: SuccessorSet::default(),
        }
    }

    /// By [`Kernel::slides`].
    pub(super) fn fill_plainly(&mut self, kernel: K, board: K::Position) {
        let two_on = |cell: usize| board.spawns().find(|spawn| spawn.cell() == cell);
        let mut gap = 0;
        for (vertical, line) in [false, true].into_iter().flat_map(|vertical| (0..4).map(move |line| (vertical, line)))
        {
            let twos = [0, 1, 2, 3].map(|place| two_on(if vertical { 4 * place + line } else { 4 * line + place }));
            for cells in twos.split(Option::is_none).filter(|run| !run.is_empty()) {
                for &two in cells.iter().flatten() {
                    let mut unmoved = 0;
                    for slide in 0..4 {
                        let (after, evaluations) = kernel.slides(board.with(two.as_four_if(slide >= 2)));
                        let direction = Direction::along(vertical)[slide % 2] as usize;
                        if evaluations[direction] == K::Value::ILLEGAL {
                            unmoved |= 1 << slide;
                        } else {
                            self.boards[4 * gap + slide] = after[direction];
                            self.evaluations[4 * gap + slide] = evaluations[direction];
                        }
                    }
                    self.set_slides(two, vertical, gap, unmoved);
                }
                gap += 1;
            }
        }
    }

    /// The four successors of one gap.
    #[inline(always)]
    pub(super) fn set_boards(&mut self, gap: usize, boards: [K::Position; 4], evaluations: [K::Value; 4]) {
        self.boards.as_chunks_mut().0[gap] = boards;
        self.evaluations.0.as_chunks_mut().0[gap] = evaluations;
    }

    /// Says which gap the cell of `two` is in. `unmoved` has a bit for each of the four slides that is illegal there.
    #[inline(always)]
    pub(super) fn set_slides(&mut self, two: Spawn, vertical: bool, gap: usize, unmoved: u32) {
        const BYTES: u32 = 0x0101_0101;
        let numbers = 4 * gap as u32 * BYTES + 0x0302_0100;
        // The product spreads the four bits over four bytes.
        let illegal = ((unmoved * 0x0020_4081) & BYTES) * 0xFF;
        self.slides[two.cell()][usize::from(vertical)] =
            (numbers & !illegal | illegal & (MAX as u32 * BYTES)).to_le_bytes();
        self.reached.0 |= u64::from(!unmoved & 15) << (4 * gap % MAX);
    }

    /// By direction, the successor after a spawn.
    #[inline(always)]
    pub fn after(&self, spawn: Spawn) -> [usize; 4] {
        let [horizontal, vertical] = &self.slides[spawn.cell()];
        let first = 2 * usize::from(spawn.rank() - 1);
        [vertical[first].into(), vertical[first + 1].into(), horizontal[first].into(), horizontal[first + 1].into()]
    }
}

impl<V: Value> BySuccessor<V> {
    #[inline(always)]
    pub fn new() -> Self {
        let mut values = [V::ZERO; MAX + 1];
        values[MAX] = V::ILLEGAL;
        Self(values)
    }

    #[inline(always)]
    pub fn of(&self, [up, down, left, right]: [usize; 4]) -> [V; 4] {
        [self[up], self[down], self[left], self[right]]
    }
}

impl<V> std::ops::Index<usize> for BySuccessor<V> {
    type Output = V;

    #[inline(always)]
    fn index(&self, successor: usize) -> &V {
        &self.0[successor]
    }
}

impl<V> std::ops::IndexMut<usize> for BySuccessor<V> {
    #[inline(always)]
    fn index_mut(&mut self, successor: usize) -> &mut V {
        &mut self.0[successor]
    }
}

impl SuccessorSet {
    /// A slide without a successor is left out.
    #[inline(always)]
    pub fn insert(&mut self, successor: usize) {
        self.0 |= 1u64.unbounded_shl(successor as u32);
    }

    #[inline(always)]
    pub fn insert_if(&mut self, wanted: bool, successor: usize) {
        self.0 |= u64::from(wanted) << (successor % MAX);
    }
}

impl Iterator for SuccessorSet {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lowest = (self.0 != 0).then(|| self.0.trailing_zeros())?;
        self.0 &= self.0 - 1;
        Some(lowest as usize)
    }
}
