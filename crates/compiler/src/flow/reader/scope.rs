//! Which variable or function a name means.

use std::collections::{BTreeSet, HashMap};

use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::{Ranged, TextSize};

use super::Reader;
use crate::Script;
use crate::flow::{FunctionId, Node};
use crate::names::{Bindings, each_statement, imported_name};

/// An attribute may mean any method of its name. Only so many are followed.
const MOST_NAMESAKES: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Spot<'a> {
    /// Of a function, a lambda or a comprehension, by its place.
    Local(TextSize, &'a str),
    /// Of a module, by its number.
    Global(usize, &'a str),
    /// Of any object or class.
    Attribute(&'a str),
    Result(FunctionId),
}

#[derive(Clone, Copy)]
pub(super) enum Definition<'a> {
    Function(&'a ast::StmtFunctionDef),
    Class(&'a ast::StmtClassDef),
}

impl Definition<'_> {
    fn start(self) -> TextSize {
        match self {
            Self::Function(function) => function.start(),
            Self::Class(class) => class.start(),
        }
    }
}

pub(super) struct Scope<'a> {
    at: TextSize,
    names: BTreeSet<&'a str>,
    class: Option<&'a str>,
}

impl<'a> Scope<'a> {
    pub fn new(at: TextSize, names: impl IntoIterator<Item = &'a str>) -> Self {
        Self { at, names: names.into_iter().collect(), class: None }
    }

    pub fn of_function(function: &'a ast::StmtFunctionDef) -> Self {
        let parameters = function.parameters.iter().map(|parameter| parameter.name().as_str());
        let mut scope = Self::new(function.name.start(), parameters);
        scope.names.extend(Bindings::of_block(&function.body).locals().iter());
        // Imports count for the whole module.
        each_import(&function.body, |_, alias| _ = scope.names.remove(imported_name(alias)));
        scope
    }

    pub fn of_class(class: &'a ast::StmtClassDef) -> Self {
        Self { at: class.start(), names: Bindings::of_block(&class.body).names, class: Some(&class.name) }
    }

    pub fn class(&self) -> Option<&'a str> {
        self.class
    }
}

/// `visit` also gets the module of a `from`.
fn each_import<'a>(body: &'a [Stmt], mut visit: impl FnMut(Option<&'a str>, &'a ast::Alias)) {
    each_statement(body, |statement| {
        match statement {
            Stmt::Import(import) => import.names.iter().for_each(|alias| visit(None, alias)),
            Stmt::ImportFrom(import) => import.names.iter().for_each(|alias| visit(import.module.as_deref(), alias)),
            _ => {}
        }
        true
    });
}

/// What the script's modules import, by the importer's number and its name for it.
#[derive(Default)]
pub(super) struct Imports<'a> {
    /// `None` for a library.
    modules: HashMap<(usize, &'a str), Option<usize>>,
    names: HashMap<(usize, &'a str), (usize, &'a str)>,
}

impl<'a> Imports<'a> {
    pub fn of(script: &'a Script) -> Self {
        let modules = script.modules();
        let number = |name: &str| modules.iter().position(|it| it.file.as_deref() == Some(&format!("{name}.py")));
        let mut imports = Self::default();
        for (importer, module) in modules.iter().enumerate() {
            each_import(&module.body, |from, alias| match from.map(number) {
                None => drop(imports.modules.insert((importer, imported_name(alias)), number(&alias.name))),
                Some(Some(source)) if &*alias.name == "*" => {
                    let own = Bindings::of_block(&module.body).names;
                    for &name in Bindings::of_block(&modules[source].body).names.difference(&own) {
                        imports.names.insert((importer, name), (source, name));
                    }
                }
                Some(Some(source)) => {
                    imports.names.insert((importer, imported_name(alias)), (source, &alias.name));
                }
                Some(None) => {}
            });
        }
        imports
    }

    pub fn global(&self, module: usize, name: &'a str) -> Spot<'a> {
        // Modules may import from each other in a circle.
        let origins = std::iter::successors(Some((module, name)), |known| self.names.get(known).copied());
        let (module, name) = origins.take(MOST_NAMESAKES).last().unwrap_or((module, name));
        Spot::Global(module, name)
    }
}

impl<'a> Reader<'a> {
    fn named(&self, name: &'a str) -> Spot<'a> {
        // A method does not see its class's names.
        let mut visible =
            self.scopes.iter().rev().enumerate().filter(|(out, scope)| *out == 0 || scope.class.is_none());
        match visible.find(|(_, scope)| scope.names.contains(name)) {
            Some((_, scope)) if scope.class.is_some() => Spot::Attribute(name),
            Some((_, scope)) => Spot::Local(scope.at, name),
            None => self.imports.global(self.module, name),
        }
    }

    /// `None` for what is no variable of the script, such as `math.pi`.
    pub(super) fn spot(&self, expr: &'a Expr) -> Option<Spot<'a>> {
        match expr {
            Expr::Name(name) => Some(self.named(&name.id)),
            Expr::Attribute(ast::ExprAttribute { value, attr, .. }) => {
                let module = match value.as_name_expr().map(|name| self.named(&name.id)) {
                    Some(Spot::Global(importer, name)) => self.imports.modules.get(&(importer, name)),
                    _ => None,
                };
                match module {
                    Some(module) => module.map(|module| self.imports.global(module, attr)),
                    None => Some(Spot::Attribute(attr)),
                }
            }
            _ => None,
        }
    }

    pub(super) fn define(&mut self, name: &'a str, definition: Definition<'a>) -> Node {
        let spot = self.named(name);
        let known = self.definitions.entry(spot).or_default();
        // A later `def` replaces an earlier one, but methods of one name stand side by side.
        if !matches!(spot, Spot::Attribute(_)) {
            known.retain(|other| other.start() >= definition.start());
        }
        if known.len() < MOST_NAMESAKES && known.iter().all(|other| other.start() < definition.start()) {
            known.push(definition);
        }
        self.node_of(spot)
    }

    pub(super) fn definitions_of(&self, expr: &'a Expr) -> Vec<Definition<'a>> {
        self.spot(expr).and_then(|spot| self.definitions.get(&spot)).cloned().unwrap_or_default()
    }

    pub(super) fn is_parameter(&self, expr: &Expr) -> bool {
        let parameters = self.owner.map(|owner| &self.flow.functions[&owner].syntax.parameters);
        parameters.zip(expr.as_name_expr()).is_some_and(|(parameters, name)| parameters.includes(&name.id))
    }
}
