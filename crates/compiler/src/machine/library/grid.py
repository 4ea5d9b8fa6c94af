"""The `Grid` of the Columbia course is python/tune2048/_grid.py. This is what its `clone` needs beyond the language."""


def type(grid):
    return lambda size: _new("Grid", None)
