//! `import`: of our library, of the courses' modules, and of the files beside the user's.

use std::rc::Rc;

use ruff_python_ast as ast;

use super::library::Module;
use super::scope::{Frame, Scope};
use super::value::Value;
use super::{Machine, Step, Stop};
use crate::names::imported_name;
use crate::{GridForm, is_course_module};

impl<'a> Machine<'a> {
    /// What cannot be imported is no problem until it is used.
    fn missing(&self, what: &str) -> Value<'a> {
        let refusal = self.unsupported(what).with_help("copy what the heuristic needs into this file, as plain Python");
        Value::Opaque(Rc::new(refusal))
    }

    fn module_named(&mut self, name: &str) -> Step<Value<'a>> {
        if let Some(neighbour) = self.script.neighbour(name) {
            return match self.load(neighbour) {
                Err(Stop::Refused(refusal)) => Ok(Value::Opaque(Rc::new(*refusal))),
                loaded => loaded.map(Value::Neighbour),
            };
        }
        // In a file that is for no course, a `game` is the user's own, and may do anything.
        let module = match self.outline.course() {
            Some(GridForm::Numpy) if name == "game" => Some(Module::Game),
            Some(GridForm::Columbia) if name != "game" && is_course_module(name) => Some(Module::Columbia),
            _ => Module::named(name),
        };
        Ok(module.map_or_else(|| self.missing(&format!("the module `{name}`")), Value::Module))
    }

    pub(super) fn import(&mut self, frame: Frame<'a, '_>, import: &'a ast::StmtImport) -> Step<()> {
        for alias in &import.names {
            let name = imported_name(alias);
            let module = self.module_named(if alias.asname.is_some() { &alias.name } else { name })?;
            self.write(frame.scope, name, module)?;
        }
        Ok(())
    }

    pub(super) fn import_from(&mut self, frame: Frame<'a, '_>, import: &'a ast::StmtImportFrom) -> Step<()> {
        let source = import.module.as_ref().map_or("", |module| module.as_str());
        let module = match (import.level, source) {
            (0, _) => self.module_named(source)?,
            (_, "_grid" | "_rules") if self.script.adapter() == Some(frame.scope.module) => Value::Module(Module::Grid),
            _ => Value::None,
        };
        for alias in &import.names {
            let item = match &module {
                _ if alias.name.as_str() == "*" => {
                    self.import_all(frame.scope, &module)?;
                    continue;
                }
                Value::Module(module) => self.library_item(*module, &alias.name)?,
                Value::Neighbour(globals) => {
                    globals.find(&alias.name).map(|(slot, _)| self.store.get(slot)).filter(|it| !it.is(&Value::Unbound))
                }
                Value::Opaque(_) if self.script.neighbour(source).is_some() => Some(module.clone()),
                _ => None,
            };
            let value = item.unwrap_or_else(|| self.missing(&format!("`{source}.{}`", alias.name)));
            self.write(frame.scope, imported_name(alias), value)?;
        }
        Ok(())
    }

    fn import_all(&mut self, scope: &Scope<'a>, module: &Value<'a>) -> Step<()> {
        let starred = match module {
            Value::Module(module) => vec![Some(*module)],
            Value::Neighbour(globals) => {
                for (name, slot) in globals.variables().filter(|(name, _)| !name.starts_with('_')) {
                    let value = self.store.get(slot);
                    if !value.is(&Value::Unbound) {
                        self.write(scope, name, value)?;
                    }
                }
                self.star_imports.get(&globals.module).cloned().unwrap_or_default()
            }
            _ => vec![None],
        };
        self.star_imports.entry(scope.module).or_default().extend(starred);
        Ok(())
    }
}
