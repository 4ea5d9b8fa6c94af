//! The evaluation as one small Python file, for a student's own search.

use base::error::{Error, Result};
use base::parameter::Values;
use compiler::GridForm;
use engine::heuristic::formula::{self, BuiltInTerm};
use engine::heuristic::parameters::MAX_IN_CORNER;
use players::{BuiltIn, EVALUATE, Evaluator, Heuristic, Player, PythonFile};

use crate::player::consent::check_export;

const TITLE: &str = r#""""A tuned evaluation of 2048 boards, written by `tune2048 export --python`.

evaluate(board) takes the rows of tile values, with 0 for an empty cell. Higher is better.
It was tuned on boards right after a slide, before the new tile.
"""

"#;

const IMPORTS: &str = "from functools import lru_cache\nfrom math import log2\n";

const BASICS: &str = r#"

def size(tile, power):
    """(log2(tile) / 10) ** power, and 0 for an empty cell."""
    return (log2(tile) / 10) ** power if tile else 0.0


def neighbours(line):
    """Pairs of tiles with nothing but gaps between them."""
    tiles = [tile for tile in line if tile]
    return zip(tiles, tiles[1:])
"#;

const WHOLE_BOARD: &str = r#"

def evaluate(board):
    rows = [tuple(map(int, row)) for row in board]
    value = sum(
        line_value(line, 0 < index < len(lines) - 1)
        for lines in (rows, list(zip(*rows)))
        for index, line in enumerate(lines)
    )
"#;

/// A number with no digit lost.
pub fn literal(number: f64) -> String {
    if number == 0.0 || (1e-6..1e15).contains(&number.abs()) {
        (number + 0.0).to_string()
    } else {
        format!("{number:e}")
    }
}

/// A module's code as the body of a function.
pub fn indented(code: &str) -> String {
    let indented = |line: &str| if line.is_empty() { "\n".to_owned() } else { format!("    {line}\n") };
    code.replace("\n\n\n", "\n\n").lines().map(indented).collect()
}

/// Defines `evaluate`. For a heuristic or an agent that is the user's own file, with its numbers in place.
pub fn source(player: &Player) -> Result<String> {
    player.python().into_iter().try_for_each(check_export)?;
    match player {
        Player::Agent(agent) => Ok(agent.python.with_numbers(&agent.numbers)?.source),
        Player::BuiltIn(it @ BuiltIn { spec, evaluator }) if it.has_an_evaluation() => match evaluator {
            Evaluator::Terms => Ok(format!("{TITLE}{}", built_in(&spec.weights))),
            Evaluator::Heuristic(heuristic) => with_own_code(&spec.weights, heuristic),
            Evaluator::Network(network) => super::network::evaluation(network),
        },
        _ => Err(Error::input(format!("the player {player} has no evaluation of boards"))
            .help("export it as weights, without --python")),
    }
}

/// One of the files that an export consists of.
pub struct File {
    pub name: String,
    /// In the encoding that the user's file had.
    pub bytes: Vec<u8>,
    /// Whether any of the player's numbers stands in it.
    pub is_tuned: bool,
}

/// The file of [`source`], and then the user's modules beside it.
pub fn files(player: &Player) -> Result<Vec<File>> {
    let text = source(player)?;
    let Some((python, numbers)) = player.python_and_numbers() else {
        return Ok(vec![File { name: "evaluate.py".to_owned(), bytes: text.into_bytes(), is_tuned: true }]);
    };
    let tuned = python.with_numbers(numbers)?;
    let with_numbers = python.files_with(numbers)?;
    let file = |name: &str, source: &str, is_tuned| File {
        name: name.to_owned(),
        bytes: python.bytes(name, source),
        is_tuned,
    };
    let is_tuned = with_numbers.is_empty() || with_numbers.contains(python.name()) || text != tuned.source;
    let helpers = tuned.own_helpers().map(|(name, source)| file(name, source, with_numbers.contains(name)));
    Ok([file(python.name(), &text, is_tuned)].into_iter().chain(helpers).collect())
}

/// Whether the export of this file is the user's own, with nothing changed.
pub fn is_as_typed(own: &PythonFile, file: &File) -> bool {
    let typed = own.helpers.get(&file.name).unwrap_or(&own.source);
    own.bytes(&file.name, typed) == file.bytes
}

fn with_own_code(weights: &Values, heuristic: &Heuristic) -> Result<String> {
    let mut text = heuristic.tuned()?.source;
    let has_terms = formula::terms_in(weights).next().is_some();
    let is_called_as_it_is = match &heuristic.functions[..] {
        [only] => heuristic.weight(only) == 1.0 && (only == EVALUATE || heuristic.is_in_an_agent()),
        _ => false,
    };
    if is_called_as_it_is && !has_terms {
        return Ok(text);
    }

    text += "\n\n# What follows was added by `tune2048 export --python`: the whole evaluation, as it was tuned.\n";
    let mut summands = Vec::new();
    for name in &heuristic.functions {
        let is_replaced = name == EVALUATE;
        text.extend(is_replaced.then_some("own_evaluate = evaluate\n"));
        summands.push(format!(
            "{} * {}(grid)",
            literal(heuristic.weight(name)),
            if is_replaced { "own_evaluate" } else { name }
        ));
    }
    if has_terms {
        // Inside a function, its names cannot clash with the user's.
        let body = indented(&built_in(weights));
        text += &format!(
            "\n\ndef make_built_in_terms():\n{body}\n    return evaluate\n\n\nbuilt_in_terms = make_built_in_terms()\n"
        );
        let is_object = heuristic.form() == Some(GridForm::Columbia);
        summands.push(format!("built_in_terms(grid{})", if is_object { ".map" } else { "" }));
    }
    Ok(format!("{text}\n\ndef evaluate(grid):\n    return {}\n", summands.join(" + ")))
}

fn built_in(weights: &Values) -> String {
    let mut text = format!("{IMPORTS}\n");
    for (name, value) in weights.iter() {
        let remark = if formula::is_part_of_a_term(name) { "" } else { "  # for the search, not for evaluate()" };
        text += &format!("{} = {}{remark}\n", name.to_uppercase(), literal(value));
    }
    text += &measures(weights, |_| true);
    text += "\n\n@lru_cache(maxsize=None)\ndef line_value(line, inner):\n    value = 0.0\n";
    text += &summands(weights, BuiltInTerm::is_by_line);
    text += &format!("    return value\n{WHOLE_BOARD}");
    text += &summands(weights, |term| !term.is_by_line());
    text + "    return value\n"
}

/// The terms' constants and functions, summed by `line_value(line, inner)`. The caller adds `MAX_IN_CORNER`.
pub fn terms(weights: &Values) -> String {
    let mut text = "from math import log2\n".to_owned();
    for (name, value) in weights.iter().filter(|(name, _)| formula::is_part_of_a_term(name)) {
        text += &format!("{} = {}\n", name.to_uppercase(), literal(value));
    }
    if weights.get(MAX_IN_CORNER.name).is_none() {
        text += "MAX_IN_CORNER = 0\n";
    }
    text += &measures(weights, BuiltInTerm::is_by_line);
    text += "\n\ndef line_value(line, inner):\n    value = 0.0\n";
    text += &summands(weights, BuiltInTerm::is_by_line);
    text + "    return value\n"
}

fn subject(term: &BuiltInTerm) -> &'static str {
    if term.is_by_line() { "line" } else { "rows" }
}

/// A function for each wanted term that is switched on.
fn measures(weights: &Values, is_wanted: fn(&BuiltInTerm) -> bool) -> String {
    let mut text = BASICS.to_owned();
    for term in formula::terms_in(weights).filter(|term| is_wanted(term)) {
        let power = if term.power.is_some() { ", power" } else { "" };
        text += &format!(
            "\n\ndef {}({}{power}):\n    \"\"\"Counts {}.\"\"\"\n{}\n",
            term.weight.name,
            subject(term),
            term.weight.meaning,
            term.python
        );
    }
    text
}

/// A line that adds to `value`, for each wanted term that is switched on.
fn summands(weights: &Values, is_wanted: fn(&BuiltInTerm) -> bool) -> String {
    let constant = |parameter: Option<&base::parameter::Parameter>| {
        parameter.map(|known| weights.get(known.name).map_or(literal(known.neutral), |_| known.name.to_uppercase()))
    };
    let summand = |term: &BuiltInTerm| {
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
    formula::terms_in(weights).filter(|term| is_wanted(term)).map(summand).collect()
}
