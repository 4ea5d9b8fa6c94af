//! The workbench's calls give what the commands give, and its runs are ordinary ones.

use serde_json::{Value, json};

use crate::sandbox::{self, Sandbox, assert_has};
use crate::server::Server;

const ROWS: [[u32; 4]; 4] = [[2, 4, 0, 0], [0, 16, 8, 0], [0, 0, 128, 2], [4, 32, 512, 2048]];
const HEURISTIC: &str = "SPACE = 40.0\nCORNER = 0.5\n\ndef evaluate(grid):\n    return SPACE * sum(row.count(0) for row in grid) + CORNER * grid[0][0]\n";

fn position() -> Value {
    json!({ "seed": 1, "start": ROWS, "moves": "" })
}

fn hint(sandbox: &Sandbox, flags: &str) -> Value {
    sandbox.json(&format!("hint {} {flags}", json!(ROWS)))
}

#[test]
fn advice_score_and_downloads_follow_a_slider_as_the_commands_follow_a_file() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let player = json!({ "name": "untuned", "search": "greedy", "changes": { "weights.smoothness": 7.5 } });
    let file = server.call("download", json!({ "player": player, "form": "weights" }));
    sandbox.write("moved.toml", file["text"].as_str().unwrap());
    assert_has(&sandbox.read("moved.toml"), &["smoothness = 7.5", "greedy"]);

    let advice = &server.call("turn", json!({ "game": position(), "player": player }))["advice"];
    assert_eq!(advice["moves"], hint(&sandbox, "--weights moved.toml")["moves"]);
    assert_ne!(advice["moves"], hint(&sandbox, "--weights untuned --player greedy")["moves"]);

    let score = server.call("score", json!({ "player": player, "games": 50, "seconds": 600 }));
    let measured = sandbox.json("eval --weights moved.toml --games 50");
    assert_eq!([&score["mean"], &score["ci95"]], [&measured["mean_score"], &measured["score_ci95"]]);

    let hand_in = server.call("download", json!({ "player": { "name": "moved.toml" }, "form": "zhaw" }));
    assert_eq!(hand_in["text"], sandbox.ok("export moved.toml --agent zhaw"));
    let too_large = json!({ "name": "untuned", "changes": { "weights.smoothness": 1e9 } });
    assert_has(&server.refused("player", too_large), &["`smoothness` cannot be"]);
}

#[test]
fn every_listed_player_advises_and_a_game_is_that_of_play() {
    let sandbox = Sandbox::new();
    sandbox.ok("endgames --memory 100MB");
    let server = Server::start(&sandbox);
    let lists = server.call("lists", Value::Null);
    assert_eq!(lists["experiment_files"], json!(["drilled.toml", "tiny.toml"]));
    for name in ["shipped_weights", "unweighted"].iter().flat_map(|list| lists[list].as_array().unwrap()) {
        let rules = json!({ "size": if name == "perfect" { "2x2" } else { "4x4" } });
        server.call("player", json!({ "name": name, "rules": rules }));
        let game = if name == "perfect" { json!({ "seed": 1, "moves": "", "rules": rules }) } else { position() };
        let answer = server.call("turn", json!({ "game": game, "player": { "name": name } }));
        assert!(answer["advice"]["move"].is_string(), "{name}");
    }

    assert_eq!(server.call("player", json!({ "name": "untuned", "search": "random" }))["search"], "random");

    let mut moves = String::new();
    let end = loop {
        let turn = json!({ "game": { "seed": 7, "moves": moves }, "player": { "name": "greedy" }, "play": 9999 });
        let first_line = server.post("turn", &turn).body.lines().next().unwrap().parse::<Value>().unwrap();
        moves += first_line["position"]["played"].as_str().unwrap();
        if first_line["position"]["legal"] == json!([]) {
            break first_line["position"].clone();
        }
    };
    let played = sandbox.json("play --weights greedy --seed 7");
    assert_eq!([&end["board"], &end["score"]], [&played["board"], &played["score"]]);
    let impossible = json!({ "game": { "seed": 7, "moves": moves + "u" }, "player": { "name": "greedy" } });
    assert_has(&server.refused("turn", impossible), &["cannot be made"]);
}

#[test]
fn a_tree_has_the_move_values_and_count_of_hint() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.py", HEURISTIC);
    let server = Server::start(&sandbox);
    let search = |name, method, depth| {
        let question = json!({ "method": method, "depth": depth, "all_values": true });
        json!({ "game": position(), "player": { "name": name }, "question": question })
    };
    for (name, depth) in [("untuned", 2), ("mine.py", 3), ("network", 2)] {
        for method in ["minimax", "textbook", "expectimax"] {
            let tree = server.call("search", search(name, method, depth));
            let hint = hint(&sandbox, &format!("--weights {name} --player {}", tree["search"].as_str().unwrap()));
            assert_eq!([&tree["move"], &tree["count"]], [&hint["move"], &hint["nodes"]], "{name} {method}");
            for child in tree["nodes"][0]["children"].as_array().unwrap() {
                let ending = tree["steps"].as_array().unwrap().iter().rfind(|step| step["node"] == *child).unwrap();
                let direction = tree["nodes"][child.as_u64().unwrap() as usize]["move"].as_str().unwrap();
                assert_eq!(ending["value"], hint["moves"][direction]["value"]);
            }
        }
    }
    assert_has(&server.refused("search", search("untuned", "minimax", 4)), &["from 1 to 3"]);
    assert_has(&server.refused("search", search("uct", "minimax", 2)), &["evaluates no boards"]);
}

#[test]
fn a_mistake_in_a_draft_has_its_line_and_a_sound_one_is_tuned() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let draft = |source: &str| json!({ "name": server.draft(source)["path"] });
    for (source, line, words) in [
        ("def evaluate(grid):\n    return 1 +* 2\n", 2, "syntax error"),
        ("def evaluate(grid):\n    total = 0\n    return totl\n", 3, "totl"),
        ("def evaluate(grid):\n\n\n    return 1 / grid[0][0]\n", 4, "on the board"),
    ] {
        let problem = &server.call("check", draft(source))["problem"];
        assert_eq!(problem["line"], line, "{problem}");
        assert_has(problem["message"].as_str().unwrap(), &[words]);
    }
    assert_has(&server.call("check", draft(HEURISTIC))["notes"].to_string(), &["SPACE, CORNER"]);
}

#[test]
fn a_download_has_the_tuned_numbers_through_edits_and_never_another_runs() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let source = &HEURISTIC.replace("40.0", "-40.0");
    let mut draft = server.draft(source);
    assert_eq!(server.call("tune", json!({ "what": draft["path"], "time": "1h" })), "runs/mine");
    server.wait_for_run("runs/mine", |row| row["generation"].as_u64() > Some(30));
    server.call("stop", "runs/mine".into());
    server.wait_for_run("runs/mine", |row| row["is_running"] == false);
    let tuned = sandbox.ok("export runs/mine --python");
    assert_ne!(&tuned, source);

    let mut download_after = |key: &str, typed: Value, form: &str| {
        draft[key] = typed;
        draft = server.call("keep-draft", draft.clone());
        server.call("download", json!({ "player": { "name": draft["path"], "is_tuned": true }, "form": form }))
    };
    assert_eq!(
        download_after("source", format!("# why\n{source}").into(), "python")["text"],
        format!("# why\n{tuned}")
    );
    assert_eq!(download_after("name", "Mine v2".into(), "python")["name"], "Mine v2.py");
    let weights = download_after("settings", json!({ "search": "expectimax:depth=3" }), "weights");
    assert_has(weights["text"].as_str().unwrap(), &["expectimax", "depth = 3"]);
    let edited = download_after("source", HEURISTIC.replace("40.0", "41.0").into(), "python");
    assert_has(edited["text"].as_str().unwrap(), &["SPACE = 41.0\n", tuned.lines().nth(1).unwrap()]);

    std::fs::remove_dir_all(sandbox.path("runs")).unwrap();
    sandbox.write("mine.py", format!("# somebody else's\n{source}"));
    sandbox.ok("tune mine.py --player greedy --generations 8");
    assert_eq!(download_after("source", source.as_str().into(), "python")["text"], *source);
    assert_has(&server.refused("resume", json!({ "what": "runs/mine" })), &["already finished"]);
}

#[test]
fn two_tabs_lose_neither_a_text_nor_a_game() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let mut draft = server.draft("# both");
    for (text, path) in [("# first", "drafts/mine/mine.py"), ("# second", "drafts/mine-2/mine.py")] {
        draft["source"] = text.into();
        assert_eq!(server.call("keep-draft", draft.clone())["path"], path);
    }
    assert_eq!(
        ["mine", "mine-2"].map(|folder| sandbox.read(&format!("drafts/{folder}/mine.py"))),
        ["# first", "# second"]
    );
    assert_eq!(server.call("keep-draft", json!({ "name": "../../x" }))["path"], "drafts/______x/______x.py");

    let keep = |moves: &str, file: &Value| {
        server.call(
            "keep-game",
            json!({ "game": { "seed": 1, "start": ROWS, "moves": moves }, "file": file, "name": "g" }),
        )
    };
    let both = keep("l", &Value::Null);
    for (moves, path) in [("lu", "games/g.jsonl"), ("lr", "games/g-2.jsonl")] {
        assert_eq!(keep(moves, &both)["path"], path);
        assert_eq!(server.call("game", path.into())["moves"], moves);
    }
}

#[test]
fn a_stored_draft_and_a_recording_of_play_open() {
    let sandbox = Sandbox::new();
    sandbox.write("drafts/mine/mine.py", HEURISTIC);
    sandbox.write("drafts/mine/draft.json", include_str!("../samples/format-1/draft.json"));
    sandbox.ok("play --player random --seed 3 --record game.jsonl");
    sandbox.write("other.jsonl", include_str!("../samples/games/plain.jsonl"));
    let server = Server::start(&sandbox);
    let settings = json!({ "search": "greedy", "function": "evaluate", "grid": "lists" });
    assert_eq!(server.call("draft", "drafts/mine/mine.py".into())["settings"], settings);
    assert_eq!(server.call("game", "game.jsonl".into())["seed"], 3);
    assert_has(&server.refused("game", "other.jsonl".into()), &["tune2048 review other.jsonl"]);
}

#[cfg(unix)]
#[test]
fn a_run_that_is_stopped_closed_and_killed_ends_as_one_that_never_was() {
    let sandbox = Sandbox::new();
    let generation = |row: &Value| row["generation"].as_u64().unwrap();
    let go_on = |server: &Server| {
        let before = generation(&server.call("run", "runs/tiny".into()));
        server.call("resume", json!({ "what": "runs/tiny" }));
        server.wait_for_run("runs/tiny", |row| generation(row) > before);
    };

    let mut server = Server::start(&sandbox);
    assert_eq!(server.call("tune", json!({ "what": "tiny.toml", "time": "1h" })), "runs/tiny");
    assert_has(&server.refused("resume", json!({ "what": "runs/tiny" })), &["another tuner is running"]);
    server.call("stop", "runs/tiny".into());
    server.wait_for_run("runs/tiny", |row| row["state"] == "interrupted" && row["is_running"] == false);
    go_on(&server);
    sandbox::signal(&server.process, rustix::process::Signal::INT);
    assert!(server.process.wait().unwrap().success());
    assert_eq!(sandbox.events("runs/tiny", "stop").len(), 2);

    go_on(&Server::start(&sandbox));
    let row = Server::start(&sandbox).call("run", "runs/tiny".into());
    assert_eq!(row["state"], "stopped without warning");
    let last = generation(&row) + 3;
    sandbox.ok(&format!("tune --out runs/tiny --generations {last}"));
    sandbox.ok(&format!("tune tiny.toml --out straight --generations {last}"));
    assert_eq!(sandbox.substance("runs/tiny"), sandbox.substance("straight"));
}

#[test]
fn a_network_is_learned_stopped_and_played() {
    let sandbox = Sandbox::new();
    sandbox.write("small.toml", "[search]\nmethod = 'td'\n[network]\ntuples = '5x4'\n");
    let server = Server::start(&sandbox);
    assert_eq!(server.call("tune", json!({ "what": "small.toml", "time": "1h" })), "runs/small");
    server.wait_for_run("runs/small", |row| row["generation"].as_u64() > Some(0));
    server.call("stop", "runs/small".into());
    server.wait_for_run("runs/small", |row| row["state"] == "interrupted");
    assert_has(server.call("report", json!(["runs/small"])).as_str().unwrap(), &["<svg"]);

    let player = json!({ "name": "runs/small" });
    let file = server.call("download", json!({ "player": player, "form": "weights" }));
    sandbox.write("learned.toml", file["text"].as_str().unwrap());
    let advice = &server.call("turn", json!({ "game": position(), "player": player }))["advice"];
    assert_eq!(advice["moves"], hint(&sandbox, "--weights learned.toml")["moves"]);
    assert_has(file["notes"][0].as_str().unwrap(), &[".ntuple, which a run may delete"]);
    for (form, flags) in [("python", "--python"), ("columbia", "--agent columbia")] {
        let file = server.call("download", json!({ "player": { "name": "learned.toml" }, "form": form }));
        assert!(file["text"] == sandbox.ok(&format!("export learned.toml {flags}")), "{form}");
    }
}

#[test]
fn a_terminals_run_is_listed_stopped_and_compared() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    sandbox.ok("tune tiny.toml --generations 1");
    let tuner = sandbox.start("tune tiny.toml --for 1h --threads 1 --out elsewhere/long");
    server.wait_for_run("elsewhere/long", |row| row["is_running"] == true && row["generation"].as_u64() > Some(20));
    let rows = server.call("runs", Value::Null);
    assert_eq!([&rows[0]["path"], &rows[1]["path"]], ["elsewhere/long", "runs/tiny"]);

    server.call("stop", "elsewhere/long".into());
    assert_has(&sandbox::finish(tuner, 130).1, &["asked this run to stop", "Interrupted, and saved"]);
    let both = json!(["elsewhere/long", "runs/tiny"]);
    assert_has(server.call("report", both.clone()).as_str().unwrap(), &["<svg", "elsewhere/long", "runs/tiny"]);
    assert_has(server.call("compare", both).as_str().unwrap(), &["<table", "elsewhere/long"]);
    assert_eq!(server.call("tune", json!({ "what": "tiny.toml" })), "runs/tiny-2");
}
