//! What `solve` and `eval --exact` print. Their figures are exact, so they have no intervals.

use std::collections::BTreeMap;
use std::path::PathBuf;

use base::rules::Rules;
use base::units::readable;
use engine::game::{Rank, tile_value};
use players::Chosen;
use serde::Serialize;
use solver::perfect::{Prospect, Solution};

use super::{exact_text, json};
use crate::analysis::exact::ExactMean;

/// A rarer tile would show as 0.00%.
const RARE: f64 = 0.000_05;

#[derive(Serialize)]
struct ProspectJson {
    rules: Rules,
    mean_score: f64,
    mean_moves: f64,
    states: u64,
    tile_rates: BTreeMap<u32, f64>,
}

impl ProspectJson {
    fn of(rules: Rules, prospect: &Prospect, states: u64) -> Self {
        let tile_rates = json::ranks(rules).map(|rank| (tile_value(rank), prospect.chance_of(rank))).collect();
        Self { rules, mean_score: prospect.score, mean_moves: prospect.moves, states, tile_rates }
    }
}

pub fn solution_json(rules: Rules, solution: &Solution, file: Option<PathBuf>) -> String {
    #[derive(Serialize)]
    struct Solved {
        #[serde(flatten)]
        prospect: ProspectJson,
        file: Option<PathBuf>,
    }
    json::text(&Solved { prospect: ProspectJson::of(rules, solution.prospect(), solution.states()), file })
}

pub fn exact_json(chosen: &Chosen, exact: &ExactMean, stop_at: Option<Rank>) -> String {
    #[derive(Serialize)]
    struct Exact<'a> {
        player: String,
        weights: Option<&'a str>,
        #[serde(flatten)]
        prospect: ProspectJson,
        perfect_score: Option<f64>,
        share_of_perfect: Option<f64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        success_rate: Option<f64>,
    }
    json::text(&Exact {
        player: chosen.player.to_string(),
        weights: chosen.source.as_deref(),
        prospect: ProspectJson::of(chosen.player.rules(), &exact.prospect, exact.states),
        perfect_score: exact.perfect,
        share_of_perfect: exact.share_of_perfect(),
        success_rate: stop_at.map(|rank| exact.prospect.chance_of(rank)),
    })
}

pub fn solution_text(rules: Rules, solution: &Solution) -> String {
    let states = readable(solution.states() as f64);
    let heading = format!("Perfect play on {rules}, which has {states} positions, mirror images counted once:");
    [heading, mean_score(solution.prospect())]
        .into_iter()
        .chain(moves_and_tiles(rules, solution.prospect()))
        .collect::<Vec<_>>()
        .join("\n")
}

pub fn exact_text(rules: Rules, exact: &ExactMean, stop_at: Option<Rank>) -> String {
    let mut lines = vec![format!("{}, exactly", mean_score(&exact.prospect))];
    if let Some((share, perfect)) = exact.share_of_perfect().zip(exact.perfect) {
        lines.push(format!("Of perfect     {:.2}% (perfect play has {})", 100.0 * share, points(perfect)));
    }
    lines.extend(moves_and_tiles(rules, &exact.prospect));
    lines.extend(stop_at.map(|rank| format!("Success        {}", exact_text::chance(exact.prospect.chance_of(rank)))));
    lines.push(format!("Positions      {}, each weighed by its chance", readable(exact.states as f64)));
    lines.join("\n")
}

/// To eight digits, with the thousands separated.
fn points(points: f64) -> String {
    let decimals = 7 - points.max(1.0).log10() as usize;
    let text = format!("{points:.decimals$}");
    let (whole, fraction) = text.split_once('.').unwrap_or((&text, "0"));
    format!("{}.{fraction}", readable(whole.parse().unwrap_or(points)))
}

fn mean_score(prospect: &Prospect) -> String {
    format!("Mean score     {}", points(prospect.score))
}

fn moves_and_tiles(rules: Rules, prospect: &Prospect) -> Vec<String> {
    let top = json::ranks(rules).rfind(|&rank| prospect.chance_of(rank) >= RARE).unwrap_or(1);
    let telling = (top.saturating_sub(4).max(1)..=top).filter(|&rank| prospect.chance_of(rank + 1) < 1.0 - RARE);
    let reached =
        |rank| format!("Reached {:<6} {:>7}", tile_value(rank), format!("{:.2}%", 100.0 * prospect.chance_of(rank)));
    [format!("Mean moves     {}", readable(prospect.moves))].into_iter().chain(telling.map(reached)).collect()
}
