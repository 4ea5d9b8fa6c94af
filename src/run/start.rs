//! One start of a run, from taking its folder to its last save.

use base::error::{Cause, Result};
use base::units::{counted, readable, rough_duration};
use tuner::{Halt, State, Tuner};

use super::laboratory::Laboratory;
use super::learning::{Learning, LearningRunner};
use super::proof::ProofPlan;
use super::runner::{Monitor, Runner};
use super::stoppable::Stoppable;
use super::store::Store;
use super::time_budget::{Clock, End, TimeBudget};
use super::{Plan, fingerprint, log_lines};
use crate::arena::{Arena, Watcher};
use crate::experiment::{Experiment, Work};
use crate::folder::event::{self, Closing, Event, Reason, Startup};
use crate::folder::{Checkpoint, Counters, Lock};
use crate::player::consent::Code;
use crate::player::network_file;
use crate::report::RunView;
use crate::system::awake;
use crate::system::clock;
use crate::system::fs::Lookup;

pub struct Conclusion {
    pub view: RunView,
    /// Whether the run had been finished before, and nothing was tuned.
    pub was_finished: bool,
    pub was_interrupted: bool,
}

impl Plan {
    /// Tunes until the stop, or until the watcher is interrupted. Either way the folder can be resumed.
    pub fn run(self, arena: Box<dyn Arena>, watcher: Box<dyn Watcher>) -> Result<Conclusion> {
        let watcher = Box::new(Stoppable::new(watcher, self.folder.clone()));
        self.run_by(Box::new(clock::now), arena, watcher)
    }

    pub(super) fn run_by(
        mut self,
        clock: Clock,
        mut arena: Box<dyn Arena>,
        mut watcher: Box<dyn Watcher>,
    ) -> Result<Conclusion> {
        self.check_player(watcher.as_mut())?;
        self.match_search(watcher.as_mut())?;
        self.fit_effort_to(arena.as_mut(), watcher.as_mut())?;
        if let Some(Err(error)) = self.allowed_code.as_ref().map(Code::remember) {
            let help = "so a later command may ask for --run-python; TUNE2048_DATA names another folder";
            watcher.warn(&format!("{}, {help}", error.headline()));
        }
        let lock = Lock::take(self.folder.path())?;
        self.folder.clear_failed_run()?;
        let (found, damage) = self.folder.checkpoint(&self.experiment)?;
        found.iter().try_for_each(|found| self.check_tables(found))?;
        let fingerprint = fingerprint::of(&self.experiment);
        if let Some(checkpoint) = found.clone().filter(|found| self.is_finished(found, &fingerprint)) {
            let mut store = Store::open(self.folder, self.experiment, lock, checkpoint, damage)?;
            store.write_best()?;
            store.write_report(false)?;
            store.warnings.drain(..).for_each(|warning| watcher.warn(&warning));
            let prove = |proof: ProofPlan| proof.carry_out(&mut store, arena, watcher.as_mut());
            let was_interrupted = self.proof.map_or(Ok(false), prove)?;
            return Ok(Conclusion { view: store.view(false), was_finished: true, was_interrupted });
        }

        let generation = found.as_ref().map_or(0, Checkpoint::generation);
        let open = |recipe| Learning::open(&self.experiment, recipe, &self.folder, generation, self.threads);
        let mut learning = self.experiment.recipe().map(open).transpose()?;

        let discovering = self.experiment.player.built_in().zip(self.experiment.tuning().filter(|it| it.discover));
        let laboratory = discovering.map(|(player, tuning)| -> Box<dyn tuner::Laboratory> {
            Box::new(Laboratory::new(player.clone(), tuning.lookups, self.threads))
        });

        let (shipped_name, shipped) = self.shipped_weights().unzip();
        let setup = self.experiment.setup(shipped);
        let mut state = found.as_ref().map_or_else(|| State::new(&setup), Checkpoint::state);
        if let Some(change) = found.as_ref().and_then(|found| self.why_measure_again(found, &fingerprint)) {
            self.notes.push(format!("{change}, so the champion is measured again"));
            state.forget_games();
        }

        let was_finished = found.as_ref().is_some_and(|found| found.finished_within.is_some());
        let owes_measurement =
            was_finished && found.as_ref().is_some_and(|found| found.state().needs_final_measurement());
        let counters = found.as_ref().map_or(Counters::default(), |found| found.counters);
        let end = self.deadline.map(End::Deadline).or(self.experiment.stop.after.map(End::After));
        let experiment = Experiment { stop: self.stop(counters.seconds), ..self.experiment };
        let checkpoint = Checkpoint::of(state.clone(), &experiment, &fingerprint, counters);
        let generations = state.generation..experiment.stop.generations.unwrap_or(u64::MAX);
        let mut tuner = Tuner::new(setup, state, laboratory);
        let mut monitor = Monitor {
            watcher,
            store: Store::open(self.folder, experiment, lock, checkpoint, damage)?,
            time: TimeBudget::new(clock, end.unwrap_or(End::Never), counters.seconds),
            generations,
            shipped_name: shipped_name.unwrap_or_default(),
            final_games: tuner.final_games(),
            end_of_final: 0.0,
            has_told_a_fault: false,
            saving_seconds: 0.0,
        };
        begin(&mut monitor, learning.as_mut(), found.is_none(), self.notes)?;

        let _awake = awake::stay_awake();
        let mut runner = Runner { arena, monitor };
        let tuned = match &mut learning {
            None => tune(&mut tuner, &mut runner, owes_measurement, Tuner::search),
            Some(learning) => learn(&mut tuner, &mut runner, owes_measurement, learning),
        };
        let Runner { arena, mut monitor } = runner;
        let was_interrupted = match (end_with(&mut monitor, tuned)?, self.proof) {
            (Reason::Finished, Some(proof)) => proof.carry_out(&mut monitor.store, arena, monitor.watcher.as_mut())?,
            (reason, _) => reason == Reason::Interrupted,
        };
        Ok(Conclusion { view: monitor.store.view(false), was_finished: false, was_interrupted })
    }

    fn why_measure_again(&self, checkpoint: &Checkpoint, fingerprint: &str) -> Option<String> {
        // It may have been fixed in a file that its fingerprint does not cover.
        let ignored_seeds = checkpoint.ignores_seeds.then(|| "the program seemed to ignore `seeds`".to_owned());
        let unlisted =
            self.has_unlisted_champion(checkpoint).then(|| "the run has no checksums of its tables".to_owned());
        fingerprint::change(&self.experiment, &checkpoint.fingerprint, fingerprint).or(ignored_seeds).or(unlisted)
    }

    fn is_finished(&self, checkpoint: &Checkpoint, fingerprint: &str) -> bool {
        let stop = self.experiment.stop;
        let reached = |allowed: f64| {
            stop.generations.is_some_and(|generations| checkpoint.generation() >= generations)
                || stop.after.is_some_and(|after| after.as_secs_f64() <= allowed.max(checkpoint.counters.seconds))
        };
        self.deadline.is_none()
            && fingerprint::change(&self.experiment, &checkpoint.fingerprint, fingerprint).is_none()
            && checkpoint.finished_within.is_some_and(reached)
    }
}

/// Generations until the stop, and then the final measurement. One that the last start had no time for comes first.
fn tune(
    tuner: &mut Tuner,
    runner: &mut Runner,
    owes_measurement: bool,
    generations: impl FnOnce(&mut Tuner, u64, &mut Runner) -> Result<(), Halt>,
) -> Result<(), Halt> {
    if owes_measurement {
        measure(tuner, runner, false)?;
        if tuner.state().needs_final_measurement() {
            return Ok(());
        }
    }
    match generations(tuner, runner.monitor.generations.end, runner) {
        Err(Halt::OutOfTime) => {
            note_unfinished_generation(&mut runner.monitor);
            measure(tuner, runner, true)
        }
        searched => searched.and_then(|()| measure(tuner, runner, false)),
    }
}

/// The same for a network, whose tables are saved however its generations end.
fn learn(tuner: &mut Tuner, runner: &mut Runner, owes_measurement: bool, learning: &mut Learning) -> Result<(), Halt> {
    tune(tuner, runner, owes_measurement, |tuner, last, runner| {
        let learned = tuner.learn(last, &mut LearningRunner { runner, learning });
        // A failure to save matters more than an interrupt, and less than any other failure.
        match (learned, learning.save(&mut runner.monitor)) {
            (Err(Halt::Failed(error)), _) if error.cause() != Cause::Interrupted => Err(error.into()),
            (_, Err(error)) => Err(error.into()),
            (learned, Ok(())) => learned,
        }
    })
}

/// A run that the clock has stopped `fills_the_time` that is left with evidence.
fn measure(tuner: &mut Tuner, runner: &mut Runner, fills_the_time: bool) -> Result<(), Halt> {
    // An unfinished generation's games stay in the journal, for the next start.
    runner.monitor.store.save_soon()?;
    let journal_length = runner.monitor.store.journal.length();
    runner.monitor.end_of_final = runner.monitor.time.end_of_final_measurement(tuner.final_games());
    tuner.finish(runner, fills_the_time)?;
    if !tuner.state().needs_final_measurement() && runner.monitor.store.is_saved() {
        runner.monitor.store.journal.forget_since(journal_length);
    }
    Ok(())
}

/// A generation that time cuts off is news only if it is all that this start has done.
fn note_unfinished_generation(monitor: &mut Monitor) {
    let generation = monitor.store.checkpoint.generation();
    if generation == monitor.generations.start {
        let advice = match monitor.store.games_ahead {
            0 => "none of its games ended, so give the run much longer".to_owned(),
            games => format!("more time goes on from its {}", counted(games, "game")),
        };
        monitor.note(format!("there was no time to finish generation {}: {advice}", generation + 1));
    }
}

fn begin(monitor: &mut Monitor, learning: Option<&mut Learning>, is_new: bool, mut notes: Vec<String>) -> Result<()> {
    monitor.pass_on_warnings();
    monitor.store.begin()?;
    let start = monitor.store.folder().network(0);
    match (learning, monitor.store.experiment().player.network()) {
        _ if start.is_there() => {}
        (_, Some(network)) => network_file::copy(network, &start)?,
        (Some(learning), None) if monitor.generations.start == 0 => learning.write_start(&start)?,
        _ => {}
    }
    monitor.store.list_first_tables()?;
    let announcement = announcement(monitor, is_new);
    monitor.watcher.say(&announcement);

    let experiment = monitor.store.experiment();
    if let Some(rung) = experiment.rungs().first().filter(|_| is_new) {
        let switch = if experiment.tuning().is_some_and(|tuning| tuning.ladder.is_none()) {
            " (`ladder = []` under [search] skips this)"
        } else {
            ""
        };
        notes.push(format!(
            "the run begins with {} at {}{switch}",
            counted(rung.generations, "generation"),
            rung.budget
        ));
    }
    let startup =
        Startup::new(monitor.generations.start, &monitor.store.checkpoint.fingerprint, experiment.parent.clone());
    monitor.store.log(if is_new { Event::Start(startup) } else { Event::Resume(startup) });
    notes.into_iter().for_each(|note| monitor.note(note));
    monitor.store.write_best()?;
    monitor.keep_up(true)?;
    monitor.store.write_report(true)
}

fn announcement(monitor: &Monitor, is_new: bool) -> String {
    let Experiment { player, work, stop, .. } = monitor.store.experiment();
    let generations = stop.generations.map(|last| format!("up to generation {}", readable(last as f64)));
    let time =
        Some(monitor.time.span()).filter(|span| span.is_finite()).map(|span| format!("for {}", rough_duration(span)));
    let limits = generations.into_iter().chain(time).collect::<Vec<_>>().join(" or ");
    let place = monitor.store.folder().path().display();
    match work {
        _ if !is_new => format!("Going on with {place} from generation {}, {limits}.", monitor.generations.start),
        Work::Learning(recipe) => {
            let shape = recipe.shape().map(|shape| shape.to_string()).unwrap_or_default();
            format!("Learning the network {shape} by temporal differences {limits}, in {place}.")
        }
        Work::Tuning(tuning) => format!(
            "Tuning {} of {player}{} with {}{} {limits}, in {place}.",
            counted(tuning.space.tuned.len() as u64, "parameter"),
            player.rules().suffix(),
            tuning.method.name(),
            if tuning.discover { ", and looking for new terms," } else { "" }
        ),
    }
}

fn end_with(monitor: &mut Monitor, tuned: Result<(), Halt>) -> Result<Reason> {
    let error = match tuned {
        Ok(()) | Err(Halt::OutOfTime) => None,
        Err(Halt::Fault(fault)) => Some(log_lines::fault(&fault, monitor.store.experiment(), monitor.store.folder())),
        Err(Halt::Failed(error)) => Some(error),
    };
    let failure = error.clone().filter(|error| error.cause() != Cause::Interrupted);
    let reason = match (&error, &failure) {
        (None, _) => Reason::Finished,
        (_, None) => Reason::Interrupted,
        (_, Some(failure)) => {
            monitor.log_note(failure.headline());
            Reason::Failed
        }
    };

    let allowed = monitor.store.experiment().stop.after.map_or(0.0, |after| after.as_secs_f64());
    let checkpoint = &mut monitor.store.checkpoint;
    checkpoint.finished_within = (reason == Reason::Finished).then_some(allowed);
    checkpoint.counters.seconds = monitor.time.worked();
    let ending =
        Closing { generation: checkpoint.generation(), counters: checkpoint.counters, time: event::now(), reason };
    monitor.store.log(Event::Stop(ending));
    let closed = monitor.store.close();
    monitor.pass_on_warnings();
    // The first failure is the one to tell. On a full disk saving fails too, and the last checkpoint stands.
    failure.map_or(closed, Err)?;
    Ok(reason)
}
