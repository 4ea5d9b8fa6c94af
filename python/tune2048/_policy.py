"""A function that chooses moves, as opposed to a heuristic, which gives a board a value."""

import operator
from collections.abc import Callable
from typing import Any

from ._grid import Rows, as_argument

# Full enough that a count of empty cells, of merges or of anything else on them is soon over 3.
_TRIAL_BOARDS = [
    [[2, 0, 0, 0], [0, 0, 0, 0], [0, 0, 2, 0], [0, 0, 0, 0]],
    [[0, 0, 0, 4], [0, 0, 2, 8], [0, 2, 4, 16], [2, 8, 32, 64]],
    [[512, 256, 64, 64], [4, 4, 16, 16], [2, 2, 4, 4], [2, 2, 0, 0]],
    [[2, 4, 8, 2], [32, 128, 16, 4], [8, 1024, 64, 2], [0, 2, 4, 4]],
]


class Policy:
    """A player for `evaluate` and `compare`. `function` gets a board as a list of rows, and returns a move from 0 to 3.

    After a move that shifts no tile it is asked again, and 100 of those in a row end the game.
    """

    def __init__(self, function: Callable[[Rows], Any], name: str | None = None) -> None:
        if not callable(function):
            raise ValueError(f"a {type(function).__name__} is no policy (give a function from a board to a move)")
        self.function = function
        self.name = name or str(getattr(function, "__name__", type(function).__name__))

    def __call__(self, board: Rows) -> int:
        answer = self.function(board)
        if (move := _as_move(answer)) is None:
            raise ValueError(f"{self.name} returned {answer!r:.60}, and a move is 0 up, 1 down, 2 left or 3 right")
        return move

    def __repr__(self) -> str:
        return f"<tune2048.Policy {self.name}>"


def _as_move(answer: Any) -> int | None:
    """A model may give a numpy or torch integer."""
    try:
        return None if isinstance(answer, bool) or operator.index(answer) not in range(4) else int(answer)
    except TypeError:
        return None


def refuse_a_policy(function: Callable[[Any], Any], name: str) -> None:
    """For a function that is about to be taken for a heuristic."""
    if isinstance(function, Policy):
        raise ValueError(f"{function.name} is a Policy, which only `evaluate` and `compare` can play")
    if any(_gives_only_moves(function, form) for form in ("lists", "numpy")):
        raise ValueError(
            f"`{name}` returns only whole numbers from 0 to 3, so it seems to choose moves, and not to value boards "
            f"(to play it, give tune2048.Policy({name}); if it is a heuristic, have it return a float)"
        )


def _gives_only_moves(function: Callable[[Any], Any], form: str) -> bool:
    try:
        boards = (as_argument(form, [list(row) for row in rows]) for rows in _TRIAL_BOARDS)
        return all(_as_move(function(board)) is not None for board in boards)
    except Exception:
        # Whatever it is, it is not made for this form, and the compiler will say more.
        return False
