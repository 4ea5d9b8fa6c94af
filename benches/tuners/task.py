"""What every tuner is given: the start and bounds of a problem, and the engine."""

import json
import math
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import tomllib

from tune2048 import _native

Weights = dict[str, float]

# The first spread of a CMA-ES, as a share of each range.
STEP = 0.15


class Problem:
    """An experiment file beside this one."""

    def __init__(self, name: str) -> None:
        self.text = Path(__file__).with_name(f"{name}.toml").read_text()
        parameters = tomllib.loads(self.text)["parameters"]
        self._fixed: Weights = {key: value for key, value in parameters.items() if not isinstance(value, dict)}
        self._tuned: dict[str, Any] = {key: value for key, value in parameters.items() if isinstance(value, dict)}

    def start(self) -> list[float]:
        """Each coordinate runs from 0 at its lower bound to 1 at its upper, on the parameter's own scale."""
        return [
            math.log(given["start"] / given["min"]) / math.log(given["max"] / given["min"])
            if given.get("scale") == "log"
            else (given["start"] - given["min"]) / (given["max"] - given["min"])
            for given in self._tuned.values()
        ]

    def weights_at(self, point: Sequence[float]) -> Weights:
        tuned = {
            name: given["min"] * (given["max"] / given["min"]) ** share
            if given.get("scale") == "log"
            else given["min"] + (given["max"] - given["min"]) * share
            for (name, given), share in zip(self._tuned.items(), map(float, point), strict=True)
        }
        return self._fixed | tuned


def play(weights: Weights, games: int, seeds: random.Random, depth: int = 2) -> list[dict[str, float]]:
    """Whole games on fresh seeds, on this thread, by a cluster worker's call, which has next to no overhead."""
    player = {"kind": "alphabeta", "budget": {"depth": depth}, "settings": {}, "weights": weights}
    batch = {
        "sides": [{"built_in": player}],
        "games": [{"side": 0, "seed": seeds.getrandbits(53)} for _ in range(games)],
    }
    return list(json.loads(_native.play(json.dumps(batch), lambda: False)))


def mean_score(weights: Weights, games: int, seeds: random.Random) -> float:
    return sum(game["score"] for game in play(weights, games, seeds)) / games
