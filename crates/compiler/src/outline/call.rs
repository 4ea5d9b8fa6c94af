//! How the search calls its heuristic: on which object, and with what beside the board.
//!
//! The machine follows a [`Call`], and so does `_call.py` for a heuristic that does not compile.

use std::collections::{BTreeSet, HashSet};

use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::{Ranged, TextSize};
use serde::Serialize;

use super::leaves::LAMBDA;
use super::meaning::Meaning;
use super::{Change, ClassId, FunctionId, Home, Outline, Site, Variable};
use super::{any_in, any_within, arguments, is_call_of, is_name, returned};
use crate::constants::{elements, literal_value};
use crate::names::{Bindings, each_expression, each_within, last_name, root_name};

/// Of variables that are given each other's value.
pub(super) const LONGEST_CHAIN: usize = 10;

/// Stands for an infinite result. It is beyond any other value, and a search can still take means of it.
pub(crate) const WON: f64 = 1e100;

#[derive(Serialize)]
pub(crate) struct Call<'a> {
    /// Makes the agent, if the call needs one.
    pub agent: Option<CallExpr<'a>>,
    pub setups: Vec<Setup<'a>>,
    /// The rest of what the search changes.
    #[serde(skip)]
    pub changes: Vec<Change<'a>>,
    pub result: CallExpr<'a>,
    /// Where the value is in a result such as `[None, value]`.
    pub item: Option<usize>,
    /// What an infinite result counts as, if the code names infinity. Elsewhere that is a slip, such as `log2(0)`.
    pub infinity: Option<f64>,
}

/// An assignment that the search makes alike before every call.
#[derive(Serialize)]
pub(crate) struct Setup<'a> {
    pub owner: CallExpr<'a>,
    pub attribute: &'a str,
    pub value: CallExpr<'a>,
    #[serde(skip)]
    pub at: TextSize,
}

type Arguments<'a> = Vec<(Option<&'a str>, CallExpr<'a>)>;

#[derive(Serialize)]
#[serde(rename_all = "snake_case", tag = "kind", content = "of")]
pub(crate) enum CallExpr<'a> {
    Board,
    Agent,
    /// Something that differs from call to call, such as the depth.
    Varying(#[serde(skip)] TextSize, &'a str),
    /// By its number, and its name unless it is the file itself.
    Module(usize, Option<&'a str>),
    Member(Box<Self>, &'a str),
    Call(Box<Self>, Arguments<'a>),
    Tuple(Vec<Self>),
    /// Worked out before the first call, and kept.
    Once(Box<Self>),
    Source(Excerpt<'a>),
}

/// An expression of the user's, with the local variables and functions that it needs.
#[derive(Serialize)]
pub(crate) struct Excerpt<'a> {
    #[serde(skip)]
    pub expr: &'a Expr,
    #[serde(skip)]
    pub functions: Vec<&'a ast::StmtFunctionDef>,
    pub module: Box<CallExpr<'a>>,
    pub locals: Vec<(&'a str, CallExpr<'a>)>,
    text: &'a str,
    /// Where each of `functions` has its name.
    function_lines: Vec<u32>,
}

impl<'a> CallExpr<'a> {
    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Board | Self::Agent | Self::Varying(..) | Self::Module(..) => Vec::new(),
            Self::Member(inner, _) | Self::Once(inner) => vec![inner],
            Self::Call(function, arguments) => arguments.iter().map(|(_, term)| term).chain([&**function]).collect(),
            Self::Tuple(items) => items.iter().collect(),
            Self::Source(excerpt) => excerpt.locals.iter().map(|(_, term)| term).collect(),
        }
    }

    pub fn has(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        test(self) || self.parts().into_iter().any(|part| part.has(test))
    }

    /// An object stays the same one, even if some of what it is made from varies.
    pub(super) fn varies(&self) -> bool {
        match self {
            Self::Varying(..) => true,
            Self::Once(inner) if matches!(**inner, Self::Call(..)) => false,
            _ => self.parts().into_iter().any(Self::varies),
        }
    }

    pub(super) fn member(self, name: &'a str) -> Self {
        Self::Member(self.into(), name)
    }

    pub(super) fn called(self, arguments: Arguments<'a>) -> Self {
        Self::Call(self.into(), arguments)
    }
}

impl<'a> Outline<'a> {
    /// `name` is a function's whole name, or any name of the file's top level.
    pub fn call_of(&self, name: &'a str) -> Call<'a> {
        let function = self.named(name);
        let lambda = name.strip_suffix(LAMBDA).and_then(|name| self.named(name));
        let lambda = lambda.and_then(|home| Some((self.home(home), self.key_lambda(home)?)));
        let sites = function.map(|function| self.calls_by_the_search(function)).unwrap_or_default();
        let result = match (lambda, function) {
            (Some((home, key)), _) => {
                let pair = CallExpr::Tuple(vec![CallExpr::Varying(key.start(), "the move"), CallExpr::Board]);
                self.excerpt(home, key, None, LONGEST_CHAIN).called(vec![(None, pair)])
            }
            (_, Some(function)) => self
                .adapted_call(function, &sites)
                .or_else(|| self.as_called(&sites))
                .unwrap_or_else(|| self.on_a_board(function)),
            _ => self.module(0).member(name).called(vec![(None, CallExpr::Board)]),
        };
        let is_in_an_agent = self.course_form(name).is_some();
        let mut changes = if is_in_an_agent { self.changes_around(function) } else { Vec::new() };
        let setups = self.setups(&changes, function);
        changes.retain(|change| setups.iter().all(|setup| setup.at != change.at));

        let has_agent = |term: &CallExpr| term.has(&|term| matches!(term, CallExpr::Agent));
        let needs_agent = has_agent(&result) || setups.iter().any(|it| has_agent(&it.owner) || has_agent(&it.value));
        let agent = self.agent.filter(|_| needs_agent).map(|class| self.agent_term(class));
        let item = function.and_then(|function| self.item_of(function, &sites));
        let infinity = self.names_infinity(function, lambda).then_some(WON);
        Call { agent, setups, changes, result, item, infinity }
    }

    /// Those at the leaves, if there are any.
    fn calls_by_the_search(&self, function: FunctionId) -> Vec<Site<'a>> {
        let search = self.reached(self.entry, Some(function));
        let all = self.sites.iter().filter(|site| search.contains(&site.caller)).copied().collect();
        let mut sorts = [self.leaf_sites(false, true), self.leaf_sites(false, false), all];
        sorts.iter_mut().for_each(|sites| sites.retain(|site| site.callee == function && site.call.is_some()));
        sorts.into_iter().find(|sites| !sites.is_empty()).unwrap_or_default()
    }

    pub(super) fn module(&self, module: usize) -> CallExpr<'a> {
        CallExpr::Module(module, self.script.modules()[module].name())
    }

    pub(super) fn class_term(&self, class: ClassId) -> CallExpr<'a> {
        self.module(self.classes[class].module).member(&self.classes[class].syntax.name)
    }

    /// The call of a function that takes just the board.
    fn on_a_board(&self, function: FunctionId) -> CallExpr<'a> {
        self.by_name(function).called(vec![(None, CallExpr::Board)])
    }

    pub(super) fn by_name(&self, function: FunctionId) -> CallExpr<'a> {
        let definition = &self.functions[function];
        let owner = match definition.class {
            Some(class) if self.takes_self(function) => self.object_of(self.object_class(class), LONGEST_CHAIN),
            Some(class) => self.class_term(class),
            None => self.module(definition.module),
        };
        owner.member(&definition.syntax.name)
    }

    fn as_called(&self, sites: &[Site<'a>]) -> Option<CallExpr<'a>> {
        let site = sites.first()?;
        let home = self.home(site.caller);
        let passed = self.passed(site);
        let mut given = self.arguments_at(site, sites, LONGEST_CHAIN);
        let body = &self.functions[site.callee].syntax.body;
        let varying: Vec<usize> = (0..given.len()).filter(|&at| given[at].1.varies()).collect();
        let is_board = |at: &usize| passed[*at].0.is_some_and(|name| is_used_as_a_board(body, name));
        let board = varying.iter().copied().find(is_board).or(varying.first().copied());
        // A board that is kept on an object, as `self.grid` is, may look fixed.
        let Some(board) = board.or_else(|| (0..given.len()).find(is_board)) else {
            // As in `node.value()`.
            let class = self.functions[site.callee].class.filter(|&class| Some(self.object_class(class)) != self.agent);
            return Some(self.wrapper(class?)?.member(&self.functions[site.callee].syntax.name).called(given));
        };
        given[board].1 = self.board_as_passed(home, passed[board].1, passed[board].0.map(|name| (&body[..], name)));

        // An argument such as `len(grid.getAvailableCells())` varies only with the board.
        let whole = passed[board].1.as_attribute_expr().filter(|it| &*it.attr == "map").map(|it| &*it.value);
        let grid =
            whole.unwrap_or(passed[board].1).as_name_expr().filter(|_| matches!(given[board].1, CallExpr::Board));
        for at in varying.into_iter().filter(|&at| at != board) {
            let Some((grid, parameter)) = grid.map(|grid| grid.id.as_str()).zip(passed[at].0) else { continue };
            let follows = |other: &Site<'a>| {
                let (home, value) = self.argument_for(other, parameter)?;
                let value = if self.is_moved_in_place(other.caller, grid) { value } else { self.chased(home, value) };
                Some((home, value)).filter(|_| free_names(value).contains(&grid))
            };
            let Some((home, value)) = follows(site) else { continue };
            let term = self.excerpt(home, value, Some(grid), LONGEST_CHAIN);
            if !term.varies()
                && sites.iter().all(|it| follows(it).is_some_and(|(_, it)| self.text(it) == self.text(value)))
            {
                given[at].1 = term;
                given[board].1 = self.excerpt(home, passed[board].1, Some(grid), LONGEST_CHAIN);
            }
        }
        let function = self.excerpt(home, site.function, None, LONGEST_CHAIN);
        Some(if function.varies() { self.by_name(site.callee) } else { function }.called(given))
    }

    /// An argument is fixed only if all the `sites` agree on it.
    pub(super) fn arguments_at(&self, site: &Site<'a>, sites: &[Site<'a>], chain: usize) -> Arguments<'a> {
        let keywords = site.call.into_iter().flat_map(arguments).map(|(keyword, _)| keyword);
        let term = |(parameter, value): (Option<&'a str>, &'a Expr)| {
            let is_alike = |other: &Site<'a>| {
                let other = parameter.and_then(|name| self.argument_for(other, name));
                // A node may hand its own weights on to its children.
                let makes_an_object = self.functions[site.callee].syntax.name.as_str() == "__init__";
                let is_inherited = |it: &Expr| makes_an_object && it.is_attribute_expr() && last_name(it) == parameter;
                other.is_some_and(|(_, other)| self.text(other) == self.text(value) || is_inherited(other))
            };
            let term = self.excerpt(self.home(site.caller), value, None, chain);
            let is_fixed = sites.iter().all(is_alike) && !term.varies();
            if is_fixed { term } else { CallExpr::Varying(value.start(), parameter.unwrap_or(self.text(value))) }
        };
        keywords.zip(self.passed(site).into_iter().map(term)).collect()
    }

    /// The board, flattened or wrapped if the search does that. `taken_by` is the heuristic's body and parameter.
    fn board_as_passed(&self, home: Home, argument: &'a Expr, taken_by: Option<(&'a [Stmt], &str)>) -> CallExpr<'a> {
        let attributes_of = |(body, name): (&'a [Stmt], &str)| {
            let mut used = BTreeSet::new();
            each_expression(body, |expr| {
                used.extend(expr.as_attribute_expr().filter(|it| is_name(&it.value, name)).map(|it| it.attr.as_str()));
                true
            });
            used
        };
        let used = taken_by.map(attributes_of).unwrap_or_default();
        let has_all = |&class: &ClassId| {
            let is_set = |expr: &Expr, name| expr.as_attribute_expr().is_some_and(|it| it.attr.as_str() == name);
            let has = |name| {
                self.method(class, name).is_some() || any_in(&self.classes[class].syntax.body, |it| is_set(it, name))
            };
            Some(class) != self.agent && !used.is_empty() && used.iter().all(|&name| has(name))
        };
        let is_a_node = |meaning: &Meaning| matches!(meaning, Meaning::Instance(class) if Some(*class) != self.agent);
        let known = self.meanings(home, argument).into_iter().find(is_a_node);
        let class = match known {
            Some(Meaning::Instance(class)) => Some(class),
            _ if used.iter().all(|name| crate::grid_form::is_grid_attribute(name)) => None,
            _ => (0..self.classes.len()).find(has_all),
        };
        let from_the_start = || {
            let entry = self.entry?;
            let mut passed = self.sites_of(entry).iter().flat_map(|site| self.passed(site));
            passed.find_map(|(_, value)| self.flattened(self.home(entry), value))
        };
        let wrapped = class.and_then(|class| self.wrapper(class));
        wrapped
            .or_else(|| self.flattened(home, argument))
            .or_else(|| from_the_start().filter(|_| self.is_passed_down(home, argument)))
            .unwrap_or(CallExpr::Board)
    }

    /// Whether the search keeps its boards as the entry point has made them, and never as the course's.
    fn is_passed_down(&self, home: Home, argument: &Expr) -> bool {
        let Some(entry) = self.entry else { return false };
        let grid = self.functions[entry].syntax.parameters.iter().last().map(|grid| grid.name().as_str());
        let mut passed = self.sites_of(entry).iter().flat_map(|site| self.passed(site));
        let is_the_grid = |value: &Expr| grid.is_some_and(|grid| is_name(value, grid));
        home.function != Some(entry) && argument.is_name_expr() && !passed.any(|(_, value)| is_the_grid(value))
    }

    /// For an expression that lays out one board's tiles anew, such as `board.flatten()`.
    fn flattened(&self, home: Home, expr: &'a Expr) -> Option<CallExpr<'a>> {
        let is_layout = |expr: &Expr| {
            is_call_of(expr, &["flatten", "ravel", "reshape", "sum", "chain", "from_iterable"])
                || expr.is_list_comp_expr()
        };
        let expr = self.chased(home, expr);
        let is_own_layout = self.sites.iter().any(|site| {
            let results = returned(self.functions[site.callee].syntax);
            site.call.is_some_and(|call| call.range() == expr.range() && call.arguments.len() == 1)
                && matches!(results[..], [result] if is_layout(result))
                && !any_within(results[0], Expr::is_slice_expr)
        });
        let inner = expr
            .as_call_expr()
            .filter(|_| is_call_of(expr, &["list", "tuple"]))
            .and_then(|it| it.arguments.args.first());
        let is_layout = is_layout(inner.unwrap_or(expr)) || inner.is_some_and(Expr::is_generator_expr) || is_own_layout;
        let mut varying = free_names(expr)
            .into_iter()
            .filter(|name| self.local(home, name, LONGEST_CHAIN).is_some_and(|term| term.varies()));
        let board = varying.next().filter(|_| is_layout && varying.next().is_none())?;
        Some(self.excerpt(home, expr, Some(board), LONGEST_CHAIN))
    }

    fn constructions(&self, class: ClassId) -> Vec<Site<'a>> {
        let search =
            self.reached(self.entry.into_iter().chain(self.agent.and_then(|it| self.method(it, "__init__"))), None);
        let makes_one =
            |site: &&Site| self.meanings(self.home(site.caller), site.function).contains(&Meaning::Class(class));
        self.sites
            .iter()
            .filter(|site| search.contains(&site.caller) && site.call.is_some())
            .filter(makes_one)
            .copied()
            .collect()
    }

    /// An object of this class around the board.
    fn wrapper(&self, class: ClassId) -> Option<CallExpr<'a>> {
        let sites = self.constructions(class);
        let fullest = sites.iter().max_by_key(|site| (self.passed(site).len(), Some(site.caller) == self.entry))?;
        let mut given = self.arguments_at(fullest, &sites, LONGEST_CHAIN);
        let varying: Vec<usize> = (0..given.len()).filter(|&at| given[at].1.varies()).collect();
        let entry = self.entry?;
        let grid = self.functions[entry].syntax.parameters.iter().last()?.name();
        let root = sites.iter().filter(|site| site.caller == entry).flat_map(|site| self.passed(site));
        let root = root.into_iter().find(|(_, value)| root_name(value) == Some(grid.as_str()));
        let passed = self.passed(fullest);
        let board = root.and_then(|(name, _)| passed.iter().position(|(other, _)| *other == name));
        given[board.or(varying.first().copied())?].1 = match root {
            Some((_, value)) => self.excerpt(self.home(entry), value, Some(grid), LONGEST_CHAIN),
            None => CallExpr::Board,
        };
        Some(self.class_term(class).called(given))
    }

    /// The one object of this class that the search uses.
    fn object_of(&self, class: ClassId, chain: usize) -> CallExpr<'a> {
        if Some(class) == self.agent {
            return CallExpr::Agent;
        }
        let sites = self.constructions(class);
        let given = sites.first().map(|site| self.arguments_at(site, &sites, chain / 2)).unwrap_or_default();
        CallExpr::Once(self.class_term(class).called(given).into())
    }

    /// The variable `board`, if there is one, stands for the board.
    fn excerpt(&self, home: Home, expr: &'a Expr, board: Option<&'a str>, chain: usize) -> CallExpr<'a> {
        let mut functions: Vec<&ast::StmtFunctionDef> = Vec::new();
        let mut locals = Vec::new();
        let mut seen = HashSet::new();
        let mut pending = free_names(expr);
        while let Some(name) = pending.pop() {
            let Some(owner) = self.owner_of(home, name).filter(|_| seen.insert(name)) else { continue };
            match self.function_in(self.home(owner), name) {
                Some(nested) => {
                    let syntax = self.functions[nested].syntax;
                    functions.push(syntax);
                    pending.extend(names_from_outside(syntax));
                }
                None if board == Some(name) => locals.push((name, CallExpr::Board)),
                None => locals.extend(self.local(home, name, chain).map(|term| (name, term))),
            }
        }
        // A lambda's or a comprehension's variable has no owner, but is no global.
        let is_bound_around =
            |name: &&str| self.owner_of(home, name).is_none() && self.is_loop_variable(home, name, expr);
        locals.extend(
            free_names(expr)
                .into_iter()
                .filter(is_bound_around)
                .map(|name| (name, CallExpr::Varying(expr.start(), name))),
        );
        locals.iter_mut().filter(|(name, _)| board == Some(*name)).for_each(|(_, term)| *term = CallExpr::Board);
        let function_lines = functions.iter().map(|function| self.script.line(function.name.start())).collect();
        let module = self.module(home.module).into();
        CallExpr::Source(Excerpt { expr, functions, module, locals, text: self.text(expr), function_lines })
    }

    fn is_loop_variable(&self, home: Home, name: &str, within: &Expr) -> bool {
        let is_around = |it: &Expr| it.range().contains_range(within.range()) && bound_by(it).contains(&name);
        home.function.is_some_and(|id| any_in(&self.functions[id].syntax.body, is_around))
    }

    /// `None` for a global.
    fn local(&self, home: Home, name: &'a str, chain: usize) -> Option<CallExpr<'a>> {
        let owner = self.owner_of(home, name)?;
        let varying = CallExpr::Varying(self.functions[owner].syntax.name.start(), name);
        let Some(chain) = chain.checked_sub(1) else { return Some(varying) };
        if let Some(class) = self.class_of_self(owner, name) {
            return Some(self.object_of(class, chain));
        }
        let term = self.only_value(owner, name).map(|(home, value)| {
            let class = value.as_call_expr().and_then(|call| self.meanings(home, &call.func).first()?.class());
            let is_made_once =
                class.filter(|&class| self.constructions(class).len() == 1 && home.function == self.entry);
            match is_made_once.map(|class| self.object_of(class, chain)) {
                Some(object) if !object.has(&|term| matches!(term, CallExpr::Varying(..))) => object,
                _ => CallExpr::Once(self.excerpt(home, value, None, chain).into()),
            }
        });
        Some(term.filter(|term| !term.varies()).unwrap_or(varying))
    }

    /// The one expression that a local variable gets its value from, through any calls that only pass it on.
    fn only_value(&self, owner: FunctionId, name: &'a str) -> Option<(Home, &'a Expr)> {
        let search = self.reached(self.entry, None);
        let mut values: Vec<(Home, &Expr)> = Vec::new();
        let mut seen = HashSet::new();
        let mut pending = vec![(owner, name)];
        while let Some((owner, name)) = pending.pop() {
            let is_parameter = self.functions[owner].syntax.parameters.includes(name);
            match self.functions[owner].assigned.get(name).map(Vec::as_slice) {
                _ if !seen.insert((owner, name)) => {}
                _ if self.is_changed(owner, name) => return None,
                Some(&[Some(value)]) if !is_parameter => values.push((self.home(owner), value)),
                None if is_parameter && Some(owner) != self.entry => {
                    for site in self.sites.iter().filter(|site| site.callee == owner && search.contains(&site.caller)) {
                        let (home, value) = self.argument_for(site, name)?;
                        let passed_on = value.as_name_expr().map(|it| it.id.as_str());
                        let passed_on = passed_on.and_then(|name| Some((self.owner_of(home, name)?, name)));
                        match passed_on.filter(|&(owner, name)| self.class_of_self(owner, name).is_none()) {
                            Some(variable) => pending.push(variable),
                            None => values.push((home, value)),
                        }
                    }
                }
                _ => return None,
            }
        }
        let first = *values.first()?;
        values.iter().all(|(_, value)| self.text(*value) == self.text(first.1)).then_some(first)
    }

    /// What a local variable was assigned, if that was done just once. Otherwise the expression itself.
    pub(super) fn chased(&self, home: Home, mut expr: &'a Expr) -> &'a Expr {
        for _ in 0..LONGEST_CHAIN {
            let name = expr.as_name_expr().map(|name| name.id.as_str());
            let values = home.function.zip(name).and_then(|(id, name)| self.functions[id].assigned.get(name));
            let Some(&[Some(value)]) = values.map(Vec::as_slice) else { break };
            expr = value;
        }
        expr
    }

    /// The search's only assignment to a variable, if the entry point always makes it before it searches.
    fn setups(&self, changes: &[Change<'a>], heuristic: Option<FunctionId>) -> Vec<Setup<'a>> {
        let Some(entry) = self.entry else { return Vec::new() };
        let home = self.home(entry);
        let searches = |statement: &Stmt| {
            let mut sites =
                self.sites_of(entry).iter().filter(|site| statement.range().contains(site.function.start()));
            sites.any(|site| heuristic.is_some_and(|id| self.reached([site.callee], None).contains(&id)))
        };
        let before = self.functions[entry].syntax.body.iter().take_while(|statement| !searches(statement));
        let setup = |assign: &'a ast::StmtAssign| {
            let [target] = &assign.targets[..] else { return None };
            let change = changes.iter().find(|change| change.at == target.start() && !change.in_place)?;
            let owner = match (change.variable, target) {
                (Variable::Global(module, _), Expr::Name(_)) => self.module(module),
                (_, Expr::Attribute(attribute)) => self.excerpt(home, &attribute.value, None, LONGEST_CHAIN),
                _ => return None,
            };
            let value = self.excerpt(home, &assign.value, None, LONGEST_CHAIN);
            let attribute = change.variable.name();
            let is_the_only = changes.iter().filter(|other| other.variable == change.variable).count() == 1;
            let reads_itself = any_within(&assign.value, |inner| last_name(inner) == Some(attribute));
            let is_fixed = is_the_only && !reads_itself && !owner.varies() && !value.varies();
            is_fixed.then_some(Setup { owner, attribute, value, at: change.at })
        };
        before.filter_map(Stmt::as_assign_stmt).filter_map(setup).collect()
    }

    /// The index that the search takes of the result, or else the only item that is not written out as it is.
    fn item_of(&self, function: FunctionId, sites: &[Site<'a>]) -> Option<usize> {
        let home = self.home(function);
        let results = returned(self.functions[function].syntax).into_iter();
        let tuples: Vec<&[Expr]> = results.filter_map(|value| elements(self.chased(home, value))).collect();
        let is_computed = |at: &usize| {
            let items = tuples.iter().filter_map(|items| items.get(*at)).map(|item| self.chased(home, item));
            let parameters = &self.functions[function].syntax.parameters;
            let is_passed_on = |item: &Expr| item.as_name_expr().is_some_and(|name| parameters.includes(&name.id));
            items
                .into_iter()
                .any(|item| !item.is_literal_expr() && literal_value(item).is_none() && !is_passed_on(item))
        };
        let computed: Vec<usize> = (0..tuples.first()?.len()).filter(is_computed).collect();
        let mut taken = None;
        for site in sites {
            each_expression(&self.functions[site.caller].syntax.body, |expr| {
                let item = expr.as_subscript_expr().filter(|it| site.call.map(Ranged::range) == Some(it.value.range()));
                let index = item.and_then(|item| literal_value(&item.slice)).filter(|index| index.value >= 0.0);
                taken = taken.or(index.map(|index| index.value as usize));
                true
            });
        }
        taken.or((computed.len() == 1).then(|| computed[0])).filter(|_| self.entry.is_some())
    }

    fn names_infinity(&self, function: Option<FunctionId>, lambda: Option<(Home, &'a Expr)>) -> bool {
        let is_infinite = |expr: &Expr| {
            let text =
                expr.as_call_expr().filter(|_| is_call_of(expr, &["float"])).and_then(|it| it.arguments.args.first());
            let number =
                text.and_then(Expr::as_string_literal_expr).and_then(|it| it.value.to_str().trim().parse().ok());
            number.is_some_and(f64::is_infinite) || matches!(last_name(expr), Some("inf" | "Inf" | "infty"))
        };
        let names_it = |home: Home, expr: &'a Expr| {
            let values = match expr {
                Expr::Name(name) => self.values_of(home, &name.id),
                Expr::Attribute(attribute) => self.attribute_values.get(&*attribute.attr).cloned().unwrap_or_default(),
                _ => Vec::new(),
            };
            is_infinite(expr) || values.into_iter().any(|(_, value)| any_within(value, is_infinite))
        };
        let sites = lambda.iter().flat_map(|(home, key)| {
            let all = home.function.into_iter().flat_map(|id| self.sites_of(id));
            all.filter(|site| key.range().contains(site.function.start()))
        });
        let mut reached = self.reached(sites.map(|site| site.callee).chain(function), None).into_iter();
        lambda.is_some_and(|(_, key)| any_within(key, is_infinite))
            || reached.any(|id| any_in(&self.functions[id].syntax.body, |expr| names_it(self.home(id), expr)))
    }

    /// A variable that the heuristic reads and never sets, though it differs from call to call. The machine can tell
    /// exactly, so this is for code that does not compile.
    pub fn likely_state(&self, name: &'a str) -> Option<(TextSize, &'a str)> {
        let (call, function) = (self.call_of(name), self.named(name)?);
        let reached = self.reached([function], None);
        let own: Vec<Change> = reached.iter().flat_map(|&id| self.changes_of(id)).collect();
        let reads = |variable: Variable<'a>, id: FunctionId| {
            any_in(&self.functions[id].syntax.body, |expr| match (variable, expr) {
                (Variable::Attribute(name), Expr::Attribute(it)) => {
                    it.attr.as_str() == name && is_name(&it.value, "self")
                }
                (Variable::Global(module, name), _) => {
                    is_name(expr, name)
                        && self.functions[id].module == module
                        && self.owner_of(self.home(id), name).is_none()
                }
                _ => false,
            })
        };
        let mut changes = call.changes.iter().filter(|change| own.iter().all(|own| own.variable != change.variable));
        let changed = changes.find(|change| reached.iter().any(|&id| reads(change.variable, id)));
        let body = &self.functions[function].syntax.body;
        let argument = call.result.parts().into_iter().find_map(|term| match *term {
            CallExpr::Varying(at, name) if any_in(body, |expr| is_name(expr, name)) => Some((at, name)),
            _ => None,
        });
        changed.map(|change| (change.at, change.variable.name())).or(argument)
    }
}

pub(super) fn is_used_as_a_board(body: &[Stmt], name: &str) -> bool {
    let is_named_so = ["grid", "board", "state", "node"].contains(&name);
    is_named_so
        || any_in(body, |expr| match expr {
            Expr::Attribute(ast::ExprAttribute { value, .. }) | Expr::Subscript(ast::ExprSubscript { value, .. }) => {
                is_name(value, name)
            }
            _ => false,
        })
}

/// The variables of a lambda or a comprehension.
fn bound_by(expr: &Expr) -> Vec<&str> {
    match expr {
        Expr::Lambda(lambda) => {
            lambda.parameters.iter().flat_map(|all| all.iter()).map(|it| it.name().as_str()).collect()
        }
        Expr::Generator(ast::ExprGenerator { generators, .. })
        | Expr::ListComp(ast::ExprListComp { generators, .. })
        | Expr::SetComp(ast::ExprSetComp { generators, .. })
        | Expr::DictComp(ast::ExprDictComp { generators, .. }) => crate::names::loop_variables(generators).to_vec(),
        _ => Vec::new(),
    }
}

fn free_names(expr: &Expr) -> Vec<&str> {
    let (mut read, mut bound) = (BTreeSet::new(), BTreeSet::new());
    each_within(expr, |inner| {
        read.extend(inner.as_name_expr().map(|name| name.id.as_str()));
        bound.extend(bound_by(inner));
        true
    });
    read.difference(&bound).copied().collect()
}

fn names_from_outside(function: &ast::StmtFunctionDef) -> Vec<&str> {
    let own = Bindings::of_block(&function.body).locals();
    let mut names = Vec::new();
    each_expression(&function.body, |expr| {
        names.extend(free_names(expr));
        false
    });
    names.retain(|name| !own.contains(name) && !function.parameters.includes(name));
    names.extend(function.parameters.iter_non_variadic_params().filter_map(|it| it.default()).flat_map(free_names));
    names
}
