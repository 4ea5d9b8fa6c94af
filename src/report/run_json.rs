//! What `tune --json` and `log --json` print.

use base::parameter::Values;
use base::rules::Rules;
use serde::Serialize;
use tuner::MoveTimes;
use tuner::stats::Verdict;

use super::RunView;
use super::own_agent::{OwnAgent, OwnAgentJson};
use super::quotable::{QuotedEstimate, QuotedGain};
use crate::folder::event::TermWorth;
use crate::player::network_file;
use crate::system::fs;

#[derive(Serialize)]
pub struct RunJson {
    run: String,
    best: String,
    state: String,
    objective: String,
    rules: Rules,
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
    mean_move_ms: MoveTimes,
    /// Of the champion's mean score, on a board that has been solved.
    #[serde(skip_serializing_if = "Option::is_none")]
    share_of_perfect: Option<f64>,
    /// Only if the heuristic stands in an agent. All other figures are the engine's.
    #[serde(skip_serializing_if = "Option::is_none")]
    agent: Option<OwnAgentJson>,
    /// Only after the final measurement of a run that discovers terms.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    terms: Vec<TermWorth>,
    /// Only if the run learns.
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    network: Option<Network>,
}

/// The champion's table file, as a weights file names it.
#[derive(Serialize)]
struct Network {
    file: String,
    checksum: String,
}

impl Network {
    fn of(view: &RunView) -> Option<Self> {
        let generation = view.experiment.tables_of(&view.published());
        let file = fs::absolute(view.folder.network(generation?)).ok()?;
        let recorded = view.folder.recorded_checksum(&view.experiment, generation?);
        let checksum = recorded.or_else(|| network_file::checksum(&file).ok())?;
        Some(Self { file: file.to_string_lossy().into_owned(), checksum: format!("{checksum:08x}") })
    }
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
        let quotable = view.quotable_of_best();
        let weights = view.published_weights();
        Self {
            terms: view.champion().map(|champion| champion.terms.clone()).unwrap_or_default(),
            agent: OwnAgent::of(view).map(|agent| agent.json()),
            moves: view.moves_learned(),
            network: Network::of(view),
            run: view.folder.path().display().to_string(),
            best: view.folder.best().display().to_string(),
            state: view.state().to_string(),
            objective: view.experiment.objective.to_string(),
            rules: view.experiment.player.rules(),
            share_of_perfect: view.against_perfect().map(|(perfect, score)| score.mean / perfect),
            generations: view.history.generation,
            games: counters.games,
            drills: counters.drills,
            seconds: counters.seconds,
            cpu_seconds: counters.cpu_seconds,
            verdict: view.verdict_on_start(),
            weights,
            champion: quotable.as_ref().map(|known| known.champion.into()),
            start: quotable.as_ref().map(|known| known.start.into()),
            over_start: quotable.as_ref().and_then(|known| known.over_start).map(Into::into),
            mean_move_ms: quotable.as_ref().map(|known| known.mean_move_ms).unwrap_or_default(),
            shipped: quotable.and_then(|known| known.shipped).map(|shipped| Shipped {
                name: shipped.name,
                estimate: shipped.estimate.into(),
                over_shipped: shipped.over_shipped.into(),
            }),
        }
    }
}
