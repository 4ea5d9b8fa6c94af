//! Decides in which form a script's functions get the grid.
//!
//! The first of these that applies decides:
//!
//! 1. `--grid`, or `grid=` in Python.
//! 2. `grid = "numpy"` under `[heuristic]`. Runs, `init` and exported weights record the form there.
//! 3. An annotation on the function's argument, also through an alias such as `Board = list[list[int]]`.
//! 4. A heuristic inside an agent gets the form of its course, unless it does not work with that.
//! 5. A file that never imports numpy, has no `find_best_move` and works on lists gets lists.
//! 6. The function is tried on 48 boards. A form is ruled out if the code raises under it where it does not under
//!    another, or if it compares a list with a number, as `row == 0` does.
//! 7. A file with the ZHAW entry point, `find_best_move`, gets an array, unless its search turns that into lists.
//! 8. If lists and an array give the same values, it gets lists. Otherwise the command stops and asks you to name the
//!    form.

mod dialect;
mod form;
mod released;
mod signs;

use engine::game::Board;
pub use form::GridForm;
use signs::Signs;
pub(crate) use signs::is_grid_attribute;

use crate::limits::on_large_stack;
use crate::{Diagnostic, DiagnosticKind, Program, Script, tiles_of, trial_boards};

/// What code does that is seldom meant, and that another form of the grid may explain.
#[derive(Clone, Copy, Debug, Default)]
pub struct Misfits {
    /// The first line that does. Python takes the two for unequal, where an array compares each cell.
    pub compares_list_with_number: Option<u32>,
    /// On some path it raises for using a list as an array, or the like.
    pub mistakes_a_type: bool,
    /// It was refused for something that our numpy can compute, but not as the real one does.
    pub(crate) strays_from_numpy: bool,
}

/// What real Python saw when it ran the functions with one form of the grid.
pub struct Observation {
    /// For each of the [`trial_boards`]; `None` where they raise.
    pub values: Vec<Option<f64>>,
    pub compares_list_with_number: bool,
}

/// Runs the functions under real Python, if that may be done.
pub type Observer<'a> = &'a dyn Fn(GridForm) -> Option<Observation>;

/// What is known of the functions under one form.
struct Trial {
    form: GridForm,
    /// For each trial board, or else why the compiler cannot tell.
    values: Result<Vec<Option<f64>>, Diagnostic>,
    is_misfit: bool,
}

impl Trial {
    fn always_raises(&self) -> bool {
        self.values.as_ref().is_ok_and(|values| values.iter().all(Option::is_none))
    }

    /// Whether some board on which this raises has a value under the other form.
    fn raises_where_not(&self, other: &Self) -> bool {
        let (Ok(own), Ok(others)) = (&self.values, &other.values) else { return false };
        own.iter().zip(others).any(|(own, other)| own.is_none() && other.is_some())
    }

    fn is_worse_than(&self, other: &Self) -> bool {
        match (self.is_misfit, other.is_misfit) {
            (true, false) => true,
            (false, true) => false,
            _ => self.raises_where_not(other) && !other.raises_where_not(self),
        }
    }

    /// Their values on the first board where they differ. `Err` if either is unknown.
    fn difference<'a>(&'a self, other: &'a Self) -> Result<Option<[Option<f64>; 2]>, &'a Diagnostic> {
        let pairs = self.values.as_ref()?.iter().zip(other.values.as_ref()?);
        let differ = |pair: &[Option<f64>; 2]| match *pair {
            [Some(a), Some(b)] => (a - b).abs() > 1e-9 * a.abs().max(b.abs()).max(1.0),
            [a, b] => a != b,
        };
        Ok(pairs.map(|(&a, &b)| [a, b]).find(differ))
    }
}

impl Script {
    /// The form that the evidence leaves. An error asks the user to name it.
    ///
    /// Functions that work in no form get the likeliest, so that compiling them reports their own mistake.
    pub fn grid_form(&self, functions: &[&str], observe: Observer) -> Result<GridForm, Diagnostic> {
        if self.has_its_courses_forms() {
            return Ok(GridForm::Lists);
        }
        let signs = on_large_stack(|| Signs::of(self, functions));
        // The search may have turned the course's grid into another, so this must fit too.
        if let Some(form) = signs.course.filter(|&form| signs.annotated.is_none_or(|named| named == form)) {
            let trial = self.trial(functions, form);
            if !trial.always_raises() && !trial.is_misfit && (trial.values.is_ok() || signs.allow_that_of_the_course())
            {
                return Ok(form);
            }
        }
        if let Some(form) = signs.annotated {
            return Ok(form);
        }
        let mut trials = self.trials(functions, &signs);
        if let [only] = &trials[..] {
            return Ok(only.form);
        }
        trials.retain(|trial| trial.values.is_ok() || signs.allow(trial.form));
        keep_the_best(&mut trials);
        if trials.len() > 1 {
            for trial in trials.iter_mut().filter(|trial| trial.values.is_err()) {
                let Some(seen) = observe(trial.form) else { break };
                trial.values = Ok(seen.values);
                trial.is_misfit |= seen.compares_list_with_number;
            }
            keep_the_best(&mut trials);
        }
        match &trials[..] {
            [] => Ok(signs.likeliest()),
            [only] => Ok(only.form),
            // Hardly any code can use both a `Grid` and rows, so a mistake here would raise at once.
            [.., last] if last.form == GridForm::Columbia => Ok(GridForm::Columbia),
            [lists, array, ..] => self.lists_or_array(functions, &signs, lists.difference(array)),
        }
    }

    /// One for each form that the file gives a reason to try.
    fn trials(&self, functions: &[&str], signs: &Signs) -> Vec<Trial> {
        let lists = self.trial(functions, GridForm::Lists);
        let lists_fail = lists.always_raises() || lists.values.is_err() && (lists.is_misfit || signs.indexes_an_array);
        let array = (signs.imports_numpy || signs.is_for_zhaw || lists_fail).then_some(GridForm::Numpy);
        let object = signs.mentions_a_grid.then_some(GridForm::Columbia);
        [lists].into_iter().chain(array.into_iter().chain(object).map(|form| self.trial(functions, form))).collect()
    }

    fn trial(&self, functions: &[&str], form: GridForm) -> Trial {
        let (compiled, misfits) = self.compile_noting_misfits(functions, form);
        let values = match compiled {
            Ok(program) => Ok(values_on_trial_boards(&program)),
            Err(refusal) if refusal.python_may_run_it() => Err(refusal),
            Err(_) => Ok(vec![None; trial_boards(self.size).len()]),
        };
        Trial { form, values, is_misfit: misfits.compares_list_with_number.is_some() || misfits.mistakes_a_type }
    }

    fn lists_or_array(
        &self,
        functions: &[&str],
        signs: &Signs,
        difference: Result<Option<[Option<f64>; 2]>, &Diagnostic>,
    ) -> Result<GridForm, Diagnostic> {
        const NAMING: &str = "say which it is written for: annotate the argument as `grid: list` or `grid: np.ndarray`, \
            give `--grid lists` or `--grid numpy` (in Python, `grid=`), or write `grid = \"lists\"` under [heuristic]";
        match difference {
            Ok(None) if !(signs.is_for_zhaw && signs.imports_numpy) => Ok(GridForm::Lists),
            _ if signs.is_for_zhaw => Ok(GridForm::Numpy),
            Ok(values) => {
                let show = |value: Option<f64>| value.map_or("an error".to_owned(), |value| value.to_string());
                let [lists, array] = values.unwrap_or_default().map(show);
                let message = format!(
                    "the form of the grid cannot be told: one board gives {lists} as four lists, and {array} as a numpy array"
                );
                Err(self
                    .diagnostic(DiagnosticKind::Ambiguous, self.function_start(functions[0]), message)
                    .with_help(NAMING))
            }
            Err(refusal) => {
                let message = format!(
                    "{}, and without running the file, its grid may be four lists or a numpy array",
                    refusal.message
                );
                Err(Diagnostic { message, ..refusal.clone() }.with_help(NAMING))
            }
        }
    }
}

fn keep_the_best(trials: &mut Vec<Trial>) {
    trials.retain(|trial| !trial.always_raises());
    // A form of which the compiler knows nothing is no reason to give up one that works.
    let beats =
        |winner: &Trial, loser: &Trial| loser.is_worse_than(winner) && (winner.values.is_ok() || loser.values.is_err());
    let beaten = trials.iter().filter(|trial| trials.iter().any(|other| beats(other, trial)));
    let beaten: Vec<GridForm> = beaten.map(|trial| trial.form).collect();
    trials.retain(|trial| !beaten.contains(&trial.form));
}

/// The sum of the functions. A weight of 0 is moved, as tuning would bring its term into play.
fn values_on_trial_boards(program: &Program) -> Vec<Option<f64>> {
    let value = |parameter: &crate::Parameter| if parameter.start == 0.0 { parameter.max } else { parameter.start };
    let parameters: Vec<f64> = program.parameters.iter().map(value).collect();
    let total = |board: Board| {
        let tiles = tiles_of(board);
        (0..program.functions.len()).map(|index| Some(program.evaluate(index, &tiles, &parameters).ok()?.value)).sum()
    };
    trial_boards(program.graph.size()).into_iter().map(total).collect()
}
