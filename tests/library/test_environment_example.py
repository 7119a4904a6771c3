"""examples/environment.py, as Gymnasium checks it."""

import pytest
from gymnasium.utils.env_checker import check_env

from examples.environment import ChallengeEnv, wins
from freecell_service import Goal, Rules


@pytest.mark.filterwarnings("error")
def test_gymnasium_accepts_it():
    check_env(ChallengeEnv(), skip_render_check=True)


def test_the_solver_always_meets_the_goal_and_random_play_does_not():
    env = ChallengeEnv()
    assert wins(env, 4, is_expert=False) < wins(env, 4, is_expert=True) == 4


def test_an_illegal_action_only_wastes_a_move():
    env = ChallengeEnv(Rules(goal=Goal("AS", max_moves=2)))
    start, info = env.reset(seed=1)
    illegal = info["action_mask"].argmin()
    after, *outcome, _ = env.step(illegal)
    assert (list(after), outcome) == ([*start[:-1], 1], [0, False, False])
    assert env.step(illegal)[1:4] == (0, True, False)
