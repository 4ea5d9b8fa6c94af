//! Solves a whole game: up through the layers to find its boards, and down again to value them.

use base::error::{Error, Result};
use engine::game::Rules;
use engine::host::Host;
use rustc_hash::{FxHashMap, FxHashSet};

use super::file::{self, Summary};
use super::packing::{Packing, layer, top_rank};
use super::{GoesOn, Prospect, check_size, on_pieces, share_below};

/// Gives the bytes of the solution's file.
pub fn solve(rules: Rules, host: &dyn Host, goes_on: GoesOn) -> Result<Vec<u8>> {
    check_size(rules.size)?;
    let solver = Solver { rules, packing: Packing::new(rules.size), host };
    let mut report = |done| if goes_on(done) { Ok(()) } else { Err(Error::interrupted()) };
    let (mut layers, states) = solver.find_boards(&mut |layer| report(share_below(layer, rules.size) / 2.0))?;
    let prospect = solver.value_boards(&mut layers, &mut |layer| report(1.0 - share_below(layer, rules.size) / 2.0))?;
    let summary = Summary { rules, states, prospect, layers: layers.iter().map(Vec::len).collect() };
    Ok(file::write(&summary, layers))
}

struct Solver<'a> {
    rules: Rules,
    packing: Packing,
    host: &'a dyn Host,
}

/// The boards of one layer after a slide, each with what perfect play expects of it.
#[derive(Default)]
struct Valued {
    places: FxHashMap<u64, u32>,
    prospects: Vec<Prospect>,
}

impl Solver<'_> {
    /// By layer, the boards after a slide. Also counts the positions, which are those before one.
    fn find_boards(&self, report: &mut dyn FnMut(usize) -> Result<()>) -> Result<(Vec<Vec<u64>>, u64)> {
        let Self { rules, packing, .. } = self;
        let openings = packing.openings(rules.odds);
        let (mut layers, mut states): (Vec<Vec<u64>>, u64) = (vec![Vec::new(); 2], 0);
        // Two 4s lie in layer 4.
        while layers.len() <= 4 || layers.iter().rev().take(2).any(|boards| !boards.is_empty()) {
            let at = layers.len();
            report(at)?;
            let spawned = |rank: u8| {
                let spawn = |after| packing.spawns(after, rank, rules.odds).map(|(board, _)| board);
                self.all_that_follow(&layers[at - usize::from(rank)], spawn)
            };
            let first = openings.iter().map(|&(board, _)| packing.canonical(board)).filter(|&board| layer(board) == at);
            let positions = united(vec![spawned(1), spawned(2), first.collect()]);
            states += positions.len() as u64;
            layers.push(self.all_that_follow(&positions, |board| packing.moves(board).map(|(_, after, _)| after)));
        }
        Ok((layers, states))
    }

    /// In order, and one for all its mirror images.
    fn all_that_follow<I: Iterator<Item = u64>>(&self, boards: &[u64], next: impl Fn(u64) -> I + Sync) -> Vec<u64> {
        united(on_pieces(self.host, boards, |_, boards| {
            let mut found = FxHashSet::with_capacity_and_hasher(2 * boards.len(), Default::default());
            boards.iter().flat_map(|&board| next(board)).for_each(|board| {
                found.insert(self.packing.canonical(board));
            });
            let mut found = Vec::from_iter(found);
            found.sort_unstable();
            found
        }))
    }

    /// Turns each board into its entry of the file, and gives the prospect of a whole game.
    fn value_boards(&self, layers: &mut [Vec<u64>], report: &mut dyn FnMut(usize) -> Result<()>) -> Result<Prospect> {
        let openings = self.packing.openings(self.rules.odds);
        let mut whole_game = Prospect::default();
        // The layers that a new 2 and a new 4 lead to.
        let mut above = [Valued::default(), Valued::default()];
        for (at, boards) in layers.iter_mut().enumerate().rev() {
            report(at)?;
            let value_all = |_, boards: &[u64]| Vec::from_iter(boards.iter().map(|&after| self.average(after, &above)));
            let prospects = on_pieces(self.host, boards, value_all).concat();
            let valued = Valued { places: boards.iter().copied().zip(0..).collect(), prospects };
            for &(board, chance) in openings.iter().filter(|&&(board, _)| layer(board) == at) {
                self.add_best_move(&mut whole_game, chance, board, &valued);
            }
            boards.iter_mut().zip(&valued.prospects).for_each(|(board, it)| *board = file::entry(*board, it.score));
            above.swap(0, 1);
            above[0] = valued;
        }
        Ok(whole_game)
    }

    fn average(&self, after: u64, above: &[Valued; 2]) -> Prospect {
        let mut sum = Prospect::default();
        for (rank, layer) in (1..).zip(above) {
            for (board, chance) in self.packing.spawns(after, rank, self.rules.odds) {
                self.add_best_move(&mut sum, chance, board, layer);
            }
        }
        sum
    }

    #[inline(always)]
    fn add_best_move(&self, sum: &mut Prospect, chance: f64, board: u64, layer: &Valued) {
        let lines = self.packing.moves(board).map(|(_, after, points)| {
            (f64::from(points), &layer.prospects[layer.places[&self.packing.canonical(after)] as usize])
        });
        match lines.reduce(|best, next| if next.0 + next.1.score > best.0 + best.1.score { next } else { best }) {
            Some((points, rest)) => {
                sum.add(chance, rest);
                sum.score += chance * points;
                sum.moves += chance;
            }
            None => sum.add(chance, &Prospect::at_the_end(top_rank(board))),
        }
    }
}

/// The stable sort merges lists that are in order already.
fn united(lists: Vec<Vec<u64>>) -> Vec<u64> {
    let mut all = lists.concat();
    all.sort();
    all.dedup();
    all.shrink_to_fit();
    all
}
