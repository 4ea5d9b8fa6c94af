//! Settles the form of a heuristic's grid, where the heuristic is read. From then on the form travels with it.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use base::error::Result;
use compiler::{Observation, trial_boards};
use engine::player::{GridForm, Heuristic};

use super::in_python::InPython;
use super::script::{Loaded, refusal};
use crate::consent::Code;

/// The workbench reads its player anew for every move, and a decision compiles the file in each form.
const DECISIONS_KEPT: usize = 64;

/// What the reader of a heuristic knows beside the file.
#[derive(Clone, Copy, Default)]
pub struct GridClues<'a> {
    /// By `--grid`. It wins over everything else.
    pub named: Option<GridForm>,
    /// That of the run which is to go on. It holds for the same source.
    pub earlier: Option<&'a Heuristic>,
    /// Whether Python may try the forms on a source that does not compile, though the user has not named it before.
    pub may_run: bool,
}

impl GridClues<'_> {
    pub fn named(named: Option<GridForm>) -> Self {
        Self { named, ..Self::default() }
    }

    /// A form that the heuristic has already is the one that its file records.
    pub fn settle(self, mut heuristic: Heuristic) -> Result<Heuristic> {
        let earlier = self.earlier.filter(|earlier| earlier.source == heuristic.source);
        heuristic.grid = match (self.named.or(heuristic.grid), earlier) {
            _ if heuristic.is_agent() => None,
            (Some(form), _) => Some(form),
            (None, Some(earlier)) => earlier.grid,
            (None, None) => Some(by_evidence(&heuristic, self.may_run || Code::of_python(&heuristic).was_named())?),
        };
        Ok(heuristic)
    }
}

/// Also of a heuristic whose file records none. `None` for an agent, and for a file that is broken.
pub fn form_of(heuristic: &Heuristic) -> Option<GridForm> {
    let as_released = || Loaded::as_written(heuristic).ok().map(|loaded| loaded.grid);
    if heuristic.is_agent() { None } else { heuristic.grid.or_else(as_released) }
}

fn by_evidence(heuristic: &Heuristic, may_run: bool) -> Result<GridForm> {
    static DECIDED: Mutex<VecDeque<(Heuristic, GridForm)>> = Mutex::new(VecDeque::new());
    let decided = || DECIDED.lock().unwrap_or_else(PoisonError::into_inner);
    let as_written = Heuristic { weights: Default::default(), grid: None, may_run, ..heuristic.clone() };
    if let Some(&(_, form)) = decided().iter().find(|(known, _)| *known == as_written) {
        return Ok(form);
    }
    let functions: Vec<&str> = heuristic.functions.iter().map(String::as_str).collect();
    let observe = |form| observe(&Heuristic { grid: Some(form), ..as_written.clone() });
    let form = Loaded::parse(heuristic)?.grid_form(&functions, &observe).map_err(|why| refusal(heuristic, &why))?;
    let mut decided = decided();
    decided.push_front((as_written, form));
    decided.truncate(DECISIONS_KEPT);
    Ok(form)
}

fn observe(heuristic: &Heuristic) -> Option<Observation> {
    let loaded = Loaded::as_written(heuristic).ok()?;
    let values_with =
        |argument| InPython::with_argument(heuristic, &loaded, None, argument).ok()?.values_on(&trial_boards());
    let values = values_with(loaded.argument())?;
    let compares_list_with_number = loaded.grid == GridForm::Lists && values.iter().any(Option::is_some) && {
        let strict = values_with("strict-lists")?;
        strict.iter().zip(&values).any(|(strict, usual)| strict.is_none() && usual.is_some())
    };
    Some(Observation { values, compares_list_with_number })
}

/// For a heuristic from before files recorded the form, if the evidence would now give it another, or ask.
pub(super) fn doubt_of_unrecorded_form(heuristic: &Heuristic) -> Option<String> {
    let kept = form_of(heuristic).filter(|_| heuristic.grid.is_none())?;
    let (finding, other) = match by_evidence(heuristic, heuristic.may_run) {
        Ok(form) if form == kept => return None,
        Ok(form) => (format!("its code points to {}", form.description()), form),
        Err(_) => {
            let other = if kept == GridForm::Lists { GridForm::Numpy } else { GridForm::Lists };
            (format!("it may be written for {}", other.description()), other)
        }
    };
    Some(format!(
        "{} was tuned with the grid as {}, and keeps that form, but {finding}. If so, tune it afresh with --grid {other}",
        heuristic.name(),
        kept.description(),
    ))
}
