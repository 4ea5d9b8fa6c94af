//! Playing a session's batches: against the clock, and through the journal of finished games.

use std::rc::Rc;
use std::time::{Duration, Instant};

use base::error::{Error, Result};
use base::parameter::Values;
use base::seed::mix;
use base::units::{counted, readable};
use tuner::{Fixture, Outcome};

use super::session::{Halt, Session};
use super::{confirm, judging};
use crate::arena::Batch;

const JOURNAL_EVERY: Duration = Duration::from_secs(3);

/// Seconds for writing the files at the end.
const LAST_WRITES: f64 = 0.3;

/// The games of one batch: every side's weights, and each game's side and seed.
pub(super) struct Fixtures {
    pub sides: Vec<Values>,
    pub games: Vec<Fixture>,
    /// Tuning plays on the present rung, and ends a game once the objective is known. Checks do neither.
    pub tuning: bool,
    pub rewind: Option<u32>,
}

impl Fixtures {
    /// Tells this batch from any other in the journal.
    fn fingerprint(&self, engine: &str) -> u64 {
        let weights = self.sides.iter().flat_map(Values::iter).map(|(_, value)| value.to_bits());
        let games = [self.games.len() as u64, self.games.first().map_or(0, |game| game.seed.0)];
        weights.chain(games).chain(engine.bytes().map(u64::from)).fold(0, mix)
    }
}

impl Session {
    /// The seconds that the final measurement needs. The champion's games last longer than its candidates'.
    pub fn closing_seconds(&self) -> f64 {
        let games = confirm::closing_games(self.work_at_the_top()) as f64;
        let needed = self.seconds_a_game.map_or(f64::INFINITY, |seconds| 1.3 * seconds * games + LAST_WRITES);
        needed.min(0.35 * self.span).min(1e9)
    }

    /// Plays all the games, unless it is time for the final measurement.
    pub fn play_all(&mut self, fixtures: &Fixtures) -> Result<Vec<Outcome>, Halt> {
        let outcomes = self.play(fixtures, &mut |session| session.clock.seconds_left() > session.closing_seconds())?;
        if outcomes.len() == fixtures.games.len() { Ok(outcomes) } else { Err(Halt::TimeToClose) }
    }

    /// Plays for `share` of the time that is left, and gives the games before the first unfinished one.
    pub fn play_within(&mut self, fixtures: &Fixtures, share: f64) -> Result<Vec<Outcome>> {
        let left = self.clock.seconds_left();
        // A laptop that wakes after its deadline still owes the measurement, but must not take long over it.
        let slept_through = left == 0.0 && self.clock.worked() - self.began.1 < self.span - 5.0;
        let seconds =
            if slept_through { self.closing_seconds().min(20.0) } else { (left - LAST_WRITES).max(0.6 * left) };
        let until = self.clock.worked() + share * seconds;
        self.play(fixtures, &mut |session| session.clock.worked() < until)
    }

    fn play(&mut self, fixtures: &Fixtures, has_time: &mut dyn FnMut(&mut Self) -> bool) -> Result<Vec<Outcome>> {
        let fingerprint = fixtures.fingerprint(&self.live.engine);
        let mut outcomes = vec![None; fixtures.games.len()];
        for (game, outcome) in self.journal.recall(fingerprint) {
            outcomes.get_mut(game).into_iter().for_each(|slot| *slot = Some(outcome));
        }
        let missing: Vec<usize> = (0..outcomes.len()).filter(|&game| outcomes[game].is_none()).collect();
        let rung = self.rung().filter(|_| fixtures.tuning);
        let batch = Batch {
            sides: fixtures
                .sides
                .iter()
                .map(|values| crate::arena::Contestant::of(&self.experiment.subject, values, rung))
                .collect(),
            games: missing.iter().map(|&game| fixtures.games[game]).collect(),
            stop_at: self.experiment.objective.goal().filter(|_| fixtures.tuning),
            rewind: fixtures.rewind,
        };

        let has_drills = batch.games.iter().any(|game| game.drill.is_some());
        let (began, mut finished, mut trouble) = (self.clock.worked(), 0, Ok(()));
        if !missing.is_empty() && has_time(self) && !self.watcher.interrupted() {
            let played = Rc::clone(&self.arena).borrow_mut().play(&batch, &mut |update| {
                let games: Vec<_> =
                    update.finished.into_iter().map(|(game, outcome)| (missing[game], outcome)).collect();
                games.iter().for_each(|&(game, outcome)| outcomes[game] = Some(outcome));
                finished += games.len();
                self.journal.note(fingerprint, games);
                if self.seconds_a_game.is_none() && finished >= 8 && rung.is_none() && !has_drills {
                    self.seconds_a_game = Some((self.clock.worked() - began) / finished as f64);
                }
                trouble = std::mem::replace(&mut trouble, Ok(())).and_then(|()| self.keep_up(update.notices, finished));
                trouble.is_ok() && has_time(self) && !self.watcher.interrupted()
            });
            played.and(trouble)?;
        }
        if finished > 0 && fixtures.tuning && rung.is_none() {
            let new = || missing.iter().filter_map(|&game| outcomes[game]).collect::<Vec<_>>();
            let games = if has_drills { judging::worth(&self.live, &new()) } else { finished as f64 };
            let seconds = (self.clock.worked() - began) / games;
            self.seconds_a_game = Some(self.seconds_a_game.map_or(seconds, |earlier| 0.7 * earlier + 0.3 * seconds));
        }
        let outcomes: Vec<Outcome> = outcomes.into_iter().map_while(|outcome| outcome).collect();
        if outcomes.len() < fixtures.games.len() && self.watcher.interrupted() {
            return Err(Error::interrupted());
        }
        self.live.counters.games += outcomes.len() as u64;
        self.live.counters.cpu_seconds += outcomes.iter().map(|outcome| outcome.cpu_seconds).sum::<f64>();
        Ok(outcomes)
    }

    /// What is done several times a second while games are played.
    fn keep_up(&mut self, notices: Vec<String>, finished: usize) -> Result<()> {
        for notice in notices {
            self.watcher.warn(&notice);
            self.unsettled_notes.push(notice.clone());
            self.log_note(notice)?;
        }
        if self.last_journal.elapsed() >= JOURNAL_EVERY {
            self.journal.save()?;
            self.save()?;
            self.last_journal = Instant::now();
        }
        let generation = self.live.progress.generation;
        let by_generations =
            self.experiment.stop.generations.map_or(0.0, |last| {
                (generation - self.began.0) as f64 / last.saturating_sub(self.began.0).max(1) as f64
            });
        let by_time = if self.span.is_finite() { 1.0 - self.clock.seconds_left() / self.span.max(1e-9) } else { 0.0 };
        let (games, champion) =
            (self.live.counters.games + finished as u64, &self.live.published().champion().evidence);
        self.watcher.progress(by_time.max(by_generations), &|| {
            let champion = if champion.games() > 0 {
                format!(", champion {}", readable(champion.objective.mean))
            } else {
                String::new()
            };
            let drills = if self.live.counters.drills > 0 { " and drills" } else { "" };
            format!("generation {generation}, {}{drills}{champion}", counted(games, "game"))
        });
        Ok(())
    }
}
