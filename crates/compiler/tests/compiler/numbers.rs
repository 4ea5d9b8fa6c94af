//! Weights that are not at the top of a file: finding them, naming them, and writing them back.

use std::collections::BTreeMap;

use tune2048_compiler::{Guess, Parameter, Script};

use crate::support::{BOARD, compile, function};

/// `name=value` for each lone number, and the name for each table.
fn summary(parameters: &[Parameter]) -> String {
    let variable = |parameter: &Parameter| parameter.name.split('[').next().unwrap().to_owned();
    let table = |table: &[Parameter]| match table {
        [lone] => format!("{}={}", lone.name, lone.start),
        _ => format!("{}x{}", variable(&table[0]), table.len()),
    };
    parameters.chunk_by(|a, b| variable(a) == variable(b)).map(table).collect::<Vec<_>>().join(" ")
}

fn guess(source: &str, function: &str) -> Guess {
    Script::parse(source).unwrap().guess_parameters(&[function])
}

#[test]
fn weights_are_found_in_every_place_with_or_without_compiling() {
    let source = "import math
BONUS = pow(10, 3)
def space(grid, power=1.5, cap=9.5):
    return min(sum(row.count(0) for row in grid), cap) ** power
def corner(grid):
    if grid[0][0] == max(map(max, grid)):
        return 500
    return 0
def evaluate(grid):
    slope = [[3, 2, 1, 0], [2, 1, 0, 0], [1, 0, 0, 0], [0, 0, 0, 0]]
    rough = 0.25
    score = 0
    for r, row in enumerate(slope):
        for c, weight in enumerate(row):
            score += weight * grid[r][c] - rough * abs(grid[r][c] - grid[c][r])
    if grid[3][3] > 0:
        score -= 40
    return score + 2.7 * space(grid, cap=7.5) + corner(grid) + grid[1][2] / 8 + BONUS * (grid[0][1] > grid[1][1])
";
    let expected = "BONUS=1000 power=1.5 corner_value=500 slopex16 rough=0.25 evaluate_penalty=40 space_weight=2.7 \
        evaluate_cap=7.5 grid_1_2_divisor=8";
    let program = compile(source);
    assert_eq!(summary(&program.parameters), expected);
    assert_eq!(summary(&guess(source, "evaluate").parameters), expected);
    assert!(program.held.is_empty() && program.unused.is_empty());
}

#[test]
fn structure_is_not_even_a_candidate() {
    let source = function(
        "size = 4
last = size - 1
steps = [(0, 1), (1, 0)]
counts = [0] * 4
score, best, flag = 0, -99999, 1
line = list(grid[0])
for r in range(last):
    for dr, dc in steps:
        if grid[r + dr][dc] >= 512 or grid[r][0] == 2 * grid[r][1]:
            counts[r] += 1
            flag = 0
    best = max(best, grid[r][3 - r] * (6 - r) + 4 * r)
    score += math.log(1 + grid[r][0], 2) + math.log(grid[r][1] + 1e-9) / math.log(2) + 2 ** r + grid[r][2] ** 2
line[0] *= 2
return score + best + flag + sum(counts) + line[0] + (16 - len(line)) * -1",
    );
    assert_eq!(Script::parse(&source).unwrap().constants(), []);
}

#[test]
fn weights_on_objects_are_named_after_their_attributes_and_arguments() {
    let source = "class Rater:
    corner = 5
    def __init__(self, space, rough=0.5, unit=3.0):
        self.space, self.rough, self.unit = space, rough, unit
        self.edge = 0
        self.calls = 0
    def __call__(self, grid):
        self.calls += 1
        return self.corner * grid[0][0] + self.space * grid[0].count(0) - self.rough * grid[1][1] + self.edge * grid[0][1] / self.unit
class Mine:
    def __init__(self):
        self.rate = Rater(20, unit=7.0)
    def judge(self, grid):
        return self.rate(grid)
";
    assert_eq!(summary(&guess(source, "Mine.judge").parameters), "corner=5 rough=0.5 edge=0 space=20 Mine_unit=7");
}

#[test]
fn weights_are_found_behind_a_fallback_and_in_a_table_that_is_worked_on() {
    let source = "import numpy as np
SNAKE = np.array([[4, 3], [1, 2]]) ** 3
def evaluate(grid, given=None, **options):
    pair = given or [2.5, 1]
    more = dict(edge=0.3)
    turned = np.array([[9, 8], [7, 6]]).T
    return (SNAKE + turned).sum() * grid[0][0] + pair[0] * grid[0][1] + more['edge'] + options.get('space', 40)
";
    let found = summary(&guess(source, "evaluate").parameters);
    assert_eq!(found, "SNAKEx4 SNAKE_power=3 pairx2 edge=0.3 turnedx4 space=40");
}

#[test]
fn a_number_that_cannot_change_a_move_is_not_tuned() {
    let tuned = |body: &str| summary(&compile(&function(body)).parameters);
    assert_eq!(tuned("return 0.5 * (grid[0][0] + 3 * grid[0][1]) + 100"), "grid_0_1_weight=3");
    assert_eq!(tuned("bumps = grid[0][1] / 24\nreturn grid[0][0] - 3 * bumps"), "bumps_weight=3");
    assert_eq!(tuned("lost = 9.5 * grid[1][1]\nreturn grid[0][0] + 3 * grid[0][1]"), "grid_0_1_weight=3");
    // A term far smaller than the rest still breaks ties.
    assert_eq!(tuned("return 1e9 * grid[0][0] + 3 * grid[0][1]"), "grid_0_0_weight=1000000000 grid_0_1_weight=3");

    // A steep term hides nothing.
    let steep = "bumps = grid[0][1] / 3\nreturn 1.02 ** grid[0][0] - 2 * bumps";
    assert_eq!(tuned(steep), "evaluate_base=1.02 bumps_weight=2");

    let program = compile("ALL = 2.0\nA = 3.0\ndef evaluate(grid):\n return ALL * (grid[0][0] + A * grid[0][1])");
    let idle: Vec<_> = program.parameters.iter().map(|parameter| parameter.idle).collect();
    assert_eq!(idle, [Some("scales the whole value, and so changes no move"), None]);
}

#[test]
fn a_number_that_the_code_needs_as_it_is_costs_no_other_weight() {
    let program = compile(&function("board = np.array(grid)\nboard *= 3\nreturn board[0][0] + 0.5 * board[0][1]"));
    assert_eq!(summary(&program.parameters), "board_0_1_weight=0.5");
    let program = compile(&function("w = np.array([8, 4, 2, 1], dtype=int)\nreturn np.dot(w, grid[0]) + grid[1][0]"));
    assert!(program.parameters.len() == 4 && program.parameters.iter().all(|parameter| parameter.whole));
}

#[test]
fn any_value_can_be_written_in_place_of_any_number() {
    let source =
        function("a = grid[1][1] + 1\nif a > 99:\n    return-3.5\nreturn 1.5**a+a**-3-pow(10,2)*a+(7 if a>9 else-5)");
    let script = Script::parse(&source).unwrap();
    let values = [4.0, -2.0, 3.0, -0.5, -7.0, 6.0];
    let named: Vec<(&str, f64)> = script.constants().iter().map(|constant| &*constant.name).zip(values).collect();
    let written = script.with_values(&named).unwrap();
    assert!(written.ends_with("return 4.0\n    return (-2.0)**a+a**3--0.5*a+(-7 if a>9 else 6)\n"), "{written}");
    let program = compile(&written);
    assert_eq!(program.evaluate(0, &BOARD, &program.start()).unwrap().value, -32.0 + 125.0 + 2.5 + 6.0);
}

#[test]
fn a_neighbours_numbers_have_their_own_file_and_line() {
    let neighbour = "EDGE = 3\n\ndef rate(grid):\n    return EDGE * grid[0][1] + 0.5 * grid[0][0]\n";
    let neighbours = BTreeMap::from([("scoring.py".to_owned(), neighbour.to_owned())]);
    let source = "import scoring\nEDGE = 2\ndef evaluate(grid):\n    return scoring.rate(grid) + EDGE * grid[1][0]\n";
    let script = Script::parse_with(source, &neighbours).unwrap();
    let found = script.guess_parameters(&["evaluate"]).parameters;
    assert_eq!(summary(&found), "EDGE=2 scoring_EDGE=3 grid_0_0_weight=0.5");
    assert_eq!((found[2].file.as_deref(), found[2].line), (Some("scoring.py"), 4));
    let values = [("scoring_EDGE", 7.5)];
    assert_eq!(script.module_with_values(&script.modules()[1], &values).unwrap(), neighbour.replace('3', "7.5"));
    assert_eq!(script.with_values(&values).unwrap(), source);
}

/// No name here tells what a number is for.
const AGENT: &str = "import time
A, B, C, D = 0.2, 3, 6, 0.001
E, F = 0.9, 0.1
NORTH = 0
SOMETIMES = 2.5
DEPTH_WEIGHT = 0.7
MUTATION = 0.5
class PlayerAI:
    def __init__(self):
        self.g = 0.15
        self.h = 5000.0
        self.seen = 0
    def breed(self, weight):
        return weight + MUTATION * 1.5
    def rate(self, grid):
        return SOMETIMES * len(grid.getAvailableCells()) + DEPTH_WEIGHT * grid.map[0][0] - 0.1 * grid.map[3][3]
    def search(self, grid, left, odds, until):
        self.seen += 1
        if left == 0 or odds < D or time.time() > until or self.seen > self.h:
            return NORTH, self.rate(grid)
        best = (NORTH, -1e6)
        for move, after in grid.getAvailableMoves():
            value = 0
            for tile, chance in ((2, E), (4, F)):
                after.insertTile(after.getAvailableCells()[0], tile)
                value += chance * self.search(after, left - 1, odds * chance, until)[1] / 2
            if value > best[1]:
                best = (move, value)
        return best
    def getMove(self, grid):
        left = B
        if len(grid.getAvailableCells()) > C:
            left = 2
        return self.search(grid, left, 1.0, time.time() + A + self.g)[0]
";

#[test]
fn an_agent_has_its_heuristics_weights_and_no_others() {
    let agent = Script::parse(AGENT).unwrap().parameters_of_an_agent();
    assert_eq!(summary(&agent.parameters), "SOMETIMES=2.5 DEPTH_WEIGHT=0.7 grid_3_3_weight=0.1");
    let held: Vec<_> = agent.held.iter().map(|held| format!("{} {}", held.name, &held.reason[..10])).collect();
    let limits = ["B", "C", "D", "E", "F"].map(|name| format!("{name} limits the"));
    assert_eq!(held, [&["A is compare".to_owned()][..], &limits, &["NORTH seems to n".to_owned()]].concat());
    assert_eq!(agent.unused, ["MUTATION"]);

    let heuristic = guess(AGENT, "PlayerAI.rate");
    assert_eq!((heuristic.parameters, heuristic.unused), (agent.parameters, agent.unused));
}

#[test]
fn an_agents_count_of_its_moves_is_not_tuned() {
    let source = "moves = 0\ndef find_best_move(board):\n    global moves\n    moves += 1\n    \
        return 0 if 0.3 * board[0][0] > moves else 1\n";
    assert_eq!(summary(&Script::parse(source).unwrap().parameters_of_an_agent().parameters), "board_0_0_weight=0.3");
}

#[test]
fn a_depth_that_is_kept_on_the_nodes_is_not_tuned() {
    let source = "MAX_HEIGHT = 3
class Node:
    def __init__(self, board, height):
        self.board, self.height = board, height
    def child(self):
        return Node(self.board, self.height + 1)
def search(node):
    return 0.3 * node.board[0][0] if node.height > MAX_HEIGHT else search(node.child())
def find_best_move(board):
    return 0 if search(Node(board, 0)) > board[1][1] else 1
";
    let agent = Script::parse(source).unwrap().parameters_of_an_agent();
    assert!(agent.held.iter().any(|held| held.name == "MAX_HEIGHT" && held.reason.contains("limits the search")));
}

#[test]
fn a_term_that_is_worked_out_and_never_used_is_found() {
    let source = "def other(grid):
    idle = len(grid)
def evaluate(grid):
    space = 250.0 * grid[0].count(0)
    pairs = 0
    for row in grid:
        pairs = pairs + (row[0] == row[1])
    print(pairs)
    _ = sum(grid[0])
    edge = sum(grid[0])
    return [edge for row in grid][0]
";
    let found = Script::parse(source).unwrap().forgotten_terms(&["evaluate"]);
    assert_eq!(found.iter().map(|term| (&*term.name, term.line)).collect::<Vec<_>>(), [("space", 4), ("pairs", 7)]);
}
