//! New tiles, and sets of them.

use base::seed::Random;

use super::{Odds, Rank};

/// A 2 or a 4 on a cell. It is held as twice the cell's *place*, plus 1 for a 4.
/// On 4×4 only the even places are used, which makes that the number of the bit that it sets in a board of nibbles.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Spawn(u8);

impl Spawn {
    /// From [`Spawn::code`].
    #[inline]
    pub fn from_code(code: u32) -> Self {
        Self(code as u8 & 63)
    }

    /// A number below 64.
    #[inline]
    pub fn code(self) -> u32 {
        u32::from(self.0) & 63
    }

    #[inline]
    pub fn bit(self) -> u64 {
        1 << self.code()
    }

    /// Below 32.
    #[inline]
    pub fn place(self) -> usize {
        self.code() as usize / 2
    }

    /// On 4×4. For any size there is [`Board::cell_of`](super::Board::cell_of).
    #[inline]
    pub fn cell(self) -> usize {
        self.code() as usize / 4
    }

    #[inline]
    pub fn rank(self) -> Rank {
        1 + (self.0 & 1)
    }

    /// A 4 on the same cell.
    #[inline]
    pub fn as_four(self) -> Self {
        Self(self.0 | 1)
    }

    #[inline]
    pub fn as_four_if(self, four: bool) -> Self {
        Self(self.0 | u8::from(four))
    }

    /// How often this tile comes on its cell, of [`Odds::all`].
    #[inline(always)]
    pub fn weight(self, odds: Odds) -> i64 {
        odds.of(self.rank()).into()
    }

    /// The same tile with row and column swapped.
    #[inline]
    pub fn transposed(self) -> Self {
        Self((self.0 & 0x0C) << 2 | (self.0 & 0x30) >> 2 | self.0 & 1)
    }
}

/// A set of spawns, which iterates from the top left, 2 before 4.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Spawns(u64);

const FIRST_BITS: u64 = 0x1111_1111_1111_1111;
const TWOS: u64 = 0x5555_5555_5555_5555;

impl Spawns {
    /// Both tiles on every cell whose nibble is 0.
    #[inline]
    pub fn on_empty(nibbles: u64) -> Self {
        let pairs = nibbles | nibbles >> 2;
        Self::with_twos(!(pairs | pairs >> 1) & FIRST_BITS)
    }

    /// Both tiles wherever these bits have a 2.
    #[inline]
    pub(crate) fn with_twos(twos: u64) -> Self {
        Self(twos | twos << 1)
    }

    /// Without a tile that never comes.
    #[inline(always)]
    pub fn possible(self, odds: Odds) -> Self {
        Self(self.0 & odds.only_rank().map_or(u64::MAX, |rank| TWOS << (rank - 1)))
    }

    /// The [weights](Spawn::weight) of both tiles on all its cells.
    #[inline(always)]
    pub fn weight(self, odds: Odds) -> i64 {
        (odds.all() * self.cells()).into()
    }

    /// The 2s alone: one spawn a cell.
    #[inline]
    pub fn twos(self) -> Self {
        Self(self.0 & TWOS)
    }

    /// The number of cells on which the set holds a 2.
    #[inline]
    pub fn cells(self) -> u32 {
        self.twos().0.count_ones()
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Each spawn as the bit that it sets in a board of nibbles.
    #[inline]
    pub fn bits(self) -> u64 {
        self.0
    }

    /// As it is, or with rows and columns swapped.
    #[inline]
    pub fn facing(self, vertical: bool) -> Self {
        Self(super::nibbles::facing(self.0, vertical))
    }

    /// `spawn` if the set holds it, or else the next one after it, going round.
    #[inline]
    pub fn nearest(self, spawn: Spawn) -> Spawn {
        Spawn::from_code(self.0.rotate_right(spawn.code()).trailing_zeros() + spawn.code())
    }

    #[inline]
    pub fn remove(&mut self, spawn: Spawn) {
        self.0 &= !spawn.bit();
    }

    #[inline]
    pub fn insert_if(&mut self, wanted: bool, spawn: Spawn) {
        self.0 |= u64::from(wanted) << spawn.code();
    }

    /// The whole set, from `first` onwards and round to the one before it.
    #[inline]
    pub fn starting_at(self, first: Spawn) -> impl Iterator<Item = Spawn> {
        let mut bits = self.0.rotate_right(first.code());
        std::iter::from_fn(move || {
            let lowest = (bits != 0).then(|| bits.trailing_zeros())?;
            bits &= bits - 1;
            Some(Spawn::from_code(lowest + first.code()))
        })
    }

    /// A uniformly chosen cell of the set, with a 2 or a 4 by these odds.
    #[inline]
    pub fn draw(self, odds: Odds, random: &mut Random) -> Spawn {
        let two = self.two_on_cell(random.below(self.cells()));
        two.as_four_if(random.below(odds.all()) < odds.of(2))
    }

    /// The 2 on the set's cell number `index`, found without a branch that would be guessed wrong.
    #[inline]
    pub fn two_on_cell(self, index: u32) -> Spawn {
        if self.0 & TWOS & !FIRST_BITS != 0 {
            return self.twos().nth(index as usize).unwrap_or_default();
        }
        // Nibble k of the product counts the cells before cell k; the spread into bytes makes room to compare.
        let before = (self.twos().0 << 4).wrapping_mul(FIRST_BITS);
        const BYTES: u64 = 0x0101_0101_0101_0101;
        let not_past = |counts: u64| (((u64::from(index + 16) * BYTES) - (counts & (15 * BYTES))) >> 4) & BYTES;
        let cells = (not_past(before) + not_past(before >> 4)).wrapping_mul(BYTES) >> 56;
        Spawn::from_code(4 * (cells as u32 - 1))
    }
}

impl Iterator for Spawns {
    type Item = Spawn;

    #[inline]
    fn next(&mut self) -> Option<Spawn> {
        let lowest = (self.0 != 0).then(|| self.0.trailing_zeros())?;
        self.0 &= self.0 - 1;
        Some(Spawn(lowest as u8))
    }
}
