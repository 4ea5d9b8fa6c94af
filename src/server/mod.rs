//! The workbench: a page with the engine behind it, on this machine's loopback or in the browser's own workers.

mod api;
mod catalogue;
mod drafts;
#[cfg(not(target_family = "wasm"))]
mod loopback;
mod reply;
#[cfg(target_family = "wasm")]
pub mod worker;

#[cfg(not(target_family = "wasm"))]
pub use loopback::Server;
#[cfg(not(target_family = "wasm"))]
use loopback::Tuners;
#[cfg(target_family = "wasm")]
use worker::Tuners;

/// What all requests share. The page keeps its own game and sliders, so they are not here.
struct Workbench {
    /// The static site has none.
    folder: Option<&'static std::path::Path>,
    threads: usize,
    tuners: Tuners,
    rows: api::runs::Rows,
}
