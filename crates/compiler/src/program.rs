//! A compiled script, and the plain way to run it.

use std::fmt;

use crate::graph::{Graph, LARGEST_PARAMETER, NodeId};
use crate::{GridForm, Held, Misfits, Parameter};

/// Some functions of a script, compiled into one graph.
#[derive(Clone, Debug)]
pub struct Program {
    pub graph: Graph,
    /// In the order in which they were asked for.
    pub functions: Vec<Function>,
    /// The constants that can be tuned. `Node::Parameter(i)` is `parameters[i]`.
    pub parameters: Vec<Parameter>,
    /// The constants that are folded into the graph.
    pub held: Vec<Held>,
    /// The names of the constants that no function's value depends on.
    pub unused: Vec<String>,
    /// What the functions were handed as their argument.
    pub grid_form: GridForm,
    /// Whether a Columbia `Grid` was that course's older one.
    pub old_grid: bool,
    pub misfits: Misfits,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    /// The line of its `def`.
    pub line: u32,
    /// It means nothing on a board where a check holds. To be NaN or infinite is a fault too, which has no check.
    pub value: NodeId,
    /// At least one. They add up to the value, to within rounding.
    pub parts: Vec<Part>,
    /// The first that holds is what Python would raise.
    pub checks: Vec<Check>,
}

/// A summand of a function's value, named after the source.
#[derive(Clone, Debug)]
pub struct Part {
    pub name: String,
    pub line: u32,
    pub value: NodeId,
}

/// A fault, and the condition under which it happens.
#[derive(Clone, Debug)]
pub struct Check {
    pub condition: NodeId,
    pub fault: Fault,
    /// Wherever the condition holds, the function's value is NaN or infinite, so a test of the value finds it too.
    pub shows_in_value: bool,
    /// A node that is NaN or infinite wherever the condition holds. Only the compiler's own graph has it.
    pub(crate) spoiled: Option<NodeId>,
}

/// Why a function has no value on some board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// As in a [`crate::Diagnostic`].
    pub file: Option<String>,
    pub line: u32,
    /// Such as `ZeroDivisionError: division by zero`.
    pub message: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

impl std::error::Error for Fault {}

/// What a function gives on one board.
#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    pub value: f64,
    /// In the order of [`Function::parts`].
    pub parts: Vec<f64>,
}

impl Program {
    /// The parameters' values as the file has them.
    pub fn start(&self) -> Vec<f64> {
        self.parameters.iter().map(|parameter| parameter.start).collect()
    }

    /// Whether no function looks at the last row, or none at the last column.
    pub fn overlooks_an_edge(&self) -> bool {
        let size = self.graph.size();
        let seen = self.functions.iter().fold(0, |seen, function| seen | self.graph.facts(function.value).cells);
        let is_seen = |row, column| seen >> crate::sizes::cell_number(row, column) & 1 == 1;
        !(0..size.columns()).any(|column| is_seen(size.rows() - 1, column))
            || !(0..size.rows()).any(|row| is_seen(row, size.columns() - 1))
    }

    /// Runs `functions[function]` on tile values, as [`tiles_of`](crate::tiles_of) lists them.
    ///
    /// # Panics
    /// If there is no such function, or not one value for each parameter.
    pub fn evaluate(&self, function: usize, tiles: &[u32], parameters: &[f64]) -> Result<Evaluation, Fault> {
        assert_eq!(parameters.len(), self.parameters.len(), "one value for each parameter");
        for (parameter, value) in self.parameters.iter().zip(parameters) {
            if !(-LARGEST_PARAMETER..=LARGEST_PARAMETER).contains(value) {
                let message = format!("{} is {value:e}, but must lie within ±{LARGEST_PARAMETER:e}", parameter.name);
                return Err(Fault { file: None, line: parameter.line, message });
            }
        }
        let function = &self.functions[function];
        let values = self.graph.evaluate(tiles, parameters);
        if let Some(check) = function.checks.iter().find(|check| values[check.condition.index()] != 0.0) {
            return Err(check.fault.clone());
        }
        let value = values[function.value.index()];
        if !value.is_finite() {
            let message = format!("{} returned {value}, which is not a finite number", function.name);
            return Err(Fault { file: None, line: function.line, message });
        }
        Ok(Evaluation { value, parts: function.parts.iter().map(|part| values[part.value.index()]).collect() })
    }
}
