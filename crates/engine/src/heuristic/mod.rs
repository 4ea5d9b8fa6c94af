//! Evaluations: the built-in terms with their parameters, functions, and the kernels that searches reach them through.

mod after_spawn;
mod evaluation;
pub mod formula;
pub(crate) mod function;
mod kernel;
mod line;
mod packed;
pub mod parameters;
mod plain_kernel;
mod sized_terms;
mod successors;
mod terms;
mod value;
mod worst;

pub(crate) use after_spawn::{AfterSpawn, NewTile};
pub use evaluation::Evaluation;
pub use function::{Function, LineTables, values_of_many};
pub(crate) use kernel::{
    Evaluator, Kernel, KernelChoice, KernelTask, NibbleTask, OnNibbles, Position, Tracer, Units, better_of, weighted,
};
pub(crate) use packed::{Packed, Portable, Tabled, gap_table, with_packed_kernel};
pub(crate) use plain_kernel::{MOST_BOARDS, Plain};
pub use sized_terms::SizedTerms;
pub(crate) use successors::{BySuccessor, SuccessorSet, Successors};
pub use terms::Terms;
pub(crate) use value::{Real, Value};
pub(crate) use worst::Worst;

/// The most moves that a search looks ahead.
pub const MAX_DEPTH: u8 = 32;

#[cfg(test)]
pub mod tests;
