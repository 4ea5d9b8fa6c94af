//! The frame of every page: all inline, so that it works offline.

use maud::{DOCTYPE, Markup, PreEscaped, html};

/// A part of a page that a reader's place is counted from. It is left out if it has nothing to show.
pub fn section(id: &str, title: &str, introduction: &str, content: Markup) -> Markup {
    html! { @if !content.0.is_empty() { section id=(id) { h2 { (title) } p { (introduction) } (content) } } }
}

/// Charts side by side, or nothing if all have left themselves out. `layout` is `pair`, or `grid` for small ones.
pub fn charts(layout: &str, charts: impl IntoIterator<Item = Markup>) -> Markup {
    let charts: Vec<Markup> = charts.into_iter().filter(|chart| !chart.0.is_empty()).collect();
    html! { @if !charts.is_empty() { div class=(layout) { @for chart in charts { (chart) } } } }
}

/// The scripts of a page that a run may write again: the open page follows its file, and keeps the reader's place.
pub fn following() -> Markup {
    html! {
        script { (PreEscaped(include_str!("assets/place.js"))) }
        script { (PreEscaped(include_str!("assets/follow.js"))) }
    }
}

/// What a page is. It says so in its head, so that only a page of the same kind replaces it.
#[derive(Clone, Copy, Debug)]
pub enum Page {
    Report,
    Comparison,
    Sweep,
    Replay,
    Review,
}

impl Page {
    fn mark(self) -> Markup {
        html! { meta name="generator" content=(format!("tune2048 {self:?}")); }
    }

    pub fn shows_in(self, text: &str) -> bool {
        text.split_once("</head>").is_some_and(|(head, _)| head.contains(&self.mark().0))
    }
}

/// A `live` page loads itself again even where scripts are off.
pub fn page(kind: Page, title: &str, live: bool, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                (kind.mark())
                @if live { noscript { meta http-equiv="refresh" content="5"; } }
                link rel="icon" href="data:,";
                title { (title) " · tune2048" }
                style { (PreEscaped(include_str!("assets/page.css"))) }
            }
            body {
                main { (body) }
                footer { "Made by tune2048 " (env!("CARGO_PKG_VERSION")) " at " time #written { (crate::folder::event::now()) } "." }
                script { (PreEscaped(include_str!("assets/save_svg.js"))) }
            }
        }
    };
    page.into_string()
}
