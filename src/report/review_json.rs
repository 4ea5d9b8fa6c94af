//! What `review` prints under `--json`. Chances and risks run from 0 to 1.

use std::path::Path;

use base::seed::Seed;
use engine::game::{Direction, Rules, tile_value};
use indexmap::IndexMap;
use serde::Serialize;

use super::json;
use crate::analysis::review::{self, Cause, HORIZON, Review, Reviewer};
use crate::files::recording::Recording;

#[derive(Serialize)]
struct Reviewed<'a> {
    player: &'a str,
    weights: Option<&'a str>,
    rules: Rules,
    score: u32,
    moves: usize,
    top_tile: u32,
    judge: String,
    judge_weights: Option<&'a str>,
    judge_is_weaker: bool,
    seed: Seed,
    horizon: u32,
    blunders: Vec<Blunder>,
    ending: Option<EndingJson>,
    danger: Vec<Danger>,
    exact_moves: Vec<ExactMove>,
    /// Only on a solved board, as is the next.
    #[serde(skip_serializing_if = "Option::is_none")]
    total_loss: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    losses: Option<Vec<Loss>>,
    page: Option<String>,
}

#[derive(Serialize)]
struct ExactMove {
    #[serde(rename = "move")]
    number: usize,
    played: Direction,
    tile: u32,
    chances: IndexMap<Direction, Option<f64>>,
}

impl ExactMove {
    fn of(review::ExactMove { number, played, chances }: review::ExactMove) -> Self {
        Self { number, played, tile: chances.goal, chances: Direction::ALL.into_iter().zip(chances.by_move).collect() }
    }
}

#[derive(Serialize)]
struct Loss {
    #[serde(rename = "move")]
    number: usize,
    played: Direction,
    best: Direction,
    loss: f64,
}

impl Loss {
    fn of(review::Loss { number, played, best, points, .. }: review::Loss) -> Self {
        Self { number, played, best, loss: points }
    }
}

#[derive(Serialize)]
struct Blunder {
    #[serde(rename = "move")]
    number: usize,
    played: Direction,
    better: Direction,
    risk: f64,
    risk_ci95: [f64; 2],
    danger_played: f64,
    danger_better: f64,
    playouts: u32,
    board: Vec<Vec<u32>>,
}

#[derive(Serialize)]
struct EndingJson {
    cause: Cause,
    blunder: Option<usize>,
    since: Danger,
    moves_risk: f64,
    moves_risk_ci95: [f64; 2],
    worst_tile: Option<WorstTile>,
}

#[derive(Serialize)]
struct WorstTile {
    #[serde(rename = "move")]
    number: usize,
    danger_before: f64,
    danger_after: f64,
}

#[derive(Serialize)]
struct Danger {
    after_move: usize,
    danger: f64,
    danger_ci95: [f64; 2],
}

impl Blunder {
    fn of(blunder: &review::Blunder) -> Self {
        Self {
            number: blunder.turn.number,
            played: blunder.turn.played,
            better: blunder.better,
            risk: blunder.risk.value,
            risk_ci95: blunder.risk.ci95,
            danger_played: blunder.after_played.chance(),
            danger_better: blunder.after_better.chance(),
            playouts: blunder.after_played.playouts,
            board: blunder.turn.board.tiles(),
        }
    }
}

impl EndingJson {
    fn of(ending: &review::Ending) -> Self {
        Self {
            cause: ending.cause,
            blunder: ending.blunder,
            since: Danger::of(&ending.since),
            moves_risk: ending.moves_risk.value,
            moves_risk_ci95: ending.moves_risk.ci95,
            worst_tile: ending.worst_tile.as_ref().map(|tile| WorstTile {
                number: tile.number,
                danger_before: tile.before.chance(),
                danger_after: tile.after.chance(),
            }),
        }
    }
}

impl Danger {
    fn of(danger: &review::Danger) -> Self {
        Self { after_move: danger.moves, danger: danger.deaths.chance(), danger_ci95: danger.deaths.ci95() }
    }
}

pub fn review_json(game: &Recording, reviewer: &Reviewer, review: &Review, page: Option<&Path>) -> String {
    json::text(&Reviewed {
        player: &game.header.player,
        weights: game.header.weights.as_deref(),
        rules: game.header.rules,
        score: game.last().score,
        moves: game.moves(),
        top_tile: tile_value(game.last().board.top_rank()),
        judge: reviewer.judge.player.to_string(),
        judge_weights: reviewer.judge.source.as_deref(),
        judge_is_weaker: review.judge_is_outlived().is_some(),
        seed: reviewer.seed,
        horizon: HORIZON,
        blunders: review.blunders.iter().map(Blunder::of).collect(),
        ending: review.ending().map(EndingJson::of),
        danger: review.danger.iter().map(Danger::of).collect(),
        exact_moves: review.exact_moves().map(ExactMove::of).collect(),
        total_loss: review.total_loss(),
        losses: review.is_solved.then(|| review.losses().map(Loss::of).collect()),
        page: page.map(|page| page.display().to_string()),
    })
}
