//! Confidence intervals for a mean, a rate and a difference.
//!
//! An interval rests on at least [`MIN_GAMES`] games and has a width, or there is none. Without one there is no verdict.

use std::fmt;

use base::units::{counted, readable, signed, significant};
use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use super::Summary;
use crate::Objective;

/// The fewest games of a player that give an interval. Scores are skewed, and a handful says little of their spread.
pub const MIN_GAMES: u64 = 16;

/// The two-sided critical value of Student's t.
fn critical(alpha: f64, freedom: f64) -> f64 {
    match StudentsT::new(0.0, 1.0, freedom) {
        Ok(student) if freedom < 2000.0 => student.inverse_cdf(1.0 - alpha / 2.0),
        _ => Normal::standard().inverse_cdf(1.0 - alpha / 2.0),
    }
}

/// The interval, if it may be quoted.
fn sound([low, high]: [f64; 2], games: u64) -> Option<[f64; 2]> {
    (games >= MIN_GAMES && low < high).then_some([low, high])
}

/// Wilson's 95% interval, which stays true near 0 and 1.
pub fn rate_interval(rate: f64, games: u64) -> Option<[f64; 2]> {
    let count = games as f64;
    let z2 = critical(0.05, f64::INFINITY).powi(2);
    let centre = (rate * count + z2 / 2.0) / (count + z2);
    let half = (z2 * (rate * (1.0 - rate) * count + z2 / 4.0)).sqrt() / (count + z2);
    sound([(centre - half).clamp(0.0, rate), (centre + half).clamp(rate, 1.0)], games)
}

/// The variance of a mean. Top tiles are so coarse that all games may agree by chance, so then it is taken as if one
/// more game had ended a tile lower, and one a tile higher. Scores that all agree are not random, and get none.
fn variance_of_mean(games: &Summary, objective: Objective) -> f64 {
    let mut games = *games;
    if objective == Objective::TopTile && games.variance() == 0.0 {
        games.merge([games.mean / 2.0, games.mean * 2.0].into_iter().collect());
    }
    games.variance_of_mean()
}

/// `low to high`, each written by `show`; or with more decimals and `unit`, if they would look the same.
pub fn range_text([low, high]: [f64; 2], show: impl Fn(f64) -> String, unit: &str) -> String {
    if show(low) != show(high) {
        return format!("{}{unit} to {}{unit}", show(low), show(high));
    }
    let decimals = (1.0 - (high - low).log10()).clamp(1.0, 17.0) as usize;
    format!("{low:.decimals$}{unit} to {high:.decimals$}{unit}")
}

/// The difference of two numbers as [`readable`] prints them, so that a reader who subtracts gets the same.
pub fn difference_text(new: f64, old: f64) -> String {
    let printed = |value: f64| readable(value).replace(',', "").parse().unwrap_or(value);
    let difference = printed(new) - printed(old);
    if difference.fract() == 0.0 { signed(difference) } else { format!("{:+}", significant(difference, 10)) }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub games: u64,
    pub mean: f64,
    /// `None` for too few games, or if all of them gave the same number.
    pub ci95: Option<[f64; 2]>,
}

impl Estimate {
    /// Student's interval, or Wilson's for a rate.
    pub fn of(summary: &Summary, objective: Objective) -> Self {
        let Summary { count: games, mean, .. } = *summary;
        if objective.is_rate() {
            return Self { games, mean, ci95: rate_interval(mean.clamp(0.0, 1.0), games) };
        }
        let half = critical(0.05, games as f64 - 1.0) * variance_of_mean(summary, objective).sqrt();
        Self { games, mean, ci95: sound([mean - half, mean + half], games) }
    }

    /// With an interval that may be quoted, or none; a log may hold any. No game can give less than `floor`.
    pub fn checked(self, floor: f64) -> Self {
        Self { ci95: self.ci95.and_then(|[low, high]| sound([low.max(floor), high], self.games)), ..self }
    }

    /// `low to high`, or why there is no interval.
    pub fn range(&self) -> String {
        match self.ci95 {
            Some(ends) => range_text(ends, readable, ""),
            None if self.games < MIN_GAMES => "too few games".to_owned(),
            None => "no spread".to_owned(),
        }
    }
}

/// Quotes no mean of too few games.
impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mean = readable(self.mean);
        let games = counted(self.games, "game");
        match self.ci95 {
            _ if self.games == 0 => f.write_str("not measured yet"),
            _ if self.games < MIN_GAMES => write!(f, "not known from {games}: an interval takes {MIN_GAMES}"),
            Some(_) => write!(f, "{mean} (95%: {}; {games})", self.range()),
            None => write!(f, "{mean} (the same in all {games}, so there is no interval)"),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Stronger,
    Weaker,
    Undecided,
}

/// How much higher one mean is than another. It is not to be quoted without its interval.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Gain {
    pub gain: f64,
    /// `None` if a side has too few games, or neither has any spread.
    pub gain_ci95: Option<[f64; 2]>,
    /// The mean that the gain is over.
    pub base: f64,
}

impl Gain {
    /// Welch's interval, which misses with chance `alpha`. Rates get Agresti and Caffo's extra win and loss a side.
    pub fn of(new: &Summary, over: &Summary, objective: Objective, alpha: f64) -> Self {
        let [a, b] = [*new, *over].map(|mut side| {
            if objective.is_rate() {
                side.merge([0.0, 1.0].into_iter().collect());
            }
            side
        });
        let [va, vb] = [a, b].map(|side| variance_of_mean(&side, objective));
        let freedom = (va + vb).powi(2) / (va * va / (a.count as f64 - 1.0) + vb * vb / (b.count as f64 - 1.0));
        let games = new.count.min(over.count);
        let gain_ci95 = (games >= MIN_GAMES).then(|| {
            let half = critical(alpha, freedom) * (va + vb).sqrt();
            [a.mean - b.mean - half, a.mean - b.mean + half]
        });
        let gain = if games == 0 { 0.0 } else { new.mean - over.mean };
        Self { gain, gain_ci95, base: over.mean }.checked(games)
    }

    /// With an interval that may be quoted, or none; a log may hold any. `games` are those of the side with fewer.
    pub fn checked(self, games: u64) -> Self {
        Self { gain_ci95: self.gain_ci95.and_then(|ends| sound(ends, games)), ..self }
    }

    /// The gain between later means of the same two sides. A new interval would be an unplanned look, so the old one
    /// stays. It is stretched if it would leave the new gain out, which only makes it surer.
    pub fn restated(self, new: f64, over: f64) -> Self {
        let gain = new - over;
        Self { gain, gain_ci95: self.gain_ci95.map(|[low, high]| [low.min(gain), high.max(gain)]), base: over }
    }

    pub fn verdict(&self) -> Verdict {
        match self.gain_ci95 {
            Some([low, _]) if low > 0.0 => Verdict::Stronger,
            Some([_, high]) if high < 0.0 => Verdict::Weaker,
            _ => Verdict::Undecided,
        }
    }

    /// The gain as a share of its base. `None` without an interval, or if the base is not above zero.
    pub fn percent(&self) -> Option<f64> {
        (self.gain_ci95.is_some() && self.base > 0.0).then(|| 100.0 * self.gain / self.base)
    }

    /// `+120 or +4.0% (95%: +20 to +220)`, where `mean` is the side's that gained. `None` without an interval.
    pub fn text(&self, mean: f64) -> Option<String> {
        let range = range_text(self.gain_ci95?, signed, "");
        let percent = self.percent().map(|percent| format!(" or {percent:+.1}%")).unwrap_or_default();
        Some(format!("{}{percent} (95%: {range})", difference_text(mean, self.base)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Outcome, Tally};

    const SCORE: Objective = Objective::MeanScore;

    fn counting(games: u64) -> Summary {
        (1..=games).map(|game| game as f64).collect()
    }

    fn always(value: f64) -> Summary {
        [value; 50].into_iter().collect()
    }

    #[test]
    fn intervals_match_printed_tables() {
        // The standard error of 1 to 16 is 1.1902, and t with 15 degrees of freedom is 2.1314.
        let [low, high] = Estimate::of(&counting(16), SCORE).ci95.unwrap();
        assert!((low - 5.9631).abs() < 1e-3 && (high - 11.0369).abs() < 1e-3);
        let [low, high] = rate_interval(1.0, 20).unwrap();
        assert!((low - 0.8389).abs() < 1e-3 && high == 1.0);
    }

    #[test]
    fn a_handful_of_games_gives_no_interval_no_verdict_and_no_figure() {
        for objective in [SCORE, Objective::TopTile, Objective::Reach(11)] {
            for games in 0..MIN_GAMES {
                let estimate = Estimate::of(&counting(games), objective);
                assert!(estimate.ci95.is_none() && estimate.to_string().starts_with("not "));
                let gain = Gain::of(&counting(games), &counting(1000), objective, 0.05);
                assert_eq!((gain.verdict(), gain.percent(), gain.text(0.0)), (Verdict::Undecided, None, None));
            }
        }
    }

    #[test]
    fn scores_that_never_vary_prove_nothing() {
        assert_eq!(Estimate::of(&always(0.1), SCORE).ci95, None);
        assert_eq!(Gain::of(&always(3955.0), &always(3500.0), SCORE, 0.05).gain_ci95, None);
    }

    #[test]
    fn top_tiles_that_never_vary_still_tell_players_apart() {
        let gain = |new, over| Gain::of(&always(new), &always(over), Objective::TopTile, 0.05);
        assert_eq!(gain(2048.0, 1024.0).verdict(), Verdict::Stronger);
        let [low, high] = gain(2048.0, 2048.0).gain_ci95.unwrap();
        // One game in 17 could end a tile higher, and still be missed by 50 games one time in 20.
        assert!(low < -2048.0 / 17.0 && high > 2048.0 / 17.0);
    }

    #[test]
    fn two_sides_that_never_win_are_not_known_to_be_equal() {
        let [low, high] = Gain::of(&always(0.0), &always(0.0), Objective::Reach(11), 0.05).gain_ci95.unwrap();
        assert!(low < -0.04 && high > 0.04);
    }

    #[test]
    fn a_mean_score_reaches_below_zero_only_if_a_game_did() {
        let lowest = |usual: f64| {
            let mut tally = Tally::default();
            for score in [usual; 19].into_iter().chain([1e5]) {
                tally.add(&Outcome { score, ..Outcome::default() }, SCORE);
            }
            assert_eq!(tally.mean_score(), tally.estimate(SCORE));
            tally.mean_score().ci95.unwrap()[0]
        };
        assert!(lowest(4.0) == 0.0 && lowest(-4.0) < -1000.0);
    }

    #[test]
    fn printed_figures_add_up_and_printed_ends_differ() {
        assert_eq!(difference_text(51_881.4, 9768.6), "+42,112");
        assert_eq!(difference_text(0.012_54, 0.5234), "-0.5105");
        assert_eq!(range_text([455.01, 455.04], readable, ""), "455.01 to 455.04");
    }
}
