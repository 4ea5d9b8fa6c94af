//! The named parts of a function's value.

use crate::support::{BOARD, compile};

fn parts(source: &str) -> String {
    let program = compile(source);
    let values = program.evaluate(0, &BOARD, &program.start()).unwrap().parts;
    let named = program.functions[0].parts.iter().zip(values).map(|(part, value)| format!("{}={value}", part.name));
    named.collect::<Vec<_>>().join(" ")
}

const CHAIN: &str = "CORNER_WEIGHT = 10
def merges(row):
    return sum(a == b for a, b in zip(row, row[1:]) if a)
def utility(grid):
    score = 0
    for row in grid:
        empties = row.count(0)
        score += 2 * empties - merges(row)
    if grid[0][0]:
        score = score + CORNER_WEIGHT
    score -= grid[0][3]
    score *= 3
    return score
def evaluate(grid):
    return utility(grid)
";

#[test]
fn a_running_total_is_split_by_what_is_added_to_it() {
    assert_eq!(parts(CHAIN), "empties=42 merges=-3 corner=30 line_11=-6");
}

#[test]
fn a_methods_part_has_its_name() {
    let source = "class Rater:
    def corner(self, grid):
        return grid[0][0]
    def edge(self, grid):
        return grid[0][1]
    def rate(self, grid):
        return 2 * self.corner(grid) + self.edge(grid)
";
    let program = tune2048_compiler::Script::parse(source).unwrap().compile(&["Rater.rate"]).unwrap();
    assert!(program.functions[0].parts.iter().map(|part| &*part.name).eq(["corner", "edge"]));
}

#[test]
fn an_early_return_is_a_part_of_its_own() {
    let source = "def evaluate(grid):\n if grid[0][0] == 64:\n  return -99\n a, b = grid[0][:2]\n return a + b";
    assert_eq!(parts(source), "line_3=-99 a=0 b=0");
}

#[test]
fn what_is_no_sum_stays_whole() {
    let start = "def evaluate(grid):\n a, b = grid[0][:2]\n score = a\n score += b\n";
    assert_eq!(parts(&format!("{start} return score")), "a=64 b=32");
    assert_eq!(parts(&format!("{start} return score * score")), "evaluate=9216");
    assert_eq!(parts(&format!("{start} if score > 90:\n  score += a\n return score")), "evaluate=160");
    assert_eq!(parts(&format!("{start} score **= 2\n return score")), "evaluate=9216");
}
