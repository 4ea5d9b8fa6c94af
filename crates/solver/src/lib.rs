//! Exact endgame tables: what they hold, solving them, their files as bytes, and a player that follows them.
//!
//! Start reading at `formation.rs`. `perfect/` solves the whole game on a small board.
//! Nothing here touches a disk or a clock.
#![forbid(unsafe_code)]

mod backwards;
mod building;
mod file;
mod formation;
mod index;
pub mod perfect;
mod player;
mod risk;
mod sets;
mod table;
mod tables;

pub use building::Builder;
pub use file::{Damage, FORMAT};
pub use formation::{Formation, LOCKED};
pub use player::{WithTables, lowered};
use risk::Risk;
pub use sets::{SETS, TableSet};
pub use table::{Bytes, Table};
pub use tables::{Chances, Tables};

#[cfg(test)]
mod tests;
