//! Compares players, playing until each pair is decided or the cap is reached.

use std::ops::Range;
use std::time::Duration;

use base::error::{Error, Result};
use base::parameter::Values;
use base::seed::{Purpose, Seed};
use base::units::counted;
use engine::game::Board;
use players::{BuiltIn, Chosen, Evaluator, Player, Summand};
use tuner::stats::{Gain, Looks, MIN_GAMES, Verdict};
use tuner::{Fixture, Objective, Outcome, Position, Tally};

use super::forfeits::Forfeits;
use super::in_order::{Played, play_in_order};
use super::measure::Cost;
use super::{Arena, Batch, Watcher};
use crate::system::clock::Instant;

/// The most games in one batch.
const BATCH: u64 = 1 << 15;

pub struct Side {
    /// As the user wrote it.
    pub name: String,
    pub player: Chosen,
    pub tally: Tally,
    pub cost: Cost,
    pub forfeits: Forfeits,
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

/// An entry that does not play.
#[derive(Clone)]
pub struct LeftOut {
    pub name: String,
    pub source: Option<String>,
    pub reason: Error,
}

pub struct League {
    pub sides: Vec<Side>,
    pub pairs: Vec<Pair>,
    pub objective: Objective,
    /// Play for this long, and look once.
    pub time: Option<Duration>,
    /// Games begin here, and not with two new tiles.
    pub start: Option<Board>,
    /// Whether a side that fails is left out, while two others remain.
    pub is_forgiving: bool,
    pub left_out: Vec<LeftOut>,
}

pub struct Format {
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
fn essentials(player: &Player) -> Player {
    let mut bare = player.clone();
    bare.python_mut().into_iter().for_each(|python| python.may_run = false);
    if let Player::BuiltIn(BuiltIn { spec, evaluator }) = &mut bare {
        spec.weights = Values::default();
        spec.settings = Values::default();
        // The source and the checksum tell them apart.
        match evaluator {
            Evaluator::Terms => {}
            Evaluator::Heuristic(heuristic) => {
                heuristic.grid = heuristic.form();
                heuristic.python.file.clear();
            }
            Evaluator::Network(network) => network.file.clear(),
        }
    }
    let is_neutral =
        |name, value| player.parameter(name).is_ok_and(|known| known.is_some_and(|it| it.neutral == value));
    bare.with(&player.values().iter().filter(|&(name, value)| !is_neutral(name, value)).collect())
}

impl League {
    pub fn new(
        players: Vec<(String, Chosen)>,
        pairs: impl IntoIterator<Item = (usize, usize)>,
        objective: Objective,
    ) -> Self {
        let side = |(name, player)| Side {
            name,
            player,
            tally: Tally::default(),
            cost: Cost::default(),
            forfeits: Forfeits::default(),
        };
        let sides: Vec<Side> = players.into_iter().map(side).collect();
        let bare: Vec<_> = sides.iter().map(|side| essentials(&side.player.player)).collect();
        let pair = |(a, b): (usize, usize)| {
            let is_same = bare[a] == bare[b];
            let likeness = if is_same { Likeness::SamePlayer } else { Likeness::Different };
            Pair { a, b, likeness, gain: Gain::default(), games: 0 }
        };
        let pairs = pairs.into_iter().map(pair).collect();
        Self { sides, pairs, objective, time: None, start: None, is_forgiving: false, left_out: Vec::new() }
    }

    /// The whole player, and then one without each term. A pair's gain is what its term is worth.
    pub fn of_ablations(whole: &Chosen, terms: &[Summand], objective: Objective) -> Self {
        let without =
            |term: &Summand| (term.name.clone(), whole.with(&[(term.key.as_str(), 0.0)].into_iter().collect()));
        let players = [("all".to_owned(), whole.clone())].into_iter().chain(terms.iter().map(without));
        Self::new(players.collect(), (1..=terms.len()).map(|without| (without, 0)), objective)
    }

    /// If interrupted, the games so far are judged as strictly as the look that they fell short of.
    /// `each` sees every game with its side.
    pub fn play(
        &mut self,
        format: &Format,
        arena: &mut dyn Arena,
        watcher: &mut dyn Watcher,
        each: &mut dyn FnMut(&Side, Seed, &Outcome) -> Result<()>,
    ) -> Result<()> {
        let end = self.time.map(|time| Instant::now() + time);
        let is_full = format.full || end.is_some();
        let looks = if is_full { Looks::once } else { Looks::doubling }(format.cap, self.pairs.len());
        let is_over = |watcher: &mut dyn Watcher| watcher.interrupted() || end.is_some_and(|end| Instant::now() >= end);
        let mut begun = 0;
        for (look, &games) in looks.at.iter().enumerate() {
            let all_play = look == 0 && format.play_identical;
            while begun < games && !is_over(watcher) {
                let playing: Vec<usize> =
                    (0..self.sides.len()).filter(|&side| all_play || self.needs_games(side)).collect();
                if playing.is_empty() {
                    break;
                }
                let rounds = begun..games.min(begun + (BATCH / playing.len() as u64).max(1));
                let batch = self.batch(&playing, format.seed, rounds.clone());
                let played = play_in_order(arena, &batch, watcher, |watcher, played| {
                    let games = begun as f64 + played.finished as f64 / playing.len() as f64;
                    let done = (games / format.cap as f64).max(self.share_of_time(end));
                    watcher.progress(done, &|| status(games, played));
                    !is_over(watcher)
                })?;
                // The others then play these rounds again.
                if let Some((side, error)) = played.fault {
                    self.leave_out(playing[side], error, watcher)?;
                    continue;
                }
                self.count(&playing, &batch, &played, each)?;
                begun = rounds.end;
            }
            self.judge_open_pairs(looks.alpha(look));
            if is_over(watcher) {
                break;
            }
        }
        // A side plays on after a pair of its is decided, and every gain must be the difference of the final means.
        for pair in self.pairs.iter_mut().filter(|pair| pair.likeness != Likeness::SamePlayer) {
            pair.gain = pair.gain.restated(self.sides[pair.b].mean(), self.sides[pair.a].mean());
        }
        Ok(())
    }

    fn share_of_time(&self, end: Option<Instant>) -> f64 {
        let share = |(end, time): (Instant, Duration)| 1.0 - (end - Instant::now().min(end)).div_duration_f64(time);
        end.zip(self.time).map_or(0.0, share)
    }

    /// Of a batch that was cut short only whole rounds count, so that all have equally many games. A side that has
    /// finished none is not waited for.
    fn count(
        &mut self,
        playing: &[usize],
        batch: &Batch,
        played: &Played,
        each: &mut dyn FnMut(&Side, Seed, &Outcome) -> Result<()>,
    ) -> Result<()> {
        let finished: Vec<usize> = (0..playing.len()).map(|side| played.rounds_of(side, playing.len())).collect();
        let has_games = |&side: &usize| finished[side] > 0 || self.sides[playing[side]].tally.games() > 0;
        let rounds = (0..playing.len()).filter(has_games).map(|side| finished[side]).min().unwrap_or(0);
        for (index, game) in batch.games.iter().enumerate().take(rounds * playing.len()) {
            let Some(outcome) = played.outcome(index).filter(|_| finished[game.side] > 0) else { continue };
            let side = &mut self.sides[playing[game.side]];
            side.tally.add(outcome, self.objective);
            side.cost.add(outcome);
            side.forfeits.add(game.seed, outcome);
            each(side, game.seed, outcome)?;
        }
        Ok(())
    }

    /// Gives the reason back as an error if the league cannot do without the side.
    pub fn leave_out(&mut self, number: usize, reason: Error, watcher: &mut dyn Watcher) -> Result<()> {
        if !self.is_forgiving || self.sides.len() <= 2 {
            return Err(reason);
        }
        let side = self.sides.remove(number);
        watcher.warn(&format!("{} is left out: {}", side.name, reason.headline()));
        self.left_out.push(LeftOut { name: side.name, source: side.player.source, reason });
        self.pairs.retain(|pair| pair.a != number && pair.b != number);
        for pair in &mut self.pairs {
            pair.a -= usize::from(pair.a > number);
            pair.b -= usize::from(pair.b > number);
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
            sides: playing.iter().map(|&side| self.sides[side].player.player.clone()).collect(),
            games: numbers.flat_map(round).collect(),
            start: self.start.map(|board| Position(board.cells())),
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

    /// From 1. Equal means share a place, so that no grade hangs on the order of names.
    pub fn place(&self, side: usize) -> usize {
        1 + self.sides.iter().filter(|other| other.mean() > self.sides[side].mean()).count()
    }

    /// Groups of agents that have handed in the same code and data.
    pub fn identical_hand_ins(&self) -> Vec<Vec<&str>> {
        let mut groups: indexmap::IndexMap<String, Vec<&str>> = Default::default();
        for side in &self.sides {
            if let Player::Agent(agent) = &side.player.player {
                groups.entry(crate::agent::belongings::likeness(agent)).or_default().push(&side.name);
            }
        }
        groups.into_values().filter(|names| names.len() > 1).collect()
    }

    /// The sides that `winner` was shown to be stronger than.
    pub fn beaten_by(&self, winner: usize) -> Vec<usize> {
        let loser = |pair: &Pair| match pair.gain.verdict() {
            Verdict::Stronger if pair.b == winner => Some(pair.a),
            Verdict::Weaker if pair.a == winner => Some(pair.b),
            _ => None,
        };
        self.pairs.iter().filter_map(loser).collect()
    }
}

fn status(games: f64, played: &Played) -> String {
    let games = counted(games as u64, "game");
    let furthest = played.under_way.values().map(|game| game.moves).max();
    format!(
        "{games} a side{}",
        furthest.map(|moves| format!("; furthest unfinished: move {moves}")).unwrap_or_default()
    )
}
