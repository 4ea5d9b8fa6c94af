//! Functions and calls.

use std::rc::Rc;

use ruff_python_ast::{self as ast, Expr, ParameterWithDefault, Parameters};

use super::iterate::Source;
use super::scope::{Frame, Scope};
use super::value::Value;
use super::{Machine, Step};
use crate::names;

#[derive(Clone, Copy)]
pub(super) enum Code<'a> {
    Def(&'a ast::StmtFunctionDef),
    Lambda(&'a ast::ExprLambda),
}

pub(super) struct Closure<'a> {
    code: Code<'a>,
    scope: Rc<Scope<'a>>,
    /// One for each named parameter.
    defaults: Vec<Option<Value<'a>>>,
}

pub(super) type Keywords<'a> = [(&'a str, Value<'a>)];

/// Stands among a function's local names if it is a generator. No variable can have this name.
const YIELDS: &str = "yield";

impl<'a> Code<'a> {
    fn parameters(self) -> Option<&'a Parameters> {
        match self {
            Self::Def(function) => Some(&function.parameters),
            Self::Lambda(lambda) => lambda.parameters.as_deref(),
        }
    }

    fn named(self) -> impl Iterator<Item = &'a ParameterWithDefault> {
        self.parameters().into_iter().flat_map(Parameters::iter_non_variadic_params)
    }

    fn address(self) -> usize {
        match self {
            Self::Def(function) => std::ptr::from_ref(function) as usize,
            Self::Lambda(lambda) => std::ptr::from_ref(lambda) as usize,
        }
    }

    fn locals(self) -> Rc<[&'a str]> {
        let mut bindings = match self {
            Self::Def(function) => names::Bindings::of_block(&function.body),
            Self::Lambda(lambda) => names::Bindings::of_expression(&lambda.body),
        };
        bindings.names.extend(self.parameters().into_iter().flatten().map(|parameter| parameter.name().as_str()));
        bindings.names.extend(bindings.yields.then_some(YIELDS));
        bindings.locals()
    }
}

impl<'a> Closure<'a> {
    pub fn name(&self) -> &'a str {
        match self.code {
            Code::Def(function) => &function.name,
            Code::Lambda(_) => "<lambda>",
        }
    }

    pub fn is_decorated(&self, name: &str) -> bool {
        let Code::Def(function) = self.code else { return false };
        function.decorator_list.iter().any(|decorator| names::last_name(&decorator.expression) == Some(name))
    }

    /// Whether it takes the object that it is an attribute of. Python's own functions do not.
    pub fn binds_self(&self) -> bool {
        self.scope.library.is_none() && !self.is_decorated("staticmethod")
    }
}

impl<'a> Machine<'a> {
    pub(super) fn closure(&mut self, frame: Frame<'a, '_>, code: Code<'a>) -> Step<Value<'a>> {
        let mut defaults = Vec::new();
        for parameter in code.named() {
            defaults.push(parameter.default().map(|default| self.eval(frame, default)).transpose()?);
        }
        self.spend(defaults.len())?;
        Ok(Value::Function(Rc::new(Closure { code, scope: frame.scope.for_functions(), defaults })))
    }

    pub(super) fn eval_call(&mut self, frame: Frame<'a, '_>, call: &'a ast::ExprCall) -> Step<Value<'a>> {
        let function = self.eval(frame, &call.func)?;
        if function.is(&Value::Native("print")) {
            return Ok(Value::None);
        }
        if function.is(&Value::Native("super")) && call.arguments.is_empty() {
            return self.own_super(frame);
        }
        let arguments = self.display(frame, &call.arguments.args)?;
        if !arguments.is_fixed() {
            return self.refuse_with("`*` on a list whose length depends on the board", "pass the list itself");
        }
        let mut keywords = Vec::new();
        for keyword in &call.arguments.keywords {
            let Some(name) = &keyword.arg else { return self.refuse("`**` in a call") };
            keywords.push((name.as_str(), self.eval(frame, &keyword.value)?));
        }
        self.call_with(&function, arguments.values().collect(), &keywords)
    }

    pub(super) fn call(&mut self, function: &Value<'a>, arguments: Vec<Value<'a>>) -> Step<Value<'a>> {
        self.call_with(function, arguments, &[])
    }

    pub(super) fn call_with(
        &mut self,
        function: &Value<'a>,
        arguments: Vec<Value<'a>>,
        keywords: &Keywords<'a>,
    ) -> Step<Value<'a>> {
        self.split(function, &mut |machine, function| match function {
            Value::Function(closure) => machine.enter(closure, &arguments, keywords),
            Value::Native(name) if keywords.is_empty() => machine.deeper(|machine| machine.native(name, &arguments)),
            Value::Native(name) => machine.refuse(&format!("`{name}` with `{}=`", keywords[0].0)),
            Value::Method(method) => {
                let [function, owner] = &**method;
                machine.call_with(function, [owner].into_iter().chain(&arguments).cloned().collect(), keywords)
            }
            Value::Class(class) => machine.deeper(|machine| machine.construct(class, &arguments, keywords)),
            Value::Object(_) => {
                let method = machine.member(function, "__call__")?;
                machine.deeper(|machine| machine.call_with(&method, arguments.clone(), keywords))
            }
            _ => machine.raise_for_type(function, "is not callable"),
        })
    }

    fn enter(&mut self, closure: &Closure<'a>, arguments: &[Value<'a>], keywords: &Keywords<'a>) -> Step<Value<'a>> {
        let locals = self.locals.entry(closure.code.address()).or_insert_with(|| closure.code.locals()).clone();
        let yields = locals.contains(&YIELDS);
        let scope =
            self.new_scope_with(locals, Some(&closure.scope), |it| it.first_argument = arguments.first().cloned())?;
        self.bind(closure, &scope, arguments, keywords)?;
        match closure.code {
            Code::Def(function) if yields => self.new_generator(Source::Function { scope, body: &function.body }),
            Code::Def(function) => self.catch(|machine, end| {
                let frame = Frame { on_return: Some(end), ..Frame::new(&scope) };
                // An agent's constructor also sets up its search, which the heuristic has no need of.
                match function.name.as_str() == "__init__" && (machine.frozen == 0 || machine.is_wrapping) {
                    true => machine.run_tolerantly(frame, &function.body),
                    false => machine.block(frame, &function.body),
                }
                .map(|()| Value::None)
            }),
            Code::Lambda(lambda) => self.eval(Frame::new(&scope), &lambda.body as &Expr),
        }
    }

    fn bind(
        &mut self,
        closure: &Closure<'a>,
        scope: &Scope<'a>,
        arguments: &[Value<'a>],
        keywords: &Keywords<'a>,
    ) -> Step<()> {
        let parameters = closure.code.parameters();
        if parameters.is_some_and(|parameters| parameters.kwarg.is_some()) {
            return self.refuse("a function with `**` among its parameters");
        }
        let positional = parameters.map_or(0, |parameters| parameters.posonlyargs.len() + parameters.args.len());
        let (placed, extra) = arguments.split_at(positional.min(arguments.len()));
        match parameters.and_then(|parameters| parameters.vararg.as_deref()) {
            Some(rest) => self.write(scope, &rest.name, Value::tuple(extra.iter().cloned()))?,
            None if extra.is_empty() => {}
            None => {
                let problem = format!("takes {positional} positional arguments but {} were given", arguments.len());
                return self.bad_call(closure, &problem);
            }
        }
        for (keyword, _) in keywords {
            if !closure.code.named().skip(placed.len()).any(|parameter| parameter.name().as_str() == *keyword) {
                return self.bad_call(closure, &format!("got an unexpected keyword argument '{keyword}'"));
            }
        }
        for (place, parameter) in closure.code.named().enumerate() {
            let name = parameter.name().as_str();
            let by_name = keywords.iter().find(|(keyword, _)| *keyword == name).map(|(_, value)| value);
            match placed.get(place).or(by_name).or(closure.defaults[place].as_ref()) {
                Some(value) => self.write(scope, name, value.clone())?,
                None => return self.bad_call(closure, &format!("missing a required argument: '{name}'")),
            }
        }
        Ok(())
    }

    /// The real library takes arguments that ours does not, so only a call of the user's own is known to raise.
    fn bad_call(&mut self, closure: &Closure<'a>, problem: &str) -> Step<()> {
        match closure.scope.library {
            Some(module) if matches!(closure.code, Code::Lambda(_)) => {
                self.refuse(&format!("this function of `{}` with these arguments", module.name()))
            }
            Some(module) => self.refuse(&format!("`{}` with these arguments", module.public_name(closure.name()))),
            None => self.raise(&format!("TypeError: {}() {problem}", closure.name())),
        }
    }
}
