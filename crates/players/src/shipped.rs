//! Which weights are built in, and which of them suit a player.

use base::rules::Size;
use engine::player::{Budget, Kind};

/// Calls the macro with the name of each file in `weights/`.
#[macro_export]
macro_rules! with_shipped_weights {
    ($callback:ident) => {
        $callback![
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
            "alphabeta-3x3",
            "expectimax-3x3",
            "fast",
            "strongest",
            "master",
            "network"
        ]
    };
}

macro_rules! names {
    ($($name:literal),*) => { &[$($name),*] };
}

pub const NAMES: &[&str] = with_shipped_weights!(names);

/// What a network's `file` may name in place of a path.
pub const NETWORK: &str = "network";

/// The weights that were tuned nearest to this player and budget.
pub fn best_for(kind: Kind, budget: Option<Budget>, size: Size) -> Option<&'static str> {
    match best_on_the_usual_board(kind, budget)? {
        name if size.is_usual() => Some(name),
        "alphabeta-3" | "alphabeta-4" | "discovered-4" if Some(size) == Size::new(3, 3) => Some("alphabeta-3x3"),
        "expectimax-3" if Some(size) == Size::new(3, 3) => Some("expectimax-3x3"),
        // Only the usual board has discovered terms.
        "alphabeta-3" | "alphabeta-4" | "discovered-4" => Some("alphabeta-2"),
        name => Some(name),
    }
}

fn best_on_the_usual_board(kind: Kind, budget: Option<Budget>) -> Option<&'static str> {
    match (kind, budget) {
        (Kind::Montecarlo | Kind::Uct | Kind::Random | Kind::Perfect, _) => None,
        (Kind::Hybrid, _) => Some("discovered-4"),
        (Kind::Greedy, _) | (_, Some(Budget::Depth(1))) => Some("greedy"),
        // Minimax makes the very moves of alpha-beta, and up to depth 3 expectiminimax searches the tree of expectimax.
        (Kind::Alphabeta | Kind::Minimax | Kind::WorstTile, Some(Budget::Depth(2))) => Some("alphabeta-2"),
        (Kind::Expectimax | Kind::Expectiminimax, Some(Budget::Depth(2))) => Some("expectimax-2"),
        (Kind::Alphabeta | Kind::Minimax, Some(Budget::Depth(4..)))
        | (Kind::Alphabeta, Some(Budget::Nodes(4000..) | Budget::Time(_))) => Some("alphabeta-4"),
        (Kind::Alphabeta | Kind::Minimax, _) => Some("alphabeta-3"),
        (Kind::Expectimax | Kind::Expectiminimax, _) => Some("expectimax-3"),
        (Kind::Course, _) => Some("alphabeta-2"),
        (Kind::WorstTile, _) => Some("worst-tile"),
    }
}
