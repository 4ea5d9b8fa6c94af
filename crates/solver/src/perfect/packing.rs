//! A small board as one number with four bits a cell, and its slides and mirror images by table.

use engine::game::{Board, Cells, Direction, Odds, Rank, Size, plain, tile_value};

/// A mirror image is put together from those of three groups of three cells.
const GROUP_BITS: usize = 12;
pub const BOARD_BITS: usize = 3 * GROUP_BITS;

pub struct Packing {
    size: Size,
    /// By group and by its bits: its cells in each of the board's eight images. An oblong board has its four twice.
    images: Vec<[u64; 8]>,
    /// Likewise: its cells in the board whose rows are this one's columns.
    transposed: Vec<u64>,
    /// By direction and by line: the board that has only this line, slid, as its first row or column; and the points.
    slid: [Vec<(u64, u32)>; 4],
}

impl Packing {
    pub fn new(size: Size) -> Self {
        let (rows, columns) = (size.rows(), size.columns());
        let moved = |entry: usize, to: &dyn Fn(usize, usize) -> usize| -> u64 {
            let board = (entry as u64 % (1 << GROUP_BITS)) << (GROUP_BITS * (entry >> GROUP_BITS));
            (0..size.cells()).map(|cell| (board >> (4 * cell) & 15) << (4 * to(cell / columns, cell % columns))).sum()
        };
        let image = |number: usize, row: usize, column: usize| {
            let row = if number & 1 == 0 { row } else { rows - 1 - row };
            let column = if number & 2 == 0 { column } else { columns - 1 - column };
            if number & 4 == 0 || rows != columns { row * columns + column } else { column * rows + row }
        };
        let all_images = |entry| std::array::from_fn(|number| moved(entry, &|row, column| image(number, row, column)));
        Self {
            size,
            images: (0..3 << GROUP_BITS).map(all_images).collect(),
            transposed: (0..3 << GROUP_BITS).map(|entry| moved(entry, &|row, column| column * rows + row)).collect(),
            slid: Direction::ALL.map(|direction| slide_table(size, direction)),
        }
    }

    pub fn pack(board: Board) -> u64 {
        pack(&board.cells())
    }

    pub fn unpack(&self, board: u64) -> Board {
        let columns = self.size.columns();
        Board::from_cells(&Cells::from_fn(self.size, |row, column| rank(board, row * columns + column)))
    }

    /// The least of the board's images, which stands for them all.
    #[inline(always)]
    pub fn canonical(&self, board: u64) -> u64 {
        let [a, b, c] = groups(board).map(|entry| &self.images[entry]);
        (0..8).map(|image| a[image] | b[image] | c[image]).fold(u64::MAX, u64::min)
    }

    /// Each legal move, with the board after it and its points.
    #[inline(always)]
    pub fn moves(&self, board: u64) -> impl Iterator<Item = (Direction, u64, u32)> {
        let (rows, columns) = (self.size.rows(), self.size.columns());
        let transposed = groups(board).map(|entry| self.transposed[entry]).into_iter().sum();
        let slide = move |direction: Direction| {
            let (lines, count, length, step) =
                if direction.is_vertical() { (transposed, columns, rows, 1) } else { (board, rows, columns, columns) };
            let (mut after, mut points) = (0, 0);
            for index in 0..count {
                let line = lines >> (4 * length * index) & ((1 << (4 * length)) - 1);
                let (slid, scored) = self.slid[direction as usize][line as usize];
                after |= slid << (4 * step * index);
                points += scored;
            }
            (direction, after, points)
        };
        Direction::ALL.map(slide).into_iter().filter(move |&(_, after, _)| after != board)
    }

    /// Each board that a new tile of this rank can give, with its chance.
    #[inline(always)]
    pub fn spawns(&self, after: u64, rank: Rank, odds: Odds) -> impl Iterator<Item = (u64, f64)> + use<> {
        let cells = if odds.of(rank) == 0 { 0 } else { (1u64 << (4 * self.size.cells())) / 15 };
        let mut empty = !(after | after >> 1 | after >> 2 | after >> 3) & cells;
        let chance = odds.chance_of(rank) / f64::from(empty.count_ones());
        std::iter::from_fn(move || {
            let lowest = (empty != 0).then_some(empty & empty.wrapping_neg())?;
            empty ^= lowest;
            Some((after | (lowest * u64::from(rank)), chance))
        })
    }

    /// Each board that a game can begin with, and its chance. Most come twice, as their tiles can come in either order.
    pub fn openings(&self, odds: Odds) -> Vec<(u64, f64)> {
        let spawns = |board| [1, 2].into_iter().flat_map(move |rank| self.spawns(board, rank, odds));
        spawns(0).flat_map(|(one, first)| spawns(one).map(move |(two, second)| (two, first * second))).collect()
    }
}

#[inline(always)]
fn groups(board: u64) -> [usize; 3] {
    [0, 1, 2].map(|group| (group << GROUP_BITS) | ((board >> (GROUP_BITS * group)) as usize % (1 << GROUP_BITS)))
}

fn slide_table(size: Size, direction: Direction) -> Vec<(u64, u32)> {
    let (length, step) = if direction.is_vertical() { (size.rows(), size.columns()) } else { (size.columns(), 1) };
    // Two tiles of rank 15 would not fit once merged, but no board here has them.
    let slid = |line: u64| {
        let mut cells = Cells::from_fn(size, |_, _| 0);
        (0..length).for_each(|place| cells[place * step] = rank(line, place));
        let (cells, points) = plain::slide(cells, direction);
        (pack(&cells), points)
    };
    (0..1 << (4 * length)).map(slid).collect()
}

fn pack(cells: &Cells) -> u64 {
    cells.iter().rev().fold(0, |board, &rank| board << 4 | u64::from(rank))
}

fn rank(board: u64, cell: usize) -> Rank {
    (board >> (4 * cell) & 15) as Rank
}

pub fn top_rank(board: u64) -> Rank {
    (0..super::MOST_CELLS).map(|cell| rank(board, cell)).fold(0, Rank::max)
}

/// Half the sum of its tiles.
pub fn layer(board: u64) -> usize {
    (0..super::MOST_CELLS).map(|cell| tile_value(rank(board, cell)) as usize / 2).sum()
}
