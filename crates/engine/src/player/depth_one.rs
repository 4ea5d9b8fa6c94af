//! A network at depth 1. It plays several games in turn, so that it never waits for one's entries.

use std::sync::Arc;

use base::seed::Seed;

use super::{Decision, Explanation, Playthrough, Strategy};
use crate::cancel::Cancel;
use crate::cpu::with_best_instructions;
use crate::game::Board;
use crate::network::{Choices, Network, halved, halved_nibbles};

const GAMES: usize = 2;
const NODES_A_MOVE: u64 = 4;

pub struct DepthOne<S> {
    network: Arc<Network>,
    /// The same player, one move at a time.
    general: S,
    lanes: Box<[Lane; GAMES]>,
}

#[derive(Default)]
struct Lane {
    choices: Choices,
    /// The game's board when the choices were prepared.
    board: Board,
    is_halved: bool,
}

impl Lane {
    #[inline(always)]
    fn prepare(&mut self, network: &Network, board: Board) {
        let seen = match board.bits() {
            (nibbles, 0) => halved_nibbles(nibbles),
            // What cannot be halved into nibbles has sixteen different tiles, and so no move, like the empty board.
            _ => Some(halved(board).bits()).filter(|&(_, high)| high == 0).map_or(0, |(nibbles, _)| nibbles),
        };
        self.board = board;
        self.is_halved = Board::from_nibbles(seen) != board;
        self.choices.prepare(network, seen);
    }

    #[inline(always)]
    fn play(&mut self, network: &Network, game: &mut Playthrough) {
        match self.choices.best(network) {
            Some(slide) if !self.is_halved => game.slide_to(Board::from_nibbles(slide.after), NODES_A_MOVE),
            best => {
                let direction = best.map(|slide| slide.direction());
                game.follow(Decision { direction, depth: 1, nodes: NODES_A_MOVE, fault: None });
            }
        }
        self.prepare(network, game.game().board());
    }
}

impl<S> DepthOne<S> {
    pub fn new(network: Arc<Network>, general: S) -> Self {
        Self { network, general, lanes: Box::default() }
    }
}

impl<S: Strategy> Strategy for DepthOne<S> {
    fn begin_game(&mut self, seed: Seed) {
        self.general.begin_game(seed);
    }

    fn choose(&mut self, board: Board, cancel: &Cancel) -> Decision {
        self.general.choose(board, cancel)
    }

    fn explain(&mut self, board: Board, cancel: &Cancel) -> Explanation {
        self.general.explain(board, cancel)
    }

    fn games_at_once(&self) -> usize {
        GAMES
    }

    fn advance(&mut self, games: &mut [Playthrough], moves: u32, _: &Cancel) {
        let network = &*self.network;
        with_best_instructions(
            #[inline(always)]
            || {
                for (game, lane) in games.iter().zip(self.lanes.iter_mut()) {
                    if lane.board != game.game().board() {
                        lane.prepare(network, game.game().board());
                    }
                }
                for _ in 0..moves {
                    for (game, lane) in games.iter_mut().zip(self.lanes.iter_mut()) {
                        if game.ending().is_none() {
                            lane.play(network, game);
                        }
                    }
                }
            },
        );
    }
}
