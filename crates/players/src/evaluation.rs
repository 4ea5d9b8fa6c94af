//! Builds a player's evaluation, and says why it fails on a board.

use std::sync::Arc;

use base::error::{Error, Result};
use compiler::{Fault, Program};
use engine::game::Board;
use engine::heuristic::{Evaluation, formula};
use engine::host::Host;
use engine::player::{Kind, Strategy};
use solver::WithTables;
use solver::perfect::Perfect;

use crate::in_python::InPython;
use crate::summands::part_name;
use crate::{BuiltIn, Compiled, Evaluator, Failure, Heuristic, Loader, Route, grid};

impl BuiltIn {
    /// The host is used only under a time budget.
    pub fn build(&self, loader: &dyn Loader, host: Arc<dyn Host>) -> Result<Box<dyn Strategy>> {
        if self.spec.kind == Kind::Perfect {
            return Ok(Box::new(Perfect(loader.load_solution(self.spec.rules)?)));
        }
        let search = self.spec.build(&self.evaluation(loader)?, host);
        let Some(wanted) = self.endgames() else { return Ok(search) };
        Ok(Box::new(WithTables::new(search, loader.load_endgames(wanted)?, &self.spec.settings)))
    }

    pub fn evaluation(&self, loader: &dyn Loader) -> Result<Evaluation> {
        let weights = &self.spec.weights;
        let heuristic = match &self.evaluator {
            Evaluator::Network(network) => return loader.load_network(network).map(Evaluation::Network),
            Evaluator::Heuristic(heuristic) if heuristic.weighted_functions().next().is_some() => heuristic,
            Evaluator::Heuristic(_) | Evaluator::Terms => return Ok(Evaluation::terms(weights, self.spec.rules)),
        };
        let compiled = Compiled::of(heuristic)?;
        let terms = formula::terms_in(weights).next().map(|_| weights);
        Ok(match &compiled.route {
            Route::Native(backend) => {
                let functions = backend.program().functions.iter();
                let weights: Vec<_> = functions.map(|function| part_weights(heuristic, function)).collect();
                backend.evaluation(&compiled.parameter_values(heuristic), &weights, terms)
            }
            Route::Python(_) => {
                let python = InPython::new(heuristic, &compiled, compiled.argument(), loader)?;
                let terms = terms.map(|terms| Evaluation::terms(terms, self.spec.rules).as_function());
                Evaluation::function(InPython { terms, ..python })
            }
        })
    }

    /// Says why the evaluation has given this board no value.
    pub fn fault(&self, board: Board, loader: &dyn Loader) -> Error {
        if self.spec.kind == Kind::Perfect {
            let error =
                Error::input(format!("the board {} is too far from any real game to be solved", in_one_line(board)));
            return error.help("take some of its largest tiles away");
        }
        let Some(heuristic) = self.heuristic() else { return Error::failure("the evaluation failed") };
        let unknown = || Failure { message: "the evaluation gave no finite number".to_owned(), ..Failure::default() };
        match heuristic.failure_on(board, loader) {
            Ok(failure) => heuristic.explain(failure.unwrap_or_else(unknown), board),
            Err(error) => error,
        }
    }
}

fn part_weights(heuristic: &Heuristic, function: &compiler::Function) -> Vec<f64> {
    let factor = |part: &compiler::Part| heuristic.weight(&part_name(function, part));
    function.parts.iter().map(|part| heuristic.weight(&function.name) * factor(part)).collect()
}

impl Heuristic {
    /// Refuses a heuristic that raises on every board. Warns of one that gives all boards one value, or that may have
    /// been tuned with the wrong form of the grid. One that needs Python and may not run is not tried.
    pub fn doubts(&self, loader: &dyn Loader) -> Result<Vec<String>> {
        if self.weighted_functions().next().is_none() {
            return Ok(Vec::new());
        }
        let compiled = Compiled::of(self)?;
        let mut doubts = Vec::from_iter(grid::doubt_of_unrecorded_form(self, loader));
        doubts.extend(self.python.doubt_of_encoding());
        let size = self.python.size;
        if !size.is_usual() && compiled.program().is_some_and(Program::overlooks_an_edge) {
            let name = self.python.name();
            doubts.push(format!("{name} never looks at the last row or column of {size}: if it was written for another size, use `len(grid)` and `len(grid[0])` in it"));
        }
        let boards = compiler::trial_boards(self.python.size);
        let values = match compiled.program() {
            Some(program) => {
                Some(boards.iter().map(|&board| self.plain_value(&compiled, program, board).ok()).collect())
            }
            None => {
                InPython::new(self, &compiled, compiled.argument(), loader).ok().and_then(|it| it.values_on(&boards))
            }
        };
        let Some(values) = values else { return Ok(doubts) };
        let explanation = compiled.grid.explanation();
        match values[0] {
            _ if values.iter().any(|value| *value != values[0]) => {}
            Some(value) => doubts.push(format!(
                "{} gives all boards the same value ({} on each of {} that were tried), so it cannot choose a move; {explanation}",
                self.python.name(),
                value + 0.0,
                boards.len(),
            )),
            None => {
                let failure = self.failure_on(boards[0], loader)?.unwrap_or_default();
                if failure.lasting || failure.was_denied() {
                    return Err(self.explain(failure, boards[0]));
                }
                let error = Error::input(format!("this raises on every board that was tried: {}", failure.message));
                return Err(self.python.part(failure.file.as_deref()).blame(failure.line, error.help(format!("correct the file there; {explanation}"))));
            }
        }
        Ok(doubts)
    }

    fn explain(&self, failure: Failure, board: Board) -> Error {
        let was_denied = failure.was_denied();
        let Failure { file, line, message, loaded_by, .. } = failure;
        let at_fault = self.python.part(file.as_deref());
        if was_denied {
            let help = "this code may only read the files beside it that it names, and write temporary ones; \
                if it is your own, set TUNE2048_CONFINE=off";
            return at_fault.blame(line, Error::input(message).help(help));
        }
        if let Some(python) = loaded_by {
            let help = format!(
                "{python} could not load the file. What it imports must be installed there, or stand beside {}; \
                 TUNE2048_PYTHON names another Python",
                self.python.file
            );
            return at_fault.blame(line, Error::input(message).help(help));
        }
        let help = "make the function give a finite number on every board: an empty cell holds 0, a board may be full, \
            and a lost one can be worth -1e9";
        let error = Error::input(format!("{message}, on the board {}", in_one_line(board)));
        at_fault.blame(line, error.help(help))
    }

    fn failure_on(&self, board: Board, loader: &dyn Loader) -> Result<Option<Failure>> {
        let compiled = Compiled::of(self)?;
        let Some(program) = compiled.program() else {
            return InPython::new(self, &compiled, compiled.argument(), loader)?.interpreter.ask(&[board], &mut [0.0]);
        };
        let fault = self.plain_value(&compiled, program, board).err();
        Ok(fault.map(|fault| Failure {
            file: fault.file,
            line: Some(fault.line),
            message: fault.message,
            ..Failure::default()
        }))
    }

    /// Worked out with no tables.
    fn plain_value(&self, compiled: &Compiled, program: &Program, board: Board) -> Result<f64, Fault> {
        let tiles = compiler::tiles_of(board);
        let parameters = compiled.parameter_values(self);
        let weights = self.functions.iter().map(|name| self.weight(name)).enumerate();
        let summand = |(index, weight): (usize, f64)| Ok(weight * program.evaluate(index, &tiles, &parameters)?.value);
        weights.filter(|&(_, weight)| weight != 0.0).map(summand).sum()
    }
}

fn in_one_line(board: Board) -> String {
    let cell = |&tile: &u32| if tile == 0 { ".".to_owned() } else { tile.to_string() };
    board.tiles().iter().map(|row| row.iter().map(cell).collect::<Vec<_>>().join(" ")).collect::<Vec<_>>().join(" / ")
}
