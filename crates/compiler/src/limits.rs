//! The limits past which a file is refused. docs/heuristic-language.md states them.

pub const MOST_SOURCE_BYTES: usize = 200_000;
/// Of expressions and statements in the source. A sum of n terms nests n deep.
pub const MOST_NESTING: usize = 400;
/// The file, and the neighbours that it imports.
pub const MOST_MODULES: usize = 32;
pub const MOST_CONSTANTS: usize = 2_000;
/// A step is about one expression or statement that is run.
pub const MOST_STEPS: usize = 2_000_000;
/// Of calls, statements and expressions that are running at once.
pub const MOST_DEPTH: usize = 2_000;
/// Enough for a list that is indexed by tile value.
pub const MOST_ITEMS: usize = 140_000;
/// The rounds of a `while` whose end depends on the board. One more is a fault.
pub const MOST_ROUNDS: usize = 64;
/// Top-level statements that are past a limit, and are left out in case the heuristic does not need them.
pub const MOST_ABANDONED: usize = 2;
/// How often a function is run to find what it keeps from one call to the next.
pub const MOST_CALLS: usize = 12;
pub const MOST_BUILT_NODES: usize = 400_000;
/// Of the finished graph.
pub const MOST_NODES: usize = 50_000;

/// Address space only: pages are not used until they are touched.
const STACK_BYTES: usize = 256 << 20;

/// Runs recursive work on a stack that is large enough for these limits, whatever the caller's is.
pub fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    // WebAssembly has no threads. Its one stack is sized when the program is linked.
    if cfg!(target_family = "wasm") {
        return work();
    }
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        thread.expect("a thread for the compiler").join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
