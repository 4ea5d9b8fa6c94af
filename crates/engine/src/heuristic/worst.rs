//! The adversary's choice.

use std::hint::select_unpredictable as select;

use super::Value;
use crate::game::Spawn;

/// The worst spawn so far.
#[derive(Clone, Copy)]
pub struct Worst<V> {
    pub spawn: Spawn,
    pub value: V,
}

impl<V: Value> Worst<V> {
    #[inline(always)]
    pub fn none_yet() -> Self {
        Self { spawn: Spawn::default(), value: V::INFINITE }
    }

    /// Takes in the values after a 2 and after a 4 on one cell.
    #[inline(always)]
    pub fn lower(&mut self, two: Spawn, [after_two, after_four]: [V; 2]) {
        self.take_if_lower(two.as_four_if(after_four < after_two), after_two.min(after_four));
    }

    #[inline(always)]
    pub fn take_if_lower(&mut self, spawn: Spawn, value: V) {
        self.spawn = select(value < self.value, spawn, self.spawn);
        self.value = value.min(self.value);
    }
}
