"""Players for the course skeletons. Moves are 0 up, 1 down, 2 left, 3 right.

Weights come from an argument, else from the environment variable TUNE2048_WEIGHTS, else they are the shipped ones.
"""

import os
from collections.abc import Iterable
from functools import cache
from typing import Any, Protocol

from ._arguments import Path, as_text
from ._player import Player

__all__ = ["IntelligentAgent", "PlayerAI", "find_best_move", "find_best_move_rule_based"]

# The Columbia skeleton allows 0.2 s of the process's CPU time, its own copying and printing included. The search is
# timed by the wall clock on one thread, and so cannot use more CPU time than this.
_SECONDS_A_MOVE = 0.15


class _Grid(Protocol):
    map: list[list[int]]


def _or_default(weights: Path | None) -> str | None:
    return as_text(weights) or os.environ.get("TUNE2048_WEIGHTS") or None


class PlayerAI:
    """For the Columbia / edX skeleton. `kind` is what the weights name, else "alphabeta"."""

    def __init__(self, weights: Path | None = None, kind: str | None = None, time: float = _SECONDS_A_MOVE) -> None:
        untimed = Player(_or_default(weights), kind)
        self._player = Player(_or_default(weights), kind, time=time) if untimed._searches else untimed

    def getMove(self, grid: _Grid) -> int | None:
        return self._player.best_move(grid.map)


class IntelligentAgent(PlayerAI):
    """The same, under the newer skeleton's name."""


@cache
def _zhaw_player(kind: str, weights: str | None) -> Player:
    return Player(weights, kind, nodes=200_000 if kind == "expectimax" else None)


def _zhaw_move(kind: str, board: Iterable[Any], weights: Path | None) -> int:
    move = _zhaw_player(kind, _or_default(weights)).best_move(board)
    return -1 if move is None else move


def find_best_move(board: Iterable[Any], weights: Path | None = None) -> int:
    """For the ZHAW lab's `searchai.py`: expectimax. Gives -1 when no move is left."""
    return _zhaw_move("expectimax", board, weights)


def find_best_move_rule_based(board: Iterable[Any], weights: Path | None = None) -> int:
    """For the ZHAW lab's `heuristicai.py`: heuristics and no search. Gives -1 when no move is left."""
    return _zhaw_move("greedy", board, weights)
