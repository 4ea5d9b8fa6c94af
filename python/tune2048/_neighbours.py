"""Imports the modules beside a user's file from their stored sources, which may have tuned numbers."""

import os
import sys
import types
from collections.abc import Mapping, Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec


class _Neighbours(MetaPathFinder, Loader):
    def __init__(self, folder: str, sources: Mapping[str, str]) -> None:
        self._folder = folder
        self.sources = {file.removesuffix(".py"): source for file, source in sources.items()}

    def _path(self, name: str) -> str:
        return os.path.join(self._folder, f"{name}.py")

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: types.ModuleType | None = None
    ) -> ModuleSpec | None:
        return ModuleSpec(name, self, origin=self._path(name)) if name in self.sources else None

    def exec_module(self, module: types.ModuleType) -> None:
        module.__file__ = self._path(module.__name__)
        source = self.sources[module.__name__].removeprefix("\ufeff")
        exec(compile(source, module.__file__, "exec"), vars(module))


def provide(folder: str, sources: Mapping[str, str]) -> None:
    """`sources` are by file name. They replace those of an earlier call, and are run afresh when next imported."""
    for earlier in [finder for finder in sys.meta_path if isinstance(finder, _Neighbours)]:
        sys.meta_path.remove(earlier)
        for name in earlier.sources:
            sys.modules.pop(name, None)
    sys.meta_path.insert(0, _Neighbours(folder, sources))
