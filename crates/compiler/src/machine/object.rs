//! Classes and their objects. Each has a slot for every attribute that the script sets anywhere.

use std::collections::BTreeSet;
use std::rc::Rc;

use ruff_python_ast::{self as ast, Stmt};

use super::call::Keywords;
use super::scope::{Frame, Scope};
use super::value::Value;
use super::{Machine, Step, Stop};
use crate::names::{Bindings, last_name};

pub(super) struct Class<'a> {
    pub name: &'a str,
    /// In the order in which Python looks through them.
    ancestors: Vec<Rc<Self>>,
    attributes: Rc<Scope<'a>>,
    /// Those of a dataclass.
    fields: Option<Vec<&'a str>>,
    is_enum: bool,
}

pub(super) struct Object<'a> {
    class: Rc<Class<'a>>,
    pub attributes: Rc<Scope<'a>>,
}

/// What a method's own class is called inside it, as in Python.
const OWN_CLASS: &str = "__class__";
/// These bases add nothing that a heuristic could use, so it does not matter where they come from.
const EMPTY_BASES: [&str; 4] = ["BaseAI", "ABC", "object", ENUM];
const ENUM: &str = "Enum";
const HOOKS: [&str; 5] = ["__new__", "__getattr__", "__getattribute__", "__setattr__", "__init_subclass__"];

fn lineage<'a>(class: &Rc<Class<'a>>) -> Vec<Rc<Class<'a>>> {
    [class].into_iter().chain(&class.ancestors).cloned().collect()
}

impl<'a> Machine<'a> {
    pub(super) fn define_class(&mut self, frame: Frame<'a, '_>, syntax: &'a ast::StmtClassDef) -> Step<()> {
        let names = Bindings::of_block(&syntax.body).locals();
        let is_dataclass = |decorator: &ast::Decorator| last_name(&decorator.expression) == Some("dataclass");
        if let Some(hook) = HOOKS.into_iter().find(|hook| names.contains(hook)) {
            return self.refuse(&format!("a class with `{hook}`"));
        }
        if !syntax.keywords().is_empty() || !syntax.decorator_list.iter().all(is_dataclass) {
            return self.refuse(&format!("the decorator or metaclass of `{}`", syntax.name));
        }
        let ancestors = self.ancestors(frame, syntax)?;

        let around = self.new_scope(Rc::new([OWN_CLASS]), Some(frame.scope))?;
        let body = self.new_scope_with(names.clone(), Some(&around), |scope| scope.is_class_body = true)?;
        self.run_tolerantly(Frame::new(&body), &syntax.body)?;

        let annotated = syntax.body.iter().filter_map(Stmt::as_ann_assign_stmt).filter_map(|it| last_name(&it.target));
        let inherited = ancestors.iter().find_map(|base| base.fields.clone()).unwrap_or_default();
        let own: Vec<&str> = annotated.filter(|name| !inherited.contains(name)).collect();
        let fields = (!syntax.decorator_list.is_empty()).then(|| [inherited, own].concat());
        let attributes = self.new_namespace(&names)?;
        for name in names.iter() {
            let value = body.find(name).map_or(Value::Unbound, |(slot, _)| self.store.get(slot));
            self.write(&attributes, name, value)?;
        }
        let is_enum = syntax.bases().iter().any(|base| last_name(base) == Some(ENUM));
        let class = Rc::new(Class { name: &syntax.name, ancestors, attributes, fields, is_enum });
        if is_enum {
            self.make_members(&class, &names)?;
        }
        let class = Value::Class(class);
        self.write(&around, OWN_CLASS, class.clone())?;
        self.write(frame.scope, &syntax.name, class)
    }

    /// Each member of an `Enum` is an object that equals only itself.
    fn make_members(&mut self, class: &Rc<Class<'a>>, names: &[&'a str]) -> Step<()> {
        let mut values: Vec<Value> = Vec::new();
        for &name in names.iter().filter(|name| !name.starts_with('_')) {
            let value = self.stored(&class.attributes, name);
            if matches!(value, Value::Function(_)) {
                continue;
            }
            if values.iter().any(|earlier| earlier.is(&value)) {
                return self.refuse("an `Enum` with two names for one value");
            }
            let attributes = self.new_namespace(&["name", "value"])?;
            self.write(&attributes, "name", Value::Str(name))?;
            self.write(&attributes, "value", value.clone())?;
            self.write(&class.attributes, name, Value::Object(Rc::new(Object { class: class.clone(), attributes })))?;
            values.push(value);
        }
        Ok(())
    }

    fn ancestors(&mut self, frame: Frame<'a, '_>, syntax: &'a ast::StmtClassDef) -> Step<Vec<Rc<Class<'a>>>> {
        let mut ancestors: Vec<Rc<Class>> = Vec::new();
        for base in syntax.bases() {
            match self.eval(frame, base) {
                Ok(Value::Class(base)) => {
                    // A shared ancestor comes after all that inherit from it.
                    let more = lineage(&base);
                    ancestors.retain(|known| more.iter().all(|other| !Rc::ptr_eq(known, other)));
                    ancestors.extend(more);
                    self.spend(ancestors.len())?;
                }
                Ok(_) | Err(Stop::Refused(_)) if last_name(base).is_some_and(|it| EMPTY_BASES.contains(&it)) => {}
                Ok(_) => return self.refuse(&format!("this base of `{}`", syntax.name)),
                Err(stop) => return Err(stop),
            }
        }
        Ok(ancestors)
    }

    fn new_namespace(&mut self, more: &[&'a str]) -> Step<Rc<Scope<'a>>> {
        let names: BTreeSet<&str> = self.attribute_names.iter().chain(more).copied().collect();
        let scope = self.new_scope(names.into_iter().collect(), None)?;
        self.namespaces.push(scope.clone());
        Ok(scope)
    }

    pub(super) fn construct(
        &mut self,
        class: &Rc<Class<'a>>,
        arguments: &[Value<'a>],
        keywords: &Keywords<'a>,
    ) -> Step<Value<'a>> {
        if class.is_enum {
            return self.refuse("a call of an `Enum`");
        }
        if self.is_wrapping && self.unknown_behind(&self.path).is_some() {
            return self.refuse("a node that makes its own children");
        }
        let fields = lineage(class).iter().find_map(|class| class.fields.clone());
        let attributes = self.new_namespace(fields.as_deref().unwrap_or_default())?;
        let object = Value::Object(Rc::new(Object { class: class.clone(), attributes }));
        let constructor = match fields {
            Some(fields) if !self.defines(class, "__init__") => {
                let placed = fields.iter().copied().zip(arguments.iter().cloned());
                for (field, value) in placed.chain(keywords.iter().cloned()) {
                    self.set_attribute(&object, field, &value)?;
                }
                if self.defines(class, "__post_init__") {
                    let method = self.attribute(&object, "__post_init__")?;
                    self.call(&method, Vec::new())?;
                }
                return Ok(object);
            }
            _ => self.attribute(&object, "__init__")?,
        };
        self.call_with(&constructor, arguments.to_vec(), keywords).map(|_| object)
    }

    fn defines(&self, class: &Rc<Class<'a>>, name: &str) -> bool {
        lineage(class).iter().any(|class| !self.stored(&class.attributes, name).is(&Value::Unbound))
    }

    /// Whether only its own methods can tell if the object is true, or equal to another.
    pub(super) fn overrides(&self, value: &Value<'a>, methods: &[&str]) -> bool {
        let Value::Object(object) = value else { return false };
        let compares_fields = methods.contains(&"__eq__") && object.class.fields.is_some();
        compares_fields || methods.iter().any(|name| self.defines(&object.class, name))
    }

    fn stored(&self, namespace: &Scope<'a>, name: &str) -> Value<'a> {
        namespace.find(name).map_or(Value::Unbound, |(slot, _)| self.store.get(slot))
    }

    /// An attribute of an object, a class, or what `super()` gives.
    pub(super) fn member(&mut self, owner: &Value<'a>, name: &str) -> Step<Value<'a>> {
        let (after, receiver) = match owner {
            Value::Super(pair) => (Some(&pair[0]), &pair[1]),
            _ => (None, owner),
        };
        let (own, class) = match receiver {
            Value::Object(object) if after.is_none() => (self.stored(&object.attributes, name), &object.class),
            Value::Object(object) => (Value::Unbound, &object.class),
            Value::Class(class) => (Value::Unbound, class),
            _ => return self.refuse("this use of `super`"),
        };
        let classes = lineage(class);
        let skipped = after.and_then(|after| classes.iter().position(|class| Value::Class(class.clone()).is(after)));
        let classes = &classes[skipped.map_or(0, |place| place + 1)..];
        self.split(&own, &mut |machine, own| match own {
            Value::Unbound if name == OWN_CLASS => Ok(Value::Class(class.clone())),
            Value::Unbound => machine.inherited(classes, class, receiver, name),
            Value::Opaque(refusal) => Err(Stop::Refused(Box::new((**refusal).clone()))),
            _ => Ok(own.clone()),
        })
    }

    fn inherited(
        &mut self,
        classes: &[Rc<Class<'a>>],
        class: &Rc<Class<'a>>,
        receiver: &Value<'a>,
        name: &str,
    ) -> Step<Value<'a>> {
        let [first, rest @ ..] = classes else {
            return match name {
                "__init__" => Ok(Value::Native("_ignore")),
                _ if name.starts_with("__") || self.sets_attributes_by_name => self.refuse(&format!("`.{name}`")),
                _ => self.raise(&format!("AttributeError: '{}' object has no attribute '{name}'", class.name)),
            };
        };
        let is_object = matches!(receiver, Value::Object(_));
        self.split(&self.stored(&first.attributes, name), &mut |machine, found| {
            let bound_to = |first: Value<'a>| Ok(Value::Method(Rc::new([found.clone(), first])));
            match found {
                Value::Unbound => machine.deeper(|machine| machine.inherited(rest, class, receiver, name)),
                Value::Opaque(refusal) => Err(Stop::Refused(Box::new((**refusal).clone()))),
                Value::Function(function) if function.is_decorated("classmethod") => {
                    bound_to(Value::Class(class.clone()))
                }
                Value::Function(function) if is_object && function.is_decorated("property") => {
                    machine.call(found, vec![receiver.clone()])
                }
                Value::Function(function) if is_object && function.binds_self() => bound_to(receiver.clone()),
                _ => Ok(found.clone()),
            }
        })
    }

    pub(super) fn set_attribute(&mut self, owner: &Value<'a>, name: &str, value: &Value<'a>) -> Step<()> {
        let mut set = |machine: &mut Self, owner: &Value<'a>| {
            let namespace = match owner {
                Value::Grid(map) if name == "map" => {
                    *machine.slot_mut(*map)? = value.clone();
                    return Ok(Value::None);
                }
                Value::Object(object) => Some(&object.attributes),
                Value::Class(class) => Some(&class.attributes),
                Value::Neighbour(globals) => Some(globals),
                _ => None,
            };
            match namespace.filter(|namespace| namespace.find(name).is_some()) {
                Some(namespace) => machine.write(namespace, name, value.clone()).map(|()| Value::None),
                None => machine.refuse(&format!("setting `.{name}` of this {}", owner.type_name())),
            }
        };
        self.split(owner, &mut set).map(drop)
    }

    /// `super()`, with the arguments that Python fills in.
    pub(super) fn own_super(&mut self, frame: Frame<'a, '_>) -> Step<Value<'a>> {
        match (frame.scope.find(OWN_CLASS), &frame.scope.first_argument) {
            (Some((class, _)), Some(receiver)) => Ok(Value::Super(Rc::new([self.store.get(class), receiver.clone()]))),
            _ => self.refuse("this use of `super`"),
        }
    }
}
