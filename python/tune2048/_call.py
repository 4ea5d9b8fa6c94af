"""Calls a heuristic as its own search would. The compiler works out how: see crates/compiler/src/outline/call.rs."""

import ast
import importlib
import math
import types
from collections.abc import Callable, Mapping
from typing import Any

Term = dict[str, Any]
# Gives a term's value for a board.
Maker = Callable[[Any], Any]

_MEMBER = "_tune2048_member"


def true_name(owner: Any, name: str) -> str:
    """Inside a class, Python stores `__weights` as `_PlayerAI__weights`."""
    if not name.startswith("__") or name.endswith("__") or isinstance(owner, types.ModuleType):
        return name
    classes = (owner if isinstance(owner, type) else type(owner)).__mro__
    names = [f"_{each.__name__.lstrip('_')}{name}" for each in classes]
    return next((each for each in names if hasattr(owner, each)), names[0])


def _member(owner: Any, name: str) -> Any:
    return getattr(owner, true_name(owner, name))


class _PrivateNames(ast.NodeTransformer):
    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        return ast.Call(ast.Name(_MEMBER, ast.Load()), [self.visit(node.value), ast.Constant(node.attr)], [])


class Call:
    def __init__(self, call: dict[str, Any], module: types.ModuleType, sources: Mapping[str | None, str]) -> None:
        """`sources` are by the name of their module, and that of the file itself is under `None`."""
        self._module = module
        self._sources = sources
        self._item: int | None = call["item"]
        self._infinity: float | None = call["infinity"]
        self._agent = call["agent"] and self._maker(call["agent"])(None)
        for setup in call["setups"]:
            owner = self._maker(setup["owner"])(None)
            setattr(owner, true_name(owner, setup["attribute"]), self._maker(setup["value"])(None))
        self._result = self._maker(call["result"])

    def __call__(self, board: Any) -> Any:
        value = self._result(board)
        if self._item is not None and isinstance(value, list | tuple):
            value = value[self._item]
        if self._infinity and isinstance(value, float) and math.isinf(value):
            return math.copysign(self._infinity, value)
        return value

    def _maker(self, term: Term) -> Maker:
        of: Any = term.get("of")
        match term["kind"]:
            case "board":
                return lambda board: board
            case "member":
                owner = self._maker(of[0])
                return lambda board: _member(owner(board), of[1])
            case "tuple":
                items = [self._maker(item) for item in of]
                return lambda board: tuple(item(board) for item in items)
            case "call":
                function = self._maker(of[0])
                placed = [self._maker(value) for keyword, value in of[1] if keyword is None]
                named = {keyword: self._maker(value) for keyword, value in of[1] if keyword is not None}
                return lambda board: function(board)(
                    *(value(board) for value in placed), **{keyword: value(board) for keyword, value in named.items()}
                )
            case "source":
                return self._excerpt(of)
            case "agent":
                fixed = self._agent
            case "module":
                fixed = importlib.import_module(of[1]) if of[1] else self._module
            case "once":
                fixed = self._maker(of)(None)
            case _:
                # It varies from call to call, so a value that depends on it must not pass for a number.
                fixed = math.nan
        return lambda board: fixed

    def _excerpt(self, excerpt: dict[str, Any]) -> Maker:
        module = self._maker(excerpt["module"])(None)
        variables = {name: self._maker(term) for name, term in excerpt["locals"]}
        nodes = ast.walk(ast.parse(self._sources[excerpt["module"]["of"][1]].removeprefix("\ufeff")))
        nested: list[ast.stmt] = [
            node for node in nodes if isinstance(node, ast.FunctionDef) and node.lineno in excerpt["function_lines"]
        ]
        definitions = compile(ast.Module(nested, []), module.__file__, "exec")
        expression = _PrivateNames().visit(ast.parse(f"({excerpt['text']})", mode="eval"))
        code = compile(ast.fix_missing_locations(expression), "<call>", "eval")

        def make(board: Any) -> Any:
            names = vars(module) | {name: value(board) for name, value in variables.items()} | {_MEMBER: _member}
            exec(definitions, names)
            return eval(code, names)

        return make
