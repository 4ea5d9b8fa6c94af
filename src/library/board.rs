use std::fmt;
use std::str::FromStr;

use base::rules::Size;
use base::tile::{USUAL_MAX_RANK, tile_rank, tile_value};

use super::{Direction, Error};
use crate::files::board_text::{self, Notation};

/// Sixteen cells, each empty or holding a tile from 2 to 131072.
///
/// ```
/// use tune2048::{Board, Direction};
///
/// let board: Board = "2 2 2 . / . . . . / 4 . 4 8 / . . . .".parse()?;
/// let (after, points) = board.slide(Direction::Left).expect("tiles move");
/// assert_eq!(after.tiles(), [[4, 2, 0, 0], [0; 4], [8, 8, 0, 0], [0; 4]]);
/// assert_eq!(points, 12);
/// # Ok::<(), tune2048::Error>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Board(pub(super) engine::game::Board);

impl Board {
    /// A board from its rows, top first, with 0 for an empty cell.
    ///
    /// # Errors
    /// If a number is no tile of the game.
    pub fn from_tiles(rows: [[u32; 4]; 4]) -> Result<Self, Error> {
        let ranks = std::array::from_fn(|cell| {
            tile_rank(rows[cell / 4][cell % 4].into()).filter(|&rank| rank <= USUAL_MAX_RANK).unwrap_or(0)
        });
        let board = engine::game::Board::from_ranks(ranks);
        if Self(board).tiles() == rows {
            return Ok(Self(board));
        }
        // Far slower, but it says which cell is wrong.
        board_text::from_numbers(rows.as_flattened(), Size::USUAL).map(Self).map_err(Error)
    }

    /// The rows, top first, with 0 for an empty cell.
    pub fn tiles(self) -> [[u32; 4]; 4] {
        let ranks = self.0.ranks();
        [0, 4, 8, 12].map(|row| [0, 1, 2, 3].map(|column| tile_value(ranks[row + column])))
    }

    /// The board after a move, before the new tile, and the points scored. `None` if no tile would move.
    #[inline]
    pub fn slide(self, direction: Direction) -> Option<(Self, u32)> {
        self.0.slide(direction.inner()).map(|(after, points)| (Self(after), points))
    }
}

/// Reads sixteen tile values in any form that `tune2048 hint` takes.
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        board_text::parse(text, Notation::Tiles, Size::USUAL).map(Self).map_err(Error)
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.0, f)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}
