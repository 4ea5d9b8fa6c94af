"""Measuring, tuning, and reading a run's log."""

from __future__ import annotations

import json
from contextlib import AbstractContextManager, closing, nullcontext
from typing import TYPE_CHECKING, Any

from . import _native
from ._player import Path, Player, as_duration, as_text

if TYPE_CHECKING:
    from distributed import Client

    from ._cluster import Link


def _link(cluster: Client | str | None, threads: int | None) -> AbstractContextManager[Link | None]:
    if cluster is None:
        return nullcontext()
    from ._cluster import Link

    return closing(Link(cluster, threads))


def evaluate(
    player: Player,
    games: int = 200,
    seed: int = 1,
    *,
    stop_at: int | None = None,
    threads: int | None = None,
    cluster: Client | str | None = None,
) -> dict[str, Any]:
    """Plays whole games on all cores, or on a Dask cluster. Gives what `tune2048 eval --json` prints."""
    with _link(cluster, threads) as link:
        return dict(
            json.loads(player._engine.evaluate(str(games), str(seed), as_text(stop_at), as_text(threads), link))
        )


def tune(
    experiment: Path | None = None,
    out: Path | None = None,
    *,
    generations: int | None = None,
    time: float | str | None = None,
    method: str | None = None,
    seed: int | None = None,
    start_from: Path | None = None,
    player: str | None = None,
    threads: int | None = None,
    cluster: Client | str | None = None,
) -> dict[str, Any]:
    """Starts a run, or goes on with the one in `out`. Gives what `tune2048 tune --json` prints.

    `time` is `--for`, in seconds or as text such as "8h", and `start_from` is `--from`. `player` is
    `--player`, as in "expectimax:depth=2". Ctrl-C saves the run, and then raises KeyboardInterrupt.
    """
    options = {
        "experiment": experiment,
        "out": out,
        "generations": generations,
        "time": as_duration(time),
        "method": method,
        "seed": seed,
        "start_from": start_from,
        "player": player,
        "threads": threads,
    }
    with _link(cluster, threads) as link:
        return dict(json.loads(_native.tune({key: as_text(value) for key, value in options.items()}, link)))


def read_log(run: Path) -> list[dict[str, Any]]:
    """One flat row a generation, as in `tune2048 log --csv`: `pandas.DataFrame(read_log("runs/quick"))`."""
    return [json.loads(row) for row in _native.read_log(run)]
