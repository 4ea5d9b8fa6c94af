//! A named number with a range: a heuristic's weight or shape, or a setting of a search.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scale {
    Linear,
    Log,
}

#[derive(Debug, PartialEq)]
pub struct Parameter {
    pub name: &'static str,
    pub meaning: &'static str,
    /// What holds when a file leaves it out.
    pub neutral: f64,
    pub min: f64,
    pub max: f64,
    /// Whether only whole numbers mean something.
    pub whole: bool,
}

impl Parameter {
    pub fn check(&self, value: f64) -> Result<f64> {
        let Self { name, min, max, .. } = self;
        if !(*min..=*max).contains(&value) {
            let error = Error::input(format!("`{name}` cannot be {value}"));
            return Err(error.help(format!("use a number from {min} to {max}")));
        }
        if self.whole && value.fract() != 0.0 {
            return Err(Error::input(format!("`{name}` cannot be {value}")).help("use a whole number"));
        }
        Ok(value)
    }
}

/// Numbers by name, in the order that they were given.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Values(IndexMap<String, f64>);

impl Values {
    /// The given value, or else the neutral one.
    pub fn of(&self, parameter: &Parameter) -> f64 {
        self.get(parameter.name).unwrap_or(parameter.neutral)
    }

    pub fn get(&self, name: &str) -> Option<f64> {
        self.0.get(name).copied()
    }

    pub fn set(&mut self, name: &str, value: f64) {
        self.0.insert(name.to_owned(), value);
    }

    pub fn remove(&mut self, name: &str) -> Option<f64> {
        self.0.shift_remove(name)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, f64)> {
        self.0.iter().map(|(name, &value)| (name.as_str(), value))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<'a> FromIterator<(&'a str, f64)> for Values {
    fn from_iter<I: IntoIterator<Item = (&'a str, f64)>>(pairs: I) -> Self {
        Self(pairs.into_iter().map(|(name, value)| (name.to_owned(), value)).collect())
    }
}
