//! Which of an agent's numbers are worth tuning.

use std::collections::HashMap;

use ruff_text_size::TextRange;

use crate::flow::{Flow, Roots, Use, Uses};
use crate::guess::likely_usage;
use crate::limits::on_large_stack;
use crate::ranges::{self, SMALLEST_MATRIX, Usage};
use crate::{Constant, Guess, Origin, Script};

/// Of a new 2 and a new 4.
const ODDS: [f64; 2] = [0.9, 0.1];

const DEPTHS: [&str; 3] = ["depth", "height", "plies"];

/// A search gives a lost board a value at least this far from 0.
const LOST: f64 = 9999.0;

impl Script {
    /// The numbers that its moves depend on, other than the rules of the game and the limits of its search.
    pub fn parameters_of_an_agent(&self) -> Guess {
        let uses = self.uses_in_the_agent();
        let constants = self.constants();
        let mut usages = Vec::new();
        for table in ranges::tables(constants).map(|table| &constants[table]) {
            usages.extend(table.iter().map(|constant| {
                let uses = uses.get(&constant.range()).copied().unwrap_or_default();
                match why_held(constant, table, uses) {
                    Some(reason) if !uses.is_empty() => Usage::Held(reason.to_owned()),
                    _ => likely_usage(constant, table, uses),
                }
            }));
        }
        let guess = ranges::sort_out(constants, &usages);
        self.corrected_by_compiling(&guess).unwrap_or(guess)
    }

    /// Where the heuristic compiles, its graph tells more of its numbers than the source does.
    fn corrected_by_compiling(&self, guess: &Guess) -> Option<Guess> {
        let heuristic = self.find_heuristic(None).ok()?;
        let program = self.compile(&[&heuristic]).ok()?;
        let uses = on_large_stack(|| Flow::of(self).uses(Roots::Heuristic(&[&heuristic])));
        let parameter = |constant: &Constant| {
            let is_in_heuristic = uses.get(&constant.range()).is_some_and(|uses| !uses.is_empty());
            let guessed = guess.parameters.iter().filter(|_| !is_in_heuristic);
            program.parameters.iter().chain(guessed).find(|parameter| parameter.name == constant.name).cloned()
        };
        let is_held = |constant: &&Constant| guess.held.iter().any(|held| held.name == constant.name);
        let parameters = self.constants().iter().filter(|constant| !is_held(constant)).filter_map(parameter).collect();
        let newly_held = program.held.iter().filter(|held| guess.parameters.iter().any(|it| it.name == held.name));
        let held = guess.held.iter().chain(newly_held).cloned().collect();
        Some(Guess { parameters, held, unused: guess.unused.clone() })
    }

    /// Empty for a file that is no agent.
    pub(crate) fn uses_in_the_agent(&self) -> HashMap<TextRange, Uses> {
        let Some(entry) = self.mover().map(|mover| mover.entry()) else { return HashMap::new() };
        let mover =
            |name: &str| if entry.class.is_some() { format!("{name}.{}", entry.function) } else { name.to_owned() };
        let movers: Vec<String> = self.entry_points().into_iter().map(mover).collect();
        let movers: Vec<&str> = movers.iter().map(String::as_str).collect();
        on_large_stack(|| {
            let flow = Flow::of(self);
            let mut uses = flow.uses(Roots::Agent(&movers));
            // The search may look that one up by its name, where no flow can follow.
            let declared = self.declared_heuristic().map(|name| flow.uses(Roots::Heuristic(&[name])));
            uses.extend(declared.into_iter().flatten().filter(|(_, uses)| !uses.is_empty()));
            uses
        })
    }
}

/// An agent has numbers that no heuristic has.
fn why_held(constant: &Constant, table: &[Constant], uses: Uses) -> Option<&'static str> {
    let is_in_heuristic = uses.has_any(&[Use::Value, Use::Exponent]) && !uses.has(Use::InSearch);
    let is_weighed = uses.has_any(&[Use::Value, Use::SearchValue, Use::Base, Use::Exponent]);
    let is_lone = table.len() < SMALLEST_MATRIX;
    let is_tile = |cell: &Constant| cell.is_int && [2.0, 4.0].contains(&cell.value);
    let names_a_move = uses.has(Use::Move) && !uses.has(Use::Value) || uses.has(Use::Equality) && !is_weighed;
    // A search that keeps the depth on its nodes has no counter to follow, so only the name tells.
    let is_called_a_depth = DEPTHS.iter().any(|word| constant.name.to_lowercase().contains(word));
    let size = constant.value.abs();
    // A search starts its bounds, averages its values, and gives a lost board the least of them.
    let is_bookkeeping = !is_weighed
        || uses.has(Use::Divisor)
        || is_lone && (size <= 1.0 && size.fract() == 0.0 || size >= LOST || is_tile(constant));
    Some(match () {
        _ if uses.has(Use::Timer) => "is compared with the clock, and would win just by being slower",
        _ if uses.has(Use::Depth) || (uses.has(Use::ChoosesLimit) || is_called_a_depth) && !is_weighed => {
            "limits the search, and would win just by being slower"
        }
        _ if names_a_move && constant.is_int && (0.0..4.0).contains(&constant.value) => "seems to name a move",
        _ if !is_in_heuristic && is_lone && ODDS.contains(&constant.value) => "seems to be the odds of a new tile",
        _ if table.len() > 1 && table.iter().all(is_tile) => "seems to be a new tile",
        _ if uses.has(Use::InSearch) && constant.origin != Origin::Top && is_bookkeeping => "belongs to the search",
        _ => return None,
    })
}
