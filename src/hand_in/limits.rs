//! The search's numbers, as the constants at the top of a hand-in.

use std::time::Duration;

use base::parameter::{Parameter, Values};
use engine::heuristic::MAX_DEPTH;
use engine::heuristic::parameters::{DEATH, MARGIN, PATH_FADE, PATH_WEIGHT, TRUST};
use engine::player::settings::{CUTOFF, DEPTH_OFFSET};
use engine::player::{Budget, Kind};
use players::BuiltIn;

use super::python_export::literal;

/// The CPU time that the Columbia course allows for a move.
pub const COURSE_TIME: Duration = Duration::from_millis(200);

/// The rest of a move's time is for the skeleton's printing, the garbage collector and a coarse clock.
const SHARE_FOR_SEARCH: f64 = 0.75;

fn constant(name: &str, value: f64, meaning: &str) -> String {
    let value = if value == f64::INFINITY { "inf".to_owned() } else { literal(value) };
    format!("{name} = {value}  # {meaning}\n")
}

pub fn constants(player @ BuiltIn { spec, .. }: &BuiltIn, time: Duration) -> String {
    let declared = |values: &Values, parameter: &Parameter| {
        constant(&parameter.name.to_uppercase(), values.of(parameter), parameter.meaning)
    };
    let (depth, nodes) = match spec.budget {
        None => (1, f64::INFINITY),
        Some(Budget::Depth(depth)) => (depth, f64::INFINITY),
        Some(Budget::Nodes(nodes)) => (MAX_DEPTH, nodes as f64),
        Some(Budget::Time(_) | Budget::Playouts(_)) => (MAX_DEPTH, f64::INFINITY),
    };
    let depth_varies = spec.kind == Kind::Expectimax && !matches!(spec.budget, Some(Budget::Depth(_)));
    let depth_offset = if depth_varies { spec.settings.of(&DEPTH_OFFSET) } else { f64::INFINITY };

    let mut text = "from math import inf\n# The search of a move ends at the first of these limits.\n".to_owned();
    let seconds = time.mul_f64(SHARE_FOR_SEARCH).as_secs_f64();
    text += &constant("SECONDS", (seconds * 1e6).round().max(1.0) / 1e6, "of CPU time");
    text += &constant("NODES", nodes, "slides tried");
    text += &constant("DEPTH", depth.into(), "the player's own moves: 2 is a slide, a new tile and a slide");
    text += &constant("DEPTH_OFFSET", depth_offset, DEPTH_OFFSET.meaning);
    text += "\n";
    let weights = &spec.search_weights(player.network().is_some());
    text.extend([&DEATH, &PATH_WEIGHT, &PATH_FADE].map(|parameter| declared(weights, parameter)));
    if !spec.kind.is_pure() {
        text += &declared(&spec.settings, &CUTOFF);
        text += &declared(weights, &MARGIN);
    }
    if spec.kind == Kind::Hybrid {
        text += &declared(weights, &TRUST);
    }
    text
}
