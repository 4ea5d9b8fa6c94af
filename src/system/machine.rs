//! This machine's clock and threads, for players under a time budget.

use std::time::Duration;

use engine::host::Host;

use crate::system::clock::Instant;

pub struct Machine {
    started: Instant,
    threads: usize,
}

impl Machine {
    pub fn new(threads: usize) -> Self {
        Self { started: Instant::now(), threads: if cfg!(target_family = "wasm") { 1 } else { threads } }
    }
}

impl Host for Machine {
    fn now(&self) -> Duration {
        self.started.elapsed()
    }

    fn threads(&self) -> usize {
        self.threads
    }

    fn on_threads(&self, work: &(dyn Fn(usize) + Sync)) {
        std::thread::scope(|scope| {
            for thread in 1..self.threads {
                scope.spawn(move || work(thread));
            }
            work(0);
        });
    }
}
