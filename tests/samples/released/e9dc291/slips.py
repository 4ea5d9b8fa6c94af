IDLE = 3.0
EMPTY = 40.0


def evaluate(grid):
    return EMPTY * sum(row.count(0) for row in grid) + 7 * grid[0][0]
