//! The page of a run that is going on, opened from the disk.

use std::process::Child;

use crate::chromium::{Chromium, Screen};
use crate::sandbox::{Sandbox, TINY, assert_has};

/// A run that ends with its test, even one that fails.
struct Run(Child);

impl Drop for Run {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn commands(chromium: &Chromium) -> String {
    chromium.value("document.querySelector('#verdict .next').innerText").as_str().unwrap().to_owned()
}

#[test]
#[ignore = "needs Chromium"]
fn inside_a_long_first_generation_the_page_counts_games_and_has_no_empty_plots() {
    let sandbox = Sandbox::new();
    sandbox.write("long.toml", TINY.replace("games = 5", "games = 200000"));
    let run = Run(sandbox.start("tune long.toml --threads 1"));
    sandbox.wait_for("runs/long/report.html", "</html>");
    let chromium = Chromium::open(&sandbox.url("runs/long/report.html"));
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
    let chromium = Chromium::open_on(Screen::Phone, &sandbox.url("runs/tiny/report.html"));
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
    let whole_page = "[...document.querySelectorAll('main, footer')].map((part) => part.outerHTML).join('')";
    let updated = chromium.value(whole_page);

    chromium.reload();
    assert_is_in_place();
    assert!(chromium.value(whole_page) == updated, "an updated page differs from a new one");
}
