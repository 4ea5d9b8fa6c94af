"""The functions above are sums over rows and columns, so each line's share need be found only once"""

from .generated import own_value
from .rules import Line, table


def with_only(tiles: dict[tuple[int, int], int]) -> float:
    """Their value on a board that holds nothing but these tiles, each under its row and column."""
    return own_value(tuple(tuple(tiles.get((row, column), 0) for column in range(4)) for row in range(4)))


OF_NOTHING = with_only({})
of_one_tile = table(lambda entry: with_only(dict([entry])) - OF_NOTHING)


def own_share(number: int, line: Line) -> float:
    """A tile by itself is also part of a crossing line. The rows count that, so the columns take it off."""
    if number < 4:
        return with_only({(number, column): tile for column, tile in enumerate(line)}) - 0.75 * OF_NOTHING
    tiles = {(row, number - 4): tile for row, tile in enumerate(line)}
    return with_only(tiles) - OF_NOTHING - float(sum(map(of_one_tile, tiles.items())))
