//! A table of text, for a terminal or a page.

use std::fmt;

use maud::{Markup, html};

/// The first `names` columns are text, and align left; the rest are figures.
pub struct Table {
    pub head: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub names: usize,
}

impl Table {
    pub fn new<T: ToString>(head: impl IntoIterator<Item = T>) -> Self {
        Self { head: head.into_iter().map(|title| title.to_string()).collect(), rows: Vec::new(), names: 1 }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().collect());
    }

    /// On a phone, only the columns with these numbers stay side by side. A row's other cells go under them, each
    /// with its title, so that nothing is off the screen.
    pub fn folding_html(&self, main_columns: &[usize]) -> Markup {
        let is_folded = |column: usize| !main_columns.contains(&column);
        html! {
            div.scroll { table.folding {
                thead { tr { @for (column, title) in self.head.iter().enumerate() {
                    th.name[column < self.names].folded[is_folded(column)] { (title) }
                } } }
                tbody { @for row in &self.rows { tr { @for (column, (title, cell)) in self.head.iter().zip(row).enumerate() {
                    td.name[column < self.names].folded[is_folded(column)] data-title=[is_folded(column).then_some(title)] { (cell) }
                } } } }
            } }
        }
    }

    pub fn html(&self) -> Markup {
        html! {
            div.scroll { table {
                thead { tr { @for (column, title) in self.head.iter().enumerate() { th.name[column < self.names] { (title) } } } }
                tbody { @for row in &self.rows { tr { @for (column, cell) in row.iter().enumerate() { td.name[column < self.names] { (cell) } } } } }
            } }
        }
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all = || std::iter::once(&self.head).chain(&self.rows);
        let width =
            |column: usize| all().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..self.head.len()).map(width).collect();
        let line = |row: &Vec<String>| {
            let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
                if column < self.names { format!("{cell:<width$}") } else { format!("{cell:>width$}") }
            });
            cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
        };
        f.write_str(&all().map(line).collect::<Vec<_>>().join("\n"))
    }
}

/// A user's text as a CSV cell. A spreadsheet would run one that begins like a formula, unless a quote stands first.
pub fn csv_text(text: &str) -> String {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{text}") } else { text.to_owned() }
}

/// Whether a CSV file begins with this head, or with all but its last column. With a column of the user's, it is theirs.
pub fn has_only_columns(text: &str, head: &str) -> bool {
    text.split_once('\n')
        .is_some_and(|(first, _)| first == head || head.rsplit_once(',').is_some_and(|(most, _)| first == most))
}
