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
        utf16(WEIGHTS, u16::to_le_bytes),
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
        ("format = 9", ["e.toml:1:10", "upgrade"]),
    ] {
        sandbox.write("e.toml", text);
        assert_has(&sandbox.refused("tune e.toml"), &parts);
    }
    assert!(!sandbox.path("runs").exists());
}
