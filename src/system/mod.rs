//! The machine: files written whole, child processes, memory and the clock. Nothing here knows of 2048.

pub mod atomic;
pub mod awake;
pub mod capture;
pub mod child;
pub mod clock;
pub mod confinement;
pub mod folders;
pub mod fs;
pub mod ledger;
mod machine;
pub mod memory;
pub mod python;
pub mod sandbox;
pub mod shell;
pub mod sleep;
pub mod text_file;
#[cfg(target_family = "wasm")]
pub mod web;

pub use machine::Machine;
