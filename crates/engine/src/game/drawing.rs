//! A board drawn as text.

use std::fmt;

use super::Board;

/// The board between borders, each cell as `paint` shows it. It is given the tile and the cell's padded text.
pub fn draw(board: Board, paint: impl Fn(u32, String) -> String) -> String {
    let width = match board.top_rank() {
        ..14 => 4,
        14..20 => 6,
        _ => 8,
    };
    let border = format!("+{}", format!("{}+", "-".repeat(width + 2)).repeat(board.size().columns()));
    let mut drawing = border.clone();
    for row in board.tiles() {
        let cells = row.into_iter().map(|tile| {
            let number = if tile == 0 { String::new() } else { tile.to_string() };
            paint(tile, format!(" {number:>width$} "))
        });
        drawing += &format!("\n|{}|\n{border}", cells.collect::<Vec<_>>().join("|"));
    }
    drawing
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&draw(*self, |_, text| text))
    }
}
