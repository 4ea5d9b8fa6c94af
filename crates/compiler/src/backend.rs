//! Turns a program into evaluations that the engine searches at native speed.
//!
//! `mixture` joins the functions and their faults into one expression, `analysis` finds out what each node of it
//! depends on, and `planner` makes a `plan` of tables and steps from it. All candidates share that plan. A `candidate`
//! adds what follows from its parameters, and `interpreter` runs the plan on many boards at once.
//!
//! A candidate plays only a few thousand moves, so the large tables are kept free of parameters, and all candidates
//! share them.
//! | A piece of the expression that is | Becomes |
//! |---|---|
//! | Made of parameters alone | One number for each candidate |
//! | A sum over cells, such as a weight matrix | Eight small tables of the candidate's own, one for each two cells; up to eight such sums share a lookup |
//! | A sum over rows, columns or 2×2 squares | One table entry for each. Weights are drawn out, and several sums of whole numbers share the bits of an entry. |
//! | The same with a parameter that cannot be drawn out, as in `min(a ** P, b ** P)` | A table of the candidate's own. Every large table is filled only as far as games reach. |
//! | Such sums in three or more weighted functions, also times a function of the whole board | One table of the candidate's own for each row, column and square, with the built-in terms folded in. It is filled from the functions' shared values. |
//! | A function of one tile, of the largest tile or of a count | A lookup |
//! | Anything else | Steps of arithmetic, which an interpreter takes for up to 32 boards at once |
//!
//! Sums are reordered only where that changes no more than their last digits: one that is compared or rounded keeps
//! Python's order, unless it is exact anyway. So a tie between two moves may fall otherwise than under CPython. For a
//! plain `evaluate` it may also fall otherwise once weights set a number inside a function: until then, that number is
//! folded into the tables, which is faster. A board has the same value on every CPU, whatever was evaluated before.
//! Boards with a 65536, and candidates with a power of a parameter beyond 10⁶⁰, are worked out plainly and far more
//! slowly.

mod analysis;
mod candidate;
mod cell_sums;
mod formula;
mod interpreter;
mod mixture;
mod other_sizes;
mod plan;
mod planner;
mod quad;
mod window;
mod window_table;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use base::parameter::Values;
use base::rules::Rules;
use engine::heuristic::Evaluation;
use engine::heuristic::parameters::MAX_IN_CORNER;

use self::candidate::Candidate;
use self::mixture::{Mixture, Share};
use self::other_sizes::{OnOtherSize, Own, Steps};
use self::plan::Plan;
use self::planner::{Faults, Folding};
use crate::Program;
use crate::limits::on_large_stack;
use crate::sizes::fits_into_usual;

/// What all candidates of one program share. Make it once, and use it from any thread.
///
/// ```
/// use engine::game::Board;
/// use tune2048_compiler::{Backend, Script};
///
/// let script = Script::parse("CORNER = 3.0\ndef evaluate(grid):\n    return CORNER * grid[0][0]")?;
/// let backend = Backend::new(script.compile(&["evaluate"])?);
/// let evaluation = backend.evaluation(&[5.0], &[vec![1.0]], None);
///
/// let eight_in_the_corner = Board::from_nibbles(3);
/// assert_eq!(evaluation.as_function().value(eight_in_the_corner), 40.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Backend {
    program: Arc<Program>,
    /// Tuning needs one or two, and an ablation one for each part.
    plans: Mutex<HashMap<Purpose, Arc<Plan>>>,
}

/// All that decides the form of a plan.
#[derive(PartialEq, Eq, Hash)]
struct Purpose {
    /// By function.
    shares: Vec<Share>,
    faults: Faults,
    folding: Folding,
}

/// With fewer functions, filling a candidate's own tables costs more than it saves.
const FEWEST_FOLDED: usize = 3;

impl Backend {
    pub fn new(program: impl Into<Arc<Program>>) -> Self {
        Self { program: program.into(), plans: Mutex::default() }
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The sum of each part times `weights[function][part]`, plus the built-in `terms` in the user's units.
    ///
    /// It is NaN on a board where a part that counts is not finite, or where a function raises that has such a part.
    ///
    /// # Panics
    /// Unless there is one value for each parameter, and one weight for each part of each function.
    pub fn evaluation(&self, parameters: &[f64], weights: &[Vec<f64>], terms: Option<&Values>) -> Evaluation {
        assert_eq!(parameters.len(), self.program.parameters.len(), "one value for each parameter");
        let parts = self.program.functions.iter().map(|function| function.parts.len());
        assert!(parts.eq(weights.iter().map(Vec::len)), "one weight for each part of each function");

        let inputs: Vec<f64> = parameters.iter().chain(weights.iter().flatten()).copied().collect();
        let shares: Vec<Share> = weights.iter().map(|weights| Share::of(weights)).collect();
        let size = self.program.graph.size();
        if size.is_usual() {
            return Evaluation::function(self.candidate(inputs, shares, terms));
        }
        let own = match fits_into_usual(size) {
            true => Own::Small(self.candidate(inputs, shares, None).into()),
            false => Own::Large(Steps::new(&Mixture::new(&self.program, &shares), &inputs)),
        };
        let terms = terms.map(|terms| Evaluation::terms(terms, Rules { size, ..Rules::USUAL }).as_function());
        Evaluation::function(OnOtherSize { own, terms })
    }

    fn candidate(&self, mut inputs: Vec<f64>, shares: Vec<Share>, terms: Option<&Values>) -> Candidate {
        let folding = match terms {
            _ if shares.iter().filter(|&share| *share != Share::Off).count() < FEWEST_FOLDED => Folding::None,
            Some(_) => Folding::WithBuiltInTerms { corner_input: inputs.len() as u32 },
            None => Folding::Functions,
        };
        inputs.extend(terms.map(|terms| terms.of(&MAX_IN_CORNER)));
        let candidate =
            |faults| Candidate::new(self.plan(Purpose { shares: shares.clone(), faults, folding }), &inputs, terms);
        let candidate = candidate(Faults::OfBoards).or_else(|| candidate(Faults::All));
        candidate.expect("a plan with all faults serves any candidate")
    }

    fn plan(&self, purpose: Purpose) -> Arc<Plan> {
        let make = |purpose: &Purpose| {
            let mixture = || Mixture::new(&self.program, &purpose.shares);
            on_large_stack(|| planner::plan(mixture(), purpose.faults, purpose.folding)).into()
        };
        let mut plans = self.plans.lock().unwrap_or_else(PoisonError::into_inner);
        plans.entry(purpose).or_insert_with_key(make).clone()
    }
}
