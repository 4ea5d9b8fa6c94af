//! A sweep for other programs: JSON and CSV.

use base::parameter::Values;
use base::seed::Seed;
use serde::Serialize;

use super::csv_text;
use super::json::{Ends, ends};
use crate::analysis::sweep::{Finding, Sweep};

#[derive(Serialize)]
struct Summary<'a> {
    player: String,
    weights: Option<&'a str>,
    objective: String,
    seed: Seed,
    parameters: Vec<&'a str>,
    present: Values,
    points: Vec<Point>,
    /// Only if it was shown to beat all the others.
    best: Option<Values>,
}

#[derive(Serialize)]
struct Point {
    values: Values,
    games: u64,
    mean: f64,
    ci95: Ends,
    beaten: bool,
    /// Games that an agent ended by a fault of its own. They count, with their scores so far.
    forfeits: u64,
}

fn points(sweep: &Sweep) -> Vec<Point> {
    let finding = sweep.finding();
    let point = |point: usize| {
        let estimate = sweep.estimate(point);
        Point {
            values: values(sweep, point),
            games: estimate.games,
            mean: estimate.mean,
            ci95: ends(estimate.ci95),
            beaten: finding.is_beaten(point),
            forfeits: sweep.league.sides[point].forfeits.games(),
        }
    };
    (0..sweep.points.len()).map(point).collect()
}

fn values(sweep: &Sweep, point: usize) -> Values {
    sweep.parameters.iter().zip(&sweep.points[point]).map(|(swept, &value)| (swept.name.as_str(), value)).collect()
}

pub fn json(sweep: &Sweep, seed: Seed) -> String {
    super::json::text(&Summary {
        player: sweep.player.player.to_string(),
        weights: sweep.player.source.as_deref(),
        objective: sweep.league.objective.to_string(),
        seed,
        parameters: sweep.parameters.iter().map(|swept| swept.name.as_str()).collect(),
        present: sweep.parameters.iter().map(|swept| (swept.name.as_str(), swept.present)).collect(),
        points: points(sweep),
        best: match sweep.finding() {
            Finding::BestIsAmong(unbeaten) if unbeaten.len() == 1 => Some(values(sweep, unbeaten[0])),
            _ => None,
        },
    })
}

/// They follow the parameters' columns.
const FIGURES: [&str; 5] = ["games", "mean", "low", "high", "beaten"];

pub fn is_csv(text: &str) -> bool {
    text.split_once('\n').is_some_and(|(head, _)| head.ends_with(&format!(",{}", FIGURES.join(","))))
}

pub fn csv(sweep: &Sweep) -> Vec<u8> {
    const IN_MEMORY: &str = "rows of one length can be written to memory";
    let mut writer = csv::Writer::from_writer(Vec::new());
    let names = sweep.parameters.iter().map(|swept| csv_text(&swept.name));
    writer.write_record(names.chain(FIGURES.map(str::to_owned))).expect(IN_MEMORY);
    for point in points(sweep) {
        let values = point.values.iter().map(|(_, value)| value.to_string());
        let [low, high] = point.ci95.map(|end| end.map(|end| end.to_string()).unwrap_or_default());
        let figures = [point.games.to_string(), point.mean.to_string(), low, high, point.beaten.to_string()];
        writer.write_record(values.chain(figures)).expect(IN_MEMORY);
    }
    writer.into_inner().expect(IN_MEMORY)
}
