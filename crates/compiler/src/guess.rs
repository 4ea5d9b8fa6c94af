//! What the source alone says of a script's numbers. It needs no compiling, and is rougher for that.

use std::collections::{BTreeMap, BTreeSet};

use ruff_python_ast::Stmt;

use crate::constants::are_positions;
use crate::flow::{Flow, Roots, Use, Uses};
use crate::limits::on_large_stack;
use crate::names::{Mentions, is_main_block};
use crate::ranges::{self, SMALLEST_MATRIX, Usage};
use crate::{Constant, Held, Origin, Parameter, Script};

/// A script's constants, sorted as in a [`crate::Program`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Guess {
    pub parameters: Vec<Parameter>,
    pub held: Vec<Held>,
    pub unused: Vec<String>,
}

/// A variable that a function works out, and never reads.
#[derive(Clone, Debug, PartialEq)]
pub struct ForgottenTerm {
    pub name: String,
    /// The neighbour that it stands in. `None` for the user's file itself.
    pub file: Option<String>,
    pub line: u32,
}

/// A snake has powers up to this.
const LIKELY_DEGREE: f64 = 15.0;

impl Script {
    /// For functions that do not compile, and are left to Python.
    pub fn guess_parameters(&self, functions: &[&str]) -> Guess {
        let uses = on_large_stack(|| Flow::of(self).uses(Roots::Heuristic(functions)));
        let constants = self.constants();
        let mut usages = Vec::new();
        for table in ranges::tables(constants).map(|table| &constants[table]) {
            let uses_of = |constant: &Constant| uses.get(&constant.range()).copied().unwrap_or_default();
            usages.extend(table.iter().map(|constant| likely_usage(constant, table, uses_of(constant))));
        }
        self.sorted_for_a_heuristic(&usages)
    }

    /// In an agent's file, a number that only its search uses is no slip, and so is not listed as unused.
    pub(crate) fn sorted_for_a_heuristic(&self, usages: &[Usage]) -> Guess {
        let mut sorted = ranges::sort_out(self.constants(), usages);
        if !sorted.unused.is_empty() {
            let uses = self.uses_in_the_agent();
            let is_used = |constant: &&Constant| uses.get(&constant.range()).is_some_and(|uses| !uses.is_empty());
            let used: BTreeSet<&str> = self.constants().iter().filter(is_used).map(|it| &*it.name).collect();
            sorted.unused.retain(|name| !used.contains(&**name));
        }
        sorted
    }

    /// Those of these functions, and of the ones that they call.
    pub fn forgotten_terms(&self, functions: &[&str]) -> Vec<ForgottenTerm> {
        let term =
            |(name, at): (&str, _)| ForgottenTerm { name: name.to_owned(), file: self.file(at), line: self.line(at) };
        on_large_stack(|| Flow::of(self).forgotten(functions).into_iter().map(term).collect())
    }

    /// The top-level statements that the functions need, directly or through others.
    pub(crate) fn relevant_statements<'a>(&'a self, functions: &[&'a str]) -> Vec<&'a Stmt> {
        let mut by_name: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (place, statement) in self.body().iter().enumerate().filter(|(_, statement)| !is_main_block(statement)) {
            let mut set = crate::names::Bindings::of_block(std::slice::from_ref(statement)).names;
            set.extend(Mentions::within(statement).changed.into_iter().filter(|_| !statement.is_function_def_stmt()));
            set.into_iter().for_each(|name| by_name.entry(name).or_default().push(place));
        }
        let mut relevant = BTreeSet::new();
        let mut pending = functions.to_vec();
        while let Some(name) = pending.pop() {
            for place in by_name.remove(name).unwrap_or_default() {
                if relevant.insert(place) {
                    pending.extend(Mentions::within(&self.body()[place]).read);
                }
            }
        }
        relevant.into_iter().map(|place| &self.body()[place]).collect()
    }
}

/// `table` is the list that the constant is in, or just the constant.
pub(crate) fn likely_usage(constant: &Constant, table: &[Constant], uses: Uses) -> Usage {
    let held = |reason: &str| Usage::Held(reason.to_owned());
    let is_lone = table.len() < SMALLEST_MATRIX;
    match () {
        _ if uses.is_empty() => Usage::Unused,
        _ if are_positions(table.iter().map(|cell| (&*cell.name, cell.with_value(cell.value)))) => {
            held("seems to be a position on the board")
        }
        _ if uses.has_any(&[Use::Timer, Use::Depth]) => held("seems to limit a search"),
        _ if uses.has(Use::Start) && constant.origin == Origin::Top => held("is only a start, which the code changes"),
        _ if uses.has(Use::Structure) && constant.is_int => held("seems to steer a loop or an index"),
        _ if uses.has(Use::Exponent) => Usage::Exponent { whole: false },
        _ if uses.has(Use::Base) && is_lone => Usage::Base { degree: LIKELY_DEGREE },
        _ if uses.has(Use::Divisor) => Usage::Divisor,
        _ if uses.has_any(&[Use::Value, Use::SearchValue, Use::Base, Use::Structure]) => Usage::Weight,
        _ if uses.has(Use::Order) && table.len() > 1 => Usage::Weight,
        _ if uses.has(Use::Order) => Usage::of_a_threshold(constant),
        _ => held("is only tested for equality"),
    }
}
