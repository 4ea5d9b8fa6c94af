"""Runs heuristics under CPython for cpython.rs: JSON cases on stdin, an outcome for each board on stdout."""

import json
import math
import runpy
import sys
import traceback
import warnings
from typing import Any

# The very file that makes the grids of the heuristics that Python runs.
as_argument = runpy.run_path(sys.argv[1])["as_argument"]


def argument(form: str, tiles: list[int]) -> Any:
    return as_argument(form, [tiles[start : start + 4] for start in range(0, 16, 4)])


def outcome(function: Any, grid: Any) -> dict[str, Any]:
    try:
        value = function(grid)
    except Exception as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == "case"]
        return {"Raises": {"error": type(error).__name__, "line": lines[-1]}}
    if value is None or isinstance(value, complex | list | tuple) or not math.isfinite(value):
        return {"NoNumber": repr(value)}
    return {"Value": float(value)}


def main() -> None:
    # Later versions sum floats differently, and word their errors differently.
    if sys.version_info[:2] != (3, 11):
        sys.exit(f"the specification is CPython 3.11, but python3 is {sys.version}")
    warnings.simplefilter("ignore")
    outcomes = []
    for case in json.load(sys.stdin):
        names: dict[str, Any] = {"__name__": "heuristic", "print": lambda *_: None}
        exec(compile(case["source"], "case", "exec"), names)
        outcomes.append([outcome(names["evaluate"], argument(case["form"], tiles)) for tiles in case["boards"]])
    json.dump(outcomes, sys.stdout)


main()
