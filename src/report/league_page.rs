//! A comparison as a page for a lecture.

use indexmap::IndexMap;
use maud::{Markup, html};

use super::chart::{Axis, Chart, LARGE, Mark, colour};
use super::page::page;
use super::{league_table, outcome_charts};
use crate::arena::league::{League, Side};

pub fn league_page(league: &League) -> String {
    // The sides of one kind of player make one curve: a sweep of its budgets.
    let mut families: IndexMap<&str, Vec<&Side>> = IndexMap::new();
    let is_one_player =
        league.sides.iter().all(|side| side.player.spec.to_string() == league.sides[0].player.spec.to_string());
    for side in league.sides.iter().filter(|side| side.tally.games() > 0) {
        families.entry(if is_one_player { &side.name } else { side.player.spec.kind.name() }).or_default().push(side);
    }
    families
        .values_mut()
        .for_each(|sides| sides.sort_by(|a, b| a.cost.seconds_a_move().total_cmp(&b.cost.seconds_a_move())));

    // Past nine curves there are no colours left, so each kind is shown by its strongest side.
    let strongest = |sides: &Vec<&'_ Side>| sides.iter().map(|side| side.tally.objective.mean).fold(f64::MIN, f64::max);
    let shown = families.values().flat_map(|sides| {
        sides.iter().filter(|side| league.sides.len() <= 9 || side.tally.objective.mean == strongest(sides))
    });
    let players: Vec<_> =
        shown.enumerate().map(|(index, side)| (side.name.as_str(), &side.tally, colour(index))).collect();
    let body = html! {
        p.soft { "A comparison by " (league.objective.label()) }
        h1 { (league.sides.len()) " players compared" }
        p { (league_table::verdict(league)) }
        (league_table::table(league).html())
        p.soft { "The last column lists the places that a player was shown to beat. A player stops once all its comparisons are decided." }
        h2 { "Strength against time" }
        p { "Each dot is a player, with its 95% interval. Up and to the left is better." }
        (against_time(league, &families))
        h2 { "Scores and tiles" }
        @let tiles = outcome_charts::tiles(&players);
        div.pair { (outcome_charts::scores(&players)) @if let Some((figure, _)) = &tiles { (figure) } }
        @if let Some((_, table)) = tiles { (table.html()) }
        h2 { "The players" }
        dl { @for side in &league.sides { dt { (side.name) } dd { (side.player) } } }
    };
    page("Comparison", false, body)
}

fn against_time(league: &League, families: &IndexMap<&str, Vec<&Side>>) -> Markup {
    let span = |side: &&Side| {
        let estimate = side.tally.estimate(league.objective);
        let [low, high] = estimate.ci95.unwrap_or([estimate.mean; 2]);
        (1e3 * side.cost.seconds_a_move(), low, high)
    };
    let spans = || families.values().flatten().map(span);
    let x = Axis::over("milliseconds a move", spans().map(|span| span.0), true).padded();
    let y = Axis::over(league.objective.label(), spans().map(|span| 1.05 * span.2).chain([0.0]), false);
    let mut chart = Chart::new("Strength against time a move", LARGE, x, y);
    for (index, (name, sides)) in families.iter().enumerate() {
        let points: Vec<_> = sides.iter().map(|side| (span(side).0, side.tally.objective.mean)).collect();
        chart.add(Mark::Whiskers(sides.iter().map(span).collect()), colour(index));
        chart.add(Mark::Dots(points.clone(), 4), colour(index));
        chart.add(Mark::Line(points), colour(index));
        chart.name(name, colour(index));
    }
    chart.figure("")
}
