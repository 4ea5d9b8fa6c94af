//! The tuner: a setup, a state, and whole steps from one state to the next. argmin's `Executor` drives the generations.

use argmin::core::{Executor, IterState, KV, Problem, Solver, State as _};
use base::error::{Error, Result};

use crate::generation::{climb_if_due, generation};
use crate::{Event, GameSource, Halt, Method, Setup, State, check, learning};

/// Is shown each step once it is whole. It only watches: it can neither play games nor change the state.
pub trait Observer {
    fn observe(&mut self, tuner: &Tuner, events: &[Event]) -> Result<()>;
}

pub struct Tuner {
    setup: Setup,
    state: State,
}

/// A change of state that needs games.
type Step = fn(&Setup, &mut State, &mut dyn GameSource) -> Result<Vec<Event>, Halt>;

/// argmin only counts the generations. Its costs stay unset: under noise, the lowest ever seen is only the luckiest.
type Iterations = IterState<(), (), (), (), (), f64>;

impl Tuner {
    pub fn new(setup: Setup, state: State) -> Self {
        Self { setup, state }
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    /// Runs generations until the whole run has `last` of them.
    pub fn search(&mut self, last: u64, runner: &mut (impl GameSource + Observer)) -> Result<(), Halt> {
        self.step(check::measure_if_unknown, runner)?;
        self.step(|setup, state, _| Ok(climb_if_due(setup, state).into_iter().collect()), runner)?;

        let mut iterations = Iterations::new().max_iters(last);
        iterations.iter = self.state.generation;
        let result = Executor::new(runner, self).configure(|_| iterations).ctrlc(false).run();
        result
            .map(drop)
            .map_err(|error| error.downcast().unwrap_or_else(|other| Error::failure(other.to_string()).into()))
    }

    /// The most games that the final measurement would play now; none if there is nothing new to measure.
    pub fn final_games(&self) -> u64 {
        let size = check::final_size(self.state.work_at_the_top(&self.setup));
        let games = check::final_games(size, self.state.champions.winner.is_some());
        let ablation = if self.setup.discover { check::ablation_games(size) } else { 0 };
        if self.state.needs_final_measurement() { games + ablation } else { 0 }
    }

    /// The final measurement.
    pub fn finish(&mut self, runner: &mut (impl GameSource + Observer)) -> Result<(), Halt> {
        if self.state.needs_final_measurement() { self.step(check::final_measurement, runner) } else { Ok(()) }
    }

    /// A step works on a draft, so one that is halted leaves the state as it was.
    fn step(&mut self, step: Step, runner: &mut (impl GameSource + Observer)) -> Result<(), Halt> {
        let mut draft = self.state.clone();
        let events = step(&self.setup, &mut draft, runner)?;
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
        let runner = problem.problem.as_deref_mut().expect("the executor keeps its problem");
        match self.setup.method {
            Method::CmaEs | Method::Random => self.step(generation, runner)?,
            Method::Td => {
                self.step(learning::check_if_due, runner)?;
                self.step(learning::generation, runner)?;
            }
        }
        Ok((iterations, None))
    }
}
