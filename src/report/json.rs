//! What `eval`, `compare` and `ablate` print under `--json`. A figure that is not known is null.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use base::seed::Seed;
use engine::game::{Rank, Rules, USUAL_MAX_RANK};
use players::{Chosen, Player};
use serde::Serialize;
use tuner::Tally;
use tuner::stats::Verdict;

use super::league_table;
use crate::arena::forfeits::{Forfeited, Forfeits};
use crate::arena::league::{League, Likeness, Pair, Side};
use crate::arena::measure::{Assessment, Cost, Measurement, UncountedGame};
use crate::arena::stages::StageDeaths;

/// An interval, or two nulls.
pub(super) type Ends = [Option<f64>; 2];

pub(super) fn ends(interval: Option<[f64; 2]>) -> Ends {
    interval.map_or([None; 2], |ends| ends.map(Some))
}

/// Of the tiles that have a rate. A smaller board has the usual ones, so that a script finds its keys.
pub(super) fn ranks(rules: Rules) -> RangeInclusive<Rank> {
    1..=rules.size.top_rank().max(USUAL_MAX_RANK)
}

pub fn text(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every key is text or a whole number")
}

#[derive(Serialize)]
struct PlayerJson<'a> {
    player: String,
    weights: Option<String>,
    rules: Rules,
    games: u64,
    mean_score: Option<f64>,
    score_ci95: Ends,
    mean_moves: Option<f64>,
    tile_rates: BTreeMap<u32, Option<f64>>,
    tile_rates_ci95: BTreeMap<u32, Ends>,
    nodes_per_move: Option<f64>,
    mean_move_ms: Option<f64>,
    slowest_move_ms: Option<f64>,
    forfeits: Vec<&'a Forfeited>,
}

impl<'a> PlayerJson<'a> {
    fn new(player: &Chosen, tally: &Tally, cost: &Cost, forfeits: &'a Forfeits) -> Self {
        // An outside program tells only its score.
        let has_boards = !matches!(player.player, Player::Command(_));
        let known = |figure: f64| (tally.games() > 0 && has_boards).then_some(figure);
        let rates = || ranks(player.player.rules()).map(|rank| tally.rate(rank));
        Self {
            player: player.player.to_string(),
            weights: player.source.clone(),
            rules: player.player.rules(),
            games: tally.games(),
            mean_score: (tally.games() > 0).then_some(tally.score.mean),
            score_ci95: ends(tally.mean_score().ci95),
            mean_moves: known(tally.moves.mean),
            tile_rates: rates().map(|rate| (rate.tile, known(rate.rate))).collect(),
            tile_rates_ci95: rates().map(|rate| (rate.tile, ends(rate.ci95.filter(|_| has_boards)))).collect(),
            nodes_per_move: known(cost.nodes_a_move()),
            mean_move_ms: known(1e3 * cost.seconds_a_move()),
            slowest_move_ms: known(1e3 * cost.slowest_move_seconds),
            forfeits: forfeits.by_cause().collect(),
        }
    }

    fn of(side: &'a Side) -> Self {
        Self::new(&side.player, &side.tally, &side.cost, &side.forfeits)
    }
}

#[derive(Serialize)]
struct Eval<'a> {
    #[serde(flatten)]
    player: PlayerJson<'a>,
    seed: Seed,
    median_score: Option<f64>,
    seconds: f64,
    moves_per_second: Option<f64>,
    #[serde(flatten)]
    goal: Option<Goal>,
    stages: Vec<DeathRate>,
    unfinished: &'a [UncountedGame],
    ended_later: &'a [UncountedGame],
}

#[derive(Serialize)]
struct DeathRate {
    #[serde(flatten)]
    at: StageDeaths,
    death_rate: f64,
    death_rate_ci95: Ends,
}

#[derive(Serialize)]
struct Goal {
    stop_at: u32,
    success_rate: Option<f64>,
    success_ci95: Ends,
    mean_moves_to_tile: Option<f64>,
    moves_to_tile_ci95: Option<[f64; 2]>,
}

pub fn eval(assessment: &Assessment, measured: &Measurement) -> String {
    let known = |figure: f64| (measured.tally.games() > 0).then_some(figure);
    let goal = assessment.stop_at.map(|rank| {
        let success = measured.tally.rate(rank);
        let moves = measured.moves_to_goal();
        Goal {
            stop_at: success.tile,
            success_rate: known(success.rate),
            success_ci95: ends(success.ci95),
            mean_moves_to_tile: (moves.games > 0).then_some(moves.mean),
            moves_to_tile_ci95: moves.ci95,
        }
    });
    let death_rate = |at: StageDeaths| DeathRate { death_rate: at.rate(), death_rate_ci95: ends(at.ci95()), at };
    text(&Eval {
        player: PlayerJson::new(&assessment.player, &measured.tally, &measured.cost, &measured.forfeits),
        seed: assessment.seed,
        median_score: known(measured.median()),
        seconds: measured.seconds,
        moves_per_second: known(measured.moves_a_second()),
        goal,
        stages: measured.stages.deaths().into_iter().map(death_rate).collect(),
        unfinished: &measured.unfinished,
        ended_later: &measured.ended_later,
    })
}

#[derive(Serialize)]
struct Difference {
    verdict: Verdict,
    gain: Option<f64>,
    gain_ci95: Ends,
    games: u64,
    identical: bool,
}

impl Difference {
    fn of(pair: &Pair) -> Self {
        let gain = match pair.likeness {
            Likeness::SamePlayer => Some(0.0),
            _ => pair.gain.gain_ci95.map(|_| pair.gain.gain),
        };
        Self {
            verdict: pair.gain.verdict(),
            gain,
            gain_ci95: ends(pair.gain.gain_ci95),
            games: pair.games,
            identical: pair.likeness != Likeness::Different,
        }
    }
}

#[derive(Serialize)]
struct NamedPair<'a> {
    a: &'a str,
    b: &'a str,
    #[serde(flatten)]
    difference: Difference,
}

#[derive(Serialize)]
struct Compare<'a> {
    #[serde(flatten)]
    first_pair: NamedPair<'a>,
    objective: String,
    players: Vec<NamedPlayer<'a>>,
    pairs: Vec<NamedPair<'a>>,
    left_out: Vec<Absent<'a>>,
}

#[derive(Serialize)]
struct NamedPlayer<'a> {
    name: &'a str,
    #[serde(flatten)]
    player: PlayerJson<'a>,
}

#[derive(Serialize)]
struct Absent<'a> {
    name: &'a str,
    reason: String,
}

pub fn compare(league: &League) -> String {
    let named = |pair: &Pair| NamedPair {
        a: &league.sides[pair.a].name,
        b: &league.sides[pair.b].name,
        difference: Difference::of(pair),
    };
    text(&Compare {
        first_pair: named(&league.pairs[0]),
        objective: league.objective.to_string(),
        players: league
            .sides
            .iter()
            .map(|side| NamedPlayer { name: &side.name, player: PlayerJson::of(side) })
            .collect(),
        left_out: league_table::left_out(league).into_iter().map(|(name, reason)| Absent { name, reason }).collect(),
        pairs: league.pairs.iter().map(named).collect(),
    })
}

#[derive(Serialize)]
struct Ablate<'a> {
    #[serde(flatten)]
    whole: PlayerJson<'a>,
    objective: String,
    /// The whole player's, in the objective's units.
    mean: f64,
    heuristics: Vec<Worth<'a>>,
}

#[derive(Serialize)]
struct Worth<'a> {
    name: &'a str,
    mean_without: f64,
    #[serde(flatten)]
    worth: Difference,
}

/// Side 0 is the whole player, and each pair sets it against one that lacks a term.
pub fn ablate(league: &League) -> String {
    let whole = &league.sides[0];
    let heuristic = |pair: &Pair| Worth {
        name: &league.sides[pair.a].name,
        mean_without: league.sides[pair.a].mean(),
        worth: Difference::of(pair),
    };
    text(&Ablate {
        whole: PlayerJson::of(whole),
        objective: league.objective.to_string(),
        mean: whole.mean(),
        heuristics: league.pairs.iter().map(heuristic).collect(),
    })
}
