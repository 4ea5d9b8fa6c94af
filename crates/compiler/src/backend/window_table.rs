//! Tables over a window's four tiles, which are filled only as far as games reach.

use std::array::from_fn;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use engine::game::nibbles::{LINES, slots};
use engine::game::tile_value;
use engine::heuristic::Terms;

use super::analysis::RANKS;
use super::formula::Formulas;

/// A NaN, so that one test of a sum finds any entry that is still missing.
const MISSING: u64 = u64::MAX;

/// One value for each rank of a window's first cell. They share most of their work, so they are made together.
type Row = [f64; RANKS];

/// A function of a window, which is worked out for each four tiles when a game first reaches them.
///
/// A clone shares the entries. Threads may fill them at the same time, as they all write the same values.
#[derive(Clone)]
pub struct WindowTable {
    /// The bits of the values, by slot.
    pub entries: Arc<[AtomicU64; LINES]>,
    source: Arc<Source>,
}

enum Source {
    Formula(Recipe),
    Blend(Blend),
}

/// A weighted sum of features. A candidate makes it with a few products, and never sees their formulas.
pub struct Blend {
    pub features: Arc<Features>,
    pub weights: Vec<f64>,
    /// The built-in terms, and whether the window is an inner line.
    pub built_in: Option<(Arc<Terms>, bool)>,
}

/// Functions of one window that need no parameter, so that all candidates share their values.
pub struct Features {
    recipe: Recipe,
    /// By the ranks of the cells 1 to 3: a row for each feature.
    rows: Vec<OnceLock<Box<[Row]>>>,
}

struct Recipe {
    /// Of the cells 0 to 3.
    formulas: Arc<Formulas>,
    /// By node: its value where all cells have one rank. That settles those of one cell, where most calls are.
    by_rank: Vec<Row>,
}

impl WindowTable {
    pub fn new(formula: Arc<Formulas>, constants: &[f64]) -> Self {
        Self::from(Source::Formula(Recipe::new(formula, constants)))
    }

    pub fn blended(blend: Blend) -> Self {
        Self::from(Source::Blend(blend))
    }

    fn from(source: Source) -> Self {
        let entries: Arc<[AtomicU64]> = (0..LINES).map(|_| AtomicU64::new(MISSING)).collect();
        Self { entries: entries.try_into().expect("there is an entry for every slot"), source: Arc::new(source) }
    }

    /// With a missing entry comes its whole row.
    pub fn fill(&self, slot: u16) {
        if self.entries[usize::from(slot)].load(Relaxed) != MISSING {
            return;
        }
        let others = slots(slot.into()) & !15;
        let row = match &*self.source {
            Source::Formula(recipe) => recipe.rows(others)[0],
            Source::Blend(blend) => blend.row(others),
        };
        for (rank, value) in (0..).zip(row) {
            self.entries[slots(others | rank) as usize].store(value.to_bits(), Relaxed);
        }
    }
}

impl Blend {
    fn row(&self, others: u64) -> Row {
        let mut sums: Row = match &self.built_in {
            Some((terms, is_inner)) => from_fn(|rank| terms.line(slots(others | rank as u64) as u16, *is_inner)),
            None => [0.0; RANKS],
        };
        let Features { recipe, rows } = &*self.features;
        let rows = rows[others as usize / RANKS].get_or_init(|| recipe.rows(others));
        for (row, weight) in rows.iter().zip(&self.weights) {
            sums = from_fn(|rank| sums[rank] + weight * row[rank]);
        }
        sums
    }
}

impl Features {
    pub fn new(formulas: Formulas) -> Self {
        Self { recipe: Recipe::new(Arc::new(formulas), &[]), rows: vec![OnceLock::new(); LINES / RANKS] }
    }
}

impl Recipe {
    fn new(formulas: Arc<Formulas>, constants: &[f64]) -> Self {
        let values: [Vec<f64>; RANKS] =
            from_fn(|rank| formulas.graph.evaluate(&[tile_value(rank as u8); 16], constants));
        let by_rank = formulas.graph.ids().map(|id| from_fn(|rank| values[rank][id.index()])).collect();
        Self { formulas, by_rank }
    }

    /// One for each formula. `others` has the nibbles of the cells 1 to 3.
    fn rows(&self, others: u64) -> Box<[Row]> {
        let graph = &self.formulas.graph;
        let mut values: Vec<Row> = Vec::with_capacity(self.by_rank.len());
        for (id, known) in graph.ids().zip(&self.by_rank) {
            let cells = graph.facts(id).cells;
            let at = |rank: usize| graph.node(id).apply(|operand| values[operand.index()][rank]);
            values.push(match cells {
                0 | 1 => *known,
                2 | 4 | 8 => [known[(others >> (4 * cells.trailing_zeros())) as usize % RANKS]; RANKS],
                _ if cells & 1 == 0 => [at(0); RANKS],
                _ => from_fn(at),
            });
        }
        self.formulas.roots.iter().map(|root| values[root.index()]).collect()
    }
}
