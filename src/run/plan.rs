//! A run that is ready to start.

use std::time::{Duration, SystemTime};

use base::error::{Error, Result};
use base::parameter::Values;
use engine::player::HEURISTIC_PREFIX;

use crate::arena::program::Programs;
use crate::arena::{Arena, Threads, Watcher};
use crate::experiment::{Experiment, Stop, Subject};
use crate::files::Folder;
use crate::player::Choice;

/// A request that has been checked. Nothing is written until it runs.
pub struct Plan {
    pub folder: Folder,
    pub experiment: Experiment,
    pub deadline: Option<SystemTime>,
    /// What `--from` did, and what looks like a slip.
    pub notes: Vec<String>,
}

impl Plan {
    /// `cluster` if there is one, and else what plays this experiment's games on this machine.
    pub fn arena(&self, threads: usize, cluster: Option<Box<dyn Arena>>) -> Result<Box<dyn Arena>> {
        match (&self.experiment.subject, cluster) {
            (Subject::BuiltIn(_), Some(cluster)) => Ok(cluster),
            (Subject::BuiltIn(_), None) => Ok(Box::new(Threads::new(threads)?)),
            (Subject::Program(program), None) => Ok(Box::new(Programs::new(program.clone(), threads)?)),
            (Subject::Program(_), Some(_)) => Err(Error::input("a cluster plays only the built-in players")
                .help("tune an outside program without --cluster")),
        }
    }

    /// Refuses a heuristic that cannot be played, and warns of a slow one.
    pub(super) fn check_heuristic(&self, watcher: &mut dyn Watcher) -> Result<()> {
        if let Subject::BuiltIn(spec) = &self.experiment.subject {
            let warning = crate::heuristic::check(&spec.with(&self.experiment.start_values()))?;
            warning.iter().for_each(|warning| watcher.warn(warning));
        }
        Ok(())
    }

    /// The weights that this player would use if it were given none, with their name.
    pub(super) fn shipped_weights(&self) -> Option<(String, Values)> {
        let Subject::BuiltIn(spec) = &self.experiment.subject else { return None };
        let player =
            Choice { kind: Some(spec.kind), budget: spec.budget, settings: spec.settings.clone(), ..Choice::default() };
        let chosen = player.resolve().ok()?;
        let mut values = chosen.spec.values();
        for function in spec.heuristic.iter().flat_map(|heuristic| &heuristic.functions) {
            values.set(&format!("{HEURISTIC_PREFIX}{function}"), 0.0);
        }
        Some((chosen.source?, values))
    }

    /// The stop that counts the whole run. A deadline becomes the working time that it leaves room for.
    pub(super) fn stop(&self, worked: f64) -> Stop {
        let Some(deadline) = self.deadline else { return self.experiment.stop };
        let left = deadline.duration_since(SystemTime::now()).unwrap_or_default().as_secs_f64();
        Stop { after: Some(Duration::from_secs((worked + left).round().max(1.0) as u64)), generations: None }
    }
}
