"""Takes the manual's timings and the shipped weights' scores, and prints them as the manual's tables.

    python benches/figures.py target/release/tune2048 [PART ...]

All parts take about an hour on two quiet cores, and 8 GB of disk. They need Linux, Rust, node, a built `web/dist`,
and a release build of the Python package with gymnasium.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = str(Path(sys.argv[1]).resolve())

SHIPPED = {
    "untuned --depth 2": 4000,
    "greedy": 4000,
    "alphabeta-2": 4000,
    "discovered": 4000,
    "alphabeta-3": 3000,
    "alphabeta-4": 1500,
    "alphabeta-4 --depth 5": 400,
    "discovered-4": 200,
    "expectimax-2": 2000,
    "expectimax-3": 2000,
    "worst-tile": 1000,
    "alphabeta-3x3": 2000,
    "expectimax-3x3": 2000,
    "network": 2000,
    "network --depth 2": 500,
    "fast": 100,
    "strongest": 40,
}
SEARCHES = "hybrid alphabeta minimax worst-tile expectiminimax expectimax montecarlo uct greedy random"


def run(line: str) -> Any:
    command = [PROGRAM, *line.split(), "--json"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, check=True).stdout)


def timed(work: Callable[[], Any]) -> tuple[Any, str]:
    """What it gives, and how long it took."""
    began, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    result = work()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return result, f"{time.perf_counter() - began:.1f} s ({cpu:.0f} s of CPU)"


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def strength(name: str, played: Any, tiles: Iterable[int] = (2048,)) -> None:
    low, high = played["score_ci95"]
    rates = [f"{played['tile_rates'].get(str(tile), 0):.1%}" for tile in tiles]
    microseconds = float(f"{1000 * played['mean_move_ms']:.2g}")
    move = f"{microseconds:,g} µs"
    row(f"`{name}`", f"{played['mean_score']:,.0f}", f"{low:,.0f} to {high:,.0f}", f"{played['games']:,}", *rates, move)


def shipped() -> None:
    for name, games in SHIPPED.items():
        strength(name, run(f"eval --weights {name} --games {games}"), (2048, 16384, 32768))


def quick() -> None:
    for name in ("quick", "five-heuristics"):
        tuned, took = timed(partial(run, f"tune {name} --for 90s"))
        row(name, took, f"{tuned['games']:,} games, of which {tuned['drills']:,} drills", tuned["cpu_seconds"])
        strength(name, run(f"eval --weights runs/{name} --games 4000"))


def equal_time() -> None:
    league = run(f"compare {SEARCHES} --time 50us --games 60 --full")
    for played in sorted(league["players"], key=lambda played: -played["mean_score"]):
        strength(played["name"], played)


def pruning() -> None:
    players = ["minimax", *(f"alphabeta:ordering={ordering}" for ordering in range(3))]
    for depth in (2, 3, 4):
        flags = f"--weights alphabeta-3 --depth {depth} --games 2 --stop-at 2048"
        counts = [run(f"eval --player {player} {flags}")["nodes_per_move"] for player in players]
        row(depth, *(f"{count:,.0f}" for count in counts))


def endgames() -> None:
    """Sets share some files, so each is built from nothing."""
    for memory in ("100MB", "2GB", "16GB", "6GB"):
        for file in Path(os.environ["TUNE2048_TABLES"]).glob("*.endgame"):
            file.unlink()
        built, took = timed(partial(run, f"endgames --memory {memory}"))
        row(built["set"], memory, f"{built['bytes'] / 1e9:.2g} GB", took)
    strength("master", run("eval --weights master --games 400"), (2048, 16384, 32768))


def solve() -> None:
    for size in ("2x2", "2x4", "3x3"):
        solved, took = timed(partial(run, f"solve --size {size}"))
        row(size, f"{solved['states']:,}", f"{solved['mean_score']:,.6f}", took)


def review() -> None:
    for weights in ("untuned --depth 2", "alphabeta-4"):
        run(f"play --weights {weights} --seed 1 --quiet --record game.jsonl")
        reviewed, took = timed(lambda: run("review game.jsonl"))
        row(weights, f"{reviewed['moves']:,} moves", f"{len(reviewed['blunders'])} blunders", took)


def in_the_clone(*command: str) -> None:
    subprocess.run(command, cwd=ROOT, check=True)


def other_benchmarks() -> None:
    in_the_clone("node", "benches/site.mjs", PROGRAM)
    in_the_clone(sys.executable, "benches/evaluate_boards.py")
    in_the_clone(sys.executable, "benches/gym_steps.py")
    in_the_clone("cargo", "bench", "--quiet", "-p", "tune2048-compiler")


def build() -> None:
    command = ("cargo", "build", "--quiet", "--release", "--locked", "--target-dir", str(Path("target").resolve()))
    row("A first build", timed(lambda: in_the_clone(*command))[1])


PARTS = [shipped, quick, equal_time, pruning, solve, review, endgames, other_benchmarks, build]

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ.update(TUNE2048_TABLES=f"{folder}/tables", TUNE2048_DATA=f"{folder}/data")
        for part in PARTS:
            if part.__name__ in (sys.argv[2:] or [part.__name__]):
                print(f"\n## {part.__name__}\n", flush=True)
                part()
