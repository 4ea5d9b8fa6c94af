//! Counts nodes, and ends a search when its budget is spent.

use crate::cancel::Cancel;
use crate::host::Timer;

/// Nodes between two looks at the clock: some microseconds.
const CHECK_EVERY: u64 = 4096;

pub struct Meter<'a> {
    pub nodes: u64,
    next_check: u64,
    node_limit: u64,
    timer: Option<&'a Timer<'a>>,
    cancel: &'a Cancel,
    /// Once set, values are meaningless and the search only unwinds.
    pub stopped: bool,
}

impl<'a> Meter<'a> {
    #[inline]
    pub fn new(node_limit: u64, timer: Option<&'a Timer<'a>>, cancel: &'a Cancel) -> Self {
        Self { nodes: 0, next_check: node_limit.min(CHECK_EVERY), node_limit, timer, cancel, stopped: false }
    }

    #[inline(always)]
    pub fn must_stop(&mut self) -> bool {
        self.nodes >= self.next_check && self.check()
    }

    #[cold]
    fn check(&mut self) -> bool {
        let late = self.timer.is_some_and(|timer| timer.is_over());
        self.stopped = self.stopped || late || self.nodes >= self.node_limit || self.cancel.requested();
        self.next_check = if self.stopped { 0 } else { self.node_limit.min(self.nodes + CHECK_EVERY) };
        self.stopped
    }

    /// Lets the search go on, even if it has stopped, until it has tried this many nodes in all.
    pub fn set_node_limit(&mut self, node_limit: u64) {
        *self = Self { nodes: self.nodes, ..Self::new(node_limit, self.timer, self.cancel) };
    }
}
