//! A heuristic, parsed and compiled once however many candidates play it.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use base::error::Result;
use base::rules::Size;
use compiler::{Backend, Diagnostic, GridForm, Guess, Origin, Program, Script};

use crate::python::changed;
use crate::{Constants, Heuristic};

/// Files that are kept ready. A league's sides take turns, so they must all fit.
const KEPT: usize = 256;

/// A run that discovers terms makes a file of many functions for each of its steps, whose tables take tens of
/// megabytes. Only a few of those are kept.
const MANY_FUNCTIONS: usize = 3;
const KEPT_OF_MANY_FUNCTIONS: usize = 8;

pub struct Compiled {
    pub constants: Constants,
    pub grid: GridForm,
    pub route: Route,
    pub(crate) is_in_an_agent: bool,
    functions: Vec<String>,
    helpers: BTreeMap<String, String>,
    size: Size,
    /// As the heuristic records it.
    recorded_grid: Option<GridForm>,
    /// With only the top-level constants as parameters.
    plain: OnceLock<Option<Arc<Self>>>,
}

/// How the boards are evaluated.
pub enum Route {
    Native(Backend),
    /// With the compiler's reason.
    Python(Diagnostic),
}

impl Compiled {
    /// With the heuristic's values for the constants that the compiler folds in.
    pub fn of(heuristic: &Heuristic) -> Result<Arc<Self>> {
        let written = Self::as_written(heuristic)?;
        let Constants { script, guess } = &written.constants;
        let mut folded = changed(script, &heuristic.weights);
        folded.retain(|(name, _)| guess.parameters.iter().all(|parameter| parameter.name != *name));
        if folded.is_empty() {
            let is_given = |name: &str| heuristic.weights.get(name).is_some();
            let gives_inner = script.constants().iter().any(|it| it.origin != Origin::Top && is_given(&it.name));
            // A whole file's ties must fall as they do in its run and in its agent, and literals would round them apart.
            let is_plain = !gives_inner && (heuristic.named_function().is_none() || !written.is_in_an_agent);
            return Ok(is_plain.then(|| written.plain()).flatten().unwrap_or(written));
        }
        // Another constant may be folded in once these have changed, so the rewritten file is asked in its turn.
        let mut rewritten = Heuristic { grid: Some(written.grid), ..heuristic.clone() };
        rewritten.python = heuristic.python.parsed_with_numbers(script, &folded.into_iter().collect())?;
        Self::of(&rewritten)
    }

    /// Literals make faster code than parameters, and round as they did when older weights were tuned.
    fn plain(&self) -> Option<Arc<Self>> {
        let compile = || {
            let script = Script::clone(&self.constants.script).keeping_constants(|it| it.origin == Origin::Top);
            let is_top = |name: &str| script.constants().iter().any(|constant| constant.name == name);
            self.program()?.parameters.iter().find(|parameter| !is_top(&parameter.name))?;
            let functions: Vec<&str> = self.functions.iter().map(String::as_str).collect();
            Some(Arc::new(Self {
                route: Route::Native(Backend::new(script.compile_for(&functions, self.grid).ok()?)),
                constants: self.constants.clone(),
                functions: self.functions.clone(),
                helpers: self.helpers.clone(),
                plain: OnceLock::new(),
                ..*self
            }))
        };
        self.plain.get_or_init(compile).clone()
    }

    /// With the values that the file has.
    pub fn as_written(heuristic: &Heuristic) -> Result<Arc<Self>> {
        static RECENT: Mutex<VecDeque<Arc<Compiled>>> = Mutex::new(VecDeque::new());
        // The lock is held while compiling, so that threads that want the same file wait for one of them.
        let mut recent = RECENT.lock().unwrap_or_else(PoisonError::into_inner);
        let is_it = |known: &&Arc<Self>| {
            known.functions == heuristic.functions
                && known.recorded_grid == heuristic.grid
                && known.constants.script.source() == heuristic.python.source
                && known.size == heuristic.python.size
                && known.helpers == heuristic.python.helpers
        };
        if let Some(known) = recent.iter().find(is_it) {
            return Ok(Arc::clone(known));
        }
        let compiled = Arc::new(Self::compile(heuristic).map_err(|diagnostic| heuristic.python.refusal(&diagnostic))?);
        recent.push_front(Arc::clone(&compiled));
        recent.truncate(KEPT);
        let mut large = (0..recent.len()).filter(|&place| recent[place].functions.len() >= MANY_FUNCTIONS);
        if let Some(oldest) = large.nth(KEPT_OF_MANY_FUNCTIONS) {
            recent.remove(oldest);
        }
        Ok(compiled)
    }

    fn compile(heuristic: &Heuristic) -> Result<Self, Diagnostic> {
        let script = heuristic.python.script()?;
        let functions = heuristic.function_names();
        let grid = heuristic.grid.unwrap_or_else(|| script.released_grid_form(&functions));
        let (guess, route) = match script.compile_for(&functions, grid) {
            Ok(program) => {
                let Program { parameters, held, unused, .. } = program.clone();
                (Guess { parameters, held, unused }, Route::Native(Backend::new(program)))
            }
            Err(refusal) if refusal.python_may_run_it() => {
                (script.guess_parameters(&functions), Route::Python(refusal))
            }
            Err(error) => return Err(error),
        };
        let is_in_an_agent = script.mover().is_some();
        let constants = Constants { script: script.into(), guess: guess.into() };
        Ok(Self {
            constants,
            grid,
            route,
            is_in_an_agent,
            helpers: heuristic.python.helpers.clone(),
            size: heuristic.python.size,
            functions: heuristic.functions.clone(),
            recorded_grid: heuristic.grid,
            plain: OnceLock::new(),
        })
    }

    pub fn program(&self) -> Option<&Program> {
        match &self.route {
            Route::Native(backend) => Some(backend.program()),
            Route::Python(_) => None,
        }
    }

    /// What `as_argument` in `_grid.py` calls the form of the grid.
    pub fn argument(&self) -> &'static str {
        let functions: Vec<&str> = self.functions.iter().map(String::as_str).collect();
        let is_old =
            || self.program().map_or_else(|| self.constants.script.expects_old_grid(&functions), |it| it.old_grid);
        if self.grid == GridForm::Columbia && is_old() { "old-columbia" } else { self.grid.name() }
    }

    /// Why the compiler has refused the file, if it has.
    pub fn refusal(&self, heuristic: &Heuristic) -> Option<base::error::Error> {
        match &self.route {
            Route::Native(_) => None,
            Route::Python(reason) => Some(heuristic.python.refusal(reason)),
        }
    }

    pub(crate) fn parameter_values(&self, heuristic: &Heuristic) -> Vec<f64> {
        let value = |parameter: &compiler::Parameter| heuristic.weights.get(&parameter.name).unwrap_or(parameter.start);
        self.program().into_iter().flat_map(|program| &program.parameters).map(value).collect()
    }
}
