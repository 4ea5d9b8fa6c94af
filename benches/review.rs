//! Plants bad moves in strong games, and checks `tune2048 review` against a much longer measurement.
//!
//! `cargo bench -p tune2048 --bench review -- [GAMES] [FIRST_SEED]`. The measurement here shares no code with the
//! review's, and no seeds. The games stay in `target/tmp`.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use base::seed::{Random, Seed};
use engine::game::{Board, Direction, Game};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tune2048::Player;
use tuner::stats::rate_interval;

const STRONG_PLAYER: &str = "alphabeta:depth=4,weights=alphabeta-4";
const MOVES: usize = 5000;
/// The player makes at least so many moves of its own before a planted one, and after it.
const MOVES_AROUND: usize = 50;
/// Most other moves do no harm. So one is planted only if it seems to reach [`MUST_FIND`] in a trial of each size.
const TRIAL_PLAYOUTS: [u64; 2] = [10, 48];
/// Moves are tried only on boards with at most so many empty cells.
const CROWDED: u32 = 2;

/// Enough to tell the safest other move, and the planted moves that are nowhere near [`MUST_FIND`].
const FIRST_PLAYOUTS: u64 = 128;
const LONG_PLAYOUTS: u64 = 4096;
const MUST_FIND: f64 = 0.2;
/// A risk above this after [`SHORT_PLAYOUTS`] is six standard errors from every limit, and needs no more.
const OBVIOUS: f64 = 0.4;
const SHORT_PLAYOUTS: u64 = 512;
/// A flag is wrong if its move has less risk than a blunder is said to have.
const BLUNDER: f64 = 0.1;

#[derive(Serialize)]
struct Step {
    board: Vec<Vec<u32>>,
    score: u32,
    #[serde(rename = "move")]
    direction: Option<Direction>,
    #[serde(skip)]
    position: Board,
    #[serde(skip)]
    is_planted: bool,
}

impl Step {
    fn new(game: &Game, direction: Option<Direction>, is_planted: bool) -> Self {
        Self { board: game.board().tiles(), score: game.score(), direction, position: game.board(), is_planted }
    }
}

#[derive(Deserialize)]
struct Judge {
    judge: String,
    judge_weights: String,
    horizon: u32,
}

#[derive(Deserialize)]
struct Review {
    #[serde(flatten)]
    judge: Judge,
    blunders: Vec<Flag>,
}

#[derive(Deserialize)]
struct Flag {
    #[serde(rename = "move")]
    number: usize,
    better: Direction,
    risk_ci95: [f64; 2],
}

fn best_move(player: &mut Player, board: Board) -> Option<Direction> {
    let board = tune2048::Board::from_tiles(std::array::from_fn(|row| {
        std::array::from_fn(|column| board.tiles()[row][column])
    }))
    .expect("a game has only tiles");
    player.best_move(board).map(|direction| Direction::ALL[direction as usize])
}

/// One planted move, any but the player's own, and the play around it. The steps end early if the player dies.
fn stretch(player: &mut Player, judge: &Judge, game: &mut Game, random: &mut Random) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    let mut planted_at = None;
    while let Some(own) = best_move(player, game.board()) {
        let others: Vec<_> = game.board().moves().map(|(other, _)| other).filter(|&other| other != own).collect();
        let is_due = steps.len() >= MOVES_AROUND && planted_at.is_none() && game.board().spawns().cells() <= CROWDED;
        let other = others.get(random.below(others.len() as u32) as usize).copied().filter(|_| is_due);
        let plant = other.filter(|&other| judge.seems_risky(game.board(), other, own));
        let is_planted = plant.is_some();
        let direction = plant.unwrap_or(own);
        planted_at = planted_at.or(is_planted.then_some(steps.len()));
        steps.push(Step::new(game, Some(direction), is_planted));
        game.play(direction);
        if planted_at.is_some_and(|planted| steps.len() > planted + MOVES_AROUND) {
            break;
        }
    }
    steps
}

/// A game of at least [`MOVES`] moves, played to its end. Until then a stretch that dies is played again with other
/// tiles and another plant. A review never looks at what really followed a move.
fn planted_game(seed: u64, judge: &Judge) -> Vec<Step> {
    let mut player = Player::new(STRONG_PLAYER).expect("the weights are shipped");
    let mut random = Seed(seed).random();
    let mut stretches: Vec<(Board, Vec<Step>)> = Vec::new();
    let mut board = Game::new(seed).board();
    loop {
        let mut game = Game::begin(engine::game::Rules::USUAL, Some(board), Seed(random.bits()));
        let mut steps = stretch(&mut player, judge, &mut game, &mut random);
        let is_lost = game.board().moves().next().is_none();
        let so_far: usize = stretches.iter().map(|(_, steps)| steps.len()).sum();
        if is_lost && so_far + steps.len() < MOVES {
            // The stretch may have been doomed from its start.
            board = stretches.pop_if(|_| random.below(4) == 0).map_or(board, |(start, _)| start);
            continue;
        }
        steps.extend(is_lost.then(|| Step::new(&game, None, false)));
        stretches.push((board, steps));
        board = game.board();
        if is_lost {
            return scored(stretches.into_iter().flat_map(|(_, steps)| steps).collect());
        }
    }
}

/// Each stretch has counted its score from 0.
fn scored(mut steps: Vec<Step>) -> Vec<Step> {
    let mut score = 0;
    for step in &mut steps {
        step.score = score;
        score += step.direction.and_then(|direction| step.position.slide(direction)).map_or(0, |(_, points)| points);
    }
    steps
}

/// With its time in seconds.
fn review(steps: &[Step], seed: u64) -> (Review, f64) {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("planted-{seed}.jsonl"));
    let lines = steps.iter().map(|step| serde_json::to_string(step).expect("a step is JSON") + "\n");
    let header = format!("{{\"format\":1,\"player\":\"{STRONG_PLAYER}, with planted moves\"}}\n");
    std::fs::write(&path, header + &lines.collect::<String>()).expect("the game can be written");
    let began = Instant::now();
    let output = Command::new(env!("CARGO_BIN_EXE_tune2048")).args(["review", "--json"]).arg(path).output();
    let output = output.expect("tune2048 starts");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    (serde_json::from_slice(&output.stdout).expect("review prints JSON"), began.elapsed().as_secs_f64())
}

impl Judge {
    /// The judge's chance of dying after a move.
    fn danger(&self, board: Board, direction: Direction, playouts: u64) -> f64 {
        let judge = format!("{},weights={}", self.judge, self.judge_weights);
        let seeds = Seed(board.bits().0).child(direction as u64).child(playouts);
        let dies = |judge: &mut Player, index: u64| {
            let mut game = Game::begin(engine::game::Rules::USUAL, Some(board), seeds.child(index));
            game.play(direction);
            (0..self.horizon).any(|_| best_move(judge, game.board()).map(|next| game.play(next)).is_none())
        };
        let new_judge = || Player::new(&judge).expect("the judge is shipped");
        let deaths = (0..playouts as usize).into_par_iter().with_min_len(32);
        let deaths = deaths.map_init(new_judge, |judge, index| dies(judge, index as u64)).filter(|&died| died).count();
        deaths as f64 / playouts as f64
    }

    fn seems_risky(&self, board: Board, other: Direction, own: Direction) -> bool {
        TRIAL_PLAYOUTS.into_iter().all(|playouts| {
            let danger = self.danger(board, other, playouts);
            danger >= MUST_FIND && danger - self.danger(board, own, playouts) >= MUST_FIND
        })
    }

    /// Over the safest other move. `None` if it is clearly too small to matter.
    fn risk(&self, board: Board, played: Direction) -> Option<f64> {
        let first = |direction| self.danger(board, direction, FIRST_PLAYOUTS);
        let after_played = Some(first(played)).filter(|&danger| danger > BLUNDER)?;
        let others = board.moves().filter(|&(other, _)| other != played).map(|(other, _)| (other, first(other)));
        let (safest, after_safest) = others.min_by(|a, b| a.1.total_cmp(&b.1))?;
        (after_played - after_safest > BLUNDER / 2.0).then(|| self.risk_over(board, played, safest))
    }

    fn risk_over(&self, board: Board, played: Direction, other: Direction) -> f64 {
        let risk = |playouts| self.danger(board, played, playouts) - self.danger(board, other, playouts);
        Some(risk(SHORT_PLAYOUTS)).filter(|&risk| risk > OBVIOUS).unwrap_or_else(|| risk(LONG_PLAYOUTS))
    }
}

fn share(what: &str, cases: &[bool]) {
    let count = cases.iter().filter(|&&case| case).count();
    let rate = count as f64 / cases.len().max(1) as f64;
    let interval = rate_interval(rate, cases.len() as u64).map(|ends| ends.map(|end| (100.0 * end).round()));
    let interval = interval.map_or(String::new(), |[low, high]| format!(" (95%: {low}% to {high}%)"));
    println!("{what}: {count} of {}, {:.0}%{interval}", cases.len(), 100.0 * rate);
}

fn main() {
    let mut numbers = std::env::args().filter_map(|argument| argument.parse::<u64>().ok());
    let games = numbers.next().unwrap_or(2);
    let first_seed = numbers.next().unwrap_or(1);
    let judge = review(&[Step::new(&Game::new(0), None, false)], 0).0.judge;
    println!("Judge: {} with the weights {}", judge.judge, judge.judge_weights);
    let mut found = Vec::new();
    let mut found_if_close = Vec::new();
    let mut wrong = Vec::new();
    let mut covered = Vec::new();
    for seed in first_seed..first_seed + games {
        let steps = planted_game(seed, &judge);
        let (review, seconds) = review(&steps, seed);
        let planted = steps.iter().filter(|step| step.is_planted).count();
        let flags = review.blunders.len();
        println!("Game {seed}: {} moves, {planted} planted, {flags} flagged in {seconds:.1} s", steps.len() - 1);
        for (step, number) in steps.iter().zip(1..) {
            let Some(played) = step.direction else { continue };
            let flag = review.blunders.iter().find(|flag| flag.number == number);
            let risk = match flag {
                Some(flag) => Some(judge.risk_over(step.position, played, flag.better)),
                None => step.is_planted.then(|| judge.risk(step.position, played)).flatten(),
            };
            let Some(risk) = risk else { continue };
            let origin = if step.is_planted { "planted" } else { "the player's own" };
            println!(
                "  move {number}, {origin}: risk {risk:.3}, {}",
                if flag.is_some() { "flagged" } else { "not flagged" }
            );
            found.extend((step.is_planted && risk > MUST_FIND).then_some(flag.is_some()));
            found_if_close.extend((step.is_planted && (MUST_FIND..0.3).contains(&risk)).then_some(flag.is_some()));
            wrong.extend(flag.map(|_| risk < BLUNDER));
            covered.extend(flag.map(|flag| (flag.risk_ci95[0]..=flag.risk_ci95[1]).contains(&risk)));
        }
    }
    share("Planted moves with a risk over 20 points that were found", &found);
    share("Those of them under 30 points", &found_if_close);
    share("Flags whose risk is under 10 points", &wrong);
    share("Flags whose interval holds the long measurement", &covered);
}
