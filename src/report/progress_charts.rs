//! How runs went: the learning curve, the step size and the drills.

use maud::Markup;
use plotters::style::RGBColor;
use tuner::Objective;
use tuner::stats::Estimate;

use super::chart::{Axis, Chart, GREY, LARGE, Mark, colour};
use super::{Quotable, RunView};
use crate::folder::Counters;
use crate::folder::event::{Champion, Generation};

/// The most that the end of the time axis may be, as a multiple of its start.
const MAX_TIME_RATIO: f64 = 1e5;

/// The x axis of progress. Games differ too much in length and depth to be counted along it. It is logarithmic, as
/// most of a run's gain comes in its first seconds. Time 0 is drawn at its left end.
struct CpuTime {
    axis: Axis,
    /// In seconds.
    unit: f64,
}

impl CpuTime {
    fn of_generations(views: &[RunView]) -> Self {
        Self::over(views, views.iter().flat_map(generations).map(|generation| generation.counters))
    }

    fn of_checks(views: &[RunView]) -> Self {
        Self::over(views, views.iter().flat_map(|view| &view.history.champions).map(|check| check.counters))
    }

    /// From just before the first of these moments to the end of the longest run.
    fn over(views: &[RunView], moments: impl Iterator<Item = Counters>) -> Self {
        let longest = views.iter().map(|view| view.history.counters.cpu_seconds).fold(0.0, f64::max);
        let (name, unit) = if longest > 300.0 { ("minutes", 60.0) } else { ("seconds", 1.0) };
        let end = if longest > 0.0 { 1.05 * longest } else { 1.0 };
        let first = moments.map(|moment| moment.cpu_seconds).fold(end / 4.0, f64::min);
        let begin = (0.6 * first).max(end / MAX_TIME_RATIO);
        Self { axis: Axis::over(format!("CPU {name} in games (log scale)"), [begin / unit, end / unit], true), unit }
    }

    fn x(&self, counters: &Counters) -> f64 {
        counters.cpu_seconds / self.unit
    }
}

/// A mean with its interval, at some time of a run.
#[derive(Clone, Copy)]
struct Point {
    x: f64,
    mean: f64,
    low: f64,
    high: f64,
}

impl Point {
    fn new(x: f64, estimate: Estimate) -> Option<Self> {
        estimate.ci95.map(|[low, high]| Self { x, mean: estimate.mean, low, high })
    }

    fn centre(&self) -> (f64, f64) {
        (self.x, self.mean)
    }

    fn span(&self) -> (f64, f64, f64) {
        (self.x, self.low, self.high)
    }
}

fn generations(view: &RunView) -> impl Iterator<Item = &Generation> {
    view.history.generations_for_a_log_axis()
}

/// The generations that have a step size.
fn searching(view: &RunView) -> impl Iterator<Item = &Generation> {
    generations(view).filter(|generation| generation.step_size > 0.0)
}

fn start(view: &RunView) -> Option<Point> {
    Point::new(0.0, view.quotable()?.start)
}

fn champions(view: &RunView, time: &CpuTime) -> Vec<Point> {
    let point = |check: &Champion| Point::new(time.x(&check.counters), Quotable::of(check).champion);
    view.history.champions.iter().filter_map(point).collect()
}

fn ends<'a>(points: impl IntoIterator<Item = &'a Point>) -> impl Iterator<Item = f64> {
    points.into_iter().flat_map(|point| [point.low, point.high])
}

fn add_curve(chart: &mut Chart, points: &[Point], name: &str, colour: RGBColor) {
    let Some(last) = points.last() else { return };
    chart.add(Mark::Band(points.iter().map(Point::span).collect()), colour);
    chart.add(Mark::Whiskers(vec![last.span()]), colour);
    chart.add(Mark::Line(points.iter().map(Point::centre).collect()), colour);
    chart.add(Mark::Dots(points.iter().map(Point::centre).collect(), 3), colour);
    chart.name(name, colour);
}

/// One run's tuning games, champion and start.
pub fn learning_curve(view: &RunView) -> Markup {
    let time = CpuTime::of_generations(std::slice::from_ref(view));
    let champions = champions(view, &time);
    let start = start(view);
    let generations: Vec<_> = generations(view).collect();
    let heights = generations.iter().map(|generation| generation.mean).chain(ends(champions.iter().chain(&start)));
    let y = Axis::over(view.experiment.objective.label(), heights, false);
    let mut chart = Chart::new("Learning curve", LARGE, time.axis.clone(), y.padded());
    for (index, phase) in generations.chunk_by(|a, b| a.rung == b.rung).enumerate() {
        let (name, colour) = match &phase[0].rung {
            Some(rung) => (format!("tuning games at {rung}"), colour(2 + index)),
            None => (view.own_games().to_owned(), colour(1)),
        };
        chart.add(Mark::Line(phase.iter().map(|step| (time.x(&step.counters), step.mean)).collect()), colour);
        chart.name(&name, colour);
    }
    add_curve(&mut chart, &champions, "champion", colour(0));
    if let Some(start) = start {
        let level = [start, Point { x: time.x(&view.history.counters), ..start }];
        chart.add(Mark::Band(level.iter().map(Point::span).collect()), GREY);
        chart.add(Mark::Line(level.iter().map(Point::centre).collect()), GREY);
        chart.name("starting weights", GREY);
    }
    chart.figure("")
}

/// The champions of those runs that have this objective. A run's colour is that of its place among all.
pub fn champion_curves(views: &[RunView], objective: Objective) -> Markup {
    let time = CpuTime::of_checks(views);
    let curve = |view: &RunView| start(view).into_iter().chain(champions(view, &time)).collect();
    let runs = views.iter().enumerate().filter(|(_, view)| view.experiment.objective == objective);
    let curves: Vec<(usize, Vec<Point>)> = runs.map(|(run, view)| (run, curve(view))).collect();
    let heights: Vec<f64> = ends(curves.iter().flat_map(|(_, points)| points)).collect();
    let y = Axis::over(objective.label(), heights, false);
    let mut chart = Chart::new(format!("Champions' {}", objective.label()), LARGE, time.axis.clone(), y.padded());
    for (run, points) in &curves {
        add_curve(&mut chart, points, &views[*run].folder.path().display().to_string(), colour(*run));
    }
    chart.figure("")
}

pub fn step_sizes(views: &[RunView]) -> Markup {
    let time = CpuTime::of_generations(views);
    let sizes = views.iter().flat_map(searching).map(|generation| generation.step_size);
    let y = Axis::over("spread, as a share of the range", sizes, true);
    let mut chart = Chart::new("Step size", LARGE, time.axis.clone(), y.padded());
    for (run, view) in views.iter().enumerate() {
        let points = searching(view).map(|generation| (time.x(&generation.counters), generation.step_size));
        chart.add(Mark::Line(points.collect()), colour(run));
        if views.len() > 1 && searching(view).next().is_some() {
            chart.name(&view.folder.path().display().to_string(), colour(run));
        }
    }
    chart.figure("")
}

/// `None` if the run had no drills.
pub fn drills(view: &RunView) -> Option<Markup> {
    let point = |generation: &Generation| Some((generation.generation as f64, 100.0 * generation.drilled?.survived));
    let points: Vec<_> = view.history.generations().filter_map(|(generation, _)| point(generation)).collect();
    let x = Axis::over("generation", [0.0, points.last()?.0], false);
    let mut chart = Chart::new("Drills survived", LARGE, x, Axis::over("per cent", [0.0, 100.0], false));
    chart.add(Mark::Dots(points, 3), colour(1));
    Some(chart.figure(""))
}
