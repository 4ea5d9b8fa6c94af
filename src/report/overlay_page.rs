//! The page about several runs.

use base::units::{readable, rough_duration};
use maud::{Markup, html};
use tuner::Objective;

use super::next_commands::next_commands;
use super::page::{charts, section};
use super::progress_charts::{champion_curves, step_sizes};
use super::run_page::{champion_file, findings, objective_flag, subtitle};
use super::{RunView, Table};

const CURVES: &str = "Each run has one colour. Its curve begins at the left edge with its starting weights, and follows its \
    champion. Bands and whiskers are 95% intervals.";

pub fn body(views: &[RunView]) -> Markup {
    let mut objectives: Vec<Objective> = Vec::new();
    for view in views {
        if !objectives.contains(&view.experiment.objective) {
            objectives.push(view.experiment.objective);
        }
    }
    let curves = objectives.iter().map(|&objective| champion_curves(views, objective));
    let plots = charts("pair", curves.chain([step_sizes(views)]));
    html! {
        p.soft { (views.len()) " runs" }
        @if objectives.len() == 1 { div.unsettled { (headline(views)) } } @else {
            h1.wary { "These runs have different objectives, so their figures cannot be compared." }
        }
        (table(views))
        @if objectives.len() == 1 && views.iter().all(RunView::is_built_in) {
            p.soft.unsettled { "Where intervals overlap the order may be luck. To test the champions on new games:" }
            pre.unsettled { "tune2048 compare" @for view in views { " " (view.folder.word()) } (objective_flag(&views[0])) }
        }
        (section("progress", "Learning curves", CURVES, plots))
        @for (run, view) in views.iter().enumerate() {
            section id={ "run-" (run) } {
                h2 { (view.folder.path().display()) ": " (view.headline()) }
                p.soft { (subtitle(view)) }
                (findings(view))
                (next_commands(view))
                details id={ "champion-" (run) } {
                    summary { "The champion" }
                    (champion_file(view, &format!("experiment-{run}")))
                }
            }
        }
    }
}

/// A run wins only if its champion's interval lies above those of all the others.
fn headline(views: &[RunView]) -> Markup {
    let label = views[0].experiment.objective.label();
    let intervals: Option<Vec<[f64; 2]>> = views.iter().map(|view| view.quotable_of_best()?.champion.ci95).collect();
    let Some(intervals) = intervals else {
        return html! { h1.wary { "Not every run has been measured well enough to compare their " (label) "." } };
    };
    let is_above_all = |&run: &usize| {
        let [low, _] = intervals[run];
        intervals.iter().enumerate().all(|(other, &[_, high])| other == run || low > high)
    };
    match (0..views.len()).find(is_above_all) {
        Some(run) => html! { h1 { (views[run].folder.path().display()) " has the highest " (label) "." } },
        None => html! { h1.wary { "No run is clearly ahead in " (label) ": the intervals overlap." } },
    }
}

fn table(views: &[RunView]) -> Markup {
    let head = ["run", "method", "objective", "champion", "95% interval", "games", "CPU time"];
    let mut table = Table { names: 3, ..Table::new(head) };
    for view in views {
        let estimate = view.quotable_of_best().map(|known| known.champion);
        let mean = estimate.filter(|estimate| estimate.ci95.is_some()).map(|estimate| readable(estimate.mean));
        table.row([
            view.folder.path().display().to_string(),
            view.experiment.approach().name().to_owned(),
            view.experiment.objective.label(),
            mean.unwrap_or_default(),
            estimate.map_or("not measured".to_owned(), |estimate| estimate.range()),
            readable(estimate.map_or(0, |estimate| estimate.games) as f64),
            rough_duration(view.history.counters.cpu_seconds),
        ]);
    }
    let [run, champion, interval] = [0, 3, 4];
    table.folding_html(&[run, champion, interval])
}
