//! Random playouts, 32 boards at once.
//!
//! A cell is one vector with a lane for each board. The code is plain loops over lanes that the compiler turns into
//! vector instructions; it is compiled a second time for AVX2, so both paths give the same numbers.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, Not};

use base::seed::Random;

use super::{Board, Direction, Odds, Rules, USUAL_MAX_RANK};
use crate::cpu;

pub const LANES: usize = 32;

/// What one lane is to play.
#[derive(Debug, Clone, Copy, Default)]
pub struct Lane {
    /// A board after a slide: its playouts begin with a spawn.
    pub after: Board,
    pub playouts: u8,
}

/// Plays uniformly random legal moves until the games end. Gives each lane's moves, summed over its playouts.
pub fn play_out(lanes: &[Lane; LANES], rules: Rules, random: &mut Random) -> [u32; LANES] {
    if !rules.size.is_usual() {
        return lanes.map(|lane| (0..lane.playouts).map(|_| play_plainly(lane.after, rules.odds, random)).sum());
    }
    // Of all the numbers of 16 bits, so many stand for a 4.
    let fours = (rules.odds.of(2) << 16).div_ceil(rules.odds.all());
    cpu::with_best_instructions(
        #[inline(always)]
        || play_lanes(lanes, fours, random),
    )
}

/// One playout, on a board of any size.
fn play_plainly(mut after: Board, odds: Odds, random: &mut Random) -> u32 {
    let mut moves = 0;
    loop {
        let board = after.with(after.spawns().draw(odds, random));
        let mut untried = Direction::ALL;
        let mut try_one = |left: usize| {
            untried.swap(random.below(left as u32) as usize, left - 1);
            board.slide(untried[left - 1])
        };
        let Some((slid, _)) = (1..=4).rev().find_map(&mut try_one) else { return moves };
        (after, moves) = (slid, moves + 1);
    }
}

/// A byte a lane. As a mask, each is 0 or 255.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Bytes([u8; LANES]);

const ZERO: Bytes = Bytes([0; LANES]);

impl Bytes {
    #[inline(always)]
    fn zip(mut self, other: Self, op: impl Fn(u8, u8) -> u8) -> Self {
        for lane in 0..LANES {
            self.0[lane] = op(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        self.zip(other, |a, b| if a == b { 255 } else { 0 })
    }

    /// Adds 1 where the mask is set.
    #[inline(always)]
    fn count(self, mask: Self) -> Self {
        self.zip(mask, u8::wrapping_sub)
    }

    #[inline(always)]
    fn select(self, set: Self, clear: Self) -> Self {
        (self & set) | (!self & clear)
    }

    #[inline(always)]
    fn any(self) -> bool {
        self.0.iter().fold(0, |all, lane| all | lane) != 0
    }

    #[inline(always)]
    fn random(random: &mut Random) -> Self {
        let mut bytes = ZERO;
        for eight in bytes.0.chunks_exact_mut(8) {
            eight.copy_from_slice(&random.bits().to_le_bytes());
        }
        bytes
    }
}

impl BitAnd for Bytes {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }
}

impl BitOr for Bytes {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }
}

impl Not for Bytes {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        self.zip(self, |a, _| !a)
    }
}

type Boards = [Bytes; 16];

#[inline(always)]
fn play_lanes(lanes: &[Lane; LANES], fours: u32, random: &mut Random) -> [u32; LANES] {
    let ranks = lanes.map(|lane| lane.after.ranks());
    let starts: Boards = from_fn(|cell| Bytes(from_fn(|lane| ranks[lane][cell])));
    let mut left = Bytes(lanes.map(|lane| lane.playouts));
    let (mut boards, mut needs_tile, mut moves) = (starts, !ZERO, [0; LANES]);
    while left.any() {
        spawn(&mut boards, needs_tile, fours, random);
        // Random play has no favourite direction, so a board is turned and slid left, and never turned back.
        turn(&mut boards, Bytes::random(random));
        let playing = !left.equals(ZERO);
        let ended = is_dead(&boards) & playing;
        let moved = slide_left(&mut boards);
        for (sum, moved) in moves.iter_mut().zip((moved & playing).0) {
            *sum += u32::from(moved & 1);
        }
        left = left.zip(ended, u8::wrapping_add);
        for cell in 0..16 {
            boards[cell] = ended.select(starts[cell], boards[cell]);
        }
        needs_tile = moved | ended;
    }
    moves
}

#[inline(always)]
fn spawn(boards: &mut Boards, wanted: Bytes, fours: u32, random: &mut Random) {
    let mut empty = ZERO;
    for cell in &*boards {
        empty = empty.count(cell.equals(ZERO));
    }
    let (high, low) = (Bytes::random(random), Bytes::random(random));
    let (mut chosen, mut tile) = (ZERO, ZERO);
    for lane in 0..LANES {
        // The product's high half picks the cell. Its low half is again uniform, and picks the tile.
        let draw = u16::from(high.0[lane]) << 8 | u16::from(low.0[lane]);
        let cells = u16::from(empty.0[lane]);
        chosen.0[lane] = ((u32::from(draw) * u32::from(cells)) >> 16) as u8;
        tile.0[lane] = if u32::from(draw.wrapping_mul(cells)) < fours { 2 } else { 1 };
    }
    let (tile, mut passed) = (tile & wanted, ZERO);
    for cell in boards {
        let is_empty = cell.equals(ZERO);
        *cell = *cell | (tile & is_empty & passed.equals(chosen));
        passed = passed.count(is_empty);
    }
}

/// Brings one of the four sides to the left, by two bits of `draw`.
#[inline(always)]
fn turn(boards: &mut Boards, draw: Bytes) {
    let transposed = (draw & Bytes([1; LANES])).equals(ZERO);
    let mirrored = (draw & Bytes([2; LANES])).equals(ZERO);
    for (a, b) in [(1, 4), (2, 8), (3, 12), (6, 9), (7, 13), (11, 14)] {
        swap_where(boards, transposed, a, b);
    }
    for row in [0, 4, 8, 12] {
        swap_where(boards, mirrored, row, row + 3);
        swap_where(boards, mirrored, row + 1, row + 2);
    }
}

#[inline(always)]
fn swap_where(boards: &mut Boards, mask: Bytes, a: usize, b: usize) {
    (boards[a], boards[b]) = (mask.select(boards[b], boards[a]), mask.select(boards[a], boards[b]));
}

#[inline(always)]
fn can_merge(a: Bytes, b: Bytes) -> Bytes {
    a.equals(b) & a.zip(a, |rank, _| if rank.wrapping_sub(1) < USUAL_MAX_RANK - 1 { 255 } else { 0 })
}

#[inline(always)]
fn is_dead(boards: &Boards) -> Bytes {
    let mut alive = ZERO;
    for cell in 0..16 {
        alive = alive | boards[cell].equals(ZERO);
        if cell % 4 < 3 {
            alive = alive | can_merge(boards[cell], boards[cell + 1]);
        }
        if cell < 12 {
            alive = alive | can_merge(boards[cell], boards[cell + 4]);
        }
    }
    !alive
}

/// Gives the mask of the boards that changed.
#[inline(always)]
fn slide_left(boards: &mut Boards) -> Bytes {
    let mut same = !ZERO;
    for row in boards.chunks_exact_mut(4) {
        let mut line = [row[0], row[1], row[2], row[3]];
        for cell in [2, 1, 0] {
            let gap = line[cell].equals(ZERO);
            close_up(&mut line, gap, cell);
        }
        for cell in 0..3 {
            let merged = can_merge(line[cell], line[cell + 1]);
            line[cell] = line[cell].count(merged);
            close_up(&mut line, merged, cell + 1);
        }
        for cell in 0..4 {
            same = same & row[cell].equals(line[cell]);
            row[cell] = line[cell];
        }
    }
    !same
}

/// Where the mask is set, drops the cell `from` and moves those behind it forward.
#[inline(always)]
fn close_up(line: &mut [Bytes; 4], mask: Bytes, from: usize) {
    for cell in from..3 {
        line[cell] = mask.select(line[cell + 1], line[cell]);
    }
    line[3] = line[3] & !mask;
}

#[cfg(test)]
mod tests {
    use base::seed::Seed;
    use proptest::prelude::*;

    use super::*;
    use crate::game::{Direction, arbitrary};

    proptest! {
        #![proptest_config(arbitrary::seeded(200))]

        #[test]
        fn lanes_slide_and_die_like_single_boards(singles in prop::array::uniform32(arbitrary::board())) {
            let mut boards: Boards = from_fn(|cell| Bytes(singles.map(|board| board.ranks()[cell])));
            let dead = is_dead(&boards);
            let moved = slide_left(&mut boards);
            for (lane, board) in singles.into_iter().enumerate() {
                let after = board.slide(Direction::Left).map(|(after, _)| after);
                prop_assert_eq!(boards.map(|cell| cell.0[lane]), after.unwrap_or(board).ranks());
                prop_assert_eq!(moved.0[lane] != 0, after.is_some());
                if board != Board::default() {
                    prop_assert_eq!(dead.0[lane] != 0, board.moves().next().is_none());
                }
            }
        }
    }

    fn lanes() -> [Lane; LANES] {
        let after = Board::from_ranks([7, 6, 5, 4, 1, 2, 3, 1, 0, 0, 2, 0, 0, 0, 0, 0]);
        [Lane { after, playouts: 250 }; LANES]
    }

    #[test]
    fn chosen_kernel_matches_the_portable_one() {
        assert_eq!(
            play_out(&lanes(), Rules::USUAL, &mut Seed(1).random()),
            play_lanes(&lanes(), 6554, &mut Seed(1).random())
        );
    }

    #[test]
    fn playouts_last_as_long_as_plain_random_games() {
        let mut random = Seed(2).random();
        let mut plain = 0;
        for _ in 0..8000 {
            let mut board = lanes()[0].after;
            loop {
                let moves: Vec<_> = board.with(board.spawns().draw(Odds::USUAL, &mut random)).moves().collect();
                let Some(&(_, after)) = moves.get(random.below(moves.len() as u32) as usize) else { break };
                (board, plain) = (after, plain + 1);
            }
        }
        let vector: u32 = play_out(&lanes(), Rules::USUAL, &mut random).iter().sum();
        assert!((f64::from(vector) / f64::from(plain) - 1.0).abs() < 0.03, "{vector} against {plain}");
    }
}
