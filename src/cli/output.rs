//! `--force`, and the kinds of file that flags name for writing. The rule itself is in `files/output.rs`.

use std::path::{Path, PathBuf};

use base::error::Result;

use super::csv_file;
use crate::files::output::{Kind, Output};
use crate::files::recording;
use crate::hand_in;
use crate::report::{self, Page, sweep_data};

pub const GAMES: Kind = Kind::known_by("a table of games", csv_file::is_games_csv);
pub const GRADES: Kind = Kind::known_by("a table of grades", report::is_grades_csv);
pub const SWEEP_TABLE: Kind = Kind::known_by("a sweep's table", sweep_data::is_csv);
pub const RECORDING: Kind = Kind::known_by("a recorded game", recording::is_ours);

pub const REPORT: Kind =
    Kind::known_by("a report on runs", |text| Page::Report.shows_in(text) || report::is_run_page(text));
pub const COMPARISON: Kind = Kind::known_by("a comparison's page", |text| Page::Comparison.shows_in(text));
pub const SWEEP_PAGE: Kind = Kind::known_by("a sweep's page", |text| Page::Sweep.shows_in(text));
pub const REPLAY: Kind = Kind::known_by("a plain replay", |text| Page::Replay.shows_in(text));
/// It is a replay with more in it, so it may replace a plain one.
pub const REVIEW: Kind = Kind::known_by("a review", |text| Page::Review.shows_in(text) || Page::Replay.shows_in(text));

pub const WEIGHTS: Kind = Kind::noted("an export of weights");
pub const NETWORK: Kind = Kind::noted("an export of a network");
pub const TABLES: Kind = Kind::noted("an export of a network's tables");
pub const PYTHON: Kind = Kind::noted("an export of an evaluation");
pub const HAND_IN: Kind = Kind { shows_in: Some(hand_in::is_untouched), ..Kind::noted("a hand-in") };
#[cfg(feature = "browser")]
pub const SCREENSHOT: Kind = Kind::noted("a screenshot");

#[derive(clap::Args)]
pub struct Force {
    /// Replace a file even if it holds something else, or has been edited
    #[arg(long)]
    force: bool,
}

impl Force {
    pub fn output(&self, path: &Path, kind: Kind) -> Output {
        Output::new(path, kind, self.force)
    }

    /// For a flag that may be left out.
    pub fn claim(&self, path: &Option<PathBuf>, kind: Kind) -> Result<Option<Output>> {
        path.as_ref().map(|path| self.output(path, kind).claim()).transpose()
    }
}

/// Where the page of a recorded game goes if no flag names one.
pub fn replay_of(game: &Path) -> PathBuf {
    let is_page = game.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("html"));
    game.with_extension(if is_page { "replay.html" } else { "html" })
}
