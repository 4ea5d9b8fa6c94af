//! Under a node budget the count of nodes decides the move, so every kernel must count as the plain one does.

use std::sync::Arc;

use base::parameter::Values;
use base::rules::Rules;
use base::seed::mix;

use super::algorithm::Algorithm;
use super::expectimax::Expectimax;
use super::expectiminimax::Expectiminimax;
use super::tests::{boards_of, spec};
use super::textbook::Textbook;
use super::tree_player::TreePlayer;
use super::{Budget, Decision, Strategy};
use crate::cancel::Cancel;
use crate::game::Board;
use crate::heuristic::function::tests::TabledLines;
use crate::heuristic::{Evaluator, Function, KernelChoice, KernelTask, Packed, Portable, Terms, Units};
use crate::host::FakeHost;
use crate::network::tests::noisy;

struct OnPlain<E: ?Sized>(Arc<E>);

impl<E: KernelChoice + ?Sized> Evaluator for OnPlain<E> {
    type Value = E::Value;

    fn units(&self) -> Units {
        self.0.units()
    }

    fn with_kernel<T: KernelTask<E::Value>>(&self, board: Board, task: T) -> (T::Output, Option<Board>) {
        self.0.with_plain_kernel(board, None, task)
    }
}

struct OnPortable(Arc<Terms>);

impl Evaluator for OnPortable {
    type Value = i64;

    fn units(&self) -> Units {
        self.0.units()
    }

    fn with_kernel<T: KernelTask<i64>>(&self, board: Board, task: T) -> (T::Output, Option<Board>) {
        (task.run(Packed::new(&*self.0, Portable), board.bits().0), None)
    }
}

/// Its values tie often, and their sums round.
struct Noise {
    is_quick: bool,
}

impl Function for Noise {
    fn value(&self, board: Board) -> f64 {
        0.1 * (mix(1, board.bits().0) >> 58) as f64
    }

    fn is_quick(&self) -> bool {
        self.is_quick
    }
}

/// What every tree search decides on some boards of a game. The budgets reach null windows, and cut searches short.
fn decisions<E: Evaluator + ?Sized>(evaluator: Arc<E>, weights: &Values, boards: &[Board]) -> Vec<Decision> {
    let algorithms = [
        Algorithm::AlphaBeta,
        Algorithm::Textbook(Textbook::Unordered),
        Algorithm::Textbook(Textbook::Oracle),
        Algorithm::Minimax,
        Algorithm::WorstTile,
        Algorithm::Expectimax(Expectimax::new(&Values::default())),
        Algorithm::Expectiminimax(Expectiminimax { layers: 1 }),
    ];
    let mut decisions = Vec::new();
    for algorithm in algorithms {
        for budget in [Budget::Nodes(500), Budget::Nodes(8000)] {
            let mut player =
                TreePlayer::new(algorithm, budget, evaluator.clone(), weights, Rules::USUAL.odds, FakeHost::shared());
            decisions.extend(boards.iter().map(|&board| player.choose(board, &Cancel::default())));
        }
    }
    decisions
}

#[test]
fn every_kernel_counts_the_nodes_of_the_plain_one() {
    let boards: Vec<Board> = boards_of("greedy", 8).into_iter().rev().step_by(9).take(8).collect();
    let mut narrow = spec("alphabeta").weights;
    narrow.set("margin", 30.0);
    for weights in &[spec("alphabeta:weights=alphabeta-2").weights, narrow] {
        let terms = Arc::new(Terms::new(weights));
        let plain = decisions(Arc::new(OnPlain(terms.clone())), weights, &boards);
        assert!(plain[..2 * boards.len()].iter().any(|alphabeta| alphabeta.depth >= 4));
        assert_eq!(decisions(terms.clone(), weights, &boards), plain, "the best kernel of this CPU");
        assert_eq!(decisions(Arc::new(OnPortable(terms)), weights, &boards), plain, "the portable kernel");

        let functions: [Arc<dyn Function>; 4] = [
            Arc::new(Noise { is_quick: true }),
            Arc::new(Noise { is_quick: false }),
            noisy(),
            Arc::new(TabledLines::new()),
        ];
        for (name, function) in ["quick", "batched", "network", "line tables"].into_iter().zip(functions) {
            let plain = decisions(Arc::new(OnPlain(function.clone())), weights, &boards);
            assert_eq!(decisions(function, weights, &boards), plain, "{name}");
        }
    }
}
