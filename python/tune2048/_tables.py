"""Sends a network's table file to each worker once. Tasks only name it, and workers need share no disk with us."""

import contextlib
import uuid
from pathlib import Path
from typing import Any

from distributed import Client, WorkerPlugin

from ._messages import ClusterError, Message

# These tables are part of the package, so every worker has them.
_SHIPPED = "network"


def _make_plugin(name: str, tables: bytes) -> WorkerPlugin:
    """The scheduler gives a plugin to each worker, also to one that joins later, before any task.

    A local class travels whole, so a worker without this package takes it too, and is then refused by name.
    """

    class Tables(WorkerPlugin):
        idempotent = True

        def __init__(self, tables: bytes) -> None:
            self.tables = tables

        def setup(self, worker: Any) -> None:
            Path(worker.local_directory, name).write_bytes(self.tables)
            self.tables = b""

        def teardown(self, worker: Any) -> None:
            Path(worker.local_directory, name).unlink(missing_ok=True)

    return Tables(tables)


class TableSender:
    def __init__(self, client: Client, shares_our_disk: bool) -> None:
        self._client = client
        self._shares_our_disk = shares_our_disk
        # Two commands may share a cluster, and each takes only its own files back.
        self._prefix = f"tune2048-{uuid.uuid4().hex[:8]}"
        self._sent: set[str] = set()

    def for_workers(self, side: Message) -> Message:
        """The side, with the name that its table file has in a worker's own folder. Sends the file if it is new."""
        network = side.get("built_in", {}).get("network")
        if network is None or network["file"] == _SHIPPED or self._shares_our_disk:
            return side
        name = f"{self._prefix}-{network['checksum']:08x}.ntuple"
        if name not in self._sent:
            try:
                tables = Path(network["file"]).read_bytes()
            except OSError as error:
                help = "a run deletes old tables: give the command again, or `export` the network first"
                raise ClusterError(f"cannot read {network['file']}: {error.strerror}", help) from None
            self._client.register_plugin(_make_plugin(name, tables), name=name)
            self._sent.add(name)
        return {"built_in": side["built_in"] | {"network": network | {"file": name}}}

    def forget(self) -> None:
        """After a lost connection the scheduler may be a new one. If it is the old, its workers get nothing twice."""
        self._sent.clear()

    def close(self) -> None:
        for name in self._sent:
            if self._client.status == "running":
                with contextlib.suppress(OSError, ValueError):
                    self._client.unregister_worker_plugin(name)
