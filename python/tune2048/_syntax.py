"""A live function's syntax tree, and the names that it takes from outside."""

import ast
import builtins
import dis
import linecache
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any, NamedTuple


class CannotGather(Exception):
    """What is in the way, and how to fix it."""


class Variable(NamedTuple):
    """Two variables with one value are still two parameters, so each is known by where it lives."""

    name: str
    value: Any
    # A module's globals, a closure's cell, or the function whose default this is.
    home: object


def definition(function: FunctionType) -> ast.FunctionDef:
    """As a `def` with no decorators or annotations, also for a lambda."""
    code = function.__code__
    # Notebooks keep their cells in this cache.
    linecache.checkcache(code.co_filename)
    text = "".join(linecache.getlines(code.co_filename, function.__globals__))
    if not text:
        raise CannotGather(f"Python has kept no source of `{code.co_name}`", "define it in a script or a notebook")
    if not _is_compiled_from(code, text):
        raise CannotGather(f"{code.co_filename} has been edited since Python read it", "import or run that file again")
    candidates = [node for node in ast.walk(ast.parse(text)) if _may_be(node, code)]
    found = candidates[0] if len(candidates) == 1 else _lambda_at(candidates, code)
    if isinstance(found, ast.Lambda):
        tree = ast.parse("def f(): pass").body[0]
        assert isinstance(tree, ast.FunctionDef)
        tree.args = found.args
        tree.body = [ast.Return(found.body)]
        return tree
    assert isinstance(found, ast.FunctionDef)
    found.decorator_list = []
    for node in ast.walk(found):
        if isinstance(node, ast.FunctionDef):
            node.returns = None
    return found


def outside_names(function: FunctionType) -> dict[str, Variable]:
    """The globals and the enclosing functions' variables that it uses, with their values now."""
    code = function.__code__
    names = {}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        try:
            names[name] = Variable(name, cell.cell_contents, cell)
        except ValueError:
            raise CannotGather(f"`{name}` has no value yet", "set it first") from None
    for instruction in (each for part in _with_inner(code) for each in dis.get_instructions(part)):
        name = instruction.argval
        if instruction.opname == "STORE_GLOBAL" or (instruction.opname == "STORE_DEREF" and name in code.co_freevars):
            raise CannotGather(f"`{code.co_name}` changes `{name}`", "let its value depend on the grid alone")
        if instruction.opname != "LOAD_GLOBAL":
            continue
        if name in function.__globals__:
            names[name] = Variable(name, function.__globals__[name], function.__globals__)
        elif not hasattr(builtins, name):
            raise CannotGather(f"`{code.co_name}` uses `{name}`, which is not defined", "define or import it first")
    return names


def _with_inner(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_inner(constant)


def _is_compiled_from(code: CodeType, text: str) -> bool:
    def outline(whole: CodeType) -> list[object]:
        return [
            (part.co_firstlineno, part.co_names, [each for each in part.co_consts if isinstance(each, int | float)])
            for part in _with_inner(whole)
        ]

    try:
        module = compile(text, code.co_filename, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except SyntaxError:
        return False
    return any(part.co_name == code.co_name and outline(part) == outline(code) for part in _with_inner(module))


def _may_be(node: ast.AST, code: CodeType) -> bool:
    if isinstance(node, ast.Lambda):
        return code.co_name == "<lambda>" and node.lineno == code.co_firstlineno
    if isinstance(node, ast.FunctionDef):
        first_line = node.decorator_list[0].lineno if node.decorator_list else node.lineno
        return node.name == code.co_name and first_line == code.co_firstlineno
    return False


def _lambda_at(candidates: list[ast.AST], code: CodeType) -> ast.Lambda:
    """Of several lambdas on one line, the innermost whose body holds all the code. Python 3.10 keeps no columns."""
    spans = [span for span in getattr(code, "co_positions", list)() if None not in span and span[2:] != (0, 0)]

    def holds_the_code(body: ast.expr) -> bool:
        start = (body.lineno, body.col_offset)
        end = (body.end_lineno, body.end_col_offset)
        return all(start <= (line, column) < end for line, _, column, _ in spans)

    holders = [node for node in candidates if isinstance(node, ast.Lambda) and holds_the_code(node.body)]
    if not spans or not holders:
        raise CannotGather(f"its source on line {code.co_firstlineno} is not clear", "write it with a plain def")
    return holders[-1]
