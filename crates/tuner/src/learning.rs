//! A run that learns a network. It has no candidates: a generation is a stretch of self-play, and the estimate is the
//! network as it then stands.

use crate::stats::Summary;
use crate::{Event, GameSource, Halt, Setup, State, check};

/// Work is counted in games, and a strong network's game has about so many moves.
const MOVES_A_GAME: u64 = 20_000;

/// Each check saves the tables, so it waits until the work has grown by half; but by no less and no more than this.
const WORK_BETWEEN_CHECKS: (u64, u64) = (800, 100_000);

/// What a generation has played.
#[derive(Debug, Clone, Copy)]
pub struct Lesson {
    /// Of the whole run, up to the end of this generation.
    pub moves: u64,
    /// Whole games, and restarts from the middle of one.
    pub episodes: u64,
    /// Of the whole games.
    pub scores: Summary,
}

pub trait SelfPlay {
    /// Has the run's network learn for one generation. It is halted before it begins, or not at all.
    fn learn(&mut self, generation: u64) -> Result<Lesson, Halt>;
}

pub fn work_of(moves: u64) -> u64 {
    moves / MOVES_A_GAME
}

pub(crate) fn generation(state: &mut State, network: &mut dyn SelfPlay) -> Result<Vec<Event>, Halt> {
    state.generation += 1;
    let lesson = network.learn(state.generation)?;
    state.counts.games += lesson.episodes;
    state.counts.tuning_games += lesson.episodes;
    state.work = work_of(lesson.moves);
    Ok(vec![Event::Learned { counts: state.counts_of_a_generation(), lesson }])
}

/// Learning changes the tables in place, and cannot be taken back. So a check, which may be halted, is a step apart.
pub(crate) fn check_if_due(setup: &Setup, state: &mut State, source: &mut dyn GameSource) -> Result<Vec<Event>, Halt> {
    let (least, most) = WORK_BETWEEN_CHECKS;
    let is_due = state.work.saturating_sub(state.checked_at) >= (state.checked_at / 2).clamp(least, most);
    if is_due { check::routine(setup, state, source) } else { Ok(Vec::new()) }
}
