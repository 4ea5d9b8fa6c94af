//! The page of a recorded game.

use serde_json::{Value, json};

use crate::driven::{Browser, Scheme, Screen, key};
use crate::sandbox::{Sandbox, assert_has};
use crate::site::serve;

#[test]
#[ignore = "needs Chromium"]
fn a_replay_steps_scrubs_and_plays() {
    let sandbox = Sandbox::new();
    let game = sandbox.json("play --depth 1 --weights untuned --seed 1 --record <b>a&b");
    sandbox.ok("report <b>a&b --out game.html");
    let chromium = Browser::open(&format!("{}/game.html", serve(sandbox.path(""), "")));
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

const POSITION: &str = "Number(scrub.value)";

#[test]
#[ignore = "needs Chromium"]
fn a_review_marks_its_blunders_and_the_new_tile_and_jumps_by_key_and_by_click() {
    let sandbox = Sandbox::new();
    sandbox.ok("play --depth 1 --weights untuned --seed 6 --quiet --record <b>a&b");
    let review = sandbox.json("review <b>a&b --judge expectimax-2 --playouts 256 --out game.html");
    let blunders = review["blunders"].as_array().unwrap();
    let position_of = |blunder: &Value| blunder["move"].as_u64().unwrap() - 1;
    assert!(blunders.len() >= 2 && review["ending"]["cause"] == "blunder", "{blunders:?}");
    let chromium = Browser::open(&format!("{}/game.html", serve(sandbox.path(""), "")));
    chromium.assert_is_whole_and_fits_a_phone();
    chromium.screenshot("review-phone");
    assert_eq!(chromium.value(POSITION), review["ending"]["blunder"].as_u64().unwrap() - 1);
    assert_has(&chromium.text("#keys"), &["Space", "next blunder", "new tile"]);

    chromium.show_on(Screen::Desktop);
    chromium.press([key::HOME]);
    for blunder in blunders {
        chromium.press(['n']);
        let better = blunder["better"].as_str().unwrap();
        assert_eq!(chromium.value(POSITION), position_of(blunder));
        assert_has(&chromium.text("#opinion"), &["A blunder", &format!("{better} had")]);
        assert_has(&chromium.text("#values .better"), &[better, "%"]);
        assert_eq!(chromium.value("document.getElementById('better-arrow').className"), format!("arrow {better}"));
    }
    let points = chromium.text("#values .better td:nth-child(3)");
    assert!(points.ends_with(" more"), "the network prefers a life to a sure death: {points}");
    assert!(chromium.text("#values .chosen td:nth-child(3)").parse::<u32>().unwrap() < 500);
    chromium.screenshot("review-light");
    chromium.press(['p']);
    assert_eq!(chromium.value(POSITION), position_of(&blunders[blunders.len() - 2]));

    // The ring is on the one tile that the slide did not leave there.
    chromium.press([key::RIGHT]);
    let blunder = &blunders[blunders.len() - 2];
    let before: [[u32; 4]; 4] = serde_json::from_value(blunder["board"].clone()).unwrap();
    let played = tune2048::Direction::ALL.into_iter().find(|direction| blunder["played"] == direction.to_string());
    let (slid, _) = tune2048::Board::from_tiles(before).unwrap().slide(played.unwrap()).unwrap();
    let unringed = "[...board.children].map((cell) => cell.matches('.new') ? 0 : Number(cell.textContent))";
    assert_eq!(chromium.value(unringed), json!(slid.tiles().as_flattened()));

    let first = &blunders[0];
    for button in [".mark", "#blunders button"] {
        chromium.press([key::END]);
        chromium.click(&format!("{button}[data-move='{}']", first["move"]));
        assert_eq!(chromium.value(POSITION), position_of(first));
    }
    chromium.click(".timeline:first-child .plot");
    let middle = review["moves"].as_f64().unwrap() / 2.0;
    assert!((chromium.value(POSITION).as_f64().unwrap() - middle).abs() < middle / 20.0);
    chromium.show_in(Scheme::Dark);
    chromium.screenshot("review-dark");
    chromium.press([' ']);
    assert_eq!(chromium.text("#play"), "Pause");
}
