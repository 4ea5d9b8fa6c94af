//! Every key of `[weights]`, declared once. Once released, a key's formula never changes: a new idea gets a new key.

use base::error::{Error, Result};
use base::parameter::Parameter;

const fn weight(name: &'static str, meaning: &'static str) -> Parameter {
    Parameter { name, meaning, neutral: 0.0, min: -1e5, max: 1e5, whole: false }
}

const fn power(name: &'static str, meaning: &'static str) -> Parameter {
    Parameter { name, meaning, neutral: 1.0, min: 0.0, max: 8.0, whole: false }
}

const fn factor(name: &'static str, meaning: &'static str) -> Parameter {
    Parameter { name, meaning, neutral: 1.0, min: -10.0, max: 10.0, whole: false }
}

macro_rules! declare {
    ($($constant:ident = $parameter:expr;)*) => {
        $(pub const $constant: Parameter = $parameter;)*
        pub const ALL: &[&Parameter] = &[$(&$constant),*];
    };
}

declare! {
    MONOTONICITY = weight("monotonicity", "rows and columns that only rise or only fall");
    SMOOTHNESS = weight("smoothness", "neighbouring tiles of similar size");
    EMPTY_CELLS = weight("empty_cells", "empty cells");
    MAX_IN_CORNER = weight("max_in_corner", "a largest tile in a corner");
    MERGES = weight("merges", "equal neighbours, ready to merge");
    MONOTONICITY_POWER = power("monotonicity_power", "how much more large tiles count in monotonicity");
    SMOOTHNESS_POWER = power("smoothness_power", "how much more large tiles count in smoothness");
    MERGES_POWER = Parameter { neutral: 0.0, ..power("merges_power", "how much more large tiles count in merges") };
    TILE_MASS = weight("tile_mass", "the cost of every tile on the board");
    TILE_MASS_POWER = power("tile_mass_power", "how much more large tiles cost");
    GRADIENT = weight("gradient", "large tiles towards the top left");
    GRADIENT_POWER = power("gradient_power", "how much more large tiles count in the gradient");
    TRAPPED_TILES = weight("trapped_tiles", "the cost of a small tile between two larger ones");
    TRAPPED_TILES_POWER = power("trapped_tiles_power", "how much more large walls count around a trapped tile");
    NEAR_MERGES = weight("near_merges", "neighbours of which one is twice the other");
    NEAR_MERGES_POWER = Parameter { neutral: 0.0, ..power("near_merges_power", "how much more large tiles count in near-merges") };
    INNER_MONOTONICITY = factor("inner_monotonicity", "factor on monotonicity in the inner rows and columns");
    INNER_SMOOTHNESS = factor("inner_smoothness", "factor on smoothness in the inner rows and columns");
    INNER_EMPTY_CELLS = factor("inner_empty_cells", "factor on empty cells in the inner rows and columns");
    INNER_MERGES = factor("inner_merges", "factor on merges in the inner rows and columns");
    INNER_TILE_MASS = factor("inner_tile_mass", "factor on tile mass in the inner rows and columns");
    DEATH = Parameter { neutral: f64::INFINITY, min: -1e9, max: 1e9, ..weight("death", "the cost of dying, for each move still to be searched") };
    PATH_WEIGHT = Parameter { min: -2.0, max: 2.0, ..weight("path_weight", "the share that boards on the way add to a line's value") };
    PATH_FADE = Parameter { min: 0.0, max: 4.0, ..factor("path_fade", "factor on that share for each move further from the end of the line") };
    TRUST = Parameter { neutral: f64::INFINITY, min: 0.0, max: 1e9, ..weight("trust", "the largest loss in which hybrid believes the adversary; past it, spawns are averaged") };
    MARGIN = Parameter { neutral: f64::INFINITY, min: 0.0, max: 1e9, ..weight("margin", "where spawns are averaged, a move that looks worse than the best line by more than this is not searched") };
}

/// The five that a weights file is expected to have.
pub const MAIN: [&Parameter; 5] = [&MONOTONICITY, &SMOOTHNESS, &EMPTY_CELLS, &MAX_IN_CORNER, &MERGES];

pub fn find(name: &str) -> Result<&'static Parameter> {
    let found = ALL.iter().find(|parameter| parameter.name == name);
    found.copied().ok_or_else(|| Error::unknown("weight", name, ALL.iter().map(|parameter| parameter.name)))
}
