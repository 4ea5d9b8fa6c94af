//! What every tree search shares. In all of them `left` is the number of the player's moves still to be searched.

use super::meter::Meter;
use super::moves::{Move, Moves};
use super::scoring::Scoring;
use super::transpositions::{Entry, Stamp, Transpositions};
use crate::game::{Direction, Odds, Spawn, Spawns};
use crate::heuristic::{Kernel, Position, Value, Worst};

/// The spawns that were last found worst, each in the place that [`killer_place`] gives.
pub type Killers = [Spawn; 4 * 64];

pub fn no_killers() -> Killers {
    [Spawn::default(); 4 * 64]
}

/// The worst spawn depends much on the slide before it, so each has its own killers.
#[inline(always)]
pub fn killer_place(left: u8, slide: Direction) -> usize {
    4 * (usize::from(left) % 64) + slide as usize
}

pub struct Search<'a, K: Kernel> {
    pub kernel: K,
    pub scoring: &'a Scoring<K::Value>,
    /// The cost of dying, for each move left.
    pub death: K::Value,
    pub table: &'a Transpositions,
    pub stamp: Stamp,
    /// The stamp of values that hold at every depth. It may be that of an earlier move.
    pub lasting: Stamp,
    pub killers: &'a mut Killers,
    /// The slide that led to the board that is searched next.
    pub last_slide: Direction,
    /// Where this thread begins among spawns, so that threads work on different parts of the tree.
    pub first_spawn: Spawn,
    pub meter: Meter<'a>,
}

impl<K: Kernel> Search<'_, K> {
    #[inline(always)]
    pub fn odds(&self) -> Odds {
        self.scoring.odds
    }

    /// The new tiles that can come on a board.
    #[inline(always)]
    pub fn spawns(&self, after: K::Position) -> Spawns {
        after.spawns().possible(self.odds())
    }

    /// The kernels answer for a 2 and for a 4. Where only one of them can come, its value stands for both.
    #[inline(always)]
    pub fn possible(&self, values: [K::Value; 2]) -> [K::Value; 2] {
        match self.odds().only_rank() {
            None => values,
            Some(1) => [values[0]; 2],
            Some(_) => [values[1]; 2],
        }
    }

    /// Whether the last two moves go through [`Kernel::successors`], which always has both tiles.
    #[inline(always)]
    pub fn lists_successors(&self) -> bool {
        self.kernel.lists_successors() && self.odds().only_rank().is_none()
    }

    #[inline(always)]
    pub fn moves(&mut self, position: K::Position) -> Moves<K> {
        self.meter.nodes += 4;
        Moves::new(self.kernel, position)
    }

    /// [`Search::moves`] for code that has not entered the kernel.
    pub fn moves_outlined(&mut self, position: K::Position) -> Moves<K> {
        self.kernel.enter(
            #[inline(always)]
            || self.moves(position),
        )
    }

    /// What a move adds to its line's value, with `left` moves below it.
    #[inline(always)]
    pub fn on_path(&self, slide: Move<K>, left: u8) -> K::Value {
        let share = self.scoring.on_path(slide.evaluation, left);
        if left == 0 { share } else { share + self.kernel.points(slide.before, slide.direction) }
    }

    /// [`Search::on_path`] for a move that is searched next.
    #[inline(always)]
    pub fn descend(&mut self, slide: Move<K>, left: u8) -> K::Value {
        self.last_slide = slide.direction;
        self.on_path(slide, left)
    }

    /// The value of a board with one move left, and that move.
    #[inline(always)]
    pub fn last_move(&mut self, position: K::Position) -> (K::Value, Direction) {
        let (best, direction) = self.moves(position).best();
        self.trace_leaves(position);
        (self.or_dead(best, position, 1), direction)
    }

    /// Gives `each` the 2 of every empty cell, with the values of the best replies to a 2 and to a 4 there.
    #[inline(always)]
    pub fn last_layer(&mut self, after: K::Position, mut each: impl FnMut(Spawn, [K::Value; 2])) {
        self.best_replies(
            after,
            #[inline(always)]
            |search, two, best| {
                let values = search.or_dead_after(after, two, best);
                search.trace_replies(after, two, values);
                each(two, values);
            },
        );
    }

    /// The spawn whose best reply is worst, whether that tile can come or not.
    #[inline(always)]
    pub fn worst_of_last_layer(&mut self, after: K::Position) -> Worst<K::Value> {
        self.meter.nodes += 8 * u64::from(after.spawns().cells());
        let mut worst = [Worst::none_yet()];
        self.kernel.enter(
            #[inline(always)]
            || self.kernel.worst_replies(&[after], &mut worst, |board| self.or_dead(Value::ILLEGAL, board, 1)),
        );
        worst[0]
    }

    /// Gives `each` the 2 of every empty cell, and the best evaluation of a slide after a 2 and after a 4 there.
    #[inline(always)]
    pub fn best_replies(&mut self, after: K::Position, mut each: impl FnMut(&Self, Spawn, [K::Value; 2])) {
        self.meter.nodes += 8 * u64::from(after.spawns().cells());
        self.kernel.best_replies(
            after,
            #[inline(always)]
            |two, best| each(self, two, best),
        );
    }

    /// The best of a board's moves, each with its share of the path and then searched by `below`.
    /// `below` is also told the least that it must reach to matter.
    #[inline(always)]
    pub fn best_move(
        &mut self,
        position: K::Position,
        left: u8,
        floor: K::Value,
        mut below: impl FnMut(&mut Self, K::Position, K::Value) -> K::Value,
    ) -> K::Value {
        if left == 1 {
            return self.last_move(position).0;
        }
        let mut best = K::Value::ILLEGAL;
        for slide in self.moves(position).best_first() {
            let path = self.descend(slide, left - 1);
            let floor_below = floor.max(best).minus_rounded_down(path);
            self.enter_move(slide, path, floor_below, Value::INFINITE);
            let value = below(self, slide.after, floor_below);
            best = best.max(path + self.leave(value));
        }
        self.or_dead(best, position, left)
    }

    /// `best`, unless no move was found: then the value of dying here.
    #[inline(always)]
    pub fn or_dead(&self, best: K::Value, position: K::Position, left: u8) -> K::Value {
        if best == K::Value::ILLEGAL { dead(self.kernel, self.scoring, position, left, self.death) } else { best }
    }

    /// [`Search::or_dead`] for the last replies to a 2 and to a 4 on one cell.
    #[inline(always)]
    pub fn or_dead_after(&self, after: K::Position, two: Spawn, best: [K::Value; 2]) -> [K::Value; 2] {
        self.possible([self.or_dead(best[0], after.with(two), 1), self.or_dead(best[1], after.with(two.as_four()), 1)])
    }

    /// What the table knows of a board after a slide.
    #[inline(always)]
    pub fn recall(&self, after: K::Position) -> Option<Entry<K::Value>> {
        self.table.find(after.board(), self.stamp)
    }

    #[inline(always)]
    pub fn remember(&self, after: K::Position, entry: Entry<K::Value>) {
        if !self.meter.stopped {
            self.table.store(after.board(), self.stamp, entry);
        }
    }
}

#[cold]
#[inline(never)]
pub fn dead<K: Kernel>(
    kernel: K,
    scoring: &Scoring<K::Value>,
    board: K::Position,
    left: u8,
    death: K::Value,
) -> K::Value {
    scoring.dead(kernel.evaluate(board), left, death)
}
