//! Measures one player.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use base::error::Result;
use base::seed::{Purpose, Seed};
use base::units::counted;
use engine::game::{MAX_RANK, Rank};
use serde_json::{Value as Json, json};
use tuner::stats::{Estimate, Summary};
use tuner::{Fixture, Objective, Outcome, Tally};

use super::{Arena, Batch, Contestant, Watcher, play_in_order};
use crate::player::Chosen;

/// Games are handed to the arena in batches of this size, so that memory stays flat.
const BATCH: u64 = 1 << 16;

#[derive(Clone, Copy)]
pub enum Amount {
    Games(u64),
    Time(Duration),
}

pub struct Assessment {
    pub player: Chosen,
    pub amount: Amount,
    pub seed: Seed,
    pub stop_at: Option<Rank>,
}

#[derive(Default)]
pub struct Measurement {
    pub tally: Tally,
    pub cost: Cost,
    /// The moves of the games that reached `stop_at`.
    pub moves_to_goal: Summary,
    pub seconds: f64,
    scores: BTreeMap<u64, u64>,
}

/// What a player's games cost.
#[derive(Debug, Clone, Default)]
pub struct Cost {
    pub moves: u64,
    pub nodes: u64,
    pub cpu_seconds: f64,
    pub slowest_move_seconds: f64,
}

impl Cost {
    pub fn add(&mut self, outcome: &Outcome) {
        self.moves += u64::from(outcome.moves);
        self.nodes += outcome.nodes;
        self.cpu_seconds += outcome.cpu_seconds;
        self.slowest_move_seconds = self.slowest_move_seconds.max(outcome.slowest_move_seconds);
    }

    pub fn seconds_a_move(&self) -> f64 {
        self.cpu_seconds / self.moves.max(1) as f64
    }

    pub fn nodes_a_move(&self) -> f64 {
        self.nodes as f64 / self.moves.max(1) as f64
    }
}

impl Assessment {
    /// Gives what it has so far if interrupted. `each` sees every game, in order.
    pub fn run(
        &self,
        arena: &mut dyn Arena,
        watcher: &mut dyn Watcher,
        each: &mut dyn FnMut(Seed, &Outcome) -> Result<()>,
    ) -> Result<Measurement> {
        let (began, mut measured) = (Instant::now(), Measurement::default());
        let done = |games: u64| match self.amount {
            Amount::Games(wanted) => games as f64 / wanted as f64,
            Amount::Time(time) => began.elapsed().div_duration_f64(time),
        };
        let (seeds, last) = (
            self.seed.for_purpose(Purpose::Eval),
            if let Amount::Games(games) = self.amount { games } else { u64::MAX },
        );
        while done(measured.tally.games()) < 1.0 && !watcher.interrupted() {
            let first = measured.tally.games();
            let games = (first..last.min(first + BATCH)).map(|index| Fixture::whole(0, seeds.child(index))).collect();
            let sides = vec![Contestant::BuiltIn(self.player.spec.clone())];
            let batch = Batch { sides, games, stop_at: self.stop_at, rewind: None };
            let outcomes = play_in_order(arena, &batch, watcher, |watcher, finished| {
                watcher.progress(done(first + finished), &|| counted(first + finished, "game"));
                done(first + finished) < 1.0
            })?;
            for (outcome, game) in outcomes.iter().zip(&batch.games) {
                measured.add(outcome, self.stop_at);
                each(game.seed, outcome)?;
            }
        }
        measured.seconds = began.elapsed().as_secs_f64();
        Ok(measured)
    }

    /// What `eval --json` prints.
    pub fn json(&self, measured: &Measurement) -> Json {
        let mut json = player_json(&self.player, &measured.tally, &measured.cost);
        json["seed"] = json!(self.seed);
        json["median_score"] = json!(measured.median());
        json["seconds"] = json!(measured.seconds);
        json["moves_per_second"] = json!(measured.cost.moves as f64 / measured.seconds);
        if let Some(rank) = self.stop_at {
            let (success, moves) = (measured.tally.rate(rank), Estimate::of(&measured.moves_to_goal, false));
            json["stop_at"] = json!(success.tile);
            json["success_rate"] = json!(success.rate);
            json["success_ci95"] = json!(success.ci95);
            json["mean_moves_to_tile"] = json!((moves.games > 0).then_some(moves.mean));
            json["moves_to_tile_ci95"] = json!(moves.ci95);
        }
        json
    }
}

/// The keys that `eval` and each side of `compare` have in common.
pub fn player_json(player: &Chosen, tally: &Tally, cost: &Cost) -> Json {
    let rates = || (1..=MAX_RANK).map(|rank| tally.rate(rank));
    json!({
        "player": player.spec.to_string(),
        "weights": player.source,
        "games": tally.games(),
        "mean_score": tally.score.mean,
        "score_ci95": json!(tally.mean_score().ci95.map_or([None; 2], |ends| ends.map(Some))),
        "mean_moves": tally.moves.mean,
        "tile_rates": rates().map(|rate| (rate.tile.to_string(), rate.rate)).collect::<Json>(),
        "tile_rates_ci95": rates().map(|rate| (rate.tile.to_string(), rate.ci95.to_vec())).collect::<Json>(),
        "nodes_per_move": cost.nodes_a_move(),
        "mean_move_ms": 1e3 * cost.seconds_a_move(),
        "slowest_move_ms": 1e3 * cost.slowest_move_seconds,
    })
}

impl Measurement {
    fn add(&mut self, outcome: &Outcome, stop_at: Option<Rank>) {
        self.tally.add(outcome, Objective::MeanScore);
        self.cost.add(outcome);
        *self.scores.entry(outcome.score as u64).or_default() += 1;
        if stop_at.is_some_and(|rank| outcome.top >= rank) {
            self.moves_to_goal.add(outcome.moves.into());
        }
    }

    pub fn median(&self) -> f64 {
        let sorted =
            || self.scores.iter().flat_map(|(&score, &games)| std::iter::repeat_n(score as f64, games as usize));
        let games = self.tally.games() as usize;
        [games.saturating_sub(1) / 2, games / 2].into_iter().filter_map(|index| sorted().nth(index)).sum::<f64>() / 2.0
    }
}
