use crate::sandbox::{Sandbox, assert_has};

const WEIGHTS: &str =
    "[weights]\nmonotonicity = 10.0\nsmoothness = 1.0\nempty_cells = 1.35\nmax_in_corner = 1.0\nmerges = 0.5\n";

#[test]
fn weights_load_however_they_were_typed_and_saved() {
    let sandbox = Sandbox::new();
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let windows = format!("\u{feff}{}", WEIGHTS.replace('\n', "\r\n"));
    let hint =
        |weights: &str| sandbox.json(&format!("hint 120004300071259b --depth 2 --weights {weights}"))["moves"].clone();
    let expected = hint("untuned");
    for bytes in [
        windows.clone().into_bytes(),
        utf16(&windows, u16::to_le_bytes),
        utf16(&windows, u16::to_be_bytes),
        [b"# M\xfcller\n", WEIGHTS.as_bytes()].concat(),
        WEIGHTS.replace(".0", "").replace("1.35", "\"1.35\"").into_bytes(),
        WEIGHTS
            .replace("empty_cells", "Empty Cells")
            .replace("max_in_", "MAX-in-")
            .replace("weights", "Weights")
            .into_bytes(),
        WEIGHTS.replace("[weights]\n", "").into_bytes(),
    ] {
        sandbox.write("w.toml", bytes);
        assert_eq!(hint("w.toml"), expected);
    }
}

#[test]
fn bad_weights_are_refused_with_the_place_and_the_fix() {
    let sandbox = Sandbox::new();
    for (old, new, parts) in [
        ("1.35", "nan", ["w.toml:4:15", "finite"]),
        ("1.35", "-inf", ["w.toml:4:15", "finite"]),
        ("1.35", "1,35", ["w.toml:4:", "decimal point"]),
        ("1.35", "\"1,35\"", ["w.toml:4:15", "decimal point"]),
        ("1.35", "1e9", ["w.toml:4:15", "from -100000 to 100000"]),
        ("merges", "merjes", ["w.toml:6:1", "did you mean `merges`"]),
        ("merges", "smoothness", ["w.toml:6:1", "keep one"]),
        ("merges", "Empty-Cells", ["w.toml:6:1", "keep one"]),
        ("[weights]", "```toml", ["w.toml:1:", "backticks"]),
        ("[weights]", "// mine", ["w.toml:1:", "begins with #"]),
        ("[weights]", "format = 2\n[novelty]", ["w.toml:1:10", "upgrade"]),
        ("[weights]", &"#".repeat(1 << 20), ["w.toml", "over 1 MB"]),
        (WEIGHTS, "", ["w.toml:1:1", "no weights"]),
    ] {
        sandbox.write("w.toml", WEIGHTS.replace(old, new));
        assert_has(&sandbox.refused("eval --weights w.toml"), &parts);
    }
}

#[test]
fn an_error_shows_the_line() {
    let sandbox = Sandbox::new();
    sandbox.write("w.toml", WEIGHTS.replace("smoothness", "smothness"));
    insta::assert_snapshot!(sandbox.refused("eval --weights w.toml"));
}

#[test]
fn a_syntax_error_shows_its_line() {
    let sandbox = Sandbox::new();
    for line in ["smoothness = 6,5", "smoothness =", "smoothness", "smoothness = \"6"] {
        for text in [format!("{line}\nmerges = 1\n"), format!("merges = 1\n{line}\n"), line.to_owned()] {
            sandbox.write("w.toml", text);
            assert_has(&sandbox.refused("eval --weights w.toml"), &[&format!("│ {line}\n")]);
        }
    }
}

#[test]
fn other_encodings_are_refused_with_the_fix() {
    let sandbox = Sandbox::new();
    for (bytes, place) in [
        (WEIGHTS.encode_utf16().flat_map(u16::to_le_bytes).collect(), "w.toml"),
        (WEIGHTS.encode_utf16().flat_map(u16::to_be_bytes).collect(), "w.toml"),
        (b"# \xfc\nmerges =\xa01".to_vec(), "w.toml:2:9"),
        (b"gl\xe4tte = 1".to_vec(), "w.toml:1:3"),
        (b"[player]\ndirectory = 'M\xfcller'".to_vec(), "w.toml:2:15"),
    ] {
        sandbox.write("w.toml", bytes);
        for command in ["eval --weights w.toml", "tune w.toml"] {
            assert_has(&sandbox.refused(command), &[place, "save the file as UTF-8"]);
        }
    }
}

fn moves(sandbox: &Sandbox, weights: &str) -> serde_json::Value {
    sandbox.json(&format!("hint 120004300071259b --depth 2 --weights {weights}"))["moves"].clone()
}

#[test]
fn camel_case_and_json_give_the_same_weights_and_export_as_toml() {
    let sandbox = Sandbox::with_run("weights");
    sandbox.write("w.toml", "monotonicity = 100\nsmoothness = 25\nempty_cells = 1.4\nmax_in_corner = 0.5\nmerges = 11");
    sandbox.ok("export run/plain.json --out exported.toml");
    assert!(sandbox.read("exported.toml").parse::<toml::Table>().is_ok());
    for weights in ["run/camel.toml", "run/plain.json", "exported.toml"] {
        assert_eq!(moves(&sandbox, weights), moves(&sandbox, "w.toml"), "{weights}");
    }
    // JSON is the user's own, and no earlier export.
    sandbox.refused("export untuned --out run/plain.json");

    sandbox.write("w.json", r#"{"weights": {"merges": 1}, "player": {"kind": "expectimax", "depth": 1}}"#);
    sandbox.ok("export w.json --out exported.toml");
    assert_eq!(sandbox.json("hint 120004300071259b --weights exported.toml")["player"], "expectimax:depth=1");
}

#[test]
fn a_runs_json_holds_its_weights() {
    let sandbox = Sandbox::with_run("format-1/dcc0043-run");
    sandbox.write("run.json", sandbox.ok("log run --json"));
    assert_eq!(moves(&sandbox, "run.json"), moves(&sandbox, "run"));
}

#[test]
fn bad_json_is_refused_with_the_place() {
    let sandbox = Sandbox::new();
    for (member, parts) in [
        (r#""smoothness": 6,5"#, ["w.json:2:17", "decimal point"]),
        (r#""smoothness": null"#, ["w.json:2:15", "use a number"]),
        (r#""smothness": 6"#, ["w.json:2:1", "did you mean `smoothness`"]),
        (r#""merges": 6"#, ["w.json:2:1", "given twice"]),
        (r#""player.cutoff": 0.1"#, ["w.json:2:1", "run's folder"]),
        ("'smoothness': 6", ["w.json:2:1", "not valid JSON"]),
    ] {
        sandbox.write("w.json", format!("{{\"merges\": 1,\n{member}}}"));
        assert_has(&sandbox.refused("eval --weights w.json"), &parts);
    }
}

#[test]
fn a_negative_penalty_is_pointed_out() {
    let sandbox = Sandbox::with_run("weights");
    let warnings = |weights: &str| sandbox.expect(0, &format!("hint 120004300071259b --depth 1 --weights {weights}")).1;
    assert_has(&warnings("run/negative.toml"), &["negative `monotonicity`", "negative `smoothness`", "disorder"]);
    assert!(!warnings("run/camel.toml").contains("warning"));
}

#[cfg(unix)]
#[test]
fn a_programs_parameters_keep_their_spelling() {
    let sandbox = Sandbox::new();
    let names = ["K", "k", "emptyCells", "empty-cells"];
    let ranges = names.map(|name| format!("{name} = {{ min = 0, max = 1 }}\n")).concat();
    let player = "[player]\nkind = 'command'\ncommand = ['sh', '-c', 'cat > request; exit 1']\n";
    sandbox.write("e.toml", format!("{player}[parameters]\n{ranges}"));
    sandbox.expect(1, "tune e.toml --generations 1 --threads 1");
    for name in names {
        assert_has(&sandbox.read("request"), &[&format!("\"{name}\"")]);
    }
    sandbox.write("w.toml", "[weights]\nK = 1\nk = 2\n[player]\nkind = 'command'");
    sandbox.ok("export w.toml");
}

#[test]
fn escape_codes_in_a_file_do_not_reach_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write("w.toml", r#"merges = "a\u001b[2J\u001b]0;title\u0007\rb\u009b""#);
    let output = sandbox.command("eval --weights w.toml").env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1").output();
    let errors = String::from_utf8(output.unwrap().stderr).unwrap();
    assert_has(&errors, &["\u{1b}[31m", "cannot be `a b `"]);
}

#[test]
fn a_missing_main_weight_is_pointed_out() {
    let sandbox = Sandbox::new();
    sandbox.write("w.toml", WEIGHTS.replace("merges = 0.5", ""));
    assert_has(&sandbox.expect(0, "eval --weights w.toml --depth 1 --games 1").1, &["leaves out merges"]);
}

#[test]
fn bad_experiments_are_refused_before_anything_is_written() {
    let sandbox = Sandbox::new();
    for (text, parts) in [
        ("[parameters]\nmerges = { min = 5, max = 1 }", ["e.toml:2:10", "swap"]),
        ("[parameters]\nmerges = { start = 9, min = 0, max = 1 }", ["e.toml:2:20", "from 0 to 1"]),
        ("[parameters]\nmerges = { min = -1, max = 1, scale = \"log\" }", ["e.toml:2:10", "above zero"]),
        ("[parameters]\nmerges = { min = 0,5, max = 1 }", ["e.toml:2:", "decimal point"]),
        ("[parameters]\nmerges = 1", ["e.toml:1:", "nothing to tune"]),
        ("[search]\ngames = 0", ["e.toml:2:9", "from 1 to"]),
        ("[search]\nobjective = \"reach-1000\"", ["e.toml:2:13", "power of two"]),
        ("[search]\ndrills = \"often\"", ["e.toml:2:10", "\"auto\" or false"]),
        ("[search]\nladder = 2", ["e.toml:2:10", "[] for none"]),
        ("[search]\nladder = [2]", ["e.toml:2:11", "{ depth = 2, generations"]),
        ("[search]\nladder = [{ depth = 1 }]", ["e.toml:2:11", "its `generations`"]),
        ("[search]\nladder = [{ playouts = 9, generations = 1 }]", ["e.toml:2:24", "`depth`"]),
        ("[stop]\nafter = 8", ["e.toml:2:9", "8h"]),
        ("[player]\nkind = \"uct\"\ndepth = 2", ["e.toml:3:9", "playouts"]),
        ("[player]\nkind = \"random\"\n[parameters]\nmerges = { min = 0, max = 1 }", ["e.toml:4:1", "no weights"]),
        ("[search]\ngames = 5\nGames = 6", ["e.toml:3:1", "given twice"]),
        ("[parameters]\nempty_cells = 5\nemptyCells = 6", ["e.toml:3:1", "given twice"]),
        ("[player]\nkind = 'command'\ncommand = [\"target\\release\\bot.exe\"]", ["e.toml:3:12", "single quotes"]),
        ("format = 9", ["e.toml:1:10", "upgrade"]),
    ] {
        sandbox.write("e.toml", text);
        assert_has(&sandbox.refused("tune e.toml"), &parts);
    }
    assert!(!sandbox.path("runs").exists());
}
