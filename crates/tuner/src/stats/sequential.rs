//! Looking at a comparison several times without fooling oneself.
//!
//! The looks are planned beforehand, and share the 5% chance of an error between them. So all of their intervals hold
//! together with a chance of 95%, and the one at which a comparison stops holds too.

/// Fewer games than this say too little about the spread of skewed scores.
const FIRST_LOOK: u64 = 40;

pub struct Looks {
    /// Games a side, rising.
    pub at: Vec<u64>,
    alpha: f64,
}

impl Looks {
    /// The games double from look to look, up to `cap`. The error is also shared among `pairs` comparisons.
    pub fn doubling(cap: u64, pairs: usize) -> Self {
        let mut at: Vec<u64> =
            std::iter::successors(Some(cap), |games| Some(games / 2).filter(|&half| half >= FIRST_LOOK)).collect();
        at.reverse();
        Self { at, ..Self::once(cap, pairs) }
    }

    pub fn once(cap: u64, pairs: usize) -> Self {
        Self { at: vec![cap], alpha: 0.05 / pairs as f64 }
    }

    /// The last look has half of the error, as the close calls end there. The others have equal parts of the rest.
    pub fn alpha(&self, look: usize) -> f64 {
        match self.at.len() - 1 {
            0 => self.alpha,
            last if look == last => self.alpha / 2.0,
            earlier => self.alpha / 2.0 / earlier as f64,
        }
    }
}

#[cfg(test)]
mod tests {
    use base::seed::{Random, Seed};

    use super::*;
    use crate::Objective;
    use crate::stats::{Estimate, Gain, Summary, Verdict};

    const TRIALS: usize = 4000;

    /// Skewed like real scores, with a mean of 1 and a spread of 45%.
    fn score(random: &mut Random) -> f64 {
        -(0..5).map(|_| random.unit()).product::<f64>().ln() / 5.0
    }

    fn compare(random: &mut Random, factor: f64) -> Gain {
        let (looks, mut a, mut b) = (Looks::doubling(640, 1), Summary::default(), Summary::default());
        let mut gains = looks.at.iter().enumerate().map(|(look, &games)| {
            while a.count < games {
                a.add(score(random));
                b.add(factor * score(random));
            }
            (games, Gain::of(&b, &a, Objective::MeanScore, looks.alpha(look)))
        });
        gains.find(|(games, gain)| *games == 640 || gain.verdict() != Verdict::Undecided).unwrap().1
    }

    #[test]
    fn equal_players_are_called_different_in_at_most_one_trial_in_twenty() {
        let mut random = Seed(1).random();
        let wrong = (0..TRIALS).filter(|_| compare(&mut random, 1.0).verdict() != Verdict::Undecided).count();
        println!("called different: {wrong} of {TRIALS}");
        assert!((TRIALS / 40..=TRIALS / 20).contains(&wrong));
    }

    #[test]
    fn the_interval_at_which_a_comparison_stops_covers_the_true_gain() {
        let mut random = Seed(2).random();
        for gain in [0.03, 0.1, 0.5] {
            let covers = |[low, high]: [f64; 2]| low <= gain && gain <= high;
            let covered = (0..TRIALS).filter(|_| covers(compare(&mut random, 1.0 + gain).gain_ci95.unwrap())).count();
            println!("gain {gain}: covered {covered} of {TRIALS}");
            assert!(covered >= TRIALS * 95 / 100);
        }
    }

    #[test]
    fn the_interval_of_a_mean_covers_it_95_times_in_100() {
        let mut random = Seed(3).random();
        let mut interval =
            || Estimate::of(&(0..200).map(|_| score(&mut random)).collect(), Objective::MeanScore).ci95.unwrap();
        let covered = (0..TRIALS).map(|_| interval()).filter(|&[low, high]| low <= 1.0 && 1.0 <= high).count();
        println!("covered {covered} of {TRIALS}");
        assert!((TRIALS * 94 / 100..=TRIALS * 96 / 100).contains(&covered));
    }
}
