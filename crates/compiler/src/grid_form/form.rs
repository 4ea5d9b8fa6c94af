//! The forms in which a heuristic may get its board.

use std::fmt;
use std::str::FromStr;

use base::error::{Error, Result};
use serde::{Deserialize, Serialize};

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
