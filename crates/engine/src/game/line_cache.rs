//! Remembers a number for each line that was met of late. Lines of five cells are too many for a full table.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

const KEY_BITS: u32 = 26;
/// Every number must lie within ± this.
pub const LARGEST: i64 = 1 << (62 - KEY_BITS);

/// An entry is one word that holds its key, so threads need no lock. `ENTRIES` is a power of two.
pub struct LineCache<const ENTRIES: usize>(Box<[AtomicU64; ENTRIES]>);

impl<const ENTRIES: usize> LineCache<ENTRIES> {
    pub fn new() -> Self {
        let entries: Box<[AtomicU64]> = (0..ENTRIES).map(|_| AtomicU64::new(0)).collect();
        Self(entries.try_into().expect("there are so many entries"))
    }

    /// `key` is never 0, which marks an unused entry.
    #[inline(always)]
    pub fn get(&self, key: u32, work_out: impl FnOnce() -> i64) -> i64 {
        let entry = &self.0[(u64::from(key).wrapping_mul(0xD6E8_FEB8_6659_FD93) >> (64 - ENTRIES.ilog2())) as usize];
        match entry.load(Relaxed) {
            known if known as u32 % (1 << KEY_BITS) == key => known as i64 >> KEY_BITS,
            _ => fill(entry, key, work_out),
        }
    }
}

#[cold]
#[inline(never)]
fn fill(entry: &AtomicU64, key: u32, work_out: impl FnOnce() -> i64) -> i64 {
    let number = work_out();
    entry.store((number << KEY_BITS) as u64 | u64::from(key), Relaxed);
    number
}
