//! Each term as its plain formula. This is the specification of the evaluator, and explains a board to people.

use base::parameter::{Parameter, Values};

use super::parameters::*;
use crate::game::{Board, Cells, Direction, Rank, plain};

/// r^power, where r is log₂(tile) / 10, and 0 for an empty cell.
pub fn size(rank: Rank, power: f64) -> f64 {
    if rank == 0 { 0.0 } else { libm::pow(f64::from(rank) / 10.0, power) }
}

pub struct BuiltInTerm {
    pub weight: &'static Parameter,
    pub power: Option<&'static Parameter>,
    /// The factor on the rows and columns that lie at no edge.
    pub inner: Option<&'static Parameter>,
    measure: Measure,
    /// The measure again, as the body of a Python function of `line` or `rows`, and of `power` if there is one.
    pub python: &'static str,
}

/// A term before its weight, given its power.
enum Measure {
    /// Summed over the rows and the columns.
    Line(fn(&[Rank], f64) -> f64),
    Board(fn(&Cells, f64) -> f64),
}

pub const TERMS: &[BuiltInTerm] = &[
    BuiltInTerm {
        weight: &MONOTONICITY,
        power: Some(&MONOTONICITY_POWER),
        inner: Some(&INNER_MONOTONICITY),
        measure: Measure::Line(monotonicity),
        python: "    steps = [size(b, power) - size(a, power) for a, b in zip(line, line[1:])]
    rise = sum(step for step in steps if step > 0)
    fall = -sum(step for step in steps if step < 0)
    return -min(rise, fall)",
    },
    BuiltInTerm {
        weight: &SMOOTHNESS,
        power: Some(&SMOOTHNESS_POWER),
        inner: Some(&INNER_SMOOTHNESS),
        measure: Measure::Line(smoothness),
        python: "    return -sum(abs(size(a, power) - size(b, power)) for a, b in neighbours(line))",
    },
    BuiltInTerm {
        weight: &EMPTY_CELLS,
        power: None,
        inner: Some(&INNER_EMPTY_CELLS),
        measure: Measure::Line(empty_cells),
        python: "    return line.count(0)",
    },
    BuiltInTerm {
        weight: &MAX_IN_CORNER,
        power: None,
        inner: None,
        measure: Measure::Board(max_in_corner),
        python: "    top = max(map(max, rows))\n    return top > 0 and top in (rows[0][0], rows[0][-1], rows[-1][0], rows[-1][-1])",
    },
    BuiltInTerm {
        weight: &MERGES,
        power: Some(&MERGES_POWER),
        inner: Some(&INNER_MERGES),
        measure: Measure::Line(merges),
        python: "    return sum(size(a, power) for a, b in neighbours(line) if a == b)",
    },
    BuiltInTerm {
        weight: &TILE_MASS,
        power: Some(&TILE_MASS_POWER),
        inner: Some(&INNER_TILE_MASS),
        measure: Measure::Line(tile_mass),
        python: "    return -sum(size(tile, power) for tile in line)",
    },
    BuiltInTerm {
        weight: &GRADIENT,
        power: Some(&GRADIENT_POWER),
        inner: None,
        measure: Measure::Line(gradient),
        python: "    return sum(((len(line) - 1) / 2 - place) * size(tile, power) for place, tile in enumerate(line))",
    },
    BuiltInTerm {
        weight: &TRAPPED_TILES,
        power: Some(&TRAPPED_TILES_POWER),
        inner: None,
        measure: Measure::Line(trapped_tiles),
        python: "    walls = [(line[i], min(line[i - 1], line[i + 1])) for i in range(1, len(line) - 1)]
    return -sum(size(wall, power) - size(tile, power) for tile, wall in walls if 0 < tile < wall)",
    },
    BuiltInTerm {
        weight: &NEAR_MERGES,
        power: Some(&NEAR_MERGES_POWER),
        inner: None,
        measure: Measure::Line(near_merges),
        python: "    return sum(size(max(a, b), power) for a, b in neighbours(line) if max(a, b) == 2 * min(a, b))",
    },
];

/// Pairs of tiles with nothing but gaps between them.
fn neighbours(line: &[Rank]) -> impl Iterator<Item = (Rank, Rank)> {
    let tiles = line.iter().copied().filter(|&rank| rank != 0);
    tiles.clone().zip(tiles.skip(1))
}

fn monotonicity(line: &[Rank], power: f64) -> f64 {
    let steps = line.windows(2).map(|cells| size(cells[1], power) - size(cells[0], power));
    let rise: f64 = steps.clone().map(|step| step.max(0.0)).sum();
    let fall: f64 = steps.map(|step| (-step).max(0.0)).sum();
    -rise.min(fall)
}

fn smoothness(line: &[Rank], power: f64) -> f64 {
    -neighbours(line).map(|(a, b)| (size(a, power) - size(b, power)).abs()).sum::<f64>()
}

fn empty_cells(line: &[Rank], _: f64) -> f64 {
    line.iter().filter(|&&rank| rank == 0).count() as f64
}

pub(super) fn max_in_corner(cells: &Cells, _: f64) -> f64 {
    let top = cells.iter().copied().max().unwrap_or(0);
    let (columns, count) = (cells.size().columns(), cells.len());
    f64::from(top > 0 && [0, columns - 1, count - columns, count - 1].iter().any(|&corner| cells[corner] == top))
}

fn merges(line: &[Rank], power: f64) -> f64 {
    neighbours(line).filter(|(a, b)| a == b).map(|(a, _)| size(a, power)).sum()
}

fn tile_mass(line: &[Rank], power: f64) -> f64 {
    -line.iter().map(|&rank| size(rank, power)).sum::<f64>()
}

fn gradient(line: &[Rank], power: f64) -> f64 {
    let middle = (line.len() - 1) as f64 / 2.0;
    line.iter().zip(0..).map(|(&rank, place)| (middle - f64::from(place)) * size(rank, power)).sum()
}

fn trapped_tiles(line: &[Rank], power: f64) -> f64 {
    let trapped = line.windows(3).filter(|cells| 0 < cells[1] && cells[1] < cells[0].min(cells[2]));
    -trapped.map(|cells| size(cells[0].min(cells[2]), power) - size(cells[1], power)).sum::<f64>()
}

fn near_merges(line: &[Rank], power: f64) -> f64 {
    neighbours(line).filter(|(a, b)| a.abs_diff(*b) == 1).map(|(a, b)| size(a.max(b), power)).sum()
}

impl BuiltInTerm {
    pub fn is_by_line(&self) -> bool {
        matches!(self.measure, Measure::Line(_))
    }

    /// What this term adds to the board's evaluation.
    fn share(&self, weights: &Values, cells: &Cells) -> f64 {
        let power = self.power.map_or(1.0, |power| weights.of(power));
        let inner = self.inner.map_or(1.0, |inner| weights.of(inner));
        let measured = match self.measure {
            Measure::Board(measure) => measure(cells, power),
            Measure::Line(measure) => {
                let size = cells.size();
                let of_lines = |(direction, count): (Direction, usize)| {
                    plain::lines(size, direction).enumerate().map(move |(index, line)| {
                        let factor = if index == 0 || index == count - 1 { 1.0 } else { inner };
                        factor * measure(&line.map(|cell| cells[cell]).collect::<Vec<_>>(), power)
                    })
                };
                [(Direction::Left, size.rows()), (Direction::Up, size.columns())].into_iter().flat_map(of_lines).sum()
            }
        };
        // Adding 0 turns −0 into 0.
        weights.of(self.weight) * measured + 0.0
    }
}

/// Whether a parameter shapes the evaluation, and not the search.
pub fn is_part_of_a_term(name: &str) -> bool {
    TERMS.iter().flat_map(|term| [Some(term.weight), term.power, term.inner]).flatten().any(|known| known.name == name)
}

/// Whether this is in the units of the evaluation, as weights are and exponents and factors are not.
pub fn scales_with_the_rest(name: &str) -> bool {
    [DEATH.name, TRUST.name, MARGIN.name].contains(&name) || TERMS.iter().any(|term| term.weight.name == name)
}

/// The weight of the term that an exponent or a factor shapes.
pub fn weight_shaped_by(name: &str) -> Option<&'static str> {
    let shapes = |term: &&BuiltInTerm| [term.power, term.inner].into_iter().flatten().any(|shape| shape.name == name);
    TERMS.iter().find(shapes).map(|term| term.weight.name)
}

/// The terms that these weights switch on.
pub fn terms_in(weights: &Values) -> impl Iterator<Item = &'static BuiltInTerm> {
    TERMS.iter().filter(|term| weights.of(term.weight) != 0.0)
}

/// What each term that is switched on adds to the board's evaluation, which is their sum.
pub fn shares(weights: &Values, board: Board) -> Values {
    terms_in(weights).map(|term| (term.weight.name, term.share(weights, &board.cells()))).collect()
}
