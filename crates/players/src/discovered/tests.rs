use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use std::sync::atomic::Ordering::Relaxed;

use base::error::{Error, Result};
use base::parameter::Values;
use base::seed::Seed;
use compiler::Script;
use engine::game::nibbles;
use engine::game::{Board, Direction, Game, tile_value};
use engine::heuristic::formula;
use engine::network::Network;
use engine::player::Kind;

use super::material::{FACTORS, SHAPES, SIZES};
use super::*;
use crate::{Compiled, GridClues, Interpreter, Job, Loader, NetworkFile};

/// A machine with no files and no Python.
struct Bare;

impl Loader for Bare {
    fn load_endgames(&self, _: crate::Endgames) -> Result<Arc<solver::Tables>> {
        Err(Error::input("no files"))
    }

    fn read_python(&self, _: &Path) -> Result<PythonFile> {
        Err(Error::input("no files"))
    }

    fn name_network(&self, _: &str, _: &Path, _: Option<u32>) -> Result<NetworkFile> {
        Err(Error::input("no files"))
    }

    fn load_network(&self, _: &NetworkFile) -> Result<Arc<Network>> {
        Err(Error::input("no files"))
    }

    fn load_solution(&self, _: base::rules::Rules) -> Result<Arc<solver::perfect::Solution>> {
        unreachable!()
    }

    fn shipped_weights(&self, _: &str) -> Option<&'static str> {
        None
    }

    fn was_named(&self, _: &PythonFile) -> bool {
        false
    }

    fn interpreter(&self, job: Job) -> Box<dyn Interpreter> {
        panic!("this should compile:\n{}", job.source)
    }
}

fn boards() -> Vec<Board> {
    let mut random = Seed(1).random();
    let mut game = Game::new(1);
    let mut boards: Vec<Board> =
        (0..30).map(|_| Board::from_ranks(std::array::from_fn(|_| random.below(12) as u8))).collect();
    boards.extend((0..60).map(|turn| {
        game.play(Direction::ALL[turn % 4]);
        game.board()
    }));
    boards.extend([Board::from_nibbles(0), Board::from_ranks(std::array::from_fn(|cell| 16 - cell as u8))]);
    boards
}

#[test]
fn the_numbers_in_a_term_are_never_parameters() {
    let python = heuristic_with(None, &sample()).python;
    assert!(!Script::parse(&python.source).unwrap().constants().is_empty());
    assert_eq!(python.parse().unwrap().constants(), []);
}

/// Between them they have every measure, region, size and factor.
fn sample() -> Vec<DiscoveredTerm> {
    let mut names = Vec::new();
    for shape in SHAPES {
        for index in 0..shape.measures.len().max(shape.regions.len()) {
            let measure = shape.measures[index % shape.measures.len()].name;
            let region = shape.regions[index % shape.regions.len()].name;
            let size = SIZES[names.len() % SIZES.len()].suffix;
            let factor = FACTORS.get(names.len() % 8).map_or("", |factor| factor.suffix);
            names.push(format!("{measure}_{region}{size}{factor}"));
        }
    }
    names.iter().map(|name| DiscoveredTerm::named(name).expect(name)).collect()
}

#[test]
fn every_name_is_one_term_s() {
    let mut names = HashSet::new();
    for plain in DiscoveredTerm::plain_ones() {
        for size in &SIZES {
            for factor in FACTORS.iter().map(|factor| factor.suffix).chain([""]) {
                let name = format!("{plain}{}{factor}", size.suffix);
                assert_eq!(DiscoveredTerm::named(&name).map(|term| term.to_string()).as_ref(), Some(&name));
                assert!(names.insert(name));
            }
        }
    }
    assert!(
        include_str!("../../../../docs/discovery.md").contains(&base::units::readable(names.len() as f64)),
        "{}",
        names.len()
    );
    assert!(["", "evaluate", "rises_", "rises_along_rows_by"].iter().all(|name| DiscoveredTerm::named(name).is_none()));
}

/// The tables that many terms are folded into, with or without the built-in ones, against the plain interpreter.
#[test]
fn a_player_s_evaluation_is_the_sum_of_its_terms() {
    let built_in: Values =
        [("monotonicity", 9.0), ("merges", 4.0), ("inner_merges", 3.0), ("gradient", 2.0), ("max_in_corner", 5.0)]
            .into_iter()
            .collect();
    for (group, terms) in sample().chunks(9).enumerate() {
        let weights = if group % 3 == 2 { Values::default() } else { built_in.clone() };
        let own: Vec<(String, f64)> =
            terms.iter().zip(-4..).map(|(term, weight)| (term.key(), f64::from(weight) + 0.5)).collect();
        let values = weights.iter().chain(own.iter().map(|(key, weight)| (key.as_str(), *weight))).collect();
        let player = BuiltIn::at_depth(Kind::Alphabeta, 2).with(&values);
        let loaded = Compiled::of(player.heuristic().unwrap()).unwrap();
        let program = loaded.program().expect("it compiles");
        let function = player.evaluation(&Bare).unwrap().as_function();
        for board in boards() {
            let plain = |index| program.evaluate(index, &board.ranks().map(tile_value), &[]).unwrap().value;
            let mut summands: Vec<f64> =
                own.iter().enumerate().map(|(index, (_, weight))| weight * plain(index)).collect();
            summands.extend(formula::shares(&weights, board).iter().map(|(_, share)| share));
            let tolerance = 1e-9 * summands.iter().map(|summand| summand.abs()).fold(1.0, f64::max);
            assert!((function.value(board) - summands.iter().sum::<f64>()).abs() < tolerance, "{own:?} on {board:?}");
        }
    }
}

#[test]
fn only_terms_of_rows_and_columns_offer_line_tables_whose_sum_is_the_value() {
    let (by_line, others): (Vec<_>, Vec<_>) =
        sample().into_iter().partition(|term| DiscoveredTerm::lookups([*term].into_iter()) == 0);
    let function_of = |terms: &[DiscoveredTerm]| {
        let keys: Vec<String> = terms.iter().map(DiscoveredTerm::key).collect();
        let own = keys.iter().zip(1..).map(|(key, number)| (key.as_str(), 0.3 * f64::from(number)));
        let values = [("monotonicity", 9.0), ("max_in_corner", 0.7)].into_iter().chain(own).collect();
        BuiltIn::at_depth(Kind::Alphabeta, 2).with(&values).evaluation(&Bare).unwrap().as_function()
    };
    assert!(function_of(&[&by_line[..3], &others[..1]].concat()).line_tables().is_none());
    for terms in by_line.chunks_exact(9) {
        let function = function_of(terms);
        let tables = function.line_tables().unwrap();
        for (board, bits) in boards().into_iter().filter_map(|board| Some((board, board.as_nibbles(0)?))) {
            let value = function.value(board);
            let slot = |line: usize| nibbles::line(nibbles::slots(nibbles::facing(bits, line >= 4)), line % 4);
            let sum: f64 = (0..8).map(|line| f64::from_bits(tables.lines[line][slot(line)].load(Relaxed))).sum();
            let corner = [("max_in_corner", tables.corner)].into_iter().collect();
            assert_eq!(sum + formula::shares(&corner, board).get("max_in_corner").unwrap(), value, "{board:?}");
        }
    }
}

#[test]
fn a_region_needs_just_the_tables_that_it_names() {
    let cells_of_window = |window: u32| match window {
        0..4 => 0x000F << (4 * window),
        4..8 => 0x1111 << (window - 4),
        _ => 0x0033 << ((window - 8) / 3 * 4 + (window - 8) % 3),
    };
    for shape in SHAPES {
        for region in shape.regions {
            let term = DiscoveredTerm::named(&format!("{}_{}_by_value", shape.measures[0].name, region.name)).unwrap();
            let program = Script::parse(&term.python(GridForm::Lists))
                .unwrap()
                .keeping_constants(|_| false)
                .compile(&[&term.to_string()])
                .unwrap();
            let used = program.graph.facts(program.functions[0].value).cells;
            let windows: Vec<u32> =
                (0..17).filter(|window| region.windows >> window & 1 == 1).map(cells_of_window).collect();
            let covered = windows.iter().fold(0, |all, cells| all | cells);
            assert!(used & !covered == 0 && windows.iter().all(|cells| used & cells != 0), "{term}");
        }
    }
}

#[test]
fn terms_share_their_lookups() {
    let lookups =
        |names: &[&str]| DiscoveredTerm::lookups(names.iter().map(|name| DiscoveredTerm::named(name).unwrap()));
    assert_eq!(lookups(&["rises_along_lines", "locks_in_top_row"]), 0);
    assert_eq!(lookups(&["twists_at_top", "floors_at_left", "twins_on_upper_diagonals"]), 5);
    assert_eq!(lookups(&["rises_along_top_row_late", "locks_in_top_row_late", "two_ways_along_rows"]), 2 + 8);
}

#[test]
fn terms_join_a_file_whatever_its_grid() {
    let board = boards()[0];
    let values: Values = sample()[20..24]
        .iter()
        .map(DiscoveredTerm::key)
        .collect::<Vec<_>>()
        .iter()
        .map(|key| (key.as_str(), 2.0))
        .collect();
    let value = |body: &str| {
        let source = format!("import numpy as np\ndef evaluate(grid):\n    return {body}");
        let own = GridClues::default().settle(PythonFile { source, ..PythonFile::default() }.into(), &Bare).unwrap();
        let player = BuiltIn { evaluator: Evaluator::Heuristic(own), ..BuiltIn::at_depth(Kind::Alphabeta, 2) };
        let player = player.with(&values);
        assert_eq!(player.values().get("heuristic.evaluate"), Some(1.0));
        player.evaluation(&Bare).unwrap().as_function().value(board)
    };
    let of_lists = value("grid[0][1]");
    assert!(of_lists.is_finite() && of_lists != f64::from(board.tiles()[0][1]));
    assert_eq!([value("grid[0, 1]"), value("grid.map[0][1]")], [of_lists; 2]);
}
