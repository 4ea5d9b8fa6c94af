"""How many games go into one Dask task."""

import json

from ._messages import Message

# One task runs on each thread while the next one travels.
TASKS_A_THREAD = 2

# A task is long enough to hide Dask's few milliseconds, and short enough that a dead worker loses little.
_SHORTEST_TASK_SECONDS = 0.04
_LONGEST_TASK_SECONDS = 2.0
# The scheduler spends about a millisecond on a task, and must get round all threads within one.
_SCHEDULER_SECONDS = 0.0012


def _without_weights(player: Message) -> Message:
    heuristic = player.get("heuristic")
    return player | {"weights": None, "heuristic": heuristic and heuristic | {"weights": None}}


def _workload(batch: Message) -> object:
    """All that sets the time of a batch's games, but for the weights, which move it little between generations."""
    players = {json.dumps(_without_weights(player)) for side in batch["sides"] for player in side.values()}
    drills = {game["drill"] is not None for game in batch["games"]}
    return players, drills, batch["stop_at"]


class TaskSizer:
    def __init__(self) -> None:
        self._workload: object = None
        self._seconds_a_game: float | None = None

    def begin(self, batch: Message) -> None:
        """Another player's games, or another rung's, may take a thousand times as long."""
        workload = _workload(batch)
        if workload != self._workload:
            self._workload = workload
            self._seconds_a_game = None

    def record(self, games: int, seconds: float) -> None:
        latest = max(seconds / games, 1e-6)
        self._seconds_a_game = 0.7 * (self._seconds_a_game or latest) + 0.3 * latest

    def size(self, waiting: int, threads: int) -> int:
        """Tasks shrink as the batch runs out, so that the last one holds up nobody for long."""
        if self._seconds_a_game is None:
            return 1
        share = waiting / (1.5 * TASKS_A_THREAD * threads)
        shortest = max(_SHORTEST_TASK_SECONDS, threads * _SCHEDULER_SECONDS)
        seconds = max(min(share * self._seconds_a_game, _LONGEST_TASK_SECONDS), shortest)
        return min(max(1, int(seconds / self._seconds_a_game)), waiting)
