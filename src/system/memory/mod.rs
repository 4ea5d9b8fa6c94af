//! The memory that this machine has to spare.

mod cgroups;

use std::path::Path;

use base::error::{Error, Result};
use sysinfo::System;

/// In bytes. It heeds the limit of a container or a job. Where the system does not tell, there is no limit.
pub fn available() -> u64 {
    let mut system = System::new();
    system.refresh_memory();
    let free = Some(system.available_memory()).filter(|&bytes| bytes > 0).unwrap_or(u64::MAX);
    cgroups::room(Path::new("/")).map_or(free, |room| free.min(room))
}

pub fn check(needed: u64, by: &str) -> Result<()> {
    check_against(available(), needed, by)
}

pub fn check_against(available: u64, needed: u64, by: &str) -> Result<()> {
    if needed <= available {
        return Ok(());
    }
    let message = format!("{by} needs {} of memory, and {} is free", size(needed), size(available));
    Err(Error::input(message).help("close other programs, or use a network with fewer stages or smaller tuples"))
}

pub fn size(bytes: u64) -> String {
    match bytes as f64 / 1e6 {
        megabytes @ ..1000.0 => format!("{} MB", base::units::significant(megabytes, 2)),
        megabytes => format!("{:.1} GB", megabytes / 1e3),
    }
}
