//! What a run found out about each parameter.

use base::parameter::Scale;
use base::units::significant;
use maud::{Markup, html};
use tuner::Dimension;
use tuner::stats::Summary;

use super::RunView;
use super::chart::{Axis, Chart, Mark, SMALL, colour};
use crate::folder::event::{Candidate, Generation};

/// Dots over all the scatter plots of a page, which keeps it small however many parameters there are.
const DOTS: usize = 6000;

/// Too few generations or candidates say nothing.
const ENOUGH_GENERATIONS: u64 = 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Remark {
    /// The search still samples it widely, mostly between these values, and its results do not go with it. That says
    /// nothing of other values, such as the 0 that switches a term off.
    NoDifferenceSeen {
        low: f64,
        high: f64,
    },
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
        view.experiment.tuned().iter().map(of).collect()
    }

    fn generations(&self) -> impl DoubleEndedIterator<Item = &Generation> + Clone {
        self.view.history.generations().map(|(generation, _)| generation)
    }

    /// The estimate's place in the range, from 0 to 1 between its bounds, and the samples' spread around it.
    fn place(&self, generation: &Generation) -> Option<(f64, f64)> {
        Some((self.dimension.coordinate(generation.estimate.get(self.name)?), generation.spread.get(self.name)?))
    }

    fn axis(&self, label: &str) -> Axis {
        let Dimension { start, min, max, scale, .. } = self.dimension;
        let reached = self.generations().filter_map(|generation| generation.estimate.get(self.name));
        Axis::over(label, [start, min, max].into_iter().chain(reached), scale == Scale::Log)
    }

    fn value(&self, place: f64) -> f64 {
        let [first, last] = self.dimension.ends();
        self.dimension.value(place.clamp(first, last))
    }

    fn find_remark(&self) -> Option<Remark> {
        let late = self.generations().filter(|generation| 4 * generation.generation > 3 * self.view.history.generation);
        let late: Vec<(f64, f64)> = late.filter_map(|generation| self.place(generation)).collect();
        let place = late.iter().map(|late| late.0).collect::<Summary>().mean;
        let wide = self.generations().next_back().map_or(0.1, |last| (1.25 * last.step_size).min(0.1));
        let [first, last] = self.dimension.ends();
        match late.last() {
            _ if self.view.history.generation < ENOUGH_GENERATIONS => None,
            Some(&(_, spread)) if spread > wide && !self.view.history.shows_effect_of(self.name) => {
                let [low, high] = [place - spread, place + spread].map(|end| self.value(end));
                Some(Remark::NoDifferenceSeen { low, high })
            }
            Some(_) if place < first + 0.04 => Some(Remark::PinnedLow),
            Some(_) if place > last - 0.04 => Some(Remark::PinnedHigh),
            _ => None,
        }
    }

    fn has_left_its_range(&self) -> bool {
        let champion = self.view.published_weights().get(self.name);
        champion.is_some_and(|value| !(self.dimension.min..=self.dimension.max).contains(&value))
    }

    pub fn remark_text(&self) -> String {
        match self.remark {
            Some(Remark::NoDifferenceSeen { low, high }) => {
                let digits = (2..17).find(|&digits| significant(low, digits) != significant(high, digits)).unwrap_or(2);
                format!("no difference seen from {} to {}", significant(low, digits), significant(high, digits))
            }
            Some(Remark::PinnedLow) => "pinned at its lower bound".to_owned(),
            Some(Remark::PinnedHigh) => "pinned at its upper bound".to_owned(),
            None if self.has_left_its_range() => "has left its first range".to_owned(),
            None => String::new(),
        }
    }

    pub fn path(&self) -> Markup {
        if self.generations().next().is_none() {
            return html! {};
        }
        let x = Axis::over("generation", [0.0, self.view.history.generation.max(1) as f64], false);
        let mut chart = Chart::new(self.name, SMALL, x, self.axis("value"));
        let value = |place: f64| self.value(place);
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
        chart.figure(&self.remark_text())
    }

    pub fn scatter(&self) -> Markup {
        // Results of drills, of whole games and of other rungs share no axis: the last generation's sort is shown.
        let sort = |generation: &Generation| (generation.drilled.is_some(), generation.rung.clone());
        let shown = self.generations().next_back().map(sort).unwrap_or_default();
        let candidates = self.generations().filter(|generation| sort(generation) == shown).flat_map(|generation| {
            generation.candidates.iter().map(move |candidate| (generation.generation, candidate))
        });
        let all: Vec<_> = candidates.collect();
        let wanted = (DOTS / self.view.experiment.tuned().len()).clamp(20, 500);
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
