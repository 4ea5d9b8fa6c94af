"""Networks from Python, and on a cluster."""

import json
import pickle
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pandas
import pytest
from distributed import Client
from test_cluster import cluster  # noqa: F401

import tune2048
from tune2048 import _cluster, course

BOARD = [[2, 4, 0, 0], [0, 16, 8, 0], [0, 0, 128, 2], [4, 32, 64, 256]]
MOVES = ["up", "down", "left", "right"]


@pytest.fixture
def run():
    experiment = {"search": {"method": "td"}, "network": {"tuples": "5x4", "moves": 20000}}
    return tune2048.tune(experiment, "run", generations=5, threads=1)


def test_every_form_of_a_learned_network_gives_the_values_of_hint(run, command):
    hint = json.loads(command("hint", str(BOARD), "--weights", "run", "--json").stdout)
    moves = [move for move in hint["moves"].values() if move]
    file = run["network"]["file"]
    for weights in [run, run["weights"], json.loads(json.dumps(run)), "run", file, {"network": Path(file)}]:
        player = pickle.loads(pickle.dumps(tune2048.Player(weights)))
        values = player.evaluate_boards([move["after"] for move in moves])
        assert list(values) == [move["value"] - move["points"] for move in moves]
        assert MOVES[player.best_move(BOARD)] == hint["move"]
    assert tune2048.compare(player, "run", games=4)["identical"]
    with pytest.raises(ValueError, match="names no tables"):
        tune2048.Player(dict(run["weights"]))
    assert list(pandas.DataFrame(tune2048.read_log(run))["generation"]) == [1, 2, 3, 4, 5]


def test_a_search_tuned_on_a_network_remembers_it(run):
    experiment = {
        "player": {"kind": "expectimax", "depth": 2},
        "search": {"population": 4, "games": 2},
        "network": run["network"],
        "parameters": {"death": {"start": 10, "min": 0, "max": 1000}},
    }
    tuned = tune2048.tune(experiment, "tuned", generations=1, threads=1)
    assert tune2048.Player(tuned["weights"]).evaluate_boards([BOARD]) == tune2048.Player(run).evaluate_boards([BOARD])


def test_a_pickle_without_its_tables_names_the_file(run):
    Path("player.pickle").write_bytes(pickle.dumps(tune2048.Player(run)))
    shutil.rmtree("run")
    code = "import pickle; pickle.load(open('player.pickle', 'rb'))"
    assert ".ntuple" in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr


def test_the_course_adapters_play_a_network(monkeypatch):
    monkeypatch.setenv("TUNE2048_WEIGHTS", "network")
    assert course.find_best_move_rule_based(BOARD) == tune2048.Player("network").best_move(BOARD)
    assert course.find_best_move(BOARD) == tune2048.Player("network", nodes=200_000).best_move(BOARD)
    only_down = [[2, 4, 8, 16], [0] * 4, [0] * 4, [0] * 4]
    assert course.PlayerAI().getMove(SimpleNamespace(map=only_down)) == 1


def test_the_tables_reach_each_worker_once_even_a_late_one(run, cluster, monkeypatch):  # noqa: F811
    expected = tune2048.evaluate("run", games=12)["scores"]
    player = tune2048.Player("run")

    def table_files(dask_worker):
        return {file.name: file.stat().st_mtime_ns for file in Path(dask_worker.local_directory).glob("*.ntuple")}

    first = cluster.worker()
    # One link serves all the batches of a command. Here it is kept open, so that workers can change between them.
    with Client(cluster.address) as client, closing(_cluster.Link(client, None)) as link:
        kept = SimpleNamespace(send=link.send, receive=link.receive, close=lambda: None)
        monkeypatch.setattr(_cluster, "Link", lambda *_: kept)
        assert tune2048.evaluate(player, games=12, cluster=client)["scores"] == expected
        ((address, files),) = client.run(table_files).items()
        assert len(files) == 1

        # With the file gone, nothing could send it again, and no worker could read it from our disk.
        shutil.rmtree("run")
        assert tune2048.evaluate(player, games=12, cluster=client)["scores"] == expected
        assert client.run(table_files) == {address: files}
        first.kill()
        cluster.worker()
        assert tune2048.evaluate(player, games=12, cluster=client)["scores"] == expected

        link.close()
        assert list(client.run(table_files).values()) == [{}]
