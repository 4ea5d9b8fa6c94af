//! Waiting that a request to stop cuts short.

use std::time::{Duration, Instant};

use engine::cancel::Cancel;

pub fn sleep(time: Duration, cancel: &Cancel) {
    let began = Instant::now();
    while !cancel.requested() && began.elapsed() < time {
        std::thread::sleep(time.saturating_sub(began.elapsed()).min(Duration::from_millis(50)));
    }
}
