"""PyPI's `cma` and Optuna's TPE, with their own defaults. Each yields its answer after every step, without end."""

import random
import time
from collections.abc import Callable, Iterator

import cma
import optuna

import task

Steps = Iterator[Callable[[], task.Weights]]


def pycma(problem: task.Problem, games: int, repeat: int) -> Steps:
    """Its answer is the distribution's mean. Its own rules for stopping are not asked, so it uses all of its time."""
    seeds = random.Random(f"tuning {repeat}")
    search = cma.CMAEvolutionStrategy(problem.start(), task.STEP, {"bounds": [0, 1], "seed": repeat, "verbose": -9})
    while True:
        points = search.ask()
        search.tell(points, [-task.mean_score(problem.weights_at(point), games, seeds) for point in points])
        yield lambda: problem.weights_at(search.result.xfavorite)


def tpe(problem: task.Problem, games: int, repeat: int) -> Steps:
    """Its first trial is the start, and its answer is its best trial."""
    seeds = random.Random(f"tuning {repeat}")
    names = [f"x{index}" for index in range(len(problem.start()))]
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=repeat))
    study.enqueue_trial(dict(zip(names, problem.start(), strict=True)))
    while True:
        trial = study.ask()
        point = [trial.suggest_float(name, 0, 1) for name in names]
        study.tell(trial, task.mean_score(problem.weights_at(point), games, seeds))
        yield lambda: problem.weights_at([study.best_params[name] for name in names])


PEERS = {"pycma": (pycma, f"cma {cma.__version__}"), "optuna": (tpe, f"optuna {optuna.__version__}")}


def answers(problem: task.Problem, peer: str, games: int, repeat: int, times: list[float]) -> list[task.Weights]:
    """What the peer holds once it has used each of these CPU seconds. The step under way is finished first."""
    began = time.process_time()
    steps = PEERS[peer][0](problem, games, repeat)
    held = []
    for seconds in times:
        held.append(next(answer for answer in steps if time.process_time() - began >= seconds)())
    return held
