//! Scouts look far along the scale of each weight that may leave its range.
//!
//! A weight that is much too small changes no move, and nor do the values around it. So there is no slope that the
//! optimiser could climb. A scout is the optimiser's estimate with one weight moved far away, or given the other sign.

use base::parameter::Values;
use base::seed::{Purpose, Random, Seed};

use crate::optimizer::{AnyOptimizer, Optimizer, Point};
use crate::stats::Summary;
use crate::{Contender, Event, Fixture, GameSource, Halt, Schedule, Setup, Stage, State, Widen};

/// Scouts go out whenever the run's work has doubled, one for each so many of its games. They add about a tenth.
const WORK_A_SCOUT: u64 = 128;
const FEWEST_SCOUTS: u64 = 16;
const MOST_SCOUTS: u64 = 256;

/// The games of a scout in each round. The best quarter of the scouts go on to the next.
const ROUNDS: [u64; 3] = [4, 12, 32];

/// The best scout then meets the estimate in new games: at least so many a side, to win by so many standard errors.
const FEWEST_LAST_GAMES: u64 = 32;
const MARGIN: f64 = 2.5;

struct Scout {
    /// The coordinate that it changes.
    index: usize,
    point: Point,
    results: Summary,
}

/// `earlier_work` is the run's work before this generation.
pub(crate) fn scout_if_due(
    setup: &Setup,
    state: &mut State,
    earlier_work: u64,
    source: &mut dyn GameSource,
) -> Result<Option<Event>, Halt> {
    let count = (state.work / WORK_A_SCOUT).min(MOST_SCOUTS);
    let has_doubled = state.work.checked_ilog2() > earlier_work.checked_ilog2();
    if !has_doubled || count < FEWEST_SCOUTS || !matches!(state.optimizer, AnyOptimizer::CmaEs(_)) {
        return Ok(None);
    }
    let seeds = setup.seed.for_purpose(Purpose::Tuning).child(0).child(state.generation);
    let space = state.space(setup);
    let estimate = state.optimizer.estimate();
    let mut scouts = draw(setup, &estimate, count as usize, &mut seeds.random());

    for (round, games) in (0..).zip(ROUNDS) {
        let sides = scouts.iter().map(|scout| space.values_at(&scout.point)).collect();
        let results = play(setup, state, sides, games, seeds.child(round), source)?;
        let with_results = |(mut scout, results): (Scout, Option<Summary>)| {
            scout.results.merge(results?);
            Some(scout)
        };
        scouts = scouts.into_iter().zip(results).filter_map(with_results).collect();
        scouts.sort_by(|a, b| b.results.mean.total_cmp(&a.results.mean));
        scouts.truncate(scouts.len().div_ceil(4));
    }

    let Some(best) = scouts.first() else { return Ok(None) };
    let sides = vec![space.values_at(&best.point), space.values_at(&estimate)];
    let results = play(setup, state, sides, count.max(FEWEST_LAST_GAMES), seeds.child(ROUNDS.len() as u64), source)?;
    let has_won = results[0].zip(results[1]).is_some_and(|(scout, estimate)| scout.exceeds(&estimate, MARGIN));
    let (AnyOptimizer::CmaEs(optimizer), true) = (&mut state.optimizer, has_won) else { return Ok(None) };
    optimizer.carry_over(&[(best.index, best.point[best.index])]);
    Ok(space.tuned.get_index(best.index).map(|(name, dimension)| Event::Leapt {
        parameter: name.clone(),
        from: dimension.rounded_value(estimate[best.index]),
        to: dimension.rounded_value(best.point[best.index]),
    }))
}

/// The weights take turns. A scout that made one much smaller would only switch it off, so none does.
fn draw(setup: &Setup, estimate: &Point, count: usize, random: &mut Random) -> Vec<Scout> {
    const TRIES: usize = 8;
    let weights: Vec<_> = setup.space.tuned.values().enumerate().filter(|(_, it)| it.widen == Widen::AnySign).collect();
    let first = random.below(weights.len() as u32) as usize;
    let scout = |&(index, dimension): &(usize, &crate::Dimension)| {
        let [low, high] = dimension.ends();
        let least = dimension.value(estimate[index]).abs() / 2.0;
        let mut places = std::iter::repeat_with(|| low + (high - low) * random.unit()).take(TRIES);
        let mut point = estimate.clone();
        point[index] = places.find(|&place| dimension.value(place).abs() >= least)?;
        Some(Scout { index, point, results: Summary::default() })
    };
    weights.iter().cycle().skip(first).take(count).filter_map(scout).collect()
}

/// Whole games, as a drill would punish a scout for arranging its tiles in another way. `None` for a side that fails.
fn play(
    setup: &Setup,
    state: &mut State,
    sides: Vec<Values>,
    each: u64,
    seeds: Seed,
    source: &mut dyn GameSource,
) -> Result<Vec<Option<Summary>>, Halt> {
    if sides.is_empty() {
        return Ok(Vec::new());
    }
    let games = (0..sides.len() as u64 * each).map(|game| Fixture::whole((game / each) as usize, seeds.child(game)));
    let schedule = Schedule {
        games: games.collect(),
        sides: sides.into_iter().map(Contender::Weights).collect(),
        stage: Stage::Scouting { rung: state.rung(setup) },
        rewind: None,
    };
    let outcomes = state.play(source, &schedule)?;
    let results = |side: &[crate::Outcome]| {
        side.iter().map(|outcome| outcome.fault.is_none().then(|| setup.objective.of(outcome))).collect()
    };
    Ok(outcomes.chunks(each as usize).map(results).collect())
}
