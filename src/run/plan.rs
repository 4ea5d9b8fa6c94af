//! A run that is ready to start.

use std::time::{Duration, SystemTime};

use base::error::{Error, Result};
use base::parameter::Values;
use base::units::exact_duration;
use engine::player::PlayerSpec;
use players::{Choice, Key, Player, PlayerKind};
use tuner::Contender;

use super::proof::ProofPlan;
use crate::analysis::matching::{self, Matched, USUAL_TIME};
use crate::arena::program::Programs;
use crate::arena::{Arena, Threads, Watcher};
use crate::experiment::{Experiment, Origin, Recipe, Rung, Stop, USUAL_MOVES_A_CORE_SECOND, Work};
use crate::folder::{Checkpoint, Folder};
use crate::player::consent::Code;
use crate::player::{self, network_file};
use crate::system::clock;
use crate::system::fs::Lookup;
use crate::system::memory;
use crate::system::shell::shell_word;

/// A request that has been checked. Nothing is written until it runs.
pub struct Plan {
    pub folder: Folder,
    pub experiment: Experiment,
    /// Of the tuning. The proof's time comes after it.
    pub deadline: Option<SystemTime>,
    /// Only for a heuristic that stands in an agent.
    pub proof: Option<ProofPlan>,
    /// What `--from` did, and what looks like a slip.
    pub notes: Vec<String>,
    /// Those that learn a network, or try new terms on boards.
    pub threads: usize,
    /// The code that the user has asked for. It is remembered once the run starts, so that a resume needs no flag.
    pub allowed_code: Option<Code>,
    /// Whether the folder holds no run yet.
    pub is_new: bool,
    /// Whether the search is still to be matched with that of the agent whose heuristic is tuned.
    pub watches_the_agent: bool,
}

/// One side of a run's games. Its network is the run's own copy, once there is one.
pub(super) fn side(
    experiment: &Experiment,
    folder: &Folder,
    contender: &Contender,
    rung: Option<Rung>,
) -> Result<Player> {
    let mut side = experiment.player_of(contender);
    if let (Player::BuiltIn(side), Some(generation)) = (&mut side, experiment.tables_of(contender))
        && (side.network().is_none() || generation > 0 || folder.network(generation).is_there())
    {
        side.set_network(folder.identify(experiment, generation)?)?;
    }
    Ok(rung.iter().fold(side, |side, rung| rung.applied_to(side)))
}

impl Plan {
    /// `cluster` if there is one, and else what plays this experiment's games on this machine.
    pub fn arena(&self, threads: usize, cluster: Option<Box<dyn Arena>>) -> Result<Box<dyn Arena>> {
        match (&self.experiment.player, cluster) {
            (Player::Command(command), None) => Ok(Box::new(Programs::new(command.line.clone(), threads)?)),
            (Player::Command(_), Some(_)) => Err(Error::input("a cluster plays only the built-in players")
                .help("tune an outside program without --cluster")),
            (_, Some(_)) if self.experiment.recipe().is_some() => Err(Error::input(
                "a network is learned in one machine's memory",
            )
            .help("leave out --cluster here; `eval`, `compare` and a search's tuning can use it with the result")),
            (_, Some(cluster)) => Ok(cluster),
            (_, None) => Ok(Box::new(Threads::new(threads)?)),
        }
    }

    /// Has a new run of a student's whole file tune for the search that is most like the agent's own.
    pub fn match_search(&mut self, watcher: &mut dyn Watcher) -> Result<()> {
        // Even a slow agent, which gets four times as long, then leaves most of a short run to the tuning.
        const SHARE_OF_A_RUN: u32 = 12;
        let start = self.experiment.player_of(&self.experiment.start());
        let Some(start) = start.built_in().filter(|_| std::mem::take(&mut self.watches_the_agent)) else {
            return Ok(());
        };
        let left = self.deadline.and(self.stop(0.0).after);
        let time = left.map_or(USUAL_TIME, |left| USUAL_TIME.min(left / SHARE_OF_A_RUN));
        if let Some(Matched { search, agreement, .. }) = matching::of(start, time, self.threads, watcher)? {
            self.notes.push(format!("the search {search} {agreement}"));
            self.experiment.set_search(search);
            self.experiment.agreement = Some(agreement);
        }
        Ok(())
    }

    /// Fills in what a recipe leaves open, and refuses one that does not fit in memory.
    pub(super) fn choose_network(&mut self) -> Result<()> {
        let Some(mut recipe) = self.experiment.recipe().cloned() else { return Ok(()) };
        if let Some(start) =
            self.experiment.player.network().filter(|_| recipe.tuples.is_none() || recipe.stages.is_none())
        {
            let shape = network_file::shape(start)?;
            recipe.tuples.get_or_insert(shape.tuples().to_vec());
            recipe.stages.get_or_insert(shape.stages().to_vec());
        }
        self.experiment.work = Work::Learning(recipe.complete(self.moves_ahead(&recipe), memory::available())?);
        Ok(())
    }

    /// What a new run with this stop would learn, by the usual speed.
    fn moves_ahead(&self, recipe: &Recipe) -> f64 {
        let Stop { after, generations } = self.stop(0.0);
        let by_time = after.map(|after| after.as_secs_f64() * self.threads as f64 * USUAL_MOVES_A_CORE_SECOND);
        let by_generations = generations.map(|generations| generations as f64 * recipe.moves as f64);
        by_time.into_iter().chain(by_generations).fold(f64::INFINITY, f64::min)
    }

    /// For a run that goes on: a note, if it keeps a smaller network than a new run would choose for this stop.
    /// `source` is the experiment that the user has named, if that leaves the network's size open.
    pub(super) fn larger_network(&self, source: Option<&str>) -> Option<String> {
        let recipe = self.experiment.recipe().filter(|_| self.experiment.player.network().is_none())?;
        let larger = recipe.larger(self.moves_ahead(recipe), memory::available())?;
        let source = match (source, &self.experiment.origin) {
            (Some(source), _) => source.to_owned(),
            (None, Some(Origin::Shipped(name))) => shell_word(name),
            (None, _) => "learn".to_owned(),
        };
        let stop = match self.stop(0.0) {
            Stop { after: Some(after), .. } => format!("--for {}", exact_duration(after)),
            Stop { generations, .. } => format!("--generations {}", generations?),
        };
        Some(format!(
            "this run keeps the network that it began with, {}. A new run of this length would learn the larger {larger}: \
             `tune2048 tune {source} {stop} --threads {} --out {}`",
            recipe.shape().ok()?,
            self.threads,
            self.folder.free_sibling().word()
        ))
    }

    /// Refuses to go on from table files that are not the run's own.
    pub(super) fn check_tables(&self, checkpoint: &Checkpoint) -> Result<()> {
        if self.experiment.player.network().is_some() && self.folder.network(0).is_there() {
            self.folder.identify(&self.experiment, 0)?;
        }
        let list = self.folder.table_list();
        let mut tables = self.folder.tables_of(checkpoint).into_iter();
        let swapped = tables.find(|table| table.is_there() && list.checksum(table).is_some() && !list.is_own(table));
        swapped.map_or(Ok(()), |table| Err(self.folder.swapped(&table)))
    }

    /// Whether a champion has learned tables that could have been replaced unnoticed.
    pub(super) fn has_unlisted_champion(&self, checkpoint: &Checkpoint) -> bool {
        let is_unlisted = |winner| winner > 0 && self.folder.recorded_checksum(&self.experiment, winner).is_none();
        self.experiment.recipe().is_some() && checkpoint.winners().any(is_unlisted)
    }

    /// Refuses a player that cannot be played, and warns of a slow one. A learner has yet to make its network.
    pub(super) fn check_player(&self, watcher: &mut dyn Watcher) -> Result<()> {
        if self.experiment.tuning().is_some() {
            let warnings = player::check(&side(&self.experiment, &self.folder, &self.experiment.start(), None)?)?;
            warnings.iter().for_each(|warning| watcher.warn(warning));
        }
        Ok(())
    }

    /// The weights that this player would use if it were given none, with their name.
    pub(super) fn shipped_weights(&self) -> Option<(String, Values)> {
        let player = self.experiment.player.built_in().filter(|player| player.network().is_none())?;
        self.experiment.tuning()?;
        let PlayerSpec { kind, budget, settings, rules, .. } = player.spec.clone();
        let search = Choice {
            kind: Some(PlayerKind::BuiltIn(kind)),
            budget,
            settings,
            rules: rules.into(),
            ..Choice::default()
        };
        let chosen = player::resolve(&search).ok()?;
        let mut values = chosen.player.values();
        for function in player.heuristic().iter().flat_map(|heuristic| &heuristic.functions) {
            let key = Key::Own(function).to_string();
            values.set(&key, values.get(&key).unwrap_or(0.0));
        }
        Some((chosen.source?, values))
    }

    /// The stop that counts the whole run. A deadline becomes the working time that it leaves room for.
    pub(super) fn stop(&self, worked: f64) -> Stop {
        let Some(deadline) = self.deadline else { return self.experiment.stop };
        let left = clock::until(deadline).as_secs_f64();
        Stop { after: Some(Duration::from_secs((worked + left).round().max(1.0) as u64)), generations: None }
    }
}
