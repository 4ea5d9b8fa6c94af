//! What a league's time buys, reckoned before its first game.

use std::time::Duration;

use base::seed::Seed;
use base::units::{counted, readable, rough_duration};
use engine::cancel::Cancel;
use engine::game::{Game, Rules};
use engine::player::{Budget, Strategy};
use players::{Agent, Player};
use tuner::stats::MIN_GAMES;

use crate::player;
use crate::system::clock::Instant;

/// A game that ends near the 2048 tile.
const MOVES: f64 = 1000.0;
/// Taken for an agent that was given no time.
const COURSE_TIME: Duration = Duration::from_millis(200);
/// For all players together.
const TIME_FOR_SAMPLES: Duration = Duration::from_millis(300);

/// `threads` is `None` on a cluster. Says nothing of a league that has no agent and no `time`.
pub fn outlook(players: &[&Player], time: Option<Duration>, cap: u64, threads: Option<usize>) -> Option<String> {
    if time.is_none() && !players.iter().any(|player| matches!(player, Player::Agent(_))) {
        return None;
    }
    let sample_time = TIME_FOR_SAMPLES / players.len().max(10) as u32;
    let seconds_a_round = MOVES * players.iter().map(|player| seconds_a_move(player, sample_time)).sum::<f64>();
    let seconds = seconds_a_round / threads.unwrap_or(1) as f64;
    let machine = threads.map_or("one thread of the cluster".to_owned(), |threads| counted(threads as u64, "thread"));
    let basis = format!(
        "At {} moves a game on {machine}, a game for each of the {} sides takes",
        readable(MOVES),
        players.len()
    );
    let round = rough_duration(seconds);
    let Some(time) = time.map(|time| time.as_secs_f64()) else {
        let all = rough_duration(seconds * cap as f64);
        let games = counted(cap, "game");
        return Some(format!("{basis} {round} if agents use their time, and {games} {all}. --for TIME plans by time."));
    };
    let games = ((time / seconds) as u64).min(cap);
    let advice = format!(" An interval takes {MIN_GAMES}, or about {}.", rough_duration(seconds * MIN_GAMES as f64));
    let advice = if games < MIN_GAMES { &advice } else { "" };
    let time = rough_duration(time);
    Some(format!(
        "{basis} about {round}. So {time} buys about {} each, and quicker moves more.{advice}",
        counted(games, "game")
    ))
}

/// A player under a time budget is taken to use it. Any other is timed on a few moves.
fn seconds_a_move(player: &Player, sample_time: Duration) -> f64 {
    match (player, player.budget()) {
        (Player::Command(_), _) | (Player::Agent(_), Some(Budget::Time(Agent::USUAL_TIME))) => {
            COURSE_TIME.as_secs_f64()
        }
        (_, Some(Budget::Time(time))) => time.as_secs_f64(),
        // One that cannot be built is left out, and takes no time.
        _ => player::build(player, 1).map_or(0.0, |built| sample(built, player.rules(), sample_time)),
    }
}

fn sample(mut player: Box<dyn Strategy>, rules: Rules, time: Duration) -> f64 {
    let mut game = Game::begin(rules, None, Seed(1));
    player.begin_game(Seed(1));
    let cancel = Cancel::default();
    let began = Instant::now();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            std::thread::sleep(time);
            cancel.request();
        });
        while let Some(direction) = player.choose(game.board(), &cancel).direction.filter(|_| !cancel.requested()) {
            game.play(direction);
        }
        began.elapsed().as_secs_f64() / f64::from(game.moves().max(1))
    })
}
