//! The folder that `web/build` writes, from a plain file server.

use std::path::Path;

use serde_json::json;

use crate::driven::{Browser, Screen, key};
use crate::sandbox::{Sandbox, assert_has};

const AGENT: &str = "from terms import corner\r
\r
class PlayerAI:\r
    space = -30.0\r
\r
    def rate(self, grid):\r
        return self.space * len(grid.getAvailableCells()) + corner(grid.map)\r
\r
    def getMove(self, grid):\r
        return max(grid.getAvailableMoves(), key=lambda move: self.rate(move[1]))[0]\r
";
const HELPER: &str = "def corner(rows):\n    return rows[0][0] + rows[0][1]\n";

/// The site lies under a path, as it does on GitHub Pages.
fn address() -> String {
    let web = Path::new(env!("CARGO_MANIFEST_DIR")).join("web");
    assert!(web.join("dist").exists(), "run `bash web/build` first");
    crate::site::serve(web, "") + "/dist/index.html"
}

/// Out of the browser's database.
fn copy_run(page: &Browser, run: &str, sandbox: &Sandbox) {
    let done = "((request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result))))";
    for name in ["experiment.toml", "log.jsonl", "checkpoint.json", "best.toml"] {
        let get = format!("(base) => {done}(base.transaction('files').objectStore('files').get('{run}/{name}'))");
        let text = "({ bytes }) => new TextDecoder().decode(bytes)";
        let text = page.value(&format!("{done}(indexedDB.open('tune2048 /dist/')).then({get}).then({text})"));
        sandbox.write(&format!("{run}/{name}"), text.as_str().unwrap());
    }
}

fn a_game_is_the_native_one_and_is_kept_and_reviewed(page: &Browser, sandbox: &Sandbox, site: &str) {
    page.visit_at(&format!("{site}#play"));
    page.wait_for_text("#advice-title", "Best move");
    page.set("#player-name", "greedy");
    page.set("#speed", "5000");
    page.wait_for_text("#play-score", "1,000 games;");
    let mean = sandbox.json("eval --weights greedy --games 1000")["mean_score"].as_f64().unwrap();
    assert!(page.text("#play-score .mean").replace(',', "").starts_with(&format!("{mean:.0} 95%")));
    page.press(['n', ' ']);
    page.wait_until("!one('#game-over').hidden");
    assert_eq!(
        page.text("#game-score").replace(',', ""),
        sandbox.json(&format!("play --weights greedy --seed {}", page.text("#game-seed")))["score"].to_string()
    );

    page.play_badly();
    page.press(['r']);
    page.wait_for_text("#review-title", "Lost by");
    assert_has(&page.text("#review-board"), &["played", "better"]);
    page.assert_is_readable();
    page.click("#try-again");
    page.wait_until("one('#game-over').hidden && one('#kept-games').length === 2");
}

fn an_agent_is_dropped_tuned_through_a_reload_and_downloaded(page: &Browser, sandbox: &Sandbox, site: &str) {
    page.drop_files(&[("terms.py", HELPER), ("PlayerAI.py", AGENT)]);
    page.wait_for_text("#own-search-title", "Which search is yours?");
    page.wait_until("!one('#own-search').hidden && one('#tune-draft').disabled");
    page.assert_is_readable();
    page.set("[name=spawn]", "worst");
    page.set("[name=plies]", "1");
    page.click("#own-search-form button");
    page.wait_until("!one('#tune-draft').disabled");
    page.set("#draft-time", "1h");
    page.click("#tune-draft");
    page.wait_until("one('#draft-run-curve').shadowRoot.querySelector('svg polyline')");

    page.reload();
    page.visit_at(&format!("{site}#write"));
    let generation =
        "Number(one('#draft-run-summary').textContent.replaceAll(',', '').match(/(\\d+) generation/)?.[1])";
    page.wait_until(&format!("{generation} > 0"));
    page.wait_until(&format!("{generation} > {}", page.value(generation)));

    // Another tab sees the run, and can stop it. Its edit leaves the first tab's text alone.
    let first = page.open_tab();
    page.visit_at(&format!("{site}#write"));
    page.wait_until("!one('#draft-run').hidden && !one('#stop-draft').hidden");
    page.click("#stop-draft");
    page.wait_until("!one('#adopt').hidden");
    page.set("#source", &format!("# from the second tab\n{}", AGENT.replace('\r', "")));
    page.wait_for_text("#download-what", "the champion of runs/PlayerAI");
    let tuned = page.download("#write-download", "python");
    assert_has(&page.text("#write-download"), &["Saved PlayerAI.py and terms.py."]);
    let generations = page.value(generation).as_u64().unwrap();
    page.switch_to(&first);
    page.set("#source", &format!("# from the first tab\n{}", AGENT.replace('\r', "")));
    page.wait_for_text("#draft-note", "drafts/PlayerAI-2/PlayerAI.py");

    sandbox.write("PlayerAI.py", AGENT);
    sandbox.write("terms.py", HELPER);
    let search = "course:depth=1,spawn=worst";
    copy_run(page, "runs/PlayerAI", sandbox);
    let exported = sandbox.ok("export runs/PlayerAI --python --run-python");
    assert!(!exported.contains("-30.0"));
    assert_eq!(tuned, format!("# from the second tab\r\n{exported}"));

    // The installed program goes on with the run, and ends as if it had tuned all of it.
    let stop = format!("--generations {} --proof 0", generations + 2);
    sandbox.ok(&format!("tune --out runs/PlayerAI --run-python {stop}"));
    sandbox.ok(&format!("tune PlayerAI.py --player {search} --out native {stop}"));
    assert_eq!(sandbox.substance("runs/PlayerAI").0, sandbox.substance("native").0);
    assert_eq!(sandbox.json("log runs/PlayerAI")["weights"], sandbox.json("log native")["weights"]);
}

fn a_run_ends_with_its_verdict(page: &Browser) {
    page.press([key::ESCAPE, '4']);
    page.wait_until("one('#experiment option') && !one('#runs-view').hidden");
    page.set("#experiment", "learn");
    page.click("#start-run");
    page.wait_for_text("#runs-problem", "Install tune2048");
    page.set("#experiment", "greedy");
    page.set("#run-time", "3s");
    page.click("#start-run");
    page.wait_until("/greedy.*finished.*95%/s.test(one('#report').shadowRoot.textContent)");
    page.assert_is_readable();
    page.press(['3']);
    page.wait_until("one('.method')");
}

fn try_all(page: &Browser) {
    let (sandbox, site) = (Sandbox::new(), address());
    a_game_is_the_native_one_and_is_kept_and_reviewed(page, &sandbox, &site);
    an_agent_is_dropped_tuned_through_a_reload_and_downloaded(page, &sandbox, &site);
    a_run_ends_with_its_verdict(page);
    assert_eq!(page.value("errors"), json!([]));
    assert_eq!(
        page.value("performance.getEntriesByType('resource').every(({ name }) => name.startsWith(origin))"),
        true
    );
}

#[test]
#[ignore = "needs Chromium and web/build"]
fn it_works_in_chromium() {
    try_all(&Browser::open_on(Screen::Desktop, "about:blank"));
}

#[test]
#[ignore = "needs Firefox and web/build"]
fn it_works_in_firefox() {
    try_all(&Browser::firefox());
}
