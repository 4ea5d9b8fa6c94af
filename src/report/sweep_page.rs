//! A sweep as a page: a curve for one parameter, and a heat map for two.

use base::units::{readable, significant};
use maud::{Markup, html};

use super::chart::{Axis, Chart, GREY, Mark, colour, heat, tick};
use super::page::{Page, page};
use super::sweep_table;
use crate::analysis::sweep::{Finding, Sweep, Swept};

/// Each plot is drawn for a desk and for a phone, as one that is only scaled down cannot be read.
const SIZES: [(&str, (u32, u32)); 2] = [("wide", (576, 400)), ("narrow", (360, 340))];

pub fn sweep_page(sweep: &Sweep) -> String {
    let names: Vec<&str> = sweep.parameters.iter().map(|swept| swept.name.as_str()).collect();
    let title = format!("The {} against {}", sweep.league.objective.label(), names.join(" and "));
    let mean = names.len() + 1;
    let main_columns: Vec<usize> = (0..names.len()).chain([mean]).collect();
    let body = html! {
        p.soft { "A sweep of " (sweep.player) }
        h1 { (title) }
        @for line in sweep_table::verdict(sweep).lines() { p { (line) } }
        @for (screen, size) in SIZES {
            div.(screen) {
                @match &sweep.parameters[..] {
                    [across, down] => (heat_map(sweep, across, down, size)),
                    _ => (curve(sweep, &sweep.parameters[0], size)),
                }
            }
        }
        h2 { "The points" }
        p.soft { "A point is beaten if the one with the highest mean was shown to be stronger. All other parameters stayed as they are." }
        (sweep_table::table(sweep).folding_html(&main_columns))
    };
    page(Page::Sweep, &title, false, body)
}

fn curve(sweep: &Sweep, swept: &Swept, size: (u32, u32)) -> Markup {
    let finding = sweep.finding();
    let points = || 0..sweep.points.len();
    let dot = |point: usize| (swept.values[point], sweep.estimate(point).mean);
    let whisker = |point: usize| sweep.estimate(point).ci95.map(|[low, high]| (swept.values[point], low, high));
    let heights = points().filter_map(whisker).flat_map(|(_, low, high)| [low, high]);
    let heights: Vec<f64> = heights.chain(points().map(|point| dot(point).1)).collect();

    let x = Axis::over(&swept.name, swept.values.iter().copied(), swept.is_log).padded();
    let y = Axis::over(sweep.league.objective.label(), heights, false).padded();
    let mut chart = Chart::new("Each mean with its 95% interval", size, x, y);
    if (swept.values[0]..=swept.values[swept.values.len() - 1]).contains(&swept.present) {
        // A dot on the axis, where it hides no interval.
        chart.add(Mark::Dots(vec![(swept.present, f64::MIN)], 5), colour(1));
        chart.name("present value", colour(1));
    }
    chart.add(Mark::Line(points().map(dot).collect()), GREY);
    for (is_beaten, name, colour) in [(true, "beaten", GREY), (false, "not shown to be beaten", colour(0))] {
        let group: Vec<usize> = points().filter(|&point| finding.is_beaten(point) == is_beaten).collect();
        if !group.is_empty() {
            chart.add(Mark::Whiskers(group.iter().copied().filter_map(whisker).collect()), colour);
            chart.add(Mark::Dots(group.iter().copied().map(dot).collect(), 4), colour);
            chart.name(name, colour);
        }
    }
    chart.figure(remark(sweep))
}

fn heat_map(sweep: &Sweep, across: &Swept, down: &Swept, size: (u32, u32)) -> Markup {
    let finding = sweep.finding();
    let means: Vec<f64> = (0..sweep.points.len()).map(|point| sweep.estimate(point).mean).collect();
    let lowest = means.iter().copied().fold(f64::MAX, f64::min);
    let highest = means.iter().copied().fold(f64::MIN, f64::max);
    // The colours span at least a few intervals, so that noise does not look like a landscape.
    let intervals = (0..means.len()).filter_map(|point| sweep.estimate(point).ci95);
    let span = intervals.map(|[low, high]| 3.0 * (high - low)).fold(highest - lowest, f64::max).max(1e-9);
    let shade = |mean: f64| heat(0.5 + (mean - (lowest + highest) / 2.0) / span);

    let x = Axis::listing(&across.name, &across.values);
    let y = Axis::listing(&down.name, &down.values);
    let mut chart = Chart::new(format!("The {} of each point", sweep.league.objective.label()), size, x, y);
    let columns = across.values.len();
    let place = |point: usize| ((point % columns) as f64, (point / columns) as f64);
    for (point, &mean) in means.iter().enumerate() {
        let label = tick(&significant(mean, 3));
        chart.add(Mark::Cell(place(point), label), shade(mean));
    }
    chart.name(&format!("lowest: {}", readable(lowest)), shade(lowest));
    chart.name(&format!("highest: {}", readable(highest)), shade(highest));
    for point in (0..means.len()).filter(|&point| !finding.is_beaten(point)) {
        chart.add(Mark::Frame(place(point)), colour(1));
    }
    chart.name("frame: not shown to be beaten", colour(1));
    html! {
        (chart.figure(remark(sweep)))
        @if let Some(margins) = sweep_table::margins(sweep) { p.soft { (margins) } }
    }
}

/// For a reader who looks only at the plot.
fn remark(sweep: &Sweep) -> &'static str {
    match sweep.finding() {
        Finding::TooFewGames => "too few games",
        Finding::NoEffect => "no effect",
        Finding::BestIsAmong(unbeaten) if unbeaten.len() == sweep.points.len() => "all within noise",
        Finding::BestIsAmong(_) => "",
    }
}
