//! Where the values of a script go, read from its source alone.
//!
//! Each variable, number and operation is a node, and an edge says that one value goes into another. All calls of a
//! function share its nodes, and so do all attributes of one name. That is rough, but it needs no compiling, so it
//! also serves for a search and for code that is left to Python.

mod reader;
mod uses;

use std::collections::{BTreeMap, HashMap, HashSet};

use ruff_python_ast as ast;
use ruff_text_size::{TextRange, TextSize};
pub(crate) use uses::{Roots, Use, Uses};

use crate::Script;

type Node = usize;

/// What is printed, or thrown away.
const NOWHERE: Node = 0;
/// The test of an `if`.
const TEST: Node = 1;
/// The argument of code that we cannot see.
const EFFECT: Node = 2;
/// An index, a loop's bound, a size, a move or a tile to place.
const STRUCTURE: Node = 3;
const CLOCK: Node = 4;

/// A function, by the place of its name.
type FunctionId = TextSize;

/// How one value goes into another.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    Copy,
    /// With a small int added, as a counter is.
    Step,
    /// In a list or a tuple, beside other things.
    Packed,
    Returned,
    Arithmetic,
    Base,
    Divisor,
    Exponent,
    Order,
    Equality,
    /// It decides whether the other is assigned.
    Steers,
}

struct Edge {
    from: Node,
    to: Node,
    way: Way,
    /// `None` at the top level.
    owner: Option<FunctionId>,
}

/// How a variable is assigned.
#[derive(Default)]
pub(crate) struct Variable<'a> {
    pub name: &'a str,
    pub is_local: bool,
    pub assignments: usize,
    /// What it is first given, if that is a number.
    pub first_number: Option<f64>,
    pub is_added_to: bool,
    /// It runs through a `range`, or counts the items of an `enumerate`.
    pub is_index: bool,
    /// Where it is first given something other than a number or a multiple of itself.
    pub computed_at: Option<TextSize>,
    /// Where it is first given the result of a call or of arithmetic, and by which function.
    worked_out: Option<(TextSize, FunctionId)>,
    /// Other than by `print` and its own updates.
    is_read: bool,
}

#[derive(Default)]
pub(crate) struct Flow<'a> {
    nodes: usize,
    edges: Vec<Edge>,
    /// With the function that each stands in.
    numbers: HashMap<TextRange, (Node, Option<FunctionId>)>,
    variables: HashMap<Node, Variable<'a>>,
    /// The variable that each name or attribute means.
    mentioned: HashMap<TextRange, Node>,
    /// The name under which the script's own function takes each argument.
    arguments: HashMap<TextRange, &'a str>,
    functions: BTreeMap<FunctionId, Function<'a>>,
    /// The top-level variables of the user's file.
    globals: HashMap<&'a str, Node>,
    /// The functions that each function mentions.
    mentions: HashMap<Option<FunctionId>, HashSet<FunctionId>>,
    comparisons: Vec<[Node; 2]>,
    /// Variables that a function steps or scales. If it calls itself, they count its depth or its work.
    counters: Vec<Counter>,
    /// The functions that put a new tile on a board.
    spawners: HashSet<FunctionId>,
}

struct Function<'a> {
    syntax: &'a ast::StmtFunctionDef,
    class: Option<&'a str>,
    result: Node,
}

struct Counter {
    node: Node,
    owner: FunctionId,
    /// A product limits a search only where it is compared, as the odds of a line are.
    is_product: bool,
}

impl<'a> Flow<'a> {
    /// This recurses, so it needs the large stack.
    pub fn of(script: &'a Script) -> Self {
        reader::read(script)
    }

    pub fn variable(&self, at: TextRange) -> Option<&Variable<'a>> {
        self.variables.get(self.mentioned.get(&at)?)
    }

    pub fn parameter_for(&self, argument: TextRange) -> Option<&'a str> {
        self.arguments.get(&argument).copied()
    }

    /// The local variables that these functions work out and never read, in the order of the source.
    pub fn forgotten(&self, functions: &[&str]) -> Vec<(&'a str, TextSize)> {
        let reached = self.reached_from(self.named(functions));
        let forgotten = self.variables.values().filter(|it| it.is_local && !it.is_read && !it.name.starts_with('_'));
        let place = |it: &Variable| it.worked_out.filter(|(_, owner)| reached.contains(owner)).map(|(at, _)| at);
        let mut found: Vec<_> = forgotten.filter_map(|it| Some((it.name, place(it)?))).collect();
        found.sort_by_key(|&(_, at)| at);
        found
    }

    /// `Class.method` and `module.function` may be inherited or imported, so the last word stands in for them.
    fn named(&self, names: &[&str]) -> Vec<FunctionId> {
        let all = |wanted: &dyn Fn(&Function) -> bool| -> Vec<FunctionId> {
            self.functions.iter().filter(|(_, function)| wanted(function)).map(|(&id, _)| id).collect()
        };
        let named = |name: &&str| {
            let (owner, last) = name.rsplit_once('.').map_or((None, *name), |(owner, last)| (Some(owner), last));
            let mut found = match (owner, self.globals.get(last)) {
                (None, Some(&global)) => self.functions_behind(global),
                _ => all(&|it| it.syntax.name.as_str() == last && it.class == owner),
            };
            if found.is_empty() {
                found = all(&|it| it.syntax.name.as_str() == last);
            }
            if found.is_empty() {
                found = all(&|it| it.syntax.name.as_str() == "__call__");
            }
            found.extend(all(&|it| owner.is_some() && it.syntax.name.as_str() == "__init__"));
            found
        };
        names.iter().flat_map(named).collect()
    }

    fn functions_behind(&self, global: Node) -> Vec<FunctionId> {
        let sources: HashSet<Node> = self.edges.iter().filter(|edge| edge.to == global).map(|edge| edge.from).collect();
        self.functions.iter().filter(|(_, function)| sources.contains(&function.result)).map(|(&id, _)| id).collect()
    }

    /// These functions, and all that they mention in turn.
    fn reached_from(&self, functions: impl IntoIterator<Item = FunctionId>) -> HashSet<FunctionId> {
        let mut pending = Vec::from_iter(functions);
        let mut reached = HashSet::new();
        while let Some(function) = pending.pop() {
            if reached.insert(function) {
                pending.extend(self.mentioned_by(Some(function)));
            }
        }
        reached
    }

    fn mentioned_by(&self, owner: Option<FunctionId>) -> impl Iterator<Item = FunctionId> {
        self.mentions.get(&owner).into_iter().flatten().copied()
    }
}
