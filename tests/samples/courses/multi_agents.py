import numpy as np
import util
from game import Action, Agent


class MultiAgentSearchAgent(Agent):
    def __init__(self, evaluation_function="score_evaluation_function", depth=2):
        self.evaluation_function = util.lookup(evaluation_function, globals())
        self.depth = depth


class AlphaBetaAgent(MultiAgentSearchAgent):
    def get_action(self, game_state):
        util.raiseNotDefined()


class ExpectimaxAgent(MultiAgentSearchAgent):
    def get_action(self, game_state):
        legal = game_state.get_legal_actions(0)
        actions = [action for action in (Action.UP, Action.DOWN, Action.LEFT, Action.RIGHT) if action in legal]
        return max(actions, key=lambda action: self.evaluation_function(game_state.generate_successor(0, action)))


def better_evaluation_function(current_game_state):
    board = current_game_state.board
    freedom = len(current_game_state.get_agent_legal_actions())
    return current_game_state.score + 30.0 * np.count_nonzero(board == 0) + 2.5 * board[3, 0] + 1.3 * freedom
