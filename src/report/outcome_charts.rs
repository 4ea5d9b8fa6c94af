//! Scores and tiles of some players, side by side.

use engine::game::tile_value;
use maud::Markup;
use plotters::style::RGBColor;
use tuner::Tally;

use super::chart::{Axis, Chart, LARGE, Mark};
use super::{Table, figures};

pub type Player<'a> = (&'a str, &'a Tally, RGBColor);

pub fn scores(players: &[Player]) -> Markup {
    let curves: Vec<Vec<(f64, f64)>> = players.iter().map(|player| player.1.at_least()).collect();
    let x = Axis::over("score", curves.iter().flatten().map(|point| point.0), false);
    let mut chart =
        Chart::new("Scores", LARGE, x, Axis::over("% of games that scored at least this", [0.0, 100.0], false));
    for (&(name, _, colour), curve) in players.iter().zip(curves) {
        chart.add(Mark::Line(curve.into_iter().map(|(score, share)| (score, 100.0 * share)).collect()), colour);
        chart.name(name, colour);
    }
    chart.figure("")
}

/// `None` for an outside program, which tells no tiles.
pub fn tiles(players: &[Player]) -> Option<(Markup, Table)> {
    let ranks =
        Some(Tally::telling_ranks(players.iter().map(|player| player.1), 7)).filter(|ranks| !ranks.is_empty())?;
    let x = Axis::over("tile", ranks.clone().map(|rank| tile_value(rank).into()), true).doubling();
    let mut chart = Chart::new("Tile rates", LARGE, x, Axis::over("% of games that reached it", [0.0, 100.0], false));
    let mut table =
        Table::new(["tile reached (95% interval)"].into_iter().chain(players.iter().map(|player| player.0)));
    for &(name, tally, colour) in players {
        let rates = || ranks.clone().map(|rank| tally.rate(rank));
        let points: Vec<_> = rates().map(|rate| (rate.tile.into(), 100.0 * rate.rate)).collect();
        let whiskers =
            rates().filter_map(|rate| rate.ci95.map(|[low, high]| (rate.tile.into(), 100.0 * low, 100.0 * high)));
        chart.add(Mark::Whiskers(whiskers.collect()), colour);
        chart.add(Mark::Dots(points.clone(), 3), colour);
        chart.add(Mark::Line(points), colour);
        chart.name(name, colour);
    }
    for rank in ranks {
        let cell = |player: &Player| {
            let range = figures::rate_range(player.1, rank).map(|range| format!(" ({range})"));
            figures::rate(player.1, rank) + &range.unwrap_or_default()
        };
        table.row([tile_value(rank).to_string()].into_iter().chain(players.iter().map(cell)));
    }
    Some((chart.figure(""), table))
}
