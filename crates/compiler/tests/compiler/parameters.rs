//! Constants: finding them, holding them, giving them ranges, and writing them back.

use tune2048_compiler::{Held, Parameter, Scale, Script};

use crate::support::{BOARD, SAMPLES, compile};

fn ranges(parameters: &[Parameter]) -> Vec<String> {
    let describe = |parameter: &Parameter| {
        let Parameter { name, min, max, .. } = parameter;
        let scale = if parameter.scale == Scale::Log { " log" } else { "" };
        format!("{name} {min}..{max}{scale}{}", if parameter.whole { " whole" } else { "" })
    };
    parameters.iter().map(describe).collect()
}

fn reasons(held: &[Held]) -> Vec<String> {
    held.iter().map(|held| format!("{} {}", held.name, held.reason)).collect()
}

#[test]
fn constants_are_found_with_their_spans() {
    let source = "import numpy as np
A = -1.5  # é
B: int = 4 ** 2
C, D = 1e3, (2)
M = np.array([[1, -2], [A, 1 / 4]]).reshape(4)
W = {'space': 2.5, 2: 1}
A2 = 2 * A
FLAG = True
def f(): return 7
";
    let script = Script::parse(source).unwrap();
    let found = script
        .constants()
        .iter()
        .map(|own| format!("{} {} `{}` {}", own.name, own.value, &source[own.span.clone()], own.line));
    let expected = [
        "A -1.5 `-1.5` 2",
        "B 16 `4 ** 2` 3",
        "C 1000 `1e3` 4",
        "D 2 `2` 4",
        "M[0][0] 1 `1` 5",
        "M[0][1] -2 `-2` 5",
        "M[1][1] 0.25 `1 / 4` 5",
        "W['space'] 2.5 `2.5` 6",
        "A2_weight 2 `2` 7",
        "f_value 7 `7` 9",
    ];
    assert_eq!(found.collect::<Vec<_>>(), expected);
}

#[test]
fn new_values_change_nothing_but_their_literals() {
    let script = Script::parse("A = -3 ** 2  # 9\r\nB = [1,\t2.0, 0x10]\r\nC = 1_000\r\n").unwrap();
    let values = [("A", 4.0), ("B[0]", -0.1), ("B[1]", 3.0), ("B[2]", 16.0), ("C", 1e-7)];
    assert_eq!(script.with_values(&values).unwrap(), "A = 4  # 9\r\nB = [-0.1,\t3.0, 0x10]\r\nC = 1e-7\r\n");
    assert_eq!(script.with_values(&[]).unwrap(), script.source());
    assert_eq!(script.with_values(&[("Z", 1.0)]).unwrap_err().message, "the file has no number `Z`");
    assert_eq!(script.with_values(&[("C", f64::NAN)]).unwrap_err().line, 3);
}

const STRUCTURED: &str = "SIZE = 4
LAST = SIZE - 1
STEPS = [(0, 1), (1, 0)]
GOAL = 2048
USE_CORNER = 1
DEPTH = 3
WEIGHT = 40
def evaluate(grid):
    score = sum(grid[r + dr][dc] for r in range(LAST) for dr, dc in STEPS)
    if USE_CORNER:
        score += grid[0][0] == GOAL
    return WEIGHT * score
";

#[test]
fn structure_is_held_with_its_reason() {
    let program = compile(STRUCTURED);
    let expected = [
        "SIZE steers a loop on line 9",
        "STEPS[0][0] is an index on line 9",
        "STEPS[0][1] is an index on line 9",
        "STEPS[1][0] is an index on line 9",
        "STEPS[1][1] is an index on line 9",
        "GOAL is only tested for equality",
        "USE_CORNER decides a branch without regard to the board on line 10",
    ];
    assert_eq!(reasons(&program.held), expected);
    assert_eq!(ranges(&program.parameters), ["WEIGHT 1.33..1200 log"]);
    assert_eq!(program.unused, ["DEPTH"]);
}

#[test]
fn a_lookup_by_tile_is_held_but_one_by_rank_is_tuned() {
    let program = compile(
        "RANK = [0, 0, 1, 0, 2]\nBONUS = [1, 5, 9]\ndef evaluate(grid):\n return RANK[min(grid[0][0], 4)] + BONUS[min(grid[0].count(0), 2)]",
    );
    assert_eq!((program.held.len(), program.parameters.len()), (5, 3));
}

#[test]
fn a_constant_that_only_a_fault_sees_is_unused() {
    let program = compile("A = 2.0\ndef evaluate(grid):\n x = 1 / (grid[0][3] - A)\n return grid[0][0]");
    assert_eq!(program.unused, ["A"]);
    assert_eq!(program.evaluate(0, &BOARD, &[]).unwrap_err().line, 3);
}

#[test]
fn ranges_follow_the_use() {
    let program = compile(
        "PENALTY = -3
OFF = 0
POWER = 1.5
SQUARE = 2
RATIO = 0.5
GROWTH = 1.01
CROWDED = 4
def evaluate(grid):
    a, b = grid[0][:2]
    score, weight = 0, 1
    for tile in sum(grid, []):
        score += weight * tile
        weight *= RATIO
    return score + PENALTY * a + OFF * b + a ** POWER + (a - b) ** SQUARE + GROWTH ** a + (grid[0].count(0) < CROWDED)",
    );
    let mut found = ranges(&program.parameters);
    assert!(found.remove(5).starts_with("GROWTH 1.003") && program.parameters[5].max == 1.01);
    let expected = [
        "PENALTY -90..-0.1 log",
        "OFF -9..9",
        "POWER 0.5..3.5",
        "SQUARE 1..4 whole",
        "RATIO 0.199..1.26 log",
        "CROWDED 1..16 log",
    ];
    assert_eq!(found, expected);
}

#[test]
fn the_cells_of_a_matrix_share_its_scale() {
    let cells = |matrix: &str| {
        let body = "def evaluate(grid):\n return sum(w * t for w, t in zip(M, sum(grid, [])))";
        let found = ranges(&compile(&format!("M = {matrix}\n{body}")).parameters);
        [found[0].clone(), found[7].clone()]
    };
    assert_eq!(cells("[6, 5, 4, 3, 3, 2, 1, 0]"), ["M[0] 0..12", "M[7] -6..6"]);
    assert_eq!(cells("[4096, 1024, 256, 64, 16, 4, 2, 0]"), ["M[0] 410..41000 log", "M[7] -6..6"]);
}

#[test]
fn the_guess_from_the_source_is_near_what_compiling_finds() {
    for source in SAMPLES {
        let names = |parameters: Vec<Parameter>| parameters.into_iter().map(|own| own.name).collect::<Vec<_>>();
        let guess = Script::parse(source).unwrap().guess_parameters(&["evaluate"]);
        assert_eq!(names(guess.parameters), names(compile(source).parameters));
    }
    let guess = Script::parse(STRUCTURED).unwrap().guess_parameters(&["evaluate"]);
    assert_eq!(ranges(&guess.parameters), ["WEIGHT 1.33..1200 log"]);
    assert_eq!(guess.unused, ["DEPTH"]);
}

#[test]
fn several_functions_share_one_program() {
    let source = "A = 2\nB = 3\ndef f(grid):\n grid[0][0] = 1\n return A * grid[0][0]\ndef two(a, b): pass\ndef g(grid, k=1):\n return B * grid[0][0] / grid[1][0]";
    let script = Script::parse(source).unwrap();
    assert_eq!(script.functions(), ["f", "g"]);
    let program = script.compile(&["f", "g"]).unwrap();
    assert_eq!(program.evaluate(0, &BOARD, &[5.0, 7.0]).unwrap().value, 5.0);
    assert_eq!(program.evaluate(1, &[4; 16], &[5.0, 7.0]).unwrap().value, 7.0);
    assert_eq!(program.evaluate(1, &BOARD, &[5.0, 7.0]).unwrap_err().line, 8);
    assert_eq!(program.evaluate(0, &BOARD, &[5.0, 1e99]).unwrap_err().line, 2);
}
