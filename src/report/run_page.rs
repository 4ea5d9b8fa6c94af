//! The page about one run.

use base::units::{counted, significant};
use maud::{Markup, html};
use tuner::Objective;
use tuner::stats::MIN_GAMES;

use super::chart::{GREY, colour};
use super::next_commands::next_commands;
use super::page::{charts, section};
use super::parameter_charts::{ParameterView, Remark};
use super::progress_charts::{drills, learning_curve, step_sizes};
use super::term_cards::term_cards;
use super::view::State;
use super::{Quotable, RunView, Table, outcome_charts};
use crate::folder::Folder;
use crate::folder::event::Champion;
use crate::system::shell::shell_word;

pub fn body(view: &RunView) -> Markup {
    let worked = view.has_worked();
    html! {
        p.soft { (subtitle(view)) }
        h1.good[worked].wary[!worked] { (view.headline()) }
        div #verdict { (findings(view)) (next_commands(view)) }
        @if view.champion().is_some() {
            p.soft { "Each figure comes from games that played no part in tuning or in choosing the champion. An interval like these holds the true value 95 times in 100." }
        }
        (progress(view))
        @if let Some(champion) = view.champion() { (term_cards(view, champion)) }
        (method(view))
        (parameters(view))
        @if let Some(champion) = view.champion() { (before_and_after(champion)) }
        section #champion {
            h2 { "The champion" }
            (champion_file(view, "experiment"))
            @if !view.history.notes.is_empty() {
                details #notes {
                    summary { "The run's latest notes" }
                    ul.soft { @for note in &view.history.notes { li { "Generation " (note.generation) ": " (note.message) } } }
                }
            }
        }
    }
}

fn progress(view: &RunView) -> Markup {
    const INTRODUCTION: &str = "The champion is measured on fresh games from time to time. The tuning games are the \
        candidates', which scatter around it and so average less; while candidates play drills, they are the latest \
        whole games of the optimiser's estimate. They chose the weights, so they are no evidence and have no interval. \
        Bands and whiskers are 95% intervals.";
    const OF_LEARNING: &str = "The champion is measured on fresh games from time to time. The training games are those \
        that the network learned from, so they are no evidence and have no interval. Bands and whiskers are 95% intervals.";
    let plots = charts("pair", [learning_curve(view), step_sizes(std::slice::from_ref(view))]);
    section("progress", "Learning curve", if view.is_learning() { OF_LEARNING } else { INTRODUCTION }, plots)
}

fn parameters(view: &RunView) -> Markup {
    const PATHS: &str = "Each plot spans the parameter's bounds, and wherever it went beyond them. The line is the optimiser's estimate, and the band is \
        how widely it was sampling. A parameter pinned at a bound may do better beyond it.";
    const RESULTS: &str = "A sample of the candidates: orange from the earlier ones, blue from the later. All \
        parameters vary at once, and each dot is only a few games.";
    let parameters = ParameterView::all(view);
    let paths = charts("grid", parameters.iter().map(ParameterView::path));
    html! {
        @if !parameters.is_empty() {
            section #parameters {
                h2 { "The parameters" }
                (parameter_table(view, &parameters))
                @if parameters.iter().any(|parameter| matches!(parameter.remark, Some(Remark::NoDifferenceSeen { .. }))) { (undetected(view)) }
            }
        }
        (section("paths", "The parameters' paths", PATHS, paths))
        (section("results", "Results against each parameter", RESULTS, charts("grid", parameters.iter().map(ParameterView::scatter))))
    }
}

/// The ladder and the drills, if the run had either.
fn method(view: &RunView) -> Markup {
    let rungs = view.experiment.rungs();
    let drills = drills(view);
    let last_drilled = view.history.generations().rev().find_map(|(last, _)| Some((last.generation, last.drilled?)));
    if rungs.is_empty() && drills.is_none() {
        return html! {};
    }
    html! { section #method {
        h2 { "How the time was saved" }
        @if !rungs.is_empty() {
            p {
                "This run's plan is a ladder: "
                @for rung in rungs { (counted(rung.generations, "generation")) " at " (rung.budget) ", then " }
                "the rest with " (view.experiment.player) ". What is learned on each rung is carried up to the next."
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
    } }
}

fn undetected(view: &RunView) -> Markup {
    html! {
        p {
            "“No difference seen” means that this run's games did not tell those values apart, while all parameters varied at once. "
            "It does not mean that the parameter can go: a short run misses large differences, and a term may be vital and yet do about as well anywhere in that range."
            @if view.is_built_in() { " This measures what each term is worth:" }
        }
        @if view.is_built_in() { pre { "tune2048 ablate --weights " (view.folder.word()) (objective_flag(view)) } }
    }
}

/// What makes `compare` or `ablate` judge by the run's own objective.
pub fn objective_flag(view: &RunView) -> String {
    match view.experiment.objective {
        Objective::MeanScore => String::new(),
        objective => format!(" --objective {objective}"),
    }
}

pub fn subtitle(view: &RunView) -> String {
    let experiment = &view.experiment;
    let parent = experiment.parent.as_ref().map(|parent| format!(", from {parent}")).unwrap_or_default();
    if view.is_learning() {
        return format!("{}: a network, learned by temporal differences{parent}", view.folder.name());
    }
    format!(
        "{}: {}, tuned for {} by {}{parent}",
        view.folder.name(),
        experiment.player,
        experiment.objective.label(),
        experiment.approach().name()
    )
}

pub fn findings(view: &RunView) -> Markup {
    html! {
        dl {
            @for (name, finding) in view.findings() { dt { (name) } dd { (finding) } }
            dt { "Run" }
            dd {
                @match view.state() {
                    // `follow.js` rewrites this once a page that should be kept up is old.
                    State::Running => span.live.kept-up[view.is_kept_up] { "running when this page was written" },
                    state => (state),
                }
                ": " (view.work())
            }
            @if view.state() == State::Running && view.games_ahead > 0 {
                dt.under-way { "Under way" }
                dd.under-way #ahead {
                    (counted(view.games_ahead, "game")) @if view.history.counters.drills > 0 { " and drills" }
                    " of the next generation or check"
                }
            }
        }
    }
}

fn parameter_table(view: &RunView, parameters: &[ParameterView]) -> Markup {
    let mut table = Table::new(["parameter", "min", "max", "start", "champion", ""]);
    let weights = view.published_weights();
    for parameter in parameters {
        let dimension = parameter.dimension;
        let champion = weights.get(parameter.name).unwrap_or(dimension.start);
        let figures =
            [dimension.min, dimension.max, dimension.start, champion].map(|value| significant(value, 4).to_string());
        table.row([parameter.name.to_owned()].into_iter().chain(figures).chain([parameter.remark_text()]));
    }
    let [parameter, start, champion] = [0, 3, 4];
    table.folding_html(&[parameter, start, champion])
}

fn before_and_after(champion: &Champion) -> Markup {
    let both = [("start", &champion.start.tally, GREY), ("champion", &champion.evidence.tally, colour(0))];
    let shown = if Quotable::of(champion).is_tuned { &both[..] } else { &both[..1] };
    let players: Vec<_> = shown.iter().copied().filter(|(_, tally, _)| tally.games() >= MIN_GAMES).collect();
    if players.is_empty() {
        return html! {};
    }
    let tiles = outcome_charts::tiles(&players);
    html! { section #outcomes {
        h2 { "Before and after" }
        div.pair { (outcome_charts::scores(&players)) @if let Some((figure, _)) = &tiles { (figure) } }
        @if let Some((_, table)) = tiles { (table.folding_html(&[0, 1, 2])) }
    } }
}

/// `best.toml` without its last table, the evidence, which the page gives only where it is sound.
fn weights_text(view: &RunView) -> &str {
    view.best.rsplit_once("\n[evidence]").map_or(&view.best, |(weights, _)| weights)
}

/// `id` is for the part that can be opened.
pub fn champion_file(view: &RunView, id: &str) -> Markup {
    let folder = &view.folder;
    let generations = view.history.generation.max(1);
    let again = Folder::new(format!("{}-again", folder.path().components().as_path().display()));
    html! {
        @if let Some(edit) = view.edit_of_best() { p.wary { (edit) "." } }
        pre { (weights_text(view)) }
        p { "To repeat this run, on engine " (view.history.engine) ":" }
        pre { "tune2048 tune " (shell_word(folder.experiment_path())) " --generations " (generations) " --out " (again.word()) }
        @if view.is_learning() { p.soft { "Learning repeats exactly only if both runs have --threads 1." } }
        details id=(id) { summary { "The experiment" } pre { (view.experiment.to_toml()) } }
    }
}
