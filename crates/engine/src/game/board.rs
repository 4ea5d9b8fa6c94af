//! A board of any size.

use std::fmt;

use base::rules::Size;
use base::tile::Cells;

use super::walled::{Replies, Walled};
use super::{Direction, Rank, Spawn, Spawns, USUAL_MAX_RANK, nibbles, plain, tile_value};

/// Its cells, each empty or holding a tile. The default is an empty board of the usual size.
///
/// A 4×4 board has the low four bits of each cell's rank in `low`, from the top left. `high` has the fifth bit of each,
/// which only 65536 and 131072 need. On any other size the two words together are a [`Walled`].
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Board {
    low: u64,
    high: u64,
}

/// Marks a board of another size than 4×4.
const IS_WALLED: u64 = 1 << 63;

impl Board {
    pub fn empty(size: Size) -> Self {
        Self::from_cells(&Cells::from_fn(size, |_, _| 0))
    }

    pub fn from_cells(cells: &Cells) -> Self {
        match <[Rank; 16]>::try_from(&cells[..]) {
            Ok(ranks) => Self::from_ranks(ranks),
            Err(_) => Self::from_walled(Walled::from_cells(cells)),
        }
    }

    pub fn cells(self) -> Cells {
        match self.walled() {
            Some(walled) => walled.cells(),
            None => Cells::usual(self.ranks()),
        }
    }

    #[inline]
    pub fn size(self) -> Size {
        self.walled().map_or(Size::USUAL, Walled::size)
    }

    /// The rows, top first, with 0 for an empty cell.
    pub fn tiles(self) -> Vec<Vec<u32>> {
        self.cells().rows().map(|row| row.iter().copied().map(tile_value).collect()).collect()
    }

    /// The board after a move, before the new tile, and the points scored. `None` if no tile would move.
    #[inline]
    pub fn slide(self, direction: Direction) -> Option<(Self, u32)> {
        let (after, points) = match self.as_nibbles(0) {
            Some(board) => {
                let (low, points) = nibbles::slide(board, direction);
                (Self::from_nibbles(low), points)
            }
            None => self.slide_without_nibbles(direction),
        };
        (after != self).then_some((after, points))
    }

    fn slide_without_nibbles(self, direction: Direction) -> (Self, u32) {
        if let Some(walled) = self.walled() {
            let (after, points) = walled.slide(direction);
            return (Self::from_walled(after), points);
        }
        let (cells, points) = plain::slide(self.cells(), direction);
        (Self::from_cells(&cells), points)
    }

    /// The boards after the two moves along one axis. A move that shifts nothing gives this board.
    #[inline(always)]
    pub(crate) fn slides_along(self, vertical: bool) -> [Self; 2] {
        match self.walled() {
            Some(walled) => walled.slides_along(vertical).map(Self::from_walled),
            None => Direction::along(vertical).map(|direction| self.slide(direction).map_or(self, |(after, _)| after)),
        }
    }

    /// A 4×4 board.
    pub fn from_ranks(ranks: [Rank; 16]) -> Self {
        debug_assert!(ranks.iter().all(|&rank| rank <= USUAL_MAX_RANK));
        ranks.iter().rev().fold(Self::default(), |board, &rank| Self {
            low: board.low << 4 | u64::from(rank & 15),
            high: board.high << 1 | u64::from(rank >> 4),
        })
    }

    #[inline]
    pub fn from_nibbles(low: u64) -> Self {
        Self { low, high: 0 }
    }

    #[inline(always)]
    fn from_walled(Walled(bits): Walled) -> Self {
        Self { low: bits as u64, high: (bits >> 64) as u64 | IS_WALLED }
    }

    /// `None` for a 4×4 board.
    #[inline(always)]
    pub(crate) fn walled(self) -> Option<Walled> {
        (self.high >= IS_WALLED).then_some(Walled(u128::from(self.high & !IS_WALLED) << 64 | u128::from(self.low)))
    }

    /// Of a 4×4 board. For any size there is [`Board::cells`].
    pub fn ranks(self) -> [Rank; 16] {
        debug_assert!(self.size().is_usual());
        std::array::from_fn(|cell| (self.low >> (4 * cell) & 15) as Rank | ((self.high >> cell & 1) as Rank) << 4)
    }

    /// The board as nibbles, if it is 4×4 and no 65536 can come of it within this many spawns (at most 500).
    #[inline]
    pub fn as_nibbles(self, spawns: u32) -> Option<u64> {
        // One tile of 4096 or more and fifteen of 2048 leave room for 500 spawns: the usual case needs no sum.
        let large = self.low & self.low >> 1 & 0x4444_4444_4444_4444;
        let fits = self.high == 0 && (large & large.wrapping_sub(1) == 0 || self.tile_sum() + 4 * spawns < 65536);
        fits.then_some(self.low)
    }

    /// Every bit of the board, for hashing.
    #[inline]
    pub fn bits(self) -> (u64, u64) {
        (self.low, self.high)
    }

    pub fn tile_sum(self) -> u32 {
        self.with_ranks(|ranks| ranks.iter().copied().map(tile_value).sum())
    }

    pub fn top_rank(self) -> Rank {
        self.with_ranks(|ranks| ranks.iter().copied().max().unwrap_or(0))
    }

    pub fn distinct_tiles(self) -> u32 {
        self.with_ranks(|ranks| (ranks.iter().fold(0u32, |held, rank| held | 1 << rank) >> 1).count_ones())
    }

    /// `work` is compiled twice, so that on the usual board it knows the number of cells.
    #[inline(always)]
    fn with_ranks<R>(self, work: impl Fn(&[Rank]) -> R) -> R {
        match self.walled() {
            Some(walled) => work(&walled.cells()),
            None => work(&self.ranks()),
        }
    }

    #[inline]
    pub fn spawns(self) -> Spawns {
        if self.high == 0 { Spawns::on_empty(self.low) } else { self.spawns_without_nibbles() }
    }

    fn spawns_without_nibbles(self) -> Spawns {
        let occupied = || (0..16).fold(self.low, |occupied, cell| occupied | (self.high >> cell & 1) << (4 * cell));
        self.walled().map_or_else(|| Spawns::on_empty(occupied()), Walled::spawns)
    }

    /// The spawn must be one of [`Board::spawns`].
    #[inline]
    pub fn with(self, spawn: Spawn) -> Self {
        match self.walled() {
            Some(walled) => Self::from_walled(walled.with(spawn)),
            None => Self { low: self.low | spawn.bit(), ..self },
        }
    }

    /// The cell of one of its spawns. Cells count from 0 at the top left, row by row.
    pub fn cell_of(self, spawn: Spawn) -> usize {
        self.walled().map_or(spawn.cell(), |walled| walled.cell_of(spawn))
    }

    /// Gives `each` both tiles on each of `cells`, with the side and the board of every legal slide along one axis.
    #[inline(always)]
    pub(crate) fn replies_along(self, vertical: bool, cells: Spawns, mut each: impl FnMut(Spawn, usize, Self)) {
        if let Some(replies) = self.walled().map(|board| Replies::new(board, vertical)) {
            return replies.for_each(
                cells,
                #[inline(always)]
                |reply| each(reply.spawn, reply.side, Self::from_walled(replies.board_after(reply))),
            );
        }
        for spawn in Spawns::with_twos(cells.twos().bits()) {
            for direction in Direction::along(vertical) {
                self.with(spawn)
                    .slide(direction)
                    .into_iter()
                    .for_each(|(after, _)| each(spawn, direction.side(), after));
            }
        }
    }

    /// Each legal move with the board after it.
    pub fn moves(self) -> impl Iterator<Item = (Direction, Self)> {
        Direction::ALL.into_iter().filter_map(move |direction| Some((direction, self.slide(direction)?.0)))
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.tiles())
    }
}
