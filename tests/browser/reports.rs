//! The pages of runs and leagues.

use crate::driven::{Browser, Screen};
use crate::sandbox::{Sandbox, TINY, assert_has};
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
        let chromium = Browser::open(&format!("{site}/{page}.html"));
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
    sandbox.ok("tune tiny.toml --generations 1 --out other");
    sandbox.write("tiny.toml", TINY.replace("games = 5", "games = 200000"));
    let mut run = sandbox.start("tune tiny.toml --for 1h --threads 1");
    sandbox.wait_for("runs/tiny/report.html", "Under way");
    sandbox.ok("report runs/tiny other --out both.html");
    sandbox.ok("report runs/tiny --out one.html");
    run.kill().and_then(|()| run.wait()).unwrap();
    let later = "<script>const now = Date.now(); Date.now = () => now + 61_000;</script>";
    for (clock, state) in [("", "running"), (later, "no news since")] {
        let chromium = Browser::open(&format!("{}/runs/tiny/report.html", serve(sandbox.path(""), clock)));
        assert!(chromium.text(".live").starts_with(state));
        let commands = chromium.value("document.querySelector('.next').innerText");
        assert_eq!(commands.as_str().unwrap().contains("tune2048 tune --out runs/tiny"), state != "running");
        assert_eq!(chromium.text("#verdict").contains("Under way"), state == "running");
    }
    // No run writes these pages, so their age is no sign of silence.
    let chromium = Browser::open("about:blank");
    for page in ["both", "one"] {
        chromium.go_to(&format!("{}/{page}.html", serve(sandbox.path(""), later)));
        assert_eq!(chromium.text(".live"), "running when this page was written");
        assert!(!chromium.text("main").contains("tune2048 tune --out runs/tiny"));
    }
}

/// Whether the cells under these titles are whole on the screen, in every row of the tables that have the first title.
fn are_on_screen(chromium: &Browser, titles: &[&str]) -> bool {
    let script = format!(
        "(() => {{
            const column = (table, title) => [...table.rows[0].cells].findIndex((cell) => cell.textContent === title);
            const titles = {titles:?};
            const tables = [...document.querySelectorAll('table')].filter((table) => column(table, titles[0]) >= 0);
            const cells = tables.flatMap((table) =>
                [...table.rows].flatMap((row) => titles.map((title) => row.cells[column(table, title)])));
            const fits = (box) => box.width > 20 && box.left >= 0 && box.right <= 380;
            return cells.length > 0 && cells.every((cell) => fits(cell.getBoundingClientRect()) && cell.scrollWidth <= cell.clientWidth);
        }})()"
    );
    chromium.value(&script) == true
}

#[test]
#[ignore = "needs Chromium"]
fn a_phone_shows_the_champions_column_and_whom_a_player_beats() {
    let sandbox = Sandbox::new();
    let name = "a-run-with-a-long-name-as-students-give-them";
    sandbox.ok(&format!("tune tiny.toml --generations 40 --out {name}"));
    sandbox.ok("tune tiny.toml --generations 20");
    sandbox.ok(&format!("report {name} --out run.html"));
    sandbox.ok(&format!("report {name} runs/tiny --out runs.html"));
    sandbox.ok(&format!("compare {name} runs/tiny random greedy --games 40 --out league.html"));
    let chromium = Browser::open("about:blank");
    for (page, titles) in [("run", &["champion"][..]), ("runs", &["champion", "run"]), ("league", &["beats", "player"])]
    {
        chromium.show_on(Screen::Phone);
        chromium.go_to(&sandbox.url(&format!("{page}.html")));
        assert!(are_on_screen(&chromium, titles), "{page}");
        chromium.screenshots(page);
    }
}

#[test]
#[ignore = "needs Chromium"]
fn the_learning_curve_gives_each_doubling_of_time_the_same_width_however_long_the_log() {
    let sandbox = Sandbox::new();
    sandbox.ok("tune tiny.toml --generations 1");
    let mut line = sandbox.events("runs/tiny", "generation").remove(0);
    let numbered = |number: u32| {
        line["generation"] = number.into();
        line["cpu_seconds"] = number.into();
        format!("{line}\n")
    };
    sandbox.write("runs/tiny/log.jsonl", (1..=4096).map(numbered).collect::<String>());
    sandbox.ok("report runs/tiny");
    let chromium = Browser::open(&sandbox.url("runs/tiny/report.html"));
    let curve = "document.querySelector('[aria-label=\"Learning curve\"] polyline[stroke=\"#E07B1A\"]')";
    let places: Vec<f64> =
        serde_json::from_value(chromium.value(&format!("[...{curve}.points].map(({{x}}) => x)"))).unwrap();
    let doubling = (places[places.len() - 1] - places[0]) / 12.0;
    for (generation, doublings) in [(2, 1.0), (4, 2.0), (8, 3.0), (16, 4.0)] {
        assert!((places[generation - 1] - places[0] - doublings * doubling).abs() < 2.0, "{places:?}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_sweep_can_be_read_on_a_phone() {
    let sandbox = Sandbox::new();
    sandbox.ok("sweep smoothness monotonicity --weights untuned --player greedy --games 30 --out map.html");
    let chromium = Browser::open(&sandbox.url("map.html"));
    chromium.assert_is_whole_and_fits_a_phone();
    assert_eq!(
        chromium
            .value("(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)(document.querySelector('.scroll'))"),
        0
    );
    chromium.screenshots("sweep");
}
