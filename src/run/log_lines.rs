//! The tuner's events as lines of the log, and as sentences.

use base::error::Error;
use base::units::{counted, significant};
use engine::game::Board;
use players::Key;
use tuner::optimizer::Recovery;
use tuner::stats::{Gain, Summary};
use tuner::{Fault, GenerationSummary, MoveTimes, Objective, Record, Round, Setup, State, Tally};

use crate::experiment::Experiment;
use crate::folder::event::{Candidate, Champion, Evidence, Generation, Learned, Shipped, TermWorth, as_weights};
use crate::folder::{Counters, Folder};
use crate::player;

pub fn generation(number: u64, summary: &GenerationSummary, experiment: &Experiment, counters: Counters) -> Generation {
    let log_spreads: Summary = summary.spread.iter().map(|&spread| libm::log(spread)).collect();
    let spreads = experiment.tuned().keys().zip(&summary.spread);
    let candidate = |(weights, result): &(_, Summary)| Candidate {
        weights: Clone::clone(weights),
        result: significant(result.mean, 7),
    };
    Generation {
        generation: number,
        counters,
        rung: summary.rung.map(|rung| experiment.rungs()[rung].budget.to_string()),
        drilled: summary.drills,
        games_each: summary.candidates[0].1.count,
        mean: summary.results.mean,
        standard_error: summary.results.variance_of_mean().sqrt(),
        step_size: libm::exp(log_spreads.mean),
        estimate: summary.estimate.clone(),
        spread: spreads.map(|(name, &spread)| (name.as_str(), significant(spread, 3))).collect(),
        candidates: summary.candidates.iter().map(candidate).collect(),
        learned: None,
    }
}

/// A generation in which no whole game ended repeats the `last_mean`.
pub fn lesson(number: u64, scores: Summary, last_mean: f64, learned: Learned, counters: Counters) -> Generation {
    Generation {
        generation: number,
        counters,
        rung: None,
        drilled: None,
        games_each: scores.count,
        mean: if scores.count > 0 { scores.mean } else { last_mean },
        standard_error: scores.variance_of_mean().sqrt(),
        step_size: 0.0,
        estimate: Default::default(),
        spread: Default::default(),
        candidates: Vec::new(),
        learned: Some(learned),
    }
}

/// `shipped` is the name and the games of the shipped weights, if they played.
pub fn champion(
    state: &State,
    setup: &Setup,
    is_final: bool,
    shipped: Option<(&str, &Tally)>,
    counters: Counters,
) -> Champion {
    let objective = setup.objective;
    let champions = state.published();
    let champion = champions.champion();
    let evidence =
        |record: &Record| Evidence { estimate: record.evidence.estimate(objective), tally: record.evidence.clone() };
    let gain_over = |other: &Tally| Gain::of(&champion.evidence.objective, &other.objective, objective, 0.05);
    Champion {
        generation: state.generation,
        counters,
        closing: is_final,
        from_generation: champion.generation,
        weights: as_weights(setup.contender(champion)),
        evidence: evidence(champion),
        start: evidence(&champions.start),
        over_start: champions.winner.as_ref().map(|_| gain_over(&champions.start.evidence)),
        shipped: shipped.map(|(name, games)| Shipped {
            name: name.to_owned(),
            estimate: games.estimate(objective),
            over_shipped: gain_over(games),
        }),
        mean_move_ms: MoveTimes::default(),
        terms: Vec::new(),
        ignores_seeds: false,
    }
}

/// `without` has the champion's scores without each term. One that had too few games is left out.
pub fn worths(champion: &Tally, without: &[(String, Summary)]) -> Vec<TermWorth> {
    let worth = |(term, scores): &(String, Summary)| TermWorth {
        term: term.clone(),
        games: scores.count,
        worth: Gain::of(&champion.score, scores, Objective::MeanScore, 0.05),
    };
    without.iter().map(worth).filter(|term| term.worth.gain_ci95.is_some()).collect()
}

pub fn round(round: &Round) -> String {
    let listed = |verb: &str, terms: &[String]| {
        let names: Vec<&str> = terms.iter().map(|key| Key::parse(key).own().unwrap_or(key)).collect();
        (!names.is_empty()).then(|| format!("{verb} {}", names.join(", ")))
    };
    let added = listed("added", &round.added).unwrap_or("added none".to_owned());
    let dropped = listed("dropped", &round.dropped).map(|dropped| format!("; {dropped}")).unwrap_or_default();
    let undone = if round.was_taken_back { "; a change that played worse was taken back" } else { "" };
    format!("of {}, {} played: {added}{dropped}{undone}", counted(round.proposed as u64, "new term"), round.screened)
}

pub const IGNORES_SEEDS: &str = "the program seems to ignore `seeds`: with the same weights, other seeds gave the very \
    same scores, so luck cannot be told from strength; seed each game's random numbers with its own seed from `seeds`";

/// A check of a program that ignores its seeds.
pub fn without_evidence(check: Champion, objective: Objective) -> Champion {
    let none = Evidence { estimate: Tally::default().estimate(objective), tally: Tally::default() };
    Champion { evidence: none.clone(), start: none, over_start: None, ignores_seeds: true, ..check }
}

pub fn recovery(recovery: Recovery) -> &'static str {
    match recovery {
        Recovery::Widened => "every candidate had the same result, so the search widens until they differ",
        Recovery::Restarted => {
            "the search has converged, so it starts again from its estimate with the first step size"
        }
    }
}

pub fn effort(population: u64, games: u64, drills: Option<u64>) -> String {
    let drills = drills.map(|drills| format!(", played as {drills} drills")).unwrap_or_default();
    format!("progress is within the noise: now {population} candidates of {games} games each{drills}")
}

pub fn climb(finished: usize, experiment: &Experiment) -> String {
    let rungs = experiment.rungs();
    let next = rungs.get(finished + 1).map_or(experiment.player.to_string(), |rung| rung.budget.to_string());
    format!("the rung at {} is finished, and the run goes on with {next}", rungs[finished].budget)
}

/// With the line and the board.
pub fn fault(fault: &Fault, experiment: &Experiment, folder: &Folder) -> Error {
    let side = super::plan::side(experiment, folder, &fault.contender, None);
    side.map_or_else(|error| error, |side| player::fault(&side, Board::from_cells(&fault.position.0)))
}

pub fn leap(parameter: &str, from: f64, to: f64) -> String {
    let name = Key::parse(parameter).own().unwrap_or(parameter);
    let [from, to] = [from, to].map(|value| significant(value, 3));
    format!("{name} plays clearly better at {to} than at {from}, so the search goes on from there")
}
