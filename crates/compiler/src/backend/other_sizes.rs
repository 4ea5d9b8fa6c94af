//! Evaluations for a board that is not 4×4.

use std::array::from_fn;
use std::cell::RefCell;
use std::sync::Arc;

use engine::game::{Board, MAX_RANK, tile_value};
use engine::heuristic::Function;

use super::candidate::Candidate;
use super::mixture::{Mixture, are_in_range};
use crate::graph::{Binary, Node, NodeId, Unary};
use crate::sizes;

/// The user's functions, and the built-in terms if there are any.
pub struct OnOtherSize {
    pub own: Own,
    pub terms: Option<Arc<dyn Function>>,
}

pub enum Own {
    /// A smaller board is evaluated as the top left corner of a usual one.
    Small(Box<Candidate>),
    Large(Steps),
}

/// Boards that go through the steps together.
const LANES: usize = 8;
type Lanes = [f64; LANES];
const RANKS: usize = MAX_RANK as usize + 1;

/// A graph with all that depends on one cell, or on none, worked out beforehand. Step `i` fills register `i`.
pub struct Steps {
    steps: Vec<Step>,
    value: usize,
    faults: Vec<usize>,
}

enum Step {
    Number(f64),
    /// By the rank on a cell.
    Table(usize, Box<[f64; RANKS]>),
    Unary(Unary, usize),
    Binary(Binary, usize, usize),
    Select(usize, usize, usize),
}

impl Steps {
    pub fn new(Mixture { graph, value, faults }: &Mixture, inputs: &[f64]) -> Self {
        if !are_in_range(inputs) {
            return Self { steps: vec![Step::Number(f64::NAN)], value: 0, faults: Vec::new() };
        }
        // With one tile on all cells, every node of one cell shows its value for that tile.
        let by_rank: [Vec<f64>; RANKS] =
            from_fn(|rank| graph.evaluate(&sizes::Tiles::default().map(|_| tile_value(rank as u8)), inputs));
        let is_known = |id: NodeId| graph.facts(id).cells.count_ones() <= 1;
        let operands = graph.ids().filter(|&id| !is_known(id)).flat_map(|id| graph.node(id).operands());
        let mut needed: Vec<NodeId> = operands.chain(faults.iter().copied()).chain([*value]).collect();
        needed.sort_unstable();
        needed.dedup();
        let register = |id: NodeId| needed.partition_point(|&other| other < id);
        let step = |&id: &NodeId| match (graph.facts(id).cells, graph.node(id)) {
            (0, _) => Step::Number(by_rank[0][id.index()]),
            (cell, _) if is_known(id) => {
                Step::Table(cell.ilog2() as usize, Box::new(from_fn(|rank| by_rank[rank][id.index()])))
            }
            (_, Node::Unary(op, a)) => Step::Unary(op, register(a)),
            (_, Node::Binary(op, a, b)) => Step::Binary(op, register(a), register(b)),
            (_, Node::Select(condition, a, b)) => Step::Select(register(condition), register(a), register(b)),
            (_, leaf) => unreachable!("{leaf:?} depends on one cell at most"),
        };
        Self {
            steps: needed.iter().map(step).collect(),
            value: register(*value),
            faults: faults.iter().copied().map(register).collect(),
        }
    }

    /// For up to [`LANES`] boards.
    #[inline(always)]
    fn run(&self, boards: &[Board], values: &mut [f64], registers: &mut Vec<Lanes>) {
        let ranks: [_; LANES] = from_fn(|lane| boards.get(lane).copied().map(sizes::ranks).unwrap_or_default());
        registers.resize(self.steps.len(), [0.0; LANES]);
        for (register, step) in self.steps.iter().enumerate() {
            registers[register] = match *step {
                Step::Number(number) => [number; LANES],
                Step::Table(cell, ref table) => from_fn(|lane| table[usize::from(ranks[lane][cell])]),
                Step::Unary(op, a) => unary(op, registers[a]),
                Step::Binary(op, a, b) => binary(op, registers[a], registers[b]),
                Step::Select(condition, a, b) => {
                    let [condition, a, b] = [condition, a, b].map(|operand| registers[operand]);
                    from_fn(|lane| if condition[lane] != 0.0 { a[lane] } else { b[lane] })
                }
            };
        }
        for (lane, (value, own)) in values.iter_mut().zip(registers[self.value]).enumerate() {
            let is_sound = own.is_finite() && self.faults.iter().all(|&fault| registers[fault][lane] == 0.0);
            *value = if is_sound { own } else { f64::NAN };
        }
    }
}

/// The cheap operations are named one by one, so that each becomes a vector instruction.
#[inline(always)]
fn unary(op: Unary, a: Lanes) -> Lanes {
    match op {
        Unary::Neg => a.map(|a| Unary::Neg.apply(a)),
        Unary::Abs => a.map(|a| Unary::Abs.apply(a)),
        Unary::Not => a.map(|a| Unary::Not.apply(a)),
        _ => a.map(|a| op.apply(a)),
    }
}

#[inline(always)]
fn binary(op: Binary, a: Lanes, b: Lanes) -> Lanes {
    macro_rules! one_by_one {
        ($($cheap:ident)*) => {
            match op {
                $(Binary::$cheap => from_fn(|lane| Binary::$cheap.apply(a[lane], b[lane])),)*
                _ => from_fn(|lane| op.apply(a[lane], b[lane])),
            }
        };
    }
    one_by_one!(Add Sub Mul Div Min Max Less LessEqual Equal And Or)
}

impl Own {
    fn values(&self, boards: &[Board], values: &mut [f64]) {
        thread_local!(static REGISTERS: RefCell<Vec<Lanes>> = RefCell::default());
        match self {
            Self::Small(candidate) => {
                let in_a_corner = |board| Board::from_ranks(*sizes::ranks(board).first_chunk().expect("there are 25"));
                let usual: [Board; LANES] =
                    from_fn(|lane| boards.get(lane).copied().map(in_a_corner).unwrap_or_default());
                match usual.iter().all(|board| board.bits().1 == 0) {
                    true => candidate.values(&usual.map(|board| board.bits().0)[..boards.len()], values),
                    false => candidate.values_of_any(&usual[..boards.len()], values),
                }
            }
            Self::Large(steps) => REGISTERS.with_borrow_mut(|registers| {
                engine::cpu::with_best_instructions(
                    #[inline(always)]
                    || steps.run(boards, values, registers),
                )
            }),
        }
    }
}

impl Function for OnOtherSize {
    fn value(&self, board: Board) -> f64 {
        let mut value = [0.0];
        self.values_of_any(&[board], &mut value);
        value[0]
    }

    fn values_of_any(&self, boards: &[Board], values: &mut [f64]) {
        for (boards, values) in boards.chunks(LANES).zip(values.chunks_mut(LANES)) {
            self.own.values(boards, values);
            if let Some(terms) = &self.terms {
                let mut added = [0.0; LANES];
                terms.values_of_any(boards, &mut added[..boards.len()]);
                values.iter_mut().zip(added).for_each(|(value, added)| *value += added);
            }
        }
    }
}
