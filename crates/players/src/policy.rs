//! A function of the calling program that chooses moves, such as a trained model.

use base::rules::Rules;
use serde::{Deserialize, Serialize};

/// Only the caller can play it, so this just says which one it is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Policy {
    pub name: String,
    /// The caller's, for this function.
    pub number: u64,
    pub rules: Rules,
}
