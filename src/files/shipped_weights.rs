//! The weights that are built in, and which of them suit a player.

use std::path::Path;

use base::error::{Cause, Error, Result};
use engine::player::{Budget, Kind};

macro_rules! shipped {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../weights/", $name, ".toml")))),*]
    };
}

const WEIGHTS: &[(&str, &str)] = shipped![
    "untuned",
    "greedy",
    "alphabeta-2",
    "alphabeta-3",
    "alphabeta-4",
    "discovered",
    "discovered-4",
    "expectimax-2",
    "expectimax-3",
    "worst-tile",
    "fast",
    "strongest",
    "network"
];

pub fn names() -> impl Iterator<Item = &'static str> {
    WEIGHTS.iter().map(|(name, _)| *name)
}

pub fn text(name: &str) -> Option<&'static str> {
    WEIGHTS.iter().find(|(known, _)| *known == name).map(|(_, text)| *text)
}

/// A kind of player, with a pointer to the right flag if this is the name of weights.
pub fn parse_kind(name: &str) -> Result<Kind> {
    name.parse().map_err(|error| match text(name) {
        Some(_) => Error::input(format!("`{name}` names shipped weights, not a player"))
            .help(format!("give it as the weights, as in --weights {name}")),
        None => error,
    })
}

pub fn not_found(name: &str) -> Error {
    let run = Path::new("runs").join(name);
    let help = match run.is_dir() {
        true => format!("did you mean `{}`?", run.display()),
        false => format!("check the path, or use one of: {}", names().collect::<Vec<_>>().join(", ")),
    };
    Error::new(Cause::Unreadable, format!("there is no weights file, run folder or shipped name `{name}`")).help(help)
}

/// The weights that were tuned nearest to this player and budget.
pub fn best_for(kind: Kind, budget: Option<Budget>) -> Option<&'static str> {
    match (kind, budget) {
        (Kind::Montecarlo | Kind::Uct | Kind::Random | Kind::Agent, _) => None,
        (Kind::Greedy, _) | (_, Some(Budget::Depth(1))) => Some("greedy"),
        // Minimax makes the very moves of alpha-beta, and up to depth 3 expectiminimax searches the tree of expectimax.
        (Kind::Alphabeta | Kind::Minimax | Kind::WorstTile, Some(Budget::Depth(2))) => Some("alphabeta-2"),
        (Kind::Expectimax | Kind::Expectiminimax, Some(Budget::Depth(2))) => Some("expectimax-2"),
        (Kind::Alphabeta | Kind::Minimax, Some(Budget::Depth(4..)))
        | (Kind::Alphabeta, Some(Budget::Nodes(4000..) | Budget::Time(_))) => Some("alphabeta-4"),
        (Kind::Alphabeta | Kind::Minimax, _) => Some("alphabeta-3"),
        (Kind::Expectimax | Kind::Expectiminimax, _) => Some("expectimax-3"),
        (Kind::WorstTile, _) => Some("worst-tile"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_has_a_row_for_every_player_and_all_shipped_weights() {
        let (players, weights) = include_str!("../../docs/players.md").split_once("\n## Shipped weights").unwrap();
        for kind in Kind::ALL {
            assert!(players.contains(&format!("\n| `{kind}` |")), "{kind}");
        }
        for name in names().filter(|&name| name != "untuned") {
            assert!(weights.contains(&format!("\n| `{name}` |")), "{name}");
        }
    }

    #[test]
    fn all_shipped_weights_carry_evidence() {
        for (name, text) in WEIGHTS {
            let file: toml::Table = text.parse().unwrap();
            let evidence = file.get("evidence").unwrap_or_else(|| panic!("{name} has no evidence"));
            let number = |value: &toml::Value| value.as_integer().unwrap();
            let interval = number(&evidence["score_ci95"][0])..number(&evidence["score_ci95"][1]);
            assert!(interval.contains(&number(&evidence["mean_score"])), "{name}");
            assert!(number(&evidence["games"]) >= tuner::stats::MIN_GAMES as i64, "{name}");
        }
    }
}
