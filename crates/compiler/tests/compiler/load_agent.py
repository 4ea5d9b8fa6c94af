"""Loads a case of corpus/agents.txt for cpython.rs, with its neighbours and our stand-ins for the course's files."""

import importlib
import sys
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any


def load(package: str, neighbours: dict[str, str], source: str) -> Callable[[Any], Any]:
    sys.modules.setdefault("ours", types.ModuleType("ours")).__path__ = [package]
    course = "zhaw" if "find_best_move" in source else "columbia"
    adapter = Path(package, "courses", f"{course}.py").read_text()
    importlib.import_module("ours._skeleton").stand_in(adapter, package, {})
    importlib.import_module("ours._neighbours").provide(package, neighbours)
    module = sys.modules["agent"] = types.ModuleType("agent")
    vars(module)["print"] = lambda *_: None
    exec(source, vars(module))
    return lambda grid: max(-1e100, min(module.reference(grid), 1e100))
