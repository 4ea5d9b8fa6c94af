//! Runs a plan on many boards at once, so that choosing the next step costs little for each.
//!
//! Each board has a lane. No lane sees another, so a board's value never depends on its company.

use std::cell::{Cell, RefCell};

use super::candidate::Tables;
use super::cell_sums::{self, ByteTables, Bytes, CellSums};
use super::plan::{Field, Operation, Output, Plan, Register, Step, WindowSum};
use super::quad::{Four, Instructions, Quad, by_lane};
use super::window::Slots;
use super::window_table::WindowTable;

/// A run takes up to this many times four boards.
pub const MOST_QUADS: usize = 8;

/// Added to a whole number from 0 to 2⁵², it leaves that number in the last bits of the `f64`.
const TWO_TO_52: f64 = (1u64 << 52) as f64;

/// What one register holds. A step may write to a register that it reads.
type Lanes = [Cell<Four>; MOST_QUADS];

/// A thread's registers, with the fixed values of the candidate that it ran last.
#[derive(Default)]
struct Scratch {
    serial_number: u64,
    registers: Vec<Lanes>,
    slots: [Slots; MOST_QUADS],
    bytes: [Bytes; MOST_QUADS],
}

thread_local! {
    static SCRATCH: RefCell<Box<Scratch>> = RefCell::default();
}

impl Scratch {
    #[cold]
    #[inline(never)]
    fn load(&mut self, plan: &Plan, tables: &Tables) {
        self.serial_number = tables.serial_number;
        self.registers.resize(plan.registers, Lanes::default());
        for (register, &value) in plan.fixed_registers.iter().zip(&tables.fixed_values) {
            self.registers[register.0 as usize].fill(Cell::new(Four([value; 4])));
        }
    }
}

/// Evaluates up to [`MOST_QUADS`] times four boards, and says whether all values lie within `±limit`.
#[inline(always)]
pub fn run<I: Instructions>(
    cpu: I,
    plan: &Plan,
    tables: &Tables,
    boards: &[[u64; 4]],
    values: &mut [[f64; 4]],
    limit: f64,
) -> bool {
    SCRATCH.with_borrow_mut(
        #[inline(always)]
        |scratch| {
            cpu.enter(
                #[inline(always)]
                move || {
                    assert!((1..=MOST_QUADS).contains(&boards.len()));
                    if scratch.serial_number != tables.serial_number {
                        scratch.load(plan, tables);
                    }
                    let run = Run { cpu, plan, tables, registers: &scratch.registers, boards };
                    run.cell_sums(&mut scratch.bytes);
                    run.window_sums(&mut scratch.slots);
                    for step in &plan.steps {
                        run.step(step);
                    }
                    run.result(values, limit)
                },
            )
        },
    )
}

/// Its methods use no closures for arithmetic, as a closure would not be compiled for the instructions of `I`.
struct Run<'a, I> {
    cpu: I,
    plan: &'a Plan,
    tables: &'a Tables,
    registers: &'a [Lanes],
    boards: &'a [[u64; 4]],
}

impl<I: Instructions> Run<'_, I> {
    #[inline(always)]
    fn register(&self, register: Register) -> &Lanes {
        &self.registers[register.0 as usize]
    }

    #[inline(always)]
    fn read(&self, register: Register, quad: usize) -> I::Quad {
        self.cpu.quad(self.register(register)[quad].get().0)
    }

    #[inline(always)]
    fn write(&self, register: Register, quad: usize, value: I::Quad) {
        self.register(register)[quad].set(Four(value.lanes()));
    }

    /// The bits of four boards.
    #[inline(always)]
    fn nibbles(&self, quad: usize) -> I::Quad {
        self.cpu.quad(by_lane(|lane| f64::from_bits(self.boards[quad][lane])))
    }

    #[inline(always)]
    fn abs(&self, value: I::Quad) -> I::Quad {
        value.and(self.cpu.splat_bits(u64::MAX >> 1))
    }

    /// `low` plus the whole number that these bits are.
    #[inline(always)]
    fn whole(&self, bits: I::Quad, low: f64) -> I::Quad {
        bits.or(self.cpu.splat(TWO_TO_52)).sub(self.cpu.splat(TWO_TO_52 - low))
    }

    #[inline(always)]
    fn cell_sums(&self, bytes: &mut [Bytes; MOST_QUADS]) {
        if self.tables.cell_sums.is_empty() {
            return;
        }
        let bytes = &mut bytes[..self.boards.len()];
        for (bytes, boards) in bytes.iter_mut().zip(self.boards) {
            *bytes = by_lane(|lane| boards[lane].to_le_bytes());
        }
        for CellSums { tables, registers } in &self.tables.cell_sums {
            for (quad, bytes) in bytes.iter().enumerate() {
                match tables {
                    ByteTables::One(tables) => {
                        self.write(registers[0], quad, cell_sums::one(self.cpu, tables, &self.boards[quad]))
                    }
                    ByteTables::Four(tables) => {
                        self.write_all(registers, quad, &cell_sums::four(self.cpu, tables, bytes))
                    }
                    ByteTables::Eight(tables) => {
                        self.write_all(registers, quad, cell_sums::eight(self.cpu, tables, bytes).as_flattened())
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn write_all(&self, registers: &[Register], quad: usize, values: &[I::Quad]) {
        for (&value, &register) in values.iter().zip(registers) {
            self.write(register, quad, value);
        }
    }

    #[inline(always)]
    fn window_sums(&self, slots: &mut [Slots; MOST_QUADS]) {
        if self.tables.window_sums.is_empty() {
            return;
        }
        let slots = &mut slots[..self.boards.len()];
        for (quad, slots) in slots.iter_mut().enumerate() {
            slots.find(self.cpu, self.nibbles(quad), self.plan.has_squares);
        }
        for sum in &self.tables.window_sums {
            for (quad, slots) in slots.iter().enumerate() {
                let mut total = self.total(sum, slots);
                if !total.is_equal(total).all() {
                    fill(sum, slots);
                    total = self.total(sum, slots);
                }
                self.hand_out(total, &sum.output, quad);
            }
        }
    }

    #[inline(always)]
    fn total(&self, sum: &WindowSum<WindowTable>, slots: &Slots) -> I::Quad {
        let mut total = self.cpu.splat(0.0);
        for (window, table) in &sum.windows {
            total = total.add(self.cpu.gather(&table.entries, slots.of(*window)));
        }
        total
    }

    #[inline(always)]
    fn hand_out(&self, total: I::Quad, output: &Output, quad: usize) {
        match output {
            Output::Whole(register) => self.write(*register, quad, total),
            Output::Fields(fields) => {
                let bits = total.add(self.cpu.splat(TWO_TO_52));
                for &Field { shift, mask, low, to } in fields {
                    self.write(to, quad, self.whole(bits.shr(shift).and(self.cpu.splat_bits(mask)), low));
                }
            }
        }
    }

    #[inline(always)]
    fn step(&self, step: &Step) {
        let to = self.register(step.to);
        // Sets each quad of `to`. The names after the bar stand for that quad of the step's operands.
        macro_rules! each {
            ($quad:ident | $($operand:ident),* => $value:expr) => {{
                let [$($operand,)* ..] = step.operands;
                $(let $operand = self.register($operand);)*
                for ($quad, to) in to[..self.boards.len()].iter().enumerate() {
                    $(let $operand = self.cpu.quad($operand[$quad].get().0);)*
                    to.set(Four($value.lanes()));
                }
            }};
        }
        match step.operation {
            Operation::Tile(cell) => each!(quad | => self.tile(self.nibbles(quad).shr(4 * u32::from(cell)))),
            Operation::TopRank(mask) => {
                each!(quad | => self.top_rank(self.nibbles(quad).and(self.cpu.splat_bits(mask))))
            }
            Operation::Lookup(lookup) => each!(quad | key => self.look_up(key, lookup)),
            Operation::Add => each!(quad | a, b => a.add(b)),
            Operation::Sub => each!(quad | a, b => a.sub(b)),
            Operation::Mul => each!(quad | a, b => a.mul(b)),
            Operation::Div => each!(quad | a, b => a.div(b)),
            Operation::Min => each!(quad | a, b => a.min(b)),
            Operation::Max => each!(quad | a, b => a.max(b)),
            Operation::Distance => each!(quad | a, b => self.abs(a.sub(b))),
            Operation::IfLess => each!(quad | a, b, then, otherwise => a.is_less(b).select(then, otherwise)),
            Operation::IfAtMost => each!(quad | a, b, then, otherwise => a.is_at_most(b).select(then, otherwise)),
            Operation::IfEqual => each!(quad | a, b, then, otherwise => a.is_equal(b).select(then, otherwise)),
            Operation::Products(start, end) => {
                let products = &self.plan.products[start as usize..end as usize];
                each!(quad | first => self.add_products(first, products, quad))
            }
            Operation::Unary(_) | Operation::Binary(_) => one_by_one(
                step.operation,
                self.register(step.operands[0]),
                self.register(step.operands[1]),
                &to[..self.boards.len()],
            ),
        }
    }

    /// The tile of the lowest nibble.
    #[inline(always)]
    fn tile(&self, nibbles: I::Quad) -> I::Quad {
        let two = self.cpu.splat(2.0);
        let doubled = nibbles.and(self.cpu.splat_bits(15)).shl(52).or(two);
        doubled.mul(self.cpu.splat(0.5)).and(two.is_less(doubled))
    }

    #[inline(always)]
    fn top_rank(&self, nibbles: I::Quad) -> I::Quad {
        let low_nibbles = self.cpu.splat_bits(0x0F0F_0F0F_0F0F_0F0F);
        let mut ranks = nibbles.and(low_nibbles).max_of_bytes(nibbles.shr(4).and(low_nibbles));
        for half in [32, 16, 8] {
            ranks = ranks.max_of_bytes(ranks.shr(half));
        }
        self.whole(ranks.and(self.cpu.splat_bits(15)), 0.0)
    }

    #[inline(always)]
    fn look_up(&self, keys: I::Quad, lookup: u32) -> I::Quad {
        let table = &self.tables.lookups[lookup as usize];
        // Half as much again keeps the last bits right for a negative key too.
        let keys = keys.add(self.cpu.splat(1.5 * TWO_TO_52)).lanes();
        self.cpu.quad(by_lane(|lane| table[usize::from(keys[lane].to_bits() as u8)]))
    }

    #[inline(always)]
    fn add_products(&self, mut total: I::Quad, products: &[[Register; 2]], quad: usize) -> I::Quad {
        for &[a, b] in products {
            total = total.add(self.read(a, quad).mul(self.read(b, quad)));
        }
        total
    }

    #[inline(always)]
    fn result(&self, values: &mut [[f64; 4]], limit: f64) -> bool {
        let mut are_within = self.cpu.splat_bits(u64::MAX);
        for (quad, values) in values[..self.boards.len()].iter_mut().enumerate() {
            let result = self.read(self.plan.result, quad);
            are_within = are_within.and(self.abs(result).is_at_most(self.cpu.splat(limit)));
            *values = result.lanes();
        }
        are_within.all()
    }
}

#[cold]
#[inline(never)]
fn fill(sum: &WindowSum<WindowTable>, slots: &Slots) {
    for (window, table) in &sum.windows {
        slots.of(*window).into_iter().for_each(|slot| table.fill(slot));
    }
}

/// For the operations that are rare, or are calls of `libm`.
#[inline(never)]
fn one_by_one(operation: Operation, a: &Lanes, b: &Lanes, to: &[Cell<Four>]) {
    for ((a, b), to) in a.iter().zip(b).zip(to) {
        let (Four(a), Four(b)) = (a.get(), b.get());
        to.set(Four(match operation {
            Operation::Unary(op) => a.map(|a| op.apply(a)),
            Operation::Binary(op) => by_lane(|lane| op.apply(a[lane], b[lane])),
            _ => unreachable!("the others have instructions"),
        }));
    }
}
