//! How to evaluate boards of nibbles: first sums of tables, and then steps of arithmetic on registers.
//!
//! The *constants* are the values that follow from a candidate's inputs alone. They are the parameters of all formulas.

use std::ops::Range;
use std::sync::Arc;

use super::formula::Formulas;
use super::line_table::LineTable;
use super::mixture::Mixture;
use crate::graph::{Binary, Unary};

/// The place of one value for each of the boards that are being evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Register(pub u32);

pub struct Plan {
    pub mixture: Mixture,
    /// Their parameters are the inputs.
    pub constants: Formulas,
    /// The registers that hold the same value for all boards, and those values.
    pub fixed_registers: Vec<Register>,
    pub fixed_values: Formulas,

    pub tables: Vec<Table>,
    pub line_sums: Vec<LineSum<usize>>,
    /// Where each sum over the cells goes.
    pub cell_sums: Vec<Register>,
    /// For each of those sums, 16 formulas of cell 0: what each cell adds to it.
    pub cell_formulas: Formulas,
    pub lookups: Vec<Lookup>,

    pub steps: Vec<Step>,
    /// The factors that [`Operation::Products`] refers to.
    pub products: Vec<[Register; 2]>,
    pub registers: usize,
    pub result: Register,
}

pub enum Table {
    /// It needs no parameter, so all candidates fill and read the same entries.
    Shared(LineTable),
    OfCandidate(Arc<Formulas>),
}

/// A sum of one entry for each of some lines.
pub struct LineSum<T> {
    /// The number of a line, and its table.
    pub lines: Vec<(usize, T)>,
    pub output: Output,
}

#[derive(Clone)]
pub enum Output {
    Whole(Register),
    /// The entries are whole numbers below 2⁵², in whose bits several sums are made at once.
    Fields(Vec<Field>),
}

/// The bits of a sum that fields can use.
pub const FIELD_BITS: u32 = 52;

#[derive(Clone, Copy)]
pub struct Field {
    pub shift: u32,
    pub mask: u64,
    /// What the field stands for when its bits are all 0.
    pub low: f64,
    pub to: Register,
}

/// A function of a key, of which each candidate makes a table.
pub struct Lookup {
    /// One formula.
    pub formula: Formulas,
    /// Each value of the key's register, and the argument that it stands for.
    pub keys: Vec<(i64, f64)>,
}

impl Lookup {
    /// The first constant is only a place for a lookup's argument.
    pub const ARGUMENT: u32 = 0;
}

#[derive(Clone, Debug)]
pub struct Step {
    pub operation: Operation,
    pub to: Register,
}

#[derive(Clone, Debug)]
pub enum Operation {
    /// The tile in a cell.
    Tile(u8),
    /// The highest rank in the nibbles that this mask has set.
    TopRank(u64),
    /// The entry for a key in one of [`Plan::lookups`].
    Lookup(Register, u32),
    Unary(Unary, Register),
    Binary(Binary, Register, Register),
    Select(Register, Register, Register),
    /// A register, plus some of [`Plan::products`] in their order.
    Products(Register, Range<u32>),
}

impl Operation {
    pub fn operands_mut<'a>(&'a mut self, products: &'a mut [[Register; 2]]) -> Vec<&'a mut Register> {
        match self {
            Self::Tile(_) | Self::TopRank(_) => Vec::new(),
            Self::Lookup(a, _) | Self::Unary(_, a) => vec![a],
            Self::Binary(_, a, b) => vec![a, b],
            Self::Select(condition, a, b) => vec![condition, a, b],
            Self::Products(first, range) => {
                let factors = products[range.start as usize..range.end as usize].as_flattened_mut();
                factors.iter_mut().chain([first]).collect()
            }
        }
    }
}
