//! What a player says about a board: the best move, and why.

use base::parameter::Values;
use base::seed::Seed;
use engine::cancel::Cancel;
use engine::game::{Board, Direction, Rules};
use engine::heuristic::parameters::{DEATH, PATH_WEIGHT};
use engine::player::{Explanation, Kind, Strategy};
use indexmap::IndexMap;
use players::{BuiltIn, Chosen, Shares};
use serde::Serialize;
use solver::Chances;

use crate::player::{self, endgames};

pub struct Adviser {
    chosen: Chosen,
    player: Box<dyn Strategy>,
    shares: Shares,
}

impl Adviser {
    pub fn new(chosen: Chosen, threads: usize) -> base::error::Result<Self> {
        Ok(Self { player: player::build(&chosen.player, threads)?, shares: player::shares(&chosen.player)?, chosen })
    }

    /// Each board by itself: no answer depends on the boards before it.
    pub fn advise(&mut self, board: Board) -> base::error::Result<Advice<'_>> {
        self.advise_with(board, Seed(0), &Cancel::default())
    }

    /// `seed` is for a player that draws lots.
    pub fn advise_with(&mut self, board: Board, seed: Seed, cancel: &Cancel) -> base::error::Result<Advice<'_>> {
        self.player.begin_game(seed);
        let explanation = self.player.explain(board, cancel);
        player::checked(explanation.decision, &self.chosen.player)?;
        let mut chances = endgames::chances(&self.chosen.player, board)?;
        if explanation.is_from_a_table {
            // It may have passed over a table that offers too little.
            chances.retain(|chances| {
                explanation
                    .decision
                    .direction
                    .is_some_and(|best| explanation.values[best as usize] == Some(chances.best()))
            });
        }
        Ok(Advice { chosen: &self.chosen, shares: &self.shares, board, explanation, chances: chances.first().copied() })
    }
}

pub struct Advice<'a> {
    pub chosen: &'a Chosen,
    shares: &'a Shares,
    pub board: Board,
    pub explanation: Explanation,
    /// Where an endgame table applies.
    pub chances: Option<Chances>,
}

/// The form of `--json`.
#[derive(Serialize)]
pub struct Record<'a> {
    board: Vec<Vec<u32>>,
    #[serde(rename = "move")]
    best: Option<Direction>,
    moves: IndexMap<Direction, Option<LegalMove>>,
    averaged: bool,
    depth: u8,
    nodes: u64,
    player: String,
    weights: Option<&'a str>,
    rules: Rules,
    /// Only with a network: whether the values are those of the board with its large tiles halved.
    #[serde(skip_serializing_if = "Option::is_none")]
    halved: Option<bool>,
    /// Only where an endgame table applies.
    #[serde(skip_serializing_if = "Option::is_none")]
    exact: Option<Exact>,
}

#[derive(Serialize)]
struct Exact {
    tile: u32,
    free_cells: usize,
    /// Whether the player has followed the table.
    decides: bool,
}

#[derive(Serialize)]
pub struct LegalMove {
    after: Vec<Vec<u32>>,
    pub points: u32,
    pub value: Option<f64>,
    pub survival: Option<f64>,
    pub shares: Values,
    /// Only where values are expected points: how many fewer this move has than the best.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<f64>,
    /// Only for a move within an endgame table: the exact chance of building its tile.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chance: Option<f64>,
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
            player: self.chosen.player.to_string(),
            weights: self.chosen.source.as_deref(),
            rules: self.chosen.player.rules(),
            halved: self.chosen.player.network().map(|_| self.is_halved()),
            exact: self.chances.map(|Chances { goal, free_cells, .. }| Exact {
                tile: goal,
                free_cells,
                decides: self.explanation.is_from_a_table,
            }),
        }
    }

    pub fn legal_move(&self, direction: Direction) -> Option<LegalMove> {
        let (after, points) = self.board.slide(direction)?;
        Some(LegalMove {
            after: after.tiles(),
            points,
            value: self.explanation.values[direction as usize],
            survival: self.explanation.survival.map(|chances| chances[direction as usize]),
            shares: self.shares.on(after),
            cost: self.cost(direction),
            chance: self.chances.and_then(|chances| chances.by_move[direction as usize]),
        })
    }

    /// The perfect player's values are. So are a network's, unless its search takes the worst spawns, or adds something else than points.
    pub fn values_are_expected_points(&self) -> bool {
        let Some(player @ BuiltIn { spec, .. }) = self.chosen.player.built_in() else { return false };
        if spec.kind == Kind::Perfect {
            return true;
        }
        let averages = spec.kind == Kind::Expectimax || self.explanation.averaged;
        let adds_only_points =
            [DEATH.name, PATH_WEIGHT.name].iter().all(|name| spec.weights.get(name).unwrap_or(0.0) == 0.0);
        let is_the_networks = player.network().is_some() && !self.explanation.is_from_a_table;
        is_the_networks && (self.explanation.decision.depth == 1 || averages && adds_only_points)
    }

    fn cost(&self, direction: Direction) -> Option<f64> {
        let value = |direction: Direction| self.explanation.values[direction as usize];
        let best = self.explanation.decision.direction.filter(|_| self.values_are_expected_points())?;
        Some(value(best)? - value(direction)?)
    }

    fn is_halved(&self) -> bool {
        self.chosen.player.network().is_some() && engine::network::halved(self.board) != self.board
    }

    /// What the values mean, a sentence a line.
    pub fn legend(&self) -> String {
        let of_the_search = (!self.explanation.is_from_a_table).then(|| self.legend_of_the_search());
        self.chances.iter().map(Chances::meaning).chain(of_the_search).collect::<Vec<_>>().join("\n")
    }

    /// Where a player with no tables passes up a better chance.
    pub fn dissent(&self) -> Option<String> {
        let chances =
            self.chances.filter(|_| self.chosen.player.built_in().is_none_or(|it| it.endgames().is_none()))?;
        let is_among_the_best = chances.best_moves().any(|best| Some(best) == self.explanation.decision.direction);
        let fix = "a player with endgames=on, such as master, follows it";
        (!is_among_the_best).then(|| format!("The endgame table would go {}; {fix}.", chances.best_move()))
    }

    fn legend_of_the_search(&self) -> String {
        let Some(player) = self.chosen.player.built_in() else {
            return format!("A value is {}.", crate::files::recording::value_meaning(&self.chosen.player));
        };
        let valued_as = match player.spec.kind {
            kind if kind.uses_weights() && self.explanation.decision.depth == 1 => Kind::Greedy,
            _ if self.explanation.averaged => Kind::Expectimax,
            kind => kind,
        };
        let mut text = format!("A value is {}.", valued_as.value_meaning());
        if player.spec.kind == Kind::Perfect {
            text += "\nA move's cost is how many fewer that is than the best move's.";
        } else if self.values_are_expected_points() {
            text = "A value is the points that the network expects from here on, the move's own included.\n\
                    A move's cost is how many fewer that is than the best move's."
                .to_owned();
        } else if player.network().is_none() && player.spec.kind.uses_weights() {
            text += "\nA heuristic's row is its share of the evaluation of the board right after the move.";
        }
        if self.is_halved() {
            text += "\nThe network knows no tile above 16384, so these are the values of the board with its large tiles halved.";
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
