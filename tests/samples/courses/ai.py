from game import Game

EMPTY = 30.0


class Node:
    def __init__(self, state, is_players_turn):
        self.state = state
        self.is_players_turn = is_players_turn


class AI:
    def __init__(self, root_state, search_depth=1):
        self.root = Node(root_state, True)
        self.search_depth = search_depth
        self.simulator = Game(*root_state)

    def rate(self, node):
        matrix, score = node.state
        return score + EMPTY * sum(column.count(0) for column in matrix) + 2.5 * matrix[0][3] + 0.7 * matrix[1][3]

    def search(self, node, depth):
        if depth == 0:
            return None, self.rate(node)
        best, best_value = None, float("-inf")
        for direction in (0, 2, 1, 3):
            self.simulator.set_state(*node.state)
            if self.simulator.move(direction):
                _, value = self.search(Node(self.simulator.current_state(), False), depth - 1)
                if value > best_value:
                    best, best_value = direction, value
        return best, best_value

    def compute_decision(self):
        return self.search(self.root, self.search_depth)[0]

    def compute_decision_ec(self):
        raise NotImplementedError
