//! The user's own Python, as a part of a player. The engine only carries it: others make an evaluation of it.

use base::parameter::Values;
use serde::{Deserialize, Serialize};

/// In a list of parameters, this stands before one of the user's own names.
pub const HEURISTIC_PREFIX: &str = "heuristic.";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Heuristic {
    pub source: String,
    /// Where the source came from, for messages and for its imports. The file need not exist.
    pub file: String,
    /// The functions that are terms of the evaluation. An agent has none.
    pub functions: Vec<String>,
    /// The functions' weights and the constants' values, by the user's names.
    pub weights: Values,
    /// Whether real Python may run the source, if it does not compile.
    pub may_run: bool,
}

impl Heuristic {
    /// Whether the file chooses moves, and is no evaluation.
    pub fn is_agent(&self) -> bool {
        self.functions.is_empty()
    }

    /// Of a function, or of a part of one.
    pub fn weight(&self, name: &str) -> f64 {
        self.weights.get(name).unwrap_or(1.0)
    }

    /// The file's name, without its folder.
    pub fn name(&self) -> &str {
        self.file.rsplit(['/', '\\']).next().unwrap_or_default()
    }
}
