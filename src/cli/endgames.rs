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
#[command(after_help = sets_and_folder())]
pub struct Args {
    /// Build the largest set that fits into this memory [default: the set that was last built, or else 6GB]
    #[arg(long, value_name = "SIZE", value_parser = units::bytes)]
    memory: Option<u64>,
    #[command(flatten)]
    run: RunFlags,
}

fn sets_and_folder() -> String {
    let line = |set: &TableSet| format!("  {:16}{:8}{} of disk\n", endgames::flag(set), set.name, size(set.disk));
    format!(
        "Sets:\n{}\nThey go into your cache folder, or into the one that TUNE2048_TABLES names.\n\
         The same command goes on after any interruption, and mends a table that is damaged.",
        SETS.iter().map(line).collect::<String>()
    )
}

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
        let (disk, time) = (size(set.disk), rough_duration(set.seconds.into()));
        console::say(format_args!("The {} set goes into {}.", set.name, folder.display()));
        console::say(format_args!("It fills up to {disk}. To build all of it takes about {time} on two fast cores."));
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
        let built = built?;
        let files: Vec<_> = set.formations().iter().map(|formation| folder.join(formation.file_name())).collect();
        endgame_building::choose(set)?;

        let bytes = files.iter().filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum();
        if self.run.json {
            return console::print(json::text(&Built { set: set.name, folder, files, bytes }));
        }
        let tables = counted(files.len() as u64, "table");
        console::print(format_args!("Ready: {tables}, {}. Built now: {built}.", size(bytes)))?;
        console::print(match *set == SETS[0] {
            true => "This sample is only for trying things out. For strong play: tune2048 endgames --memory 6GB",
            false => "Next:  tune2048 play --weights master",
        })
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
                .help(format!("the smallest set needs {}; --help lists them all", size(SETS[0].memory)))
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
