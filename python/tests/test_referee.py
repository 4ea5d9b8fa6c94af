import csv
import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from conftest import by_name, write

NEW = """
from BaseAI import BaseAI
class IntelligentAgent(BaseAI):
    def getMove(self, grid):
        print("thinking é")
        return grid.getAvailableMoves()[0][0]
"""
OLD = """
import time
from BaseAI_3 import BaseAI
from Grid_3 import Grid
class PlayerAI(BaseAI):
    def getMove(self, grid):
        assert time.clock() > 0 and isinstance(grid, Grid) and grid.crossBound((4, 0))
        return grid.getAvailableMoves()[0]
"""
UNMARKED_NEW = """
class Mine:
    def getMove(self, grid):
        move, after = next(iter(grid.getAvailableMoves()))
        return move
"""
ZHAW = """
import game
def find_best_move(board):
    slides = [game.merge_up, game.merge_down, game.merge_left, game.merge_right]
    return [(slide(board) != board).any() for slide in slides].index(True)
"""
WITH_HELPER = """
from helper import pick
class IntelligentAgent:
    def getMove(self, grid):
        return pick(grid.getAvailableMoves())[0]
"""
TUNABLE = """
UP = 0
EMPTY = -1.5
class IntelligentAgent:
    def getMove(self, grid):
        value = lambda pair: EMPTY * len(pair[1].getAvailableCells()) + (pair[0] == UP)
        return max(grid.getAvailableMoves(), key=value)[0]
"""
# As sitecustomize.py, it has time pass only while the agent sleeps, a tick of the referee's watch at a time.
FAKE_CLOCK = """
import queue, threading, time
ticks = queue.Queue(maxsize=1)
def sleep(seconds):
    if threading.current_thread() is not threading.main_thread():
        return ticks.put(seconds)
    while seconds > 0:
        seconds -= ticks.get()
time.sleep = sleep
"""


def failing(statement):
    """An agent that runs this on line 7, at its 21st move."""
    return f"""import os, time
class IntelligentAgent:
    moves = 0
    def getMove(self, grid):
        self.moves += 1
        if self.moves > 20:
            {statement}
        return grid.getAvailableMoves()[0][0]
"""


def test_every_form_of_course_file_plays_the_same_games_without_its_skeleton(result):
    for name, source in {"new": NEW, "old": OLD, "unmarked": UNMARKED_NEW, "zhaw": ZHAW}.items():
        write(f"in/{name}/PlayerAI.py", source)
    players = by_name(result("compare agent:in/*/PlayerAI.py --games 2"))
    assert list(players) == ["new", "old", "unmarked", "zhaw"]
    assert len({player["mean_score"] for player in players.values()}) == 1
    assert all(p["forfeits"] == [] and p["mean_moves"] > 30 and p["mean_move_ms"] > 0 for p in players.values())


def test_each_foul_is_listed_and_spoils_nobody_else(command, result):
    fouls = {"raises": "1 / 0", "exits": "os._exit(3)", "none": "return None", "loops": "while True: pass"}
    fouls["blocked"] = "return 0  # passes, until the board is full"
    for name, statement in fouls.items():
        write(f"in/{name}.py", failing(statement))
    write("in/=good.py", NEW)
    write("in/syntax.py", NEW + "def (")
    write("in/imports.py", "import no_such_module" + NEW)
    write("in/Grid.py", "raise SystemExit('no agent')")
    league = result("compare agent:in/*.py --time 200ms --games 2 --grades grades.csv --out page.html")

    players = by_name(league)
    found = {name: [(f["cause"], f["line"], f["games"]) for f in p["forfeits"]] for name, p in players.items()}
    assert found == {
        "=good.py": [],
        "raises.py": [("crash", 7, 2)],
        "exits.py": [("crash", None, 2)],
        "none.py": [("illegal_move", None, 2)],
        "blocked.py": [("illegal_move", None, 2)],
        "loops.py": [("overrun", 7, 2)],
    }
    assert players["raises.py"]["mean_moves"] == 20
    assert 0 < players["raises.py"]["mean_score"] < players["=good.py"]["mean_score"]

    rows = {row["name"]: row for row in csv.DictReader(Path("grades.csv").read_text("utf-8-sig").splitlines())}
    assert (rows["'=good.py"]["place"], rows["loops.py"]["forfeits_overrun"]) == ("1", "2")
    assert "syntax.py:7" in rows["syntax.py"]["left_out"] and "no agent" in rows["Grid.py"]["left_out"]
    assert "imports.py:1: ModuleNotFoundError" in rows["imports.py"]["left_out"]
    assert "raises.py:7: ZeroDivisionError" in Path("page.html").read_text()
    assert "syntax.py:7" in command("compare", "agent:in/syntax.py", "greedy", status=2).stderr


def test_equal_agents_share_a_place_and_a_misspelt_method_is_named(command):
    for name, source in {"ann": NEW, "bob": NEW, "cy": "class PlayerAI:\n    def getmove(self, grid): pass"}.items():
        write(f"in/{name}.py", source)
    command("compare", "agent:in/*.py", "--games", "2", "--grades", "grades.csv")
    rows = list(csv.DictReader(Path("grades.csv").read_text("utf-8-sig").splitlines()))
    assert [row["place"] for row in rows] == ["1", "1", ""]
    assert "no class with `getMove`: line 2 has `getmove`" in rows[2]["left_out"]


def test_a_nap_is_free_and_endless_sleep_is_not(result, monkeypatch):
    write("clock/sitecustomize.py", FAKE_CLOCK)
    monkeypatch.setenv("PYTHONPATH", str(Path("clock").resolve()), prepend=os.pathsep)
    write("nap.py", failing("self.moves == 21 and time.sleep(2)"))
    write("sleep.py", failing("time.sleep(1000)"))
    assert result("play --player agent:nap.py --time 1s --seed 1")["forfeit"] is None
    game = result("play --player agent:sleep.py --time 1s --seed 1 --record game.jsonl")
    assert (game["forfeit"]["cause"], game["forfeit"]["line"], game["moves"]) == ("no_answer", 7, 20)
    lines = Path("game.jsonl").read_text().splitlines()
    assert len(lines) == 22 and json.loads(lines[-1])["forfeit"] == game["forfeit"]


def test_a_league_resumes_and_replays_only_an_edited_entry(command):
    def kept(games):
        said = command("compare", "agent:in/*.py", "--games", str(games)).stderr
        return re.findall(r"Going on with (\d+) games from runs/.league", said)

    write("in/a.py", NEW)
    write("in/b.py", WITH_HELPER)
    write("in/helper.py", "def pick(moves): return moves[-1]")
    assert [kept(2), kept(3)] == [[], ["4"]]
    write("in/helper.py", "def pick(moves): return moves[0]")
    assert kept(3) == ["3"]


def test_a_league_says_what_its_time_buys_and_ends_with_it(command):
    done = command("compare", "random", "greedy", "alphabeta-2", "--for", "1h", "--games", "20", "--json")
    assert "buys about 20 games each" in done.stderr
    assert [player["games"] for player in json.loads(done.stdout)["players"]] == [20] * 3
    endless = command("compare", "minimax:depth=19..20", "--for", "1ms", status=1)
    assert "had finished no game" in endless.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="the agent presses Ctrl-C with a signal")
def test_eval_says_how_far_an_unfinished_game_has_come(command, monkeypatch):
    monkeypatch.setenv("TUNE2048_CONFINE", "off")
    write("stops.py", failing("os.kill(os.getppid(), 2); time.sleep(1000)"))
    line = ("eval", "--player", "agent:stops.py", "--threads", "1")
    [game] = json.loads(command(*line, "--json", status=130).stdout)["unfinished"]
    assert game["moves"] == 20 and game["score"] > 0 and game["top_tile"] >= 4
    rows = [row.split() for row in command(*line, status=130).stdout.splitlines()]
    assert ["unfinished", "20", str(game["score"]), str(game["top_tile"])] in rows


def test_an_agent_is_tuned_and_its_run_plays_only_if_trusted(command, result):
    write("mine.py", TUNABLE)
    assert "agent:mine.py" in command("tune", "mine.py", status=2).stderr
    command("init", "agent:mine.py")
    write("mine.toml", Path("mine.toml").read_text() + "[search]\npopulation = 4\ngames = 2\n")
    tuned = result("tune mine.toml --for 1ms")["weights"]
    assert list(tuned) == ["heuristic.EMPTY"]
    another_user = {**os.environ, "TUNE2048_DATA": "another user"}
    assert "--run-python" in command("eval", "--weights", "runs/mine", status=2, env=another_user).stderr

    best = Path("runs/mine/best.toml").read_text()
    write("other.toml", best.replace(f"weights]\nEMPTY = {tuned['heuristic.EMPTY']:g}", "weights]\nEMPTY = 7.5 #"))
    write("out.py", command("export", "other.toml", "--python").stdout)
    assert Path("out.py").read_text() == TUNABLE.replace("-1.5", "7.5")
    players = ["--weights other.toml", "--player agent:out.py", "--player agent:mine.py"]
    inside, exported, original = (result(f"eval --games 2 {player}")["mean_score"] for player in players)
    assert inside == exported != original


def test_an_edit_of_an_agents_import_is_noticed_on_resume(command):
    write("beside.py", "")
    write("mine.py", "import beside\n" + TUNABLE)
    tune = ("tune", "agent:mine.py", "--for", "1ms")
    command(*tune)
    assert "no longer plays" not in command(*tune).stderr
    write("beside.py", "EDITED = True")
    assert "no longer plays" in command(*tune).stderr


def test_one_entry_neither_ends_a_league_nor_changes_anothers_player(result):
    write("in/plain.toml", "monotonicity = 10")
    write("in/named.toml", "[weights]\nmerges = 1\n[player]\nkind = 'expectimax'\ndepth = 1")
    write("in/broken.toml", "monotonicity = = 10")
    write("log.py", "import math\ndef evaluate(grid):\n    return math.log2(grid[0][0])\n")
    league = result("compare in/*.toml log.py --games 2")
    assert [entry["name"] for entry in league["left_out"]] == ["broken.toml", "log.py"]
    assert by_name(league)["plain.toml"]["player"] == "alphabeta:depth=3"
    pair = result("compare in/plain.toml in/named.toml --games 2")
    assert pair["players"][0]["player"] == "expectimax:depth=1"


def test_the_run_of_an_outside_program_is_a_side_if_it_is_ones_own(command, result, monkeypatch):
    write("bot/bot.py", "import json\nfor seed in json.loads(input())['seeds']: print(5000.5 + seed % 2)")
    player = f"[player]\nkind = 'command'\ncommand = ['{sys.executable}', '-S', 'bot.py']\n"
    write("bot/bot.toml", player + "[search]\npopulation = 2\n[parameters]\nx = { start = 1, min = 0, max = 2 }")
    command("tune", "bot/bot.toml", "--generations", "1", "--out", "ours")
    measured = result("eval --weights ours --games 3")
    assert measured["median_score"] in (5000.5, 5001.5) and measured["mean_moves"] is None
    assert result("compare random ours --games 16")["verdict"] == "stronger"

    shutil.copytree("ours", "runs/theirs")
    monkeypatch.setenv("TUNE2048_DATA", "another user")
    assert "--run-python" in command("eval", "--weights", "runs/theirs", status=2).stderr
    assert result("eval --weights runs/theirs --games 1 --run-python")["games"] == 1


def test_a_cluster_plays_agents_as_this_machine_does(result):
    write("a.py", failing("1 / 0"))
    write("b/b.py", WITH_HELPER)
    write("b/helper.py", "import random\npick = random.choice")
    line = "compare agent:a.py agent:b/b.py --games 2 --threads 1"
    there = result(f"{line} --cluster local")["players"]
    shutil.rmtree("runs")
    here = result(line)["players"]
    assert [(p["mean_score"], p["forfeits"]) for p in there] == [(p["mean_score"], p["forfeits"]) for p in here]
    assert there[0]["forfeits"][0]["line"] == 7


def test_the_files_that_an_agent_imports_travel_with_it():
    from tune2048 import _native

    helpers = {"helper.py": "pick = lambda moves: moves[0]"}
    python = {"source": WITH_HELPER, "file": "/not/here/b.py", "may_run": True, "helpers": helpers}
    agent = {"python": python, "numbers": {}, "time": {"secs": 1, "nanos": 0}}
    batch = {"sides": [{"agent": agent}], "games": [{"side": 0, "seed": 1}]}
    [outcome] = json.loads(_native.play(json.dumps(batch), lambda: False))
    assert outcome["moves"] > 30 and "forfeit" not in outcome
