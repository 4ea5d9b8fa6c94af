//! Proves that a condition cannot hold, which drops a fault or ends a `while`.
//!
//! A test that looks at tiles or parameters directly is an *atom*. The solver tries every way for the atoms to come
//! out, as if they were unrelated. It may therefore miss a proof, but never gives a wrong one.

use std::collections::BTreeSet;

use super::{Graph, NodeId};

const MOST_ATOMS: usize = 7;
const MOST_NODES: usize = 600;
/// Only the latest assumptions are tried: they are the nearest branches.
const MOST_ASSUMPTIONS: usize = 24;

/// The nodes between some conditions and their atoms.
#[derive(Clone, Default)]
struct Cone {
    nodes: BTreeSet<NodeId>,
    atoms: Vec<NodeId>,
}

impl Graph {
    /// Whether `condition` may hold while all of `assumed` do. The effort spent is added to `work`.
    pub(crate) fn may_hold(&self, condition: NodeId, assumed: &[NodeId], work: &mut usize) -> bool {
        let Some(mut cone) = self.extended(Cone::default(), condition, work) else { return true };
        let mut required = vec![condition];
        let cells = self.facts(condition).cells;
        let related = assumed.iter().rev().filter(|&&other| self.facts(other).cells & cells != 0);
        for &assumption in related.take(MOST_ASSUMPTIONS) {
            if let Some(larger) = self.extended(cone.clone(), assumption, work) {
                cone = larger;
                required.push(assumption);
            }
        }

        let nodes: Vec<NodeId> = cone.nodes.into_iter().collect();
        let place = |id: NodeId| nodes.partition_point(|&other| other < id);
        let mut values = vec![0.0; nodes.len()];
        (0..1_u32 << cone.atoms.len()).any(|outcomes| {
            *work += nodes.len();
            for (at, &id) in nodes.iter().enumerate() {
                values[at] = match cone.atoms.iter().position(|&atom| atom == id) {
                    Some(atom) => f64::from(outcomes >> atom & 1),
                    None => self.node(id).apply(|operand| values[place(operand)]),
                };
            }
            required.iter().all(|&id| values[place(id)] != 0.0)
        })
    }

    /// The cone with one more condition in it, unless that is too large to try.
    fn extended(&self, mut cone: Cone, condition: NodeId, work: &mut usize) -> Option<Cone> {
        *work += cone.nodes.len();
        let mut pending = vec![condition];
        while let Some(id) = pending.pop() {
            *work += 1;
            if !cone.nodes.insert(id) {
                continue;
            }
            if self.node(id).operands().all(|operand| self.facts(operand).discrete) {
                pending.extend(self.node(id).operands());
            } else {
                cone.atoms.push(id);
            }
            if cone.atoms.len() > MOST_ATOMS || cone.nodes.len() > MOST_NODES {
                return None;
            }
        }
        Some(cone)
    }
}
