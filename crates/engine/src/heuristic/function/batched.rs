//! The kernel for any function. A call may be dear, so each one takes all the legal slides that are in sight.

use super::{Fault, Function};
use crate::game::{Board, Direction, Spawn, Spawns, nibbles};
use crate::heuristic::{Kernel, Real, Value};

#[derive(Clone, Copy)]
pub struct Batched<'a> {
    function: &'a dyn Function,
    adds_points: bool,
    fault: &'a Fault,
}

/// Up to `N` legal slides that wait for their values.
struct Batch<const N: usize> {
    boards: [u64; N],
    points: [u32; N],
    /// Which answer each one competes for.
    answers: [u8; N],
    count: usize,
}

impl<const N: usize> Batch<N> {
    fn new() -> Self {
        Self { boards: [0; N], points: [0; N], answers: [0; N], count: 0 }
    }

    /// Gives the board after the slide, and keeps it if the slide is legal.
    #[inline(always)]
    fn slide(&mut self, board: u64, direction: Direction, answer: usize) -> u64 {
        let (after, points) = nibbles::slide(board, direction);
        self.boards[self.count] = after;
        self.points[self.count] = points;
        self.answers[self.count] = answer as u8;
        self.count += usize::from(after != board);
        after
    }
}

impl<'a> Batched<'a> {
    pub(super) fn new(function: &'a dyn Function, fault: &'a Fault) -> Self {
        Self { function, adds_points: function.adds_points(), fault }
    }

    /// Raises each answer to the best of its slides.
    #[inline(always)]
    fn evaluate_all<const N: usize>(self, batch: &Batch<N>, answers: &mut [Real]) {
        let mut values = [0.0; N];
        if batch.count > 0 {
            self.function.values(&batch.boards[..batch.count], &mut values[..batch.count]);
        }
        for (index, &value) in values[..batch.count].iter().enumerate() {
            let value = self.fault.check(value, Board::from_nibbles(batch.boards[index]));
            let points = if self.adds_points { batch.points[index] } else { 0 };
            let answer = &mut answers[usize::from(batch.answers[index])];
            *answer = (*answer).max(value + Real(points.into()));
        }
    }

    /// By cell, and for a 2 and a 4 there, the best evaluation among the slides in `directions`.
    #[inline(never)]
    fn best_slides(self, board: u64, directions: &[Direction], cells: Spawns) -> [[Real; 2]; 16] {
        let mut batch = Batch::<128>::new();
        for two in cells.twos() {
            for &direction in directions {
                batch.slide(board | two.bit(), direction, 2 * two.cell());
                batch.slide(board | two.as_four().bit(), direction, 2 * two.cell() + 1);
            }
        }
        let mut best = [[Real::ILLEGAL; 2]; 16];
        self.evaluate_all(&batch, best.as_flattened_mut());
        best
    }
}

impl Kernel for Batched<'_> {
    type Position = u64;
    type Value = Real;

    fn evaluate(self, board: u64) -> Real {
        let mut value = [0.0];
        self.function.values(&[board], &mut value);
        self.fault.check(value[0], Board::from_nibbles(board))
    }

    #[inline(never)]
    fn slides(self, board: u64) -> ([u64; 4], [Real; 4]) {
        let mut batch = Batch::<4>::new();
        let after = Direction::ALL.map(|direction| batch.slide(board, direction, direction as usize));
        let mut evaluations = [Real::ILLEGAL; 4];
        self.evaluate_all(&batch, &mut evaluations);
        (after, evaluations)
    }

    fn replies(self, board: u64, vertical: bool, cells: Spawns, mut each: impl FnMut(Spawn, [Real; 2])) {
        let best = self.best_slides(board, &Direction::along(vertical), cells);
        cells.twos().for_each(|two| each(two, best[two.cell()]));
    }

    fn best_replies(self, board: u64, mut each: impl FnMut(Spawn, [Real; 2])) {
        let cells = Spawns::on_empty(board);
        let best = self.best_slides(board, &Direction::ALL, cells);
        cells.twos().for_each(|two| each(two, best[two.cell()]));
    }

    fn points(self, board: u64, direction: Direction) -> Real {
        if self.adds_points { Real(nibbles::slide(board, direction).1.into()) } else { Real::ZERO }
    }
}
