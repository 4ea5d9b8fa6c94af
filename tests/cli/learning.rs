//! Learning a network with `tune`, and its files.

use std::fs;

use crate::sandbox::{Sandbox, assert_has, sample};

const SMALL: &str = "[search]\nmethod = 'td'\n[network]\ntuples = ['0123', [4, 5, 6, 7], '014']\nmoves = 20000\n";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("small.toml", SMALL);
    sandbox
}

fn tables(sandbox: &Sandbox, run: &str) -> Vec<String> {
    let names = fs::read_dir(sandbox.path(run)).unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = names.filter(|name| name.ends_with(".ntuple") || name.ends_with(".state")).collect();
    names.sort();
    names
}

fn bytes(sandbox: &Sandbox, name: &str) -> Vec<u8> {
    fs::read(sandbox.path(name)).unwrap()
}

#[test]
fn a_network_is_learned_proven_and_played_by_every_search() {
    let sandbox = sandbox();
    let run = sandbox.json("tune small.toml --generations 30");
    assert_eq!((&run["verdict"], &run["generations"]), (&"stronger".into(), &30.into()));
    assert_has(&sandbox.read("runs/small/best.toml"), &["file = \"network-30.ntuple\"", "[evidence]"]);
    assert_has(&sandbox.read("runs/small/experiment.toml"), &["corner = 4000"]);
    let score = |player: &str| {
        sandbox.json(&format!("eval --weights runs/small --games 8 {player}"))["mean_score"].as_f64().unwrap()
    };
    assert_eq!(score(""), score("--player greedy"));
    assert!(score("--depth 2") > 5000.0 && score("--player alphabeta --depth 2") > 5000.0);
}

#[test]
fn one_thread_learns_the_same_tables_across_a_resume_and_keeps_no_old_ones() {
    let sandbox = sandbox();
    sandbox.ok("tune small.toml --threads 1 --generations 12 --out whole");
    for generations in [3, 7, 12] {
        sandbox.ok(&format!("tune small.toml --threads 1 --generations {generations} --out parts"));
    }
    assert_eq!(tables(&sandbox, "parts"), ["learner-12.state", "network-0.ntuple", "network-12.ntuple"]);
    for name in tables(&sandbox, "whole") {
        assert!(bytes(&sandbox, &format!("whole/{name}")) == bytes(&sandbox, &format!("parts/{name}")), "{name}");
    }
    assert_eq!(sandbox.read("whole/best.toml"), sandbox.read("parts/best.toml"));
}

#[test]
fn a_kill_goes_back_to_the_last_tables() {
    let sandbox = sandbox();
    sandbox.ok("tune small.toml --threads 1 --generations 8 --out whole");
    sandbox.ok("tune small.toml --threads 1 --generations 4");
    let mut run = sandbox.start("tune small.toml --threads 1 --generations 700");
    sandbox.wait_for("runs/small/log.jsonl", "\"generation\":9,");
    run.kill().and_then(|()| run.wait()).unwrap();
    assert!(sandbox.json("eval --weights runs/small --games 2")["mean_score"].is_number());
    assert_has(&sandbox.expect(0, "tune small.toml --threads 1 --generations 8").1, &["from generation 4"]);
    assert_eq!(sandbox.events("runs/small", "generation").len(), 8);
    assert!(bytes(&sandbox, "whole/network-8.ntuple") == bytes(&sandbox, "runs/small/network-8.ntuple"));
}

#[cfg(unix)]
#[test]
fn an_interrupt_loses_no_generation_and_the_folder_stands_for_the_last() {
    let sandbox = sandbox();
    sandbox.ok("tune small.toml --generations 2");
    let run = sandbox.start("tune small.toml --for 1h");
    sandbox.wait_for("runs/small/log.jsonl", "\"generation\":4,");
    crate::sandbox::signal(&run, rustix::process::Signal::INT);
    let (verdict, _) = crate::sandbox::finish(run, 130);
    let done = sandbox.events("runs/small", "generation").len();
    assert_has(&verdict, &[&format!("generation {done}, which is not measured yet. The figures are of generation 2.")]);
    let best = sandbox.read("runs/small/best.toml");
    assert!(best.contains(&format!("network-{done}.ntuple")) && !best.contains("evidence"), "{best}");
    let summary = sandbox.json("log runs/small");
    assert!(summary["weights"]["network"] == done as f64 && summary["champion"].is_null(), "{summary}");

    let (verdict, said) = sandbox.expect(0, &format!("tune small.toml --generations {}", done + 1));
    assert_has(&said, &[&format!("from generation {done},")]);
    assert!(verdict.starts_with("It worked") && !said.contains("warning"), "{verdict}{said}");
}

#[test]
fn a_run_that_is_killed_before_its_first_check_stands_for_what_it_has_saved() {
    let sandbox = sandbox();
    let mut run = sandbox.start("tune small.toml --for 1h");
    sandbox.wait_for("runs/small/log.jsonl", "\"generation\":2,");
    run.kill().and_then(|()| run.wait()).unwrap();
    let (verdict, warnings) = sandbox.expect(0, "log runs/small");
    assert!(verdict.contains("which is not measured yet") && warnings.is_empty(), "{verdict}{warnings}");
    assert!(!sandbox.expect(0, "eval --weights runs/small --games 2").1.contains("learned nothing"));
    sandbox.ok("export runs/small --agent zhaw");
}

#[test]
fn the_empty_network_is_played_with_a_warning_and_neither_kept_nor_built_on() {
    let sandbox = sandbox();
    sandbox.ok("tune small.toml --generations 1 --out other");
    sandbox.write("run/experiment.toml", sandbox.read("other/experiment.toml"));
    sandbox.write("run/network-0.ntuple", bytes(&sandbox, "other/network-0.ntuple"));
    sandbox.write("run/best.toml", "[network]\nfile = 'network-0.ntuple'");
    assert_has(&sandbox.expect(0, "eval --weights run --games 2").1, &["network-0.ntuple has learned nothing"]);
    for line in
        ["export run --agent zhaw", "export run --python", "export run --out kept.toml", "tune learn --from run"]
    {
        assert_has(&sandbox.refused(line), &["network-0.ntuple is an empty network", "run --for 1m"]);
    }
    assert!(!sandbox.path("kept.toml").exists() && !sandbox.path("runs").exists());
}

#[test]
fn a_run_keeps_the_network_that_it_chose_and_gives_the_command_for_a_larger_one() {
    let sandbox = Sandbox::new();
    sandbox.write("auto.toml", "[search]\nmethod = 'td'\n[network]\nmoves = 10000");
    assert_has(&sandbox.expect(0, "tune auto.toml --generations 1").1, &["the network 5x4"]);
    assert!(!sandbox.expect(0, "tune auto.toml --generations 2").1.contains("larger"));
    for (resume, source) in [("tune auto.toml", "auto.toml"), ("tune --out runs/auto", "learn")] {
        let (forecast, said) = sandbox.expect(0, &format!("{resume} --for 5s --threads 1 --dry-run"));
        assert_has(&forecast, &["The network is 5x4"]);
        assert_has(&said, &["began with, 5x4", "the larger 4x5", &format!("`tune2048 tune {source} --for 5s")]);
        let command = said.split('`').nth(1).unwrap().strip_prefix("tune2048 ").unwrap();
        assert_eq!(sandbox.json(&format!("{command} --dry-run"))["network"], "4x5");
    }
}

#[test]
fn a_resume_neither_deletes_nor_replaces_tables_that_the_run_did_not_write() {
    let (new, old) = (sandbox(), Sandbox::with_run("format-1/learning-run"));
    new.ok("tune small.toml --generations 2 --out run");
    for sandbox in [new, old] {
        let own = bytes(&sandbox, "run/network-2.ntuple");
        for name in ["network-1.ntuple", "network-4.ntuple", "learner-0.state", "learner-4.state"] {
            sandbox.write(&format!("run/{name}"), &own);
        }
        assert_has(&sandbox.expect(0, "tune --out run --generations 4").1, &["kept as run", "network-4.kept-1.ntuple"]);
        sandbox.ok("tune --out run --generations 6");
        let kept = ["learner-0.state", "learner-4.kept-1.state", "network-1.ntuple", "network-4.kept-1.ntuple"];
        assert!(kept.iter().all(|name| bytes(&sandbox, &format!("run/{name}")) == own));
        let exists = |name: &str| sandbox.path(&format!("run/{name}")).exists();
        assert_eq!(["learner-2.state", "learner-4.state", "network-4.ntuple"].map(exists), [false; 3]);
    }
}

#[test]
fn swapped_tables_have_no_evidence_and_are_neither_played_nor_gone_on_from() {
    let sandbox = sandbox();
    sandbox.ok("tune small.toml --generations 4 --out run");
    sandbox.ok("tune small.toml --generations 4 --seed 2 --out other");
    for name in ["learner-4.state", "network-4.ntuple"] {
        let own = bytes(&sandbox, &format!("run/{name}"));
        sandbox.write(&format!("run/{name}"), bytes(&sandbox, &format!("other/{name}")));
        assert_has(&sandbox.refused("tune --out run --generations 5"), &[name, "has been replaced"]);
        if name.ends_with(".ntuple") {
            let (verdict, warning) = sandbox.expect(0, "log run");
            assert!(!verdict.contains("It worked") && !verdict.contains("95%"), "{verdict}");
            assert_has(&warning, &["network-4.ntuple has been replaced"]);
            sandbox.write("summary.json", sandbox.ok("log run --json"));
            for line in
                ["eval --games 1 --weights run", "eval --games 1 --weights summary.json", "export run --out a.toml"]
            {
                assert_has(&sandbox.refused(line), &["has been replaced"]);
            }
        }
        sandbox.write(&format!("run/{name}"), own);
    }
    assert_has(&sandbox.ok("log run"), &["95%"]);
}

#[test]
fn a_run_without_checksums_says_so_and_measures_its_champion_again() {
    let sandbox = Sandbox::with_run("format-1/learning-run");
    assert_has(&sandbox.ok("log run"), &["network-2.ntuple was never replaced"]);
    let (verdict, said) = sandbox.expect(0, "tune --out run --generations 3");
    assert_has(&said, &["no checksums of its tables, so the champion is measured again"]);
    assert!(!verdict.contains("never replaced") && !said.contains("warning"), "{verdict}{said}");
    assert!(!sandbox.expect(0, "tune --out run --generations 4").1.contains("measured again"));
}

#[test]
fn learning_and_tuning_go_on_from_a_network_with_a_copy_of_their_own() {
    let sandbox = sandbox();
    sandbox.ok("tune small.toml --generations 10");
    sandbox.write("more.toml", "[search]\nmethod = 'td'\n[network]\nmoves = 10000\nstages = [2048]");
    sandbox.write(
        "search.toml",
        "[player]\nkind = 'expectimax'\ndepth = 2\n[search]\npopulation = 2\ngames = 1\n\
         [parameters]\ndeath = { start = 0, min = 0, max = 1000 }",
    );
    let start = bytes(&sandbox, "runs/small/network-10.ntuple");
    sandbox.ok("tune more.toml --from runs/small --generations 1");
    sandbox.ok("tune search.toml --from runs/small --generations 1");
    fs::remove_dir_all(sandbox.path("runs/small")).unwrap();
    for run in ["more", "search"] {
        sandbox.ok(&format!("tune {run}.toml --generations 2"));
        assert!(bytes(&sandbox, &format!("runs/{run}/network-0.ntuple")) == start);
        assert!(sandbox.json(&format!("eval --weights runs/{run} --games 4"))["mean_score"].as_f64() > Some(3000.0));
    }
    assert_has(&sandbox.read("runs/more/experiment.toml"), &["corner = 0"]);
    assert_has(&sandbox.read("runs/search/best.toml"), &["death = ", "network-0.ntuple"]);
}

#[test]
fn a_cut_changed_or_foreign_table_file_is_named() {
    let sandbox = Sandbox::new();
    let sound = fs::read(sample("format-1/learning-run/network-2.ntuple")).unwrap();
    let changed = |place: usize| [&sound[..place], &[sound[place] ^ 2], &sound[place + 1..]].concat();
    for (contents, cause) in [
        (sound[..sound.len() - 9].to_vec(), "cut short"),
        (sound[..20].to_vec(), "cut short"),
        (changed(sound.len() - 5), "checksum is wrong"),
        (changed(8), "format 3"),
        (changed(16), "header"),
        ([&sound[..], b"\n"].concat(), "after its end"),
        (b"PK\x03\x04 some archive".to_vec(), "not the table file"),
        (Vec::new(), "not the table file"),
    ] {
        sandbox.write("bad.ntuple", contents);
        assert_has(&sandbox.refused("eval --weights bad.ntuple --games 1"), &["bad.ntuple", cause]);
    }
}

#[test]
fn what_does_not_go_with_a_network_is_refused_before_anything_is_written() {
    let sandbox = Sandbox::new();
    for (rest, cause) in [
        ("[network]\ntuples = '4x9'", "neither a known network"),
        ("[network]\ntuples = [[0, 1, 1]]", "twice"),
        ("[network]\ntuples = [[0, 1]]", "2 cells"),
        ("[network]\nstages = [16384, 8192]", "must rise"),
        ("[network]\nlambda = 2", "lambda"),
        ("[network]\ntuples = '0123456 0123457'\nstages = [2048, 4096, 6144, 8192, 10240, 12288, 14336]", "limit"),
        ("[player]\nkind = 'expectimax'\ndepth = 3", "at depth 1"),
        ("[parameters]\nmerges = 1", "tunes no parameters"),
    ] {
        sandbox.write("bad.toml", format!("[search]\nmethod = 'td'\n{rest}"));
        assert_has(&sandbox.refused("tune bad.toml"), &[cause]);
    }
    assert_has(&sandbox.refused("tune quick --method td"), &["tune learn"]);
    assert_has(&sandbox.refused("tune quick --from network"), &["the whole evaluation"]);
    assert_has(&sandbox.refused("tune learn --from greedy"), &["no network"]);
    assert!(!sandbox.path("runs").exists());
}

#[test]
fn a_learning_run_of_format_1_plays_as_it_did_and_goes_on() {
    let sandbox = Sandbox::with_run("format-1/learning-run");
    let hint = sandbox.json("hint 120004300071259b --weights run");
    assert_eq!(
        ["up", "down", "left", "right"].map(|side| hint["moves"][side]["value"].to_string()).join(" "),
        "2712.0 2952.0 2488.0 2884.0"
    );
    assert_has(&sandbox.expect(0, "tune --out run --generations 3").1, &["from generation 2"]);
}
