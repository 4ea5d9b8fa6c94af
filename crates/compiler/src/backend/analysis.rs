//! What the planner knows of each node, on boards of nibbles.

use base::rules::Size;
use engine::game::tile_value;

use super::window::Window;
use crate::graph::{Binary, Facts, Graph, Node, NodeId, Unary};

/// A board of nibbles has this many ranks.
pub const RANKS: usize = 16;
/// A key has at most this many values.
pub const KEYS: usize = 256;

/// Sums of whole numbers up to this size are exact in any order, and fit into a field.
const LARGEST_EXACT: f64 = (1u64 << 44) as f64;
/// What a call of `libm` costs, counted in simple steps.
const CALL_COST: u32 = 20;

#[derive(Clone, Copy)]
pub struct Info {
    pub facts: Facts,
    /// If the node is the largest tile among some cells, or one cell: those cells.
    pub largest_of: Option<u16>,
    /// A node with few values, through which alone this one depends on the board. It may be this node.
    pub key: Option<NodeId>,
    /// Roughly the steps that it takes to work the node out from its key.
    pub cost_from_key: u32,
    /// The same from functions of single cells.
    pub cost_from_cells: u32,
    pub users: u32,
    /// Its last bit may decide a comparison, so it must be rounded just as Python rounds it.
    pub is_strict: bool,
}

impl Info {
    pub fn is_constant(self) -> bool {
        self.facts.cells == 0
    }

    pub fn is_of_one_cell(self) -> bool {
        self.facts.cells.is_power_of_two()
    }

    pub fn window(self) -> Option<Window> {
        Window::around(self.facts.cells as u16)
    }

    pub fn is_of_one_line(self) -> bool {
        self.window().is_some_and(Window::is_line)
    }

    /// Whether it needs more than one line.
    pub fn is_wide(self) -> bool {
        !self.is_constant() && !self.is_of_one_line()
    }

    pub fn is_exact(self) -> bool {
        let Facts { whole, may_be_nan, low, high, .. } = self.facts;
        whole && !may_be_nan && -LARGEST_EXACT <= low && high <= LARGEST_EXACT
    }
}

/// A graph that may still grow, with what is known of its nodes.
pub struct Analysis {
    pub graph: Graph,
    infos: Vec<Info>,
    facts: Vec<Facts>,
    /// The values of each node whose key is a tile and that needs no parameter.
    by_rank: Vec<Option<[f64; RANKS]>>,
}

impl Analysis {
    pub fn new(graph: Graph) -> Self {
        let mut analysis = Self { graph, infos: Vec::new(), facts: Vec::new(), by_rank: Vec::new() };
        analysis.catch_up();
        analysis
    }

    /// Finds out how the nodes that `root` needs are used.
    pub fn trace_uses(&mut self, root: NodeId) {
        self.catch_up();
        for id in self.graph.needed_by([root]).into_iter().rev() {
            let node = self.graph.node(id);
            let is_strict = self.infos[id.index()].is_strict;
            for (place, operand) in node.operands().enumerate() {
                let info = &mut self.infos[operand.index()];
                info.users += 1;
                info.is_strict |= is_strict || !forgives_rounding(node, place);
            }
        }
    }

    pub fn info(&mut self, id: NodeId) -> Info {
        self.catch_up();
        self.infos[id.index()]
    }

    fn catch_up(&mut self) {
        for id in self.graph.ids_from(self.infos.len()) {
            let mut info = self.inspect(id);
            let by_rank = self.values_by_rank(id, info);
            if let Some(values) = &by_rank {
                info.facts = narrowed(info.facts, values);
            }
            self.by_rank.push(by_rank);
            self.facts.push(info.facts);
            self.infos.push(info);
        }
    }

    fn inspect(&self, id: NodeId) -> Info {
        let node = self.graph.node(id);
        let of = |id: NodeId| self.infos[id.index()];
        let largest_of = match node {
            Node::Cell(cell) => Some(1 << cell),
            Node::Binary(Binary::Max, a, b) => of(a).largest_of.zip(of(b).largest_of).map(|(a, b)| a | b),
            _ => None,
        };
        let facts = Facts::of(node, &self.facts, Size::USUAL);
        let mut info =
            Info { facts, largest_of, key: None, cost_from_key: 0, cost_from_cells: 0, users: 0, is_strict: false };
        if info.is_constant() {
            return info;
        }

        let operands = || node.operands().map(of).filter(|operand| !operand.is_constant());
        let cost = |of: fn(Info) -> u32| operands().map(of).fold(own_cost(node), u32::saturating_add);
        let shared_key = operands().map(|operand| operand.key).reduce(|a, b| a.filter(|_| a == b)).flatten();
        if shared_key.is_some() {
            info.key = shared_key;
            info.cost_from_key = cost(|operand| operand.cost_from_key);
        } else if largest_of.is_some() || (info.is_exact() && facts.high - facts.low < KEYS as f64) {
            info.key = Some(id);
        }
        info.cost_from_cells = if info.is_of_one_cell() { 1 } else { cost(|operand| operand.cost_from_cells) };
        info
    }

    fn values_by_rank(&self, id: NodeId, info: Info) -> Option<[f64; RANKS]> {
        if info.largest_of.is_some() {
            return Some(std::array::from_fn(|rank| tile_value(rank as u8).into()));
        }
        let node = self.graph.node(id);
        let is_known =
            |operand: NodeId| self.graph.constant(operand).is_some() || self.by_rank[operand.index()].is_some();
        if info.key.is_none_or(|key| key == id) || !node.operands().all(is_known) {
            return None;
        }
        let at = |operand: NodeId, rank: usize| match &self.by_rank[operand.index()] {
            Some(values) => values[rank],
            None => self.graph.constant(operand).expect("an operand without values is a number"),
        };
        Some(std::array::from_fn(|rank| node.apply(|operand| at(operand, rank))))
    }
}

/// Knowing every value shows what ranges cannot, such as that the `log2` of a tile is whole.
fn narrowed(facts: Facts, values: &[f64]) -> Facts {
    if values.iter().any(|value| value.is_nan()) {
        return facts;
    }
    Facts {
        low: values.iter().copied().fold(f64::INFINITY, f64::min),
        high: values.iter().copied().fold(f64::NEG_INFINITY, f64::max),
        may_be_nan: false,
        whole: values.iter().all(|value| *value == value.trunc()),
        ..facts
    }
}

/// Whether a rounding error in the operand at this place stays a rounding error in the node.
fn forgives_rounding(node: Node, place: usize) -> bool {
    match node {
        Node::Unary(Unary::Neg | Unary::Abs, _) => true,
        Node::Binary(Binary::Add | Binary::Sub | Binary::Mul | Binary::Min | Binary::Max, ..) => true,
        Node::Binary(Binary::Div, ..) => place == 0,
        Node::Select(..) => place > 0,
        _ => false,
    }
}

fn own_cost(node: Node) -> u32 {
    use Unary::{Atan, Exp, Ln, Log1p, Log2, Log10, Tanh};
    match node {
        Node::Unary(Exp | Ln | Log2 | Log10 | Log1p | Tanh | Atan, _) => CALL_COST,
        Node::Binary(Binary::FloorDiv | Binary::Mod | Binary::Pow | Binary::BitAnd, ..) => CALL_COST,
        _ => 1,
    }
}
