//! A comparison as a page for a lecture.

use indexmap::IndexMap;
use maud::{Markup, html};
use plotters::style::RGBColor;
use tuner::stats::MIN_GAMES;

use super::chart::{Axis, Chart, GREY, LARGE, Mark, colour};
use super::page::{Page, page};
use super::{league_table, outcome_charts};
use crate::arena::league::{League, Side};

/// More curves than this in one plot cannot be told apart.
const MAX_CURVES: usize = 9;

/// With more sides than this, a legend would be longer than its plot.
const MAX_NAMED: usize = 20;

/// A side as every plot of the page shows it.
#[derive(Clone)]
struct Entry<'a> {
    side: &'a Side,
    /// In the table, from 1.
    place: usize,
    label: String,
    colour: RGBColor,
}

impl Entry<'_> {
    fn kind(&self) -> String {
        self.side.player.player.kind().map(|kind| kind.to_string()).unwrap_or_default()
    }

    fn dot(&self) -> (f64, f64) {
        (1e3 * self.side.cost.seconds_a_move(), self.side.mean())
    }
}

pub fn league_page(league: &League) -> String {
    const MAX_SENTENCES: usize = 4;
    let is_large = league.sides.len() > MAX_NAMED;
    let verdicts = league_table::verdict(league);
    let more_verdicts = verdicts.lines().skip(MAX_SENTENCES);
    let body = html! {
        p.soft { "A comparison by " (league.objective.label()) }
        h1 { (league.sides.len()) " players compared" }
        @for line in verdicts.lines().take(MAX_SENTENCES) { p { (line) } }
        @if more_verdicts.clone().next().is_some() {
            details { summary { "More identical players" } @for line in more_verdicts { p { (line) } } }
        }
        @if league.games() > 0 {
            @if is_large { (by_place(league)) }
            div.long[is_large] { (standings(league)) }
            p.soft { "“Beats” lists the places that a player was shown to beat. A player stops once all its comparisons are decided." }
        }
        (listing(league_table::FORFEITS, &league_table::forfeits(league)))
        (listing(league_table::IDENTICAL, &league_table::identical(league)))
        (listing("Left out", &league_table::left_out(league)))
        @if league.games() >= MIN_GAMES { (plots(league)) }
        h2 { "The players" }
        details open[!is_large] {
            summary.soft { "Who they are" }
            dl { @for side in &league.sides { dt { (side.name) } dd { (side.player) } } }
        }
    };
    page(Page::Comparison, "Comparison", false, body)
}

fn standings(league: &League) -> Markup {
    let table = league_table::table(league);
    let [place, player, mean, beats] = [0, 1, 3, table.head.len() - 1];
    html! { div.placed { (table.folding_html(&[place, player, mean, beats])) } }
}

fn listing(title: &str, rows: &[(&str, String)]) -> Markup {
    html! { @if !rows.is_empty() { h2 { (title) } dl { @for (name, text) in rows { dt { (name) } dd { (text) } } } } }
}

/// The whole field at a glance.
fn by_place(league: &League) -> Markup {
    let places = league.ranking().into_iter().map(|side| (league.place(side) as f64, side));
    let estimates: Vec<_> =
        places.map(|(place, side)| (place, league.sides[side].tally.estimate(league.objective))).collect();
    let dots: Vec<_> = estimates.iter().map(|(place, estimate)| (*place, estimate.mean)).collect();
    let whiskers: Vec<_> =
        estimates.iter().filter_map(|(place, estimate)| estimate.ci95.map(|[low, high]| (*place, low, high))).collect();
    let heights = dots.iter().map(|dot| dot.1).chain(whiskers.iter().map(|whisker| whisker.2));
    let x = Axis::over("place in the table", [0.0, dots.len() as f64 + 1.0], false);
    let y = Axis::over(league.objective.label(), heights.map(|height| 1.05 * height).chain([0.0]), false);
    let mut chart = Chart::new("All players, with their 95% intervals", LARGE, x, y);
    chart.add(Mark::Whiskers(whiskers), GREY);
    chart.add(Mark::Dots(dots, 2), colour(0));
    chart.figure("")
}

fn plots(league: &League) -> Markup {
    let entry = |(index, number): (usize, usize)| {
        let side = &league.sides[number];
        let place = league.place(number);
        Entry { side, place, label: format!("{place}. {}", side.name), colour: colour(index) }
    };
    let entries: Vec<Entry> = league.ranking().into_iter().enumerate().map(entry).collect();
    let shows_the_first = entries.len() > MAX_NAMED || entries.iter().all(|entry| entry.kind() == entries[0].kind());
    let timed: Vec<Entry> = entries.iter().filter(|entry| entry.side.cost.moves > 0).take(MAX_NAMED).cloned().collect();
    let is_crowded = entries.len() > MAX_CURVES;
    let leads_its_kind =
        |entry: &Entry| entries.iter().find(|it| it.kind() == entry.kind()).is_some_and(|it| it.label == entry.label);
    let shown = entries.iter().filter(|entry| !is_crowded || shows_the_first || leads_its_kind(entry)).take(MAX_CURVES);
    let players: Vec<_> = shown.map(|entry| (entry.label.as_str(), &entry.side.tally, entry.colour)).collect();
    let tiles = outcome_charts::tiles(&players);
    html! {
        @if !timed.is_empty() {
            h2 { "Strength against time" }
            p {
                "Each dot is a player, with its place in the table and its 95% interval. Up and to the left is better. "
                "A grey line joins the budgets of one kind of player."
                @if entries.len() > MAX_NAMED { " Only the first " (MAX_NAMED) " are shown." }
            }
            (against_time(league, &timed))
        }
        h2 { "Scores and tiles" }
        @if is_crowded && shows_the_first { p { "These show the first " (MAX_CURVES) " players." } }
        @else if is_crowded { p { "Of each kind of player, these show the one with the highest mean." } }
        div.pair { (outcome_charts::scores(&players)) @if let Some((figure, _)) = &tiles { (figure) } }
        @if let Some((_, table)) = tiles { (table.html()) }
    }
}

fn against_time(league: &League, entries: &[Entry]) -> Markup {
    let whisker = |entry: &Entry| {
        let [low, high] = entry.side.tally.estimate(league.objective).ci95?;
        Some((entry.dot().0, low, high))
    };
    let tops = entries.iter().map(|entry| whisker(entry).map_or(entry.side.mean(), |(_, _, high)| high));
    let x = Axis::over("milliseconds a move", entries.iter().map(|entry| entry.dot().0), true).padded();
    let y = Axis::over(league.objective.label(), tops.map(|top| 1.05 * top).chain([0.0]), false);
    let mut chart = Chart::new("Strength against time a move", LARGE, x, y);
    for sweep in sweeps(entries) {
        chart.add(Mark::Line(sweep), GREY);
    }
    for entry in entries {
        chart.add(Mark::Whiskers(whisker(entry).into_iter().collect()), entry.colour);
        chart.name(&entry.label, entry.colour);
    }
    // The best are drawn last, so that no other dot hides them.
    for entry in entries.iter().rev() {
        chart.add(Mark::Badge(entry.dot(), entry.place), entry.colour);
    }
    chart.figure("")
}

/// The dots of each kind of player whose sides all differ in budget, the quickest first.
fn sweeps(entries: &[Entry]) -> Vec<Vec<(f64, f64)>> {
    let mut kinds: IndexMap<String, Vec<&Entry>> = IndexMap::new();
    for entry in entries {
        kinds.entry(entry.kind()).or_default().push(entry);
    }
    let is_sweep = |kind: &Vec<&Entry>| {
        let sharing = |budget| kind.iter().filter(|entry| entry.side.player.player.budget() == budget).count();
        kind.len() > 1 && kind.iter().all(|entry| sharing(entry.side.player.player.budget()) == 1)
    };
    let dots = |kind: Vec<&Entry>| {
        let mut dots: Vec<_> = kind.into_iter().map(Entry::dot).collect();
        dots.sort_by(|a, b| a.0.total_cmp(&b.0));
        dots
    };
    kinds.into_values().filter(is_sweep).map(dots).collect()
}
