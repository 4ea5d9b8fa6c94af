//! The time: by the system, or on the static site by the browser. There the clocks of `std` panic.

#[cfg(not(target_family = "wasm"))]
pub use {
    cpu_time::{ProcessTime, ThreadTime},
    std::time::Instant,
};

#[cfg(target_family = "wasm")]
pub use super::web::clock::{Instant, Instant as ProcessTime, Instant as ThreadTime, now};

/// The date and the time of day.
#[cfg(not(target_family = "wasm"))]
pub fn now() -> std::time::SystemTime {
    std::time::SystemTime::now()
}

/// Zero once it has passed.
pub fn until(deadline: std::time::SystemTime) -> std::time::Duration {
    deadline.duration_since(now()).unwrap_or_default()
}

/// Gives another process the time to let go of a file. A Web Worker cannot sleep, and has no need to.
pub fn pause(time: std::time::Duration) {
    if cfg!(not(target_family = "wasm")) {
        std::thread::sleep(time);
    }
}
