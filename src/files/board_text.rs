//! A board read from text, however people paste it.

use base::error::{Error, Result};
use engine::game::{Board, MAX_RANK, Rank, tile_rank};
use serde_json::Value as Json;

/// What the numbers of a written board are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    Tiles,
    Exponents,
}

pub fn parse(text: &str, notation: Notation) -> Result<Board> {
    let text = anstream::adapter::strip_str(text).to_string().replace("\r\n", "\n").replace('\r', "\n");
    let text = text.trim_start_matches('\u{feff}');
    if let Some(cells) = json_cells(text.trim())? {
        return from_cells(&cells, notation);
    }
    if let Some(board) = hex(text.trim()) {
        return Ok(board);
    }
    let rows = rows(&without_python(text));
    if rows.len() == 4
        && let Some((index, row)) = rows.iter().enumerate().find(|(_, row)| row.len() != 4)
    {
        let found = rows.iter().map(Vec::len).sum::<usize>();
        return Err(wrong_count(format!("row {} has {} cells, and the board {found}", index + 1, row.len())));
    }
    if rows.len() > 1 && rows.len() != 4 && rows[0].len() > 1 && rows.iter().all(|row| row.len() == rows[0].len()) {
        let (height, width) = (rows.len(), rows[0].len());
        return Err(wrong_count(format!("the board is {height}×{width}, {} cells", height * width)));
    }
    from_cells(&rows.concat(), notation)
}

/// Sixteen tile values, row by row.
pub fn from_numbers(numbers: &[f64]) -> Result<Board> {
    let cells: Vec<String> = numbers.iter().map(f64::to_string).collect();
    read_cells(&cells, Notation::Tiles)
}

fn wrong_count(message: String) -> Error {
    Error::input(message)
        .help("a board has 16 cells, four rows of four; write 0 for an empty one, and 2048 with no comma or space")
}

fn from_cells(cells: &[String], notation: Notation) -> Result<Board> {
    read_cells(cells, notation).map_err(|error| {
        // One odd number among tiles is a slip. A board of exponents has several, or none above 17.
        if notation == Notation::Tiles && read_cells(cells, Notation::Exponents).is_ok() {
            error.help("the board looks like exponents (1 for a 2, 11 for a 2048): if so, add --exponents")
        } else {
            error
        }
    })
}

fn read_cells(cells: &[String], notation: Notation) -> Result<Board> {
    let mut ranks = [0; 16];
    if cells.len() != ranks.len() {
        return Err(wrong_count(format!("the board has {} cells", cells.len())));
    }
    for (index, cell) in cells.iter().enumerate() {
        ranks[index] = read_cell(cell, notation).ok_or_else(|| {
            let shown: String = cell.chars().take(20).collect();
            let error = Error::input(format!("row {}, column {} holds `{shown}`", index / 4 + 1, index % 4 + 1));
            error.help(match notation {
                Notation::Tiles => "a cell holds 0 or a power of two from 2 to 131072",
                Notation::Exponents => "with --exponents a cell holds a whole number from 0 to 17",
            })
        })?;
    }
    Ok(Board::from_ranks(ranks))
}

fn is_blank(cell: &str) -> bool {
    matches!(cell, "None" | "null") || cell.chars().all(|c| ".-_·–—".contains(c))
}

fn read_cell(cell: &str, notation: Notation) -> Option<Rank> {
    if is_blank(cell) {
        return Some(0);
    }
    let number = cell.parse::<f64>().ok().filter(|number| *number >= 0.0 && number.fract() == 0.0)? as u64;
    match notation {
        Notation::Tiles => tile_rank(number),
        Notation::Exponents => Rank::try_from(number).ok().filter(|&rank| rank <= MAX_RANK),
    }
}

fn hex(text: &str) -> Option<Board> {
    let digits = text.strip_prefix("0x").or(text.strip_prefix("0X")).unwrap_or(text);
    let ranks: Vec<Rank> = digits.chars().map(|c| Some(c.to_digit(16)? as Rank)).collect::<Option<_>>()?;
    Some(Board::from_ranks(ranks.try_into().ok()?))
}

/// The cells of a JSON object: the browser game's `gameState`, or anything with rows under `board` or `grid`.
fn json_cells(text: &str) -> Result<Option<Vec<String>>> {
    // A browser's console shows the saved state as a quoted string.
    let unquoted = serde_json::from_str::<String>(text).ok();
    let text = unquoted.as_deref().unwrap_or(text).trim_matches('\'');
    if !text.starts_with('{') || !text.contains(':') {
        return Ok(None);
    }
    let object: Json = serde_json::from_str(text).map_err(|error| {
        Error::input(format!("the board's JSON is broken: {error}")).help("copy the whole of it, from { to }")
    })?;
    let by_columns = object.pointer("/grid/cells");
    let lines =
        by_columns.or(object.get("board")).or(object.get("grid")).and_then(Json::as_array).ok_or_else(|| {
            Error::input("this JSON holds no board").help("give the game's `gameState`, or rows under the key `board`")
        })?;
    let cells: Vec<String> = lines
        .iter()
        .flat_map(|line| line.as_array().map_or(std::slice::from_ref(line), Vec::as_slice))
        .map(|cell| cell.get("value").unwrap_or(cell).to_string().replace('"', ""))
        .collect();
    if by_columns.is_some() && cells.len() == 16 {
        return Ok(Some((0..16).map(|cell| cells[cell % 4 * 4 + cell / 4].clone()).collect()));
    }
    Ok(Some(cells))
}

/// Turns Python's and numpy's lists into one row a line: `array([[np.int64(2), …], …], dtype=int8)`.
fn without_python(text: &str) -> String {
    // IPython numbers its prompts in brackets.
    let text =
        text.rsplit_once("Out[").and_then(|(_, output)| output.split_once("]:")).map_or(text, |(_, output)| output);
    let text = text.split("dtype").next().unwrap_or_default();
    if !text.contains(['[', '(', '{']) {
        return text.to_owned();
    }
    let mut rows = String::new();
    // For each open bracket, whether it is a call such as `np.int64(`, which ends no row.
    let mut open: Vec<bool> = Vec::new();
    for c in text.chars() {
        match c {
            '[' | '(' | '{' => {
                let name = rows.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "._".contains(c)).len();
                let is_call = c == '(' && rows[name..].starts_with(|c: char| c.is_ascii_alphabetic());
                if is_call {
                    rows.truncate(name);
                } else if open.is_empty() {
                    rows.push(if c == '(' && rows.ends_with(' ') && !rows.ends_with("= ") { ' ' } else { '\n' });
                }
                open.push(is_call);
            }
            ']' | ')' | '}' if open.pop() != Some(true) => {
                rows.truncate(rows.trim_end_matches([' ', ',']).len());
                rows.push('\n');
            }
            ']' | ')' | '}' => {}
            ',' if rows.trim_end_matches(' ').ends_with('\n') => {}
            '\n' if !open.is_empty() => rows.push(' '),
            _ => rows.push(c),
        }
    }
    rows
}

/// The cells of each line that is part of the board: no title, border or blank line.
fn rows(text: &str) -> Vec<Vec<String>> {
    let text = text.replace(['│', '┃', '║', '¦'], "|").replace(['"', '\''], "");
    let is_border = |line: &str| {
        let drawn = |c: char| ('\u{2500}'..='\u{257F}').contains(&c) || "+=".contains(c);
        line.chars().all(|c| drawn(c) || "-_|: \t".contains(c)) && (line.contains(drawn) || line.contains("---"))
    };
    let mut rows: Vec<Vec<String>> = text
        .lines()
        .filter(|line| !is_border(line) && !line.trim_matches(|c: char| c.is_whitespace() && c != '\t').is_empty())
        .flat_map(split_line)
        .collect();
    let is_number = |cell: &String| is_blank(cell) || cell.parse::<f64>().is_ok();
    // A row with one slip in it stays, so that the message can name the cell.
    let is_title = |row: &Vec<String>| {
        let words = row.iter().filter(|cell| !is_number(cell)).count();
        words > 1 || (words == 1 && row.len() != 16 && (row.len() != 4 || row[1..].iter().all(String::is_empty)))
    };
    // Among just four rows of four, none is a title, however many slips it has.
    if !(rows.len() == 4 && rows.iter().all(|row| row.len() == 4)) {
        rows.retain(|row| !is_title(row));
    }
    // pandas numbers the columns and the rows.
    if rows.first().is_some_and(|row| row.iter().filter(|cell| !cell.is_empty()).eq(["0", "1", "2", "3"]))
        && rows.len() == 5
    {
        rows.remove(0);
    }
    if rows.len() == 4 && rows.iter().zip(["0", "1", "2", "3"]).all(|(row, index)| row.len() == 5 && row[0] == index) {
        rows.iter_mut().for_each(|row| drop(row.remove(0)));
    }
    // A mark after the last cell begins no other, if every row has one.
    if rows
        .iter()
        .all(|row| row.len() == 1 || ([5, 17].contains(&row.len()) && row.last().is_some_and(String::is_empty)))
    {
        rows.iter_mut().filter(|row| row.len() > 1).for_each(|row| drop(row.pop()));
    }
    if rows.len() == 5
        && rows[1..].iter().all(|row| row.len() == 4)
        && (rows[0].len() == 1 || !rows[0].iter().all(is_number))
    {
        rows.remove(0);
    }
    // A spreadsheet saves its blank lines as empty cells. They can go only where they are certainly not rows.
    let is_empty = |row: &Vec<String>| row.iter().all(String::is_empty);
    if rows.len() > 4 && rows.iter().filter(|row| !is_empty(row)).count() == 4 {
        rows.retain(|row| !is_empty(row));
    }
    rows
}

/// One row, or four where one mark parts the rows and another the cells: `2 4 0 0 / 0 16 8 0 / …`.
fn split_line(line: &str) -> Vec<Vec<String>> {
    for mark in ['/', '|', ';', ','] {
        let rows: Vec<_> = line.trim().trim_matches(mark).split(mark).map(split_row).collect();
        if rows.len() > 2 && rows.iter().all(|row| row.len() > 2) {
            return rows;
        }
    }
    vec![split_row(line)]
}

fn split_row(row: &str) -> Vec<String> {
    let words = |text: &str| text.split_whitespace().map(str::to_owned).collect::<Vec<_>>();
    let Some(mark) = ['|', ';', ',', '/', '\t'].into_iter().find(|&mark| row.contains(mark)) else { return words(row) };
    let mut row = if mark == '\t' { row } else { row.trim() };
    // Bars at both ends are a frame, unless the row needs them as empty cells.
    if let Some(framed) = row.strip_prefix('|').and_then(|row| row.strip_suffix('|'))
        && ![4, 16].contains(&row.split('|').count())
    {
        row = framed;
    }
    let cells: Vec<String> = row
        .split(mark)
        .flat_map(|cell| if cell.trim().is_empty() { vec![String::new()] } else { words(cell) })
        .collect();
    // Tabs also indent and align.
    if mark == '\t' && cells.len() != 4 && words(row).len() == 4 { words(row) } else { cells }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const TILES: [[u32; 4]; 4] = [[2, 4, 0, 0], [0, 16, 8, 0], [0, 0, 128, 2], [4, 32, 512, 2048]];

    #[test]
    fn every_way_of_writing_a_board_gives_the_same_one() {
        for text in [
            "2 4 0 0 0 16 8 0 0 0 128 2 4 32 512 2048",
            "2,4,,,,16,8,,,,128,2,4,32,512,2048",
            "2 4 . . / . 16 8 . / - - 128 2 / 4 32 512 2048",
            "2,4,0,0;0,16,8,0;0,0,128,2;4,32,512,2048",
            "2 4 _ _|_ 16 8 _|_ _ 128 2|4 32 512 2048",
            "2/4/0/0\n0/16/8/0\n0/0/128/2\n4/32/512/2048",
            "2\t4\t\t\r\n\t16\t8\t\r\n\t\t128\t2\r\n4\t32\t512\t2048\r\n",
            "2|4||\n|16|8|\n||128|2\n4|32|512|2048",
            "2048\n\n2, 4, 0, 0,\n0, 16, 8, 0,\n0, 0, 128, 2,\n4, 32, 512, 2048,\n",
            "My board (move 3);;;\n;;;\n2;4;;\n;16;8;\n;;128;2\n4;32;512;2048\n;;;",
            "Move 7 of 9\n2 4 0 0\n0 16 8 0\n0 0 128 2\n4 32 512 2048\nScore: 12",
            "┌─┬─┐\n│ 2 │ 4 │ │ │\n├─┼─┤\n│ │16│8│ │\n│ │ │128│2│\n│4│32│512│2048│\n└─┴─┘",
            "| 2 4 0 0 |\n| 0 16 8 0 |\n| 0 0 128 2 |\n| 4 32 512 2048 |",
            "[[   2.    4.    0.    0.]\n [   0.   16.    8.    0.]\n [   0.    0.  128.    2.]\n [   4.   32.  512. 2048.]]",
            "[[2.000e+00 4.000e+00 0 0]\n [0 1.600e+01 8 0]\n [0 0 1.280e+02 2]\n [4 32 512 2.048e+03]]",
            "array([   2,    4,    0,    0,    0,   16,    8,    0,    0,    0,  128,\n   2,    4,   32,  512, 2048], dtype=int32)",
            "board = [[2, 4, None, None],\n [0, 16, 8, 0],\n [0, 0, 128, 2],\n [4, 32, 512, 2048],\n]",
            "((2, 4, 0, 0), (0, 16, 8, 0), (0, 0, 128, 2), (4, 32, 512, 2048))",
            "[np.float64(2.0), np.float64(4.0), 0, 0, 0, 16, 8, 0, 0, 0, 128, 2, 4, 32, 512, np.int64(2048)]",
            r#"{"board": [[2,4,0,0],[0,16,8,0],[0,0,128,2],[4,32,512,2048]], "move": "up"}"#,
            "0x120004300071259B",
            "   0   1    2     3\n0  2   4    0     0\n1  0  16    8     0\n2  0   0  128     2\n3  4  32  512  2048",
            ",0,1,2,3\n0,2,4,0,0\n1,0,16,8,0\n2,0,0,128,2\n3,4,32,512,2048",
            "In [4]: b\nOut[4]:\narray([[2, 4, 0, 0],\n [0, 16, 8, 0],\n [0, 0, 128, 2],\n [4, 32, 512, 2048]])",
        ] {
            assert_eq!(
                parse(text, Notation::Tiles).map(Board::tiles).map_err(|error| error.to_string()),
                Ok(TILES),
                "{text}"
            );
        }
        assert_eq!(parse("1 2 0 0 0 4 3 0 0 0 7 1 2 5 9 11", Notation::Exponents).unwrap().tiles(), TILES);
    }

    #[test]
    fn a_bad_board_names_the_cell_or_the_count() {
        for (text, message) in [
            ("2 4 0 0 0 16 8 0 0 0 128 2 4 32 512", "has 15 cells"),
            ("2 4 0 0\n0 16 8\n0 0 128 2\n4 32 512 2048", "row 2 has 3 cells"),
            ("2 4 0 0\n0 16 3 0\n0 0 128 2\n4 32 512 2048", "row 2, column 3 holds `3`"),
            ("2 4 0 0\n0 16 8 0\n0 0 x 2\n4 32 512 2048", "row 3, column 3 holds `x`"),
            ("2 4 x x\n0 16 8 0\n0 0 128 2\n4 32 512 2048", "row 1, column 3 holds `x`"),
            ("-2 4 0 0\n0 16 8 0\n0 0 128 2\n4 32 512 2048", "row 1, column 1 holds `-2`"),
            ("2 4 0 0 0 16 8 0 0 0 128 2 4 32 512 262144", "row 4, column 4"),
            (&"2 0 0 0 2\n".repeat(5), "5×5"),
            ("1 2 0 0 0 4 3 0 0 0 7 1 2 5 9 11", "--exponents"),
            ("", "has 0 cells"),
        ] {
            let error = parse(text, Notation::Tiles).unwrap_err().to_string();
            assert!(error.contains(message), "{text}: {error}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: proptest::test_runner::RngSeed::Fixed(2048), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_drawn_board_reads_back(ranks in prop::array::uniform16(prop_oneof![Just(0), 1..=MAX_RANK])) {
            let board = Board::from_ranks(ranks);
            prop_assert_eq!(parse(&format!("Move 3: left, score 8\n{board}"), Notation::Tiles).unwrap(), board);
        }

        #[test]
        fn what_is_not_a_board_is_refused_with_help(text in "[0-9a.,;|/()\\[\\]{}:\"'\t\n é│+-]{0,14}") {
            prop_assert!(parse(&text, Notation::Tiles).unwrap_err().advice().is_some());
        }
    }
}
