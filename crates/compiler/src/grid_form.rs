//! Guesses what a script's functions expect as their argument.

use std::collections::BTreeSet;

use ruff_python_ast::{self as ast, Expr, Stmt, UnaryOp};

use crate::Script;
use crate::constants::elements;
use crate::limits::on_large_stack;
use crate::names::{each_expression, each_statement, last_name, reached_functions};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GridForm {
    /// Four lists of four ints.
    Lists,
    /// A 4×4 numpy array of `int64`, as in the ZHAW course.
    Numpy,
    /// The Columbia course's `Grid`: `crossBound` is true inside the board, and `getAvailableMoves` gives pairs of a
    /// move and a grid.
    Columbia,
    /// Its older `Grid`: `crossBound` is true outside the board, and `getAvailableMoves` gives only moves.
    OldColumbia,
}

const GRID_ATTRIBUTES: [&str; 11] = [
    "map",
    "getCellValue",
    "setCellValue",
    "getMaxTile",
    "getAvailableCells",
    "getAvailableMoves",
    "canMove",
    "canInsert",
    "insertTile",
    "crossBound",
    "clone",
];

/// The signs of each form, in the functions that matter.
#[derive(Default)]
struct Signs {
    grid: bool,
    old_grid: bool,
    array: bool,
    list: bool,
}

impl Script {
    /// The likeliest form of the argument of these functions. A [`crate::Program`] has the one that compiled.
    pub fn grid_form(&self, functions: &[&str]) -> GridForm {
        on_large_stack(|| self.grid_forms(functions)[0])
    }

    /// The forms that are worth a try, the likeliest first.
    pub(crate) fn grid_forms(&self, functions: &[&str]) -> Vec<GridForm> {
        let mut signs = Signs::default();
        for function in reached_functions(self, functions.iter().copied()) {
            signs.read(function);
        }
        match signs {
            Signs { grid: true, old_grid: true, .. } => vec![GridForm::OldColumbia, GridForm::Columbia],
            Signs { grid: true, .. } => vec![GridForm::Columbia, GridForm::OldColumbia],
            Signs { array: true, list: true, .. } => vec![GridForm::Lists, GridForm::Numpy],
            Signs { array: true, .. } => vec![GridForm::Numpy, GridForm::Lists],
            _ if self.source().contains("numpy") => vec![GridForm::Lists, GridForm::Numpy],
            _ => vec![GridForm::Lists],
        }
    }
}

impl Signs {
    fn read(&mut self, function: &ast::StmtFunctionDef) {
        let argument = function.parameters.iter().next().map(|parameter| parameter.name().as_str());
        let is_argument = |expr: &Expr| expr.as_name_expr().is_some_and(|name| Some(name.id.as_str()) == argument);
        let is_row = |expr: &Expr| expr.as_subscript_expr().is_some_and(|row| is_argument(&row.value));
        each_expression(&function.body, |expr| {
            match expr {
                Expr::Attribute(attribute) => match attribute.attr.as_str() {
                    name if GRID_ATTRIBUTES.contains(&name) => self.grid = true,
                    "count" | "index" => self.list |= is_row(&attribute.value) || attribute.value.is_name_expr(),
                    "flatten" | "ravel" | "reshape" | "transpose" | "T" | "shape" | "flat" | "sum" | "max"
                    | "tolist" => {
                        self.array |= is_argument(&attribute.value) || is_row(&attribute.value);
                    }
                    _ => {}
                },
                Expr::Subscript(subscript) => {
                    self.array |= is_argument(&subscript.value) && subscript.slice.is_tuple_expr()
                }
                // On lists, `np.sum(board == 0)` is no error, but always 0.
                Expr::Call(call) if is_numpy_call(call) => {
                    let operands = call.arguments.args.iter().flat_map(|argument| match argument {
                        Expr::Compare(test) => vec![&*test.left],
                        Expr::BinOp(operation) => vec![&*operation.left, &*operation.right],
                        _ => vec![argument],
                    });
                    let converts = matches!(last_name(expr), Some("array" | "asarray"));
                    self.array |= !converts && { operands }.any(|operand| is_argument(operand) || is_row(operand));
                }
                _ => {}
            }
            true
        });
        self.read_dialect(&function.body);
    }

    fn read_dialect(&mut self, body: &[Stmt]) {
        let is_call = |expr: &Expr, name| expr.is_call_expr() && last_name(expr) == Some(name);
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
                    self.old_grid |= tests_bound && negated.is_some() != leaves;
                }
                _ => {}
            }
            true
        });
        each_expression(body, |expr| {
            let moved =
                expr.as_call_expr().filter(|_| is_call(expr, "move")).and_then(|call| call.arguments.args.first());
            self.old_grid |= moved.and_then(Expr::as_name_expr).is_some_and(|name| moves.contains(name.id.as_str()));
            true
        });
    }
}

fn is_numpy_call(call: &ast::ExprCall) -> bool {
    call.func.as_attribute_expr().is_some_and(|function| matches!(last_name(&function.value), Some("np" | "numpy")))
}
