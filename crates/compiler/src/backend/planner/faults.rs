//! Makes faults show in the value, and spares the search those that only odd parameters can cause.

use super::Planner;
use crate::backend::mixture::Mixture;
use crate::graph::{Binary, Node, NodeId};

/// Which faults a plan looks for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Faults {
    All,
    /// Not those, such as an overflow of `tile ** POWER`, that a candidate can rule out for all boards beforehand.
    OfBoards,
}

/// How far the search for a part that can be ruled out goes into a fault's condition.
const DEEPEST: u32 = 6;

impl Planner {
    /// The mixture's value, plus infinity where there is a fault.
    pub(super) fn spoiled_by_faults(&mut self, mixture: &Mixture, faults: Faults) -> NodeId {
        let mut any = NodeId::ZERO;
        for &fault in &mixture.faults {
            match self.causes(fault, DEEPEST).filter(|_| faults == Faults::OfBoards) {
                Some(causes) => self.ruled_out.extend(causes),
                None => any = self.analysis.graph.or(any, fault),
            }
        }
        self.ruled_out.sort();
        self.ruled_out.dedup();
        let graph = &mut self.analysis.graph;
        let infinity = graph.number(f64::INFINITY);
        let spoiler = graph.select(any, infinity, NodeId::ZERO);
        graph.binary(Binary::Add, mixture.value, spoiler)
    }

    /// Conditions on the parameters and at most one key each, of which one must hold for `condition` to hold.
    fn causes(&mut self, condition: NodeId, depth: u32) -> Option<Vec<NodeId>> {
        let info = self.info(condition);
        if !info.facts.uses_parameters || depth == 0 {
            return None;
        }
        if info.is_constant() || info.key.is_some_and(|key| !self.info(key).facts.uses_parameters) {
            return Some(vec![condition]);
        }
        match self.analysis.graph.node(condition) {
            // The later operand is the fault itself, and the earlier one the path that leads to it.
            Node::Binary(Binary::And, a, b) => self.causes(b, depth - 1).or_else(|| self.causes(a, depth - 1)),
            Node::Binary(Binary::Or, a, b) => Some([self.causes(a, depth - 1)?, self.causes(b, depth - 1)?].concat()),
            _ => None,
        }
    }
}
