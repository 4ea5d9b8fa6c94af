//! Positions from a player's own games in which its two best moves are nearly as good, with the lines behind them.

use std::sync::Arc;

use base::seed::Seed;
use engine::cancel::Cancel;
use engine::game::{Board, Direction, Game};
use engine::heuristic::parameters::PATH_WEIGHT;
use engine::heuristic::{Evaluation, Function};
use engine::player::{Budget, Kind, PlayerSpec};
use players::{BuiltIn, Evaluator};

use crate::player::{Disk, network_file};
use crate::system::Machine;

const GAMES: u64 = 64;

/// Games are lost near their end, so that is where positions are taken: every few of so many.
const LAST_MOVES: usize = 1000;
const STRIDE: usize = 3;

#[derive(Default)]
pub struct CloseCalls {
    /// Four for each: the two boards of the better line, and then those of the other.
    boards: Vec<u64>,
    /// What a line's first board counts, beside its second.
    path_weight: f64,
    /// For each: the points by which the shipped network prefers the better move.
    pub advice: Vec<f64>,
}

/// A move, the worst new tile, and the best reply.
struct Line {
    direction: Direction,
    /// After each of the two slides.
    boards: [u64; 2],
    value: f64,
}

struct Call {
    position: Board,
    better: Line,
    other: Line,
}

impl CloseCalls {
    /// Whatever its own search, the player looks two moves ahead here, as alpha-beta does. That is cheap, and shows the
    /// same sort of boards.
    pub fn of(player: &PlayerSpec, evaluation: &Evaluation, seed: Seed) -> Self {
        let path_weight = player.weights.of(&PATH_WEIGHT);
        let shallow = PlayerSpec {
            weights: player.weights.clone(),
            budget: Some(Budget::Depth(2)),
            rules: player.rules,
            ..PlayerSpec::new(Kind::Alphabeta)
        };
        let mut strategy = shallow.build(evaluation, Arc::new(Machine::new(1)));
        let function = evaluation.as_function();

        let mut calls = Vec::new();
        for index in 0..GAMES {
            let mut game = Game::begin(player.rules, None, seed.child(index));
            let mut positions = Vec::new();
            while let Some(direction) = strategy.choose(game.board(), &Cancel::default()).direction {
                positions.push(game.board());
                game.play(direction);
            }
            let late = positions.into_iter().rev().take(LAST_MOVES).step_by(STRIDE);
            calls.extend(late.filter_map(|position| Call::at(position, &*function, path_weight)));
        }
        calls.sort_by(|a, b| a.margin().total_cmp(&b.margin()));
        // Ties alone give no scale to compare changes by, and a coarse evaluation has mostly ties.
        let half = calls.len() / 2;
        if calls[..half].iter().any(|call| call.margin() > 0.0) {
            calls.truncate(half);
        }

        let boards = calls.iter().flat_map(|call| [call.better.boards, call.other.boards]).flatten().collect();
        Self { boards, path_weight, advice: advice(&calls) }
    }

    /// The function's value of the better line, less that of the other; 0 where it fails.
    pub fn contrasts(&self, function: &dyn Function) -> Vec<f64> {
        let mut values = vec![0.0; self.boards.len()];
        function.values(&self.boards, &mut values);
        let contrast = |[better, its_reply, other, other_reply]: &[f64; 4]| {
            let contrast = self.path_weight * (better - other) + (its_reply - other_reply);
            if contrast.is_finite() { contrast } else { 0.0 }
        };
        values.as_chunks().0.iter().map(contrast).collect()
    }
}

impl Call {
    /// `None` unless two moves are sure to have a reply.
    fn at(position: Board, function: &dyn Function, path_weight: f64) -> Option<Self> {
        position.as_nibbles(2)?;
        let mut lines: Vec<Line> = position
            .moves()
            .filter_map(|(direction, after)| Line::after(direction, after, function, path_weight))
            .collect();
        lines.sort_by(|a, b| a.value.total_cmp(&b.value));
        Some(Self { position, better: lines.pop()?, other: lines.pop()? })
    }

    fn margin(&self) -> f64 {
        self.better.value - self.other.value
    }
}

impl Line {
    fn after(direction: Direction, after: Board, function: &dyn Function, path_weight: f64) -> Option<Self> {
        let best_reply = |spawned: Board| {
            let replies = spawned.moves().map(|(_, reply)| (function.value(reply), reply));
            replies.max_by(|a, b| a.0.total_cmp(&b.0))
        };
        let replies: Vec<_> = after.spawns().map(|spawn| best_reply(after.with(spawn))).collect::<Option<_>>()?;
        let (value, reply) = replies.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
        let value = path_weight * function.value(after) + value;
        value.is_finite().then(|| Self { direction, boards: [after.bits().0, reply.bits().0], value })
    }
}

fn advice(calls: &[Call]) -> Vec<f64> {
    let network =
        BuiltIn { evaluator: Evaluator::Network(network_file::shipped()), ..BuiltIn::at_depth(Kind::Expectimax, 2) };
    let mut adviser = network.build(&Disk, Arc::new(Machine::new(1))).expect("the shipped network is whole");
    let preference = |call: &Call| {
        let values = adviser.explain(call.position, &Cancel::default()).values;
        let value = |line: &Line| values[line.direction as usize].unwrap_or(0.0);
        value(&call.better) - value(&call.other)
    };
    calls.iter().map(preference).collect()
}
