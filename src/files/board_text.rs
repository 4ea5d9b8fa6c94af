//! A board read from text: the rows of numbers in whatever surrounds it.

use std::sync::LazyLock;

use base::error::{Error, Result};
use engine::game::{Board, Cells, Rank, Size, tile_rank, tile_value};
use players::document::SAVE_AS_UTF8;
use regex_lite::{Captures, Regex};
use serde_json::Value as Json;

use crate::system::text_file::is_garbled;

/// What the numbers of a written board are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    Tiles,
    Exponents,
    /// As `Tiles`, but hex digits have the top left cell last.
    Bitboard,
}

const ROWS_SHOWN: usize = 8;

type Row<'a> = Vec<&'a str>;

pub fn parse(typed: &str, notation: Notation, size: Size) -> Result<Board> {
    let text = anstream::adapter::strip_str(typed.trim_start_matches('\u{feff}')).to_string().replace('\r', "\n");
    if let Some(board) = from_hex(text.trim(), notation, size) {
        return Ok(board);
    }
    // IPython shows a board as it was typed, and then again.
    let text = text.rfind("Out[").map_or(&*text, |output| &text[output..]);
    let json = out_of_json(text.trim(), size);
    let lines = one_row_a_line(json.as_deref().unwrap_or(text));
    find_cells(&lines, size).and_then(|cells| read_cells(&cells, notation, size)).map_err(|error| match json {
        _ if is_garbled(typed) => error.help(SAVE_AS_UTF8),
        None if typed.contains("\":") => {
            error.help("the JSON is broken or holds no board: copy all of it, from { to }")
        }
        _ => error,
    })
}

/// A board of the size that its rows have.
pub fn from_rows(rows: &[Vec<f64>]) -> Result<Board> {
    let columns = rows.first().map_or(0, Vec::len);
    let size = Size::new(rows.len(), columns).filter(|_| rows.iter().all(|row| row.len() == columns));
    from_numbers(
        &rows.concat(),
        size.ok_or_else(|| {
            Error::input(format!("row 1 has {columns} cells, and there are {} rows", rows.len()))
                .help("a board is 2 to 5 equally long rows of 2 to 5 tiles")
        })?,
    )
}

/// Tile values, row by row.
pub fn from_numbers(numbers: &[impl Copy + Into<f64>], size: Size) -> Result<Board> {
    let cells: Vec<String> = numbers.iter().map(|&number| number.into().to_string()).collect();
    read_cells(&cells.iter().map(String::as_str).collect::<Row>(), Notation::Tiles, size)
}

fn from_hex(text: &str, notation: Notation, size: Size) -> Option<Board> {
    let digits = text.strip_prefix("0x").or(text.strip_prefix("0X")).unwrap_or(text);
    let mut ranks: Vec<Rank> = digits.chars().map(|digit| Some(digit.to_digit(16)? as Rank)).collect::<Option<_>>()?;
    if notation == Notation::Bitboard {
        ranks.reverse();
    }
    // On a small board, a few digits are more likely one tile.
    let is_meant = size.cells() >= 9 || digits != text;
    Cells::new(size, &ranks)
        .filter(|cells| is_meant && cells.iter().all(|&rank| rank <= size.top_rank()))
        .map(|cells| Board::from_cells(&cells))
}

/// The board of some JSON. The browser game lists columns, and its tiles say where they are.
fn out_of_json(text: &str, size: Size) -> Option<String> {
    // A browser's console shows the saved state as a quoted string.
    let text = serde_json::from_str::<String>(text).unwrap_or(text.to_owned());
    let object = || serde_json::from_str(text.get(text.find('{')?..=text.rfind('}')?)?).ok();
    let json: Json = serde_json::from_str(&text).ok().or_else(object)?;
    let keys = ["/grid/cells", "/cells", "/board", "/grid", ""];
    let lists = keys.iter().find_map(|key| json.pointer(key)?.as_array())?;
    let tiles: Vec<&Json> = lists.iter().flat_map(|list| list.as_array().map_or(vec![list], Vec::from_iter)).collect();
    let by_columns = json.pointer(keys[0]).is_some();
    if tiles.len() != size.cells() || !(by_columns || tiles.iter().any(|tile| tile.is_object())) {
        return serde_json::to_string(lists).ok();
    }
    let mut rows = vec![vec![&Json::Null; size.columns()]; size.rows()];
    let (height, width) = (size.rows() as u64, size.columns() as u64);
    for (index, tile) in (0..).zip(tiles).filter(|(_, tile)| !tile.is_null()) {
        let listed = if by_columns { (index / height, index % height) } else { (index % width, index / width) };
        let position = tile.get("position").unwrap_or(tile);
        let (x, y) = position["x"].as_u64().zip(position["y"].as_u64()).unwrap_or(listed);
        *rows.get_mut(y as usize)?.get_mut(x as usize)? = tile.get("value").unwrap_or(tile);
    }
    serde_json::to_string(&rows).ok()
}

/// Gives each innermost list a line, and drops what only adorns a number: `np.int64(2)`, `"2"`, `> 2 <`.
fn one_row_a_line(text: &str) -> String {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?:[a-z][\w.]*)?[\[(] *([\w.+-]+) *[\])]").unwrap());
    static LIST: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[\[({]+([^\[\](){}]*)[\])}][\])},; ]*").unwrap());
    let line = |list: &Captures| match list[1].trim().trim_end_matches(',') {
        drawing if drawing.contains('|') => format!("\n{drawing}\n"),
        row => format!("\n{}\n", row.replace('\n', " ")),
    };
    let text = NUMBER.replace_all(text, " $1 ").replace(['│', '┃', '║', '¦'], "|");
    LIST.replace_all(&text, line).replace(['"', '\'', '`', '*', '<', '>'], "")
}

/// Passes over more and more of the text, until the cells of one board are left.
fn find_cells<'a>(text: &'a str, size: Size) -> Result<Row<'a>> {
    let (rules, lines): (Vec<&str>, Vec<&str>) = text.lines().partition(|line| is_rule(line));
    // Where a row has no more bars than cells, those at its ends stand beside empty cells.
    let bars = lines.iter().map(|line| line.matches('|').count()).max().unwrap_or(0);
    let is_framed = ![size.columns() - 1, size.columns(), size.cells() - 1].contains(&bars);
    let inside = |line: &'a str| line.trim().strip_prefix('|')?.strip_suffix('|').filter(|_| is_framed);
    let unframed = lines.iter().map(|line| inside(line).unwrap_or(line));
    let all: Vec<Row> = unframed.flat_map(|line| split_line(line, size)).filter(|row| !row.is_empty()).collect();

    let mut rows: Vec<Row> = all.iter().filter(|row| !is_prose(row, size)).cloned().collect();
    if rows.iter().any(|row| row.len() > 2) {
        rows.retain(|row| row.len() > 1);
    }
    // pandas numbers the columns, and Markdown has a header even if it is empty.
    if rows.len() == size.rows() + 1
        && (counts_up(&rows[0], size.columns()) || rules.len() == 1 && rows[0].concat().trim().is_empty())
    {
        rows.remove(0);
    }
    let is_sure = |row: &Row| row.len() >= size.columns() && numbers(row) > 0 && !row.iter().any(is_word);
    let sure: Vec<Row> = rows.iter().filter(|row| is_sure(row)).cloned().collect();
    let after_label = |row: &Row<'a>| row.rsplit(|cell| cell.ends_with([':', '='])).next().map(<[_]>::to_vec);
    let unlabelled: Vec<Row> = all.iter().filter_map(after_label).filter(is_sure).collect();
    [&all, &rows, &sure, &unlabelled]
        .into_iter()
        .find_map(|rows| one_board(rows, size))
        .map_or_else(|| joined(&rows, size), Ok)
}

/// The cells between numbered or empty columns, if there is just one way to find a board.
fn one_board<'a>(rows: &[Row<'a>], size: Size) -> Option<Row<'a>> {
    let width = rows.first()?.len();
    let length = size.cells() / rows.len();
    let is_even = rows.iter().all(|row| row.len() == width);
    if ![1, size.rows(), size.cells()].contains(&rows.len()) || !(length..50).contains(&width) || !is_even {
        return None;
    }
    let column = |index: usize| rows.iter().map(|row| row[index]).collect::<Row>();
    let first = usize::from(width > length && counts_up(&column(0), size.rows()));
    // A column of padding is more likely the board's than one of nothing at all.
    let start = ["", " \t"].into_iter().find_map(|padding| {
        let is_margin = |index| column(index).concat().chars().all(|c| padding.contains(c));
        let fits = |&start: &usize| (first..start).chain(start + length..width).all(is_margin);
        let mut starts = (first..=width - length).filter(fits);
        starts.next().filter(|_| starts.next().is_none())
    })?;
    Some(rows.iter().flat_map(|row| &row[start..start + length]).copied().collect())
}

/// The cells of a list that runs over a few lines, or else what is wrong with the shape.
fn joined<'a>(rows: &[Row<'a>], size: Size) -> Result<Row<'a>> {
    let cells = rows.concat();
    let height = rows.len();
    let width = rows.first().map_or(0, Vec::len);
    let is_ragged = rows.iter().any(|row| row.len() != width);
    let fault = match rows.iter().position(|row| row.len() != size.columns()) {
        Some(odd) if is_ragged && height >= size.rows() => format!("row {} has {} cells", odd + 1, rows[odd].len()),
        _ if is_ragged || height <= 1 || width == 1 => return Ok(cells),
        _ if height >= size.rows() && width >= size.columns() && cells.iter().any(|cell| cell.trim().is_empty()) => {
            format!("the board is {height}×{width}, and it is not clear which empty cells belong to it")
        }
        _ => format!("the board is {height}×{width}, {} cells", cells.len()),
    };
    let shown: Vec<String> = rows.iter().take(ROWS_SHOWN).map(|row| format!("`{:.40}`", row.join(" "))).collect();
    let more = if height > ROWS_SHOWN { ", …" } else { "" };
    let message = format!("{fault}. These were taken for its rows: {}{more}", shown.join(", "));
    Err(wrong_shape(message, size, Size::new(height, width).filter(|_| !is_ragged)))
}

/// `seen` is the size that the text seems to have.
fn wrong_shape(message: String, size: Size, seen: Option<Size>) -> Error {
    let [rows, columns] = [size.rows(), size.columns()].map(|count| ["two", "three", "four", "five"][count - 2]);
    let other =
        seen.filter(|&seen| seen != size).map(|seen| format!("; or, if it is meant to be {seen}, give --size {seen}"));
    Error::input(message).help(format!(
"give {rows} rows of {columns}, and no other list of numbers; write 0 for an empty cell, and 2048 with no comma{}", other.unwrap_or_default()))
}

/// One row, or all where one mark parts the rows and another the cells: `2 4 0 0 / 0 16 8 0 / …`.
fn split_line(line: &str, size: Size) -> Vec<Row<'_>> {
    let split_at = |mark: char| {
        line.trim().trim_matches(mark).split(mark).map(str::trim).map(|row| split_row(row, size)).collect()
    };
    let is_board =
        |rows: &Vec<Row>| rows.len() >= size.rows().min(3) && rows.iter().all(|row| row.len() >= size.columns().min(3));
    ['/', '|', ';', ','].into_iter().map(split_at).find(is_board).unwrap_or_else(|| vec![split_row(line, size)])
}

fn split_row<'a>(row: &'a str, size: Size) -> Row<'a> {
    let words = |text: &'a str| text.split_whitespace().collect::<Row>();
    match ['|', ';', ',', '/', '\t'].into_iter().find(|&mark| row.contains(mark)) {
        // Tabs also indent and align.
        Some(mark) if mark != '\t' || words(row).len() != size.columns() => {
            row.split(mark).flat_map(|cell| if cell.trim().is_empty() { vec![cell] } else { words(cell) }).collect()
        }
        _ => words(row),
    }
}

fn is_rule(line: &str) -> bool {
    let is_drawn = |c: char| ('\u{2500}'..='\u{257F}').contains(&c) || "+=:".contains(c);
    line.chars().all(|c| is_drawn(c) || "-_| \t".contains(c)) && (line.contains(is_drawn) || line.contains("---"))
}

/// A row with a slip in it is no prose, so that the message can name the cell.
fn is_prose(row: &Row, size: Size) -> bool {
    let words = row.iter().copied().filter(is_word).count();
    let starts_as_title =
        is_word(&row[0]) && (words >= numbers(row) || row[0].matches(char::is_alphabetic).count() > 2);
    starts_as_title || words > 0 && ![size.columns(), size.cells()].contains(&row.len())
}

fn counts_up(cells: &Row, count: usize) -> bool {
    cells.len() >= count && [&"01234"[..count], &"12345"[..count]].contains(&cells.concat().trim())
}

fn numbers(row: &Row) -> usize {
    row.iter().filter(|cell| number(cell).is_some()).count()
}

/// Some drawings pad their cells with underscores.
fn number(cell: &str) -> Option<f64> {
    cell.trim_matches('_').parse().ok()
}

fn is_word(cell: &&str) -> bool {
    !is_blank(cell) && number(cell).is_none()
}

fn is_blank(cell: &str) -> bool {
    matches!(cell, "None" | "null") || cell.trim().chars().all(|c| ".-_·–—".contains(c))
}

fn read_cells(cells: &[&str], notation: Notation, size: Size) -> Result<Board> {
    if cells.len() != size.cells() {
        let square = Size::all().find(|other| other.cells() == cells.len() && other.rows() == other.columns());
        return Err(wrong_shape(format!("the board has {} cells", cells.len()), size, square));
    }
    let top = size.top_rank();
    let mut ranks = Cells::from_fn(size, |_, _| 0);
    for (index, cell) in cells.iter().enumerate() {
        ranks[index] = read_cell(cell, notation).filter(|&rank| rank <= top).ok_or_else(|| {
            let help = match notation {
                Notation::Exponents => format!("with --exponents a cell holds a whole number from 0 to {top}"),
                _ if read_cells(cells, Notation::Exponents, size).is_ok() => {
                    "if these are exponents, add --exponents".to_owned()
                }
                _ => format!("a cell holds 0 or a power of two from 2 to {}", tile_value(top)),
            };
            let (row, column) = (index / size.columns() + 1, index % size.columns() + 1);
            Error::input(format!("row {row}, column {column} holds `{cell:.20}`")).help(help)
        })?;
    }
    Ok(Board::from_cells(&ranks))
}

fn read_cell(cell: &str, notation: Notation) -> Option<Rank> {
    let number = if is_blank(cell) { 0.0 } else { number(cell)? };
    let number = (number >= 0.0 && number.fract() == 0.0).then_some(number as u64)?;
    match notation {
        Notation::Exponents => Rank::try_from(number).ok(),
        _ => tile_rank(number),
    }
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
            r#""{\"grid\": [2,4,0,0,0,16,8,0,0,0,128,2,4,32,512,2048]}""#,
            r#"{"grid": {"cells": [[2,0,0,4],[4,16,0,32],[0,8,128,512],[0,0,2,2048]]}}"#,
            "{'turn': 8, 'state': [[2, 4, 0, 0], [0, 16, 8, 0], [0, 0, 128, 2], [4, 32, 512, 2048]]}",
            "np.array([2, 4, 0, 0, 0, 16, 8, 0, 0, 0, 128, 2, 4, 32, 512, 2048]).reshape(4, 4)",
            "```json\n{\"grid\": {\"cells\": [[2,0,0,4],[4,16,0,32],[0,8,128,512],[0,0,2,2048]]}}\n```",
            "['2', '4', '', '']\n['', '16', '8', '']\n['', '', '128', '2']\n['4', '32', '512', '2048']",
            "[   2][   4][None][None]\n[.][16][8][.]\n[_][_][128][2]\n[4][32][512][2048]",
            "[2 4 0 0; 0 16 8 0; 0 0 128 2; 4 32 512 2048]",
            "[2] 4 0 0\n0 16 8 0\n0 0 128 2\n4 32 512 2048",
            "Row 1: 2 4 0 0\nRow 2: 0 16 8 0\nRow 3: 0 0 128 2\nRow 4: 4 32 512 2048",
            "2 4 0 0\n0 16 8 0\n0 0 128 2\n4 32 512 2048\nValues: 1.5 2 4 8",
            "2 4 0 0 0 16 8 0 0 0\n128 2 4 32 512 2048",
            ";;2;4;;\n;;;16;8;\n;;;;128;2\n;;4;32;512;2048",
            "   0   1    2     3\n0  2   4    0     0\n1  0  16    8     0\n2  0   0  128     2\n3  4  32  512  2048",
            ",0,1,2,3\n0,2,4,0,0\n1,0,16,8,0\n2,0,0,128,2\n3,4,32,512,2048",
            "In [2]: np.array([[2,4,0,0],[0,16,8,0],[0,0,128,2],[4,32,512,2048]])\nOut[2]:\narray([[2, 4, 0, 0],\n [0, 16, 8, 0],\n [0, 0, 128, 2],\n [4, 32, 512, 2048]])",
            "In [4]: b\nOut[4]:\narray([[2, 4, 0, 0],\n [0, 16, 8, 0],\n [0, 0, 128, 2],\n [4, 32, 512, 2048]])",
        ] {
            assert_eq!(
                parse(text, Notation::Tiles, Size::USUAL).map(Board::tiles).map_err(|error| error.to_string()),
                Ok(TILES.map(Vec::from).to_vec()),
                "{text}"
            );
        }
        assert_eq!(parse("1 2 0 0 0 4 3 0 0 0 7 1 2 5 9 11", Notation::Exponents, Size::USUAL).unwrap().tiles(), TILES);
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
            (
                "(array([[0, 2, 0, 0],\n [0, 0, 0, 0],\n [0, 0, 0, 0],\n [2, 0, 0, 0]], dtype=int32), \
                 {'score': 0, 'action_mask': array([1, 1, 1, 1], dtype=int8)})",
                "`2 0 0 0`, `1 1 1 1`",
            ),
            ("| 2 | 4 | 0 | 0 |\n| 0 | 16 | 8 |\n| 0 | 0 | 8 | 2 |\n| 4 | 8 | 2 | 4 |", "row 2 has 3 cells"),
            ("2048\n2 4 0 0\n0 16 8\n0 0 128 2\n4 32 512 2048", "row 2 has 3 cells"),
            (&"2 4 0 0\n".repeat(8), "8×4"),
            (&",2,4,8,\n".repeat(4), "not clear which empty cells"),
            (&"| 2 | 4 | 8 |\n".repeat(4), "not clear which empty cells"),
            (",,,\n2,4,,\n,16,8,\n,,128,2\n,,,", "not clear which empty cells"),
            (",,,\n2,4,,\n,16,x,\n,,128,2\n4,32,512,2048", "5×4"),
            (r#"{"grid":{"size":4,"cells":[[{"position":{"x":0,"y":0},"value":2},null,"#, "JSON is broken"),
            ("2 4 \u{fffd} \u{fffd}\n0 16 8 0\n0 0 128 2\n4 32 512 2048", "UTF-8"),
        ] {
            let error = parse(text, Notation::Tiles, Size::USUAL).unwrap_err().to_string();
            assert!(error.contains(message), "{text}: {error}");
        }
    }

    #[test]
    fn every_size_is_read_in_the_common_forms() {
        for size in Size::all() {
            let board = Board::from_cells(&Cells::from_fn(size, |row, column| ((2 * row + column) % 4) as Rank));
            let joined = |cells: &str, rows: &str| {
                let line = |row: &Vec<u32>| row.iter().map(u32::to_string).collect::<Vec<_>>().join(cells);
                board.tiles().iter().map(line).collect::<Vec<_>>().join(rows)
            };
            let marks = [(" ", "\n"), (" ", " / "), (",", "\r\n"), (",", ";"), ("\t", "\n"), (" ", " "), (",", ",")];
            for text in marks
                .map(|(cells, rows)| joined(cells, rows))
                .into_iter()
                .chain([board.to_string(), format!("{board:?}")])
            {
                assert_eq!(parse(&text, Notation::Tiles, size).ok(), Some(board), "{text}");
            }
            let turned = Size::new(size.columns(), size.rows()).unwrap();
            assert_eq!(parse(&joined(" ", "\n"), Notation::Tiles, turned).is_ok(), turned == size, "{size}");
        }
    }

    proptest! {
            #![proptest_config(ProptestConfig { cases: 2000, rng_seed: proptest::test_runner::RngSeed::Fixed(2048), failure_persistence: None, ..ProptestConfig::default() })]

            #[test]
            fn a_drawn_board_reads_back(ranks in prop::array::uniform16(prop_oneof![Just(0), 1..=engine::game::USUAL_MAX_RANK])) {
                let board = Board::from_ranks(ranks);
                prop_assert_eq!(parse(&format!("Move 3: left, score 8\n{board}"), Notation::Tiles, Size::USUAL).unwrap(), board);
            }

            #[test]
            fn empty_rows_and_columns_keep_their_places(ranks in prop::array::uniform16(prop_oneof![4 => Just(0), 1 => 1..=engine::game::USUAL_MAX_RANK])) {
                let board = Board::from_ranks(ranks);
                for (top, start, mark, end, empty) in [
                    ("", "", ",", "", ""),
                    ("", "", "\t", "", ""),
                    ("Turn 3 - 12\n", "", " ", "", "."),
                    ("Board;;;\n", "", ";", "", ""),
                    (",0,1,2,3\n", "", ",", ",", "0"),
                    ("", "|", "|", "", "  "),
                    ("", "", "|", "|", "  "),
                    ("", "  |", "|", "|", ""),
                    ("| | | | |\n|---|---|---|---|\n", "| ", " | ", " |", ""),
                ] {
                    let cell = |tile: u32| if tile == 0 { empty.to_owned() } else { tile.to_string() };
                    let line = |row: Vec<u32>| row.into_iter().map(cell).collect::<Vec<_>>().join(mark);
    let rows: Vec<_> = board.tiles().into_iter().map(|row| format!("{start}{}{end}\n", line(row))).collect();
                    let text = format!("{top}{}", rows.concat());
                    prop_assert_eq!(parse(&text, Notation::Tiles, Size::USUAL).ok(), Some(board), "{}", text);
                }
            }

            #[test]
            fn what_is_not_a_board_is_refused_with_help(text in "[0-9a.,;|/()\\[\\]{}:\"'\t\n é│+-]{0,14}") {
                prop_assert!(parse(&text, Notation::Tiles, Size::USUAL).unwrap_err().advice().is_some());
            }
        }
}
