//! Sums over the cells. Each candidate has a small table for each byte of the board, which is two cells.

use std::array::from_fn;

use engine::game::tile_value;

use super::analysis::RANKS;
use super::plan::{Plan, Register};
use super::quad::{Four, Instructions, Quad, by_lane};

/// Up to eight sums, and where they go.
pub struct CellSums {
    pub tables: ByteTables,
    pub registers: Vec<Register>,
}

/// By how many sums an entry has room for. Several cost little more than one.
pub enum ByteTables {
    One(Box<ByByte<f64>>),
    Four(Box<ByByte<Four>>),
    Eight(Box<ByByte<Eight>>),
}

type ByByte<T> = [[T; 256]; 8];

/// One line of the CPU's cache.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub struct Eight([Four; 2]);

/// The bytes of four boards. In memory, each is one load away.
pub type Bytes = [[u8; 8]; 4];

impl CellSums {
    pub fn of(plan: &Plan, constants: &[f64]) -> Vec<Self> {
        let by_rank: [Vec<f64>; RANKS] =
            from_fn(|rank| plan.cell_formulas.evaluate(&[tile_value(rank as u8); 16], constants).collect());
        let sums = |(group, registers): (usize, &[Register])| {
            let entry = |sum: usize, cell: usize, rank: usize| {
                by_rank[rank].get(16 * (8 * group + sum) + cell).copied().unwrap_or(0.0)
            };
            let eight = |[a, b, c, d, e, f, g, h]: [f64; 8]| Eight([Four([a, b, c, d]), Four([e, f, g, h])]);
            let tables = match registers.len() {
                1 => ByteTables::One(by_byte(entry, |[only]| only)),
                ..=4 => ByteTables::Four(by_byte(entry, Four)),
                _ => ByteTables::Eight(by_byte(entry, eight)),
            };
            Self { tables, registers: registers.to_vec() }
        };
        plan.cell_sums.chunks(8).enumerate().map(sums).collect()
    }
}

/// `entry` is given a sum, a cell and its rank.
fn by_byte<const N: usize, T: std::fmt::Debug>(
    entry: impl Fn(usize, usize, usize) -> f64,
    pack: impl Fn([f64; N]) -> T,
) -> Box<ByByte<T>> {
    let by_rank = |cell: usize| -> [[f64; N]; RANKS] { from_fn(|rank| from_fn(|sum| entry(sum, cell, rank))) };
    let table = |byte: usize| {
        let first = by_rank(2 * byte);
        let second = by_rank(2 * byte + 1);
        from_fn(|ranks| pack(from_fn(|sum| first[ranks % RANKS][sum] + second[ranks / RANKS][sum])))
    };
    (0..8).map(table).collect::<Box<[[T; 256]]>>().try_into().expect("a board has eight bytes")
}

/// The sum of four boards.
#[inline(always)]
pub fn one<I: Instructions>(cpu: I, tables: &ByByte<f64>, boards: &[u64; 4]) -> I::Quad {
    sum_of_eight(cpu, |byte| by_lane(|board| tables[byte][usize::from(boards[board].to_le_bytes()[byte])]))
}

/// Each of four sums of four boards.
#[inline(always)]
pub fn four<I: Instructions>(cpu: I, tables: &ByByte<Four>, boards: &Bytes) -> [I::Quad; 4] {
    let mut by_board = [cpu.splat(0.0); 4];
    for (sums, bytes) in by_board.iter_mut().zip(boards) {
        *sums = sum_of_eight(cpu, |byte| tables[byte][usize::from(bytes[byte])].0);
    }
    Quad::transposed(by_board)
}

#[inline(always)]
pub fn eight<I: Instructions>(cpu: I, tables: &ByByte<Eight>, boards: &Bytes) -> [[I::Quad; 4]; 2] {
    let mut by_board = [[cpu.splat(0.0); 4]; 2];
    for (board, bytes) in boards.iter().enumerate() {
        for (half, sums) in by_board.iter_mut().enumerate() {
            sums[board] = sum_of_eight(cpu, |byte| tables[byte][usize::from(bytes[byte])].0[half].0);
        }
    }
    [Quad::transposed(by_board[0]), Quad::transposed(by_board[1])]
}

#[inline(always)]
fn sum_of_eight<I: Instructions>(cpu: I, entries: impl Fn(usize) -> [f64; 4]) -> I::Quad {
    let mut pairs = [cpu.splat(0.0); 4];
    for (pair, sum) in pairs.iter_mut().enumerate() {
        *sum = cpu.quad(entries(2 * pair)).add(cpu.quad(entries(2 * pair + 1)));
    }
    pairs[0].add(pairs[1]).add(pairs[2].add(pairs[3]))
}
