//! Going from one rung of the ladder to the next.

use base::error::Result;
use base::units::counted;
use tuner::Positions;
use tuner::optimizer::{AnyOptimizer, Effort};
use tuner::stats::Summary;

use super::session::Session;
use crate::experiment::Rung;

impl Session {
    /// `None` at the top, where the experiment's own budget is played.
    pub fn rung(&self) -> Option<Rung> {
        self.experiment.rungs().get(self.live.climbed).copied()
    }

    /// Checks play the experiment's own budget, so only work that was as dear pays for them.
    pub fn work_at_the_top(&self) -> u64 {
        if self.rung().is_some() { 0 } else { self.live.work }
    }

    pub fn introduce_ladder(&mut self, is_new: bool) -> Result<()> {
        let Some(rung) = self.rung().filter(|_| is_new) else { return Ok(()) };
        let switch = if self.experiment.ladder.is_none() { " (`ladder = []` under [search] skips this)" } else { "" };
        self.note(format!("the run begins with {} at {}{switch}", counted(rung.generations, "generation"), rung.budget))
    }

    pub fn climb_if_due(&mut self) -> Result<()> {
        let is_due =
            self.experiment.end_of_rung(self.live.climbed).is_some_and(|end| self.live.progress.generation >= end);
        let Some(finished) = self.rung().filter(|_| is_due) else { return Ok(()) };
        let (experiment, live) = (&self.experiment, &mut self.live);
        let starts = experiment.tuned.keys().zip(experiment.start_point()).enumerate();
        let unlearned: Vec<(usize, f64)> = starts
            .filter(|(_, (name, _))| experiment.why_idle(name, Some(finished.budget)).is_some())
            .map(|(index, (_, start))| (index, start))
            .collect();
        if let AnyOptimizer::CmaEs(optimizer) = &mut live.optimizer {
            optimizer.carry_over(&unlearned);
        }
        live.progress.effort = Effort::new(experiment.tuned.len(), experiment.population, experiment.games);
        (live.climbed, live.work, live.checked_at) = (live.climbed + 1, 0, 0);
        (live.positions, live.scouted) = (Positions::default(), Summary::default());
        let next = self.rung().map_or(self.experiment.subject.to_string(), |rung| rung.budget.to_string());
        self.note(format!("the rung at {} is finished, and the run goes on with {next}", finished.budget))?;
        self.settle()
    }
}
