//! Which of a player's numbers is meant. In files and logs, a prefix to the name tells that.

use std::fmt;

use base::parameter::Values;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Key<'a> {
    /// A built-in weight, as in `merges`.
    Weight(&'a str),
    /// A setting of the search, as in `player.cutoff`.
    Setting(&'a str),
    /// A constant or a function of the user's Python, as in `heuristic.EMPTY`.
    Own(&'a str),
}

impl<'a> Key<'a> {
    pub fn parse(text: &'a str) -> Self {
        match text.split_once('.') {
            Some(("player", name)) => Self::Setting(name),
            Some(("heuristic", name)) => Self::Own(name),
            _ => Self::Weight(text),
        }
    }

    /// The user's name, if it is one.
    pub fn own(self) -> Option<&'a str> {
        if let Self::Own(name) = self { Some(name) } else { None }
    }

    /// Each number under its key's text.
    pub fn values(numbers: impl IntoIterator<Item = (Self, f64)>) -> Values {
        let mut values = Values::default();
        numbers.into_iter().for_each(|(key, value)| values.set(&key.to_string(), value));
        values
    }
}

impl fmt::Display for Key<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Weight(name) => f.write_str(name),
            Self::Setting(name) => write!(f, "player.{name}"),
            Self::Own(name) => write!(f, "heuristic.{name}"),
        }
    }
}
