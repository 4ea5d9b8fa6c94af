//! The tree of one search.

use std::sync::Arc;

use base::error::{Error, Result};
use engine::game::{Direction, tile_value};
use engine::player::trace::{self, Edge, MAX_TRACED_DEPTH, Question, Step};
use players::BuiltIn;
use serde::{Deserialize, Serialize};

use super::Call;
use super::play::GameRequest;
use super::player::PlayerRequest;
use crate::player::{self, Disk};
use crate::system::Machine;

#[derive(Deserialize)]
struct Request {
    game: GameRequest,
    player: PlayerRequest,
    question: Question,
}

#[derive(Serialize)]
struct Tree {
    /// As `--player` takes it.
    search: String,
    #[serde(rename = "move")]
    best: Option<Direction>,
    count: u64,
    /// What the player counts on this machine's fastest kernel, which takes some boards in batches.
    batched_count: u64,
    doomed: bool,
    nodes: Vec<DrawnNode>,
    steps: Vec<Step>,
}

#[derive(Serialize)]
struct DrawnNode {
    /// The ranks of the cells, as digits of base 36. A tree may have 60,000 boards.
    board: String,
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    direction: Option<Direction>,
    /// The cell and the tile.
    #[serde(skip_serializing_if = "Option::is_none")]
    spawn: Option<(usize, u32)>,
    children: Vec<usize>,
}

pub fn trace(call: &Call) -> Result<()> {
    let Request { game, mut player, question } = call.request()?;
    player.rules = Some(game.rules);
    let board = game.replay()?.board();
    let player = player.resolve()?.player;
    let Some(built_in @ BuiltIn { spec, .. }) = player.built_in().filter(|player| player.spec.kind.uses_weights())
    else {
        let error = Error::input(format!("the player {player} evaluates no boards, so it has no such tree"));
        return Err(error.help("choose a player with weights"));
    };
    if !(1..=MAX_TRACED_DEPTH).contains(&question.depth) {
        let error = Error::input(format!("no tree of depth {} can be shown", question.depth));
        return Err(error.help(format!("choose a depth from 1 to {MAX_TRACED_DEPTH}")));
    }
    let searcher = question.player(spec);
    let evaluation = built_in.evaluation(&Disk)?;
    let untraced = question.ask(searcher.build(&evaluation, Arc::new(Machine::new(1))).as_mut(), board);
    let trace = question.trace(spec, &evaluation, board);
    call.reply.send(&Tree {
        search: searcher.to_string(),
        best: player::checked(trace.decision, &player)?,
        count: trace.decision.nodes,
        batched_count: untraced.nodes,
        doomed: trace.is_doomed,
        nodes: trace.nodes.into_iter().map(DrawnNode::of).collect(),
        steps: trace.steps,
    })
}

impl DrawnNode {
    fn of(node: trace::TraceNode) -> Self {
        let (direction, spawn) = match node.edge {
            Some(Edge::Move(direction)) => (Some(direction), None),
            Some(Edge::Spawn(spawn)) => (None, Some((node.board.cell_of(spawn), tile_value(spawn.rank())))),
            None => (None, None),
        };
        let board = node.board.cells().iter().filter_map(|&rank| char::from_digit(rank.into(), 36)).collect();
        Self { board, direction, spawn, children: node.children }
    }
}
