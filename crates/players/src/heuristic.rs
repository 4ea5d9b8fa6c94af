//! The user's own Python, as a part of an evaluation.

use std::sync::Arc;

use base::error::Result;
use base::parameter::Values;
use compiler::GridForm;
use serde::{Deserialize, Serialize};

use crate::discovered::DiscoveredTerm;
use crate::{Compiled, Constants, GridClues, PythonFile};

/// The function that is the whole evaluation if no weight names any.
pub const EVALUATE: &str = "evaluate";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Heuristic {
    pub python: PythonFile,
    /// The functions that are terms of the evaluation.
    pub functions: Vec<String>,
    /// The functions' weights and the constants' values, by the user's names.
    pub weights: Values,
    /// `None` until it is settled, and in what an early release wrote: that keeps the form which the release guessed.
    pub grid: Option<GridForm>,
}

/// A file whose `evaluate` is the whole evaluation.
impl From<PythonFile> for Heuristic {
    fn from(python: PythonFile) -> Self {
        Self { python, functions: vec![EVALUATE.to_owned()], weights: Values::default(), grid: None }
    }
}

impl Heuristic {
    /// Of a function, or of a part of one.
    pub fn weight(&self, name: &str) -> f64 {
        self.weights.get(name).unwrap_or(1.0)
    }

    /// The function that is the heuristic, unless that goes without saying.
    pub fn named_function(&self) -> Option<&str> {
        let first = self.functions.first().map(String::as_str);
        first.filter(|&name| name != EVALUATE && DiscoveredTerm::named(name).is_none())
    }

    /// The same for a reader. Where several of the user's functions are weighed, none is the heuristic alone.
    pub fn sole_function(&self) -> Option<&str> {
        let others_are_terms = self.functions.iter().skip(1).all(|name| DiscoveredTerm::named(name).is_some());
        self.named_function().filter(|_| others_are_terms)
    }

    /// Takes the function of this name in place of the first.
    pub fn name_function(&mut self, name: &str) -> Result<()> {
        let whole = GridClues { function: Some(name), ..GridClues::default() }.function_of(&self.python)?;
        self.functions.splice(..self.functions.len().min(1), [whole]);
        Ok(())
    }

    pub fn function_names(&self) -> Vec<&str> {
        self.functions.iter().map(String::as_str).collect()
    }

    /// The functions that are switched on, with their weights.
    pub fn weighted_functions(&self) -> impl Iterator<Item = (&str, f64)> {
        let all = self.functions.iter().map(|name| (name.as_str(), self.weight(name)));
        all.filter(|&(_, weight)| weight != 0.0)
    }

    pub fn constants(&self) -> Result<Constants> {
        Ok(Compiled::as_written(self)?.constants.clone())
    }

    /// The user's files with the numbers in place.
    pub fn tuned(&self) -> Result<PythonFile> {
        self.python.parsed_with_numbers(&Compiled::as_written(self)?.constants.script, &self.weights)
    }

    /// Whether only Python can run the file.
    pub fn needs_python(&self) -> bool {
        Compiled::as_written(self).is_ok_and(|compiled| compiled.program().is_none())
    }

    /// Also of a heuristic whose file records none. `None` if the file is broken.
    pub fn form(&self) -> Option<GridForm> {
        self.grid.or_else(|| Compiled::as_written(self).ok().map(|compiled: Arc<Compiled>| compiled.grid))
    }
}
