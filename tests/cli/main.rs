//! The product as its users meet it: through the command line.

mod advice;
mod consenting;
mod discovering;
mod drilling;
mod endgames;
mod following_advice;
mod formats;
mod grids;
mod hand_in;
mod heuristics;
mod hybrid;
mod learning;
mod losing_nothing;
mod matching;
mod measuring;
mod networks;
mod numbers;
mod overwriting;
#[cfg(unix)]
mod programs;
mod proving;
mod reading;
mod released;
mod resuming;
mod reviewing;
mod rules;
mod sandbox;
mod server;
mod serving;
mod serving_safely;
mod sweeping;
mod tuning;
mod typed_files;
mod whole_files;
