//! Tables and HTML, made from runs, comparisons and recorded games.

pub mod league_table;
pub mod recording;
pub mod run_table;
mod table;
mod view;

pub use table::{Table, csv_text};
pub use view::RunView;
pub fn run_page(_: &[RunView]) -> String {
    String::new()
}
pub fn league_page(_: &crate::arena::league::League) -> String {
    String::new()
}
pub fn replay_page(_: &str, _: &recording::Recording) -> String {
    String::new()
}
