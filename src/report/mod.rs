//! Tables and HTML, made from runs, comparisons and recorded games.

mod chart;
pub mod figures;
pub mod json;
mod league_page;
pub mod league_table;
mod outcome_charts;
mod page;
mod parameter_charts;
mod progress_charts;
mod replay_page;
mod run_page;
pub mod run_table;
mod table;
mod view;

pub use league_page::league_page;
pub use replay_page::replay_page;
pub use run_page::run_page;
pub use table::{Table, csv_text};
pub use view::RunView;
