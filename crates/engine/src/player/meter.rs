//! Counts nodes, and ends a search when its budget is spent.

use crate::cancel::Cancel;
use crate::host::Timer;

/// Nodes between two looks at the clock: some microseconds.
const CHECK_EVERY: u64 = 4096;

pub struct Meter<'a> {
    pub nodes: u64,
    next_check: u64,
    pub node_limit: u64,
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

    /// Counts nodes that are about to be tried together. If they are more than is left, the search stops instead.
    #[inline(always)]
    pub fn can_spend(&mut self, nodes: u64) -> bool {
        if self.nodes + nodes <= self.node_limit {
            self.nodes += nodes;
        } else {
            (self.stopped, self.next_check) = (true, 0);
        }
        !self.stopped
    }

    pub fn is_timed(&self) -> bool {
        self.timer.is_some()
    }

    /// The share of the time that has passed, or of the nodes that were left after the first `lost`.
    pub fn share_used(&self, lost: u64) -> f64 {
        let of_nodes = || (self.nodes - lost) as f64 / self.node_limit.saturating_sub(lost) as f64;
        self.timer.map_or_else(of_nodes, |timer| timer.share_used())
    }

    /// Lets the search go on, even if it has stopped, until it has tried this many nodes in all.
    pub fn set_node_limit(&mut self, node_limit: u64) {
        *self = Self { nodes: self.nodes, ..Self::new(node_limit, self.timer, self.cancel) };
    }
}
