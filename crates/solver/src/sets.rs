//! The formations that we solve, in sets for machines of different sizes.
//!
//! Each further free cell makes a table about six times as large. The limits on the cells are those that cost next to
//! no chance: good play stacks its larger tiles beside the formation, and keeps the bottom row for small ones.

use engine::player::settings::ENDGAME_WORDS;

use crate::Formation;
use crate::formation::LOCKED as X;

#[derive(Debug, PartialEq)]
pub struct TableSet {
    /// As the setting `endgames` takes it.
    pub name: &'static str,
    /// In bytes: what a machine needs to build the tables, and to keep them in memory beside its other work.
    pub memory: u64,
    /// In bytes, rounded up.
    pub disk: u64,
    /// On two cores of a recent CPU.
    pub seconds: u32,
    /// How many of [`all_formations`] it has.
    count: usize,
}

const MB: u64 = 1_000_000;

/// Each holds the tables of those before it.
pub static SETS: [TableSet; 4] = [
    TableSet { name: ENDGAME_WORDS[2], memory: 100 * MB, disk: 10 * MB, seconds: 1, count: 1 },
    TableSet { name: ENDGAME_WORDS[3], memory: 2_000 * MB, disk: 1_100 * MB, seconds: 40, count: 7 },
    TableSet { name: ENDGAME_WORDS[4], memory: 6_000 * MB, disk: 2_800 * MB, seconds: 120, count: 8 },
    TableSet { name: ENDGAME_WORDS[5], memory: 16_000 * MB, disk: 7_000 * MB, seconds: 300, count: 10 },
];

fn all_formations() -> Vec<Formation> {
    // Six large tiles leave ten cells. The new tile is built beside the smallest of them, where it merges at once.
    let block = |goal, sums, largest| Formation { largest, goal, homes: vec![7, 10], sums };
    // Five leave eleven. The new tile either merges with the smallest, or makes the six of a block.
    let corner = |goal, sums, largest| Formation { largest, goal, homes: vec![6], sums };
    vec![
        block(64, 0..=96, [[X, X, X, 32], [X, X, X, 64], [32, 32, 64, 32], [16, 16, 16, 16]]),
        block(256, 0..=304, [[X, X, X, 128], [X, X, X, 256], [128, 128, 256, 128], [32, 32, 32, 32]]),
        block(512, 0..=568, [[X, X, X, 256], [X, X, X, 512], [256, 256, 512, 256], [64, 64, 32, 32]]),
        corner(32, 0..=60, [[X, X, X, 16], [X, X, 32, 16], [16, 16, 16, 16], [16, 16, 16, 16]]),
        corner(64, 0..=96, [[X, X, X, 32], [X, X, 64, 32], [32, 32, 32, 32], [16, 16, 16, 16]]),
        corner(128, 0..=164, [[X, X, X, 64], [X, X, 128, 64], [64, 64, 64, 64], [32, 32, 16, 16]]),
        corner(256, 0..=296, [[X, X, X, 128], [X, X, 256, 128], [128, 128, 128, 128], [32, 32, 16, 16]]),
        corner(512, 0..=560, [[X, X, X, 256], [X, X, 512, 256], [256, 256, 256, 256], [32, 32, 32, 32]]),
        // The last step to 32768, with a 512 that may move; and that to 65536.
        corner(1024, 512..=1080, [[X, X, X, 512], [X, X, 1024, 512], [512, 512, 512, 512], [64, 64, 32, 32]]),
        block(1024, 0..=1080, [[X, X, X, 512], [X, X, X, 1024], [512, 512, 1024, 512], [64, 64, 32, 32]]),
    ]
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
        all_formations().into_iter().take(self.count).collect()
    }

    /// A table follows from its formation, so this tells these tables from any others.
    pub fn checksum(&self) -> u32 {
        crc32fast::hash(&self.formations().iter().flat_map(crate::file::header).collect::<Vec<_>>())
    }
}
