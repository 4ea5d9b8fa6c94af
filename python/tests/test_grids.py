"""The form of the grid where Python runs the heuristic, and `grid=`."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import tune2048

SAMPLES = Path(__file__).parents[2] / "tests" / "samples"
AFTER_LEFT = [[2, 4, 0, 0], [16, 8, 0, 0], [128, 2, 0, 0], [4, 32, 512, 2048]]
WEIGHT = 1.0


def value(weights, **options):
    return tune2048.Player(weights, **options).evaluate_boards([AFTER_LEFT])[0]


def in_python(name):
    """The sample, behind something that does not compile."""
    source = (SAMPLES / "grids" / name).read_text().replace("def evaluate(", "def inner(")
    Path(name).write_text(f"{source}\n\ndef evaluate(grid):\n    with open(__file__):\n        return inner(grid)\n")
    return name


@pytest.mark.filterwarnings("ignore:.*Python evaluates")
def test_python_gets_the_form_that_the_compiled_code_gets(command):
    for name, expected in [("zhaw_rows.py", 70), ("mask_var.py", 6), ("flat_eq.py", 6), ("ravelT.py", 51)]:
        assert value(in_python(name)) == pytest.approx(expected), name
    with pytest.raises(ValueError, match="cannot be told"):
        value(in_python("copy_alias.py"))
    assert [value("copy_alias.py", grid=form) for form in ("lists", "numpy")] == [2, 4]


def test_a_wrapper_around_a_course_agent_gets_the_columbia_grid(command):
    wrapper = SAMPLES / "grids" / "wrapper_gets_lists.py"
    hint = json.loads(command("hint", "120004300071259b", "--depth", "1", "--weights", wrapper, "--json").stdout)
    assert hint["moves"]["left"]["value"] == 40 * 6 + 2


def test_python_says_that_all_boards_raise_or_are_worth_the_same(command):
    with pytest.raises(ValueError, match=r"(?s)raises on every board.*four rows"):
        value(in_python("state_object.py"))
    said = command("eval", "--games", "1", "--depth", "1", "--weights", in_python("flat_board.py")).stderr
    assert "all boards the same value" in said


def test_the_forms_are_not_tried_on_the_source_in_a_weights_file(command, monkeypatch):
    monkeypatch.setenv("TUNE2048_CONFINE", "off")
    source = "import numpy\nW = 2.0\ndef evaluate(grid):\n    open('ran', 'w')\n    return W * grid[0][0]\n"
    Path("theirs.toml").write_text(f"[heuristic]\nsource = '''\n{source}'''\n")
    with pytest.raises(ValueError, match="without running the file"):
        value("theirs.toml")
    for flags in ([], ["--grid", "lists"]):
        command("tune", "theirs.toml", "--generations", "1", *flags, status=2)
    assert not Path("ran").exists()


def two_rows(grid):
    return WEIGHT * np.max(grid[0] + grid[1])


def test_a_function_names_its_form_by_keyword_or_annotation(command):
    def of_lists(grid: list[list[int]]):
        return two_rows(grid)

    def of_an_array(grid: "np.ndarray"):
        return two_rows(grid)

    with pytest.raises(ValueError, match="grid="):
        value(two_rows)
    assert [value(two_rows, grid="lists"), value(two_rows, grid="numpy")] == [16, 18]
    assert [value(of_lists), value(of_an_array)] == [16, 18]
    assert tune2048.evaluate(two_rows, games=2, grid="numpy")["games"] == 2
    assert tune2048.compare(two_rows, "random", games=2, grid="numpy")["games"] == 2
    result = tune2048.tune(two_rows, generations=1, player="greedy", grid="numpy")
    assert value(result) == pytest.approx(18 * result["weights"]["heuristic.WEIGHT"])


def test_the_weights_of_an_earlier_releases_run_keep_its_form(command):
    shutil.copytree(SAMPLES / "format-1" / "lists-run", "run")
    assert value(json.loads(command("log", "run", "--json").stdout)) == 10


def test_a_cluster_and_a_hand_in_use_the_named_form(command):
    shutil.copy(SAMPLES / "grids" / "list_snake_with_np.py", "snake.py")
    scores = {}
    for form in ("lists", "numpy"):
        player = tune2048.Player("snake.py", "greedy", grid=form)
        scores[form] = tune2048.evaluate(player, games=4)["scores"]
        hand_in = {}
        exec(command("export", "snake.py", "--grid", form, "--player", "greedy", "--agent", "zhaw").stdout, hand_in)
        boards = 2 ** np.random.default_rng(1).integers(1, 6, (30, 4, 4)) // 4 * 2
        assert [hand_in["find_best_move"](board) for board in boards] == [player.best_move(board) for board in boards]
    assert tune2048.evaluate(player, games=4, cluster="local", threads=1)["scores"] == scores["numpy"]
    assert scores["lists"] != scores["numpy"]
