//! A sweep in words and as tables.

use base::units::{counted, readable};
use tuner::stats::MIN_GAMES;

use super::Table;
use crate::analysis::sweep::{Finding, Sweep, Swept};

/// One row a point.
pub fn table(sweep: &Sweep) -> Table {
    let finding = sweep.finding();
    let names = sweep.parameters.iter().map(|swept| swept.name.clone());
    let figures = ["games", &sweep.league.objective.label(), "95% interval", "beaten", ""].map(str::to_owned);
    let mut table = Table { names: 0, ..Table::new(names.chain(figures)) };
    for (point, values) in sweep.points.iter().enumerate() {
        let estimate = sweep.estimate(point);
        let figures = [
            readable(estimate.games as f64),
            readable(estimate.mean),
            estimate.range(),
            if finding.is_beaten(point) { "yes" } else { "" }.to_owned(),
            if sweep.is_present(point) { "present" } else { "" }.to_owned(),
        ];
        table.row(values.iter().map(f64::to_string).chain(figures));
    }
    table
}

/// For a terminal: the table for one parameter, and a grid of means for two.
pub fn summary(sweep: &Sweep) -> String {
    let [across, down] = &sweep.parameters[..] else { return table(sweep).to_string() };
    format!(
        "The {} by {} (across) and {} (down):\n\n{}\n\n{}* marks the points that were not shown to be beaten.",
        sweep.league.objective.label(),
        across.name,
        down.name,
        grid(sweep, across, down),
        margins(sweep).map(|margins| margins + "\n").unwrap_or_default(),
    )
}

fn grid(sweep: &Sweep, across: &Swept, down: &Swept) -> Table {
    let finding = sweep.finding();
    let head = [String::new()].into_iter().chain(across.values.iter().map(|value| format!("{value} ")));
    let mut table = Table { names: 0, ..Table::new(head) };
    for (row, value) in down.values.iter().enumerate() {
        let cell = |column: usize| {
            let point = row * across.values.len() + column;
            format!("{}{}", readable(sweep.estimate(point).mean), if finding.is_beaten(point) { ' ' } else { '*' })
        };
        table.row([value.to_string()].into_iter().chain((0..across.values.len()).map(cell)));
    }
    table
}

/// How unsure the means are, where there is no room for each interval.
pub fn margins(sweep: &Sweep) -> Option<String> {
    let intervals = (0..sweep.points.len()).filter_map(|point| sweep.estimate(point).ci95);
    let widest = intervals.map(|[low, high]| (high - low) / 2.0).reduce(f64::max)?;
    let games = counted(sweep.league.games(), "game");
    Some(format!("With {games} a point, the 95% intervals reach up to ±{}.", readable(widest)))
}

/// Names a best point only if it was shown to beat all the others.
pub fn verdict(sweep: &Sweep) -> String {
    let games = counted(sweep.league.games(), "game");
    let points = sweep.points.len();
    let mut lines = vec![match sweep.finding() {
        Finding::TooFewGames => format!("There is no verdict from {games} a point: an interval takes {MIN_GAMES}."),
        Finding::NoEffect => format!("Every point had the same results in {games}: these values changed nothing."),
        Finding::BestIsAmong(unbeaten) if unbeaten.len() == points => {
            format!("No point was shown to beat another in {games} each: the differences may be luck.")
        }
        Finding::BestIsAmong(unbeaten) => match unbeaten[..] {
            [best] => format!(
                "Of these {points} points, {} is the best: it beat each of the others (95%, corrected for their number).",
                sweep.league.sides[best].name
            ),
            _ => format!(
                "No single point was shown to be best. The best is among the {} of {points} that were not beaten \
                 (95%, corrected for their number).\nThe highest mean is partly luck; more --games narrow the choice.",
                unbeaten.len()
            ),
        },
    }];
    for side in &sweep.league.sides {
        lines.extend(side.forfeits.by_cause().map(|games| format!("Forfeited at {}: {games}", side.name)));
    }
    let present = |swept: &Swept| format!("{} = {}", swept.name, swept.present);
    lines.push(format!("The player has {} now.", sweep.parameters.iter().map(present).collect::<Vec<_>>().join(", ")));
    for Swept { name, .. } in sweep.parameters.iter().filter(|swept| swept.is_an_added_term) {
        lines.push(format!("Here `{name}` is added to the evaluation, as one more term. If that calls it already, 0 does not switch it off."));
    }
    lines.join("\n")
}
