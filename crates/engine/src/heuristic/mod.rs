//! The terms of the evaluation, their parameters, and the fast evaluator.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod evaluator;
pub mod formula;
mod kernel;
mod line;
mod packed;
pub mod parameters;

#[cfg(target_arch = "x86_64")]
pub use avx2::Vector;
pub use evaluator::{Evaluator, ILLEGAL, MAX_DEPTH, Value};
pub use kernel::{Kernel, Position, Wide};
pub use packed::Packed;

/// Builds the tables that all players share. Else their first use does, which takes some milliseconds.
pub fn build_shared_tables() {
    crate::game::nibbles::tables();
    #[cfg(target_arch = "x86_64")]
    avx2::build_table();
}

#[cfg(test)]
pub mod tests;
