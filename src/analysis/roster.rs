//! From the sides that `compare` is given to the players of a league, and the entries that are left out.

use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use base::units::counted;
use compiler::{ADAPTER, Script};
use engine::player::settings::AFTER_SPAWN;
use players::{Choice, Chosen, Home, Loader, NamedCourse, Player, PlayerKind};
use rayon::prelude::*;

use super::class::{Class, Member, Unpacked, is_class};
use super::pattern::{Pattern, is_pattern};
use super::program_run;
use crate::arena::league::LeftOut;
use crate::arena::{Threads, Watcher};
use crate::player::{self, Disk};
use crate::system::fs;
use crate::system::shell::shell_word;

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
    /// On how a class was read.
    pub notes: Vec<String>,
    has_pattern: bool,
}

impl Roster {
    /// Runs nobody's code. `shared` fills in what a side leaves unsaid.
    pub fn read(sides: Vec<(String, Choice)>, shared: &Choice) -> Result<Self> {
        let mut roster = Self::default();
        for (name, choice) in sides {
            let source = choice.weights.as_deref().filter(|_| choice.given.is_none());
            let names_agents = choice.kind.or(shared.kind) == Some(PlayerKind::Agent);
            match source {
                Some(pattern) if is_pattern(pattern) => roster.add_matches(pattern, &choice, shared)?,
                Some(path) if names_agents && is_class(Path::new(path)) => {
                    roster.add_class(Path::new(path), &choice, shared)?
                }
                _ => drop(roster.add(name, player::or(choice, shared))),
            }
        }
        Ok(roster)
    }

    /// Gives the player, unless it is left out.
    fn add(&mut self, name: String, choice: Choice) -> Option<&mut Chosen> {
        match program_run::open(&choice).and_then(|run| run.map_or_else(|| player::resolve_unchecked(&choice), Ok)) {
            Ok(player) => {
                self.entrants.push(Entrant { name, choice, player });
                self.entrants.last_mut().map(|entrant| &mut entrant.player)
            }
            Err(reason) => {
                self.left_out.push(LeftOut { name, source: choice.weights, reason });
                None
            }
        }
    }

    /// `wanted`, unless an entry has that name already.
    fn free_name(&self, wanted: String, source: &str) -> String {
        let mut names = self.entrants.iter().map(|it| &it.name).chain(self.left_out.iter().map(|it| &it.name));
        if names.any(|name| *name == wanted) { source.to_owned() } else { wanted }
    }

    fn add_class(&mut self, path: &Path, choice: &Choice, shared: &Choice) -> Result<()> {
        self.has_pattern = true;
        let course = choice.course.as_ref().or(shared.course.as_ref());
        let class = Class::read(path, course.map(|course| &*course.files[ADAPTER]))?;
        self.notes.push(format!("{} has {}.", path.display(), counted(class.members.len() as u64, "student")));
        self.notes.extend(class.notes);
        for Member { name, source, agent } in class.members {
            let name = self.free_name(name, &source);
            match agent {
                Ok(Unpacked { folder, file }) => {
                    let weights = Some(file.display().to_string());
                    match self.add(name, player::or(Choice { weights, ..choice.clone() }, shared)) {
                        Some(player) => {
                            player.source = Some(source);
                            settle(player, Home::Own(folder));
                        }
                        None => self.left_out.last_mut().expect("it has just been left out").source = Some(source),
                    }
                }
                Err(reason) => self.left_out.push(LeftOut { name, source: Some(source), reason }),
            }
        }
        Ok(())
    }

    fn add_matches(&mut self, text: &str, choice: &Choice, shared: &Choice) -> Result<()> {
        self.has_pattern = true;
        let pattern = Pattern::new(text)?;
        let names_agents = choice.kind.or(shared.kind) == Some(PlayerKind::Agent);
        let course = choice.course.as_ref().or(shared.course.as_ref());
        let agents: Vec<&PathBuf> =
            pattern.paths.iter().filter(|path| !names_agents || !is_no_agent(path, course)).collect();
        for (path, short) in pattern.paths.iter().zip(pattern.short_names()) {
            let source = path.display().to_string();
            let name = self.free_name(short, &source);
            if !agents.contains(&path) {
                let reason = Error::input("no agent: it has nothing that a course asks for a move");
                self.skipped.push(LeftOut { name, source: Some(source), reason });
            } else if let Some(player) =
                self.add(name, player::or(Choice { weights: Some(source), ..choice.clone() }, shared))
            {
                let folder = pattern.own_folder(path, &agents).and_then(|folder| fs::absolute(folder).ok());
                settle(player, folder.map_or(Home::AmongOthers, Home::Own));
            }
        }
        let whole = shell_word(format!("agent:{}", pattern.base.join(".").components().as_path().display()));
        for path in pattern.passed_over().into_iter().filter(|_| names_agents) {
            let reason = Error::input(format!("the pattern passes over {}", path.display()));
            let reason = reason.help(format!("name the whole class, as in tune2048 compare {whole}"));
            let source = path.display().to_string();
            let name = self.free_name(path.file_name().unwrap_or_default().to_string_lossy().into_owned(), &source);
            self.left_out.push(LeftOut { name, source: Some(source), reason });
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

/// A file that cannot be read, or has a syntax error or a slip in a name, may be meant for one.
fn is_no_agent(path: &Path, course: Option<&NamedCourse>) -> bool {
    let script = Disk.read_python(path).and_then(|python| python.for_course(course).parse());
    script.is_ok_and(|script| script.mover().is_none() && script.misnamed_entry().is_none())
}

/// Among others, it does not get the code of theirs that it imports.
fn settle(player: &mut Chosen, home: Home) {
    let Player::Agent(agent) = &mut player.player else { return };
    if home == Home::AmongOthers {
        agent.python.helpers.retain(|_, source| Script::parse(source).ok().is_none_or(|it| it.mover().is_none()));
    }
    agent.home = home;
}
