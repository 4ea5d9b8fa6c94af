//! The page of a recorded game.

use crate::chromium::Chromium;
use crate::sandbox::{Sandbox, assert_has};
use crate::site::serve;

#[test]
#[ignore = "needs Chromium"]
fn a_replay_steps_scrubs_and_plays() {
    let sandbox = Sandbox::new();
    let game = sandbox.json("play --depth 1 --weights untuned --seed 1 --record <b>a&b");
    sandbox.ok("report <b>a&b --out game.html");
    let chromium = Chromium::open(&format!("{}/game.html", serve(sandbox.path(""), "")));
    chromium.assert_is_whole_and_fits_a_phone();
    chromium.click("#forward");
    assert_has(&chromium.text("#status"), &["After move 1 of"]);
    assert_has(&(chromium.text("#shares") + &chromium.text("#values .chosen")), &["monotonicity", "merges"]);
    chromium.click("#play");
    while chromium.text("#status").contains("After move 1 of") {}
    chromium.value("(scrub.value = scrub.max, scrub.dispatchEvent(new Event('input')))");
    let shown = chromium
        .value("[0, 4, 8, 12].map((i) => [...board.children].slice(i, i + 4).map((cell) => Number(cell.textContent)))");
    assert_eq!(shown, game["board"]);
    assert_has(&chromium.text("#status"), &["the game is over"]);
}
