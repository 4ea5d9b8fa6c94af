//! Tables and HTML, made from runs, comparisons and recorded games.

pub mod chart;
pub mod exact_text;
pub mod figures;
pub mod json;
mod league_grades;
mod league_page;
pub mod league_table;
mod move_time;
mod next_commands;
mod outcome_charts;
mod overlay_page;
mod own_agent;
mod page;
mod parameter_charts;
mod progress_charts;
pub mod prospect;
mod quotable;
mod replay_opinions;
mod replay_page;
mod replay_review;
mod review_json;
pub mod review_text;
mod run_json;
mod run_page;
pub mod run_table;
pub mod sweep_data;
mod sweep_page;
pub mod sweep_table;
mod table;
mod term_cards;
mod tuned_file;
mod view;

pub use league_grades::{grades, is_grades_csv};
pub use league_page::league_page;
pub use page::Page;
pub use progress_charts::learning_curve;
pub use quotable::Quotable;
pub use replay_page::{outcome_of, replay_page};
pub use review_json::review_json;
pub use sweep_page::sweep_page;
pub use table::{Table, csv_text, has_only_columns};
pub use view::RunView;

/// The page about one run, or about several overlaid.
pub fn run_page(views: &[RunView]) -> String {
    let live = views.iter().any(|view| view.is_kept_up);
    let title = if let [view] = views { view.folder.name() } else { "Runs compared".to_owned() };
    page::page(Page::Report, &title, live, maud::html! { (run_body(views)) (page::following()) })
}

/// That page without its frame and scripts.
pub fn run_body(views: &[RunView]) -> maud::Markup {
    match views {
        [view] => run_page::body(view),
        _ => overlay_page::body(views),
    }
}

/// Whether this is the page about one run, as any release has written it.
pub fn is_run_page(html: &str) -> bool {
    ["<h2>The champion</h2>", "<footer>Made by tune2048 "].iter().all(|part| html.contains(part))
}
