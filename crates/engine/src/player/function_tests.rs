//! The searches with evaluations that are functions.

use base::parameter::Values;
use base::rules::Rules;
use proptest::prelude::*;

use super::tests::spec;
use super::{Explanation, PlayerSpec};
use crate::cancel::Cancel;
use crate::game::{Board, Direction, arbitrary, tile_value};
use crate::heuristic::function::tests::{OneByOne, RandomLines};
use crate::heuristic::{Evaluation, Function};
use crate::host::FakeHost;

fn explain(text: &str, weights: &[(&str, f64)], evaluation: &Evaluation, board: Board) -> Explanation {
    let spec = PlayerSpec { weights: weights.iter().copied().collect(), ..spec(text) };
    let mut player = spec.build(evaluation, FakeHost::shared());
    let explanation = player.explain(board, &Cancel::default());
    assert_eq!(player.choose(board, &Cancel::default()).direction, explanation.decision.direction, "{text}");
    explanation
}

/// A search by its definition, with half of each board on the way, and a death of 100.
struct PlainSearch<'a> {
    after_slide: &'a dyn Fn(Board) -> f64,
    adds_points: bool,
}

const WEIGHTS: [(&str, f64); 2] = [("path_weight", 0.5), ("death", 100.0)];

fn worst(after: Board, value: impl Fn(Board) -> f64) -> f64 {
    after.spawns().map(|spawn| value(after.with(spawn))).reduce(f64::min).unwrap_or_else(|| value(after))
}

fn average(after: Board, value: impl Fn(Board) -> f64) -> f64 {
    let cells = f64::from(after.spawns().cells());
    let parts =
        after.spawns().map(|spawn| spawn.weight(Rules::USUAL.odds) as f64 / 10.0 / cells * value(after.with(spawn)));
    parts.reduce(|a, b| a + b).unwrap_or_else(|| value(after))
}

impl PlainSearch<'_> {
    /// By direction. The first `layers` of spawns are averaged.
    fn values(&self, board: Board, depth: u8, layers: u8) -> [Option<f64>; 4] {
        let left = depth - 1;
        let best = |board| {
            let held = 1.0 + 0.5 * f64::from(left - 1);
            let best = self.values(board, left, layers.saturating_sub(1)).into_iter().flatten().reduce(f64::max);
            best.unwrap_or_else(|| held * (self.after_slide)(board) - 100.0 * f64::from(left))
        };
        Direction::ALL.map(|direction| {
            let (after, points) = board.slide(direction)?;
            let points = if self.adds_points { f64::from(points) } else { 0.0 };
            let evaluation = (self.after_slide)(after) + points;
            Some(match (left, layers) {
                (0, _) => evaluation,
                (_, 0) => 0.5 * evaluation + points + worst(after, best),
                _ => 0.5 * evaluation + points + average(after, best),
            })
        })
    }

    fn check(&self, player: &str, depth: u8, layers: u8, evaluation: &Evaluation, board: Board) {
        let found = explain(&format!("{player},depth={depth}"), &WEIGHTS, evaluation, board).values;
        for (found, plain) in found.into_iter().zip(self.values(board, depth, layers)) {
            let close = |(found, plain): (f64, f64)| (found - plain).abs() < 1e-9 * plain.abs().max(100.0);
            assert!(found.zip(plain).map_or(found == plain, close), "{player} {depth}: {found:?} {plain:?}");
        }
    }
}

fn snake(board: Board) -> f64 {
    let order = [15, 14, 13, 12, 8, 9, 10, 11, 7, 6, 5, 4, 0, 1, 2, 3];
    board.ranks().into_iter().zip(order).map(|(rank, place)| f64::from(tile_value(rank)) * 4f64.powi(place)).sum()
}

/// Players, with the layers of spawns that they average.
const SEARCHES: [(&str, u8); 6] = [
    ("minimax:", 0),
    ("alphabeta:", 0),
    ("alphabeta:ordering=0", 0),
    ("alphabeta:ordering=2", 0),
    ("expectiminimax:chance_layers=1", 1),
    ("expectimax:cutoff=0", 9),
];

#[test]
fn every_search_has_the_values_of_its_plain_form() {
    let evaluations = [Evaluation::function(RandomLines), Evaluation::function(OneByOne(snake))];
    proptest!(arbitrary::seeded(40), |(board in arbitrary::board(), depth in 1..=3u8, which in 0..2usize)| {
        let function = evaluations[which].as_function();
        let plain = PlainSearch { after_slide: &|board| function.value(board), adds_points: false };
        for (player, layers) in SEARCHES {
            plain.check(player, depth, layers, &evaluations[which], board);
        }
    });
}

#[test]
fn pruning_changes_no_value_and_no_move_where_sums_round_and_lines_tie() {
    let empty_tenths = |board: Board| 0.1 * f64::from(board.spawns().cells());
    let evaluation = Evaluation::function(OneByOne(empty_tenths));
    proptest!(arbitrary::seeded(150), |(board in arbitrary::board())| {
        let search = |player| explain(player, &[("path_weight", 0.37)], &evaluation, board);
        let (pruned, whole) = (search("alphabeta:depth=3"), search("minimax:depth=3"));
        prop_assert_eq!((pruned.values, pruned.decision.direction), (whole.values, whole.decision.direction));
    });
}

#[test]
fn at_depth_1_a_value_is_exactly_the_function() {
    let evaluation = Evaluation::function(OneByOne(snake));
    proptest!(arbitrary::seeded(100), |(board in arbitrary::board())| {
        let plain = Direction::ALL.map(|direction| board.slide(direction).map(|(after, _)| snake(after)));
        prop_assert_eq!(explain("greedy", &WEIGHTS, &evaluation, board).values, plain);
    });
}

#[test]
fn after_spawn_takes_the_worst_new_tile_or_the_average() {
    let weights: Values = spec("alphabeta").weights;
    let evaluations = [Evaluation::terms(&weights, Rules::USUAL), Evaluation::function(RandomLines)];
    proptest!(arbitrary::seeded(40), |(board in arbitrary::board(), depth in 1..=2u8, which in 0..2usize)| {
        let evaluation = &evaluations[which];
        let function = evaluation.as_function();
        let unlucky = PlainSearch { after_slide: &|after| worst(after, |board| function.value(board)), adds_points: false };
        let fair = PlainSearch { after_slide: &|after| average(after, |board| function.value(board)), ..unlucky };
        for player in ["alphabeta:after_spawn=on", "minimax:after_spawn=on", "worst-tile:after_spawn=on"] {
            unlucky.check(player, depth, 0, evaluation, board);
        }
        for player in ["expectimax:after_spawn=on", "expectiminimax:after_spawn=on"] {
            fair.check(player, depth, 9, evaluation, board);
        }
        fair.check("greedy:after_spawn=on", 1, 0, evaluation, board);
    });
}

#[test]
fn an_evaluation_can_have_the_points_on_the_way_added() {
    struct PointsToCome;
    impl Function for PointsToCome {
        fn value(&self, board: Board) -> f64 {
            f64::from(board.spawns().cells())
        }

        fn adds_points(&self) -> bool {
            true
        }
    }
    let plain = PlainSearch { after_slide: &|board| PointsToCome.value(board), adds_points: true };
    proptest!(arbitrary::seeded(30), |(board in arbitrary::board(), depth in 1..=3u8)| {
        for (player, layers) in SEARCHES {
            plain.check(player, depth, layers, &Evaluation::function(PointsToCome), board);
        }
    });
}

#[test]
fn a_failure_names_its_board_and_leaves_a_legal_move() {
    struct FailsOnACornerFour {
        is_quick: bool,
    }
    impl Function for FailsOnACornerFour {
        fn value(&self, board: Board) -> f64 {
            if board.ranks()[0] == 2 { f64::NAN } else { 0.0 }
        }

        fn is_quick(&self) -> bool {
            self.is_quick
        }
    }
    for evaluation in [false, true].map(|is_quick| Evaluation::function(FailsOnACornerFour { is_quick })) {
        for large in [8, 65536] {
            let board = arbitrary::drawn(&format!(". . . . / . 2 . . / . . {large} . / . . . ."));
            assert_eq!(explain("greedy", &[], &evaluation, board).decision.fault, None);
            for player in ["alphabeta:depth=3", "expectimax:nodes=500", "greedy:after_spawn=on"] {
                let decision = explain(player, &[], &evaluation, board).decision;
                assert_eq!(decision.fault.unwrap().ranks()[0], 2, "{player}");
                assert!(board.slide(decision.direction.unwrap()).is_some());
            }
        }
    }
}

#[test]
fn death_left_out_is_worse_than_any_board_of_any_size() {
    // Left leaves the gap where a 2 ends the game, and the function likes that move best.
    let board = arbitrary::drawn("2 4 8 16 / 4 8 16 32 / 8 16 32 64 / . 2 4 128");
    let (left, _) = board.slide(Direction::Left).unwrap();
    for size in [1e-6, 1.0, 1e14, 1e100, f64::INFINITY] {
        let likes_left = move |board: Board| if board.ranks()[12..15] == left.ranks()[12..15] { size } else { -size };
        let evaluation = Evaluation::function(OneByOne(likes_left));
        assert_eq!(explain("greedy", &[], &evaluation, board).decision.direction, Some(Direction::Left));
        let values = explain("expectimax:depth=2", &[], &evaluation, board).values;
        assert!(values.into_iter().flatten().all(f64::is_finite));
        assert!(values[Direction::Left as usize] < values[Direction::Down as usize], "{size}: {values:?}");
    }
}
