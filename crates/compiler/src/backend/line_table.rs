//! A function of one line, which is worked out for each line when a game first reaches it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use engine::game::nibbles::{LINES, slots};
use engine::game::tile_value;

use super::formula::Formulas;

/// A NaN, so that one test of a sum finds any entry that is still missing.
const MISSING: u64 = u64::MAX;

/// A clone shares the entries. Threads may fill them at the same time, as they all write the same values.
#[derive(Clone)]
pub struct LineTable {
    /// By a line's slot.
    entries: Arc<[AtomicU64; LINES]>,
    /// One formula of the cells 0 to 3.
    formula: Arc<Formulas>,
}

impl LineTable {
    pub fn new(formula: Arc<Formulas>) -> Self {
        let entries: Arc<[AtomicU64]> = (0..LINES).map(|_| AtomicU64::new(MISSING)).collect();
        Self { entries: entries.try_into().expect("there is an entry for every line"), formula }
    }

    /// NaN if the entry is missing.
    #[inline(always)]
    pub fn get(&self, slot: u16) -> f64 {
        f64::from_bits(self.entries[usize::from(slot)].load(Relaxed))
    }

    /// Every call for one table must give the same values for the constants that its formula uses.
    pub fn get_or_fill(&self, slot: u16, constants: &[f64]) -> f64 {
        let known = self.get(slot);
        if known.to_bits() != MISSING {
            return known;
        }
        let line = slots(slot.into());
        let tiles = std::array::from_fn(|cell| tile_value((line >> (4 * cell) & 15) as u8));
        let value = self.formula.evaluate(&tiles, constants).next().expect("a table has a formula");
        self.entries[usize::from(slot)].store(value.to_bits(), Relaxed);
        value
    }
}
