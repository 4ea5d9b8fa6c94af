//! Which function, class, object or module an expression may stand for.

use std::collections::HashSet;

use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::{Ranged, TextRange};

use super::{ClassId, FunctionId, Home, Outline, Site, arguments, is_call_of};
use crate::names::{each_own, imported_name, last_name};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    Function(FunctionId),
    Class(ClassId),
    Instance(ClassId),
    Module(usize),
    /// Imported from a package that is not the user's.
    Foreign,
}

impl Meaning {
    pub fn class(self) -> Option<ClassId> {
        if let Self::Class(class) = self { Some(class) } else { None }
    }

    pub fn is_function(self) -> bool {
        matches!(self, Self::Function(_))
    }
}

/// The expressions and imports that one question has followed already.
type Seen = HashSet<TextRange>;

impl<'a> Outline<'a> {
    pub(super) fn meanings(&self, home: Home, expr: &Expr) -> Vec<Meaning> {
        self.follow(home, expr, &mut Seen::new())
    }

    pub(super) fn meanings_of_name(&self, home: Home, name: &str) -> Vec<Meaning> {
        self.follow_name(home, name, &mut Seen::new())
    }

    /// What runs when this is called.
    pub(super) fn code_of(&self, meaning: Meaning) -> Option<FunctionId> {
        match meaning {
            Meaning::Function(function) => Some(function),
            Meaning::Class(class) => self.method(class, "__init__"),
            Meaning::Instance(class) => self.method(class, "__call__"),
            Meaning::Module(_) | Meaning::Foreign => None,
        }
    }

    fn follow(&self, home: Home, expr: &Expr, seen: &mut Seen) -> Vec<Meaning> {
        if !seen.insert(expr.range()) {
            return Vec::new();
        }
        let all = match expr {
            Expr::Name(name) => self.follow_name(home, &name.id, seen),
            Expr::Attribute(attribute) if is_call_of(&attribute.value, &["super"]) => {
                let class = self.enclosing(home).find_map(|id| self.functions[id].class);
                let bases = class.map(|class| self.lineage(class)).unwrap_or_default().into_iter().skip(1);
                bases.filter_map(|base| self.method(base, &attribute.attr)).take(1).map(Meaning::Function).collect()
            }
            Expr::Attribute(attribute) => {
                let owners = self.follow(home, &attribute.value, seen);
                if owners.is_empty() {
                    let methods = (0..self.functions.len()).filter(|&id| self.functions[id].class.is_some());
                    let named = methods.filter(|&id| self.functions[id].syntax.name.id == attribute.attr.id);
                    return named.map(Meaning::Function).collect();
                }
                owners.into_iter().flat_map(|owner| self.follow_member(owner, &attribute.attr, seen)).collect()
            }
            Expr::Call(call) => self
                .follow(home, &call.func, seen)
                .into_iter()
                .filter_map(Meaning::class)
                .map(Meaning::Instance)
                .collect(),
            Expr::If(choice) => [&choice.body, &choice.orelse].map(|arm| self.follow(home, arm, seen)).concat(),
            _ => Vec::new(),
        };
        all.iter().enumerate().filter(|&(at, meaning)| !all[..at].contains(meaning)).map(|(_, it)| *it).collect()
    }

    fn follow_member(&self, owner: Meaning, name: &str, seen: &mut Seen) -> Vec<Meaning> {
        match owner {
            Meaning::Module(module) => self.follow_name(Home { module, function: None }, name, seen),
            Meaning::Class(class) | Meaning::Instance(class) => match self.method(class, name) {
                Some(method) => vec![Meaning::Function(method)],
                None => {
                    let values = self.attribute_values.get(name).into_iter().flatten();
                    values.flat_map(|&(home, value)| self.follow(home, value, seen)).collect()
                }
            },
            Meaning::Foreign => vec![Meaning::Foreign],
            Meaning::Function(_) => Vec::new(),
        }
    }

    fn follow_name(&self, home: Home, name: &str, seen: &mut Seen) -> Vec<Meaning> {
        let owner = self.owner_of(home, name);
        if let Some(function) = self.function_in(Home { function: owner, ..home }, name) {
            return vec![Meaning::Function(function)];
        }
        if let Some(class) = owner.and_then(|owner| self.class_of_self(owner, name)) {
            return vec![Meaning::Instance(class)];
        }
        let values = self.values_of(home, name);
        if owner.is_some() || !values.is_empty() {
            return values.into_iter().flat_map(|(home, value)| self.follow(home, value, seen)).collect();
        }
        match self.classes.iter().rposition(|it| it.module == home.module && it.syntax.name.as_str() == name) {
            Some(class) => vec![Meaning::Class(class)],
            None => self.follow_import(home, name, seen),
        }
    }

    fn follow_import(&self, home: Home, name: &str, seen: &mut Seen) -> Vec<Meaning> {
        let mut statements = Vec::new();
        let bodies = self.enclosing(home).map(|id| &self.functions[id].syntax.body[..]);
        for body in bodies.chain([&self.script.modules()[home.module].body[..]]) {
            each_own(body, |statement| statements.push(statement), |_| false);
        }
        let mut meanings = Vec::new();
        for statement in statements {
            match statement {
                Stmt::Import(import) => {
                    let aliases = import.names.iter().filter(|alias| imported_name(alias) == name);
                    let modules = aliases.map(|alias| self.script.neighbour(&alias.name));
                    meanings.extend(modules.map(|module| module.map_or(Meaning::Foreign, Meaning::Module)));
                }
                Stmt::ImportFrom(import) => {
                    let Some(module) = import.module.as_ref().and_then(|it| self.script.neighbour(it)) else {
                        continue;
                    };
                    for alias in &import.names {
                        let is_star = alias.name.as_str() == "*";
                        if (is_star || imported_name(alias) == name) && seen.insert(alias.range) {
                            let original = if is_star { name } else { &alias.name };
                            meanings.extend(self.follow_name(Home { module, function: None }, original, seen));
                            seen.remove(&alias.range);
                        }
                    }
                }
                _ => {}
            }
        }
        meanings
    }

    /// The function whose own variable this is. `None` for a global.
    pub(super) fn owner_of(&self, home: Home, name: &str) -> Option<FunctionId> {
        self.enclosing(home).find(|&id| {
            let function = &self.functions[id];
            let binds = function.assigned.contains_key(name)
                || function.syntax.parameters.includes(name)
                || self.function_in(self.home(id), name).is_some();
            binds && !function.outer.contains(name)
        })
    }

    pub(super) fn function_in(&self, home: Home, name: &str) -> Option<FunctionId> {
        self.functions.iter().rposition(|it| {
            it.syntax.name.as_str() == name
                && it.module == home.module
                && it.parent == home.function
                && it.class.is_none()
        })
    }

    /// The expressions whose value a variable may have: by assignment, or as an argument.
    pub(super) fn values_of(&self, home: Home, name: &str) -> Vec<(Home, &'a Expr)> {
        let owner = self.owner_of(home, name);
        let assigned = owner.map_or(&self.top_levels[home.module], |id| &self.functions[id].assigned);
        let own = assigned.get(name).into_iter().flatten().flatten().map(|&it| (Home { function: owner, ..home }, it));
        let sites = self.sites.iter().filter(|site| Some(site.callee) == owner);
        own.chain(sites.filter_map(|site| self.argument_for(site, name))).collect()
    }

    /// What a call passes for a parameter, or else its default.
    pub(super) fn argument_for(&self, site: &Site<'a>, parameter: &str) -> Option<(Home, &'a Expr)> {
        let passed = self.passed(site).into_iter().find(|&(name, _)| name == Some(parameter));
        let callee = &self.functions[site.callee];
        let default = || callee.syntax.parameters.find(parameter)?.default();
        let outside = Home { module: callee.module, function: callee.parent };
        site.call?;
        passed.map(|(_, value)| (self.home(site.caller), value)).or_else(|| Some((outside, default()?)))
    }

    /// The arguments of a call, each with the parameter that takes it.
    pub(super) fn passed(&self, site: &Site<'a>) -> Vec<(Option<&'a str>, &'a Expr)> {
        let callee = &self.functions[site.callee];
        let parameters = &callee.syntax.parameters;
        let positional = parameters.posonlyargs.iter().chain(&parameters.args).map(|it| it.name().as_str());
        let mut positional = positional.skip(usize::from(self.takes_self(site.callee)));
        let mut is_placed = true;
        let named = site.call.into_iter().flat_map(arguments).map(|(keyword, value)| {
            is_placed &= !value.is_starred_expr();
            (keyword.or_else(|| positional.next().filter(|_| is_placed)), value)
        });
        named.collect()
    }

    /// Students also write methods with no `self`, and call them on the class.
    pub(super) fn takes_self(&self, function: FunctionId) -> bool {
        let function = &self.functions[function];
        let is_decorated =
            |name| function.syntax.decorator_list.iter().any(|it| last_name(&it.expression) == Some(name));
        let first = function.syntax.parameters.iter().next().map(|first| first.name().as_str());
        let is_called_on_objects = ["getMove", "__init__", "__call__"].contains(&function.syntax.name.as_str());
        function.class.is_some()
            && !is_decorated("staticmethod")
            && (is_called_on_objects || is_decorated("classmethod") || matches!(first, Some("self" | "this")))
    }

    /// The class of the object that a method knows by this name. In a base of the agent, that is the agent.
    pub(super) fn class_of_self(&self, function: FunctionId, name: &str) -> Option<ClassId> {
        let definition = &self.functions[function];
        let is_first = definition.syntax.parameters.iter().next()?.name().as_str() == name;
        let class = definition.class.filter(|_| is_first && self.takes_self(function))?;
        Some(self.object_class(class))
    }

    pub(super) fn object_class(&self, class: ClassId) -> ClassId {
        self.agent.filter(|&agent| self.lineage(agent).contains(&class)).unwrap_or(class)
    }

    /// The class, and then its bases.
    pub(super) fn lineage(&self, class: ClassId) -> Vec<ClassId> {
        let mut lineage = vec![class];
        let mut next = 0;
        while let Some(&class) = lineage.get(next) {
            let names = self.classes[class].syntax.bases().iter().filter_map(last_name);
            for name in names {
                let base =
                    (0..self.classes.len()).find(|id| self.classes[*id].syntax.name.as_str() == name && *id != class);
                lineage.extend(base.filter(|base| !lineage.contains(base)));
            }
            next += 1;
        }
        lineage
    }

    pub(super) fn method(&self, class: ClassId, name: &str) -> Option<FunctionId> {
        self.lineage(class).into_iter().find_map(|class| {
            self.functions.iter().rposition(|it| it.class == Some(class) && it.syntax.name.as_str() == name)
        })
    }
}
