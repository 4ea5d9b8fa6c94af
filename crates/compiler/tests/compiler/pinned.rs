//! Hashes that every CPU and every system must give. They are the short part of `.ci/aarch64`, and stand in this crate
//! because it is the least that has all three sorts of evaluation. A commit that changes one says why.

use std::sync::Arc;

use base::parameter::Values;
use base::rules::Rules;
use base::seed::{Seed, mix};
use engine::cancel::Cancel;
use engine::heuristic::Evaluation;
use engine::host::FakeHost;
use engine::network::{Learner, Network, Rule, Shape, Tuple};
use engine::player::{Budget, Kind, Limits, PlayerSpec, Playthrough};
use tune2048_compiler::Backend;

use crate::support::{SAMPLES, compile};

const SEARCHES: [(Kind, Budget); 4] = [
    (Kind::Expectimax, Budget::Depth(1)),
    (Kind::Expectimax, Budget::Depth(2)),
    (Kind::Alphabeta, Budget::Depth(2)),
    (Kind::Alphabeta, Budget::Nodes(500)),
];

/// Of the last boards of some games. One other move would change all that follows it.
fn hash_of_games(evaluation: &Evaluation, players: &[(Kind, Budget)], moves: u32) -> u64 {
    let limits = Limits { moves: Some(moves), tile: None };
    let mut hash = 0;
    for &(kind, budget) in players {
        let spec = PlayerSpec { budget: Some(budget), ..PlayerSpec::new(kind) };
        let mut player = spec.build(evaluation, FakeHost::shared());
        for seed in 0..2 {
            let mut games = [Playthrough::new(Rules::USUAL, Seed(seed), None, limits, 0)];
            while games[0].ending().is_none() {
                player.advance(&mut games, moves, &Cancel::default());
            }
            let game = games[0].game();
            assert!(game.moves() >= 30, "{spec} ended after {} moves", game.moves());
            hash = mix(mix(hash, game.board().bits().0), game.score().into());
        }
    }
    hash
}

fn short(hash: u64) -> String {
    format!("{:08x}", hash >> 32)
}

#[test]
fn the_built_in_terms_and_playouts_play_the_same_games() {
    let weights = [
        ("monotonicity", 100.0),
        ("monotonicity_power", 2.7),
        ("smoothness", 30.0),
        ("smoothness_power", 1.3),
        ("empty_cells", 2.0),
        ("max_in_corner", 1.5),
        ("tile_mass", 25.0),
        ("tile_mass_power", 2.2),
    ];
    let terms = Evaluation::terms(&weights.into_iter().collect::<Values>(), Rules::USUAL);
    let slow = [
        (Kind::Alphabeta, Budget::Depth(4)),
        (Kind::Expectimax, Budget::Depth(3)),
        (Kind::WorstTile, Budget::Depth(3)),
        (Kind::Montecarlo, Budget::Playouts(40)),
        (Kind::Uct, Budget::Playouts(40)),
    ];
    let hashes = [hash_of_games(&terms, &SEARCHES, 1000), hash_of_games(&terms, &slow, 40)];
    assert_eq!(hashes.map(short), ["474c166f", "2b3cddf9"]);
}

#[test]
fn compiled_heuristics_play_the_same_games() {
    let hashes = SAMPLES.map(|source| {
        let backend = Backend::new(compile(source));
        let weights = [vec![1.0; backend.program().functions[0].parts.len()]];
        hash_of_games(&backend.evaluation(&backend.program().start(), &weights, None), &SEARCHES, 300)
    });
    assert_eq!(hashes.map(short), ["ca64b4d0", "9dea9639", "e050adaa", "cfb0a39c"]);
}

#[test]
fn one_thread_learns_the_same_network_and_it_plays_the_same_games() {
    let shape = Shape::new(Tuple::parse_all("5x4").unwrap(), Vec::new()).unwrap();
    let rule = Rule { rate: 1.0, lambda: 0.5, coherence: true, restarts: true, corner: 4000 };
    let mut learner = Learner::new(Network::new(shape.clone(), 1, 0).unwrap(), rule).unwrap();
    learner.learn(100_000, Seed(1), &FakeHost::default());
    let tables = learner.network_mut().bytes_mut();
    let of_tables = tables.iter().fold(0, |hash, &byte| mix(hash, byte.into()));

    let mut network = Network::new(shape, 1, 0).unwrap();
    network.bytes_mut().copy_from_slice(tables);
    let of_games = hash_of_games(&Evaluation::Network(Arc::new(network)), &SEARCHES, 500);
    assert_eq!([of_tables, of_games].map(short), ["6d1cfb05", "a09a0792"]);
}
