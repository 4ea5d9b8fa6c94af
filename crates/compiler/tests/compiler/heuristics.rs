//! Seeded random heuristics in the shapes that people write: sums over cells and lines, joined by some formula.

use crate::support::Dice;

/// In a template, `@` and a letter stand for a choice from one of these lists.
const WEIGHTS: &[&str] =
    &["A", "B", "-A", "(A * B)", "(1 / B)", "0.1", "3", "1", "(-2)", "MATRIX[i][j]", "B ** (i + j)"];
const OF_A_TILE: &[&str] = &["t", "t", "rank(t)", "(t == 0)", "t ** POWER", "rank(t) ** POWER", "(t > LIMIT)", "t * t"];
#[rustfmt::skip]
const OF_A_PAIR: &[&str] = &[
    "abs(t - u)", "(t == u)", "(t - u)", "abs(rank(t) - rank(u))", "(@W * t if t >= u else -u)", "t / (1 + u)",
    "max(0, rank(t) ** POWER - rank(u) ** POWER)", "(A if t and t == u else 0)", "(A * t + B) * u", "(@T)",
];
#[rustfmt::skip]
const CONDITIONS: &[&str] = &[
    "(@S > @S)", "(@S == 0)", "(grid[0][0] == max(tiles))", "any(t == u > 0 for i, j, t, u in pairs(grid))",
    "any(t > LIMIT * u for i, j, t, u in pairs(grid))",
    "all(t >= u or u < 16 for i, j, t, u in pairs(zip(*grid)))", "(tiles.count(0) < LIMIT)",
];
#[rustfmt::skip]
const SUMS: &[&str] = &[
    "sum(@W * @T for i, j, t in cells(grid))", "sum(@T for i, j, t in cells(grid))", "tiles.count(0)", "max(tiles)",
    "sum(@W * @P for i, j, t, u in pairs(grid))", "sum(@P for i, j, t, u in pairs(zip(*grid)))", "grid[3][0]",
    "sum(@P for i, j, t, u in pairs(grid) + pairs(zip(*grid)))", "max(@T for i, j, t in cells(grid))",
    "min(@P for i, j, t, u in pairs(grid))", "max(grid[0] + grid[2])", "sum(t < u for i, j, t, u in pairs(grid))",
    "sum(@W * min(@P, grid[i + 1][j]) for i, j, t, u in pairs(grid[:3]))", "math.log(1 + max(tiles), 3) * 3",
    "sum(@P for i, j, t in cells([row[1:] for row in grid[1:]]) for u in [grid[i][j]])",
    "min(abs(grid[0][0] - grid[1][1]), grid[0][1] * grid[1][0] % 7, grid[0][1] - grid[1][0])",
    "max(grid[0][0] - grid[1][1], grid[0][1] - grid[1][0])", "sum(min(@P for i, j, t, u in pairs([row])) for row in grid)",
    "sum(@W * @T for i, j, t in cells(grid) if t == max(tiles))",
    "sum(@W * @P for i, j, t, u in pairs(grid) if grid[1][1] > grid[2][2])",
];
#[rustfmt::skip]
const FORMULAS: &[&str] = &[
    "@S", "@S", "A * @S", "@S / B", "0.3 * (@S - @S)", "math.log(1 + abs(@S))", "max(@S, @S, @S, @S, @S)", "@S * @S",
    "(@F if @C else @F)", "B * @C", "(1 + tiles.count(0)) ** POWER", "@S / tiles.count(0)", "math.log2(max(tiles))",
    "(tiles.count(0) - 8) % 3", "min(@F, @F)", "round(@S)", "math.sqrt(@S)",
];

const START: &str = "import math
A = 1.7
B = 0.3
POWER = 1.5
LIMIT = 5.0
MATRIX = [[9.5, 7.1, 5.2, 4.3], [0.7, 1.9, 2.6, 3.3], [0.5, 0.3, -0.1, -0.2], [-1.5, -1.1, -0.9, -0.4]]
def rank(t):
    return math.log2(t) if t else 0
def cells(grid):
    return [(i, j, t) for i, row in enumerate(grid) for j, t in enumerate(row)]
def pairs(lines):
    return [(i, j, line[j], line[j + 1]) for i, line in enumerate(lines) for j in range(3)]
def evaluate(grid):
    tiles = [t for row in grid for t in row]
";

pub fn heuristic(dice: &mut Dice) -> String {
    let result = dice.pick(&["@F", "@F + @F", "@F - @F + @F", "@F + @F - @F + 2.5 + @F"]);
    format!("{START}    return {}\n", expand(dice, result))
}

fn expand(dice: &mut Dice, template: &str) -> String {
    let Some((before, after)) = template.split_once('@') else { return template.to_owned() };
    let choice = dice.pick(match &after[..1] {
        "W" => WEIGHTS,
        "T" => OF_A_TILE,
        "P" => OF_A_PAIR,
        "C" => CONDITIONS,
        "S" => SUMS,
        _ => FORMULAS,
    });
    format!("{before}{}{}", expand(dice, choice), expand(dice, &after[1..]))
}
