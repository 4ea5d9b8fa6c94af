//! One sitting of a run: it keeps the folder so that a kill at any moment loses seconds.
//!
//! The checkpoint is the truth. The log is synced before it, so it never lacks a generation that the checkpoint has;
//! what it has beyond that is cut off on resume and played again, with the same result.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use base::error::{Cause, Error, Result};
use base::units::{counted, readable, rough_duration};

use super::clock::Clock;
use super::{Plan, awake, confirm, driver, judging};
use crate::arena::{Arena, Watcher, bench};
use crate::experiment::Experiment;
use crate::files::event::{self, Ending, Event, Note, Reason, Startup};
use crate::files::{Checkpoint, Counters, Folder, History, Journal, atomic, log};
use crate::report::{self, RunView};

const SAVE_EVERY: Duration = Duration::from_secs(1);
const REPORT_EVERY: Duration = Duration::from_secs(20);

pub struct Conclusion {
    pub view: RunView,
    /// Whether the run had been finished before, and nothing was played.
    pub was_finished: bool,
}

pub(super) struct Session {
    pub experiment: Experiment,
    /// The run as it is now. It is whole only between generations.
    pub live: Checkpoint,
    pub clock: Clock,
    pub watcher: Box<dyn Watcher>,
    /// The last whole state, and the length of the log that goes with it.
    settled: (Checkpoint, u64),
    folder: Folder,
    pub arena: Rc<RefCell<Box<dyn Arena>>>,
    log: log::Writer,
    pub journal: Journal,
    history: History,
    /// This sitting's seconds, and the generation and working time at its start.
    pub span: f64,
    pub began: (u64, f64),
    /// Of late, on the clock.
    pub seconds_a_game: Option<f64>,
    last_save: Instant,
    pub last_journal: Instant,
    last_report: Instant,
    /// Arena trouble, to be logged again if its generation is cut off.
    pub unsettled_notes: Vec<String>,
    /// Of the generation that was just judged, until it is logged.
    pub played: Option<judging::Played>,
}

impl Plan {
    /// Tunes until the stop, or until the watcher is interrupted. Either way the folder can be resumed.
    pub fn run(self, arena: Box<dyn Arena>, mut watcher: Box<dyn Watcher>) -> Result<Conclusion> {
        let _lock = self.folder.lock()?;
        let (found, warning) = self.folder.checkpoint(&self.experiment)?;
        warning.iter().for_each(|warning| watcher.warn(warning));
        if let Some(checkpoint) = found.as_ref().filter(|checkpoint| self.is_finished(checkpoint)) {
            log::Writer::resume(&self.folder.log(), checkpoint.progress.generation)?;
            atomic::replace(
                &self.folder.best(),
                &checkpoint.published().to_toml(&self.experiment, &checkpoint.engine),
            )?;
            let (view, warning) = RunView::read(&self.folder)?;
            warning.iter().for_each(|warning| watcher.warn(warning));
            let view = RunView { running: false, ..view };
            atomic::replace(&self.folder.report(), &report::run_page(std::slice::from_ref(&view)))?;
            return Ok(Conclusion { view, was_finished: true });
        }
        let _awake = awake::stay_awake();
        let session = Session::open(self, found, warning.is_none(), arena, watcher)?;
        let (mut session, searched) = driver::search(session);
        let closed = match searched {
            Err(Halt::Failed(error)) => Err(error),
            _ => session.unwind().and_then(|()| confirm::close(&mut session)),
        };
        session.end(closed)
    }

    fn is_finished(&self, checkpoint: &Checkpoint) -> bool {
        let stop = self.experiment.stop;
        let reached = |allowed: f64| {
            stop.generations.is_some_and(|generations| checkpoint.progress.generation >= generations)
                || stop.after.is_some_and(|after| after.as_secs_f64() <= allowed.max(checkpoint.counters.seconds))
        };
        self.deadline.is_none()
            && checkpoint.engine == bench::engine()
            && checkpoint.finished_within.is_some_and(reached)
    }
}

/// Why the search ends before its last generation.
#[derive(Debug)]
pub(super) enum Halt {
    TimeToClose,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl Session {
    fn open(
        plan: Plan,
        found: Option<Checkpoint>,
        trust_last: bool,
        arena: Box<dyn Arena>,
        mut watcher: Box<dyn Watcher>,
    ) -> Result<Self> {
        let (is_new, engine) = (found.is_none(), bench::engine());
        let mut live = found.unwrap_or_else(|| Checkpoint::new(&plan.experiment, engine));
        let (generation, worked) = (live.progress.generation, live.counters.seconds);
        let experiment = Experiment { stop: plan.stop(worked), ..plan.experiment };
        let mut notes = plan.notes;
        if live.engine != engine {
            notes.push(format!(
                "the engine has changed from {} to {engine}, so the champion is measured again",
                live.engine
            ));
            live.standing = live.closing.take().unwrap_or(live.standing);
            live.standing.forget_games();
            live.scouted = Default::default();
            live.engine = engine.to_owned();
        }
        live.finished_within = None;

        let folder = plan.folder;
        folder.save_experiment(&experiment)?;
        folder.save_checkpoint(&live, trust_last)?;
        let (log, logged) = log::Writer::resume(&folder.log(), generation)?;
        if logged < generation {
            watcher.warn(&format!(
                "{} ends at generation {logged}, and the run is at {generation}",
                folder.log().display()
            ));
        }
        let (history, warning) = History::read(&folder)?;
        warning.iter().for_each(|warning| watcher.warn(warning));

        let mut clock = Clock::new(worked, plan.deadline, experiment.stop.after);
        let now = Instant::now();
        let mut session = Self {
            settled: (live.clone(), log.length()),
            journal: Journal::open(folder.journal()),
            span: clock.seconds_left(),
            began: (generation, worked),
            seconds_a_game: None,
            last_save: now,
            last_journal: now,
            last_report: now,
            unsettled_notes: Vec::new(),
            played: None,
            experiment,
            live,
            clock,
            watcher,
            folder,
            arena: Rc::new(RefCell::new(arena)),
            log,
            history,
        };
        session.announce(is_new);
        let sitting = Startup::new(generation, engine, session.experiment.parent.clone());
        session.record(if is_new { Event::Start(sitting) } else { Event::Resume(sitting) })?;
        notes.into_iter().try_for_each(|note| session.note(note))?;
        session.introduce_ladder(is_new)?;
        session.settle()?;
        session.publish()?;
        session.write_report(true)?;
        Ok(session)
    }

    fn announce(&mut self, is_new: bool) {
        let Experiment { subject, method, tuned, stop, .. } = &self.experiment;
        let generations =
            stop.generations.map(|generations| format!("up to generation {}", readable(generations as f64)));
        let time = self.span.is_finite().then(|| format!("for {}", rough_duration(self.span)));
        let limits = generations.into_iter().chain(time).collect::<Vec<_>>().join(" or ");
        let (what, place) = (counted(tuned.len() as u64, "parameter"), self.folder.path().display());
        self.watcher.say(&match is_new {
            true => format!("Tuning {what} of {subject} with {} {limits}, in {place}.", method.name()),
            false => format!("Going on with {place} from generation {}, {limits}.", self.began.0),
        });
    }

    pub fn counters(&mut self) -> Counters {
        self.live.counters.seconds = self.clock.worked();
        self.live.counters
    }

    pub fn record(&mut self, event: Event) -> Result<()> {
        self.log.append(&event)?;
        self.history.add(event);
        Ok(())
    }

    /// Tells the user and the log.
    pub fn note(&mut self, message: String) -> Result<()> {
        self.watcher.say(&format!("Note: {message}."));
        self.log_note(message)
    }

    pub fn log_note(&mut self, message: String) -> Result<()> {
        self.record(Event::Note(Note { generation: self.live.progress.generation, message }))
    }

    /// Writes `best.toml`.
    pub fn publish(&self) -> Result<()> {
        atomic::replace(&self.folder.best(), &self.live.published().to_toml(&self.experiment, &self.live.engine))
    }

    /// Marks the present state as whole, and saves it if that has not been done for a second.
    pub fn settle(&mut self) -> Result<()> {
        self.counters();
        self.settled = (self.live.clone(), self.log.length());
        self.unsettled_notes.clear();
        if self.last_save.elapsed() >= SAVE_EVERY {
            self.save()?;
            self.journal.clear();
            self.last_journal = Instant::now();
        }
        if self.last_report.elapsed() >= REPORT_EVERY {
            self.write_report(true)?;
        }
        Ok(())
    }

    pub fn save(&mut self) -> Result<()> {
        self.log.sync()?;
        self.settled.0.counters.seconds = self.clock.worked();
        self.folder.save_checkpoint(&self.settled.0, true)?;
        self.last_save = Instant::now();
        Ok(())
    }

    /// Goes back to the last whole state. The games since then stay in the journal.
    fn unwind(&mut self) -> Result<()> {
        let had_champion = self.live.checked_at != self.settled.0.checked_at;
        self.live = self.settled.0.clone();
        if self.log.length() > self.settled.1 {
            self.log.cut(self.settled.1)?;
            self.history.forget_after(self.live.progress.generation);
            std::mem::take(&mut self.unsettled_notes).into_iter().try_for_each(|note| self.log_note(note))?;
            self.settled.1 = self.log.length();
        }
        if had_champion { self.publish() } else { Ok(()) }
    }

    fn view(&self, running: bool) -> RunView {
        let best = self.live.published().to_toml(&self.experiment, &self.live.engine);
        RunView {
            folder: self.folder.clone(),
            experiment: self.experiment.clone(),
            history: self.history.clone(),
            best,
            running,
        }
    }

    fn write_report(&mut self, running: bool) -> Result<()> {
        self.last_report = Instant::now();
        atomic::replace(&self.folder.report(), &report::run_page(&[self.view(running)]))
    }

    fn end(mut self, closed: Result<()>) -> Result<Conclusion> {
        let reason = match &closed {
            Ok(()) => Reason::Finished,
            Err(error) if error.cause() == Cause::Interrupted => Reason::Interrupted,
            Err(_) => Reason::Failed,
        };
        let saved = self.save_ending(reason, closed.as_ref().err());
        // The first failure is the one to tell. On a full disk saving fails too, and the last checkpoint stands.
        match closed {
            Err(error) if reason == Reason::Failed => Err(error),
            _ => saved.map(|()| Conclusion { view: self.view(false), was_finished: false }),
        }
    }

    fn save_ending(&mut self, reason: Reason, error: Option<&Error>) -> Result<()> {
        if reason == Reason::Finished {
            self.live.finished_within = Some(self.experiment.stop.after.map_or(0.0, |after| after.as_secs_f64()));
            self.settled.0 = self.live.clone();
            self.journal.discard();
        } else {
            self.unwind()?;
            self.journal.save()?;
        }
        if let Some(error) = error.filter(|_| reason == Reason::Failed) {
            self.log_note(error.headline())?;
        }
        let ending =
            Ending { generation: self.live.progress.generation, counters: self.counters(), time: event::now(), reason };
        self.record(Event::Stop(ending))?;
        self.save()?;
        self.write_report(false)
    }
}
