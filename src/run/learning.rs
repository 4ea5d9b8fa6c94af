//! A learning run's tables: in memory while they learn, and in the run's folder every few minutes.
//!
//! Saving them takes seconds, so the checkpoint on the disk waits for them. After a kill the run goes on from the last
//! tables, and the generations since then are cut from the log and learned again.

use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use base::error::{Error, Result};
use base::seed::{Purpose, Seed};
use engine::network::{Learner, Network};
use tuner::{Event, GameSource, Halt, Lesson, Observer, Outcome, Schedule, SelfPlay, Tuner};

use super::runner::{Monitor, Runner};
use crate::experiment::{Experiment, Recipe};
use crate::folder::Folder;
use crate::player::{network_file, networks};
use crate::system::Machine;
use crate::system::clock::{Instant, ProcessTime};
use crate::system::fs::{self, Lookup};

/// The time between saves is this many times what the last one took, within these bounds.
const LEARNING_OVER_SAVING: u32 = 80;
const BETWEEN_SAVES: (Duration, Duration) = (Duration::from_secs(60), Duration::from_secs(300));

/// A game of the final measurement takes about as long as learning so many moves. Half of them are the start's, and short.
const MOVES_FOR_A_FINAL_GAME: f64 = 6000.0;

pub struct Learning {
    learner: Learner,
    machine: Machine,
    seed: Seed,
    /// Of a generation.
    moves: u64,
    next_save: Instant,
    /// Until then, the time of a generation is kept back for it.
    has_timed_a_save: bool,
}

/// What a run that learns runs in.
pub struct LearningRunner<'a> {
    pub runner: &'a mut Runner,
    pub learning: &'a mut Learning,
}

impl SelfPlay for LearningRunner<'_> {
    fn learn(&mut self, generation: u64) -> Result<Lesson, Halt> {
        let monitor = &mut self.runner.monitor;
        match monitor.may_go_on(None) {
            true => Ok(self.learning.generation(generation, monitor)),
            false if monitor.watcher.interrupted() => Err(Error::interrupted().into()),
            false => Err(Halt::OutOfTime),
        }
    }
}

impl GameSource for LearningRunner<'_> {
    /// Only tables that are on the disk are played.
    fn play(&mut self, schedule: &Schedule) -> Result<Vec<Outcome>, Halt> {
        self.learning.save(&mut self.runner.monitor)?;
        self.runner.play(schedule)
    }
}

impl Observer for LearningRunner<'_> {
    fn observe(&mut self, tuner: &Tuner, events: &[Event]) -> Result<()> {
        self.runner.observe(tuner, events)
    }
}

impl Learning {
    /// The learner as it was saved after `generation`, or a new one. Nothing is written.
    pub fn open(
        experiment: &Experiment,
        recipe: &Recipe,
        folder: &Folder,
        generation: u64,
        threads: usize,
    ) -> Result<Self> {
        let shape = recipe.shape()?;
        let saved = folder.network(generation);
        let network = match experiment.player.network() {
            _ if generation > 0 || saved.is_there() => {
                network_file::read(&folder.identify(experiment, generation)?, Some(&shape))?
            }
            Some(start) => network_file::read(start, Some(&shape))?,
            None => Network::new(shape, 1, recipe.optimism.unwrap_or(0))?,
        };
        let mut learner = Learner::new(network, recipe.rule())?;
        if generation > 0 {
            network_file::read_learner(&folder.learner(generation), &mut learner)?;
        }
        // What the first generation learns is saved at once, so that a kill leaves more than the start.
        let next_save = Instant::now() + if generation == 0 { Duration::ZERO } else { BETWEEN_SAVES.0 };
        Ok(Self {
            learner,
            seed: experiment.seed,
            machine: Machine::new(threads),
            moves: recipe.moves,
            next_save,
            has_timed_a_save: false,
        })
    }

    /// Before anything is learned.
    pub fn write_start(&mut self, path: &Path) -> Result<()> {
        network_file::write(path, self.learner.network_mut())
    }

    /// One generation.
    pub fn learn(&mut self, generation: u64) -> Lesson {
        let seed = self.seed.for_purpose(Purpose::Tuning).child(generation);
        let lesson = self.learner.learn(self.moves, seed, &self.machine);
        Lesson {
            moves: generation.saturating_mul(self.moves),
            episodes: lesson.episodes,
            scores: lesson.scores.into_iter().map(f64::from).collect(),
        }
    }

    /// The same, while the run is watched and timed. It is always finished, even after an interrupt.
    fn generation(&mut self, generation: u64, monitor: &mut Monitor) -> Lesson {
        if Instant::now() >= self.next_save {
            // A full disk is no reason to stop learning: the last tables stand, and the next save tries again.
            if let Err(error) = self.save(monitor) {
                monitor.watcher.warn(&format!("{}; the run goes on, and tries again", error.headline()));
            }
        }
        let began = ProcessTime::now();
        let worked = monitor.time.worked();
        let lesson = watched(monitor, || self.learn(generation));
        monitor.store.checkpoint.counters.cpu_seconds += began.elapsed().as_secs_f64();
        let seconds = monitor.time.worked() - worked;
        monitor.time.note_speed(MOVES_FOR_A_FINAL_GAME * seconds / self.moves as f64);
        monitor.time.note_unbroken_step(seconds);
        if !self.has_timed_a_save {
            monitor.time.keep_back(seconds);
        }
        lesson
    }

    /// Saves the tables, unless they are on the disk, and then the checkpoint that goes with them.
    pub fn save(&mut self, monitor: &mut Monitor) -> Result<()> {
        let generation = monitor.store.checkpoint.generation();
        if monitor.store.has_its_tables() {
            return Ok(());
        }
        monitor.store.check_lock()?;
        let began = Instant::now();
        let folder = monitor.store.folder().clone();
        let [network, learner] = [folder.network(generation), folder.learner(generation)];
        networks::unload();
        let written = write_table(monitor, &network, || network_file::write(&network, self.learner.network_mut()))
            .and_then(|()| write_table(monitor, &learner, || network_file::write_learner(&learner, &mut self.learner)));
        let (least, most) = BETWEEN_SAVES;
        self.next_save = Instant::now() + (LEARNING_OVER_SAVING * began.elapsed()).clamp(least, most);
        monitor.saving_seconds += began.elapsed().as_secs_f64();
        // The last tables are saved and loaded again, and they have grown by then.
        monitor.time.keep_back(3.0 * began.elapsed().as_secs_f64());
        self.has_timed_a_save = true;
        if written.is_err() && folder.table_list().is_own(&network) {
            let _ = fs::remove_file(network);
        }
        written?;
        monitor.store.tables_are_saved()
    }
}

fn write_table(monitor: &mut Monitor, path: &Path, write: impl FnOnce() -> Result<()> + Send) -> Result<()> {
    monitor.store.make_room_for(path)?;
    watched(monitor, write)?;
    monitor.store.list_as_own(path)
}

/// Does `work` on another thread, so that this one can keep up the clock, the progress bar and the report.
fn watched<T: Send>(monitor: &mut Monitor, work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let (running, ended) = mpsc::channel::<()>();
        let worker = scope.spawn(move || {
            let _running = running;
            work()
        });
        while ended.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
            // Trouble with the disk comes up again after the work, when the step is saved.
            let _ = monitor.keep_up(false);
        }
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
