//! A player's mean score, sent while its games are played. They are the games of `eval`.

use std::cell::RefCell;

use base::error::Result;
use base::seed::Seed;
use engine::game::tile_value;
use serde::{Deserialize, Serialize};
use tuner::stats::{Estimate, MIN_GAMES};
use tuner::{Objective, Outcome, Tally};

use super::player::PlayerRequest;
use super::{Call, SEND_EVERY};
use crate::arena::measure::{Amount, Assessment};
use crate::arena::{Threads, Watcher};
use crate::report::chart::{Axis, Chart, GREY, Mark, colour};
use crate::report::figures;
use crate::system::clock::Instant;

const MOST_GAMES: u64 = 100_000;
const CHART_SIZE: (u32, u32) = (380, 170);

#[derive(Deserialize)]
struct Request {
    player: PlayerRequest,
    games: u64,
    /// It ends after this long, even if games are left.
    seconds: u16,
    /// An earlier measurement, to draw beside this one.
    before: Option<Estimate>,
}

#[derive(Serialize)]
struct Score {
    #[serde(flatten)]
    estimate: Estimate,
    /// As in "95.0% reach 2048".
    reached: String,
    /// How far the games under way have come.
    status: String,
    /// HTML, once there is an interval.
    chart: Option<String>,
    is_final: bool,
}

/// The games so far.
#[derive(Default)]
struct RunningMean {
    tally: Tally,
    /// After more and more games, evenly spaced on a log axis.
    path: Vec<Estimate>,
}

pub fn measure(call: &Call) -> Result<()> {
    let request: Request = call.request()?;
    let amount = Amount::Games(request.games.clamp(1, MOST_GAMES));
    let assessment =
        Assessment { player: request.player.resolve()?, amount, seed: Seed(1), stop_at: None, start: None };
    let mean = RefCell::new(RunningMean::default());
    let mut sender = Sender { call, request: &request, mean: &mean, began: Instant::now(), last_sent: None };
    // One core is left for the board and its advice.
    let mut arena = Threads::new(call.workbench.threads.saturating_sub(1).max(1))?;
    assessment.run(&mut arena, &mut sender, &mut |_, outcome| {
        mean.borrow_mut().add(outcome);
        Ok(())
    })?;
    call.reply.send(&Score { is_final: true, ..mean.borrow().score(&request, String::new()) })
}

impl RunningMean {
    fn add(&mut self, outcome: &Outcome) {
        self.tally.add(outcome, Objective::MeanScore);
        if self.tally.games() >= self.path.last().map_or(MIN_GAMES, |last| last.games + last.games / 16) {
            self.path.push(self.tally.mean_score());
        }
    }

    fn score(&self, request: &Request, status: String) -> Score {
        let ranks = Tally::telling_ranks([&self.tally], 2).filter(|_| self.tally.games() >= MIN_GAMES);
        let rate = |rank| format!("{} reach {}", figures::rate(&self.tally, rank), tile_value(rank));
        Score {
            estimate: self.tally.mean_score(),
            reached: ranks.map(rate).collect::<Vec<_>>().join(", "),
            status,
            chart: self.chart(request),
            is_final: false,
        }
    }

    fn chart(&self, request: &Request) -> Option<String> {
        let latest = self.tally.mean_score();
        latest.ci95?;
        let now: Vec<Estimate> = self.path.iter().copied().chain([latest]).collect();
        let ends = [MIN_GAMES, request.games.clamp(2 * MIN_GAMES, MOST_GAMES)];
        let before: Vec<Estimate> =
            request.before.iter().flat_map(|&before| ends.map(|games| Estimate { games, ..before })).collect();
        let heights = now.iter().chain(&before).filter_map(|estimate| estimate.ci95).flatten();
        let x = Axis::over("games", ends.map(|games| games as f64), true);
        let mut chart = Chart::new("Running mean", CHART_SIZE, x, Axis::over("mean score", heights, false).padded());
        for (name, curve, colour) in [("before", &before, GREY), ("now", &now, colour(0))] {
            let span = |at: &Estimate| at.ci95.map(|[low, high]| (at.games as f64, low, high));
            chart.add(Mark::Band(curve.iter().filter_map(span).collect()), colour);
            chart.add(Mark::Line(curve.iter().map(|at| (at.games as f64, at.mean)).collect()), colour);
            if !before.is_empty() {
                chart.name(name, colour);
            }
        }
        Some(chart.figure("").into_string())
    }
}

struct Sender<'a> {
    call: &'a Call<'a>,
    request: &'a Request,
    mean: &'a RefCell<RunningMean>,
    began: Instant,
    last_sent: Option<Instant>,
}

impl Watcher for Sender<'_> {
    fn progress(&mut self, _: f64, status: &dyn Fn() -> String) {
        if self.last_sent.is_none_or(|sent| sent.elapsed() >= SEND_EVERY) {
            self.last_sent = Some(Instant::now());
            // If nobody listens, the call has been cancelled too.
            let _ = self.call.reply.send(&self.mean.borrow().score(self.request, status()));
        }
    }

    fn say(&mut self, _: &str) {}

    fn warn(&mut self, _: &str) {}

    fn interrupted(&mut self) -> bool {
        self.call.reply.cancel.requested() || self.began.elapsed().as_secs() >= self.request.seconds.into()
    }
}
