//! Evaluations that are any function of a board, with `f64` values, and their kernels.

mod batched;
#[cfg(target_arch = "x86_64")]
mod quick;

use std::cell::Cell;

use self::batched::Batched;
use super::{Evaluator, KernelChoice, KernelTask, MAX_DEPTH, NibbleTask, Plain, Real, Tracer, Units};
use crate::game::Board;

/// What a board is worth; higher is better. NaN says that the function fails on that board.
///
/// All its forms must give the same value for the same board, or a game would depend on the kernel.
pub trait Function: Send + Sync {
    /// Any board, up to the 131072 tile.
    fn value(&self, board: Board) -> f64;

    /// Many boards of nibbles, as [`Board::from_nibbles`] reads them. The slices are equally long.
    fn values(&self, boards: &[u64], values: &mut [f64]) {
        for (value, &board) in values.iter_mut().zip(boards) {
            *value = self.value(Board::from_nibbles(board));
        }
    }

    /// Whether a board costs so little that a search does best to ask for four slides at once, legal or not.
    fn is_quick(&self) -> bool {
        false
    }

    /// Whether values are points still to come, so that a search adds the points scored on the way.
    fn adds_points(&self) -> bool {
        false
    }

    /// The board to show to the user when the value of `board` is NaN.
    fn failing_board(&self, board: Board) -> Board {
        board
    }
}

/// The first board on which a function has failed in this search.
#[derive(Default)]
struct Fault(Cell<Option<Board>>);

impl Fault {
    /// A function's answer as a value of the search. A failure counts as 0, so that the search ends as usual.
    #[inline(always)]
    fn check(&self, answer: f64, board: Board) -> Real {
        if answer.abs() <= Real::LIMIT { Real(answer) } else { self.unusual(answer, board) }
    }

    #[cold]
    fn unusual(&self, answer: f64, board: Board) -> Real {
        if !answer.is_nan() {
            return Real(Real::LIMIT.copysign(answer));
        }
        self.0.set(self.0.get().or(Some(board)));
        Real(0.0)
    }
}

impl Evaluator for dyn Function {
    type Value = Real;

    fn units(&self) -> Units {
        Units { scale: 1.0, range: None, largest_gap: Real::LIMIT, largest_death: None }
    }

    fn with_kernel<T: KernelTask<Real>>(&self, board: Board, task: T) -> (T::Output, Option<Board>) {
        let Some(nibbles) = board.as_nibbles(MAX_DEPTH.into()) else {
            return self.with_plain_kernel(board, None, task);
        };
        let fault = &Fault::default();
        let failed = || fault.0.get().map(|board| self.failing_board(board));
        #[cfg(target_arch = "x86_64")]
        if let Some(kernel) = quick::Quick::new(self, fault) {
            return (task.run(kernel, nibbles), failed());
        }
        (task.run(Batched::new(self, fault), nibbles), failed())
    }
}

impl KernelChoice for dyn Function {
    fn with_nibble_kernel(&self, task: impl NibbleTask<Real>) -> Option<Board> {
        let fault = &Fault::default();
        let failed = || fault.0.get().map(|board| self.failing_board(board));
        #[cfg(target_arch = "x86_64")]
        if let Some(kernel) = quick::Quick::new(self, fault) {
            task.run(kernel);
            return failed();
        }
        task.run(Batched::new(self, fault));
        failed()
    }

    fn with_plain_kernel<T: KernelTask<Real>>(
        &self,
        board: Board,
        tracer: Option<&dyn Tracer<Real>>,
        task: T,
    ) -> (T::Output, Option<Board>) {
        let fault = &Fault::default();
        let evaluate = |board| fault.check(self.value(board), board);
        let output = task.run(Plain { adds_points: self.adds_points(), tracer, ..Plain::new(&evaluate) }, board);
        (output, fault.0.get().map(|board| self.failing_board(board)))
    }
}

#[cfg(test)]
pub mod tests;
