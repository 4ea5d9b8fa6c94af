//! Makes a tree and its steps of what a search tells its tracer.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Bound, Edge, Event, Method, Question, Step, Trace, TraceNode};
use crate::game::{Board, Direction};
use crate::heuristic::{Tracer, Value};
use crate::player::Decision;
use base::rules::Odds;

const ROOT: usize = 0;

/// Evaluators are shared among threads, though a traced search has only one.
pub struct Recorder<V>(Mutex<Recording<V>>);

struct Recording<V> {
    odds: Odds,
    question: Question,
    /// The evaluator's units in one of the user's.
    scale: f64,
    nodes: Vec<TraceNode>,
    steps: Vec<Step>,
    /// The nodes below the root that have been entered and not left.
    line: Vec<Visit<V>>,
    is_doomed: bool,
}

#[derive(Clone, Copy)]
struct Visit<V> {
    node: usize,
    /// What the moves from the root add to the value below this node.
    path: V,
    alpha: V,
    beta: V,
}

impl<V: Value> Recorder<V> {
    pub fn new(board: Board, odds: Odds, question: Question, scale: f64) -> Self {
        let nodes = vec![TraceNode { board, edge: None, children: Vec::new() }];
        Self(Mutex::new(Recording {
            odds,
            question,
            scale,
            nodes,
            steps: Vec::new(),
            line: Vec::new(),
            is_doomed: false,
        }))
    }

    fn recording(&self) -> MutexGuard<'_, Recording<V>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn finish(&self, decision: Decision) -> Trace {
        let mut recording = self.recording();
        let mut nodes = std::mem::take(&mut recording.nodes);
        let steps = std::mem::take(&mut recording.steps);
        for step in steps.iter().filter(|step| matches!(step.event, Event::CutOff | Event::Narrowed)) {
            for (edge, board) in successors(&nodes[step.node], recording.odds) {
                child(&mut nodes, step.node, edge, board);
            }
        }
        Trace { nodes, steps, decision, is_doomed: recording.is_doomed }
    }
}

impl<V: Value> Tracer<V> for Recorder<V> {
    fn enter_move(&self, direction: Direction, path: V, window: [V; 2], count: u64) {
        self.recording().enter(&|edge, _| edge == Edge::Move(direction), path, window, count);
    }

    fn enter_spawn(&self, board: Board, window: [V; 2], count: u64) {
        self.recording().enter(&|_, next| next == board, V::ZERO, window, count);
    }

    fn leave(&self, value: V, count: u64) {
        let mut recording = self.recording();
        if let Some(&visit) = recording.line.last() {
            let event = recording.ending(visit, value);
            recording.leave(event, value, count);
        }
    }

    fn leaf(&self, direction: Direction, value: V, count: u64) {
        self.enter_move(direction, value, [-V::INFINITE, V::INFINITE], count);
        self.recording().leave(Event::Evaluated, V::ZERO, count);
    }
}

impl<V: Value> Recording<V> {
    fn enter(&mut self, is_it: &dyn Fn(Edge, Board) -> bool, path: V, window: [V; 2], count: u64) {
        if self.is_doomed {
            return;
        }
        let parent = self.line.last().map_or(ROOT, |visit| visit.node);
        let (edge, board) = successors(&self.nodes[parent], self.odds)
            .into_iter()
            .find(|&(edge, board)| is_it(edge, board))
            .expect("a search enters only what follows from its board");
        let known = self.nodes.len();
        let node = child(&mut self.nodes, parent, edge, board);
        // The root comes back to a move only if it is doomed, to break a tie.
        if parent == ROOT && node < known {
            self.is_doomed = true;
            return;
        }
        let prunes = self.question.method == Method::Textbook;
        let [alpha, beta] = if prunes { window } else { [-V::INFINITE, V::INFINITE] };
        let path = self.line.last().map_or(path, |above| above.path + path);
        let visit = Visit { node, path, alpha, beta };
        self.line.push(visit);
        self.steps.push(self.step(visit, count));
    }

    fn leave(&mut self, event: Event, value: V, count: u64) {
        let Some(visit) = self.line.pop() else { return };
        if matches!(event, Event::Evaluated | Event::Recalled | Event::Dead) {
            // With nothing below it, to enter a node and to leave it are one step.
            self.steps.pop();
        }
        let is_last_spawn = self.line.len() + 3 == 2 * usize::from(self.question.depth);
        let bound = match event {
            Event::Evaluated | Event::Dead => Bound::Exact,
            Event::Finished if is_last_spawn => Bound::Exact,
            _ if value <= visit.alpha => Bound::AtMost,
            _ if value >= visit.beta => Bound::AtLeast,
            _ => Bound::Exact,
        };
        let above = self.line.last().filter(|_| event == Event::Evaluated);
        let share_of_the_way = above.and_then(|&above| self.of_the_line(above, V::ZERO)).filter(|&share| share != 0.0);
        let value = self.of_the_line(visit, value);
        self.steps.push(Step { event, value, bound, share_of_the_way, ..self.step(visit, count) });
    }

    fn ending(&self, visit: Visit<V>, value: V) -> Event {
        let node = &self.nodes[visit.node];
        let possible = successors(node, self.odds).len();
        let is_move = matches!(node.edge, Some(Edge::Move(_)));
        match node.children.len() {
            0 if is_move => Event::Recalled,
            _ if possible == 0 => Event::Dead,
            searched if searched == possible => Event::Finished,
            _ if is_move || value >= visit.beta => Event::CutOff,
            _ => Event::Narrowed,
        }
    }

    fn step(&self, visit: Visit<V>, count: u64) -> Step {
        Step {
            node: visit.node,
            event: Event::Entered,
            alpha: self.of_the_line(visit, visit.alpha),
            beta: self.of_the_line(visit, visit.beta),
            value: None,
            bound: Bound::Exact,
            share_of_the_way: None,
            count,
        }
    }

    /// An integer infinity may have been shifted a little, by the path.
    fn of_the_line(&self, visit: Visit<V>, below: V) -> Option<f64> {
        let is_finite = below.to_f64().abs() < V::INFINITE.to_f64() / 2.0;
        is_finite.then(|| (visit.path + below).to_f64() / self.scale)
    }
}

/// Spawns after a move, and else moves.
fn successors(node: &TraceNode, odds: Odds) -> Vec<(Edge, Board)> {
    match node.edge {
        Some(Edge::Move(_)) => {
            node.board.spawns().possible(odds).map(|spawn| (Edge::Spawn(spawn), node.board.with(spawn))).collect()
        }
        _ => node.board.moves().map(|(direction, after)| (Edge::Move(direction), after)).collect(),
    }
}

/// Adds the child, unless it is there.
fn child(nodes: &mut Vec<TraceNode>, parent: usize, edge: Edge, board: Board) -> usize {
    let known = nodes[parent].children.iter().copied().find(|&child| nodes[child].edge == Some(edge));
    known.unwrap_or_else(|| {
        let new = nodes.len();
        nodes.push(TraceNode { board, edge: Some(edge), children: Vec::new() });
        nodes[parent].children.push(new);
        new
    })
}
