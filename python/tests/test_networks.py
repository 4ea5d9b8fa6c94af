"""Networks from Python, and on a cluster."""

import json
import pickle
import runpy
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas
import pytest
from distributed import Client
from test_cluster import cluster  # noqa: F401
from test_hand_in import assert_plays_as_the_engine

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


def some_boards(count):
    """Of all sorts, crowded ones and those with the largest tiles among them."""
    random = np.random.default_rng(1)
    tops = random.integers(4, 18, size=(count, 1, 1))
    ranks = random.integers(0, tops, size=(count, 4, 4))
    return np.where(ranks > 0, 2**ranks, 0)


def test_plain_python_gives_the_engines_values(command):
    for_stages = {"tuples": "014 0123 159", "stages": [2048], "optimism": 1000, "moves": 400_000}
    tune2048.tune({"search": {"method": "td"}, "network": for_stages}, "staged", generations=10, threads=1)
    assert "in 2 stages" in command("check", "staged").stdout
    boards = some_boards(500)
    for weights in ["network", "staged"]:
        command("export", weights, "--python", "--out", "evaluate.py")
        evaluate = runpy.run_path("evaluate.py")["evaluate"]
        assert [evaluate(board) for board in boards] == list(tune2048.Player(weights).evaluate_boards(boards))


@pytest.mark.parametrize("flags", ["--depth 1", "--depth 2", "--player alphabeta --depth 2"])
def test_a_hand_in_with_a_network_plays_as_the_engine(command, flags):
    boards = [board.tolist() for board in some_boards(80) if (board == 0).any()]
    assert_plays_as_the_engine(command, boards, "network", *flags.split())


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
