use super::{Board, Direction};

/// A board, its score, and the seeded source of its new tiles.
///
/// ```
/// use tune2048::{Direction, Game};
///
/// let mut game = Game::new(7);
/// while Direction::ALL.into_iter().any(|direction| game.play(direction)) {}
/// assert!(game.moves() > 20 && game.score() > 100);
/// ```
#[derive(Debug, Clone)]
pub struct Game(engine::game::Game);

impl Game {
    /// A board with two tiles. The same seed and moves always give the same game.
    pub fn new(seed: u64) -> Self {
        Self(engine::game::Game::new(seed))
    }

    /// Slides, then adds a tile. If no tile would move, nothing happens and the answer is `false`.
    #[inline]
    pub fn play(&mut self, direction: Direction) -> bool {
        self.0.play(direction.inner())
    }

    /// The board that the next move is made on.
    pub fn board(&self) -> Board {
        Board(self.0.board())
    }

    /// The sum of all tiles that merges have made.
    pub fn score(&self) -> u32 {
        self.0.score()
    }

    /// The number of moves made.
    pub fn moves(&self) -> u32 {
        self.0.moves()
    }
}
