use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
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
    match Script::parse(source).and_then(|script| script.compile(&["evaluate"])) {
        Ok(program) => program,
        Err(refusal) => panic!("{refusal}\n{source}"),
    }
}

/// A function with this body, which starts on line 3.
pub fn function(body: &str) -> String {
    let numpy = if body.contains("np.") { "; import numpy as np" } else { "" };
    let lines: String = body.lines().map(|line| format!("    {line}\n")).collect();
    format!("import copy, functools, itertools, math{numpy}\ndef evaluate(grid):\n{lines}")
}

pub const PLAIN: &str = include_str!("corpus/plain.txt");
pub const GRID: &str = include_str!("corpus/grid.txt");
pub const NUMPY: &str = include_str!("corpus/numpy.txt");

/// `## title => what CPython gives on BOARD`, and then a whole file or the body of a function.
pub struct Case {
    pub title: &'static str,
    pub expected: &'static str,
    pub source: String,
}

pub fn cases(corpus: &'static str) -> impl Iterator<Item = Case> {
    corpus.split("## ").skip(1).map(|case| {
        let (heading, text) = case.split_once('\n').unwrap();
        let (title, expected) = heading.trim().split_once(" => ").unwrap();
        let source = if text.contains("def evaluate") { text.to_owned() } else { function(text) };
        Case { title, expected, source }
    })
}

pub fn is_close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-12 * a.abs().max(1.0)
}

pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.0.next_u64() % bound as u64) as usize
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// From nearly empty to full, and from many equal tiles to tiles up to 65536.
    pub fn board(&mut self) -> [u32; 16] {
        let empty_in_8 = self.pick(&[0, 1, 3, 5, 7]);
        let ranks = self.pick(&[2, 3, 6, 11, 16]);
        std::array::from_fn(|_| if self.below(8) < empty_in_8 { 0 } else { 2 << self.below(ranks) })
    }
}

/// How many rounds a seeded test plays: `usual`, times `FUZZ` if that is set.
pub fn rounds(usual: u64) -> std::ops::Range<u64> {
    0..usual * std::env::var("FUZZ").map_or(1, |times| times.parse().expect("FUZZ is a whole number"))
}
