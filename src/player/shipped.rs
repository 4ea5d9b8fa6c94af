//! The weights that are built in, and which of them suit a player.

use super::{Budget, Kind};
use crate::error::{Cause, Error};

macro_rules! shipped {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../weights/", $name, ".toml")))),*]
    };
}

const WEIGHTS: &[(&str, &str)] = shipped!["untuned"];

pub fn names() -> impl Iterator<Item = &'static str> {
    WEIGHTS.iter().map(|(name, _)| *name)
}

pub fn text(name: &str) -> Option<&'static str> {
    WEIGHTS.iter().find(|(known, _)| *known == name).map(|(_, text)| *text)
}

pub fn not_found(name: &str) -> Error {
    let shipped = names().collect::<Vec<_>>().join(", ");
    Error::new(Cause::Unreadable, format!("there is no weights file, run folder or shipped name `{name}`"))
        .mend(format!("check the path, or use one of: {shipped}"))
}

/// The weights that were tuned nearest to this player and budget.
pub fn best_for(kind: Kind, budget: Option<Budget>) -> Option<&'static str> {
    let _ = budget;
    kind.uses_weights().then_some("untuned")
}
