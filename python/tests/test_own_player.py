import json
import sys
from pathlib import Path

import pytest

import tune2048

EXAMPLE = Path(__file__).parents[2] / "examples/own-player/my_player.toml"
GOOD = "for seed in request['seeds']: print(seed % 7 / 7 - (request['weights']['<b>My Knob'] - 3) ** 2)"


def write_player(body, folder="."):
    Path(folder).mkdir(exist_ok=True)
    Path(folder, "my player.py").write_text(f"import json, os, sys, time\nrequest = json.load(sys.stdin)\n{body}")
    Path(folder, "own.toml").write_text(f"""
[player]
kind = "command"
command = [{json.dumps(sys.executable)}, "-S", "my player.py", "$(touch injected)"]
timeout = "{"200ms" if "sleep" in body else "1m"}"
[search]
population = 6
games = 2
[parameters]
"<b>My Knob" = {{ start = -5, min = -10, max = 10 }}
""")


def test_a_program_is_tuned_in_its_own_folder_with_its_own_names():
    write_player(GOOD, "elsewhere")
    run = tune2048.tune("elsewhere/own.toml", generations=15)
    assert run["verdict"] == "stronger" and run["weights"]["<b>My Knob"] == pytest.approx(3, abs=1)
    assert "<b>" not in Path("runs/own/report.html").read_text() and not list(Path().rglob("injected"))
    again = tune2048.tune("elsewhere/own.toml", "again", start_from="runs/own", generations=1)
    assert again["start"]["mean"] > -1


@pytest.mark.parametrize(
    ("body", "logged"),
    [
        ("raise KeyError('oops')", "KeyError: 'oops'"),
        ("print('stuck', file=sys.stderr); time.sleep(60)", "ran past its `timeout`"),
        ("for seed in request['seeds']: print('nan')", "printed `nan`"),
        ("print('Score: 12')", "printed `Score: 12`"),
        ("pass", "printed 0 scores"),
    ],
)
def test_a_failure_is_logged_never_scored_and_the_run_resumes(body, logged):
    write_player(body)
    with pytest.raises(OSError, match="failed 3 times"):
        tune2048.tune("own.toml", generations=2)
    assert logged in Path("runs/own/log.jsonl").read_text() and tune2048.read_log("runs/own") == []
    write_player(GOOD)
    assert tune2048.tune("own.toml", generations=2)["generations"] == 2


def test_one_crash_is_tried_again():
    write_player(f"if not os.path.exists('once'): open('once', 'w'); sys.exit('a hiccup')\n{GOOD}")
    assert tune2048.tune("own.toml", generations=1)["state"] == "finished"
    assert "a hiccup" in Path("runs/own/log.jsonl").read_text()


def test_a_whole_number_can_be_given_to_range():
    write_player(f"range(request['weights']['depth'])\n{GOOD}")
    Path("own.toml").write_text(Path("own.toml").read_text() + "depth = 3\n")
    assert tune2048.tune("own.toml", generations=1)["state"] == "finished"


def test_the_shipped_example_runs():
    assert tune2048.tune(EXAMPLE, generations=1)["champion"]["mean"] > 500
