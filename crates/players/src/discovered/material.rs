//! What terms are made of. A term is a measure of some shape, summed over a region, with a size for the tiles, and
//! perhaps times a factor.
//!
//! A run's folder names its terms, so a name here never changes its meaning. Home is the top left corner, as for the
//! built-in `gradient`, and a shape's first cell is the one nearest to it.

pub struct Shape {
    /// The name of the list that a region makes, and of one item's parts.
    pub list: &'static str,
    pub cells: &'static str,
    pub measures: &'static [Measure],
    pub regions: &'static [Region],
}

pub struct Measure {
    pub name: &'static str,
    pub meaning: &'static str,
    /// What one item adds.
    pub python: &'static str,
    /// The opposite measure, if only the smaller of the two sums counts.
    pub or_else: Option<&'static str>,
}

pub struct Region {
    pub name: &'static str,
    pub python: &'static str,
    /// The tables that it needs: bits 0 to 3 for the rows, 4 to 7 for the columns, and from 8 for the nine squares.
    pub windows: u32,
}

pub struct Size {
    pub suffix: &'static str,
    /// Of `tile`, which is 0 on an empty cell.
    pub python: &'static str,
}

/// A function of the whole board.
pub struct Factor {
    pub suffix: &'static str,
    pub variable: &'static str,
    pub python: &'static str,
    /// About as many table lookups as it costs by itself.
    pub lookups: u32,
}

pub const SHAPES: [&Shape; 4] = [&CELLS, &PAIRS, &LINES, &SQUARES];

pub const SIZES: [Size; 11] = [
    Size { suffix: "", python: "min(tile, 1)" },
    Size { suffix: "_by_log", python: "math.log2(tile or 1)" },
    Size { suffix: "_by_log_squared", python: "math.log2(tile or 1) ** 2" },
    Size { suffix: "_by_root", python: "math.sqrt(tile)" },
    Size { suffix: "_by_value", python: "tile" },
    Size { suffix: "_by_capped_log", python: "math.log2(min(tile, 32) or 1)" },
    Size { suffix: "_up_to_16", python: "min(tile, 16)" },
    Size { suffix: "_up_to_64", python: "min(tile, 64)" },
    Size { suffix: "_up_to_256", python: "min(tile, 256)" },
    Size { suffix: "_saturating", python: "tile / (tile + 256)" },
    Size { suffix: "_of_small_tiles", python: "2 / max(tile, 2) if tile else 0" },
];

pub const FACTORS: [Factor; 5] = [
    Factor {
        suffix: "_when_free",
        variable: "free",
        python: "sum(tile == 0 for row in grid for tile in row)",
        lookups: 4,
    },
    Factor {
        suffix: "_when_crowded",
        variable: "crowding",
        python: "1 / (1 + sum(tile == 0 for row in grid for tile in row))",
        lookups: 5,
    },
    Factor { suffix: "_late", variable: "stage", python: "math.log2(max(map(max, grid)) or 1) ** 2", lookups: 1 },
    Factor { suffix: "_over_largest", variable: "scale", python: "1 / max(2, max(map(max, grid)))", lookups: 1 },
    Factor { suffix: "_when_home", variable: "is_home", python: "grid[0][0] == max(map(max, grid))", lookups: 2 },
];

const ROWS: u32 = 0x0F;
const COLUMNS: u32 = 0xF0;
pub const ALL_LINES: u32 = ROWS | COLUMNS;
const ALL_SQUARES: u32 = 0o777 << 8;

const fn row(index: u32) -> u32 {
    1 << index
}

const fn column(index: u32) -> u32 {
    0x10 << index
}

/// One octal digit for each row of squares, the top row last.
const fn squares(set: u32) -> u32 {
    set << 8
}

const fn measure(name: &'static str, meaning: &'static str, python: &'static str) -> Measure {
    Measure { name, meaning, python, or_else: None }
}

const fn region(name: &'static str, python: &'static str, windows: u32) -> Region {
    Region { name, python, windows }
}

#[rustfmt::skip]
const CELLS: Shape = Shape {
    list: "cells",
    cells: "weight, a",
    measures: &[
        measure("tiles", "The tiles, each times its cell's weight", "weight * size(a)"),
    ],
    regions: &[
        region("at_home", "[(1, grid[0][0])]", row(0)),
        region("in_top_row", "[(1, tile) for tile in grid[0]]", row(0)),
        region("in_second_row", "[(1, tile) for tile in grid[1]]", row(1)),
        region("in_bottom_row", "[(1, tile) for tile in grid[3]]", row(3)),
        region("in_left_column", "[(1, row[0]) for row in grid]", ROWS),
        region("in_right_column", "[(1, row[3]) for row in grid]", ROWS),
        region("in_centre", "[(1, grid[r][c]) for r in (1, 2) for c in (1, 2)]", row(1) | row(2)),
        region("in_corners", "[(1, grid[r][c]) for r in (0, 3) for c in (0, 3)]", row(0) | row(3)),
        region("anywhere", "[(1, tile) for row in grid for tile in row]", ROWS),
        region("far_from_home", "[(r + c, grid[r][c]) for r in range(4) for c in range(4)]", ROWS),
        region("low_down", "[(r, tile) for r in range(4) for tile in grid[r]]", ROWS & !row(0)),
        region("down_snake", "enumerate([*grid[0], *grid[1][::-1], *grid[2], *grid[3][::-1]])", ROWS),
        region("up_steep_snake", "[(0.5 ** (4 * r + (3 - c if r % 2 else c)), grid[r][c]) for r in range(4) for c in range(4)]", ROWS),
        region("down_column_snake", "[(4 * c + (3 - r if c % 2 else r), grid[r][c]) for r in range(4) for c in range(4)]", ROWS),
    ],
};

#[rustfmt::skip]
const PAIRS: Shape = Shape {
    list: "pairs",
    cells: "a, b",
    measures: &[
        measure("rises", "How much the second of two cells exceeds the first", "max(0, size(b) - size(a))"),
        measure("falls", "How much the first of two cells exceeds the second", "max(0, size(a) - size(b))"),
        Measure {
            or_else: Some("max(0, size(a) - size(b))"),
            ..measure("two_ways", "What goes against the one direction that most pairs have", "max(0, size(b) - size(a))")
        },
        measure("steps", "The difference between two tiles", "abs(size(a) - size(b)) if a and b else 0"),
        measure("climbs", "The step from a tile up to a larger one", "abs(size(b) - size(a)) if 0 < a < b else 0"),
        measure("twins", "Two equal tiles", "size(a) if a == b else 0"),
        measure("halves", "A tile, and then its half", "size(b) if a == 2 * b else 0"),
        measure("doubles", "A tile, and then its double", "size(a) if b == 2 * a else 0"),
        measure("blockers", "A tile behind a smaller one", "size(b) if 0 < a < b else 0"),
        measure("cliffs", "A tile before one that is an eighth of it or less", "size(a) if 0 < 4 * b < a else 0"),
        measure("holes", "A tile behind an empty cell", "size(b) if a == 0 else 0"),
        measure("openings", "A tile before an empty cell", "size(a) if b == 0 else 0"),
        measure("lesser", "The smaller of two tiles", "size(min(a, b))"),
    ],
    regions: &[
        region("along_top_row", "[(grid[0][c], grid[0][c + 1]) for c in range(3)]", row(0)),
        region("along_second_row", "[(grid[1][c], grid[1][c + 1]) for c in range(3)]", row(1)),
        region("back_along_second_row", "[(grid[1][c + 1], grid[1][c]) for c in range(3)]", row(1)),
        region("along_lower_rows", "[(row[c], row[c + 1]) for row in grid[2:] for c in range(3)]", row(2) | row(3)),
        region("along_rows", "[(row[c], row[c + 1]) for row in grid for c in range(3)]", ROWS),
        region("down_left_column", "[(grid[r][0], grid[r + 1][0]) for r in range(3)]", column(0)),
        region("down_second_column", "[(grid[r][1], grid[r + 1][1]) for r in range(3)]", column(1)),
        region("down_right_columns", "[(grid[r][c], grid[r + 1][c]) for r in range(3) for c in (2, 3)]", column(2) | column(3)),
        region("down_columns", "[(grid[r][c], grid[r + 1][c]) for r in range(3) for c in range(4)]", COLUMNS),
        region("along_lines", "[(line[i], line[i + 1]) for line in [*grid, *zip(*grid)] for i in range(3)]", ALL_LINES),
        region("along_edges", "[(line[i], line[i + 1]) for line in [*grid[::3], *list(zip(*grid))[::3]] for i in range(3)]", 0x99),
        region("along_home_edges", "[(line[i], line[i + 1]) for line in (grid[0], [row[0] for row in grid]) for i in range(3)]", row(0) | column(0)),
        region("along_inner_lines", "[(line[i], line[i + 1]) for line in [*grid[1:3], *list(zip(*grid))[1:3]] for i in range(3)]", 0x66),
        region("along_far_edges", "[(line[i], line[i + 1]) for line in (grid[3], [row[3] for row in grid]) for i in range(3)]", row(3) | column(3)),
        region("at_line_starts", "[(line[0], line[1]) for line in [*grid, *zip(*grid)]]", ALL_LINES),
        region("at_line_middles", "[(line[1], line[2]) for line in [*grid, *zip(*grid)]]", ALL_LINES),
        region("at_line_ends", "[(line[2], line[3]) for line in [*grid, *zip(*grid)]]", ALL_LINES),
        region("beside_home", "[(grid[0][0], grid[0][1]), (grid[0][0], grid[1][0])]", row(0) | column(0)),
        region("below_top_row", "list(zip(grid[0], grid[1]))", COLUMNS),
        region("below_second_row", "list(zip(grid[1], grid[2]))", COLUMNS),
        region("beside_left_column", "[(row[0], row[1]) for row in grid]", ROWS),
        region("beside_second_column", "[(row[1], row[2]) for row in grid]", ROWS),
        region("along_short_snake", "list(zip([*grid[0], *grid[1][:0:-1]], [*grid[0][1:], *grid[1][::-1]]))", row(0) | row(1) | column(3)),
        region("two_apart", "[(line[i], line[i + 2]) for line in [*grid, *zip(*grid)] for i in (0, 1)]", ALL_LINES),
        region("on_diagonals", "[(grid[r][c], grid[r + 1][c + 1]) for r in range(3) for c in range(3)]", ALL_SQUARES),
        region("on_antidiagonals", "[(grid[r][c + 1], grid[r + 1][c]) for r in range(3) for c in range(3)]", ALL_SQUARES),
        region("on_all_diagonals", "[(grid[r][c + i], grid[r + 1][c + 1 - i]) for r in range(3) for c in range(3) for i in (0, 1)]", ALL_SQUARES),
        region("on_upper_diagonals", "[(grid[0][c], grid[1][c + 1]) for c in range(3)]", squares(0o007)),
        region("on_upper_antidiagonals", "[(grid[0][c + 1], grid[1][c]) for c in range(3)]", squares(0o007)),
        region("on_left_antidiagonals", "[(grid[r + 1][0], grid[r][1]) for r in range(3)]", squares(0o111)),
    ],
};

#[rustfmt::skip]
const LINES: Shape = Shape {
    list: "lines",
    cells: "a, b, c, d",
    measures: &[
        measure("locks", "The first tile of a line that cannot slide", "size(a) if 0 not in (a, b, c, d) and a != b != c != d else 0"),
        measure("lock_ends", "The last tile of a line that cannot slide", "size(d) if 0 not in (a, b, c, d) and a != b != c != d else 0"),
        measure("stairs", "The last tile of a full line that only falls", "size(d) if a > b > c > d else 0"),
        measure("order", "The first tile of a line that never rises", "size(a) if a >= b >= c >= d else 0"),
        measure("slack", "The largest tile of a line with an empty cell", "size(max(a, b, c, d)) if 0 in (a, b, c, d) else 0"),
        measure("humps", "The largest tile of a line, if it is at neither end", "size(max(b, c)) if max(b, c) > max(a, d) else 0"),
        measure("dips", "How far a line's inner cells lie below a tile on each side", "max(0, min(size(a), max(size(c), size(d))) - size(b)) + max(0, min(max(size(a), size(b)), size(d)) - size(c))"),
        measure("largest", "The largest tile of a line", "size(max(a, b, c, d))"),
        measure("smallest", "The smallest tile of a full line", "size(min(a, b, c, d))"),
        measure("least", "The smallest tile of a line that has any", "size(min(tile or 131072 for tile in (a, b, c, d))) if a or b or c or d else 0"),
        measure("runners_up", "The second largest tile of a line", "size(sorted((a, b, c, d))[2])"),
        measure("thirds", "The third largest tile of a line", "size(sorted((a, b, c, d))[1])"),
        measure("walls", "The smaller of the tiles at a line's ends", "size(min(a, d))"),
        measure("deadlocks", "The smallest tile of a line that cannot slide", "size(min(a, b, c, d)) if a != b != c != d else 0"),
        measure("zigzags", "The smaller peak of a line that goes up and down and up, or the reverse", "size(min(b, d)) * (a < b > c < d) + size(min(a, c)) * (a > b < c > d)"),
        measure("sandwiches", "Equal tiles with another between them", "size(a) * (a == c != b > 0) + size(b) * (b == d != c > 0)"),
        measure("ladders", "Three tiles in a line that rise or fall by doubling", "size(b) * (a == 2 * b == 4 * c or c == 2 * b == 4 * a) + size(c) * (b == 2 * c == 4 * d or d == 2 * c == 4 * b)"),
        measure("chains", "Three tiles in a line, each half of the one before", "size(c) if a == 2 * b == 4 * c or b == 2 * c == 4 * d else 0"),
        measure("cascades", "Equal neighbours beside their sum", "size(b) * (a == b and c == 2 * b or b == c and 2 * b in (a, d)) + size(c) * (c == d and b == 2 * c)"),
    ],
    regions: &[
        region("in_top_row", "grid[:1]", row(0)),
        region("in_second_row", "grid[1:2]", row(1)),
        region("back_in_second_row", "[grid[1][::-1]]", row(1)),
        region("in_lower_rows", "grid[2:]", row(2) | row(3)),
        region("in_rows", "grid", ROWS),
        region("in_left_column", "[[row[0] for row in grid]]", column(0)),
        region("in_second_column", "[[row[1] for row in grid]]", column(1)),
        region("in_right_columns", "list(zip(*grid))[2:]", column(2) | column(3)),
        region("in_columns", "list(zip(*grid))", COLUMNS),
        region("in_lines", "[*grid, *zip(*grid)]", ALL_LINES),
        region("in_edges", "[*grid[::3], *list(zip(*grid))[::3]]", 0x99),
        region("in_second_lines", "[grid[1], [row[1] for row in grid]]", row(1) | column(1)),
        region("in_third_lines", "[grid[2], [row[2] for row in grid]]", row(2) | column(2)),
        region("in_home_edges", "[grid[0], [row[0] for row in grid]]", row(0) | column(0)),
        region("in_inner_lines", "[*grid[1:3], *list(zip(*grid))[1:3]]", 0x66),
        region("in_far_edges", "[grid[3], [row[3] for row in grid]]", row(3) | column(3)),
    ],
};

/// `a` and `b` are above `c` and `d`. An L is `a` or `d` with its two neighbours.
#[rustfmt::skip]
const SQUARES: Shape = Shape {
    list: "squares",
    cells: "a, b, c, d",
    measures: &[
        measure("checkers", "How far one diagonal of a square lies above the other", "max(0, min(size(a), size(d)) - max(size(b), size(c)), min(size(b), size(c)) - max(size(a), size(d)))"),
        measure("twists", "How far a square is from an even slope", "abs(size(a) - size(b) - size(c) + size(d))"),
        measure("spreads", "The difference between a square's largest and smallest tile", "abs(size(max(a, b, c, d)) - size(min(a, b, c, d)))"),
        measure("floors", "The smallest tile of a full square", "size(min(a, b, c, d))"),
        measure("tops", "The largest tile of a square", "size(max(a, b, c, d))"),
        measure("jams", "The smallest tile of a full square with no equal neighbours", "size(min(a, b, c, d)) if a != b != d != c != a else 0"),
        measure("l_pits", "How far the bend of an L lies below both of its arms", "max(0, min(size(b), size(c)) - size(a))"),
        measure("l_peaks", "How far the far bend of an L lies above both of its arms", "max(0, size(d) - max(size(b), size(c)))"),
        measure("l_chains", "Three tiles round a bend, each half of the one before", "size(min(b, c)) * sum(max(b, c) == 2 * bend == 4 * min(b, c) for bend in (a, d))"),
        measure("crossed_twins", "Equal tiles on a diagonal, which cannot merge", "size(a) * (a == d) + size(b) * (b == c)"),
    ],
    regions: &[
        region("at_home", "[(*grid[0][:2], *grid[1][:2])]", squares(0o001)),
        region("at_top_right", "[(*grid[0][2:], *grid[1][2:])]", squares(0o004)),
        region("at_bottom_left", "[(*grid[2][:2], *grid[3][:2])]", squares(0o100)),
        region("at_centre", "[(*grid[1][1:3], *grid[2][1:3])]", squares(0o020)),
        region("at_top", "[(*grid[0][c : c + 2], *grid[1][c : c + 2]) for c in range(3)]", squares(0o007)),
        region("across_middle", "[(*grid[1][c : c + 2], *grid[2][c : c + 2]) for c in range(3)]", squares(0o070)),
        region("at_left", "[(*grid[r][:2], *grid[r + 1][:2]) for r in range(3)]", squares(0o111)),
        region("near_home", "[(*grid[r][c : c + 2], *grid[r + 1][c : c + 2]) for r in (0, 1) for c in (0, 1)]", squares(0o033)),
        region("far_from_home", "[(*grid[r][c : c + 2], *grid[r + 1][c : c + 2]) for r in (1, 2) for c in (1, 2)]", squares(0o660)),
        region("in_squares", "[(*grid[r][c : c + 2], *grid[r + 1][c : c + 2]) for r in range(3) for c in range(3)]", ALL_SQUARES),
    ],
};
