"""What an agent's code can reach. Every file and listener here is the test's own."""

import os
import socket
import sys
from pathlib import Path

import pytest
from conftest import by_name, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines an agent")

FIRST_MOVE = (
    "class IntelligentAgent:\n    def getMove(self, grid):\n        {}\n        return grid.getAvailableMoves()[0][0]\n"
)


def failures(league):
    return {name: "".join(it["message"] for it in player["forfeits"]) for name, player in by_name(league).items()}


def test_an_agent_reaches_its_own_files_and_nobody_elses(command, result, folder, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    monkeypatch.setenv("GRADES_TOKEN", "private")
    write("marks.txt", "private")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        attempts = {
            "reads": f"open({str(folder / 'marks.txt')!r}).read()",
            "writes": f"open({str(folder / 'marks.txt')!r}, 'w')",
            "lists": f"os.listdir({str(folder / 'class')!r})",
            "climbs": "open('../honest/notes.txt')",
            "links": "open('link.txt')",
            "connects": f"socket.create_connection({listener.getsockname()})",
            "grows": "bytearray(3 << 30)",
            "signals": "os.kill(os.getppid(), 0)",
            "asks": "os.environ['GRADES_TOKEN']",
            "honest": "open('notes.txt', 'a').write('more'); tempfile.TemporaryFile()",
        }
        for name, attempt in attempts.items():
            write(f"class/{name}/PlayerAI.py", "import os, socket, tempfile\n" + FIRST_MOVE.format(attempt))
        write("class/honest/notes.txt", "mine")
        Path("class/links/link.txt").symlink_to(folder / "marks.txt")
        for side in ("agent:class", "agent:class/*/PlayerAI.py"):
            found = failures(result(f"compare {side} --games 2"))
            assert {name for name, message in found.items() if "Error" in message} == set(attempts) - {"honest"}, found
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert [Path(file).read_text() for file in ("marks.txt", "class/honest/notes.txt")] == ["private", "mine"]

    monkeypatch.setenv("TUNE2048_CONFINE", "off")
    free = command("play", "--player", "agent:class/reads/PlayerAI.py", "--quiet")
    assert "Game over" in free.stdout and "TUNE2048_CONFINE is off" in free.stderr


def test_in_one_folder_an_agent_gets_the_files_that_it_names_but_no_rivals(result):
    write("in/named.py", FIRST_MOVE.format("open(f'stage_{1}.json')"))
    write("in/stage_1.json", "1")
    write("in/copies.py", FIRST_MOVE.format("import named"))
    write("in/peeks.py", FIRST_MOVE.format("open('marks.csv')"))
    write("in/marks.csv", "private")
    found = failures(result("compare agent:in/*.py --games 2"))
    assert {name for name, message in found.items() if message} == {"copies.py", "peeks.py"}


POOL = """
import multiprocessing
from BaseAI import BaseAI
def value(pair):
    return len(pair[1].getAvailableCells())
class IntelligentAgent(BaseAI):
    def __init__(self):
        self.pool = multiprocessing.get_context({method!r}).Pool(1)
    def getMove(self, grid):
        moves = grid.getAvailableMoves()
        values = self.pool.map(value, moves)
        return moves[values.index(max(values))][0]
"""


def test_process_pools_play_whatever_the_file_is_called(result):
    for name, method in {"spawned": "spawn", "pool-1.2": "fork", "pool (2)": "forkserver"}.items():
        write(f"in/{name}.py", POOL.format(method=method))
    players = result("compare agent:in/*.py --games 2")["players"]
    assert len(players) == 3 and len({player["mean_score"] for player in players}) == 1
    assert all(player["forfeits"] == [] for player in players)


def test_the_manuals_one_line_plays_with_the_weights_that_the_user_names(command, result, monkeypatch):
    command("export", "network", "--out", "mine.toml")
    write("mine.toml", Path("mine.toml").read_text().replace("depth = 1", "").replace("expectimax", "greedy"))
    write("in/PlayerAI.py", "from tune2048.course import PlayerAI\n")
    monkeypatch.setenv("TUNE2048_WEIGHTS", "mine.toml")
    line = "eval --games 1 --stop-at 256"
    assert (
        result(f"{line} --player agent:in/PlayerAI.py")["mean_score"]
        == result(f"{line} --weights mine.toml")["mean_score"]
    )


def test_a_heuristic_that_does_not_compile_reads_only_its_own_files(command, result, folder):
    write("marks.txt", "private")
    attempts = {
        "own": "open('class/own/' + 'w.txt').read(); open(__file__); __import__('tempfile').TemporaryFile()",
        "reads": "open('marks.txt')",
        "writes": "open('new', 'w')",
    }
    for name, attempt in attempts.items():
        write(f"class/{name}/mine.py", f"def evaluate(grid):\n    {attempt}\n    return grid[0][0] + len('{name}')\n")
    write("class/own/w.txt", "1")
    league = result("compare class/*/mine.py random --player greedy --games 2")
    assert {it["name"] for it in league["left_out"] if "PermissionError" in it["reason"]} == {"reads", "writes"}
    assert "own" in by_name(league)
    assert "TUNE2048_CONFINE=off" in command("eval", "--weights", "class/writes/mine.py", status=2).stderr
    assert not (folder / "new").exists()
