use std::fmt;

use serde::{Deserialize, Serialize};

/// A move. As a number it is the course skeletons': 0 up, 1 down, 2 left, 3 right. Ties go to the lowest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// Towards the first row.
    Up,
    /// Towards the last row.
    Down,
    /// Towards the first column.
    Left,
    /// Towards the last column.
    Right,
}

impl Direction {
    /// Up, down, left, right.
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    pub(super) fn of(inner: engine::game::Direction) -> Self {
        Self::ALL[inner as usize]
    }

    #[inline]
    pub(super) fn inner(self) -> engine::game::Direction {
        engine::game::Direction::ALL[self as usize]
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner().fmt(f)
    }
}
