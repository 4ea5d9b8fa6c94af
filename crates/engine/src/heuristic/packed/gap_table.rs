//! What a new tile in a gap does to its line, for every line. A gap is a run of empty cells.

use std::array::from_fn;
use std::sync::LazyLock;

use crate::game::nibbles::{self, LINES, slots};

/// The four slides of a line with a new tile in one gap: a 2 to the start and to the end, then a 4.
#[derive(Debug, Clone, Copy, Default)]
#[repr(C, align(32))]
pub struct Gap {
    /// By slide, then by cell: the bits in which the rank differs from what the slide gives without the new tile.
    pub changes: [u8; 16],
    /// The slots of the slid lines.
    pub slid: [u16; 4],
}

/// By a line's slot, then by the half of the line that the new tile is in. The empty cells of a half are in one gap.
pub type GapTable = [[Gap; 2]; LINES];

#[inline]
pub fn gap_table() -> &'static GapTable {
    static TABLE: LazyLock<Box<GapTable>> = LazyLock::new(|| {
        nibbles::table(|slot| {
            let line = slots(slot as u64);
            let gap_in = |places: [usize; 2]| places.into_iter().find(|place| line >> (4 * place) & 15 == 0);
            [[0, 1], [2, 3]].map(|half| gap_in(half).map_or_else(Gap::default, |place| Gap::at(line, place)))
        })
    });
    &TABLE
}

impl Gap {
    fn at(line: u64, place: usize) -> Self {
        let slide = |line: u64, side: usize| nibbles::tables().slides[slots(line) as usize][side];
        let slid: [u16; 4] = from_fn(|index| slide(line | (1 + index as u64 / 2) << (4 * place), index % 2));
        let changes: [u64; 4] = from_fn(|index| slots((slid[index] ^ slide(line, index % 2)).into()));
        Self { changes: from_fn(|index| (changes[index / 4] >> (4 * (index % 4)) & 15) as u8), slid }
    }
}
