//! The move of alpha-beta at depth 2, on several boards at once: one in each lane.
//!
//! One move is a few short steps that wait for each other. So each step is taken for all lanes before the next:
//!
//! 1. Slide. A move's value is then its share of the path, plus the best reply to the worst spawn.
//! 2. Try one spawn after each move, the killer. That gives a value that the move cannot exceed.
//! 3. Try all spawns after the move whose bound is highest, which makes the bound exact. Repeat until the highest is.

use super::scoring::Scoring;
use super::search::dead;
use super::survival;
use crate::game::{Spawn, Spawns};
use crate::heuristic::{Kernel, Value, Worst};

pub const GAMES: usize = 16;

/// One game's move. All arrays are by direction.
#[derive(Clone, Copy, Default)]
pub struct Lane<V> {
    pub after: [u64; 4],
    evaluations: [V; 4],
    paths: [V; 4],
    /// What each move is worth at most.
    bounds: [V; 4],
    is_exact: [bool; 4],
    pub killers: [Spawn; 4],
    /// The direction with the highest bound.
    pub leader: usize,
    pub nodes: u64,
}

/// Boards that wait for the kernel, each with its lane and direction.
struct Queue {
    boards: [u64; 4 * GAMES],
    owners: [u8; 4 * GAMES],
}

pub struct Lanes<V> {
    pub boards: [u64; GAMES],
    pub lanes: [Lane<V>; GAMES],
    queue: Queue,
}

impl Queue {
    #[inline(always)]
    fn set(&mut self, place: usize, board: u64, lane: usize, direction: usize) {
        self.boards[place % (4 * GAMES)] = board;
        self.owners[place % (4 * GAMES)] = (4 * lane + direction) as u8;
    }

    #[inline(always)]
    fn owner(&self, place: usize) -> (usize, usize) {
        let owner = usize::from(self.owners[place % (4 * GAMES)]);
        (owner / 4 % GAMES, owner % 4)
    }
}

impl<V: Value> Lanes<V> {
    pub fn new() -> Self {
        let queue = Queue { boards: [0; 4 * GAMES], owners: [0; 4 * GAMES] };
        Self { boards: [0; GAMES], lanes: Default::default(), queue }
    }

    /// Finds the leader of the first `count` lanes, whose boards and killers are set.
    #[inline(always)]
    pub fn search<K: Kernel<Position = u64, Value = V>>(&mut self, kernel: K, scoring: &Scoring<V>, count: usize) {
        kernel.enter(
            #[inline(always)]
            || {
                let queued = self.slide(kernel, scoring, count);
                self.try_killers(kernel, scoring, queued);
                let mut queued = 0;
                for lane in 0..count {
                    queued += self.queue_leader(lane, queued);
                }
                while queued > 0 {
                    queued = self.try_all_spawns(kernel, scoring, queued);
                }
            },
        );
    }

    /// Queues the board after each legal move and its killer, and gives their number.
    #[inline(always)]
    fn slide(&mut self, kernel: impl Kernel<Position = u64, Value = V>, scoring: &Scoring<V>, count: usize) -> usize {
        let mut queued = 0;
        kernel.slides_of_all(
            &self.boards[..count],
            #[inline(always)]
            |index, after, evaluations| {
                let lane = &mut self.lanes[index % GAMES];
                *lane = Lane { after, evaluations, bounds: [V::ILLEGAL; 4], is_exact: [true; 4], nodes: 4, ..*lane };
                for direction in 0..4 {
                    lane.paths[direction] = scoring.on_path(evaluations[direction], 1);
                    let killer = Spawns::on_empty(after[direction]).nearest(lane.killers[direction]);
                    self.queue.set(queued, after[direction] | killer.bit(), index, direction);
                    queued += usize::from(evaluations[direction] != V::ILLEGAL);
                }
            },
        );
        queued
    }

    #[inline(always)]
    fn try_killers(&mut self, kernel: impl Kernel<Position = u64, Value = V>, scoring: &Scoring<V>, queued: usize) {
        kernel.slides_of_all(
            &self.queue.boards[..queued],
            #[inline(always)]
            |place, _, [up, down, left, right]| {
                let (lane, direction) = self.queue.owner(place);
                let lane = &mut self.lanes[lane];
                let reply =
                    lane.or_dead(kernel, scoring, up.max(down).max(left.max(right)), || self.queue.boards[place]);
                lane.bounds[direction] = lane.paths[direction] + reply;
                lane.is_exact[direction] = false;
                lane.nodes += 4;
            },
        );
    }

    /// Puts a lane's leader at `place` in the queue, and says how many that adds: none if its bound is exact.
    #[inline(always)]
    fn queue_leader(&mut self, index: usize, place: usize) -> usize {
        let lane = &mut self.lanes[index];
        lane.leader = Value::best(lane.bounds).1;
        self.queue.set(place, lane.after[lane.leader], index, lane.leader);
        usize::from(!lane.is_exact[lane.leader])
    }

    /// Makes the bounds of the queued moves exact, and queues those that have overtaken them.
    #[inline(always)]
    fn try_all_spawns(
        &mut self,
        kernel: impl Kernel<Position = u64, Value = V>,
        scoring: &Scoring<V>,
        queued: usize,
    ) -> usize {
        let mut worst = [Worst::none_yet(); GAMES];
        kernel.worst_replies(&self.queue.boards[..queued], &mut worst, |board| {
            scoring.fixed_death().map_or(V::ILLEGAL, |death| dead(kernel, scoring, board, 1, death))
        });
        let mut queued_again = 0;
        for (place, &worst) in worst[..queued].iter().enumerate() {
            let (index, direction) = self.queue.owner(place);
            let lane = &mut self.lanes[index];
            let worst = if worst.value == V::ILLEGAL { lane.worst_death(kernel, scoring, direction) } else { worst };
            lane.bounds[direction] = lane.paths[direction] + worst.value;
            lane.is_exact[direction] = true;
            lane.killers[direction] = worst.spawn;
            lane.nodes += 8 * u64::from(Spawns::on_empty(lane.after[direction]).cells());
            queued_again += self.queue_leader(index, queued_again);
        }
        queued_again
    }
}

impl<V: Value> Lane<V> {
    #[inline(always)]
    fn or_dead(
        &self,
        kernel: impl Kernel<Position = u64, Value = V>,
        scoring: &Scoring<V>,
        best: V,
        board: impl Fn() -> u64,
    ) -> V {
        if best != V::ILLEGAL {
            return best;
        }
        let at_root = self.evaluations.into_iter().filter(|&evaluation| evaluation != V::ILLEGAL);
        dead(kernel, scoring, board(), 1, scoring.death(at_root))
    }

    /// The worst spawn after a move that can end the game, where the cost of that depends on the lane.
    #[cold]
    fn worst_death(
        &self,
        kernel: impl Kernel<Position = u64, Value = V>,
        scoring: &Scoring<V>,
        direction: usize,
    ) -> Worst<V> {
        let mut worst = Worst::none_yet();
        for spawn in Spawns::on_empty(self.after[direction]) {
            let board = self.after[direction] | spawn.bit();
            let best = V::best(kernel.slides(board).1).0;
            worst.take_if_lower(spawn, self.or_dead(kernel, scoring, best, || board));
        }
        worst
    }

    /// Whether the leader is the move. If not, the game is over, the adversary may force death, or is not believed.
    #[inline(always)]
    pub fn is_decided(&self, scoring: &Scoring<V>) -> bool {
        let has_room = |direction: usize| {
            self.evaluations[direction] != V::ILLEGAL && survival::has_room(self.after[direction], 1)
        };
        let is_believed = |least| self.bounds[self.leader % 4] >= least;
        (has_room(self.leader % 4) || (0..4).any(has_room))
            && scoring.believable(Value::best(self.evaluations).0, 1).is_none_or(is_believed)
    }
}
