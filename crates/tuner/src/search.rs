//! The tuner: a setup, a state, and whole steps from one state to the next. argmin's `Executor` drives the generations.

use argmin::core::{Executor, IterState, KV, Problem, Solver, State as _};
use base::error::{Error, Result};

use crate::generation::{climb_if_due, generation};
use crate::{Event, FinalSize, GameSource, Halt, Laboratory, SelfPlay, Setup, State, check, learning};

/// Is shown each step once it is whole. It only watches: it can neither play games nor change the state.
pub trait Observer {
    fn observe(&mut self, tuner: &Tuner, events: &[Event]) -> Result<()>;
}

pub struct Tuner {
    setup: Setup,
    state: State,
    laboratory: Option<Box<dyn Laboratory>>,
}

/// argmin only counts the generations. Its costs stay unset: under noise, the lowest ever seen is only the luckiest.
type Iterations = IterState<(), (), (), (), (), f64>;

impl Tuner {
    /// Only a run that discovers terms has a laboratory.
    pub fn new(setup: Setup, state: State, laboratory: Option<Box<dyn Laboratory>>) -> Self {
        Self { setup, state, laboratory }
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    /// Runs generations until the whole run has `last` of them.
    pub fn search(&mut self, last: u64, runner: &mut (impl GameSource + Observer)) -> Result<(), Halt> {
        self.step(runner, |setup, state, runner, _| check::measure_if_unknown(setup, state, runner))?;
        self.step(runner, |setup, state, _, _| Ok(climb_if_due(setup, state).into_iter().collect()))?;

        let mut iterations = Iterations::new().max_iters(last);
        iterations.iter = self.state.generation;
        let result = Executor::new(runner, self).configure(|_| iterations).ctrlc(false).run();
        result
            .map(drop)
            .map_err(|error| error.downcast().unwrap_or_else(|other| Error::failure(other.to_string()).into()))
    }

    /// The same for a run that learns a network.
    pub fn learn(&mut self, last: u64, runner: &mut (impl GameSource + Observer + SelfPlay)) -> Result<(), Halt> {
        self.step(runner, |setup, state, runner, _| check::measure_if_unknown(setup, state, runner))?;
        while self.state.generation < last {
            self.step(runner, |setup, state, runner, _| learning::check_if_due(setup, state, runner))?;
            self.step(runner, |_, state, runner, _| learning::generation(state, runner))?;
        }
        Ok(())
    }

    /// The most games that the final measurement would play now; none if there is nothing new to measure.
    pub fn final_games(&self) -> u64 {
        let games = FinalSize::of(&self.setup, &self.state).games(self.state.champions.start.evidence.games());
        if self.state.needs_final_measurement() { games } else { 0 }
    }

    /// The final measurement. If it `fills_the_time`, it adds evidence until the runner has no more games to give.
    pub fn finish(&mut self, runner: &mut (impl GameSource + Observer), fills_the_time: bool) -> Result<(), Halt> {
        if !self.state.needs_final_measurement() {
            return Ok(());
        }
        self.step(runner, |setup, state, runner, laboratory| {
            check::final_measurement(setup, state, runner, laboratory.as_deref(), fills_the_time)
        })
    }

    /// A step works on a draft, so one that is halted leaves the state as it was.
    fn step<R: Observer>(
        &mut self,
        runner: &mut R,
        step: impl FnOnce(&Setup, &mut State, &mut R, Option<&mut (dyn Laboratory + 'static)>) -> Result<Vec<Event>, Halt>,
    ) -> Result<(), Halt> {
        let mut draft = self.state.clone();
        let events = step(&self.setup, &mut draft, runner, self.laboratory.as_deref_mut())?;
        self.state = draft;
        if !events.is_empty() {
            runner.observe(self, &events)?;
        }
        Ok(())
    }
}

impl<R: GameSource + Observer> Solver<&mut R, Iterations> for &mut Tuner {
    fn name(&self) -> &str {
        self.setup.method.name()
    }

    fn next_iter(
        &mut self,
        problem: &mut Problem<&mut R>,
        iterations: Iterations,
    ) -> Result<(Iterations, Option<KV>), argmin::core::Error> {
        let runner = problem.problem.as_mut().expect("the executor keeps its problem");
        self.step(&mut **runner, |setup, state, runner, laboratory| generation(setup, state, runner, laboratory))?;
        Ok((iterations, None))
    }
}
