"""A process that evaluates our search's boards with a heuristic that does not compile. See src/player/in_python.rs.

A request is two 32-bit numbers and what they count: the bytes of a JSON job, if it is new, and the ranks of boards.
An answer is a 32-bit number, that many bytes of JSON about the first failure, and a 64-bit float a board.
"""

import faulthandler
import json
import math
import os
import struct
import sys
import threading
import time
import traceback
import types
from typing import Any, BinaryIO

from ._call import Call
from ._grid import OldGrid, Rows, as_argument
from ._neighbours import provide
from ._skeleton import stand_in

# The watchdog counts ticks and not seconds, so that a machine that sleeps is not taken for an endless loop.
_TICK_SECONDS = 0.1
_TICKS_A_BOARD = 50
_TICKS_TO_LOAD = 600


class _StrictList(list[Any]):
    """Raises where it is compared with a number, which is a sign of code that was written for an array."""

    def __eq__(self, other: object) -> bool:
        if isinstance(other, int | float):
            raise TypeError("a list is compared with a number")
        return super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other


def _argument(form: str, rows: Rows) -> Any:
    return _StrictList(map(_StrictList, rows)) if form == "strict-lists" else as_argument(form, rows)


class _Evaluator:
    def __init__(self, answers: BinaryIO) -> None:
        self._answers = answers
        self._job: dict[str, Any] = {}
        # Each with its name and weight, once the file is loaded.
        self._functions: list[tuple[str, float, Call]] | None = None
        self._boards = 0
        # Counts down while the user's code runs.
        self._ticks_left = math.inf

    def answer(self, job: bytes, boards: bytes) -> None:
        if job:
            self._job = json.loads(job)
            self._functions = None
        cells = self._job["rows"] * self._job["columns"]
        self._boards = len(boards) // cells
        values = [math.nan] * self._boards
        failure = None
        for index in range(self._boards):
            try:
                self._functions = self._functions or self._load()
                values[index] = self._value(self._functions, boards[cells * index : cells * (index + 1)])
            except (Exception, SystemExit) as error:
                stack = traceback.extract_tb(error.__traceback__)
                message = f"{type(error).__name__}: {error}"
                failure = failure or self._place(stack) | {"message": message}
                if self._functions is None:
                    failure |= {"lasting": True, "loaded_by": sys.executable}
                    break
        self._ticks_left = math.inf
        self._send(values, failure)

    def _load(self) -> list[tuple[str, float, Call]]:
        self._ticks_left = _TICKS_TO_LOAD
        file = self._job["file"]
        folder = os.path.dirname(os.path.abspath(file))
        if folder not in sys.path:
            sys.path.insert(0, folder)
        provide(folder, self._job["helpers"])
        if self._job["adapter"]:
            stand_in(self._job["adapter"], folder, {"Grid": OldGrid} if self._job["form"] == "old-columbia" else {})
        sources = {name.removesuffix(".py"): source for name, source in self._job["helpers"].items()}
        own_name = "agent" if "heuristic" in sources else "heuristic"
        module = sys.modules[own_name] = types.ModuleType(own_name)
        module.__file__ = file
        exec(compile(self._job["source"], file, "exec"), module.__dict__)
        sources[None] = self._job["source"]
        return [(name, weight, Call(call, module, sources)) for name, weight, call in self._job["functions"]]

    def _value(self, functions: list[tuple[str, float, Call]], ranks: bytes) -> float:
        self._ticks_left = _TICKS_A_BOARD
        total = 0.0
        columns = self._job["columns"]
        for name, weight, call in functions:
            rows = [[1 << rank & ~1 for rank in ranks[at : at + columns]] for at in range(0, len(ranks), columns)]
            value = call(_argument(self._job["form"], rows))
            if not hasattr(value, "__float__") or not math.isfinite(value):
                raise ValueError(f"{name} returned {value!r}, which is not a finite number")
            total += weight * float(value)
        return total

    def _place(self, stack: traceback.StackSummary) -> dict[str, Any]:
        """The innermost line of the user's code, and its file if that is a helper."""
        folder = os.path.dirname(os.path.abspath(self._job["file"]))
        files = {os.path.join(folder, name): name for name in self._job["helpers"]} | {self._job["file"]: None}
        frames = [frame for frame in stack if frame.filename in files]
        return {"file": files[frames[-1].filename], "line": frames[-1].lineno} if frames else {}

    def _send(self, values: list[float], failure: dict[str, Any] | None) -> None:
        text = json.dumps(failure).encode() if failure else b""
        self._answers.write(struct.pack(f"<I{len(text)}s{len(values)}d", len(text), text, *values))
        self._answers.flush()

    def watch(self, thread: int) -> None:
        """Ends the process if the user's code does not return."""
        while self._ticks_left > 0:
            # Code that is stuck inside one C call stops this thread too, and is then ended by this.
            faulthandler.dump_traceback_later(30, exit=True)
            time.sleep(_TICK_SECONDS)
            self._ticks_left -= 1
        place = self._place(traceback.extract_stack(sys._current_frames()[thread]))
        failure = place | {"message": "this has run for many seconds, and may never end", "lasting": True}
        self._send([math.nan] * self._boards, failure)
        os._exit(0)


def main() -> None:
    # The user's code may print, or ask for input, and must not touch the pipes.
    requests = os.fdopen(os.dup(0), "rb")
    evaluator = _Evaluator(os.fdopen(os.dup(1), "wb"))
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    sys.stdout = os.fdopen(nowhere, "w", encoding="utf-8", errors="replace")
    threading.Thread(target=evaluator.watch, args=(threading.get_ident(),), daemon=True).start()
    while head := requests.read(8):
        job_bytes, ranks = struct.unpack("<II", head)
        evaluator.answer(requests.read(job_bytes), requests.read(ranks))
