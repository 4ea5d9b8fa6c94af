//! Finds the summands of a function's result in its source, and names them.

use std::collections::BTreeSet;

use ruff_python_ast::{self as ast, Expr, Operator, Stmt, UnaryOp};
use ruff_text_size::{Ranged, TextRange};

use crate::constants::{literal_value, number_value};
use crate::names::{Bindings, each_expression, each_statement, each_within, last_name, reached_functions, root_name};
use crate::{Origin, Script};

/// A function with more is shown whole.
const MOST_PARTS: usize = 24;
/// A variable of such a name says nothing, so it is split even where more is added to it.
const TOTALS: [&str; 7] = ["score", "total", "value", "result", "utility", "heuristic", "evaluation"];

pub(crate) struct Summand {
    pub name: String,
    /// The expressions that add to the result under this name.
    pub places: Vec<TextRange>,
}

/// Fewer than two mean that the result is no sum.
pub(crate) fn summands(script: &Script, function: &str) -> Vec<Summand> {
    let Some(mut function) = script.definition(function) else { return Vec::new() };
    let reached = reached_functions(script, [function.name.as_str()]);
    let uses = |name: &str| -> usize {
        let users = reached.iter().filter(|user| !Bindings::of_block(&user.body).names.contains(name));
        users.map(|user| mentions(&user.body, name)).sum()
    };
    // In a recursion, a summand of the inner call is not one of the result.
    if uses(&function.name) > 0 {
        return Vec::new();
    }
    let mut terms = Splitter::new(script, function).terms();
    // A wrapper, such as `return utility(grid)`, has the parts of what it wraps.
    for _ in 0..MOST_PARTS {
        let [Expr::Call(call)] = terms[..] else { break };
        let wrapped = call.func.as_name_expr().and_then(|name| script.definition(&name.id));
        let Some(wrapped) = wrapped.filter(|wrapped| uses(&wrapped.name) == 1) else { break };
        function = wrapped;
        terms = Splitter::new(script, function).terms();
    }

    let splitter = Splitter::new(script, function);
    let mut summands: Vec<Summand> = Vec::new();
    terms.sort_by_key(|term| term.start());
    for term in terms {
        let name = splitter.name(term);
        match summands.iter().position(|summand| summand.name == name) {
            Some(known) => summands[known].places.push(term.range()),
            None if summands.len() == MOST_PARTS => return Vec::new(),
            None => summands.push(Summand { name, places: vec![term.range()] }),
        }
    }
    summands
}

fn is_name(expr: &Expr, name: &str) -> bool {
    expr.as_name_expr().is_some_and(|own| own.id == name)
}

fn mentions(body: &[Stmt], name: &str) -> usize {
    let mut count = 0;
    each_expression(body, |expr| {
        count += usize::from(is_name(expr, name));
        true
    });
    count
}

fn split<'a>(expr: &'a Expr, terms: &mut Vec<&'a Expr>) {
    match expr {
        // A number may be a constant, which is not run piece by piece.
        _ if number_value(expr).is_some_and(|number| number.value != 0.0) => terms.push(expr),
        Expr::BinOp(ast::ExprBinOp { op: Operator::Add | Operator::Sub, left, right, .. }) => {
            split(left, terms);
            split(right, terms);
        }
        Expr::UnaryOp(ast::ExprUnaryOp { op: UnaryOp::USub, operand, .. }) => split(operand, terms),
        _ if literal_value(expr).is_some_and(|literal| literal.value == 0.0) => {}
        _ => terms.push(expr),
    }
}

fn factors<'a>(expr: &'a Expr, found: &mut Vec<&'a Expr>) {
    match expr {
        Expr::BinOp(ast::ExprBinOp { op: Operator::Mult | Operator::Div | Operator::Pow, left, right, .. }) => {
            factors(left, found);
            factors(right, found);
        }
        Expr::UnaryOp(operation) => factors(&operation.operand, found),
        _ => found.push(expr),
    }
}

struct Splitter<'a> {
    script: &'a Script,
    function: &'a ast::StmtFunctionDef,
    /// Its own, without those of inner functions.
    statements: Vec<&'a Stmt>,
    /// The variables that it assigns, apart from those of its loops.
    variables: BTreeSet<&'a str>,
}

impl<'a> Splitter<'a> {
    fn new(script: &'a Script, function: &'a ast::StmtFunctionDef) -> Self {
        let mut statements = Vec::new();
        let mut variables = Bindings::of_block(&function.body).names;
        each_statement(&function.body, |statement| {
            statements.push(statement);
            if let Stmt::For(each) = statement {
                for name in Bindings::of_expression(&each.target).names {
                    variables.remove(name);
                }
            }
            !statement.is_function_def_stmt()
        });
        Self { script, function, statements, variables }
    }

    fn terms(&self) -> Vec<&'a Expr> {
        let mut returned = Vec::new();
        let mut alone = BTreeSet::new();
        for result in self.statements.iter().filter_map(|statement| statement.as_return_stmt()?.value.as_deref()) {
            split(result, &mut returned);
            alone.extend(result.as_name_expr().map(|name| name.id.as_str()));
        }
        let mut terms = returned.clone();
        let totals = returned.iter().filter_map(|term| term.as_name_expr()).map(|name| name.id.as_str());
        let totals: BTreeSet<&str> = totals.filter(|name| alone.contains(name) || TOTALS.contains(name)).collect();
        for total in totals.into_iter().take(MOST_PARTS) {
            let returns = returned.iter().filter(|term| is_name(term, total)).count();
            if let Some(added) = self.added_to(total, returns).filter(|added| added.len() > 1 || alone.contains(total))
            {
                terms.retain(|term| !is_name(term, total));
                terms.extend(added);
            }
        }
        terms
    }

    /// All that is added to a variable, provided that it is only added to, scaled, printed and returned.
    fn added_to(&self, total: &str, returns: usize) -> Option<Vec<&'a Expr>> {
        let mut added = Vec::new();
        let mut explained = returns;
        for statement in &self.statements {
            match statement {
                Stmt::Assign(assign) if assign.targets.iter().any(|target| is_name(target, total)) => {
                    split(&assign.value, &mut added);
                    // In `total = other = …`, the other variable must keep its value.
                    if assign.targets.len() > 1 && literal_value(&assign.value).is_none_or(|start| start.value != 0.0) {
                        return None;
                    }
                }
                Stmt::AnnAssign(assign) if is_name(&assign.target, total) => {
                    split(assign.value.as_deref()?, &mut added)
                }
                Stmt::AugAssign(assign) if is_name(&assign.target, total) => match assign.op {
                    Operator::Add | Operator::Sub => split(&assign.value, &mut added),
                    Operator::Mult | Operator::Div => {}
                    _ => return None,
                },
                Stmt::Expr(call) if last_name(&call.value) == Some("print") => {
                    explained += mentions(std::slice::from_ref(statement), total);
                    continue;
                }
                _ => continue,
            }
            explained += 1;
        }
        explained += added.extract_if(.., |term| is_name(term, total)).count();
        let is_own = self.variables.contains(total) && !self.function.parameters.includes(total);
        (is_own && explained == mentions(&self.function.body, total)).then_some(added)
    }

    /// Of a term's factors, a variable says most, then a helper, then a weight. Failing those, any name inside does.
    fn name(&self, term: &'a Expr) -> String {
        let mut direct = Vec::new();
        factors(term, &mut direct);
        let mut nested = Vec::new();
        each_within(term, |expr| {
            nested.push(expr);
            true
        });
        let variable = |expr: &&'a Expr| {
            let name = expr.as_name_expr()?.id.as_str();
            (self.variables.contains(name) && !is_weight(name) && !TOTALS.contains(&name)).then(|| name.to_owned())
        };
        let helper = |expr: &&'a Expr| {
            let function = &expr.as_call_expr()?.func;
            let name = last_name(function)?;
            let is_a_method = function.as_attribute_expr().is_some_and(|method| is_name(&method.value, "self"));
            (is_a_method || self.script.definition(name).is_some() || name.starts_with("get")).then(|| name.to_owned())
        };
        let weight = |expr: &&'a Expr| {
            let key = expr.as_subscript_expr().and_then(|item| item.slice.as_string_literal_expr());
            let name = root_name(expr)?;
            let is_constant =
                self.script.constants().iter().any(|it| it.origin == Origin::Top && it.variable() == name);
            (is_constant || is_weight(name))
                .then(|| key.map_or_else(|| what_it_weighs(name), |key| key.value.to_string()))
        };
        let attribute = |expr: &&'a Expr| {
            Some(expr.as_attribute_expr()?.attr.as_str()).filter(|name| is_weight(name)).map(what_it_weighs)
        };
        let first = |among: &[&'a Expr]| {
            let by_variable = among.iter().find_map(variable).or_else(|| among.iter().find_map(attribute));
            by_variable.or_else(|| among.iter().find_map(helper)).or_else(|| among.iter().find_map(weight))
        };
        first(&direct).or_else(|| first(&nested)).unwrap_or_else(|| format!("line_{}", self.script.line(term.start())))
    }
}

fn is_weight(name: &str) -> bool {
    what_it_weighs(name) != name.to_lowercase()
}

/// `empty` for `EMPTY_WEIGHT`.
fn what_it_weighs(name: &str) -> String {
    let name = name.to_lowercase();
    let suffixed = ["_weight", "_weights", "_w", "_factor"].iter().find_map(|suffix| name.strip_suffix(suffix));
    let short = suffixed.or_else(|| ["weight_", "w_"].iter().find_map(|prefix| name.strip_prefix(prefix)));
    short.filter(|short| !short.is_empty()).unwrap_or(&name).to_owned()
}
