"""A live function as the heuristic."""

import functools
import importlib
import math
import shutil
from math import log2, pi
from pathlib import Path

import nbclient
import nbformat
import numpy as np
import pytest

from tune2048 import Player, compare, evaluate, tune

EMPTY = 40.0
CORNER = 0.5
MATRIX = np.arange(16, dtype=np.int32).reshape(4, 4)
BOARDS = (1 << np.random.default_rng(1).integers(0, 12, (20, 4, 4))) & ~1


def empties(grid):
    return sum(row.count(0) for row in grid)


def corner(grid):
    return sum(grid[r][c] * (6 - r - c) for r in range(4) for c in range(4))


def mine(grid: "list[list[int]]") -> float:
    return EMPTY * empties(grid) + CORNER * corner(grid)


def scaled(term, weight):
    return lambda grid: weight * term(grid)


def total(first, second):
    def both(grid):
        return first(grid) + second(grid)

    return both


@functools.cache
def rank(tile):
    return 0 if tile < 2 else 1 + rank(tile // 2)


TERMS = [(2.0, empties), (0.25, corner)]
PAIR = (lambda grid: grid[0][0], lambda grid: 3 * grid[3][3])
FUNCTIONS = {
    "helpers": mine,
    "closures whose names clash": total(scaled(empties, 3.0), scaled(corner, 0.125)),
    "imports": lambda grid: log2(2 + grid[0][0]) * pi + math.sqrt(grid[1][1]),
    "an array": lambda grid: np.sum(MATRIX * np.array(grid)),
    "functions in a list": lambda grid: sum(weight * term(grid) for weight, term in TERMS),
    "second lambda of a line": PAIR[1],
    "defaults": next(lambda grid, weight=weight, *, k=2: weight * grid[0][1] + k for weight in [7.0]),
    "cached and recursive": lambda grid: rank(grid[0][0]),
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_keeps_its_values(name, caplog):
    function = FUNCTIONS[name]
    assert list(Player(function).evaluate_boards(BOARDS)) == pytest.approx([function(b) for b in BOARDS.tolist()])
    assert name == "cached and recursive" or "times as long" not in caplog.text


def test_a_function_is_tuned_into_a_whole_weights_file(command):
    run = tune(mine, generations=2, player="greedy")
    assert set(run["weights"]) == {"heuristic.EMPTY", "heuristic.CORNER"}
    shutil.copy(run["best"], "copy.toml")
    assert "def empties" in command("export", "copy.toml", "--python").stdout
    plain = dict(run["weights"])
    forms = ["copy.toml", run, run["weights"], Player(run["weights"]), Player(plain, "greedy", heuristic=mine)]
    assert len({tuple(evaluate(form, 4)["scores"]) for form in forms}) == 1
    changed = Player(run["weights"] | {"heuristic.EMPTY": 2, "heuristic.CORNER": 0})
    assert list(changed.evaluate_boards(BOARDS)) == [2 * empties(board) for board in BOARDS.tolist()]


def test_a_closures_number_is_tuned_in_the_range_that_a_dict_gives():
    heuristic = {"source": scaled(corner, 2.0), "parameters": {"weight": {"start": 3, "min": 1, "max": 4}}}
    experiment = {"player": {"kind": "greedy"}, "heuristic": heuristic, "parameters": {"merges": 5}}
    weights = tune(experiment, generations=1)["weights"]
    assert set(weights) == {"heuristic.weight", "merges"} and 1 <= weights["heuristic.weight"] <= 4


def test_two_closures_with_one_value_are_two_parameters():
    run = tune(total(scaled(empties, 1.0), scaled(corner, 1.0)), generations=1, player="greedy")
    assert set(run["weights"]) == {"heuristic.weight", "heuristic.weight_2"}


def test_functions_are_compared_by_name():
    result = compare(lambda grid: -empties(grid), mine, games=40, kind="greedy")
    assert (result["a"], result["b"], result["verdict"]) == ("<lambda>", "mine", "stronger")


def test_the_users_own_module_is_gathered_unless_it_has_been_edited(monkeypatch, folder):
    monkeypatch.syspath_prepend(folder)
    Path("own_terms.py").write_text("K = 3\ndef top(grid):\n    return K * grid[0][0] + 1\n")
    own = importlib.import_module("own_terms")
    player = Player(lambda grid: own.top(grid) + own.K)
    assert list(player.evaluate_boards(BOARDS)) == list(3 * BOARDS[:, 0, 0] + 4)
    assert set(Player(lambda grid, K=2: K * own.K).evaluate_boards(BOARDS)) == {6}
    Path("own_terms.py").write_text("K = 3\ndef top(grid):\n    return K * grid[0][0] + 100\n")
    with pytest.raises(ValueError, match="has been edited"):
        Player(own.top)


def counting(grid):
    global EMPTY
    EMPTY += 1
    return EMPTY


HERE = Path()


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (eval("lambda grid: 1.5"), "kept no source.*in a .py file"),
        (math.fsum, "it is a builtin_function"),
        (counting, "changes `EMPTY`"),
        (lambda grid: len(HERE.name) / 2, r"`HERE` holds a \w+Path"),
        (lambda grid: missing(grid), "`missing`, which is not defined"),  # noqa: F821
        (lambda grid: 1 / (grid[0][0] - int(BOARDS[0, 0, 0])), r"(?s)boards\[0\].*ZeroDivisionError.*return 1 / "),
    ],
)
def test_what_cannot_be_used_is_explained(function, message):
    with pytest.raises(ValueError, match=message):
        Player(function).evaluate_boards(BOARDS)


def test_the_example_notebook_goes_from_a_heuristic_to_a_plot(folder):
    notebook = nbformat.read(Path(__file__).parents[2] / "examples" / "tune_a_heuristic.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=folder, timeout=300)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert not any("times as long" in output.get("text", "") for output in outputs)
    (best,) = folder.glob("runs/*/best.toml")
    assert "def roughness" in best.read_text()
