//! Code runs, or is exported to be run, only if this user has asked for that. Python's part is in test_consent.py.

use crate::sandbox::{Sandbox, assert_has};

/// It compiles, as the compiler skips the statement that no evaluation needs.
const WITH_A_STATEMENT: &str = "import os\nos.mkdir('it-ran')\nEMPTY = 40.0\n\n\
    def evaluate(grid):\n    return EMPTY * sum(row.count(0) for row in grid) + grid[0][0]\n";

const TUNE: &str = "--generations 1 --depth 1";

#[test]
fn a_classmates_python_is_played_and_tuned_but_not_exported_to_be_run() {
    let mut sandbox = Sandbox::new();
    sandbox.write("mate.py", WITH_A_STATEMENT);
    sandbox.ok(&format!("tune mate.py {TUNE}"));
    sandbox.write("mate.toml", format!("[heuristic]\nfile = 'mate.py'\nsource = \"\"\"\n{WITH_A_STATEMENT}\"\"\""));
    let exports = ["export mate.toml --agent columbia", "export mate.toml --python", "export runs/mate --python"];
    exports.iter().for_each(|export| assert_has(&sandbox.ok(export), &["it-ran"]));

    sandbox.change_user();
    sandbox.ok("eval --weights mate.toml --games 2");
    sandbox.ok("tune --out runs/mate --generations 2");
    sandbox.ok(&format!("tune mate.toml {TUNE} --out mine"));
    for export in exports.into_iter().chain(["export mine --python"]) {
        assert_has(&sandbox.ok(&format!("{export} --run-python")), &["it-ran"]);
        assert_has(&sandbox.refused(export), &["mate.py", "--run-python"]);
    }
    sandbox.ok("hint 2,2,0,0,0,0,0,0,0,0,0,0,0,0,0,0 --weights mate.py");
    sandbox.ok("export mate.toml --agent columbia");
    assert!(!sandbox.path("it-ran").exists());
}

#[test]
fn discovered_terms_are_our_own_code_only_as_we_wrote_them() {
    let sandbox = Sandbox::with_run("format-1/discovering-run");
    sandbox.ok("export run --python");
    let weights = sandbox.ok("export discovered");
    sandbox.write("same.toml", &weights);
    sandbox.ok("export same.toml --agent zhaw");
    for (old, new) in [("import math\n", "import math, os\n"), ("    return ", "    print()\n    return ")] {
        sandbox.write("changed.toml", weights.replacen(old, new, 1));
        assert_has(&sandbox.refused("export changed.toml --agent zhaw"), &["--run-python"]);
    }
}

#[cfg(unix)]
#[test]
fn a_classmates_command_does_not_run_wherever_its_run_lies() {
    let mut sandbox = Sandbox::new();
    let command = "touch it-ran; tr -d ' ' | sed 's/.*seeds...//' | tr -c '0-9' '\\\\n'";
    let rest = "[search]\npopulation = 4\ngames = 2\n[parameters]\na = { min = 0, max = 1 }";
    sandbox.write("bot.toml", format!("[player]\nkind = 'command'\ncommand = ['sh', '-c', \"{command}\"]\n{rest}"));
    sandbox.ok("tune bot.toml --generations 1");
    let uses = ["tune --out runs/bot --generations 2", "eval --weights runs/bot --games 2"];
    uses.iter().for_each(|line| drop(sandbox.ok(line)));
    std::fs::remove_file(sandbox.path("it-ran")).unwrap();

    sandbox.change_user();
    for line in uses.into_iter().chain(["tune --out runs/bot --dry-run", "tune --out runs/bot --seed 2"]) {
        assert_has(&sandbox.refused(line), &["touch it-ran", "--run-python"]);
    }
    assert!(!sandbox.path("it-ran").exists());

    // The flag is needed once, and only for that very command.
    sandbox.ok("tune --out runs/bot --run-python");
    uses.iter().for_each(|line| drop(sandbox.ok(line)));
    let experiment = sandbox.read("runs/bot/experiment.toml");
    sandbox.write("runs/bot/experiment.toml", experiment.replace("it-ran", "another-ran"));
    uses.iter().for_each(|line| assert_has(&sandbox.refused(line), &["--run-python"]));
    assert!(!sandbox.path("another-ran").exists());
}
