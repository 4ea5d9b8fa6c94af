//! The formations that we solve, in sets for machines of different sizes.
//!
//! Each further free cell makes a table about six times as large. The limits on the cells are those that cost next to
//! no chance: good play stacks its larger tiles beside the formation, and keeps the bottom row for small ones.

use engine::player::settings::ENDGAME_WORDS;

use crate::Formation;
use crate::formation::LOCKED as X;

#[derive(Debug)]
pub struct TableSet {
    /// As the setting `endgames` takes it.
    pub name: &'static str,
    /// In bytes: what a machine needs to build the tables, and to keep them in memory beside its other work.
    pub memory: u64,
    /// In bytes, rounded up.
    pub disk: u64,
    /// On two cores of a recent CPU.
    pub seconds: u32,
    formations: fn() -> Vec<Formation>,
}

const MB: u64 = 1_000_000;

pub static SETS: [TableSet; 4] = [
    TableSet { name: ENDGAME_WORDS[2], memory: 100 * MB, disk: 10 * MB, seconds: 1, formations: sample },
    TableSet { name: ENDGAME_WORDS[3], memory: 2_000 * MB, disk: 1_100 * MB, seconds: 30, formations: small },
    TableSet { name: ENDGAME_WORDS[4], memory: 6_000 * MB, disk: 2_900 * MB, seconds: 85, formations: usual },
    TableSet { name: ENDGAME_WORDS[5], memory: 16_000 * MB, disk: 7_500 * MB, seconds: 250, formations: large },
];

fn sample() -> Vec<Formation> {
    vec![block(64)]
}

fn small() -> Vec<Formation> {
    [block(256), block(512)].into_iter().chain([32, 64, 128, 256].map(corner)).collect()
}

fn usual() -> Vec<Formation> {
    let corners = [32, 64, 128, 256, 512].map(corner);
    [block(512)].into_iter().chain(corners).chain([32, 64, 128].map(corner_out_of_order)).collect()
}

/// It adds the harder goals out of order, the last step to 32768 with a 512 that may move, and that to 65536.
fn large() -> Vec<Formation> {
    usual().into_iter().chain([256, 512].map(corner_out_of_order)).chain([block(1024), corner(1024)]).collect()
}

/// Six large tiles leave ten cells. The goal is built beside the smallest of them, where it merges at once.
fn block(goal: u32) -> Formation {
    let half = goal / 2;
    let (bottom, spare) = match goal {
        64 => ([16, 16, 16, 16], 32),
        256 => ([32, 32, 32, 32], 48),
        _ => ([64, 64, 32, 32], 56),
    };
    let largest = [[X, X, X, half], [X, X, X, goal], [half, half, goal, half], bottom];
    Formation { largest, goal, homes: vec![7, 10], sums: 0..=goal + spare }
}

/// Five leave eleven. The goal either merges with the smallest of them, or makes the six of a block.
fn corner(goal: u32) -> Formation {
    let half = goal / 2;
    let (bottom, sums) = match goal {
        32 => ([16, 16, 16, 16], 0..=60),
        64 => ([16, 16, 16, 16], 0..=96),
        128 => ([32, 32, 16, 16], 0..=164),
        256 => ([32, 32, 16, 16], 0..=296),
        512 => ([32, 32, 32, 32], 0..=560),
        // Below 512 the table of that goal leads the way.
        _ => ([64, 64, 32, 32], half..=goal + 56),
    };
    let largest = [[X, X, X, half], [X, X, goal, half], [half; 4], bottom];
    Formation { largest, goal, homes: vec![6], sums }
}

/// A chain of merges may let a small tile slip in at the start of the second row. Then that must grow from below.
fn corner_out_of_order(goal: u32) -> Formation {
    let mut formation = Formation { homes: vec![8], ..corner(goal) };
    (formation.largest[1][2], formation.largest[2][0]) = (goal / 2, goal);
    formation
}

impl PartialEq for TableSet {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl TableSet {
    /// What `tune2048 endgames` builds unless it is told otherwise.
    pub fn usual() -> &'static Self {
        &SETS[2]
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        SETS.iter().find(|set| set.name == name)
    }

    /// The largest that fits into so many bytes.
    pub fn within(memory: u64) -> Option<&'static Self> {
        SETS.iter().rfind(|set| set.memory <= memory)
    }

    pub fn formations(&self) -> Vec<Formation> {
        (self.formations)()
    }

    /// A table follows from its formation, so this tells these tables from any others.
    pub fn checksum(&self) -> u32 {
        crc32fast::hash(&self.formations().iter().flat_map(crate::file::header).collect::<Vec<_>>())
    }
}
