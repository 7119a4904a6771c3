"""A game's rules and shortcuts, as the kernels read them."""

import functools
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from freecell_service.game import STANDARD_RULES, AutoPlay, Build, Card, Fill, Rules
from freecell_service.solver.jit.records import Array
from freecell_service.solver.model import forcing
from freecell_service.solver.model.cardsets import DECK, RANKS
from freecell_service.solver.model.context import (
    AS_ALLOWED,
    AS_SEARCHED,
    BY_COLOUR,
    BY_RANK,
    BY_SUIT,
    MAX_CELLS,
    MAX_COLUMNS,
    Context,
)
from freecell_service.solver.model.forcing import Forcing, ForcingRule
from freecell_service.solver.traits import Ruleset, Shortcut

_BUILDS = {Build.ALTERNATE_COLOR: BY_COLOUR, Build.SAME_SUIT: BY_SUIT, Build.ANY_SUIT: BY_RANK}
_AUTO_PLAYS = {
    AutoPlay.NONE: forcing.NOTHING,
    AutoPlay.MICROSOFT: forcing.MICROSOFT,
    AutoPlay.RAYMOND: forcing.RAYMOND,
    AutoPlay.SAFE: forcing.SAFE,
    AutoPlay.ALL: forcing.ALL,
}
_FORCED = {
    None: forcing.NOTHING,
    Shortcut.FORCE_ALL: forcing.ALL,
    Shortcut.FORCE_SAFE: forcing.SAFE,
    Shortcut.FORCE_RAYMOND: forcing.RAYMOND,
    Shortcut.FORCE_BY_RANK: forcing.SAFE_BY_RANK,
}
_SAFE = {
    Build.ALTERNATE_COLOR: forcing.SAFE,
    Build.SAME_SUIT: forcing.ALL,
    Build.ANY_SUIT: forcing.SAFE_BY_RANK,
}
"""For each way of building, without auto-play or taking back."""


def describe_game(context: Context, ruleset: Ruleset) -> None:
    setup, rules, shortcuts = ruleset.setup, ruleset.rules, ruleset.shortcuts
    context.columns, context.cell_count = setup.columns, setup.free_cells
    context.build, context.parents[:] = _BUILDS[setup.build], list(map(as_set, setup.parents))
    context.fillers, context.needed = as_set(setup.column_fillers), DECK
    context.goal_cards, context.goal_count = as_set(rules.goal.cards), rules.goal.count
    context.takes_back = Shortcut.NEVER_TAKE_BACK not in shortcuts
    context.needs_runs = Shortcut.IGNORE_RUNS not in shortcuts
    context.prunes_untidy = Shortcut.TIDY_POSITIONS in shortcuts
    context.abstracts = Shortcut.ABSTRACTION in shortcuts
    auto_plays = rules.auto_play is not AutoPlay.NONE and Shortcut.IGNORE_AUTO_PLAY not in shortcuts
    context.auto_plays, context.settles_start = auto_plays, not auto_plays or rules.auto_play_at_start
    write_forcing(context.forcing, auto_play_of(ruleset) if auto_plays else _FORCED[ruleset.forcing])
    write_forcing(context.safe, _SAFE[setup.build])
    allowed = replace(rules, goal=STANDARD_RULES.goal)
    context.capacity[AS_ALLOWED] = _capacities(setup.fill, allowed)
    context.capacity[AS_SEARCHED] = _capacities(setup.fill, allowed if context.needs_runs else STANDARD_RULES)


def aim_at(context: Context, ruleset: Ruleset, needed: int, *, is_exact: bool) -> None:
    """Gives a search that counts moves its alternative. One that need not be exact forces more cards."""
    context.needed = needed
    if Shortcut.FORCE_NEEDED_ACES_AND_TWOS in ruleset.shortcuts:
        rule = forcing.ACES_AND_TWOS if is_exact else _SAFE[ruleset.setup.build]
        write_forcing(context.forcing, rule.only_of(needed))


def auto_play_of(ruleset: Ruleset) -> ForcingRule:
    rule = ruleset.rules.auto_play
    return _AUTO_PLAYS[
        AutoPlay.ALL if ruleset.setup.build is Build.SAME_SUIT and rule is not AutoPlay.NONE else rule
    ]


def write_forcing(record: Forcing, rule: ForcingRule) -> None:
    record.may_stay, record.despite_microsoft, record.despite_raymond, record.twin_lag = rule


def as_set(cards: Iterable[Card]) -> int:
    return sum(1 << card for card in cards)


@functools.lru_cache
def _capacities(fill: Fill, rules: Rules) -> Array:
    """The limit on runs as a table, in the shape of `Context.capacity`."""
    table = np.empty((2, MAX_CELLS + 1, MAX_COLUMNS + 1), np.int8)
    for to_empty, cells, columns in np.ndindex(table.shape):
        table[to_empty, cells, columns] = min(
            rules.capacity(fill, cells, columns, to_empty_column=bool(to_empty)), RANKS
        )
    return table
