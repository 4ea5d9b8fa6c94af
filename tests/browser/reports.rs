//! The pages of runs and leagues.

use crate::chromium::Chromium;
use crate::sandbox::{Sandbox, assert_has};
use crate::site::serve;

#[test]
#[ignore = "needs Chromium"]
fn reports_show_their_plots_keep_names_as_text_and_save_svg() {
    let sandbox = Sandbox::new();
    let site = serve(sandbox.path(""), "");
    sandbox.ok("tune tiny.toml --generations 60 --out <b>a&b");
    sandbox.ok("tune tiny.toml --generations 30 --method random");
    sandbox.ok("report <b>a&b --out one.html");
    sandbox.ok("report <b>a&b runs/tiny --out two.html");
    sandbox.ok("compare <b>a&b runs/tiny random --games 40 --out league.html");
    for (page, headline, figures) in [("one", "It worked", 10), ("two", "mean score", 2), ("league", "3 players", 3)] {
        let chromium = Chromium::open(&format!("{site}/{page}.html"));
        chromium.assert_is_whole_and_fits_a_phone();
        assert_has(&chromium.text("h1"), &[headline]);
        assert_has(&chromium.text("main"), &["<b>a&b"]);
        assert_eq!(chromium.value("document.querySelectorAll('figure:has(svg polyline)').length"), figures);

        chromium.value("(URL.createObjectURL = (blob) => (window.saved = blob, 'javascript:void 0'), null)");
        chromium.click("button.save");
        let parsed = "saved.text().then((text) => new DOMParser().parseFromString(text, 'image/svg+xml'))";
        assert_eq!(
            chromium.value(&format!(
                "{parsed}.then((svg) => svg.querySelector('parsererror') ?? svg.documentElement.tagName)"
            )),
            "svg"
        );
    }
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_of_a_killed_run_stops_saying_that_it_is_running() {
    let sandbox = Sandbox::new();
    let mut run = sandbox.start("tune tiny.toml --for 1h --threads 1");
    sandbox.wait_for("runs/tiny/report.html", "running");
    run.kill().and_then(|()| run.wait()).unwrap();
    let later = "<script>const now = Date.now(); Date.now = () => now + 61_000;</script>";
    for (clock, state) in [("", "running"), (later, "no news since")] {
        let chromium = Chromium::open(&format!("{}/runs/tiny/report.html", serve(sandbox.path(""), clock)));
        assert!(chromium.text(".live").starts_with(state));
    }
}
