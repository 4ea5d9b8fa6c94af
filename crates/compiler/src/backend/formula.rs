//! Pieces of the expression, cut out to fill tables.

use std::collections::HashMap;

use crate::graph::{Graph, Node, NodeId};

/// Some expressions with a graph of their own.
pub struct Formulas {
    pub graph: Graph,
    pub roots: Vec<NodeId>,
}

impl Formulas {
    pub fn new(graph: &Graph, mut roots: Vec<NodeId>) -> Self {
        let graph = graph.pruned(&mut roots.iter_mut().collect::<Vec<_>>(), |parameter| parameter);
        Self { graph, roots }
    }

    /// The value of each.
    pub fn evaluate(&self, tiles: &[u32; 16], parameters: &[f64]) -> impl Iterator<Item = f64> {
        let values = self.graph.evaluate(tiles, parameters);
        self.roots.iter().map(move |root| values[root.index()])
    }
}

/// Copies an expression into another graph. Where `stand_in` gives a node there, the copy ends with that.
pub fn copy(
    from: &Graph,
    root: NodeId,
    to: &mut Graph,
    stand_in: &mut dyn FnMut(NodeId, &mut Graph) -> Option<NodeId>,
) -> NodeId {
    Copier { from, to, stand_in, copies: HashMap::new() }.copy(root)
}

struct Copier<'a> {
    from: &'a Graph,
    to: &'a mut Graph,
    stand_in: &'a mut dyn FnMut(NodeId, &mut Graph) -> Option<NodeId>,
    copies: HashMap<NodeId, NodeId>,
}

impl Copier<'_> {
    fn copy(&mut self, id: NodeId) -> NodeId {
        if let Some(&copy) = self.copies.get(&id) {
            return copy;
        }
        let copy = (self.stand_in)(id, self.to).unwrap_or_else(|| self.rebuild(self.from.node(id)));
        self.copies.insert(id, copy);
        copy
    }

    fn rebuild(&mut self, node: Node) -> NodeId {
        let operands: Vec<NodeId> = node.operands().map(|operand| self.copy(operand)).collect();
        match node {
            Node::Number(number) => self.to.number(number),
            Node::Cell(cell) => self.to.cell(cell),
            Node::Parameter(parameter) => self.to.parameter(parameter),
            Node::Unary(op, _) => self.to.unary(op, operands[0]),
            Node::Binary(op, ..) => self.to.binary(op, operands[0], operands[1]),
            Node::Select(..) => self.to.select(operands[0], operands[1], operands[2]),
        }
    }
}
