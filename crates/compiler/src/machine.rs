//! Runs Python symbolically: loops and calls happen now, and only arithmetic on tiles and parameters is left.
//!
//! Where a branch depends on the board, both arms run, each on its own copy of the [`Store`], and the two are then
//! merged value by value (`branch.rs`). Most of Python's built-in functions are Python themselves (`library/`).

mod array;
mod array_index;
mod assign;
mod branch;
mod cache;
mod call;
mod compare;
mod dict;
mod expression;
mod heuristic;
mod import;
mod iterate;
mod library;
mod merge;
mod module;
mod native;
mod number;
mod object;
mod overflow;
mod scope;
mod sequence;
mod state;
mod statement;
mod store;
mod value;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use branch::Exit;
use cache::Caches;
pub(crate) use heuristic::Globals;
use library::Module;
use ruff_text_size::{TextRange, TextSize};
use scope::Scope;
use state::State;
use store::{Slot, Store};
use value::Value;
pub(crate) use value::{Kind, Num};

use crate::graph::{Graph, NodeId};
use crate::limits::{MOST_BUILT_NODES, MOST_DEPTH, MOST_STEPS};
use crate::outline::Outline;
use crate::{Check, Diagnostic, DiagnosticKind, Fault, GridForm, Misfits, Script};

/// Why the machine does not go on to the next step.
#[derive(Debug)]
pub(crate) enum Stop {
    /// This path has raised, or has left by `break`, `continue` or `return`. Other paths may go on.
    Left,
    Refused(Box<Diagnostic>),
    /// These parameters must be known now. The compiler starts again with their values folded in.
    Hold {
        parameters: Vec<u32>,
        reason: &'static str,
        line: u32,
    },
}

pub(crate) type Step<T> = Result<T, Stop>;

pub(crate) struct Machine<'a> {
    pub graph: Graph,
    /// The faults found so far, in the order in which Python would meet them.
    pub checks: Vec<Check>,
    /// The expressions that count as 0, while one part of a sum is worked out.
    pub muted: HashSet<TextRange>,
    pub steps: usize,
    pub misfits: Misfits,
    script: &'a Script,
    form: GridForm,
    old_grid: bool,
    /// What stands in for the literal of each top-level constant.
    constants: HashMap<TextRange, Num>,
    store: Store<'a>,
    next_slot: Slot,
    /// The slots before this one outlive a call. It is 0 while the top level runs.
    frozen: Slot,
    state: State,
    caches: Caches<'a>,
    /// Whether a function has been compiled, so that it is too late to find more state.
    has_a_value: bool,
    outline: Outline<'a>,
    /// The globals of the modules that have been imported, by their numbers.
    modules: HashMap<usize, Rc<Scope<'a>>>,
    /// The attributes of all objects and classes.
    namespaces: Vec<Rc<Scope<'a>>>,
    attribute_names: Vec<&'a str>,
    /// Whether the script has `setattr` or the like, so that an attribute which we have not seen set may be there.
    sets_attributes_by_name: bool,
    /// Whether the board is being put into a node of the search, of which the heuristic needs only a part.
    is_wrapping: bool,
    /// The functions that the top level may call to try them out.
    not_to_try: Vec<&'a str>,
    /// How many top-level statements were past a limit.
    abandoned: usize,
    /// The buffers that numpy may or may not share with another array, so that no write to them is safe.
    maybe_shared: HashSet<Slot>,
    /// Where one of numpy's ints may pass 64 bits, and under what condition.
    overflows: Vec<(TextSize, NodeId)>,
    /// The conditions that all hold on the way to this point.
    path: Vec<NodeId>,
    /// The paths that have left, and wait for their loop or function to end.
    exits: Vec<Exit<'a>>,
    /// The modules of `from … import *`, by the number of the importer. `None` is one that we do not know.
    star_imports: HashMap<usize, Vec<Option<Module>>>,
    /// Each function's local names, by the address of its syntax.
    locals: HashMap<usize, Rc<[&'a str]>>,
    /// The place in the user's source that is running.
    at: TextSize,
    depth: usize,
}

impl<'a> Machine<'a> {
    /// `constant` gives the value of `script.constants()[i]`: a parameter, or a held number.
    pub fn new(
        script: &'a Script,
        form: GridForm,
        old_grid: bool,
        mut constant: impl FnMut(&mut Graph, usize) -> Num,
    ) -> Self {
        let mut graph = Graph::of_size(script.size);
        let ranges = script.constants().iter().map(|constant| constant.range());
        let constants = ranges.enumerate().map(|(index, range)| (range, constant(&mut graph, index))).collect();
        let outline = Outline::of(script);
        Self {
            graph,
            checks: Vec::new(),
            muted: HashSet::new(),
            steps: 0,
            misfits: Misfits::default(),
            script,
            form,
            old_grid,
            constants,
            store: Store::default(),
            next_slot: 0,
            frozen: 0,
            state: State::default(),
            caches: Caches::default(),
            has_a_value: false,
            modules: HashMap::new(),
            namespaces: Vec::new(),
            attribute_names: outline.attribute_names(),
            outline,
            sets_attributes_by_name: script.modules().iter().any(|it| module::sets_attributes_by_name(&it.body)),
            is_wrapping: false,
            not_to_try: Vec::from_iter(script.mover().map(|mover| &*mover.entry().function)),
            abandoned: 0,
            maybe_shared: HashSet::new(),
            overflows: Vec::new(),
            path: Vec::new(),
            exits: Vec::new(),
            star_imports: HashMap::new(),
            locals: HashMap::new(),
            at: TextSize::default(),
            depth: 0,
        }
    }

    fn diagnostic(&self, kind: DiagnosticKind, message: String) -> Diagnostic {
        self.script.diagnostic(kind, self.at, message)
    }

    fn unsupported(&self, what: &str) -> Diagnostic {
        self.diagnostic(DiagnosticKind::Unsupported, format!("{what} cannot be compiled"))
    }

    fn refuse<T>(&self, what: &str) -> Step<T> {
        Err(Stop::Refused(Box::new(self.unsupported(what))))
    }

    fn refuse_with<T>(&self, what: &str, help: &str) -> Step<T> {
        Err(Stop::Refused(Box::new(self.unsupported(what).with_help(help))))
    }

    fn leave_to_numpy<T>(&mut self, what: &str, help: &str) -> Step<T> {
        self.misfits.strays_from_numpy = true;
        self.refuse_with(what, help)
    }

    fn too_large<T>(&self, message: String) -> Step<T> {
        let diagnostic = self.diagnostic(DiagnosticKind::TooLarge, message);
        Err(Stop::Refused(Box::new(diagnostic.with_help("shorten the loops, and leave the search to the player"))))
    }

    /// Counts work against the limits, so that no file keeps the compiler busy for long.
    fn spend(&mut self, steps: usize) -> Step<()> {
        self.refuse_blind_read()?;
        self.steps = self.steps.saturating_add(steps);
        if self.steps > MOST_STEPS {
            return self.too_large(format!("unrolling takes more than {MOST_STEPS} steps"));
        }
        if self.graph.nodes().len() > MOST_BUILT_NODES {
            return self.too_large(format!("unrolling makes more than {MOST_BUILT_NODES} operations"));
        }
        Ok(())
    }

    /// Every recursion of the machine goes through here, which bounds its stack.
    fn deeper<T>(&mut self, run: impl FnOnce(&mut Self) -> Step<T>) -> Step<T> {
        self.spend(1)?;
        if self.depth == MOST_DEPTH {
            return self.too_large(format!("calls and expressions nest more than {MOST_DEPTH} deep"));
        }
        self.depth += 1;
        let result = run(self);
        self.depth -= 1;
        result
    }

    /// Records that Python raises here if the condition holds. What follows need not be right in that case.
    fn raise_if(&mut self, condition: NodeId, message: &str) -> Step<()> {
        self.raise_with(condition, message, None)
    }

    fn raise<T>(&mut self, message: &str) -> Step<T> {
        self.raise_if(NodeId::ONE, message)?;
        Err(Stop::Left)
    }

    /// As in "'int' object is not iterable".
    fn raise_for_type<T>(&mut self, value: &Value<'a>, problem: &str) -> Step<T> {
        self.refuse_foreign(value)?;
        self.raise(&format!("TypeError: '{}' object {problem}", value.type_name()))
    }

    /// Raises for something that another form of the grid may allow.
    fn mistake_type<T>(&mut self, message: &str) -> Step<T> {
        self.misfits.mistakes_a_type = true;
        self.raise(message)
    }

    fn raise_with(&mut self, condition: NodeId, message: &str, spoiled: Option<NodeId>) -> Step<()> {
        if !self.may_hold(condition)? {
            return Ok(());
        }
        let here = self.all_of_path(0);
        let fault =
            Fault { file: self.script.file(self.at), line: self.script.line(self.at), message: message.to_owned() };
        let check = Check { condition: self.graph.and(here, condition), fault, shows_in_value: false, spoiled };
        self.checks.push(check);
        if self.known(condition) == Some(true) { Err(Stop::Left) } else { Ok(()) }
    }

    /// Stops to have the parameters behind `nodes` held, if there are any.
    fn hold(&self, nodes: &[NodeId], reason: &'static str) -> Step<()> {
        if !nodes.iter().any(|&node| self.graph.facts(node).uses_parameters) {
            return Ok(());
        }
        self.refuse_unknowns(nodes)?;
        let parameters = self.graph.parameters_of(nodes.iter().copied());
        Err(Stop::Hold { parameters, reason, line: self.script.line(self.at) })
    }

    /// As [`Self::hold`], for a node that no tile has a say in.
    fn hold_if_fixed(&self, node: NodeId, reason: &'static str) -> Step<()> {
        if self.graph.facts(node).cells == 0 { self.hold(&[node], reason) } else { Ok(()) }
    }

    fn allocate(&mut self, value: Value<'a>) -> Step<Slot> {
        self.spend(1)?;
        self.store.set(self.next_slot, value);
        self.next_slot += 1;
        Ok(self.next_slot - 1)
    }

    fn slot_mut(&mut self, slot: Slot) -> Step<&mut Value<'a>> {
        if slot < self.frozen {
            self.state.written.entry(slot).or_insert(self.at);
        }
        Ok(self.store.get_mut(slot))
    }
}
