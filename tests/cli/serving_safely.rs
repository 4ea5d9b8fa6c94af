//! What the workbench refuses.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};
use crate::server::Server;

#[test]
fn only_its_own_page_on_loopback_is_answered() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let Server { host, root, .. } = &server;
    let port = host.strip_prefix("127.0.0.1:").unwrap();
    let get = |path: &str, headers: &str| server.exchange(&format!("GET {root}{path} HTTP/1.0\r\n{headers}\r\n\r\n"));
    let page = get("/", &format!("Host: localhost:{port}"));
    assert_has(&page.head, &["200 OK", "default-src 'none'; script-src 'self';", "frame-ancestors 'none'"]);

    for other in ["example.test", "example.test:PORT", "localhost.example.test:PORT", "127.0.0.1:1", "127.0.0.1", ""] {
        assert_eq!(get("/", &format!("Host: {}", other.replace("PORT", port))).status, 403, "{other}");
    }
    assert_eq!(get("/", "Accept: */*").status, 403);
    for path in ["/tiny.toml", "/../Cargo.toml", "/js/../index.html", "/api/lists"] {
        assert_eq!(get(path, &format!("Host: {host}")).status, 404, "{path}");
    }

    let start_a_run = |origin: &str, kind: &str| {
        let body = r#"{"what":"tiny.toml"}"#;
        let head =
            format!("Host: {host}\r\nOrigin: {origin}\r\nContent-Type: {kind}\r\nContent-Length: {}", body.len());
        server.exchange(&format!("POST {root}/api/tune HTTP/1.0\r\n{head}\r\n\r\n{body}")).status
    };
    let own = format!("http://{host}");
    for other in ["http://example.test", "null", "http://127.0.0.1:1", &format!("{own}.example.test")] {
        assert_eq!(start_a_run(other, "application/json"), 403, "{other}");
    }
    assert_eq!(start_a_run(&own, "text/plain"), 415);
    assert!(!sandbox.path("runs").exists());
    assert_eq!(start_a_run(&own, "application/json"), 200);

    assert_has(&sandbox.refused(&format!("serve --port {port}")), &["cannot listen on port", "--port 0"]);
}

#[test]
fn nothing_is_answered_without_the_secret_of_this_very_start() {
    let sandbox = Sandbox::new();
    let earlier = Server::start(&sandbox).root.clone();
    let mut server = Server::start(&sandbox);
    let own = server.root.clone();
    for root in ["", "/", &earlier, &own[..own.len() - 1], &format!("{own}0"), &format!("/x{own}")] {
        server.root = root.to_owned();
        assert_eq!(server.post("tune", &json!({ "what": "tiny.toml" })).status, 403, "{root}");
        let page = server.exchange(&format!("GET {root}/ HTTP/1.0\r\nHost: {}\r\n\r\n", server.host));
        assert!(page.status == 403 && !page.body.contains(&own[1..]), "{root}");
    }
    assert!(!sandbox.path("runs").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn its_socket_is_bound_to_loopback() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let port: u16 = server.host.rsplit(':').next().unwrap().parse().unwrap();
    let listening = format!(" {:08X}:{port:04X} 00000000:0000 0A ", u32::from_ne_bytes([127, 0, 0, 1]));
    assert!(std::fs::read_to_string("/proc/net/tcp").unwrap().contains(&listening));
}

#[test]
fn a_request_that_is_too_large_or_broken_is_refused_and_the_next_is_answered() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox);
    let head = format!(
        "POST {}/api/check HTTP/1.1\r\nHost: {}\r\nConnection: close\r\nContent-Type: application/json",
        server.root, server.host
    );
    assert_eq!(server.exchange(&format!("{head}\r\nContent-Length: 9000000000\r\n\r\n")).status, 413);
    let chunk = " ".repeat(0x100001);
    assert_eq!(server.exchange(&format!("{head}\r\nTransfer-Encoding: chunked\r\n\r\n100001\r\n{chunk}")).status, 413);
    assert_eq!(server.exchange(&format!("{head}\r\nX: {}", &chunk[..1 << 17].replace(' ', "x"))).status, 431);
    assert_eq!(server.exchange(&format!("{head}\r\nContent-Length: 1\r\n\r\n{{")).status, 400);

    let game = json!({ "seed": 1, "start": [[3, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]], "moves": "" });
    assert_has(&server.refused("turn", json!({ "game": game, "player": {} })), &["3"]);
    assert_eq!(
        server.call("board", json!({ "text": "2 . . . / . . . . / . . . . / . . . 4", "size": "4x4" }))[3][3],
        4
    );
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_working_folder_is_read_or_written() {
    use std::os::unix::fs::symlink;
    let outside = Sandbox::new();
    outside.write("secret.py", "SECRET = 1.5\ndef evaluate(grid):\n    return SECRET * grid[0][0]\n");
    outside.ok("tune tiny.toml --generations 1 --out run");
    let there = |name: &str| outside.path(name).display().to_string();
    let by_parent = format!("../{}/secret.py", outside.path("").file_name().unwrap().display());

    let sandbox = Sandbox::new();
    sandbox.write("naming.toml", format!("[heuristic]\nfile = {:?}\n", there("secret.py")));
    sandbox.write("climbing.toml", format!("[heuristic]\nfile = {by_parent:?}\n"));
    outside.write("secret.ntuple", include_bytes!("../../weights/network.ntuple"));
    sandbox.write("tables.toml", format!("[network]\nfile = {:?}\n", there("secret.ntuple")));
    sandbox.ok("tune tiny.toml --generations 1 --out leaky");
    sandbox.ok("tune tiny.toml --generations 1 --out inside");
    for (target, link) in [
        ("secret.py", "link.py"),
        ("run", "linked-run"),
        ("", "runs"),
        ("", "drafts"),
        ("", "games"),
        ("new", "leaky/games.jsonl"),
    ] {
        symlink(there(target), sandbox.path(link)).unwrap();
    }
    symlink("inside", sandbox.path("alias")).unwrap();
    // In a terminal they all work.
    sandbox.ok("export naming.toml");
    sandbox.ok("export climbing.toml");

    let server = Server::start(&sandbox);
    let assert_refused = |name, request| assert_has(&server.refused(name, request), &["under the working folder"]);
    for name in [&there("secret.py"), &by_parent, "link.py", "naming.toml", "climbing.toml", &there("missing.py")] {
        assert_refused("download", json!({ "player": { "name": name }, "form": "python" }));
        assert_refused("player", json!({ "name": "greedy", "search": format!("greedy:weights={name}") }));
        assert_refused("tune", json!({ "what": name }));
    }
    assert_refused("player", json!({ "name": "tables.toml" }));
    for run in [&there("run"), "linked-run", "runs/run", "leaky", "leaky/log.jsonl"] {
        assert_refused("report", json!([run]));
        assert_refused("resume", json!({ "what": run, "time": "1s" }));
        assert_refused("stop", json!(run));
    }
    assert_refused("tune", json!({ "what": "tiny.toml" }));
    assert_refused("keep-draft", json!({ "name": "x", "source": "" }));
    assert_refused("keep-game", json!({ "name": "x", "game": { "seed": 1, "moves": "" } }));
    assert_refused("game", json!(there("secret.py")));
    assert!(!outside.path("tiny").exists() && !outside.path("x").exists() && !outside.path("new").exists());

    let lists = server.call("lists", Value::Null);
    assert_eq!(lists["runs"], json!(["alias", "inside", "leaky"]));
    assert!(!lists.to_string().contains("link.py"));
    server.call("report", json!(["alias"]));
}

#[cfg(unix)]
#[test]
fn no_program_is_started_and_the_terminals_command_is_shown() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::new();
    let trace = sandbox.path("was-started");
    for program in ["python3", "systemd-inhibit", "player"] {
        sandbox.write(&format!("bin/{program}"), format!("#!/bin/sh\necho $0 >> '{}'\necho 1\n", trace.display()));
        std::fs::set_permissions(sandbox.path(&format!("bin/{program}")), PermissionsExt::from_mode(0o755)).unwrap();
    }
    let slow = "import os\nW = 1.5\ndef evaluate(grid):\n    return W * os.getpid()\n";
    sandbox.write("slow one.py", slow);
    sandbox.write(
        "agent.py",
        "W = 1.5\ndef find_best_move(board):\n    return 0 if W * board[0][0] + board[1][1] > 9 else 2\n",
    );
    let program =
        "[player]\nkind = 'command'\ncommand = ['bin/player']\n[parameters]\nx = { start = 1, min = 0, max = 2 }\n";
    sandbox.write("theirs/experiment.toml", program);
    sandbox.write("theirs/log.jsonl", "");

    let server = Server::start_with(&sandbox, |command| {
        command.env("PATH", sandbox.path("bin")).env_remove("TUNE2048_PYTHON");
    });
    let draft = json!({ "name": server.draft(slow)["path"] });
    let score = |player: Value| json!({ "player": player, "games": 1, "seconds": 1 });
    for (name, request, command) in [
        ("score", score(draft.clone()), "tune2048 play --weights drafts/mine/mine.py"),
        ("inspect", draft.clone(), "tune2048 play --weights drafts/mine/mine.py"),
        ("tune", json!({ "what": draft["name"] }), "tune2048 tune drafts/mine/mine.py"),
        ("score", score(json!({ "name": "slow one.py" })), "tune2048 play --weights 'slow one.py'"),
        ("tune", json!({ "what": "slow one.py" }), "tune2048 tune 'slow one.py'"),
        ("score", score(json!({ "name": "agent:agent.py" })), "tune2048 play --player agent:agent.py"),
        ("tune", json!({ "what": "agent:agent.py" }), "tune2048 tune agent:agent.py"),
        ("score", score(json!({ "name": "theirs" })), "tune2048 eval --weights theirs"),
        ("compare", json!(["theirs", "theirs"]), "tune2048 eval --weights theirs"),
        ("tune", json!({ "what": "theirs/experiment.toml" }), "tune2048 tune theirs/experiment.toml"),
        ("resume", json!({ "what": "theirs" }), "tune2048 tune --out theirs"),
    ] {
        assert_has(&server.refused(name, request), &["starts no other program", &format!("\n  {command}")]);
    }
    assert!(server.call("check", draft)["problem"]["line"].is_number());
    assert_eq!(server.call("run", "theirs".into())["command"], "tune2048 tune --out theirs");

    assert!(!trace.exists(), "{}", sandbox.read("was-started"));
    // The one exception keeps the machine awake.
    server.call("tune", json!({ "what": "tiny.toml" }));
    server.wait_for_run("runs/tiny", |row| row["generation"].as_u64() > Some(5));
    #[cfg(target_os = "linux")]
    sandbox.wait_for("was-started", "systemd-inhibit");
}
