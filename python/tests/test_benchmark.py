import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BENCHMARK = ROOT / "benches" / "tuners"


def test_the_manual_has_the_figures_of_the_kept_results():
    shutil.copy(BENCHMARK / "results.jsonl", "results.jsonl")
    arguments = [sys.executable, BENCHMARK, "--results", "results.jsonl", "--plot", "plot.svg"]
    printed = subprocess.run(arguments, capture_output=True, text=True, check=True, timeout=120).stdout
    manual = (ROOT / "docs" / "method.md").read_text()
    cells = re.findall(r"[\d,]+ ± [\d,]+", manual)
    assert cells and [cell for cell in cells if cell not in printed] == []
    assert "held-out mean score" in Path("plot.svg").read_text()


@pytest.mark.race
@pytest.mark.parametrize("tuner", ["cma-es", "pycma", "optuna"])
def test_each_tuner_answers_at_every_time_with_the_same_parameters(tuner, monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARK)
    import ours
    import peers
    import results
    import task

    problem = task.Problem("twenty-five")
    trial = results.Trial("twenty-five", tuner, 0.4, None if tuner == "cma-es" else 2, 1)
    if trial.games:
        answers = peers.answers(problem, tuner, 2, 1, trial.times())
    else:
        answers = ours.answers(problem, tuner, 1, trial.times())
    assert [answer.keys() for answer in answers] == [problem.weights_at(problem.start()).keys()] * 4
    assert min(results.judge(trial, "", answers, 2).scores) > 1000
