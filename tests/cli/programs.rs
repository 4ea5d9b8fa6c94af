//! Outside programs as the player. These need only `sh` and `awk`.

use std::fs;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use rustix::process::Signal;
use serde_json::Value;

use crate::sandbox::{Sandbox, assert_has, finish, sample, signal};

/// Holds the sample programs and their experiments.
fn samples() -> Sandbox {
    let sandbox = Sandbox::new();
    for file in fs::read_dir(sample("programs")).unwrap().map(Result::unwrap) {
        sandbox.write(file.file_name().to_str().unwrap(), fs::read(file.path()).unwrap());
    }
    sandbox
}

/// Also holds `own.toml`, a small experiment in which `command` runs `own.sh`.
fn with_command(command: &str, script: &str) -> Sandbox {
    let sandbox = samples();
    sandbox.write("own.sh", script);
    let search = "[search]\npopulation = 4\ngames = 4";
    let parameters = "[parameters]\na = { start = 1, min = 0, max = 10 }\ndepth = 3";
    sandbox.write("own.toml", format!("[player]\nkind = 'command'\ncommand = {command}\n{search}\n{parameters}"));
    sandbox
}

fn with_script(script: &str) -> Sandbox {
    with_command("['sh', 'own.sh']", script)
}

#[test]
fn a_whole_number_arrives_as_an_integer() {
    let sandbox = with_script("tee -a requests | awk -f edited.awk");
    sandbox.ok("tune own.toml --generations 1 --threads 1");
    for request in sandbox.read("requests").lines() {
        let request: Value = serde_json::from_str(request).unwrap();
        assert_eq!(request["weights"]["depth"].as_u64(), Some(3), "{request}");
    }
}

#[test]
fn any_amount_of_stderr_is_allowed() {
    let flood = r#"awk 'BEGIN { for (i = 0; i < 20000; i++) printf "%999s\n", "" }' >&2"#;
    let sandbox = with_script(&format!("mkdir once && {flood}\nawk -f edited.awk"));
    assert_eq!(sandbox.json("tune own.toml --generations 1")["state"], "finished");
    assert!(!sandbox.read("runs/own/log.jsonl").contains("attempt"));
}

#[test]
fn endless_stdout_is_a_failure() {
    let sandbox = with_script(r#"awk 'BEGIN { for (;;) printf "%999s\n", 1 }'"#);
    assert_has(&sandbox.expect(1, "tune own.toml --generations 1 --threads 1").1, &["printed over 16 MB"]);
}

#[test]
fn dev_stdout_and_a_banner_change_nothing_but_for_one_warning() {
    let sandbox = samples();
    for (name, warnings) in [("edited", 0), ("devout", 0), ("banner", 1)] {
        let (_, stderr) = sandbox.expect(0, &format!("tune {name}.toml --generations 2 --seed 1"));
        assert_eq!(stderr.matches("warning:").count(), warnings, "{stderr}");
        assert_eq!(stderr.matches("`some library 2.6.1 says hello` before the scores").count(), warnings);
        assert_eq!(sandbox.substance(&format!("runs/{name}")).0, sandbox.substance("runs/edited").0);
    }
}

#[test]
fn escape_codes_reach_neither_the_terminal_nor_the_log() {
    let sandbox = with_script(r"printf '\033[2J\033]0;title\007\033[31mred\033[0m\n' | tee /dev/stderr");
    let output = sandbox.command("tune own.toml --generations 1").env("CLICOLOR_FORCE", "1").output().unwrap();
    for text in [String::from_utf8(output.stderr).unwrap(), sandbox.read("runs/own/log.jsonl")] {
        assert_has(&text, &["printed `red`", "Its stderr: red"]);
        assert!(!text.contains("[2J") && !text.contains("]0;") && !text.contains("\\u001b"), "{text}");
    }
}

#[test]
fn windows_line_endings_are_named_as_the_cause() {
    for (command, first_line) in
        [("['./own.sh']", "#!/bin/sh"), ("['./own.sh']", "#!/usr/bin/env sh"), ("['sh', 'own.sh']", "# A player")]
    {
        let sandbox = with_command(command, &format!("{first_line}\r\nawk -f edited.awk\r\n"));
        fs::set_permissions(sandbox.path("own.sh"), fs::Permissions::from_mode(0o755)).unwrap();
        assert_has(&sandbox.refused("tune own.toml --generations 1"), &["own.sh has Windows line endings", "(LF)"]);
    }
}

#[test]
fn a_program_that_never_answers_is_no_finished_run() {
    let sandbox = with_script("sleep 600");
    assert_has(&sandbox.expect(1, "tune own.toml --for 2s").1, &["`sh own.sh` seems to hang"]);
    assert_eq!(sandbox.json("log runs/own")["state"], "stopped by a failure");
}

#[test]
fn a_program_that_hangs_later_is_no_finished_run() {
    let sandbox = with_script("mkdir first || sleep 600\nawk -f edited.awk");
    assert_has(&sandbox.expect(1, "tune own.toml --for 4s --threads 1").1, &["seems to hang"]);
}

#[test]
fn a_hung_program_and_its_children_end_with_the_tuner() {
    for ending in [Signal::KILL, Signal::INT] {
        // The pause lets the tuner tell its watchdog of the script.
        let sandbox = with_script("sleep 1\nexec 3> alive\n(sleep 60; echo outlived >&3) &\nwait");
        assert!(Command::new("mkfifo").arg(sandbox.path("alive")).status().unwrap().success());
        let mut tuner = sandbox.start("tune own.toml --generations 1 --threads 1");
        // The pipe opens once the script has opened it, and ends once neither the script nor its child holds it.
        let mut alive = fs::File::open(sandbox.path("alive")).unwrap();
        signal(&tuner, ending);
        let mut last_words = String::new();
        alive.read_to_string(&mut last_words).unwrap();
        assert_eq!(last_words, "");
        if ending == Signal::INT {
            finish(tuner, 130);
            assert_eq!(sandbox.json("log runs/own")["state"], "interrupted");
        } else {
            tuner.wait().unwrap();
        }
    }
}

fn start_mean(run: &Value) -> f64 {
    run["start"]["mean"].as_f64().unwrap()
}

#[test]
fn an_edit_drops_the_evidence_and_a_mere_resume_keeps_it() {
    let sandbox = with_command("['awk', '-f', 'edited.awk']", "");
    let before = sandbox.json("tune own.toml --generations 3");
    assert!((start_mean(&before) - 2500.0).abs() < 500.0, "{before}");
    assert!(!sandbox.expect(0, "tune own.toml --generations 4").1.contains("has changed"));

    sandbox.write("edited.awk", sandbox.read("edited.awk").replace("bonus = 0", "bonus = 50000"));
    let (_, stderr) = sandbox.expect(0, "tune own.toml --generations 5");
    assert_has(&stderr, &["the program has changed (edited.awk)", "measured again"]);
    let after = sandbox.json("log runs/own");
    assert!((start_mean(&after) - 52_500.0).abs() < 500.0, "{after}");
}

#[test]
fn a_program_that_ignores_its_seeds_gets_no_claim_and_no_interval() {
    for name in ["seed-each", "seed-once"] {
        let sandbox = samples();
        for generations in [3, 4] {
            let (stdout, stderr) =
                sandbox.expect(0, &format!("tune {name}.toml --generations {generations} --out run"));
            assert_eq!(stderr.matches("warning: the program seems to ignore `seeds`").count(), 1, "{stderr}");
            for text in [&stdout, &sandbox.read("run/report.html")] {
                assert_has(text, &["No gain is proven: the program seems to ignore `seeds`"]);
                assert!(!text.contains("95%:"), "{text}");
            }
            let run = sandbox.json("log run");
            assert_eq!(run["verdict"], "undecided");
            assert!(run["champion"]["ci95"].is_null() && run["over_start"].is_null(), "{run}");
            assert!(!sandbox.read("run/best.toml").contains("evidence"));
        }
    }
}

#[test]
fn a_program_that_uses_its_seeds_gets_no_warning() {
    let sandbox = samples();
    let (stdout, stderr) = sandbox.expect(0, "tune seed-right.toml --generations 3 --out run");
    assert!(!stderr.contains("warning") && !stdout.contains("seeds"), "{stdout}{stderr}");
    assert_has(&sandbox.read("run/best.toml"), &["score_ci95"]);
}
