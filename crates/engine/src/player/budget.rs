//! How much a player may think about one move.

use std::fmt;
use std::time::Duration;

use base::error::{Error, Result};
use base::units;
use serde::{Deserialize, Serialize};

use crate::heuristic::MAX_DEPTH;
use crate::host::{Host, Timer};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Budget {
    /// The player's own moves: 1 evaluates each slide, and 2 is slide, spawn, slide.
    Depth(u8),
    Nodes(u64),
    Playouts(u64),
    Time(Duration),
}

impl Budget {
    pub const KEYS: [&str; 4] = ["depth", "nodes", "playouts", "time"];

    /// `key` is one of [`Budget::KEYS`].
    pub fn parse(key: &str, text: &str) -> Result<Self> {
        match key {
            "depth" => Ok(Self::Depth(units::count(key, text, 1..=MAX_DEPTH.into())? as u8)),
            "nodes" => Ok(Self::Nodes(units::count(key, text, 1..=1 << 48)?)),
            "playouts" => Ok(Self::Playouts(units::count(key, text, 4..=100_000_000)?)),
            "time" => Ok(Self::Time(units::duration(text)?)),
            _ => Err(Error::unknown("budget", key, Self::KEYS)),
        }
    }

    pub fn doubled() -> Error {
        Error::input("a player has one budget").help("keep one of depth, nodes, playouts and time")
    }

    pub fn key(self) -> &'static str {
        match self {
            Self::Depth(_) => "depth",
            Self::Nodes(_) => "nodes",
            Self::Playouts(_) => "playouts",
            Self::Time(_) => "time",
        }
    }

    /// What [`Budget::parse`] reads back.
    pub fn amount(self) -> String {
        match self {
            Self::Depth(depth) => depth.to_string(),
            Self::Nodes(count) | Self::Playouts(count) => count.to_string(),
            Self::Time(time) => units::exact_duration(time),
        }
    }

    /// The time of a search that starts now. The rest of the budget is for unwinding and for the scheduler.
    pub(super) fn timer(self, host: &dyn Host) -> Option<Timer<'_>> {
        match self {
            Self::Time(time) => Some(Timer::start(host, time.mul_f64(0.92))),
            _ => None,
        }
    }
}

impl fmt::Display for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.key(), self.amount())
    }
}
