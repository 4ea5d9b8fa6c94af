//! The frame of every page: all inline, so that it works offline.

use maud::{DOCTYPE, Markup, PreEscaped, html};

/// `live` pages load themselves again every half minute, and notice when their run has stopped rewriting them.
pub fn page(title: &str, live: bool, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                @if live { meta http-equiv="refresh" content="30"; }
                link rel="icon" href="data:,";
                title { (title) " · tune2048" }
                style { (PreEscaped(include_str!("assets/page.css"))) }
            }
            body {
                main { (body) }
                footer { "Made by tune2048 " (env!("CARGO_PKG_VERSION")) " at " time #written { (crate::files::event::now()) } "." }
                script { (PreEscaped(include_str!("assets/save_svg.js"))) }
                @if live { script { (PreEscaped(include_str!("assets/stale.js"))) } }
            }
        }
    };
    page.into_string()
}
