//! A user's file, parsed and compiled once however many candidates play it.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use base::error::{Error, Place, Result};
use compiler::{Backend, Diagnostic, DiagnosticKind, Guess, Program, Script};
use engine::player::{GridForm, Heuristic};

use super::in_python::Pool;

/// Files that are kept ready. A league's sides take turns, so they must all fit.
const KEPT: usize = 256;

/// A run that discovers terms makes a file of many functions for each of its steps, whose tables take tens of
/// megabytes. Only a few of those are kept.
const MANY_FUNCTIONS: usize = 3;
const KEPT_OF_MANY_FUNCTIONS: usize = 8;

pub struct Loaded {
    pub script: Script,
    functions: Vec<String>,
    /// As the heuristic records it.
    recorded_grid: Option<GridForm>,
    pub grid: GridForm,
    pub route: Route,
    /// Which constants can be tuned, and in what ranges.
    pub constants: Guess,
    pub(super) pool: Pool,
}

/// How the boards are evaluated.
pub enum Route {
    Compiled(Backend),
    /// With the compiler's reason.
    Python(Diagnostic),
}

impl Loaded {
    /// With the heuristic's values for the constants that the compiler folds in.
    pub fn of(heuristic: &Heuristic) -> Result<Arc<Self>> {
        let written = Self::as_written(heuristic)?;
        let is_folded = |name: &str| written.constants.parameters.iter().all(|parameter| parameter.name != name);
        let changed = written.changed_constants(heuristic);
        let folded: Vec<_> = changed.into_iter().filter(|(name, _)| is_folded(name)).collect();
        if folded.is_empty() {
            return Ok(written);
        }
        // Another constant may be folded in once these have changed, so the rewritten file is asked in its turn.
        let source = written.script.with_values(&folded).map_err(|diagnostic| refusal(heuristic, &diagnostic))?;
        Self::of(&Heuristic { source, grid: Some(written.grid), ..heuristic.clone() })
    }

    /// With the values that the file has.
    pub fn as_written(heuristic: &Heuristic) -> Result<Arc<Self>> {
        static RECENT: Mutex<VecDeque<Arc<Loaded>>> = Mutex::new(VecDeque::new());
        // The lock is held while compiling, so that threads that want the same file wait for one of them.
        let mut recent = RECENT.lock().unwrap_or_else(PoisonError::into_inner);
        let is_it = |loaded: &&Arc<Self>| {
            loaded.functions == heuristic.functions
                && loaded.recorded_grid == heuristic.grid
                && loaded.script.source() == heuristic.source
        };
        if let Some(loaded) = recent.iter().find(is_it) {
            return Ok(Arc::clone(loaded));
        }
        let loaded = Arc::new(Self::compile(heuristic).map_err(|diagnostic| refusal(heuristic, &diagnostic))?);
        recent.push_front(Arc::clone(&loaded));
        recent.truncate(KEPT);
        let mut large = (0..recent.len()).filter(|&place| recent[place].functions.len() >= MANY_FUNCTIONS);
        if let Some(oldest) = large.nth(KEPT_OF_MANY_FUNCTIONS) {
            recent.remove(oldest);
        }
        Ok(loaded)
    }

    /// The file alone, to learn its names.
    pub fn parse(heuristic: &Heuristic) -> Result<Script> {
        Script::parse(&heuristic.source).map_err(|diagnostic| refusal(heuristic, &diagnostic))
    }

    fn compile(heuristic: &Heuristic) -> Result<Self, Diagnostic> {
        let script = Script::parse(&heuristic.source)?;
        let functions: Vec<&str> = heuristic.functions.iter().map(String::as_str).collect();
        if heuristic.is_agent() {
            let message = "an agent is never compiled".to_owned();
            let reason = Diagnostic { kind: DiagnosticKind::Unsupported, line: 1, column: 1, message, help: None };
            let constants = crate::agent::constants(&script);
            return Ok(Self {
                script,
                functions: Vec::new(),
                recorded_grid: heuristic.grid,
                grid: GridForm::Lists,
                route: Route::Python(reason),
                constants,
                pool: Pool::default(),
            });
        }
        let grid = heuristic.grid.unwrap_or_else(|| script.released_grid_form(&functions));
        let (constants, route) = match script.compile_for(&functions, grid) {
            Ok(program) => {
                let Program { parameters, held, unused, .. } = program.clone();
                (Guess { parameters, held, unused }, Route::Compiled(Backend::new(program)))
            }
            Err(refusal) if refusal.python_may_run_it() => {
                (script.guess_parameters(&functions), Route::Python(refusal))
            }
            Err(error) if crate::agent::is_agent(script.source()) && !script.functions().contains(&functions[0]) => {
                let help = format!("this file chooses moves: name it as agent:{}", heuristic.name());
                return Err(Diagnostic { help: Some(help), ..error });
            }
            Err(error) => return Err(error),
        };
        let functions = heuristic.functions.clone();
        Ok(Self { script, functions, recorded_grid: heuristic.grid, grid, route, constants, pool: Pool::default() })
    }

    pub fn program(&self) -> Option<&Program> {
        match &self.route {
            Route::Compiled(backend) => Some(backend.program()),
            Route::Python(_) => None,
        }
    }

    /// What `as_argument` in `_grid.py` calls the form of the grid.
    pub fn argument(&self) -> &'static str {
        let is_old =
            || self.program().map_or_else(|| self.script.expects_old_grid(&self.functions()), |it| it.old_grid);
        if self.grid == GridForm::Columbia && is_old() { "old-columbia" } else { self.grid.name() }
    }

    /// Why the compiler has refused the file, if it has.
    pub fn refusal(&self, heuristic: &Heuristic) -> Option<Error> {
        match &self.route {
            Route::Compiled(_) => None,
            Route::Python(reason) => Some(refusal(heuristic, reason)),
        }
    }

    /// Whether only Python can run the file.
    pub fn needs_python(heuristic: &Heuristic) -> bool {
        Self::as_written(heuristic).is_ok_and(|loaded| loaded.program().is_none())
    }

    pub fn functions(&self) -> Vec<&str> {
        self.functions.iter().map(String::as_str).collect()
    }

    pub(super) fn parameter_values(&self, heuristic: &Heuristic) -> Vec<f64> {
        let value = |parameter: &compiler::Parameter| heuristic.weights.get(&parameter.name).unwrap_or(parameter.start);
        self.constants.parameters.iter().map(value).collect()
    }

    /// The constants to which the heuristic gives another value than the file does.
    fn changed_constants(&self, heuristic: &Heuristic) -> Vec<(&str, f64)> {
        let changed = self.script.constants().iter().filter_map(|constant| {
            let value = heuristic.weights.get(&constant.name).filter(|&value| value != constant.value)?;
            Some((constant.name.as_str(), value))
        });
        changed.collect()
    }

    /// The user's file with the heuristic's values in place.
    pub fn source_with(&self, heuristic: &Heuristic) -> Result<String> {
        self.script
            .with_values(&self.changed_constants(heuristic))
            .map_err(|diagnostic| refusal(heuristic, &diagnostic))
    }

    /// What to do about the numbers that look like weights, but stand inside the functions.
    pub fn inline_advice(&self) -> Option<String> {
        const SHOWN: usize = 6;
        let numbers = self.script.inline_numbers(&self.functions());
        let example = numbers.first()?.value;
        let places: Vec<_> =
            numbers.iter().take(SHOWN).map(|number| format!("{} on line {}", number.value, number.line)).collect();
        let more = if numbers.len() > SHOWN { ", …" } else { "" };
        Some(format!(
            "numbers inside functions are not tuned ({}{more}): to tune one, name it at the top of the file, as in WEIGHT = {example:?}",
            places.join(", ")
        ))
    }
}

pub(super) fn refusal(heuristic: &Heuristic, diagnostic: &Diagnostic) -> Error {
    let error = Error::input(&diagnostic.message).help(diagnostic.help.as_deref().unwrap_or("correct the file there"));
    blame_at(heuristic, diagnostic.line, Some(diagnostic.column), error)
}

/// Points `error` at a line of the user's file, or else at the file.
pub(super) fn blame(heuristic: &Heuristic, line: Option<u32>, error: Error) -> Error {
    match line {
        Some(line) => blame_at(heuristic, line, None, error),
        None => error.about(heuristic.name()),
    }
}

/// From the column, or from the line's first word, to its end.
fn blame_at(heuristic: &Heuristic, line: u32, column: Option<u32>, error: Error) -> Error {
    let text = heuristic.source.replace("\r\n", "\n").replace('\r', "\n");
    let mut lines = text.split_inclusive('\n');
    let line_start: usize = lines.by_ref().take((line as usize).saturating_sub(1)).map(str::len).sum();
    let line = lines.next().unwrap_or_default().trim_end();
    let indent = line.len() - line.trim_start().len();
    let at_column = column.and_then(|column| line.char_indices().nth((column as usize).saturating_sub(1)));
    let start = at_column.map_or(indent, |(at, _)| at);
    let bytes = line_start + start..line_start + line.len();
    error.at(Place { file: heuristic.name().to_owned(), bytes, text })
}
