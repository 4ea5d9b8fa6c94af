"""A process in which a course file plays one game. See src/agent/.

Requests and answers are lines of JSON. The first request is the job, and each later one a board. An answer has the
`move` and its CPU `seconds`, or else a `forfeit`.
"""

import ast
import json
import os
import random
import sys
import threading
import traceback
import types
from collections.abc import Callable
from pathlib import Path
from time import process_time, sleep, thread_time
from typing import Any, TextIO

from ._grid import Grid, OldGrid, Rows, as_argument
from ._neighbours import provide
from ._skeleton import stand_in

Answer = dict[str, Any]

_COURSE_CLASSES = ("IntelligentAgent", "PlayerAI")
_SKELETON_CLASSES = ("BaseAI", "ComputerAI")
_TICK_SECONDS = 0.05
# An agent that used less CPU time than this in a tick was waiting. One that a busy machine holds up gets more.
_IDLE_SECONDS = 0.0002


def _nodes(source: str) -> list[ast.AST]:
    """None for a file that does not parse, such as a skeleton for Python 2."""
    try:
        return list(ast.walk(ast.parse(source.removeprefix("\ufeff"))))
    except (SyntaxError, ValueError, RecursionError):
        return []


def _imports(node: ast.AST, module: str) -> bool:
    if isinstance(node, ast.ImportFrom):
        return node.module == module
    return isinstance(node, ast.Import) and any(alias.name == module for alias in node.names)


def _is_sign_of_the_new_grid(node: ast.AST) -> bool:
    """An agent has the newer name, or takes available moves apart. A skeleton makes them of pairs."""
    match node:
        case (
            ast.ClassDef(name="IntelligentAgent")
            | ast.Name(id="IntelligentAgent")
            | ast.For(target=ast.Tuple(), iter=ast.Call(func=ast.Attribute(attr="getAvailableMoves")))
            | ast.comprehension(target=ast.Tuple(), iter=ast.Call(func=ast.Attribute(attr="getAvailableMoves")))
            | ast.Subscript(value=ast.Subscript(value=ast.Call(func=ast.Attribute(attr="getAvailableMoves"))))
            | ast.Call(func=ast.Attribute(value=ast.Name(id="availableMoves"), attr="append"), args=[ast.Tuple()])
        ):
            return True
    return False


class _Turn:
    def __init__(self, allowed: float) -> None:
        self.began = process_time()
        self.allowed = allowed
        self.idle_ticks = 0


class _Referee:
    def __init__(self, job: dict[str, Any], answers: TextIO) -> None:
        self._job = job
        self._file = Path(job["file"])
        self._answers = answers
        self._turn: _Turn | None = None
        self._choose: Callable[[Rows], Any] = lambda rows: None
        # The forms of the Columbia grid that the file may expect, the one in use first.
        self._forms = self._likely_forms()

    def _likely_forms(self) -> list[str]:
        """Without a sign of the new form the old comes first, as an agent for the new one fails on it at once."""
        nodes = _nodes(self._job["source"])
        skeleton = self._file.with_name("Grid_3.py" if any(_imports(node, "BaseAI_3") for node in nodes) else "Grid.py")
        nodes += _nodes(skeleton.read_text(errors="replace")) if skeleton.is_file() else []
        is_new = any(map(_is_sign_of_the_new_grid, nodes))
        return ["columbia", "old-columbia"] if is_new else ["old-columbia", "columbia"]

    def load(self) -> Answer:
        return self._timed(self._load, self._job["seconds_to_load"])

    def _load(self) -> None:
        form = self._forms[0]
        stand_in(str(self._file.parent), Grid if form == "columbia" else OldGrid)
        provide(str(self._file.parent), self._job["helpers"])
        name = self._file.stem if self._file.stem not in sys.modules else "agent"
        module = sys.modules[name] = types.ModuleType(name)
        module.__file__ = str(self._file)
        random.seed(self._job["seed"])
        exec(compile(self._job["source"], self._file, "exec"), vars(module))
        if agent := _agent_class(module):
            choose = agent().getMove
        elif not hasattr(module, "find_best_move"):
            raise AttributeError("it has no class with `getMove(grid)`, and no `find_best_move(board)`")
        else:
            choose = module.find_best_move
            form = "numpy"
            self._forms = [form]
            __import__("numpy")
        if "numpy" in sys.modules:
            sys.modules["numpy"].random.seed(self._job["seed"])
        self._choose = lambda rows: _as_move(choose(as_argument(form, rows)))

    def answer(self, request: Any) -> Answer:
        return self.move(request)

    def move(self, rows: Rows) -> Answer:
        """The first move settles the form of the grid."""
        answer = self._timed(lambda: self._choose([list(row) for row in rows]), self._job["seconds_a_move"])
        other_forms = self._forms[1:]
        del self._forms[1:]
        if "forfeit" not in answer or not other_forms:
            return answer
        self._forms = other_forms
        again = answer if "forfeit" in self.load() else self.move(rows)
        # The wrong form shows as a TypeError, so any other failure is the agent's own.
        return again if "forfeit" not in again or answer["forfeit"]["message"].startswith("TypeError") else answer

    def _timed(self, work: Callable[[], int | None], allowed: float) -> Answer:
        turn = self._turn = _Turn(allowed)
        try:
            return {"move": work(), "seconds": process_time() - turn.began}
        except _NoMove as error:
            return self._forfeit("illegal_move", str(error), [])
        except BaseException as error:
            message = traceback.format_exception_only(error)[-1].strip()
            return self._forfeit("crash", message, traceback.extract_tb(error.__traceback__))
        finally:
            self._turn = None

    def _forfeit(self, cause: str, message: str, stack: list[traceback.FrameSummary]) -> Answer:
        """Blames the innermost line in the agent's folder."""
        own = [frame for frame in stack if Path(frame.filename).parent == self._file.parent]
        place = {"file": Path(own[-1].filename).name, "line": own[-1].lineno} if own else {}
        return {"forfeit": {"cause": cause, "message": message[:200].encode(errors="replace").decode(), **place}}

    def send(self, answer: Answer) -> None:
        self._answers.write(json.dumps(answer) + "\n")
        self._answers.flush()

    def watch(self, thread: int) -> None:
        """Stops a turn that does not end. It counts ticks and not seconds, so that a suspend costs nothing."""
        used = 0.0
        while True:
            sleep(_TICK_SECONDS)
            now = process_time()
            before, used = used, now - thread_time()
            if (turn := self._turn) is None:
                continue
            turn.idle_ticks += used - before < _IDLE_SECONDS
            waited = turn.idle_ticks * _TICK_SECONDS
            if now - turn.began > turn.allowed:
                self._stop(thread, "overrun", f"still running after its {turn.allowed:g} s of CPU time")
            elif waited > turn.allowed + self._job["seconds_to_wait"]:
                self._stop(thread, "no_answer", f"asleep or waiting for {waited:.0f} s")

    def _stop(self, thread: int, cause: str, message: str) -> None:
        self.send(self._forfeit(cause, message, traceback.extract_stack(sys._current_frames()[thread])))
        os._exit(0)


class _NoMove(Exception):
    pass


def _as_move(value: Any) -> int:
    if not hasattr(value, "__float__") or getattr(value, "shape", ()) != () or value not in (0, 1, 2, 3):
        raise _NoMove(f"returned {value!r:.60}, and a move is 0, 1, 2 or 3")
    return int(value)


def _agent_class(module: types.ModuleType) -> Any:
    """The class that a course would take, or else the file's last one that can move."""
    movers = {name: item for name, item in vars(module).items() if isinstance(item, type) and hasattr(item, "getMove")}
    named = [movers[name] for name in _COURSE_CLASSES if name in movers]
    own = [
        item for name, item in movers.items() if item.__module__ == module.__name__ and name not in _SKELETON_CLASSES
    ]
    return next(iter(named + own[::-1]), None)


def serve(kind: type[_Referee]) -> None:
    # The agent may print, or ask for input, and must not touch the pipes.
    requests = os.fdopen(os.dup(0), encoding="utf-8")
    answers = os.fdopen(os.dup(1), "w")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    sys.stdout = os.fdopen(nowhere, "w", encoding="utf-8", errors="replace")

    job = json.loads(requests.readline())
    folder = os.path.dirname(job["file"])
    os.chdir(folder)
    sys.path.insert(0, folder)
    sys.argv = [job["file"]]
    referee = kind(job, answers)
    threading.Thread(target=referee.watch, args=(threading.get_ident(),), daemon=True).start()
    referee.send(referee.load())
    for line in requests:
        referee.send(referee.answer(json.loads(line)))


def main() -> None:
    serve(_Referee)
