//! A review in words, for the terminal and for the replay.

use base::units::{counted, readable};
use tuner::Forfeit;
use tuner::stats::range_text;

use super::Table;
use crate::analysis::review::{Blunder, Cause, Danger, Deaths, Ending, HORIZON, Review, Risk, Verdict, WorstTile};

fn number(number: usize) -> String {
    readable(number as f64)
}

/// In whole percentage points.
fn points(share: f64) -> String {
    ((100.0 * share).round() + 0.0).to_string()
}

pub fn chance(deaths: Deaths) -> String {
    format!("{}%", points(deaths.chance()))
}

fn interval(risk: Risk) -> String {
    range_text(risk.ci95.map(|end| 100.0 * end), |end| points(end / 100.0), "")
}

pub fn risk(risk: Risk) -> String {
    format!("{} percentage points (95%: {})", points(risk.value), interval(risk))
}

pub fn headline(review: &Review) -> String {
    match &review.verdict {
        Verdict::Stopped => "The game was stopped before its end".to_owned(),
        Verdict::Forfeited(cause) => forfeit(*cause),
        Verdict::RulesBroken(at) => format!("No verdict, as move {} did not do what the rules say", number(*at)),
        Verdict::Lost(Ending { blunder: Some(at), .. }) => format!("Lost by a blunder at move {}", number(*at)),
        Verdict::Lost(Ending { cause: Cause::SmallMistakes, .. }) => "Lost by small mistakes".to_owned(),
        Verdict::Lost(_) => "Lost by bad luck".to_owned(),
    }
}

pub fn forfeit(forfeit: Forfeit) -> String {
    format!("Forfeit by {} ({forfeit})", forfeit.cause.name())
}

pub fn blunder(blunder: &Blunder) -> String {
    format!(
        "Move {} went {}, where the chance of dying within {HORIZON} moves was {}; {} had {}. That is a risk of {}.",
        number(blunder.turn.number),
        blunder.turn.played,
        chance(blunder.after_played),
        blunder.better,
        chance(blunder.after_better),
        risk(blunder.risk)
    )
}

/// The evidence for the headline, a sentence each.
pub fn reasons(review: &Review) -> Vec<String> {
    let Some(ending) = review.ending() else { return Vec::new() };
    let end = review.danger.last().map_or(0, |last| last.moves);
    let mut reasons = match review.blunders.iter().find(|blunder| Some(blunder.turn.number) == ending.blunder) {
        Some(fatal) => return vec![blunder(fatal), never_safe_again(end - fatal.turn.number)],
        None if ending.since.moves == end => Vec::new(),
        None => vec![danger_at(ending.since, end), moves_since(ending.moves_risk)],
    };
    reasons.extend(ending.worst_tile.as_ref().map(worst_tile));
    reasons
}

pub fn worst_tile(tile: &WorstTile) -> String {
    let [before, after] = [tile.before, tile.after].map(chance);
    format!("The worst new tile came after move {}, and took the chance from {before} to {after}.", number(tile.number))
}

fn never_safe_again(moves: usize) -> String {
    match moves {
        0 => "It was the last move.".to_owned(),
        _ => format!("The board was never safe again, and the game ended {} later.", counted(moves as u64, "move")),
    }
}

pub fn danger_at(since: Danger, end: usize) -> String {
    format!(
        "After move {}, {} before the end, the chance of dying within {HORIZON} moves was {}.",
        number(since.moves),
        counted((end - since.moves) as u64, "move"),
        chance(since.deaths)
    )
}

fn moves_since(together: Risk) -> String {
    // With no move to measure, the interval has no width.
    if together.ci95[0] == together.ci95[1] {
        return "From there the judge would have made the same moves.".to_owned();
    }
    format!("No blunder followed. Against the judge's, the moves played had a risk of {} in all.", risk(together))
}

/// A warning, where the judge is weaker than the player.
pub fn caveat(review: &Review) -> Option<String> {
    weak_judge(review).map(|warning| warning + " Name a stronger --judge.")
}

pub fn weak_judge(review: &Review) -> Option<String> {
    review.judge_is_outlived().map(|deaths| {
        format!(
            "The judge would have died about {deaths:.0} times in positions that this player lived through. So the \
             danger is overstated, and a blunder may be a move that only the judge cannot follow up."
        )
    })
}

pub fn blunders_heading(review: &Review) -> String {
    match review.blunders.len() {
        0 => "No blunder was found".to_owned(),
        found => counted(found as u64, "blunder"),
    }
}

/// The worst first.
pub fn by_risk(review: &Review) -> Vec<&Blunder> {
    let mut blunders: Vec<&Blunder> = review.blunders.iter().collect();
    blunders.sort_by(|a, b| b.risk.value.total_cmp(&a.risk.value));
    blunders
}

pub fn blunder_table(blunders: &[&Blunder]) -> Table {
    let mut table = Table { names: 0, ..Table::new(["move", "played", "better", "risk", "95%"]) };
    for blunder in blunders {
        table.row([
            number(blunder.turn.number),
            format!("{} {:>4}", blunder.turn.played, chance(blunder.after_played)),
            format!("{} {:>4}", blunder.better, chance(blunder.after_better)),
            points(blunder.risk.value),
            interval(blunder.risk),
        ]);
    }
    table
}

pub fn table_note() -> String {
    format!(
        "Beside a move is the judge's chance of dying within {HORIZON} moves after it. The risk is their difference."
    )
}
