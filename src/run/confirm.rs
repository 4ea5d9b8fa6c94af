//! Choosing the champion, and measuring it on other games.
//!
//! A check of size n plays the optimiser's estimate n times and the start n/2 times to choose, and then the champion
//! n times and the start n/2 times as evidence. Checks and the final one together take under 15% of a run's work.

use base::error::Result;
use base::parameter::Values;
use base::seed::{Purpose, Seed};
use tuner::optimizer::Point;
use tuner::stats::{Gain, Summary};
use tuner::{Fixture, Objective, Outcome, Tally};

use super::batches::Fixtures;
use super::session::{Halt, Session};
use crate::experiment::Subject;
use crate::files::event::{Champion, Event, Evidence, Shipped};
use crate::files::{Record, Standing};
use crate::player::Choice;

/// One-sided, at 5%.
const CLEARLY: f64 = 1.645;

/// A check is due when the work has grown by a tenth, and by at least this many games.
const CHECK_AFTER: u64 = 800;

/// The estimate moves slowly, so the choosing games of this many checks speak for it together.
const TRAIL: usize = 8;

pub(super) fn closing_size(work: u64) -> u64 {
    (work / 50).clamp(16, 40_000)
}

/// With n/2 for the shipped weights.
pub(super) fn closing_games(work: u64) -> u64 {
    closing_size(work) * 7 / 2
}

/// Which of a generation's checks this is. Each has seeds of its own.
#[derive(Clone, Copy, PartialEq)]
enum Occasion {
    Routine,
    Closing,
    NewEngine,
}

pub(super) fn check_if_due(session: &mut Session, estimate: &Point) -> Result<(), Halt> {
    let (games, checked_at) = (session.work_at_the_top(), session.live.checked_at);
    if games.saturating_sub(checked_at) < CHECK_AFTER.max(checked_at / 10) {
        return Ok(());
    }
    let challenger = session.experiment.values_at(estimate);
    session.live.standing = check(session, Some(challenger), (games - checked_at) / 32, Occasion::Routine)?;
    (session.live.checked_at, session.live.closing, session.live.scouted) = (games, None, Summary::default());
    Ok(session.publish()?)
}

/// After a change of engine, nothing is known of the champion.
pub(super) fn measure_if_unknown(session: &mut Session) -> Result<(), Halt> {
    if session.live.standing.winner.as_ref().is_some_and(|winner| winner.choosing.count == 0) {
        session.live.standing =
            check(session, None, closing_size(session.work_at_the_top()) / 4 + 16, Occasion::NewEngine)?;
        session.publish()?;
        session.settle()?;
    }
    Ok(())
}

pub(super) fn close(session: &mut Session) -> Result<()> {
    let challenger = (session.live.progress.generation > 0)
        .then(|| session.experiment.values_at(&session.live.optimizer.estimate()));
    let before = session.live.counters.games;
    match check(session, challenger, closing_size(session.work_at_the_top()), Occasion::Closing) {
        Ok(standing) => session.live.closing = Some(standing),
        Err(Halt::Failed(error)) => return Err(error),
        Err(Halt::TimeToClose) => {}
    }
    session.live.closing_games += session.live.counters.games - before;
    session.publish()
}

fn check(session: &mut Session, challenger: Option<Values>, size: u64, occasion: Occasion) -> Result<Standing, Halt> {
    let (mut standing, objective) = (session.live.standing.clone(), session.experiment.objective);
    let generation = session.live.progress.generation;
    let seeds = |purpose| session.experiment.seed.for_purpose(purpose).child(generation).child(occasion as u64);
    let (choosing_seeds, evidence_seeds) = (seeds(Purpose::Choosing), seeds(Purpose::Evidence));
    let play = |session: &mut Session, sides: Vec<(Values, u64)>, seeds: Seed, share_of_time: f64| {
        let fixtures = interleaved(sides, seeds);
        let outcomes = match occasion {
            Occasion::Closing => session.play_within(&fixtures, share_of_time)?,
            _ => session.play_all(&fixtures)?,
        };
        Ok::<_, Halt>(fixtures.games.into_iter().map(|game| game.side).zip(outcomes).collect::<Vec<(usize, Outcome)>>())
    };

    let mut challenger = challenger
        .filter(|weights| *weights != standing.champion().weights)
        .map(|weights| Record::new(weights, generation));
    let unknown_winner = standing.winner.as_mut().filter(|winner| winner.choosing.count == 0);
    let mut records: Vec<&mut Record> =
        std::iter::once(&mut standing.start).chain(&mut challenger).chain(unknown_winner).collect();
    if records.len() > 1 {
        let sides = records
            .iter()
            .enumerate()
            .map(|(side, record)| (record.weights.clone(), if side == 0 { size / 2 } else { size }));
        for (side, outcome) in play(session, sides.collect(), choosing_seeds, 0.4)? {
            records[side].choosing.add(objective.of(&outcome));
        }
    }
    if let Some(challenger) = &challenger {
        let mut latest = if session.rung().is_none() { session.live.scouted } else { Summary::default() };
        latest.merge(challenger.choosing);
        standing.trail.push(latest);
        standing.trail.drain(..standing.trail.len().saturating_sub(TRAIL));
    }
    choose(&mut standing, challenger);

    let shipped = if occasion == Occasion::Closing { shipped_weights(session) } else { None };
    let mut shipped_tally = Tally::default();
    let start_games = if standing.winner.is_some() { size / 2 } else { size };
    let mut sides = vec![(standing.start.weights.clone(), start_games)];
    sides.extend(standing.winner.iter().map(|winner| (winner.weights.clone(), size)));
    sides.extend(shipped.iter().map(|(_, weights)| (weights.clone(), size / 2)));
    let records = std::iter::once(&mut standing.start).chain(&mut standing.winner);
    let mut tallies: Vec<&mut Tally> = records.map(|record| &mut record.evidence).chain([&mut shipped_tally]).collect();
    for (side, outcome) in play(session, sides, evidence_seeds, 1.0)? {
        tallies[side].add(&outcome, objective);
    }

    let champion = standing.champion();
    let over = |other: &Tally| Gain::of(&champion.evidence.objective, &other.objective, objective, 0.05);
    let shipped = shipped.filter(|_| shipped_tally.games() > 0);
    let event = Champion {
        generation,
        counters: session.counters(),
        closing: occasion == Occasion::Closing,
        from_generation: champion.generation,
        weights: champion.weights.clone(),
        evidence: evidence(champion, objective),
        start: evidence(&standing.start, objective),
        over_start: standing.winner.as_ref().map(|_| over(&standing.start.evidence)),
        shipped: shipped.map(|(name, _)| Shipped {
            name,
            estimate: shipped_tally.estimate(objective),
            over_shipped: over(&shipped_tally),
        }),
    };
    session.record(Event::Champion(Box::new(event)))?;
    Ok(standing)
}

/// The start gives way only to something clearly better. After that, gains are too small to prove one by one, so the
/// optimiser's newer estimate takes over unless it is clearly worse.
fn choose(standing: &mut Standing, challenger: Option<Record>) {
    let (start, mut trail) = (standing.start.choosing, Summary::default());
    standing.trail.iter().for_each(|&games| trail.merge(games));
    let beats_start =
        |record: &Record, errors: f64| record.choosing.exceeds(&start, errors) || trail.exceeds(&start, errors);
    standing.winner.take_if(|winner| start.exceeds(&winner.choosing, 0.0) && !trail.exceeds(&start, 0.0));
    let takes_over = |challenger: &Record| match &standing.winner {
        None => beats_start(challenger, CLEARLY) && !start.exceeds(&challenger.choosing, CLEARLY),
        Some(winner) => beats_start(challenger, 0.0) && !winner.choosing.exceeds(&challenger.choosing, CLEARLY),
    };
    if let Some(challenger) = challenger.filter(takes_over) {
        standing.winner = Some(challenger);
    }
}

/// Each side's games are spread over the whole batch, so that one that is cut short is still fair to all.
fn interleaved(sides: Vec<(Values, u64)>, seeds: Seed) -> Fixtures {
    let rounds = sides.iter().map(|side| side.1).max().unwrap_or(0);
    let block = (rounds / 16).clamp(1, 8);
    let mut games: Vec<(u64, usize, u64)> = Vec::new();
    for (side, (_, count)) in sides.iter().enumerate() {
        games.extend((0..*count).map(|game| (game / block * rounds / count, side, game)));
    }
    games.sort_unstable();
    let games =
        games.into_iter().map(|(_, side, game)| Fixture::whole(side, seeds.child(side as u64).child(game))).collect();
    Fixtures { sides: sides.into_iter().map(|side| side.0).collect(), games, tuning: false, rewind: None }
}

fn evidence(record: &Record, objective: Objective) -> Evidence {
    Evidence { estimate: record.evidence.estimate(objective), tally: record.evidence.clone() }
}

/// The weights that this player would use if it were given none.
fn shipped_weights(session: &Session) -> Option<(String, Values)> {
    let Subject::BuiltIn(spec) = &session.experiment.subject else { return None };
    let choice = Choice { kind: Some(spec.kind), budget: spec.budget, settings: spec.settings.clone(), weights: None };
    let chosen = choice.resolve().ok()?;
    Some((chosen.source?, chosen.spec.values()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A record whose mean has a standard error of 1.
    fn record(generation: u64, mean: f64) -> Record {
        Record {
            choosing: [mean - 1.0, mean + 1.0].into_iter().collect(),
            ..Record::new(Values::default(), generation)
        }
    }

    fn champion_after(winner: Option<f64>, challenger: f64) -> u64 {
        let mut standing = Standing { winner: winner.map(|mean| record(1, mean)), ..Standing::new(record(0, 100.0)) };
        choose(&mut standing, Some(record(2, challenger)));
        standing.champion().generation
    }

    #[test]
    fn the_start_gives_way_only_to_a_clear_gain() {
        assert_eq!([champion_after(None, 101.0), champion_after(None, 104.0)], [0, 2]);
    }

    #[test]
    fn checks_that_prove_nothing_alone_count_together() {
        let trail = vec![record(1, 102.0).choosing; TRAIL];
        let mut standing = Standing { trail, ..Standing::new(record(0, 100.0)) };
        assert_eq!(champion_after(None, 102.0), 0);
        choose(&mut standing, Some(record(2, 102.0)));
        assert_eq!(standing.champion().generation, 2);
        standing.winner = Some(record(2, 99.0));
        choose(&mut standing, None);
        assert_eq!(standing.champion().generation, 2, "one unlucky check brings the start back");
    }

    #[test]
    fn a_newer_estimate_takes_over_unless_it_measures_worse() {
        assert_eq!([champion_after(Some(110.0), 109.0), champion_after(Some(110.0), 106.0)], [2, 1]);
        assert_eq!([champion_after(Some(101.0), 99.5), champion_after(Some(99.0), 99.5)], [1, 0]);
    }
}
