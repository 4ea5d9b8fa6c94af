//! How runs went: the learning curve, the step size and the drills.

use maud::Markup;

use super::RunView;
use super::chart::{Axis, Chart, GREY, LARGE, Mark, colour};
use crate::files::Counters;
use crate::files::event::{Champion, Generation};

fn generations(view: &RunView) -> impl Iterator<Item = &Generation> {
    view.history.generations().map(|(generation, _)| generation)
}

fn x_axis(views: &[RunView], label: &str, x: &dyn Fn(&Counters) -> f64) -> Axis {
    Axis::over(label, views.iter().map(|view| 1.02 * x(&view.history.counters)).chain([0.0]), false)
}

pub fn learning_curve(views: &[RunView], label: &str, x: &dyn Fn(&Counters) -> f64) -> Markup {
    let measured = |view: &RunView| -> Vec<(f64, f64, [f64; 2])> {
        let point = |champion: &Champion| {
            Some((x(&champion.counters), champion.evidence.estimate.mean, champion.evidence.estimate.ci95?))
        };
        view.history.champions.iter().filter_map(point).collect()
    };
    let means = views.iter().flat_map(generations).map(|generation| generation.mean);
    let starts = views.iter().filter_map(|view| view.champion()?.start.estimate.ci95).flatten();
    let y = Axis::over(
        views[0].experiment.objective.label(),
        means.chain(starts).chain(views.iter().flat_map(measured).flat_map(|point| point.2)),
        false,
    );
    let mut chart = Chart::new("Learning curve", LARGE, x_axis(views, label, x), y.padded());
    for (index, view) in views.iter().enumerate() {
        let points = measured(view);
        if views.len() == 1 || points.is_empty() {
            let all: Vec<_> = generations(view).collect();
            for phase in all.chunk_by(|a, b| a.rung == b.rung) {
                let rung = phase[0].rung.as_ref();
                let colour = colour(if views.len() > 1 { index } else { 1 + usize::from(rung.is_some()) });
                let means = || phase.iter().map(|step| (x(&step.counters), step.mean, 1.96 * step.standard_error));
                chart.add(Mark::Band(means().map(|(x, mean, half)| (x, mean - half, mean + half)).collect()), colour);
                chart.add(Mark::Line(means().map(|(x, mean, _)| (x, mean)).collect()), colour);
                if views.len() == 1 {
                    chart.name(
                        &rung.map_or("tuning games".to_owned(), |rung| format!("tuning games at {rung}")),
                        colour,
                    );
                }
            }
        }
        chart.add(Mark::Band(points.iter().map(|&(x, _, [low, high])| (x, low, high)).collect()), colour(index));
        chart.add(
            Mark::Whiskers(points.last().map(|&(x, _, [low, high])| (x, low, high)).into_iter().collect()),
            colour(index),
        );
        chart.add(Mark::Line(points.iter().map(|point| (point.0, point.1)).collect()), colour(index));
        chart.add(Mark::Dots(points.iter().map(|point| (point.0, point.1)).collect(), 3), colour(index));
        chart.name(
            &if views.len() == 1 { "champion".to_owned() } else { view.folder.path().display().to_string() },
            colour(index),
        );
        if let Some((start, [low, high])) =
            view.champion().and_then(|champion| Some((champion.start.estimate.mean, champion.start.estimate.ci95?)))
        {
            let ends = [0.0, x(&view.history.counters)];
            chart.add(Mark::Band(ends.map(|x| (x, low, high)).to_vec()), GREY);
            chart.add(Mark::Line(ends.map(|x| (x, start)).to_vec()), GREY);
        }
    }
    chart.name("starting weights", GREY);
    chart.figure("")
}

pub fn step_size(views: &[RunView], label: &str, x: &dyn Fn(&Counters) -> f64) -> Markup {
    let y = Axis::over(
        "spread, as a share of the range",
        views.iter().flat_map(generations).map(|generation| generation.step_size),
        true,
    );
    let mut chart = Chart::new("Step size", LARGE, x_axis(views, label, x), y.padded());
    for (index, view) in views.iter().enumerate() {
        chart.add(
            Mark::Line(generations(view).map(|generation| (x(&generation.counters), generation.step_size)).collect()),
            colour(index),
        );
    }
    chart.figure("")
}

/// `None` if the run had no drills.
pub fn drills(view: &RunView) -> Option<Markup> {
    let point = |generation: &Generation| Some((generation.generation as f64, 100.0 * generation.drilled?.survived));
    let points: Vec<_> = generations(view).filter_map(point).collect();
    let x = Axis::over("generation", [0.0, points.last()?.0], false);
    let mut chart = Chart::new("Drills survived", LARGE, x, Axis::over("per cent", [0.0, 100.0], false));
    chart.add(Mark::Dots(points, 3), colour(1));
    Some(chart.figure(""))
}
