"""From weights in any of their forms to what `SideArgument` in src/python/side.rs reads."""

import json
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from . import _native
from ._arguments import Path, Size, as_document, as_heuristic, as_options, as_size, as_text

Heuristic = Callable[[Any], Any]
AnyWeights = Path | Mapping[str, Any] | Heuristic


@dataclass
class Side:
    """Weights or a player, in one form: a `name`, a `document`, a player that is `resolved` already, or a `policy`."""

    label: str
    name: str | None = None
    document: str | None = None
    resolved: str | None = None
    policy: tuple[int, Callable[[Any], int]] | None = None
    settings: list[tuple[str, str]] = field(default_factory=list)
    run_python: bool = False
    grid: str | None = None
    size: str | None = None
    fours: str | None = None

    def set_rules(self, size: Size | None, fours: float | None) -> None:
        self.size, self.fours = as_size(size), as_text(fours)


class TunedWeights(dict[str, float]):
    """A run's weights, which remember the player, and the heuristic or the network, that they were tuned for."""

    tables: dict[str, Any]
    run_python: bool

    @classmethod
    def of(cls, result: Mapping[str, Any], run_python: bool) -> "TunedWeights":
        weights = cls(result["weights"])
        best = json.loads(_native.read_weights(result["best"])) if os.path.exists(result["best"]) else {}
        weights.tables = {key: best[key] for key in ("rules", "player", "heuristic", "network") if key in best}
        weights.run_python = run_python
        return weights

    def copy(self) -> "TunedWeights":
        copy = TunedWeights(self)
        copy.__dict__.update(self.__dict__)
        return copy

    def __or__(self, changes: Any) -> Any:
        changed = self.copy()
        changed.update(changes)
        return changed


def side_of(weights: AnyWeights | None, heuristic: Heuristic | Path | None = None, has_budget: bool = False) -> Side:
    """`has_budget` says that the caller gives the player one."""
    if isinstance(weights, str | os.PathLike) or (weights is None and heuristic is None):
        if heuristic is not None:
            raise ValueError("`heuristic` goes with weights as a dict (a weights file names its own heuristic)")
        return Side(as_text(weights) or "", name=as_text(weights))
    if callable(weights):
        if heuristic is not None:
            raise ValueError("there are two heuristics (give the function as `weights` or as `heuristic`, not both)")
        return _side_of_dict({}, weights, has_budget)
    if weights is not None and not isinstance(weights, Mapping):
        raise ValueError(f"a {type(weights).__name__} is no weights (give a name, a path, a dict or a function)")
    if weights is None or "run" not in weights or "weights" not in weights:
        return _side_of_dict(weights or {}, heuristic, has_budget)
    tuned = weights["weights"]
    tuned = tuned if isinstance(tuned, TunedWeights) else TunedWeights.of(weights, run_python=False)
    if tuned.tables.get("player", {}).get("kind") == "command":
        return Side(weights["run"], name=weights["run"], run_python=tuned.run_python)
    side = _side_of_dict(tuned, heuristic, has_budget)
    side.label = weights["run"]
    return side


def _side_of_dict(weights: Mapping[str, Any], heuristic: Any, has_budget: bool) -> Side:
    side = Side("dict")
    tables: dict[str, Any] = {}
    if isinstance(weights, TunedWeights):
        tables.update(weights.tables)
        side.run_python = weights.run_python
        # A player that takes no budget, such as greedy, is not the one that is meant.
        if has_budget and not {"depth", "nodes", "playouts", "time"} & set(tables.get("player", ())):
            tables.pop("player", None)
    tuned_network = tables.get("network")
    tables.update(_without_prefix(weights))
    if "network" in tables:
        tables["network"] = _network_table(tables["network"], tuned_network)
    if heuristic is not None:
        tables["heuristic"] = heuristic

    own = _under("heuristic.", weights)
    if "heuristic" in tables:
        given = tables["heuristic"]
        function = given.get("source") if isinstance(given, Mapping) else given
        if callable(function):
            side.label = getattr(function, "__name__", side.label)
            side.run_python = True
        table = tables["heuristic"] = as_heuristic(given)
        if own:
            table["weights"] = {**table.get("weights", {}), **own}
    elif own:
        raise ValueError(
            f"`heuristic.{next(iter(own))}` belongs to a heuristic, and this dict has none "
            '(put the function, or the path of its file, under the key "heuristic")'
        )

    settings = _under("player.", weights)
    if isinstance(tables.get("player"), Mapping):
        tables["player"] = {**tables["player"], **settings}
    else:
        side.settings = as_options(**settings)
    if tables or not settings:
        side.document = as_document(tables)
    return side


def _network_table(given: object, tuned: object) -> object:
    """In a learning run's weights, `network` is a number: the generation of the tables that they remember."""
    if isinstance(given, str | os.PathLike):
        return {"file": given}
    if isinstance(given, Mapping):
        return given
    if tuned is None:
        raise ValueError("`network` names no tables (give the path of a .ntuple file, or the run's folder as weights)")
    return tuned


def _under(prefix: str, weights: Mapping[str, Any]) -> dict[str, Any]:
    return {key.removeprefix(prefix): value for key, value in weights.items() if str(key).startswith(prefix)}


def _without_prefix(weights: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in weights.items() if not str(key).startswith(("player.", "heuristic."))}
