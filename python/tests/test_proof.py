from pathlib import Path

import tune2048

AGENT = """class PlayerAI:
    space = -30.0

    def rate(self, grid):
        return self.space * len(grid.getAvailableCells()) + grid.map[0][0]

    def getMove(self, grid):
        return max(grid.getAvailableMoves(), key=lambda move: self.rate(move[1]))[0]
"""


def test_tune_gives_the_proof_in_the_agent_apart_from_the_engines() -> None:
    Path("PlayerAI.py").write_text(AGENT)
    skipped = tune2048.tune("PlayerAI.py", player="greedy", generations=30, proof=0)
    assert (skipped["verdict"], skipped["agent"]["verdict"]) == ("stronger", "undecided")
    proven = tune2048.tune(out=skipped["run"])["agent"]
    assert proven["verdict"] == "stronger"
    assert proven["gain"]["gain_ci95"][0] > 0
