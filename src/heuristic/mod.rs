//! A player's evaluation: the built-in terms, the user's own Python, or the sum of both; or else a network.

mod grid;
mod in_python;
pub mod networks;
mod script;

use base::error::{Error, Result};
use base::parameter::Values;
use compiler::{Fault, Program};
use engine::game::{Board, tile_value};
use engine::heuristic::{Evaluation, Function, formula};
use engine::player::{HEURISTIC_PREFIX, Heuristic, Kind, PlayerSpec};
pub use grid::{GridClues, form_of};
use in_python::{Failure, InPython};
pub use script::{Loaded, Route};

use crate::agent::Agent;

/// The function that is the whole evaluation if no weight names any.
pub const EVALUATE: &str = "evaluate";

/// The spec must have passed [`check`]. If it has not, every board fails, and [`fault`] says why.
pub fn evaluation(spec: &PlayerSpec) -> Evaluation {
    try_evaluation(spec).unwrap_or_else(|_| Evaluation::function(Failing))
}

struct Failing;

impl Function for Failing {
    fn value(&self, _: Board) -> f64 {
        f64::NAN
    }
}

fn try_evaluation(spec: &PlayerSpec) -> Result<Evaluation> {
    if let Some(network) = &spec.network {
        return networks::load(network).map(Evaluation::Network);
    }
    let Some(heuristic) = switched_on(spec) else { return Ok(Evaluation::terms(&spec.weights)) };
    let loaded = Loaded::of(heuristic)?;
    let terms = formula::terms_in(&spec.weights).next().map(|_| &spec.weights);
    Ok(match &loaded.route {
        Route::Compiled(backend) => {
            let functions = backend.program().functions.iter();
            let weights: Vec<_> = functions.map(|function| part_weights(heuristic, function)).collect();
            backend.evaluation(&loaded.parameter_values(heuristic), &weights, terms)
        }
        Route::Python(_) => Evaluation::function(InPython::new(heuristic, &loaded, terms)?),
    })
}

/// The player's heuristic, unless all its functions weigh 0.
fn switched_on(spec: &PlayerSpec) -> Option<&Heuristic> {
    spec.heuristic.as_ref().filter(|heuristic| weighted_functions(heuristic).next().is_some())
}

/// The functions that are switched on, with their weights.
pub fn weighted_functions(heuristic: &Heuristic) -> impl Iterator<Item = (&str, f64)> {
    let all = heuristic.functions.iter().map(|name| (name.as_str(), heuristic.weight(name)));
    all.filter(|&(_, weight)| weight != 0.0)
}

fn part_weights(heuristic: &Heuristic, function: &compiler::Function) -> Vec<f64> {
    let factor = |part: &compiler::Part| heuristic.weight(&part_key(function, part));
    function.parts.iter().map(|part| heuristic.weight(&function.name) * factor(part)).collect()
}

/// No file can hold such a key. Only `ablate` and `check` weigh a part.
fn part_key(function: &compiler::Function, part: &compiler::Part) -> String {
    format!("{}.{}", function.name, part.name)
}

/// Refuses a heuristic that cannot be played. Warns if it is in doubt or will be slow, and of a blank network.
pub fn check(spec: &PlayerSpec) -> Result<Vec<String>> {
    if spec.kind == Kind::Agent {
        return crate::agent::check(spec).map(|warning| vec![warning]);
    }
    if let Some(network) = &spec.network {
        return networks::check(network).map(Vec::from_iter);
    }
    let Some(heuristic) = switched_on(spec) else { return Ok(Vec::new()) };
    let mut warnings = doubts(heuristic)?;
    warnings.extend(slowness(spec, heuristic)?);
    Ok(warnings)
}

/// Refuses a heuristic that raises on every board. Warns of one that gives all boards one value, or that may have been
/// tuned with the wrong form of the grid. One that needs Python and may not run is not tried.
pub fn doubts(heuristic: &Heuristic) -> Result<Vec<String>> {
    if weighted_functions(heuristic).next().is_none() {
        return Ok(Vec::new());
    }
    let loaded = Loaded::of(heuristic)?;
    let mut doubts = Vec::from_iter(grid::doubt_of_unrecorded_form(heuristic));
    let boards = compiler::trial_boards();
    let values = match loaded.program() {
        Some(program) => boards.iter().map(|&board| compiled_value(heuristic, &loaded, program, board).ok()).collect(),
        None => match InPython::new(heuristic, &loaded, None).ok().and_then(|python| python.values_on(&boards)) {
            Some(values) => values,
            None => return Ok(doubts),
        },
    };
    let explanation = loaded.grid.explanation();
    match values[0] {
        _ if values.iter().any(|value| *value != values[0]) => {}
        Some(value) => doubts.push(format!(
            "{} gives all boards the same value ({} on each of {} that were tried), so it cannot choose a move; {explanation}",
            heuristic.name(),
            value + 0.0,
            boards.len(),
        )),
        None => {
            let failure = find_fault(heuristic, boards[0])?.unwrap_or_default();
            if failure.lasting {
                return Err(explain(heuristic, failure, boards[0]));
            }
            let error = Error::input(format!("this raises on every board that was tried: {}", failure.message));
            return Err(script::blame(heuristic, failure.line, error.help(format!("correct the file there; {explanation}"))));
        }
    }
    Ok(doubts)
}

/// For a command that plays no game, and can do its work all the same.
pub fn doubts_as_warnings(heuristic: &Heuristic) -> Vec<String> {
    doubts(heuristic).unwrap_or_else(|error| vec![error.headline()])
}

fn slowness(spec: &PlayerSpec, heuristic: &Heuristic) -> Result<Option<String>> {
    let loaded = Loaded::of(heuristic)?;
    let Route::Python(refusal) = &loaded.route else { return Ok(None) };
    let slowdown = InPython::new(heuristic, &loaded, None)?.slowdown();
    let slowdown = slowdown.map_err(|board| fault(spec, board))?;
    let help = refusal.help.as_ref().map(|help| format!(" To have it compiled, {help}.")).unwrap_or_default();
    Ok(Some(format!(
        "{}:{}: {}. So Python evaluates the boards, which takes about {} times as long as the built-in terms.{help}",
        heuristic.name(),
        refusal.line,
        refusal.message,
        base::units::readable(base::units::significant(slowdown, 2)),
    )))
}

/// `None` for a heuristic that compiles. Any other may import files, of which a run keeps no copy.
pub fn hash_of_values_in_python(spec: &PlayerSpec) -> Option<u64> {
    let heuristic = switched_on(spec)?;
    let loaded = Loaded::of(heuristic).ok().filter(|loaded| loaded.program().is_none())?;
    Some(InPython::new(heuristic, &loaded, None).ok()?.hash_of_values())
}

/// Refuses a name that is not among the `known` ones, some of which are the user's Python.
pub fn unknown_name<'a>(what: &str, name: &str, mut known: impl Iterator<Item = &'a str> + Clone) -> Error {
    let error = Error::unknown(what, name, known.clone());
    match known.find(|other| other.eq_ignore_ascii_case(name)) {
        Some(other) => error.help(format!("Python tells capitals apart: write `{other}`")),
        None => error,
    }
}

/// A summand of an evaluation.
pub struct Term {
    /// For people.
    pub name: String,
    /// Set to 0 by [`PlayerSpec::with`], this switches the term off.
    pub key: String,
    /// Of the user's file.
    pub line: Option<u32>,
}

impl Term {
    pub fn built_in(name: &str) -> Self {
        Self { name: name.to_owned(), key: name.to_owned(), line: None }
    }
}

/// The built-in terms that are switched on, and then the functions that are.
pub fn whole_terms(spec: &PlayerSpec) -> Vec<Term> {
    let built_in = formula::terms_in(&spec.weights).map(|term| Term::built_in(term.weight.name));
    let functions = spec.heuristic.iter().flat_map(weighted_functions);
    let own =
        functions.map(|(name, _)| Term { name: name.to_owned(), key: format!("{HEURISTIC_PREFIX}{name}"), line: None });
    built_in.chain(own).collect()
}

/// The built-in terms that are switched on, and then the parts of the user's functions.
pub fn terms(spec: &PlayerSpec) -> Vec<Term> {
    let mut terms: Vec<Term> = formula::terms_in(&spec.weights).map(|term| Term::built_in(term.weight.name)).collect();
    let Some(heuristic) = switched_on(spec) else { return terms };
    let Ok(loaded) = Loaded::of(heuristic) else { return terms };
    for (index, name) in heuristic.functions.iter().enumerate().filter(|(_, name)| heuristic.weight(name) != 0.0) {
        let function = loaded.program().map(|program| &program.functions[index]);
        let is_discovered = crate::discovery::Term::named(name).is_some();
        let parts = match function.filter(|function| function.parts.len() > 1 && !is_discovered) {
            Some(function) => {
                function.parts.iter().map(|part| (&part.name, part_key(function, part), Some(part.line))).collect()
            }
            None => vec![(name, name.clone(), function.map(|function| function.line))],
        };
        for (short, key, line) in parts {
            let key_name = format!("{HEURISTIC_PREFIX}{key}");
            let names = [short, &key, &key_name];
            let name = names.into_iter().find(|&name| terms.iter().all(|term| term.name != *name)).unwrap_or(&key_name);
            terms.push(Term { name: name.clone(), key: key_name.clone(), line });
        }
    }
    terms
}

/// Tells what each term adds to a board's evaluation.
pub struct Shares {
    weights: Values,
    /// Each of the user's terms by itself.
    parts: Vec<(String, Evaluation)>,
}

impl Shares {
    pub fn of(spec: &PlayerSpec) -> Self {
        Self::of_terms(spec, terms(spec))
    }

    /// With each function in one piece.
    pub fn of_whole_terms(spec: &PlayerSpec) -> Self {
        Self::of_terms(spec, whole_terms(spec))
    }

    fn of_terms(spec: &PlayerSpec, terms: Vec<Term>) -> Self {
        let own: Vec<Term> = terms.into_iter().filter(|term| term.key.starts_with(HEURISTIC_PREFIX)).collect();
        let bare = PlayerSpec { weights: Values::default(), ..spec.clone() };
        let alone = |term: &Term| {
            let others_off = own.iter().filter(|other| other.key != term.key).map(|other| (other.key.as_str(), 0.0));
            (term.name.clone(), evaluation(&bare.with(&others_off.collect())))
        };
        Self { weights: spec.weights.clone(), parts: own.iter().map(alone).collect() }
    }

    /// Leaves out a term that fails on this board.
    pub fn on(&self, board: Board) -> Values {
        let mut shares = formula::shares(&self.weights, board);
        for (name, part) in &self.parts {
            let share = part.as_function().value(board);
            if share.is_finite() {
                // Adding 0 turns −0 into 0.
                shares.set(name, share + 0.0);
            }
        }
        shares
    }
}

/// Says why the player's evaluation has failed on this board.
pub fn fault(spec: &PlayerSpec, board: Board) -> Error {
    if let Some(agent) = Agent::of(spec) {
        return agent.fault(board);
    }
    if let Some(Err(error)) = spec.network.as_ref().map(networks::load) {
        return error;
    }
    let Some(heuristic) = &spec.heuristic else { return Error::failure("the evaluation failed") };
    let failure = match find_fault(heuristic, board) {
        Ok(Some(failure)) => failure,
        Ok(None) => Failure { message: "the evaluation gave no finite number".to_owned(), ..Failure::default() },
        Err(error) => return error,
    };
    explain(heuristic, failure, board)
}

fn explain(heuristic: &Heuristic, Failure { line, message, loaded_by, .. }: Failure, board: Board) -> Error {
    if let Some(python) = loaded_by {
        let help = format!(
            "{python} could not load the file. What it imports must be installed there, or stand beside {}; \
             TUNE2048_PYTHON names another Python",
            heuristic.file
        );
        return script::blame(heuristic, line, Error::input(message).help(help));
    }
    let help = if message.contains("inf, which is not a finite number") {
        "return a large number in its place, such as -1e9 for a lost board: an average with infinity in it compares nothing"
    } else {
        "make the function give a number on every board; an empty cell holds 0, and a board may be full"
    };
    let row = |row: [u32; 4]| row.map(|tile| if tile == 0 { ".".to_owned() } else { tile.to_string() }).join(" ");
    let error = Error::input(format!("{message}, on the board {}", board.tiles().map(row).join(" / ")));
    script::blame(heuristic, line, error.help(help))
}

fn find_fault(heuristic: &Heuristic, board: Board) -> Result<Option<Failure>> {
    let loaded = Loaded::of(heuristic)?;
    let Some(program) = loaded.program() else { return InPython::new(heuristic, &loaded, None)?.fault(board) };
    let fault = compiled_value(heuristic, &loaded, program, board).err();
    Ok(fault.map(|fault| Failure { line: Some(fault.line), message: fault.message, ..Failure::default() }))
}

/// Worked out plainly, with no tables.
fn compiled_value(heuristic: &Heuristic, loaded: &Loaded, program: &Program, board: Board) -> Result<f64, Fault> {
    let tiles = board.ranks().map(tile_value);
    let parameters = loaded.parameter_values(heuristic);
    let weights = heuristic.functions.iter().map(|name| heuristic.weight(name)).enumerate();
    let summand = |(index, weight): (usize, f64)| Ok(weight * program.evaluate(index, &tiles, &parameters)?.value);
    weights.filter(|&(_, weight)| weight != 0.0).map(summand).sum()
}
