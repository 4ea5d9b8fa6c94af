//! Settles which function of a file is the heuristic, and the form of its grid, where the file is read. From then on
//! both travel with it.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use base::error::{Error, Result};
use base::rules::NamedRules;
use compiler::{DiagnosticKind, GridForm, Observation, trial_boards};

use crate::in_python::InPython;
use crate::{Compiled, HAND_IN_BEGINS, Heuristic, Loader, PythonFile};

/// The workbench reads its player anew for every move, and a decision compiles the file in each form.
const DECISIONS_KEPT: usize = 64;

/// What the reader of a heuristic knows beside the file.
#[derive(Clone, Copy, Default)]
pub struct GridClues<'a> {
    /// By `--grid`. It wins over everything else.
    pub named: Option<GridForm>,
    /// By `--function`. It wins too.
    pub function: Option<&'a str>,
    /// By `--course`.
    pub course: Option<&'a crate::NamedCourse>,
    /// That of the run which is to go on. It holds for the same source.
    pub earlier: Option<&'a Heuristic>,
    /// Whether Python may try the forms on a source that does not compile, though the user has not named it before.
    pub may_run: bool,
    /// By `--size` and `--fours`. They win over the file's.
    pub rules: NamedRules,
}

impl GridClues<'_> {
    pub fn named(named: Option<GridForm>) -> Self {
        Self { named, ..Self::default() }
    }

    /// The heuristic inside a file.
    pub fn open(self, python: PythonFile, loader: &dyn Loader) -> Result<Heuristic> {
        let python = PythonFile { size: self.rules.size.unwrap_or(python.size), ..python };
        let functions = vec![self.function_of(&python)?];
        self.settle(Heuristic { functions, ..python.into() }, loader)
    }

    pub(crate) fn function_of(self, python: &PythonFile) -> Result<String> {
        static FOUND: Mutex<VecDeque<(PythonFile, Option<String>, String)>> = Mutex::new(VecDeque::new());
        let found = || FOUND.lock().unwrap_or_else(PoisonError::into_inner);
        let earlier = self.earlier.filter(|earlier| earlier.python.source == python.source && self.function.is_none());
        if let Some(function) = earlier.and_then(|earlier| earlier.functions.first()) {
            return Ok(function.clone());
        }
        if let Some((.., function)) = found().iter().find(|it| it.0 == *python && it.1.as_deref() == self.function) {
            return Ok(function.clone());
        }
        if self.function.is_none() && python.source.starts_with(HAND_IN_BEGINS) {
            let name = python.name();
            let error = Error::input(format!("{name} is a hand-in, whose heuristic is woven into its search"));
            return Err(error.help(format!("tune the weights that it was exported from, or play it as agent:{name}")));
        }
        let function = python.parse()?.find_heuristic(self.function).map_err(|mut why| {
            if matches!(why.kind, DiagnosticKind::Ambiguous | DiagnosticKind::SearchState) {
                why.help =
                    why.help.map(|help| format!("{help}; or play and tune it whole, as agent:{}", python.name()));
            }
            python.refusal(&why)
        })?;
        let mut found = found();
        found.push_front((python.clone(), self.function.map(str::to_owned), function.clone()));
        found.truncate(DECISIONS_KEPT);
        Ok(function)
    }

    /// A form that the heuristic has already is the one that its file records.
    pub fn settle(self, mut heuristic: Heuristic, loader: &dyn Loader) -> Result<Heuristic> {
        let is_the_same = |earlier: &&Heuristic| {
            earlier.python.source == heuristic.python.source
                && (self.function.is_none() || earlier.functions == heuristic.functions)
        };
        let earlier = self.earlier.filter(is_the_same);
        // A run that has stored no helpers goes on with those on the disk.
        if earlier.is_some_and(|earlier| earlier.python.helpers.is_empty()) {
            heuristic.python.helpers.clear();
        }
        heuristic.grid = match (self.named.or(heuristic.grid), earlier) {
            (Some(form), _) => Some(form),
            (None, Some(earlier)) => earlier.grid,
            (None, None) => Some(by_evidence(&heuristic, self.may_run || loader.was_named(&heuristic.python), loader)?),
        };
        Ok(heuristic)
    }
}

fn by_evidence(heuristic: &Heuristic, may_run: bool, loader: &dyn Loader) -> Result<GridForm> {
    static DECIDED: Mutex<VecDeque<(Heuristic, GridForm)>> = Mutex::new(VecDeque::new());
    let decided = || DECIDED.lock().unwrap_or_else(PoisonError::into_inner);
    let mut as_written = Heuristic { weights: Default::default(), grid: None, ..heuristic.clone() };
    as_written.python.may_run = may_run;
    if let Some(&(_, form)) = decided().iter().find(|(known, _)| *known == as_written) {
        return Ok(form);
    }
    let observe = |form| observe(&Heuristic { grid: Some(form), ..as_written.clone() }, loader);
    let form = heuristic.python.parse()?.grid_form(&heuristic.function_names(), &observe);
    let form = form.map_err(|why| heuristic.python.refusal(&why))?;
    let mut decided = decided();
    decided.push_front((as_written, form));
    decided.truncate(DECISIONS_KEPT);
    Ok(form)
}

fn observe(heuristic: &Heuristic, loader: &dyn Loader) -> Option<Observation> {
    let compiled = Compiled::as_written(heuristic).ok()?;
    let values_with = |argument| {
        InPython::new(heuristic, &compiled, argument, loader).ok()?.values_on(&trial_boards(heuristic.python.size))
    };
    let values = values_with(compiled.argument())?;
    let compares_list_with_number = compiled.grid == GridForm::Lists && values.iter().any(Option::is_some) && {
        let strict = values_with("strict-lists")?;
        strict.iter().zip(&values).any(|(strict, usual)| strict.is_none() && usual.is_some())
    };
    Some(Observation { values, compares_list_with_number })
}

/// For a heuristic from before files recorded the form, if the evidence would now give it another, or ask.
pub(crate) fn doubt_of_unrecorded_form(heuristic: &Heuristic, loader: &dyn Loader) -> Option<String> {
    let kept = heuristic.form().filter(|_| heuristic.grid.is_none())?;
    let (finding, other) = match by_evidence(heuristic, heuristic.python.may_run, loader) {
        Ok(form) if form == kept => return None,
        Ok(form) => (format!("its code points to {}", form.description()), form),
        Err(_) => {
            let other = if kept == GridForm::Lists { GridForm::Numpy } else { GridForm::Lists };
            (format!("it may be written for {}", other.description()), other)
        }
    };
    Some(format!(
        "{} was tuned with the grid as {}, and keeps that form, but {finding}. If so, tune it afresh with --grid {other}",
        heuristic.python.name(),
        kept.description(),
    ))
}
