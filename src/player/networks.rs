//! The networks that are loaded. All threads and players of a process share one copy of each.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use base::error::Result;
use engine::network::Network;
use players::NetworkFile;

use super::network_file;

/// So many stay loaded while no player has them.
const KEPT: usize = 4;

/// Each with its checksum, the one that was used last at the back.
static LOADED: Mutex<VecDeque<(u32, Arc<Network>)>> = Mutex::new(VecDeque::new());

pub fn load(named: &NetworkFile) -> Result<Arc<Network>> {
    // The lock is held while the file is read, so that other threads wait for this copy.
    let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
    let place = loaded.iter().position(|(checksum, _)| *checksum == named.checksum);
    let network = match place.and_then(|place| loaded.remove(place)) {
        Some((_, network)) => network,
        None => {
            drop_idle(&mut loaded, KEPT - 1);
            Arc::new(network_file::read(named, None)?)
        }
    };
    loaded.push_back((named.checksum, network.clone()));
    Ok(network)
}

/// Loads it, and has a warning if it is the start of a run that was stopped before its first check.
pub fn check(named: &NetworkFile) -> Result<Option<String>> {
    let fix = "A run has no other champion until its first check: go on with the same `tune` command";
    Ok(load(named)?.is_blank().then(|| format!("{} has learned nothing. {fix}", named.file)))
}

/// Frees the memory of those that no player has.
pub fn unload() {
    drop_idle(&mut LOADED.lock().unwrap_or_else(PoisonError::into_inner), 0);
}

fn drop_idle(loaded: &mut VecDeque<(u32, Arc<Network>)>, kept: usize) {
    while loaded.len() > kept
        && let Some(oldest) = loaded.iter().position(|(_, network)| Arc::strong_count(network) == 1)
    {
        loaded.remove(oldest);
    }
}
