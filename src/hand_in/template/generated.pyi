# What src/hand_in/ writes between the sections.

from typing import Any

from .rules import Board

SECONDS: float
DEPTH: int
DEPTH_OFFSET: float
NODES: float
CUTOFF: float
DEATH: float
PATH_WEIGHT: float
PATH_FADE: float
TRUST: float
MARGIN: float
MAX_IN_CORNER: float
WORST_NEW_TILE: bool
TABLE_FILE: str

def line_worth(number: int, line: tuple[int, ...]) -> float: ...
def own_value(board: Board) -> float: ...
def evaluate(board: Board) -> float: ...
def value_after_slide(board: Board) -> float: ...
def choose_move(rows: Any) -> int: ...
