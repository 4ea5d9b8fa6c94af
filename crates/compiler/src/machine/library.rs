//! The modules that compile, and the methods of lists, dicts, arrays and grids.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::LazyLock;

use ruff_python_ast::Stmt;

use super::call::Code;
use super::native::{BUILTINS, MATH};
use super::scope::{Frame, Scope};
use super::value::{Num, Value};
use super::{Machine, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Module {
    Builtins,
    /// A method is named for its type, as in `list_count`.
    Methods,
    /// What the adapters share, and the Columbia course's classes. A method is named for its class, as in `Grid_clone`.
    Grid,
    /// What else that course hands out.
    Columbia,
    /// The ZHAW course's.
    Game,
    Copy,
    Functools,
    Itertools,
    Math,
    Numpy,
    Sys,
    Time,
}

const SOURCES: [(Module, &str); 13] = [
    (Module::Columbia, include_str!("library/columbia.py")),
    (Module::Game, include_str!("library/game.py")),
    (Module::Time, include_str!("library/time.py")),
    (Module::Builtins, include_str!("library/builtins.py")),
    (Module::Methods, include_str!("library/methods.py")),
    (Module::Grid, python_sources::RULES),
    (Module::Grid, python_sources::GRID),
    (Module::Grid, include_str!("library/grid.py")),
    (Module::Copy, include_str!("library/copy.py")),
    (Module::Functools, include_str!("library/functools.py")),
    (Module::Itertools, include_str!("library/itertools.py")),
    (Module::Math, include_str!("library/math.py")),
    (Module::Numpy, include_str!("library/numpy.py")),
];

/// The functions and assignments of each module, by name.
static DEFINITIONS: LazyLock<HashMap<Module, HashMap<String, Stmt>>> = LazyLock::new(|| {
    let mut modules: HashMap<Module, HashMap<String, Stmt>> = HashMap::new();
    for (module, source) in SOURCES {
        for statement in ruff_python_parser::parse_module(source).expect("the library is valid Python").into_suite() {
            if let Stmt::ClassDef(class) = &statement {
                for method in class.body.iter().filter_map(Stmt::as_function_def_stmt) {
                    let name = format!("{}_{}", class.name, method.name);
                    modules.entry(module).or_default().insert(name, Stmt::FunctionDef(method.clone()));
                }
            }
            for name in crate::names::Bindings::of_block(std::slice::from_ref(&statement)).names {
                modules.entry(module).or_default().insert(name.to_owned(), statement.clone());
            }
        }
    }
    modules
});

/// The methods of an array that are numpy's functions of the same name.
const ARRAY_METHODS: &str = "all any argmax argmin clip cumsum dot max mean min nonzero prod ravel std sum \
    transpose var";

/// Everything public that numpy 1 or 2 has on an array.
const ARRAY_ATTRIBUTES: &str = "T all any argmax argmin argpartition argsort astype base byteswap choose clip compress \
    conj conjugate copy ctypes cumprod cumsum data device diagonal dot dtype dump dumps fill flags flat flatten getfield \
    imag item itemset itemsize mT max mean min nbytes ndim newbyteorder nonzero partition prod ptp put ravel real repeat \
    reshape resize round searchsorted setfield setflags shape size sort squeeze std strides sum swapaxes take to_device \
    tobytes tofile tolist tostring trace transpose var view";

const ADDING_METHODS: [&str; 4] = ["append", "extend", "insert", "add"];

impl Module {
    const IMPORTABLE: [Self; 7] =
        [Self::Copy, Self::Functools, Self::Itertools, Self::Math, Self::Numpy, Self::Sys, Self::Time];

    pub fn named(name: &str) -> Option<Self> {
        Self::IMPORTABLE.into_iter().find(|module| module.name() == name)
    }

    /// What users call a function of this module.
    pub fn public_name(self, function: &str) -> &str {
        match self {
            Self::Methods => function.split_once('_').map_or(function, |(_, method)| method),
            _ => function.trim_start_matches("_method_"),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Builtins | Self::Methods | Self::Grid => "builtins",
            Self::Copy => "copy",
            Self::Functools => "functools",
            Self::Itertools => "itertools",
            Self::Math => "math",
            Self::Numpy => "numpy",
            Self::Sys => "sys",
            Self::Time => "time",
            Self::Columbia => "Grid",
            Self::Game => "game",
        }
    }
}

impl<'a> Machine<'a> {
    pub(super) fn library_item(&mut self, module: Module, name: &str) -> Step<Option<Value<'a>>> {
        let native = match module {
            Module::Builtins => BUILTINS.split(' ').find(|native| *native == name),
            Module::Math => MATH.iter().map(|&(native, _)| native).find(|native| *native == name),
            Module::Sys if name == "maxsize" => return Ok(Some(self.int(i64::MAX as f64))),
            _ => None,
        };
        if let Some(native) = native {
            return Ok(Some(Value::Native(native)));
        }
        let Some(definition) = DEFINITIONS.get(&module).and_then(|names| names.get(name)) else { return Ok(None) };
        let scope = Scope::of_library(module);
        match definition {
            Stmt::FunctionDef(function) => self.closure(Frame::new(&scope), Code::Def(function)).map(Some),
            Stmt::Assign(assign) => self.eval(Frame::new(&scope), &assign.value).map(Some),
            Stmt::Import(_) => {
                Ok(Module::named(name).or((name == "builtins").then_some(Module::Builtins)).map(Value::Module))
            }
            _ => Ok(None),
        }
    }

    pub(super) fn call_library(&mut self, module: Module, name: &str, arguments: Vec<Value<'a>>) -> Step<Value<'a>> {
        let function = self.library_item(module, name)?.expect("the library has what the machine calls");
        self.call(&function, arguments)
    }

    pub(super) fn method(&mut self, owner: &Value<'a>, name: &str) -> Step<Value<'a>> {
        // To add to a log or the like tells nothing of what is in it.
        if ADDING_METHODS.contains(&name) && (self.is_unknown(owner) || self.has_unknown_items(owner)) {
            return Ok(Value::Native("_ignore"));
        }
        self.refuse_foreign(owner)?;
        let function = match owner {
            Value::Array(_) if ARRAY_METHODS.split(' ').any(|method| method == name) => {
                self.library_item(Module::Numpy, name)?
            }
            Value::Array(_) => self.library_item(Module::Numpy, &format!("_method_{name}"))?,
            Value::Grid(_) => {
                let older =
                    if self.old_grid { self.library_item(Module::Grid, &format!("OldGrid_{name}"))? } else { None };
                older.map_or_else(|| self.library_item(Module::Grid, &format!("Grid_{name}")), |it| Ok(Some(it)))?
            }
            Value::Num(Num { numpy: true, .. }) => None,
            _ => self.library_item(Module::Methods, &format!("{}_{name}", owner.type_name()))?,
        };
        let is_missing_in_python_too = match owner {
            _ if name.starts_with('_') => false,
            Value::List(_) | Value::Grid(_) => true,
            Value::Array(_) => ARRAY_ATTRIBUTES.split(' ').all(|known| known != name),
            _ => false,
        };
        match function {
            Some(function) => Ok(Value::Method(Rc::new([function, owner.clone()]))),
            None if is_missing_in_python_too => {
                self.mistake_type(&format!("AttributeError: '{}' object has no attribute '{name}'", owner.type_name()))
            }
            None => self.refuse(&format!("`.{name}` of this {}", owner.type_name())),
        }
    }
}
