//! Games decide among a lineup, in a heat and a final.
//!
//! Both measure *slopes*: how much better a player does with some of a term than with as much of its opposite. A slope
//! shows in far fewer games than the gain that it leads to, as both sides may go well past the best weight.

use base::seed::Seed;

use super::lineup::{Proposal, blend};
use super::sensitivity::{LOSS, Sensitivity};
use crate::stats::{MIN_GAMES, Summary};
use crate::trial::Trial;
use crate::{GameSource, Halt, Setup, State, judging};

/// Their games are counted in generations.
const HEAT: u64 = 12;
const FINAL: u64 = 8;

const FINALISTS: usize = 8;

/// The length of the finalists' whole change. Much more, and a loss that is steeper on one side would pass for a slope.
const CHANGE_IN_THE_FINAL: f64 = 0.8;

/// No slope is followed further than this. CMA-ES can go on from there.
const LARGEST_AMOUNT: f64 = 2.0;

/// A loss is measured roughly, so its ratio to the one that was meant is believed only within these bounds.
const STIFFNESS: (f64, f64) = (0.5, 8.0);

pub struct Screening<'a> {
    pub setup: &'a Setup,
    pub state: &'a mut State,
    pub source: &'a mut dyn GameSource,
    pub known: &'a Sensitivity,
}

/// A proposal whose slope is proven.
pub struct Finding {
    pub proposal: Proposal,
    pub best_amount: f64,
    pub stiffness: f64,
}

/// What a population has shown of one proposal.
#[derive(Clone, Copy)]
struct Slope {
    /// The share of the result that an amount of 1 would gain, if the slope went on.
    gain: f64,
    /// The same in standard errors.
    errors: f64,
}

impl Screening<'_> {
    /// The surest finding comes first.
    pub fn run(mut self, lineup: Vec<Proposal>, seed: Seed) -> Result<Vec<Finding>, Halt> {
        if lineup.is_empty() {
            return Ok(Vec::new());
        }
        let (slopes, stiffness) = self.play(&lineup, 1.0, HEAT, seed.child(0))?;
        // The next round goes part of the way towards the change that would have cost just what was meant.
        self.state.discovery.tolerance /= libm::cbrt(stiffness);

        let mut ranked: Vec<_> = lineup.into_iter().zip(slopes).collect();
        ranked.sort_by(|a, b| b.1.errors.abs().total_cmp(&a.1.errors.abs()));
        let (finalists, in_the_heat): (Vec<_>, Vec<_>) = ranked.into_iter().take(FINALISTS).unzip();
        self.state.discovery.promising = finalists.iter().map(|finalist| finalist.name.clone()).collect();

        // Only the final's games count, so the many proposals before it add no chance of error.
        let (slopes, stiffness) = self.play(&finalists, CHANGE_IN_THE_FINAL, FINAL, seed.child(1))?;
        let needed = Trial::number(self.state.discovery.rounds).errors_for_each_of(finalists.len());
        let mut findings = Vec::new();
        for ((proposal, before), slope) in finalists.into_iter().zip(in_the_heat).zip(slopes) {
            let errors = slope.errors * before.errors.signum();
            // The top of the parabola that has this slope and this loss.
            let best_amount = (slope.gain / (2.0 * LOSS * stiffness)).clamp(-LARGEST_AMOUNT, LARGEST_AMOUNT);
            if errors > needed {
                findings.push((errors, Finding { proposal, best_amount, stiffness }));
            }
        }
        findings.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok(findings.into_iter().map(|(_, finding)| finding).collect())
    }

    /// Every side has every proposal, each with a sign of its own, so every game tells of all. A few more sides are the
    /// unchanged player. Gives the slopes, and what the change cost over what it was meant to.
    fn play(
        &mut self,
        proposals: &[Proposal],
        change: f64,
        generations: u64,
        seed: Seed,
    ) -> Result<(Vec<Slope>, f64), Halt> {
        let rows = 2 * proposals.len().next_power_of_two();
        let amount = change / (proposals.len() as f64).sqrt();
        let side = |row: usize| {
            let signed = proposals.iter().enumerate().map(|(column, proposal)| (proposal, amount * sign(row, column)));
            blend(self.known, &signed.collect::<Vec<_>>())
        };
        let mut sides: Vec<_> = (0..rows).map(side).collect();
        sides.resize(rows + rows.div_ceil(6), blend(self.known, &[]));
        let games = generations * self.state.effort.population * self.state.effort.games;
        let each = (games / sides.len() as u64).max(MIN_GAMES);
        let results = judging::judge(self.setup, self.state, sides, each, seed, self.source)?.results;

        let (changed, unchanged) = results.split_at(rows);
        let mean = |results: &[Summary]| judging::means(results).mean;
        let typical = mean(unchanged).max(mean(changed)).max(f64::MIN_POSITIVE);
        let error = changed.iter().map(Summary::variance_of_mean).sum::<f64>().sqrt();
        let slope = |column: usize| {
            let lead: f64 = changed.iter().enumerate().map(|(row, result)| sign(row, column) * result.mean).sum();
            Slope {
                gain: lead / (rows as f64 * amount * typical),
                errors: if error > 0.0 { lead / error } else { 0.0 },
            }
        };
        let loss = (mean(unchanged) - mean(changed)) / typical;
        let stiffness = (loss / (LOSS * change * change)).clamp(STIFFNESS.0, STIFFNESS.1);
        Ok(((0..proposals.len()).map(slope).collect(), stiffness))
    }
}

/// A Hadamard matrix in which each row is followed by its opposite. Any two columns agree in just half of the rows, so
/// no term's slope shows in another's.
fn sign(row: usize, column: usize) -> f64 {
    if (row & (2 * column + 1)).count_ones().is_multiple_of(2) { 1.0 } else { -1.0 }
}
