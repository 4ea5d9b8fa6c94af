//! Follows a player through every position that it can reach, each with the chance that a game gets there.
//!
//! Mirror images are kept apart, as a player may treat them differently.

use std::sync::{Mutex, PoisonError};

use base::error::{Error, Result};
use engine::cancel::Cancel;
use engine::game::{Board, Rank, Rules};
use engine::host::Host;
use engine::player::Strategy;
use rustc_hash::FxHashMap;

use super::packing::{Packing, layer, top_rank};
use super::{GoesOn, Prospect, check_size, on_pieces, share_below};

/// Half of all positions are less likely than this. All of them together would move only the 11th digit of a mean.
const NEGLIGIBLE: f64 = 1e-15;

/// The games that are to be averaged.
#[derive(Clone, Copy)]
pub struct Games {
    pub rules: Rules,
    pub start: Option<Board>,
    /// A game ends as soon as it has this tile.
    pub stop_at: Option<Rank>,
}

pub enum Followed {
    /// With the number of positions.
    Whole(Box<Prospect>, u64),
    /// The player's evaluation fails on this board.
    Fault(Board),
}

/// What becomes of a position.
#[derive(Clone, Copy)]
enum Turn {
    Slide { after: u64, points: u32 },
    End,
    Fault(Board),
}

/// `players` are one player, once for each of the host's threads. Its move must depend on the board alone.
pub fn follow(games: Games, players: Vec<Box<dyn Strategy>>, host: &dyn Host, goes_on: GoesOn) -> Result<Followed> {
    let Games { rules, start, stop_at } = games;
    check_size(rules.size)?;
    let packing = Packing::new(rules.size);
    let players: Vec<_> = players.into_iter().map(Mutex::new).collect();
    let first = start.map_or_else(|| packing.openings(rules.odds), |board| vec![(Packing::pack(board), 1.0)]);
    let mut at = first.iter().map(|&(board, _)| layer(board)).min().unwrap_or(0);
    // This layer's positions with their chances, and those of the next two.
    let mut ahead: [FxHashMap<u64, f64>; 3] = Default::default();
    first.into_iter().for_each(|(board, chance)| *ahead[layer(board) - at].entry(board).or_default() += chance);

    let (mut prospect, mut count) = (Prospect::default(), 0);
    while ahead.iter().any(|positions| !positions.is_empty()) {
        let positions = Vec::from_iter(ahead[0].drain().filter(|&(_, chance)| chance >= NEGLIGIBLE));
        ahead.rotate_left(1);
        let mut slid: FxHashMap<u64, f64> = FxHashMap::default();
        // A slow player may take minutes for a layer.
        for positions in positions.chunks(4096 * host.threads()) {
            if !goes_on(share_below(at, rules.size)) {
                return Err(Error::interrupted());
            }
            let turns = on_pieces(host, positions, |thread, positions| {
                let player = &mut **players[thread].lock().unwrap_or_else(PoisonError::into_inner);
                Vec::from_iter(positions.iter().map(|&(board, _)| turn(&packing, player, board, stop_at)))
            });
            for (&(board, chance), turn) in positions.iter().zip(turns.into_iter().flatten()) {
                match turn {
                    Turn::Slide { after, points } => {
                        *slid.entry(after).or_default() += chance;
                        prospect.score += chance * f64::from(points);
                        prospect.moves += chance;
                    }
                    Turn::End => prospect.add(chance, &Prospect::at_the_end(top_rank(board))),
                    Turn::Fault(board) => return Ok(Followed::Fault(board)),
                }
            }
        }
        for (rank, next) in [1, 2].into_iter().zip(&mut ahead) {
            for (&after, chance) in &slid {
                let spawns = packing.spawns(after, rank, rules.odds);
                spawns.for_each(|(board, share)| *next.entry(board).or_default() += chance * share);
            }
        }
        count += positions.len() as u64;
        at += 1;
    }
    Ok(Followed::Whole(prospect.into(), count))
}

fn turn(packing: &Packing, player: &mut dyn Strategy, board: u64, stop_at: Option<Rank>) -> Turn {
    if stop_at.is_some_and(|goal| top_rank(board) >= goal) {
        return Turn::End;
    }
    let decision = player.choose(packing.unpack(board), &Cancel::default());
    let chosen = packing.moves(board).find(|&(direction, ..)| Some(direction) == decision.direction);
    decision.fault.map_or(chosen.map_or(Turn::End, |(_, after, points)| Turn::Slide { after, points }), Turn::Fault)
}
