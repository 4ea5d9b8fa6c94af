//! The summands of an evaluation, and what each adds to a board's value.

use base::error::Result;
use base::parameter::Values;
use engine::game::Board;
use engine::heuristic::{Evaluation, formula};

use crate::discovered::DiscoveredTerm;
use crate::{BuiltIn, Compiled, Key, Loader, Player};

pub struct Summand {
    /// For people.
    pub name: String,
    /// Set to 0 by [`BuiltIn::with`], this switches the summand off.
    pub key: String,
    /// Of the user's file.
    pub line: Option<u32>,
}

impl Summand {
    pub fn built_in(name: &str) -> Self {
        Self { name: name.to_owned(), key: name.to_owned(), line: None }
    }
}

/// No file can hold such a name. Only `ablate` and `check` weigh a part.
pub(crate) fn part_name(function: &compiler::Function, part: &compiler::Part) -> String {
    format!("{}.{}", function.name, part.name)
}

impl Player {
    /// Only a built-in player has any.
    pub fn summands(&self) -> Vec<Summand> {
        self.built_in().map(BuiltIn::summands).unwrap_or_default()
    }
}

impl BuiltIn {
    fn built_in_summands(&self) -> Vec<Summand> {
        formula::terms_in(&self.spec.weights).map(|term| Summand::built_in(term.weight.name)).collect()
    }

    /// The built-in terms that are switched on, and then the functions that are.
    pub fn whole_summands(&self) -> Vec<Summand> {
        let functions = self.heuristic().into_iter().flat_map(|heuristic| heuristic.weighted_functions());
        let own = functions.map(|(name, _)| Summand { key: Key::Own(name).to_string(), ..Summand::built_in(name) });
        self.built_in_summands().into_iter().chain(own).collect()
    }

    /// The built-in terms that are switched on, and then the parts of the user's functions.
    pub fn summands(&self) -> Vec<Summand> {
        let mut summands = self.built_in_summands();
        let Some(heuristic) = self.heuristic() else { return summands };
        let Ok(compiled) = Compiled::of(heuristic) else { return summands };
        for (index, name) in heuristic.functions.iter().enumerate().filter(|(_, name)| heuristic.weight(name) != 0.0) {
            let function = compiled.program().map(|program| &program.functions[index]);
            let is_discovered = DiscoveredTerm::named(name).is_some();
            let parts = match function.filter(|function| function.parts.len() > 1 && !is_discovered) {
                Some(function) => {
                    function.parts.iter().map(|part| (&part.name, part_name(function, part), Some(part.line))).collect()
                }
                None => vec![(name, name.clone(), function.map(|function| function.line))],
            };
            for (short, long, line) in parts {
                let key = Key::Own(&long).to_string();
                let is_free = |name: &&String| summands.iter().all(|summand| summand.name != **name);
                let name = [short, &long].into_iter().find(is_free).unwrap_or(&key).clone();
                summands.push(Summand { name, key, line });
            }
        }
        summands
    }
}

/// Tells what each summand adds to a board's evaluation.
#[derive(Default)]
pub struct Shares {
    weights: Values,
    /// Each of the user's summands by itself.
    parts: Vec<(String, Evaluation)>,
}

impl Shares {
    pub fn new(player: &BuiltIn, mut summands: Vec<Summand>, loader: &dyn Loader) -> Result<Self> {
        summands.retain(|summand| Key::parse(&summand.key).own().is_some());
        let mut bare = player.clone();
        let weights = std::mem::take(&mut bare.spec.weights);
        let alone = |summand: &Summand| {
            let others = summands.iter().filter(|other| other.key != summand.key);
            let others_off = others.map(|other| (other.key.as_str(), 0.0)).collect();
            Ok((summand.name.clone(), bare.with(&others_off).evaluation(loader)?))
        };
        Ok(Self { weights, parts: summands.iter().map(alone).collect::<Result<_>>()? })
    }

    /// Leaves out a summand that fails on this board.
    pub fn on(&self, board: Board) -> Values {
        let mut shares = formula::shares(&self.weights, board);
        for (name, part) in &self.parts {
            let share = part.as_function().value(board);
            if share.is_finite() {
                // Adding 0 turns −0 into 0.
                shares.set(name, share + 0.0);
            }
        }
        shares
    }
}
