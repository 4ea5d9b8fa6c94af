//! Measures one player.

use std::collections::BTreeMap;
use std::time::Duration;

use base::error::Result;
use base::seed::{Purpose, Seed};
use base::units::{counted, readable};
use engine::game::{Board, Rank, tile_value};
use players::Chosen;
use serde::Serialize;
use tuner::stats::{Estimate, MIN_GAMES, Summary};
use tuner::{Fixture, Objective, Outcome, Position, Tally};

use super::forfeits::Forfeits;
use super::in_order::{Played, play_in_order};
use super::stages::Stages;
use super::{Arena, Batch, Progress, Watcher};
use crate::system::clock::Instant;

/// Games are handed to the arena in batches of this size, so that memory stays flat.
const BATCH: u64 = 1 << 16;

/// An outside program's scores may be fractions. For the median they are rounded to this many steps a point.
const SCORE_STEPS: f64 = 1e6;

#[derive(Clone)]
pub enum Amount {
    Games(u64),
    /// One game for each of these, as `play --seed` has it.
    #[cfg_attr(not(feature = "python"), allow(dead_code))]
    Seeds(Vec<Seed>),
    Time(Duration),
}

pub struct Assessment {
    pub player: Chosen,
    pub amount: Amount,
    pub seed: Seed,
    pub stop_at: Option<Rank>,
    /// Games begin here, and not with two new tiles.
    pub start: Option<Board>,
}

#[derive(Default)]
pub struct Measurement {
    pub tally: Tally,
    pub cost: Cost,
    pub forfeits: Forfeits,
    pub stages: Stages,
    /// The moves of the games that reached `stop_at`.
    moves_to_goal: Summary,
    pub seconds: f64,
    /// The games that were cut off. They are kept only if too few games count for an interval.
    pub unfinished: Vec<UncountedGame>,
    /// Likewise, the games that ended but come after an unfinished one.
    pub ended_later: Vec<UncountedGame>,
    scores: BTreeMap<i64, u64>,
}

/// A game that is part of no mean.
#[derive(Serialize)]
pub struct UncountedGame {
    pub seed: Seed,
    pub moves: u32,
    pub score: u32,
    pub top_tile: u32,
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
    /// Gives what it has so far if interrupted. `each` sees every game that counts, in order, as soon as it can.
    pub fn run(
        &self,
        arena: &mut dyn Arena,
        watcher: &mut dyn Watcher,
        each: &mut dyn FnMut(Seed, &Outcome) -> Result<()>,
    ) -> Result<Measurement> {
        let began = Instant::now();
        let done = |games: u64| match self.amount {
            Amount::Games(wanted) => games as f64 / wanted as f64,
            Amount::Seeds(ref seeds) => games as f64 / seeds.len() as f64,
            Amount::Time(time) => began.elapsed().div_duration_f64(time),
        };
        let mut measured = Measurement::default();
        while done(measured.tally.games()) < 1.0 && !watcher.interrupted() {
            let first = measured.tally.games();
            let batch = self.batch_from(first);
            let mut trouble = Ok(());
            let played = play_in_order(arena, &batch, watcher, |watcher, played| {
                let added = (measured.tally.games() - first) as usize;
                for (outcome, game) in played.counted().zip(&batch.games).skip(added) {
                    measured.add(game.seed, outcome, self.stop_at);
                    trouble = trouble.clone().and_then(|()| each(game.seed, outcome));
                }
                let finished = first + played.finished;
                watcher.progress(done(finished), &|| status(finished, played));
                trouble.is_ok() && done(finished) < 1.0
            })?;
            trouble?;
            if let Some((_, error)) = played.fault {
                return Err(error);
            }
            if measured.tally.games() < MIN_GAMES {
                measured.keep_uncounted(&played, &batch);
            }
        }
        measured.seconds = began.elapsed().as_secs_f64();
        Ok(measured)
    }

    fn batch_from(&self, first: u64) -> Batch {
        let end = match self.amount {
            Amount::Games(wanted) => wanted.min(first + BATCH),
            Amount::Seeds(ref seeds) => (seeds.len() as u64).min(first + BATCH),
            Amount::Time(_) => first + BATCH,
        };
        let seed = |index: u64| match &self.amount {
            Amount::Seeds(seeds) => seeds[index as usize],
            _ => self.seed.for_purpose(Purpose::Eval).child(index),
        };
        Batch {
            sides: vec![self.player.player.clone()],
            games: (first..end).map(|index| Fixture::whole(0, seed(index))).collect(),
            stop_at: self.stop_at,
            start: self.start.map(|board| Position(board.cells())),
            ..Batch::default()
        }
    }
}

fn status(finished: u64, played: &Played) -> String {
    let finished = counted(finished, "game");
    let Some(furthest) = played.under_way.values().max_by_key(|game| game.moves) else { return finished };
    let moves = readable(furthest.moves.into());
    let score = readable(furthest.score.into());
    format!("{finished}; furthest unfinished: move {moves}, score {score}, tile {}", tile_value(furthest.top))
}

impl Measurement {
    fn add(&mut self, seed: Seed, outcome: &Outcome, stop_at: Option<Rank>) {
        self.forfeits.add(seed, outcome);
        self.tally.add(outcome, Objective::MeanScore);
        self.cost.add(outcome);
        self.stages.add(outcome, stop_at);
        *self.scores.entry((outcome.score * SCORE_STEPS).round() as i64).or_default() += 1;
        if stop_at.is_some_and(|rank| outcome.top >= rank) {
            self.moves_to_goal.add(outcome.moves.into());
        }
    }

    fn keep_uncounted(&mut self, played: &Played, batch: &Batch) {
        let game = |index: usize, Progress { moves, score, top }| UncountedGame {
            seed: batch.games[index].seed,
            moves,
            score,
            top_tile: tile_value(top),
        };
        let end = |outcome: &Outcome| Progress { moves: outcome.moves, score: outcome.score as u32, top: outcome.top };
        self.unfinished = played.under_way.iter().map(|(&index, &progress)| game(index, progress)).collect();
        self.ended_later = played.ended_later().map(|(index, outcome)| game(index, end(outcome))).collect();
    }

    pub fn moves_to_goal(&self) -> Estimate {
        Estimate::of(&self.moves_to_goal, Objective::MeanMoves).checked(0.0)
    }

    pub fn moves_a_second(&self) -> f64 {
        self.cost.moves as f64 / self.seconds
    }

    pub fn median(&self) -> f64 {
        let sorted = || {
            self.scores
                .iter()
                .flat_map(|(&score, &games)| std::iter::repeat_n(score as f64 / SCORE_STEPS, games as usize))
        };
        let games = self.tally.games() as usize;
        [games.saturating_sub(1) / 2, games / 2].into_iter().filter_map(|index| sorted().nth(index)).sum::<f64>() / 2.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::Threads;

    /// Interrupts as soon as it is shown a game under way.
    #[derive(Default)]
    struct Impatient {
        status: String,
    }

    impl Watcher for Impatient {
        fn progress(&mut self, _: f64, status: &dyn Fn() -> String) {
            self.status = status();
        }

        fn say(&mut self, _: &str) {}

        fn warn(&mut self, _: &str) {}

        fn interrupted(&mut self) -> bool {
            self.status.contains("unfinished")
        }
    }

    #[test]
    fn a_long_game_is_shown_as_it_goes_and_when_it_is_interrupted() {
        let player = Chosen::unnamed(crate::player::named("alphabeta:time=50ms").unwrap(), true);
        let amount = Amount::Time(Duration::from_secs(20));
        let assessment = Assessment { player, amount, seed: Seed(1), stop_at: None, start: None };
        let mut watcher = Impatient::default();
        let measured = assessment.run(&mut Threads::new(1).unwrap(), &mut watcher, &mut |_, _| Ok(())).unwrap();
        let [game] = &measured.unfinished[..] else { panic!("one thread plays one game") };
        assert!(measured.tally.games() == 0 && game.moves > 0 && measured.seconds < 20.0);
        let shown = format!("0 games; furthest unfinished: move {}, score {}", game.moves, game.score);
        assert!(watcher.status.starts_with(&shown), "{}", watcher.status);
    }
}
