"""Has the kernels write the player's moves for a win."""

import numpy as np

from freecell_service.game import AutoPlay, Move
from freecell_service.solver.entry import TRACE, write_solution
from freecell_service.solver.jit.records import Array, zeros
from freecell_service.solver.model.cardsets import CARDS
from freecell_service.solver.model.tree import Memory
from freecell_service.solver.solution.player import Player
from freecell_service.solver.solution.replay import read_codes
from freecell_service.solver.solution.supermoves import MOST_STEPS_PER_RUN
from freecell_service.solver.traits import Ruleset, Shortcut
from freecell_service.solver.translation import auto_play_of, write_forcing

_USUAL_PATH = 256


class Writer:
    def __init__(self, search_box: Array) -> None:
        self._search_box, self._player_box = search_box, zeros(1, Player.dtype())
        self._room = _room_for(_USUAL_PATH)

    def set_ruleset(self, ruleset: Ruleset) -> None:
        player, self._ruleset = Player.inside(self._player_box), ruleset
        write_forcing(player.auto_play, auto_play_of(ruleset))
        player.has_auto_play = has_auto_play = ruleset.rules.auto_play is not AutoPlay.NONE
        player.may_postpone = has_auto_play and Shortcut.POSTPONE_MOVES_HOME in ruleset.shortcuts

    def write(
        self, memory: Memory, *, finish_early: bool, path: Array | None
    ) -> tuple[tuple[Move, ...], tuple[str, ...]]:
        """The player's moves and their texts, for a search that has won or for a path. They are unchecked.

        With `finish_early`, the cards of a whole win go straight home as soon as they all can. Only under
        auto-play can that take more moves than the steps that it replaces.
        """
        room, length, finish_early = self._room, TRACE, finish_early and self._ruleset.rules.goal.is_whole_win
        if path is not None:
            room, length = (*_room_for(len(path))[:2], path), len(path)
        while (
            count := write_solution(*room, length, self._search_box, self._player_box, memory, finish_early)
        ) < 0:
            room = _room_for(-count)
        return read_codes(room[0][:count].tolist(), self._ruleset.setup.columns)


def _room_for(steps: int) -> tuple[Array, Array, Array]:
    """The first three arguments of `write_solution`, for a path of up to so many steps."""
    rows = steps * MOST_STEPS_PER_RUN + CARDS
    return np.empty(rows, np.int64), np.empty((rows, 2), np.int64), np.empty((steps, 2), np.int64)
