//! What a script's syntax says of the form of its grid.

use std::slice;

use crate::GridForm;
use ruff_python_ast::{self as ast, Expr, Stmt};

use crate::Script;
use crate::names::{Bindings, each_expression, last_name, reached_functions};
use crate::outline::Outline;

pub(super) const GRID_ATTRIBUTES: [&str; 11] = [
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

pub(super) const ARRAY_ATTRIBUTES: [&str; 10] =
    ["flatten", "ravel", "reshape", "transpose", "T", "shape", "flat", "sum", "max", "tolist"];

pub(crate) fn is_grid_attribute(name: &str) -> bool {
    GRID_ATTRIBUTES.contains(&name) || ARRAY_ATTRIBUTES.contains(&name) || name == "size"
}

const ZHAW_ENTRY: &str = "find_best_move";

/// An alias of a type may name another, but not without end.
const MOST_ALIASES: usize = 8;

#[derive(Default)]
pub(super) struct Signs {
    pub annotated: Option<GridForm>,
    /// What the course hands to the search that calls the function.
    pub course: Option<GridForm>,
    pub imports_numpy: bool,
    /// The file has that course's entry point, and passes on the array that it is handed there.
    pub is_for_zhaw: bool,
    /// Something that the functions need has a name of the Columbia `Grid`, on whatever object.
    pub mentions_a_grid: bool,
    /// The argument itself is used as only a `Grid` can be.
    uses_a_grid: bool,
    /// The argument itself is used as only an array can be.
    pub indexes_an_array: bool,
}

impl Signs {
    pub fn of(script: &Script, functions: &[&str]) -> Self {
        let outline = Outline::of(script);
        let is_for_zhaw = is_for_zhaw(script, functions);
        let course = functions.first().and_then(|name| outline.course_form(name));
        let mut signs = Self {
            course: course.filter(|&form| form != GridForm::Numpy || is_for_zhaw),
            imports_numpy: script
                .modules()
                .iter()
                .any(|it| !it.is_the_adapter() && it.imported_modules().contains("numpy")),
            is_for_zhaw,
            ..Self::default()
        };
        let reached =
            functions.iter().filter_map(|name| outline.named(name)).flat_map(|it| outline.code_reached_from(it));
        let top_level = script.relevant_statements(functions).into_iter().map(slice::from_ref);
        for code in top_level.chain(reached.map(|function| &function.body[..])) {
            each_expression(code, |expr| {
                signs.mentions_a_grid |=
                    expr.as_attribute_expr().is_some_and(|it| GRID_ATTRIBUTES.contains(&&*it.attr));
                true
            });
        }
        for function in functions.iter().filter_map(|name| script.definition(name)) {
            let Some(argument) = function.parameters.iter().find(|it| !["self", "cls"].contains(&it.name().as_str()))
            else {
                continue;
            };
            signs.annotated = signs.annotated.or_else(|| form_of_type(script, argument.annotation()?, MOST_ALIASES));
            if !Bindings::of_block(&function.body).names.contains(argument.name().as_str()) {
                signs.read_uses(argument.name(), &function.body);
            }
        }
        signs
    }

    fn read_uses(&mut self, argument: &str, body: &[Stmt]) {
        let is_argument = |expr: &Expr| expr.as_name_expr().is_some_and(|name| name.id == argument);
        each_expression(body, |expr| {
            match expr {
                Expr::Attribute(attribute) if is_argument(&attribute.value) => {
                    self.uses_a_grid |= GRID_ATTRIBUTES.contains(&&*attribute.attr);
                    self.indexes_an_array |= ARRAY_ATTRIBUTES.contains(&&*attribute.attr);
                }
                Expr::Subscript(item) => {
                    self.indexes_an_array |= is_argument(&item.value) && item.slice.is_tuple_expr()
                }
                _ => {}
            }
            true
        });
    }

    /// Whether the way that the argument is used leaves this form open.
    pub fn allow(&self, form: GridForm) -> bool {
        match form {
            GridForm::Lists => !self.uses_a_grid && !self.indexes_an_array,
            GridForm::Numpy => !self.uses_a_grid || self.indexes_an_array,
            GridForm::Columbia => !self.indexes_an_array || self.uses_a_grid,
        }
    }

    /// For code that does not compile.
    pub fn allow_that_of_the_course(&self) -> bool {
        self.course.is_some_and(|form| self.allow(form) && (form != GridForm::Columbia || self.mentions_a_grid))
    }

    pub fn likeliest(&self) -> GridForm {
        match self {
            Self { mentions_a_grid: true, indexes_an_array: false, .. } => GridForm::Columbia,
            Self { indexes_an_array: true, .. } | Self { is_for_zhaw: true, .. } => GridForm::Numpy,
            _ => GridForm::Lists,
        }
    }
}

fn is_for_zhaw(script: &Script, functions: &[&str]) -> bool {
    let Some(entry) = script.definition(ZHAW_ENTRY) else { return false };
    let heuristic = reached_functions(script, functions.iter().copied());
    let mut search = reached_functions(script, [ZHAW_ENTRY]);
    search.retain(|function| heuristic.iter().all(|own| own.name.id != function.name.id));
    let makes_lists = calls(entry, "list") || search.iter().any(|function| calls(function, "tolist"));
    !makes_lists
}

fn calls(function: &ast::StmtFunctionDef, name: &str) -> bool {
    let mut found = false;
    each_expression(&function.body, |expr| {
        found |= expr.is_call_expr() && last_name(expr) == Some(name);
        true
    });
    found
}

/// The file's own aliases come first, as in `Grid = list[list[int]]`.
fn form_of_type(script: &Script, annotation: &Expr, aliases_left: usize) -> Option<GridForm> {
    let of = |inner: &Expr| form_of_type(script, inner, aliases_left.checked_sub(1)?);
    match annotation {
        Expr::Subscript(generic) => of(&generic.value),
        Expr::StringLiteral(text) => of(ruff_python_parser::parse_expression(text.value.to_str()).ok()?.expr()),
        _ => match (annotation.as_name_expr().and_then(|name| alias(script, &name.id)), last_name(annotation)?) {
            (Some(meaning), _) => of(meaning),
            (None, "list" | "List") => Some(GridForm::Lists),
            (None, "ndarray" | "NDArray" | "array") => Some(GridForm::Numpy),
            (None, "Grid") => Some(GridForm::Columbia),
            _ => None,
        },
    }
}

fn alias<'a>(script: &'a Script, name: &str) -> Option<&'a Expr> {
    script.body().iter().rev().find_map(|statement| {
        let (target, value) = match statement {
            Stmt::Assign(assign) => (assign.targets.first()?, &*assign.value),
            Stmt::AnnAssign(assign) => (&*assign.target, assign.value.as_deref()?),
            Stmt::TypeAlias(alias) => (&*alias.name, &*alias.value),
            _ => return None,
        };
        (target.as_name_expr()?.id == name).then_some(value)
    })
}
