"""Gathers a function, and all that it uses, into the source of one file.

The compiler reads source, and a run keeps it. The values are those that the names have now, in whichever notebook cell,
module or enclosing function they were set.
"""

import ast
import builtins
import inspect
import math
import sys
import sysconfig
from functools import partial
from types import FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any, get_origin, get_type_hints

from ._call import true_name
from ._policy import refuse_a_policy
from ._syntax import CannotGather, Variable, definition, outside_names

_MOST_NUMBERS = 100_000
_ENTRY = "evaluate"
_FORMS_BY_TYPE = {"list": "lists", "ndarray": "numpy", "NDArray": "numpy", "array": "numpy", "Grid": "columbia"}


def heuristic_table(function: Any) -> dict[str, Any]:
    """The `[heuristic]` table whose `evaluate` is this function."""
    plain = _unwrapped(function)
    name = _name_of(plain)
    refuse_a_policy(function, name)
    try:
        if not _is_gatherable(plain):
            raise CannotGather(
                f"it is a {type(plain).__name__}", "write it as a function of the grid, with def or lambda"
            )
        return {"file": f"<{name}>", "source": _Gatherer().source(plain), **_annotated_grid(plain)}
    except CannotGather as error:
        problem, fix = error.args
        raise ValueError(
            f"`{name}` cannot be the heuristic: {problem} "
            f"({fix}; or save all that it needs in a .py file, as `evaluate`, and give that file's path)"
        ) from None


def _name_of(function: Any) -> str:
    inner = function.func if isinstance(function, partial) else function
    return str(getattr(inner, "__name__", type(inner).__name__)).strip("<>")


def _is_gatherable(value: Any) -> bool:
    """A function, a method, or a `partial` of one."""
    if isinstance(value, partial):
        return _is_gatherable(_unwrapped(value.func))
    return isinstance(_unwrapped(value.__func__) if isinstance(value, MethodType) else value, FunctionType)


def _is_the_users_object(value: Any) -> bool:
    """A module, a class or an instance whose attributes are gathered one by one."""
    if isinstance(value, ModuleType):
        return not _is_installed(value)
    kind = value if isinstance(value, type) else type(value)
    return kind is SimpleNamespace or not _is_installed(sys.modules.get(kind.__module__))


def _annotated_grid(function: Any) -> dict[str, str]:
    """The gathered source has no annotations, so the table says what that of the argument did."""
    try:
        first = next(iter(inspect.signature(function).parameters), "")
        hint = get_type_hints(getattr(function, "func", function))[first]
    except (LookupError, NameError, AttributeError, TypeError, SyntaxError):
        return {}
    form = _FORMS_BY_TYPE.get(getattr(get_origin(hint) or hint, "__name__", ""))
    return {"grid": form} if form else {}


def _unwrapped(value: Any) -> Any:
    """Without `functools.cache` and numba's `jit`, which change no value."""
    if hasattr(value, "cache_info") and not isinstance(value, MethodType):
        return getattr(value, "__wrapped__", value)
    if callable(value) and not isinstance(value, type) and _is_the_users_object(value):
        return value.__call__
    return value if isinstance(value, ModuleType) else getattr(value, "py_func", value)


def _is_installed(module: ModuleType | None) -> bool:
    """Whether any Python of this environment can import it."""
    if module is None:
        return False
    file = getattr(module, "__file__", None) or ""
    in_packages = file.startswith(sysconfig.get_path("purelib")) or "-packages" in file
    is_standard = module.__name__.split(".")[0] in sys.stdlib_module_names
    return module.__name__ != "__main__" and (in_packages or is_standard)


def _import_of(value: Any, name: str) -> str | None:
    """The statement that gives a library's module, function or constant this name."""
    if isinstance(value, ModuleType):
        return f"import {value.__name__}" + ("" if value.__name__ == name else f" as {name}")
    if isinstance(value, float):
        own_name = next((known for known in ("pi", "e", "inf") if getattr(math, known) is value), "")
        homes = ["math"]
    else:
        own_name = getattr(value, "__name__", "")
        home = getattr(value, "__module__", None) or "numpy"
        homes = [home.lstrip("_"), home]
    for home in homes:
        module = sys.modules.get(home)
        if own_name and _is_installed(module) and getattr(module, own_name, None) is value:
            return f"from {home} import {own_name}" + ("" if own_name == name else f" as {name}")
    return None


class _Gatherer:
    def __init__(self) -> None:
        self._imports: list[str] = []
        self._constants: list[str] = []
        # Functions, and values that hold functions. Each comes after what it needs.
        self._definitions: list[str] = []
        self._bound: dict[str, Any] = {}
        self._names: dict[object, str] = {}
        self._numbers = 0

    def source(self, function: Any) -> str:
        self.bind(Variable(_ENTRY, function, None))
        parts = ["\n".join(self._imports), "\n".join(self._constants), *self._definitions]
        return "\n\n".join(filter(None, parts)) + "\n"

    def bind(self, variable: Variable) -> str:
        """Puts the variable at the top level, and gives its name there: its own, unless something else has that."""
        value = _unwrapped(variable.value)
        is_code = callable(value) or isinstance(value, ModuleType)
        identity: object = id(value) if is_code else (id(variable.home), variable.name)
        if isinstance(value, MethodType):
            # Python makes a new one each time that it is looked up.
            identity = (id(value.__self__), id(value.__func__))
        if identity not in self._names:
            name = variable.name
            number = 1
            while name in self._bound or getattr(builtins, name, value) is not value:
                number += 1
                name = f"{variable.name}_{number}"
            self._names[identity] = name
            self._bound[name] = value
            self._define(name, value)
        return self._names[identity]

    def _define(self, name: str, value: Any) -> None:
        if isinstance(value, ModuleType) and not _is_installed(value):
            raise CannotGather(f"it passes on the module `{name}`", f"use its names one by one, as in {name}.WEIGHT")
        if statement := _import_of(value, name):
            self._imports.append(statement)
        elif isinstance(value, FunctionType):
            self._definitions.append(self._function(name, value, None))
        elif isinstance(value, MethodType) and _is_gatherable(value):
            self._definitions.append(self._function(name, _unwrapped(value.__func__), value.__self__))
        elif isinstance(value, partial) and _is_gatherable(value):
            self._definitions.append(self._partial(name, value))
        else:
            literal = self._literal(name, value)
            names = [node.id for node in ast.walk(ast.parse(literal)) if isinstance(node, ast.Name)]
            holds_functions = any(_is_gatherable(self._bound.get(used)) for used in names)
            (self._definitions if holds_functions else self._constants).append(f"{name} = {literal}")

    def _partial(self, name: str, whole: "partial[Any]") -> str:
        """What it has filled in is named after the parameters that take it."""
        inner = self.bind(Variable(_name_of(whole), whole.func, None))
        parameters = [*inspect.signature(whole.func).parameters, *["argument"] * len(whole.args)]
        placed = [self.bind(Variable(key, value, whole)) for key, value in zip(parameters, whole.args, strict=False)]
        named = [f"{key}={self.bind(Variable(key, value, whole))}" for key, value in whole.keywords.items()]
        rest = inspect.signature(whole).parameters.values()
        own = [
            f"{each.name}_" for each in rest if each.default is each.empty and each.kind <= each.POSITIONAL_OR_KEYWORD
        ]
        return f"def {name}({', '.join(own)}):\n    return {inner}({', '.join(placed + own + named)})"

    def _function(self, name: str, function: FunctionType, receiver: object) -> str:
        """A method's `receiver` is gathered as far as it is used, so the function does without `self`."""
        tree = definition(function)
        arguments = tree.args
        outside = outside_names(function)
        if receiver is not None:
            own_name = (arguments.posonlyargs or arguments.args).pop(0).arg
            outside[own_name] = Variable(own_name, receiver, None)
        positional = arguments.posonlyargs + arguments.args
        values = function.__defaults__ or ()
        defaults = zip(positional[len(positional) - len(values) :], arguments.defaults, values, strict=False)
        new_defaults = [self._default(function, argument, written, value) for argument, written, value in defaults]
        keyword_values = function.__kwdefaults__ or {}
        new_keyword_defaults = [
            written and self._default(function, argument, written, keyword_values[argument.arg])
            for argument, written in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
        ]
        arguments.defaults = []
        arguments.kw_defaults = [None] * len(arguments.kwonlyargs)
        _Renamer(self, outside, tree).visit(tree)
        arguments.defaults = new_defaults
        arguments.kw_defaults = new_keyword_defaults
        tree.name = name
        return ast.unparse(ast.fix_missing_locations(tree))

    def _default(self, function: FunctionType, argument: ast.arg, written: ast.expr, value: Any) -> ast.expr:
        """A default was worked out when the function was made, so its value counts and not its text."""
        if isinstance(written, ast.Constant):
            return written
        if isinstance(written, ast.Name) and function.__globals__.get(written.id, written) is value:
            return ast.Name(self.bind(Variable(written.id, value, function.__globals__)), ast.Load())
        return ast.Name(self.bind(Variable(argument.arg, value, function)), ast.Load())

    def _literal(self, name: str, value: Any) -> str:
        self._numbers += 1
        if self._numbers > _MOST_NUMBERS:
            raise CannotGather(f"with `{name}` it uses over {_MOST_NUMBERS:,} values", "compute them in the function")
        if type(value).__module__ == "numpy" and hasattr(value, "tolist"):
            items = self._literal(name, value.tolist())
            if value.ndim == 0:
                return items
            # With no dtype it holds 64-bit numbers, which are the ones that compile.
            return f"{self.bind(Variable('np', sys.modules['numpy'], None))}.array({items})"
        if type(value) is float and not math.isfinite(value):
            return f"float('{value}')"
        if value is None or type(value) in (bool, int, float, str, range):
            return repr(value)
        if type(value) is dict:
            pairs = (f"{self._literal(name, key)}: {self._literal(name, item)}" for key, item in value.items())
            return "{" + ", ".join(pairs) + "}"
        if type(value) in (list, tuple, set):
            texts = [self._literal(name, item) for item in value]
            if isinstance(value, set):
                return f"set([{', '.join(sorted(texts))}])"
            listed = ", ".join(texts)
            return f"[{listed}]" if isinstance(value, list) else f"({listed}{',' * (len(texts) == 1)})"
        if _is_gatherable(_unwrapped(value)) or _import_of(value, name):
            return self.bind(Variable(_name_of(value).replace("lambda", "term"), value, None))
        what = "is a class" if isinstance(value, type) else f"holds a {type(value).__name__}"
        raise CannotGather(f"`{name}` {what}", "use numbers, lists, dicts, numpy arrays and plain functions")


class _Renamer(ast.NodeTransformer):
    """Binds each name that a function takes from outside, and makes the function use the name that it got."""

    def __init__(self, gatherer: _Gatherer, outside: dict[str, Variable], tree: ast.FunctionDef) -> None:
        self._gatherer = gatherer
        self._outside = outside
        names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        arguments = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
        self._locals = (names | arguments) - set(self._outside)

    def _bind(self, variable: Variable) -> str:
        name = self._gatherer.bind(variable)
        if name in self._locals:
            raise CannotGather(f"`{name}` names both a local variable and something outside", "rename one of the two")
        return name

    def _renamed(self, name: str) -> str:
        return self._bind(self._outside[name]) if name in self._outside else name

    def visit_Name(self, node: ast.Name) -> ast.Name:
        return ast.Name(self._renamed(node.id), node.ctx)

    def visit_arg(self, node: ast.arg) -> ast.arg:
        return ast.arg(self._renamed(node.arg))

    def visit_Global(self, node: ast.Global) -> ast.Global:
        return ast.Global([self._renamed(name) for name in node.names])

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        """What comes from the user's own modules and objects is gathered too."""
        variable = self._member(node)
        if variable is None:
            return self.generic_visit(node)
        if not isinstance(node.ctx, ast.Load):
            raise CannotGather(f"it changes `{ast.unparse(node)}`", "let its value depend on the grid alone")
        # `empty = self.empty * n` must still tell the two apart.
        name = f"{variable.name}_" if variable.name in self._locals else variable.name
        return ast.Name(self._bind(variable._replace(name=name)), node.ctx)

    def _member(self, node: ast.expr) -> Variable | None:
        """The variable that a name stands for, or a chain of attributes on it."""
        if not isinstance(node, ast.Attribute):
            return self._outside.get(node.id) if isinstance(node, ast.Name) else None
        owner = self._member(node.value)
        if owner is None or not _is_the_users_object(owner.value):
            return None
        name = true_name(owner.value, node.attr)
        home = vars(owner.value) if isinstance(owner.value, ModuleType) else owner.value
        return Variable(node.attr, getattr(owner.value, name), home) if hasattr(owner.value, name) else None
