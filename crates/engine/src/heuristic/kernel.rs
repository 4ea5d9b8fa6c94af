//! What a search needs of a board. Searches are written once against this, so every kernel plays the same moves.

use std::ops::RangeInclusive;

use super::{Successors, Value, Worst};
use crate::game::{Board, Direction, Odds, Spawn, Spawns};

/// A kind of evaluation, as a search sees it.
pub trait Evaluator: Send + Sync {
    type Value: Value;

    fn units(&self) -> Units;

    /// Runs `task` with the fastest kernel that can search from `board`. Also gives a board on which it failed.
    fn with_kernel<T: KernelTask<Self::Value>>(&self, board: Board, task: T) -> (T::Output, Option<Board>);
}

/// An evaluator that also runs a task with a kernel of a certain sort.
pub trait KernelChoice: Evaluator {
    /// With the plain kernel, which is the only one that can be traced.
    fn with_plain_kernel<T: KernelTask<Self::Value>>(
        &self,
        board: Board,
        tracer: Option<&dyn Tracer<Self::Value>>,
        task: T,
    ) -> (T::Output, Option<Board>);

    /// With the fastest kernel for boards of nibbles.
    fn with_nibble_kernel(&self, task: impl NibbleTask<Self::Value>) -> Option<Board>;
}

pub trait NibbleTask<V> {
    type Output;

    fn run(self, kernel: impl Kernel<Position = u64, Value = V>) -> Self::Output;
}

/// A [`KernelTask`] with its board of nibbles.
pub struct OnNibbles<T>(pub T, pub u64);

impl<V, T: KernelTask<V>> NibbleTask<V> for OnNibbles<T> {
    type Output = T::Output;

    #[inline(always)]
    fn run(self, kernel: impl Kernel<Position = u64, Value = V>) -> T::Output {
        self.0.run(kernel, self.1)
    }
}

/// Work that can be done with any kernel. It is compiled once for each.
pub trait KernelTask<V> {
    type Output;

    fn run<K: Kernel<Value = V>>(self, kernel: K, position: K::Position) -> Self::Output;
}

/// Follows a search through its tree. `window` is α and β for the value below a node, and `nodes` the count so far.
pub trait Tracer<V> {
    /// `path` is what the move adds to the value below it.
    fn enter_move(&self, direction: Direction, path: V, window: [V; 2], nodes: u64);
    fn enter_spawn(&self, board: Board, window: [V; 2], nodes: u64);
    fn leave(&self, value: V, nodes: u64);
    /// A move with nothing below it.
    fn leaf(&self, direction: Direction, value: V, nodes: u64);
}

/// The size of an evaluator's values.
pub struct Units {
    /// Its own units in one of the user's. The other fields are in its own.
    pub scale: f64,
    /// Where every evaluation lies, if that is known.
    pub range: Option<RangeInclusive<f64>>,
    /// A difference that no two boards exceed.
    pub largest_gap: f64,
    /// A cost that is far above any board, if one is known.
    pub largest_death: Option<f64>,
}

pub trait Position: Copy + Default {
    fn board(self) -> Board;
    fn spawns(self) -> Spawns;
    fn with(self, spawn: Spawn) -> Self;
}

pub trait Kernel: Copy {
    type Position: Position;
    type Value: Value;

    /// Runs `work` with this kernel's instructions. Each function of a search that is not inlined must enter it.
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        outlined(work)
    }

    fn evaluate(self, position: Self::Position) -> Self::Value;

    /// By direction: the board after each slide, and its evaluation, which is [`Value::ILLEGAL`] if no tile moves.
    fn slides(self, position: Self::Position) -> ([Self::Position; 4], [Self::Value; 4]);

    /// Gives `each` the 2 of each of `cells`, and for a 2 and for a 4 there the better evaluation of the two slides
    /// along one axis.
    fn replies(
        self,
        position: Self::Position,
        vertical: bool,
        cells: Spawns,
        each: impl FnMut(Spawn, [Self::Value; 2]),
    );

    /// [`Kernel::replies`] for every empty cell, and the better of both axes.
    #[inline(always)]
    fn best_replies(self, position: Self::Position, mut each: impl FnMut(Spawn, [Self::Value; 2])) {
        let cells = position.spawns();
        let mut along_rows = [[Self::Value::ZERO; 2]; 32];
        self.replies(
            position,
            false,
            cells,
            #[inline(always)]
            |two, values| along_rows[two.place()] = values,
        );
        self.replies(
            position,
            true,
            cells,
            #[inline(always)]
            |two, values| each(two, better_of(along_rows[two.place()], values)),
        );
    }

    /// [`Kernel::slides`] of many boards, each given with its place in the list.
    #[inline(always)]
    fn slides_of_all(
        self,
        boards: &[Self::Position],
        mut each: impl FnMut(usize, [Self::Position; 4], [Self::Value; 4]),
    ) {
        for (index, &board) in boards.iter().enumerate() {
            let (after, evaluations) = self.slides(board);
            each(index, after, evaluations);
        }
    }

    /// Folds the [`Kernel::best_replies`] of each board into its entry of `results`. A board without a reply is worth
    /// what `dead` says.
    #[inline(always)]
    fn fold_best_replies<A: Copy>(
        self,
        boards: &[Self::Position],
        results: &mut [A],
        dead: impl Fn(Self::Position) -> Self::Value + Copy,
        step: impl Fn(A, Spawn, [Self::Value; 2]) -> A + Copy,
    ) {
        for (&board, result) in boards.iter().zip(results) {
            let or_dead = |best, spawn| if best == Value::ILLEGAL { dead(board.with(spawn)) } else { best };
            self.best_replies(board, |two, [after_two, after_four]| {
                *result = step(*result, two, [or_dead(after_two, two), or_dead(after_four, two.as_four())]);
            });
        }
    }

    /// For each board, the first of the spawns whose best reply is worst.
    #[inline(always)]
    fn worst_replies(
        self,
        boards: &[Self::Position],
        results: &mut [Worst<Self::Value>],
        dead: impl Fn(Self::Position) -> Self::Value + Copy,
    ) {
        results[..boards.len()].fill(Worst::none_yet());
        self.fold_best_replies(
            boards,
            results,
            dead,
            #[inline(always)]
            |mut worst, two, replies| {
                worst.lower(two, replies);
                worst
            },
        );
    }

    /// For each board, the sum of the best replies to all spawns, each times its weight.
    #[inline(always)]
    fn sum_replies(
        self,
        boards: &[Self::Position],
        sums: &mut [Self::Value],
        odds: Odds,
        dead: impl Fn(Self::Position) -> Self::Value + Copy,
    ) {
        sums[..boards.len()].fill(Value::ZERO);
        self.fold_best_replies(boards, sums, dead, |sum, _, replies| sum + weighted(replies, odds));
    }

    /// Whether searches take their last two moves through [`Kernel::successors`]. Points are lost that way.
    /// It changes the count of nodes, so all kernels of one evaluation must give the same answer.
    fn lists_successors(self) -> bool {
        false
    }

    /// Fills in an empty list. Every kernel numbers them alike, as their order decides what the table forgets.
    fn successors(self, position: Self::Position, successors: &mut Successors<Self>) {
        successors.fill_plainly(self, position);
    }

    /// The points of a slide, if the evaluation counts them. The evaluations of slides hold them already.
    #[inline(always)]
    fn points(self, _position: Self::Position, _direction: Direction) -> Self::Value {
        Self::Value::ZERO
    }

    /// As this is `None` for all kernels but the plain one, their searches are compiled without any tracing.
    #[inline(always)]
    fn tracer(&self) -> Option<&dyn Tracer<Self::Value>> {
        None
    }
}

/// For a 2 and for a 4, the better of two replies.
#[inline(always)]
pub fn better_of<V: Value>(one: [V; 2], other: [V; 2]) -> [V; 2] {
    [one[0].max(other[0]), one[1].max(other[1])]
}

/// The values after a 2 and after a 4 on one cell, each times its weight.
#[inline(always)]
pub fn weighted<V: Value>([two, four]: [V; 2], odds: Odds) -> V {
    two.times(odds.of(1).into()) + four.times(odds.of(2).into())
}

#[inline(never)]
fn outlined<R>(work: impl FnOnce() -> R) -> R {
    work()
}

impl Position for Board {
    fn board(self) -> Board {
        self
    }

    fn spawns(self) -> Spawns {
        Board::spawns(self)
    }

    fn with(self, spawn: Spawn) -> Board {
        Board::with(self, spawn)
    }
}

/// A board of nibbles.
impl Position for u64 {
    #[inline(always)]
    fn board(self) -> Board {
        Board::from_nibbles(self)
    }

    #[inline(always)]
    fn spawns(self) -> Spawns {
        Spawns::on_empty(self)
    }

    #[inline(always)]
    fn with(self, spawn: Spawn) -> u64 {
        self | spawn.bit()
    }
}
