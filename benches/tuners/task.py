"""What every tuner is given: the player, start and bounds in `nine.toml`, and the engine."""

import json
import math
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import tomllib

from tune2048 import _native

Weights = dict[str, float]

EXPERIMENT = Path(__file__).parent / "nine.toml"
_FILE = tomllib.loads(EXPERIMENT.read_text())
_FIXED: Weights = {name: value for name, value in _FILE["parameters"].items() if not isinstance(value, dict)}
_TUNED: dict[str, Any] = {name: value for name, value in _FILE["parameters"].items() if isinstance(value, dict)}

# The first spread of a CMA-ES, as a share of each range.
STEP = 0.15


def start() -> list[float]:
    """Each coordinate runs from 0 at its lower bound to 1 at its upper, on the parameter's own scale."""
    return [
        math.log(given["start"] / given["min"]) / math.log(given["max"] / given["min"])
        if given.get("scale") == "log"
        else (given["start"] - given["min"]) / (given["max"] - given["min"])
        for given in _TUNED.values()
    ]


def weights_at(point: Sequence[float]) -> Weights:
    tuned = {
        name: given["min"] * (given["max"] / given["min"]) ** share
        if given.get("scale") == "log"
        else given["min"] + (given["max"] - given["min"]) * share
        for (name, given), share in zip(_TUNED.items(), map(float, point), strict=True)
    }
    return _FIXED | tuned


def play(weights: Weights, games: int, seeds: random.Random, depth: int = 2) -> list[dict[str, float]]:
    """Whole games on fresh seeds, on this thread, by a cluster worker's call, which has next to no overhead."""
    player = {"kind": _FILE["player"]["kind"], "budget": {"depth": depth}, "settings": {}, "weights": weights}
    batch = {
        "sides": [{"built_in": player}],
        "games": [{"side": 0, "seed": seeds.getrandbits(53)} for _ in range(games)],
    }
    return list(json.loads(_native.play(json.dumps(batch), lambda: False)))


def mean_score(weights: Weights, games: int, seeds: random.Random) -> float:
    return sum(game["score"] for game in play(weights, games, seeds)) / games
