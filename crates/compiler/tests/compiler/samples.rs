//! The four heuristics in examples/heuristics.

use tune2048_compiler::graph::{Binary, Graph, Node, NodeId};

use crate::support::{BOARD, SAMPLES, compile};

#[test]
fn values_are_those_of_cpython_and_parts_add_up() {
    let expected = [10855501.3, 6.838324625039506, 3413.2, 686.1399967617389];
    for (source, expected) in SAMPLES.into_iter().zip(expected) {
        let program = compile(source);
        let evaluation = program.evaluate(0, &BOARD, &program.start()).unwrap();
        assert!((evaluation.value / expected - 1.0).abs() < 1e-14, "{} is not {expected}", evaluation.value);
        assert!((evaluation.parts.iter().sum::<f64>() / expected - 1.0).abs() < 1e-14);
    }
}

#[test]
fn parts_are_named_after_the_source() {
    let expected = ["snake empties", "space largest disorder roughness", "fit differences empties", "gradient lonely"];
    for (source, expected) in SAMPLES.into_iter().zip(expected) {
        let names: Vec<String> = compile(source).functions.remove(0).parts.into_iter().map(|part| part.name).collect();
        assert_eq!(names.join(" "), expected);
    }
}

#[test]
fn every_number_of_the_samples_is_a_parameter() {
    let counts = SAMPLES.map(compile).map(|program| (program.parameters.len(), program.held.len()));
    assert_eq!(counts, [(19, 0), (4, 0), (18, 0), (4, 0)]);
}

/// Whether a node is a sum, maximum or the like of nodes that each see one row or one column.
fn is_made_of_lines(graph: &Graph, id: NodeId) -> bool {
    let cells = graph.facts(id).cells;
    let in_a_line = (0..4).any(|line| cells & !(0xf << (4 * line)) == 0 || cells & !(0x1111 << line) == 0);
    in_a_line
        || match graph.node(id) {
            Node::Binary(Binary::Add | Binary::Sub | Binary::Min | Binary::Max | Binary::And | Binary::Or, a, b) => {
                is_made_of_lines(graph, a) && is_made_of_lines(graph, b)
            }
            _ => false,
        }
}

#[test]
fn branches_in_loops_leave_each_line_to_itself() {
    let bodies = [
        "for row in grid:\n  for a, b in zip(row, row[1:]):\n   if a < b: x += b - a\n   elif a > b: x -= 1",
        "for row in grid:\n  if not any(row): continue\n  x += max(row)\n  if row[0]: x += 1",
        "for line in zip(*grid):\n  for tile in line:\n   if tile == 0: break\n   x = x + tile",
        "for row in grid:\n  tiles = [t for t in row if t]\n  x += sum(a == b for a, b in zip(tiles, tiles[1:]))",
        "for row in grid:\n  for tile in row:\n   if tile > x: x = tile",
        "x = max(t * 3 for row in grid for t in row if t < 64)",
        "x = len([1 for row in grid for t in row if t])",
        "x = any(a == b for row in grid for a, b in zip(row, row[1:]) if a)",
        "for row in grid:\n  i = 0\n  while i < 4 and row[i]: i += 1\n  x += i",
    ];
    for body in bodies {
        let program = compile(&format!("def evaluate(grid):\n x = 0\n {body}\n return x"));
        assert!(is_made_of_lines(&program.graph, program.functions[0].value), "{body}");
    }
}
