//! Which cells a network looks at, and at which large tiles it changes tables.

use std::fmt;

use base::error::{Error, Result};

pub const MAX_TUPLES: usize = 16;
const CELLS_A_TUPLE: std::ops::RangeInclusive<usize> = 3..=7;

/// Stages are told apart by the tiles from this one up to 16384. A network sees no larger one.
const SMALLEST_STAGE_TILE: u32 = 2048;

/// The networks of the papers, by the number of their tuples and of the cells in each.
const NAMED: [(&str, &str); 5] = [
    ("5x4", "0123 4567 0145 1256 569a"),
    ("4x5", "01234 45678 01245 45689"),
    ("4x6", "012345 456789 012456 45689a"),
    ("6x6", "012456 456789 012345 234569 01259a 345678"),
    ("8x6", "012456 456789 012345 234569 01259a 345678 134567 01489a"),
];

/// Different cells, which count from 0 at the top left, row by row. Each is written as a hex digit.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tuple(Vec<u8>);

impl Tuple {
    pub fn new(cells: Vec<u8>) -> Result<Self> {
        let help = "a tuple has 3 to 7 different cells, from 0 at the top left to 15 (or f), row by row";
        let is_repeated = |place: &usize| cells[..*place].contains(&cells[*place]);
        let problem = if !CELLS_A_TUPLE.contains(&cells.len()) {
            format!("a tuple cannot have {}", base::units::counted(cells.len() as u64, "cell"))
        } else if let Some(cell) = cells.iter().find(|&&cell| cell > 15) {
            format!("there is no cell {cell}")
        } else if let Some(place) = (0..cells.len()).find(is_repeated) {
            format!("the cell {} is in this tuple twice", cells[place])
        } else {
            return Ok(Self(cells));
        };
        Err(Error::input(problem).help(help))
    }

    pub fn parse(digits: &str) -> Result<Self> {
        let cells: Option<Vec<u8>> = digits.chars().map(|digit| digit.to_digit(16).map(|cell| cell as u8)).collect();
        let error = || {
            let names = NAMED.map(|(name, _)| name).join(", ");
            Error::input(format!("`{digits}` is neither a known network nor a tuple"))
                .help(format!("use one of {names}; or write each tuple's cells as hex digits, as in \"0123 4567\""))
        };
        Self::new(cells.ok_or_else(error)?)
    }

    /// A known name, or tuples with spaces or commas between them.
    pub fn parse_all(text: &str) -> Result<Vec<Self>> {
        let name = text.trim().to_lowercase().replace('×', "x");
        let text = NAMED.iter().find(|(known, _)| *known == name).map_or(text, |(_, tuples)| tuples);
        text.split([' ', ',']).filter(|digits| !digits.is_empty()).map(Self::parse).collect()
    }

    /// What [`Tuple::parse_all`] reads back: a name, if they have one.
    pub fn text_of_all(tuples: &[Self]) -> String {
        let text = tuples.iter().map(Self::to_string).collect::<Vec<_>>().join(" ");
        NAMED.iter().find(|(_, tuples)| *tuples == text).map_or(text.clone(), |(name, _)| (*name).to_owned())
    }

    pub fn cells(&self) -> &[u8] {
        &self.0
    }

    /// The size of its table: one entry for every way to fill its cells.
    pub fn entries(&self) -> usize {
        1 << (4 * self.0.len())
    }
}

impl fmt::Display for Tuple {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|cell| write!(f, "{cell:x}"))
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Shape {
    tuples: Vec<Tuple>,
    /// For each stage but the first, rising: what the board's different large tiles add up to from there on.
    stages: Vec<u32>,
}

impl Shape {
    pub fn new(tuples: Vec<Tuple>, stages: Vec<u32>) -> Result<Self> {
        Self::check_tuples(&tuples)?;
        Self::check_stages(&stages)?;
        let shape = Self { tuples, stages };
        if shape.entries() > u32::MAX as usize {
            let error = Error::input("this network has more than 2³² weights, which is the limit");
            return Err(error.help("use fewer tuples of 7 cells, or fewer stages"));
        }
        Ok(shape)
    }

    pub fn check_tuples(tuples: &[Tuple]) -> Result<()> {
        if (1..=MAX_TUPLES).contains(&tuples.len()) {
            return Ok(());
        }
        Err(Error::input(format!("a network cannot have {} tuples", tuples.len()))
            .help(format!("give it from 1 to {MAX_TUPLES}")))
    }

    pub fn check_stages(stages: &[u32]) -> Result<()> {
        let is_possible = |sum: &u32| sum.is_multiple_of(SMALLEST_STAGE_TILE) && (1..32768).contains(sum);
        if stages.iter().all(is_possible) && stages.is_sorted_by(|earlier, later| earlier < later) {
            return Ok(());
        }
        Err(Error::input("the stages must rise, and each be a multiple of 2048 below 32768")
            .help("[16384, 24576] begins a stage with the 16384 tile, and another once an 8192 has joined it"))
    }

    pub fn tuples(&self) -> &[Tuple] {
        &self.tuples
    }

    pub fn stages(&self) -> &[u32] {
        &self.stages
    }

    pub fn stage_count(&self) -> usize {
        self.stages.len() + 1
    }

    /// This shape, with only its first stages.
    pub fn up_to(&self, stage_count: usize) -> Self {
        Self { tuples: self.tuples.clone(), stages: self.stages[..stage_count - 1].to_vec() }
    }

    pub fn entries_a_stage(&self) -> usize {
        self.tuples.iter().map(Tuple::entries).sum()
    }

    pub fn entries(&self) -> usize {
        self.entries_a_stage() * self.stage_count()
    }

    /// By [`large_tiles`]: the stage.
    pub(super) fn stage_table(&self) -> [usize; 16] {
        let has_begun = |tiles: usize, sum: u32| tiles as u32 * SMALLEST_STAGE_TILE >= sum;
        std::array::from_fn(|tiles| self.stages.iter().filter(|&&sum| has_begun(tiles, sum)).count())
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", Tuple::text_of_all(&self.tuples))?;
        if self.stages.is_empty() { Ok(()) } else { write!(f, " in {} stages", self.stage_count()) }
    }
}

/// Which of 2048, 4096, 8192 and 16384 are on a board of nibbles: one bit each, from the lowest.
#[inline(always)]
pub(super) fn large_tiles(board: u64) -> usize {
    let has = |rank: u64| usize::from(super::has_rank(board, rank));
    has(11) | has(12) << 1 | has(13) << 2 | has(14) << 3
}
