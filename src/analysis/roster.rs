//! From the sides that `compare` is given to the players of a league, and the entries that are left out.

use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use engine::player::settings::AFTER_SPAWN;
use players::{Choice, Chosen, Loader, PlayerKind};
use rayon::prelude::*;

use super::program_run;
use crate::arena::league::LeftOut;
use crate::arena::{Threads, Watcher};
use crate::player::{self, Disk};

pub struct Entrant {
    pub name: String,
    pub choice: Choice,
    pub player: Chosen,
}

#[derive(Default)]
pub struct Roster {
    pub entrants: Vec<Entrant>,
    pub left_out: Vec<LeftOut>,
    /// The files that a pattern of agents matched, and that are none.
    pub skipped: Vec<LeftOut>,
    has_pattern: bool,
}

impl Roster {
    /// Runs nobody's code. `shared` fills in what a side leaves unsaid.
    pub fn read(sides: Vec<(String, Choice)>, shared: &Choice) -> Result<Self> {
        let mut roster = Self::default();
        for (name, choice) in sides {
            match choice.weights.as_deref().filter(|source| choice.given.is_none() && is_pattern(source)) {
                Some(pattern) => roster.add_matches(pattern, &choice, shared)?,
                None => roster.add(name, player::or(choice, shared)),
            }
        }
        Ok(roster)
    }

    fn add(&mut self, name: String, choice: Choice) {
        match program_run::open(&choice).and_then(|run| run.map_or_else(|| player::resolve_unchecked(&choice), Ok)) {
            Ok(player) => self.entrants.push(Entrant { name, choice, player }),
            Err(reason) => self.left_out.push(LeftOut { name, source: choice.weights, reason }),
        }
    }

    fn add_matches(&mut self, pattern: &str, choice: &Choice, shared: &Choice) -> Result<()> {
        self.has_pattern = true;
        let paths = matches(pattern)?;
        for (path, short) in paths.iter().zip(short_names(&paths)) {
            let source = path.display().to_string();
            let names = self.entrants.iter().map(|entrant| &entrant.name);
            let is_taken = names.chain(self.left_out.iter().map(|entry| &entry.name)).any(|name| *name == short);
            let name = if is_taken { source.clone() } else { short };
            if choice.kind == Some(PlayerKind::Agent) && is_no_agent(path) {
                let reason = Error::input("no agent: it has no player's `getMove`, and no `find_best_move`");
                self.skipped.push(LeftOut { name, source: Some(source), reason });
            } else {
                self.add(name, player::or(Choice { weights: Some(source), ..choice.clone() }, shared));
            }
        }
        Ok(())
    }

    /// Weights that name no player would get the default budget. To be fair they borrow the search that the others
    /// agree on, but not in a league of files: that of a pattern, or one where most would borrow. Says what it did.
    pub fn lend_a_search(&mut self) -> Result<Option<String>> {
        let players = || self.entrants.iter().map(|entrant| &entrant.player);
        // A network needs no search, so its depth of 1 is no measure for a heuristic.
        let lenders = players().filter(|player| player.is_specified).filter_map(|chosen| chosen.player.built_in());
        let lenders: Vec<_> =
            lenders.filter(|player| player.spec.kind.uses_weights() && player.network().is_none()).collect();
        let borrowers = players().filter(|player| !player.is_specified).count();
        let Some(model) = lenders.first().map(|player| player.spec.clone()) else { return Ok(None) };
        let agree = lenders.iter().all(|player| (player.spec.kind, player.spec.budget) == (model.kind, model.budget));
        if self.has_pattern || !agree || borrowers > lenders.len() {
            return Ok(None);
        }
        let mut names = Vec::new();
        for Entrant { name, choice, player } in &mut self.entrants {
            if player.is_specified || choice.budget.is_some_and(|budget| model.kind.check(budget).is_err()) {
                continue;
            }
            // A heuristic is written for boards before the new tile or after it, whatever its numbers are.
            let after_spawn = model
                .settings
                .iter()
                .filter(|(name, _)| *name == AFTER_SPAWN.name && player.player.heuristic().is_some());
            let settings = after_spawn.chain(choice.settings.iter()).collect();
            let budget = choice.budget.or(model.budget);
            *player = player::resolve_unchecked(&Choice {
                kind: Some(PlayerKind::BuiltIn(model.kind)),
                budget,
                settings,
                ..choice.clone()
            })?;
            names.push(name.as_str());
        }
        Ok((!names.is_empty()).then(|| format!("Lending the others' search to what names none: {}.", names.join(", "))))
    }

    /// Loads the entrants' Python, and leaves out those that cannot be played.
    pub fn check(&mut self, watcher: &mut dyn Watcher) -> Result<()> {
        let check = |entrant: &Entrant| player::check(&entrant.player.player);
        let mut verdicts = Vec::new();
        for entrants in self.entrants.chunks(Threads::all_cores()) {
            if watcher.interrupted() {
                return Err(Error::interrupted());
            }
            verdicts.par_extend(entrants.par_iter().map(check));
        }
        for (mut entrant, verdict) in std::mem::take(&mut self.entrants).into_iter().zip(verdicts) {
            match verdict {
                Ok(warnings) => {
                    entrant.player.warnings.extend(warnings);
                    self.entrants.push(entrant);
                }
                Err(reason) => {
                    self.left_out.push(LeftOut { name: entrant.name, source: entrant.player.source, reason })
                }
            }
        }
        Ok(())
    }
}

/// A file that cannot be read, or has a syntax error, may be meant for one.
fn is_no_agent(path: &Path) -> bool {
    Disk.read_python(path).and_then(|python| python.parse()).is_ok_and(|script| script.entry_points().is_empty())
}

fn is_pattern(source: &str) -> bool {
    source.contains(['*', '?', '[']) && !Path::new(source).exists()
}

/// As in a shell, `*` matches no hidden file.
fn matches(pattern: &str) -> Result<Vec<PathBuf>> {
    let options = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
    let found = glob::glob_with(pattern, options).map_err(|error| {
        Error::input(format!("`{pattern}` is no pattern: {}", error.msg)).help("write it as in submissions/*.py")
    })?;
    // A folder that cannot be read is an entry too, and will be listed as unreadable.
    let paths: Vec<PathBuf> = found.map(|path| path.unwrap_or_else(|error| error.path().to_owned())).collect();
    if paths.is_empty() {
        return Err(Error::input(format!("nothing matches `{pattern}`")).help("check the folder and the pattern"));
    }
    Ok(paths)
}

/// Each path without the folders at its start, and the names at its end, that all have.
fn short_names(paths: &[PathBuf]) -> Vec<String> {
    let mut names: Vec<Vec<_>> = paths.iter().map(|path| path.iter().collect()).collect();
    while names.len() > 1 && names.iter().all(|name| name.len() > 1 && name[0] == names[0][0]) {
        names.iter_mut().for_each(|name| drop(name.drain(..1)));
    }
    while names.len() > 1 && names.iter().all(|name| name.len() > 1 && name.last() == names[0].last()) {
        names.iter_mut().for_each(|name| name.truncate(name.len() - 1));
    }
    names.into_iter().map(|name| PathBuf::from_iter(name).display().to_string()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_what_tells_a_path_from_the_others() {
        let names = |paths: &[&str]| short_names(&paths.iter().map(PathBuf::from).collect::<Vec<_>>());
        assert_eq!(names(&["in/ann/src/PlayerAI.py", "in/bob/src/PlayerAI.py"]), ["ann", "bob"]);
        assert_eq!(names(&["in/ann.py", "in/bob.py"]), ["ann.py", "bob.py"]);
        assert_eq!(names(&["ann.py"]), ["ann.py"]);
    }
}
