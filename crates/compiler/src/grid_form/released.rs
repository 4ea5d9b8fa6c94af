//! The guess of the releases whose files do not record the form. Their runs were tuned with it, so it must not change.

use crate::GridForm;
use ruff_python_ast::{self as ast, Expr};

use super::signs::{ARRAY_ATTRIBUTES, GRID_ATTRIBUTES};
use crate::limits::on_large_stack;
use crate::names::{each_expression, last_name, reached_functions};
use crate::{DiagnosticKind, Script};

#[derive(Default)]
struct Hints {
    grid: bool,
    array: bool,
    list: bool,
}

impl Script {
    /// The form that those releases gave to these functions: their guess, unless only the other one compiled.
    pub fn released_grid_form(&self, functions: &[&str]) -> GridForm {
        let mut hints = Hints::default();
        on_large_stack(|| reached_functions(self, functions.iter().copied()).into_iter().for_each(|it| hints.read(it)));
        let [guess, other] = match hints {
            Hints { grid: true, .. } => return GridForm::Columbia,
            Hints { array: true, list: false, .. } => [GridForm::Numpy, GridForm::Lists],
            _ => [GridForm::Lists, GridForm::Numpy],
        };
        // They refused to compile a mistaken type, which is now a fault, and compiled what strays from numpy.
        let settles = |form| match self.compile_noting_misfits(functions, form) {
            (Ok(_), misfits) => !misfits.mistakes_a_type,
            (Err(refusal), misfits) => match refusal.kind {
                DiagnosticKind::TooLarge => form == guess,
                DiagnosticKind::Unsupported => misfits.strays_from_numpy,
                _ => false,
            },
        };
        [guess, other].into_iter().find(|&form| settles(form)).unwrap_or(guess)
    }
}

impl Hints {
    fn read(&mut self, function: &ast::StmtFunctionDef) {
        let argument = function.parameters.iter().next().map(|parameter| parameter.name().as_str());
        let is_argument = |expr: &Expr| expr.as_name_expr().is_some_and(|name| Some(name.id.as_str()) == argument);
        let is_row = |expr: &Expr| expr.as_subscript_expr().is_some_and(|row| is_argument(&row.value));
        each_expression(&function.body, |expr| {
            match expr {
                Expr::Attribute(attribute) => match attribute.attr.as_str() {
                    name if GRID_ATTRIBUTES.contains(&name) => self.grid = true,
                    name if ARRAY_ATTRIBUTES.contains(&name) => {
                        self.array |= is_argument(&attribute.value) || is_row(&attribute.value);
                    }
                    "count" | "index" => self.list |= is_row(&attribute.value) || attribute.value.is_name_expr(),
                    _ => {}
                },
                Expr::Subscript(subscript) => {
                    self.array |= is_argument(&subscript.value) && subscript.slice.is_tuple_expr()
                }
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
    }
}

fn is_numpy_call(call: &ast::ExprCall) -> bool {
    call.func.as_attribute_expr().is_some_and(|function| matches!(last_name(&function.value), Some("np" | "numpy")))
}
