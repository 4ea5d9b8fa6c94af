//! What a learner, or a player under a time budget, needs of the machine: a clock and threads.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

pub trait Host: Send + Sync {
    /// The time since any fixed moment. It never goes back.
    fn now(&self) -> Duration;

    /// How many threads may share a move.
    fn threads(&self) -> usize;

    /// Runs `work` at once with each number below [`Host::threads`], and waits for all.
    fn on_threads(&self, work: &(dyn Fn(usize) + Sync));
}

/// For tests and traces: one thread, and a clock that moves on by ten microseconds whenever it is read.
#[derive(Default)]
pub struct FakeHost(AtomicU64);

impl FakeHost {
    pub fn shared() -> Arc<dyn Host> {
        Arc::new(Self::default())
    }
}

impl Host for FakeHost {
    fn now(&self) -> Duration {
        Duration::from_micros(self.0.fetch_add(10, Ordering::Relaxed))
    }

    fn threads(&self) -> usize {
        1
    }

    fn on_threads(&self, work: &(dyn Fn(usize) + Sync)) {
        work(0);
    }
}

/// The time that one move has.
#[derive(Clone, Copy)]
pub(crate) struct Timer<'a> {
    host: &'a dyn Host,
    start: Duration,
    allowed: Duration,
}

impl<'a> Timer<'a> {
    pub fn start(host: &'a dyn Host, allowed: Duration) -> Self {
        Self { host, start: host.now(), allowed }
    }

    pub fn elapsed(self) -> Duration {
        self.host.now() - self.start
    }

    pub fn is_over(self) -> bool {
        self.elapsed() >= self.allowed
    }

    pub fn share_used(self) -> f64 {
        self.elapsed().div_duration_f64(self.allowed)
    }

    /// How often the work that began at `began`, and has just ended, would fit into the time that is left.
    pub fn repeats_left(self, began: Duration) -> f64 {
        let elapsed = self.elapsed();
        self.allowed.saturating_sub(elapsed).div_duration_f64(elapsed - began)
    }
}

/// Each thread's result. Only a timed move is shared, so that the moves under other budgets never vary.
pub(crate) fn share_move<R: Send + Sync>(timer: Option<Timer>, work: impl Fn(usize) -> R + Sync) -> Vec<R> {
    let Some(Timer { host, .. }) = timer else { return vec![work(0)] };
    let results: Vec<OnceLock<R>> = (0..host.threads()).map(|_| OnceLock::new()).collect();
    host.on_threads(&|thread| {
        results[thread].get_or_init(|| work(thread));
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}
