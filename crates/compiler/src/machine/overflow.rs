//! numpy's ints wrap at 64 bits, and ours cannot. Code that gets there on ordinary boards is left to Python.

use super::value::{Kind, Num};
use super::{Machine, Step};
use crate::graph::{NodeId, Unary};
use crate::{tiles_of, trial_boards};

const LARGEST_INT64: f64 = i64::MAX as f64;

impl Machine<'_> {
    pub(super) fn watch_for_overflow(&mut self, result: Num) -> Step<()> {
        let facts = self.graph.facts(result.node);
        if !result.numpy || result.kind != Kind::Int || facts.high.max(-facts.low) < LARGEST_INT64 {
            return Ok(());
        }
        let size = self.graph.unary(Unary::Abs, result.node);
        let largest = self.graph.number(LARGEST_INT64);
        let fits = self.graph.less(size, largest);
        let overflows = self.graph.not(fits);
        let here = self.all_of_path(0);
        match self.graph.and(here, overflows) {
            NodeId::ONE => self.refuse_overflow(),
            condition => {
                self.overflows.push((self.at, condition));
                Ok(())
            }
        }
    }

    /// Nearly any product could overflow with tiles of 65536, so only the trial boards count.
    pub(super) fn refuse_likely_overflow(&mut self) -> Step<()> {
        let overflows = std::mem::take(&mut self.overflows);
        if overflows.is_empty() {
            return Ok(());
        }
        let constants: Vec<f64> = self.script.constants().iter().map(|constant| constant.value).collect();
        for board in trial_boards(self.script.size) {
            let values = self.graph.evaluate(&tiles_of(board), &constants);
            if let Some(&(at, _)) = overflows.iter().find(|(_, condition)| values[condition.index()] != 0.0) {
                self.at = at;
                return self.refuse_overflow();
            }
        }
        Ok(())
    }

    fn refuse_overflow(&mut self) -> Step<()> {
        self.leave_to_numpy("an int beyond 2**63, where numpy wraps around,", "use `.astype(float)` first")
    }
}
