"""Tables and the plot. A group is one tuner's repeats, and intervals are 95% ones over those repeats."""

import statistics
from pathlib import Path

import matplotlib.pyplot as plt
from scipy import stats

from results import Result

Group = list[Result]

NAMES = {"cma-es": "our CMA-ES", "random": "our random search", "optuna": "Optuna's TPE"}


def name(group: Group) -> str:
    trial = group[0].trial
    games = f", {trial.games} games" if trial.games else ""
    return NAMES.get(trial.tuner, trial.tuner).removeprefix("depth 3, ") + games


def scores(group: Group, point: int) -> list[float]:
    return [result.scores[point] for result in group]


def final(group: Group) -> float:
    return statistics.mean(scores(group, -1))


def interval(values: list[float]) -> tuple[float, float]:
    """The mean, and half of its interval's width."""
    return statistics.mean(values), float(stats.t.ppf(0.975, len(values) - 1) * stats.sem(values))


def table(groups: list[Group]) -> str:
    first = groups[0][0]
    times = [f"{time:g} s ({games:,} games)" for time, games in zip(first.times, first.held_out, strict=True)]
    rows = [[f"{len(groups[0])} repeats", *times, "Moves a second"], ["---"] + ["---:"] * (len(times) + 1)]
    for group in groups:
        cells = ["{:,.0f} ± {:,.0f}".format(*interval(scores(group, point))) for point in range(len(times))]
        speed = statistics.mean(result.moves_per_second for result in group)
        rows.append([name(group), *cells, f"{speed / 1e6:.2f} M"])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def difference(title: str, a: Group, a_point: int, b: Group, b_point: int) -> str:
    """By Welch's test."""
    low, high = stats.ttest_ind(scores(a, a_point), scores(b, b_point), equal_var=False).confidence_interval()
    return f"{title}: {(low + high) / 2:+,.0f} ({low:+,.0f} to {high:+,.0f})"


def plot(panels: dict[str, list[Group]], path: Path) -> None:
    plt.switch_backend("svg")
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "tune2048"})
    figure, axes = plt.subplots(1, len(panels), figsize=(12, 4), layout="constrained")
    for axis, (title, groups) in zip(axes, panels.items(), strict=True):
        times = groups[0][0].times
        for place, group in enumerate(groups):
            means, halves = zip(*(interval(scores(group, point)) for point in range(len(times))), strict=True)
            # Side by side, so that no whisker hides another.
            shifted = [time * 1.025 ** (place - (len(groups) - 1) / 2) for time in times]
            axis.errorbar(shifted, means, yerr=halves, marker="o", markersize=4, capsize=2, label=name(group))
        axis.set(title=title, xscale="log", xlabel="CPU seconds", ylabel="held-out mean score")
        axis.set_xticks(times, [f"{time:g}" for time in times])
        axis.minorticks_off()
        axis.grid(alpha=0.3)
        axis.legend(loc="lower right")
    figure.savefig(path, metadata={"Date": None, "Creator": None})
