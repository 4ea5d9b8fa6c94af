//! The test that a challenger must pass to replace the start.
//!
//! A trial is decided by fresh games alone. Trial number k may err with a chance of 5% / (k (k + 1)), and these add up
//! to less than 5%. So if no weights are better than the start, it is replaced in under one run of twenty, however
//! long the run is.

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use crate::stats::{MIN_GAMES, Summary};

const ALPHA: f64 = 0.05;

/// In standard errors: the margin that passes a gain of the expected size nine times in ten.
const POWER: f64 = 1.28;

pub(crate) struct Trial {
    /// The chance of passing a challenger that is no better than the start.
    alpha: f64,
}

impl Trial {
    /// Counted from 1.
    pub fn number(number: u64) -> Self {
        Self { alpha: ALPHA / (number * (number + 1)) as f64 }
    }

    /// The standard errors that each of so many challengers must lead by, if they share this trial's chance to err.
    pub fn errors_for_each_of(&self, challengers: usize) -> f64 {
        Normal::standard().inverse_cdf(1.0 - self.alpha / challengers as f64)
    }

    /// The games a side that show a gain like the one seen so far, but no more than `most`.
    pub fn size(&self, seen: &Summary, start: &Summary, most: u64) -> u64 {
        let errors = Normal::standard().inverse_cdf(1.0 - self.alpha) + POWER;
        games_to_show(seen, start, errors).min(most).max(MIN_GAMES)
    }

    /// Student's t test, one-sided.
    pub fn is_passed(&self, challenger: &Summary, start: &Summary) -> bool {
        let freedom = (challenger.count + start.count).saturating_sub(2) as f64;
        let Ok(student) = StudentsT::new(0.0, 1.0, freedom.min(1000.0)) else { return false };
        // A trial that the clock cut short still counts, down to half of the smallest one.
        challenger.count.min(start.count) >= MIN_GAMES / 2
            && challenger.exceeds(start, student.inverse_cdf(1.0 - self.alpha))
    }
}

/// The games a side in which a lead like the one seen would be so many standard errors.
pub(crate) fn games_to_show(seen: &Summary, start: &Summary, errors: f64) -> u64 {
    // A lead that has caught the eye is partly luck, so a standard error less is expected.
    let gain = seen.mean - start.mean - (seen.variance_of_mean() + start.variance_of_mean()).sqrt();
    if gain <= 0.0 {
        return u64::MAX;
    }
    ((seen.variance() + start.variance()) * (errors / gain) * (errors / gain)).ceil() as u64
}
