//! What a run found out about each parameter.

use base::parameter::Scale;
use maud::{Markup, html};
use tuner::Dimension;
use tuner::stats::Summary;

use super::RunView;
use super::chart::{Axis, Chart, Mark, SMALL, colour};
use crate::files::event::{Candidate, Generation};

/// Dots over all the scatter plots of a page, which keeps it small however many parameters there are.
const DOTS: usize = 6000;

/// Too few generations or candidates say nothing.
const ENOUGH_GENERATIONS: u64 = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Remark {
    /// The search still samples it widely, and its results do not go with it. That is no proof that it has no effect.
    NoEffectDetected,
    PinnedLow,
    PinnedHigh,
}

pub struct ParameterView<'a> {
    view: &'a RunView,
    pub name: &'a str,
    pub dimension: Dimension,
    pub remark: Option<Remark>,
}

impl<'a> ParameterView<'a> {
    /// One for each tuned parameter.
    pub fn all(view: &'a RunView) -> Vec<Self> {
        let of = |(name, &dimension): (&'a String, _)| {
            let parameter = Self { view, name, dimension, remark: None };
            Self { remark: parameter.find_remark(), ..parameter }
        };
        view.experiment.tuned.iter().map(of).collect()
    }

    fn generations(&self) -> impl DoubleEndedIterator<Item = &Generation> + Clone {
        self.view.history.generations().map(|(generation, _)| generation)
    }

    /// The estimate's place in the range, from 0 to 1, and the samples' spread around it.
    fn place(&self, generation: &Generation) -> Option<(f64, f64)> {
        Some((self.dimension.coordinate(generation.estimate.get(self.name)?), generation.spread.get(self.name)?))
    }

    fn axis(&self, label: &str) -> Axis {
        Axis::over(label, [self.dimension.min, self.dimension.max], self.dimension.scale == Scale::Log)
    }

    fn find_remark(&self) -> Option<Remark> {
        let late = self.generations().filter(|generation| 4 * generation.generation > 3 * self.view.history.generation);
        let late: Vec<(f64, f64)> = late.filter_map(|generation| self.place(generation)).collect();
        let place = late.iter().map(|late| late.0).collect::<Summary>().mean;
        let wide = self.generations().next_back().map_or(0.1, |last| (1.25 * last.step_size).min(0.1));
        match late.last() {
            _ if self.view.history.generation < ENOUGH_GENERATIONS => None,
            Some(&(_, spread)) if spread > wide && !self.shows_effect() => Some(Remark::NoEffectDetected),
            Some(_) if place < 0.04 => Some(Remark::PinnedLow),
            Some(_) if place > 0.96 => Some(Remark::PinnedHigh),
            _ => None,
        }
    }

    pub fn remark_text(&self) -> &'static str {
        match self.remark {
            Some(Remark::NoEffectDetected) => "no effect detected",
            Some(Remark::PinnedLow) => "pinned at its lower bound",
            Some(Remark::PinnedHigh) => "pinned at its upper bound",
            None => "",
        }
    }

    /// Whether, within a generation, results go with the parameter or with its distance from the middle of the
    /// samples, by three standard errors.
    fn shows_effect(&self) -> bool {
        let mut slope = Summary::default();
        let mut curve = Summary::default();
        for generation in self.generations() {
            let place_and_result = |candidate: &Candidate| {
                Some((self.dimension.coordinate(candidate.weights.get(self.name)?), candidate.result))
            };
            let places: Vec<(f64, f64)> = generation.candidates.iter().filter_map(place_and_result).collect();
            let around: Summary = places.iter().map(|&(place, _)| place).collect();
            let results: Summary = places.iter().map(|&(_, result)| result).collect();
            for (place, result) in places.into_iter().filter(|_| around.variance() > 0.0 && results.variance() > 0.0) {
                let offset = (place - around.mean) / around.variance().sqrt();
                let lead = (result - results.mean) / results.variance().sqrt();
                slope.add(offset * lead);
                curve.add((offset * offset - 1.0) * lead);
            }
        }
        [slope, curve].iter().any(|effect| effect.mean.abs() > 3.0 * effect.variance_of_mean().sqrt())
    }

    pub fn path(&self) -> Markup {
        if self.generations().next().is_none() {
            return html! {};
        }
        let x = Axis::over("generation", [0.0, self.view.history.generation.max(1) as f64], false);
        let mut chart = Chart::new(self.name, SMALL, x, self.axis("value"));
        let value = |place: f64| self.dimension.value(place.clamp(0.0, 1.0));
        let places = || {
            self.generations().filter_map(|generation| Some((generation.generation as f64, self.place(generation)?)))
        };
        chart.add(
            Mark::Band(
                places().map(|(x, (place, spread))| (x, value(place - spread), value(place + spread))).collect(),
            ),
            colour(0),
        );
        chart.add(
            Mark::Line(
                [(0.0, self.dimension.start)]
                    .into_iter()
                    .chain(places().map(|(x, (place, _))| (x, value(place))))
                    .collect(),
            ),
            colour(0),
        );
        chart.figure(self.remark_text())
    }

    pub fn scatter(&self) -> Markup {
        // Results of drills, of whole games and of other rungs share no axis: the last generation's sort is shown.
        let sort = |generation: &Generation| (generation.drilled.is_some(), generation.rung.clone());
        let shown = self.generations().next_back().map(sort).unwrap_or_default();
        let candidates = self.generations().filter(|generation| sort(generation) == shown).flat_map(|generation| {
            generation.candidates.iter().map(move |candidate| (generation.generation, candidate))
        });
        let all: Vec<_> = candidates.collect();
        let wanted = (DOTS / self.view.experiment.tuned.len()).clamp(20, 500);
        let dot = |&(generation, candidate): &(u64, &Candidate)| {
            Some((generation, (candidate.weights.get(self.name)?, candidate.result)))
        };
        let sample = || all.iter().step_by(all.len().div_ceil(wanted).max(1)).filter_map(dot);
        let middle = all.get(all.len() / 2).map_or(0, |(generation, _)| *generation);
        let label =
            if shown.0 { "share of drills survived".to_owned() } else { self.view.experiment.objective.label() };
        let y = Axis::over(label, sample().map(|(_, point)| point.1), false).padded();
        let mut chart = Chart::new(format!("Result against {}", self.name), SMALL, self.axis(self.name), y);
        for (is_late, colour) in [(false, colour(1)), (true, colour(0))] {
            let half = sample().filter(|(generation, _)| (*generation >= middle) == is_late);
            chart.add(Mark::Dots(half.map(|(_, point)| point).collect(), 2), colour);
        }
        chart.figure("")
    }
}
