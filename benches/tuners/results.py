"""Judging a run's answers on held-out games, and keeping the results: one JSON line a run."""

import json
import random
from dataclasses import asdict, dataclass
from pathlib import Path

import task
from tune2048 import _native


@dataclass(frozen=True)
class Trial:
    problem: str
    tuner: str
    # CPU seconds for the whole run.
    seconds: float
    # A peer's games a candidate. Ours choose their own.
    games: int | None
    repeat: int

    def times(self) -> list[float]:
        return [self.seconds / 10, self.seconds / 5, self.seconds / 2, self.seconds]


@dataclass(frozen=True)
class Result:
    trial: Trial
    version: str
    engine: str
    # At each of these CPU seconds: the mean held-out score, and its number of games.
    times: list[float]
    scores: list[float]
    held_out: list[int]
    # How fast the machine was, in the held-out games just after the run.
    moves_per_second: int
    weights: task.Weights


def judge(trial: Trial, version: str, answers: list[task.Weights], depth: int) -> Result:
    """Later answers differ less, so they get more games. Deep games are dear, and there the differences are large."""
    shares = (100, 100, 400, 500) if depth == 2 else (20, 20, 40, 60)
    counts = [max(2, round(share * trial.seconds**0.5)) for share in shares]
    seeds = random.Random(f"held out {trial}")
    played = [task.play(weights, count, seeds, depth) for weights, count in zip(answers, counts, strict=True)]
    scores = [round(sum(game["score"] for game in games) / len(games), 1) for games in played]
    speed = sum(game["moves"] for game in played[-1]) / sum(game["cpu_seconds"] for game in played[-1])
    weights = {name: float(f"{value:.6g}") for name, value in answers[-1].items()}
    engine = _native.engine().split()[0]
    return Result(trial, version, engine, trial.times(), scores, counts, round(speed), weights)


def read(path: Path) -> list[Result]:
    lines = [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []
    return [Result(**line | {"trial": Trial(**line["trial"])}) for line in lines]


def append(path: Path, result: Result) -> None:
    with path.open("a") as file:
        file.write(json.dumps(asdict(result)) + "\n")
