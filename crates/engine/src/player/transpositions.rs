//! The transposition table. Threads share it without locks, and it is never cleared: a new stamp retires it all.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::game::{Board, Spawn};
use crate::heuristic::Value;

/// What a search found out about a board after a slide.
#[derive(Debug, Clone, Copy)]
pub struct Entry<V> {
    /// The moves that were searched below it.
    pub left: u8,
    /// The value lies between these two.
    pub low: V,
    pub high: V,
    pub worst: Spawn,
}

impl<V: Value> Entry<V> {
    pub fn exact(left: u8, value: V) -> Self {
        Self { left, low: value, high: value, worst: Spawn::default() }
    }
}

/// The key words are stored mixed with the values, so a slot torn by two writers matches no board.
#[derive(Default)]
#[repr(align(32))]
struct Slot([AtomicU64; 4]);

pub struct Transpositions {
    slots: Box<[Slot]>,
    shift: u32,
}

/// Entries are found only under the stamp that they were stored with. Its low 36 bits count.
pub type Stamp = u64;

impl Transpositions {
    /// A table of 2^`bits` slots of 32 bytes.
    pub fn new(bits: u32) -> Self {
        Self { slots: (0..1 << bits).map(|_| Slot::default()).collect(), shift: 64 - bits }
    }

    /// The slot, the board's low bits, and the rest of the key above 12 bits of room.
    #[inline(always)]
    fn locate(&self, board: Board, stamp: Stamp) -> (&[AtomicU64; 4], u64, u64) {
        let (low, high) = board.bits();
        // A board of another size than 4×4 has more bits than a key. Hashed into its 80, two never meet in practice.
        let low = if high >> 16 == 0 { low } else { low ^ (high ^ high >> 31).wrapping_mul(0xD6E8_FEB8_6659_FD93) };
        let index = (low ^ low >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> self.shift;
        (&self.slots[index as usize].0, low, stamp << 28 | (high & 0xFFFF) << 12)
    }

    #[inline(always)]
    pub fn find<V: Value>(&self, board: Board, stamp: Stamp) -> Option<Entry<V>> {
        let (is_found, entry) = self.read(board, stamp);
        is_found.then_some(entry)
    }

    /// Whether the board's slot holds it, and what the slot holds in any case.
    #[inline(always)]
    pub fn read<V: Value>(&self, board: Board, stamp: Stamp) -> (bool, Entry<V>) {
        let (slot, key, tag) = self.locate(board, stamp);
        let (low, high) = (slot[2].load(Relaxed), slot[3].load(Relaxed));
        let check = low ^ high.rotate_left(32);
        let details = slot[1].load(Relaxed) ^ check ^ tag;
        let is_found = (slot[0].load(Relaxed) ^ check ^ key) | details >> 12 == 0;
        let (left, worst) = ((details >> 6) as u8, Spawn::from_code(details as u32));
        (is_found, Entry { left, low: V::from_bits(low), high: V::from_bits(high), worst })
    }

    #[inline(always)]
    pub fn store<V: Value>(&self, board: Board, stamp: Stamp, entry: Entry<V>) {
        let (slot, key, tag) = self.locate(board, stamp);
        let (low, high) = (entry.low.to_bits(), entry.high.to_bits());
        let check = low ^ high.rotate_left(32);
        slot[0].store(key ^ check, Relaxed);
        slot[1].store((tag | u64::from(entry.left) << 6 | u64::from(entry.worst.code())) ^ check, Relaxed);
        slot[2].store(low, Relaxed);
        slot[3].store(high, Relaxed);
    }
}
