use std::time::Duration;

use crate::sandbox::{DRILLED, Sandbox, TINY, assert_has, finish};

#[test]
fn resume_after_kill_matches_unbroken_run() {
    let sandbox = Sandbox::new();
    let ladder = "[{ depth = 1, generations = 30 }, { nodes = 30, generations = 5 }]";
    sandbox.write(
        "growing.toml",
        DRILLED.replace("population = 6", "").replace("[{ depth = 1, generations = 2 }]", ladder),
    );
    let (mut random, mut last) = (2048u64, 0);
    for kill in 0..20 {
        let mut child = sandbox.start("tune growing.toml --generations 1000000 --out broken --threads 1");
        random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        // Most kills land in the start-up or the first generations, and some after a checkpoint.
        std::thread::sleep(Duration::from_millis((random >> 33) % 500 + if kill % 5 == 4 { 2000 } else { 0 }));
        if kill == 14 {
            // However slow the machine, one kill comes after a checkpoint at the top of the ladder.
            sandbox.wait_for("broken/checkpoint.json", "\"climbed\":2");
        }
        child.kill().unwrap();
        child.wait().unwrap();
        if ["broken/log.jsonl", "broken/experiment.toml"].iter().all(|file| sandbox.path(file).exists()) {
            last = last.max(sandbox.json("log broken")["generations"].as_u64().unwrap());
        }
    }
    let generations = last.max(35) + 3;
    sandbox.ok(&format!("tune growing.toml --generations {generations} --out broken"));
    sandbox.ok(&format!("tune growing.toml --generations {generations} --out whole"));
    assert!(sandbox.substance("broken") == sandbox.substance("whole"));
    assert_eq!(sandbox.events("broken", "generation").len() as u64, generations);
    assert!(sandbox.events("broken", "resume").iter().any(|resume| resume["generation"] != 0));
}

#[test]
fn a_run_that_is_given_more_matches_one_that_never_stopped() {
    let sandbox = Sandbox::new();
    sandbox.ok("tune tiny.toml --generations 23");
    let log = sandbox.read("runs/tiny/log.jsonl");
    assert_has(&sandbox.ok("tune tiny.toml --generations 23"), &["already finished", "--for 1h"]);
    assert_eq!(sandbox.read("runs/tiny/log.jsonl"), log);
    sandbox.ok("tune --out runs/tiny --generations 45");
    sandbox.ok("tune tiny.toml --generations 45 --out whole");
    assert!(sandbox.substance("runs/tiny") == sandbox.substance("whole"));
}

#[test]
fn a_run_with_a_negative_zero_in_its_experiment_resumes() {
    let sandbox = Sandbox::new();
    sandbox.write("tiny.toml", TINY.replace("min = -5", "min = -0.0"));
    sandbox.ok("tune tiny.toml --generations 1");
    assert_eq!(sandbox.json("tune --out runs/tiny --generations 2")["generations"], 2);
}

#[test]
fn a_damaged_checkpoint_a_torn_line_and_a_half_made_folder_all_resume() {
    let sandbox = Sandbox::new();
    sandbox.ok("tune tiny.toml --generations 30 --out whole");
    sandbox.write("half/experiment.toml", sandbox.read("whole/experiment.toml"));
    sandbox.ok("tune tiny.toml --generations 30 --out half");

    sandbox.ok("tune tiny.toml --generations 10 --out hurt");
    sandbox.ok("tune tiny.toml --generations 20 --out hurt");
    sandbox.write("hurt/checkpoint.json", &sandbox.read("hurt/checkpoint.json")[..200]);
    sandbox.write("hurt/log.jsonl", sandbox.read("hurt/log.jsonl") + "{\"event\":\"gener");
    assert_has(&sandbox.expect(0, "tune tiny.toml --generations 30 --out hurt").1, &["checkpoint.json is damaged"]);
    for run in ["half", "hurt"] {
        assert!(sandbox.substance(run) == sandbox.substance("whole"), "{run}");
    }
}

#[test]
fn with_no_checkpoint_left_the_champion_is_not_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.ok("tune tiny.toml --generations 30");
    let best = sandbox.read("runs/tiny/best.toml");
    sandbox.write("runs/tiny/checkpoint.json", "");
    sandbox.write("runs/tiny/checkpoint.previous.json", "");
    assert_has(&sandbox.refused("tune tiny.toml --generations 40"), &["--from"]);
    assert_eq!(sandbox.read("runs/tiny/best.toml"), best);
}

#[test]
fn after_a_change_of_engine_the_champion_is_measured_again() {
    let sandbox = Sandbox::new();
    sandbox.ok("tune tiny.toml --generations 40");
    let engine = sandbox.events("runs/tiny", "start")[0]["engine"].as_str().unwrap().to_owned();
    let checks = sandbox.events("runs/tiny", "champion").len();
    for name in ["runs/tiny/checkpoint.json", "runs/tiny/best.toml"] {
        sandbox.write(name, sandbox.read(name).replace(&engine, "00000000"));
    }
    assert_has(&sandbox.expect(0, "tune tiny.toml --generations 40").1, &["measured again"]);
    assert!(sandbox.events("runs/tiny", "champion").len() > checks);
    assert_has(&sandbox.read("runs/tiny/best.toml"), &[&engine]);
}

#[test]
fn a_second_tuner_is_refused_while_a_reader_follows() {
    let sandbox = Sandbox::new();
    let mut first = sandbox.start("tune tiny.toml --for 10m --threads 1");
    sandbox.wait_for("runs/tiny/report.html", "http-equiv=\"refresh\"");
    let follower = sandbox
        .command("log runs/tiny --follow")
        .stdout(std::fs::File::create(sandbox.path("followed")).unwrap())
        .spawn();
    assert_has(&sandbox.refused("tune tiny.toml"), &["another tuner is running"]);
    sandbox.wait_for("followed", "Champion: ");
    first.kill().unwrap();
    first.wait().unwrap();
    finish(follower.unwrap(), 0);
    assert_has(&sandbox.read("followed"), &["stopped without warning"]);
}

#[cfg(unix)]
mod signals {
    use rustix::process::Signal;

    use super::*;
    use crate::sandbox::signal;

    #[test]
    fn ctrl_c_and_sigterm_save_and_resume_exactly() {
        let sandbox = Sandbox::new();
        for (stop, generation) in [(Signal::INT, 5), (Signal::TERM, 40), (Signal::INT, 80)] {
            let child = sandbox.start("tune tiny.toml --for 10m --threads 1");
            sandbox.wait_for("runs/tiny/log.jsonl", &format!("\"generation\":{generation},"));
            signal(&child, stop);
            assert_has(&finish(child, 130).1, &["Interrupted, and saved"]);
        }
        let generations = sandbox.events("runs/tiny", "generation").len() + 1;
        sandbox.ok(&format!("tune tiny.toml --generations {generations}"));
        sandbox.ok(&format!("tune tiny.toml --generations {generations} --out whole"));
        assert!(sandbox.substance("runs/tiny") == sandbox.substance("whole"));
    }

    #[test]
    fn ctrl_c_ends_a_move_that_would_take_years() {
        let sandbox = Sandbox::new();
        sandbox.write("deep.toml", TINY.replace("kind = \"greedy\"", "kind = \"minimax\"\ndepth = 20"));
        let child = sandbox.start("tune deep.toml");
        sandbox.wait_for("runs/deep/report.html", "</html>");
        std::thread::sleep(Duration::from_millis(200));
        signal(&child, Signal::INT);
        assert_has(&finish(child, 130).0, &["Nothing has been measured yet"]);
    }

    #[test]
    fn a_long_generation_keeps_its_finished_games() {
        let sandbox = Sandbox::new();
        sandbox.write("long.toml", TINY.replace("games = 5", "games = 200000"));
        let mut child = sandbox.start("tune long.toml --threads 1");
        sandbox.wait_for("runs/long/games.jsonl", "]]]");
        child.kill().unwrap();
        child.wait().unwrap();
        let first_games = || sandbox.read("runs/long/games.jsonl").matches("[[0,{").count();
        assert_eq!(first_games(), 1);
        let size = sandbox.read("runs/long/games.jsonl").len();
        let child = sandbox.start("tune long.toml --threads 1");
        while sandbox.read("runs/long/games.jsonl").len() == size {
            std::thread::sleep(Duration::from_millis(100));
        }
        signal(&child, Signal::INT);
        finish(child, 130);
        assert_eq!(first_games(), 1, "the first game was played again");
    }

    #[test]
    fn a_full_disk_stops_the_run_and_the_folder_resumes() {
        let sandbox = Sandbox::new();
        let script = "ulimit -f 60; exec \"$0\" tune tiny.toml --generations 100";
        let mut shell = std::process::Command::new("sh");
        let output =
            shell.args(["-c", script, env!("CARGO_BIN_EXE_tune2048")]).current_dir(sandbox.path("")).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert_has(&String::from_utf8_lossy(&output.stderr), &["cannot write", "the disk is full"]);
        sandbox.ok("tune tiny.toml --generations 100");
        sandbox.ok("tune tiny.toml --generations 100 --out whole");
        assert!(sandbox.substance("runs/tiny") == sandbox.substance("whole"));
    }
}

#[test]
fn a_resume_sets_aside_what_it_did_not_write() {
    let sandbox = Sandbox::new();
    sandbox.ok("tune tiny.toml --generations 2 --out run");
    let best = format!("# Good on the second try\n{}", sandbox.read("run/best.toml"));
    let files =
        [("best", "toml", best.as_str()), ("games", "jsonl", "{\"mine\": 1}\n"), ("report", "html", "<p>My report")];
    files.iter().for_each(|(name, ending, text)| sandbox.write(&format!("run/{name}.{ending}"), text));
    let said = sandbox.expect(0, "tune --out run --generations 4").1;
    for (name, ending, text) in files {
        assert_has(&said, &[&format!("{name}.kept-1.{ending}")]);
        assert_eq!(sandbox.read(&format!("run/{name}.kept-1.{ending}")), text);
    }
    sandbox.ok("report run");
    assert!(!sandbox.expect(0, "tune --out run --generations 6").1.contains("kept"));
}
