//! Reads from a graph what each constant does to the value.

use crate::Constant;
use crate::graph::{Binary, Graph, Node, NodeId, Unary};
use crate::ranges::{self, Usage};

/// The ways in which a node reaches the value.
#[derive(Clone, Copy, Default, PartialEq)]
struct Reach {
    as_number: bool,
    as_exponent: bool,
    /// Or under a root or a logarithm.
    as_divisor: bool,
    by_order: bool,
    by_equality: bool,
}

const NOWHERE: Reach =
    Reach { as_number: false, as_exponent: false, as_divisor: false, by_order: false, by_equality: false };
const NUMBER: Reach = Reach { as_number: true, ..NOWHERE };
const EXPONENT: Reach = Reach { as_exponent: true, ..NOWHERE };
const DIVISOR: Reach = Reach { as_divisor: true, ..NOWHERE };
const ORDER: Reach = Reach { by_order: true, ..NOWHERE };
const EQUALITY: Reach = Reach { by_equality: true, ..NOWHERE };

/// The size taken for an exponent that is tuned, and so has no known bound.
const TUNED_EXPONENT: f64 = 4.0;

impl Reach {
    fn add(&mut self, other: Self) {
        self.as_number |= other.as_number;
        self.as_exponent |= other.as_exponent;
        self.as_divisor |= other.as_divisor;
        self.by_order |= other.by_order;
        self.by_equality |= other.by_equality;
    }
}

/// One for each constant. Parameter `i` of the graph is constant `i`; one that is not in it counts as unused.
pub(crate) fn in_graph(graph: &Graph, values: &[NodeId], constants: &[Constant]) -> Vec<Usage> {
    let live = graph.needed_by(values.iter().copied());
    let reach = reach(graph, &live, values);
    let mut nodes = vec![None; constants.len()];
    for &id in &live {
        if let Node::Parameter(constant) = graph.node(id) {
            nodes[constant as usize] = Some(id);
        }
    }

    let mut usages = Vec::new();
    for table in ranges::tables(constants) {
        let mut together = NOWHERE;
        nodes[table.clone()].iter().flatten().for_each(|id| together.add(reach[id.index()]));
        for constant in table.clone() {
            usages.push(match nodes[constant] {
                None => Usage::Unused,
                Some(_) if together == EQUALITY => Usage::Held("is only tested for equality".to_owned()),
                Some(id) if reach[id.index()].as_exponent => {
                    Usage::Exponent { whole: constants[constant].is_int && raises_a_negative(graph, &live, id) }
                }
                Some(id) if !reach[id.index()].as_number && table.len() == 1 => {
                    Usage::of_a_threshold(&constants[constant])
                }
                Some(_) if table.len() >= ranges::SMALLEST_MATRIX => Usage::Weight,
                Some(id) => match degree(graph, &live, id) {
                    degree if degree > 2.0 => Usage::Base { degree },
                    _ if reach[id.index()].as_divisor => Usage::Divisor,
                    _ => Usage::Weight,
                },
            });
        }
    }
    usages
}

fn reach(graph: &Graph, live: &[NodeId], values: &[NodeId]) -> Vec<Reach> {
    let mut reach = vec![NOWHERE; graph.nodes().len()];
    values.iter().for_each(|value| reach[value.index()] = NUMBER);
    for &id in live.iter().rev() {
        let node = graph.node(id);
        for (place, operand) in node.operands().enumerate() {
            let way = match (node, place) {
                (Node::Binary(Binary::Less | Binary::LessEqual, ..), _) => ORDER,
                (Node::Binary(Binary::Equal, ..), _) => EQUALITY,
                (Node::Binary(Binary::Pow, ..), 1) | (Node::Unary(Unary::Exp, _), _) => EXPONENT,
                _ => reach[id.index()],
            };
            reach[operand.index()].add(way);
            let needs_a_sign = matches!(
                (node, place),
                (Node::Binary(Binary::Div | Binary::FloorDiv | Binary::Mod, ..), 1)
                    | (Node::Binary(Binary::Pow, ..), 0)
                    | (Node::Unary(Unary::Sqrt | Unary::Ln | Unary::Log2 | Unary::Log10 | Unary::Log1p, _), _)
            );
            if needs_a_sign && way.as_number {
                reach[operand.index()].add(DIVISOR);
            }
        }
    }
    reach
}

/// Whether the parameter is the exponent of something that may be negative, other than a parameter.
fn raises_a_negative(graph: &Graph, live: &[NodeId], parameter: NodeId) -> bool {
    live.iter().any(|&id| match graph.node(id) {
        Node::Binary(Binary::Pow, base, exponent) if exponent == parameter => {
            let facts = graph.facts(base);
            facts.low < 0.0 && (facts.cells != 0 || !facts.uses_parameters)
        }
        _ => false,
    })
}

/// The highest power to which the parameter is raised, by `**` or by a loop of products.
fn degree(graph: &Graph, live: &[NodeId], parameter: NodeId) -> f64 {
    let mut degrees = vec![0.0_f64; graph.nodes().len()];
    degrees[parameter.index()] = 1.0;
    for &id in live.iter().filter(|&&id| id != parameter && !graph.facts(id).is_condition()) {
        let of = |operand: NodeId| degrees[operand.index()];
        degrees[id.index()] = match graph.node(id) {
            Node::Binary(Binary::Mul | Binary::Div, a, b) => of(a) + of(b),
            // A weight inside a power of tiles is still a weight.
            Node::Binary(Binary::Pow, base, exponent) if of(base) > 0.0 && graph.facts(base).cells == 0 => {
                let facts = graph.facts(exponent);
                let known = facts.is_finite() && !facts.uses_parameters;
                of(base) * if known { facts.high.max(-facts.low) } else { TUNED_EXPONENT }
            }
            node => node.operands().map(of).fold(0.0, f64::max),
        };
    }
    degrees.into_iter().fold(0.0, f64::max)
}
