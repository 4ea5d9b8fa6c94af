"""Cuts a batch of games into Dask tasks. Dask places them, and runs them again if their worker dies."""

import asyncio
import json
import os
import queue
import time
import uuid
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from dask.utils import format_bytes
from distributed import Client, Future, KilledWorker

from ._messages import ClusterError, Message
from ._tables import TableSender
from ._task_size import TASKS_A_THREAD, TaskSizer

_CENSUS_SECONDS = 1.0
_MOST_DEATHS_A_BATCH = 20
_SAME_VERSION = "install this version of tune2048 on each machine"


def _make_task() -> Callable[[list[str], str], Message]:
    """A local function travels whole, so even a worker without this package can answer with its name."""

    def play(needs: list[str], batch: str) -> Message:
        from distributed import get_worker

        worker = get_worker()
        try:
            from tune2048 import _native

            found, *probes = _native.engine().split()
        except ImportError:
            found, probes = "none: tune2048 is not installed", []
        # Only the players of this batch must play alike.
        if not set(needs) <= set(probes):
            return {"refused": worker.address, "name": str(worker.name), "engine": found}
        part = json.loads(batch)
        for side in part["sides"]:
            network = side.get("built_in", {}).get("network")
            if network and network["file"].endswith(".ntuple"):
                network["file"] = os.path.join(worker.local_directory, network["file"])
        # Dask cannot stop a task that has begun. It only marks it, so the task must look for the mark.
        task = worker.state.tasks[worker.get_current_task()]
        # Not the games' own CPU time: on Windows that clock ticks every 15.6 ms, and most games would take none.
        began = time.perf_counter()
        outcomes = _native.play(json.dumps(part), lambda: task.state == "cancelled")
        return {"outcomes": json.loads(outcomes), "seconds": time.perf_counter() - began}

    def play_or_explain(needs: list[str], batch: str) -> Message:
        """Dask waits for ever on a task whose traceback it cannot carry, so the error travels as text."""
        try:
            return play(needs, batch)
        except Exception as error:
            return {"failed": repr(error)}

    return play_or_explain


@dataclass
class _Task:
    games: list[int]
    # The workers that it is confined to, if some are refused.
    workers: list[str] | None


class Dispatcher:
    def __init__(self, client: Client, reply: Callable[[Message], None], shares_our_disk: bool) -> None:
        self._client = client
        self._reply = reply
        self._task = _make_task()
        self._request: Message = {}
        self._waiting: deque[int] = deque()
        self._running: dict[Future[Message], _Task] = {}
        self._done: queue.SimpleQueue[tuple[Future[Message], Message | BaseException]] = queue.SimpleQueue()
        self._sizer = TaskSizer()
        self._tables = TableSender(client, shares_our_disk)
        self._threads: dict[str, int] = {}
        self._refused: dict[str, str] = {}
        self._paused: set[str] = set()
        self._last_census = -_CENSUS_SECONDS
        self._said_waiting = False
        self._said_all_paused = False
        self._has_told_its_cores = False
        self._deaths = 0
        self._disconnected_at: float | None = None

    def begin(self, request: Message) -> None:
        """Any request ends the batch before it."""
        self._end_batch()
        self._request = request
        self._deaths = 0
        self._has_told_its_cores = False
        if "play" in request:
            self._sizer.begin(request["play"])
            self._waiting.extend(range(len(request["play"]["games"])))
            self.work()

    def close(self) -> None:
        self._end_batch()
        self._tables.close()

    def _end_batch(self) -> None:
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
        if not self._is_connected():
            return
        while not self._done.empty():
            future, result = self._done.get()
            if future in self._running:
                self._collect(future, result)
        threads = sum(self._threads.values())
        if threads and self._waiting and not self._has_told_its_cores:
            self._has_told_its_cores = True
            self._reply({"update": {"cores": threads}})
        while self._waiting and len(self._running) < TASKS_A_THREAD * threads:
            size = self._sizer.size(len(self._waiting), threads)
            self._submit([self._waiting.popleft() for _ in range(size)])

    def _is_connected(self) -> bool:
        """Dask connects again by itself, for as long as the client's timeout. After that, this raises."""
        if self._client.status != "running":
            self._lose_connection()
        elif time.monotonic() - self._last_census >= _CENSUS_SECONDS:
            self._take_census()
        return self._disconnected_at is None

    def _lose_connection(self) -> None:
        help = "start it again, then give the same command: a run goes on from where it stopped"
        if self._client.status not in ("running", "connecting"):
            raise ClusterError("the Dask scheduler has gone", help)
        patience = self._client._timeout
        if self._disconnected_at is None:
            self._disconnected_at = time.monotonic()
            self._notice(f"the connection to the Dask scheduler is lost: trying again for {patience:g} s")
        elif time.monotonic() - self._disconnected_at > patience:
            raise ClusterError("the Dask scheduler has gone", help)

    def _notice(self, notice: str) -> None:
        self._reply({"update": {"notices": [notice]}})

    def _take_census(self) -> None:
        self._last_census = time.monotonic()
        try:
            present = self._client.nthreads()
            # A worker that is short of memory is paused: it begins no task.
            described = self._client.scheduler_info(n_workers=-1)["workers"]
            paused = {address: worker for address, worker in described.items() if worker["status"] == "paused"}
            assigned = self._client.processing() if paused else {}
        except OSError:
            self._lose_connection()
            return
        if self._disconnected_at is not None:
            self._disconnected_at = None
            self._tables.forget()
            self._notice("the connection to the Dask scheduler is back")
        usable = {address: count for address, count in present.items() if address not in self._refused}
        self._threads = {address: count for address, count in usable.items() if address not in paused}
        if present and not usable:
            refusals = "; ".join(self._refused[address] for address in present)
            raise ClusterError(f"no worker can be used: {refusals}", _SAME_VERSION)
        if not present and not self._said_waiting:
            self._notice("the cluster has no workers: waiting for one to join (start one with `dask worker`)")
        self._said_waiting = not present
        self._tell_of_pauses({address: worker for address, worker in paused.items() if address in usable})
        # Dask would wait for ever for a paused worker, and for the workers that a task was confined to.
        held_up = {key for address in paused for key in assigned.get(address, ())} if self._threads else set()
        for future, task in list(self._running.items()):
            if future.key in held_up or (task.workers is not None and not usable.keys() & task.workers):
                del self._running[future]
                future.cancel()
                self._waiting.extendleft(reversed(task.games))

    def _tell_of_pauses(self, paused: dict[str, Message]) -> None:
        for address in paused.keys() - self._paused:
            worker = paused[address]
            self._notice(
                f"Dask has paused worker {worker['name']} at {address}, which is near its memory limit of "
                f"{format_bytes(worker['memory_limit'])}: start it again with a higher --memory-limit"
            )
        if paused and not self._threads and not self._said_all_paused:
            self._notice("every worker is paused: waiting for one to free memory, or for another to join")
        self._said_all_paused = bool(paused) and not self._threads
        for address in self._paused & self._threads.keys():
            self._notice(f"the worker at {address} is no longer paused")
        self._paused = set(paused)

    def _submit(self, games: list[int]) -> None:
        batch = self._request["play"]
        fixtures = [batch["games"][game] for game in games]
        places = {side: place for place, side in enumerate(dict.fromkeys(game["side"] for game in fixtures))}
        part = batch | {
            "sides": [self._tables.for_workers(batch["sides"][side]) for side in places],
            "games": [game | {"side": places[game["side"]]} for game in fixtures],
        }
        allowed = list(self._threads) if self._refused else None
        key = f"tune2048-{uuid.uuid4().hex}"
        future = self._client.submit(
            self._task, self._request["needs"], json.dumps(part), key=key, workers=allowed, retries=2
        )
        self._running[future] = _Task(games, allowed)
        assert self._client.loop is not None
        self._client.loop.add_callback(self._fetch, future)

    async def _fetch(self, future: "Future[Message]") -> None:
        """Runs on Dask's thread. Its `as_completed` never yields a task whose result was cut off on the way here."""
        try:
            self._done.put((future, await future))
        except (Exception, asyncio.CancelledError) as error:
            self._done.put((future, error))

    def _collect(self, future: "Future[Message]", result: Message | BaseException) -> None:
        """Games that come back without an outcome are played again."""
        games = self._running.pop(future).games
        outcomes = [] if isinstance(result, BaseException) else result.get("outcomes", [])
        self._waiting.extendleft(reversed(games[len(outcomes) :]))
        if isinstance(result, BaseException):
            # A lost connection cancels every task, and cuts off the results that were on their way.
            is_cut_off = isinstance(result, OSError) and future.status != "error"
            if not (future.cancelled() or is_cut_off):
                self._count_failure(result)
        elif "failed" in result:
            raise ClusterError(f"a task failed on the cluster: {result['failed']}", _SAME_VERSION)
        elif "refused" in result:
            self._refuse(result)
        elif outcomes:
            self._sizer.record(len(outcomes), result["seconds"])
            finished = list(zip(games, outcomes, strict=False))
            self._reply({"batch": self._request["batch"], "update": {"finished": finished}})

    def _count_failure(self, error: BaseException) -> None:
        self._deaths += 1
        if not isinstance(error, KilledWorker) or self._deaths > _MOST_DEATHS_A_BATCH:
            raise ClusterError(f"a task failed on the cluster: {error!r}", "see the workers' logs, then go on")

    def _refuse(self, answer: Message) -> None:
        if answer["refused"] not in self._refused:
            worker = f"worker {answer['name']} at {answer['refused']}"
            reason = (
                f"{worker} has another version (its engine is {answer['engine']}, and ours {self._request['engine']})"
            )
            self._refused[answer["refused"]] = reason
            self._notice(f"{reason}: it may play these players differently, so it is refused")
            self._take_census()
