//! What the page offers to choose from.

use base::error::Result;
use engine::player::{Kind, PlayerSpec};
use serde::Serialize;

use super::{Call, games, page_path};
use crate::experiment::shipped;
use crate::server::catalogue::Catalogue;
use crate::server::drafts::Draft;

macro_rules! examples {
    ($($name:literal),*) => {
        &[$(Example { name: $name, source: include_str!(concat!("../../../examples/heuristics/", $name, ".py")) }),*]
    };
}

const EXAMPLES: &[Example] =
    examples!["snake_and_empties", "four_classic_terms", "best_orientation", "product_of_terms"];

#[derive(Serialize)]
struct Example {
    name: &'static str,
    source: &'static str,
}

#[derive(Serialize)]
struct Shipped {
    name: &'static str,
    /// The first line of its file.
    about: &'static str,
}

#[derive(Serialize)]
struct Lists {
    /// The static site has none.
    folder: Option<String>,
    drafts: Vec<String>,
    games: Vec<String>,
    shipped_weights: Vec<&'static str>,
    /// The players that need no weights.
    unweighted: Vec<&'static str>,
    /// The others, each with its usual budget.
    searches: Vec<String>,
    runs: Vec<String>,
    weights_files: Vec<String>,
    shipped_experiments: Vec<Shipped>,
    experiment_files: Vec<String>,
    examples: &'static [Example],
}

pub fn lists(call: &Call) -> Result<()> {
    let catalogue = Catalogue::scan();
    let (weights_files, experiment_files) = catalogue.weights_and_experiments();
    let (weighted, unweighted): (Vec<Kind>, Vec<Kind>) = Kind::ALL.into_iter().partition(|kind| kind.uses_weights());
    let is_at_hand = |kind: &Kind| *kind != Kind::Perfect || call.workbench.folder.is_some();
    let shipped = |name| {
        let first_line = shipped::text(name).and_then(|text| text.lines().next()?.strip_prefix("# "));
        Shipped { name, about: first_line.unwrap_or_default() }
    };
    call.reply.send(&Lists {
        folder: call.workbench.folder.map(|folder| folder.display().to_string()),
        drafts: Draft::all().iter().map(|draft| page_path(&draft.path())).collect(),
        games: games::all(),
        shipped_weights: players::shipped::NAMES.to_vec(),
        unweighted: unweighted.into_iter().filter(is_at_hand).map(Kind::name).collect(),
        searches: weighted.into_iter().map(|kind| PlayerSpec::new(kind).to_string()).collect(),
        runs: catalogue.runs.iter().map(|run| run.path().display().to_string()).collect(),
        weights_files,
        shipped_experiments: shipped::names().map(shipped).collect(),
        experiment_files,
        examples: EXAMPLES,
    })
}
