//! The modules of the Python package that the program carries as text.
//!
//! They have a crate of their own because a packaged crate holds only its own folder, and two crates read them.

macro_rules! source {
    ($path:literal) => {
        include_str!(concat!("tune2048/", $path, ".py"))
    };
}

macro_rules! named {
    ($($name:literal),*) => { &[$(($name, source!($name))),*] };
}

/// The Columbia course's `Grid`.
pub const GRID: &str = source!("_grid");

/// What the courses' adapters share.
pub const RULES: &str = source!("_rules");

/// The shipped adapters. A file is for the first of these whose entry it has.
pub const COURSES: [&str; 5] = [
    source!("courses/columbia"),
    source!("courses/zhaw"),
    source!("courses/ucsd"),
    source!("courses/huji"),
    source!("courses/technion"),
];

/// Those that run in the user's Python, by name. Each comes after those that it imports.
pub const MODULES: &[(&str, &str)] =
    named!["_grid", "_rules", "_neighbours", "_skeleton", "_call", "_evaluator", "_agent", "_watch"];
