//! A network's search, which sees a board with 32768 on it [`halved`].

use base::seed::Seed;

use super::{Decision, Explanation, Strategy};
use crate::cancel::Cancel;
use crate::game::Board;
use crate::network::halved;

/// The root is halved once for the whole search, so that all lines count their points alike.
pub struct Halving<S>(pub S);

impl<S: Strategy> Strategy for Halving<S> {
    fn begin_game(&mut self, seed: Seed) {
        self.0.begin_game(seed);
    }

    fn choose(&mut self, board: Board, cancel: &Cancel) -> Decision {
        self.0.choose(halved(board), cancel)
    }

    fn explain(&mut self, board: Board, cancel: &Cancel) -> Explanation {
        self.0.explain(halved(board), cancel)
    }
}
