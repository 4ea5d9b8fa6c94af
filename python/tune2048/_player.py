"""A player that Python can ask for moves."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from . import _native
from ._arguments import Path, Size, as_duration, as_options, as_rows, as_text
from ._weights import AnyWeights, Heuristic, side_of

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

# The stable ABI of Python 3.10 has no buffers, so boards cross as bytes. This many make 64 kB, which
# the allocator reuses. With larger parts it maps fresh pages for each, and that takes longer than evaluating them.
_BOARDS_A_CALL = 512


class Player:
    """A player with its weights and one budget. It can be pickled, and then no longer needs its weights file.
    A network's tables stay in their file, which must still be there.

    `weights` is a weights file, a Python file, a run's folder, a shipped name, a dict, a function of the grid, or what
    `tune` gave; by default, the shipped weights that fit. `heuristic` adds a function or a Python file to a dict.
    `kind` is what the weights name, else "alphabeta". `time` is seconds a move, or text such as "200ms"; only then
    are `threads` used. `run_python` lets Python run a weights file's heuristic that does not compile. `grid` names the
    form of a heuristic's argument, where its code does not tell: "lists", "numpy" or "columbia". `size`, such as
    "3x3", and `fours` replace the rules of the weights. Other keywords are settings of the search, such as `cutoff`.
    """

    def __init__(
        self,
        weights: AnyWeights | None = None,
        kind: str | None = None,
        depth: int | None = None,
        *,
        nodes: int | None = None,
        playouts: int | None = None,
        time: float | str | None = None,
        threads: int = 1,
        heuristic: Heuristic | Path | None = None,
        run_python: bool = False,
        grid: str | None = None,
        size: Size | None = None,
        fours: float | None = None,
        **settings: float,
    ) -> None:
        budget = as_options(depth=depth, nodes=nodes, playouts=playouts, time=as_duration(time))
        side = side_of(weights, heuristic, has_budget=bool(budget))
        side.run_python |= bool(run_python)
        side.grid = as_text(grid)
        side.set_rules(size, fours)
        self.__setstate__((_native.resolve(side, kind, budget + as_options(**settings)), str(threads)))

    def best_move(self, board: Iterable[Any]) -> int | None:
        """0 up, 1 down, 2 left, 3 right, or None if no move is possible. `board` holds tile values, top row first."""
        return self._engine.best_move(as_rows(board))

    def hint(self, board: Iterable[Any]) -> dict[str, Any]:
        """The best move and why: what `tune2048 hint --json` prints."""
        return dict(json.loads(self._engine.hint(as_rows(board))))

    def best_moves(self, boards: ArrayLike) -> NDArray[np.int64]:
        """The move on each board, or -1 where none is possible. On 4x4 the shape is (n, 4, 4) or (n, 16)."""
        return self._in_bulk(self._engine.best_moves, boards, "int8", 1)[:, 0].astype("int64")

    def evaluate_boards(self, boards: ArrayLike) -> NDArray[np.float64]:
        """The evaluation of each board as it stands, with no search."""
        return self._in_bulk(self._engine.evaluate_boards, boards, "float64", 1)[:, 0]

    def term_values(self, boards: ArrayLike) -> dict[str, NDArray[np.float64]]:
        """By its name, what each term adds to each board's evaluation, its weight included."""
        if not (names := self._engine.term_names()):
            raise ValueError(f"{self._engine.describe()} has no terms (use `evaluate_boards`)")
        values = self._in_bulk(self._engine.term_values, boards, "float64", len(names))
        return dict(zip(names, values.T, strict=True))

    def _in_bulk(self, ask: Callable[[bytes, int], bytes], boards: ArrayLike, dtype: str, width: int) -> NDArray[Any]:
        """A row of `width` answers for each board."""
        import numpy as np

        tiles = np.asarray(boards)
        rows, columns = self._engine.shape()
        if tiles.shape[1:] not in ((rows, columns), (rows * columns,)):
            shapes = f"(n, {rows}, {columns}) or (n, {rows * columns})"
            raise ValueError(f"the shape is {tiles.shape} (use {shapes}; one board is given as [board])")
        if tiles.dtype.kind not in "iuf":
            raise ValueError(f"the dtype is {tiles.dtype} (use tile values of an integer or a float dtype)")
        answers = np.empty((len(tiles), width), dtype)
        floats = np.empty((_BOARDS_A_CALL, *tiles.shape[1:]))
        for first in range(0, len(tiles), _BOARDS_A_CALL):
            count = min(_BOARDS_A_CALL, len(tiles) - first)
            floats[:count] = tiles[first : first + count]
            answers[first : first + count] = np.frombuffer(ask(floats[:count].tobytes(), first), dtype).reshape(
                count, -1
            )
        return answers

    @property
    def _searches(self) -> bool:
        return json.loads(self._state[0])["player"].get("built_in", {"budget": "time"})["budget"] is not None

    def __getstate__(self) -> tuple[str, str]:
        return self._state

    def __setstate__(self, state: tuple[str, str]) -> None:
        self._state = state
        self._engine = _native.Engine(*state)

    def __repr__(self) -> str:
        return f"<tune2048.Player {self._engine.describe()}>"
