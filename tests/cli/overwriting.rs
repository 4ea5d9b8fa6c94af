//! An output replaces only what the same kind of output wrote, and is written whole or not at all.

use std::fs;

use crate::sandbox::{Sandbox, assert_has};

const MINE: &str = "EMPTY = 40.0\n\ndef evaluate(grid):\n    return EMPTY * sum(row.count(0) for row in grid)\n";

/// One command for each kind of output. The file's name follows it.
const WRITERS: [&str; 12] = [
    "eval --player greedy --games 2 --csv",
    "compare greedy random --games 2 --grades",
    "compare greedy random --games 2 --out",
    "sweep merges=1,2 --player greedy --games 2 --csv",
    "sweep merges=1,2 --player greedy --games 2 --out",
    "play --player random --quiet --record",
    "report runs/tiny --out",
    "report game.jsonl --out",
    "review game.jsonl --judge greedy --playouts 16 --out",
    "export untuned --out",
    "export untuned --python --out",
    "export untuned --agent zhaw --out",
];

fn with_a_game() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok("play --player random --seed 1 --quiet --record game.jsonl");
    sandbox
}

impl Sandbox {
    #[track_caller]
    fn keeps(&self, file: &str, line: &str) -> String {
        let before = fs::read(self.path(file)).unwrap();
        let refusal = self.refused(line);
        assert_has(&refusal, &[file, "--force"]);
        assert!(fs::read(self.path(file)).unwrap() == before, "{line}");
        refusal
    }
}

#[test]
fn each_output_replaces_its_own_kind_and_nothing_else() {
    let sandbox = with_a_game();
    sandbox.ok("tune tiny.toml --generations 1");
    for (number, writer) in WRITERS.iter().enumerate() {
        sandbox.write("thesis.docx", b"PK\x03\x04\xff\x00 a year's work");
        sandbox.keeps("thesis.docx", &format!("{writer} thesis.docx"));
        sandbox.ok(&format!("{writer} thesis.docx --force"));
        assert!(!sandbox.read("thesis.docx").contains("a year's work"));
        sandbox.ok(&format!("{writer} out{number}"));
        sandbox.ok(&format!("{writer} out{number}"));
    }
    for writer in WRITERS {
        for (number, other) in WRITERS.iter().enumerate().filter(|(_, other)| **other != writer) {
            if !(writer.starts_with("review") && other.starts_with("report game")) {
                sandbox.keeps(&format!("out{number}"), &format!("{writer} out{number}"));
            }
        }
    }
}

#[test]
fn a_page_that_no_flag_names_follows_the_same_rule() {
    let sandbox = with_a_game();
    let review = "review game.jsonl --judge greedy --playouts 16";
    sandbox.write("game.html", "<html><head><title>My game</title></head></html>");
    sandbox.keeps("game.html", review);
    sandbox.ok("report game.jsonl --force");
    sandbox.ok(review);
    sandbox.keeps("game.html", "report game.jsonl");
}

#[test]
fn no_command_destroys_its_own_input_or_writes_two_outputs_into_one_file() {
    let sandbox = with_a_game();
    sandbox.write("MINE.PY", MINE);
    sandbox.keeps("MINE.PY", "eval --weights MINE.PY --csv MINE.PY");
    sandbox.keeps("game.jsonl", "review game.jsonl --out game.jsonl");
    sandbox.ok("export network --out n.toml");
    sandbox.keeps("n.ntuple", "play --weights n.toml --record n.ntuple");
    assert_has(&sandbox.refused("compare greedy random --csv a.csv --grades ./a.csv"), &["two outputs"]);
    assert!(!sandbox.path("a.csv").exists());
}

#[test]
fn a_grade_book_with_a_column_of_the_teachers_is_kept() {
    let sandbox = Sandbox::new();
    let grade = "compare greedy random --games 2 --grades grades.csv";
    sandbox.ok(grade);
    sandbox.write("grades.csv", sandbox.read("grades.csv").replace('\n', ",mark\n"));
    sandbox.keeps("grades.csv", grade);
}

#[test]
fn an_export_replaces_only_an_export_that_nobody_has_edited() {
    let sandbox = Sandbox::new();
    for (flags, file) in [("", "w.toml"), ("--python", "w.py"), ("--agent zhaw", "agent.py")] {
        sandbox.ok(&format!("export untuned {flags} --out {file}"));
        let first = sandbox.read(file);
        sandbox.ok(&format!("export alphabeta-2 {flags} --out {file}"));
        assert_ne!(sandbox.read(file), first);
        sandbox.write(file, sandbox.read(file) + "# My own remark.\n");
        assert_has(&sandbox.keeps(file, &format!("export untuned {flags} --out {file}")), &["has been edited"]);
    }
}

#[test]
fn what_only_looks_like_an_export_is_the_users() {
    let sandbox = Sandbox::new();
    sandbox.write("by-hand.toml", "[weights]\nmerges = 3\n");
    sandbox.ok("export by-hand.toml --out copy.toml");
    sandbox.ok("export by-hand.toml --out by-hand.toml");
    sandbox.keeps("by-hand.toml", "export untuned --out by-hand.toml");

    sandbox.write("mine.py", MINE);
    sandbox.write("second-try.py", MINE.replace("40.0", "55.0"));
    sandbox.keeps("second-try.py", "export mine.py --python --out second-try.py");
}

#[test]
fn the_last_copy_of_a_network_is_kept() {
    for (flags, out, kept) in [("", "kept.toml", "kept.ntuple"), ("--agent zhaw", "a.py", "a.py")] {
        let sandbox = Sandbox::with_run("format-1/learning-run");
        let export = |weights: &str| format!("export {weights} {flags} --out {out}");
        sandbox.ok(&export("run"));
        // The run still has its network, and the other one is built in.
        sandbox.ok(&export("network"));
        sandbox.ok(&export("run"));
        fs::remove_dir_all(sandbox.path("run")).unwrap();
        let text = sandbox.read(out);
        assert_has(&sandbox.keeps(kept, &export("network")), &["last copy"]);
        assert!(sandbox.read(out) == text);
        sandbox.ok(&(export("network") + " --force"));
    }
}

#[test]
fn a_command_that_fails_leaves_the_earlier_table() {
    let sandbox = Sandbox::new();
    sandbox.ok("eval --player greedy --games 2 --csv games.csv");
    let table = sandbox.read("games.csv");
    sandbox.write("late.py", "def evaluate(grid):\n    return 1 / (16 - max(max(row) for row in grid))\n");
    assert_has(&sandbox.refused("eval --weights late.py --csv games.csv"), &["ZeroDivisionError"]);
    assert_eq!(sandbox.read("games.csv"), table);
}

#[cfg(unix)]
mod unix {
    use std::io::{BufRead, BufReader};
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::process::Stdio;

    use super::*;
    use crate::sandbox::finish;

    fn names(sandbox: &Sandbox) -> Vec<std::ffi::OsString> {
        let mut names: Vec<_> = fs::read_dir(sandbox.path("")).unwrap().map(|it| it.unwrap().file_name()).collect();
        names.sort();
        names
    }

    #[test]
    fn a_full_disk_leaves_the_earlier_hand_in_and_blocks_no_retry() {
        let sandbox = Sandbox::new();
        sandbox.ok("export untuned --agent columbia --out PlayerAI.py");
        let before = (sandbox.read("PlayerAI.py"), names(&sandbox));
        let export = "export alphabeta-2 --agent columbia --out PlayerAI.py";
        let mut limited = sandbox.shell(&format!("ulimit -f 2; exec \"$0\" {export}"));
        assert_has(&finish(limited.stderr(Stdio::piped()).spawn().unwrap(), 1).1, &["the disk is full"]);
        assert!((sandbox.read("PlayerAI.py"), names(&sandbox)) == before);
        sandbox.ok(export);
        assert_has(&sandbox.read("PlayerAI.py"), &["alphabeta-2"]);
    }

    #[test]
    fn a_kill_leaves_the_earlier_recording_and_table_and_no_litter() {
        let sandbox = with_a_game();
        sandbox.ok("compare greedy random --games 2 --csv games.csv");
        let files = || (sandbox.read("game.jsonl"), sandbox.read("games.csv"), names(&sandbox));
        let before = files();

        let mut game = sandbox.start("play --player greedy --delay 10s --record game.jsonl");
        assert!(BufReader::new(game.stdout.as_mut().unwrap()).lines().next().is_some());
        game.kill().and_then(|()| game.wait()).unwrap();
        let mut league = sandbox.start("compare greedy random --games 1000000 --full --threads 1 --csv games.csv");
        assert!(BufReader::new(league.stderr.as_mut().unwrap()).lines().nth(1).is_some());
        league.kill().and_then(|()| league.wait()).unwrap();
        assert!(files() == before);
    }

    #[test]
    fn a_link_stays_a_link_a_private_file_private_and_a_stream_is_written_to() {
        let sandbox = Sandbox::new();
        let eval = "eval --player greedy --games 2 --csv";
        sandbox.write("real.csv", "");
        fs::set_permissions(sandbox.path("real.csv"), fs::Permissions::from_mode(0o600)).unwrap();
        symlink("real.csv", sandbox.path("link.csv")).unwrap();
        sandbox.ok(&format!("{eval} link.csv"));
        assert!(sandbox.path("link.csv").is_symlink() && sandbox.read("real.csv").lines().count() == 3);
        assert_eq!(fs::metadata(sandbox.path("real.csv")).unwrap().permissions().mode() & 0o777, 0o600);
        assert_has(&sandbox.ok(&format!("{eval} /dev/stdout")), &["player,seed,", "Mean score"]);
    }
}
