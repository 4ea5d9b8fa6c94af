//! Plays one game, whole or from a saved position.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use engine::cancel::Cancel;
use engine::game::{Board, Game};
use engine::player::Strategy;
use tuner::{Fixture, Outcome, Position};

use super::{Batch, Progress};

/// Reading the clock would be a tenth of a very quick move. So moves are timed in stretches of about this length, and
/// the slowest move is exact above it and an upper bound below.
const STRETCH: Duration = Duration::from_micros(8);

/// How often a game tells its progress. It does so when the clock is read anyway, and a quick game never does.
const TELL_EVERY: Duration = Duration::from_millis(250);

/// `None` if the game was cancelled. `tell` hears how far it has come now and then, and when it is cancelled.
pub fn play_game(
    player: &mut dyn Strategy,
    batch: &Batch,
    index: usize,
    cancel: &Cancel,
    tell: &dyn Fn(Progress),
) -> Option<Outcome> {
    let began = ThreadTime::now();
    let Fixture { seed, drill, .. } = batch.games[index];
    let mut game = drill.map_or_else(|| Game::new(seed.0), |drill| Game::resume(Board::from_ranks(drill.from.0), seed));
    let (last_move, mut nodes) = (drill.map_or(u32::MAX, |drill| drill.moves), 0);
    let (rewind, mut recent, mut died) = (batch.rewind.filter(|_| drill.is_none()), VecDeque::new(), false);
    let (mut clock, mut slowest, mut stretch, mut next_reading) = (Instant::now(), Duration::ZERO, 1, 1);
    let mut untold = Duration::ZERO;
    let mut fault = None;
    player.begin_game(seed);
    while game.moves() < last_move && batch.stop_at.is_none_or(|rank| game.board().top_rank() < rank) {
        let decision = player.choose(game.board(), cancel);
        if cancel.requested() {
            tell(Progress::of(&game));
            return None;
        }
        if decision.fault.is_some() {
            fault = decision.fault;
            break;
        }
        let Some(direction) = decision.direction else {
            died = true;
            break;
        };
        if let Some(rewind) = rewind {
            if recent.len() >= rewind as usize {
                recent.pop_front();
            }
            recent.push_back(game.board());
        }
        let moved = game.play(direction);
        assert!(moved, "a player chooses only legal moves");
        nodes += decision.nodes;
        if game.moves() == next_reading {
            let now = Instant::now();
            let taken = now - std::mem::replace(&mut clock, now);
            slowest = slowest.max(taken);
            // A forced move is quick for any player, so one quick move is no reason to stretch.
            let all_quick = slowest < 100 * STRETCH && game.moves() > 8;
            stretch = if taken < STRETCH && all_quick { (stretch + 1).min(16) } else { (stretch / 2).max(1) };
            next_reading += stretch;
            untold += taken;
            if untold >= TELL_EVERY {
                untold = Duration::ZERO;
                tell(Progress::of(&game));
            }
        }
    }
    Some(Outcome {
        score: game.score().into(),
        moves: game.moves(),
        top: game.board().top_rank(),
        nodes,
        cpu_seconds: began.elapsed().as_secs_f64(),
        slowest_move_seconds: slowest.as_secs_f64(),
        rewound: recent.pop_front().filter(|_| died).map(|board| Position(board.ranks())),
        fault: fault.map(|board| Position(board.ranks())),
    })
}

#[cfg(test)]
mod tests {
    use base::seed::Seed;
    use tuner::Drill;

    use super::*;
    use crate::player::Choice;

    fn play(drill: Option<Drill>, rewind: u32) -> Outcome {
        let mut player = crate::player::build(&Choice::contender("greedy").unwrap().resolve().unwrap().spec, 1);
        let games = vec![Fixture { side: 0, seed: Seed(5), drill }];
        let batch = Batch { games, rewind: Some(rewind), ..Batch::default() };
        play_game(player.as_mut(), &batch, 0, &Cancel::default(), &|_| {}).unwrap()
    }

    #[test]
    fn a_whole_game_gives_its_position_so_many_moves_before_its_end() {
        let sum = |rewind| play(None, rewind).rewound.unwrap().0.map(base::tile::tile_value).iter().sum::<u32>();
        // Each move adds a 2 or a 4.
        assert!((200..=260).contains(&(sum(1) - sum(101))));
        assert_eq!(play(None, u32::MAX).rewound, Some(Position(Game::new(5).board().ranks())));
    }

    #[test]
    fn a_drill_ends_after_its_moves_or_at_a_death() {
        let from = |board: &str| Some(Drill { from: board.to_owned().try_into().unwrap(), moves: 20 });
        let (open, dead) = (play(from("c100000000000000"), 5), play(from("1212212112122121"), 5));
        assert_eq!((open.moves, open.top, open.rewound, dead.moves), (20, 12, None, 0));
    }
}
