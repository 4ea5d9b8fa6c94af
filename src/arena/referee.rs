//! Has one player play its games, whole or from saved positions, and times them.

use std::time::Duration;

use engine::cancel::Cancel;
use engine::game::Board;
use engine::player::{GameEnd, Limits, Playthrough, Strategy};
use tuner::{Fixture, Outcome, Position};

use super::stages::second_rank;
use super::{Batch, Progress};
use crate::system::clock::{Instant, ThreadTime};

/// Reading the clock would be a tenth of a very quick move. So moves are timed in stretches of about this length, and
/// the slowest move is exact above it and an upper bound below.
const STRETCH: Duration = Duration::from_micros(16);
const MAX_MOVES_A_STRETCH: u32 = 64;

/// How often a game tells its progress. It does so when the clock is read anyway, and a quick game never does.
pub const TELL_EVERY: Duration = Duration::from_millis(250);

pub struct Referee {
    player: Box<dyn Strategy>,
    /// The games under way, the oldest first, and an account for each.
    games: Vec<Playthrough>,
    accounts: Vec<Account>,
    moves_a_stretch: u32,
}

struct Account {
    /// The game's place in its batch.
    index: usize,
    cpu_seconds: f64,
    /// The moves that `cpu_seconds` covers.
    moves: u32,
    slowest: Duration,
}

impl Referee {
    pub fn new(player: Box<dyn Strategy>) -> Self {
        Self { player, games: Vec::new(), accounts: Vec::new(), moves_a_stretch: 1 }
    }

    pub fn games_at_once(&self) -> usize {
        self.player.games_at_once()
    }

    pub fn under_way(&self) -> usize {
        self.games.len()
    }

    /// The place in its batch of the game that began first.
    pub fn oldest(&self) -> Option<usize> {
        self.accounts.first().map(|account| account.index)
    }

    /// Fewer than [`Referee::games_at_once`] must be under way.
    pub fn begin(&mut self, batch: &Batch, index: usize) {
        if self.games.is_empty() {
            self.moves_a_stretch = 1;
        }
        self.games.push(playthrough(batch, index));
        self.accounts.push(Account { index, cpu_seconds: 0.0, moves: 0, slowest: Duration::ZERO });
    }

    /// Plays on until a game has ended, or until it is cancelled. Games are named by their place in the batch.
    pub fn play(&mut self, cancel: &Cancel, tell: &dyn Fn(usize, Progress), finish: &mut dyn FnMut(usize, Outcome)) {
        let began = ThreadTime::now();
        let mut clock = Instant::now();
        let mut untold = Duration::ZERO;
        while !Playthrough::any_has_ended(&self.games) && !cancel.requested() {
            self.player.advance(&mut self.games, self.moves_a_stretch, cancel);
            let now = Instant::now();
            let taken = now - std::mem::replace(&mut clock, now);
            self.note_stretch(taken);
            untold += taken;
            if untold >= TELL_EVERY {
                untold = Duration::ZERO;
                self.tell_progress(tell);
            }
        }
        self.share_out(began.elapsed());
        while let Some(place) = self.games.iter().position(|game| game.ending().is_some()) {
            let Account { index, cpu_seconds, slowest, .. } = self.accounts.remove(place);
            finish(index, outcome(&self.games.remove(place), cpu_seconds, slowest.as_secs_f64()));
        }
    }

    pub fn tell_progress(&self, tell: &dyn Fn(usize, Progress)) {
        for (game, account) in self.games.iter().zip(&self.accounts) {
            tell(account.index, Progress::of(game.game()));
        }
    }

    fn note_stretch(&mut self, taken: Duration) {
        // The newest game has seen the fewest stretches, so if this one is not its slowest, it is no game's.
        let newest = self.accounts.len() - 1;
        if taken > self.accounts[newest].slowest {
            self.accounts.iter_mut().for_each(|account| account.slowest = account.slowest.max(taken));
        }
        // A forced move is quick for any player, so one quick move is no reason to stretch.
        let all_quick = self.accounts[newest].slowest < 50 * STRETCH && self.games[0].game().moves() > 8;
        self.moves_a_stretch = if taken < STRETCH && all_quick {
            (self.moves_a_stretch + 1).min(MAX_MOVES_A_STRETCH)
        } else {
            (self.moves_a_stretch / 2).max(1)
        };
    }

    /// Games that were played together share their time by their moves, and finding none to make counts as one.
    fn share_out(&mut self, cpu_time: Duration) {
        let turns = |game: &Playthrough| game.game().moves() + u32::from(game.ending().is_some());
        let all: u32 = self.games.iter().zip(&self.accounts).map(|(game, account)| turns(game) - account.moves).sum();
        let seconds_a_turn = cpu_time.as_secs_f64() / f64::from(all.max(1));
        for (game, account) in self.games.iter().zip(&mut self.accounts) {
            account.cpu_seconds += seconds_a_turn * f64::from(turns(game) - account.moves);
            account.moves = turns(game);
        }
    }
}

/// A game of the batch, before its first move.
pub fn playthrough(batch: &Batch, index: usize) -> Playthrough {
    let Fixture { side, seed, drill } = batch.games[index];
    let start = drill.map(|drill| drill.from).or(batch.start).map(|position| Board::from_cells(&position.0));
    let limits = Limits { moves: drill.map(|drill| drill.moves), tile: batch.stop_at };
    let rewind = batch.rewind.filter(|_| drill.is_none()).map_or(0, |rewind| rewind.max(1));
    Playthrough::new(batch.sides[side].rules(), seed, start, limits, rewind)
}

pub fn outcome(played: &Playthrough, cpu_seconds: f64, slowest_move_seconds: f64) -> Outcome {
    let game = played.game();
    let position = |board: Board| Position(board.cells());
    Outcome {
        score: game.score().into(),
        moves: game.moves(),
        top: game.board().top_rank(),
        second: Some(second_rank(game.board())),
        nodes: played.nodes(),
        cpu_seconds,
        slowest_move_seconds,
        rewound: played.rewound().filter(|_| played.ending() == Some(GameEnd::Died)).map(position),
        fault: if let Some(GameEnd::Fault(board)) = played.ending() { Some(position(board)) } else { None },
        forfeit: None,
    }
}

#[cfg(test)]
mod tests {
    use base::seed::Seed;
    use engine::game::Game;
    use tuner::Drill;

    use super::*;

    fn referee(player: &str) -> Referee {
        Referee::new(crate::player::build(&crate::player::named(player).unwrap(), 1).unwrap())
    }

    /// All at once, in the order in which they end.
    fn batch(games: Vec<Fixture>) -> Batch {
        Batch { sides: vec![crate::player::named("greedy").unwrap()], games, ..Batch::default() }
    }

    fn play_all(referee: &mut Referee, batch: &Batch) -> Vec<Outcome> {
        let mut outcomes = Vec::new();
        (0..batch.games.len()).for_each(|index| referee.begin(batch, index));
        while referee.under_way() > 0 {
            referee.play(&Cancel::default(), &|_, _| {}, &mut |_, outcome| outcomes.push(outcome));
        }
        outcomes
    }

    fn play(drill: Option<Drill>, rewind: u32) -> Outcome {
        let games = vec![Fixture { side: 0, seed: Seed(5), drill }];
        play_all(&mut referee("greedy"), &Batch { rewind: Some(rewind), ..batch(games) })[0]
    }

    #[test]
    fn games_that_are_played_together_share_their_time_by_their_moves() {
        let games = (0..8).map(|seed| Fixture { side: 0, seed: Seed(seed), drill: None }).collect();
        let mut referee = referee("alphabeta-2");
        let began = ThreadTime::now();
        let outcomes = play_all(&mut referee, &batch(games));
        let in_all = began.elapsed().as_secs_f64();
        let in_games: f64 = outcomes.iter().map(|outcome| outcome.cpu_seconds).sum();
        assert!(in_all / 2.0 < in_games && in_games <= in_all, "{in_games} {in_all}");
        assert!(0.0 < outcomes[0].cpu_seconds && outcomes[0].cpu_seconds < outcomes[7].cpu_seconds);
    }

    #[test]
    fn a_whole_game_gives_its_position_so_many_moves_before_its_end() {
        let sum =
            |rewind| play(None, rewind).rewound.unwrap().0.iter().copied().map(base::tile::tile_value).sum::<u32>();
        // Each move adds a 2 or a 4.
        assert!((200..=260).contains(&(sum(1) - sum(101))));
        assert_eq!(play(None, u32::MAX).rewound, Some(Position(Game::new(5).board().cells())));
    }

    #[test]
    fn a_drill_ends_after_its_moves_or_at_a_death() {
        let from = |board: &str| Some(Drill { from: board.to_owned().try_into().unwrap(), moves: 20 });
        let (open, dead) = (play(from("c100000000000000"), 5), play(from("1212212112122121"), 5));
        assert_eq!((open.moves, open.top, open.rewound, dead.moves), (20, 12, None, 0));
    }
}
