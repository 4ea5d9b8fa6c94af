"""Cuts a batch of games into Dask tasks. Dask places them, and runs them again if their worker dies."""

import json
import time
import uuid
from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError

from distributed import Client, Future, KilledWorker, as_completed

from ._cluster import ClusterError, Message

# A task is long enough to hide Dask's few milliseconds, and short enough that a dead worker loses little.
_SHORTEST_TASK_SECONDS = 0.04
_LONGEST_TASK_SECONDS = 2.0
# The scheduler spends about a millisecond on a task, and must get round all threads within one.
_SCHEDULER_SECONDS = 0.0012
# One task runs on each thread while the next one travels.
_TASKS_A_THREAD = 2
_CENSUS_SECONDS = 1.0
_MOST_DEATHS_A_BATCH = 20


def _make_task() -> Callable[[str, str], Message]:
    """A local function travels whole, so even a worker without this package can answer with its name."""

    def play(engine: str, batch: str) -> Message:
        from distributed import get_worker

        try:
            from tune2048 import _native

            found = _native.engine()
        except ImportError:
            found = "none: tune2048 is not installed"
        if found != engine:
            worker = get_worker()
            return {"refused": worker.address, "name": str(worker.name), "engine": found}
        return {"outcomes": json.loads(_native.play(batch))}

    return play


class Dispatcher:
    def __init__(self, client: Client, reply: Callable[[Message], None]) -> None:
        self._client = client
        self._reply = reply
        self._task = _make_task()
        self._request: Message = {}
        self._waiting: deque[int] = deque()
        # Each task's games, and the workers that it was confined to.
        self._running: dict[Future[Message], tuple[list[int], list[str] | None]] = {}
        self._done = as_completed(loop=client.loop, with_results=True, raise_errors=False)
        self._seconds_a_game: float | None = None
        self._threads: dict[str, int] = {}
        self._refused: dict[str, str] = {}
        self._last_census = -_CENSUS_SECONDS
        self._said_waiting = False
        self._deaths = 0

    def begin(self, request: Message) -> None:
        """Any request ends the batch before it."""
        self.close()
        self._request, self._deaths = request, 0
        if "play" in request:
            self._waiting.extend(range(len(request["play"]["games"])))
            self.work()

    def close(self) -> None:
        self._waiting.clear()
        if self._running and self._client.status == "running":
            self._client.cancel(list(self._running))
        self._running.clear()

    def pause(self) -> float | None:
        """How long to wait for a request before there is work to do."""
        if not (self._waiting or self._running):
            return None
        # Only the end of a batch waits on a prompt answer.
        return 0.01 if self._waiting else 0.002

    def work(self) -> None:
        if self._client.status != "running":
            help = "start it again, then give the same command: a run goes on from where it stopped"
            raise ClusterError("the Dask scheduler has gone", help)
        if time.monotonic() - self._last_census >= _CENSUS_SECONDS:
            self._take_census()
        while self._done.has_ready():
            future, result = next(self._done)
            if future in self._running:
                self._collect(self._running.pop(future)[0], result)
        threads = sum(self._threads.values())
        while self._waiting and len(self._running) < _TASKS_A_THREAD * threads:
            self._submit([self._waiting.popleft() for _ in range(self._task_size(threads))])

    def _notice(self, notice: str) -> None:
        self._reply({"update": {"notices": [notice]}})

    def _take_census(self) -> None:
        present = self._client.nthreads()
        self._last_census = time.monotonic()
        self._threads = {address: count for address, count in present.items() if address not in self._refused}
        if present and not self._threads:
            refusals = "; ".join(self._refused[address] for address in present)
            raise ClusterError(f"no worker can be used: {refusals}", "install this version of tune2048 on each machine")
        if not present and not self._said_waiting:
            self._notice("the cluster has no workers: waiting for one to join (start one with `dask worker`)")
        self._said_waiting = not present
        # Dask would wait for ever for workers that a task was confined to.
        for future, (games, allowed) in list(self._running.items()):
            if allowed is not None and not self._threads.keys() & allowed:
                del self._running[future]
                future.cancel()
                self._waiting.extendleft(reversed(games))

    def _task_size(self, threads: int) -> int:
        """Tasks shrink as the batch runs out, so that the last one holds up nobody for long."""
        if self._seconds_a_game is None:
            return 1
        share = len(self._waiting) / (1.5 * _TASKS_A_THREAD * threads)
        shortest = max(_SHORTEST_TASK_SECONDS, threads * _SCHEDULER_SECONDS)
        seconds = max(min(share * self._seconds_a_game, _LONGEST_TASK_SECONDS), shortest)
        return min(max(1, int(seconds / self._seconds_a_game)), len(self._waiting))

    def _submit(self, games: list[int]) -> None:
        batch = self._request["play"]
        fixtures = [batch["games"][game] for game in games]
        places = {side: place for place, side in enumerate(dict.fromkeys(game["side"] for game in fixtures))}
        part = batch | {
            "sides": [batch["sides"][side] for side in places],
            "games": [game | {"side": places[game["side"]]} for game in fixtures],
        }
        allowed = list(self._threads) if self._refused else None
        key = f"tune2048-{uuid.uuid4().hex}"
        future = self._client.submit(
            self._task, self._request["engine"], json.dumps(part), key=key, workers=allowed, retries=2
        )
        self._running[future] = (games, allowed)
        self._done.add(future)

    def _collect(self, games: list[int], result: object) -> None:
        if isinstance(result, dict) and "outcomes" in result:
            seconds = max(sum(outcome["cpu_seconds"] for outcome in result["outcomes"]) / len(games), 1e-6)
            self._seconds_a_game = 0.7 * (self._seconds_a_game or seconds) + 0.3 * seconds
            finished = list(zip(games, result["outcomes"], strict=True))
            self._reply({"batch": self._request["batch"], "update": {"finished": finished}})
            return
        self._waiting.extendleft(reversed(games))
        if isinstance(result, dict):
            self._refuse(result)
            return
        error = result[1] if isinstance(result, tuple) else result
        self._deaths += 1
        if not isinstance(error, KilledWorker | CancelledError) or self._deaths > _MOST_DEATHS_A_BATCH:
            raise ClusterError(f"a task failed on the cluster: {error!r}", "see the workers' logs, then go on")

    def _refuse(self, answer: Message) -> None:
        if answer["refused"] not in self._refused:
            worker = f"worker {answer['name']} at {answer['refused']}"
            reason = f"{worker} has the engine {answer['engine']}, and not {self._request['engine']}"
            self._refused[answer["refused"]] = reason
            self._notice(f"{reason}: it would play differently, so it is refused")
            self._take_census()
