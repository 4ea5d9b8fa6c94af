"""Our own tuner, as a user runs it: the checks of its champion and its files all count against its time."""

import json
import tempfile
from pathlib import Path

import task
import tune2048

# Each is the problem, at this depth and with these lines under [search].
VARIANTS = {
    "cma-es": (2, ""),
    "random": (2, ""),
    "depth 3, whole games": (3, "drills = false\nladder = []"),
    "depth 3, drills": (3, "ladder = []"),
    "depth 3, drills and ladder": (3, ""),
}


def depth(tuner: str) -> int:
    return VARIANTS[tuner][0] if tuner in VARIANTS else 2


def answers(problem: task.Problem, tuner: str, repeat: int, times: list[float]) -> list[task.Weights]:
    """The estimate that the log has by each time, and at the last one the champion.

    It plays on one thread and is stopped by the clock on the wall, so it never has more CPU time than a peer.
    """
    text = problem.text.replace("depth = 2", f"depth = {depth(tuner)}")
    method = "random" if tuner == "random" else "cma-es"
    with tempfile.TemporaryDirectory() as folder:
        experiment, run = Path(folder, "experiment.toml"), Path(folder, "run")
        experiment.write_text(text.replace("[search]", f"[search]\n{VARIANTS[tuner][1]}"))
        champion = tune2048.tune(experiment, run, time=times[-1], method=method, seed=repeat, threads=1)["weights"]
        events = [json.loads(line) for line in (run / "log.jsonl").read_text().splitlines()]
    start = problem.weights_at(problem.start())
    path = [(0.0, start)] + [(event["seconds"], event["estimate"]) for event in events if "estimate" in event]
    return [[weights for at, weights in path if at <= seconds][-1] for seconds in times[:-1]] + [champion]
