//! The functions and classes of a script, and which calls which. It is read from the syntax tree, and runs nothing.
//!
//! `leaves` finds an agent's heuristic in it, `call` works out how the search calls that, and `changes` lists what the
//! search changes between the calls.

mod adapted;
mod call;
mod changes;
mod leaves;
mod meaning;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use call::{Call, CallExpr};
pub(crate) use changes::{Change, Variable};
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::{Ranged, TextSize};

use crate::constants::elements;
use crate::names::{Bindings, each_own, each_within, last_name};
use crate::{GridForm, Script};

/// A place in [`Outline::functions`].
pub(crate) type FunctionId = usize;
type ClassId = usize;

/// Where a piece of code stands.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Home {
    pub module: usize,
    pub function: Option<FunctionId>,
}

/// By name, each value that a block gives it. `None` is one that no expression stands for, as in a loop.
type Assignments<'a> = BTreeMap<&'a str, Vec<Option<&'a Expr>>>;

pub(crate) struct Definition<'a> {
    /// Such as `rate`, `PlayerAI.rate` or `scoring.rate`.
    pub name: String,
    pub syntax: &'a ast::StmtFunctionDef,
    module: usize,
    class: Option<ClassId>,
    /// The function that it stands in.
    parent: Option<FunctionId>,
    assigned: Assignments<'a>,
    /// The names of its `global` and `nonlocal` statements.
    outer: BTreeSet<&'a str>,
}

struct Class<'a> {
    syntax: &'a ast::StmtClassDef,
    module: usize,
}

/// A place where one function calls another, or hands it on.
#[derive(Clone, Copy)]
struct Site<'a> {
    caller: FunctionId,
    callee: FunctionId,
    function: &'a Expr,
    call: Option<&'a ast::ExprCall>,
}

pub(crate) struct Outline<'a> {
    script: &'a Script,
    pub functions: Vec<Definition<'a>>,
    classes: Vec<Class<'a>>,
    /// For each module.
    top_levels: Vec<Assignments<'a>>,
    /// By the attribute's name, whatever object it is set on.
    attribute_values: BTreeMap<&'a str, Vec<(Home, &'a Expr)>>,
    sites: Vec<Site<'a>>,
    /// The class that the course makes one object of.
    agent: Option<ClassId>,
    /// The function that the course asks for a move.
    entry: Option<FunctionId>,
}

impl<'a> Outline<'a> {
    /// This recurses, so it needs the large stack.
    pub fn of(script: &'a Script) -> Self {
        let mut outline = Self {
            script,
            functions: Vec::new(),
            classes: Vec::new(),
            top_levels: Vec::new(),
            attribute_values: BTreeMap::new(),
            sites: Vec::new(),
            agent: None,
            entry: None,
        };
        for (module, source) in script.modules().iter().enumerate() {
            let home = Home { module, function: None };
            let prefix = source.name().map(|name| format!("{name}.")).unwrap_or_default();
            let assigned = outline.read_assignments(home, &source.body);
            outline.top_levels.push(assigned);
            if !source.is_the_adapter() {
                outline.read_definitions(home, None, &prefix, &source.body);
            }
        }
        outline.find_entry();
        // The second round also follows the functions that the first has seen handed on as arguments.
        for _ in 0..2 {
            let own = |id: FunctionId| outline.sites_in(id);
            outline.sites = (0..outline.functions.len()).flat_map(own).collect();
        }
        outline
    }

    fn read_definitions(&mut self, home: Home, class: Option<ClassId>, prefix: &str, body: &'a [Stmt]) {
        let mut inner = Vec::new();
        each_own(body, |statement| inner.push(statement), |_| false);
        for statement in inner {
            match statement {
                Stmt::FunctionDef(syntax) => {
                    let name = format!("{prefix}{}", syntax.name);
                    let inside = Home { function: Some(self.functions.len()), ..home };
                    self.functions.push(Definition {
                        name: name.clone(),
                        syntax,
                        module: home.module,
                        class,
                        parent: home.function,
                        assigned: BTreeMap::new(),
                        outer: Bindings::of_block(&syntax.body).outer,
                    });
                    let id = self.functions.len() - 1;
                    self.functions[id].assigned = self.read_assignments(inside, &syntax.body);
                    self.read_definitions(inside, None, &format!("{name}."), &syntax.body);
                }
                Stmt::ClassDef(syntax) => {
                    self.classes.push(Class { syntax, module: home.module });
                    let id = self.classes.len() - 1;
                    for (name, values) in self.read_assignments(home, &syntax.body) {
                        let values = values.into_iter().flatten().map(|value| (home, value));
                        self.attribute_values.entry(name).or_default().extend(values);
                    }
                    self.read_definitions(home, Some(id), &format!("{prefix}{}.", syntax.name), &syntax.body);
                }
                _ => {}
            }
        }
    }

    fn read_assignments(&mut self, home: Home, body: &'a [Stmt]) -> Assignments<'a> {
        let mut pending: Vec<(&Expr, Option<&Expr>)> = Vec::new();
        let on_statement = |statement: &'a Stmt| match statement {
            Stmt::Assign(assign) => pending.extend(assign.targets.iter().map(|target| (target, Some(&*assign.value)))),
            Stmt::AnnAssign(assign) => pending.extend(assign.value.as_deref().map(|it| (&*assign.target, Some(it)))),
            Stmt::AugAssign(ast::StmtAugAssign { target, .. }) | Stmt::For(ast::StmtFor { target, .. }) => {
                pending.push((target, None))
            }
            Stmt::With(with) => {
                pending.extend(with.items.iter().filter_map(|item| Some((item.optional_vars.as_deref()?, None))))
            }
            _ => {}
        };
        let mut within_expressions = Vec::new();
        each_own(body, on_statement, |expr| {
            within_expressions.extend(expr.as_named_expr().map(|named| (&*named.target, None)));
            true
        });
        pending.append(&mut within_expressions);

        let mut assigned = Assignments::new();
        while let Some((target, value)) = pending.pop() {
            match (target, elements(target)) {
                (Expr::Name(name), _) => assigned.entry(&name.id).or_default().push(value),
                (Expr::Attribute(attribute), _) => {
                    self.attribute_values.entry(&attribute.attr).or_default().extend(value.map(|value| (home, value)))
                }
                (Expr::Starred(rest), _) => pending.push((&rest.value, None)),
                (_, Some(targets)) => {
                    let values = value.and_then(elements).filter(|values| values.len() == targets.len());
                    pending.extend(targets.iter().enumerate().map(|(at, it)| (it, values.map(|values| &values[at]))));
                }
                _ => {}
            }
        }
        assigned
    }

    /// As `_find_entry` in `_agent.py` chooses.
    fn find_entry(&mut self) {
        let (top, Some(mover)) = (Home { module: 0, function: None }, self.script.mover()) else { return };
        let holders = self.script.entry_points().into_iter().flat_map(|name| self.meanings_of_name(top, name));
        let found = { holders }.find_map(|meaning| match mover.entry().class {
            Some(_) => {
                meaning.class().and_then(|class| Some((Some(class), self.method(class, &mover.entry().function)?)))
            }
            None => Some((None, self.code_of(meaning)?)),
        });
        (self.agent, self.entry) = found.map_or((None, None), |(class, entry)| (class, Some(entry)));
    }

    fn sites_in(&self, caller: FunctionId) -> Vec<Site<'a>> {
        let references = self.references(self.home(caller), &self.functions[caller].syntax.body).into_iter();
        references.map(|(callee, function, call)| Site { caller, callee, function, call }).collect()
    }

    /// The functions that a block calls or hands on, each with its expression and its call.
    fn references(&self, home: Home, body: &'a [Stmt]) -> Vec<(FunctionId, &'a Expr, Option<&'a ast::ExprCall>)> {
        let mut found = Vec::new();
        let mut note = |function: &'a Expr, call: Option<&'a ast::ExprCall>| {
            let meanings = self.meanings(home, function).into_iter();
            let meanings = meanings.filter(|meaning| call.is_some() || meaning.is_function());
            found.extend(meanings.filter_map(|it| self.code_of(it)).map(|callee| (callee, function, call)));
        };
        let visit = |expr: &'a Expr| {
            let mut handed_on: Vec<&Expr> = elements(expr).unwrap_or_default().iter().collect();
            if let Expr::Call(call) = expr {
                note(&call.func, Some(call));
                handed_on.extend(arguments(call).map(|(_, value)| value));
            }
            handed_on.into_iter().for_each(|value| note(value, None));
            true
        };
        each_own(body, |_| {}, visit);
        found
    }

    fn home(&self, function: FunctionId) -> Home {
        Home { module: self.functions[function].module, function: Some(function) }
    }

    /// The function, and those that it stands in.
    fn enclosing(&self, home: Home) -> impl Iterator<Item = FunctionId> {
        std::iter::successors(home.function, |&id| self.functions[id].parent)
    }

    /// The last function of this whole name.
    pub fn named(&self, name: &str) -> Option<FunctionId> {
        self.functions.iter().rposition(|function| function.name == name)
    }

    /// These functions, and all that they call in turn, but not by way of `barrier`.
    fn reached(&self, from: impl IntoIterator<Item = FunctionId>, barrier: Option<FunctionId>) -> BTreeSet<FunctionId> {
        let mut reached = BTreeSet::new();
        let mut pending: Vec<FunctionId> = from.into_iter().collect();
        while let Some(id) = pending.pop() {
            if Some(id) != barrier && reached.insert(id) {
                pending.extend(self.callees(id));
            }
        }
        reached
    }

    /// The sites are in the order of their callers.
    fn sites_of(&self, caller: FunctionId) -> &[Site<'a>] {
        let [start, end] = [caller, caller + 1].map(|id| self.sites.partition_point(|site| site.caller < id));
        &self.sites[start..end]
    }

    fn callees(&self, caller: FunctionId) -> impl Iterator<Item = FunctionId> {
        self.sites_of(caller).iter().map(|site| site.callee)
    }

    /// The function's code, and that of all which it calls.
    pub fn code_reached_from(&self, function: FunctionId) -> Vec<&'a ast::StmtFunctionDef> {
        self.reached([function], None).into_iter().map(|id| self.functions[id].syntax).collect()
    }

    /// The form in which the course hands out the grid, if its search reaches this function.
    pub fn course_form(&self, name: &str) -> Option<GridForm> {
        let function = self.named(name.strip_suffix(leaves::LAMBDA).unwrap_or(name))?;
        self.course().filter(|_| {
            self.script.declared_heuristic() == Some(name) || self.reached(self.entry, None).contains(&function)
        })
    }

    /// The form of the grid of the course that the file is an agent for.
    pub fn course(&self) -> Option<GridForm> {
        self.entry.and(self.script.mover()).map(|mover| mover.course.grid.unwrap_or(GridForm::Lists))
    }

    /// The names of all attributes that the script sets, sorted.
    pub fn attribute_names(&self) -> Vec<&'a str> {
        let mut names: BTreeSet<&str> = self.attribute_values.keys().copied().collect();
        for module in self.script.modules() {
            crate::names::each_expression(&module.body, |expr| {
                names.extend(expr.as_attribute_expr().filter(|it| !it.ctx.is_load()).map(|it| it.attr.as_str()));
                true
            });
        }
        names.into_iter().collect()
    }

    fn text(&self, code: impl Ranged) -> &'a str {
        let module = self.script.module_at(code.start().to_usize());
        &module.source[code.range() - TextSize::new(module.base as u32)]
    }
}

/// Each with its keyword, if it has one.
fn arguments(call: &ast::ExprCall) -> impl Iterator<Item = (Option<&str>, &Expr)> {
    let keywords = call.arguments.keywords.iter().map(|it| (it.arg.as_ref().map(|name| name.as_str()), &it.value));
    call.arguments.args.iter().map(|value| (None, value)).chain(keywords)
}

fn is_call_of(expr: &Expr, names: &[&str]) -> bool {
    expr.is_call_expr() && last_name(expr).is_some_and(|name| names.contains(&name))
}

fn any_within<'a>(expr: &'a Expr, test: impl Fn(&'a Expr) -> bool) -> bool {
    let mut found = false;
    each_within(expr, |inner| {
        found |= test(inner);
        !found
    });
    found
}

fn any_in<'a>(body: &'a [Stmt], test: impl Fn(&'a Expr) -> bool) -> bool {
    let mut found = false;
    crate::names::each_expression(body, |inner| {
        found |= test(inner);
        !found
    });
    found
}

fn is_name(expr: &Expr, name: &str) -> bool {
    expr.as_name_expr().is_some_and(|own| own.id == name)
}

fn returned(function: &ast::StmtFunctionDef) -> Vec<&Expr> {
    let mut values = Vec::new();
    each_own(&function.body, |it| values.extend(it.as_return_stmt().and_then(|it| it.value.as_deref())), |_| false);
    values
}
