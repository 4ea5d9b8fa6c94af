//! How to evaluate boards of nibbles: first sums of tables, and then steps of arithmetic on registers.
//!
//! The *constants* are the values that follow from a candidate's inputs alone. They are the parameters of all formulas.

use std::sync::Arc;

use super::formula::Formulas;
use super::mixture::Mixture;
use super::window::Window;
use super::window_table::{Features, WindowTable};
use crate::graph::{Binary, Unary};

/// The place of one value for each of the boards that are being evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Register(pub u32);

impl Register {
    /// It always holds 0.
    pub const ZERO: Self = Self(0);
}

pub struct Plan {
    pub mixture: Mixture,
    /// Their parameters are the inputs.
    pub constants: Formulas,
    /// The registers that hold the same value for all boards, and those values.
    pub fixed_registers: Vec<Register>,
    pub fixed_values: Formulas,

    pub tables: Vec<Table>,
    pub window_sums: Vec<WindowSum<usize>>,
    pub has_squares: bool,
    /// Set if the result is only the one sum of windows, over all rows and columns, and then `max_in_corner`. No board
    /// then has a fault. This is the input that weighs `max_in_corner`.
    pub corner_after_lines: Option<u32>,
    /// Whether the result includes the built-in terms. If not, a candidate adds them itself.
    pub has_built_in_terms: bool,
    /// Where each sum over the cells goes.
    pub cell_sums: Vec<Register>,
    /// For each of those sums, 16 formulas of cell 0: what each cell adds to it.
    pub cell_formulas: Formulas,
    pub lookups: Vec<Lookup>,
    /// Conditions for faults that the plan leaves out. It serves only candidates for which they never hold.
    pub ruled_out: Vec<Lookup>,

    pub steps: Vec<Step>,
    /// The factors that [`Operation::Products`] refers to.
    pub products: Vec<[Register; 2]>,
    pub registers: usize,
    pub result: Register,
}

pub enum Table {
    /// It needs no parameter, so all candidates fill and read the same entries.
    Shared(WindowTable),
    OfCandidate(Arc<Formulas>),
    /// The candidate's own sum of shared features, each times its weight.
    Folded {
        features: Arc<Features>,
        weights: Formulas,
        /// Set if the built-in terms are added: whether the window is an inner line.
        built_in: Option<bool>,
    },
}

/// A sum of one entry for each of some windows.
pub struct WindowSum<T> {
    pub windows: Vec<(Window, T)>,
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

#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub operation: Operation,
    /// Those that the operation does not need are [`Register::ZERO`].
    pub operands: [Register; 4],
    pub to: Register,
}

#[derive(Clone, Copy, Debug)]
pub enum Operation {
    /// The tile in a cell.
    Tile(u8),
    /// The highest rank in the nibbles that this mask has set.
    TopRank(u64),
    /// The operand's entry in one of [`Plan::lookups`].
    Lookup(u32),
    Add,
    Sub,
    Mul,
    Div,
    Min,
    Max,
    /// `abs(a - b)`.
    Distance,
    /// These compare two operands, and give the third where that holds, and else the fourth.
    IfLess,
    IfAtMost,
    IfEqual,
    /// The operand, plus this range of [`Plan::products`] in their order.
    Products(u32, u32),
    /// Any other operation, which is done one board at a time.
    Unary(Unary),
    Binary(Binary),
}
