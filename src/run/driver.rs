//! Hands the run to argmin's `Executor`: the session is its problem, its observer and its checkpoint.

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use argmin::core::checkpointing::{Checkpoint, CheckpointingFrequency};
use argmin::core::observers::{Observe, ObserverMode};
use argmin::core::{Error as ArgminError, Executor, KV, Solver};
use base::error::Error;
use base::units::significant;
use tuner::optimizer::{self, AnyOptimizer, Judge, Optimizer, Point, Progress, SearchState};
use tuner::stats::Summary;

use super::session::{Halt, Session};
use super::{confirm, judging};
use crate::files::event::{self, Candidate, Event};

#[derive(Clone)]
struct Shared(Rc<RefCell<Session>>);

/// Runs generations until the stop.
pub(super) fn search(mut session: Session) -> (Session, Result<(), Halt>) {
    if let Err(halt) = confirm::measure_if_unknown(&mut session) {
        return (session, Err(halt));
    }
    let shared = Shared(Rc::new(RefCell::new(session)));
    let result = climb_all(&shared);
    let session = Rc::into_inner(shared.0).expect("the executor is gone").into_inner();
    (session, result.map_err(|error| error.downcast().unwrap_or_else(|other| Error::failure(other.to_string()).into())))
}

/// Each rung of the ladder has an executor of its own.
fn climb_all(shared: &Shared) -> Result<(), ArgminError> {
    loop {
        let mut session = shared.0.borrow_mut();
        session.climb_if_due().map_err(Halt::from)?;
        let ends = [session.experiment.stop.generations, session.experiment.end_of_rung(session.live.climbed)];
        let last = ends.into_iter().flatten().min().unwrap_or(u64::MAX);
        if session.live.progress.generation >= last {
            return Ok(());
        }
        let (optimizer, state) = (session.live.optimizer.clone(), session.live.progress.clone().into_state(last));
        drop(session);
        match optimizer {
            AnyOptimizer::CmaEs(solver) => execute(solver, state, shared)?,
            AnyOptimizer::Random(solver) => execute(solver, state, shared)?,
        }
    }
}

fn execute<S: Optimizer + Solver<Shared, SearchState>>(
    solver: S,
    state: SearchState,
    shared: &Shared,
) -> Result<(), ArgminError> {
    let executor = Executor::new(shared.clone(), solver).configure(|_| state).ctrlc(false);
    executor.add_observer(shared.clone(), ObserverMode::Always).checkpointing(shared.clone()).run().map(drop)
}

impl Judge for Shared {
    fn judge(&mut self, generation: u64, points: &[Point], games: u64) -> Result<Vec<Summary>, ArgminError> {
        let session = &mut *self.0.borrow_mut();
        let (results, played) = judging::judge(session, generation, points, games)?;
        session.played = Some(played);
        Ok(results)
    }
}

impl Observe<SearchState> for Shared {
    fn observe_iter(&mut self, state: &SearchState, _: &KV) -> Result<(), ArgminError> {
        let Some(Progress { seed, generation, effort, last: Some(last) }) = &state.param else { return Ok(()) };
        let session = &mut *self.0.borrow_mut();
        session.live.progress = Progress { seed: *seed, generation: *generation, effort: effort.clone(), last: None };
        let Some(played) = session.played.take() else { return Ok(()) };
        let event = generation_event(session, last, &played);
        session.record(Event::Generation(event)).map_err(Halt::from)?;
        if let Some(note) = last.note {
            session.log_note(note.to_owned()).map_err(Halt::from)?;
        }
        // The next rung starts small again.
        if last.effort_grew && session.experiment.end_of_rung(session.live.climbed) != Some(*generation) {
            let drills = judging::drills_for(effort.games);
            let drills = played.drills.map(|_| format!(", played as {drills} drills")).unwrap_or_default();
            let note = format!(
                "progress is within the noise: now {} candidates of {} games each{drills}",
                effort.population, effort.games
            );
            session.log_note(note).map_err(Halt::from)?;
        }
        Ok(confirm::check_if_due(session, &last.estimate)?)
    }
}

fn generation_event(
    session: &mut Session,
    last: &optimizer::Generation,
    played: &judging::Played,
) -> event::Generation {
    let (mut counters, experiment) = (session.counters(), &session.experiment);
    // A generation's line is the same however often the run was finished before it.
    counters.games -= session.live.closing_games;
    let candidate = |(point, result): (&Point, &Summary)| Candidate {
        weights: experiment.values_at(point),
        result: significant(result.mean, 7),
    };
    event::Generation {
        generation: session.live.progress.generation,
        counters,
        rung: session.rung().map(|rung| rung.budget.to_string()),
        drilled: played.drills,
        games_each: last.results[0].count,
        mean: played.results.mean,
        standard_error: played.results.variance_of_mean().sqrt(),
        step_size: libm::exp(last.spread.iter().map(|&spread| libm::log(spread)).collect::<Summary>().mean),
        estimate: experiment.values_at(&last.estimate),
        spread: experiment
            .tuned
            .keys()
            .zip(&last.spread)
            .map(|(name, &spread)| (name.as_str(), significant(spread, 3)))
            .collect(),
        candidates: last.points.iter().zip(&last.results).map(candidate).collect(),
    }
}

impl<S: Optimizer> Checkpoint<S, SearchState> for Shared {
    fn save(&self, solver: &S, _: &SearchState) -> Result<(), ArgminError> {
        let session = &mut *self.0.borrow_mut();
        session.live.optimizer = solver.clone().into();
        Ok(session.settle().map_err(Halt::from)?)
    }

    /// The session has loaded it already: argmin would bring back the old stop with it.
    fn load(&self) -> Result<Option<(S, SearchState)>, ArgminError> {
        Ok(None)
    }

    fn frequency(&self) -> CheckpointingFrequency {
        CheckpointingFrequency::Always
    }
}

impl fmt::Display for Halt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TimeToClose => f.write_str("it is time for the final measurement"),
            Self::Failed(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Halt {}
