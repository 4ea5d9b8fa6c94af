//! Tells whether a player's games would still be played as they were.
//!
//! Each part of the bench's workload is a *probe*. A fingerprint is made of the probes that a player depends on, so a
//! new player, a new term or a change to another search spoils neither a run's evidence nor a cluster.

use std::sync::{LazyLock, OnceLock};

use base::seed::mix;
use engine::heuristic::parameters::MARGIN;
use engine::player::settings::AFTER_SPAWN;
use engine::player::{Budget, Kind, PlayerSpec};
use players::{BuiltIn, Evaluator, Player};
use solver::{SETS, TableSet};

use super::bench::{self, Exercise};
use crate::player::endgames;

struct Probe {
    exercise: Exercise,
    hash: OnceLock<u32>,
}

static PROBES: LazyLock<Vec<Probe>> =
    LazyLock::new(|| bench::workload().into_iter().map(|exercise| Probe { exercise, hash: OnceLock::new() }).collect());

impl Probe {
    fn hash(&self) -> u32 {
        *self.hash.get_or_init(|| (self.exercise.hash() >> 32) as u32)
    }

    fn word(&self) -> String {
        format!("{}#{:08x}", self.exercise.player.spec, self.hash())
    }

    fn matters_to(&self, player: &BuiltIn) -> bool {
        let BuiltIn { spec: probe, evaluator } = &self.exercise.player;
        let spec = &player.spec;
        match evaluator {
            _ if !probe.rules.is_usual() => !spec.rules.is_usual(),
            Evaluator::Network(_) => player.network().is_some(),
            Evaluator::Heuristic(_) => player.heuristic().is_some(),
            // It shares no code with the other searches.
            Evaluator::Terms if probe.kind == Kind::Course || spec.kind == Kind::Course => probe.kind == spec.kind,
            Evaluator::Terms if probe.settings.of(&AFTER_SPAWN) != 0.0 => spec.settings.get(AFTER_SPAWN.name).is_some(),
            Evaluator::Terms if probe.weights.get(MARGIN.name).is_some() => spec.weights.get(MARGIN.name).is_some(),
            // `hybrid` does all that alpha-beta does, so its probes speak for both.
            Evaluator::Terms if !deepens(probe) && spec.kind == Kind::Alphabeta => probe.kind == Kind::Hybrid,
            Evaluator::Terms if !deepens(probe) => probe.kind == spec.kind,
            // The searches that have no probe of their own under a node budget deepen as alpha-beta does.
            Evaluator::Terms => deepens(spec) && (probe.kind == Kind::Expectimax) == (spec.kind == Kind::Expectimax),
        }
    }
}

/// Whether the count of nodes can change the player's moves.
fn deepens(player: &PlayerSpec) -> bool {
    player.kind.uses_weights() && matches!(player.budget, Some(Budget::Nodes(_) | Budget::Time(_)))
}

fn probes_of(sides: &[Player]) -> impl Iterator<Item = &'static Probe> {
    PROBES.iter().filter(|probe| sides.iter().filter_map(Player::built_in).any(|side| probe.matters_to(side)))
}

fn table_sets_of(sides: &[Player]) -> impl Iterator<Item = &'static TableSet> {
    SETS.iter().filter(|&set| sides.iter().any(|side| endgames::set_of(side) == Some(set)))
}

fn word_of_tables(set: &TableSet) -> String {
    format!("endgames={}#{:08x}", set.name, set.checksum())
}

fn combined(hashes: impl Iterator<Item = u32>) -> String {
    format!("{:08x}", hashes.map(u64::from).fold(0, mix) >> 32)
}

/// Eight hex digits that change only when the play of these sides does.
pub fn fingerprint(sides: &[Player]) -> String {
    combined(probes_of(sides).map(Probe::hash).chain(table_sets_of(sides).map(TableSet::checksum)))
}

/// The same for all players: the engine's signature.
pub fn signature() -> String {
    combined(PROBES.iter().map(Probe::hash))
}

/// What a cluster's worker must have to play these sides as this machine would: a word for each probe.
pub fn needs(sides: &[Player]) -> Vec<String> {
    probes_of(sides).map(Probe::word).chain(table_sets_of(sides).map(word_of_tables)).collect()
}

/// What a worker answers: the signature, and then the word of every probe and of all tables that it can build.
#[cfg(feature = "python")]
pub fn of_worker() -> String {
    let words = PROBES.iter().map(Probe::word).chain(SETS.iter().map(word_of_tables));
    [signature()].into_iter().chain(words).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn probes(text: &str) -> Vec<String> {
        let side = [crate::player::named(text).unwrap()];
        probes_of(&side).map(|probe| probe.exercise.player.spec.to_string()).collect()
    }

    #[test]
    fn a_player_depends_only_on_its_own_search_and_sort_of_budget() {
        assert_eq!(probes("alphabeta:depth=2"), ["hybrid:depth=2", "hybrid:depth=4"]);
        assert_eq!(probes("minimax:time=1ms,weights=untuned"), ["hybrid:nodes=2000", "minimax:depth=3"]);
        assert_eq!(probes("fast"), ["expectimax:depth=3", "expectimax:nodes=3000", "expectimax:nodes=40000"]);
        for kind in Kind::ALL.into_iter().filter(|&kind| kind != Kind::Perfect) {
            assert!(!probes(kind.name()).is_empty(), "{kind}");
        }
    }
}
