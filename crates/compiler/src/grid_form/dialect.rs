//! The Columbia course has had two `Grid`s. In the older, `crossBound` is true outside the board, and
//! `getAvailableMoves` gives moves without their grids.

use std::collections::BTreeSet;
use std::slice;

use ruff_python_ast::{self as ast, Expr, Stmt, UnaryOp};

use crate::Script;
use crate::constants::elements;
use crate::limits::on_large_stack;
use crate::names::{each_expression, each_statement, last_name};
use crate::outline::Outline;

impl Script {
    /// Whether these functions read as written for the older one.
    pub fn expects_old_grid(&self, functions: &[&str]) -> bool {
        on_large_stack(|| match functions.first().and_then(|name| Outline::of(self).course_form(name)) {
            // Its search tells more than its heuristic does.
            Some(_) => self.modules().iter().any(|module| reads_as_old(&module.body)),
            None => self.relevant_statements(functions).into_iter().any(|it| reads_as_old(slice::from_ref(it))),
        })
    }
}

fn reads_as_old(body: &[Stmt]) -> bool {
    let is_call = |expr: &Expr, name| expr.is_call_expr() && last_name(expr) == Some(name);
    let mut is_old = false;
    let mut moves = BTreeSet::new();
    each_statement(body, |statement| {
        match statement {
            Stmt::For(each) if is_call(&each.iter, "getAvailableMoves") && elements(&each.target).is_none() => {
                moves.extend(last_name(&each.target));
            }
            Stmt::If(ast::StmtIf { test, body, .. }) | Stmt::While(ast::StmtWhile { test, body, .. }) => {
                let first = test.as_bool_op_expr().map_or(&**test, |chain| &chain.values[0]);
                let negated = first.as_unary_op_expr().filter(|operation| operation.op == UnaryOp::Not);
                // A branch that only leaves is for a position outside the board.
                let leaves = matches!(body[..], [Stmt::Continue(_) | Stmt::Break(_)]);
                let tests_bound = is_call(negated.map_or(first, |operation| &operation.operand), "crossBound");
                is_old |= tests_bound && negated.is_some() != leaves;
            }
            _ => {}
        }
        true
    });
    each_expression(body, |expr| {
        let moved = expr.as_call_expr().filter(|_| is_call(expr, "move")).and_then(|call| call.arguments.args.first());
        is_old |= moved.and_then(Expr::as_name_expr).is_some_and(|name| moves.contains(name.id.as_str()));
        true
    });
    is_old
}
