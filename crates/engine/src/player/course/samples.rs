//! Boards of real games, to show to an agent.

use base::rules::Rules;
use base::seed::Seed;

use super::settings::{SpawnRule, Style};
use crate::cancel::Cancel;
use crate::game::{Board, Game};
use crate::heuristic::Evaluation;
use crate::heuristic::parameters::{EMPTY_CELLS, MERGES, MONOTONICITY, SMOOTHNESS};
use crate::host::FakeHost;
use crate::player::Budget;

const BOARDS_A_GAME: usize = 12;
/// Of those, the ones from the end of the game. Only there does it show what a search makes of a dead board.
const FROM_THE_END: usize = 2;
const END_MOVES: usize = 10;
/// Few agents get further.
const MOST_MOVES: u32 = 2000;

/// The boards with a choice of moves in one game of a modest search.
fn game(evaluation: &Evaluation, spawn: SpawnRule, seed: u64, cancel: &Cancel) -> Vec<Board> {
    let settings = Style { spawn, ..Style::default() }.settings();
    let mut player = super::build(Rules::USUAL.odds, &settings, Budget::Depth(2), evaluation, FakeHost::shared());
    let (mut game, mut boards) = (Game::new(seed), Vec::new());
    while game.moves() < MOST_MOVES
        && !cancel.requested()
        && let Some(direction) = player.choose(game.board(), cancel).direction
    {
        boards.extend(game.board().moves().nth(1).map(|_| game.board()));
        game.play(direction);
    }
    boards
}

/// Boards like those that an agent with this heuristic meets. Any first dozens are a fair sample.
pub fn boards_met(evaluation: &Evaluation, count: usize, cancel: &Cancel) -> Vec<Board> {
    let mut random = Seed(0).random();
    let mut boards = Vec::new();
    for seed in 0..count.div_ceil(BOARDS_A_GAME) {
        let game = game(evaluation, SpawnRule::Worst, seed as u64, cancel);
        let end = &game[game.len().saturating_sub(END_MOVES)..];
        let stages = game.chunks(game.len().div_ceil(BOARDS_A_GAME - FROM_THE_END).max(1));
        for stage in stages.chain(end.chunks(END_MOVES / FROM_THE_END)) {
            boards.push(stage[random.below(stage.len() as u32) as usize]);
        }
    }
    boards.truncate(count);
    boards
}

/// Boards with every number of empty cells, from early and from late in a game. The first few already differ widely.
pub fn varied_boards() -> Vec<Board> {
    const WANTED_EMPTY: [u32; 13] = [6, 2, 9, 4, 1, 12, 3, 7, 5, 0, 8, 10, 11];
    let weights = [(MONOTONICITY.name, 10.0), (SMOOTHNESS.name, 1.0), (EMPTY_CELLS.name, 1.35), (MERGES.name, 0.5)];
    let evaluation = Evaluation::terms(&weights.into_iter().collect(), Rules::USUAL);
    let game = game(&evaluation, SpawnRule::Average, 0, &Cancel::default());
    let pick = |(index, &empty): (usize, &u32)| {
        let mut fitting = game.iter().copied().filter(|board| board.spawns().cells() == empty);
        if index % 2 == 0 { fitting.next() } else { fitting.next_back() }
    };
    // The list's length is odd, so the second round takes the other end of the game.
    WANTED_EMPTY.iter().chain(&WANTED_EMPTY).enumerate().filter_map(pick).collect()
}
