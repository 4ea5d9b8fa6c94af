//! The expression graph: what a function computes, as arithmetic on the cells and the parameters.
//!
//! Every value is an `f64`. A *condition* is a node whose value is exactly 0 or 1, so it also serves as a number.
//! Operands come before their users, so one pass in order of [`NodeId`] evaluates a graph. No operation traps: a node
//! may be NaN or infinite where a [`Node::Select`] drops it or a fault is reported.

mod facts;
mod node;
mod simplify;
mod solver;

use std::collections::HashMap;

use base::rules::Size;
pub(crate) use facts::FIRST_UNKNOWN;
pub use facts::{Facts, LARGEST_PARAMETER};
pub use node::{Binary, Node, NodeId, Unary};

/// Builds and holds nodes. Equal nodes are one node, and what is known in advance is folded.
///
/// ```
/// use tune2048_compiler::graph::{Binary, Graph};
///
/// let mut graph = Graph::new();
/// let corner = graph.cell(0);
/// let weight = graph.parameter(0);
/// let value = graph.binary(Binary::Mul, weight, corner);
/// assert_eq!(graph.evaluate(&[8; 16], &[0.5])[value.index()], 4.0);
/// ```
#[derive(Clone, Debug)]
pub struct Graph {
    nodes: Vec<Node>,
    facts: Vec<Facts>,
    ids: HashMap<Node, NodeId>,
    size: Size,
}

impl Default for Graph {
    fn default() -> Self {
        Self::new()
    }
}

impl Graph {
    pub fn new() -> Self {
        Self::of_size(Size::USUAL)
    }

    pub fn of_size(size: Size) -> Self {
        let mut graph = Self { nodes: Vec::new(), facts: Vec::new(), ids: HashMap::new(), size };
        // These two become `NodeId::ZERO` and `NodeId::ONE`.
        graph.number(0.0);
        graph.number(1.0);
        graph
    }

    /// Of its board.
    pub fn size(&self) -> Size {
        self.size
    }

    /// All nodes, operands first. [`NodeId::index`] is a position in this slice.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        self.ids_from(0)
    }

    pub(crate) fn ids_from(&self, first: usize) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        (first..self.nodes.len()).map(NodeId::at)
    }

    pub fn node(&self, id: NodeId) -> Node {
        self.nodes[id.index()]
    }

    pub fn facts(&self, id: NodeId) -> Facts {
        self.facts[id.index()]
    }

    /// The node's value, if it is a plain number.
    pub fn constant(&self, id: NodeId) -> Option<f64> {
        match self.node(id) {
            Node::Number(value) => Some(value),
            _ => None,
        }
    }

    pub fn number(&mut self, value: f64) -> NodeId {
        // Adding zero turns -0.0 into 0.0, so that there is one zero.
        self.intern(Node::Number(value + 0.0))
    }

    /// The tile at `4 * row + column`, or at the number that `sizes.rs` gives to a fifth row or column.
    pub fn cell(&mut self, cell: u8) -> NodeId {
        assert!(usize::from(cell) < Size::MOST_CELLS, "no board has this cell");
        self.intern(Node::Cell(cell))
    }

    pub fn parameter(&mut self, parameter: u32) -> NodeId {
        self.intern(Node::Parameter(parameter))
    }

    /// Forgets all but the first nodes.
    pub(crate) fn truncate(&mut self, count: usize) {
        self.nodes.truncate(count);
        self.facts.truncate(count);
        self.ids.retain(|_, id| id.index() < count);
    }

    /// Adds a node as it is, unless it is there already or can have only one value.
    fn intern(&mut self, node: Node) -> NodeId {
        if let Some(&id) = self.ids.get(&node) {
            return id;
        }
        let facts = Facts::of(node, &self.facts, self.size);
        if let Some(value) = facts.only_value().filter(|_| !matches!(node, Node::Number(_))) {
            return self.number(value);
        }
        let id = NodeId::at(self.nodes.len());
        self.nodes.push(node);
        self.facts.push(facts);
        self.ids.insert(node, id);
        id
    }

    /// The value of every node, by [`NodeId::index`]. This is the reference for faster ways to run a graph.
    ///
    /// `tiles` are tile values, by the numbers of their cells, with 0 for an empty cell.
    pub fn evaluate(&self, tiles: &[u32], parameters: &[f64]) -> Vec<f64> {
        let mut values: Vec<f64> = Vec::with_capacity(self.nodes.len());
        for &node in &self.nodes {
            let value = match node {
                Node::Cell(cell) => f64::from(tiles[usize::from(cell)]),
                Node::Parameter(FIRST_UNKNOWN..) => 0.0,
                Node::Parameter(parameter) => parameters[parameter as usize],
                _ => node.apply(|operand| values[operand.index()]),
            };
            values.push(value);
        }
        values
    }

    /// The nodes that `roots` need, themselves included, operands first.
    pub fn needed_by(&self, roots: impl IntoIterator<Item = NodeId>) -> Vec<NodeId> {
        let mut needed = vec![false; self.nodes.len()];
        let mut pending: Vec<NodeId> = roots.into_iter().collect();
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut needed[id.index()], true) {
                pending.extend(self.node(id).operands());
            }
        }
        self.ids().filter(|id| needed[id.index()]).collect()
    }

    /// The parameters that `roots` depend on.
    pub fn parameters_of(&self, roots: impl IntoIterator<Item = NodeId>) -> Vec<u32> {
        let parameter = |id| match self.node(id) {
            Node::Parameter(parameter) => Some(parameter),
            _ => None,
        };
        self.needed_by(roots).into_iter().filter_map(parameter).collect()
    }

    /// A graph of only what `roots` need, with its parameters numbered anew. The roots are updated to match.
    pub fn pruned(&self, roots: &mut [&mut NodeId], renumber: impl Fn(u32) -> u32) -> Graph {
        let mut pruned = Graph::of_size(self.size);
        let mut moved = vec![NodeId::ZERO; self.nodes.len()];
        for id in self.needed_by(roots.iter().map(|root| **root)) {
            let to = |operand: NodeId| moved[operand.index()];
            let node = match self.node(id) {
                Node::Parameter(parameter) => Node::Parameter(renumber(parameter)),
                Node::Unary(op, a) => Node::Unary(op, to(a)),
                Node::Binary(op, a, b) => Node::Binary(op, to(a), to(b)),
                Node::Select(condition, a, b) => Node::Select(to(condition), to(a), to(b)),
                leaf => leaf,
            };
            moved[id.index()] = pruned.intern(node);
        }
        for root in roots {
            **root = moved[root.index()];
        }
        pruned
    }
}
