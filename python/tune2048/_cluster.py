"""The line between the Rust tuner and Dask: JSON in, JSON out. The command line runs this module as a process."""

from __future__ import annotations

import json
import os
import queue
import sys
import threading
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING

from ._messages import ClusterError, Message

if TYPE_CHECKING:
    from distributed import Client

_FIRST_CONTACT_SECONDS = 10


class Link:
    """Dask is used from a thread of its own, so `receive` answers soon even while the network hangs."""

    def __init__(self, cluster: Client | str, threads: int | None) -> None:
        self._requests: queue.Queue[Message | None] = queue.Queue()
        self._replies: queue.Queue[Message] = queue.Queue()
        self._thread = threading.Thread(target=self._serve, args=(cluster, threads), daemon=True)
        self._thread.start()

    def send(self, line: str) -> None:
        self._requests.put(json.loads(line))

    def receive(self) -> str | None:
        try:
            return json.dumps(self._replies.get(timeout=0.05))
        except queue.Empty:
            return None

    def close(self) -> None:
        self._requests.put(None)
        self._thread.join(timeout=5)

    def _serve(self, cluster: Client | str, threads: int | None) -> None:
        try:
            with ExitStack() as stack:
                client = _connect(cluster, threads, stack) if isinstance(cluster, str) else cluster
                from ._dispatch import Dispatcher  # it imports Dask, whose absence `_connect` explains

                dispatcher = Dispatcher(client, self._replies.put, shares_our_disk=cluster == "local")
                stack.callback(dispatcher.close)
                while True:
                    try:
                        request = self._requests.get(timeout=dispatcher.pause())
                    except queue.Empty:
                        dispatcher.work()
                        continue
                    if request is None:
                        return
                    dispatcher.begin(request)
        except ClusterError as error:
            self._replies.put({"error": error.args[0], "help": error.args[1]})
        except Exception as error:
            help = "check the scheduler and its workers, then give the same command again"
            self._replies.put({"error": f"the cluster failed: {type(error).__name__}: {error}", "help": help})


def _connect(address: str, threads: int | None, stack: ExitStack) -> Client:
    try:
        import dask
        from distributed import Client, LocalCluster
    except ImportError:
        help = f'install it with: {sys.executable} -m pip install "dask[distributed]"'
        raise ClusterError(f"{sys.executable} has no Dask", help) from None
    target: str | LocalCluster = address
    if address == "local":
        target = stack.enter_context(
            LocalCluster(
                # The threads of one process share a network, and games release the GIL.
                n_workers=1,
                threads_per_worker=threads,
                # Dask could free none of a network's memory, and would only pause. We check it before we load one.
                memory_limit=None,
                host="127.0.0.1",
                dashboard_address="127.0.0.1:0",
                scheduler_kwargs={"dashboard": False},
            )
        )
    try:
        client: Client = stack.enter_context(Client(target, timeout=_FIRST_CONTACT_SECONDS, set_as_default=False))
    except (OSError, ValueError) as error:
        help = "start one with `dask scheduler`, and give its address as in tcp://host:8786"
        raise ClusterError(f"cannot reach a Dask scheduler at {address}: {error}", help) from None
    # Dask has one timeout for both, but a wrong address should fail sooner than a run that has lost its connection.
    client._timeout = dask.utils.parse_timedelta(dask.config.get("distributed.comm.timeouts.connect"))
    return client


def main() -> None:
    # The tuner reads standard output, so whatever Dask and its processes print goes to standard error.
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    link = Link(sys.argv[1], int(sys.argv[2]))

    def forward() -> None:
        while True:
            if reply := link.receive():
                print(reply, file=replies)

    threading.Thread(target=forward, daemon=True).start()
    with closing(link):
        for line in sys.stdin:
            link.send(line)


if __name__ == "__main__":
    main()
