//! Turns a program into evaluations that the engine can search.

use std::sync::Arc;

use base::parameter::Values;
use engine::game::{Board, tile_value};
use engine::heuristic::{Evaluation, Function, Terms};

use crate::Program;

/// What all candidates of one program share. Make it once, and use it from any thread.
pub struct Backend {
    program: Arc<Program>,
}

impl Backend {
    pub fn new(program: impl Into<Arc<Program>>) -> Self {
        Self { program: program.into() }
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The sum of each part times `weights[function][part]`, plus the built-in `terms` in the user's units.
    ///
    /// It is NaN on a board where a function faults, unless all of that function's weights are 0.
    ///
    /// # Panics
    /// Unless there is one value for each parameter, and one weight for each part of each function.
    pub fn evaluation(&self, parameters: &[f64], weights: &[Vec<f64>], terms: Option<&Values>) -> Evaluation {
        assert_eq!(parameters.len(), self.program.parameters.len(), "one value for each parameter");
        let parts = self.program.functions.iter().map(|function| function.parts.len());
        assert!(parts.eq(weights.iter().map(Vec::len)), "one weight for each part of each function");
        Evaluation::function(Candidate {
            program: self.program.clone(),
            parameters: parameters.to_vec(),
            weights: weights.to_vec(),
            terms: terms.map(Terms::new),
        })
    }
}

struct Candidate {
    program: Arc<Program>,
    parameters: Vec<f64>,
    weights: Vec<Vec<f64>>,
    terms: Option<Terms>,
}

impl Function for Candidate {
    fn value(&self, board: Board) -> f64 {
        let tiles = board.ranks().map(tile_value);
        let mut sum = 0.0;
        for (function, weights) in self.weights.iter().enumerate() {
            if weights.iter().all(|&weight| weight == 0.0) {
                continue;
            }
            let Ok(evaluation) = self.program.evaluate(function, &tiles, &self.parameters) else { return f64::NAN };
            sum += if weights.iter().all(|&weight| weight == weights[0]) {
                weights[0] * evaluation.value
            } else {
                weights.iter().zip(evaluation.parts).map(|(weight, part)| weight * part).sum()
            };
        }
        sum + self.terms.as_ref().map_or(0.0, |terms| terms.value(board))
    }
}
