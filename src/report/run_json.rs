//! What `tune --json` and `log --json` print.

use base::parameter::Values;
use serde::Serialize;
use tuner::stats::Verdict;

use super::RunView;
use super::quotable::{QuotedEstimate, QuotedGain};

#[derive(Serialize)]
pub struct RunJson {
    run: String,
    best: String,
    state: String,
    objective: String,
    generations: u64,
    games: u64,
    drills: u64,
    seconds: f64,
    cpu_seconds: f64,
    verdict: Verdict,
    weights: Values,
    champion: Option<QuotedEstimate>,
    start: Option<QuotedEstimate>,
    over_start: Option<QuotedGain>,
    shipped: Option<Shipped>,
}

#[derive(Serialize)]
struct Shipped {
    name: String,
    estimate: QuotedEstimate,
    over_shipped: QuotedGain,
}

impl RunJson {
    pub fn of(view: &RunView) -> Self {
        let counters = view.history.counters;
        let quotable = view.quotable();
        Self {
            run: view.folder.path().display().to_string(),
            best: view.folder.best().display().to_string(),
            state: view.state().to_string(),
            objective: view.experiment.objective.to_string(),
            generations: view.history.generation,
            games: counters.games,
            drills: counters.drills,
            seconds: counters.seconds,
            cpu_seconds: counters.cpu_seconds,
            verdict: view.verdict_on_start(),
            weights: view.champion().map_or(view.experiment.start_values(), |champion| champion.weights.clone()),
            champion: quotable.as_ref().map(|known| known.champion.into()),
            start: quotable.as_ref().map(|known| known.start.into()),
            over_start: quotable.as_ref().and_then(|known| known.over_start).map(Into::into),
            shipped: quotable.and_then(|known| known.shipped).map(|shipped| Shipped {
                name: shipped.name,
                estimate: shipped.estimate.into(),
                over_shipped: shipped.over_shipped.into(),
            }),
        }
    }
}
