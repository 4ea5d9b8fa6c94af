//! The page's files, which are built in. No address names a file on the disk.

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        &[
            ("report.css", include_str!("../../report/assets/page.css")),
            $(($name, include_str!(concat!("../page/", $name)))),*
        ]
    };
}

const FILES: &[(&str, &str)] = files![
    "index.html",
    "icon.svg",
    "css/base.css",
    "css/board.css",
    "css/play.css",
    "css/runs.css",
    "css/search.css",
    "css/write.css",
    "js/main.js",
    "js/common/api.js",
    "js/common/board.js",
    "js/common/dom.js",
    "js/common/download.js",
    "js/common/game.js",
    "js/common/kept.js",
    "js/common/player.js",
    "js/common/report.js",
    "js/common/rules.js",
    "js/common/score.js",
    "js/common/theme.js",
    "js/common/upload.js",
    "js/common/words.js",
    "js/common/work.js",
    "js/link/link.js",
    "js/play/advice.js",
    "js/play/keeping.js",
    "js/play/position.js",
    "js/play/review.js",
    "js/play/sliders.js",
    "js/play/swipe.js",
    "js/play/view.js",
    "js/runs/summary.js",
    "js/runs/view.js",
    "js/search/narration.js",
    "js/search/outline.js",
    "js/search/trace.js",
    "js/search/tree.js",
    "js/search/view.js",
    "js/write/draft.js",
    "js/write/editor.js",
    "js/write/own-search.js",
    "js/write/tuning.js",
    "js/write/view.js",
];

/// The media type and the text.
pub fn find(path: &str) -> Option<(&'static str, &'static str)> {
    let wanted = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let (name, text) = FILES.iter().find(|(name, _)| *name == wanted)?;
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some((kind, text))
}
