"""The user's own heuristic, against real Python: exports, and files that do not compile."""

import json
import runpy
import shutil
from pathlib import Path

import pytest

import tune2048

SAMPLES = sorted((Path(__file__).parents[2] / "examples" / "heuristics").glob("*.py"))
BOARDS = ["120004300071259b", "0000010000210321", "fedc89ab76541210"]

COMPILES = """
CORNER_WEIGHT = 0.5
EMPTY_WEIGHT = 40.0

def evaluate(grid):
    corner = sum(grid[r][c] * (6 - r - c) for r in range(4) for c in range(4))
    return CORNER_WEIGHT * corner + EMPTY_WEIGHT * sum(row.count(0) for row in grid)
"""
NEEDS_PYTHON = COMPILES.replace("    corner =", "    from beside import noise\n    eval('noise(grid)')\n    corner =")
BESIDE = "def noise(grid):\n    print('thinking')\n"


def assert_same_values(command, weights, file, *flags):
    evaluate = runpy.run_path(file)["evaluate"]
    for board in BOARDS:
        hint = json.loads(command("hint", board, "--weights", weights, "--depth", "1", "--json", *flags).stdout)
        for move in filter(None, hint["moves"].values()):
            assert move["value"] == pytest.approx(evaluate(move["after"]), rel=1e-9)


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.stem)
def test_a_tuned_sample_exports_to_the_same_values(command, sample):
    shutil.copy(sample, "mine.py")
    tune2048.tune("mine.py", generations=2, player="greedy")
    estimate = tune2048.read_log("runs/mine")[-1]
    own = {key.removeprefix("heuristic."): value for key, value in estimate.items() if key.startswith("heuristic.")}
    lines = "\n".join(f"{json.dumps(name)} = {value}" for name, value in own.items())
    Path("tuned.toml").write_text(f"[heuristic]\nfile = 'mine.py'\n[heuristic.weights]\n{lines}")
    command("export", "tuned.toml", "--python", "--out", "tuned.py")
    assert Path("tuned.py").read_text() != sample.read_text()
    assert_same_values(command, "tuned.toml", "tuned.py")


def test_a_mix_with_the_built_in_terms_exports_whole(command):
    Path("mine.py").write_text(COMPILES + "\ndef size(grid):\n    return grid[0][0]\n")
    tables = "[heuristic]\nfile = 'mine.py'\n[heuristic.weights]\nevaluate = 0.5\nsize = 2\nEMPTY_WEIGHT = 55"
    Path("mixed.toml").write_text(command("export", "untuned").stdout + tables)
    command("export", "mixed.toml", "--python", "--run-python", "--out", "mixed.py")
    assert_same_values(command, "mixed.toml", "mixed.py")


def test_a_file_that_does_not_compile_plays_the_same_games_after_a_warning(command):
    Path("folder").mkdir()
    Path("folder/beside.py").write_text(BESIDE)
    Path("folder/slow.py").write_text(NEEDS_PYTHON)
    Path("fast.py").write_text(COMPILES)
    slow, fast = (
        command("eval", "--weights", file, "--depth", "2", "--games", "3", "--json")
        for file in ("folder/slow.py", "fast.py")
    )
    assert "slow.py:7:" in slow.stderr and "times as long" in slow.stderr and "warning" not in fast.stderr
    assert json.loads(slow.stdout)["mean_score"] == json.loads(fast.stdout)["mean_score"]


def test_it_is_tuned_as_a_compiled_one_is_and_its_run_needs_consent(command, monkeypatch):
    Path("beside.py").write_text(BESIDE)
    for file, source in [("slow.py", NEEDS_PYTHON), ("fast.py", COMPILES)]:
        # Sums of whole numbers are exact in any order, so both break a tie alike.
        whole = source.replace("= 0.5", "= 4.5").replace("CORNER_WEIGHT *", "round(CORNER_WEIGHT) *")
        Path(file).write_text(whole.replace("EMPTY_WEIGHT *", "round(EMPTY_WEIGHT) *"))
    assert json.loads(command("check", "slow.py", "--depth", "1", "--json").stdout)["compiled"] is False
    said = command("tune", "slow.py", "--player", "greedy", "--generations", "2").stdout
    tune2048.tune("fast.py", generations=2, player="greedy")
    assert [row["mean"] for row in tune2048.read_log("runs/slow")] == [
        row["mean"] for row in tune2048.read_log("runs/fast")
    ]
    assert "play --weights runs/slow\n" in said
    assert tune2048.Player("runs/slow").best_move([2, 2] + [0] * 14) is not None
    monkeypatch.setenv("TUNE2048_DATA", "another user")
    with pytest.raises(ValueError, match="--run-python"):
        tune2048.Player("runs/slow")
    assert tune2048.Player("runs/slow", run_python=True).best_move([2, 2] + [0] * 14) is not None


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return 1 / grid[0][0]", "ZeroDivisionError: division by zero, on the board"),
        ("return None", "returned None"),
        ("raise SystemExit(3)", "SystemExit"),
        ("__import__('os')._exit(1)", "Python ended"),
        ("while True: pass", "may never end"),
    ],
)
def test_a_failure_in_python_is_told_with_its_cause(command, body, message):
    Path("bad.py").write_text(f"def evaluate(grid):\n    eval('0')\n    {body}\n")
    error = command("eval", "--weights", "bad.py", status=2).stderr
    assert message in error and "bad.py" in error


@pytest.mark.parametrize(
    "corner", ["grid.getCellValue((0, 0)) + len(grid.getAvailableCells())", "grid[0, 0] + (grid == 0).sum()"]
)
def test_python_gets_the_grid_in_the_form_that_the_file_expects(command, corner):
    Path("mine.py").write_text(f"def evaluate(grid):\n    eval('0')\n    return {corner}\n")
    Path("plain.py").write_text("def evaluate(grid):\n    return grid[0][0] + sum(row.count(0) for row in grid)\n")
    assert_same_values(command, "mine.py", "plain.py")


def test_an_edit_of_an_imported_file_is_noticed_and_a_run_finds_its_imports_from_anywhere(command):
    Path("folder").mkdir()
    Path("folder/beside.py").write_text("def corner(grid):\n    return grid[0][0]\n")
    Path("folder/mine.py").write_text(
        "import beside\nW = 1.5\ndef evaluate(grid):\n    return W * beside.corner(grid)\n"
    )
    tune = ("tune", "folder/mine.py", "--player", "greedy", "--generations", "1")
    command(*tune)
    assert "already finished" in command(*tune).stdout
    command("hint", BOARDS[0], "--weights", "runs/mine", "--run-python")
    Path("folder/beside.py").write_text("def corner(grid):\n    return grid[3][3] + grid[3][2]\n")
    assert "now:     return grid[3][3] + grid[3][2]" in command(*tune, status=2).stderr


def test_a_player_raises_where_its_heuristic_does():
    Path("bad.py").write_text("def evaluate(grid):\n    return 1 / grid[3][3]\n")
    with pytest.raises(ValueError, match=r"bad\.py:2:5: ZeroDivisionError"):
        tune2048.Player("bad.py", depth=1).best_move([2] + [0] * 15)


def test_a_cluster_tunes_a_heuristic_as_threads_do(command):
    Path("mine.py").write_text(COMPILES)
    command("tune", "mine.py", "--generations", "3", "--cluster", "local")
    tune2048.tune("mine.py", "here", generations=3)
    assert Path("runs/mine/best.toml").read_text() == Path("here/best.toml").read_text()
