//! `tune2048 bench`

use std::time::{Duration, Instant};

use base::error::Result;
use base::units::readable;
use engine::cpu;
use players::Evaluator;
use serde::Serialize;

use super::console;
use crate::arena::{bench, probes};
use crate::report::{Table, json};

/// Each part of the workload is repeated for this long, and its quickest round counts.
const EACH: Duration = Duration::from_millis(200);

/// Times a fixed workload on one core, and prints the hash of its moves, which changes only when play does
#[derive(clap::Args)]
pub struct Args {
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Timings {
    hash: String,
    kernel: &'static str,
    players: Vec<Speed>,
}

#[derive(Serialize)]
struct Speed {
    player: String,
    moves_per_second: f64,
    nodes_per_second: f64,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let timings = Timings { hash: probes::signature(), kernel: cpu::kernel_name(), players: speeds() };
        if self.json {
            return console::print(json::text(&timings));
        }
        let mut table = Table::new(["player", "moves a second", "nodes a second"]);
        for speed in timings.players {
            table.row([speed.player, readable(speed.moves_per_second), readable(speed.nodes_per_second)]);
        }
        console::print(format_args!("{table}\n\nKernel: {}\nHash: {}", timings.kernel, timings.hash))
    }
}

fn speeds() -> Vec<Speed> {
    let mut speeds = Vec::new();
    for work in bench::workload() {
        let began = Instant::now();
        let mut best = work.play();
        while began.elapsed() < EACH {
            best = std::cmp::min_by(best, work.play(), |a, b| a.seconds.total_cmp(&b.seconds));
        }
        speeds.push(Speed {
            player: match work.player.evaluator {
                Evaluator::Terms => work.player.spec.to_string(),
                Evaluator::Heuristic(_) => format!("{} with a heuristic", work.player.spec),
                Evaluator::Network(_) => format!("{} with a network", work.player.spec),
            },
            moves_per_second: (f64::from(best.moves) / best.seconds).round(),
            nodes_per_second: (best.nodes as f64 / best.seconds).round(),
        });
    }
    speeds
}
