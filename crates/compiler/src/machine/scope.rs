//! Variables: where a name lives, and what reading it gives.

use std::rc::Rc;

use super::branch::Target;
use super::library::Module;
use super::store::Slot;
use super::value::Value;
use super::{Machine, Step, Stop};

/// The variables of one call, one comprehension or one top level, or the attributes of one object.
#[derive(Default)]
pub(super) struct Scope<'a> {
    names: Rc<[&'a str]>,
    pub first: Slot,
    parent: Option<Rc<Scope<'a>>>,
    /// The library module that the code is from, unless it is the user's.
    pub library: Option<Module>,
    /// The number of the script's module that the code is from.
    pub module: usize,
    /// The functions in the body of a class do not see its variables.
    pub is_class_body: bool,
    /// Of a call. `super()` needs it.
    pub first_argument: Option<Value<'a>>,
}

/// What takes the items of an iterable, one at a time.
pub(super) type Sink<'a, 'f> = &'f dyn Fn(&mut Machine<'a>, Value<'a>) -> Step<()>;

/// The surroundings of the code that is running.
#[derive(Clone, Copy)]
pub(super) struct Frame<'a, 'f> {
    pub scope: &'f Rc<Scope<'a>>,
    pub on_return: Option<Target>,
    pub on_break: Option<Target>,
    pub on_continue: Option<Target>,
    pub on_yield: Option<Sink<'a, 'f>>,
}

impl<'a, 'f> Frame<'a, 'f> {
    pub fn new(scope: &'f Rc<Scope<'a>>) -> Self {
        Self { scope, on_return: None, on_break: None, on_continue: None, on_yield: None }
    }

    pub fn is_users(self) -> bool {
        self.scope.library.is_none()
    }
}

impl<'a> Scope<'a> {
    pub fn of_library(module: Module) -> Rc<Self> {
        Rc::new(Self { library: Some(module), ..Self::default() })
    }

    pub fn variables(&self) -> impl Iterator<Item = (&'a str, Slot)> {
        self.names.iter().copied().zip(self.first..)
    }

    /// The scope that a function which is defined here looks into.
    pub fn for_functions(self: &Rc<Self>) -> Rc<Self> {
        self.parent.as_ref().filter(|_| self.is_class_body).unwrap_or(self).clone()
    }

    /// The variable's slot, and the scope that has it.
    pub fn find(&self, name: &str) -> Option<(Slot, &Self)> {
        match self.names.binary_search(&name) {
            Ok(index) => Some((self.first + index, self)),
            Err(_) => self.parent.as_ref()?.find(name),
        }
    }
}

/// Python's built-in names that the library lacks. To use one is valid, though it does not compile.
const OTHER_BUILTINS: &str = "aiter anext ascii bin breakpoint bytearray bytes callable chr classmethod compile \
    complex delattr dir eval exec exit format getattr globals hasattr help hex id input isinstance issubclass \
    iter locals memoryview oct open ord property quit setattr slice staticmethod type vars";

impl<'a> Machine<'a> {
    /// `names` are sorted.
    pub(super) fn new_scope(&mut self, names: Rc<[&'a str]>, parent: Option<&Rc<Scope<'a>>>) -> Step<Rc<Scope<'a>>> {
        self.new_scope_with(names, parent, |_| {})
    }

    pub(super) fn new_scope_with(
        &mut self,
        names: Rc<[&'a str]>,
        parent: Option<&Rc<Scope<'a>>>,
        finish: impl FnOnce(&mut Scope<'a>),
    ) -> Step<Rc<Scope<'a>>> {
        let first = self.next_slot;
        for _ in names.iter() {
            self.allocate(Value::Unbound)?;
        }
        let library = parent.and_then(|parent| parent.library);
        let module = parent.map_or(0, |parent| parent.module);
        let mut scope = Scope { names, first, parent: parent.cloned(), library, module, ..Scope::default() };
        finish(&mut scope);
        Ok(Rc::new(scope))
    }

    pub(super) fn write(&mut self, scope: &Scope<'a>, name: &str, value: Value<'a>) -> Step<()> {
        let Some((slot, _)) = scope.find(name) else { return self.refuse(&format!("making the global `{name}`")) };
        *self.slot_mut(slot)? = value;
        Ok(())
    }

    pub(super) fn read(&mut self, scope: &Scope<'a>, name: &str) -> Step<Value<'a>> {
        let Some((slot, owner)) = scope.find(name) else { return self.read_builtin(scope, name) };
        let mut checked = |machine: &mut Self, value: &Value<'a>| match (value, &owner.parent) {
            (Value::Unbound, None) => machine.read_builtin(scope, name),
            (Value::Unbound, Some(around)) if owner.is_class_body => machine.read(around, name),
            (Value::Unbound, _) => machine.raise(&format!(
                "UnboundLocalError: cannot access local variable '{name}' where it is not associated with a value"
            )),
            (Value::Opaque(diagnostic), _) => Err(Stop::Refused(Box::new((**diagnostic).clone()))),
            _ => Ok(value.clone()),
        };
        let value = self.store.get(slot);
        let unusable = |value: &Value| matches!(value, Value::Unbound | Value::Opaque(_));
        match &value {
            Value::Choice(choices) if !choices.iter().any(|choice| unusable(&choice.value)) => Ok(value),
            _ => self.split(&value, &mut checked),
        }
    }

    fn read_builtin(&mut self, scope: &Scope<'a>, name: &str) -> Step<Value<'a>> {
        let star_imports = self.star_imports.get(&scope.module).cloned().unwrap_or_default();
        let starred: Vec<Module> = match scope.library {
            Some(module) => vec![module],
            None => star_imports.iter().rev().flatten().copied().collect(),
        };
        let private = name.starts_with('_') && scope.library.is_none();
        for module in starred.into_iter().chain([Module::Builtins]).filter(|_| !private) {
            if let Some(value) = self.library_item(module, name)? {
                return Ok(value);
            }
        }
        if name == "__name__" {
            return Ok(Value::Str("heuristic"));
        }
        let builtin = OTHER_BUILTINS.split(' ').any(|builtin| builtin == name);
        if builtin || name.starts_with("__") || name.ends_with("Error") || !star_imports.is_empty() {
            return self.refuse(&format!("`{name}`"));
        }
        self.raise(&format!("NameError: name '{name}' is not defined"))
    }
}
