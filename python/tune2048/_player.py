"""A player that Python can ask for moves."""

import json
import os
from collections.abc import Iterable
from typing import Any

from . import _native

Path = str | os.PathLike[str]


def as_text(value: object) -> str | None:
    """Arguments cross as text, so that they are read and refused just as on the command line."""
    if value is None:
        return None
    return os.fsdecode(value) if isinstance(value, os.PathLike) else str(value)


def as_duration(time: float | str | None) -> str | None:
    """A number is seconds; text has its own unit."""
    return time if time is None or isinstance(time, str) else f"{float(time):.9f}s"


def _tiles(board: Iterable[Any]) -> list[float]:
    help = "a board is four rows of four tile values, or sixteen in one list, with 0 for an empty cell"
    if isinstance(board, str | bytes) or not isinstance(board, Iterable):
        raise ValueError(f"a {type(board).__name__} is not a board ({help})")
    cells: list[Any] = []
    for number, item in enumerate(board.tolist() if hasattr(board, "tolist") else board, start=1):
        is_row = isinstance(item, Iterable) and not isinstance(item, str)
        row = list(item) if is_row else [item]
        if is_row and len(row) != 4:
            raise ValueError(f"row {number} has {len(row)} cells ({help})")
        cells += row
    try:
        return [0.0 if cell is None else float(cell) for cell in cells]
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"a cell holds no number: {error} ({help})") from None


class Player:
    """A player with its weights and one budget. It can be pickled, and then no longer needs its weights file.

    `weights` is a weights file, a Python file, a run's folder or a shipped name; by default, the shipped weights that
    fit. `kind` is what the weights name, else "alphabeta". `time` is seconds a move, or text such as "200ms"; only then
    are `threads` used. `run_python` lets Python run a weights file's heuristic that does not compile. Other keywords
    are settings of the search, such as `cutoff`.
    """

    def __init__(
        self,
        weights: Path | None = None,
        kind: str | None = None,
        depth: int | None = None,
        *,
        nodes: int | None = None,
        playouts: int | None = None,
        time: float | str | None = None,
        threads: int = 1,
        run_python: bool = False,
        **settings: float,
    ) -> None:
        given = {"depth": depth, "nodes": nodes, "playouts": playouts, "time": as_duration(time), **settings}
        options = [(key, str(value)) for key, value in given.items() if value is not None]
        self.__setstate__((_native.resolve(as_text(weights), kind, options, run_python), str(threads)))

    def best_move(self, board: Iterable[Any]) -> int | None:
        """0 up, 1 down, 2 left, 3 right, or None if no move is possible. `board` holds tile values, top row first."""
        return self._engine.best_move(_tiles(board))

    @property
    def _searches(self) -> bool:
        return json.loads(self._state[0])["spec"]["budget"] is not None

    def __getstate__(self) -> tuple[str, str]:
        return self._state

    def __setstate__(self, state: tuple[str, str]) -> None:
        self._state = state
        self._engine = _native.Engine(*state)

    def __repr__(self) -> str:
        return f"<tune2048.Player {self._engine.describe()}>"
