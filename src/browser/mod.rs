//! Plays the original browser game (gabrielecirulli/2048) with real key presses.

mod driver;
mod page;
mod webdriver;

pub use driver::Launch;
pub use page::Page;
