//! Compares players, playing until each pair is decided or the cap is reached.

use std::ops::Range;

use base::error::Result;
use base::parameter::Values;
use base::seed::{Purpose, Seed};
use base::units::counted;
use engine::player::PlayerSpec;
use tuner::stats::{Gain, Looks, MIN_GAMES, Verdict};
use tuner::{Fixture, Objective, Outcome, Tally};

use super::in_order::play_in_order;
use super::measure::Cost;
use super::{Arena, Batch, Contestant, Watcher};
use crate::heuristic::Term;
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

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Likeness {
    Different,
    /// The same search, budget, settings and weights. There is nothing to measure.
    SamePlayer,
    /// The two are set up differently, but every game so far went alike for both.
    SameGames,
}

/// Side `b` against side `a`.
pub struct Pair {
    pub a: usize,
    pub b: usize,
    pub likeness: Likeness,
    /// The difference of the two sides' means, with the interval of the look that decided the pair.
    pub gain: Gain,
    /// At that look, on the side that had fewer.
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
    /// Whether identical sides play up to the first look, as their games are wanted for themselves.
    pub play_identical: bool,
    pub seed: Seed,
}

impl Side {
    /// In the objective's units.
    pub fn mean(&self) -> f64 {
        self.tally.objective.mean
    }
}

impl Pair {
    /// Whether more games could tell anything.
    pub fn is_open(&self) -> bool {
        self.likeness == Likeness::Different && self.gain.verdict() == Verdict::Undecided
    }
}

/// The player without the weights and settings that only spell out what holds anyway.
fn essentials(spec: &PlayerSpec) -> PlayerSpec {
    let values = spec.values();
    let matters = |&(name, value): &(&str, f64)| !spec.parameter(name).is_ok_and(|known| known.neutral == value);
    let mut bare = spec.clone();
    bare.weights = Values::default();
    bare.settings = Values::default();
    for heuristic in bare.heuristic.iter_mut() {
        heuristic.file.clear();
        heuristic.may_run = false;
    }
    bare.with(&values.iter().filter(matters).collect())
}

impl League {
    pub fn new(
        players: Vec<(String, Chosen)>,
        pairs: impl IntoIterator<Item = (usize, usize)>,
        objective: Objective,
    ) -> Self {
        let side = |(name, player)| Side { name, player, tally: Tally::default(), cost: Cost::default() };
        let sides: Vec<Side> = players.into_iter().map(side).collect();
        let pair = |(a, b): (usize, usize)| {
            let is_same = essentials(&sides[a].player.spec) == essentials(&sides[b].player.spec);
            let likeness = if is_same { Likeness::SamePlayer } else { Likeness::Different };
            Pair { a, b, likeness, gain: Gain::default(), games: 0 }
        };
        let pairs = pairs.into_iter().map(pair).collect();
        Self { sides, pairs, objective }
    }

    /// The whole player, and then one without each term. A pair's gain is what its term is worth.
    pub fn of_ablations(whole: &Chosen, terms: &[Term], objective: Objective) -> Self {
        let without = |term: &Term| {
            let spec = whole.spec.with(&[(term.key.as_str(), 0.0)].into_iter().collect());
            (term.name.clone(), Chosen { spec, ..whole.clone() })
        };
        let players = [("all".to_owned(), whole.clone())].into_iter().chain(terms.iter().map(without));
        Self::new(players.collect(), (1..=terms.len()).map(|without| (without, 0)), objective)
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
        let mut begun = 0;
        for (look, &games) in looks.at.iter().enumerate() {
            let all_play = look == 0 && rules.play_identical;
            let playing: Vec<usize> =
                (0..self.sides.len()).filter(|&side| all_play || self.needs_games(side)).collect();
            while begun < games && !playing.is_empty() && !watcher.interrupted() {
                let end = games.min(begun + BATCH);
                let batch = self.batch(&playing, rules.seed, begun..end);
                let played = play_in_order(arena, &batch, watcher, |watcher, played| {
                    let games = begun + played.finished / playing.len() as u64;
                    watcher.progress(games as f64 / rules.cap as f64, &|| format!("{} a side", counted(games, "game")));
                    true
                })?;
                for (outcome, game) in played.counted().zip(&batch.games) {
                    let side = &mut self.sides[playing[game.side]];
                    side.tally.add(outcome, self.objective);
                    side.cost.add(outcome);
                    each(side, game.seed, outcome)?;
                }
                begun = end;
            }
            self.judge_open_pairs(looks.alpha(look));
            if watcher.interrupted() {
                break;
            }
        }
        // A side plays on after a pair of its is decided, and every gain must be the difference of the final means.
        for pair in self.pairs.iter_mut().filter(|pair| pair.likeness != Likeness::SamePlayer) {
            pair.gain = pair.gain.restated(self.sides[pair.b].mean(), self.sides[pair.a].mean());
        }
        Ok(())
    }

    fn needs_games(&self, side: usize) -> bool {
        self.pairs.iter().any(|pair| pair.is_open() && (pair.a == side || pair.b == side))
    }

    /// The games with these numbers, for each playing side in turn. All sides get the same seeds.
    fn batch(&self, playing: &[usize], seed: Seed, numbers: Range<u64>) -> Batch {
        let seeds = seed.for_purpose(Purpose::Compare);
        let round = |number| (0..playing.len()).map(move |side| Fixture::whole(side, seeds.child(number)));
        Batch {
            sides: playing.iter().map(|&side| Contestant::BuiltIn(self.sides[side].player.spec.clone())).collect(),
            games: numbers.flat_map(round).collect(),
            ..Batch::default()
        }
    }

    fn judge_open_pairs(&mut self, alpha: f64) {
        for pair in self.pairs.iter_mut().filter(|pair| pair.is_open()) {
            let a = &self.sides[pair.a].tally;
            let b = &self.sides[pair.b].tally;
            pair.gain = Gain::of(&b.objective, &a.objective, self.objective, alpha);
            pair.games = a.games().min(b.games());
            if pair.games >= MIN_GAMES && a == b {
                pair.likeness = Likeness::SameGames;
            }
        }
    }

    /// Whether all sides are one player, so that no game is needed.
    pub fn is_one_player(&self) -> bool {
        self.pairs.iter().all(|pair| pair.likeness == Likeness::SamePlayer)
    }

    /// Those of the side with the fewest.
    pub fn games(&self) -> u64 {
        self.sides.iter().map(|side| side.tally.games()).min().unwrap_or(0)
    }

    /// The sides' numbers, the highest mean first.
    pub fn ranking(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.sides.len()).collect();
        order.sort_by(|&a, &b| self.sides[b].mean().total_cmp(&self.sides[a].mean()));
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
