use std::collections::HashMap;
use std::sync::Arc;

use base::seed::Seed;
use engine::cancel::Cancel;
use engine::game::{Board, Cells, Game, Rules};
use engine::heuristic::Evaluation;
use engine::host::FakeHost;
use engine::player::{Kind, PlayerSpec, Strategy};

use super::*;
use crate::Damage;

fn rules(size: &str, fours: &str) -> Rules {
    Rules { size: size.parse().unwrap(), odds: fours.parse().unwrap() }
}

fn file(rules: Rules) -> Vec<u8> {
    solve(rules, &FakeHost::default(), &mut |_| true).unwrap()
}

fn solved(rules: Rules) -> Arc<Solution> {
    Solution::open(rules, Box::new(file(rules))).unwrap().into()
}

fn followed(games: Games, player: Box<dyn Strategy>) -> Prospect {
    match follow(games, vec![player], &FakeHost::default(), &mut |_| true).unwrap() {
        Followed::Whole(prospect, _) => *prospect,
        Followed::Fault(board) => panic!("{board:?}"),
    }
}

/// With the engine's own boards, and no mirror images.
fn by_recursion(board: Board, rules: Rules, known: &mut HashMap<Board, f64>) -> f64 {
    if let Some(&value) = known.get(&board) {
        return value;
    }
    let mut best = 0.0;
    for (after, points) in engine::game::Direction::ALL.into_iter().filter_map(|direction| board.slide(direction)) {
        let weighed = |spawn: engine::game::Spawn| {
            spawn.weight(rules.odds) as f64 * by_recursion(after.with(spawn), rules, known)
        };
        let sum: f64 = after.spawns().possible(rules.odds).map(weighed).sum();
        best = f64::max(best, f64::from(points) + sum / after.spawns().weight(rules.odds) as f64);
    }
    known.insert(board, best);
    best
}

#[test]
fn the_smallest_board_has_its_published_figures() {
    let solution = solved(rules("2x2", "0.1"));
    assert!((solution.prospect().score - 66.964149).abs() < 5e-7, "{}", solution.prospect().score);
    assert_eq!(solution.states(), 110);
}

#[test]
fn every_board_has_the_value_of_a_plain_recursion_whether_a_game_reaches_it_or_not() {
    let mut random = Seed(1).random();
    for rules in [rules("2x3", "0.1"), rules("3x2", "0.5"), rules("2x3", "0"), rules("2x2", "1")] {
        let (solution, known) = (solved(rules), &mut HashMap::new());
        for _ in 0..60 {
            let board = Board::from_cells(&Cells::from_fn(rules.size, |_, _| random.below(6) as Rank));
            let (value, expected) = (solution.value(board).unwrap(), by_recursion(board, rules, known));
            assert!((value - expected).abs() < 1e-4, "{rules}, {board:?}: {value}, not {expected}");
        }
    }
}

#[test]
fn following_the_perfect_player_gives_the_solution() {
    let rules = rules("3x2", "0.25");
    let solution = solved(rules);
    let prospect = followed(Games { rules, start: None, stop_at: None }, Box::new(Perfect(solution.clone())));
    assert!((prospect.score - solution.prospect().score).abs() < 1e-4);
    assert!((prospect.moves - solution.prospect().moves).abs() < 1e-3);
    assert!((prospect.chance_of(6) - solution.prospect().chance_of(6)).abs() < 1e-6);
}

#[test]
fn the_exact_mean_is_what_many_games_come_to() {
    const GAMES: u32 = 20_000;
    let rules = rules("2x3", "0.1");
    let weights = [("gradient", 3.0), ("merges", 1.0), ("empty_cells", 1.0)].into_iter().collect();
    let spec = PlayerSpec { weights, rules, ..PlayerSpec::new(Kind::Greedy) };
    let build = || spec.build(&Evaluation::terms(&spec.weights, rules), FakeHost::shared());
    let typed = Board::from_cells(&Cells::new(rules.size, &[0, 4, 0, 1, 0, 3]).unwrap());
    for (start, stop_at) in [(None, None), (Some(typed), Some(5))] {
        let exact = followed(Games { rules, start, stop_at }, build());
        let (mut player, mut sum, mut squares, mut reached) = (build(), 0.0, 0.0, 0.0);
        for seed in 0..GAMES {
            let mut game = Game::begin(rules, start, Seed(seed.into()));
            while stop_at.is_none_or(|goal| game.board().top_rank() < goal)
                && let Some(direction) = player.choose(game.board(), &Cancel::default()).direction
            {
                game.play(direction);
            }
            sum += f64::from(game.score());
            squares += f64::from(game.score()).powi(2);
            reached += f64::from(game.board().top_rank() >= 5);
        }
        let games = f64::from(GAMES);
        let error = ((squares / games - (sum / games).powi(2)) / games).sqrt();
        assert!((sum / games - exact.score).abs() < 3.5 * error, "{} against {}", sum / games, exact.score);
        assert!((reached / games - exact.chance_of(5)).abs() < 0.012);
    }
}

#[test]
fn a_file_that_is_changed_or_of_other_rules_is_refused() {
    let own = rules("2x2", "0.1");
    let whole = file(own);
    let damage = |rules, bytes: Vec<u8>| Solution::open(rules, Box::new(bytes)).err();
    assert_eq!(damage(rules("2x2", "0.2"), whole.clone()), Some(Damage::Header));
    for at in (0..whole.len()).step_by(7) {
        let mut changed = whole.clone();
        changed[at] ^= 4;
        assert!(damage(own, changed).is_some() && damage(own, whole[..at].to_vec()).is_some());
    }
}
