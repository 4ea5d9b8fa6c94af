use std::sync::Arc;
use std::time::Duration;

use base::parameter::Values;
use base::rules::Rules;
use base::seed::Seed;
use proptest::prelude::*;

use super::scoring::Scoring;
use super::{Budget, Explanation, Kind, Limits, PlayerSpec, Playthrough, Strategy};
use crate::cancel::Cancel;
use crate::game::{Board, Direction, Game, arbitrary};
use crate::heuristic::tests::any_weights;
use crate::heuristic::{Evaluation, Evaluator, Terms};
use crate::host::{FakeHost, Host};

impl PlayerSpec {
    fn with_terms(&self) -> Box<dyn Strategy> {
        self.build(&Evaluation::terms(&self.weights, Rules::USUAL), FakeHost::shared())
    }
}

/// The terms, and the worth of lines of their boards.
struct Judge {
    terms: Terms,
    scoring: Scoring<i64>,
}

impl Judge {
    fn new(weights: &Values) -> Self {
        let terms = Terms::new(weights);
        Self { scoring: Scoring::new(weights, Rules::USUAL.odds, terms.units()), terms }
    }

    fn dead(&self, board: Board, left: u8) -> i64 {
        self.scoring.dead(self.terms.evaluate(board), left, self.scoring.death(std::iter::empty()))
    }
}

/// A player as the command line names it, with the shipped weights of its kind.
pub fn spec(text: &str) -> PlayerSpec {
    let (kind, options) = text.split_once(':').unwrap_or((text, ""));
    let mut spec = PlayerSpec::new(kind.parse().unwrap());
    spec.weights = match spec.kind {
        Kind::Greedy => shipped("greedy"),
        Kind::Expectimax | Kind::Expectiminimax => shipped("expectimax-3"),
        kind if kind.uses_weights() => shipped("alphabeta-3"),
        _ => Values::default(),
    };
    for (key, value) in options.split(',').filter_map(|option| option.split_once('=')) {
        match key {
            "weights" => spec.weights = shipped(value),
            key if Budget::KEYS.contains(&key) => spec.budget = Some(Budget::parse(key, value).unwrap()),
            key => spec.settings.set(key, base::units::number_or_switch(key, value).unwrap()),
        }
    }
    spec
}

fn shipped(name: &str) -> Values {
    let text = match name {
        "greedy" => include_str!("../../../../weights/greedy.toml"),
        "alphabeta-2" => include_str!("../../../../weights/alphabeta-2.toml"),
        "alphabeta-3" => include_str!("../../../../weights/alphabeta-3.toml"),
        "expectimax-3" => include_str!("../../../../weights/expectimax-3.toml"),
        _ => panic!("these tests do not know {name}"),
    };
    let lines = text.lines().skip_while(|line| *line != "[weights]").skip(1);
    lines.map_while(|line| line.split_once(" = ")).map(|(name, value)| (name, value.parse().unwrap())).collect()
}

fn explain(text: &str, weights: &Values, board: Board) -> Explanation {
    let mut player = PlayerSpec { weights: weights.clone(), ..spec(text) }.with_terms();
    let explanation = player.explain(board, &Cancel::default());
    assert_eq!(player.choose(board, &Cancel::default()).direction, explanation.decision.direction, "{text}");
    explanation
}

/// A line's value by its definition: `layers` of spawns averaged, then the worst, with no pruning and no table.
fn plain_value(judge: &Judge, after: Board, left: u8, layers: u8) -> i64 {
    let path = judge.scoring.on_path(judge.terms.evaluate(after), left);
    if left == 0 {
        return path;
    }
    let values = after.spawns().map(|spawn| {
        let board = after.with(spawn);
        let best = board.moves().map(|(_, next)| plain_value(judge, next, left - 1, layers.saturating_sub(1))).max();
        (spawn.weight(Rules::USUAL.odds), best.unwrap_or(judge.dead(board, left)))
    });
    path + match layers {
        0 => values.map(|(_, value)| value).min().unwrap(),
        _ => {
            values.map(|(tenths, value)| tenths * value).sum::<i64>().div_euclid(10 * i64::from(after.spawns().cells()))
        }
    }
}

fn plain_values(weights: &Values, board: Board, depth: u8, layers: u8) -> [Option<f64>; 4] {
    let judge = Judge::new(weights);
    Direction::ALL.map(|direction| {
        board
            .slide(direction)
            .map(|(after, _)| judge.scoring.in_user_units(plain_value(&judge, after, depth - 1, layers)))
    })
}

/// Expectimax by its definition, with its cut-off and its margin.
fn plain_average(judge: &Judge, after: Board, left: u8, odds: f64, cutoff: f64) -> i64 {
    let path = judge.scoring.on_path(judge.terms.evaluate(after), left);
    if left == 0 {
        return path;
    }
    let tenths = 10 * i64::from(after.spawns().cells());
    let weighted = after.spawns().map(|spawn| {
        let (board, odds) = (after.with(spawn), odds / tenths as f64 * spawn.weight(Rules::USUAL.odds) as f64);
        let mut moves: Vec<Board> = board.moves().map(|(_, next)| next).collect();
        moves.sort_by_key(|&next| -judge.terms.evaluate(next));
        let mut best = None;
        for next in moves {
            let looks = judge.scoring.held(judge.terms.evaluate(next), left - 1);
            if odds < cutoff {
                best = best.or(Some(looks));
            } else if judge.scoring.margin(left - 1).is_some_and(|margin| Some(looks + margin) < best) {
                break;
            } else {
                best = best.max(Some(plain_average(judge, next, left - 1, odds, cutoff)));
            }
        }
        spawn.weight(Rules::USUAL.odds) * best.unwrap_or(judge.dead(board, left))
    });
    path + weighted.sum::<i64>().div_euclid(tenths)
}

fn plain_averages(weights: &Values, board: Board, depth: u8, cutoff: f64) -> [Option<f64>; 4] {
    let judge = Judge::new(weights);
    let value = |after| judge.scoring.in_user_units(plain_average(&judge, after, depth - 1, 1.0, cutoff));
    Direction::ALL.map(|direction| board.slide(direction).map(|(after, _)| value(after)))
}

fn plain_survival(after: Board, left: u8) -> f64 {
    let best = |board: Board| board.moves().map(|(_, next)| plain_survival(next, left - 1)).fold(0.0, f64::max);
    let chances = after.spawns().map(|spawn| spawn.weight(Rules::USUAL.odds) as f64 * best(after.with(spawn)));
    if left == 0 { 1.0 } else { chances.sum::<f64>() / f64::from(10 * after.spawns().cells()) }
}

/// The boards of one game.
pub fn boards_of(text: &str, seed: u64) -> Vec<Board> {
    let (mut game, mut player, mut boards) = (Game::new(seed), spec(text).with_terms(), Vec::new());
    player.begin_game(Seed(seed));
    while let Some(direction) = player.choose(game.board(), &Cancel::default()).direction {
        boards.push(game.board());
        assert!(game.play(direction));
    }
    boards
}

proptest! {
    #![proptest_config(arbitrary::seeded(150))]

    #[test]
    fn alphabeta_has_the_values_and_the_move_of_plain_minimax(weights in any_weights(), board in arbitrary::board(), depth in 1..=3u8) {
        let minimax = explain(&format!("minimax:depth={depth}"), &weights, board);
        prop_assert_eq!((minimax.values, minimax.averaged), (plain_values(&weights, board, depth, 0), false));
        for ordering in 0..3 {
            let pruned = explain(&format!("alphabeta:depth={depth},ordering={ordering}"), &weights, board);
            prop_assert_eq!((pruned.values, pruned.decision.direction), (minimax.values, minimax.decision.direction));
        }
    }

    #[test]
    fn hybrid_has_the_values_of_minimax_or_the_averages(weights in any_weights(), board in arbitrary::board(), depth in 1..=3u8, ordering in 0..3) {
        let hybrid = explain(&format!("hybrid:depth={depth},ordering={ordering}"), &weights, board);
        let plain = if hybrid.averaged { plain_averages(&weights, board, depth, 0.0) } else { plain_values(&weights, board, depth, 0) };
        prop_assert_eq!(hybrid.values, plain);
    }

    #[test]
    fn expectiminimax_has_the_values_of_its_unpruned_form(weights in any_weights(), board in arbitrary::board(), layers in 0..3u8) {
        let pruned = explain(&format!("expectiminimax:depth=3,chance_layers={layers}"), &weights, board);
        prop_assert_eq!(pruned.values, plain_values(&weights, board, 3, layers));
    }

    #[test]
    fn expectimax_has_the_values_of_its_plain_form(weights in any_weights(), board in arbitrary::board(), cutoff in prop::sample::select(vec![0.0, 0.05, 0.2])) {
        let fast = explain(&format!("expectimax:depth=3,cutoff={cutoff}"), &weights, board);
        prop_assert_eq!(fast.values, plain_averages(&weights, board, 3, cutoff));
    }

    #[test]
    fn every_player_finds_a_legal_move_while_there_is_one(weights in any_weights(), board in arbitrary::board()) {
        for kind in Kind::ALL.into_iter().filter(|&kind| kind != Kind::Perfect) {
            let budget = [Budget::Nodes(300), Budget::Playouts(40)].into_iter().find(|&budget| kind.check(budget).is_ok());
            let mut player = PlayerSpec { budget, weights: weights.clone(), ..PlayerSpec::new(kind) }.with_terms();
            match player.choose(board, &Cancel::default()).direction {
                Some(direction) => prop_assert!(board.slide(direction).is_some()),
                None => prop_assert!(board.moves().next().is_none()),
            }
        }
    }
}

#[test]
fn deep_pruning_keeps_the_values_on_boards_of_a_real_game() {
    let weights = spec("alphabeta").weights;
    for &board in boards_of("greedy", 1).iter().rev().step_by(5).take(12) {
        assert_eq!(
            explain("alphabeta:depth=5", &weights, board).values,
            explain("minimax:depth=5", &weights, board).values
        );
        let pruned = explain("expectiminimax:depth=4,chance_layers=2", &weights, board);
        assert_eq!(pruned.values, plain_values(&weights, board, 4, 2));
    }
}

#[test]
fn null_windows_find_the_move_of_the_full_window() {
    proptest!(arbitrary::seeded(60), |(weights in any_weights(), board in arbitrary::board(), depth in 4..=5u8)| {
        // It checks that the move is the same when the values are not asked for.
        explain(&format!("hybrid:depth={depth}"), &weights, board);
    });
    let mut trusting = spec("alphabeta").weights;
    trusting.set("trust", 40.0);
    let boards = boards_of("greedy", 7).into_iter().step_by(7);
    let averaged = boards.filter(|&board| explain("hybrid:depth=4", &trusting, board).averaged).count();
    assert!(averaged > 5, "{averaged}");
}

/// Each game's last board, score, nodes and ending, and the board that it keeps.
fn played(player: &mut dyn Strategy, at_once: usize) -> Vec<(Board, u32, u64, String)> {
    let near_65536 = arbitrary::drawn("32768 16384 8192 4096 / 256 512 1024 2048 / 128 64 32 16 / 2 2 4 8");
    let begin = |seed: u64| {
        let limits = Limits { moves: (seed % 4 == 1).then_some(100), tile: (seed % 4 == 2).then_some(8) };
        Playthrough::new(Rules::USUAL, Seed(seed), (seed == 5).then_some(near_65536), limits, 10)
    };
    let mut games: Vec<_> = (0..16).map(begin).collect();
    for games in games.chunks_mut(at_once) {
        while games.iter().any(|game| game.ending().is_none()) {
            player.advance(games, 7, &Cancel::default());
        }
    }
    let end = |game: &Playthrough| format!("{:?} {:?}", game.ending(), game.rewound());
    games.iter().map(|game| (game.game().board(), game.game().score(), game.nodes(), end(game))).collect()
}

#[test]
fn games_at_once_are_those_of_the_textbook_search_one_by_one() {
    let shipped = spec("alphabeta:weights=alphabeta-2").weights;
    let mut trusting = shipped.clone();
    trusting.set("trust", 30.0);
    let full_of_ties = [("empty_cells", 1.0), ("max_in_corner", 2.0)].into_iter().collect();
    for weights in [shipped, trusting, full_of_ties] {
        let build = |text| PlayerSpec { weights: weights.clone(), ..spec(text) }.with_terms();
        let mut player = build("hybrid:depth=2");
        let together = played(&mut *player, 16);
        assert_eq!(together, played(&mut *player, 1));
        for (together, alone) in together.into_iter().zip(played(&mut *build("hybrid:depth=2,ordering=0"), 1)) {
            assert_eq!((together.0, together.1, together.3), (alone.0, alone.1, alone.3));
        }
    }
}

#[test]
fn games_at_once_take_a_quick_function_whose_fault_ends_only_its_own_game() {
    struct FailsSometimes;
    impl crate::heuristic::Function for FailsSometimes {
        fn value(&self, board: Board) -> f64 {
            let ranks = board.ranks();
            let gradient: f64 = (0..16).map(|cell| 0.1 * cell as f64 * f64::from(ranks[cell]).powi(2)).sum();
            if ranks[0] == 4 && ranks[1] == 4 { f64::NAN } else { gradient + 9.0 * f64::from(board.spawns().cells()) }
        }

        fn is_quick(&self) -> bool {
            true
        }
    }
    let build = |text, evaluation| {
        let weights = [("path_weight", 0.37)].into_iter().collect();
        PlayerSpec { weights, ..spec(text) }.build(evaluation, crate::host::FakeHost::shared())
    };
    let sound = crate::heuristic::Evaluation::function(crate::heuristic::function::tests::RandomLines);
    let together = played(&mut *build("alphabeta:depth=2", &sound), 16);
    for (together, alone) in together.into_iter().zip(played(&mut *build("minimax:depth=2", &sound), 1)) {
        assert_eq!((together.0, together.1, together.3), (alone.0, alone.1, alone.3));
    }

    let failing = crate::heuristic::Evaluation::function(FailsSometimes);
    let mut player = build("alphabeta:depth=2", &failing);
    let together = played(&mut *player, 16);
    assert_eq!(together, played(&mut *player, 1));
    let faults = together.iter().filter(|game| game.3.contains("Fault")).count();
    assert!((1..16).contains(&faults), "{faults}");
}

#[test]
fn a_table_that_is_kept_from_move_to_move_changes_no_move_and_ends_with_its_game() {
    let (boards, cancel) = (boards_of("greedy", 9), &Cancel::default());
    let late = &boards[boards.len() - 120..];
    for text in ["alphabeta:depth=4", "expectimax:depth=3"] {
        let mut player = spec(text).with_terms();
        let mut play = || {
            player.begin_game(Seed(0));
            late.iter().map(|&board| player.choose(board, cancel)).collect::<Vec<_>>()
        };
        let kept = play();
        assert_eq!(kept, play(), "{text}");
        let mut nodes_afresh = 0;
        for (&board, kept) in late.iter().zip(&kept) {
            player.begin_game(Seed(0));
            let afresh = player.choose(board, cancel);
            assert_eq!(afresh.direction, kept.direction, "{text}");
            nodes_afresh += afresh.nodes;
        }
        assert!(kept.iter().map(|decision| decision.nodes).sum::<u64>() < nodes_afresh, "{text}");
    }
}

#[test]
fn a_doomed_player_takes_the_move_most_likely_to_survive() {
    let (weights, mut doomed) = (spec("alphabeta").weights, 0);
    for board in (0..120).flat_map(|seed| boards_of("random", seed).into_iter().rev().take(8)) {
        let chances =
            Direction::ALL.map(|direction| board.slide(direction).map_or(0.0, |(after, _)| plain_survival(after, 2)));
        let best = chances.into_iter().fold(0.0, f64::max);
        let explanation = explain("alphabeta:depth=3", &weights, board);
        assert_eq!(explanation.survival.is_some(), best < 1.0 - 1e-9);
        if explanation.survival.is_some() {
            doomed += 1;
            assert!(chances[explanation.decision.direction.unwrap() as usize] > best - 1e-3);
        }
    }
    assert!(doomed > 20);
}

#[test]
fn players_see_two_32768s_merge() {
    let board = arbitrary::drawn("32768 32768 4 2 / 8 16 32 64 / 4 8 16 32 / 2 4 8 16");
    let weights = [("tile_mass", -1.0), ("tile_mass_power", 1.0)].into_iter().collect();
    let sum_of_ranks = f64::from(16 + 2 + 1 + 18 + 14 + 10);
    assert!((explain("greedy", &weights, board).values[2].unwrap() - 2.0 * sum_of_ranks / 10.0).abs() < 1e-6);
}

#[test]
fn scaling_every_weight_changes_no_move() {
    let weights = |k: f64| -> Values {
        [("monotonicity", 9.7 * k), ("monotonicity_power", 2.1), ("merges", 0.83 * k), ("death", 50.0 * k)]
            .into_iter()
            .collect()
    };
    let build = |k| PlayerSpec { weights: weights(k), ..spec("alphabeta:depth=2") }.with_terms();
    let (mut one, mut other) = (build(1.0), build(0.003));
    for board in boards_of("greedy", 2) {
        assert_eq!(one.choose(board, &Cancel::default()).direction, other.choose(board, &Cancel::default()).direction);
    }
}

#[test]
fn a_node_budget_is_kept_and_asking_for_values_changes_no_move() {
    let mut narrow = spec("expectimax:nodes=3000");
    narrow.weights.set("margin", 30.0);
    for spec in [spec("alphabeta:nodes=3000"), spec("expectimax:nodes=3000"), narrow] {
        let (mut quiet, mut asked) = (spec.with_terms(), spec.with_terms());
        for board in boards_of("greedy", 3).into_iter().take(300) {
            let decision = quiet.choose(board, &Cancel::default());
            assert!(decision.nodes < 3700 && (decision.depth > 1 || board.moves().count() == 1), "{decision:?}");
            let explained = asked.explain(board, &Cancel::default()).decision;
            assert!(explained == decision || (board.moves().count() == 1 && explained.direction == decision.direction));
        }
    }
}

#[test]
fn a_margin_saves_most_nodes_and_an_ample_budget_goes_straight_to_the_full_depth() {
    let (wide, cancel) = (spec("expectimax:depth=3").weights, Cancel::default());
    let mut narrow = wide.clone();
    narrow.set("margin", 30.0);
    let choose = |text: &str, weights: &Values, board| {
        PlayerSpec { weights: weights.clone(), ..spec(text) }.with_terms().choose(board, &cancel)
    };
    let (mut with, mut without) = (0, 0);
    let has_a_choice = |board: &Board| board.moves().count() > 1;
    for board in boards_of("greedy", 6).into_iter().filter(has_a_choice).skip(100).step_by(40).take(10) {
        let offset = 4 - board.distinct_tiles() as i32;
        let fixed = choose("expectimax:depth=4,cutoff=0", &narrow, board);
        let leapt = choose(&format!("expectimax:nodes=100000000,cutoff=0,depth_offset={offset}"), &narrow, board);
        assert!(
            (leapt.direction, leapt.depth) == (fixed.direction, 4) && leapt.nodes <= fixed.nodes,
            "{leapt:?} {fixed:?}"
        );
        with += fixed.nodes;
        without += choose("expectimax:depth=4,cutoff=0", &wide, board).nodes;
    }
    assert!(2 * with < without, "{with} {without}");
}

#[test]
fn absolute_pruning_saves_playouts_and_changes_no_move() {
    let build = |pruning| spec(&format!("uct:playouts=500,absolute_pruning={pruning}")).with_terms();
    let (mut pruned, mut whole, mut saved) = (build("on"), build("off"), 0);
    for board in boards_of("random", 4) {
        let (short, long) = (pruned.choose(board, &Cancel::default()), whole.choose(board, &Cancel::default()));
        assert_eq!((short.direction, long.nodes), (long.direction, 500));
        saved += long.nodes - short.nodes;
    }
    assert!(saved > 0);
}

#[derive(Default)]
struct ThreeThreads(FakeHost);

impl Host for ThreeThreads {
    fn now(&self) -> Duration {
        self.0.now()
    }

    fn threads(&self) -> usize {
        3
    }

    #[allow(clippy::disallowed_methods)]
    fn on_threads(&self, work: &(dyn Fn(usize) + Sync)) {
        std::thread::scope(|scope| (0..3).for_each(|thread| drop(scope.spawn(move || work(thread)))));
    }
}

#[test]
fn threads_that_share_a_table_find_the_values_of_one() {
    let board = *boards_of("greedy", 5).iter().rev().nth(20).unwrap();
    let timed = spec("alphabeta:time=20ms,weights=alphabeta-2");
    let shared = timed
        .build(&Evaluation::terms(&timed.weights, Rules::USUAL), Arc::new(ThreeThreads::default()))
        .explain(board, &Cancel::default());
    assert_eq!(
        shared.values,
        explain(&format!("alphabeta:depth={}", shared.decision.depth), &timed.weights, board).values
    );
}
