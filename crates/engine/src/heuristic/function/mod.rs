//! Evaluations that are any function of a board, with `f64` values, and their kernels.

mod batched;
#[cfg(target_arch = "x86_64")]
mod quick;

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use self::batched::Batched;
use super::{
    Evaluator, KernelChoice, KernelTask, MAX_DEPTH, MOST_BOARDS, NibbleTask, OnNibbles, Plain, Real, SizedTerms,
    Tabled, Tracer, Units, with_packed_kernel,
};
use crate::game::Board;
use crate::game::nibbles::LINES;

/// What a board is worth; higher is better. NaN says that the function fails on that board.
///
/// All its forms must give the same value for the same board, or a game would depend on the kernel.
pub trait Function: Send + Sync {
    /// Any board of the size that it was made for.
    fn value(&self, board: Board) -> f64;

    /// Many boards of nibbles, as [`Board::from_nibbles`] reads them. The slices are equally long.
    fn values(&self, boards: &[u64], values: &mut [f64]) {
        for (value, &board) in values.iter_mut().zip(boards) {
            *value = self.value(Board::from_nibbles(board));
        }
    }

    /// The same for boards that need not fit into nibbles.
    fn values_of_any(&self, boards: &[Board], values: &mut [f64]) {
        values.iter_mut().zip(boards).for_each(|(value, &board)| *value = self.value(board));
    }

    /// Whether a board costs so little that a search does best to ask for four slides at once, legal or not.
    fn is_quick(&self) -> bool {
        false
    }

    /// For a function that is only a sum over the rows and the columns, and that never fails.
    fn line_tables(&self) -> Option<&LineTables> {
        None
    }

    /// For a function that is just the built-in terms on another size, which know a quicker way through a search.
    fn sized_terms(&self) -> Option<&SizedTerms> {
        None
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

/// The value of each board, by the quickest way that they all allow.
pub fn values_of_many(function: &dyn Function, boards: &[Board]) -> Vec<f64> {
    let mut values = vec![0.0; boards.len()];
    match boards.iter().map(|board| board.as_nibbles(0)).collect::<Option<Vec<u64>>>() {
        Some(nibbles) => function.values(&nibbles, &mut values),
        None => function.values_of_any(boards, &mut values),
    }
    values
}

/// With these, a function gets the kernel of the built-in terms.
///
/// Its value must be the sum of a board's entries in their order, and then `corner` if a largest tile is in a corner.
pub struct LineTables {
    /// For the rows and then the columns: the bits of each line's value, by its slot.
    /// An entry may be NaN until [`Function::value`] has seen a board with that line.
    pub lines: [Arc<[AtomicU64; LINES]>; 8],
    pub corner: f64,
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
        with_fastest_kernel(self, OnNibbles(task, nibbles))
    }
}

#[inline(always)]
fn with_fastest_kernel<T: NibbleTask<Real>>(function: &dyn Function, task: T) -> (T::Output, Option<Board>) {
    if let Some(tables) = function.line_tables() {
        return (with_packed_kernel(Tabled { function, tables }, task), None);
    }
    let fault = &Fault::default();
    let failed = || fault.0.get().map(|board| function.failing_board(board));
    #[cfg(target_arch = "x86_64")]
    if let Some(kernel) = quick::Quick::new(function, fault) {
        return (task.run(kernel), failed());
    }
    (task.run(Batched::new(function, fault)), failed())
}

impl KernelChoice for dyn Function {
    fn with_nibble_kernel(&self, task: impl NibbleTask<Real>) -> Option<Board> {
        with_fastest_kernel(self, task).1
    }

    fn with_plain_kernel<T: KernelTask<Real>>(
        &self,
        board: Board,
        tracer: Option<&dyn Tracer<Real>>,
        task: T,
    ) -> (T::Output, Option<Board>) {
        let fault = &Fault::default();
        let answers = RefCell::new([0.0; MOST_BOARDS]);
        let evaluate = |boards: &[Board], values: &mut [Real]| {
            let answers = &mut answers.borrow_mut()[..boards.len()];
            self.values_of_any(boards, answers);
            for ((value, &answer), &board) in values.iter_mut().zip(&*answers).zip(boards) {
                *value = fault.check(answer, board);
            }
        };
        let (adds_points, lists_successors) = (self.adds_points(), self.line_tables().is_some());
        let output = task.run(
            Plain { evaluate: &evaluate, adds_points, lists_successors, sized_terms: self.sized_terms(), tracer },
            board,
        );
        (output, fault.0.get().map(|board| self.failing_board(board)))
    }
}

#[cfg(test)]
pub mod tests;
