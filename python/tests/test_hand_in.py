"""The files of `export --agent`, against the engine."""

import builtins
import itertools
import json
import re
import runpy
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from test_export import every_key

DEAD = [[2, 4, 2, 4], [4, 2, 4, 2]] * 2
MOVES = ["up", "down", "left", "right"]

LISTS = """
from __future__ import annotations
EMPTY = 40.0
def evaluate(grid):
    return EMPTY * sum(row.count(0) for row in grid) + sum(grid[r][c] * (9 - 2 * r - c) for r, c in CELLS)
def corner(grid):
    return grid[0][0]
CELLS = [(r, c) for r in range(4) for c in range(4)]
"""
NUMPY = """
import numpy as np
SNAKE = np.array([[15, 14, 13, 12], [8, 9, 10, 11], [7, 6, 5, 4], [0, 1, 2, 3]])
def evaluate(board):
    return np.sum(board * SNAKE) + 50 * np.sum(board == 0)
"""
OLD_GRID = """
def evaluate(grid):
    value = 30 * len(grid.getAvailableCells()) + 7 * sum(grid.getAvailableMoves())
    for r in range(4):
        for c in range(5):
            if not grid.crossBound((r, c)):
                value += grid.getCellValue((r, c)) * (9 - 2 * r - c)
    return value
"""
MIX = """
monotonicity = 100
merges = 50
max_in_corner = 20
path_weight = 0.3
death = 5000
[heuristic]
file = "lists.py"
[heuristic.weights]
evaluate = 0.01
corner = 0.02
EMPTY = 55
"""


@pytest.fixture
def boards(command):
    """From whole games: a spread of each, and its last moves, where the rules for danger apply."""
    found = []
    for seed in "234":
        command("play", "--weights", "greedy", "--seed", seed, "--quiet", "--record", "game.jsonl")
        lines = map(json.loads, Path("game.jsonl").read_text().splitlines())
        game = [line["board"] for line in lines if line.get("move")]
        found += game[:: len(game) // 12] + game[-12:]
    return found


def untimed(text):
    """The file with no limit of time, so that a slow machine changes no move."""
    text, count = re.subn(r"SECONDS = 0\.15 ", "SECONDS = inf ", text)
    assert count == 1
    Path("agent.py").write_text(text)
    return runpy.run_path("agent.py")


def assert_plays_as_the_engine(command, boards, weights, *flags):
    choose = untimed(command("export", weights, "--agent", "zhaw", "--run-python", *flags).stdout)["find_best_move"]
    lines = command("hint", "--each", "--json", "--weights", weights, *flags, input="\n".join(map(str, boards)))
    hints = [json.loads(line) for line in lines.stdout.splitlines()]
    for board, hint in zip(boards, hints, strict=True):
        played, engines = hint["moves"][MOVES[choose(board)]], hint["moves"][hint["move"]]
        if played != engines:
            assert engines["survival"] is None, board
            assert played["value"] == pytest.approx(engines["value"], rel=1e-9, abs=1e-6), board
    return hints


@pytest.mark.parametrize(
    "player",
    [
        "alphabeta-2",
        "alphabeta-3",
        "alphabeta-4",
        "discovered --player alphabeta:after_spawn=on,depth=1",
        "untuned --player minimax --depth 3",
        "expectimax-2",
        "expectimax-3 --player expectimax:cutoff=0.02",
        "fast --depth 3",
        "greedy",
        "greedy --player greedy:after_spawn=on",
        "alphabeta-2 --player alphabeta:after_spawn=on",
    ],
)
def test_at_a_fixed_depth_it_plays_the_engines_moves(command, boards, player):
    assert_plays_as_the_engine(command, boards, *player.split())


def test_it_follows_the_engine_where_the_adversary_is_not_believed(command, boards):
    hints = assert_plays_as_the_engine(command, boards, "discovered-4", "--depth", "4")
    doomed = [hint for hint in hints if hint["moves"][hint["move"]]["survival"] is not None]
    assert len(doomed) >= 5
    assert 5 <= sum(hint["averaged"] for hint in hints) < len(hints) - len(doomed) - 5


def test_it_has_every_key_of_a_weights_file(command, boards):
    assert_plays_as_the_engine(command, boards, every_key(command), "--depth", "3")


@pytest.mark.parametrize("weights", ["lists.py", "array.py", "grid.py", "mix.toml"])
def test_a_users_heuristic_gets_the_grid_that_it_expects(command, boards, weights):
    for name, text in {"lists.py": LISTS, "array.py": NUMPY, "grid.py": OLD_GRID, "mix.toml": MIX}.items():
        Path(name).write_text(text)
    assert_plays_as_the_engine(command, boards, weights, "--depth", "2")


@pytest.mark.parametrize("heuristic", [LISTS, OLD_GRID], ids=["lists", "grid"])
def test_the_users_names_and_the_searchs_do_not_clash(command, boards, heuristic):
    def export(source):
        Path("mine.py").write_text(source)
        Path("mix.toml").write_text("merges = 500\n[heuristic]\nfile = 'mine.py'\n[heuristic.weights]\nevaluate = 1")
        player = "alphabeta:after_spawn=on,depth=2"
        return command("export", "mix.toml", "--agent", "columbia", "--run-python", "--player", player)

    def moves(text):
        agent = untimed(text)["PlayerAI"]()
        return [agent.getMove(SimpleNamespace(map=board)) for board in boards[-14:]]

    plain = export(heuristic).stdout
    own_names = set(re.findall(r"\w+", heuristic)) | {"True", "False", "None"}
    defined = re.findall(r"^ {0,4}(?:def |class )?([A-Za-z_]\w*)(?: =|\(|:)", plain, re.MULTILINE)
    names = {*defined, *dir(builtins), "inf", "log2", "process_time"} - own_names - {"else", "try"}
    assert {"slide", "max", "PlayerAI", "make_search", "choose_move", "DEPTH"} <= names
    taken = "".join(f"{name} = 'mine'\n" for name in sorted(names) if not name.startswith("__"))
    checking = heuristic.replace("evaluate(grid):", "evaluate(grid):\n    assert PlayerAI == slide == DEPTH == 'mine'")
    clashing = export(checking + taken)
    assert "Your `PlayerAI` is now `PlayerAI_of_mine`" in clashing.stderr
    assert moves(clashing.stdout) == moves(plain)


def test_the_entry_points_take_the_skeletons_boards_with_nothing_installed(command):
    command("export", "alphabeta-2", "--agent", "columbia", "--out", "PlayerAI.py")
    only_right = [[2, 4, 2, 0], [4, 2, 4, 0]] * 2
    script = f"""
import runpy, types
for name in "PlayerAI", "IntelligentAgent":
    agent = runpy.run_path("PlayerAI.py")[name]()
    print([agent.getMove(types.SimpleNamespace(map=board)) for board in ({only_right}, {DEAD})])
"""
    assert subprocess.check_output([sys.executable, "-I", "-S", "-c", script], text=True) == "[3, None]\n" * 2
    choose = untimed(command("export", "expectimax-2", "--agent", "zhaw").stdout)["find_best_move"]
    assert [choose(np.array(board, dtype=float)) for board in (only_right, DEAD)] == [3, -1]


@pytest.mark.parametrize("weights", ["alphabeta-4", "discovered-4", "strongest", "lists.py"])
@pytest.mark.parametrize("tick", [0.01, 1])
def test_the_search_ends_once_the_clock_says_so(command, monkeypatch, boards, weights, tick):
    Path("lists.py").write_text(LISTS)
    command("export", weights, "--agent", "zhaw", "--depth", "20", "--out", "agent.py")
    readings = itertools.count()
    monkeypatch.setattr("time.process_time", lambda: next(readings) * tick)
    choose = runpy.run_path("agent.py")["find_best_move"]
    for board in boards[2:5]:
        before = next(readings)
        move = choose(board)
        assert next(readings) - before <= 0.15 / tick + 4
        assert json.loads(command("hint", str(board), "--depth", "1", "--json").stdout)["moves"][MOVES[move]]


def test_a_heuristic_that_gives_up_still_gets_a_legal_move(command):
    Path("mine.py").write_text("def evaluate(grid):\n    return 1 if grid[0][0] == 64 else float('-inf')")
    choose = untimed(command("export", "mine.py", "--agent", "zhaw").stdout)["find_best_move"]
    assert choose([[2, 0, 0, 0], [0] * 4, [0] * 4, [0] * 4]) in (1, 3)
