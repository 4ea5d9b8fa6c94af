//! `tune2048 bench`

use std::time::{Duration, Instant};

use base::error::Result;
use base::units::readable;
use engine::cpu;
use serde_json::json;

use super::console;
use crate::arena::bench;
use crate::report::Table;

/// Each part of the workload is repeated for this long, and its quickest round counts.
const EACH: Duration = Duration::from_millis(200);

/// Times a fixed workload on one core, and prints the hash of its moves, which changes only when play does
#[derive(clap::Args)]
pub struct Args {
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let (hash, kernel) = (bench::engine(), cpu::kernel_name());
        let (mut table, mut rows) = (Table::new(["player", "moves a second", "nodes a second"]), Vec::new());
        for work in bench::workload() {
            let (began, mut best) = (Instant::now(), work.play());
            while began.elapsed() < EACH {
                best = std::cmp::min_by(best, work.play(), |a, b| a.seconds.total_cmp(&b.seconds));
            }
            let speeds = [best.moves.into(), best.nodes as f64].map(|count| (count / best.seconds).round());
            table.row([work.player.to_string(), readable(speeds[0]), readable(speeds[1])]);
            rows.push(json!({ "player": work.player.to_string(), "moves_per_second": speeds[0], "nodes_per_second": speeds[1] }));
        }
        match self.json {
            true => console::print(json!({ "hash": hash, "kernel": kernel, "players": rows })),
            false => console::print(format_args!("{table}\n\nKernel: {kernel}\nHash: {hash}")),
        }
    }
}
