//! What every tree search shares: the kernel, the table, and the count of nodes that ends a search in time.

use std::time::Instant;

use super::table::{Stamp, Table};
use crate::cancel::Cancel;
use crate::game::{Board, Direction, Spawn};
use crate::heuristic::{Evaluator, ILLEGAL, Kernel, MAX_DEPTH, Position, Value};

/// Above every value, as `-INFINITE` is below.
pub const INFINITE: Value = -ILLEGAL;

/// Nodes between two looks at the clock: some microseconds.
const CHECK_EVERY: u64 = 4096;

/// A way to search a tree. In all of them `left` is the number of the player's moves still to be searched.
pub trait Method: Copy + Send + Sync + 'static {
    /// Whether an adversary places every tile, and so may leave no move that lives.
    const ADVERSARIAL: bool;
    /// Whether a value depends on the way to its board, so that one depth's table is no use to the next.
    const PATH_DEPENDENT: bool = false;

    /// The value of a board after a slide, without its own share of the path. `left` is at least 1.
    /// An answer at or below `floor` need only be an upper bound.
    fn value<K: Kernel>(self, search: &mut Search<K>, after: K::Position, left: u8, floor: Value) -> Value;

    /// How deep it is worth going under a node or time budget.
    fn depth_limit(self, _board: Board) -> u8 {
        MAX_DEPTH
    }

    /// Whether the tree grows so slowly that deepening step by step would cost more than the last step does.
    fn is_narrow(self, _evaluator: &Evaluator) -> bool {
        false
    }
}

/// By `left`, the spawn that was last found worst.
pub type Killers = [Spawn; 64];

pub struct Search<'a, K> {
    pub kernel: K,
    pub evaluator: &'a Evaluator,
    pub table: &'a Table,
    pub stamp: Stamp,
    pub killers: &'a mut Killers,
    /// Where this thread begins among spawns, so that threads work on different parts of the tree.
    pub first_spawn: Spawn,
    pub meter: Meter<'a>,
}

pub struct Meter<'a> {
    pub nodes: u64,
    next_check: u64,
    node_limit: u64,
    deadline: Option<Instant>,
    cancel: &'a Cancel,
    /// Once set, values are meaningless and the search only unwinds.
    pub stopped: bool,
}

impl<'a> Meter<'a> {
    #[inline]
    pub fn new(node_limit: u64, deadline: Option<Instant>, cancel: &'a Cancel) -> Self {
        Self { nodes: 0, next_check: node_limit.min(CHECK_EVERY), node_limit, deadline, cancel, stopped: false }
    }

    #[inline(always)]
    pub fn must_stop(&mut self) -> bool {
        self.nodes >= self.next_check && self.check()
    }

    #[cold]
    fn check(&mut self) -> bool {
        let late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        self.stopped = self.stopped || late || self.nodes >= self.node_limit || self.cancel.requested();
        self.next_check = if self.stopped { 0 } else { self.node_limit.min(self.nodes + CHECK_EVERY) };
        self.stopped
    }

    /// Lets the search go on, even if it has stopped, until it has tried this many nodes in all.
    pub fn set_node_limit(&mut self, node_limit: u64) {
        *self = Self { nodes: self.nodes, ..Self::new(node_limit, self.deadline, self.cancel) };
    }
}

/// The four slides of a board, by direction.
pub struct Moves<P> {
    after: [P; 4],
    evaluations: [Value; 4],
}

#[derive(Clone, Copy)]
pub struct Move<P> {
    pub direction: Direction,
    pub after: P,
    pub evaluation: Value,
}

impl<P: Copy> Moves<P> {
    #[inline(always)]
    fn get(&self, index: usize) -> Move<P> {
        Move { direction: Direction::ALL[index], after: self.after[index], evaluation: self.evaluations[index] }
    }

    #[inline(always)]
    pub fn legal(&self) -> impl Iterator<Item = Move<P>> {
        (0..4).map(|index| self.get(index)).filter(|slide| slide.evaluation != ILLEGAL)
    }

    #[inline(always)]
    pub fn best_evaluation(&self) -> Value {
        self.evaluations.into_iter().fold(ILLEGAL, Value::max)
    }

    /// The legal moves, the one that looks best first.
    #[inline(always)]
    pub fn best_first(&self) -> impl Iterator<Item = Move<P>> {
        let [a, b, c, d] = keys(self.evaluations);
        let sorted = |x: Value, y: Value| (x.max(y), x.min(y));
        let ((a, b), (c, d)) = (sorted(a, b), sorted(c, d));
        let ((a, c), (b, d)) = (sorted(a, c), sorted(b, d));
        let (b, c) = sorted(b, c);
        [a, b, c, d].into_iter().take_while(|&key| key >> 2 != ILLEGAL).map(|key| self.get(!key as usize & 3))
    }
}

/// Evaluations with their direction in the low bits: they sort without branches, and ties go to the first direction.
#[inline(always)]
fn keys([up, down, left, right]: [Value; 4]) -> [Value; 4] {
    [up << 2 | 3, down << 2 | 2, left << 2 | 1, right << 2]
}

impl<K: Kernel> Search<'_, K> {
    #[inline(always)]
    pub fn moves(&mut self, position: K::Position) -> Moves<K::Position> {
        self.meter.nodes += 4;
        let (after, evaluations) = self.kernel.slides(position);
        Moves { after, evaluations }
    }

    /// [`Search::moves`] for code that has not entered the kernel.
    pub fn moves_outlined(&mut self, position: K::Position) -> Moves<K::Position> {
        self.kernel.enter(
            #[inline(always)]
            || self.moves(position),
        )
    }

    /// The value of a board with one move left, and that move.
    #[inline(always)]
    pub fn last_move(&mut self, position: K::Position) -> (Value, Direction) {
        let [a, b, c, d] = keys(self.moves(position).evaluations);
        let best = a.max(b).max(c.max(d));
        (self.or_dead(best >> 2, position, 1), Direction::ALL[!best as usize & 3])
    }

    /// Gives `each` the 2 of every empty cell, with the values of the best replies to a 2 and to a 4 there.
    #[inline(always)]
    pub fn last_layer(&mut self, after: K::Position, mut each: impl FnMut(Spawn, [Value; 2])) {
        self.replies(
            after,
            #[inline(always)]
            |search, two, one, other| each(two, search.best_of_axes(after, two, one, other)),
        );
    }

    /// Gives `each` the 2 of every empty cell, and for both axes the best evaluations after a 2 and after a 4 there.
    #[inline(always)]
    pub fn replies(&mut self, after: K::Position, mut each: impl FnMut(&Self, Spawn, [Value; 2], [Value; 2])) {
        let (kernel, cells, mut along_rows) = (self.kernel, after.spawns(), [[0; 2]; 16]);
        self.meter.nodes += 8 * u64::from(cells.cells());
        kernel.replies(
            after,
            false,
            cells,
            #[inline(always)]
            |two, values| along_rows[two.cell()] = values,
        );
        kernel.replies(
            after,
            true,
            cells,
            #[inline(always)]
            |two, values| each(self, two, along_rows[two.cell()], values),
        );
    }

    /// The values after a 2 and after a 4 on one cell, from the replies along both axes.
    #[inline(always)]
    pub fn best_of_axes(&self, after: K::Position, two: Spawn, one: [Value; 2], other: [Value; 2]) -> [Value; 2] {
        let best = [one[0].max(other[0]), one[1].max(other[1])];
        [self.or_dead(best[0], after.with(two), 1), self.or_dead(best[1], after.with(two.as_four()), 1)]
    }

    /// The best of a board's moves, each with its share of the path and then searched by `below`.
    /// `below` is also told the least that it must reach to matter.
    #[inline(always)]
    pub fn best_move(
        &mut self,
        position: K::Position,
        left: u8,
        floor: Value,
        mut below: impl FnMut(&mut Self, K::Position, Value) -> Value,
    ) -> Value {
        if left == 1 {
            return self.last_move(position).0;
        }
        let mut best = ILLEGAL;
        for slide in self.moves(position).best_first() {
            let path = self.evaluator.on_path(slide.evaluation, left - 1);
            best = best.max(path + below(self, slide.after, floor.max(best) - path));
        }
        self.or_dead(best, position, left)
    }

    /// `best`, unless no move was found: then the value of dying here.
    #[inline(always)]
    pub fn or_dead(&self, best: Value, position: K::Position, left: u8) -> Value {
        if best == ILLEGAL { dead(self.kernel, self.evaluator, position, left) } else { best }
    }
}

#[cold]
#[inline(never)]
fn dead<K: Kernel>(kernel: K, evaluator: &Evaluator, position: K::Position, left: u8) -> Value {
    evaluator.dead(kernel.evaluate(position), left)
}

/// Lowers `worst` to the values after a 2 and a 4 on one cell, and notes the spawn that does it.
#[inline(always)]
pub fn keep_worst(worst: &mut Value, culprit: &mut Spawn, two: Spawn, values: [Value; 2]) {
    let (spawn, value) = (two.as_four_if(values[1] < values[0]), values[0].min(values[1]));
    *culprit = std::hint::select_unpredictable(value < *worst, spawn, *culprit);
    *worst = value.min(*worst);
}
