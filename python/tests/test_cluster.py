"""A real scheduler and real workers, on loopback."""

import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from distributed import Client

import tune2048


class Cluster:
    def __init__(self):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        self.address, self.processes = f"tcp://127.0.0.1:{port}", []
        self.scheduler = self.dask("scheduler", "--port", str(port))

    def start(self, *arguments, **options):
        self.processes.append(subprocess.Popen([sys.executable, "-m", *arguments], **options))
        return self.processes[-1]

    def dask(self, *arguments):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        return self.start("dask", *arguments, *local, stderr=subprocess.DEVNULL)

    def worker(self, *arguments):
        return self.dask("worker", self.address, "--nthreads", "1", "--no-nanny", *arguments)

    def tune(self, generations):
        arguments = ["tune", "tiny.toml", "--generations", str(generations), "--cluster", self.address]
        return self.start("tune2048", *arguments, stderr=subprocess.PIPE, text=True)


@pytest.fixture
def cluster():
    cluster = Cluster()
    yield cluster
    for process in cluster.processes:
        process.kill()
        process.wait()


def wait_for_log(text):
    deadline, log = time.monotonic() + 120, Path("runs/tiny/log.jsonl")
    while not (log.exists() and text in log.read_text()):
        assert time.monotonic() < deadline, f"the log never held {text}"
        time.sleep(0.02)


def assert_equals_a_local_run(generations):
    tune2048.tune("tiny.toml", "local", generations=generations)
    assert Path("runs/tiny/best.toml").read_text() == Path("local/best.toml").read_text()
    remote, local = ([(row["games"], row["mean"]) for row in tune2048.read_log(run)] for run in ("runs/tiny", "local"))
    assert remote == local


def test_a_run_waits_for_workers_outlives_one_and_equals_the_local_run(cluster):
    tune2048.tune("tiny.toml", generations=5)
    tuner = cluster.tune(250)
    wait_for_log("no workers: waiting")
    doomed, _ = cluster.worker(), cluster.worker()
    with Client(cluster.address) as client:
        client.wait_for_workers(2)
    wait_for_log('"generation":60,')
    doomed.kill()
    assert tuner.poll() is None
    assert tuner.wait() == 0
    assert_equals_a_local_run(250)


def test_a_dead_scheduler_stops_the_run_and_it_resumes_at_home(cluster):
    cluster.worker()
    tuner = cluster.tune(100_000)
    wait_for_log('"generation":10,')
    cluster.scheduler.kill()
    assert "scheduler" in tuner.communicate()[1] and tuner.returncode == 1
    generations = len(tune2048.read_log("runs/tiny")) + 2
    tune2048.tune("tiny.toml", generations=generations)
    assert_equals_a_local_run(generations)


def test_a_worker_with_another_engine_is_refused_by_name(cluster, caplog):
    Path("older.py").write_text("from tune2048 import _native\n_native.engine = lambda: '0ld0ld00'")
    cluster.worker("--name", "lab-7", "--preload", "older.py")
    player = tune2048.Player(depth=2)
    with Client(cluster.address) as client:
        client.wait_for_workers(1)
        with pytest.raises(OSError, match=r"lab-7 .* 0ld0ld00"):
            tune2048.evaluate(player, games=50, cluster=client)
        cluster.worker()
        client.wait_for_workers(2)
        caplog.clear()
        remote = tune2048.evaluate(player, games=200, cluster=client)
    assert "lab-7" in caplog.text and remote["mean_score"] == tune2048.evaluate(player, games=200)["mean_score"]


def test_drills_and_a_ladder_give_the_local_run(command):
    quick = Path(__file__).parents[2] / "experiments" / "quick.toml"
    ladder = "[search]\nladder = [{ depth = 1, generations = 3 }]"
    Path("tiny.toml").write_text(quick.read_text().replace("[search]", ladder))
    command("tune", "tiny.toml", "--generations", "15", "--cluster", "local")
    rows = tune2048.read_log("runs/tiny")
    assert rows[0]["rung"] == "depth=1" and 0 < rows[-1]["drills_survived"] < 1
    assert_equals_a_local_run(15)


def test_a_local_cluster_compares_as_threads_do(command):
    arguments = ["compare", "greedy", "alphabeta:depth=2", "--games", "100", "--json"]
    here, there = (json.loads(command(*arguments, *more).stdout) for more in ([], ["--cluster", "local"]))
    assert there["pairs"] == here["pairs"]


def test_missing_dask_gets_the_install_command(command):
    Path("hidden").mkdir()
    Path("hidden/distributed.py").write_text("raise ImportError")
    for variables in ({"PYTHONPATH": "hidden"}, {"TUNE2048_PYTHON": "no-such-python"}):
        failed = command("eval", "--cluster", "local", status=1, env=os.environ | variables)
        assert "pip install 'tune2048[cluster]'" in failed.stderr
