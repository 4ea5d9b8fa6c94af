//! What may happen to a run's folder, and to the disk under it.

use std::fs;

use crate::sandbox::{Sandbox, TINY, assert_has, finish};

#[test]
fn a_tuned_best_toml_is_not_overwritten_by_a_run_that_has_lost_its_memory() {
    let sandbox = Sandbox::new();
    sandbox.ok("tune tiny.toml --generations 30");
    let best = sandbox.read("runs/tiny/best.toml");
    for name in ["log.jsonl", "checkpoint.json", "checkpoint.previous.json"] {
        fs::remove_file(sandbox.path(&format!("runs/tiny/{name}"))).unwrap();
    }
    assert_has(&sandbox.refused("tune tiny.toml --generations 5"), &["the champion is safe", "--from runs"]);
    assert_eq!(sandbox.read("runs/tiny/best.toml"), best);
}

#[test]
fn weights_that_were_edited_into_best_toml_are_kept() {
    let sandbox = Sandbox::new();
    sandbox.ok("tune tiny.toml --generations 3");
    for (number, generations) in [(1, 3), (2, 6)] {
        let edited = sandbox.read("runs/tiny/best.toml").replace("monotonicity = 10", "monotonicity = 11");
        sandbox.write("runs/tiny/best.toml", &edited);
        let warning = sandbox.expect(0, &format!("tune tiny.toml --generations {generations}")).1;
        assert_has(&warning, &[&format!("best.kept-{number}.toml")]);
        assert_eq!(sandbox.read(&format!("runs/tiny/best.kept-{number}.toml")), edited);
    }
    assert!(!sandbox.expect(0, "tune tiny.toml --generations 9").1.contains("kept"));
}

#[test]
fn a_file_that_cannot_be_replaced_for_a_while_does_not_end_the_run() {
    let sandbox = Sandbox::new();
    sandbox.ok("tune tiny.toml --generations 1");
    // No file can be renamed onto a folder.
    let block = |name: &str| {
        while fs::create_dir(sandbox.path(name)).is_err() {
            let _ = fs::remove_file(sandbox.path(name));
        }
    };
    block("runs/tiny/report.html");
    let mut command = sandbox.command("tune tiny.toml --generations 100000 --threads 1");
    let mut run = command.stderr(fs::File::create(sandbox.path("said")).unwrap()).spawn().unwrap();
    sandbox.wait_for("said", "`tune2048 report runs");
    block("runs/tiny/checkpoint.previous.json");
    sandbox.wait_for("said", "the run goes on, and tries again");
    let saved = sandbox.read("runs/tiny/checkpoint.json");
    fs::remove_dir(sandbox.path("runs/tiny/checkpoint.previous.json")).unwrap();
    while fs::read_to_string(sandbox.path("runs/tiny/checkpoint.json")).is_ok_and(|text| text == saved) {
        assert!(run.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    run.kill().and_then(|()| run.wait()).unwrap();
}

#[test]
fn what_cannot_be_read_or_is_of_a_later_version_is_not_called_damaged() {
    let sandbox = Sandbox::new();
    sandbox.ok("tune tiny.toml --generations 2");
    sandbox.write("runs/tiny/log.jsonl", sandbox.read("runs/tiny/log.jsonl") + "{\"event\":\"novelty\"}\n");
    let warning = sandbox.expect(0, "tune tiny.toml --generations 3").1;
    assert!(warning.contains("1 event that only a later tune2048 knows") && !warning.contains("damaged"), "{warning}");
    assert_has(&sandbox.read("runs/tiny/log.jsonl"), &["novelty"]);

    fs::remove_file(sandbox.path("runs/tiny/checkpoint.json")).unwrap();
    fs::create_dir(sandbox.path("runs/tiny/checkpoint.json")).unwrap();
    let error = sandbox.refused("tune tiny.toml --generations 4");
    assert!(error.contains("cannot read") && !error.contains("damaged"), "{error}");
}

#[test]
fn a_run_goes_on_with_a_shipped_experiment_as_it_was() {
    let sandbox = Sandbox::new();
    sandbox.ok("tune quick --for 1ms");
    sandbox.write("quick.toml", sandbox.read("runs/quick/experiment.toml").replace("max = 50", "max = 40"));
    sandbox.ok("tune quick.toml --for 1ms --out own");
    assert_has(&sandbox.refused("tune quick --out own"), &["another experiment", "max = 40"]);

    for name in ["runs/quick/experiment.toml", "runs/quick/checkpoint.json"] {
        sandbox.write(name, sandbox.read(name).replace("max = 50", "max = 40"));
    }
    assert_has(&sandbox.expect(0, "tune quick --generations 1").1, &["with quick as it was"]);
    assert_has(&sandbox.read("runs/quick/experiment.toml"), &["max = 40"]);
    assert_has(&sandbox.refused("tune quick --seed 2"), &["now: seed = 2"]);
    assert_has(&sandbox.refused("tune five-heuristics --out runs/quick"), &["another experiment"]);
}

#[test]
fn the_first_releases_runs_of_a_shipped_experiment_are_known_by_their_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("first.toml", include_str!("../../benches/tuners/nine.toml"));
    sandbox.ok("tune first.toml --for 1ms --out runs/quick");
    for name in ["runs/quick/experiment.toml", "runs/quick/checkpoint.json"] {
        let older = sandbox.read(name).replace("origin = \"a file\"\n", "").replace("start = 1.35", "start = 1.5");
        sandbox.write(name, older);
    }
    assert_has(&sandbox.expect(0, "tune quick --for 1ms").1, &["with quick as it was"]);
}

#[test]
fn a_checkpoint_is_held_against_its_experiment_by_value() {
    let sandbox = Sandbox::new();
    sandbox.ok("tune tiny.toml --generations 1");
    let checkpoint = sandbox.read("runs/tiny/checkpoint.json");
    let terse = checkpoint.replace("\"step = 0.15\",", "").replace("monotonicity = 10", "monotonicity = 1e1");
    assert_ne!(terse, checkpoint);
    sandbox.write("runs/tiny/checkpoint.json", terse);
    assert!(!sandbox.expect(0, "tune tiny.toml --generations 2").1.contains("warning"));
}

#[test]
fn experiments_past_the_limits_are_refused_before_any_work() {
    let sandbox = Sandbox::new();
    let parameters: String = (0..5000).map(|number| format!("p{number} = {{ min = 0, max = 1 }}\n")).collect();
    for (text, message) in [
        (format!("[player]\nkind = 'command'\ncommand = ['sh']\n[parameters]\n{parameters}"), "the limit is 128"),
        (TINY.replace("population = 8\ngames = 5", "games = 1000000"), "over two million games"),
        (TINY.replace("max = 20 }", "max = 20.5, integer = true }"), "whole numbers"),
    ] {
        sandbox.write("e.toml", text);
        assert_has(&sandbox.refused("tune e.toml"), &["e.toml:", message]);
    }
    assert!(!sandbox.path("runs").exists());
}

#[cfg(unix)]
mod unix {
    use rustix::process::Signal;

    use super::*;
    use crate::sandbox::signal;

    #[test]
    fn a_tuner_whose_folder_was_moved_leaves_the_new_run_at_that_path_alone() {
        let sandbox = Sandbox::new();
        let first = sandbox.start("tune tiny.toml --for 10m --threads 1");
        sandbox.wait_for("runs/tiny/log.jsonl", "\"generation\":5,");
        signal(&first, Signal::STOP);
        fs::rename(sandbox.path("runs/tiny"), sandbox.path("moved")).unwrap();
        sandbox.ok("tune tiny.toml --generations 3 --seed 2");
        let files =
            || ["log.jsonl", "best.toml", "checkpoint.json"].map(|name| sandbox.read(&format!("runs/tiny/{name}")));
        let second = files();
        signal(&first, Signal::CONT);
        assert_has(&finish(first, 1).1, &["was moved"]);
        assert!(files() == second);
        sandbox.ok("tune --out moved --for 1ms");
    }

    #[test]
    fn a_log_that_is_replaced_while_the_run_goes_on_gets_the_rest() {
        let sandbox = Sandbox::new();
        let run = sandbox.start("tune tiny.toml --for 10m --threads 1");
        sandbox.wait_for("runs/tiny/log.jsonl", "\"generation\":5,");
        sandbox.write("copy", sandbox.read("runs/tiny/log.jsonl"));
        fs::rename(sandbox.path("copy"), sandbox.path("runs/tiny/log.jsonl")).unwrap();
        signal(&run, Signal::INT);
        finish(run, 130);
        assert_has(&sandbox.read("runs/tiny/log.jsonl"), &["\"event\":\"stop\""]);
    }

    #[test]
    fn odd_names_and_integers_reach_a_program_and_resume() {
        let sandbox = Sandbox::new();
        let player = "[player]\nkind = 'command'\ncommand = ['sh', '-c', \"\"\"\n\ntr -d ' ' | sed 's/.*seeds...//' | tr -c '0-9' '\\\\n'\"\"\"]";
        let parameters = "[parameters]\n\"two\\nlines\" = { min = 0, max = 1 }\ndepth = { start = 3, min = 1, max = 6, integer = true }";
        sandbox.write("odd.toml", format!("{player}\n[search]\npopulation = 6\ngames = 2\n{parameters}"));
        sandbox.ok("tune odd.toml --generations 1");
        assert!(sandbox.json("tune odd.toml --generations 2")["weights"]["two\nlines"].is_number());
        let candidates = sandbox.events("runs/odd", "generation")[1]["candidates"].clone();
        assert!(
            candidates.as_array().unwrap().iter().all(|each| each["weights"]["depth"].as_f64().unwrap().fract() == 0.0)
        );
    }
}
