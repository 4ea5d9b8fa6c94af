//! How long a run has worked, how long it has left, and how much of that the final measurement needs.

use std::time::{Duration, SystemTime};

/// The run looks at the clock many times a second, so a gap of this many seconds means that it was not running.
const PAUSE: f64 = 2.0;

/// Seconds for writing the files at the end, and the share of a long run that its larger report adds.
const LAST_WRITES: f64 = 0.3;
const SHARE_FOR_WRITES: f64 = 1e-4;

/// A start that is too short for the final measurement which the run has earned gives it this share.
const MOST_FOR_MEASURING: f64 = 1.0 / 3.0;

/// A laptop that wakes after its deadline still owes the final measurement, but may take only this many seconds.
const MOST_OVERTIME: f64 = 20.0;

/// The clock on the wall.
pub type Clock = Box<dyn Fn() -> SystemTime>;

#[derive(Clone, Copy)]
pub enum End {
    Deadline(SystemTime),
    /// A limit on the working time of the whole run.
    After(Duration),
    Never,
}

pub struct TimeBudget {
    clock: Clock,
    last_look: SystemTime,
    end: End,
    /// The seconds that were left at the start.
    span: f64,
    worked: f64,
    paused: f64,
    /// Work past the deadline.
    overtime: f64,
    /// Of late, at the player's own budget and with all cores at work.
    seconds_a_game: Option<f64>,
    /// Seconds that the final measurement needs beside its games.
    kept_back: f64,
    /// Seconds of a step that cannot be halted: a generation of learning.
    unbroken_step: f64,
}

impl TimeBudget {
    pub fn new(clock: Clock, end: End, worked: f64) -> Self {
        let last_look = clock();
        let mut budget = Self {
            clock,
            last_look,
            end,
            span: 0.0,
            worked,
            paused: 0.0,
            overtime: 0.0,
            seconds_a_game: None,
            kept_back: 0.0,
            unbroken_step: 0.0,
        };
        budget.span = budget.seconds_left();
        budget
    }

    /// Seconds at work over the whole run.
    pub fn worked(&mut self) -> f64 {
        let now = (self.clock)();
        let gap = now.duration_since(self.last_look).unwrap_or_default().as_secs_f64();
        if gap >= PAUSE {
            self.paused += gap;
        } else {
            self.worked += gap;
            if matches!(self.end, End::Deadline(deadline) if deadline < self.last_look) {
                self.overtime += gap;
            }
        }
        self.last_look = now;
        self.worked
    }

    /// Infinite if no time is set, and 0 once it has passed.
    fn seconds_left(&mut self) -> f64 {
        let worked = self.worked();
        match self.end {
            End::Deadline(deadline) => deadline.duration_since(self.last_look).unwrap_or_default().as_secs_f64(),
            End::After(allowance) => (allowance.as_secs_f64() - worked).max(0.0),
            End::Never => f64::INFINITY,
        }
    }

    pub fn span(&self) -> f64 {
        self.span
    }

    /// From 0 to 1.
    pub fn share_used(&mut self) -> f64 {
        if self.span.is_finite() { 1.0 - self.seconds_left() / self.span.max(1e-9) } else { 0.0 }
    }

    pub fn keep_back(&mut self, seconds: f64) {
        self.kept_back = seconds;
    }

    pub fn note_unbroken_step(&mut self, seconds: f64) {
        self.unbroken_step = seconds;
    }

    pub fn knows_the_speed(&self) -> bool {
        self.seconds_a_game.is_some()
    }

    pub fn note_speed(&mut self, seconds_a_game: f64) {
        let earlier = self.seconds_a_game.unwrap_or(seconds_a_game);
        self.seconds_a_game = Some(0.7 * earlier + 0.3 * seconds_a_game);
    }

    /// The seconds that a final measurement needs. The champion's games last longer than its candidates'.
    /// What it does not need goes into further evidence.
    fn reserve(&self, final_games: u64) -> f64 {
        let needed = match self.seconds_a_game {
            _ if final_games == 0 => LAST_WRITES,
            Some(seconds) => 1.15 * seconds * final_games as f64 + self.kept_back + LAST_WRITES,
            None => f64::MAX,
        };
        needed.min(MOST_FOR_MEASURING * self.span)
    }

    pub fn has_time_to_tune(&mut self, final_games: u64) -> bool {
        self.seconds_left() > self.reserve(final_games) + self.unbroken_step
    }

    /// The working time at which a final measurement that begins now must end. What a pause took of it is made up.
    pub fn end_of_final_measurement(&mut self, final_games: u64) -> f64 {
        let left = self.seconds_left();
        let planned = (left - LAST_WRITES - SHARE_FOR_WRITES * self.worked).max(0.6 * left);
        let lost = if matches!(self.end, End::Deadline(_)) { self.paused.min(MOST_OVERTIME) } else { 0.0 };
        self.worked + planned.max(self.reserve(final_games).min(lost))
    }

    pub fn is_before(&mut self, working_time: f64) -> bool {
        self.worked() < working_time && self.overtime < MOST_OVERTIME
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_that_cannot_be_halted_is_not_begun_if_it_would_eat_the_reserve() {
        let mut time = TimeBudget::new(Box::new(|| SystemTime::UNIX_EPOCH), End::After(Duration::from_secs(15)), 9.0);
        time.note_speed(0.01);
        assert!(time.has_time_to_tune(100));
        time.note_unbroken_step(5.0);
        assert!(!time.has_time_to_tune(100));
    }
}
