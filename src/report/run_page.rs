//! The page about one run, or about several overlaid.

use base::units::{counted, readable, rough_duration, significant};
use maud::{Markup, html};
use tuner::stats::Verdict;

use super::chart::{GREY, colour};
use super::page::page;
use super::parameter_charts::ParameterView;
use super::progress_charts::{drills, learning_curve, step_size};
use super::{RunView, Table, outcome_charts};
use crate::files::event::Champion;
use crate::files::{Counters, Folder};
use crate::shell::shell_word;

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
    let (label, x) = cpu_axis(std::slice::from_ref(view));
    html! {
        p.soft { (subtitle(view)) }
        @let worked = view.champion().and_then(|champion| champion.over_start).is_some_and(|gain| gain.verdict() == Verdict::Stronger);
        h1.good[worked].wary[!worked] { (view.headline()) }
        (findings(view))
        p.soft { "Each figure comes from games that played no part in tuning or in choosing the champion. An interval like these holds the true value 95 times in 100." }
        h2 { "Learning curve" }
        p { "The champion is measured on fresh games from time to time. The tuning games are the candidates', which scatter around it and so average less; while candidates play drills, they are the latest whole games of the optimiser's estimate. Bands and whiskers are 95% intervals." }
        div.pair {
            (learning_curve(std::slice::from_ref(view), label, &x))
            (step_size(std::slice::from_ref(view), label, &x))
        }
        (method(view))
        h2 { "The parameters' paths" }
        p { "Each plot spans the parameter's bounds. The line is the optimiser's estimate, and the band is how widely it was sampling. A parameter pinned at a bound may do better beyond it." }
        (parameter_table(view, &parameters).html())
        div.grid { @for parameter in &parameters { (parameter.path()) } }
        h2 { "Results against each parameter" }
        p { "A sample of the candidates: orange from the earlier ones, blue from the later. All parameters vary at once, and each dot is only a few games." }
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
    let (label, x) = cpu_axis(views);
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
        div.pair { (learning_curve(views, label, &x)) (step_size(views, label, &x)) }
        @for view in views {
            h2 { (view.folder.path().display()) ": " (view.headline()) }
            p.soft { (subtitle(view)) }
            (findings(view))
            details { summary { "The champion" } (champion_file(view)) }
        }
    }
}

/// Games differ too much in length and depth to be counted along an axis.
fn cpu_axis(views: &[RunView]) -> (&'static str, impl Fn(&Counters) -> f64) {
    let is_long = views.iter().any(|view| view.history.counters.cpu_seconds > 300.0);
    let (label, unit) = if is_long { ("CPU minutes in games", 60.0) } else { ("CPU seconds in games", 1.0) };
    (label, move |counters: &Counters| counters.cpu_seconds / unit)
}

/// The ladder and the drills, if the run had either.
fn method(view: &RunView) -> Markup {
    let (rungs, drills) = (view.experiment.rungs(), drills(view));
    let last_drilled = view.history.generations().rev().find_map(|(last, _)| Some((last.generation, last.drilled?)));
    html! {
        @if !rungs.is_empty() || drills.is_some() { h2 { "How the time was saved" } }
        @if !rungs.is_empty() {
            p {
                "This run's plan is a ladder: "
                @for rung in rungs { (counted(rung.generations, "generation")) " at " (rung.budget) ", then " }
                "the rest with " (view.experiment.subject) ". What is learned on each rung is carried up to the next."
            }
        }
        @if let Some((chart, (generation, played))) = drills.zip(last_drilled) {
            p {
                "Up to generation " (generation) ", candidates played " (counted(view.history.counters.drills, "drill")) " in place of whole games. "
                "A drill starts shortly before a death in a recent game, and asks whether the candidate lives for " (played.moves) " moves. "
                "The positions get harder as the player gets stronger, so the share need not rise. The champion is judged on whole games only."
            }
            div.pair { (chart) }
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
