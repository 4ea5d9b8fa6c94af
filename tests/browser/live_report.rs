//! The page of a run that is going on, opened from the disk.

use std::process::Child;

use crate::driven::{Browser, Screen};
use crate::sandbox::{Sandbox, TINY, assert_has};

const WHOLE_PAGE: &str = "[...document.querySelectorAll('main, footer')].map((part) => part.outerHTML).join('')";

/// A run that ends with its test, even one that fails.
struct Run(Child);

impl Drop for Run {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn commands(chromium: &Browser) -> String {
    chromium.value("document.querySelector('#verdict .next').innerText").as_str().unwrap().to_owned()
}

#[test]
#[ignore = "needs Chromium"]
fn inside_a_long_first_generation_the_page_counts_games_and_has_no_empty_plots() {
    let sandbox = Sandbox::new();
    sandbox.write("long.toml", TINY.replace("games = 5", "games = 200000"));
    let run = Run(sandbox.start("tune long.toml --threads 1"));
    sandbox.wait_for("runs/long/report.html", "</html>");
    let chromium = Browser::open(&sandbox.url("runs/long/report.html"));
    let games = "parseInt(document.querySelector('#ahead')?.textContent.replaceAll(',', ''))";
    chromium.wait_until(games);
    let (first_games, first_work) = (chromium.value(games), chromium.text("dd:has(.live)"));
    chromium.wait_until(&format!("{games} > {first_games}"));
    assert_ne!(chromium.text("dd:has(.live)"), first_work);
    assert_has(&chromium.text("#verdict"), &["0 generations"]);
    assert_eq!(chromium.value("document.querySelectorAll('figure, #progress, #paths, #results').length"), 0);
    chromium.screenshots("start");

    drop(run);
    sandbox.ok("report runs/long");
    chromium.wait_until("!document.querySelector('.live')");
    assert_has(&commands(&chromium), &["Resume it\ntune2048 tune --out runs/long\n"]);
}

#[test]
#[ignore = "needs Chromium"]
fn news_and_a_reload_keep_the_readers_place_and_what_was_open() {
    let sandbox = Sandbox::new();
    sandbox.ok("tune tiny.toml --generations 1");
    let chromium = Browser::open_on(Screen::Phone, &sandbox.url("runs/tiny/report.html"));
    assert_has(&commands(&chromium), &["tune2048 tune --out runs/tiny --for 1h", "tune2048 play --weights runs/tiny"]);
    chromium.click("#experiment summary");
    chromium.value("document.querySelector('#results').scrollIntoView()");
    chromium.value("getSelection().selectAllChildren(document.querySelector('#results h2'))");
    let scrolled = chromium.value("scrollY");
    let assert_is_in_place = || {
        let top = chromium.value("document.querySelector('#results').getBoundingClientRect().top");
        assert!(top.as_f64().unwrap().abs() < 2.0, "{top}");
        assert_eq!(chromium.value("document.querySelector('#experiment').open"), true);
    };

    // A finished run is resumed, and its verdict grows above the reader.
    sandbox.ok("tune tiny.toml --generations 60");
    chromium.wait_until("document.querySelector('#verdict').textContent.includes('finished: 60 generations')");
    assert_ne!(chromium.value("scrollY"), scrolled);
    assert_is_in_place();
    assert_eq!(chromium.value("String(getSelection())"), "Results against each parameter");
    let updated = chromium.value(WHOLE_PAGE);

    chromium.reload();
    assert_is_in_place();
    assert!(chromium.value(WHOLE_PAGE) == updated, "an updated page differs from a new one");
}

#[test]
#[ignore = "needs Chromium"]
fn a_followed_page_of_new_terms_equals_a_fresh_load() {
    let sandbox = Sandbox::with_run("format-1/discovering-run");
    std::fs::remove_file(sandbox.path("run/best.toml")).unwrap();
    let log = sandbox.read("run/log.jsonl");
    let lines: Vec<&str> = log.split_inclusive('\n').collect();
    let report_up_to = |end: usize| {
        sandbox.write("run/log.jsonl", lines[..=end].concat());
        sandbox.ok("report run");
    };
    report_up_to(0);
    let [followed, fresh] = [(); 2].map(|()| Browser::open(&sandbox.url("run/report.html")));
    let text = "document.querySelector('main').textContent";
    let is_check =
        |&line: &usize| serde_json::from_str::<serde_json::Value>(lines[line]).unwrap()["event"] == "champion";
    for check in (0..lines.len()).filter(is_check) {
        report_up_to(check);
        fresh.reload();
        followed.wait_until(&format!("{text} === {}", fresh.value(text)));
        // The order of attributes is no difference.
        let loaded = format!("new DOMParser().parseFromString({}, 'text/html')", fresh.value(WHOLE_PAGE));
        let is_equal = format!("document.querySelector('main').isEqualNode({loaded}.querySelector('main'))");
        assert_eq!(followed.value(&is_equal), true, "line {check}");
    }
    assert!(followed.value("document.querySelectorAll('[data-rank]').length").as_u64() > Some(50));
}
