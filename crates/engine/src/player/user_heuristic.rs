//! The user's own Python, as a part of a player. The engine only carries it: others make an evaluation of it.

use std::fmt;
use std::str::FromStr;

use base::error::{Error, Result};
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
    /// `None` for an agent, and in what an early release wrote: that keeps the form which the release guessed.
    #[serde(default)]
    pub grid: Option<GridForm>,
    /// Whether real Python may run the source, if it does not compile.
    pub may_run: bool,
}

/// What a heuristic's functions get as their argument.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GridForm {
    Lists,
    /// As in the ZHAW course.
    Numpy,
    Columbia,
}

impl GridForm {
    pub const ALL: [Self; 3] = [Self::Lists, Self::Numpy, Self::Columbia];

    pub fn name(self) -> &'static str {
        match self {
            Self::Lists => "lists",
            Self::Numpy => "numpy",
            Self::Columbia => "columbia",
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Lists => "four lists",
            Self::Numpy => "a numpy array",
            Self::Columbia => "the Columbia course's Grid",
        }
    }

    /// For the author of a function that makes no sense of its argument.
    pub fn explanation(self) -> String {
        let tile = match self {
            Self::Lists => "grid[r][c]",
            Self::Numpy => "grid[r, c]",
            Self::Columbia => "grid.map[r][c]",
        };
        format!(
            "the grid is {}: it has four rows of four tile values, such as `{tile}` = 2048, with 0 for an empty cell. \
             --grid names another form",
            self.description()
        )
    }
}

impl fmt::Display for GridForm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for GridForm {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let known = Self::ALL.into_iter().find(|form| form.name().eq_ignore_ascii_case(text));
        known.ok_or_else(|| {
            Error::input(format!("`{text}` is no form of the grid")).help("use lists, numpy or columbia")
        })
    }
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
