"""Tuning, and reading a run's log."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from . import _native
from ._arguments import Path, Size, as_document, as_duration, as_heuristic, as_link, as_size, as_text
from ._weights import Heuristic, TunedWeights

if TYPE_CHECKING:
    from distributed import Client


def tune(
    experiment: Path | Mapping[str, Any] | Heuristic | None = None,
    out: Path | None = None,
    *,
    generations: int | None = None,
    time: float | str | None = None,
    proof: float | str | None = None,
    method: str | None = None,
    seed: int | None = None,
    start_from: Path | Mapping[str, Any] | None = None,
    player: str | None = None,
    grid: str | None = None,
    size: Size | None = None,
    fours: float | None = None,
    threads: int | None = None,
    cluster: Client | str | None = None,
    run_python: bool = False,
    callback: Callable[[dict[str, Any]], object] | None = None,
) -> dict[str, Any]:
    """Starts a run, or goes on with the one in `out`. Gives what `tune2048 tune --json` prints.

    `experiment` is a name, a path, a dict with the tables of an experiment file, or a function whose constants are to
    be tuned. `time` is `--for`, in seconds or as text such as "8h". `start_from` is `--from`, or an earlier result.
    `player` is `--player`, as in "expectimax:depth=2", and `grid`, `size` and `fours` are the flags of those names.
    `proof` is `--proof`, in seconds or as text.
    `callback` is called after each generation, with its row of `read_log`. If it raises, the run is saved first.
    Ctrl-C saves the run, and then raises KeyboardInterrupt.
    `run_python` lets the code of somebody else's run in `out` run.
    """
    choices = {
        "method": as_text(method),
        "seed": as_text(seed),
        "start_from": None if start_from is None else _folder(start_from),
        "player": as_text(player),
    }
    if grid is not None:
        choices["grid"] = as_text(grid)
    if isinstance(experiment, TunedWeights) or (isinstance(experiment, Mapping) and "run" in experiment):
        raise ValueError('this is a result, not an experiment: go on with out=result["run"], or give start_from=result')
    document = None
    if callable(experiment) or isinstance(experiment, Mapping):
        tables = _tables(experiment)
        document = as_document(tables)
        experiment = _run_name(tables, choices)
    options = {
        "experiment": experiment,
        "document": document,
        "out": out,
        "generations": generations,
        "time": as_duration(time),
        "proof": as_duration(proof),
        "threads": threads,
        "grid": grid,
        "size": as_size(size),
        "fours": fours,
        **choices,
    }
    with as_link(cluster, threads) as link:
        as_texts = {key: as_text(value) for key, value in options.items()}
        each = None if callback is None else lambda row: callback(json.loads(row))
        result = json.loads(_native.tune({**as_texts, "run_python": bool(run_python)}, link, each))
    # A function or a dict is the user's own code, wherever the result is taken.
    return {**result, "weights": TunedWeights.of(result, run_python=bool(run_python) or document is not None)}


def read_log(run: Path | Mapping[str, Any], *, candidates: bool = False) -> list[dict[str, Any]]:
    """One flat row a generation, as in `tune2048 log --csv`: `pandas.DataFrame(read_log("runs/quick"))`.

    `run` is a run's folder, or what `tune` gave. With `candidates`, there is a row for each candidate instead.
    """
    return [json.loads(row) for row in _native.read_log(_folder(run), bool(candidates))]


def _folder(run: Path | Mapping[str, Any]) -> str:
    if isinstance(run, Mapping) and "run" not in run:
        raise ValueError("this dict names no run (give a path, or the whole result of `tune`)")
    return os.fsdecode(run["run"] if isinstance(run, Mapping) else run)


def _tables(experiment: Mapping[str, Any] | Heuristic) -> dict[str, Any]:
    tables = (
        dict(experiment) if isinstance(experiment, Mapping) else {"heuristic": experiment, "stop": {"after": "90s"}}
    )
    if "heuristic" in tables:
        tables["heuristic"] = as_heuristic(tables["heuristic"])
    return tables


def _run_name(tables: dict[str, Any], choices: dict[str, str | None]) -> str:
    """The same call goes on with its run, and an edited function or dict gets a new one."""
    if "heuristic" in tables:
        # An annotation is not in the gathered source, and must not lead the same call away from its run.
        tables = {**tables, "heuristic": {key: item for key, item in tables["heuristic"].items() if key != "grid"}}
    identity = as_document({**tables, "stop": choices})
    file = str(tables.get("heuristic", {}).get("file", "experiment"))
    stem = os.path.splitext(os.path.basename(file))[0].strip("<>")
    return f"{stem}-{hashlib.sha256(identity.encode()).hexdigest()[:8]}"
