//! Numbers the boards of each layer without gaps, so that a layer is a plain array.
//!
//! Boards are sorted by their top row, then by the next, and so on. A board's *slot* is the number of boards before it,
//! which is a sum of one count for each row. Boards that differ only in the bottom row lie together, as a *run*.

use engine::game::nibbles::{LINES, line, table};

use crate::Formation;

/// A board that the formation does not allow gets a slot of at least this.
pub const OUTSIDE: usize = 1 << 30;

/// One way to fill a row.
#[derive(Debug, Clone, Copy)]
pub struct Filling {
    pub line: u16,
    /// What it adds to a board's layer.
    pub layer: u16,
}

/// One of the three upper rows.
struct Row {
    fillings: Vec<Filling>,
    /// By line: its number among the fillings, and its layer. A line that is not allowed has the number past the last.
    numbers: Box<[[u16; 2]; LINES]>,
    /// By what this row and those below it add up to, and then by a filling's number: the boards before it.
    before: Vec<u32>,
}

pub struct Index {
    upper: [Row; 3],
    /// By what it adds to the layer: the bottom row's lines.
    runs: Vec<Vec<u16>>,
    /// By line: the place of a bottom row in its run.
    places: Box<[u32; LINES]>,
    /// By layer.
    sizes: Vec<usize>,
    /// The bits of the locked cells.
    pub locked: u64,
}

/// The boards of a layer that have the same two upper rows.
#[derive(Clone, Copy)]
pub struct Block {
    rows: u64,
    /// What the two lower rows must add.
    rest: usize,
    pub size: usize,
}

impl Index {
    pub fn new(formation: &Formation) -> Self {
        // A new 4 leads two layers up.
        let layers = formation.layers().end() + 3;
        let mut runs = vec![Vec::new(); layers];
        let mut places = table(|_| OUTSIDE as u32);
        for Filling { line, layer } in fillings(formation, 3) {
            let run = &mut runs[usize::from(layer)];
            places[usize::from(line)] = run.len() as u32;
            run.push(line);
        }
        let mut sizes = runs.iter().map(Vec::len).collect();
        let mut upper = [2, 1, 0].map(|row| Row::above(fillings(formation, row), &mut sizes));
        upper.reverse();
        let locked = (0..16).filter(|&cell| formation.is_locked(cell)).map(|cell| 15 << (4 * cell)).sum();
        Self { upper, runs, places, sizes, locked }
    }

    pub fn size(&self, layer: usize) -> usize {
        self.sizes[layer]
    }

    /// The slot of a board of this layer.
    #[inline(always)]
    pub fn slot(&self, board: u64, layer: usize) -> usize {
        self.start_of_run(board, layer) + self.place_in_run(line(board, 3) as u16)
    }

    /// Only the three upper rows are read.
    #[inline(always)]
    pub fn start_of_run(&self, board: u64, layer: usize) -> usize {
        let (mut slot, mut rest) = (0, layer);
        for (index, row) in self.upper.iter().enumerate() {
            let [number, layer] = row.numbers[line(board, index)].map(usize::from);
            slot += row.before[rest * (row.fillings.len() + 1) + number] as usize;
            rest -= layer;
        }
        slot
    }

    #[inline(always)]
    pub fn place_in_run(&self, bottom: u16) -> usize {
        self.places[usize::from(bottom)] as usize
    }

    /// A layer's blocks, in the order of their slots.
    pub fn blocks(&self, layer: usize) -> impl Iterator<Item = Block> {
        self.upper[0].within(layer).flat_map(move |(top, rest)| {
            self.upper[1].within(rest).map(move |(second, rest)| {
                let rows = top | second << 16;
                Block { rows, rest, size: self.upper[2].within(rest).map(|(_, rest)| self.runs[rest].len()).sum() }
            })
        })
    }

    /// A block's runs, in the order of their slots: the three upper rows, and the bottom rows that go with them.
    pub fn runs(&self, block: Block) -> impl Iterator<Item = (u64, &[u16])> {
        let runs =
            self.upper[2].within(block.rest).map(move |(third, rest)| (block.rows | third << 32, &*self.runs[rest]));
        runs.filter(|(_, bottoms)| !bottoms.is_empty())
    }
}

impl Row {
    /// `ways` counts, by layer, the fillings of the rows below. Afterwards it counts this row too.
    fn above(fillings: Vec<Filling>, ways: &mut Vec<usize>) -> Self {
        let mut numbers = table(|_| [fillings.len() as u16, 0]);
        for (number, filling) in fillings.iter().enumerate() {
            numbers[usize::from(filling.line)] = [number as u16, filling.layer];
        }
        let mut before = Vec::with_capacity(ways.len() * (fillings.len() + 1));
        let with_this_row = |layer: usize| {
            let mut count = 0;
            for filling in &fillings {
                before.push(count as u32);
                count += layer.checked_sub(filling.layer.into()).map_or(0, |rest| ways[rest]);
            }
            assert!(count < OUTSIDE, "a layer of this formation is too large");
            before.push(OUTSIDE as u32);
            count
        };
        *ways = (0..ways.len()).map(with_this_row).collect();
        Self { fillings, numbers, before }
    }

    /// The lines that add no more than `layer`, each with what it leaves to the rows below.
    fn within(&self, layer: usize) -> impl Iterator<Item = (u64, usize)> {
        self.fillings
            .iter()
            .map_while(move |filling| Some((filling.line.into(), layer.checked_sub(filling.layer.into())?)))
    }
}

/// All that the formation allows in a row, by rising sum, and then by rising line.
fn fillings(formation: &Formation, row: usize) -> Vec<Filling> {
    let ranks = [0, 1, 2, 3].map(|column| formation.ranks(4 * row + column));
    let is_allowed = |line: &u16| (0..4).all(|column| ranks[column].contains(&((line >> (4 * column) & 15) as u8)));
    let with_layer = |line| Filling { line, layer: formation.layer_of_row(row, line) as u16 };
    let mut fillings: Vec<_> = (0..=u16::MAX).filter(is_allowed).map(with_layer).collect();
    fillings.retain(|filling| formation.layers().end() >= &filling.layer.into());
    fillings.sort_by_key(|filling| filling.layer);
    fillings
}
