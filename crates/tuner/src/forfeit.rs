//! A game that its player ended by breaking a rule. It counts with its score so far.

use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Deserializer, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Foul {
    Crash,
    IllegalMove,
    /// Too much CPU time for one move, as in an endless loop.
    Overrun,
    /// It slept or waited, or could no longer be reached.
    NoAnswer,
}

impl Foul {
    pub const ALL: [Self; 4] = [Self::Crash, Self::IllegalMove, Self::Overrun, Self::NoAnswer];

    pub fn name(self) -> &'static str {
        ["crash", "illegal move", "overrun", "no answer"][self as usize]
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Incident {
    pub cause: Foul,
    /// The name of the file that `line` is in.
    pub file: Option<String>,
    pub line: Option<u32>,
    /// One short line.
    pub message: String,
}

/// Its few words are never freed, so that the outcomes of all other games stay small and `Copy`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Forfeit(&'static Incident);

impl<'de> Deserialize<'de> for Forfeit {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Incident::deserialize(deserializer).map(Self::from)
    }
}

impl From<Incident> for Forfeit {
    fn from(incident: Incident) -> Self {
        Self(Box::leak(Box::new(incident)))
    }
}

impl Forfeit {
    /// One that no line is to blame for.
    pub fn new(cause: Foul, message: String) -> Self {
        Incident { cause, file: None, line: None, message }.into()
    }
}

impl Deref for Forfeit {
    type Target = Incident;

    fn deref(&self) -> &Incident {
        self.0
    }
}

/// The place and the message.
impl fmt::Display for Forfeit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let (Some(file), Some(line)) = (&self.file, self.line) {
            write!(f, "{file}:{line}: ")?;
        }
        f.write_str(&self.message)
    }
}
