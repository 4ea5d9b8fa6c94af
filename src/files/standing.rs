//! The champion and the start, with what is known of each.

use base::parameter::Values;
use base::units::significant;
use serde::{Deserialize, Serialize};
use tuner::stats::{Estimate, Summary};
use tuner::{Objective, Tally};

use crate::experiment::{Experiment, Subject};
use crate::files::document::{literal, quoted};
use crate::files::weights_file;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Record {
    pub weights: Values,
    /// The generation whose estimate these weights were; 0 for the start.
    pub generation: u64,
    /// The games that decide who is champion.
    pub choosing: Summary,
    /// Other games, which decide nothing. Only these are ever quoted.
    pub evidence: Tally,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Standing {
    pub start: Record,
    /// `None` while nothing has beaten the start.
    pub winner: Option<Record>,
    /// The choosing games of the optimiser's estimates at the last few checks, the oldest first.
    #[serde(default)]
    pub trail: Vec<Summary>,
}

impl Record {
    pub fn new(weights: Values, generation: u64) -> Self {
        Self { weights, generation, choosing: Summary::default(), evidence: Tally::default() }
    }
}

impl Standing {
    pub fn new(start: Record) -> Self {
        Self { start, winner: None, trail: Vec::new() }
    }

    pub fn champion(&self) -> &Record {
        self.winner.as_ref().unwrap_or(&self.start)
    }

    pub fn forget_games(&mut self) {
        self.trail.clear();
        for record in std::iter::once(&mut self.start).chain(&mut self.winner) {
            *record = Record::new(record.weights.clone(), record.generation);
        }
    }

    /// The champion's weights file.
    pub fn to_toml(&self, experiment: &Experiment, engine: &str) -> String {
        let Record { weights, evidence, .. } = self.champion();
        let own_weights = match &experiment.subject {
            Subject::BuiltIn(spec) => spec.with(weights).weights,
            Subject::Program(_) => weights.clone(),
        };
        let mut text = weights_file::write(&own_weights, &experiment.player_lines(weights));
        let number = |value: f64| literal(if value.abs() >= 1e3 { value.round() } else { significant(value, 4) });
        let lines = |estimate: Estimate, mean: &str, interval: &str| {
            let ends = estimate.ci95.unwrap_or_default().map(number).join(", ");
            format!("{mean} = {}\n{interval} = [{ends}]\n", number(estimate.mean))
        };
        if evidence.mean_score().ci95.is_some() && evidence.estimate(experiment.objective).ci95.is_some() {
            text += &format!("\n[evidence]\ngames = {}\n", evidence.games());
            text += &lines(evidence.mean_score(), "mean_score", "score_ci95");
            if experiment.objective != Objective::MeanScore {
                text += &format!("objective = \"{}\"\n", experiment.objective);
                text += &lines(evidence.estimate(experiment.objective), "objective_mean", "objective_ci95");
            }
            text += &format!("engine = {}\n", quoted(engine));
        }
        text
    }
}
