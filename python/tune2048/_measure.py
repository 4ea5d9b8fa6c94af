"""Measuring one player, and comparing several."""

from __future__ import annotations

import json
import logging
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from . import _native
from ._arguments import Size, as_duration, as_link, as_options, as_rows, as_text
from ._player import Player
from ._policy import Policy
from ._weights import AnyWeights, Side, side_of

if TYPE_CHECKING:
    from distributed import Client


def _side(player: Player | Policy | AnyWeights, run_python: bool, grid: str | None) -> Side:
    if isinstance(player, Policy):
        return Side(player.name, policy=(id(player), player))
    if isinstance(player, Player):
        return Side(player._engine.describe(), resolved=player._state[0])
    side = side_of(player)
    side.run_python |= bool(run_python)
    side.grid = as_text(grid)
    return side


def evaluate(
    player: Player | Policy | AnyWeights,
    games: int = 200,
    seed: int = 1,
    *,
    seeds: Iterable[int] | None = None,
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

    `player` is a `Policy`, a `Player`, any weights that one takes, or text such as "expectimax:depth=2". Gives what
    `tune2048 eval --json` prints, and each game in `scores` and `seeds`. `size` and `fours` replace the player's
    rules, and each game begins at the board `start`. With `seeds`, it plays just the games of `Game(seed)` for those.
    """
    side = _side(player, run_python, grid)
    side.set_rules(size, fours)
    rows = None if start is None else as_rows(start)
    listed = None if seeds is None else [str(each) for each in seeds]
    if listed is not None and (not listed or len(set(listed)) < len(listed) or games not in (200, len(listed))):
        raise ValueError("`seeds` must be one or more different numbers, and they take the place of `games`")
    options = {"games": games, "seed": seed, "stop_at": stop_at, "threads": threads}
    with as_link(cluster, threads) as link:
        texts = {key: as_text(value) for key, value in options.items()}
        summary, scores, played = _native.evaluate(side, {**texts, "seeds": listed}, rows, link)
    # Only an outside program's scores may have a fraction.
    scores = [int(score) if score.is_integer() else score for score in scores]
    result = {**json.loads(summary), "scores": scores, "seeds": played}
    _warn_of_forfeits(side.label, result)
    return result


def _warn_of_forfeits(name: str, player: dict[str, Any]) -> None:
    for forfeit in player["forfeits"]:
        message = "%s forfeited %d games, which count with their score so far: %s"
        logging.getLogger("tune2048").warning(message, name, forfeit["games"], forfeit["message"])


def compare(
    *players: Player | Policy | AnyWeights,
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
        result = dict(json.loads(_native.compare(sides, texts, budget, rows, bool(full), link)))
    for player in result["players"]:
        _warn_of_forfeits(player["name"], player)
    return result
