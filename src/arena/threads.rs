//! Built-in players on this machine's cores.

use base::error::Result;

use super::workers::Workers;
use super::{Arena, Batch, Update, seat};

pub struct Threads(Workers);

impl Threads {
    pub fn new(threads: usize) -> Result<Self> {
        Workers::new(threads).map(Self)
    }

    pub fn all_cores() -> usize {
        std::thread::available_parallelism().map_or(1, usize::from)
    }
}

impl Arena for Threads {
    fn play(&mut self, batch: &Batch, report: &mut dyn FnMut(Update) -> bool) -> Result<()> {
        let threads = self.0.threads();
        self.0.run(batch, report, |job| seat::play(batch, threads, &job.cancel, job))
    }
}
