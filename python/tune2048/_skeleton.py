"""Runs a course's adapter, and has it stand in for the modules of the skeleton that a hand-in comes without."""

import sys
import types
from collections.abc import Mapping
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

ADAPTER = "_course_adapter"

# These are for us, and `from Grid import *` must not bring them.
_OWN_NAMES = {"NAME", "FILES", "ENTRIES", "MOVES", "IDLE_MOVE", "FOURS", "SKELETON", "HEURISTIC", "GRID", "make", "ask"}


def load_adapter(source: str) -> types.ModuleType:
    adapter = sys.modules[ADAPTER] = types.ModuleType(ADAPTER)
    adapter.__package__ = f"{__package__}.courses"
    exec(compile(source.removeprefix("\ufeff"), "the course's adapter", "exec"), vars(adapter))
    return adapter


def stand_in(source: str, folder: str, variant: Mapping[str, Any]) -> types.ModuleType:
    """Gives the adapter. `variant` replaces some of its names."""
    adapter = load_adapter(source)
    vars(adapter).update(variant)
    names = {name: item for name, item in vars(adapter).items() if name not in _OWN_NAMES and name[0] != "_"}
    for name in getattr(adapter, "SKELETON", ()):
        if PathFinder.find_spec(name, [folder]) is None:
            sys.modules[name] = types.ModuleType(name)
            vars(sys.modules[name]).update(names)
    return adapter


def write_out(place: Path, source: str, folder: str, variant: Mapping[str, Any]) -> None:
    """A process pool may start new Pythons, which can import only what is on the disk."""
    package = place / str(__package__)
    package.mkdir(exist_ok=True)
    for name in ("_grid", "_rules", "_skeleton"):
        (package / f"{name}.py").write_text(sys.modules[f"{__package__}.{name}"].SOURCE, encoding="utf-8")
    imports = "".join(f"import {item.__module__}\n" for item in variant.values())
    items = ", ".join(f"{name!r}: {item.__module__}.{item.__qualname__}" for name, item in variant.items())
    stub = f"{imports}from {__name__} import stand_in\nstand_in({source!r}, {folder!r}, {{{items}}})\n"
    for name in (ADAPTER, *getattr(sys.modules[ADAPTER], "SKELETON", ())):
        (place / f"{name}.py").write_text(stub, encoding="utf-8")
