//! Other programs that this one starts.

pub mod capture;
pub mod child;
pub mod python;
