from BaseAI import BaseAI

EMPTY_WEIGHT = 40.0
CORNER_WEIGHT = 1.0


class PlayerAI(BaseAI):
    def getMove(self, grid):
        def value(move):
            after = grid.clone()
            after.move(move)
            return EMPTY_WEIGHT * len(after.getAvailableCells()) + CORNER_WEIGHT * after.map[0][0]

        return max(grid.getAvailableMoves(), key=value)
