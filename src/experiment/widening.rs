//! Which numbers of a Python file may leave the ranges that we have chosen for them.

use base::error::Result;
use compiler::graph::{Binary, Node, NodeId, Unary};
use compiler::{Parameter, Program, Scale};
use players::{Compiled, Player};
use tuner::Widen;

/// Of one of the player's own numbers. Without the compiler's graph, nothing shows that it may change its sign.
pub(super) fn of(player: &Player, parameter: &Parameter) -> Result<Widen> {
    let compiled = player.heuristic().map(Compiled::as_written).transpose()?;
    let program = compiled.as_ref().and_then(|compiled| compiled.program());
    Ok(match parameter.scale {
        _ if program.is_some_and(|program| is_a_plain_weight(program, &parameter.name)) => Widen::AnySign,
        Scale::Log => Widen::SameSign,
        // An exponent, or the base of a power of tiles: a little more would overflow.
        Scale::Linear => Widen::Never,
    })
}

/// Whether the number is part of the value, and is never in a divisor, a power, a root or a logarithm.
fn is_a_plain_weight(program: &Program, name: &str) -> bool {
    let graph = &program.graph;
    let values = program.functions.iter().map(|function| function.value);
    let mut depends = vec![false; graph.nodes().len()];
    for id in graph.needed_by(values.clone()) {
        let on = |operand: NodeId| depends[operand.index()];
        depends[id.index()] = match graph.node(id) {
            Node::Parameter(index) => program.parameters[index as usize].name == name,
            Node::Binary(Binary::Div | Binary::FloorDiv | Binary::Mod, _, divisor) if on(divisor) => return false,
            Node::Binary(Binary::Pow, base, exponent) if on(base) || on(exponent) => return false,
            // A loop of products is a power too.
            Node::Binary(Binary::Mul, a, b) if on(a) && on(b) => return false,
            Node::Unary(Unary::Sqrt | Unary::Exp | Unary::Ln | Unary::Log2 | Unary::Log10 | Unary::Log1p, operand)
                if on(operand) =>
            {
                return false;
            }
            Node::Binary(Binary::Less | Binary::LessEqual | Binary::Equal, ..) => false,
            node => node.operands().any(on),
        };
    }
    values.into_iter().any(|value| depends[value.index()])
}

#[cfg(test)]
mod tests {
    use players::{Chosen, Heuristic, PythonFile};

    use super::*;
    use crate::experiment::for_python::ranges;

    #[test]
    fn only_plain_weights_may_change_their_sign() {
        let source = "import math
WEIGHT = 3.0
BONUS = 50.0
OFF = 0.0
DIVISOR = 2.0
IN_A_LOG = 5.0
BASE = 2.5
FADE = 0.5
CROWDED = 4.0
POWER = 1.5
def evaluate(grid):
    empty = sum(row.count(0) for row in grid)
    value = WEIGHT * empty + OFF * grid[1][1] + grid[0][1] / (DIVISOR + empty) + math.log(IN_A_LOG + grid[0][2])
    factor = 1.0
    for place, tile in enumerate(grid[3]):
        value += tile * BASE ** place + factor * grid[2][place]
        factor *= FADE
    if empty < CROWDED:
        value -= BONUS
    return value + empty ** POWER
";
        let python = PythonFile { source: source.to_owned(), ..PythonFile::default() };
        let ranges = ranges(&Chosen::from(Heuristic::from(python)).player).unwrap();
        let named = |widen| -> Vec<&str> {
            ranges.iter().filter(|(_, range)| range.widen == widen).map(|(name, _)| name.as_str()).collect()
        };
        assert_eq!(named(Widen::AnySign), ["WEIGHT", "BONUS", "OFF"]);
        assert_eq!(named(Widen::SameSign), ["DIVISOR", "IN_A_LOG", "BASE", "FADE", "CROWDED"]);
        assert_eq!(named(Widen::Never), ["POWER"]);
    }
}
