//! The fast paths against the definition, and that learning learns.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use base::rules::Rules;
use base::seed::Seed;
use proptest::prelude::*;
use proptest::strategy::Strategy as _;

use super::coherence::{Coherence, PARTS};
use super::packing::{Width, pack, unpack};
use super::*;
use crate::cancel::Cancel;
use crate::game::arbitrary::{self, drawn, seeded};
use crate::game::{Direction, Game};
use crate::heuristic::Evaluation;
use crate::host::FakeHost;
use crate::player::{Budget, Kind, Limits, PlayerSpec, Playthrough, Strategy};

const RULE: Rule = Rule { rate: 1.0, lambda: 0.5, coherence: true, restarts: true, corner: 0 };

fn shape(tuples: &str, stages: &[u32]) -> Shape {
    Shape::new(Tuple::parse_all(tuples).unwrap(), stages.to_vec()).unwrap()
}

/// With no more 131072s than a game can make.
fn board() -> impl proptest::strategy::Strategy<Value = Board> {
    arbitrary::board()
        .prop_filter("too large", |board| board.ranks().iter().map(|&rank| 1 << rank).sum::<u32>() < 250_000)
}

/// Two stages, with random weights.
pub fn noisy() -> Arc<Network> {
    static NETWORK: std::sync::LazyLock<Arc<Network>> = std::sync::LazyLock::new(|| {
        let mut network = Network::new(shape("012 0145 45689", &[6144]), 2, 777).unwrap();
        let mut random = Seed(1).random();
        network.bytes_mut().fill_with(|| random.bits() as u8);
        Arc::new(network)
    });
    NETWORK.clone()
}

/// The value as `src/player/network_file.rs` defines it.
fn plain_value(network: &Network, board: Board) -> f64 {
    let mut ranks = halved(board).ranks();
    if !ranks.contains(&0) {
        return 0.0;
    }
    let large: HashSet<u32> = ranks.iter().filter(|rank| (11..15).contains(*rank)).map(|rank| 1 << rank).collect();
    let stage = network.shape.stages().iter().filter(|&&sum| large.iter().sum::<u32>() >= sum).count();
    let mut sum = 0;
    for symmetry in 0..8 {
        let mut first = stage * network.shape.entries_a_stage();
        for tuple in network.shape.tuples() {
            let mut cells = tuple.cells().to_vec();
            cells.sort_by_key(|cell| [cell / 4, cell % 4].iter().filter(|&&at| at == 0 || at == 3).count());
            let index = cells.iter().rev().fold(0, |index, &cell| 16 * index + u32::from(ranks[usize::from(cell)]));
            sum += i32::from(network.weights.cells()[first + locator::slot(index) as usize].load(Relaxed));
            first += tuple.entries();
        }
        let source = |cell: usize| if symmetry == 3 { cell ^ 3 } else { 4 * (3 - cell % 4) + cell / 4 };
        ranks = std::array::from_fn(|cell| ranks[source(cell)]);
    }
    (network.bias + UNIT * sum).into()
}

fn player(network: &Arc<Network>, kind: Kind, depth: u8) -> Box<dyn Strategy> {
    let spec = PlayerSpec { budget: Some(Budget::Depth(depth)), ..PlayerSpec::new(kind) };
    spec.build(&Evaluation::Network(network.clone()), FakeHost::shared())
}

fn plain_expectimax(network: &Network, board: Board, direction: Direction, depth: u8) -> Option<f64> {
    let (after, points) = board.slide(direction)?;
    if depth == 1 {
        return Some(f64::from(points) + plain_value(network, after));
    }
    let best = |board| {
        Direction::ALL.iter().filter_map(|&next| plain_expectimax(network, board, next, depth - 1)).reduce(f64::max)
    };
    let sum: f64 = after
        .spawns()
        .map(|spawn| spawn.weight(Rules::USUAL.odds) as f64 * best(after.with(spawn)).unwrap_or(0.0))
        .sum();
    Some(f64::from(points) + sum / f64::from(10 * after.spawns().cells()))
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_value_is_the_sum_over_all_tuples_and_symmetries(boards in prop::collection::vec(board(), 0..10)) {
        let network = noisy();
        let expected: Vec<f64> = boards.iter().map(|&board| plain_value(&network, board)).collect();
        prop_assert_eq!(boards.iter().map(|&board| network.value(board)).collect::<Vec<_>>(), &expected[..]);
        let nibbles: Vec<u64> = boards.iter().map(|&board| halved(board).bits().0).collect();
        let mut values = vec![0.0; boards.len()];
        network.values(&nibbles, &mut values);
        prop_assert_eq!(values, expected);
    }

    #[test]
    fn both_locators_find_the_same_entries(board: u64) {
        let shape = shape("012 0145 45689 01259a 0123456", &[]);
        let locator = Locator::new(&shape);
        let mut fast = Slots::default();
        let mut plain = Slots::default();
        locator.locate(board, 0, &mut fast);
        locator.locate_plainly(board, 0, &mut plain);
        prop_assert_eq!(locator.filled(&fast), locator.filled(&plain));
        prop_assert!(locator.filled(&fast).as_flattened().iter().all(|&slot| (slot as usize) < shape.entries()));
    }

    #[test]
    fn the_largest_tile_is_found_in_any_corner(ranks in prop::array::uniform16(0u8..16), mask in 0u8..16) {
        let ranks = ranks.map(|rank| rank & mask);
        let expected = [0, 3, 12, 15].iter().any(|&cell| ranks.iter().all(|&rank| rank <= ranks[cell]));
        prop_assert_eq!(corner::has_the_largest_tile(Board::from_ranks(ranks).bits().0), expected);
    }

    #[test]
    fn halving_keeps_the_legal_moves(board in board()) {
        let legal = |board: Board| board.moves().map(|(direction, _)| direction).collect::<Vec<_>>();
        prop_assert_eq!(legal(halved(board)), legal(board));
        prop_assert!(halved(board).top_rank() <= 14 || board.distinct_tiles() >= 15);
        prop_assert!(board.top_rank() > 14 || halved(board) == board);
    }

    #[test]
    fn a_search_gives_expected_points(board in board(), depth in 1u8..3) {
        let network = noisy();
        let values = player(&network, Kind::Expectimax, depth).explain(board, &Cancel::default()).values;
        for (direction, value) in Direction::ALL.into_iter().zip(values) {
            let expected = plain_expectimax(&network, halved(board), direction, depth);
            prop_assert_eq!(value.is_some(), expected.is_some());
            prop_assert!((value.unwrap_or(0.0) - expected.unwrap_or(0.0)).abs() < 1e-6, "{value:?} {expected:?}");
        }
    }

    #[test]
    fn games_in_turn_are_those_of_one_move_at_a_time(starts in prop::collection::vec(board(), 1..5)) {
        let mut player = player(&noisy(), Kind::Alphabeta, 1);
        let limits = Limits { moves: Some(20), tile: None };
        let mut games: Vec<_> = starts.iter().map(|&start| Playthrough::new(Rules::USUAL, Seed(3), Some(start), limits, 0)).collect();
        for at_once in games.chunks_mut(player.games_at_once()) {
            (0..7).for_each(|_| player.advance(at_once, 3, &Cancel::default()));
        }
        for (&start, together) in starts.iter().zip(&games) {
            let mut alone = Game::begin(Rules::USUAL, Some(start), Seed(3));
            while alone.moves() < 20 && let Some(direction) = player.choose(alone.board(), &Cancel::default()).direction {
                alone.play(direction);
            }
            prop_assert_eq!((together.game().board(), together.ending().is_some()), (alone.board(), true));
        }
    }

    #[test]
    fn packing_loses_nothing_and_a_cut_is_seen(bytes in prop::collection::vec((0..4096usize, 1..=255u8), 1..50)) {
        let mut piece = vec![0; 4096];
        bytes.into_iter().for_each(|(place, byte)| piece[place] = byte);
        for width in [Width::Weight, Width::Coherence] {
            let mut packed = Vec::new();
            pack(&piece, width, &mut packed);
            let mut back = vec![0; 4096];
            prop_assert!(packed.len() < 500 && unpack(&packed, width, &mut back).is_some() && back == piece);
            prop_assert!(unpack(&packed[..packed.len() - 1], width, &mut back).is_none());
        }
    }
}

#[test]
fn halving_closes_the_largest_gap() {
    let board = drawn("32768 16384 4096 2048 / 2 4 8 512 / . . . . / . . . .");
    assert_eq!(halved(board), drawn("16384 8192 4096 2048 / 2 4 8 512 / . . . . / . . . ."));
}

#[test]
fn a_typed_board_with_two_131072s_gains_no_move() {
    let board = drawn("131072 131072 2 4 / . . . . / . . . . / . . . .");
    let explained = player(&noisy(), Kind::Expectimax, 2).explain(board, &Cancel::default());
    assert_eq!(explained.decision.direction, Some(Direction::Down));
}

#[test]
fn no_two_indices_share_a_slot() {
    for digits in [3, 5] {
        let mut slots: Vec<u32> = (0..1 << (4 * digits)).map(locator::slot).collect();
        slots.sort_unstable();
        assert!(slots.into_iter().eq(0..1 << (4 * digits)));
    }
}

#[test]
fn rounding_is_right_on_average() {
    let mean =
        |step: f32| (0..1 << 16).map(|dither| teacher::rounded(step, dither << 16)).sum::<i32>() as f32 / 65536.0;
    for step in [0.01, -0.3, 7.5, -100.9] {
        assert!((mean(step) - step).abs() < 1e-3, "{step}");
    }
}

#[test]
fn the_rate_stays_high_while_errors_agree_and_falls_as_they_cancel() {
    let mut random = Seed(2).random();
    // One entry's rate is coarse, so this is the mean of many.
    let mut rate = |error: &dyn Fn(u32) -> f32| {
        let mut entry = || (0..2000).fold(Coherence(0), |entry, at| entry.after(error(at), 5, random.bits() as u32));
        (0..50).map(|_| entry().rate()).sum::<f32>() / 50.0
    };
    assert!(rate(&|_| -3.0) > 0.85);
    assert!(rate(&|update| if update % 2 == 0 { 50.0 } else { -50.0 }) < 0.01);
    assert!((0.4..0.6).contains(&rate(&|update| if update % 4 == 0 { -50.0 } else { 50.0 })));
}

#[test]
fn small_steps_gather_in_the_fraction_and_none_is_lost() {
    let mut random = Seed(4).random();
    let (mut entry, mut weight, mut all_parts) = (Coherence(0), 0, 0);
    for _ in 0..1000 {
        let parts = random.below(41) as i32 - 20;
        weight += entry.carry(parts);
        entry = entry.after(parts as f32, parts, random.bits() as u32);
        all_parts += parts;
        assert_eq!(weight, (all_parts as f32 / PARTS).floor() as i32);
    }
}

fn learner(stages: &[u32], rule: Rule) -> Learner {
    Learner::new(Network::new(shape("5x4", stages), 1, 0).unwrap(), rule).unwrap()
}

fn learner_with_a_late_stage(rule: Rule) -> Learner {
    Learner::new(Network::new(shape("5x4", &[24576]), 2, 0).unwrap(), rule).unwrap()
}

fn mean_score(learner: &mut Learner, moves: u64, seed: u64) -> u32 {
    let scores = learner.learn(moves, Seed(seed), &FakeHost::default()).scores;
    scores.iter().sum::<u32>() / scores.len() as u32
}

#[test]
fn every_rule_learns() {
    for rule in [RULE, Rule { rate: 0.1, lambda: 0.0, coherence: false, restarts: false, corner: 0 }] {
        let mut learner = learner(&[], rule);
        let scores = [2000, 2_000_000, 100_000].map(|moves| mean_score(&mut learner, moves, moves));
        assert!(scores[0] < 4000 && scores[2] > 10_000, "{scores:?}");
    }
}

#[test]
fn the_corner_bonus_steers_self_play_and_fades() {
    let cornered_of_100 = |corner| {
        let mut learner = learner(&[], Rule { corner, ..RULE });
        let mut cornered = 0;
        for seed in 0..100 {
            learner.learn(1000, Seed(seed), &FakeHost::default());
            cornered += u32::from(corner::has_the_largest_tile(learner.progress.first_board()));
        }
        cornered
    };
    let (without, with) = (cornered_of_100(0), cornered_of_100(4000));
    assert!(without < 50 && with > 70, "{without} {with}");
    assert_eq!([0, 25_000_000, 100_000_000, u64::MAX].map(|moves| corner::faded(4000, moves)), [4000, 3000, 0, 0]);
}

#[test]
fn the_guide_halves_only_boards_with_16384_and_8192() {
    let shown = |text| Board::from_nibbles(guide::shown(drawn(text).bits().0));
    assert_eq!(
        shown("16384 8192 4096 1024 / 2 4 8 . / . . . . / . . . ."),
        drawn("8192 4096 2048 1024 / 2 4 8 . / . . . . / . . . .")
    );
    for early in ["16384 4096 2048 2 / . . . . / . . . . / . . . .", "8192 4096 2048 2 / . . . . / . . . . / . . . ."] {
        assert_eq!(shown(early), drawn(early));
    }
}

#[test]
fn one_episode_takes_the_halved_boards_move_on_the_real_board_until_32768_is_common() {
    let board = drawn("16384 8192 . . / . . . . / 4096 4096 . . / . . . 2").bits().0;
    let mut differences = 0;
    for seed in 0..8 {
        let mut learner = learner_with_a_late_stage(RULE);
        let mut random = Seed(seed).random();
        learner.network_mut().bytes_mut().fill_with(|| random.bits() as u8);
        let [guided, own] = [guide::shown(board), board].map(|shown| {
            let mut choices = Choices::default();
            choices.prepare(learner.network_mut(), shown);
            let direction = choices.best(learner.network_mut()).unwrap().direction();
            let (after, points) = crate::game::nibbles::slide(board, direction);
            teacher::Step(after, points)
        });
        differences += u32::from(guided != own);
        for (made_32768s, expected) in [(499, [guided, own]), (500, [own, own])] {
            learner.progress = Progress::at(board, made_32768s);
            learner.learn(2, Seed(seed), &FakeHost::default());
            assert_eq!(learner.progress.first_steps(), expected);
        }
    }
    assert!(differences > 0);
}

#[test]
fn the_guide_waits_until_late_boards_have_tables_of_their_own() {
    let is_needed = |stages: &[u32], open| guide::is_needed(&Network::new(shape("5x4", stages), open, 0).unwrap(), 0);
    assert!(!is_needed(&[], 1));
    assert_eq!([1, 2, 3].map(|open| is_needed(&[16384, 24576], open)), [false, false, true]);
}

#[test]
fn only_the_32768s_of_unguided_episodes_are_counted() {
    let rule = Rule { restarts: false, ..RULE };
    for (mut learner, expected) in [(learner(&[], rule), 7), (learner_with_a_late_stage(rule), 6)] {
        learner.progress = Progress::at(drawn("16384 16384 . . / . . . . / . . . . / . . . .").bits().0, 5);
        learner.learn(5000, Seed(1), &FakeHost::default());
        assert_eq!(learner.progress.made_32768s(), expected);
    }
}

#[test]
fn a_stage_opens_as_a_copy_of_the_one_before() {
    let mut learner = Learner::new(Network::new(shape("012 456", &[2048]), 1, 0).unwrap(), RULE).unwrap();
    let opened = (0..400).find(|&seed| {
        learner.learn(20_000, Seed(seed), &FakeHost::default());
        learner.network_mut().shape().stage_count() == 2
    });
    assert!(opened.is_some_and(|generation| generation > 0));
    let (first, second) = learner.network_mut().bytes_mut().split_at(2 * 2 * 4096);
    assert!(first == second && first.iter().any(|&byte| byte != 0));
    let (first, second) = learner.coherence_mut().split_at(4 * 2 * 4096);
    assert!(first == second && first.iter().any(|&byte| byte != 0));
}
