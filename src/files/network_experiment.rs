//! Reading what an experiment says of a network: one that is learned, or one on top of which a search is tuned.

use std::path::Path;

use base::error::{Error, Result};
use engine::player::{Budget, PlayerSpec};
use tuner::Objective;

use super::document::Document;
use super::network_table;
use super::weights_file::{network_player, only_a_network, refuse_beside_a_network};
use crate::experiment::{Experiment, Method, Subject};

impl Experiment {
    /// Once all else has been read.
    pub(super) fn read_network(&mut self, document: &Document, directory: &Path) -> Result<()> {
        let network = match (self.method, document.entry("network")) {
            (Method::Td, network) => {
                self.recipe = Some(network.map(network_table::read_recipe).transpose()?.unwrap_or_default());
                network.map(|table| network_table::read_file(table, directory)).transpose()?.flatten()
            }
            (_, Some(table)) => Some(network_table::read_fixed(table, directory)?),
            (_, None) => return Ok(()),
        };
        match &mut self.subject {
            Subject::BuiltIn(spec) if spec.heuristic.is_some() => {
                return Err(document.blame_table("heuristic", only_a_network("a heuristic")));
            }
            Subject::BuiltIn(spec) if document.entry("player").is_none() && self.method == Method::Td => {
                *spec = PlayerSpec { network, ..network_player() };
            }
            Subject::BuiltIn(spec) if spec.kind.uses_weights() => spec.network = network,
            subject => {
                let error = Error::input(format!("{subject} evaluates no boards, so it cannot use a network"));
                return Err(document.blame_table("player", error.help("choose a player such as expectimax")));
            }
        }
        self.check_network().map_err(|(key, error)| document.blame_table(key, error))
    }

    /// Refuses what does not go with the network, and names the table in which it stands.
    pub fn check_network(&self) -> Result<(), (&'static str, Error)> {
        let Subject::BuiltIn(spec) = &self.subject else { return Ok(()) };
        let mut names = self.fixed.iter().map(|(name, _)| name).chain(self.tuned.keys().map(String::as_str));
        if self.recipe.is_none() {
            return names.try_for_each(refuse_beside_a_network).map_err(|error| ("parameters", error));
        }
        let (key, message, help) = if names.next().is_some() {
            (
                "parameters",
                "`td` learns a network, and tunes no parameters",
                "leave them out; `tune2048 init learn` writes such an experiment",
            )
        } else if !spec.kind.uses_weights() || spec.budget.is_some_and(|budget| budget != Budget::Depth(1)) {
            (
                "player",
                "a network is learned and measured at depth 1",
                "leave the player out, and give --depth when you play",
            )
        } else if self.objective != Objective::MeanScore {
            ("search", "a network learns to raise the mean score", "leave the objective out")
        } else if self.games.or(self.population).is_some() {
            (
                "search",
                "`td` has no candidates",
                "leave out `population` and `games`; `moves` under [network] sizes a generation",
            )
        } else {
            return Ok(());
        };
        Err((key, Error::input(message).help(help)))
    }
}
