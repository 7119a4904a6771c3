"""The weights in floating point: where they start, how they are stepped, and how the solver gets them."""

import numpy as np

from freecell_service.solver.jit.records import Array
from freecell_service.solver.search import features
from freecell_service.solver.search.network import OUTPUT_ROW, SCORE_SHIFT
from training.lessons import POINTS_PER_NAT

_HIDDEN_SCALE = 256
_OUTPUT_SCALE = (POINTS_PER_NAT << SCORE_SHIFT) // _HIDDEN_SCALE
_SCALES = np.array([[_HIDDEN_SCALE]] * OUTPUT_ROW + [[_OUTPUT_SCALE]], np.float32)


def to_fixed_point(weights: Array) -> Array:
    return np.rint(weights * _SCALES).astype(np.int16)


def to_floating_point(weights: Array) -> Array:
    return weights / _SCALES


def first_weights(rng: np.random.Generator, lanes: int) -> Array:
    """Noise, but for one lane that knows enough to win some games to learn from."""
    weights = rng.normal(0, 0.02, (OUTPUT_ROW + 1, lanes))
    weights[OUTPUT_ROW] = np.resize([0.3, -0.3], lanes)
    weights[:, 0], weights[OUTPUT_ROW, 0] = 0, 1

    def block(group: features.Group) -> Array:
        return weights[group.first_row :, 0][: group.height * group.width].reshape(group.height, group.width)

    block(features.UNMOVED)[:] = 1.5
    empty_cells, empty_columns = np.indices(block(features.ROOM).shape)
    block(features.ROOM)[:] = 14 - empty_cells - 1.5 * empty_columns
    block(features.NEXT)[1:] = 0.5 * np.arange(features.NEXT.width)
    from_parent_cell_foot_fixed, to_card_cell_home_column = [0, -1, -1.5, -1.5], [0, 1, -0.5, 1.5]
    block(features.MOVE)[:] = np.add.outer(from_parent_cell_foot_fixed, to_card_cell_home_column).reshape(
        -1, 1
    )
    return weights


class Adam:
    """Adam with weight decay, in place."""

    _MOMENTUM, _MEMORY, _FLOOR, _DECAY = 0.9, 0.997, 0.01, 0.01
    _TINY = 1e-20  # keeps the averages of unused rows clear of slow, subnormal numbers

    def __init__(self, weights: Array, gradient: Array) -> None:
        self._weights, self._gradient, self._steps = weights, gradient, 0
        self._mean, self._square = np.zeros_like(weights), np.zeros_like(weights)

    def step(self, rate: float) -> None:
        self._steps += 1
        self._mean += (1 - self._MOMENTUM) * (self._gradient - self._mean) + self._TINY
        self._square += (1 - self._MEMORY) * (self._gradient**2 - self._square) + self._TINY
        size = np.sqrt(self._square / (1 - self._MEMORY**self._steps)) + self._FLOOR
        self._weights -= rate * (self._mean / size + self._DECAY * self._weights)
        self._gradient[:] = 0
