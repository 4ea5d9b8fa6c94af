//! What `hint` says about a board: the best move, and why.

use base::parameter::Values;
use base::seed::Seed;
use base::units::{counted, significant};
use engine::cancel::Cancel;
use engine::game::{Board, Direction};
use engine::player::{Explanation, Kind, Strategy};
use indexmap::IndexMap;
use serde::Serialize;

use super::play;
use crate::heuristic::{self, Shares, Term};
use crate::player::Chosen;
use crate::report::Table;
use crate::report::figures::percent;

pub struct Adviser {
    chosen: Chosen,
    player: Box<dyn Strategy>,
    shares: Shares,
}

impl Adviser {
    pub fn new(chosen: Chosen, threads: usize) -> Self {
        Self { player: crate::player::build(&chosen.spec, threads), shares: Shares::of(&chosen.spec), chosen }
    }

    /// Each board by itself: no answer depends on the boards before it.
    pub fn advise(&mut self, board: Board) -> base::error::Result<Advice<'_>> {
        self.player.begin_game(Seed(0));
        let explanation = self.player.explain(board, &Cancel::default());
        crate::player::checked(explanation.decision, &self.chosen.spec)?;
        Ok(Advice { chosen: &self.chosen, shares: &self.shares, board, explanation })
    }
}

pub struct Advice<'a> {
    chosen: &'a Chosen,
    shares: &'a Shares,
    board: Board,
    explanation: Explanation,
}

/// The form of `--json`.
#[derive(Serialize)]
pub struct Record<'a> {
    board: [[u32; 4]; 4],
    #[serde(rename = "move")]
    best: Option<Direction>,
    moves: IndexMap<Direction, Option<LegalMove>>,
    averaged: bool,
    depth: u8,
    nodes: u64,
    player: String,
    weights: Option<&'a str>,
}

#[derive(Serialize)]
struct LegalMove {
    after: [[u32; 4]; 4],
    points: u32,
    value: Option<f64>,
    survival: Option<f64>,
    shares: Values,
}

impl Advice<'_> {
    /// The move's name, or `none`.
    pub fn word(&self) -> &'static str {
        self.explanation.decision.direction.map_or("none", Direction::name)
    }

    pub fn record(&self) -> Record<'_> {
        let decision = &self.explanation.decision;
        Record {
            board: self.board.tiles(),
            best: decision.direction,
            moves: Direction::ALL.into_iter().map(|direction| (direction, self.legal_move(direction))).collect(),
            averaged: self.explanation.averaged,
            depth: decision.depth,
            nodes: decision.nodes,
            player: self.chosen.spec.to_string(),
            weights: self.chosen.source.as_deref(),
        }
    }

    fn legal_move(&self, direction: Direction) -> Option<LegalMove> {
        let (after, points) = self.board.slide(direction)?;
        Some(LegalMove {
            after: after.tiles(),
            points,
            value: self.explanation.values[direction as usize],
            survival: self.explanation.survival.map(|chances| chances[direction as usize]),
            shares: self.shares.on(after),
        })
    }

    /// Begins with the board as it was read.
    pub fn text(&self) -> String {
        let drawing = play::painted(self.board);
        let decision = &self.explanation.decision;
        let Some(best) = decision.direction else {
            let reason = if self.board == Board::default() { "the board is empty" } else { "the game is over" };
            return format!("{drawing}\nNo move is possible: {reason}.");
        };
        let cost = format!("depth {}, {}", decision.depth, counted(decision.nodes, "node"));
        format!("{drawing}\nBest move: {best} ({cost})\n\n{}\n\n{}", self.table(), self.legend())
    }

    fn table(&self) -> Table {
        let moves = Direction::ALL.map(|direction| self.legal_move(direction));
        let mut table = Table::new([""].into_iter().chain(Direction::ALL.map(Direction::name)));
        let mut row = |name: &str, cell: &dyn Fn(&LegalMove) -> String| {
            let cells = moves.iter().map(|legal| legal.as_ref().map_or("-".to_owned(), cell));
            table.row([name.to_owned()].into_iter().chain(cells));
        };
        row("value", &|legal| significant(legal.value.unwrap_or_default(), 7).to_string());
        if self.explanation.survival.is_some() {
            row("chance to live", &|legal| percent(legal.survival.unwrap_or_default()));
        }
        row("points", &|legal| legal.points.to_string());
        for Term { name, .. } in heuristic::terms(&self.chosen.spec) {
            row(&name, &|legal| significant(legal.shares.get(&name).unwrap_or_default(), 4).to_string());
        }
        table
    }

    fn legend(&self) -> String {
        let valued_as = match self.chosen.spec.kind {
            kind if kind.uses_weights() && self.explanation.decision.depth == 1 => Kind::Greedy,
            _ if self.explanation.averaged => Kind::Expectimax,
            kind => kind,
        };
        let mut text = format!("A value is {}.", valued_as.value_meaning());
        if self.chosen.spec.kind.uses_weights() {
            text += "\nA heuristic's row is its share of the evaluation of the board right after the move.";
        }
        if self.explanation.averaged {
            text += "\nThe worst spawns would cost more than `trust` after every move, so the averages decide.";
        }
        if self.explanation.survival.is_some() {
            text += "\nThe worst spawns would end the game after every move, so the best chance to live decides.";
        }
        text
    }
}
