//! Tells whether a run's games would still be played as they were.

use base::seed::mix;
use players::discovered::DiscoveredTerm;
use players::{BuiltIn, Evaluator, NetworkFile, Player};

use crate::arena::probes;
use crate::experiment::Experiment;
use crate::player::{self, command_files};

/// That of the engine, and after a `+` that of the files of which the run keeps no copy.
pub(super) fn of(experiment: &Experiment) -> String {
    let start = experiment.player_of(&experiment.start());
    let mut sides = vec![start.clone()];
    sides.extend(experiment.rungs().iter().map(|rung| rung.applied_to(start.clone())));
    if let Player::BuiltIn(start) = &start {
        // What the run is yet to gain counts from its beginning.
        let network = || BuiltIn { evaluator: Evaluator::Network(NetworkFile::default()), ..start.clone() };
        let any_term = || start.with_terms(&Vec::from_iter(DiscoveredTerm::plain_ones().next()));
        let later = experiment.recipe().map(|_| network()).or(experiment.discovers().then(any_term));
        sides.extend(later.map(Player::BuiltIn));
    }
    match (&start, player::hash_of_other_files(&start)) {
        (Player::Command(_), Some(hash)) => format!("{:08x}", mix(hash, 0) >> 32),
        (_, Some(hash)) => format!("{}+{:08x}", probes::fingerprint(&sides), hash >> 32),
        (_, None) => probes::fingerprint(&sides),
    }
}

/// Says why the games that a run has played no longer count, if so.
pub(super) fn change(experiment: &Experiment, old: &str, new: &str) -> Option<String> {
    match &experiment.player {
        _ if old == new => None,
        _ if old.is_empty() => Some("the run has no record of how its games were played".to_owned()),
        Player::Command(command) => {
            let files = command_files::files(&command.line);
            let names: Vec<_> = files.iter().filter_map(|file| Some(file.file_name()?.to_string_lossy())).collect();
            let edited = if names.is_empty() { "a file is gone".to_owned() } else { names.join(" or ") };
            Some(format!("the program has changed ({edited})"))
        }
        _ if old.split('+').next() == new.split('+').next() => {
            Some("the Python file no longer plays as it did (a file that it imports may have been edited)".to_owned())
        }
        _ => Some(format!("the engine has changed from {old} to {new}")),
    }
}
