//! Alpha-beta at depth 2, where most tuning happens. It plays several games at once.

use std::sync::Arc;

use base::parameter::Values;
use base::seed::Seed;

use super::lanes::{GAMES, Lanes};
use super::scoring::Scoring;
use super::tree_player::TreePlayer;
use super::{Decision, Explanation, Playthrough, Strategy};
use crate::cancel::Cancel;
use crate::game::{Board, Direction, Odds, Spawn};
use crate::heuristic::{Kernel, KernelChoice, MAX_DEPTH, NibbleTask, Value};

pub struct DepthTwo<E: KernelChoice + ?Sized> {
    evaluator: Arc<E>,
    scoring: Scoring<E::Value>,
    /// The same player. It takes the rare boards that need more than the lanes can do, and explains.
    general: TreePlayer<E>,
    /// A move at this depth is too short to be cut off.
    never: Cancel,
    lanes: Box<Lanes<E::Value>>,
    /// For games that are played move by move.
    killers: [Spawn; 4],
}

/// One move in each of the first `count` lanes.
struct Round<'a, V> {
    lanes: &'a mut Lanes<V>,
    scoring: &'a Scoring<V>,
    count: usize,
}

impl<V: Value> NibbleTask<V> for Round<'_, V> {
    type Output = ();

    #[inline(always)]
    fn run(self, kernel: impl Kernel<Position = u64, Value = V>) {
        self.lanes.search(kernel, self.scoring, self.count);
    }
}

impl<E: KernelChoice + ?Sized> DepthTwo<E> {
    pub fn new(evaluator: Arc<E>, weights: &Values, odds: Odds, general: TreePlayer<E>) -> Self {
        let lanes = Box::new(Lanes::new());
        Self {
            scoring: Scoring::new(weights, odds, evaluator.units()),
            evaluator,
            general,
            never: Cancel::default(),
            lanes,
            killers: Default::default(),
        }
    }

    /// The answer is `false` if a 65536 is in sight, which nibbles cannot hold.
    #[inline(always)]
    fn set_lane(&mut self, lane: usize, board: Board, killers: [Spawn; 4]) -> bool {
        let nibbles = board.as_nibbles(MAX_DEPTH.into());
        self.lanes.boards[lane] = nibbles.unwrap_or_default();
        self.lanes.lanes[lane].killers = killers;
        nibbles.is_some()
    }

    /// Gives a board on which the evaluation has failed.
    fn search(&mut self, count: usize) -> Option<Board> {
        self.evaluator.with_nibble_kernel(Round { lanes: &mut self.lanes, scoring: &self.scoring, count })
    }

    /// A fault must end only the game that has met it.
    #[cold]
    fn move_alone(&mut self, game: &mut Playthrough) {
        self.killers = game.killers;
        let decision = self.choose(game.game().board(), &Cancel::default());
        game.killers = self.killers;
        game.follow(decision);
    }

    /// It begins afresh, so that the count of nodes does not depend on the other games.
    #[cold]
    fn choose_in_general(&mut self, board: Board) -> Decision {
        self.general.begin_game(Seed(0));
        self.general.choose(board, &self.never)
    }

    /// One move in each game that goes on.
    #[inline(always)]
    fn play_round(&mut self, games: &mut [Playthrough]) {
        let mut game_of_lane = [0; GAMES];
        let mut count = 0;
        for (index, game) in games.iter_mut().enumerate().filter(|(_, game)| game.ending().is_none()) {
            if self.set_lane(count, game.game().board(), game.killers) {
                game_of_lane[count] = index as u8;
                count += 1;
            } else {
                game.follow(self.choose_in_general(game.game().board()));
            }
        }
        if self.search(count).is_some() {
            return game_of_lane[..count].iter().for_each(|&game| self.move_alone(&mut games[usize::from(game)]));
        }
        for (index, &game) in game_of_lane[..count].iter().enumerate() {
            let game = &mut games[usize::from(game)];
            let lane = &self.lanes.lanes[index];
            game.killers = lane.killers;
            if lane.is_decided(&self.scoring) {
                game.slide_to(Board::from_nibbles(lane.after[lane.leader % 4]), lane.nodes);
            } else {
                let nodes = lane.nodes;
                let decision = self.choose_in_general(game.game().board());
                game.follow(Decision { nodes: nodes + decision.nodes, ..decision });
            }
        }
    }
}

impl<E: KernelChoice + ?Sized> Strategy for DepthTwo<E> {
    fn begin_game(&mut self, _: Seed) {
        self.killers = Default::default();
    }

    fn choose(&mut self, board: Board, _: &Cancel) -> Decision {
        if !self.set_lane(0, board, self.killers) {
            return self.choose_in_general(board);
        }
        if let Some(failed) = self.search(1) {
            return Decision { fault: Some(failed), ..self.choose_in_general(board) };
        }
        let lane = &self.lanes.lanes[0];
        let nodes = lane.nodes;
        self.killers = lane.killers;
        if lane.is_decided(&self.scoring) {
            return Decision { direction: Some(Direction::ALL[lane.leader]), depth: 2, nodes, fault: None };
        }
        let decision = self.choose_in_general(board);
        Decision { nodes: nodes + decision.nodes, ..decision }
    }

    fn explain(&mut self, board: Board, cancel: &Cancel) -> Explanation {
        self.general.explain(board, cancel)
    }

    fn games_at_once(&self) -> usize {
        GAMES
    }

    fn advance(&mut self, games: &mut [Playthrough], moves: u32, _: &Cancel) {
        assert!(games.len() <= GAMES);
        crate::cpu::with_best_instructions(
            #[inline(always)]
            || {
                for _ in 0..moves {
                    self.play_round(games);
                }
            },
        );
    }
}
