//! What an experiment says of a network: one that is learned, or one on top of which a search is tuned.

use std::path::Path;

use base::error::{Error, Result};
use engine::player::{Budget, Kind, PlayerSpec};
use players::document::Document;
use players::{BuiltIn, NetworkFile, Player, PlayerKind, player_table};
use tuner::Objective;

use super::{Experiment, Tuning, Work, recipe_table};
use crate::player::Disk;

impl Experiment {
    /// Once all else has been read, as if the run tuned.
    pub(super) fn read_network(&mut self, document: &Document, directory: &Path, learns: bool) -> Result<()> {
        let table = document.entry("network");
        let network = match table {
            Some(table) if learns => player_table::read_network(table, directory, &Disk)?,
            Some(table) => Some(player_table::read_fixed_network(table, directory, &Disk)?),
            None if learns => None,
            None => return Ok(()),
        };
        let Player::BuiltIn(player) = &mut self.player else { return Err(cannot_use_one(&self.player, document)) };
        if !player.spec.kind.uses_weights() {
            return Err(cannot_use_one(&self.player, document));
        }
        // Whether or not it starts from one, a run that learns ends with a network.
        player.clone().set_network(NetworkFile::default()).map_err(|error| document.blame_table("heuristic", error))?;
        if learns && document.entry("player").is_none() {
            player.spec = PlayerSpec { rules: player.spec.rules, ..BuiltIn::at_depth(Kind::Expectimax, 1).spec };
        }
        network.map(|network| player.set_network(network)).transpose()?;
        if let Some(tuning) = self.tuning().filter(|_| learns) {
            refuse_candidates(tuning).map_err(|(key, error)| document.blame_table(key, error))?;
            self.work = Work::Learning(table.map(recipe_table::read).transpose()?.unwrap_or_default());
        }
        self.check_player().map_err(|(key, error)| document.blame_table(key, error))
    }

    /// Refuses what does not go with the player, and names the table in which it stands.
    pub fn check_player(&self) -> Result<(), (&'static str, Error)> {
        let refuse = |key, message: &str, help: &str| Err((key, Error::input(message).help(help)));
        match &self.work {
            Work::Tuning(tuning) => tuning
                .names()
                .try_for_each(|name| self.player.parameter(name).map(drop))
                .map_err(|error| ("parameters", error)),
            Work::Learning(_)
                if !self.player.kind().is_some_and(PlayerKind::uses_weights)
                    || self.player.budget().is_some_and(|budget| budget != Budget::Depth(1)) =>
            {
                let help = "leave the player out, and give --depth when you play";
                refuse("player", "a network is learned and measured at depth 1", help)
            }
            Work::Learning(_) if self.objective != Objective::MeanScore => {
                refuse("search", "a network learns to raise the mean score", "leave the objective out")
            }
            Work::Learning(_) => Ok(()),
        }
    }
}

fn cannot_use_one(player: &Player, document: &Document) -> Error {
    let error = Error::input(format!("{player} evaluates no boards, so it cannot use a network"));
    document.blame_table("player", error.help("choose a player such as expectimax"))
}

/// Refuses what only a run that tunes can have.
fn refuse_candidates(tuning: &Tuning) -> Result<(), (&'static str, Error)> {
    let refuse = |key, message: &str, help: &str| Err((key, Error::input(message).help(help)));
    if tuning.names().next().is_some() {
        let help = "leave them out; `tune2048 init learn` writes such an experiment";
        return refuse("parameters", "`td` learns a network, and tunes no parameters", help);
    }
    if tuning.games.or(tuning.population).is_some() || tuning.discover {
        let help = "leave out `population`, `games` and `discover`; `moves` under [network] sizes a generation";
        return refuse("search", "`td` has no candidates", help);
    }
    Ok(())
}
