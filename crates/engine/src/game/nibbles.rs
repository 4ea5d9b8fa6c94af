//! Boards of four bits a cell, slid by table. They hold tiles up to 32768, and must not be asked to make a 65536.

use std::sync::LazyLock;

use super::{Direction, MAX_RANK, Rank, plain, tile_value};

/// The number of different lines.
pub const LINES: usize = 1 << 16;

/// The bits that [`slots`] changes in a line, and how far above them the bits lie that it mixes in.
pub const SLOT_MASK: u16 = 0x01F8;
pub const SLOT_SHIFT: i32 = 6;

/// Where each of four lines stands in a table. Applied twice, it gives the lines back.
///
/// A line as its own index would crowd the common lines into a quarter of the CPU cache's sets, because a nibble's
/// top bit is mostly 0. Mixing the far cells into the bits that choose the set saves three misses in four.
#[inline(always)]
pub const fn slots(lines: u64) -> u64 {
    lines ^ (lines >> SLOT_SHIFT & (SLOT_MASK as u64 * 0x0001_0001_0001_0001))
}

#[inline(always)]
pub fn line(board: u64, index: usize) -> usize {
    usize::from((board >> (16 * index)) as u16)
}

#[inline(always)]
pub fn transpose(board: u64) -> u64 {
    let within_blocks = (board ^ board >> 12) & 0x0000_F0F0_0000_F0F0;
    let board = board ^ within_blocks ^ within_blocks << 12;
    let blocks = (board ^ board >> 24) & 0x0000_0000_FF00_FF00;
    board ^ blocks ^ blocks << 24
}

/// By a line's slot: the slot of the line slid to its start, and to its end.
pub type Slides = [[u16; 2]; LINES];

pub struct Tables {
    pub slides: Box<Slides>,
    /// By slot. A line scores the same to either side.
    points: Box<[u32; LINES]>,
}

#[inline]
pub fn tables() -> &'static Tables {
    static TABLES: LazyLock<Tables> = LazyLock::new(|| {
        let ranks = |slot: usize| [0, 4, 8, 12].map(|shift| (slots(slot as u64) >> shift & 15) as Rank);
        let slot = |ranks: [Rank; 4]| {
            slots(ranks.iter().rev().fold(0, |line, &rank| line << 4 | u64::from(rank.min(15)))) as u16
        };
        let reverse = |[a, b, c, d]: [Rank; 4]| [d, c, b, a];
        let slide = |mut line: [Rank; 4]| {
            let mut points = 0;
            plain::slide_line(&mut line, MAX_RANK, |rank| points += tile_value(rank));
            (line, points)
        };
        let both_ways = |line| [slide(line).0, reverse(slide(reverse(line)).0)];
        Tables {
            slides: table(|index| both_ways(ranks(index)).map(slot)),
            points: table(|index| slide(ranks(index)).1),
        }
    });
    &TABLES
}

pub fn table<T: std::fmt::Debug>(entry: impl Fn(usize) -> T) -> Box<[T; LINES]> {
    (0..LINES).map(entry).collect::<Box<[T]>>().try_into().expect("there is an entry for every line")
}

/// Four lines, given and answered as slots, slid to one side.
#[inline(always)]
pub fn slide_slots(slides: &Slides, lines: u64, side: usize) -> u64 {
    let slid = |index: usize| u64::from(slides[line(lines, index)][side % 2]) << (16 * index);
    slid(0) | slid(1) | slid(2) | slid(3)
}

/// The board as it is, or transposed, so that its rows are the lines that slide.
#[inline(always)]
pub fn facing(board: u64, vertical: bool) -> u64 {
    std::hint::select_unpredictable(vertical, transpose(board), board)
}

#[inline]
pub fn slide(board: u64, direction: Direction) -> (u64, u32) {
    let tables = tables();
    let lines = slots(facing(board, direction.is_vertical()));
    let slid = slots(slide_slots(&tables.slides, lines, direction.side()));
    (facing(slid, direction.is_vertical()), (0..4).map(|index| tables.points[line(lines, index)]).sum())
}

/// [`slide`] in every direction.
#[inline(always)]
pub fn slide_all(tables: &Tables, board: u64) -> [(u64, u32); 4] {
    let columns = slots(transpose(board));
    let rows = slots(board);
    let slid = |lines, side| slots(slide_slots(&tables.slides, lines, side));
    let points = |lines| (0..4).map(|index| tables.points[line(lines, index)]).sum();
    [
        (transpose(slid(columns, 0)), points(columns)),
        (transpose(slid(columns, 1)), points(columns)),
        (slid(rows, 0), points(rows)),
        (slid(rows, 1), points(rows)),
    ]
}
