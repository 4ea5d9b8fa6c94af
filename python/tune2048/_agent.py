"""A process in which a course file plays one game. See src/agent/.

Requests and answers are lines of JSON. The first request is the job, and each later one has a board's `rows` and the
`score`. An answer has the `move` and its CPU `seconds`, or else a `forfeit`.
"""

import enum
import json
import os
import random
import sys
import threading
import traceback
import types
from collections.abc import Callable, Sequence
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from time import process_time, sleep, thread_time
from typing import Any, TextIO, cast

from ._grid import Rows
from ._neighbours import provide
from ._rules import score_of
from ._skeleton import load_adapter, stand_in, write_out

Answer = dict[str, Any]

_DIRECTIONS = ("up", "down", "left", "right")
_PYTHON_2_NAMES = {"xrange", "raw_input", "unicode", "long", "maxint", "iteritems", "itervalues", "has_key", "Queue"}
_TICK_SECONDS = 0.05
# An agent that used less CPU time than this in a tick was waiting. One that a busy machine holds up gets more.
_IDLE_SECONDS = 0.0002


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
        self._choose: Callable[[Rows, int], int] = lambda rows, score: 0
        # The versions of the skeleton that the file may expect, the one in use first.
        self._variants: list[dict[str, Any]] = []

    def load(self) -> Answer:
        return self._timed(self._load, self._job["seconds_to_load"])

    def _load(self) -> None:
        job, folder = self._job, self._file.parent
        if not self._variants:
            variants: Any = getattr(load_adapter(job["adapter"]), "variants", lambda source, folder: [{}])
            self._variants = variants(job["source"], folder)
        adapter = stand_in(job["adapter"], str(folder), self._variants[0])
        write_out(Path(job["modules"]), job["adapter"], str(folder), self._variants[0])
        provide(str(folder), job["helpers"])
        _seed(job["seed"])
        holder, method = _find_entry(self._import(), job["entries"], getattr(adapter, "SKELETON", ()))
        agent = getattr(adapter, "make", lambda student: student())(holder) if isinstance(holder, type) else holder
        as_board = getattr(adapter, "as_board", lambda rows: rows)
        ask = getattr(adapter, "ask", lambda agent, method, rows, *_: getattr(agent, method)(as_board(rows)))
        self._choose = lambda rows, score: _as_move(
            ask(agent, method, rows, score, job["seconds_given"]), adapter.MOVES
        )

    def _import(self) -> types.ModuleType:
        """A process pool finds functions by their module's name, so that must be one that can be imported."""
        name = self._file.stem
        if not name.isidentifier() or name in sys.stdlib_module_names or self._file.suffix != ".py":
            name = "_student"
            source = self._job["source"].removeprefix("\ufeff")
            Path(self._job["modules"], f"{name}.py").write_text(f"exec({source!r})\n", encoding="utf-8")
        module = sys.modules[name] = types.ModuleType(name)
        module.__file__ = str(self._file)
        exec(compile(self._job["source"], self._file, "exec"), vars(module))
        return module

    def answer(self, request: Any) -> Answer:
        return self.move(request["rows"], score_of(request["rows"]) if request["score"] is None else request["score"])

    def move(self, rows: Rows, score: int) -> Answer:
        """The first move settles the version of the skeleton."""
        answer = self._timed(lambda: self._choose([list(row) for row in rows], score), self._job["seconds_a_move"])
        others = self._variants[1:]
        del self._variants[1:]
        if "forfeit" not in answer or not others:
            return answer
        self._variants = others
        again = answer if "forfeit" in self.load() else self.move(rows, score)
        # The wrong version shows as a TypeError, so any other failure is the agent's own.
        return again if "forfeit" not in again or answer["forfeit"]["message"].startswith("TypeError") else answer

    def _timed(self, work: Callable[[], int | None], allowed: float) -> Answer:
        turn = self._turn = _Turn(allowed)
        try:
            return {"move": work(), "seconds": process_time() - turn.began}
        except _NoMove as error:
            return self._forfeit("illegal_move", str(error), [])
        except BaseException as error:
            message = _likely_cause(error) + traceback.format_exception_only(error)[-1].strip()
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
                self._stop(
                    thread, "overrun", f"still running after its {turn.allowed:g} s of CPU time, allowance included"
                )
            elif waited > turn.allowed + self._job["seconds_to_wait"]:
                self._stop(thread, "no_answer", f"asleep or waiting for {waited:.0f} s")

    def _stop(self, thread: int, cause: str, message: str) -> None:
        self.send(self._forfeit(cause, message, traceback.extract_stack(sys._current_frames()[thread])))
        os._exit(0)


class _NoMove(Exception):
    pass


def _likely_cause(error: BaseException) -> str:
    if getattr(error, "name", None) in _PYTHON_2_NAMES:
        return "this is Python 2: "
    is_confined = os.environ.get("TUNE2048_CONFINE") != "off"
    if is_confined and isinstance(error, MemoryError | PermissionError | FileNotFoundError):
        return "an agent has only its own files, 2 GB and no network: "
    return ""


def _seed(seed: int) -> None:
    """numpy takes long to import, so it is seeded only if somebody does."""
    random.seed(seed)
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(seed)
    else:
        sys.meta_path.insert(0, _SeedsNumpy(seed))


class _SeedsNumpy(MetaPathFinder):
    def __init__(self, seed: int) -> None:
        self._seed = seed

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        spec: Any = PathFinder.find_spec(name, path) if name == "numpy.random" else None
        if spec is not None:
            run = spec.loader.exec_module
            spec.loader.exec_module = lambda module: (run(module), module.seed(self._seed))
        return cast(ModuleSpec | None, spec)


def _as_move(answer: Any, moves: dict[Any, str]) -> int:
    key = answer.name if isinstance(answer, enum.Enum) and answer.name in moves else answer
    is_single = isinstance(key, str) or (hasattr(key, "__float__") and getattr(key, "shape", ()) == ())
    for known, direction in moves.items() if is_single else ():
        if key == known:
            return _DIRECTIONS.index(direction)
    raise _NoMove(f"returned {answer!r:.60}, and a move is one of {', '.join(map(str, moves))}")


def _find_entry(module: types.ModuleType, entries: list[dict[str, Any]], skeleton: Sequence[str]) -> tuple[Any, str]:
    """The first of the course's entries that is there: a class or the module itself, and the name of its function."""
    classes = {name: item for name, item in vars(module).items() if isinstance(item, type)}
    own = [item for name, item in classes.items() if item.__module__ == module.__name__ and name not in skeleton]
    for entry in entries:
        wide: dict[str | None, Sequence[Any]] = {None: [module], "*": own[::-1]}
        for holder in wide.get(entry["class"], [classes.get(entry["class"])]):
            if hasattr(holder, entry["function"]):
                return holder, entry["function"]
    raise AttributeError(f"it has no {'class with ' if entries[0]['class'] else ''}`{entries[0]['function']}`")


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
    sys.path[:0] = [folder, job["modules"]]
    sys.argv = [job["file"]]
    referee = kind(job, answers)
    threading.Thread(target=referee.watch, args=(threading.get_ident(),), daemon=True).start()
    referee.send(referee.load())
    for line in requests:
        referee.send(referee.answer(json.loads(line)))


def main() -> None:
    serve(_Referee)
