"""A real scheduler and real workers, on loopback."""

import contextlib
import json
import os
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from distributed import Client

import tune2048
from tune2048._dispatch import Dispatcher
from tune2048._task_size import TaskSizer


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

    def tune(self, generations, address=None):
        arguments = ["tune", "tiny.toml", "--generations", str(generations), "--cluster", address or self.address]
        return self.start("tune2048", *arguments, stderr=subprocess.PIPE, text=True)


class Cable:
    """Carries connections to an address on loopback, and can be pulled."""

    def __init__(self, address):
        self.target = ("127.0.0.1", int(address.rpartition(":")[2]))
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"tcp://127.0.0.1:{self.listener.getsockname()[1]}"
        self.sockets = []
        self.is_pulled = False
        threading.Thread(target=self.serve, daemon=True).start()

    def serve(self):
        while True:
            near, _ = self.listener.accept()
            far = socket.socket()
            if self.is_pulled or far.connect_ex(self.target):
                near.close()
                continue
            self.sockets += [near, far]
            for ends in ((near, far), (far, near)):
                threading.Thread(target=self.carry, args=ends, daemon=True).start()

    def carry(self, source, sink):
        with contextlib.suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(65536):
                sink.sendall(data)

    def pull(self):
        self.is_pulled = True
        for end in self.sockets:
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)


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
    tuner = cluster.tune(100)
    wait_for_log("no workers: waiting")
    doomed, _ = cluster.worker(), cluster.worker()
    with Client(cluster.address) as client:
        client.wait_for_workers(2)
    wait_for_log('"generation":20,')
    doomed.kill()
    assert tuner.poll() is None
    assert tuner.wait() == 0
    assert_equals_a_local_run(100)


def test_a_run_outlives_dropped_connections_and_equals_the_local_run(cluster):
    # Far more tasks are under way than may die in a batch.
    cluster.worker("--nthreads", "16")
    with Client(cluster.address) as client:
        client.wait_for_workers(1)
    cable = Cable(cluster.address)
    tuner = cluster.tune(40, cable.address)
    wait_for_log('"generation":3,')
    cable.pull()
    wait_for_log("is lost: trying again for 30 s")
    cable.is_pulled = False
    wait_for_log("is back")
    for generation in (15, 20, 25):
        wait_for_log(f'"generation":{generation},')
        cable.pull()
        cable.is_pulled = False
    assert tuner.wait(timeout=120) == 0, tuner.stderr.read()
    assert_equals_a_local_run(40)


def test_a_cancelled_task_stops_in_the_middle_of_its_game(cluster):
    cluster.worker()
    with Client(cluster.address) as client:

        def wait_until_playing(is_playing):
            deadline = time.monotonic() + 60
            while any(client.run(lambda dask_worker: len(dask_worker.active_threads)).values()) != is_playing:
                assert time.monotonic() < deadline
                time.sleep(0.05)

        # One such game takes hours.
        measuring = cluster.start("tune2048", "eval", "--time", "10s", "--cluster", cluster.address)
        wait_until_playing(True)
        measuring.terminate()
        wait_until_playing(False)


def test_a_task_size_holds_for_new_weights_and_for_nothing_else():
    def batch(depth=1, merges=1, drill=None, stop_at=None):
        player = {"kind": "alphabeta", "budget": {"depth": depth}, "weights": {"merges": merges}}
        player["heuristic"] = {"functions": ["humps"], "weights": {"humps": merges}}
        return {"sides": [{"built_in": player}], "games": [{"drill": drill}], "stop_at": stop_at}

    def size_after_quick_games(next_batch):
        sizer = TaskSizer()
        sizer.begin(batch())
        sizer.record(games=128, seconds=0.125)
        sizer.begin(next_batch)
        return sizer.size(waiting=100_000, threads=2)

    assert size_after_quick_games(batch(merges=2)) == 2048
    for other in (batch(depth=4), batch(drill={"moves": 50}), batch(stop_at=11)):
        assert size_after_quick_games(other) == 1


def test_task_sizes_do_not_trust_the_games_own_clock(cluster):
    Path("coarse.py").write_text("""
import json
from tune2048 import _native
def coarse(batch, is_cancelled, play=_native.play):
    outcomes = json.loads(play(batch, is_cancelled))
    print(len(outcomes), file=open("sizes", "a"), flush=True)
    return json.dumps([outcome | {"cpu_seconds": 0} for outcome in outcomes])
def dask_setup(worker):
    _native.play = coarse
""")
    cluster.worker("--preload", "coarse.py")
    tune2048.evaluate(tune2048.Player(depth=3), games=60, cluster=cluster.address)
    sizes = [int(size) for size in Path("sizes").read_text().split()]
    # Games that seemed to take no time would all go into one task.
    assert sum(sizes) == 60 and max(sizes) < 50


def test_only_a_large_cluster_raises_a_new_runs_effort_and_that_run_repeats_at_home(cluster):
    # Its time limit keeps the generations short.
    experiment = "[player]\nkind = 'greedy'\n[stop]\nafter = '2s'\n[parameters]\nmerges = { min = 0, max = 50 }\n"
    Path("open.toml").write_text(experiment)
    with Client(cluster.address) as client:
        for workers, (threads, out) in enumerate([(32, "small"), (1, "large")], start=1):
            cluster.worker("--nthreads", str(threads))
            client.wait_for_workers(workers)
            tune2048.tune("open.toml", out, cluster=client)
            assert ("first_effort" in Path(out, "experiment.toml").read_text()) == (out == "large")

    # The same command goes on at home, and the run's own experiment repeats it.
    generations = len(tune2048.read_log("large")) + 1
    tune2048.tune("open.toml", "large", generations=generations)
    tune2048.tune("large/experiment.toml", "again", generations=generations)
    large, again = ([(row["population"], row["mean"]) for row in tune2048.read_log(run)] for run in ("large", "again"))
    assert large == again and large[0][0] > 16


def test_the_model_of_a_cluster_is_kept_busy():
    bench = Path(__file__).parents[2] / "benches/cluster.py"
    table = subprocess.check_output([sys.executable, bench, "--cores", "256", "--generations", "2"], text=True)
    cells = [cell.strip() for cell in table.splitlines()[-1].split("|")]
    assert int(cells[3].rstrip("%")) < 50 and int(cells[6].rstrip("%")) >= 75, table


def test_a_dead_scheduler_stops_the_run_and_it_resumes_at_home(cluster, monkeypatch):
    cluster.worker()
    monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT", "2s")
    tuner = cluster.tune(100_000)
    wait_for_log('"generation":10,')
    cluster.scheduler.kill()
    assert "scheduler" in tuner.communicate()[1] and tuner.returncode == 1
    generations = len(tune2048.read_log("runs/tiny")) + 2
    tune2048.tune("tiny.toml", generations=generations)
    assert_equals_a_local_run(generations)


def test_a_paused_worker_is_named_and_its_games_go_to_another(cluster):
    Path("hog.py").write_text("""
from tune2048 import _native
held = []
def hoarding(batch, is_cancelled, play=_native.play):
    if not held:
        held.append(b"x" * 400_000_000)
        while not is_paused():
            pass
    return play(batch, is_cancelled)
def dask_setup(worker):
    global is_paused
    is_paused = lambda: worker.status.name == "paused"
    _native.play = hoarding
""")
    cluster.worker("--name", "lab-7", "--memory-limit", "500MB", "--preload", "hog.py")
    tuner = cluster.tune(5)
    wait_for_log("every worker is paused")
    cluster.worker()
    said = tuner.communicate(timeout=120)[1]
    assert tuner.returncode == 0 and "paused worker lab-7" in said and "--memory-limit" in said
    assert_equals_a_local_run(5)


def test_a_local_cluster_is_one_process_that_reads_a_network_where_it_lies(monkeypatch):
    tune2048.tune({"search": {"method": "td"}, "network": {"tuples": "5x4", "moves": 20000}}, "run", generations=5)
    player, seen = tune2048.Player("run"), []

    def look_and_close(dispatcher, close=Dispatcher.close):
        def describe(dask_worker):
            return dask_worker.state.nthreads, list(Path(dask_worker.local_directory).glob("*.ntuple"))

        seen.extend(dispatcher._client.run(describe).values())
        close(dispatcher)

    monkeypatch.setattr(Dispatcher, "close", look_and_close)
    scores = tune2048.evaluate(player, games=12, threads=3, cluster="local")["scores"]
    assert scores == tune2048.evaluate(player, games=12)["scores"]
    assert seen == [(3, [])]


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


def test_discovery_gives_the_local_run(command):
    Path("tiny.toml").write_text(
        "[player]\nkind = 'greedy'\n[search]\ndiscover = true\npopulation = 8\ngames = 12\nstep = 0.05\n"
        "[parameters]\nsmoothness = 1\nempty_cells = { start = 1, min = 0, max = 4 }\n"
    )
    command("tune", "tiny.toml", "--generations", "11", "--cluster", "local")
    assert "import math" in Path("runs/tiny/best.toml").read_text()
    assert_equals_a_local_run(11)


def test_a_local_cluster_compares_as_threads_do(command):
    arguments = ["compare", "greedy", "alphabeta:depth=2", "--games", "100", "--json"]
    here, there = (json.loads(command(*arguments, *more).stdout) for more in ([], ["--cluster", "local"]))
    assert there["pairs"] == here["pairs"]


def test_missing_dask_gets_the_install_command(command):
    Path("hidden").mkdir()
    Path("hidden/distributed.py").write_text("raise ImportError")
    hidden = os.pathsep.join(["hidden", *sys.path])
    for variables, advice in (
        ({"PYTHONPATH": hidden}, f'{sys.executable} -m pip install "dask[distributed]"'),
        ({"TUNE2048_PYTHON": "no-such-python"}, 'in a clone of tune2048: pip install ".[cluster]"'),
    ):
        assert advice in command("eval", "--cluster", "local", status=1, env=os.environ | variables).stderr


def test_a_worker_builds_the_tuners_endgame_tables_and_plays_the_same_games(cluster, command, monkeypatch, tmp_path):
    command("endgames", "--memory", "100MB")
    flags = ["--weights", "master", "--depth", "2", "--games", "6", "--json"]
    local = json.loads(command("eval", *flags).stdout)
    own = os.environ["TUNE2048_TABLES"]
    monkeypatch.setenv("TUNE2048_TABLES", str(tmp_path / "the worker's"))
    cluster.worker("--nthreads", "2")
    monkeypatch.setenv("TUNE2048_TABLES", own)
    remote = json.loads(command("eval", *flags, "--cluster", cluster.address).stdout)
    assert remote["mean_score"] == local["mean_score"]
    assert len(list((tmp_path / "the worker's").glob("*.endgame"))) == 1
