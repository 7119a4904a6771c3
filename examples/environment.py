"""A Gymnasium environment on the library: `python examples/environment.py` compares two players in it.

It needs `pip install gymnasium`. Each episode is a deal in which the goal is proved possible.
"""

from typing import Any, TypeAlias

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from freecell_service import AutoPlay, Goal, Move, Pile, Position, Rules, pick_deal, solve

FOUR_ACES = Rules(auto_play=AutoPlay.MICROSOFT, goal=Goal("AC AD AH AS", max_moves=20))
CARDS, COLUMNS, DEEPEST = 52, 8, 19
CELL, HOME, PLACES = COLUMNS, COLUMNS + 1, COLUMNS + 2

Observation: TypeAlias = NDArray[np.int64]


def action_of(move: Move) -> int:
    """An action takes a card, with all that lie on it, to a place: a column, any empty cell, or home."""
    assert move.card is not None
    place = HOME if move.destination is Pile.FOUNDATION else min(move.destination - Pile.COLUMN_1, CELL)
    return move.card * PLACES + place


class ChallengeEnv(gymnasium.Env[Observation, np.int64]):
    """The reward is 1 for meeting the goal. An action that `info["action_mask"]` rules out wastes a move.

    An observation has each card's place, then each card's height in its column, and then the moves left.
    """

    def __init__(self, rules: Rules = FOUR_ACES) -> None:
        if not rules.goal.max_moves:
            raise ValueError("the goal needs a max_moves, so that every episode ends")
        self.rules = rules
        self.action_space = spaces.Discrete(CARDS * PLACES)
        sizes = [PLACES] * CARDS + [DEEPEST] * CARDS + [rules.goal.max_moves + 1]
        self.observation_space = spaces.MultiDiscrete(sizes)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed, options=options)
        pick = pick_deal(self.np_random.bytes(16).hex(), rules=self.rules)
        if pick.number is None:
            raise RuntimeError("no deal was found that allows the goal")
        return self._enter(Position.deal(pick.number).begin(self.rules), self.rules)

    def step(self, action: int | np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        move = self._moves.get(int(action))
        position = self._position.play(move, self._rules_now) if move else self._position
        observation, info = self._enter(position, self._rules_now.after(1))
        is_met = self.rules.goal.is_met(position.foundations)
        return observation, float(is_met), not self._moves, False, info

    def expert_action(self) -> int | None:
        """The first move of a short way to the goal, or None if the solver finds no way."""
        moves = solve(self._position, "short", rules=self._rules_now).moves
        return action_of(moves[0]) if moves else None

    def _enter(self, position: Position, rules: Rules) -> tuple[Observation, dict[str, Any]]:
        self._position, self._rules_now = position, rules
        self._moves = {action_of(move): move for move in position.legal_moves(rules)}
        places, heights = np.full(CARDS, HOME), np.zeros(CARDS, np.int64)
        places[[card for card in position.cells if card is not None]] = CELL
        for index, column in enumerate(position.columns):
            places[list(column)], heights[list(column)] = index, range(len(column))
        mask = np.zeros(CARDS * PLACES, np.int8)
        mask[list(self._moves)] = 1
        return np.array([*places, *heights, rules.goal.max_moves], np.int64), {"action_mask": mask}


def wins(env: ChallengeEnv, episodes: int, *, is_expert: bool) -> int:
    total = 0.0
    for seed in range(episodes):
        (_, info), is_over = env.reset(seed=seed), False
        env.action_space.seed(seed)
        while not is_over:
            expert = env.expert_action() if is_expert else None
            action = env.action_space.sample(info["action_mask"]) if expert is None else expert
            _, reward, is_over, _, info = env.step(action)
            total += reward
    return int(total)


if __name__ == "__main__":
    for name, is_expert in (("Random play", False), ("The solver", True)):
        print(f"{name} meets the goal in {wins(ChallengeEnv(), 20, is_expert=is_expert)} of 20 episodes.")
