"""What the `Grid` of the Columbia course does. Moves are 0 to 3: up, down, left and right."""


def _inside(position):
    return 0 <= position[0] < 4 and 0 <= position[1] < 4


def Grid_crossBound(grid, position):
    return not _inside(position) if _is_old_grid() else _inside(position)


def Grid_getCellValue(grid, position):
    return grid.map[position[0]][position[1]] if _inside(position) else None


def Grid_setCellValue(grid, position, value):
    if _is_old_grid() or _inside(position):
        grid.map[position[0]][position[1]] = value


def Grid_canInsert(grid, position):
    return grid.getCellValue(position) == 0


def Grid_insertTile(grid, position, value):
    if _is_old_grid() or grid.canInsert(position):
        grid.setCellValue(position, value)


def Grid_clone(grid):
    return _new("Grid", [list(row) for row in grid.map])


def Grid_getMaxTile(grid):
    return max(max(row) for row in grid.map)


def Grid_getAvailableCells(grid):
    return [(r, c) for r in range(4) for c in range(4) if grid.map[r][c] == 0]


def _lines(move):
    """The positions of each line, from the wall that the move pushes towards."""
    along = (3, 2, 1, 0) if move % 2 else (0, 1, 2, 3)
    return [[(step, line) if move < 2 else (line, step) for step in along] for line in range(4)]


def _slid(a, b, c, d):
    for _ in range(3):
        a, b = (a, b) if a else (b, 0)
        b, c = (b, c) if b else (c, 0)
        c, d = (c, d) if c else (d, 0)
    if a == b:
        a, b, c, d = 2 * a, c, d, 0
    if b == c:
        b, c, d = 2 * b, d, 0
    if c == d:
        c, d = 2 * c, 0
    return a, b, c, d


def Grid_move(grid, direction):
    for move in range(4):
        if direction == move:
            moved = False
            for line in _lines(move):
                tiles = [grid.map[r][c] for r, c in line]
                moved |= any(b != 0 and (a == 0 or a == b) for a, b in zip(tiles, tiles[1:]))
                for (r, c), tile in zip(line, _slid(*tiles)):
                    grid.map[r][c] = tile
            return moved


def Grid_getAvailableMoves(grid, dirs=(0, 1, 2, 3)):
    moves = []
    for move in dirs:
        after = grid.clone()
        if after.move(move):
            moves.append(move if _is_old_grid() else (move, after))
    return moves


def Grid_canMove(grid, dirs=(0, 1, 2, 3)):
    """As in the course, any empty cell counts, whether or not a tile can get there."""
    lines = [[grid.map[r][c] for r, c in line] for move in dirs for line in _lines(move)]
    return any(0 in row for row in grid.map) or any(a == b for line in lines for a, b in zip(line, line[1:]))
