"""The terms, summed over a board"""

from .generated import MAX_IN_CORNER, line_value
from .rules import Board, Line, table


class LineFacts:
    """What the evaluation needs to know of a row or a column."""

    __slots__ = ("at_edge", "end", "inside", "tiles", "top")

    def __init__(self, line: Line) -> None:
        self.tiles = line
        self.at_edge = line_value(line, False)
        self.inside = line_value(line, True)
        self.top = max(line)
        self.end = max(line[0], line[3])


facts_of = table(LineFacts)


def sum_of_terms(a: LineFacts, b: LineFacts, c: LineFacts, d: LineFacts) -> float:
    """Takes the four rows or the four columns: the terms treat them alike."""
    e, f, g, h = map(facts_of, zip(a.tiles, b.tiles, c.tiles, d.tiles))
    value: float = a.at_edge + b.inside + c.inside + d.at_edge + e.at_edge + f.inside + g.inside + h.at_edge
    corner = a.end if a.end > d.end else d.end
    if corner >= a.top and corner >= b.top and corner >= c.top and corner >= d.top:
        value += MAX_IN_CORNER
    return value


def terms(board: Board) -> float:
    return sum_of_terms(*map(facts_of, board))
