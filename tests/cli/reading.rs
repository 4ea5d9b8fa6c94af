use crate::sandbox::{Sandbox, assert_has};

#[test]
fn log_shows_the_table_the_curve_and_the_champion_and_skips_a_damaged_line() {
    let sandbox = Sandbox::new();
    sandbox.ok("tune tiny.toml --generations 30");
    assert_has(&sandbox.ok("log runs/tiny"), &["tuning games' mean", "█", "Champion", "95%", "30 generations"]);
    sandbox
        .write("runs/tiny/log.jsonl", sandbox.read("runs/tiny/log.jsonl").replacen("\"generation\":7,", "\0\0\0", 1));
    let (csv, warning) = sandbox.expect(0, "log runs/tiny --csv");
    assert_has(&warning, &["line 8 is damaged"]);
    assert!(csv.starts_with("generation,games,") && csv.lines().count() == 30);
    assert!(csv.lines().all(|line| line.split(',').count() == 20));
}

#[test]
fn a_long_log_makes_a_small_page_that_ends_at_its_last_generation() {
    let sandbox = Sandbox::new();
    sandbox.ok("tune tiny.toml --generations 1");
    let line = sandbox.events("runs/tiny", "generation")[0].to_string();
    let numbered = |number| line.replace("\"generation\":1,", &format!("\"generation\":{number},")) + "\n";
    sandbox.write("runs/tiny/log.jsonl", (1..=20_003).map(numbered).collect::<String>());
    sandbox.ok("report runs/tiny --out page.html");
    let page = sandbox.read("page.html");
    assert!(page.len() < 500_000 && page.contains("20,003 generations"), "{}", page.len());
}

#[test]
fn a_name_like_a_formula_stays_text_in_csv() {
    let sandbox = Sandbox::new();
    sandbox.write("=1+1", sandbox.ok("export untuned"));
    sandbox.ok("compare =1+1 untuned --depth 1 --games 2 --csv games.csv");
    assert_has(&sandbox.read("games.csv"), &["\n'=1+1,"]);
}

#[test]
fn export_keeps_the_champion_with_its_evidence() {
    let sandbox = Sandbox::new();
    sandbox.ok("tune tiny.toml --generations 3");
    sandbox.ok("export runs/tiny --out mine.toml");
    assert_eq!(sandbox.read("mine.toml"), sandbox.read("runs/tiny/best.toml"));
}

#[test]
fn what_is_no_run_is_refused() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.refused("log nowhere"), &["nowhere is not a run"]);
    assert_has(&sandbox.refused("report tiny.toml"), &["not a recorded game"]);
}

#[test]
fn an_output_flag_never_replaces_an_experiment() {
    let sandbox = Sandbox::new();
    for line in ["export untuned --out", "eval --games 1 --csv", "play --record", "compare greedy random --out"] {
        assert_has(&sandbox.refused(&format!("{line} tiny.toml")), &["left as it is"]);
    }
    assert_eq!(sandbox.read("tiny.toml"), crate::sandbox::TINY);
}
