"""Arguments cross to Rust as text, so that they are read and refused just as on the command line."""

from __future__ import annotations

import json
import math
import os
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, closing, nullcontext
from typing import TYPE_CHECKING, Any

from ._source import heuristic_table

if TYPE_CHECKING:
    from distributed import Client

    from ._cluster import Link

Path = str | os.PathLike[str]
# "3x4", (3, 4), or 3 for a square.
Size = str | int | tuple[int, int]


def as_text(value: object) -> str | None:
    if value is None:
        return None
    return os.fsdecode(value) if isinstance(value, os.PathLike) else str(value)


def as_duration(time: float | str | None) -> str | None:
    """A number is seconds; text has its own unit."""
    return time if time is None or isinstance(time, str) else f"{float(time):.9f}s"


def as_size(size: Size | None) -> str | None:
    return "x".join(map(str, size)) if isinstance(size, tuple | list) else as_text(size)


def as_move(move: int) -> int:
    if move not in (0, 1, 2, 3):
        raise ValueError(f"{move!r} is no move (use 0 for up, 1 for down, 2 for left or 3 for right)")
    return int(move)


def as_rows(board: Iterable[Any]) -> list[list[float]]:
    """A board that is one list of all its cells becomes one row."""
    help = "a board is rows of tile values, or all of them in one list, with 0 for an empty cell"
    if isinstance(board, str | bytes) or not isinstance(board, Iterable):
        raise ValueError(f"a {type(board).__name__} is not a board ({help})")
    items = list(board.tolist() if hasattr(board, "tolist") else board)
    has_rows = bool(items) and all(isinstance(item, Iterable) and not isinstance(item, str) for item in items)
    rows = [list(row) for row in items] if has_rows else [items]
    usual = sorted(map(len, rows))[len(rows) // 2]
    for number, row in enumerate(rows, start=1):
        if len(row) != usual:
            raise ValueError(f"row {number} has {len(row)} cells ({help})")
    try:
        return [[0.0 if cell is None else float(cell) for cell in row] for row in rows]
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"a cell holds no number: {error} ({help})") from None


def as_options(**values: object) -> list[tuple[str, str]]:
    """A player's budget and settings."""
    return [(key, str(value)) for key, value in values.items() if value is not None]


def as_link(cluster: Client | str | None, threads: int | None) -> AbstractContextManager[Link | None]:
    if cluster is None:
        return nullcontext()
    from ._cluster import Link

    return closing(Link(cluster, threads))


def as_heuristic(heuristic: object) -> dict[str, Any]:
    """The `[heuristic]` table for a function, a Python file, or such a table whose `source` may be a function."""
    if isinstance(heuristic, Mapping):
        source = heuristic.get("source")
        gathered = heuristic_table(source) if callable(source) else {}
        if "grid" in heuristic:
            gathered.pop("grid", None)
        return {**heuristic, **gathered}
    return {"file": heuristic} if isinstance(heuristic, str | os.PathLike) else heuristic_table(heuristic)


def as_document(tables: Mapping[str, Any]) -> str:
    """JSON with one key a line, so that an error's line tells its key."""
    return json.dumps(_plain(tables), indent=1)


def _plain(value: Any) -> Any:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    is_number = isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))
    # Whatever else it is, the reader refuses it by its key, unless text is right there.
    return value if is_number else as_text(value) or str(value)
