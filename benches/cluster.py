"""How busy a new run keeps a large cluster, in a model. It needs the Python package, and no Dask.

The tuner and the size of its tasks are the real ones. The cluster is made up, and so are the games: the scheduler
hands out one task at a time, and each goes to the first free core. The network is left out.
"""

import argparse
import heapq
import json
import random
import sys
import tempfile
import time
from collections import deque
from dataclasses import dataclass
from typing import cast

from tune2048 import _native
from tune2048._cluster import Link
from tune2048._messages import Message
from tune2048._task_size import TASKS_A_THREAD, TaskSizer

# Measured on loopback.
SCHEDULER_SECONDS = 0.0009
ROUND_TRIP_SECONDS = 0.011

# Of `overnight` at each depth: a move's seconds, and a game's moves. Games spread by 38% of their mean.
PLAYERS = {3: (2.5e-6, 4900), 4: (13e-6, 5700)}
SPREAD = 0.38
SURVIVED_DRILLS = 0.6


@dataclass
class Played:
    """One batch."""

    candidates: int
    games: int
    busy_seconds: float
    seconds: float


class ModelCluster:
    """Stands where `tune2048._cluster.Link` does. It has `cores`, and tells the tuner of `told_cores`."""

    def __init__(self, depth: int, cores: int, told_cores: int) -> None:
        self.seconds_a_move, self.moves_a_game = PLAYERS[depth]
        self.cores = cores
        self.told_cores = told_cores
        self.random = random.Random(1)
        self.sizer = TaskSizer()
        self.replies: deque[str] = deque()
        self.batches: list[Played] = []
        self.own_seconds = 0.0

    def send(self, line: str) -> None:
        began = time.process_time()
        request = json.loads(line)
        self.replies.clear()
        if "play" in request:
            batch = request["play"]
            outcomes = [self.outcome(game["drill"]) for game in batch["games"]]
            lengths = [outcome["cpu_seconds"] for outcome in outcomes]
            self.sizer.begin(batch)
            self.batches.append(Played(len(batch["sides"]), len(lengths), sum(lengths), self.seconds_for(lengths)))
            self.replies.append(json.dumps({"update": {"cores": self.told_cores}}))
            finished = {"finished": list(enumerate(outcomes))}
            self.replies.append(json.dumps({"batch": request["batch"], "update": finished}))
        self.own_seconds += time.process_time() - began

    def receive(self) -> str | None:
        return self.replies.popleft() if self.replies else None

    def outcome(self, drill: Message | None) -> Message:
        if drill is None:
            moves = round(self.random.gammavariate(1 / SPREAD**2, self.moves_a_game * SPREAD**2))
        elif self.random.random() < SURVIVED_DRILLS:
            moves = drill["moves"]
        else:
            moves = self.random.randrange(drill["moves"] // 2, drill["moves"])
        seconds = moves * self.seconds_a_move
        played = {"score": 23.0 * moves, "moves": moves, "top": 13, "nodes": 0, "rewound": "dcba567843210000"}
        return played | {"cpu_seconds": seconds, "slowest_move_seconds": 0}

    def seconds_for(self, lengths: list[float]) -> float:
        """Until the last result is back. A new task is cut whenever one returns, as in `_dispatch.py`."""
        free_at = [0.0] * self.cores
        under_way: list[tuple[float, int, float]] = []
        now = scheduler_free_at = 0.0
        cut = 0
        while cut < len(lengths) or under_way:
            while cut < len(lengths) and len(under_way) < TASKS_A_THREAD * self.cores:
                games = self.sizer.size(len(lengths) - cut, self.cores)
                seconds = sum(lengths[cut : cut + games])
                cut += games
                scheduler_free_at = max(scheduler_free_at, now) + SCHEDULER_SECONDS
                ends_at = max(free_at[0], scheduler_free_at + ROUND_TRIP_SECONDS / 2) + seconds
                heapq.heapreplace(free_at, ends_at)
                heapq.heappush(under_way, (ends_at + ROUND_TRIP_SECONDS / 2, games, seconds))
            now, games, seconds = heapq.heappop(under_way)
            self.sizer.record(games, seconds)
        return now


def tune_on(cluster: ModelCluster, depth: int, generations: int) -> float:
    """Gives the CPU time of the tuner itself."""
    unset = dict.fromkeys(
        ["document", "time", "proof", "method", "seed", "start_from", "grid", "size", "fours", "threads"]
    )
    options = {"experiment": "overnight", "player": f"alphabeta:depth={depth}", "generations": str(generations)}
    began = time.process_time()
    with tempfile.TemporaryDirectory() as folder:
        _native.tune({**unset, **options, "out": f"{folder}/run", "run_python": False}, cast(Link, cluster))
    return time.process_time() - began - cluster.own_seconds


def busy(batches: list[Played], cores: int) -> float:
    return sum(batch.busy_seconds for batch in batches) / sum(batch.seconds for batch in batches) / cores


def row(depth: int, cores: int, generations: int) -> str:
    local = ModelCluster(depth, cores, told_cores=1)
    tune_on(local, depth, generations)
    fitted = ModelCluster(depth, cores, told_cores=cores)
    tuner_seconds = tune_on(fitted, depth, generations)

    def of_candidates(cluster: ModelCluster) -> list[Played]:
        """Checks have a few sides, and the games without each term follow the last generation."""
        return [batch for batch in cluster.batches if batch.candidates > 3][:generations]

    batches = of_candidates(fitted)
    with_checks = fitted.batches[: fitted.batches.index(batches[-1]) + 1]
    games_in_all = sum(batch.games for batch in fitted.batches)
    cells = [
        f"{depth}",
        f"{cores:,}",
        f"{busy(of_candidates(local), cores):.0%}",
        f"{batches[0].games:,}",
        f"{batches[-1].seconds:.1f} s",
        f"{busy(batches, cores):.0%}",
        f"{busy(with_checks, cores):.0%}",
        f"{tuner_seconds * batches[0].games / games_in_all:.1f} s",
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--depth", type=int, nargs="+", choices=list(PLAYERS), default=[4])
    parser.add_argument("--cores", type=int, nargs="+", default=[64, 256, 1024])
    # The first round of discovery follows generation 10, and would need real boards.
    parser.add_argument("--generations", type=int, choices=range(1, 10), default=9)
    arguments = parser.parse_args()
    head = ["Depth", "Cores", "Busy at a local effort", "Games", "A generation", "Busy", "With checks", "The tuner"]
    lines = [f"| {' | '.join(head)} |", "|---:" * len(head) + "|"]
    lines += [row(depth, cores, arguments.generations) for depth in arguments.depth for cores in arguments.cores]
    sys.stdout.write("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
