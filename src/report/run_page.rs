//! The page about one run, or about several overlaid.

use maud::{Markup, html};

use super::chart::{Axis, Chart, GREY, LARGE, Mark, colour};
use super::page::page;
use super::parameter_charts::ParameterView;
use super::{RunView, Table, outcome_charts};
use crate::run::event::{Champion, Generation};
use crate::run::{Counters, Folder};
use crate::stats::Verdict;
use crate::units::{readable, rough_duration, shell_word, significant};

pub fn run_page(views: &[RunView]) -> String {
    let live = views.iter().any(|view| view.running && view.history.ending.is_none());
    match views {
        [view] => page(&view.folder.name(), live, one_run(view)),
        _ => page("Runs compared", live, overlay(views)),
    }
}

fn one_run(view: &RunView) -> Markup {
    let parameters: Vec<_> =
        view.experiment.tuned.iter().map(|(name, &dimension)| ParameterView { view, name, dimension }).collect();
    let over_games = |counters: &Counters| counters.games as f64;
    html! {
        p.soft { (subtitle(view)) }
        @let worked = view.champion().and_then(|champion| champion.over_start).is_some_and(|gain| gain.verdict() == Verdict::Stronger);
        h1.good[worked].wary[!worked] { (view.headline()) }
        (findings(view))
        p.soft { "Each figure comes from games that played no part in tuning or in choosing the champion. An interval like these holds the true value 95 times in 100." }
        h2 { "Learning curve" }
        p { "The champion is measured on fresh games from time to time. The candidates are the optimiser's experiments around it, so they average less. Bands and whiskers are 95% intervals." }
        div.pair {
            (learning_curve(std::slice::from_ref(view), "games played", &over_games))
            (step_size(std::slice::from_ref(view), "games played", &over_games))
        }
        h2 { "The parameters' paths" }
        p { "Each plot spans the parameter's bounds. The line is the optimiser's estimate, and the band is how widely it was sampling. A parameter pinned at a bound may do better beyond it." }
        (parameter_table(view, &parameters).html())
        div.grid { @for parameter in &parameters { (parameter.path()) } }
        h2 { "Results against each parameter" }
        p { "A sample of the candidates: orange from the first half of the run, blue from the second. All parameters vary at once, and each dot is only a few games." }
        div.grid { @for parameter in &parameters { (parameter.scatter()) } }
        @if let Some(champion) = view.champion() { (before_and_after(champion)) }
        h2 { "The champion" }
        (champion_file(view))
        @if !view.history.notes.is_empty() {
            details {
                summary { "The run's latest notes" }
                ul.soft { @for note in &view.history.notes { li { "Generation " (note.generation) ": " (note.message) } } }
            }
        }
    }
}

fn overlay(views: &[RunView]) -> Markup {
    let mut table = Table::new(["run", "method", "champion", "95% interval", "games", "CPU time", "state"]);
    for view in views {
        let figures =
            view.champion().map(|champion| champion.evidence.estimate).map_or_else(Default::default, |estimate| {
                [readable(estimate.mean), estimate.range(), readable(estimate.games as f64)]
            });
        let first = [view.folder.path().display().to_string(), view.experiment.method.name().to_owned()];
        table.row(
            first
                .into_iter()
                .chain(figures)
                .chain([rough_duration(view.history.counters.cpu_seconds), view.state().to_owned()]),
        );
    }
    let mean = |view: &RunView| view.champion().map_or(f64::MIN, |champion| champion.evidence.estimate.mean);
    let alike = views.iter().all(|view| view.experiment.objective == views[0].experiment.objective);
    let over_cpu = |counters: &Counters| counters.cpu_seconds / 60.0;
    html! {
        p.soft { (views.len()) " runs" }
        @match views.iter().max_by(|a, b| mean(a).total_cmp(&mean(b))).filter(|_| alike) {
            Some(best) => h1 { (best.folder.path().display()) " has the highest " (best.experiment.objective.label()) "." },
            None => h1.wary { "These runs have different objectives, so their figures cannot be compared." },
        }
        (table.html())
        p.soft { "Where intervals overlap the order may be luck. This settles it:" }
        pre { "tune2048 compare" @for view in views { " " (view.folder.word()) } }
        h2 { "Learning curves" }
        div.pair { (learning_curve(views, "CPU minutes in games", &over_cpu)) (step_size(views, "CPU minutes in games", &over_cpu)) }
        @for view in views {
            h2 { (view.folder.path().display()) ": " (view.headline()) }
            p.soft { (subtitle(view)) }
            (findings(view))
            details { summary { "The champion" } (champion_file(view)) }
        }
    }
}

fn subtitle(view: &RunView) -> String {
    let experiment = &view.experiment;
    let parent = experiment.parent.as_ref().map(|parent| format!(", from {parent}")).unwrap_or_default();
    format!(
        "{}: {}, tuned for {} by {}{parent}",
        view.folder.name(),
        experiment.subject,
        experiment.objective.label(),
        experiment.method.name()
    )
}

fn findings(view: &RunView) -> Markup {
    html! { dl { @for (name, finding) in view.findings() { dt { (name) } dd { (finding) } } } }
}

fn generations(view: &RunView) -> impl Iterator<Item = &Generation> {
    view.history.generations().map(|(generation, _)| generation)
}

fn x_axis(views: &[RunView], label: &str, x: &dyn Fn(&Counters) -> f64) -> Axis {
    Axis::over(label, views.iter().map(|view| 1.02 * x(&view.history.counters)).chain([0.0]), false)
}

fn learning_curve(views: &[RunView], label: &str, x: &dyn Fn(&Counters) -> f64) -> Markup {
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
        let candidates = || {
            generations(view)
                .map(|generation| (x(&generation.counters), generation.mean, 1.96 * generation.standard_error))
        };
        let points = measured(view);
        if views.len() == 1 || points.is_empty() {
            let colour = colour(if views.len() == 1 { 1 } else { index });
            chart.add(Mark::Band(candidates().map(|(x, mean, half)| (x, mean - half, mean + half)).collect()), colour);
            chart.add(Mark::Line(candidates().map(|(x, mean, _)| (x, mean)).collect()), colour);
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
    if views.len() == 1 {
        chart.name("candidates' mean", colour(1));
    }
    chart.name("starting weights", GREY);
    chart.figure("")
}

fn step_size(views: &[RunView], label: &str, x: &dyn Fn(&Counters) -> f64) -> Markup {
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

fn parameter_table(view: &RunView, parameters: &[ParameterView]) -> Table {
    let mut table = Table::new(["parameter", "min", "max", "start", "champion", ""]);
    for parameter in parameters {
        let dimension = parameter.dimension;
        let champion =
            view.champion().and_then(|champion| champion.weights.get(parameter.name)).unwrap_or(dimension.start);
        let figures =
            [dimension.min, dimension.max, dimension.start, champion].map(|value| significant(value, 4).to_string());
        table.row([parameter.name.to_owned()].into_iter().chain(figures).chain([parameter.remark().to_owned()]));
    }
    table
}

fn before_and_after(champion: &Champion) -> Markup {
    let both = [("start", &champion.start.tally, GREY), ("champion", &champion.evidence.tally, colour(0))];
    let players = &both[..if champion.over_start.is_some() { 2 } else { 1 }];
    let tiles = outcome_charts::tiles(players);
    html! {
        h2 { "Before and after" }
        div.pair { (outcome_charts::scores(players)) @if let Some((figure, _)) = &tiles { (figure) } }
        @if let Some((_, table)) = tiles { (table.html()) }
    }
}

fn champion_file(view: &RunView) -> Markup {
    let (folder, generations) = (&view.folder, view.history.generation.max(1));
    let again = Folder::new(format!("{}-again", folder.path().components().as_path().display()));
    html! {
        pre { (view.best) }
        @if let Some(command) = view.play_command() { p { "To watch it play:" } pre { (command) } }
        p { "To repeat this run, on engine " (view.history.engine) ":" }
        pre { "tune2048 tune " (shell_word(folder.experiment_path())) " --generations " (generations) " --out " (again.word()) }
        details { summary { "The experiment" } pre { (view.experiment.to_toml()) } }
    }
}
