//! The terms of the evaluation, their parameters, and the fast evaluator.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod evaluator;
pub mod formula;
mod kernel;
mod line;
mod packed;
pub mod parameters;
pub mod python;

#[cfg(target_arch = "x86_64")]
pub use avx2::Vector;
pub use evaluator::{Evaluator, ILLEGAL, MAX_DEPTH, Value};
pub use kernel::{Kernel, Position, Wide};
pub use packed::Packed;

#[cfg(test)]
pub mod tests;
