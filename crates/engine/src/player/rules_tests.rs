//! Other sizes and other odds, against plain code that knows only cells.

use base::parameter::Values;
use base::seed::{Random, Seed};

use super::settings::CUTOFF;
use super::{Budget, Kind, PlayerSpec};
use crate::cancel::Cancel;
use crate::game::playout::{LANES, Lane, play_out};
use crate::game::{Board, Cells, Direction, Game, Odds, Rank, Rules, Size, plain};
use crate::heuristic::{Evaluation, formula, parameters};
use crate::host::FakeHost;

const DEATH: f64 = 500.0;

fn rules(size: &str, fours: &str) -> Rules {
    Rules { size: size.parse().unwrap(), odds: fours.parse().unwrap() }
}

/// Every term is on, and no two numbers are alike.
fn weights() -> Values {
    let terms = parameters::ALL.iter().filter(|parameter| formula::is_part_of_a_term(parameter.name));
    terms.zip(1..).map(|(term, place)| (term.name, 0.5 + f64::from(place) / 9.0)).chain([("death", DEATH)]).collect()
}

fn any_board(size: Size, empty_in_8: u32, random: &mut Random) -> Board {
    let lowest = 1 + random.below(u32::from(size.top_rank()) - 4) * random.below(2);
    let rank = |_, _| if random.below(8) < empty_in_8 { 0 } else { (lowest + random.below(4)) as Rank };
    Board::from_cells(&Cells::from_fn(size, rank))
}

fn by_formula(weights: &Values, cells: Cells) -> f64 {
    formula::shares(weights, Board::from_cells(&cells)).iter().map(|(_, share)| share).sum()
}

#[test]
fn every_size_slides_spawns_and_is_valued_as_the_specification_says() {
    let (mut random, weights) = (Seed(1).random(), weights());
    for size in Size::all() {
        let terms = Evaluation::terms(&weights, Rules { size, ..Rules::USUAL }).as_function();
        for number in 0..200 {
            let board = any_board(size, number % 8, &mut random);
            let cells = board.cells();
            assert_eq!((board.size(), Board::from_cells(&cells)), (size, board));
            for direction in Direction::ALL {
                let slid = board.slide(direction).map_or((cells, 0), |(after, points)| (after.cells(), points));
                assert_eq!(slid, plain::slide(cells, direction), "{board:?} {direction}");
            }
            let empty: Vec<usize> = (0..size.cells()).filter(|&cell| cells[cell] == 0).collect();
            assert_eq!(board.spawns().twos().map(|two| board.cell_of(two)).collect::<Vec<_>>(), empty);
            assert!(board.spawns().all(|spawn| board.with(spawn).cells()[board.cell_of(spawn)] == spawn.rank()));
            let (value, expected) = (terms.value(board), by_formula(&weights, cells));
            assert!((value - expected).abs() < 1e-5, "{board:?}: {value}, not {expected}");
        }
    }
}

/// Of a board after a slide.
fn plain_value(cells: Cells, left: u8, odds: Odds, averages: bool, weights: &Values) -> f64 {
    if left == 0 {
        return by_formula(weights, cells);
    }
    let mut outcomes = Vec::new();
    let empty: Vec<usize> = (0..cells.len()).filter(|&cell| cells[cell] == 0).collect();
    for (&cell, rank) in empty.iter().flat_map(|cell| [(cell, 1), (cell, 2)]).filter(|&(_, rank)| odds.of(rank) > 0) {
        let mut board = cells;
        board[cell] = rank;
        let slid = Direction::ALL.map(|direction| plain::slide(board, direction).0);
        let replies = slid.into_iter().filter(|&after| after != board);
        let best = replies.map(|after| plain_value(after, left - 1, odds, averages, weights)).reduce(f64::max);
        let dead = || by_formula(weights, board) - DEATH * f64::from(left);
        outcomes.push((odds.chance_of(rank) / empty.len() as f64, best.unwrap_or_else(dead)));
    }
    match averages {
        true => outcomes.iter().map(|(chance, value)| chance * value).sum(),
        false => outcomes.iter().map(|&(_, value)| value).fold(f64::INFINITY, f64::min),
    }
}

#[test]
fn searches_follow_the_rules() {
    let (mut random, weights) = (Seed(2).random(), weights());
    let sizes_and_odds =
        [("2x3", "0.1"), ("3x3", "0"), ("5x3", "0.5"), ("5x5", "1"), ("4x4", "0"), ("4x4", "1"), ("4x4", "0.333")];
    for (rules, depth) in sizes_and_odds.into_iter().flat_map(|(size, fours)| [2, 3].map(|it| (rules(size, fours), it)))
    {
        let evaluation = Evaluation::terms(&weights, rules);
        for board in (0..4).map(|_| any_board(rules.size, 1, &mut random)) {
            let expected = [false, true].map(|averages| {
                let value =
                    |(after, _): (Board, u32)| plain_value(after.cells(), depth - 1, rules.odds, averages, &weights);
                Direction::ALL.map(|direction| board.slide(direction).map(value))
            });
            for kind in [Kind::Alphabeta, Kind::Minimax, Kind::Expectimax, Kind::Expectiminimax] {
                let settings = (kind == Kind::Expectimax).then_some((CUTOFF.name, 0.0)).into_iter().collect();
                let spec =
                    PlayerSpec { kind, budget: Some(Budget::Depth(depth)), settings, weights: weights.clone(), rules };
                let mut player = spec.build(&evaluation, FakeHost::shared());
                let explained = player.explain(board, &Cancel::default());
                for (value, expected) in explained.values.into_iter().zip(expected[usize::from(!kind.is_pure())]) {
                    let error = value.unwrap_or(1e9) - expected.unwrap_or(1e9);
                    assert!(error.abs() < 1e-4, "{spec} on {rules}, {board:?}: {value:?}, not {expected:?}");
                }
                assert_eq!(player.choose(board, &Cancel::default()).direction, explained.decision.direction);
            }
        }
    }
}

#[test]
fn new_tiles_come_on_every_cell_and_by_the_odds() {
    for rules in [rules("5x5", "0.5"), rules("2x3", "0"), rules("4x4", "0.25"), rules("3x5", "1")] {
        let (mut on_cell, mut fours) = (vec![0.0; rules.size.cells()], 0.0);
        for seed in 0..10_000 {
            let cells = Game::begin(rules, None, Seed(seed)).board().cells();
            on_cell.iter_mut().zip(&*cells).for_each(|(count, &rank)| *count += f64::from(rank != 0));
            fours += cells.iter().filter(|&&rank| rank == 2).count() as f64;
        }
        let even = 20_000.0 / on_cell.len() as f64;
        assert!(on_cell.iter().all(|count| (count - even).abs() < 4.0 * even.sqrt()), "{rules}: {on_cell:?}");
        assert!((fours / 20_000.0 - rules.odds.chance_of(2)).abs() < 0.012, "{rules}: {fours}");
    }
}

#[test]
fn playouts_last_as_long_as_random_games() {
    for rules in [rules("4x4", "1"), rules("4x4", "0.5"), rules("3x3", "0.1")] {
        let start = Game::begin(rules, None, Seed(0)).board();
        let mut random = Seed(3).random();
        let moves: u32 = play_out(&[Lane { after: start, playouts: 100 }; LANES], rules, &mut random).iter().sum();
        let mut played = 0;
        for seed in 0..3200 {
            let mut game =
                Game::begin(rules, Some(start.with(start.spawns().draw(rules.odds, &mut random))), Seed(seed));
            while game.board().moves().next().is_some() {
                game.play(Direction::ALL[random.below(4) as usize]);
            }
            played += game.moves();
        }
        assert!((f64::from(moves) / f64::from(played) - 1.0).abs() < 0.035, "{rules}: {moves} against {played}");
    }
}

#[test]
fn the_largest_tiles_of_5x5_merge_and_score() {
    let rules = rules("5x5", "0.1");
    let start = Board::from_cells(&Cells::from_fn(rules.size, |row, column| if row + column < 9 { 25 } else { 0 }));
    let mut game = Game::begin(rules, Some(start), Seed(0));
    assert!(game.play(Direction::Left));
    assert_eq!((game.score(), game.board().top_rank()), (10 << 26, 26));
}
