//! The evaluations that the engine searches, against the plain interpreter.

use std::process::Command;
use std::sync::Arc;

use base::parameter::Values;
use base::rules::Rules;
use base::seed::mix;
use engine::game::{Board, tile_rank};
use engine::heuristic::{Evaluation, Function};
use tune2048_compiler::{Backend, Program, Script};

use crate::support::{BOARD, Dice, GRID, NUMPY, PLAIN, SAMPLES, cases, compile, function, rounds};
use crate::{generator, heuristics};

fn board(tiles: [u32; 16]) -> Board {
    Board::from_ranks(tiles.map(|tile| tile_rank(tile.into()).unwrap()))
}

fn boards(dice: &mut Dice) -> Vec<[u32; 16]> {
    let mut largest = BOARD;
    largest[5] = 131_072;
    [BOARD, largest, [0; 16], [32768; 16]].into_iter().chain((0..39).map(|_| dice.board())).collect()
}

fn whole(backend: &Backend, parameters: &[f64]) -> Arc<dyn Function> {
    let weights = [vec![1.0; backend.program().functions[0].parts.len()]];
    backend.evaluation(parameters, &weights, None).as_function()
}

/// What rounding may change: a few last bits of the largest number that follows from this board.
fn tolerance(program: &Program, tiles: &[u32; 16], parameters: &[f64]) -> f64 {
    let values = program.graph.evaluate(tiles, parameters);
    let of_board = program.graph.ids().filter(|&id| program.graph.facts(id).cells != 0);
    let sizes = of_board.map(|id| values[id.index()].abs()).filter(|size| size.is_finite());
    1e-13 * sizes.fold(1.0, f64::max)
}

#[track_caller]
fn assert_agrees(found: f64, expected: Option<f64>, tolerance: f64, context: impl Fn() -> String) {
    let agrees = expected.map_or(found.is_nan(), |expected| (found - expected).abs() <= tolerance);
    assert!(agrees, "{found} and not {expected:?}: {}", context());
}

/// With the file's own parameters, and with others from their ranges; whole, and with random weights for the parts.
fn check(source: &str, program: Program, dice: &mut Dice) {
    let backend = Backend::new(program);
    let program = backend.program();
    let boards = boards(dice);
    let drawn = program.parameters.iter().map(|range| range.min + (range.max - range.min) * dice.below(9) as f64 / 8.0);
    for parameters in [program.start(), drawn.collect()] {
        let function = whole(&backend, &parameters);
        check_company(&*function, &boards);
        for tiles in &boards {
            let expected = program.evaluate(0, tiles, &parameters).ok().map(|found| found.value);
            let tolerance = tolerance(program, tiles, &parameters);
            let context = || format!("{tiles:?} with {parameters:?}\n{source}");
            assert_agrees(function.value(board(*tiles)), expected, tolerance, context);
        }
    }

    let parameters = program.start();
    let weights: Vec<f64> = program.functions[0].parts.iter().map(|_| dice.pick(&[0.0, 1.0, -0.5, 3.0])).collect();
    let function = backend.evaluation(&parameters, std::slice::from_ref(&weights), None).as_function();
    for tiles in &boards {
        let Ok(plain) = program.evaluate(0, tiles, &parameters) else { continue };
        let expected = plain.parts.iter().zip(&weights).map(|(part, weight)| part * weight).sum();
        let tolerance = 10.0 * tolerance(program, tiles, &parameters);
        let context = || format!("{tiles:?} with weights {weights:?}\n{source}");
        assert_agrees(function.value(board(*tiles)), Some(expected), tolerance, context);
    }
}

/// A board has the same bits among many, while tables are being filled, and alone, once they are.
fn check_company(function: &dyn Function, boards: &[[u32; 16]]) {
    let bits = boards.iter().map(|&tiles| board(tiles).bits());
    let nibbles: Vec<u64> = bits.filter(|&(_, high)| high == 0).map(|(nibbles, _)| nibbles).collect();
    let mut values = vec![0.0; nibbles.len()];
    function.values(&nibbles, &mut values);
    for (&nibbles, value) in nibbles.iter().zip(values) {
        assert_eq!(function.value(Board::from_nibbles(nibbles)).to_bits(), value.to_bits());
    }
}

fn check_if_it_compiles(source: &str, dice: &mut Dice) -> bool {
    let program = Script::parse(source).and_then(|script| script.compile(&["evaluate"]));
    program.map(|program| check(source, program, dice)).is_ok()
}

#[test]
fn the_samples_agree() {
    for source in SAMPLES {
        check(source, compile(source), &mut Dice::new(1));
    }
}

#[test]
fn the_corpus_agrees() {
    let corpus = [PLAIN, GRID, NUMPY].into_iter().flat_map(cases);
    let checked = corpus.filter(|case| check_if_it_compiles(&case.source, &mut Dice::new(2))).count();
    assert!(checked > 50, "only {checked} compile");
}

#[test]
fn random_programs_agree() {
    let compiles = |dice: &mut Dice| check_if_it_compiles(&generator::program(dice), dice);
    let checked = rounds(40).filter(|&seed| compiles(&mut Dice::new(seed))).count();
    assert!(checked > 20, "only {checked} compile");
}

#[test]
fn random_heuristics_agree() {
    for seed in rounds(80) {
        let dice = &mut Dice::new(seed);
        let source = heuristics::heuristic(dice);
        check(&source, compile(&source), dice);
    }
}

#[test]
fn more_sums_than_there_is_room_for_tables_agree() {
    let source = "W = 1.1
def evaluate(grid):
    lines = grid + list(zip(*grid))
    by_line = [sum(abs(a - k * b) / (k + c) for a, b, c, _ in lines) for k in range(1, 20)]
    by_cell = [sum(W ** (k + i) * t for i, t in enumerate(sum(grid, []))) for k in range(40)]
    return sum(abs(x - y) for x, y in zip(by_line + by_cell, by_cell + by_line))";
    check(source, compile(source), &mut Dice::new(3));
}

fn value(source: &str, tiles: [u32; 16]) -> f64 {
    let backend = Backend::new(compile(source));
    whole(&backend, &backend.program().start()).value(board(tiles))
}

#[test]
fn small_terms_are_kept_beside_large_ones() {
    let mut tiles = [0; 16];
    tiles[0] = 32768;
    tiles[15] = 2;
    let snake = "R = 4\ndef evaluate(grid):\n return sum(t * R ** (15 - i) for i, t in enumerate(sum(grid, [])))";
    assert_eq!(value(snake, tiles), ((1_u64 << 45) + 2) as f64);
    let penalty = "W = 1e15\ndef evaluate(grid):\n return W * (grid[0][0] - max(map(max, grid))) + grid[3][3] / 8";
    assert_eq!(value(penalty, tiles), 0.25);
}

#[test]
fn a_sum_that_is_compared_is_rounded_as_in_python() {
    let source = function(
        "forwards = sum(0.1 * t for t in sum(grid, []))\n\
         backwards = sum(0.1 * t for t in sum(grid, [])[::-1])\n\
         return int(forwards < backwards) - int(forwards > backwards)",
    );
    let backend = Backend::new(compile(&source));
    let start = backend.program().start();
    let function = whole(&backend, &start);
    let mut signs = Vec::new();
    for tiles in boards(&mut Dice::new(4)) {
        signs.push(function.value(board(tiles)));
        assert_eq!(signs.last(), Some(&backend.program().evaluate(0, &tiles, &start).unwrap().value));
    }
    assert!(signs.contains(&1.0) && signs.contains(&-1.0));
}

#[test]
fn a_logarithm_that_is_whole_stays_whole_in_a_sum() {
    let source = function("return (math.log(max(max(map(max, grid)), 1)) / math.log(2) + grid[0].count(0)) % 1 == 0");
    check(&source, compile(&source), &mut Dice::new(7));
}

#[test]
fn a_fault_that_only_some_parameters_cause_is_found_for_those() {
    let backend =
        Backend::new(compile("P = 1.5\ndef evaluate(grid):\n return min(9, *(t ** P for t in sum(grid, [])))"));
    for (power, faults_on_empty, faults_on_large) in [(1.5, false, false), (-1.0, true, false), (100.0, false, true)] {
        let function = whole(&backend, &[power]);
        assert_eq!(function.value(board([0; 16])).is_nan(), faults_on_empty);
        assert_eq!(function.value(board([2048; 16])).is_nan(), faults_on_large);
        assert!(function.value(board([2; 16])).is_finite());
    }
}

/// A process keeps one kernel, so this test runs itself again with the portable one.
#[test]
fn every_kernel_gives_the_same_bits() {
    let random = (0..25).map(|seed| heuristics::heuristic(&mut Dice::new(seed)));
    let mut hash = 0;
    for source in random.chain(SAMPLES.map(str::to_owned)) {
        let backend = Backend::new(compile(&source));
        let function = whole(&backend, &backend.program().start());
        hash = boards(&mut Dice::new(8))
            .iter()
            .fold(hash, |hash, &tiles| mix(hash, function.value(board(tiles)).to_bits()));
    }
    println!("{} gives {hash}.", engine::cpu::kernel_name());
    if engine::cpu::kernel_name() != "portable" {
        let mut again = Command::new(std::env::current_exe().unwrap());
        again.args(["every_kernel_gives_the_same_bits", "--nocapture"]).env("TUNE2048_KERNEL", "portable");
        let said = String::from_utf8(again.output().unwrap().stdout).unwrap();
        assert!(said.contains(&format!("portable gives {hash}.")), "{said}");
    }
}

#[test]
fn extreme_parameters_give_what_the_interpreter_gives() {
    let backend = Backend::new(compile(SAMPLES[0]));
    let mut parameters: Vec<f64> = backend.program().parameters.iter().map(|parameter| parameter.start).collect();
    for first in [[1e20, 1e-60, 1.0], [1e21, 1.0, 1.0], [3.0, 1e61, 1.0], [3.0, 1.0, f64::NAN], [0.0; 3]] {
        parameters[..3].copy_from_slice(&first);
        let expected = backend.program().evaluate(0, &BOARD, &parameters).ok().map(|found| found.value);
        assert_agrees(whole(&backend, &parameters).value(board(BOARD)), expected, 0.0, || format!("{parameters:?}"));
    }
}

#[test]
fn functions_and_built_in_terms_add_up_and_a_function_that_is_off_cannot_fault() {
    let source = "def corner(grid):\n return grid[0][0] + 2 * grid[0][1]\ndef ratio(grid):\n return 1 / grid[1][0]";
    let backend = Backend::new(Script::parse(source).unwrap().compile(&["corner", "ratio"]).unwrap());
    let parts = backend.program().functions[0].parts.len();
    let terms: Values = [("empty_cells", 1.5)].into_iter().collect();
    let mixed = |ratio| backend.evaluation(&[2.0], &[vec![0.5; parts], vec![ratio]], Some(&terms)).as_function();

    let built_in = Evaluation::terms(&terms, Rules::USUAL).as_function().value(board(BOARD));
    assert!(built_in > 0.0);
    assert_eq!(mixed(0.0).value(board(BOARD)), 64.0 + built_in);
    assert!(mixed(1.0).value(board(BOARD)).is_nan());
    check_company(&*mixed(1.0), &boards(&mut Dice::new(5)));
}

#[test]
fn candidates_on_several_threads_keep_their_own_values() {
    let program = Arc::new(compile(SAMPLES[3]));
    let boards = boards(&mut Dice::new(6));
    let parameters = |candidate: u32| program.start().iter().map(|start| start * f64::from(candidate)).collect();
    let candidates: [Vec<f64>; 2] = [parameters(1), parameters(2)];
    let alone = |parameters: &Vec<f64>| {
        let function = whole(&Backend::new(program.clone()), parameters);
        boards.iter().map(|&tiles| function.value(board(tiles)).to_bits()).collect()
    };
    let expected: [Vec<u64>; 2] = candidates.each_ref().map(alone);

    let shared = Backend::new(program.clone());
    let functions = candidates.each_ref().map(|parameters| whole(&shared, parameters));
    let in_turns = || {
        for (index, &tiles) in boards.iter().enumerate().rev() {
            for (function, expected) in functions.iter().zip(&expected) {
                assert_eq!(function.value(board(tiles)).to_bits(), expected[index]);
            }
        }
    };
    std::thread::scope(|scope| {
        scope.spawn(in_turns);
        scope.spawn(in_turns);
    });
}

#[test]
fn every_other_size_gives_the_values_and_the_faults_of_the_plain_interpreter() {
    let source = "import math\nA = 1.5\nB = 0.25\ndef evaluate(grid):\n    lines = [*grid, *zip(*grid)]\n    \
        steps = sum(abs(math.log2(a or 1) - b * B) for line in lines for a, b in zip(line, line[1:]) if a != b)\n    \
        top = max(map(max, grid))\n    \
        return A * steps + top ** B * (grid[-1][-1] == top) - 8 / sum(row.count(0) for row in grid)\n";
    let terms: Values = [("monotonicity", 3.0), ("max_in_corner", 2.0)].into_iter().collect();
    for size in base::rules::Size::all().filter(|size| !size.is_usual()) {
        let backend = Backend::new(Script::parse(source).unwrap().on_boards_of(size).compile(&["evaluate"]).unwrap());
        let weights = [vec![1.0; backend.program().functions[0].parts.len()]];
        let function = backend.evaluation(&[2.5, 0.4, 7.0], &weights, Some(&terms)).as_function();
        let built_in = Evaluation::terms(&terms, Rules { size, ..Rules::USUAL }).as_function();
        let boards = tune2048_compiler::trial_boards(size);
        let mut values = vec![0.0; boards.len()];
        function.values_of_any(&boards[1..], &mut values[1..]);
        values[0] = function.value(boards[0]);
        assert!(values.iter().any(|value| value.is_nan()) && values.iter().any(|value| value.is_finite()));
        for (board, value) in boards.into_iter().zip(values) {
            let plain = backend.program().evaluate(0, &tune2048_compiler::tiles_of(board), &[2.5, 0.4, 7.0]);
            assert_agrees(value, plain.ok().map(|it| it.value + built_in.value(board)), 1e-9, || format!("{board:?}"));
        }
    }
}
