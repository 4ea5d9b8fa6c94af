//! The one interface to an evaluation, whatever its kind.

use std::sync::Arc;

use base::parameter::Values;
use base::rules::Rules;

use super::{Function, SizedTerms, Terms};
use crate::network::Network;

/// What boards are worth. A clone shares the tables.
#[derive(Clone)]
pub enum Evaluation {
    Terms(Arc<Terms>),
    Function(Arc<dyn Function>),
    Network(Arc<Network>),
}

impl Evaluation {
    /// The built-in terms, for boards of these rules only.
    pub fn terms(weights: &Values, rules: Rules) -> Self {
        match rules.size.is_usual() {
            true => Self::Terms(Arc::new(Terms::for_odds(weights, rules.odds))),
            false => Self::function(SizedTerms::new(weights, rules.size)),
        }
    }

    pub fn function(function: impl Function + 'static) -> Self {
        Self::Function(Arc::new(function))
    }

    /// Any kind as a function, in the user's units.
    pub fn as_function(&self) -> Arc<dyn Function> {
        match self {
            Self::Terms(terms) => terms.clone(),
            Self::Function(function) => function.clone(),
            Self::Network(network) => network.clone(),
        }
    }
}
