//! How a generation's candidates are judged: by drills while those pay, and else by whole games.
//!
//! What tells weights apart is how often they die, and a whole game has one death in thousands of moves. A drill
//! starts shortly before a death of an earlier game, so nearly every other one ends in a death.

use base::parameter::Values;
use base::seed::{Purpose, Seed};
use tuner::optimizer::Point;
use tuner::stats::Summary;
use tuner::{Drill, Fixture, Outcome};

use super::batches::Fixtures;
use super::session::{Halt, Session};
use crate::files::Checkpoint;
use crate::files::event::Drills;

/// Shorter drills reward weights that only put a death off.
const REWIND: u32 = 450;
const DRILL_MOVES: u32 = 700;

/// Drills stand in for the objective, and are not quite it. After work worth this many whole games a parameter, a
/// run goes back to the objective itself. The number is a cautious guess, not a measured turning point.
const DRILL_WORK: u64 = 10_000;

/// The whole games that find the first positions.
const FIRST_SCOUTS: u64 = 12;

/// Later ones take this share of a generation's moves.
const SCOUTING: f64 = 0.1;

/// What the log says of a generation's games.
pub(super) struct Played {
    pub drills: Option<Drills>,
    /// In the objective's units.
    pub results: Summary,
}

/// Each point's results, from `games` whole games or their worth in drills.
pub(super) fn judge(
    session: &mut Session,
    generation: u64,
    points: &[Point],
    games: u64,
) -> Result<(Vec<Summary>, Played), Halt> {
    let sides = points.iter().map(|point| session.experiment.values_at(point)).collect();
    let seeds = session.experiment.seed.for_purpose(Purpose::Tuning).child(generation);
    let may_drill = session.experiment.may_drill() && session.live.work < DRILL_WORK * points[0].len() as u64;
    if may_drill && session.live.positions.is_empty() {
        let seeds = session.experiment.seed.for_purpose(Purpose::Scouting).child(generation);
        by_whole_games(session, vec![estimate(session)], FIRST_SCOUTS, seeds, true)?;
    }
    if may_drill && session.live.positions.mean_moves() >= f64::from(2 * DRILL_MOVES) {
        return by_drills(session, sides, drills_for(games), seeds);
    }
    let results = by_whole_games(session, sides, games, seeds, may_drill)?;
    let played = Played { drills: None, results: results.iter().map(|result| result.mean).collect() };
    Ok((results, played))
}

/// A game always ends in a death and a drill may not, so a candidate gets a few more of them.
pub(super) fn drills_for(games: u64) -> u64 {
    (games * 4).div_ceil(3)
}

fn estimate(session: &Session) -> Values {
    session.experiment.values_at(&session.live.optimizer.estimate())
}

fn by_whole_games(
    session: &mut Session,
    sides: Vec<Values>,
    each: u64,
    seeds: Seed,
    keep_positions: bool,
) -> Result<Vec<Summary>, Halt> {
    let games = (0..sides.len() as u64 * each).map(|game| Fixture::whole((game / each) as usize, seeds.child(game)));
    let rewind = keep_positions.then_some(REWIND);
    let outcomes = session.play_all(&Fixtures { sides, games: games.collect(), tuning: true, rewind })?;
    let objective = session.experiment.objective;
    outcomes.iter().filter(|_| keep_positions).for_each(|outcome| session.live.positions.add(outcome, objective));
    count(&mut session.live, &outcomes, outcomes.len() as u64);
    Ok(outcomes.chunks(each as usize).map(|games| games.iter().map(|game| objective.of(game)).collect()).collect())
}

/// All candidates get the same positions, while the estimate scouts for new ones in whole games.
fn by_drills(
    session: &mut Session,
    mut sides: Vec<Values>,
    each: u64,
    seeds: Seed,
) -> Result<(Vec<Summary>, Played), Halt> {
    let (positions, candidates) = (&session.live.positions, sides.len());
    let mut random = seeds.random();
    let drills: Vec<_> =
        (0..each).map(|_| Some(Drill { from: positions.draw(&mut random)?, moves: DRILL_MOVES })).collect();
    let moves = candidates as f64 * each as f64 * f64::from(DRILL_MOVES);
    let scouts = (SCOUTING * moves / positions.mean_moves()).ceil() as usize;
    sides.push(estimate(session));

    // A scout's game is long. They are spread over the first half, so that no thread has many, and none ends last.
    let mut games = Vec::new();
    for side in 0..candidates {
        let due = |side: usize| (2 * side * scouts).div_ceil(candidates).min(scouts);
        games.extend((due(side)..due(side + 1)).map(|_| (candidates, None)));
        games.extend(drills.iter().map(|&drill| (side, drill)));
    }
    let games =
        games.into_iter().zip(0..).map(|((side, drill), index)| Fixture { side, seed: seeds.child(index), drill });
    let fixtures = Fixtures { sides, games: games.collect(), tuning: true, rewind: Some(REWIND) };
    let outcomes = session.play_all(&fixtures)?;

    let (live, objective) = (&mut session.live, session.experiment.objective);
    let mut results = vec![Summary::default(); candidates];
    for (game, outcome) in fixtures.games.iter().zip(&outcomes) {
        if let Some(drill) = game.drill {
            results[game.side].add(f64::from(outcome.moves == drill.moves));
        } else {
            live.positions.add(outcome, objective);
            live.scouted.add(objective.of(outcome));
        }
    }
    let work = worth(live, &outcomes).ceil() as u64;
    count(live, &outcomes, work);
    live.counters.drills += candidates as u64 * each;
    let survived = results.iter().map(|result| result.mean).collect::<Summary>().mean;
    let drills = Some(Drills { moves: DRILL_MOVES, survived });
    Ok((results, Played { drills, results: live.positions.latest(scouts) }))
}

/// How many whole games have as many moves as these, among which are drills.
pub(super) fn worth(live: &Checkpoint, outcomes: &[Outcome]) -> f64 {
    outcomes.iter().map(|outcome| f64::from(outcome.moves)).sum::<f64>() / live.positions.mean_moves()
}

fn count(live: &mut Checkpoint, outcomes: &[Outcome], work: u64) {
    live.counters.tuning_games += outcomes.len() as u64;
    live.work += work;
}
