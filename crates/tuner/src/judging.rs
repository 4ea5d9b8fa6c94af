//! How a generation's candidates are judged: by drills while those pay, and else by whole games.
//!
//! What tells weights apart is how often they die, and a whole game has one death in thousands of moves. A drill
//! starts shortly before a death of an earlier game, its *source game*, so nearly every other one ends in a death.

use base::parameter::Values;
use base::seed::{Purpose, Seed};

use crate::stats::Summary;
use crate::{
    Contender, Drill, Drills, Event, Fault, Fixture, GameSource, Halt, Outcome, Schedule, Setup, Stage, State,
};

/// Shorter drills reward weights that only put a death off.
const REWIND: u32 = 450;
const DRILL_MOVES: u32 = 700;

/// Drills stand in for the objective, and are not quite it. After work worth this many whole games a parameter, a
/// run goes back to the objective itself. The number is a cautious guess, not a measured turning point.
const DRILL_WORK: u64 = 10_000;

/// The source games that find the first positions.
const FIRST_SOURCE_GAMES: u64 = 12;

/// Later ones take this share of a generation's moves.
const SOURCE_SHARE: f64 = 0.1;

pub(crate) struct Judgement {
    pub candidates: Vec<Values>,
    /// By candidate: the objective, or the share of drills survived.
    pub results: Vec<Summary>,
    pub drills: Option<Drills>,
    pub in_objective_units: Summary,
    pub failures: Option<Event>,
}

impl Judgement {
    pub fn mean_result(&self) -> f64 {
        means(&self.results).mean
    }
}

/// Each candidate plays so many `games`, or the drills that take their place.
pub(crate) fn judge(
    setup: &Setup,
    state: &mut State,
    candidates: Vec<Values>,
    games: u64,
    seeds: Seed,
    source: &mut dyn GameSource,
) -> Result<Judgement, Halt> {
    let may_drill = may_drill(setup, state.work) && state.generation > setup.opening();
    if may_drill && state.positions.is_empty() {
        let seeds = setup.seed.for_purpose(Purpose::SourceGames).child(state.generation);
        let schedule = whole_games(setup, state, vec![state.estimate(setup)], FIRST_SOURCE_GAMES, seeds);
        play(setup, state, &schedule, source)?;
    }

    let is_drilled = may_drill && is_long_enough(state.positions.mean_moves());
    let schedule = match is_drilled {
        true => drills(setup, state, candidates.clone(), drills_for(games), seeds),
        false => whole_games(setup, state, candidates.clone(), games, seeds),
    };
    let outcomes = play(setup, state, &schedule, source)?;

    let mut results = vec![Summary::default(); candidates.len()];
    let mut faults = vec![None; candidates.len()];
    let mut source_games = 0;
    for (game, outcome) in schedule.games.iter().zip(&outcomes) {
        if game.side < candidates.len() {
            let survived = |drill: Drill| f64::from(outcome.moves == drill.moves);
            results[game.side].add(game.drill.map_or_else(|| setup.objective.of(outcome), survived));
            faults[game.side] = faults[game.side].or(outcome.fault);
        } else if outcome.fault.is_none() {
            state.source_results.add(setup.objective.of(outcome));
            source_games += 1;
        }
    }

    let faults = candidates.iter().zip(faults);
    let faults = faults
        .map(|(weights, at)| at.map(|position| Fault { contender: Contender::Weights(weights.clone()), position }));
    let failures = rank_failures_last(&mut results, faults.collect())?;
    Ok(Judgement {
        drills: is_drilled.then(|| Drills { moves: DRILL_MOVES, survived: means(&results).mean }),
        in_objective_units: if is_drilled { state.positions.latest(source_games) } else { means(&results) },
        candidates,
        results,
        failures,
    })
}

pub(crate) fn means(results: &[Summary]) -> Summary {
    results.iter().map(|result| result.mean).collect()
}

fn may_drill(setup: &Setup, work: u64) -> bool {
    setup.may_drill && work < DRILL_WORK * setup.space.tuned.len() as u64
}

fn is_long_enough(moves_a_game: f64) -> bool {
    moves_a_game >= f64::from(2 * DRILL_MOVES)
}

/// A game always ends in a death and a drill may not, so a candidate gets a few more of them.
pub(crate) fn drills_for(games: u64) -> u64 {
    (games * 4).div_ceil(3)
}

/// For a forecast: the most that a candidate's `games` cost, in whole games, if it would play drills in their place.
pub fn drilled_work(setup: &Setup, work: u64, games: u64, moves_a_game: f64) -> Option<f64> {
    let moves = drills_for(games) as f64 * f64::from(DRILL_MOVES) * (1.0 + SOURCE_SHARE);
    (may_drill(setup, work) && is_long_enough(moves_a_game)).then_some(moves / moves_a_game)
}

fn whole_games(setup: &Setup, state: &State, sides: Vec<Values>, each: u64, seeds: Seed) -> Schedule {
    let games = (0..sides.len() as u64 * each).map(|game| Fixture::whole((game / each) as usize, seeds.child(game)));
    Schedule {
        games: games.collect(),
        sides: sides.into_iter().map(Contender::Weights).collect(),
        stage: Stage::Tuning { rung: state.rung(setup), moves_a_game: None },
        rewind: may_drill(setup, state.work).then_some(REWIND),
    }
}

/// All candidates get the same positions. One more side, the estimate, plays the source games for new ones.
fn drills(setup: &Setup, state: &State, mut sides: Vec<Values>, each: u64, seeds: Seed) -> Schedule {
    let mut random = seeds.random();
    let mut draw = || Some(Drill { from: state.positions.draw(&mut random)?, moves: DRILL_MOVES });
    let drills: Vec<_> = (0..each).map(|_| draw()).collect();

    let candidates = sides.len();
    sides.push(state.estimate(setup));
    let moves = candidates as f64 * drills.len() as f64 * f64::from(DRILL_MOVES);
    let moves_a_game = state.positions.mean_moves();
    let source_games = (SOURCE_SHARE * moves / moves_a_game).ceil() as usize;

    // Source games are long. They are spread over the first half, so that no thread has many, and none ends last.
    let due_before = |side: usize| (2 * side * source_games).div_ceil(candidates).min(source_games);
    let mut games = Vec::new();
    for side in 0..candidates {
        games.extend((due_before(side)..due_before(side + 1)).map(|_| (candidates, None)));
        games.extend(drills.iter().map(|&drill| (side, drill)));
    }
    let fixture = |((side, drill), index)| Fixture { side, seed: seeds.child(index), drill };
    Schedule {
        sides: sides.into_iter().map(Contender::Weights).collect(),
        games: games.into_iter().zip(0..).map(fixture).collect(),
        stage: Stage::Tuning { rung: state.rung(setup), moves_a_game: Some(moves_a_game) },
        rewind: Some(REWIND),
    }
}

/// Also keeps the positions that whole games found, and counts the work.
fn play(
    setup: &Setup,
    state: &mut State,
    schedule: &Schedule,
    source: &mut dyn GameSource,
) -> Result<Vec<Outcome>, Halt> {
    let outcomes = state.play(source, schedule)?;
    let mut drills = 0;
    for (game, outcome) in schedule.games.iter().zip(&outcomes) {
        if game.drill.is_some() {
            drills += 1;
        } else if schedule.rewind.is_some() && outcome.fault.is_none() {
            state.positions.add(outcome, setup.objective);
        }
    }
    state.counts.tuning_games += outcomes.len() as u64;
    state.counts.drills += drills;
    let moves: f64 = outcomes.iter().map(|outcome| f64::from(outcome.moves)).sum();
    state.work += if drills > 0 { (moves / state.positions.mean_moves()).ceil() as u64 } else { outcomes.len() as u64 };
    Ok(outcomes)
}

/// A candidate whose evaluation failed gets a result below all others. If all failed, the run cannot go on.
fn rank_failures_last(results: &mut [Summary], faults: Vec<Option<Fault>>) -> Result<Option<Event>, Halt> {
    let Some(fault) = faults.iter().flatten().next().cloned() else { return Ok(None) };
    let sound = results.iter().zip(&faults).filter(|(_, fault)| fault.is_none());
    let Some(worst) = sound.map(|(result, _)| result.mean).reduce(f64::min) else { return Err(Halt::Fault(fault)) };
    let last_place = if worst > 0.0 { 0.0 } else { worst - 1.0 };
    for (result, _) in results.iter_mut().zip(&faults).filter(|(_, fault)| fault.is_some()) {
        *result = std::iter::repeat_n(last_place, result.count as usize).collect();
    }
    Ok(Some(Event::CandidatesFailed { count: faults.iter().flatten().count(), fault }))
}
