//! A run of a student's whole file ends in that file's own games, and its numbers go where they must.

use std::process::Stdio;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::sandbox::{Sandbox, assert_has, finish};

/// Its weight of the empty cells has the wrong sign. `{first}` is the first statement of `getMove`.
const AGENT: &str = "EMPTY = -30.0
CORNER = 0.1

def evaluate(grid):
    rows = grid.map
    return EMPTY * sum(row.count(0) for row in rows) + CORNER * (2 * rows[0][0] + rows[0][1])

class PlayerAI:
    def getMove(self, grid):
        {first}
        return max(grid.getAvailableMoves(), key=lambda move: evaluate(move[1]))[0]
";

const TUNE: &str = "tune PlayerAI.py --player greedy --grid columbia --threads 2";

fn with_agent(first: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("PlayerAI.py", AGENT.replace("{first}", first));
    sandbox
}

#[test]
#[ignore = "needs Python"]
fn a_gain_is_proven_in_the_agent_and_only_for_the_champion_that_played() {
    let sandbox = with_agent("pass");
    let run = sandbox.json(&format!("{TUNE} --generations 30"));
    assert!(run["weights"]["heuristic.EMPTY"].as_f64().unwrap() > 0.0, "{run}");
    let agent = &run["agent"];
    assert_eq!([&run["verdict"], &agent["verdict"], &agent["ending"]], ["stronger", "stronger", "decided"]);
    assert!(agent["after"]["games"] == 40 && agent["before"]["games"] == 40 && agent["settle"].is_null(), "{agent}");
    assert_has(
        &sandbox.ok("log runs/PlayerAI"),
        &["It worked. In PlayerAI.py itself", "In the engine", "Agent's gain"],
    );
    assert_has(&sandbox.read("runs/PlayerAI/report.html"), &["In PlayerAI.py itself, the tuned numbers are"]);

    // A proof that is over is neither played again nor dropped.
    assert_eq!(&sandbox.json("tune --out runs/PlayerAI")["agent"], agent);
    assert_eq!(&sandbox.json("tune --out runs/PlayerAI --proof 0")["agent"], agent);

    let proof = sandbox.read("runs/PlayerAI/proof.json");
    let later = sandbox.json("tune --out runs/PlayerAI --generations 60 --proof 0");
    assert_ne!(later["weights"], run["weights"]);
    sandbox.write("runs/PlayerAI/proof.json", proof);
    let stale = sandbox.json("log runs/PlayerAI");
    assert!(stale["agent"]["verdict"] == "undecided" && stale["agent"]["after"].is_null(), "{stale}");
}

#[test]
#[ignore = "needs Python"]
fn the_command_that_settles_it_plays_the_file_that_export_writes() {
    let sandbox = with_agent("pass");
    let run = sandbox.json(&format!("{TUNE} --generations 30 --proof 0"));
    assert_eq!(run["agent"]["settle"], "tune2048 compare agent:PlayerAI.py agent:runs/PlayerAI");
    let verdict = sandbox.ok("compare agent:PlayerAI.py agent:runs/PlayerAI --games 16");
    assert_has(&verdict, &["agent:runs/PlayerAI is stronger"]);

    sandbox.ok("export runs/PlayerAI --python --out tuned.py");
    let score = |agent: &str| sandbox.json(&format!("eval --player agent:{agent} --games 16"))["mean_score"].clone();
    let exported = score("tuned.py");
    assert!(!exported.is_null() && exported == score("runs/PlayerAI/best.toml"));
}

#[test]
#[ignore = "needs Python"]
fn an_agent_that_fails_or_is_slow_proves_nothing_and_costs_no_tuning() {
    for (first, proof, why) in [
        ("raise KeyError('lost')", "5m", "has not played: it forfeits every game at once"),
        ("import time; time.sleep(1)", "500ms", "is too slow: it finished no pair of games"),
    ] {
        let summary = with_agent(first).ok(&format!("{TUNE} --generations 30 --proof {proof}"));
        assert_has(&summary, &["In the engine, the tuned", why]);
        assert!(!summary.contains("It worked"), "{summary}");
    }
}

#[test]
#[cfg(unix)]
#[ignore = "needs Python"]
fn ctrl_c_ends_the_proof_and_the_same_command_goes_on_with_it() {
    let sandbox =
        with_agent("import os, time; os.path.exists('slow') and (open('begun', 'w').write('yes'), time.sleep(1))");
    sandbox.write("slow", "");
    let tune = format!("{TUNE} --generations 30");
    // A confined agent could not tell this test that it has begun.
    let mut command = sandbox.command(&tune);
    command.env("TUNE2048_CONFINE", "off").stdout(Stdio::piped()).stderr(Stdio::piped());
    let child = command.spawn().unwrap();
    sandbox.wait_for("begun", "yes");
    crate::sandbox::signal(&child, rustix::process::Signal::INT);
    assert_has(&finish(child, 130).0, &["until it was interrupted", "In the engine, the tuned"]);
    std::fs::remove_file(sandbox.path("slow")).unwrap();
    assert_has(&sandbox.ok(&tune), &["It worked. In PlayerAI.py itself"]);
}

#[test]
#[ignore = "needs Python"]
fn the_proof_has_its_share_of_the_time_and_runs_no_code_of_another_user() {
    let mut sandbox = with_agent("pass");
    let forecast = sandbox.json(&format!("{TUNE} --for 20m --dry-run"));
    assert!(forecast["proof_seconds"] == 300.0 && (850.0..=900.0).contains(&forecast["seconds"].as_f64().unwrap()));

    sandbox.ok(&format!("{TUNE} --generations 30 --proof 0"));
    sandbox.change_user();
    assert_has(&sandbox.ok("tune --out runs/PlayerAI"), &["has not played", "never named"]);
    assert!(!sandbox.read("runs/PlayerAI/report.html").contains("download=\"PlayerAI.py\""));
}

#[test]
fn without_python_the_verdict_says_why_and_the_report_offers_the_file() {
    let sandbox = with_agent("pass");
    let mut tune = sandbox.command(&format!("{TUNE} --generations 30"));
    let output = tune.env("TUNE2048_PYTHON", sandbox.path("no-python")).output().unwrap();
    assert_has(
        &String::from_utf8_lossy(&output.stdout),
        &["has not played: an agent needs Python", "export runs/PlayerAI --python --out"],
    );
    sandbox.ok("export runs/PlayerAI --python --out tuned.py");
    let tuned = sandbox.read("tuned.py");
    assert_ne!(tuned, sandbox.read("PlayerAI.py"));
    assert_has(&sandbox.read("runs/PlayerAI/report.html"), &[&BASE64_STANDARD.encode(tuned)]);
}

#[test]
fn the_users_own_bounds_hold_and_a_run_keeps_its_ranges() {
    let sandbox = with_agent("pass");
    sandbox.ok("init PlayerAI.py --grid columbia");
    sandbox.write("PlayerAI.toml", sandbox.read("PlayerAI.toml").replace(", widen = \"any-sign\"", ""));
    let empty = |command: &str| {
        let run = sandbox.json(&format!("{command} --proof 0"));
        run["weights"]["heuristic.EMPTY"].as_f64().unwrap()
    };
    assert!((-900.0..=-1.0).contains(&empty("tune PlayerAI.toml --player greedy --generations 30")));
    assert!((-900.0..=-1.0).contains(&empty(&format!("{TUNE} --generations 40"))));
}

#[test]
fn a_run_that_has_sent_out_scouts_resumes_exactly() {
    let sandbox = with_agent("pass");
    sandbox.ok(&format!("{TUNE} --proof 0 --generations 60 --out whole"));
    for generations in [20, 60] {
        sandbox.ok(&format!("{TUNE} --proof 0 --generations {generations} --out parts"));
    }
    let estimates =
        |run| -> Vec<_> { sandbox.events(run, "generation").iter().map(|it| it["estimate"].clone()).collect() };
    assert_eq!(estimates("whole"), estimates("parts"));
    assert!(sandbox.json("log whole")["games"].as_u64().unwrap() > 5000);
}
