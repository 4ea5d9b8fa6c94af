//! The rules of a game: the size of its board, and the odds of its new tiles.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::tile::Rank;
use crate::units;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    pub size: Size,
    #[serde(rename = "fours")]
    pub odds: Odds,
}

/// What the user has said of the rules.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct NamedRules {
    pub size: Option<Size>,
    pub odds: Option<Odds>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Size {
    rows: u8,
    columns: u8,
}

/// Of so many new tiles, so many are 4s. Whole numbers keep a search's averages exact.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "f64", try_from = "f64")]
pub struct Odds {
    twos: u16,
    fours: u16,
}

impl Rules {
    pub const USUAL: Self = Self { size: Size::USUAL, odds: Odds::USUAL };

    pub fn is_usual(&self) -> bool {
        *self == Self::USUAL
    }

    /// The flags that give these rules in place of the usual ones.
    pub fn named(self) -> NamedRules {
        NamedRules {
            size: Some(self.size).filter(|size| !size.is_usual()),
            odds: Some(self.odds).filter(|&odds| odds != Odds::USUAL),
        }
    }

    /// For a file's name: `3x3`, `fours-0.5` or `3x3-fours-0.5`.
    pub fn tag(self) -> String {
        let NamedRules { size, odds } = self.named();
        let parts = size.map(|size| size.to_string()).into_iter().chain(odds.map(|odds| format!("fours-{odds}")));
        parts.collect::<Vec<_>>().join("-")
    }

    /// For the end of a phrase: ` on 3x3`. Nothing for the usual rules.
    pub fn suffix(self) -> String {
        if self.is_usual() { String::new() } else { format!(" on {self}") }
    }

    /// Refuses all other rules for `what`, such as "a hand-in".
    pub fn must_be_usual(self, what: &str) -> Result<()> {
        self.size.must_be_usual(what)?;
        let error =
            || Error::input(format!("{what} keeps to fours = {}, and these rules have {}", Odds::USUAL, self.odds));
        if self.is_usual() { Ok(()) } else { Err(error().help("leave out --fours, or give --fours 0.1")) }
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.size.fmt(f)?;
        self.named().odds.map_or(Ok(()), |odds| write!(f, " with fours = {odds}"))
    }
}

impl NamedRules {
    /// From the text of `size` and `fours`.
    pub fn parse(size: Option<&str>, fours: Option<&str>) -> Result<Self> {
        Ok(Self { size: size.map(str::parse).transpose()?, odds: fours.map(str::parse).transpose()? })
    }

    /// `rules` stand where nothing was said.
    pub fn over(self, rules: Rules) -> Rules {
        Rules { size: self.size.unwrap_or(rules.size), odds: self.odds.unwrap_or(rules.odds) }
    }

    pub fn or(self, others: Self) -> Self {
        Self { size: self.size.or(others.size), odds: self.odds.or(others.odds) }
    }

    /// As flags of a command, each after a space.
    pub fn flags(self) -> String {
        let size = self.size.map(|size| format!(" --size {size}"));
        size.into_iter().chain(self.odds.map(|odds| format!(" --fours {odds}"))).collect()
    }
}

impl From<Rules> for NamedRules {
    fn from(rules: Rules) -> Self {
        Self { size: Some(rules.size), odds: Some(rules.odds) }
    }
}

impl Size {
    pub const USUAL: Self = Self { rows: 4, columns: 4 };
    pub const LONGEST_LINE: usize = 5;
    pub const MOST_CELLS: usize = Self::LONGEST_LINE * Self::LONGEST_LINE;

    #[inline]
    pub fn new(rows: usize, columns: usize) -> Option<Self> {
        let fits = |length| (2..=Self::LONGEST_LINE).contains(&length);
        (fits(rows) && fits(columns)).then_some(Self { rows: rows as u8, columns: columns as u8 })
    }

    pub fn all() -> impl Iterator<Item = Self> {
        let lengths = || 0..=Self::LONGEST_LINE;
        lengths().flat_map(move |rows| lengths().filter_map(move |columns| Self::new(rows, columns)))
    }

    #[inline]
    pub fn rows(self) -> usize {
        self.rows.into()
    }

    #[inline]
    pub fn columns(self) -> usize {
        self.columns.into()
    }

    #[inline]
    pub fn cells(self) -> usize {
        self.rows() * self.columns()
    }

    #[inline]
    pub fn is_usual(&self) -> bool {
        *self == Self::USUAL
    }

    /// The largest tile that a game can build. That takes every cell, and a 4 at the end.
    pub fn top_rank(self) -> Rank {
        self.cells() as Rank + 1
    }

    /// Refuses all other sizes for `what`, such as "a network".
    pub fn must_be_usual(self, what: &str) -> Result<()> {
        let error = || Error::input(format!("{what} keeps to {}, and this board is {self}", Self::USUAL));
        let help = "leave out --size, or give --size 4x4; built-in terms and heuristics in Python play any size";
        if self.is_usual() { Ok(()) } else { Err(error().help(help)) }
    }
}

impl Default for Size {
    fn default() -> Self {
        Self::USUAL
    }
}

/// `3x4`, `3 × 4`, or `3` for a square.
impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (rows, columns) = text.split_once(['x', 'X', '×', '*']).unwrap_or((text, text));
        let size = || Self::new(rows.trim().parse().ok()?, columns.trim().parse().ok()?);
        size().ok_or_else(|| {
            Error::input(format!("`size` cannot be `{text}`"))
                .help("give the rows and the columns, each from 2 to 5, as in 3x3 or 2x4")
        })
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.columns)
    }
}

impl From<Size> for String {
    fn from(size: Size) -> Self {
        size.to_string()
    }
}

impl TryFrom<String> for Size {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl Odds {
    pub const USUAL: Self = Self { twos: 9, fours: 1 };
    /// A chance is a whole number of so many parts.
    const FINEST: u16 = 1000;

    /// How often a tile of this rank comes, of [`Odds::all`].
    #[inline(always)]
    pub fn of(self, rank: Rank) -> u32 {
        u32::from(if rank == 1 { self.twos } else { self.fours })
    }

    #[inline(always)]
    pub fn all(self) -> u32 {
        self.of(1) + self.of(2)
    }

    #[inline]
    pub fn chance_of(self, rank: Rank) -> f64 {
        f64::from(self.of(rank)) / f64::from(self.all())
    }

    /// The rank of every new tile, if they are all alike.
    #[inline(always)]
    pub fn only_rank(self) -> Option<Rank> {
        (self.all() == 1).then_some(1 + Rank::from(self.twos == 0))
    }
}

impl Default for Odds {
    fn default() -> Self {
        Self::USUAL
    }
}

/// From the chance of a 4.
impl TryFrom<f64> for Odds {
    type Error = Error;

    fn try_from(chance: f64) -> Result<Self> {
        let error = || Error::input(format!("`fours` cannot be {chance}"));
        if !(0.0..=1.0).contains(&chance) {
            return Err(error().help("give the chance that a new tile is a 4, from 0 to 1, as in 0.5 or 50%"));
        }
        let is_whole = |parts: f64| (parts - parts.round()).abs() < 1e-9;
        let all = (1..=Self::FINEST).find(|&all| Self::FINEST % all == 0 && is_whole(chance * f64::from(all)));
        let all = all.ok_or_else(|| error().help(format!("round it to three decimals: {chance:.3}")))?;
        let fours = (chance * f64::from(all)).round() as u16;
        Ok(Self { twos: all - fours, fours })
    }
}

impl From<Odds> for f64 {
    fn from(odds: Odds) -> Self {
        odds.chance_of(2)
    }
}

/// `0.5` or `50%`.
impl FromStr for Odds {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (number, whole) = text.trim().strip_suffix('%').map_or((text, 1.0), |percent| (percent, 100.0));
        Self::try_from(units::number("fours", number)? / whole)
    }
}

impl fmt::Display for Odds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.chance_of(2).fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_and_odds_are_read_as_people_type_them() {
        for text in ["3x3", "3X3", " 3 × 3 ", "3*3", "3"] {
            assert_eq!(text.parse().ok(), Size::new(3, 3), "{text}");
        }
        assert!(["1x4", "6x6", "3x", "3x3x3", "", "-3"].iter().all(|text| text.parse::<Size>().is_err()));
        assert_eq!(["0.1", "10%", "0.10", "1e-1"].map(|text| text.parse().ok()), [Some(Odds::USUAL); 4]);
        assert!(["1.5", "-0.1", "50", "0.3333", "nan", "0,5"].iter().all(|text| text.parse::<Odds>().is_err()));
    }

    #[test]
    fn every_chance_is_written_as_it_was_read() {
        for chance in (0..=1000).map(|thousandths| f64::from(thousandths) / 1000.0) {
            let odds = Odds::try_from(chance).unwrap();
            assert_eq!(odds.to_string(), chance.to_string());
            assert_eq!(odds.only_rank().is_some(), chance.fract() == 0.0);
        }
    }
}
