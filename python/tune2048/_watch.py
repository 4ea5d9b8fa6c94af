"""A process in which a course file is profiled, to find the function that values its leaves. See src/agent/watch.rs.

It answers as `_agent` does, and takes one more request: `boards` to profile, and the `seconds` to spend on them.
"""

import builtins
import gc
import math
import numbers
import sys
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from time import process_time
from types import CodeType, FrameType, FunctionType
from typing import Any

from ._agent import Answer, _Referee, serve
from ._grid import MOVES, Grid, Rows
from ._rules import score_of
from ._skeleton import ADAPTER

Cells = tuple[int, ...]

_TILES = frozenset([0] + [2**rank for rank in range(1, 19)])
# After this much CPU time the hook is taken off, and the agent ends its move at its own speed.
_SECONDS_A_BOARD = 0.5
# A function that was given no board in this many calls is not looked at again.
_PATIENCE = 20


def _board_in(value: Any) -> Cells | None:
    """The cells, if the value is a board in any form."""
    # A course may keep it in a grid, in a state, or in a node of the search.
    held = getattr(value, "__dict__", {})
    value = next((held[name] for name in ("map", "_board", "state") if name in held), value)
    if isinstance(value, tuple) and len(value) == 2:
        value = value[0]
    if hasattr(type(value), "tolist"):
        value = value.tolist()
    if not isinstance(value, list | tuple) or len(value) not in (4, 16):
        return None
    try:
        cells = tuple(value) if len(value) == 16 else (*value[0], *value[1], *value[2], *value[3])
        return cells if len(cells) == 16 and _TILES.issuperset(cells) else None
    except TypeError:
        return None


def _is_number(value: Any) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def _rows(cells: Cells) -> Rows:
    return [list(cells[start : start + 4]) for start in range(0, 16, 4)]


def _slides(cells: Cells) -> list[Cells]:
    grid = Grid()
    grid.map = _rows(cells)
    return [tuple(tile for row in after.map for tile in row) for _, after in grid.getAvailableMoves(MOVES)]


def _is_turned(cells: Cells, other: Cells) -> bool:
    """Whether one board is the other, turned or mirrored."""
    rows = _rows(cells)
    for _ in range(4):
        rows = [list(row) for row in zip(*rows[::-1], strict=True)]
        if _rows(other) in (rows, rows[::-1]):
            return True
    return False


def _is_later(cells: Cells, other: Cells) -> bool:
    return cells != other and sum(cells) >= sum(other) and not _is_turned(cells, other)


def _differ_in_one_cell(cells: Cells, other: Cells) -> bool:
    return sum(a != b for a, b in zip(cells, other, strict=True)) == 1


@dataclass(eq=False, slots=True)
class _Call:
    """Of one of the agent's functions, with a board."""

    code: CodeType
    cells: Cells
    # The nearest call with a board on the way here.
    caller: "_Call | None"
    # The numbers in its result, by their places. The place of a bare number is None.
    results: dict[int | None, float]

    def callers(self) -> list["_Call"]:
        found, call = [], self.caller
        while call:
            found.append(call)
            call = call.caller
        return found

    def plies(self, root: Cells) -> int:
        """The slides and new tiles between the root and this board."""
        way = [root] + [call.cells for call in reversed(self.callers())] + [self.cells]
        steps = [(a, b) for a, b in pairwise(way) if a != b]
        # A slide keeps the sum of the tiles, and a new tile adds up to 4.
        spawns = sum(math.ceil((sum(b) - sum(a)) / 4) for a, b in steps if sum(b) > sum(a))
        return 2 * spawns + (0 if steps and _ends_with_a_new_tile(*steps[-1]) else 1)


def _ends_with_a_new_tile(before: Cells, after: Cells) -> bool:
    """One function may have made both a slide and a new tile, in either order. A slide leaves no gap behind it."""
    if sum(after) <= sum(before):
        return False
    return not _is_packed(after) or any(_differ_in_one_cell(it, after) for it in [before, *_slides(before)])


def _is_packed(cells: Cells) -> bool:
    rows = [[bool(tile) for tile in row] for row in _rows(cells)]
    sides = (rows, [list(column) for column in zip(*rows, strict=True)])
    return any(all(line == sorted(line, reverse=end) for line in lines) for lines in sides for end in (False, True))


class _Hook:
    """Records the calls with a board in the agent's folder. It asks for no lines, so that it costs little."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # How many more calls without a board each function is forgiven.
        self._patience: dict[CodeType, float] = {}
        self._open: list[_Call] = []
        self._ends = 0.0
        self.calls: list[_Call] = []

    def start(self) -> None:
        self._open, self.calls, self._ends = [], [], process_time() + _SECONDS_A_BOARD
        sys.settrace(self._on_call)

    def _is_the_agents(self, code: CodeType) -> bool:
        """Lambdas and comprehensions have no name to give, and the grid's own methods value nothing."""
        file = Path(code.co_filename)
        is_the_grids = code.co_name in vars(Grid) and code.co_varnames[:1] == ("self",)
        is_the_grids |= file.stem in getattr(sys.modules[ADAPTER], "SKELETON", ())
        is_own = self._folder in file.parents and "site-packages" not in file.relative_to(self._folder).parts
        return is_own and code.co_name.isidentifier() and not is_the_grids

    def _on_call(self, frame: FrameType, event: str, _: Any) -> Any:
        code = frame.f_code
        patience = self._patience.get(code)
        if patience is None:
            patience = self._patience[code] = _PATIENCE if self._is_the_agents(code) else 0
        if not patience:
            return None
        if len(self.calls) % 64 == 0 and process_time() > self._ends:
            sys.settrace(None)
            return None
        values = frame.f_locals
        for name in code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]:
            if board := _board_in(values.get(name)):
                call = _Call(code, board, self._open[-1] if self._open else None, {})
                self._open.append(call)
                self.calls.append(call)
                self._patience[code] = float("inf")
                frame.f_trace_lines = False
                return self._on_return
        self._patience[code] = patience - 1
        return None

    def _on_return(self, frame: FrameType, event: str, result: Any) -> Any:
        if event == "return":
            is_few = isinstance(result, list | tuple) and len(result) <= 3
            items: Any = enumerate(result) if is_few else [(None, result)]
            self._open.pop().results = {place: item for place, item in items if _is_number(item)}
        return self._on_return


def _searches(calls: list[_Call]) -> set[CodeType]:
    """The functions that have a later board of the game valued, and those that look like them."""
    searches: set[CodeType] = set()
    for call in calls:
        for caller in call.callers() if call.results else []:
            if caller.code not in searches and _is_later(call.cells, caller.cells):
                searches.add(caller.code)
    return searches | _recursive({call.code for call in calls})


def _names_in(code: CodeType) -> set[str]:
    inner = (_names_in(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return {*code.co_names, *code.co_freevars}.union(*inner)


def _recursive(codes: set[CodeType]) -> set[CodeType]:
    """Those that take more than a board, and may call themselves. A shallow search runs only their first lines."""
    files = {code.co_filename for code in codes}
    uses: dict[str, set[str]] = defaultdict(set)
    for function in gc.get_objects():
        if type(function) is FunctionType and function.__code__.co_filename in files:
            # A search may be called `max` or `move`, and a heuristic that uses those names means something else.
            uses[function.__name__] |= _names_in(function.__code__) - {*dir(builtins), *vars(Grid)}

    def is_recursive(code: CodeType) -> bool:
        reached: set[str] = set()
        new = uses[code.co_name]
        while new:
            reached |= new
            new = {used for name in new for used in uses[name]} - reached
        return code.co_name in reached

    return {
        code for code in codes if len({*code.co_varnames[: code.co_argcount]} - {"self"}) > 1 and is_recursive(code)
    }


def _heuristic(calls: list[_Call], roots: set[Cells]) -> _Call | None:
    """A call of the outermost function that values one board, and does not search."""
    searches = _searches(calls)
    valuers = {call.code for call in calls if len(call.results) == 1} - searches
    outermost: dict[CodeType, list[_Call]] = defaultdict(list)
    for call in calls:
        if call.code in valuers and len(call.results) == 1 and not any(it.code in valuers for it in call.callers()):
            outermost[call.code].append(call)
    handed_up = {value for call in calls if call.code in searches for value in call.results.values()}

    def merit(own: list[_Call]) -> tuple[int, int, int]:
        """A search hands up the heuristic's values, and not a hash. A small whole number may be a move, or a count."""
        values = {value for call in own for value in call.results.values()}
        return len((values & handed_up) - set(range(17))), len(values), len(own)

    # An agent that follows rules has functions of the root alone, such as the one that returns its move.
    of_later_boards = [own for own in outermost.values() if any(call.cells not in roots for call in own)]
    return max(of_later_boards, key=merit)[0] if of_later_boards else None


def _qualified_name(code: CodeType) -> str:
    """Python 3.10 has it only on the function."""
    names = (owner.__qualname__ for owner in gc.get_referrers(code) if isinstance(owner, FunctionType))
    return getattr(code, "co_qualname", None) or next(names, code.co_name)


class _Watcher(_Referee):
    def answer(self, request: Any) -> Answer:
        return self.profile(**request) if "boards" in request else super().answer(request)

    def profile(self, boards: list[Rows], seconds: float) -> Answer:
        """A move that fails still shows its leaves. With a clock it may fail only because the hook slows it."""
        hook, began = _Hook(self._file.parent), process_time()
        seen: list[tuple[Cells, list[_Call]]] = []
        for rows in boards:

            def move(rows: Rows = rows) -> int:
                hook.start()
                try:
                    return int(self._choose([list(row) for row in rows], score_of(rows)))
                finally:
                    sys.settrace(None)

            self._timed(move, self._job["seconds_a_move"] + 2 * _SECONDS_A_BOARD)
            seen.append((tuple(tile for row in rows for tile in row), hook.calls))
            if process_time() - began > seconds:
                break
        leaf = _heuristic([call for _, calls in seen for call in calls], {root for root, _ in seen})
        return {"move": None, "seconds": process_time() - began, "leaves": leaf and self._described(leaf, seen)}

    def _described(self, leaf: _Call, seen: list[tuple[Cells, list[_Call]]]) -> Answer:
        searches = []
        for index, (root, calls) in enumerate(seen):
            if leaves := [call for call in calls if call.code is leaf.code]:
                # Some hundreds, spread over the search, are enough to meet the deepest ply.
                plies = max(call.plies(root) for call in leaves[:: -(len(leaves) // 200 + 1)])
                searches.append({"board": index, "plies": min(plies, 255), "leaves": len(leaves)})
        return {
            "file": Path(leaf.code.co_filename).relative_to(self._file.parent).as_posix(),
            "name": _qualified_name(leaf.code),
            "line": leaf.code.co_firstlineno,
            "searches": searches,
        }


def main() -> None:
    serve(_Watcher)
