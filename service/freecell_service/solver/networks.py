"""Which network orders the moves of a game, and where its weights are kept."""

import functools
from pathlib import Path

import numpy as np

from freecell_service.game import Build, Fill, Setup
from freecell_service.solver.jit.records import Array

WEIGHTS = Path(__file__).with_name("weights")


def best_first_network(setup: Setup) -> str:
    """FreeCell's serves by suit too, where any card fills a column."""
    fills_freely = setup.fill is Fill.ANY_CARD
    if setup.build is Build.ANY_SUIT:
        return "best_first_by_rank" if fills_freely else "best_first_by_rank_unfilled"
    if fills_freely:
        return "best_first"
    return "best_first_kings_only_by_suit" if setup.build is Build.SAME_SUIT else "best_first_kings_only"


@functools.cache
def load_weights(name: str) -> Array:
    with np.load(WEIGHTS / f"{name}.npz") as file:
        return np.array(file["weights"], np.int16)
