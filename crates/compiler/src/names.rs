//! Which names a piece of source binds, reads and changes.

use std::collections::BTreeSet;
use std::rc::Rc;

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Stmt};

use crate::Script;

/// `c` for `a.b.c` and for `a.b.c(…)`.
pub(crate) fn last_name(expr: &Expr) -> Option<&str> {
    match expr {
        Expr::Name(name) => Some(&name.id),
        Expr::Attribute(attribute) => Some(&attribute.attr),
        Expr::Call(call) => last_name(&call.func),
        _ => None,
    }
}

/// `a` for `a[i].b`.
pub(crate) fn root_name(expr: &Expr) -> Option<&str> {
    match expr {
        Expr::Name(name) => Some(&name.id),
        Expr::Attribute(attribute) => root_name(&attribute.value),
        Expr::Subscript(subscript) => root_name(&subscript.value),
        _ => None,
    }
}

pub(crate) fn imported_name(alias: &ast::Alias) -> &str {
    alias.asname.as_ref().map_or_else(|| alias.name.split('.').next().unwrap_or_default(), |name| name.as_str())
}

pub(crate) fn loop_variables(clauses: &[ast::Comprehension]) -> Rc<[&str]> {
    let mut bindings = Bindings::default();
    clauses.iter().for_each(|clause| bindings.visit_expr(&clause.target));
    bindings.locals()
}

/// Whether this is `if __name__ == "__main__":`.
pub(crate) fn is_main_block(statement: &Stmt) -> bool {
    let test = statement.as_if_stmt().and_then(|block| block.test.as_compare_expr());
    test.is_some_and(|test| [&*test.left, &test.comparators[0]].iter().any(|side| last_name(side) == Some("__name__")))
}

struct Walk<S, E> {
    on_statement: S,
    on_expression: E,
}

impl<'a, S: FnMut(&'a Stmt) -> bool, E: FnMut(&'a Expr) -> bool> Visitor<'a> for Walk<S, E> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        if (self.on_statement)(statement) {
            visitor::walk_stmt(self, statement);
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        if (self.on_expression)(expr) {
            visitor::walk_expr(self, expr);
        }
    }

    fn visit_annotation(&mut self, _: &'a Expr) {}
}

/// Visits statements from the outside in. `visit` says whether to go into one.
pub(crate) fn each_statement<'a>(body: &'a [Stmt], visit: impl FnMut(&'a Stmt) -> bool) {
    Walk { on_statement: visit, on_expression: |_| false }.visit_body(body);
}

/// Visits expressions from the outside in. `visit` says whether to go into one.
pub(crate) fn each_expression<'a>(body: &'a [Stmt], visit: impl FnMut(&'a Expr) -> bool) {
    Walk { on_statement: |_| true, on_expression: visit }.visit_body(body);
}

/// Visits the statements and expressions of a block, but not those inside its functions and classes.
pub(crate) fn each_own<'a>(
    body: &'a [Stmt],
    mut on_statement: impl FnMut(&'a Stmt),
    on_expression: impl FnMut(&'a Expr) -> bool,
) {
    let on_statement = |statement| {
        on_statement(statement);
        !matches!(statement, Stmt::FunctionDef(_) | Stmt::ClassDef(_))
    };
    Walk { on_statement, on_expression }.visit_body(body);
}

pub(crate) fn each_within<'a>(expr: &'a Expr, visit: impl FnMut(&'a Expr) -> bool) {
    Walk { on_statement: |_| true, on_expression: visit }.visit_expr(expr);
}

/// The names that a block binds in its own scope.
#[derive(Default)]
pub(crate) struct Bindings<'a> {
    pub names: BTreeSet<&'a str>,
    /// Those of `global` and `nonlocal`.
    pub outer: BTreeSet<&'a str>,
    pub yields: bool,
}

impl<'a> Bindings<'a> {
    pub fn of_block(body: &'a [Stmt]) -> Self {
        let mut bindings = Self::default();
        bindings.visit_body(body);
        bindings
    }

    pub fn of_expression(expr: &'a Expr) -> Self {
        let mut bindings = Self::default();
        bindings.visit_expr(expr);
        bindings
    }

    /// Sorted.
    pub fn locals(&self) -> Rc<[&'a str]> {
        self.names.difference(&self.outer).copied().collect()
    }
}

impl<'a> Visitor<'a> for Bindings<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::FunctionDef(ast::StmtFunctionDef { name, .. }) | Stmt::ClassDef(ast::StmtClassDef { name, .. }) => {
                self.names.insert(name);
            }
            Stmt::Global(ast::StmtGlobal { names, .. }) | Stmt::Nonlocal(ast::StmtNonlocal { names, .. }) => {
                self.outer.extend(names.iter().map(|name| name.as_str()));
            }
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        self.yields |= matches!(expr, Expr::Yield(_) | Expr::YieldFrom(_));
        match expr {
            Expr::Name(name) if !name.ctx.is_load() => drop(self.names.insert(&name.id)),
            Expr::Lambda(_) => {}
            _ => visitor::walk_expr(self, expr),
        }
    }

    fn visit_alias(&mut self, alias: &'a ast::Alias) {
        self.names.insert(imported_name(alias));
    }

    // Its loop variables are its own, but a `:=` in it binds out here.
    fn visit_comprehension(&mut self, clause: &'a ast::Comprehension) {
        clause.ifs.iter().for_each(|test| self.visit_expr(test));
    }
}

pub(crate) const MUTATING_METHODS: &str =
    "append extend insert pop remove clear reverse sort add update setdefault fill resize";
const READ_ONLY_CALLS: &str = "print pprint len sum min max zip enumerate sorted list tuple str repr format array";

/// The names that a statement mentions, whatever their scope.
#[derive(Default)]
pub(crate) struct Mentions<'a> {
    pub read: BTreeSet<&'a str>,
    /// The roots of what has an item set, or a method such as `append` called.
    pub changed: BTreeSet<&'a str>,
    /// The roots of arguments.
    pub passed: BTreeSet<&'a str>,
    pub globals: BTreeSet<&'a str>,
    /// How many expressions were looked at.
    pub size: usize,
}

impl<'a> Mentions<'a> {
    pub fn within(statement: &'a Stmt) -> Self {
        let mut mentions = Self::default();
        mentions.add(std::slice::from_ref(statement));
        mentions
    }

    /// What running a statement may touch, also through the script's functions.
    pub fn reached_from(statement: &'a Stmt, script: &'a Script) -> Self {
        let mut mentions = Self::within(statement);
        // What it changes may be another name for anything that it reads.
        let mut changed = if mentions.changed.is_empty() { mentions.passed.clone() } else { mentions.read.clone() };
        for function in reached_functions(script, mentions.read.iter().copied()) {
            mentions.add(&function.body);
        }
        mentions.changed.append(&mut changed);
        mentions
    }

    fn add(&mut self, body: &'a [Stmt]) {
        each_statement(body, |statement| {
            if let Stmt::Global(global) = statement {
                self.globals.extend(global.names.iter().map(|name| name.as_str()));
            }
            true
        });
        let among = |names: &str, call| last_name(call).is_some_and(|name| names.split(' ').any(|own| own == name));
        each_expression(body, |expr| {
            self.size += 1;
            match expr {
                Expr::Name(name) => drop(self.read.insert(&name.id)),
                Expr::Subscript(subscript) if !subscript.ctx.is_load() => self.changed.extend(root_name(expr)),
                Expr::Call(call) if among(MUTATING_METHODS, expr) => self.changed.extend(root_name(&call.func)),
                Expr::Call(call) if !among(READ_ONLY_CALLS, expr) => {
                    self.passed.extend(call.arguments.args.iter().filter_map(root_name));
                }
                _ => {}
            }
            true
        });
    }
}

/// The top-level functions of these names, and all that they mention in turn.
pub(crate) fn reached_functions<'a, 'n>(
    script: &'a Script,
    names: impl IntoIterator<Item = &'n str>,
) -> Vec<&'a ast::StmtFunctionDef> {
    let mut pending: Vec<_> = names.into_iter().filter_map(|name| script.definition(name)).collect();
    let mut seen = BTreeSet::new();
    let mut reached = Vec::new();
    while let Some(function) = pending.pop() {
        if seen.insert(function.name.as_str()) {
            reached.push(function);
            each_expression(&function.body, |expr| {
                pending.extend(expr.as_name_expr().and_then(|name| script.definition(&name.id)));
                true
            });
        }
    }
    reached
}
