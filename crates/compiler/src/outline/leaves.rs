//! Finds the functions that an agent's search values its leaves with.

use std::collections::{BTreeMap, BTreeSet};

use ruff_python_ast::{self as ast, CmpOp, Expr, Operator, Stmt, UnaryOp};
use ruff_text_size::Ranged;

use super::{FunctionId, Outline, Site, any_in, any_within, arguments, is_call_of, is_name, returned};
use crate::constants::{elements, literal_value};
use crate::names::{MUTATING_METHODS, each_own, each_within, last_name, root_name};

/// Ends the name of a heuristic that is a `lambda`, after that of the function which it stands in.
pub(super) const LAMBDA: &str = ".lambda";

/// The courses' calls that give a board after a move.
const SLIDES: [&str; 5] = ["getAvailableMoves", "merge_up", "merge_down", "merge_left", "merge_right"];
/// Those that make a move on their own grid.
const MOVES_IN_PLACE: [&str; 5] = ["move", "moveUD", "moveLR", "insertTile", "setCellValue"];

impl<'a> Outline<'a> {
    /// The whole names of the functions that may be the heuristic. The likeliest sort comes first.
    pub fn leaves(&self) -> Vec<Vec<String>> {
        let names = |sites: &[Site]| -> Vec<String> {
            let ids: BTreeSet<FunctionId> = sites.iter().map(|site| site.callee).collect();
            let is_inner = |id: &FunctionId| ids.iter().any(|&it| it != *id && self.reached([it], None).contains(id));
            ids.iter().filter(|id| !is_inner(id)).map(|&id| self.functions[id].name.clone()).collect()
        };
        let [deep, all, ordering] = [(false, true), (false, false), (true, false)]
            .map(|(counts_sorting, is_deep)| names(&self.leaf_sites(counts_sorting, is_deep)));
        // A key that has the search go on, as over the new tiles, is a part of the search.
        let searching: BTreeSet<FunctionId> = self.leaf_sites(false, false).iter().map(|site| site.caller).collect();
        let searches_on = |id: FunctionId, key: &Expr| {
            let within = self.sites_of(id).iter().filter(|site| key.range().contains_range(site.function.range()));
            !self.reached(within.map(|site| site.callee), None).is_disjoint(&searching)
        };
        let is_keyed = |&id: &FunctionId| self.key_lambda(id).is_some_and(|key| !searches_on(id, key));
        let keyed = self.reached(self.entry, None).into_iter().filter(is_keyed);
        let lambdas: Vec<String> = keyed.map(|id| format!("{}{LAMBDA}", self.functions[id].name)).collect();
        vec![deep, lambdas, all, ordering]
    }

    /// The calls by which the search gets its values. If `is_deep`, only those under a recursion.
    pub(super) fn leaf_sites(&self, counts_sorting: bool, is_deep: bool) -> Vec<Site<'a>> {
        let reached = self.reached(self.entry, None);
        let valued: BTreeMap<FunctionId, Vec<Site>> =
            reached.iter().map(|&id| (id, self.valued_sites(id, counts_sorting))).collect();
        let below: BTreeMap<FunctionId, BTreeSet<FunctionId>> =
            reached.iter().map(|&id| (id, self.reached(self.callees(id), None))).collect();

        // A heuristic may have a recursion of its own, such as a flood fill. That makes no moves, and values no leaves.
        let is_searching = |id: FunctionId, circle: &BTreeSet<FunctionId>| {
            let walks_a_tree = any_in(&self.functions[id].syntax.body, |it| last_name(it) == Some("children"));
            walks_a_tree || self.makes_moves(id) || valued[&id].iter().any(|site| !circle.contains(&site.callee))
        };
        let recursive = reached.iter().copied().filter(|id| {
            let circle: BTreeSet<_> = below[id].iter().copied().filter(|other| below[other].contains(id)).collect();
            circle.iter().any(|&member| is_searching(member, &circle))
        });
        let recursive: BTreeSet<FunctionId> = recursive.collect();
        let looks_ahead = |id: &FunctionId| valued[id].iter().any(|site| self.is_on_a_later_board(site));
        let core: BTreeSet<_> = reached.iter().copied().filter(looks_ahead).chain(recursive.iter().copied()).collect();
        let mut search: BTreeSet<_> = reached.iter().copied().filter(|id| !below[id].is_disjoint(&core)).collect();
        search.extend(self.choosers(&core));
        search.extend(core);

        // A search may build its tree first, and keep each value on its node.
        let results = recursive.iter().flat_map(|&id| returned(self.functions[id].syntax));
        let results = results.flat_map(|value| elements(value).unwrap_or(std::slice::from_ref(value)));
        let kept = results.filter_map(|value| self.attribute_values.get(&*value.as_attribute_expr()?.attr)).flatten();
        let kept: Vec<_> = kept.map(|(_, value)| value.range()).collect();
        let is_kept = |site: &&Site| site.call.is_some_and(|call| kept.contains(&call.range()));
        let kept = reached.iter().flat_map(|&id| self.sites_of(id)).filter(is_kept);

        let callers = if is_deep { &self.reached(recursive, None) & &search } else { search.clone() };
        let mut sites: Vec<Site> = callers.into_iter().flat_map(|id| &valued[&id]).chain(kept).copied().collect();
        sites.retain(|site| !search.contains(&site.callee) && !self.gives_a_list(site.callee));
        let usual: BTreeSet<_> =
            sites.iter().filter(|site| !self.is_at_the_end(site)).map(|site| site.callee).collect();
        sites.retain(|site| usual.is_empty() || usual.contains(&site.callee));
        sites
    }

    /// As of the moves or of a node's children.
    fn gives_a_list(&self, function: FunctionId) -> bool {
        returned(self.functions[function].syntax).into_iter().any(|result| {
            let result = self.chased(self.home(function), result);
            let starts_empty = elements(result).is_some_and(<[Expr]>::is_empty);
            starts_empty || result.is_list_comp_expr() || is_call_of(result, &["sorted", "list"])
        })
    }

    /// Whether the call is only for a board with no move left, as under `if not moves:`.
    fn is_at_the_end(&self, site: &Site<'a>) -> bool {
        let home = self.home(site.caller);
        let is_about_moves = |expr: &'a Expr| {
            is_call_of(self.chased(home, expr), &["getAvailableMoves", "getAvailableCells", "canMove", "move_exists"])
        };
        let mut is_at_the_end = false;
        let visit = |statement: &'a Stmt| {
            let Stmt::If(choice) = statement else { return };
            let finds_none = match &*choice.test {
                Expr::UnaryOp(test) => test.op == UnaryOp::Not && is_about_moves(&test.operand),
                Expr::Compare(test) => test.ops[..] == [CmpOp::Eq] && any_within(&test.left, is_about_moves),
                _ => false,
            };
            is_at_the_end |= finds_none && choice.body.iter().any(|it| it.range().contains(site.function.start()));
        };
        each_own(&self.functions[site.caller].syntax.body, visit, |_| false);
        is_at_the_end
    }

    pub(super) fn is_moved_in_place(&self, function: FunctionId, name: &str) -> bool {
        any_in(&self.functions[function].syntax.body, |expr| {
            let receiver = expr.as_call_expr().and_then(|call| root_name(&call.func));
            is_call_of(expr, &MOVES_IN_PLACE) && receiver == Some(name)
        })
    }

    /// The entry point, and the functions whose result it passes on as its move, down to the `core` of the search.
    fn choosers(&self, core: &BTreeSet<FunctionId>) -> BTreeSet<FunctionId> {
        let mut choosers = BTreeSet::new();
        let mut pending = Vec::from_iter(self.entry);
        while let Some(id) = pending.pop() {
            if core.contains(&id) || !choosers.insert(id) {
                continue;
            }
            for value in returned(self.functions[id].syntax) {
                let value = self.chased(self.home(id), value.as_subscript_expr().map_or(value, |item| &item.value));
                let is_it = |site: &&Site| site.call.is_some_and(|call| call.range() == value.range());
                pending.extend(self.sites_of(id).iter().filter(is_it).map(|site| site.callee));
            }
        }
        choosers
    }

    fn makes_moves(&self, function: FunctionId) -> bool {
        any_in(&self.functions[function].syntax.body, |it| is_call_of(it, &SLIDES) || is_call_of(it, &MOVES_IN_PLACE))
    }

    /// Whether the call is about a board that the caller has made a move on.
    fn is_on_a_later_board(&self, site: &Site<'a>) -> bool {
        let slides = |expr: &'a Expr| {
            let mut called =
                self.sites_of(site.caller).iter().filter(|it| expr.range().contains_range(it.function.range()));
            any_within(expr, |inner| is_call_of(inner, &SLIDES))
                || called.any(|it| self.reached([it.callee], None).into_iter().any(|id| self.makes_moves(id)))
        };
        let body = &self.functions[site.caller].syntax.body;
        let sources = sources(body);
        let is_moved = |name: &str| {
            let is_counted = |value: &Expr| is_call_of(value, &["len"]);
            sources.get(name).into_iter().flatten().any(|value| !is_counted(value) && slides(value))
                || self.is_moved_in_place(site.caller, name)
        };
        let mut given = site.call.into_iter().flat_map(arguments).map(|(_, value)| value);
        given.any(|value| root_name(value).map_or_else(|| value.is_call_expr() && slides(value), is_moved))
    }

    /// The calls whose result goes into what the function returns, or into its best value so far. A result that only
    /// decides a branch, a depth or the order of the moves does not.
    fn valued_sites(&self, function: FunctionId, counts_sorting: bool) -> Vec<Site<'a>> {
        let syntax = self.functions[function].syntax;
        let mut sources = sources(&syntax.body);
        let mut pending = returned(syntax);
        let mut sorted = Vec::new();
        let on_expression = |expr: &'a Expr| {
            sorted.extend(expr.as_call_expr().filter(|_| is_call_of(expr, &["sort"])).and_then(|it| holder(&it.func)));
            true
        };
        each_own(&syntax.body, |statement| pending.extend(self.contenders(statement)), on_expression);
        sources.retain(|name, _| counts_sorting || !sorted.contains(name));

        let mut valued = Vec::new();
        while let Some(value) = pending.pop() {
            each_within(value, |expr| {
                let is_it = |site: &&Site| site.call.map_or(site.function.range(), Ranged::range) == expr.range();
                let makes_an_object = |site: &&Site| self.functions[site.callee].syntax.name.as_str() == "__init__";
                let before = valued.len();
                valued.extend(self.sites_of(function).iter().filter(is_it).filter(|it| !makes_an_object(it)).copied());
                match expr {
                    _ if valued.len() > before => {}
                    Expr::Name(name) => pending.extend(sources.remove(name.id.as_str()).unwrap_or_default()),
                    Expr::Attribute(attribute) => {
                        pending.extend(sources.remove(attribute.attr.as_str()).unwrap_or_default());
                        return true;
                    }
                    Expr::If(choice) => pending.extend([&*choice.body, &*choice.orelse]),
                    Expr::Subscript(item) => pending.push(&item.value),
                    Expr::BinOp(ast::ExprBinOp { op: Operator::Div, left, .. }) => pending.push(left),
                    Expr::Compare(_) | Expr::UnaryOp(ast::ExprUnaryOp { op: UnaryOp::Not, .. }) => {}
                    _ => {
                        return !is_call_of(expr, &["len", "range"])
                            && (counts_sorting || !is_call_of(expr, &["sorted"]));
                    }
                }
                false
            });
        }
        valued
    }

    /// `value` in `if value > best: best = value`.
    fn contenders(&self, statement: &'a Stmt) -> Vec<&'a Expr> {
        let Stmt::If(choice) = statement else { return Vec::new() };
        let mut compared = Vec::new();
        each_within(&choice.test, |expr| {
            let is_order = |op: &CmpOp| matches!(op, CmpOp::Lt | CmpOp::LtE | CmpOp::Gt | CmpOp::GtE);
            let chain = expr.as_compare_expr().filter(|chain| chain.ops.iter().all(is_order));
            compared.extend(chain.into_iter().flat_map(|chain| chain.comparators.iter().chain([&*chain.left])));
            true
        });
        let kept: Vec<&Expr> = choice.body.iter().filter_map(Stmt::as_assign_stmt).map(|it| &*it.value).collect();
        let kept = kept.iter().flat_map(|&value| elements(value).unwrap_or(std::slice::from_ref(value)));
        kept.filter(|&value| compared.iter().any(|&side| self.text(side) == self.text(value))).collect()
    }

    /// The key of `max(grid.getAvailableMoves(), key=lambda pair: …)`, if it does more than call a function.
    pub(super) fn key_lambda(&self, function: FunctionId) -> Option<&'a Expr> {
        let home = self.home(function);
        let mut found = None;
        let visit = |expr: &'a Expr| {
            let key = || {
                let call = expr.as_call_expr().filter(|_| is_call_of(expr, &["max"]))?;
                let key = &call.arguments.find_keyword("key")?.value;
                let lambda = key.as_lambda_expr()?;
                let pair = lambda.parameters.as_ref()?.iter().next()?.name();
                let takes_the_grid = any_within(&lambda.body, |inner| {
                    inner.as_subscript_expr().is_some_and(|item| {
                        is_name(&item.value, pair) && literal_value(&item.slice).is_some_and(|it| it.value == 1.0)
                    })
                });
                let result = lambda.body.as_subscript_expr().map_or(&*lambda.body, |item| &item.value);
                let only_calls =
                    self.sites_of(function).iter().any(|it| it.call.map(Ranged::range) == Some(result.range()));
                let is_over_moves = is_call_of(self.chased(home, call.arguments.args.first()?), &["getAvailableMoves"]);
                (is_over_moves && takes_the_grid && !only_calls).then_some(key)
            };
            found = found.or_else(key);
            true
        };
        each_own(&self.functions[function].syntax.body, |_| {}, visit);
        found
    }
}

/// `scores` for `scores[move]`, `self.scores` and `scores.append`.
fn holder(expr: &Expr) -> Option<&str> {
    match expr {
        Expr::Subscript(item) => holder(&item.value),
        Expr::Attribute(method) if MUTATING_METHODS.split(' ').any(|name| name == method.attr.as_str()) => {
            holder(&method.value)
        }
        _ => last_name(expr),
    }
}

/// By name, all that is assigned to a variable or an attribute, added to it, or put into it.
fn sources(body: &[Stmt]) -> BTreeMap<&str, Vec<&Expr>> {
    let mut flows: Vec<(&Expr, &Expr)> = Vec::new();
    let mut within: Vec<(&Expr, &Expr)> = Vec::new();
    each_own(
        body,
        |statement| match statement {
            Stmt::Assign(assign) => flows.extend(assign.targets.iter().map(|target| (target, &*assign.value))),
            Stmt::AnnAssign(assign) => flows.extend(assign.value.as_deref().map(|value| (&*assign.target, value))),
            Stmt::AugAssign(assign) if assign.op != Operator::Div => flows.push((&assign.target, &assign.value)),
            Stmt::For(each) => flows.push((&each.target, &each.iter)),
            _ => {}
        },
        |expr| {
            match expr {
                Expr::Call(call) if is_call_of(expr, &["append", "extend", "insert", "sort"]) => {
                    within.extend(arguments(call).map(|(_, value)| (&*call.func, value)))
                }
                Expr::Named(named) => within.push((&named.target, &named.value)),
                Expr::Generator(ast::ExprGenerator { generators, .. })
                | Expr::ListComp(ast::ExprListComp { generators, .. })
                | Expr::DictComp(ast::ExprDictComp { generators, .. }) => {
                    within.extend(generators.iter().map(|clause| (&clause.target, &clause.iter)))
                }
                _ => {}
            }
            true
        },
    );
    flows.append(&mut within);
    let mut sources: BTreeMap<&str, Vec<&Expr>> = BTreeMap::new();
    while let Some((target, value)) = flows.pop() {
        match elements(target) {
            Some(targets) => flows.extend(targets.iter().map(|target| (target, value))),
            None => holder(target).into_iter().for_each(|name| sources.entry(name).or_default().push(value)),
        }
    }
    sources
}
