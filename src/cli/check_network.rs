//! `tune2048 check`, of a network.

use base::error::Result;
use base::units::{readable, significant};
use engine::network::Tuple;
use players::Chosen;
use serde::Serialize;
use tuner::stats::Estimate;

use super::console::{self, Console};
use super::flags::RunFlags;
use super::signals;
use crate::analysis::inspection;
use crate::arena::Threads;
use crate::player::networks;
use crate::report::json;
use crate::system::memory;

/// The form of `--json`.
#[derive(Serialize)]
struct Report<'a> {
    file: &'a str,
    table_file: &'a str,
    checksum: String,
    network: String,
    tuples: Vec<String>,
    stages: &'a [u32],
    weights: usize,
    memory_bytes: u64,
    player: String,
    /// On one core.
    moves_per_second: Option<f64>,
    score: Option<Estimate>,
}

/// `name` is what the user typed.
pub fn run(name: &str, chosen: &Chosen, flags: &RunFlags) -> Result<()> {
    let named = chosen.player.network().expect("`check` sends only networks here");
    let shape = networks::load(named)?.shape();
    let findings = inspection::measure(chosen, &mut Threads::new(flags.threads())?, &mut Console::new())?;
    let report = Report {
        file: name,
        table_file: &named.file,
        checksum: format!("{:08x}", named.checksum),
        network: shape.to_string(),
        tuples: shape.tuples().iter().map(Tuple::to_string).collect(),
        stages: shape.stages(),
        weights: shape.entries(),
        memory_bytes: (shape.entries() * size_of::<i16>()) as u64,
        player: chosen.player.to_string(),
        moves_per_second: findings.moves_per_second,
        score: findings.score,
    };
    console::print(if flags.json { json::text(&report) } else { text(&report) })?;
    signals::ending()
}

fn text(report: &Report) -> String {
    let Report { file, network, checksum, player, .. } = report;
    let mut lines = vec![
        format!("{file} is the network {network}. Its tables are whole, with the checksum {checksum}."),
        format!("Tuples: {}", report.tuples.join(" ")),
    ];
    if !report.stages.is_empty() {
        let sums: Vec<String> = report.stages.iter().map(u32::to_string).collect();
        lines.push(format!("Stages: from the start, and from {}", sums.join(", ")));
    }
    lines.push(format!(
        "Size:   {} weights, in {} of memory",
        readable(report.weights as f64),
        memory::size(report.memory_bytes)
    ));
    let rate = report.moves_per_second.map(|rate| readable(significant(rate, 2)));
    lines.extend(rate.map(|rate| format!("Speed:  {rate} moves a second on one core, with {player}")));
    lines.extend(report.score.map(|score| format!("Score:  {score}")));
    lines.join("\n")
}
