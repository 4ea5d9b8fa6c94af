class PlayerAI:
    def getMove(self, grid):
        return 1 // 0
