//! Iterative deepening, under a budget of nodes or of time.

use super::root::{Root, RootResult, Wanted};
use super::search::Search;
use crate::heuristic::Kernel;

pub struct Deepening<'a, K: Kernel> {
    pub root: &'a Root<'a, K>,
    pub max_depth: u8,
}

impl<K: Kernel> Deepening<'_, K> {
    /// Asking for all values changes no move of a game under a node budget, neither this one nor a later one.
    #[inline(never)]
    pub fn run(&self, search: &mut Search<K>, wanted: Wanted) -> RootResult<K::Value> {
        let legal = self.root.moves.legal().count();
        if wanted == Wanted::AllValues && (search.meter.is_timed() || legal == 1) {
            let killers = *search.killers;
            let result = self.deepen(search, wanted);
            *search.killers = killers;
            return result;
        }
        if legal < 2 {
            return self.at_depth(search, 1, wanted);
        }
        let result = self.deepen(search, Wanted::BestMove);
        match wanted {
            Wanted::BestMove => result,
            Wanted::AllValues => self.with_all_values(search, result),
        }
    }

    /// Searches one move deeper each time, and keeps the last search that was finished.
    fn deepen(&self, search: &mut Search<K>, wanted: Wanted) -> RootResult<K::Value> {
        let mut result = self.at_depth(search, 1, wanted);
        let mut lost = 0;
        if !search.meter.is_timed() && wanted == Wanted::BestMove && self.root.algorithm.is_narrow(search.scoring) {
            if let Some(deepest) = self.leap(search) {
                return deepest;
            }
            lost = search.meter.nodes;
        }
        let mut spent_before = 1;
        for depth in 2..=self.max_depth {
            let deeper = self.at_depth(search, depth, wanted);
            if search.meter.stopped {
                break;
            }
            result = deeper;
            // A depth that is unlikely to be finished is not begun.
            let spent = search.meter.nodes - lost;
            let growth = (spent as f64 / spent_before as f64 / 2.0).clamp(1.5, 4.0);
            if search.meter.share_used(lost) * growth > 1.0 {
                break;
            }
            spent_before = spent;
        }
        result
    }

    /// Tries the full depth at once, on a quarter of the budget.
    fn leap(&self, search: &mut Search<K>) -> Option<RootResult<K::Value>> {
        let limit = search.meter.node_limit;
        search.meter.set_node_limit(limit / 4);
        let result = self.at_depth(search, self.max_depth, Wanted::BestMove);
        let is_finished = !search.meter.stopped;
        search.meter.set_node_limit(limit);
        is_finished.then_some(result)
    }

    /// Finds the values afterwards, outside the budget, and leaves no trace.
    fn with_all_values(&self, search: &mut Search<K>, chosen: RootResult<K::Value>) -> RootResult<K::Value> {
        let killers = *search.killers;
        let spent = search.meter.nodes;
        search.meter.set_node_limit(u64::MAX);
        let explained = self.at_depth(search, chosen.depth, Wanted::AllValues);
        *search.killers = killers;
        search.meter.nodes = spent;
        RootResult { direction: chosen.direction, ..explained }
    }

    fn at_depth(&self, search: &mut Search<K>, depth: u8, wanted: Wanted) -> RootResult<K::Value> {
        search.kernel.enter(
            #[inline(always)]
            || self.root.search(search, depth, wanted),
        )
    }
}
