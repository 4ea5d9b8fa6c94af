//! Seeded random programs. Their numbers stay small enough to be exact, so that every branch goes as in CPython.

use crate::support::Dice;

/// In a template, `N` is any number, `I` an int, `S` a small int, `C` a condition and `L` a list of ints.
const NUMBER_LEAVES: &[&str] = &["x", "y", "WEIGHT", "0.5", "TABLE[S]", "I", "I"];
#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "(N + N)", "(N - N)", "(N * WEIGHT)", "(N / 4)", "(I / I)", "(-N)", "abs(N)", "min(N, N)", "max(N, N, N)",
    "(N if C else N)", "(N or N)", "(N and N)", "(N // 1.5)", "(N % 2.5)", "math.sqrt(I)", "helper(L, N)",
    "math.log2(grid[S][S])", "sum(N for t in L if C)", "max((N for t in L), default=N)", "I", "I",
];
const INT_LEAVES: &[&str] = &["a", "b", "t", "t", "i", "0", "2", "4", "grid[0][1]", "grid[i][2]", "grid[S][S]"];
#[rustfmt::skip]
const INTS: &[&str] = &[
    "(I + I)", "(I - I)", "(I * S)", "(I // I)", "(I % 7)", "(I // -3)", "(I & 6)", "(I >> 1)", "S ** 2", "abs(I)",
    "(I if C else I)", "(I or I)", "int(C)", "round(I / 4)", "int(I / 3)", "len(L)", "sum(L)", "max(L + [I])",
    "min(L)", "L[S]", "(L + [I])[-1]", "L.count(I)", "(L + [0]).index(0)", "next(steps(L), I)",
    "{0: I, 2: I}.get(I, I)", "len(set(L))", "max(L + [1], key=lambda t: I)",
];
const SMALL_LEAVES: &[&str] = &["0", "1", "2", "3", "(-1)", "(-2)", "i", "INDEX"];
const SMALLS: &[&str] = &["(I % 3)", "(I % 4 - 2)", "int(C)", "min(len(L), 3)", "1", "i"];
const CONDITION_LEAVES: &[&str] = &["(t == 0)", "(t > 2)", "(a < t)", "bool(t)", "(grid[i][0] == t)", "bool(xs)"];
#[rustfmt::skip]
const CONDITIONS: &[&str] = &[
    "(I < I)", "(I == I)", "(I != I)", "(N >= N)", "(I <= I < I)", "(not I)", "(C and C)", "(C or C)", "(not C)",
    "(I in L)", "(I not in L)", "any(C for t in L)", "all(C for t in L)", "(L == L)", "(L < L)", "(xs is ys)",
];
const LIST_LEAVES: &[&str] = &["xs", "ys", "grid[i]", "grid[1]", "grid[S]", "[row[2] for row in grid]"];
#[rustfmt::skip]
const LISTS: &[&str] = &[
    "[I, I]", "[t for t in L if t]", "[I for t in L if C]", "(L + L)[:5]", "L[S:]", "L[:S]", "L[::-1]", "L[S:S:-1]",
    "L[S::2]", "sorted(L)", "sorted(L, key=lambda t: I, reverse=True)", "(L if C else L)", "list(steps(L))",
    "[a - t for a, t in zip(L, L)]", "([I] * S)", "list(range(S, 3))", "[I for i, t in enumerate(L[:4])]",
];
#[rustfmt::skip]
const SIMPLE: &[&str] = &[
    "x = N", "x += N", "x += N", "y -= N", "y = N + y", "a = I", "b += I", "a, b = b, I", "xs = L", "ys = L",
    "xs.append(I)", "ys += L[:1]", "xs[S] = I", "grid[S][S] += I", "ys.reverse()", "xs.sort()", "a = xs.pop()",
    "ys.insert(S, I)", "xs[S:S] = [I]", "if I > a: a = I", "if C: return N", "if C: x += N", "if len(ys) > 4: del ys[S]",
];
const JUMPS: &[&str] = &["if C: break", "if C: continue"];
#[rustfmt::skip]
const LOOPS: &[&str] = &[
    "for t in L[:4]:", "for i in range(4):", "for i in range(S, 3):", "for i, t in enumerate(L[:3]):",
    "for t in steps(L[:4]):", "for t, b in zip(L[:3], L[1:]):",
];

const START: &str = "import math
WEIGHT = 1.5
INDEX = 2
TABLE = [0.25, -2.0, 3.0, 0.0]

def steps(line):
    last = None
    for tile in line:
        if not tile:
            continue
        if last is not None:
            yield tile - last
        last = tile

def helper(line, bonus):
    for place, tile in enumerate(line):
        if tile > 4:
            return place + bonus
    return -bonus

def evaluate(grid):
    x, y, a, b, i, t = 0, 0.5, grid[0][0], 1, 0, grid[3][3]
    xs, ys = [t for t in grid[0] if t] + [2], grid[2]
";

pub fn program(dice: &mut Dice) -> String {
    let body = block(dice, 1, false) + &block(dice, 1, false);
    let lists = "sum(place * t for place, t in enumerate(xs + ys + grid[1], 1))";
    format!("{START}{body}    return x + y + a + 3 * b + i + t + {lists}\n")
}

fn expand(dice: &mut Dice, template: &str, depth: usize) -> String {
    let mut text = String::new();
    for (at, letter) in template.char_indices() {
        let is_capital = |at: usize| template.as_bytes().get(at).is_some_and(u8::is_ascii_uppercase);
        let (leaves, others) = match letter {
            _ if is_capital(at + 1) || is_capital(at.wrapping_sub(1)) => (&[][..], &[][..]),
            'N' => (NUMBER_LEAVES, NUMBERS),
            'I' => (INT_LEAVES, INTS),
            'S' => (SMALL_LEAVES, SMALLS),
            'C' => (CONDITION_LEAVES, CONDITIONS),
            'L' => (LIST_LEAVES, LISTS),
            _ => (&[][..], &[][..]),
        };
        if leaves.is_empty() {
            text.push(letter);
        } else {
            let choices = if depth == 0 || dice.below(3) == 0 { leaves } else { others };
            let template = dice.pick(choices);
            text += &expand(dice, template, depth.saturating_sub(1));
        }
    }
    text
}

fn block(dice: &mut Dice, level: usize, in_loop: bool) -> String {
    (0..1 + dice.below(3)).map(|_| statement(dice, level, in_loop)).collect()
}

fn statement(dice: &mut Dice, level: usize, in_loop: bool) -> String {
    let line = |dice: &mut Dice, templates: &[&str]| {
        let template = dice.pick(templates);
        let depth = 1 + dice.below(2);
        format!("{}{}\n", "    ".repeat(level), expand(dice, template, depth))
    };
    let mut text = match dice.below(if level > 2 { 5 } else { 10 }) {
        0 if in_loop => return line(dice, JUMPS),
        0..=4 => return line(dice, SIMPLE),
        5 => line(dice, &["if C:"]) + &block(dice, level + 1, in_loop),
        6 => {
            let first = line(dice, &["if C:", "if L:", "if N:"]) + &block(dice, level + 1, in_loop);
            first + &line(dice, &["elif C:"]) + &block(dice, level + 1, in_loop)
        }
        7 => {
            let head = line(dice, &[&format!("k{level} = S")]) + &line(dice, &[&format!("while k{level} < 2 and C:")]);
            head + &line(dice, &[&format!("    k{level} += 1")]) + &block(dice, level + 1, true)
        }
        _ => line(dice, LOOPS) + &block(dice, level + 1, true),
    };
    if dice.below(3) == 0 {
        text += &(line(dice, &["else:"]) + &block(dice, level + 1, in_loop));
    }
    text
}
