//! A comparison in words and as a table.

use base::units::{counted, readable, rough_duration};
use engine::game::tile_value;
use tuner::Tally;
use tuner::stats::Verdict;

use super::Table;
use crate::arena::league::{League, Pair};

pub fn percent(rate: f64) -> String {
    format!("{:.1}%", 100.0 * rate)
}

/// The strongest first. `beats` lists the places that a player was shown to be stronger than.
pub fn table(league: &League) -> Table {
    let ranks = Tally::telling_ranks(league.sides.iter().map(|side| &side.tally), 4);
    let head = ["", "player", "games", &league.objective.label(), "95% interval"].map(str::to_owned).into_iter();
    let head = head.chain(ranks.clone().map(|rank| tile_value(rank).to_string()));
    let mut table = Table { names: 2, ..Table::new(head.chain(["moves", "time a move", "beats"].map(str::to_owned))) };
    let ranking = league.ranking();
    for (place, &index) in ranking.iter().enumerate() {
        let (side, estimate) = (&league.sides[index], league.sides[index].tally.estimate(league.objective));
        let beaten: Vec<usize> = (1..=ranking.len()).filter(|&other| league.beats(index, ranking[other - 1])).collect();
        let beats = match beaten[..] {
            [first, _, .., last] if last - first + 1 == beaten.len() => format!("{first}-{last}"),
            _ => beaten.iter().map(usize::to_string).collect::<Vec<_>>().join(","),
        };
        let first = [
            (place + 1).to_string(),
            side.name.clone(),
            readable(estimate.games as f64),
            readable(estimate.mean),
            estimate.range(),
        ];
        let rates = ranks.clone().map(|rank| percent(side.tally.rate(rank).rate));
        let last = [readable(side.tally.moves.mean), rough_duration(side.cost.seconds_a_move()), beats];
        table.row(first.into_iter().chain(rates).chain(last));
    }
    table
}

pub fn sentence(league: &League, pair: &Pair) -> String {
    let (a, b, games) = (&league.sides[pair.a].name, &league.sides[pair.b].name, counted(pair.games, "game"));
    let relation = match pair.gain.verdict() {
        Verdict::Stronger => "is stronger than",
        Verdict::Weaker => "is weaker than",
        Verdict::Undecided => "is within noise of",
    };
    format!("{b} {relation} {a}: {} {}, after {games} a side.", league.objective.label(), pair.gain)
}

/// For two players the sentence; for more, who leads and whom it was not shown to beat.
pub fn verdict(league: &League) -> String {
    if let [pair] = &league.pairs[..] {
        return sentence(league, pair);
    }
    let ranking = league.ranking();
    let rivals: Vec<&str> = ranking[1..]
        .iter()
        .filter(|&&other| !league.beats(ranking[0], other))
        .map(|&other| &*league.sides[other].name)
        .collect();
    let (leader, pairs) = (&league.sides[ranking[0]].name, league.pairs.len());
    let standing = if rivals.is_empty() {
        "is stronger than all the others".to_owned()
    } else {
        format!("leads, but is within noise of {}", rivals.join(", "))
    };
    format!("{leader} {standing}. The verdicts are corrected for {pairs} comparisons: all hold together at 95%.")
}
