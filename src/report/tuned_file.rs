//! The user's own Python with the champion's numbers, as links that hold the files.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{Markup, html};

use super::RunView;
use crate::folder::best::Holding;
use crate::hand_in::python_export;

/// Nothing if the run has no Python, or if `export` would refuse it.
pub fn links(view: &RunView) -> Markup {
    let champion = view.experiment.player_of(&view.published());
    let python = champion.python().filter(|_| view.holding == Holding::Champion && !view.experiment.discovers());
    let Some((python, Ok(source))) = python.map(|python| (python, python_export::source(&champion))) else {
        return html! {};
    };
    let address = format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(source));
    html! { p {
        span.soft { "Your file, with the champion's numbers" }
        a.tuned-file download=(python.name()) href=(address) { "Download " (python.name()) }
    } }
}
