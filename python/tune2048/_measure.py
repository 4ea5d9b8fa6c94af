"""Measuring one player, and comparing several."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from . import _native
from ._arguments import Size, as_duration, as_link, as_options, as_rows, as_text
from ._player import Player
from ._weights import AnyWeights, Side, side_of

if TYPE_CHECKING:
    from distributed import Client


def _side(player: Player | AnyWeights, run_python: bool, grid: str | None) -> Side:
    if isinstance(player, Player):
        return Side(player._engine.describe(), resolved=player._state[0])
    side = side_of(player)
    side.run_python |= bool(run_python)
    side.grid = as_text(grid)
    return side


def evaluate(
    player: Player | AnyWeights,
    games: int = 200,
    seed: int = 1,
    *,
    stop_at: int | None = None,
    threads: int | None = None,
    cluster: Client | str | None = None,
    run_python: bool = False,
    grid: str | None = None,
    size: Size | None = None,
    fours: float | None = None,
    start: Iterable[Any] | None = None,
) -> dict[str, Any]:
    """Plays whole games on all cores, or on a Dask cluster.

    `player` is a `Player`, any weights that one takes, or text such as "expectimax:depth=2". Gives what
    `tune2048 eval --json` prints, and each game in `scores` and `seeds`. `size` and `fours` replace the player's
    rules, and each game begins at the board `start`.
    """
    side = _side(player, run_python, grid)
    side.set_rules(size, fours)
    rows = None if start is None else as_rows(start)
    options = {"games": games, "seed": seed, "stop_at": stop_at, "threads": threads}
    with as_link(cluster, threads) as link:
        texts = {key: as_text(value) for key, value in options.items()}
        summary, scores, seeds = _native.evaluate(side, texts, rows, link)
    # Only an outside program's scores may have a fraction.
    scores = [int(score) if score.is_integer() else score for score in scores]
    return {**json.loads(summary), "scores": scores, "seeds": seeds}


def compare(
    *players: Player | AnyWeights,
    games: int = 2000,
    seed: int = 1,
    full: bool = False,
    objective: str = "mean-score",
    kind: str | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    playouts: int | None = None,
    time: float | str | None = None,
    threads: int | None = None,
    cluster: Client | str | None = None,
    run_python: bool = False,
    grid: str | None = None,
    size: Size | None = None,
    fours: float | None = None,
    start: Iterable[Any] | None = None,
) -> dict[str, Any]:
    """Says which of two or more players is stronger. Gives what `tune2048 compare --json` prints.

    Each is what `evaluate` takes. Play stops once the result is clear, unless `full` asks for all `games`. `kind` and
    the budget hold for each side that names none of its own; a `Player` stays as it is. `size`, `fours` and `start`
    hold for all.
    """
    sides = [_side(player, run_python, grid) for player in players]
    labels = [side.label for side in sides]
    for place, side in enumerate(sides, start=1):
        side.set_rules(size, fours)
        if side.name is None and labels.count(side.label) > 1:
            side.label += f" #{place}"
    budget = as_options(depth=depth, nodes=nodes, playouts=playouts, time=as_duration(time))
    options = {"games": games, "seed": seed, "objective": objective, "kind": kind, "threads": threads}
    with as_link(cluster, threads) as link:
        texts = {key: as_text(value) for key, value in options.items()}
        rows = None if start is None else as_rows(start)
        return dict(json.loads(_native.compare(sides, texts, budget, rows, bool(full), link)))
