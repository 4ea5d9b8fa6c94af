//! The terms that a run can discover: what they are made of, their Python, and how they judge boards.

mod close_calls;
mod laboratory;
mod material;
mod term;

use std::borrow::Cow;

use base::parameter::Values;
use compiler::GridForm;
use engine::player::{HEURISTIC_PREFIX, Heuristic, PlayerSpec};
pub use laboratory::Laboratory;
pub use term::Term;

use crate::heuristic::{Loaded, form_of};

/// What messages call the source of a player that has none of the user's.
const FILE: &str = "discovered.py";

const IMPORT: &str = "import math\n";

/// [`PlayerSpec::with`], where a weight may also name a term that the player does not have yet.
pub fn player_with(spec: &PlayerSpec, values: &Values) -> PlayerSpec {
    with_terms(spec, &new_terms(spec, values)).with(values)
}

/// The terms that these values name, and that are not in the player's source.
pub fn new_terms(spec: &PlayerSpec, values: &Values) -> Vec<Term> {
    let terms = values.iter().filter_map(|(key, _)| Term::of_key(key));
    terms.filter(|term| !has(spec, term)).collect()
}

fn has(spec: &PlayerSpec, term: &Term) -> bool {
    let name = term.to_string();
    let defines = |own: &Heuristic| Loaded::parse(own).is_ok_and(|script| script.functions().contains(&&*name));
    spec.heuristic.as_ref().is_some_and(|own| own.functions.contains(&name) || defines(own))
}

pub fn with_terms<'a>(spec: &'a PlayerSpec, terms: &[Term]) -> Cow<'a, PlayerSpec> {
    if terms.is_empty() {
        return Cow::Borrowed(spec);
    }
    Cow::Owned(PlayerSpec { heuristic: Some(heuristic_with(spec.heuristic.as_ref(), terms)), ..spec.clone() })
}

/// The terms' functions follow the user's own, if there are any.
pub fn heuristic_with(own: Option<&Heuristic>, terms: &[Term]) -> Heuristic {
    let form = own.and_then(form_of).unwrap_or(GridForm::Lists);
    let mut heuristic = own.cloned().unwrap_or_else(|| Heuristic {
        source: String::new(),
        file: FILE.to_owned(),
        functions: Vec::new(),
        weights: Values::default(),
        grid: None,
        may_run: false,
    });
    heuristic.grid = Some(form);
    // A file that weighs any function by name counts only those.
    for function in &heuristic.functions {
        heuristic.weights.set(function, heuristic.weight(function));
    }
    if !heuristic.source.is_empty() {
        heuristic.source += "\n\n";
    }
    heuristic.source += IMPORT;
    for term in terms {
        heuristic.source += &format!("\n\n{}", term.python(form));
        heuristic.functions.push(term.to_string());
    }
    heuristic
}

/// The source without what [`heuristic_with`] has added to it, if that is still as we wrote it.
pub fn without_terms(mut source: &str) -> &str {
    let without_last_term = |source| -> Option<&str> {
        let (before, function) = str::rsplit_once(source, "\n\ndef ")?;
        let term = Term::named(function.split_once('(')?.0)?;
        let forms = [GridForm::Lists, GridForm::Numpy, GridForm::Columbia];
        forms.iter().any(|&form| term.python(form).strip_prefix("def ") == Some(function)).then_some(before)
    };
    while let Some(before) = without_last_term(source) {
        source = match before.strip_suffix(IMPORT) {
            Some(own) => own.strip_suffix("\n\n").unwrap_or(own),
            None => before,
        };
    }
    source
}

/// The name of a term's weight among a run's parameters.
pub fn key(term: &Term) -> String {
    format!("{HEURISTIC_PREFIX}{term}")
}

#[cfg(test)]
mod tests;
