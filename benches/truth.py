"""Holds our intervals and our tuner against exact means: python benches/truth.py target/release/tune2048

The player is greedy on 2x4, whose exact mean takes a second or two. It needs `pip install cma`.
"""

import argparse
import json
import math
import os
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import cma
import tomllib

T = TypeVar("T")
Weights = dict[str, float]

GAME = ["--size", "2x4", "--player", "greedy"]
EXPERIMENT = Path(__file__).parent.parent / "experiments" / "quick.toml"
# The first spread of a CMA-ES, as a share of each range.
STEP = 0.15


class Program:
    def __init__(self, path: str, folder: Path) -> None:
        self._path = os.path.abspath(path)
        self.folder = folder

    def ask(self, *words: object) -> Any:
        command = [self._path, *map(str, words), *GAME, "--threads", "1", "--json"]
        return json.loads(subprocess.run(command, cwd=self.folder, check=True, capture_output=True).stdout)

    def exact(self, weights: object) -> float:
        return float(self.ask("eval", "--exact", "--weights", weights)["mean_score"])

    def write(self, name: str, weights: Weights) -> str:
        (self.folder / name).write_text(json.dumps(weights))
        return name


def on_all_cores(work: Callable[[int], T], count: int) -> list[T]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(work, range(1, count + 1)))


def coverage(name: str, cases: Iterable[tuple[Sequence[float], float]]) -> None:
    """Each case is an interval with the truth. The range is Wilson's."""
    sides = [(truth > high) - (truth < low) for (low, high), truth in cases]
    count, share = len(sides), sides.count(0) / len(sides)
    middle = (share + 1.92 / count) / (1 + 3.84 / count)
    half = 1.96 * math.sqrt(share * (1 - share) / count + 0.96 / count**2) / (1 + 3.84 / count)
    print(
        f"{name:34} holds in {share:6.1%} of {count} ({middle - half:.1%} to {middle + half:.1%});"
        f" too high {sides.count(-1)}, too low {sides.count(1)}",
        flush=True,
    )


def intervals_of_eval(program: Program, repeats: int) -> None:
    truth = program.exact("greedy")
    for games in (20, 200):

        def interval(seed: int, games: int = games) -> Any:
            return program.ask("eval", "--weights", "greedy", "--games", games, "--seed", seed)["score_ci95"]

        coverage(f"eval, {games} games", [(ends, truth) for ends in on_all_cores(interval, repeats)])


def our_run(program: Program, generations: int, seed: int) -> dict[str, Any]:
    folder = f"runs/{generations}-{seed}"
    run = program.ask("tune", EXPERIMENT, "--generations", generations, "--seed", seed, "--out", folder)
    evidence = tomllib.loads((program.folder / folder / "best.toml").read_text())["evidence"]
    return {**run, "evidence": evidence["score_ci95"], "truth": program.exact(folder)}


def intervals_of_runs(program: Program, runs: list[dict[str, Any]]) -> None:
    start = program.exact(program.write("start.json", Space().weights_at(Space().start())))
    coverage("a run's [evidence]", [(run["evidence"], run["truth"]) for run in runs])
    gains = [(run["over_start"]["gain_ci95"], run["truth"] - start) for run in runs if run["over_start"]]
    coverage("its gain over the start", gains)
    luck = [sum(run["evidence"]) / 2 - run["truth"] for run in runs]
    print(f"{'its mean, less the exact one':34} {summary(luck)}", flush=True)


class Space:
    """The experiment's parameters. A coordinate runs from 0 at its lower bound to 1 at its upper."""

    def __init__(self) -> None:
        parameters = tomllib.loads(EXPERIMENT.read_text())["parameters"]
        self._fixed: Weights = {key: value for key, value in parameters.items() if not isinstance(value, dict)}
        self._tuned: dict[str, Any] = {key: value for key, value in parameters.items() if isinstance(value, dict)}

    def _scales(self) -> Iterable[tuple[str, float, float, float, Callable[[float], float]]]:
        for name, given in self._tuned.items():
            onto, back = (math.log, math.exp) if given.get("scale") == "log" else (float, float)
            yield name, onto(given["start"]), onto(given["min"]), onto(given["max"]), back

    def start(self) -> list[float]:
        return [(start - low) / (high - low) for _, start, low, high, _ in self._scales()]

    def weights_at(self, point: Sequence[float]) -> Weights:
        scales = zip(self._scales(), point, strict=True)
        return self._fixed | {name: back(low + (high - low) * at) for (name, _, low, high, back), at in scales}


def pycma_run(program: Program, games: int, games_each: int, seed: int) -> float:
    """With its own defaults. Its answer is the distribution's mean, after at least so many games."""
    space = Space()
    search = cma.CMAEvolutionStrategy(space.start(), STEP, {"bounds": [0, 1], "seed": seed, "verbose": -9})
    for generation in range(math.ceil(games / games_each / search.popsize)):
        points = search.ask()
        files = [program.write(f"{seed}-{place}.json", space.weights_at(point)) for place, point in enumerate(points)]
        league = program.ask("compare", *files, "--full", "--games", games_each, "--seed", 10**6 * seed + generation)
        search.tell(points, [-side["mean_score"] for side in league["players"]])
    return program.exact(program.write(f"{seed}.json", space.weights_at(search.result.xfavorite)))


def summary(values: list[float]) -> str:
    return f"{statistics.mean(values):7.1f} ± {1.96 * statistics.stdev(values) / math.sqrt(len(values)):.1f}"


def race(program: Program, repeats: int, generations: int) -> None:
    ours = on_all_cores(lambda seed: our_run(program, generations, seed), repeats)
    games = round(statistics.mean(run["games"] for run in ours))
    results = {"tune2048": [run["truth"] for run in ours]}
    for each in (32, 256):

        def result(seed: int, each: int = each) -> float:
            return pycma_run(program, games, each, seed)

        results[f"pycma, {each} games a candidate"] = on_all_cores(result, repeats)
    longer = on_all_cores(lambda seed: our_run(program, generations + 100, seed)["truth"], 2)
    best = max(max(scores) for scores in [longer, *results.values()])
    print(f"\nAfter {games:,} games, our checks among them. The best exact score of any run is {best:.1f}.")
    for name, scores in results.items():
        print(f"{name:34} {summary(scores)}, or {1 - statistics.mean(scores) / best:.1%} below it")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the tune2048 binary")
    parser.add_argument("--runs", type=int, default=200, help="short runs whose evidence is checked")
    parser.add_argument("--repeats", type=int, default=10, help="of each tuner in the race")
    parser.add_argument("--generations", type=int, default=180, help="of our tuner in the race")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        program = Program(options.program, Path(folder))
        if options.runs:
            intervals_of_eval(program, 5 * options.runs)
            intervals_of_runs(program, on_all_cores(lambda seed: our_run(program, 20, seed), options.runs))
        if options.repeats:
            race(program, options.repeats, options.generations)


if __name__ == "__main__":
    main()
