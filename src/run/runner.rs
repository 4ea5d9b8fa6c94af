//! What the tuner runs in: its games go to an arena while there is time, and its steps go to the store.

use std::ops::Range;

use crate::folder::event::Generation;
use crate::report::{json, run_table};
use base::error::{Error, Result};
use base::parameter::Values;
use base::seed::mix;
use base::units::{counted, readable};
use tuner::{Counts, Event as Step, Fault, GameSource, Halt, Observer, Outcome, Schedule, Stage, Tuner};

use super::store::Store;
use super::time_budget::TimeBudget;
use super::{log_lines, plan};
use crate::arena::{Arena, Batch, Watcher};
use crate::folder::event::{Event, Learned, Note, as_weights};
use crate::folder::{Checkpoint, Counters};

pub struct Runner {
    pub arena: Box<dyn Arena>,
    pub monitor: Monitor,
}

/// All of a runner but its arena, which reports to this while it plays.
pub struct Monitor {
    pub watcher: Box<dyn Watcher>,
    pub store: Store,
    pub time: TimeBudget,
    /// The generation that this start found, and the last that it may play.
    pub generations: Range<u64>,
    /// The name of the weights that the player has if it is given none.
    pub shipped_name: String,
    /// The games that time is kept back for.
    pub final_games: u64,
    /// The working time at which the final measurement must end, once it has begun.
    pub end_of_final: f64,
    /// The user is told of the first failed candidate, and the log of all.
    pub has_told_a_fault: bool,
    /// Spent on a network's tables since the last generation.
    pub saving_seconds: f64,
}

impl GameSource for Runner {
    fn play(&mut self, schedule: &Schedule) -> Result<Vec<Outcome>, Halt> {
        let monitor = &mut self.monitor;
        let key = journal_key(schedule, &monitor.store.checkpoint.fingerprint);
        let mut outcomes = vec![None; schedule.games.len()];
        for (game, outcome) in
            monitor.store.journal.recall(key).into_iter().filter(|(game, _)| *game < schedule.games.len())
        {
            outcomes[game] = Some(outcome);
        }
        monitor.store.games_ahead += outcomes.iter().flatten().count() as u64;
        monitor.play_missing(self.arena.as_mut(), schedule, key, &mut outcomes)?;

        // Games after the first unfinished one would be a sample of the quick, and so of the bad.
        let outcomes: Vec<Outcome> = outcomes.into_iter().map_while(|outcome| outcome).collect();
        match schedule.stage {
            _ if outcomes.len() == schedule.games.len() => Ok(outcomes),
            _ if monitor.watcher.interrupted() => Err(Error::interrupted().into()),
            Stage::Final { .. } => Ok(outcomes),
            Stage::Tuning { .. } | Stage::Scouting { .. } | Stage::Check => Err(Halt::OutOfTime),
        }
    }
}

impl Observer for Runner {
    fn observe(&mut self, tuner: &Tuner, steps: &[Step]) -> Result<()> {
        self.monitor.commit(tuner, steps, self.arena.ignores_seeds())
    }
}

impl Monitor {
    fn commit(&mut self, tuner: &Tuner, steps: &[Step], ignores_seeds: bool) -> Result<()> {
        let state = tuner.state();
        let counters = self.counters(state.counts);
        if ignores_seeds && !self.store.checkpoint.ignores_seeds {
            self.watcher.warn(log_lines::IGNORES_SEEDS);
            self.log_note(log_lines::IGNORES_SEEDS.to_owned());
        }
        let fingerprint = &self.store.checkpoint.fingerprint;
        self.store.checkpoint = Checkpoint::of(state.clone(), self.store.experiment(), fingerprint, counters);
        self.store.checkpoint.ignores_seeds = ignores_seeds;
        self.final_games = tuner.final_games();
        self.store.games_ahead = 0;
        for step in steps {
            self.record(step, tuner);
        }
        if steps.iter().any(|step| matches!(step, Step::Checked { .. })) {
            self.store.save_soon()?;
        }
        self.keep_up(true)
    }

    fn play_missing(
        &mut self,
        arena: &mut dyn Arena,
        schedule: &Schedule,
        key: u64,
        outcomes: &mut [Option<Outcome>],
    ) -> Result<()> {
        let missing: Vec<usize> = (0..outcomes.len()).filter(|&game| outcomes[game].is_none()).collect();
        let began = self.time.worked();
        let until = match schedule.stage {
            Stage::Final { share_of_time } => Some(began + share_of_time * (self.end_of_final - began)),
            Stage::Tuning { .. } | Stage::Scouting { .. } | Stage::Check => None,
        };
        if missing.is_empty() || !self.may_go_on(until) {
            return Ok(());
        }

        let batch = self.batch(schedule, &missing)?;
        let mut whole_games = 0.0;
        let mut trouble = Ok(());
        let played = arena.play(&batch, &mut |update| {
            let finished: Vec<_> =
                update.finished.into_iter().map(|(game, outcome)| (missing[game], outcome)).collect();
            for &(game, outcome) in &finished {
                outcomes[game] = Some(outcome);
                outcome.forfeit.into_iter().for_each(|forfeit| self.note_forfeit(forfeit));
                whole_games += worth_at_the_top(schedule.stage, &outcome);
                self.store.checkpoint.counters.cpu_seconds += outcome.cpu_seconds;
            }
            self.store.games_ahead += finished.len() as u64;
            self.store.journal.note(key, finished);
            if whole_games >= 8.0 && !self.time.knows_the_speed() {
                self.note_speed(began, whole_games);
            }
            let has_news = !update.notices.is_empty();
            for notice in update.notices {
                self.watcher.warn(&notice);
                self.log_note(notice);
            }
            if trouble.is_ok() {
                trouble = self.keep_up(has_news);
            }
            trouble.is_ok() && self.may_go_on(until)
        });
        if whole_games > 0.0 {
            self.note_speed(began, whole_games);
        }
        // An outside program that a Ctrl-C cuts short has not hung.
        if self.watcher.interrupted() { trouble } else { trouble.and(played) }
    }

    fn batch(&self, schedule: &Schedule, games: &[usize]) -> Result<Batch> {
        let experiment = self.store.experiment();
        let (rung, stop_at) = match schedule.stage {
            Stage::Tuning { rung, .. } | Stage::Scouting { rung } => {
                (rung.map(|rung| experiment.rungs()[rung]), experiment.objective.goal())
            }
            Stage::Check | Stage::Final { .. } => (None, None),
        };
        let side = |contender| plan::side(experiment, self.store.folder(), contender, rung);
        Ok(Batch {
            sides: schedule.sides.iter().map(side).collect::<Result<_>>()?,
            games: games.iter().map(|&game| schedule.games[game]).collect(),
            stop_at,
            rewind: schedule.rewind,
            start: None,
        })
    }

    pub fn may_go_on(&mut self, until: Option<f64>) -> bool {
        let has_time = match until {
            Some(working_time) => self.time.is_before(working_time),
            None => self.time.has_time_to_tune(self.final_games),
        };
        has_time && !self.watcher.interrupted()
    }

    fn note_speed(&mut self, began: f64, whole_games: f64) {
        let seconds = self.time.worked() - began;
        self.time.note_speed(seconds / whole_games);
    }

    /// What is done several times a second.
    pub fn keep_up(&mut self, has_news: bool) -> Result<()> {
        self.store.checkpoint.counters.seconds = self.time.worked();
        let kept = self.store.keep_up(has_news);
        self.pass_on_warnings();
        self.show_progress();
        kept
    }

    pub fn pass_on_warnings(&mut self) {
        self.store.warnings.drain(..).for_each(|warning| self.watcher.warn(&warning));
    }

    fn show_progress(&mut self) {
        let checkpoint = &self.store.checkpoint;
        let generation = checkpoint.generation();
        let Range { start, end } = self.generations;
        let by_generations = (generation - start) as f64 / end.saturating_sub(start).max(1) as f64;
        self.watcher.progress(self.time.share_used().max(by_generations), &|| {
            let games = counted(checkpoint.counters.games + self.store.games_ahead, "game");
            let drills = if checkpoint.counters.drills > 0 { " and drills" } else { "" };
            let evidence = checkpoint.champion().evidence.estimate(self.store.experiment().objective);
            let champion = evidence.ci95.map(|_| format!(", champion {}", readable(evidence.mean)));
            format!("generation {generation}, {games}{drills}{}", champion.unwrap_or_default())
        });
    }

    fn record(&mut self, step: &Step, tuner: &Tuner) {
        let state = tuner.state();
        match step {
            Step::Generation(summary) => {
                let counters = self.counters(summary.counts);
                let line = log_lines::generation(state.generation, summary, self.store.experiment(), counters);
                self.log_generation(line);
            }
            Step::Learned { counts, lesson } => {
                let learned = Learned { moves: lesson.moves, saving_seconds: std::mem::take(&mut self.saving_seconds) };
                let counters = self.counters(*counts);
                let line =
                    log_lines::lesson(state.generation, lesson.scores, self.store.last_mean(), learned, counters);
                self.log_generation(line);
            }
            Step::Checked { is_final, shipped, times, without } => {
                let counters = self.counters(state.counts);
                let shipped = shipped.as_deref().map(|games| (self.shipped_name.as_str(), games));
                let mut line = log_lines::champion(state, tuner.setup(), *is_final, shipped, counters);
                line.mean_move_ms = *times;
                line.terms = log_lines::worths(&line.evidence.tally, without);
                if self.store.checkpoint.ignores_seeds {
                    line = log_lines::without_evidence(line, tuner.setup().objective);
                }
                self.store.log(Event::Champion(Box::new(line)));
            }
            Step::Searched(round) if round.added.is_empty() && round.dropped.is_empty() => {
                self.log_note(log_lines::round(round))
            }
            Step::Searched(round) => self.note(log_lines::round(round)),
            Step::Leapt { parameter, from, to } => self.note(log_lines::leap(parameter, *from, *to)),
            Step::Recovered(recovery) => self.log_note(log_lines::recovery(*recovery).to_owned()),
            Step::EffortGrew { population, games, drills } => {
                self.log_note(log_lines::effort(*population, *games, *drills))
            }
            Step::Climbed(rung) => self.note(log_lines::climb(*rung, self.store.experiment())),
            Step::FinalCutShort => self.note(
                "there was too little time for the final measurement; its games are saved, and more time finishes it"
                    .to_owned(),
            ),
            Step::CandidatesFailed { count, fault } => {
                self.note_fault(&format!("{} failed, and ranked last", counted(*count as u64, "candidate")), fault);
            }
            Step::Disqualified(fault) => self.note_fault("tuned weights failed, and cannot be champion", fault),
        }
    }

    fn log_generation(&mut self, line: Generation) {
        let evidence = || self.store.checkpoint.champion().evidence.estimate(self.store.experiment().objective);
        self.watcher.generation(&|| json::text(&run_table::row(&line, Some(evidence()).filter(|it| it.games > 0))));
        self.store.log(Event::Generation(line));
        self.store.journal.clear();
    }

    /// Only the first is told.
    fn note_forfeit(&mut self, forfeit: tuner::Forfeit) {
        if !std::mem::replace(&mut self.has_told_a_fault, true) {
            let cause = forfeit.cause.name();
            self.note(format!("a game was forfeited by {cause} ({forfeit}); such games count with their score so far"));
        }
    }

    fn note_fault(&mut self, what: &str, fault: &Fault) {
        let experiment = self.store.experiment();
        let error = log_lines::fault(fault, experiment, self.store.folder());
        let weights = as_weights(fault.contender.clone());
        let tuned = weights.iter().filter(|(name, _)| experiment.tuned().contains_key(*name));
        let values: Vec<String> = tuned.take(16).map(|(name, value)| format!("{name} = {value}")).collect();
        let note = format!("{what}: {}, with {}", error.headline(), values.join(", "));
        if !std::mem::replace(&mut self.has_told_a_fault, true) {
            self.watcher.warn(&format!("{note}. The run goes on, and its log has any later failures"));
        }
        self.log_note(note);
    }

    pub fn counters(&mut self, counts: Counts) -> Counters {
        Counters::new(counts, self.time.worked(), self.store.checkpoint.counters.cpu_seconds)
    }

    /// Tells the user and the log.
    pub fn note(&mut self, message: String) {
        self.watcher.say(&format!("Note: {message}."));
        self.log_note(message);
    }

    pub fn log_note(&mut self, message: String) {
        self.store.log(Event::Note(Note { generation: self.store.checkpoint.generation(), message }));
    }
}

/// Tells a schedule from any other in the journal.
fn journal_key(schedule: &Schedule, fingerprint: &str) -> u64 {
    let sides: Vec<Values> = schedule.sides.iter().cloned().map(as_weights).collect();
    let weights = sides.iter().flat_map(Values::iter).map(|(_, value)| value.to_bits());
    let games = [schedule.games.len() as u64, schedule.games.first().map_or(0, |game| game.seed.0)];
    weights.chain(games).chain(fingerprint.bytes().map(u64::from)).fold(0, mix)
}

/// In whole games at the player's own budget. A rung's games say nothing of those.
fn worth_at_the_top(stage: Stage, outcome: &Outcome) -> f64 {
    match stage {
        Stage::Tuning { rung: None, moves_a_game } => {
            moves_a_game.map_or(1.0, |moves| f64::from(outcome.moves) / moves)
        }
        _ => 0.0,
    }
}
