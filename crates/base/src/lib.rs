//! What every other crate shares: errors, seeds, named numbers, rules, tiles, and numbers as people write them.
#![forbid(unsafe_code)]

pub mod error;
pub mod parameter;
pub mod rules;
pub mod seed;
pub mod tile;
pub mod units;
