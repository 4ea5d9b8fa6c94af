//! A game that a player plays to its end, or to a limit.

use std::collections::VecDeque;

use base::seed::Seed;

use super::Decision;
use crate::game::{Board, Game, Rank, Rules, Spawn};

#[derive(Debug, Clone, Copy, Default)]
pub struct Limits {
    pub moves: Option<u32>,
    /// The game ends as soon as it has this tile.
    pub tile: Option<Rank>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum GameEnd {
    Died,
    ReachedLimit,
    /// The evaluation failed on this board.
    Fault(Board),
}

pub struct Playthrough {
    game: Game,
    pub(super) seed: Seed,
    limits: Limits,
    /// The boards of the last moves, and how many of them are kept.
    recent: VecDeque<Board>,
    rewind: usize,
    nodes: u64,
    ending: Option<GameEnd>,
    /// By direction, for a player that has several games at once: the spawn that was last found worst after it.
    pub(super) killers: [Spawn; 4],
}

impl Playthrough {
    /// From `start`, or else from two tiles. It keeps the boards of the last `rewind` moves.
    pub fn new(rules: Rules, seed: Seed, start: Option<Board>, limits: Limits, rewind: u32) -> Self {
        let game = Game::begin(rules, start, seed);
        let mut playthrough = Self {
            game,
            seed,
            limits,
            recent: VecDeque::new(),
            rewind: rewind as usize,
            nodes: 0,
            ending: None,
            killers: Default::default(),
        };
        playthrough.check_limits();
        playthrough
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    pub fn ending(&self) -> Option<GameEnd> {
        self.ending
    }

    pub fn any_has_ended(games: &[Self]) -> bool {
        games.iter().any(|game| game.ending.is_some())
    }

    /// The earliest of the boards that are kept.
    pub fn rewound(&self) -> Option<Board> {
        self.recent.front().copied()
    }

    pub fn follow(&mut self, decision: Decision) {
        match (decision.fault, decision.direction) {
            (Some(board), _) => self.ending = Some(GameEnd::Fault(board)),
            (None, None) => self.ending = Some(GameEnd::Died),
            (None, Some(direction)) => {
                let (after, _) = self.game.board().slide(direction).expect("a player chooses only legal moves");
                self.slide_to(after, decision.nodes);
            }
        }
    }

    /// As [`Game::pass`].
    pub fn pass(&mut self) {
        self.game.pass();
    }

    /// Makes the move whose slide gives `after`.
    #[inline(always)]
    pub(super) fn slide_to(&mut self, after: Board, nodes: u64) {
        if self.rewind > 0 {
            if self.recent.len() == self.rewind {
                self.recent.pop_front();
            }
            self.recent.push_back(self.game.board());
        }
        self.game.slide_to(after);
        self.nodes += nodes;
        self.check_limits();
    }

    #[inline(always)]
    fn check_limits(&mut self) {
        let has_tile = self.limits.tile.is_some_and(|rank| self.game.board().top_rank() >= rank);
        if has_tile || self.limits.moves == Some(self.game.moves()) {
            self.ending = Some(GameEnd::ReachedLimit);
        }
    }
}
