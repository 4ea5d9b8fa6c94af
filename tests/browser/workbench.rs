//! Each view of `serve`, used as a person would.

use serde_json::{Value, json};

use crate::driven::{Browser, Scheme, Screen, key};
use crate::sandbox::{self, Sandbox, assert_has};
use crate::server::Server;

const BOARD: &str = "2,4,0,0,0,16,8,0,0,0,128,2,4,32,512,2048";

/// The page, with a quick player.
fn open(server: &Server, view: &str) -> Browser {
    let chromium = Browser::open_on(Screen::Desktop, &format!("http://{}{}/icon.svg", server.host, server.root));
    chromium
        .value(r#"localStorage['tune2048.player'] = '{"name":"untuned","search":"alphabeta:depth=2","changes":{}}'"#);
    chromium.visit(server, view);
    chromium
}

impl Browser {
    /// With loaded dice. Saved files and uncaught errors are noted in `window`.
    fn visit(&self, server: &Server, view: &str) {
        self.visit_at(&format!("http://{}{}/#{view}", server.host, server.root));
    }

    pub fn visit_at(&self, address: &str) {
        self.go_to(address);
        self.value(
            "(window.Math.random = () => 0, window.errors = [], window.one = (selector) => document.querySelector(selector),
              ['error', 'unhandledrejection', 'securitypolicyviolation'].forEach((type) =>
                addEventListener(type, (event) => errors.push(String(event.message ?? event.reason ?? event.blockedURI)))),
              URL.createObjectURL = (blob) => (window.saved ??= blob, '#saved'), HTMLAnchorElement.prototype.click = () => {})",
        );
    }

    #[track_caller]
    pub fn wait_for_text(&self, selector: &str, text: &str) {
        self.wait_until(&format!("one({selector:?})?.textContent.includes({text:?})"));
    }

    pub fn set(&self, selector: &str, value: &str) {
        let events = "['input', 'change'].forEach((type) => field.dispatchEvent(new Event(type)))";
        self.value(&format!("((field) => (field.value = {value:?}, {events}))(one({selector:?}))"));
    }

    pub fn drop_files(&self, files: &[(&str, &str)]) {
        let add = "([name, text]) => dataTransfer.items.add(new File([text], name))";
        let drop = "dispatchEvent(new DragEvent('drop', { dataTransfer }))";
        self.value(&format!("((dataTransfer) => ({}.forEach({add}), {drop}))(new DataTransfer())", json!(files)));
    }

    /// A new game to its end, with the arrow keys in turn.
    pub fn play_badly(&self) {
        self.press(['n']);
        self.wait_until("one('#game-moves').textContent === '0'");
        let press = "(key) => one('#play-view').dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }))";
        self.value(&format!(
            "Array(80).fill(['ArrowUp', 'ArrowLeft', 'ArrowDown', 'ArrowRight']).flat().forEach({press})"
        ));
        self.wait_until("!one('#game-over').hidden");
    }

    pub fn download(&self, selector: &str, form: &str) -> Value {
        self.value("window.saved = null");
        self.set(&format!("{selector} select"), form);
        self.click(&format!("{selector} button"));
        self.wait_until("window.saved");
        self.value("saved.text()")
    }

    /// Types the board into the editor of the Play view.
    fn set_up_the_board(&self) {
        self.wait_for_text("#advice-title", "Best move");
        self.press(['e']);
        self.wait_until("one('dialog[open]')");
        self.press(BOARD.chars().chain([key::TAB, key::ENTER]));
        self.wait_until("one('#board').ariaLabel.endsWith('4 32 512 2048') && !one('#advice.stale')");
    }

    /// In light and in dark. Nothing has gone wrong, no name has become a tag, and the view fits a phone.
    fn look(&self, name: &str) {
        let ground = || self.value("getComputedStyle(document.body).backgroundColor");
        let light = ground();
        self.screenshot(&format!("workbench-{name}"));
        self.assert_is_readable();
        self.show_in(Scheme::Dark);
        self.wait_until("document.documentElement.dataset.theme === 'dark'");
        assert_ne!(ground(), light);
        self.screenshot(&format!("workbench-{name}-dark"));
        self.show_on(Screen::Phone);
        self.screenshot(&format!("workbench-{name}-phone"));
        assert_eq!(self.value("document.documentElement.scrollWidth"), 380);
        self.assert_is_readable();
        self.show_on(Screen::Desktop);
        self.show_in(Scheme::Light);
        assert_eq!(
            self.value("[errors, one('b'), one('#report').shadowRoot.querySelector('b')]"),
            json!([[], null, null])
        );
        assert_eq!(
            self.value("performance.getEntriesByType('resource').every(({ name }) => name.startsWith(origin))"),
            true
        );
    }
}

#[test]
#[ignore = "needs Chromium"]
fn play_shows_the_exact_chances_of_an_endgame_table() {
    let sandbox = Sandbox::new();
    sandbox.ok("endgames --memory 100MB");
    let server = Server::start(&sandbox);
    let page = open(&server, "play");
    page.wait_for_text("#advice-title", "Best move");
    page.press(['e']);
    page.wait_until("one('dialog[open]')");
    page.press("4096,1024,256,4/2048,512,64,16/2,8,16,8/0,2,4,2".chars().chain([key::TAB, key::ENTER]));
    page.wait_for_text("#advice", "chance of 64–leaves89.28%–");
    assert_has(&page.text("#advice-legend"), &["The chance of building a 64 is exact"]);
    page.look("endgame");
}

#[test]
#[ignore = "needs Chromium"]
fn play_is_watched_taken_over_and_follows_a_slider() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let page = open(&server, "play");
    page.set_up_the_board();
    assert_has(&page.text("#advice-title"), &["Best move: down", "204 nodes"]);
    assert_eq!(page.text("#advice .value"), "value−11.32.1−3−2");
    assert_has(&page.text("#advice"), &["monotonicity−31−9−8−9"]);

    page.press([key::LEFT, key::UP, 'u']);
    page.wait_until("one('#game-moves').textContent === '1' && !one('#advice.stale')");
    page.press(['u']);
    page.wait_until("one('#game-moves').textContent === '0' && !one('#advice.stale')");

    page.wait_until("one('#play-score small')");
    page.value("one('#slider-0').focus()");
    page.press([key::HOME]);
    page.wait_for_text("#advice", "monotonicity−3.1−0.9−0.8−0.9");
    page.wait_for_text("#play-score", "before");
    assert_has(page.download("#play-download", "weights").as_str().unwrap(), &["monotonicity = 1"]);

    page.press([key::ESCAPE, ' ']);
    page.wait_until("Number(one('#game-moves').textContent) > 2 && document.getAnimations().length > 0");
    page.press([key::DOWN]);
    page.wait_for_text("#watch", "Watch");
    page.look("play");

    page.set("#player-name", "random");
    page.set("#speed", "5000");
    page.press([' ']);
    page.wait_until("!one('#game-over').hidden");
    let end = page.value("one('#board').ariaLabel");
    page.reload();
    page.wait_until(&format!("document.querySelector('#board').ariaLabel === {end}"));
}

#[test]
#[ignore = "needs Chromium"]
fn search_steps_to_each_kind_of_cut_off_and_counts_as_hint_does() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let page = open(&server, "play");
    page.set_up_the_board();
    page.press(['3']);
    page.wait_until("one('.method')");
    page.press([key::RIGHT, key::RIGHT]);
    assert_has(&page.text("#narration"), &["The adversary tries a 2 in row 1, column 3"]);
    page.press([key::DOWN]);
    assert_has(&page.text("#narration"), &["β cut-off"]);
    assert_eq!(page.value("one('.node.current') && one('.node.skipped').textContent.includes('✂')"), true);
    page.look("search");
    // Three moves are searched to their ends, and the fourth is refuted.
    page.press([key::UP, key::RIGHT, key::UP, key::RIGHT, key::UP, key::DOWN]);
    assert_has(&(page.text("#narration") + &page.text(".level .turn")), &["α cut-off", "α = 2.1β = +∞"]);
    page.press([key::END]);
    assert_has(&page.text("#narration"), &["The player moves down"]);

    page.click("#all-values");
    page.wait_for_text("#methods", "147 nodes");
    for (card, player) in (1..).zip(["minimax", "alphabeta:ordering=0", "expectimax"]) {
        let hint = sandbox.json(&format!("hint {BOARD} --weights untuned --depth 2 --player {player}"));
        assert_eq!(page.text(&format!(".method:nth-child({card}) .count")), format!("{} nodes", hint["nodes"]));
    }

    page.click(".method:nth-child(3)");

    page.press([key::HOME, key::RIGHT, key::UP]);
    assert_has(&(page.text("#narration") + &page.text("#tree")), &["left averages", "MEAN"]);
    assert_eq!(page.value("errors"), json!([]));
}

#[test]
#[ignore = "needs Chromium"]
fn write_marks_a_mistake_and_measures_tunes_and_downloads() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let page = open(&server, "write");
    page.wait_for_text("#verdict", "It compiles");
    page.set("#draft-search", "greedy");
    page.value("(source.focus(), source.select())");
    page.press(
        "W = 1.5\ndef evaluate(grid):\nreturn W * grid[0][0] + grid[0][9]"
            .replace('\n', &key::ENTER.to_string())
            .chars(),
    );
    page.wait_for_text("#lines > :nth-child(3).error", "IndexError");
    page.look("write-mistake");

    page.set("#source", "import os\nW = 1.5\ndef evaluate(grid):\n    return W * os.getpid()  # <b>\n");
    page.wait_for_text("#write-problem pre", "tune2048 play --weights drafts/mine/mine.py");

    let source =
        "SPACE = 0.5\ndef evaluate(grid):\n    return SPACE * sum(row.count(0) for row in grid) + grid[0][0] ** 0.5\n";
    page.set("#source", source);
    page.wait_for_text("#findings", "Tuning SPACE");
    page.click("#measure");
    page.wait_for_text("#write-score", "1,000 games;");
    sandbox.write("same.py", source);
    let mean = sandbox.json("eval --weights same.py --player greedy --games 1000")["mean_score"].as_f64().unwrap();
    assert!(page.text("#write-score .mean").replace(',', "").starts_with(&format!("{mean:.0} 95%")));

    page.set("#draft-time", "1s");
    page.click("#tune-draft");
    page.wait_until("!one('#draft-run').hidden && !one('#adopt').hidden");
    page.look("write");
    assert_eq!(page.download("#write-download", "python"), sandbox.ok("export runs/mine --python"));
    page.click("#adopt");
    page.wait_until(&format!("source.value === {}", json!(sandbox.ok("export runs/mine --python"))));
    page.click("#watch-draft");
    page.wait_until("Number(one('#game-moves').textContent) > 0 && one('#sliders label')?.textContent === 'SPACE'");
}

#[test]
#[ignore = "needs Chromium"]
fn runs_are_followed_stopped_resumed_and_compared() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let page = open(&server, "runs");
    let report = "one('#report').shadowRoot";
    page.wait_until("!one('#no-report').hidden && one('#experiment option')");
    let tuner = sandbox.start("tune drilled.toml --for 1h --threads 1 --out <b>a&b");
    page.wait_for_text("#run-list", "<b>a&brunningStop");
    page.wait_until(&format!("{report}.querySelector('svg polyline')"));
    page.click(".run-action");
    sandbox::finish(tuner, 130);
    page.wait_for_text("#run-list", "interruptedResume");

    page.set("#experiment", "tiny.toml");
    page.set("#run-time", "1h");
    page.value("(one('#start-run').click(), one('#start-run').click())");
    page.wait_for_text("#run-list", "runs/tinyrunning");
    // The run goes on without its page.
    page.go_to("about:blank");
    let generation = |row: &Value| row["generation"].as_u64().unwrap();
    let so_far = generation(&server.call("run", "runs/tiny".into()));
    server.wait_for_run("runs/tiny", |row| generation(row) > so_far);

    page.visit(&server, "runs");
    page.wait_for_text("#run-list", "runs/tinyrunning");
    page.click(".run-action");
    page.wait_for_text("#run-list", "runs/tinyinterrupted");
    page.set(".run-time", "soon");
    page.click(".run-action");
    page.wait_for_text("#run-list .problem", "soon");
    page.set(".run-time", "1s");
    assert_eq!(page.text("#run-list .problem"), "");
    page.click(".run-action");
    page.wait_for_text("#run-list", "runs/tinyfinished");
    page.wait_until(&format!("{report}.textContent.includes('finished')"));
    page.look("runs");

    page.click("#run-list li:nth-child(2) [type=checkbox]");
    page.wait_until(&format!("{report}.textContent.includes('2 runs') && {report}.textContent.includes('<b>a&b')"));
    page.click("#compare");
    page.wait_until("one('#comparison').shadowRoot.querySelector('table')");
    assert_eq!(page.value(&format!("{report}.querySelector('h1').checkVisibility()")), false);
    assert!(!sandbox.path("runs/tiny-2").exists());
    page.look("runs-compared");
}

#[test]
#[ignore = "needs Chromium"]
fn a_whole_file_is_tuned_and_offered_with_its_new_numbers() {
    let sandbox = Sandbox::new();
    let agent = "class PlayerAI:
    space = -30.0  # für leere Felder

    def rate(self, grid):
        return self.space * len(grid.getAvailableCells()) + grid.map[0][0]

    def getMove(self, grid):
        return max(grid.getAvailableMoves(), key=lambda move: self.rate(move[1]))[0]
";
    sandbox.write("PlayerAI.py", agent);
    let server = Server::start(&sandbox);
    let page = open(&server, "runs");
    page.wait_until("one('#experiment').textContent.includes('PlayerAI.py')");
    page.set("#experiment", "PlayerAI.py");
    page.click("#start-run");
    page.wait_for_text("#runs-problem", "has a search of its own");
    page.drop_files(&[("PlayerAI.py", agent)]);
    page.wait_until("!one('#own-search').hidden");
    page.look("write-whole-file");
    page.set("#draft-search", "greedy");
    page.wait_until("!one('#tune-draft').disabled");
    page.press([key::ESCAPE, '4']);
    page.wait_until("one('#experiment').textContent.includes('drafts/')");
    page.set("#experiment", "drafts/PlayerAI/PlayerAI.py");
    page.set("#run-time", "3s");
    page.click("#start-run");
    let report = "one('#report').shadowRoot";
    page.wait_until(&format!("{report}.textContent.includes('has not played: the workbench starts no Python')"));
    page.look("runs-whole-file");

    let exported = sandbox.ok("export runs/PlayerAI --python");
    assert_eq!(page.download("#run-download", "python"), exported);
    let link = format!("{report}.querySelector('a[download=\"PlayerAI.py\"]').href");
    let bytes = format!("Uint8Array.from(atob({link}.split(',')[1]), (byte) => byte.charCodeAt(0))");
    assert_eq!(page.value(&format!("new TextDecoder().decode({bytes})")), exported);
}

#[test]
#[ignore = "needs Chromium"]
fn a_persons_game_is_swiped_reviewed_and_never_lost() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let page = open(&server, "play");
    let has_moves = |count: &str| page.wait_until(&format!("one('#game-moves').textContent === '{count}'"));
    page.wait_for_text("#advice-title", "Best move");
    page.play_badly();
    let moves = page.text("#game-moves");
    page.press([' ', 'n']);
    has_moves("0");
    page.press(['u']);
    has_moves(&moves);

    page.wait_until("one('#kept-games').length === 2");
    let file = page.value("one('#kept-games').options[1].value");
    let file = file.as_str().unwrap();
    sandbox.wait_for(file, "\"move\":null");
    page.press(['r']);
    page.wait_for_text("#review-title", "Lost by");
    let blunders = sandbox.json(&format!("review {file}"))["blunders"].as_array().unwrap().len();
    assert_has(&page.text("#review-reasons"), &[&format!("{blunders} blunder")]);
    page.look("review");
    page.click("#try-again");
    page.wait_until("one('#game-over').hidden");
    page.press(['u']);
    has_moves(&moves);

    page.show_on(Screen::Phone);
    page.press(['n']);
    has_moves("0");
    page.swipe([190, 400], [0, 80]);
    has_moves("1");
    page.wait_until("one('#kept-games').length === 3");
    page.press(['2']);
    page.wait_until("!one('#write-view').hidden");
    page.press(['1']);
    page.wait_until("!one('#play-view').hidden");
    page.press(['e']);
    page.wait_until("one('dialog[open]')");
    page.back();
    page.wait_until("!one('dialog[open]') && !one('#write-view').hidden");

    page.press(['1']);
    page.wait_until("!one('#play-view').hidden && !one('#advice.stale')");
    drop(server);
    page.press([key::LEFT, key::LEFT, key::LEFT, key::RIGHT]);
    page.wait_for_text("#trouble", "does not answer");
    assert_eq!(page.value("JSON.parse(sessionStorage['tune2048.game']).moves"), "d");

    // Another port is another origin.
    let server = Server::start(&sandbox);
    page.visit(&server, "play");
    has_moves("1");
    page.set("#kept-games", file);
    has_moves(&moves);
}

#[test]
#[ignore = "needs Chromium"]
fn the_sliders_follow_an_edited_file_and_an_open_board_can_be_read() {
    let sandbox = Sandbox::new();
    let source = |weight| {
        format!(
            "SPACE = {weight}\nA_LONG_NAME_FOR_THE_WEIGHT_OF_EACH_CELL = [[8, 4], [2, 1]]\ndef evaluate(grid):\n    cells = A_LONG_NAME_FOR_THE_WEIGHT_OF_EACH_CELL\n    corner = sum(cells[r][c] * grid[r][c] for r in range(2) for c in range(2))\n    return SPACE * sum(row.count(0) for row in grid) + 1234.5 * corner\n"
        )
    };
    sandbox.write("mine.py", source(40));
    let server = Server::start(&sandbox);
    let page = open(&server, "play");
    page.wait_for_text("#player-name", "mine.py");
    page.set("#player-name", "mine.py");
    page.wait_for_text("#sliders", "SPACE40");
    sandbox.write("mine.py", source(70));
    page.wait_for_text("#sliders", "SPACE70");
    page.look("matrix");
    page.press(['3']);
    page.wait_until("one('.method')");
    page.press([key::END]);
    page.look("search-open-board");
}
