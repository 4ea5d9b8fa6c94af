//! The terms that a run can discover: what they are made of, and their Python.

pub mod material;
mod term;

use base::parameter::Values;
use compiler::GridForm;
pub use term::{DiscoveredTerm, pick};

use crate::{BuiltIn, Evaluator, Heuristic, PythonFile};

/// What messages call the source of a player that has none of the user's.
const FILE: &str = "discovered.py";

const IMPORT: &str = "import math\n";

impl BuiltIn {
    /// The terms that these values name, and that are not in the player's source. A network takes none.
    pub fn new_terms(&self, values: &Values) -> Vec<DiscoveredTerm> {
        let terms = values.iter().filter_map(|(key, _)| DiscoveredTerm::of_key(key));
        terms.filter(|term| self.spec.kind.uses_weights() && self.network().is_none() && !self.has(term)).collect()
    }

    pub fn has(&self, term: &DiscoveredTerm) -> bool {
        let name = term.to_string();
        let defines = |own: &Heuristic| own.python.parse().is_ok_and(|script| script.functions().contains(&&*name));
        self.heuristic().is_some_and(|own| own.functions.contains(&name) || defines(own))
    }

    pub fn with_terms(&self, terms: &[DiscoveredTerm]) -> Self {
        match terms {
            [] => self.clone(),
            _ => Self {
                evaluator: Evaluator::Heuristic(heuristic_with(self.heuristic(), terms)),
                spec: self.spec.clone(),
            },
        }
    }
}

/// The terms' functions follow the user's own, if there are any.
pub(crate) fn heuristic_with(own: Option<&Heuristic>, terms: &[DiscoveredTerm]) -> Heuristic {
    let form = own.and_then(Heuristic::form).unwrap_or(GridForm::Lists);
    let blank = || PythonFile { file: FILE.to_owned(), ..PythonFile::default() };
    let mut heuristic = own.cloned().unwrap_or_else(|| Heuristic { functions: Vec::new(), ..blank().into() });
    heuristic.grid = Some(form);
    // A file that weighs any function by name counts only those.
    for function in &heuristic.functions {
        heuristic.weights.set(function, heuristic.weight(function));
    }
    if !heuristic.python.source.is_empty() {
        heuristic.python.source += "\n\n";
    }
    heuristic.python.source += IMPORT;
    for term in terms {
        heuristic.python.source += &format!("\n\n{}", term.python(form));
        heuristic.functions.push(term.to_string());
    }
    heuristic
}

/// The source without what [`heuristic_with`] has added to it, if that is still as we wrote it.
pub fn without_terms(mut source: &str) -> &str {
    let without_last_term = |source| -> Option<&str> {
        let (before, function) = str::rsplit_once(source, "\n\ndef ")?;
        let term = DiscoveredTerm::named(function.split_once('(')?.0)?;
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

#[cfg(test)]
mod tests;
