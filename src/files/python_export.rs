//! The evaluation as one small Python file, for a student's own search.

use base::parameter::Values;
use engine::heuristic::formula::{self, Term};

const PREAMBLE: &str = r#""""A tuned evaluation of 2048 boards, written by `tune2048 export --python`.

evaluate(board) takes four rows of four tile values, with 0 for an empty cell. Higher is better.
It was tuned on boards right after a slide, before the new tile.
"""

from functools import lru_cache
from math import log2
"#;

const BASICS: &str = r#"

def size(tile, power):
    """(log2(tile) / 10) ** power, and 0 for an empty cell."""
    return (log2(tile) / 10) ** power if tile else 0.0


def neighbours(line):
    """Pairs of tiles with nothing but gaps between them."""
    tiles = [tile for tile in line if tile]
    return zip(tiles, tiles[1:])
"#;

const EVALUATE: &str = r#"

def evaluate(board):
    rows = [tuple(map(int, row)) for row in board]
    lines = rows + list(zip(*rows))
    value = sum(line_value(line, index % 4 in (1, 2)) for index, line in enumerate(lines))
"#;

/// A number with no digit lost.
fn literal(number: f64) -> String {
    if number == 0.0 || (1e-6..1e15).contains(&number.abs()) {
        (number + 0.0).to_string()
    } else {
        format!("{number:e}")
    }
}

pub fn source(weights: &Values) -> String {
    let mut text = format!("{PREAMBLE}\n");
    for (name, value) in weights.iter() {
        let remark = if formula::is_part_of_a_term(name) { "" } else { "  # for the search, not for evaluate()" };
        text += &format!("{} = {}{remark}\n", name.to_uppercase(), literal(value));
    }
    text += BASICS;
    let constant = |parameter: Option<&base::parameter::Parameter>| {
        parameter.map(|known| weights.get(known.name).map_or(literal(known.neutral), |_| known.name.to_uppercase()))
    };
    let subject = |term: &Term| if term.is_by_line() { "line" } else { "rows" };
    for term in formula::terms_in(weights) {
        let (name, power) = (term.weight.name, if term.power.is_some() { ", power" } else { "" });
        text += &format!(
            "\n\ndef {name}({}{power}):\n    \"\"\"Counts {}.\"\"\"\n{}\n",
            subject(term),
            term.weight.meaning,
            term.python
        );
    }
    let summand = |term: &Term| {
        let power = constant(term.power).map(|power| format!(", {power}")).unwrap_or_default();
        let inner =
            constant(term.inner).filter(|factor| factor != "1").map(|factor| format!(" * ({factor} if inner else 1)"));
        format!(
            "    value += {} * {}({}{power}){}\n",
            term.weight.name.to_uppercase(),
            term.weight.name,
            subject(term),
            inner.unwrap_or_default()
        )
    };
    text += "\n\n@lru_cache(maxsize=None)\ndef line_value(line, inner):\n    value = 0.0\n";
    text.extend(formula::terms_in(weights).filter(|term| term.is_by_line()).map(summand));
    text += &format!("    return value\n{EVALUATE}");
    text.extend(formula::terms_in(weights).filter(|term| !term.is_by_line()).map(summand));
    text + "    return value\n"
}
