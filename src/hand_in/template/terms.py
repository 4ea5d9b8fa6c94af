"""The terms, summed over a board"""

from .generated import MAX_IN_CORNER, line_worth
from .rules import Board, Line, Table, table


class LineFacts:
    """What the evaluation needs to know of a row or a column."""

    __slots__ = ("end", "tiles", "top", "worth")

    def __init__(self, line: Line) -> None:
        self.tiles = line
        self.worth = Table(lambda number: line_worth(number, line))  # as row 0 to 3, or as column 4 to 7
        self.top = max(line)
        self.end = max(line[0], line[3])


facts_of = table(LineFacts)


def sum_of_terms(a: LineFacts, b: LineFacts, c: LineFacts, d: LineFacts, vertical: bool = False) -> float:
    """Takes the four rows, or the four columns if `vertical`."""
    e, f, g, h = map(facts_of, zip(a.tiles, b.tiles, c.tiles, d.tiles))
    if vertical:
        a, b, c, d, e, f, g, h = e, f, g, h, a, b, c, d
    value: float = a.worth[0] + b.worth[1] + c.worth[2] + d.worth[3] + e.worth[4] + f.worth[5] + g.worth[6] + h.worth[7]
    corner = a.end if a.end > d.end else d.end
    if corner >= a.top and corner >= b.top and corner >= c.top and corner >= d.top:
        value += MAX_IN_CORNER
    return value


def terms(board: Board) -> float:
    a, b, c, d = map(facts_of, board)
    return sum_of_terms(a, b, c, d)
