"""The network: a board is worth the sum of a few learned weights"""

from base64 import b64decode
from collections.abc import Callable, Sequence
from functools import partial
from json import loads
from operator import itemgetter
from struct import unpack_from

from .generated import TABLE_FILE
from .rules import table

FILE = b64decode(TABLE_FILE)
HEADER_END = 16 + unpack_from("<I", FILE, 12)[0]
HEADER = loads(FILE[16:HEADER_END])
POINTS_A_UNIT = 4
STAGE_ENTRIES = sum(16 ** len(digits) for digits in HEADER["tuples"])
ALL_BLOCKS = STAGE_ENTRIES * (len(HEADER["stages"]) + 1) // 32
BLOCKS_A_PIECE = 2048


def find_blocks() -> dict[int, int]:
    """Where each block of 32 weights begins in the file. Those that hold only zeros are left out of it."""
    starts = {}
    end = HEADER_END
    for first in range(0, ALL_BLOCKS, BLOCKS_A_PIECE):
        count = min(BLOCKS_A_PIECE, ALL_BLOCKS - first)
        length = unpack_from("<I", FILE, end)[0]
        held, end = end + 4, end + 4 + length
        at = held + count // 8
        for block in range(count if length else 0):
            if FILE[held + block // 8] >> block % 8 & 1:
                starts[first + block] = at
                at += 4 + 2 * bin(unpack_from("<I", FILE, at)[0]).count("1")
    return starts


def weight(first_entry: int, tiles: tuple[int, ...]) -> int:
    """What a tuple has learned about these tiles. The file keeps its entries in an order that suits a CPU's cache."""
    index = sum((tile.bit_length() - 1) << 4 * digit for digit, tile in enumerate(tiles) if tile)
    differing = (index ^ index >> 6) & 0b1100
    index ^= differing ^ differing << 6
    block, place = divmod(first_entry + (index ^ (index >> 11 & 0x1FE0)), 32)
    present = unpack_from("<I", FILE, BLOCKS[block])[0] if block in BLOCKS else 0
    if not present >> place & 1:
        return 0
    earlier = bin(present % (1 << place)).count("1")
    return int(unpack_from("<h", FILE, BLOCKS[block] + 4 + 2 * earlier)[0])


def mirrored(cell: int, symmetry: int) -> int:
    row = 3 - cell // 4 if symmetry & 1 else cell // 4
    column = 3 - cell % 4 if symmetry & 2 else cell % 4
    return 4 * column + row if symmetry & 4 else 4 * row + column


def lookups(stage: int) -> list[tuple[Callable[[list[int]], tuple[int, ...]], Callable[[tuple[int, ...]], int]]]:
    """For each tuple in each of the board's eight symmetries: what picks its tiles, and what gives their weight."""
    found = []
    first_entry = stage * STAGE_ENTRIES
    for digits in HEADER["tuples"]:
        cells = [int(digit, 16) for digit in digits]
        cells.sort(key=lambda cell: (cell // 4 in (0, 3)) + (cell % 4 in (0, 3)))
        weight_of = table(partial(weight, first_entry))
        for symmetry in range(8):
            found.append((itemgetter(*(mirrored(cell, symmetry) for cell in cells)), weight_of))
        first_entry += 16 ** len(cells)
    return list(found)


BLOCKS = find_blocks()
LOOKUPS = [lookups(stage) for stage in range(len(HEADER["stages"]) + 1)]


def halved(tiles: list[int]) -> list[int]:
    """The network knows no tile above 16384, so those above the largest missing tile are halved until there is none."""
    while max(tiles) > 16384:
        missing = [2**rank for rank in range(1, max(tiles).bit_length()) if 2**rank not in tiles]
        if not missing:
            break
        tiles = [tile // 2 if tile > missing[-1] else tile for tile in tiles]
    return tiles


def points_to_come(board: Sequence[Sequence[int]]) -> float:
    """What the network expects after a slide has made this board. No slide leaves one full: that is a lost game."""
    tiles = [int(tile) for row in board for tile in row]
    if 0 not in tiles:
        return 0
    tiles = halved(tiles)
    large_tiles = sum(tile for tile in (2048, 4096, 8192, 16384) if tile in tiles)
    stage = sum(large_tiles >= start for start in HEADER["stages"])
    return float(HEADER["bias"] + POINTS_A_UNIT * sum([weight_of(pick(tiles)) for pick, weight_of in LOOKUPS[stage]]))
