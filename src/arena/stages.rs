//! At which stages of the game a player dies.

use std::collections::BTreeMap;
use std::fmt;

use engine::game::{Board, Rank, tile_value};
use serde::Serialize;
use tuner::Outcome;
use tuner::stats::rate_interval;

/// A top tile, and how far the next one of its size has come. Neither ever falls, so a game goes through them in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Stage {
    top_tile: u32,
    /// The second largest tile, if it is a quarter of the top one. One of half or more counts as half.
    second_tile: Option<u32>,
}

impl Stage {
    fn new(top: Rank, second: Rank) -> Self {
        let second = (second + 2 >= top).then_some(second.min(top.saturating_sub(1)));
        Self { top_tile: tile_value(top), second_tile: second.map(tile_value) }
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let second = self.second_tile.map_or("less".to_owned(), |tile| tile.to_string());
        write!(f, "{} + {second}", self.top_tile)
    }
}

pub fn second_rank(board: Board) -> Rank {
    let mut ranks = board.cells();
    ranks.sort_unstable();
    ranks[ranks.len() - 2]
}

#[derive(Default)]
pub struct Stages(BTreeMap<Stage, Ended>);

/// The games that ended at one stage.
#[derive(Default)]
struct Ended {
    games: u64,
    /// The others were forfeited, or stopped at their goal.
    deaths: u64,
}

#[derive(Serialize)]
pub struct StageDeaths {
    #[serde(flatten)]
    pub stage: Stage,
    /// The games that came this far.
    pub reached: u64,
    pub deaths: u64,
}

impl StageDeaths {
    pub fn rate(&self) -> f64 {
        self.deaths as f64 / self.reached as f64
    }

    pub fn ci95(&self) -> Option<[f64; 2]> {
        rate_interval(self.rate(), self.reached)
    }
}

impl Stages {
    pub fn add(&mut self, outcome: &Outcome, stop_at: Option<Rank>) {
        // An outside program tells no tiles.
        let Some(second) = outcome.second else { return };
        let has_won = stop_at.is_some_and(|goal| outcome.top >= goal);
        let ended = self.0.entry(Stage::new(outcome.top, second)).or_default();
        ended.games += 1;
        ended.deaths += u64::from(!has_won && outcome.forfeit.is_none());
    }

    /// The stages at which any game died, the earliest first.
    pub fn deaths(&self) -> Vec<StageDeaths> {
        let reached = |stage: Stage| self.0.range(stage..).map(|(_, ended)| ended.games).sum();
        let deadly = self.0.iter().filter(|(_, ended)| ended.deaths > 0);
        deadly.map(|(&stage, ended)| StageDeaths { stage, deaths: ended.deaths, reached: reached(stage) }).collect()
    }
}

#[cfg(test)]
mod tests {
    use tuner::{Forfeit, Foul};

    use super::*;

    #[test]
    fn a_forfeit_and_a_win_reach_their_stages_without_dying_there() {
        let game = |top, second| Outcome { top, second: Some(second), ..Outcome::default() };
        let forfeited = Outcome { forfeit: Some(Forfeit::new(Foul::Crash, String::new())), ..game(10, 8) };
        let mut stages = Stages::default();
        for outcome in [game(10, 3), game(10, 7), forfeited, game(10, 8), game(10, 9), game(10, 10), game(11, 2)] {
            stages.add(&outcome, Some(11));
        }
        let line = |at: &StageDeaths| format!("{}: {} of {}", at.stage, at.deaths, at.reached);
        let lines: Vec<String> = stages.deaths().iter().map(line).collect();
        assert_eq!(lines, ["1024 + less: 2 of 7", "1024 + 256: 1 of 5", "1024 + 512: 2 of 3"]);
    }
}
