//! The one interface to an evaluation, whatever its kind.

use std::sync::Arc;

use base::parameter::Values;

use super::{Function, Terms};
use crate::network::Network;

/// What boards are worth. A clone shares the tables.
#[derive(Clone)]
pub enum Evaluation {
    Terms(Arc<Terms>),
    Function(Arc<dyn Function>),
    Network(Arc<Network>),
}

impl Evaluation {
    pub fn terms(weights: &Values) -> Self {
        Self::Terms(Arc::new(Terms::new(weights)))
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
