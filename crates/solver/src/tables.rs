//! Finds the table that applies to a real board, in any of its eight orientations.

use std::cmp::Reverse;

use engine::game::{Board, Direction, Rank, nibbles, tile_value};

use crate::{Damage, Formation, Risk, Table};

pub struct Tables(Vec<Table>);

/// What a table says of a board.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Chances {
    /// The tile to build.
    pub goal: u32,
    pub free_cells: usize,
    /// By direction: the chance of building it, if the best moves follow. `None` if that is no move, or one that leaves
    /// the formation.
    pub by_move: [Option<f64>; 4],
}

impl Chances {
    pub fn best(&self) -> f64 {
        self.by_move.into_iter().flatten().fold(0.0, f64::max)
    }

    /// The moves that have the best chance.
    pub fn best_moves(&self) -> impl Iterator<Item = Direction> {
        Direction::ALL.into_iter().filter(|&direction| self.by_move[direction as usize] == Some(self.best()))
    }

    pub fn best_move(&self) -> Direction {
        self.best_moves().next().expect("a table speaks only where some move has a chance")
    }

    /// For a reader.
    pub fn meaning(&self) -> String {
        format!(
            "The chance of building a {} is exact, for the best play that keeps the {} largest tiles in place.\n\
             A move `leaves` that formation if it shifts one of them, or goes beyond the limits of the endgame table.",
            self.goal,
            16 - self.free_cells
        )
    }

    /// Whether the goal leaves no cell to spare, so that even the best play often fails.
    pub fn is_tight(&self) -> bool {
        self.goal.ilog2() as usize + 1 >= self.free_cells
    }
}

impl Tables {
    pub fn new(mut tables: Vec<Table>) -> Self {
        tables.sort_by_key(|table| Reverse((table.formation.free_cells(), table.formation.goal)));
        Self(tables)
    }

    /// One answer for each shape of formation that the board has, the one with the most free cells first.
    pub fn chances(&self, board: Board) -> impl Iterator<Item = Result<Chances, (&Formation, Damage)>> {
        let ranks = board.ranks();
        let shapes = self.0.chunk_by(|a, b| a.formation.has_the_shape_of(&b.formation));
        shapes.flat_map(move |tables| Orientation::ALL.into_iter().filter_map(move |turn| ask(tables, turn, ranks)))
    }
}

/// `tables` have one shape, and falling goals.
fn ask(tables: &[Table], turn: Orientation, ranks: [Rank; 16]) -> Option<Result<Chances, (&Formation, Damage)>> {
    let fit = Fit::of(&tables[0].formation, std::array::from_fn(|cell| ranks[turn.cell(cell)]))?;
    // A smaller goal than the board needs would only put one more tile in the way.
    let goal = tables.iter().map(|table| &table.formation).find(|it| fit.may_aim_at(it))?.goal;
    let table = tables.iter().find(|table| table.formation.goal == goal && fit.suits(&table.formation))?;
    let formation = &table.formation;
    let board = fit.with_stand_ins(formation);
    let slides = nibbles::slide_all(nibbles::tables(), board);
    let mut chances = Chances { goal: formation.goal, free_cells: formation.free_cells(), by_move: [None; 4] };
    for (direction, (after, _)) in Direction::ALL.into_iter().zip(slides).filter(|(_, (after, _))| *after != board) {
        match table.risk_after_slide(after, fit.sum as usize / 2) {
            Ok(risk) => chances.by_move[turn.direction(direction) as usize] = risk.map(Risk::chance),
            Err(damage) => return Some(Err((formation, damage))),
        }
    }
    (chances.best() > 0.0).then_some(Ok(chances))
}

/// A board whose largest tiles lie on a formation's locked cells.
struct Fit {
    ranks: [Rank; 16],
    smallest_locked: Rank,
    largest_free: Rank,
    /// Of the free tiles.
    sum: u32,
}

impl Fit {
    fn of(shape: &Formation, ranks: [Rank; 16]) -> Option<Self> {
        let cells = |locked: bool| (0..16).filter(move |&cell| shape.is_locked(cell) == locked).map(|cell| ranks[cell]);
        let (smallest_locked, largest_free) = (cells(true).min()?, cells(false).max()?);
        // Large tiles that are about to merge are work for the search: equal neighbours, and the next of a chain.
        let wait_to_merge =
            |a: usize, b: usize| ranks[a] == ranks[b] && (ranks[a] == smallest_locked || is_beside(a, b));
        let locked = |from: usize| (from..16).filter(|&cell| shape.is_locked(cell));
        let is_settled = || !locked(0).any(|a| locked(a + 1).any(|b| wait_to_merge(a, b)));
        (largest_free < smallest_locked && is_settled()).then(|| Self {
            ranks,
            smallest_locked,
            largest_free,
            sum: cells(false).map(tile_value).sum(),
        })
    }

    fn may_aim_at(&self, formation: &Formation) -> bool {
        formation.goal_rank() <= self.smallest_locked && *formation.sums.start() <= self.sum
    }

    /// The goal must be still to build. If it equals a large tile, it must come to lie beside that one.
    fn suits(&self, formation: &Formation) -> bool {
        let goal = formation.goal_rank();
        let can_merge = |&home: &usize| (0..16).any(|cell| self.ranks[cell] == goal && is_beside(cell, home));
        self.largest_free < goal && (goal < self.smallest_locked || formation.homes.iter().all(can_merge))
    }

    fn with_stand_ins(&self, formation: &Formation) -> u64 {
        let rank = |cell| if formation.is_locked(cell) { *formation.ranks(cell).start() } else { self.ranks[cell] };
        (0..16).map(|cell| u64::from(rank(cell)) << (4 * cell)).sum()
    }
}

fn is_beside(a: usize, b: usize) -> bool {
    (a / 4).abs_diff(b / 4) + (a % 4).abs_diff(b % 4) == 1
}

/// How a formation's drawing lies on the real board: transposed first, and then mirrored.
#[derive(Clone, Copy)]
struct Orientation(u8);

impl Orientation {
    const ALL: [Self; 8] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];
    const TRANSPOSED: u8 = 1;
    const LEFT_IS_RIGHT: u8 = 2;
    const UP_IS_DOWN: u8 = 4;

    fn is(self, change: u8) -> bool {
        self.0 & change != 0
    }

    /// The real cell for one of the drawing.
    fn cell(self, cell: usize) -> usize {
        let (row, column) = if self.is(Self::TRANSPOSED) { (cell % 4, cell / 4) } else { (cell / 4, cell % 4) };
        let mirrored = |place: usize, change| if self.is(change) { 3 - place } else { place };
        4 * mirrored(row, Self::UP_IS_DOWN) + mirrored(column, Self::LEFT_IS_RIGHT)
    }

    /// The real direction for one of the drawing.
    fn direction(self, direction: Direction) -> Direction {
        let is_vertical = direction.is_vertical() != self.is(Self::TRANSPOSED);
        let mirror = if is_vertical { Self::UP_IS_DOWN } else { Self::LEFT_IS_RIGHT };
        let sides = if is_vertical { [Direction::Up, Direction::Down] } else { [Direction::Left, Direction::Right] };
        sides[direction.side() ^ usize::from(self.is(mirror))]
    }
}
