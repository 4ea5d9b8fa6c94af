//! Has a judge go through a recorded game: its danger over time, its blunders, and why it ended.
//!
//! Every figure is a count of *playouts*: the judge plays on from a position for [`HORIZON`] moves, and lives or dies.

mod blunders;
mod danger;
mod deaths;
mod ending;
mod exact;
mod losses;
mod playouts;

use base::error::{Error, Result};
use base::seed::Seed;
pub use blunders::{Blunder, Suspect};
pub use danger::Danger;
pub use deaths::{Deaths, Risk};
pub use ending::{Cause, Ending, WorstTile};
use engine::cancel::Cancel;
use engine::game::{Board, Direction, Rules};
pub use exact::ExactMove;
pub use losses::Loss;
use players::Chosen;
use playouts::Playouts;
use solver::Chances;
use tuner::Forfeit;

use crate::arena::{Arena, Watcher};
use crate::files::recording::Recording;
use crate::player::{self, endgames, solutions};

/// The moves that a playout must live through.
pub const HORIZON: u32 = 100;

/// After each of the two moves that a blunder's risk compares.
pub const USUAL_PLAYOUTS: u32 = 512;

/// A quicker player, whose playouts only choose the moves that are worth the judge's time.
const SCOUT: &str = "expectimax-2";

/// Its values are expected points, which give the page a unit whoever plays and judges.
/// A budget of nodes goes deepest on a crowded board, where a death may be a few moves away.
const NETWORK: &str = "expectimax:nodes=2000,weights=network";

/// It takes over where the usual judge is weaker than the player.
const STRONGER_JUDGE: &str = "expectimax:depth=2,weights=network";

/// The strongest player that reviews a long game in seconds.
pub fn usual_judge(rules: Rules) -> &'static str {
    match solutions::find(rules) {
        Some(_) => "perfect",
        None if rules.size.is_usual() => "alphabeta-3",
        None => "expectimax:depth=2",
    }
}

pub struct Reviewer {
    pub judge: Chosen,
    /// After each of the two moves that a blunder's risk compares.
    pub playouts: u32,
    pub seed: Seed,
}

pub struct Review {
    /// Of each move of the game.
    pub turns: Vec<Turn>,
    /// In the order of the game, as are the next two.
    pub danger: Vec<Danger>,
    /// The moves that the judge has measured, blunders or not.
    pub suspects: Vec<Suspect>,
    pub blunders: Vec<Blunder>,
    pub verdict: Verdict,
    /// Whether the turns' points are those of perfect play.
    pub is_solved: bool,
}

/// How the game ended. Only the first says why.
pub enum Verdict {
    Lost(Ending),
    Stopped,
    Forfeited(Forfeit),
    /// The move of this number did not do what the rules say, so near the end that it may be the cause.
    RulesBroken(usize),
}

impl Review {
    pub fn ending(&self) -> Option<&Ending> {
        if let Verdict::Lost(ending) = &self.verdict { Some(ending) } else { None }
    }
}

/// One move of the game, and what the judge thinks of it before any playout.
#[derive(Clone, Copy)]
pub struct Turn {
    /// From 1.
    pub number: usize,
    pub board: Board,
    pub played: Direction,
    pub judges_move: Direction,
    /// By direction, the points to come: by perfect play on a solved board, and by the shipped network on 4×4.
    pub points: [Option<f64>; 4],
    /// Where an endgame table applies.
    pub chances: Option<Chances>,
}

impl Turn {
    fn is_disputed(&self) -> bool {
        self.played != self.judges_move
    }
}

impl Reviewer {
    /// For a judge that the user has not chosen: it gives way to a stronger one if the player has outlived it.
    pub fn review_or_give_way(
        &mut self,
        game: &Recording,
        arena: &mut dyn Arena,
        watcher: &mut dyn Watcher,
    ) -> Result<Review> {
        let review = self.review(game, arena, watcher)?;
        if review.judge_is_outlived().is_none() || !game.header.rules.is_usual() {
            return Ok(review);
        }
        watcher.say(&format!("This player is stronger than that judge, so {STRONGER_JUDGE} judges it again."));
        self.judge = player::resolve(&player::contender(STRONGER_JUDGE)?)?;
        self.review(game, arena, watcher)
    }

    /// The result depends on neither the arena nor its threads, unless the judge's budget is time.
    pub fn review(&self, game: &Recording, arena: &mut dyn Arena, watcher: &mut dyn Watcher) -> Result<Review> {
        if game.is_lost() && game.moves() == 0 {
            return Err(Error::input("the recording has no move to judge, only the board that ended the game")
                .help("log each board as it was before its move; a list that is logged later must be a copy"));
        }
        let turns = self.turns(game, watcher)?;
        let scout = player::named_under(SCOUT, game.header.rules)?;
        let playouts = &mut Playouts::new(scout, self.judge.player.clone(), self.seed, arena, watcher);

        let suspects = blunders::screen(&turns, playouts)?;
        let (suspects, blunders) = blunders::confirm(suspects, self.playouts, playouts)?;
        let danger = danger::over_time(game, playouts)?;
        let late_break = game.last_break().filter(|number| number + ending::BLAMED_MOVES > game.moves());
        let verdict = match late_break {
            _ if !game.is_lost() => game.last().forfeit.map_or(Verdict::Stopped, Verdict::Forfeited),
            Some(number) => Verdict::RulesBroken(number),
            None => {
                let last_stretch = ending::LastStretch::of(game, &turns, &danger);
                Verdict::Lost(last_stretch.explain(&blunders, self.playouts, playouts)?)
            }
        };
        Ok(Review {
            turns,
            danger,
            suspects,
            blunders,
            verdict,
            is_solved: solutions::find(game.header.rules).is_some(),
        })
    }

    fn turns(&self, game: &Recording, watcher: &mut dyn Watcher) -> Result<Vec<Turn>> {
        let spec = &self.judge.player;
        let rules = game.header.rules;
        let valuer = solutions::find(rules).map(|_| "perfect").or(rules.is_usual().then_some(NETWORK));
        let mut valuer = valuer.map(|name| player::build(&player::named_under(name, rules)?, 1)).transpose()?;
        let never = Cancel::default();
        let mut judge = player::build(spec, 1)?;
        judge.begin_game(self.seed);
        let mut turns = Vec::new();
        for (step, number) in game.steps.iter().zip(1..) {
            if watcher.interrupted() {
                return Err(Error::interrupted());
            }
            watcher.progress(0.0, &|| format!("asking the judge about move {number}"));
            let Some(played) = step.direction else { continue };
            let judges_move =
                player::checked(judge.choose(solver::lowered(step.board), &never), spec)?.unwrap_or(played);
            let points = valuer.as_mut().map(|valuer| valuer.explain(step.board, &never).values).unwrap_or_default();
            let chances = endgames::chances(spec, step.board)?.first().copied();
            turns.push(Turn { number, board: step.board, played, judges_move, points, chances });
        }
        Ok(turns)
    }
}

#[cfg(test)]
mod tests {
    use engine::game::Game;

    use super::*;
    use crate::arena::{Silent, Threads};
    use crate::files::recording::Step;

    fn chosen(name: &str) -> Chosen {
        player::resolve(&player::contender(name).unwrap()).unwrap()
    }

    /// The first moves of a game by a good player.
    fn opening(moves: usize) -> Recording {
        let spec = chosen("alphabeta-2").player;
        let mut player = player::build(&spec, 1).unwrap();
        let mut game = Game::begin(Rules::USUAL, None, Seed(1));
        let mut steps = Vec::new();
        for _ in 0..moves {
            let direction = player::checked(player.choose(game.board(), &Cancel::default()), &spec).unwrap();
            steps.push(Step { board: game.board(), direction, ..Step::default() });
            game.play(direction.unwrap());
        }
        steps.push(Step { board: game.board(), ..Step::default() });
        Recording::by_hand(Rules::USUAL, 1, steps)
    }

    #[test]
    fn a_judge_gives_way_only_if_the_player_outlives_it() {
        for (moves, last_judge) in [(5, "random"), (700, STRONGER_JUDGE)] {
            let mut reviewer = Reviewer { judge: chosen("random"), playouts: 16, seed: Seed(1) };
            let review = reviewer.review_or_give_way(&opening(moves), &mut Threads::new(2).unwrap(), &mut Silent);
            assert!(review.unwrap().judge_is_outlived().is_none());
            assert_eq!(reviewer.judge.to_string(), chosen(last_judge).to_string());
        }
    }
}
