//! What `tune2048.gym` is made of: many games that each make one move at a call.
//!
//! Results cross as byte arrays, which numpy takes over without a copy.

use base::error::{Error, Result};
use base::rules::{NamedRules, Rules};
use base::seed::Seed;
use base::units;
use engine::game::{Board, Direction, Game, Rank, nibbles, tile_value};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use super::errors::Raised;

/// 1 for each direction that moves a tile.
type Mask = [u8; 4];

#[pyclass]
pub struct Games {
    rules: Rules,
    most_idle_moves: u32,
    seats: Vec<Seat>,
}

struct Seat {
    game: Game,
    seed: Seed,
    mask: Mask,
    score: u32,
    reward: u32,
    /// In a row.
    idle_moves: u32,
}

impl Seat {
    fn new(rules: Rules, start: Option<Board>, seed: Seed) -> Self {
        let game = Game::begin(rules, start, seed);
        Self { mask: mask_of(game.board()), game, seed, score: 0, reward: 0, idle_moves: 0 }
    }

    /// Each game's seed comes from that of the one before.
    fn next_seed(&self) -> Seed {
        self.seed.child(0)
    }

    #[inline]
    fn play(&mut self, direction: Direction) {
        let points = self.game.play_for_points(direction);
        self.reward = points.unwrap_or(0);
        self.score += self.reward;
        self.idle_moves = if points.is_some() { 0 } else { self.idle_moves.saturating_add(1) };
        self.mask = mask_of(self.game.board());
    }

    fn is_lost(&self) -> bool {
        self.mask == [0; 4]
    }
}

#[inline]
fn mask_of(board: Board) -> Mask {
    match board.as_nibbles(0) {
        Some(bits) => nibbles::slide_all(nibbles::tables(), bits).map(|(after, _)| u8::from(after != bits)),
        None => Direction::ALL.map(|direction| u8::from(board.slide(direction).is_some())),
    }
}

#[pymethods]
impl Games {
    #[new]
    fn new(count: usize, size: Option<&str>, fours: Option<&str>, most_idle_moves: u32) -> Result<Self, Raised> {
        let rules = NamedRules::parse(size, fours)?.over(Rules::USUAL);
        Ok(Self { rules, most_idle_moves, seats: (0..count).map(|_| Seat::new(rules, None, Seed(0))).collect() })
    }

    /// The rows, the columns, and the exponent of the largest tile.
    fn shape(&self) -> (usize, usize, Rank) {
        (self.rules.size.rows(), self.rules.size.columns(), self.rules.size.top_rank())
    }

    /// Begins a new game at each of these places, with its seed or else the next one.
    fn begin(&mut self, places: Vec<(usize, Option<String>)>, rows: Option<Vec<Vec<f64>>>) -> Result<(), Raised> {
        let start = rows.map(|rows| super::boards::of_rows(&rows, Some(self.rules.size))).transpose()?;
        if start.is_some_and(|board| mask_of(board) == [0; 4]) {
            return Err(Error::input("no move is possible on this board")
                .help("give it a tile, and room to move")
                .into());
        }
        for (place, seed) in places {
            let seat = self.seats.get_mut(place).ok_or_else(|| Error::input(format!("there is no game {place}")))?;
            let seed = seed.map_or(Ok(seat.next_seed()), |seed| units::seed(&seed))?;
            *seat = Seat::new(self.rules, start, seed);
        }
        Ok(())
    }

    /// A move for each game, from 0 to 3. With `restarts`, one that has ended begins anew in place of moving.
    fn step(&mut self, moves: &[u8], restarts: bool) {
        for (seat, &number) in self.seats.iter_mut().zip(moves) {
            if restarts && (seat.is_lost() || seat.idle_moves >= self.most_idle_moves) {
                *seat = Seat::new(self.rules, None, seat.next_seed());
            } else {
                seat.play(Direction::ALL[usize::from(number % 4)]);
            }
        }
    }

    /// A byte a cell.
    fn exponents<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyByteArray>> {
        self.of_cells(py, 1, |rank, cell| cell[0] = rank)
    }

    /// A 32-bit number a cell.
    fn tiles<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyByteArray>> {
        self.of_cells(py, 4, |rank, cell| cell.copy_from_slice(&tile_value(rank).to_ne_bytes()))
    }

    /// For each cell, a byte an exponent.
    fn one_hot<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyByteArray>> {
        self.of_cells(py, usize::from(self.rules.size.top_rank()) + 1, |rank, cell| {
            cell.get_mut(usize::from(rank)).into_iter().for_each(|byte| *byte = 1);
        })
    }

    fn masks<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyByteArray>> {
        self.of_seats(py, |seat| seat.mask)
    }

    /// Rewards as 64-bit floats, scores as 64-bit numbers, and a byte each for lost and for cut off.
    fn results<'py>(&self, py: Python<'py>) -> PyResult<[Bound<'py, PyByteArray>; 4]> {
        Ok([
            self.of_seats(py, |seat| f64::from(seat.reward).to_ne_bytes())?,
            self.of_seats(py, |seat| i64::from(seat.score).to_ne_bytes())?,
            self.of_seats(py, |seat| [u8::from(seat.is_lost())])?,
            self.of_seats(py, |seat| [u8::from(seat.idle_moves >= self.most_idle_moves && !seat.is_lost())])?,
        ])
    }
}

impl Games {
    fn of_seats<'py, const N: usize>(
        &self,
        py: Python<'py>,
        of: impl Fn(&Seat) -> [u8; N],
    ) -> PyResult<Bound<'py, PyByteArray>> {
        PyByteArray::new_with(py, N * self.seats.len(), |bytes| {
            bytes.as_chunks_mut().0.iter_mut().zip(&self.seats).for_each(|(own, seat)| *own = of(seat));
            Ok(())
        })
    }

    /// `write` fills the `width` bytes of one cell, which start as 0.
    #[inline(always)]
    fn of_cells<'py>(
        &self,
        py: Python<'py>,
        width: usize,
        write: impl Fn(Rank, &mut [u8]),
    ) -> PyResult<Bound<'py, PyByteArray>> {
        let board_width = width * self.rules.size.cells();
        PyByteArray::new_with(py, board_width * self.seats.len(), |bytes| {
            for (own, seat) in bytes.chunks_exact_mut(board_width).zip(&self.seats) {
                let board = seat.game.board();
                match board.as_nibbles(0) {
                    Some(bits) => {
                        let own = &mut own[..16 * width];
                        (0..16).for_each(|cell| {
                            write((bits >> (4 * cell)) as Rank & 15, &mut own[cell * width..][..width])
                        });
                    }
                    None => board
                        .cells()
                        .iter()
                        .zip(own.chunks_exact_mut(width))
                        .for_each(|(&rank, cell)| write(rank, cell)),
                }
            }
            Ok(())
        })
    }
}
