//! The layout of a solution's file.
//!
//! Numbers are little-endian. The file begins with `2048SOLV`, the format (1) as u32, and the length of a JSON summary
//! as u32. The summary follows, and gives the rules and the number of entries in each layer of equal tile sum. Then
//! come the layers, and a CRC-32 of all that went before. An entry is a u64, and a layer is sorted. The upper 36 bits
//! are a board after a slide, with four bits a cell. The lower 28 are the points still to come, with 14 bits behind the
//! point.

use std::ops::Range;

use engine::game::Rules;
use serde::{Deserialize, Serialize};

use super::Prospect;
use super::packing::BOARD_BITS;
use crate::Damage;

const FORMAT: u32 = 1;
const MAGIC: &[u8; 8] = b"2048SOLV";
const VALUE_BITS: usize = 64 - BOARD_BITS;
/// No game on nine cells scores 16,384, which leaves 14 bits behind the point.
const STEPS_A_POINT: f64 = (1 << (VALUE_BITS - 14)) as f64;

#[derive(Serialize, Deserialize)]
pub struct Summary {
    pub rules: Rules,
    /// The positions that a game can reach, mirror images counted once.
    pub states: u64,
    pub prospect: Prospect,
    /// The number of entries in each.
    pub layers: Vec<usize>,
}

/// A board after a slide, with the points that are still to come.
pub fn entry(board: u64, points: f64) -> u64 {
    board << VALUE_BITS | (points * STEPS_A_POINT).round() as u64
}

/// The points of a board, if its layer has it.
pub fn find(layer: &[u8], board: u64) -> Option<f64> {
    let (entries, _) = layer.as_chunks();
    let place = entries.binary_search_by_key(&board, |&entry| u64::from_le_bytes(entry) >> VALUE_BITS).ok()?;
    Some((u64::from_le_bytes(entries[place]) % (1 << VALUE_BITS)) as f64 / STEPS_A_POINT)
}

pub fn write(summary: &Summary, layers: Vec<Vec<u64>>) -> Vec<u8> {
    let summary = serde_json::to_vec(summary).expect("a summary is JSON");
    let mut file = [MAGIC, &FORMAT.to_le_bytes()[..], &(summary.len() as u32).to_le_bytes(), &summary].concat();
    file.reserve_exact(8 * layers.iter().map(Vec::len).sum::<usize>() + 4);
    layers.into_iter().flatten().for_each(|entry| file.extend(entry.to_le_bytes()));
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file
}

/// Also gives where each layer lies.
pub fn read(file: &[u8], rules: Rules) -> Result<(Summary, Vec<Range<usize>>), Damage> {
    let (body, checksum) = file.split_last_chunk().ok_or(Damage::Length)?;
    let header = || {
        let (length, rest) = body.strip_prefix(MAGIC)?.strip_prefix(&FORMAT.to_le_bytes())?.split_first_chunk()?;
        let (summary, entries) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        Some((serde_json::from_slice::<Summary>(summary).ok()?, body.len() - entries.len()))
    };
    let (summary, mut end) = header().filter(|(summary, _)| summary.rules == rules).ok_or(Damage::Header)?;
    if crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
        return Err(Damage::Checksum);
    }
    let mut next = |entries: &usize| {
        let start = end;
        end = end.saturating_add(entries.saturating_mul(8));
        start..end
    };
    let layers = summary.layers.iter().map(&mut next).collect();
    if end == body.len() { Ok((summary, layers)) } else { Err(Damage::Length) }
}
