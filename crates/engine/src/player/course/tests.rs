//! The course search against plain recursions, and the matching against agents whose search is known.

use base::parameter::Values;
use base::rules::Rules;
use proptest::prelude::*;

use super::matching::{self, Match, Observation, Sighting};
use super::settings::{ALL, Dead, ORDERS, SpawnRule, Style, read, written};
use crate::cancel::Cancel;
use crate::game::{Board, Direction, Spawn, arbitrary};
use crate::heuristic::{Evaluation, Function, Real};
use crate::host::FakeHost;
use crate::player::{Budget, Explanation, Kind, PlayerSpec, settings};

const INFINITY: f64 = f64::INFINITY;

/// A few different values, so that ties are common, and now and then an infinite one.
#[derive(Clone, Copy)]
struct Coarse {
    is_quick: bool,
    adds_points: bool,
}

impl Function for Coarse {
    fn value(&self, board: Board) -> f64 {
        match base::seed::mix(board.bits().0, board.bits().1) % 500 {
            0 => -INFINITY,
            1 => INFINITY,
            hash => (hash % 12) as f64 - 4.0,
        }
    }

    fn is_quick(&self) -> bool {
        self.is_quick
    }

    fn adds_points(&self) -> bool {
        self.adds_points
    }
}

const COARSE: Coarse = Coarse { is_quick: true, adds_points: false };

/// The search as a student writes it. It prunes only if the style is loose.
struct Student {
    style: Style,
    function: Coarse,
    root: Board,
}

impl Student {
    fn judge(&self, board: Board, points: u32) -> f64 {
        self.function.value(board).min(Real::LIMIT) + f64::from(points)
    }

    fn moves(&self, board: Board, points: u32) -> Vec<(Direction, Board, u32)> {
        let slide = |direction| {
            let (after, scored) = board.slide(direction)?;
            Some((direction, after, points + if self.function.adds_points { scored } else { 0 }))
        };
        let mut moves: Vec<_> = self.style.directions().into_iter().filter_map(slide).collect();
        if self.style.sorted {
            moves.sort_by(|a, b| self.judge(b.1, b.2).total_cmp(&self.judge(a.1, a.2)));
        }
        moves
    }

    fn maximise(&self, board: Board, points: u32, plies: u8, alpha: f64, beta: f64) -> (Option<Direction>, f64) {
        if plies == 0 {
            return (None, self.judge(board, points));
        }
        let mut best = (None, -INFINITY);
        for (direction, after, points) in self.moves(board, points) {
            let value = self.spawn(after, points, plies - 1, alpha.max(best.1), beta);
            if best.0.is_none() || value > best.1 {
                best = (Some(direction), value);
            }
            if self.style.loose_pruning && best.1 >= beta {
                break;
            }
        }
        let sizes = self.root.moves().map(|(_, after)| self.function.value(after).abs());
        match (best.0, self.style.dead) {
            (Some(_), _) | (_, Dead::MinusInfinity) => best,
            (_, Dead::Heuristic) => (None, self.judge(board, points)),
            (_, Dead::Zero) => (None, points.into()),
            (_, Dead::Loss) => (None, -16_777_216.0 * sizes.filter(|size| size.is_finite()).fold(1.0, f64::max)),
        }
    }

    fn spawn(&self, board: Board, points: u32, plies: u8, alpha: f64, beta: f64) -> f64 {
        if plies == 0 {
            return self.judge(board, points);
        }
        let Style { spawn, fours, loose_pruning, .. } = self.style;
        let tile = |spawn: Spawn, beta| self.maximise(board.with(spawn), points, plies - 1, alpha, beta).1;
        let cell = |two: Spawn, beta| {
            if fours { 0.9 * tile(two, beta) + 0.1 * tile(two.as_four(), beta) } else { tile(two, beta) }
        };
        let least = |spawns: crate::game::Spawns, value: &dyn Fn(Spawn, f64) -> f64| {
            let mut least = INFINITY;
            for spawn in spawns {
                least = least.min(value(spawn, beta.min(least)));
                if loose_pruning && least <= alpha {
                    break;
                }
            }
            least
        };
        let twos = board.spawns().twos();
        match spawn {
            SpawnRule::Average => twos.map(|two| cell(two, INFINITY)).sum::<f64>() / f64::from(twos.cells()),
            _ if !fours => least(twos, &tile),
            SpawnRule::Worst => least(board.spawns(), &tile),
            SpawnRule::WorstCell => least(twos, &cell),
            SpawnRule::WorstEach => {
                0.9 * least(twos, &tile) + 0.1 * least(twos, &|two, beta| tile(two.as_four(), beta))
            }
        }
    }
}

fn spec(style: Style, budget: Budget) -> PlayerSpec {
    PlayerSpec { budget: Some(budget), settings: style.settings(), ..PlayerSpec::new(Kind::Course) }
}

fn explain(style: Style, budget: Budget, function: impl Function + 'static, board: Board) -> Explanation {
    let mut player = spec(style, budget).build(&Evaluation::function(function), FakeHost::shared());
    let explanation = player.explain(board, &Cancel::default());
    assert_eq!(player.choose(board, &Cancel::default()).direction, explanation.decision.direction);
    explanation
}

fn any_style() -> impl Strategy<Value = Style> {
    (0..4usize, 0..4usize, 0..24u8, any::<[bool; 4]>()).prop_map(|(spawn, dead, order, switches)| {
        let [fours, after_spawn, sorted, loose_pruning] = switches;
        let (spawn, dead) = (SpawnRule::ALL[spawn], Dead::ALL[dead]);
        Style { spawn, dead, order, fours, after_spawn, sorted, loose_pruning, ..Style::default() }
    })
}

proptest! {
    #![proptest_config(arbitrary::seeded(600))]

    #[test]
    fn it_moves_and_values_as_the_plain_recursion(style in any_style(), board in arbitrary::board(), depth in 1..=3u8, [is_quick, adds_points] in any::<[bool; 2]>()) {
        let depth = if board.spawns().cells() > 2 { depth.min(2) } else { depth };
        let function = Coarse { is_quick, adds_points };
        let (student, plies) = (Student { style, function, root: board }, style.plies(depth, board));
        let explanation = explain(style, Budget::Depth(depth), function, board);
        prop_assert_eq!(explanation.decision.direction, student.maximise(board, 0, plies, -INFINITY, INFINITY).0);
        for (direction, after, points) in student.moves(board, 0).into_iter().filter(|_| !style.loose_pruning) {
            let value = student.spawn(after, points, plies - 1, -INFINITY, INFINITY).max(-Real::LIMIT);
            prop_assert_eq!(explanation.values[direction as usize], Some(value));
        }
    }

    #[test]
    fn under_nodes_it_makes_the_move_of_the_depth_that_it_finished(style in any_style(), board in arbitrary::board(), nodes in 100..3000u64) {
        let deepened = explain(style, Budget::Nodes(nodes), COARSE, board);
        let fixed = explain(style, Budget::Depth(deepened.decision.depth), COARSE, board);
        prop_assert_eq!((deepened.decision.direction, deepened.values), (fixed.decision.direction, fixed.values));
        prop_assert!(deepened.decision.nodes < nodes + 600);
        // Batches do not change what is counted.
        prop_assert_eq!(explain(style, Budget::Nodes(nodes), Coarse { is_quick: false, ..COARSE }, board).decision.depth, deepened.decision.depth);
    }
}

fn open_board() -> Board {
    arbitrary::drawn("64 16 4 2 / 8 4 . . / 2 . 2 . / . . . .")
}

#[test]
fn it_goes_deeper_on_crowded_boards_with_a_large_tile() {
    let style = Style { deeper_below: 6, deepest_below: 2, deeper_from: 64, ..Style::default() };
    let plies = |style: Style, text| style.plies(2, arbitrary::drawn(text));
    assert_eq!(plies(style, "64 2 4 2 / 8 4 2 4 / 2 8 . . / . . . ."), 3);
    assert_eq!(plies(style, "64 2 4 2 / 8 4 2 4 / 2 8 4 . / . . . ."), 5);
    assert_eq!(plies(style, "32 2 4 2 / 8 4 2 4 / 2 8 4 . / . . . ."), 3);
    assert_eq!(plies(style, "64 2 4 2 / 8 4 2 4 / 2 8 4 2 / 4 2 8 ."), 7);
    assert_eq!(plies(Style { step: 1, after_spawn: true, ..style }, "64 2 4 2 / 8 4 2 4 / 2 8 4 . / . . . ."), 5);
}

#[test]
fn a_search_without_deepening_judges_the_later_moves_as_they_stand() {
    let style = Style { deepening: false, max_plies: 7, spawn: SpawnRule::Average, ..Style::default() };
    let values = explain(style, Budget::Nodes(500), COARSE, open_board()).values;
    let standing = explain(style, Budget::Depth(1), COARSE, open_board()).values;
    assert_ne!(values[0], standing[0]);
    assert_eq!(values[1..], standing[1..]);
}

#[test]
fn max_plies_and_the_clock_end_the_deepening() {
    let capped = Style { max_plies: 3, ..Style::default() };
    assert_eq!(explain(capped, Budget::Nodes(1 << 40), COARSE, open_board()).decision.depth, 2);
    let timed = spec(Style::default(), Budget::Time(std::time::Duration::from_micros(100)));
    let mut player = timed.build(&Evaluation::function(COARSE), FakeHost::shared());
    assert!((3..10).contains(&player.choose(open_board(), &Cancel::default()).depth));
}

#[test]
fn a_board_on_which_the_function_fails_is_named() {
    struct FailsOnAFour;
    impl Function for FailsOnAFour {
        fn value(&self, board: Board) -> f64 {
            if board.ranks()[15] == 2 { f64::NAN } else { 1.0 }
        }
    }
    let style = Style { after_spawn: true, spawn: SpawnRule::Average, ..Style::default() };
    let decision = explain(style, Budget::Depth(1), FailsOnAFour, open_board()).decision;
    assert_eq!(decision.fault.map(|board| board.ranks()[15]), Some(2));
    assert!(decision.direction.is_some());
}

#[test]
fn settings_are_read_as_they_are_written() {
    for setting in ALL {
        for value in (setting.min as u32..=(setting.max as u32).min(64)).map(f64::from) {
            assert_eq!(read(setting, &written(setting.name, value)).unwrap(), value);
            let values: Values = [(setting.name, value)].into_iter().collect();
            assert_eq!(Style::new(&values).settings().of(setting), value);
        }
    }
    for (order, initials) in (0..).zip(ORDERS) {
        let directions = Style { order, ..Style::default() }.directions();
        assert_eq!(directions.map(|direction| &direction.name()[..1]).concat(), initials);
    }
    let spawn = settings::find(Kind::Course, "spawn").unwrap();
    assert_eq!(read(spawn, "worst_cell").unwrap(), 2.0);
    assert!(read(spawn, "best").is_err() && read(spawn, "4").is_err());
}

fn heuristic() -> Evaluation {
    let weights = [("gradient", 3.0), ("gradient_power", 2.0), ("smoothness", 1.0), ("empty_cells", 2.0)];
    Evaluation::terms(&weights.into_iter().collect(), Rules::USUAL)
}

/// Matches an agent that moves as `agent`, and of which a profiler saw what `sighting` says.
fn matched(
    agent: &PlayerSpec,
    count: usize,
    seconds: impl Fn(usize) -> f64,
    sighting: impl Fn(Board) -> Option<Sighting>,
) -> Match {
    let (evaluation, cancel) = (heuristic(), Cancel::default());
    let mut player = agent.build(&evaluation, FakeHost::shared());
    let observe = |(index, board)| Observation {
        board,
        direction: player.choose(board, &cancel).direction.unwrap(),
        seconds: seconds(index),
    };
    let observations: Vec<_> =
        matching::boards_met(&evaluation, count, &cancel).into_iter().enumerate().map(observe).collect();
    let sightings: Vec<_> = matching::varied_boards().into_iter().filter_map(sighting).collect();
    matching::choose(&observations, &sightings, &evaluation, &cancel).unwrap()
}

fn matched_by_depth(style: Style, depth: u8) -> Match {
    let sighting = |board| Some(Sighting { board, plies: style.plies(depth, board), leaves: 100 });
    matched(&spec(style, Budget::Depth(depth)), 120, |index| 0.001 * (1 + index % 7) as f64, sighting)
}

#[test]
fn an_agents_search_is_found_again() {
    let plain = Style::default();
    for (style, depth, text) in [
        (Style { fours: false, ..plain }, 2, "course:depth=2,fours=0"),
        (
            Style { spawn: SpawnRule::WorstCell, after_spawn: true, ..plain },
            2,
            "course:depth=2,spawn=worst-cell,after_spawn=1",
        ),
        (
            Style { spawn: SpawnRule::Average, deeper_below: 4, ..plain },
            1,
            "course:depth=1,spawn=average,deeper_below=4",
        ),
        (plain, 1, "greedy"),
    ] {
        let found = matched_by_depth(style, depth);
        assert_eq!(found.search.to_string(), text);
        assert!(found.agreement > 0.95, "{found:?}");
    }
}

#[test]
fn a_fast_search_is_taken_where_it_agrees_as_well() {
    let found = matched_by_depth(Style { spawn: SpawnRule::Average, dead: Dead::Loss, ..Style::default() }, 2);
    assert_eq!(found.search.to_string(), "expectimax:depth=2");
    assert!((found.agent_moves_a_second - 250.0).abs() < 5.0);
}

#[test]
fn a_clock_becomes_a_budget_of_nodes() {
    let agent = spec(Style { spawn: SpawnRule::Average, step: 1, ..Style::default() }, Budget::Nodes(2000));
    let found = matched(&agent, 96, |_| 0.2, |board| Some(Sighting { board, plies: 3, leaves: 500 }));
    assert!(matches!(found.search.budget, Some(Budget::Nodes(1000..=4000))), "{found:?}");
    assert!(found.agreement > 0.9, "{found:?}");
}

#[test]
fn luck_among_the_candidates_does_not_pass_for_agreement() {
    let found = matched(&PlayerSpec::new(Kind::Random), 120, |index| 1e-4 * index as f64, |_| None);
    assert!(found.agreement < 0.4, "{found:?}");
    assert!(matching::choose(&[], &[], &heuristic(), &Cancel::default()).is_err());
}
