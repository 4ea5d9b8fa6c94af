"""The rules."""

import copy
from collections.abc import Iterable
from typing import Any

from . import _native
from ._arguments import Size, as_move, as_rows, as_size, as_text

# The size, the chance of a 4, and the first board.
_Setup = tuple[str | None, str | None, list[list[float]] | None]


def slide(board: Iterable[Any], move: int) -> tuple[list[list[int]], int]:
    """The board after a move, with no new tile, and the points. If no tile moves: the same board, and 0."""
    return _native.slide(as_rows(board), as_move(move))


class Game:
    """A game of 2048. A seed and its moves give the game of `tune2048 play --seed`. It can be copied and pickled.

    Moves are 0 up, 1 down, 2 left and 3 right. `size`, such as "3x3", and `fours`, the chance that a new tile is a 4,
    change the rules. With a `board` the game begins there, and has that board's size.
    """

    def __init__(
        self, seed: int = 0, *, size: Size | None = None, fours: float | None = None, board: Iterable[Any] | None = None
    ) -> None:
        self._seed = str(seed)
        self._setup: _Setup = (as_size(size), as_text(fours), None if board is None else as_rows(board))
        self._played = bytearray()
        self._game = _native.Game(self._seed, *self._setup)

    @property
    def board(self) -> list[list[int]]:
        """The rows of tile values, top first, with 0 for an empty cell. It is a copy."""
        return self._game.board()

    @property
    def score(self) -> int:
        return self._game.score()

    def legal_moves(self) -> list[int]:
        """The game is over when there are none."""
        return self._game.legal_moves()

    def play(self, move: int) -> bool:
        """Slides, then adds a tile. If no tile would move, nothing happens and the answer is False."""
        has_moved = self._game.play(as_move(move))
        if has_moved:
            self._played.append(int(move))
        return has_moved

    def __copy__(self) -> "Game":
        other = Game.__new__(Game)
        other._seed = self._seed
        other._setup = self._setup
        other._played = self._played.copy()
        other._game = self._game.copy()
        return other

    def __deepcopy__(self, memo: object) -> "Game":
        return copy.copy(self)

    def __getstate__(self) -> tuple[Any, ...]:
        return self._seed, bytes(self._played), *self._setup

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._seed, played, *setup = state
        size, fours, board = setup or (None, None, None)
        self._setup = size, fours, board
        self._played = bytearray(played)
        self._game = _native.Game(self._seed, *self._setup)
        for move in played:
            self._game.play(move)

    def __repr__(self) -> str:
        return f"<tune2048.Game seed {self._seed}, move {len(self._played)}, score {self.score}: {self.board}>"
