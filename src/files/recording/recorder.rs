//! Writes a player's game as it goes on.

use base::error::Result;
use base::units::significant;
use engine::game::Board;
use engine::player::Explanation;
use players::{Chosen, Shares};
use serde::Serialize;
use tuner::Forfeit;

use super::{FORMAT, Header, Step, line, value_meaning};
use crate::files::output::Output;
use crate::player;

/// Gathers a game's lines, so that an earlier recording stands until [`Recorder::finish`].
pub struct Recorder {
    output: Output,
    lines: Vec<String>,
    shares: Shares,
}

impl Recorder {
    pub fn new(output: Output, Chosen { player, source, .. }: &Chosen, seed: Option<u64>) -> Result<Self> {
        let mut recorder = Self { output, lines: Vec::new(), shares: player::shares(player)? };
        let value_meaning = Some(value_meaning(player).to_owned());
        let weights = source.clone();
        recorder.write(&Header {
            format: FORMAT,
            player: player.to_string(),
            weights,
            seed,
            value_meaning,
            rules: player.rules(),
        });
        Ok(recorder)
    }

    pub fn step(&mut self, board: Board, score: u32, explanation: &Explanation) {
        let direction = explanation.decision.direction;
        let after = direction.and_then(|direction| board.slide(direction)).map_or(board, |(after, _)| after);
        self.write(&Step {
            board,
            score,
            direction,
            depth: explanation.decision.depth,
            values: explanation.values.map(|value| value.map(|value| significant(value, 8))),
            shares: self.shares.on(after).iter().map(|(name, share)| (name, significant(share, 5))).collect(),
            forfeit: None,
            passed: false,
        });
    }

    pub fn pass(&mut self, board: Board, score: u32) {
        self.write(&Step { board, score, passed: true, ..Step::default() });
    }

    /// The last step of an agent that has forfeited.
    pub fn forfeit(&mut self, board: Board, score: u32, forfeit: Forfeit) {
        self.write(&Step { board, score, forfeit: Some(forfeit), ..Step::default() });
    }

    fn write(&mut self, keys: &impl Serialize) {
        self.lines.push(line(keys));
    }

    /// A game that was stopped, or that failed, is still a replay. One with no board replaces nothing.
    pub fn finish(self) -> Result<()> {
        if self.lines.len() > 1 { self.output.write(self.lines.concat()) } else { Ok(()) }
    }
}
