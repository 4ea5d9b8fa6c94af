//! The layout of a table's file.
//!
//! Numbers are little-endian. A layer's number is half of the sum of its free tiles.
//! | Part | Holds |
//! |---|---|
//! | Header | `2048ENDG`; the format, 1, as u32; the length of what follows, as u32; the formation as JSON. The file's name ends with this part's CRC-32. |
//! | Each stored layer, from the highest down | The number of its risks, as u32; the CRC-32 of the next two parts, as u32; its groups; its risks, as u16 |
//! | A group, for each 512 slots | The number of the layer's risks before it, as u32; a bit for each slot that has a risk, the lowest bit first |
//! - A *slot* is a board's place in its layer. Boards are sorted by their top row, then by the next, and so on. Rows
//!   are sorted by their sum, and then as numbers whose four-bit digits are the tiles' exponents, the left one lowest.
//! - A *risk* is 65,535 times the square root of the chance of failing after a slide. The root keeps very small risks
//!   apart. A board that is lost, or that no slide can give, has none.
//! - Only layers whose number leaves 0 or 1 when divided by 4 are stored. The others follow from them in a search of
//!   one or two moves, which halves the files for some microseconds a move.
//! - A layer's checksum is checked when a process first reads that layer.

use std::fmt;
use std::ops::Range;

use crate::index::Index;
use crate::{Formation, Risk};

pub const FORMAT: u32 = 1;

const MAGIC: &[u8; 8] = b"2048ENDG";

/// A *group* has the number of risks before it in its layer, and then a bit for each of its slots.
const GROUP_SLOTS: usize = 512;
const GROUP_BYTES: usize = 4 + GROUP_SLOTS / 8;

/// What is wrong with a file.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Damage {
    Header,
    Length,
    Checksum,
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Header => "it does not begin as this table does",
            Self::Length => "it has the wrong length",
            Self::Checksum => "a checksum in it is wrong",
        })
    }
}

/// Where a layer lies in its file.
pub struct Record {
    pub layer: usize,
    pub body: Range<usize>,
    groups: usize,
    checksum: u32,
}

impl Formation {
    /// Tables of other rules, or of another format, get other names.
    pub fn file_name(&self) -> String {
        format!("{}-in-{}-cells-{:08x}.endgame", self.goal, self.free_cells(), crc32fast::hash(&header(self)))
    }
}

pub fn header(formation: &Formation) -> Vec<u8> {
    let rules = serde_json::to_vec(formation).expect("a formation is JSON");
    [MAGIC, &FORMAT.to_le_bytes()[..], &(rules.len() as u32).to_le_bytes(), &rules].concat()
}

/// Only two layers in four are stored. The others follow from them in a search of one or two moves.
pub fn is_stored(layer: usize) -> bool {
    layer % 4 < 2
}

/// The risks of a layer as its record. Those that are lost, which is most, take only their bit.
pub fn pack(risks: &[Risk], record: &mut Vec<u8>) {
    let count = risks.iter().filter(|&&risk| risk != Risk::LOST).count();
    let groups = risks.len().div_ceil(GROUP_SLOTS);
    record.clear();
    // Every risk is written, and a lost one is overwritten by the next. So there is room for one more.
    record.resize(8 + groups * GROUP_BYTES + 2 * (count + 1), 0);
    let (groups, values) = record[8..].split_at_mut(groups * GROUP_BYTES);
    let (values, _) = values.as_chunks_mut::<2>();
    let mut before = 0;
    for (group, risks) in groups.chunks_mut(GROUP_BYTES).zip(risks.chunks(GROUP_SLOTS)) {
        group[..4].copy_from_slice(&(before as u32).to_le_bytes());
        for (bits, risks) in group[4..].iter_mut().zip(risks.chunks(8)) {
            for (bit, &risk) in risks.iter().enumerate() {
                values[before] = risk.0.to_le_bytes();
                before += usize::from(risk != Risk::LOST);
                *bits |= u8::from(risk != Risk::LOST) << bit;
            }
        }
    }
    record.truncate(record.len() - 2);
    let checksum = crc32fast::hash(&record[8..]);
    record[..8].copy_from_slice(&[(count as u32).to_le_bytes(), checksum.to_le_bytes()].concat());
}

/// The stored layers from the top down, as far as the file has them whole.
pub fn records(formation: &Formation, index: &Index, file: &[u8]) -> Result<Vec<Record>, Damage> {
    let header = header(formation);
    if !file.starts_with(&header) {
        return Err(Damage::Header);
    }
    let mut end = header.len();
    let next = |layer| {
        let (count, checksum) = (number_at(file, end)?, number_at(file, end + 4)?);
        let groups = index.size(layer).div_ceil(GROUP_SLOTS);
        let body = end + 8..(count as usize).checked_mul(2)?.checked_add(end + 8 + groups * GROUP_BYTES)?;
        end = body.end;
        (end <= file.len()).then_some(Record { layer, body, groups, checksum })
    };
    Ok(formation.layers().rev().filter(|&layer| is_stored(layer)).map_while(next).collect())
}

impl Record {
    pub fn is_sound(&self, file: &[u8]) -> bool {
        crc32fast::hash(&file[self.body.clone()]) == self.checksum
    }

    pub fn risk(&self, file: &[u8], slot: usize) -> Risk {
        let (groups, values) = file[self.body.clone()].split_at(self.groups * GROUP_BYTES);
        let stored = || {
            let group = groups.chunks(GROUP_BYTES).nth(slot / GROUP_SLOTS)?;
            let (words, _) = group[4..].as_chunks::<8>();
            let (word, bit) = (slot % GROUP_SLOTS / 64, slot % 64);
            let bits = u64::from_le_bytes(words[word]);
            (bits >> bit & 1 == 1).then_some(())?;
            let in_earlier_words: u32 = words[..word].iter().map(|&bits| u64::from_le_bytes(bits).count_ones()).sum();
            let in_this_word = (bits & ((1 << bit) - 1)).count_ones();
            let place = number_at(group, 0)? as usize + (in_earlier_words + in_this_word) as usize;
            Some(Risk(u16::from_le_bytes(*values.as_chunks().0.get(place)?)))
        };
        stored().unwrap_or(Risk::LOST)
    }
}

fn number_at(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}
