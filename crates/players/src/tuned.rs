//! The numbers of a user's files, and those files with other numbers in place.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use base::error::Result;
use base::parameter::Values;
use compiler::{Diagnostic, Script};

use crate::discovered::without_terms;
use crate::python::changed;
use crate::{Constants, Player, PythonFile};

impl PythonFile {
    /// The numbers in discovered terms are part of what those terms are, so they are no constants.
    pub(crate) fn script(&self) -> Result<Script, Diagnostic> {
        let own = without_terms(&self.source).len();
        let script = Script::parse_with(&self.source, &self.helpers)?.on_boards_of(self.size);
        Ok(script.keeping_constants(|constant| constant.file.is_some() || constant.span.start < own))
    }

    /// Finding them takes some compiling, and a run asks often, so the latest are kept.
    pub(crate) fn constants_as_an_agent(&self) -> Result<Constants> {
        static LATEST: Mutex<Option<(PythonFile, Constants)>> = Mutex::new(None);
        let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, constants)) = latest.as_ref().filter(|(python, _)| python == self) {
            return Ok(constants.clone());
        }
        let script = self.parse()?;
        let constants = Constants { guess: script.parameters_of_an_agent().into(), script: script.into() };
        Ok(latest.insert((self.clone(), constants)).1.clone())
    }

    /// The file and its helpers with these numbers in place, and every other character as it was.
    pub fn with_numbers(&self, numbers: &Values) -> Result<Self> {
        self.parsed_with_numbers(&self.parse()?, numbers)
    }

    /// `script` is its parse.
    pub(crate) fn parsed_with_numbers(&self, script: &Script, numbers: &Values) -> Result<Self> {
        let changed = changed(script, numbers);
        let mut tuned = self.clone();
        for module in script.modules().iter().filter(|module| !module.is_the_adapter()) {
            let source = script.module_with_values(module, &changed).map_err(|problem| self.refusal(&problem))?;
            match &module.file {
                Some(file) => drop(tuned.helpers.insert(file.clone(), source)),
                None => tuned.source = source,
            }
        }
        Ok(tuned)
    }

    /// The names of the files that these numbers stand in.
    pub fn files_with(&self, numbers: &Values) -> Result<BTreeSet<String>> {
        let script = self.parse()?;
        let given = script.constants().iter().filter(|constant| numbers.get(&constant.name).is_some());
        Ok(given.map(|constant| constant.file.as_deref().unwrap_or(self.name()).to_owned()).collect())
    }

    /// `source` as the file of this name was stored: this one, or a helper.
    pub fn bytes(&self, file: &str, source: &str) -> Vec<u8> {
        self.encodings.get(file).cloned().unwrap_or_default().encode(source)
    }
}

impl Player {
    /// The user's Python, and the values that this player gives to its numbers.
    pub fn python_and_numbers(&self) -> Option<(&PythonFile, &Values)> {
        match self {
            Self::Agent(agent) => Some((&agent.python, &agent.numbers)),
            _ => self.heuristic().map(|heuristic| (&heuristic.python, &heuristic.weights)),
        }
    }
}
