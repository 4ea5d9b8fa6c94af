//! A league as CSV for a grade book: one row an entrant.

use std::ops::RangeInclusive;

use base::units::significant;
use engine::game::{MAX_RANK, Rank, tile_value};
use tuner::Foul;

use super::csv_text;
use crate::arena::league::{League, LeftOut};

/// From 256 to 16384, whoever plays, so that a spreadsheet's formulas keep their columns.
const RANKS: RangeInclusive<Rank> = 8..=14;

/// Without it, Excel misreads every accent.
const BYTE_ORDER_MARK: char = '\u{feff}';

fn head() -> Vec<String> {
    let first = ["name", "file", "place", "games", "mean", "ci95_low", "ci95_high", "top_tile"].map(str::to_owned);
    let tiles = RANKS.map(|rank| format!("reached_{}", tile_value(rank)));
    let causes = Foul::ALL.map(|cause| format!("forfeits_{}", cause.name().replace(' ', "_")));
    let last = ["forfeit_details", "left_out", "identical_to"].map(str::to_owned);
    first.into_iter().chain(tiles).chain(causes).chain(last).collect()
}

/// A grade book to which a teacher has added a column is the teacher's.
pub fn is_grades_csv(text: &str) -> bool {
    super::has_only_columns(text.trim_start_matches(BYTE_ORDER_MARK), &head().join(","))
}

pub fn grades(league: &League) -> Vec<u8> {
    let head = head();
    let identical = league.identical_hand_ins();
    let ranked = league.ranking().into_iter().map(|side| ranked_row(league, side, &identical));
    let left_out = league.left_out.iter().map(|entry| left_out_row(entry, head.len()));
    let mut writer = csv::Writer::from_writer(BYTE_ORDER_MARK.to_string().into_bytes());
    for row in [head.clone()].into_iter().chain(ranked).chain(left_out) {
        writer.write_record(row).expect("the rows are equally long");
    }
    writer.into_inner().expect("memory can be written")
}

fn ranked_row(league: &League, number: usize, identical: &[Vec<&str>]) -> Vec<String> {
    let (side, place) = (&league.sides[number], league.place(number));
    let alike = identical.iter().filter(|names| names.contains(&&*side.name)).flatten();
    let alike: Vec<&str> = alike.copied().filter(|name| *name != side.name).collect();
    let estimate = side.tally.estimate(league.objective);
    let figure = |number: f64| significant(number, 7).to_string();
    let top = (1..=MAX_RANK).rev().find(|&rank| side.tally.rate(rank).rate > 0.0);
    let details: Vec<String> = side.forfeits.by_cause().map(ToString::to_string).collect();

    let mut row = vec![csv_text(&side.name), csv_text(side.player.source.as_deref().unwrap_or_default())];
    row.extend([place.to_string(), estimate.games.to_string(), figure(estimate.mean)]);
    row.extend(estimate.ci95.map(|ends| ends.map(figure)).unwrap_or_default());
    row.push(top.map(|rank| tile_value(rank).to_string()).unwrap_or_default());
    row.extend(RANKS.map(|rank| top.map(|_| figure(side.tally.rate(rank).rate)).unwrap_or_default()));
    row.extend(Foul::ALL.map(|cause| side.forfeits.games_by(cause).to_string()));
    row.extend([details.join("; "), String::new(), csv_text(&alike.join("; "))]);
    row
}

fn left_out_row(entry: &LeftOut, columns: usize) -> Vec<String> {
    let file = csv_text(entry.source.as_deref().unwrap_or_default());
    let mut row = vec![csv_text(&entry.name), file, String::new(), "0".to_owned()];
    row.resize(columns - 2, String::new());
    row.extend([csv_text(&entry.reason.headline()), String::new()]);
    row
}
