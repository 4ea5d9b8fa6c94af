use tune2048_compiler::{Program, Script};

#[rustfmt::skip]
pub const BOARD: [u32; 16] = [
    64, 32,  8, 2,
     0,  4,  4, 0,
     2,  0,  0, 2,
     0,  0, 16, 0,
];

pub const SAMPLES: [&str; 4] = [
    include_str!("../../../../examples/heuristics/snake_and_empties.py"),
    include_str!("../../../../examples/heuristics/four_classic_terms.py"),
    include_str!("../../../../examples/heuristics/best_orientation.py"),
    include_str!("../../../../examples/heuristics/product_of_terms.py"),
];

#[track_caller]
pub fn compile(source: &str) -> Program {
    match Script::parse(source).and_then(|script| script.compile(&["evaluate"], &[])) {
        Ok(program) => program,
        Err(refusal) => panic!("{refusal}\n{source}"),
    }
}
