//! Monte Carlo tree search with UCB1. Spawns in the tree are drawn by their real odds, and a visit's reward is the
//! number of moves that it lived. Visits go down the tree 32 at a time, so that their playouts can run together.

use std::sync::{Arc, Mutex};

use base::parameter::Values;
use base::seed::{Random, Seed};

use super::settings::{ABSOLUTE_PRUNING, EXPLORATION};
use super::{Budget, Decision, Explanation, Strategy, best_direction, random};
use crate::cancel::Cancel;
use crate::game::playout::{LANES, Lane, play_out};
use crate::game::{Board, Direction, Odds, Rules};
use crate::host::{Host, Timer, share_move};

/// Past this many nodes, about 40 MB, visits go on but the tree stops growing.
const MAX_NODES: usize = 1 << 18;

pub struct Uct {
    rules: Rules,
    exploration: f64,
    pruning: bool,
    budget: Budget,
    host: Arc<dyn Host>,
    game: Seed,
    /// One a thread. Threads grow their own trees, and add up the visits at the root.
    trees: Vec<Mutex<Tree>>,
}

#[derive(Default)]
struct Tree {
    nodes: Vec<UctNode>,
    /// The edges that each visit under way has taken, from the root down.
    paths: [Vec<(usize, usize)>; LANES],
}

/// A board on which the player is to move.
struct UctNode {
    board: Board,
    edges: [Option<Edge>; 4],
    /// The next node that the same move led to, after another spawn. 0 is none, as the root is no one's child.
    sibling: u32,
}

#[derive(Clone, Copy, Default)]
struct Edge {
    /// Counts visits under way too, which spreads the 32 over the tree.
    visits: u32,
    finished: u32,
    reward: f64,
    first_child: u32,
}

impl UctNode {
    fn new(board: Board, sibling: u32) -> Self {
        Self { board, edges: Direction::ALL.map(|direction| board.slide(direction).map(|_| Edge::default())), sibling }
    }

    /// UCB1, with rewards scaled by the node's mean reward, so that one `c` suits every stage of the game.
    fn most_promising(&self, exploration: f64) -> Option<Direction> {
        let total = |part: fn(&Edge) -> f64| self.edges.iter().flatten().map(part).sum::<f64>();
        let scale = total(|edge| edge.finished.into()) / total(|edge| edge.reward);
        let log_visits = libm::log(total(|edge| edge.visits.into()).max(1.0));
        best_direction(self.edges.map(|edge| {
            let edge = edge?;
            let mean = if edge.finished == 0 { 1.0 } else { scale * edge.reward / f64::from(edge.finished) };
            let doubt = exploration * (2.0 * log_visits / f64::from(edge.visits)).sqrt();
            Some(if edge.visits == 0 { f64::INFINITY } else { mean + doubt })
        }))
    }
}

impl Tree {
    /// Goes down to a move never tried, and gives the playout that is to follow it: none from a dead board.
    fn descend(&mut self, lane: usize, exploration: f64, odds: Odds, random: &mut Random) -> Lane {
        let mut at = 0;
        self.paths[lane].clear();
        while let Some(direction) = self.nodes[at].most_promising(exploration) {
            let is_full = self.nodes.len() >= MAX_NODES;
            let node = &mut self.nodes[at];
            let (Some(edge), Some((after, _))) = (&mut node.edges[direction as usize], node.board.slide(direction))
            else {
                break;
            };
            self.paths[lane].push((at, direction as usize));
            edge.visits += 1;
            if edge.visits == 1 {
                return Lane { after, playouts: 1 };
            }
            let board = after.with(after.spawns().draw(odds, random));
            let first_child = edge.first_child;
            let mut child = first_child as usize;
            while child != 0 && self.nodes[child].board != board {
                child = self.nodes[child].sibling as usize;
            }
            if child == 0 && is_full {
                return Lane { after, playouts: 1 };
            }
            if child == 0 {
                child = self.nodes.len();
                self.nodes.push(UctNode::new(board, first_child));
                self.edge((at, direction as usize)).first_child = child as u32;
            }
            at = child;
        }
        Lane::default()
    }

    fn edge(&mut self, (node, direction): (usize, usize)) -> &mut Edge {
        self.nodes[node].edges[direction].as_mut().expect("only legal moves are taken")
    }

    fn back_up(&mut self, lane: usize, mut lived: u32) {
        while let Some(step) = self.paths[lane].pop() {
            lived += 1;
            let edge = self.edge(step);
            edge.finished += 1;
            edge.reward += f64::from(lived);
        }
    }

    fn root_means(&self) -> [Option<f64>; 4] {
        self.nodes[0].edges.map(|edge| edge.map(|edge| edge.reward / f64::from(edge.finished.max(1))))
    }

    fn root_visits(&self) -> [Option<u64>; 4] {
        self.nodes[0].edges.map(|edge| edge.map(|edge| edge.visits.into()))
    }
}

impl Uct {
    pub fn new(rules: Rules, settings: &Values, budget: Budget, host: Arc<dyn Host>) -> Self {
        Self {
            rules,
            exploration: settings.of(&EXPLORATION),
            pruning: settings.of(&ABSOLUTE_PRUNING) != 0.0,
            budget,
            game: Seed(0),
            trees: (0..host.threads()).map(|_| Mutex::default()).collect(),
            host,
        }
    }

    /// Gives the visits of each move, and the greatest depth reached.
    fn grow(&self, board: Board, thread: usize, timer: Option<Timer>, cancel: &Cancel) -> ([Option<u64>; 4], usize) {
        let tree = &mut *self.trees[thread].lock().expect("each thread has its own tree");
        let mut random = random::stream(self.game, board, thread);
        tree.nodes.clear();
        tree.nodes.push(UctNode::new(board, 0));
        let planned = if let Budget::Playouts(playouts) = self.budget { playouts } else { u64::from(u32::MAX) };
        let mut done = 0;
        let mut depth = 0;
        while done < planned && board.moves().next().is_some() {
            let began = timer.map(Timer::elapsed);
            let count = (planned - done).min(LANES as u64);
            let mut lanes = [Lane::default(); LANES];
            for (index, lane) in lanes.iter_mut().enumerate().take(count as usize) {
                *lane = tree.descend(index, self.exploration, self.rules.odds, &mut random);
                depth = depth.max(tree.paths[index].len());
            }
            for (lane, lived) in play_out(&lanes, self.rules, &mut random).into_iter().enumerate() {
                tree.back_up(lane, lived);
            }
            done += count;
            // Absolute pruning: no other move can catch up with one that has over half of all visits.
            let decided = self.pruning && tree.root_visits().into_iter().flatten().any(|visits| 2 * visits > planned);
            let no_time_for_more = timer.zip(began).is_some_and(|(timer, began)| timer.repeats_left(began) < 1.0);
            if decided || no_time_for_more || cancel.requested() {
                break;
            }
        }
        (tree.root_visits(), depth)
    }
}

impl Strategy for Uct {
    fn begin_game(&mut self, seed: Seed) {
        self.game = seed;
    }

    fn explain(&mut self, board: Board, cancel: &Cancel) -> Explanation {
        let timer = self.budget.timer(&*self.host);
        let trees = share_move(timer, |thread| self.grow(board, thread, timer, cancel));
        let visits = [0, 1, 2, 3].map(|index| trees.iter().map(|tree| tree.0[index]).sum::<Option<u64>>());
        // The first visits all set out before any reward is back, so their counts alone say nothing.
        let is_blind = trees.iter().all(|tree| tree.0.iter().flatten().sum::<u64>() <= LANES as u64);
        let means = self.trees[0].lock().expect("each thread has its own tree").root_means();
        let decision = Decision {
            direction: if is_blind { best_direction(means) } else { best_direction(visits) },
            depth: trees.iter().map(|tree| tree.1).max().unwrap_or(0).min(255) as u8,
            nodes: visits.iter().flatten().sum(),
            fault: None,
        };
        Explanation {
            decision,
            values: visits.map(|visits| visits.map(|visits| visits as f64)),
            ..Explanation::default()
        }
    }
}
