//! The four moves.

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

    /// The two moves along one axis.
    pub fn along(vertical: bool) -> [Self; 2] {
        if vertical { [Self::Up, Self::Down] } else { [Self::Left, Self::Right] }
    }

    #[inline]
    pub fn is_vertical(self) -> bool {
        (self as u8) < 2
    }

    /// 0 if tiles move to the start of their line, 1 if to its end.
    #[inline]
    pub fn side(self) -> usize {
        self as usize & 1
    }

    pub fn name(self) -> &'static str {
        ["up", "down", "left", "right"][self as usize]
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
