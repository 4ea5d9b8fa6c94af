//! A board of any size but the usual one. It is a 5×5 board whose other cells are walls.
//!
//! So a board knows its size, a line knows its length, and one transposition serves them all.

use std::sync::LazyLock;

use base::rules::Size;
use base::tile::Cells;

use super::line_cache::LineCache;
use super::{Direction, Rank, Spawn, Spawns, plain, tile_value};

const SIDE: usize = Size::LONGEST_LINE;
const CELL_BITS: usize = 5;
const LINE_BITS: usize = SIDE * CELL_BITS;
const WALL: Rank = 31;
/// A line that is no part of the board. It also masks the bits of one line.
const WALLS: u32 = (1 << LINE_BITS) - 1;
/// The lowest bit of each cell of a line.
const LOWEST_BITS: u32 = WALLS / WALL as u32;

/// All threads share it.
static SLIDES: LazyLock<Slides> = LazyLock::new(LineCache::new);
type Slides = LineCache<{ 1 << 16 }>;

/// Five bits a cell, from the top left.
#[derive(Clone, Copy, PartialEq)]
pub struct Walled(pub(super) u128);

/// A row or a column, with the walls behind it.
#[derive(Clone, Copy, PartialEq)]
pub struct Line(u32);

impl Line {
    fn of(ranks: &[Rank]) -> Self {
        Self(ranks.iter().rev().fold(WALLS, |line, &rank| (line << CELL_BITS | u32::from(rank)) & WALLS))
    }

    /// A place past its end has a wall.
    #[inline(always)]
    pub fn rank(self, place: usize) -> Rank {
        (self.0 >> (CELL_BITS * place)) as Rank & WALL
    }

    #[inline(always)]
    pub fn with(self, place: usize, rank: Rank) -> Self {
        Self(self.0 ^ u32::from(self.rank(place) ^ rank) << (CELL_BITS * place))
    }

    pub fn ranks(self) -> impl Iterator<Item = Rank> + Clone {
        (0..SIDE).map(move |place| self.rank(place)).take_while(|&rank| rank != WALL)
    }

    /// For a [`LineCache`], which may keep two things about each line.
    #[inline(always)]
    pub fn key(self, is_second: bool) -> u32 {
        !self.0 & WALLS | u32::from(is_second) << LINE_BITS
    }

    /// The line after a slide to its start or to its end, and the points scored.
    #[inline(always)]
    fn slide(self, cache: &Slides, side: usize) -> (Self, u32) {
        let known = cache.get(self.key(side == 1), || self.slide_plainly(side));
        let merged = |first_bit: usize| tile_value((known >> first_bit) as Rank & WALL);
        (Self(known as u32 & WALLS), merged(LINE_BITS) + merged(LINE_BITS + CELL_BITS))
    }

    /// The slid line, and above it the ranks that its merges have made. There are two at most.
    fn slide_plainly(self, side: usize) -> i64 {
        let mut all = [0; SIDE];
        let length = all.iter_mut().zip(self.ranks()).map(|(cell, rank)| *cell = rank).count();
        let ranks = &mut all[..length];
        let mut merged = 0;
        let turn = |ranks: &mut [Rank]| (side == 1).then(|| ranks.reverse());
        turn(ranks);
        plain::slide_line(ranks, super::MAX_RANK, |rank| merged = merged << CELL_BITS | i64::from(rank));
        turn(ranks);
        merged << LINE_BITS | i64::from(Self::of(ranks).0)
    }
}

/// The cells that lie so many places to the right of the diagonal.
const fn diagonal(offset: usize) -> u128 {
    let (mut mask, mut row) = (0, 0);
    while row + offset < SIDE {
        mask |= (WALL as u128) << (LINE_BITS * row + CELL_BITS * (row + offset));
        row += 1;
    }
    mask
}

impl Walled {
    const NOTHING: Self = Self((1 << (SIDE * LINE_BITS)) - 1);

    pub fn from_cells(cells: &Cells) -> Self {
        let rows = cells.rows().map(Line::of).enumerate();
        rows.fold(Self::NOTHING, |board, (index, row)| board.with_row(index, row))
    }

    pub fn cells(self) -> Cells {
        let size = self.size();
        Cells::from_fn(size, |row, column| self.rank(row, column))
    }

    #[inline]
    pub fn size(self) -> Size {
        let rows = (2..SIDE).find(|&row| self.rank(row, 0) == WALL).unwrap_or(SIDE);
        let columns = (2..SIDE).find(|&column| self.rank(0, column) == WALL).unwrap_or(SIDE);
        Size::new(rows, columns).expect("both lie from 2 to 5")
    }

    #[inline(always)]
    pub fn rank(self, row: usize, column: usize) -> Rank {
        self.row(row).rank(column)
    }

    #[inline(always)]
    pub fn row(self, index: usize) -> Line {
        Line((self.0 >> (LINE_BITS * index)) as u32 & WALLS)
    }

    #[inline(always)]
    fn with_row(self, index: usize, row: Line) -> Self {
        Self(self.0 ^ u128::from(self.row(index).0 ^ row.0) << (LINE_BITS * index))
    }

    /// Gives `each` every row with its number.
    #[inline(always)]
    pub fn for_each_row(self, mut each: impl FnMut(usize, Line)) {
        for index in 0..SIDE {
            if self.row(index).0 != WALLS {
                each(index, self.row(index));
            }
        }
    }

    #[inline(always)]
    pub fn transposed(self) -> Self {
        let mut bits = self.0;
        for (offset, mask) in (1..).zip(const { [diagonal(1), diagonal(2), diagonal(3), diagonal(4)] }) {
            let distance = (LINE_BITS - CELL_BITS) * offset;
            let differences = (bits ^ bits >> distance) & mask;
            bits ^= differences | differences << distance;
        }
        Self(bits)
    }

    #[inline(always)]
    fn facing(self, vertical: bool) -> Self {
        if vertical { self.transposed() } else { self }
    }

    #[inline(always)]
    fn slide_rows(self, side: usize) -> (Self, u32) {
        let (cache, mut after, mut points) = (&*SLIDES, self, 0);
        self.for_each_row(
            #[inline(always)]
            |index, row| {
                let (slid, scored) = row.slide(cache, side);
                after = after.with_row(index, slid);
                points += scored;
            },
        );
        (after, points)
    }

    pub fn slide(self, direction: Direction) -> (Self, u32) {
        let (after, points) = self.facing(direction.is_vertical()).slide_rows(direction.side());
        (after.facing(direction.is_vertical()), points)
    }

    /// The two slides along one axis.
    #[inline(always)]
    pub fn slides_along(self, vertical: bool) -> [Self; 2] {
        let lines = self.facing(vertical);
        [lines.slide_rows(0).0.facing(vertical), lines.slide_rows(1).0.facing(vertical)]
    }

    /// A spawn's place is that of its cell on the 5×5 board.
    #[inline]
    pub fn spawns(self) -> Spawns {
        let mut twos = 0;
        self.for_each_row(
            #[inline(always)]
            |index, Line(row)| {
                let empty = !(row | row >> 1 | row >> 2 | row >> 3 | row >> 4) & LOWEST_BITS;
                // The product moves those five bits from five apart to two apart.
                twos |= ((u64::from(empty) * 0x1249) >> 12 & 0x155) << (2 * SIDE * index);
            },
        );
        Spawns::with_twos(twos)
    }

    #[inline(always)]
    pub fn with(self, spawn: Spawn) -> Self {
        Self(self.0 | u128::from(spawn.rank()) << (CELL_BITS * spawn.place() % 128))
    }

    /// Counted row by row from the top left.
    pub fn cell_of(self, spawn: Spawn) -> usize {
        spawn.place() / SIDE * self.size().columns() + spawn.place() % SIDE
    }

    /// Every second cell is looked at together with the others, as that leaves room for a carry between them.
    #[inline(always)]
    pub fn has_a_tile_above(self, rank: Rank) -> bool {
        const ONES: u128 = ((u128::MAX >> 8) / 1023) | (1 << 120);
        const CELLS: u128 = ONES * WALL as u128;
        // Adding 1 turns a wall into 0.
        let carries =
            |cells: u128| ((((cells & CELLS) + ONES) & CELLS) + ONES * u128::from(WALL - 1 - rank)) >> CELL_BITS;
        (carries(self.0) | carries(self.0 >> CELL_BITS)) & ONES != 0
    }
}

/// The slides along one axis that follow a new tile. Only that tile's line slides differently each time.
pub struct Replies {
    vertical: bool,
    /// The rows, or the columns.
    lines: [Line; SIDE],
    /// By side: the board after a slide with no new tile, turned so that its rows are those lines.
    pub slid: [Walled; 2],
    /// By side: a bit for each line that slides with no new tile.
    moving: [u32; 2],
}

/// One legal slide after one new tile.
#[derive(Clone, Copy)]
pub struct Reply {
    pub spawn: Spawn,
    pub side: usize,
    /// The number of the tile's line, and that line after the slide.
    pub index: usize,
    pub line: Line,
}

impl Replies {
    #[inline(always)]
    pub fn new(board: Walled, vertical: bool) -> Self {
        let (cache, board) = (&*SLIDES, board.facing(vertical));
        let mut replies = Self { vertical, lines: [Line(WALLS); SIDE], slid: [board; 2], moving: [0; 2] };
        board.for_each_row(
            #[inline(always)]
            |index, line| {
                replies.lines[index] = line;
                for side in 0..2 {
                    let (slid, _) = line.slide(cache, side);
                    replies.slid[side] = replies.slid[side].with_row(index, slid);
                    replies.moving[side] |= u32::from(slid.0 != line.0) << index;
                }
            },
        );
        replies
    }

    /// For both tiles on each of `cells`.
    #[inline(always)]
    pub fn for_each(&self, cells: Spawns, mut each: impl FnMut(Reply)) {
        let cache = &*SLIDES;
        for spawn in Spawns::with_twos(cells.twos().bits()) {
            let (row, column) = (spawn.place() / SIDE, spawn.place() % SIDE);
            let (index, place) = if self.vertical { (column, row) } else { (row, column) };
            let before = Line(self.lines[index].0 | u32::from(spawn.rank()) << (CELL_BITS * place));
            for side in 0..2 {
                let (line, _) = before.slide(cache, side);
                if (self.moving[side] & !(1 << index) != 0) | (line.0 != before.0) {
                    each(Reply { spawn, side, index, line });
                }
            }
        }
    }

    #[inline(always)]
    pub fn board_after(&self, reply: Reply) -> Walled {
        self.slid[reply.side].with_row(reply.index, reply.line).facing(self.vertical)
    }
}
