//! A player's true mean on a small board, with no games and so no noise.

use std::sync::Arc;

use base::error::{Error, Result};
use base::rules::Rules;
use engine::game::{Board, Rank};
use engine::player::{Budget, Kind, PlayerSpec};
use players::Player;
use solver::perfect::{self, Followed, Games, Prospect, Solution};

use crate::arena::Watcher;
use crate::player::{self, solutions};
use crate::system::Machine;

pub struct ExactMean {
    pub prospect: Prospect,
    /// The positions that the player can reach.
    pub states: u64,
    /// The mean score of perfect play. Games that stop at a tile have none to compare with.
    pub perfect: Option<f64>,
}

impl ExactMean {
    pub fn of(
        player: &Player,
        start: Option<Board>,
        stop_at: Option<Rank>,
        threads: usize,
        watcher: &mut dyn Watcher,
    ) -> Result<Self> {
        let rules = player.rules();
        perfect::check_size(rules.size).map_err(|error| error.about("--exact"))?;
        player.built_in().map_or(Ok(()), |player| refuse_luck(&player.spec))?;
        let solution = solve(rules, threads, watcher)?;
        let players = (0..threads).map(|_| player::build(player, 1)).collect::<Result<_>>()?;
        let followed =
            perfect::follow(Games { rules, start, stop_at }, players, &Machine::new(threads), &mut |done| {
                watcher.progress(done, &|| "following the player through all its positions".to_owned());
                !watcher.interrupted()
            })?;
        let perfect = start.map_or(Some(solution.prospect().score), |start| solution.value(start));
        match followed {
            Followed::Whole(prospect, states) => {
                Ok(Self { prospect: *prospect, states, perfect: perfect.filter(|_| stop_at.is_none()) })
            }
            Followed::Fault(board) => Err(player::fault(player, board)),
        }
    }

    pub fn share_of_perfect(&self) -> Option<f64> {
        // The solution's values are rounded, and may lie a hair below the truth.
        self.perfect.filter(|&perfect| perfect > 0.0).map(|perfect| (self.prospect.score / perfect).min(1.0))
    }
}

/// Refuses a player that may answer one board in two ways.
fn refuse_luck(spec: &PlayerSpec) -> Result<()> {
    let (reason, help) = match (spec.kind, spec.budget) {
        (Kind::Montecarlo | Kind::Uct | Kind::Random, _) => ("draws lots", "leave out --exact, and play games"),
        (_, Some(Budget::Time(_))) => ("gets as far as the clock allows", "give it a --depth in place of the time"),
        (_, Some(Budget::Nodes(_))) => {
            ("gets further with what earlier moves have taught it", "give it a --depth in place of the nodes")
        }
        _ => return Ok(()),
    };
    let message = format!("--exact needs a player that always makes the same move on a board, and {spec} {reason}");
    Err(Error::input(message).help(help))
}

/// With a progress bar, if it has not been solved before.
pub fn solve(rules: Rules, threads: usize, watcher: &mut dyn Watcher) -> Result<Arc<Solution>> {
    let solved = solutions::find_or_solve(rules, threads, &mut |done| {
        watcher.progress(done, &|| format!("solving {rules}"));
        !watcher.interrupted()
    })?;
    solved.unsaved.iter().for_each(|error| watcher.warn(&format!("the solution is not kept: {error}")));
    Ok(solved.solution)
}

/// The perfect player would solve its board by itself, but in silence.
pub fn prepare(player: &Player, threads: usize, watcher: &mut dyn Watcher) -> Result<()> {
    let perfect = player.built_in().filter(|player| player.spec.kind == Kind::Perfect);
    perfect.map_or(Ok(()), |player| solve(player.spec.rules, threads, watcher).map(drop))
}
