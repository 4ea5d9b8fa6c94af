//! `tune2048 endgames`

use std::path::PathBuf;

use base::error::{Error, Result};
use base::units::{self, counted, rough_duration};
use serde::Serialize;
use solver::{SETS, TableSet};

use super::console::{self, Console};
use super::flags::RunFlags;
use crate::arena::Watcher;
use crate::player::{endgame_building, endgames};
use crate::report::json;
use crate::system::memory::{self, size};

/// Builds the exact endgame tables, once. The strongest player needs them, and `hint` and `review` quote them
#[derive(clap::Args)]
#[command(after_help = WHERE)]
pub struct Args {
    /// The memory that the tables may have: 2GB for a small laptop, or 16GB for the largest [default: 6GB, if it is free]
    #[arg(long, value_name = "SIZE", value_parser = units::bytes)]
    memory: Option<u64>,
    #[command(flatten)]
    run: RunFlags,
}

const WHERE: &str = "\
They go into your cache folder, or into the one that TUNE2048_TABLES names.
The same command goes on after any interruption, and mends a table that is damaged.";

#[derive(Serialize)]
struct Built {
    set: &'static str,
    folder: PathBuf,
    files: Vec<PathBuf>,
    bytes: u64,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let set = self.set()?;
        let folder = endgames::folder()?;
        console::say(format_args!(
            "The {} set takes {} in {}, and from nothing about {} on two fast cores.",
            set.name,
            size(set.disk),
            folder.display(),
            rough_duration(set.seconds.into()),
        ));
        let mut console = Console::new();
        let built = endgame_building::build(set, self.run.threads(), &mut |done, formation| {
            console.progress(done, &|| match formation {
                Some(formation) => format!("building {} in {} cells", formation.goal, formation.free_cells()),
                None => "waiting for another program that builds tables there".to_owned(),
            });
            !console.interrupted()
        });
        if console.interrupted() {
            console.say("Stopped. The same command goes on from here.");
        }
        drop(console);
        let files = built?;
        endgame_building::choose(set)?;

        let bytes = files.iter().filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum();
        if self.run.json {
            return console::print(json::text(&Built { set: set.name, folder, files, bytes }));
        }
        let tables = counted(files.len() as u64, "table");
        console::print(format_args!("Ready: {tables}, {}.\nNext:  tune2048 play --weights master", size(bytes)))
    }

    /// Without the flag, a set that was built before stays, so that mending it changes no player.
    fn set(&self) -> Result<&'static TableSet> {
        let free = memory::available();
        if let Some(set) = endgames::chosen().filter(|_| self.memory.is_none()) {
            return Ok(set);
        }
        let allowed = self.memory.unwrap_or(TableSet::usual().memory.min(free));
        let set = TableSet::within(allowed).ok_or_else(|| {
            Error::input(format!("no tables fit into {}", size(allowed)))
                .help(format!("the sets need {}", SETS.each_ref().map(|set| size(set.memory)).join(", ")))
        })?;
        if set.disk > free {
            let error =
                Error::input(format!("these tables fill {}, and {} of memory is free", size(set.disk), size(free)));
            return Err(error.help("close other programs, or give a smaller --memory"));
        }
        if self.memory.is_none() && set != TableSet::usual() {
            console::warn(format_args!("only {} of memory is free, so the tables are smaller than usual", size(free)));
        }
        Ok(set)
    }
}
