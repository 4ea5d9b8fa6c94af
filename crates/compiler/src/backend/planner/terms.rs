//! Writes a sum as terms, with the parameters drawn out of them where that can be done.

use super::Planner;
use crate::graph::{Binary, Graph, Node, NodeId, Unary};

const ZERO: NodeId = NodeId::ZERO;
const ONE: NodeId = NodeId::ONE;

/// A function of one window that would fall into more terms stays in one piece.
const MOST_TERMS_OF_A_WINDOW: usize = 12;

/// One term of a sum: its three fields, multiplied.
#[derive(Clone, Copy)]
pub struct Product {
    pub number: f64,
    /// It does not depend on the board.
    pub factor: NodeId,
    pub feature: NodeId,
}

impl Product {
    pub fn of(feature: NodeId) -> Self {
        Self { number: 1.0, factor: ONE, feature }
    }
}

impl Planner {
    /// Whether a node is a sum, or a constant multiple of another, and may be rearranged.
    pub(super) fn is_linear(&mut self, id: NodeId) -> bool {
        let info = self.info(id);
        // A function of a tile can be whole by luck, as `log(tile) / log(2)` is, though its pieces are not.
        let is_of_tile = info.key.is_some_and(|key| self.info(key).largest_of.is_some());
        if info.is_strict && (!info.is_exact() || is_of_tile) {
            return false;
        }
        let node = self.analysis.graph.node(id);
        matches!(node, Node::Binary(Binary::Add | Binary::Sub, ..)) || self.as_multiple(Product::of(id)).is_some()
    }

    /// The terms of a linear node.
    pub(super) fn terms(&mut self, id: NodeId) -> Vec<Product> {
        let mut terms = Vec::new();
        let mut pending = self.opened(Product::of(id));
        while let Some(term) = pending.pop() {
            let info = self.info(term.feature);
            if self.should_open(term) {
                pending.extend(self.opened(term));
            } else if info.is_constant() || info.window().is_some() {
                for inner in self.separate(term.feature) {
                    let factor = self.analysis.graph.binary(Binary::Mul, term.factor, inner.factor);
                    terms.push(Product { number: term.number, factor, feature: inner.feature });
                }
            } else {
                terms.push(term);
            }
        }
        terms
    }

    fn should_open(&mut self, term: Product) -> bool {
        self.info(term.feature).users <= 1 && self.may_open(term)
    }

    pub(super) fn may_open(&mut self, term: Product) -> bool {
        let info = self.info(term.feature);
        if info.is_constant() || !self.is_linear(term.feature) {
            return false;
        }
        // `1e15 * (largest - corner)` is often exactly 0. Multiplied out, it would swallow the small terms beside it.
        let is_scaled = term.factor != ONE || term.number.abs() != 1.0;
        let may_cancel = match self.analysis.graph.node(term.feature) {
            Node::Binary(Binary::Add, a, b) => self.info(a).facts.low < 0.0 || self.info(b).facts.low < 0.0,
            Node::Binary(Binary::Sub, ..) => true,
            _ => false,
        };
        !(is_scaled && may_cancel && !info.facts.uses_parameters)
    }

    /// The one or two terms that a term with a linear feature falls into, the last first.
    pub(super) fn opened(&mut self, term: Product) -> Vec<Product> {
        let with = |feature| Product { feature, ..term };
        match self.analysis.graph.node(term.feature) {
            Node::Binary(Binary::Add, a, b) => vec![with(b), with(a)],
            Node::Binary(Binary::Sub, a, b) => vec![Product { number: -term.number, ..with(b) }, with(a)],
            _ => vec![self.as_multiple(term).expect("the feature is linear")],
        }
    }

    /// The same term, with a constant moved out of its feature.
    fn as_multiple(&mut self, term: Product) -> Option<Product> {
        let (op, feature, constant) = match self.analysis.graph.node(term.feature) {
            Node::Unary(Unary::Neg, feature) => return Some(Product { number: -term.number, feature, ..term }),
            Node::Binary(op @ (Binary::Mul | Binary::Div), a, b) if self.info(b).is_constant() => (op, a, b),
            Node::Binary(Binary::Mul, a, b) if self.info(a).is_constant() => (Binary::Mul, b, a),
            _ => return None,
        };
        let Some(number) = self.analysis.graph.constant(constant) else {
            return Some(Product { factor: self.analysis.graph.binary(op, term.factor, constant), feature, ..term });
        };
        op.apply(1.0, number).is_finite().then(|| Product { number: op.apply(term.number, number), feature, ..term })
    }

    /// A node that needs at most one window, as terms whose number is 1 and whose factors differ.
    fn separate(&mut self, id: NodeId) -> Vec<Product> {
        let info = self.info(id);
        if !info.facts.uses_parameters {
            return vec![Product::of(id)];
        }
        if info.is_constant() {
            return vec![Product { factor: id, ..Product::of(ONE) }];
        }
        if let Some(terms) = self.separated.get(&id) {
            return terms.clone();
        }
        let mut terms: Vec<Product> = Vec::new();
        for term in self.separate_operands(id).unwrap_or_else(|| vec![Product::of(id)]) {
            match terms.iter_mut().find(|known| known.factor == term.factor) {
                Some(known) => known.feature = self.analysis.graph.binary(Binary::Add, known.feature, term.feature),
                None => terms.push(term),
            }
        }
        if terms.len() > MOST_TERMS_OF_A_WINDOW {
            terms = vec![Product::of(id)];
        }
        self.separated.insert(id, terms.clone());
        terms
    }

    fn separate_operands(&mut self, id: NodeId) -> Option<Vec<Product>> {
        let negated = |planner: &mut Self, id| planner.separate_with(id, |graph, x| graph.unary(Unary::Neg, x));
        match self.analysis.graph.node(id) {
            Node::Unary(Unary::Neg, a) => Some(negated(self, a)),
            Node::Binary(Binary::Add, a, b) => Some([self.separate(a), self.separate(b)].concat()),
            Node::Binary(Binary::Sub, a, b) => Some([self.separate(a), negated(self, b)].concat()),
            Node::Binary(op @ (Binary::Mul | Binary::Div), a, b) => self.separate_product(op, a, b),
            Node::Select(condition, a, b) if !self.info(condition).facts.uses_parameters => {
                let holds = self.separate_with(a, |graph, x| graph.select(condition, x, ZERO));
                let fails = self.separate_with(b, |graph, x| graph.select(condition, ZERO, x));
                Some(holds.into_iter().chain(fails).filter(|term| term.feature != ZERO).collect())
            }
            _ => None,
        }
    }

    fn separate_with(&mut self, id: NodeId, change: impl Fn(&mut Graph, NodeId) -> NodeId) -> Vec<Product> {
        let terms = self.separate(id).into_iter();
        terms.map(|term| Product { feature: change(&mut self.analysis.graph, term.feature), ..term }).collect()
    }

    fn separate_product(&mut self, op: Binary, a: NodeId, b: NodeId) -> Option<Vec<Product>> {
        let (a, b) = if op == Binary::Mul && self.info(a).is_constant() { (b, a) } else { (a, b) };
        let left = self.separate(a);
        let [right] = self.separate(b)[..] else { return None };
        // A sum times infinity is not the sum of such products.
        let is_tame = self.analysis.graph.constant(right.feature).is_some_and(|x| op.apply(1.0, x).is_finite());
        if left.len() > 1 && !is_tame {
            return None;
        }
        let graph = &mut self.analysis.graph;
        let product = |term: Product| Product {
            factor: graph.binary(op, term.factor, right.factor),
            feature: graph.binary(op, term.feature, right.feature),
            ..term
        };
        Some(left.into_iter().map(product).collect())
    }

    /// The term's number times its factor.
    pub(super) fn coefficient(&mut self, term: Product) -> NodeId {
        let number = self.analysis.graph.number(term.number);
        self.analysis.graph.binary(Binary::Mul, number, term.factor)
    }

    /// The whole term as one node.
    pub(super) fn product(&mut self, term: Product) -> NodeId {
        let coefficient = self.coefficient(term);
        self.analysis.graph.binary(Binary::Mul, coefficient, term.feature)
    }
}
