//! The compiler's tests, in one binary. Those in `cpython` need Python, and run with `--ignored`.

mod agents;
mod backend;
mod constructs;
mod cpython;
mod entries;
mod generator;
mod grid_forms;
mod heuristics;
mod numbers;
mod numpy_generator;
mod parameters;
mod parts;
mod pinned;
mod refusals;
mod samples;
mod support;
