//! The settings of the searches: keys of `[player]`, which an experiment tunes as `player.<name>`.

use base::error::{Error, Result};
use base::parameter::Parameter;

pub use super::course::settings::{read, written};
use super::{Budget, Kind, course};

const fn whole(name: &'static str, meaning: &'static str, neutral: f64, min: f64, max: f64) -> Parameter {
    Parameter { name, meaning, neutral, min, max, whole: true }
}

pub const CUTOFF: Parameter = Parameter {
    name: "cutoff",
    meaning: "lines less likely than this are not searched further",
    neutral: 1e-4,
    min: 0.0,
    max: 1.0,
    whole: false,
};
pub const DEPTH_OFFSET: Parameter =
    whole("depth_offset", "the depth allowed, less the number of different tiles", -1.0, -16.0, 32.0);
pub const CHANCE_LAYERS: Parameter =
    whole("chance_layers", "spawn layers averaged before the adversary takes over", 2.0, 0.0, 32.0);
pub const ORDERING: Parameter =
    whole("ordering", "0 textbook order, 1 the fast search, 2 perfect order from an oracle", 1.0, 0.0, 2.0);
pub const AFTER_SPAWN: Parameter =
    whole("after_spawn", "evaluate boards after the new tile, and not after the slide", 0.0, 0.0, 1.0);
pub const EXPLORATION: Parameter =
    Parameter { name: "exploration", meaning: "c in UCB1", neutral: 0.5, min: 0.0, max: 100.0, whole: false };
pub const ABSOLUTE_PRUNING: Parameter =
    whole("absolute_pruning", "stop once a move has over half of the planned visits", 1.0, 0.0, 1.0);

/// Which endgame tables stand in front of the search: none, those that this machine has, or a set by its name.
pub const ENDGAME_WORDS: [&str; 6] = ["off", "on", "sample", "small", "usual", "large"];
pub const ENDGAMES: Parameter =
    whole("endgames", "follow exact endgame tables where they apply", 0.0, 0.0, (ENDGAME_WORDS.len() - 1) as f64);
pub const LEAST_CHANCE: Parameter = Parameter {
    name: "least_chance",
    meaning: "an endgame table that offers less than this is not followed",
    neutral: 0.5,
    min: 0.0,
    max: 1.0,
    whole: false,
};
pub const LEAST_TIGHT_CHANCE: Parameter = Parameter {
    name: "least_tight_chance",
    meaning: "the same where the goal leaves no cell to spare",
    neutral: 0.1,
    ..LEAST_CHANCE
};

/// Every search has these.
pub const OF_ENDGAMES: [&Parameter; 3] = [&ENDGAMES, &LEAST_CHANCE, &LEAST_TIGHT_CHANCE];

pub fn of(kind: Kind) -> impl Iterator<Item = &'static Parameter> {
    of_the_search(kind).iter().copied().chain(OF_ENDGAMES)
}

fn of_the_search(kind: Kind) -> &'static [&'static Parameter] {
    match kind {
        Kind::Alphabeta | Kind::Hybrid => &[&ORDERING, &AFTER_SPAWN],
        Kind::Expectimax => &[&CUTOFF, &DEPTH_OFFSET, &AFTER_SPAWN],
        Kind::Expectiminimax => &[&CHANCE_LAYERS, &AFTER_SPAWN],
        Kind::Minimax | Kind::WorstTile | Kind::Greedy => &[&AFTER_SPAWN],
        Kind::Course => &course::settings::ALL,
        Kind::Uct => &[&EXPLORATION, &ABSOLUTE_PRUNING],
        Kind::Montecarlo | Kind::Random | Kind::Perfect => &[],
    }
}

pub fn find(kind: Kind, name: &str) -> Result<&'static Parameter> {
    let named = |kind: Kind| of(kind).find(|setting| setting.name == name);
    named(kind).ok_or_else(|| match Kind::ALL.into_iter().find(|&other| named(other).is_some()) {
        Some(owner) => Error::input(format!("the {kind} player has no `{name}`"))
            .help(format!("it is a setting of {owner}: leave it out, or choose that player")),
        None if Budget::KEYS.contains(&name) => {
            Error::input(format!("`{name}` is a budget, and cannot be tuned")).help("set it under [player]")
        }
        None => Error::unknown("setting", name, of(kind).map(|setting| setting.name).chain(Budget::KEYS)),
    })
}
