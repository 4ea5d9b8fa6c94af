//! Compares players, playing until each pair is decided or the cap is reached.

use base::error::Result;
use base::seed::{Purpose, Seed};
use base::units::counted;
use tuner::stats::{Gain, Looks, Verdict};
use tuner::{Fixture, Objective, Outcome, Tally};

use super::measure::Cost;
use super::{Arena, Batch, Contestant, Watcher, play_in_order};
use crate::player::Chosen;

/// Games a side in one batch.
const BATCH: u64 = 1 << 14;

pub struct Side {
    /// As the user wrote it.
    pub name: String,
    pub player: Chosen,
    pub tally: Tally,
    pub cost: Cost,
}

/// Side `b` against side `a`, as it stood at the look that decided it.
pub struct Pair {
    pub a: usize,
    pub b: usize,
    pub gain: Gain,
    /// On the side that had fewer.
    pub games: u64,
}

pub struct League {
    pub sides: Vec<Side>,
    pub pairs: Vec<Pair>,
    pub objective: Objective,
}

pub struct Rules {
    /// The most games a side.
    pub cap: u64,
    /// Play them all, and look once.
    pub full: bool,
    pub seed: Seed,
}

impl League {
    pub fn new(
        players: Vec<(String, Chosen)>,
        pairs: impl IntoIterator<Item = (usize, usize)>,
        objective: Objective,
    ) -> Self {
        let side = |(name, player)| Side { name, player, tally: Tally::default(), cost: Cost::default() };
        let pair = |(a, b)| Pair { a, b, gain: Gain { gain: 0.0, gain_ci95: None, base: 0.0 }, games: 0 };
        Self { sides: players.into_iter().map(side).collect(), pairs: pairs.into_iter().map(pair).collect(), objective }
    }

    /// If interrupted, the games so far are judged as strictly as the look that they fell short of.
    /// `each` sees every game with its side.
    pub fn play(
        &mut self,
        rules: &Rules,
        arena: &mut dyn Arena,
        watcher: &mut dyn Watcher,
        each: &mut dyn FnMut(&Side, Seed, &Outcome) -> Result<()>,
    ) -> Result<()> {
        let looks = if rules.full { Looks::once } else { Looks::doubling }(rules.cap, self.pairs.len());
        let (seeds, mut played) = (rules.seed.for_purpose(Purpose::Compare), 0);
        for (look, &games) in looks.at.iter().enumerate() {
            let is_open = |pair: &Pair| pair.gain.verdict() == Verdict::Undecided;
            let needed = |side: &usize| self.pairs.iter().any(|pair| is_open(pair) && [pair.a, pair.b].contains(side));
            let playing: Vec<usize> = (0..self.sides.len()).filter(needed).collect();
            while played < games && !playing.is_empty() && !watcher.interrupted() {
                let indices = played..games.min(played + BATCH);
                let batch = Batch {
                    sides: playing
                        .iter()
                        .map(|&side| Contestant::BuiltIn(self.sides[side].player.spec.clone()))
                        .collect(),
                    games: indices
                        .clone()
                        .flat_map(|index| (0..playing.len()).map(move |side| Fixture::whole(side, seeds.child(index))))
                        .collect(),
                    ..Batch::default()
                };
                let outcomes = play_in_order(arena, &batch, watcher, |watcher, finished| {
                    let games = played + finished / playing.len() as u64;
                    watcher.progress(games as f64 / rules.cap as f64, &|| format!("{} a side", counted(games, "game")));
                    true
                })?;
                for (outcome, &Fixture { side, seed, .. }) in outcomes.iter().zip(&batch.games) {
                    let side = &mut self.sides[playing[side]];
                    side.tally.add(outcome, self.objective);
                    side.cost.add(outcome);
                    each(side, seed, outcome)?;
                }
                played = indices.end;
            }
            for pair in self.pairs.iter_mut().filter(|pair| is_open(pair)) {
                let (a, b) = (&self.sides[pair.a].tally, &self.sides[pair.b].tally);
                pair.gain = Gain::of(&b.objective, &a.objective, self.objective.is_rate(), looks.alpha(look));
                pair.games = a.games().min(b.games());
            }
            if watcher.interrupted() {
                break;
            }
        }
        Ok(())
    }

    /// The sides' numbers, the highest mean first.
    pub fn ranking(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.sides.len()).collect();
        order.sort_by(|&a, &b| self.sides[b].tally.objective.mean.total_cmp(&self.sides[a].tally.objective.mean));
        order
    }

    /// Whether `winner` was shown to be stronger than `loser`.
    pub fn beats(&self, winner: usize, loser: usize) -> bool {
        self.pairs.iter().any(|pair| match pair.gain.verdict() {
            Verdict::Stronger => (pair.b, pair.a) == (winner, loser),
            Verdict::Weaker => (pair.a, pair.b) == (winner, loser),
            Verdict::Undecided => false,
        })
    }
}
