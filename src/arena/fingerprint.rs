//! Tells whether a run's games would still be played as they were.
//!
//! Each part of the bench's workload is a *probe*. A fingerprint is made of the probes that a player depends on, so a
//! new player, a new term or a change to another search spoils neither a run's evidence nor a cluster.

use std::sync::{LazyLock, OnceLock};

use base::seed::mix;
use engine::heuristic::parameters::MARGIN;
use engine::player::settings::AFTER_SPAWN;
use engine::player::{Budget, Kind, PlayerSpec};

use super::Contestant;
use super::bench::{self, Work};
use crate::agent::Agent;
use crate::experiment::{Experiment, Subject};
use crate::{discovery, heuristic};

/// The first release had one hash for everything. It stands for any set of probes that still play as they did then.
const FIRST_RELEASE: &str = "1511cdab";

/// What the workload's parts gave in that release.
const FIRST_HASHES: [u32; 13] = [
    0xeed4a010, // alphabeta:depth=2
    0x3ed087dd, // alphabeta:depth=4
    0x0a90adf0, // alphabeta:nodes=2000
    0x9ec0201d, // minimax:depth=3
    0x6c1bdf6c, // worst-tile:depth=5
    0xd04b6e21, // expectiminimax:depth=4
    0xfd91c603, // expectimax:depth=3
    0x16a7e13b, // expectimax:nodes=100000
    0x0b9a371f, // greedy
    0xe40375b4, // montecarlo:playouts=400
    0x6785006e, // uct:playouts=400
    0xd6734425, // random
    0x92139889, // expectimax:nodes=40000
];

/// A worker that does not say this would ignore the form of a heuristic's grid, and guess its own.
const HEEDS_THE_GRID: &str = "grid";

struct Probe {
    work: Work,
    first_hash: Option<u32>,
    hash: OnceLock<u32>,
}

static PROBES: LazyLock<Vec<Probe>> = LazyLock::new(|| {
    let probe = |(index, work)| Probe { work, first_hash: FIRST_HASHES.get(index).copied(), hash: OnceLock::new() };
    bench::workload().into_iter().chain(bench::later_features()).enumerate().map(probe).collect()
});

impl Probe {
    fn hash(&self) -> u32 {
        *self.hash.get_or_init(|| (self.work.hash() >> 32) as u32)
    }

    fn word(&self) -> String {
        format!("{}#{:08x}", self.work.player, self.hash())
    }

    fn matters_to(&self, player: &PlayerSpec) -> bool {
        let probe = &self.work.player;
        if probe.network.is_some() {
            return player.network.is_some();
        }
        if probe.heuristic.is_some() {
            return player.heuristic.is_some();
        }
        if probe.settings.of(&AFTER_SPAWN) != 0.0 {
            return player.settings.get(AFTER_SPAWN.name).is_some();
        }
        if probe.weights.get(MARGIN.name).is_some() {
            return player.weights.get(MARGIN.name).is_some();
        }
        if !deepens(probe) {
            return probe.kind == player.kind;
        }
        // The searches that have no probe of their own under a node budget deepen as alpha-beta does.
        deepens(player) && (probe.kind == Kind::Expectimax) == (player.kind == Kind::Expectimax)
    }
}

/// Whether the count of nodes can change the player's moves.
fn deepens(player: &PlayerSpec) -> bool {
    player.kind.uses_weights() && matches!(player.budget, Some(Budget::Nodes(_) | Budget::Time(_)))
}

fn probes_of(sides: &[Contestant]) -> impl Iterator<Item = &'static Probe> {
    let matters =
        |probe: &Probe, side: &Contestant| matches!(side, Contestant::BuiltIn(spec) if probe.matters_to(spec));
    PROBES.iter().filter(move |probe| sides.iter().any(|side| matters(probe, side)))
}

/// Eight hex digits that change only when the play of these sides does.
pub fn of(sides: &[Contestant]) -> String {
    combined(probes_of(sides).map(|probe| (probe.hash(), probe.first_hash)).collect())
}

/// What a cluster's worker must have to play these sides as this machine would: a word for each probe.
pub fn needs(sides: &[Contestant]) -> Vec<String> {
    let has_heuristic = sides.iter().any(|side| matches!(side, Contestant::BuiltIn(spec) if spec.heuristic.is_some()));
    probes_of(sides).map(Probe::word).chain(has_heuristic.then(|| HEEDS_THE_GRID.to_owned())).collect()
}

/// What a worker answers: the bench's hash, and then the word of every probe.
#[cfg(feature = "python")]
pub fn of_worker() -> String {
    [bench::engine(), HEEDS_THE_GRID]
        .map(str::to_owned)
        .into_iter()
        .chain(PROBES.iter().map(Probe::word))
        .collect::<Vec<_>>()
        .join(" ")
}

/// From each probe's hash, now and in the first release.
fn combined(hashes: Vec<(u32, Option<u32>)>) -> String {
    if hashes.iter().all(|&(now, first)| Some(now) == first) {
        return FIRST_RELEASE.to_owned();
    }
    format!("{:08x}", hashes.into_iter().fold(0, |hash, (now, _)| mix(hash, now.into())) >> 32)
}

/// That of an outside program is made of its files. What Python runs adds a hash that follows its imports.
pub fn of_run(experiment: &Experiment) -> String {
    let spec = match &experiment.subject {
        Subject::Program(program) => return format!("{:08x}", mix(program.fingerprint(), 0) >> 32),
        Subject::BuiltIn(spec) => spec,
    };
    let start = experiment.start_values();
    let rungs = experiment.rungs().iter().copied().map(Some).chain([None]);
    let mut sides: Vec<_> = rungs.map(|rung| Contestant::of(&experiment.subject, &start, rung)).collect();
    if let (Some(_), [Contestant::BuiltIn(learner)]) = (&experiment.recipe, &mut sides[..]) {
        learner.network.get_or_insert_default();
    }
    if experiment.discover {
        let any_term: Vec<_> = discovery::Term::plain_ones().take(1).collect();
        sides.push(Contestant::BuiltIn(discovery::with_terms(spec, &any_term).into_owned()));
    }
    let engine = of(&sides);
    let of_agent = Agent::of(spec).map(|agent| agent.hash_of_helpers());
    match of_agent.or_else(|| heuristic::hash_of_values_in_python(&spec.with(&start))) {
        Some(hash) => format!("{engine}+{:08x}", hash >> 32),
        None => engine,
    }
}

/// Says why the games that a run has played no longer count, if so.
pub fn change(experiment: &Experiment, old: &str, new: &str) -> Option<String> {
    match &experiment.subject {
        _ if old == new => None,
        Subject::BuiltIn(_) if old.split('+').next() == new.split('+').next() => {
            Some("the Python file no longer plays as it did (a file that it imports may have been edited)".to_owned())
        }
        Subject::BuiltIn(_) => Some(format!("the engine has changed from {old} to {new}")),
        // That release kept no trace of a program's files.
        Subject::Program(_) if old == FIRST_RELEASE => None,
        Subject::Program(program) => {
            let files = program.files();
            let names: Vec<_> = files.iter().filter_map(|file| Some(file.file_name()?.to_string_lossy())).collect();
            let edited = if names.is_empty() { "a file is gone".to_owned() } else { names.join(" or ") };
            Some(format!("the program has changed ({edited})"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::player::Choice;

    fn side(text: &str) -> [Contestant; 1] {
        [Contestant::BuiltIn(Choice::contender(text).unwrap().resolve().unwrap().spec)]
    }

    fn probes(text: &str) -> Vec<String> {
        probes_of(&side(text)).map(|probe| probe.work.player.to_string()).collect()
    }

    #[test]
    fn a_player_depends_only_on_its_own_search_and_sort_of_budget() {
        assert_eq!(probes("alphabeta:depth=2"), ["alphabeta:depth=2", "alphabeta:depth=4"]);
        assert_eq!(probes("minimax:time=1ms"), ["alphabeta:nodes=2000", "minimax:depth=3"]);
        assert_eq!(probes("fast"), ["expectimax:depth=3", "expectimax:nodes=100000", "expectimax:nodes=40000"]);
        for kind in Kind::ALL {
            assert!(!probes(kind.name()).is_empty(), "{kind}");
        }
    }

    #[test]
    fn the_first_releases_hash_holds_until_a_probe_plays_differently() {
        for player in ["alphabeta:depth=2", "expectimax:depth=3", "greedy", "uct"] {
            assert_eq!(of(&side(player)), FIRST_RELEASE, "{player}");
        }
        assert_ne!(combined(vec![(1, Some(1)), (2, Some(3))]), FIRST_RELEASE);
        assert_ne!(combined(vec![(1, None)]), combined(vec![(2, None)]));
    }
}
