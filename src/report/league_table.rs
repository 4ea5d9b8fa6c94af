//! A comparison in words and as a table.

use std::collections::{BTreeSet, HashSet};

use base::units::{counted, readable, rough_duration, some_of};
use engine::game::tile_value;
use tuner::Tally;
use tuner::stats::{MIN_GAMES, Verdict};

use super::{Table, figures};
use crate::arena::league::{League, Likeness, Pair};

/// The highest mean first. `beats` lists the places that a player was shown to be stronger than.
pub fn table(league: &League) -> Table {
    let ranks = Tally::telling_ranks(league.sides.iter().map(|side| &side.tally), 4);
    let head = ["", "player", "games", &league.objective.label(), "95% interval"].map(str::to_owned).into_iter();
    let head = head.chain(ranks.clone().map(|rank| tile_value(rank).to_string()));
    let has_forfeits = league.sides.iter().any(|side| side.forfeits.games() > 0);
    let last_titles = ["moves", "time a move"].into_iter().chain(has_forfeits.then_some("forfeits")).chain(["beats"]);
    let mut table = Table { names: 2, ..Table::new(head.chain(last_titles.map(str::to_owned))) };
    let ranking = league.ranking();
    for &index in &ranking {
        let side = &league.sides[index];
        let estimate = side.tally.estimate(league.objective);
        let beaten: BTreeSet<usize> = league.beaten_by(index).into_iter().map(|loser| league.place(loser)).collect();
        let beaten = Vec::from_iter(beaten);
        let first = [
            league.place(index).to_string(),
            side.name.clone(),
            readable(estimate.games as f64),
            readable(estimate.mean),
            estimate.range(),
        ];
        let rates = ranks.clone().map(|rank| figures::rate(&side.tally, rank));
        let moves = [readable(side.tally.moves.mean), rough_duration(side.cost.seconds_a_move())];
        // An outside program tells only its score.
        let known =
            |figure| if matches!(side.player.player, players::Player::Command(_)) { "-".to_owned() } else { figure };
        let forfeits = has_forfeits.then(|| readable(side.forfeits.games() as f64));
        table.row(first.into_iter().chain(rates.chain(moves).map(known)).chain(forfeits).chain([places(&beaten)]));
    }
    table
}

/// `2,5-9`. A long list keeps its last ranges, and says how many places it leaves out.
fn places(places: &[usize]) -> String {
    const MOST_RANGES: usize = 4;
    let ranges: Vec<&[usize]> = places.chunk_by(|a, b| a + 1 == *b).collect();
    let (hidden, shown) = ranges.split_at(ranges.len().saturating_sub(MOST_RANGES));
    let text = |range: &&[usize]| match range {
        [first, _, .., last] => format!("{first}-{last}"),
        _ => range.iter().map(usize::to_string).collect::<Vec<_>>().join(","),
    };
    let shown = shown.iter().map(text).collect::<Vec<_>>().join(",");
    if hidden.is_empty() { shown } else { format!("{shown} and {} more", hidden.concat().len()) }
}

pub const FORFEITS: &str = "Forfeits, which count with their score so far";

/// A name and a sentence for each player and cause, in the table's order.
pub fn forfeits(league: &League) -> Vec<(&str, String)> {
    let sides = league.ranking().into_iter().map(|index| &league.sides[index]);
    sides.flat_map(|side| side.forfeits.by_cause().map(|forfeited| (&*side.name, forfeited.to_string()))).collect()
}

pub const IDENTICAL: &str = "Identical hand-ins";

pub fn identical(league: &League) -> Vec<(&str, String)> {
    league
        .identical_hand_ins()
        .into_iter()
        .map(|names| (names[0], format!("the same as {}", names[1..].join(", "))))
        .collect()
}

pub fn left_out(league: &League) -> Vec<(&str, String)> {
    league.left_out.iter().map(|entry| (&*entry.name, entry.reason.headline())).collect()
}

fn sentence(league: &League, pair: &Pair) -> String {
    let a = &league.sides[pair.a].name;
    let b = &league.sides[pair.b].name;
    let games = counted(pair.games, "game");
    let relation = match pair.gain.verdict() {
        Verdict::Stronger => "is stronger than",
        Verdict::Weaker => "is weaker than",
        Verdict::Undecided => "is within noise of",
    };
    match (pair.likeness, pair.gain.text(league.sides[pair.b].mean())) {
        (Likeness::SamePlayer, _) => {
            format!("{a} and {b} are identical: the same player, budget and weights. There is nothing to measure.")
        }
        (Likeness::SameGames, _) => format!("{a} and {b} had identical results in all {games} that both played."),
        (Likeness::Different, Some(gain)) => {
            format!("{b} {relation} {a}: {} {gain}, after {games} a side.", league.objective.label())
        }
        (Likeness::Different, None) if pair.games < MIN_GAMES => too_few(pair.games),
        (Likeness::Different, None) => format!("There is no verdict: the results of {a} and of {b} never varied."),
    }
}

fn too_few(games: u64) -> String {
    format!("There is no verdict from {} a side: an interval takes {MIN_GAMES}.", counted(games, "game"))
}

/// For two players one sentence; for more, who leads, and which of them are identical.
pub fn verdict(league: &League) -> String {
    if let [pair] = &league.pairs[..] {
        return sentence(league, pair);
    }
    let identical = || league.pairs.iter().filter(|pair| pair.likeness != Likeness::Different);
    let copies: HashSet<usize> = identical().map(|pair| pair.b).collect();
    // Of several identical sides, each is set beside the first only.
    let with_the_first = identical().filter(|pair| !copies.contains(&pair.a));
    let mut sentences: Vec<String> = with_the_first.map(|pair| sentence(league, pair)).collect();
    if !league.is_one_player() {
        sentences.insert(0, leader(league));
    }
    sentences.join("\n")
}

/// Who leads, and whom it was not shown to beat.
fn leader(league: &League) -> String {
    if league.games() < MIN_GAMES {
        return too_few(league.games());
    }
    let ranking = league.ranking();
    let beaten = league.beaten_by(ranking[0]);
    let unbeaten = ranking[1..].iter().filter(|other| !beaten.contains(other));
    let rivals: Vec<&str> = unbeaten.map(|&other| &*league.sides[other].name).collect();
    let claim = if rivals.is_empty() {
        "is stronger than all the others".to_owned()
    } else {
        format!("has the highest mean, but was not shown to beat {}", some_of(&rivals))
    };
    let name = &league.sides[ranking[0]].name;
    let pairs = league.pairs.len();
    format!("{name} {claim}. The verdicts are corrected for {pairs} comparisons: all hold together at 95%.")
}
