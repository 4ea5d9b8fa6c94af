//! The weighted sum of a program's functions, with their faults, as one expression.

use engine::game::{Board, tile_value};

use crate::Program;
use crate::graph::{Binary, Graph, LARGEST_PARAMETER, NodeId};

/// How a function counts in the sum.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Share {
    Off,
    Unweighted,
    /// All its parts have the same weight.
    Weighted,
    /// Which of its parts are switched on.
    Parts(Vec<bool>),
}

impl Share {
    pub fn of(weights: &[f64]) -> Self {
        if weights.iter().any(|&weight| weight != weights[0]) {
            return Self::Parts(weights.iter().map(|&weight| weight != 0.0).collect());
        }
        match weights[0] {
            0.0 => Self::Off,
            1.0 => Self::Unweighted,
            _ => Self::Weighted,
        }
    }
}

/// The graph's parameters are called *inputs*: the program's parameters, every part's weight, and last that of
/// `max_in_corner`, if there are built-in terms.
pub struct Mixture {
    pub graph: Graph,
    /// To be NaN or infinite is a fault.
    pub value: NodeId,
    /// The conditions for all other faults.
    pub faults: Vec<NodeId>,
}

impl Mixture {
    pub fn new(program: &Program, shares: &[Share]) -> Self {
        let mut graph = program.graph.clone();
        let mut value = NodeId::ZERO;
        let mut faults = Vec::new();
        let mut first_weight = program.parameters.len();
        for (function, share) in program.functions.iter().zip(shares) {
            let mut weighted = |part: usize, value: NodeId| {
                let weight = graph.parameter((first_weight + part) as u32);
                graph.binary(Binary::Mul, weight, value)
            };
            let summands = match share {
                Share::Off => Vec::new(),
                Share::Unweighted => vec![function.value],
                Share::Weighted => vec![weighted(0, function.value)],
                Share::Parts(on) => {
                    let parts = (0..on.len()).filter(|&part| on[part]);
                    parts.map(|part| weighted(part, function.parts[part].value)).collect()
                }
            };
            value = summands.into_iter().fold(value, |sum, summand| graph.binary(Binary::Add, sum, summand));
            for check in &function.checks {
                let is_needed = match share {
                    Share::Off => false,
                    Share::Unweighted | Share::Weighted => !check.shows_in_value,
                    Share::Parts(_) => true,
                };
                if is_needed {
                    faults.push(check.condition);
                }
            }
            first_weight += function.parts.len();
        }
        let mut roots: Vec<&mut NodeId> = faults.iter_mut().chain([&mut value]).collect();
        Self { graph: graph.pruned(&mut roots, |input| input), value, faults }
    }

    /// The plain way, for any board and any inputs. NaN stands for a fault.
    pub fn evaluate(&self, board: Board, inputs: &[f64]) -> f64 {
        if !are_in_range(inputs) {
            return f64::NAN;
        }
        let values = self.graph.evaluate(&board.ranks().map(tile_value), inputs);
        let value = values[self.value.index()];
        let is_sound = value.is_finite() && self.faults.iter().all(|fault| values[fault.index()] == 0.0);
        if is_sound { value } else { f64::NAN }
    }
}

/// Whether these values may be a graph's parameters.
pub fn are_in_range(values: &[f64]) -> bool {
    values.iter().all(|value| value.abs() <= LARGEST_PARAMETER)
}
