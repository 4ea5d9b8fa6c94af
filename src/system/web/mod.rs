//! What stands in for the system on the static site, where this program runs in a Web Worker.

pub mod clock;
pub mod fs;
pub mod host;
