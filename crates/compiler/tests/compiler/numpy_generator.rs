//! Seeded random numpy programs. They write through one name and read through all others, which tells views from copies.

use crate::support::Dice;

/// In a template, `$M` is a 4×4 array of ints, `$B` one of bools, `$F` has 16 ints, `$V` has 4, `$I` is an int, `$S` an
/// index and `$A` an axis. Each has its leaves, and then the templates that nest.
#[rustfmt::skip]
const RULES: &[(char, &[&str], &[&str])] = &[
    ('M', &["grid", "grid", "m", "n", "grid.T", "m.T"], &[
        "$M.T", "$M.transpose()", "np.transpose($M)", "$M[::-1]", "$M[:, ::-1]", "$M[:]", "np.flip($M)", "np.flip($M, $A)",
        "np.flip($M, (0, 1))", "np.flip($M, axis=(-1,))", "np.fliplr($M)", "np.flipud($M)", "np.rot90($M)",
        "np.rot90($M, $S)", "$M.copy()", "np.copy($M)", "copy.copy($M)", "copy.deepcopy($M)", "np.array($M)",
        "np.asarray($M)", "np.asarray($M, dtype=int)", "np.asarray($M, np.int64)", "np.asarray($M, dtype=float).astype(int)",
        "$M.astype(int)", "$F.reshape(4, 4)", "np.reshape($F, (4, -1))", "$M.reshape(4, 4)", "$M.reshape(2, 8).reshape(4, 4)",
        "($M + $M)", "($M - $V)", "($M * $B)", "($M // 3)", "($M % 5)", "(-$M)", "np.abs($M)", "np.sign($M)",
        "np.where($B, $M, $I)", "np.maximum($M, $V)", "np.clip($M, 2, 8)", "np.sort($M, axis=$A)", "np.sort($M)",
        "np.zeros_like($M)", "np.ones_like($M)", "np.array($M.tolist())", "np.array([$V, $V, $V, $V])",
        "np.concatenate([$M[:1], $M[1:]])", "np.concatenate([np.diff($M, axis=0), [$V]])", "$B.astype(int)",
        "($M @ $B)", "np.full((4, 4), $I)",
    ]),
    ('B', &["(grid == 0)", "(m > 2)", "b"], &[
        "($M > $I)", "($M == $M)", "($M != $V)", "(~$B)", "($B & $B)", "($B | $B)", "($B ^ $B)", "($B + $B)", "($B * $B)",
        "$B.T", "$M.astype(bool)", "np.asarray($B, dtype=bool)", "np.logical_and($M, $B)", "np.abs($B)", "($B @ $B)",
        "np.maximum($B, $B)", "np.where($B, $B, False)", "np.sort($B, axis=$A)", "($M.flat == $I).reshape(4, 4)",
        "np.concatenate([np.diff($B, axis=0), $B[:1]])", "np.zeros_like($B)",
    ]),
    ('F', &["f", "grid.ravel()", "m.reshape(-1)"], &[
        "$M.ravel()", "np.ravel($M)", "$M.reshape(-1)", "$M.reshape(16)", "$M.flatten()", "$F[::-1]", "$F.ravel()",
        "$F.reshape(-1)", "$F.T", "np.array($M.flat)", "$M.flat[:]", "np.cumsum($M)", "$B.cumsum()", "np.sort($M, axis=None)",
        "($F + 1)", "np.concatenate($M)", "np.flip($F, 0)",
    ]),
    ('V', &["v", "grid[1]", "grid[:, 2]", "m[0]"], &[
        "$M[$S]", "$M[:, $S]", "$M[$S, ::-1]", "$F[::4]", "$F[2:6]", "$V[::-1]", "$V.ravel()", "$V.reshape(-1)", "$V.copy()",
        "$M[:2, :2].ravel()", "$M[:2, 1:3].reshape(4)", "$M[::2, ::2].reshape(-1)", "$M[1:2].ravel()", "$M[:, :1].reshape(4)",
        "$V.reshape(2, 2).T.ravel()", "$M.sum(axis=$A)", "np.sum($M, ($A,))", "$M.max($A)", "np.min($M, axis=$A)",
        "$M.argmax(axis=$A)", "np.argmin($M, $A)", "np.count_nonzero($M, axis=$A)", "$B.sum($A)", "$B.any($A).astype(int)",
        "($B.all(axis=$A) * 3)", "np.dot($M, $B[0])", "($V + $I)",
    ]),
    ('I', &["0", "2", "4", "grid[0, 1]", "m[2][3]"], &[
        "$M[$S, $S]", "$F[$S]", "$M.flat[$S]", "$M.sum()", "np.sum($M, axis=(0, 1))", "np.max($M, axis=(1, -2))", "$V.sum(0)",
        "$V.min(axis=-1)", "$B.sum()", "np.sum(np.diff($B))", "np.diff($B, axis=$A).sum()", "np.abs(np.diff($M, axis=$A)).sum()",
        "np.count_nonzero($B, axis=(0, 1))", "$M[$B].sum()", "len($M[$B])", "np.sum($M.flat == 0)", "sum($M.flat)",
        "max($M.flat)", "len($M.flat)", "np.argmax($M)", "int($B.any())", "int(np.dot($B[0], $B[1]))", "int($I in $M)",
        "int(np.array_equal($M, $M))", "int($M.mean(axis=$A)[0] * 4)", "len(np.nonzero($M)[0])", "np.diff($V[$V > 0]).sum()",
    ]),
    ('S', &["0", "1", "2", "3", "-1"], &["0", "3", "-2", "grid[3, 3] % 3"]),
    ('A', &["0", "1", "-1", "-2"], &["0", "1", "-1"]),
];

#[rustfmt::skip]
const NAMINGS: &[&str] = &["m = $M", "m = $M", "n = $M", "f = $F", "f = $F", "v = $V", "b = $B"];
#[rustfmt::skip]
const WRITES: &[&str] = &[
    "m[$S, $S] = $I + 1", "m[$S] = $V", "n[:, $S] += 1", "m[$B] = 3", "n += $M", "m[:] = $M", "f[$S] = 5", "f[f == 0] = 1",
    "f[1:] = f[:-1]", "f *= 2", "v[$S] = 7", "v -= $V", "v[:] = v[::-1]", "grid[$S][$S] = 9", "grid[0] += 1", "b[$S] = True",
    "b |= $B", "$M[1, 2] = 11", "$F[6] = 13", "$V[1] = 15", "$M.flat[$S] = 17", "m[0, 0] = 2.75", "for row in $M: row[0] = 19",
    "m[0], m[1] = m[1], m[0]", "if $I > 2: v[0] += 1", "x += $I",
];

const START: &str = "import copy
import numpy as np

def digest(a):
    return sum((place + 1) * int(t) for place, t in enumerate(a.flatten()))

def evaluate(grid):
    m, n, f, v, b, x = grid.copy(), grid, grid.flatten(), grid[2], grid > 4, 0
";

pub fn program(dice: &mut Dice) -> String {
    let mut text = START.to_owned();
    for templates in [NAMINGS, NAMINGS, WRITES, NAMINGS, WRITES, WRITES] {
        let (template, depth) = (dice.pick(templates), 1 + dice.below(2));
        text += &format!("    {}\n", expand(dice, template, depth));
    }
    text + "    return x + digest(grid) + 3 * digest(m) + 5 * digest(n) + 7 * digest(f) + 11 * digest(v) + 13 * digest(b)\n"
}

fn expand(dice: &mut Dice, template: &str, depth: usize) -> String {
    let mut pieces = template.split('$');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let &(_, leaves, others) = RULES.iter().find(|rule| piece.starts_with(rule.0)).unwrap();
        let template = dice.pick(if depth == 0 { leaves } else { others });
        text += &expand(dice, template, depth.saturating_sub(1));
        text += &piece[1..];
    }
    text
}
