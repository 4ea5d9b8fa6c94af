//! The ways to search a tree.

use super::expectimax::Expectimax;
use super::expectiminimax::Expectiminimax;
use super::scoring::Scoring;
use super::search::Search;
use super::textbook::Textbook;
use super::{alphabeta, minimax, worst_tile};
use crate::game::Board;
use crate::heuristic::{Kernel, MAX_DEPTH, Value};

#[derive(Clone, Copy)]
pub enum Algorithm {
    AlphaBeta,
    Textbook(Textbook),
    Minimax,
    WorstTile,
    Expectimax(Expectimax),
    Expectiminimax(Expectiminimax),
}

impl Algorithm {
    /// The value of a board after a slide, without its own share of the path. `left` is at least 1.
    /// An answer at or below `floor` need only be an upper bound.
    #[inline(always)]
    pub fn value<K: Kernel>(&self, search: &mut Search<K>, after: K::Position, left: u8, floor: K::Value) -> K::Value {
        match *self {
            Self::AlphaBeta => alphabeta::adversary(search, after, left, floor, Value::INFINITE),
            Self::Textbook(textbook) => textbook.adversary(search, after, left, floor, Value::INFINITE),
            Self::Minimax => minimax::value(search, after, left),
            Self::WorstTile => worst_tile::value(search, after, left),
            Self::Expectimax(expectimax) => expectimax.value(search, after, left),
            Self::Expectiminimax(expectiminimax) => expectiminimax.value(search, after, left, floor),
        }
    }

    /// Whether an adversary places every tile, and so may leave no move that lives.
    #[inline(always)]
    pub fn is_adversarial(&self) -> bool {
        matches!(self, Self::AlphaBeta | Self::Textbook(_) | Self::Minimax)
    }

    /// Whether a value depends on the way to its board, so that one depth's table is no use to the next.
    #[inline(always)]
    pub fn is_path_dependent(&self) -> bool {
        matches!(self, Self::Expectimax(_) | Self::Expectiminimax(_))
    }

    /// Whether the tree grows so slowly that deepening step by step would cost more than the last step does.
    pub fn is_narrow<V: Value>(&self, scoring: &Scoring<V>) -> bool {
        matches!(self, Self::Expectimax(_)) && scoring.margin(0).is_some()
    }

    /// How deep it is worth going under a node or time budget.
    pub fn depth_limit(&self, board: Board) -> u8 {
        match self {
            Self::Expectimax(expectimax) => expectimax.depth_limit(board),
            _ => MAX_DEPTH,
        }
    }
}
