//! A fixed workload, and the hashes of its moves.

use std::sync::Arc;

use base::rules::NamedRules;
use base::seed::{Purpose, Seed, mix};
use compiler::GridForm;
use engine::cancel::Cancel;
use engine::game::{Board, Game, Rules};
use engine::heuristic::Evaluation;
use engine::heuristic::parameters::MARGIN;
use engine::network::{Network, Shape, Tuple};
use engine::player::settings::AFTER_SPAWN;
use engine::player::{Budget, Kind, PlayerSpec, Strategy};
use players::{BuiltIn, Evaluator, Heuristic, NetworkFile, PythonFile};

use crate::player::Disk;
use crate::system::Machine;
use crate::system::clock::Instant;

/// Every term is on. These are not shipped weights, so that tuning those again leaves the hash alone.
const WEIGHTS: &[(&str, f64)] = &[
    ("monotonicity", 100.0),
    ("monotonicity_power", 2.7),
    ("smoothness", 30.0),
    ("smoothness_power", 1.3),
    ("empty_cells", 2.0),
    ("max_in_corner", 1.5),
    ("merges", 9.0),
    ("merges_power", 0.4),
    ("tile_mass", 25.0),
    ("tile_mass_power", 2.2),
    ("gradient", 20.0),
    ("gradient_power", 3.0),
    ("trapped_tiles", 40.0),
    ("trapped_tiles_power", 0.8),
    ("near_merges", 3.0),
    ("near_merges_power", 0.5),
    ("inner_empty_cells", 0.9),
    ("inner_merges", 2.0),
    ("inner_tile_mass", 1.5),
    ("inner_monotonicity", 1.8),
    ("inner_smoothness", 0.6),
    ("death", 2000.0),
    ("path_weight", 0.3),
    ("path_fade", 1.5),
    ("trust", 120.0),
];

pub struct Exercise {
    pub player: BuiltIn,
    moves: u32,
}

pub fn workload() -> Vec<Exercise> {
    let exercise = |(kind, budget, moves): (Kind, Option<Budget>, u32)| {
        let weights = WEIGHTS.iter().copied().filter(|_| kind.uses_weights()).collect();
        Exercise { player: PlayerSpec { budget, weights, ..PlayerSpec::new(kind) }.into(), moves }
    };
    let list = [
        (Kind::Alphabeta, Some(Budget::Depth(2)), 12_000),
        (Kind::Alphabeta, Some(Budget::Depth(4)), 200),
        (Kind::Hybrid, Some(Budget::Depth(2)), 12_000),
        (Kind::Hybrid, Some(Budget::Depth(4)), 200),
        (Kind::Hybrid, Some(Budget::Nodes(2000)), 300),
        (Kind::Minimax, Some(Budget::Depth(3)), 30),
        (Kind::WorstTile, Some(Budget::Depth(5)), 100),
        (Kind::Expectiminimax, Some(Budget::Depth(4)), 20),
        (Kind::Expectimax, Some(Budget::Depth(3)), 500),
        (Kind::Expectimax, Some(Budget::Nodes(3000)), 400),
        (Kind::Greedy, None, 3000),
        (Kind::Montecarlo, Some(Budget::Playouts(400)), 20),
        (Kind::Uct, Some(Budget::Playouts(400)), 20),
        (Kind::Random, None, 1000),
    ];
    let mut exercises = Vec::from(list.map(exercise));
    let mut narrow = exercise((Kind::Expectimax, Some(Budget::Nodes(40_000)), 100));
    narrow.player.spec.weights.set(MARGIN.name, 30.0);
    exercises.push(narrow);

    let python = PythonFile { source: HEURISTIC.to_owned(), ..PythonFile::default() };
    let heuristic = Heuristic { grid: Some(GridForm::Lists), ..python.into() };
    for kind in [Kind::Alphabeta, Kind::Expectimax] {
        let mut after_spawn = exercise((if kind.is_pure() { Kind::Hybrid } else { kind }, Some(Budget::Depth(2)), 300));
        after_spawn.player.spec.settings.set(AFTER_SPAWN.name, 1.0);
        let with = |evaluator, moves| Exercise { player: BuiltIn { evaluator, ..BuiltIn::at_depth(kind, 2) }, moves };
        exercises.push(after_spawn);
        exercises.push(with(Evaluator::Heuristic(heuristic.clone()), 1000));
        exercises.push(with(Evaluator::Network(NetworkFile::default()), 300));
    }
    for (budget, settings) in COURSE_SEARCHES {
        let mut course = exercise((Kind::Course, Some(budget), 100));
        course.player.spec.settings = settings.iter().copied().collect();
        exercises.push(course);
    }
    for (size, fours, kind) in OTHER_RULES {
        let mut other = exercise((kind, Some(Budget::Depth(2)), 200));
        other.player.spec.rules =
            NamedRules::parse(Some(size), Some(fours)).expect("these are rules").over(Rules::USUAL);
        exercises.push(other);
    }
    exercises
}

const OTHER_RULES: [(&str, &str, Kind); 3] =
    [("3x3", "0", Kind::Alphabeta), ("5x4", "0.1", Kind::Hybrid), ("4x4", "0.25", Kind::Expectimax)];

/// Each spawn rule and each value of a dead board, by depth and by nodes.
const COURSE_SEARCHES: [(Budget, &[(&str, f64)]); 5] = [
    (Budget::Depth(2), &[("fours", 0.0), ("deeper_below", 3.0), ("order", 9.0)]),
    (Budget::Depth(2), &[("spawn", 1.0), ("dead", 1.0)]),
    (Budget::Depth(2), &[("spawn", 3.0), ("dead", 2.0)]),
    (Budget::Nodes(800), &[("spawn", 2.0), ("dead", 3.0), ("step", 1.0)]),
    (
        Budget::Nodes(800),
        &[("spawn", 3.0), ("loose_pruning", 1.0), ("sorted", 1.0), ("deepening", 0.0), ("max_plies", 5.0)],
    ),
];

/// Has tables of lines, and arithmetic on top of them.
const HEURISTIC: &str = "\
import math
FALLOFF = 0.45
def evaluate(grid):
    corner = sum(grid[r][c] * FALLOFF ** (r + c) for r in range(4) for c in range(4))
    steps = sum(abs(a - b) for line in list(grid) + list(zip(*grid)) for a, b in zip(line, line[1:]))
    return corner * math.log(2 + sum(row.count(0) for row in grid)) - 0.1 * steps + max(map(max, grid)) ** 0.7
";

/// Boards that the first moves of a game do not reach: late, crowded, and with a 65536 in sight.
const LATE_BOARDS: [[u8; 16]; 3] = [
    [12, 11, 9, 7, 3, 4, 5, 6, 2, 3, 1, 0, 1, 0, 0, 0],
    [10, 8, 5, 2, 7, 6, 4, 1, 3, 5, 2, 3, 1, 2, 4, 0],
    [15, 15, 9, 7, 3, 4, 5, 6, 2, 3, 1, 4, 1, 5, 2, 0],
];

pub struct Timing {
    pub moves: u32,
    pub nodes: u64,
    pub seconds: f64,
    hash: u64,
}

/// Its weights are random, so that neither another learner nor another shipped network changes the hash.
fn network() -> Evaluation {
    let shape = Tuple::parse_all("0123 01245").and_then(|tuples| Shape::new(tuples, vec![4096]));
    let mut network = shape.and_then(|shape| Network::new(shape, 2, 1000)).expect("this network is small and sound");
    let mut random = Seed(0).for_purpose(Purpose::Bench).random();
    let bytes = network.bytes_mut();
    let pattern: Vec<u8> = (0..10_007).map(|_| random.bits() as u8).collect();
    bytes.chunks_mut(pattern.len()).for_each(|chunk| chunk.copy_from_slice(&pattern[..chunk.len()]));
    Evaluation::Network(Arc::new(network))
}

impl Exercise {
    fn build(&self) -> Box<dyn Strategy> {
        let evaluation = match self.player.network() {
            Some(_) => network(),
            None => self.player.evaluation(&Disk).expect("the workload's heuristic compiles"),
        };
        self.player.spec.build(&evaluation, Arc::new(Machine::new(1)))
    }

    pub fn play(&self) -> Timing {
        let (mut player, cancel) = (self.build(), Cancel::default());
        let mut played = Timing { moves: 0, nodes: 0, seconds: 0.0, hash: 0 };
        let began = Instant::now();
        for seed in (0..).map(|index| Seed(0).for_purpose(Purpose::Bench).child(index)) {
            let mut game = Game::begin(self.player.spec.rules, None, seed);
            player.begin_game(seed);
            while played.moves < self.moves {
                let decision = player.choose(game.board(), &cancel);
                let Some(direction) = decision.direction.filter(|&direction| game.play(direction)) else { break };
                played.hash = mix(played.hash, direction as u64 | u64::from(game.score()) << 2);
                played.moves += 1;
                played.nodes += decision.nodes;
            }
            if played.moves == self.moves {
                break;
            }
        }
        Timing { seconds: began.elapsed().as_secs_f64(), ..played }
    }

    pub(super) fn hash(&self) -> u64 {
        if !self.player.spec.rules.size.is_usual() {
            return self.play().hash;
        }
        let mut player = self.build();
        let late = LATE_BOARDS.map(|ranks| player.choose(Board::from_ranks(ranks), &Cancel::default()).direction);
        late.into_iter()
            .fold(self.play().hash, |hash, direction| mix(hash, direction.map_or(4, |direction| direction as u64)))
    }
}

#[cfg(test)]
mod tests {
    use engine::heuristic::parameters;

    use super::*;

    #[test]
    fn the_probes_have_every_player_and_every_parameter() {
        let players: Vec<_> = workload().into_iter().map(|exercise| exercise.player.spec).collect();
        for kind in Kind::ALL.into_iter().filter(|&kind| kind != Kind::Perfect) {
            assert!(players.iter().any(|player| player.kind == kind), "{kind}");
        }
        for name in parameters::ALL.iter().map(|parameter| parameter.name) {
            assert!(players.iter().any(|player| player.weights.get(name).is_some()), "{name}");
        }
    }
}
