"""Which cards go home at once: because auto-play sends them, or because no win is lost by it."""

from typing import NamedTuple

from freecell_service.solver.jit.decorators import inline
from freecell_service.solver.jit.records import Record
from freecell_service.solver.model.cardsets import ABOVE_TWOS, DECK, SUITS, next_home, opposites, twins


class Forcing(Record):
    """A rule as sets of cards: which of them it may leave in play, and whose rule it follows."""

    may_stay: int
    """Every other card goes home as soon as it can."""
    despite_microsoft: int
    """Those that stay even if Microsoft's rule would send them."""
    despite_raymond: int
    """The same for Raymond's rule."""
    twin_lag: int
    """By Raymond's rule, a card stays while the other suit of its colour has a card so many ranks lower."""


class ForcingRule(NamedTuple):
    """The values for a `Forcing`."""

    may_stay: int
    despite_microsoft: int = 0
    despite_raymond: int = 0
    twin_lag: int = 3

    def only_of(self, cards: int) -> "ForcingRule":
        """The same rule, except that every other card stays."""
        may_stay, despite_microsoft, despite_raymond = (each | DECK & ~cards for each in self[:-1])
        return ForcingRule(may_stay, despite_microsoft, despite_raymond, self.twin_lag)


MICROSOFT = ForcingRule(ABOVE_TWOS, despite_raymond=DECK)
RAYMOND = ForcingRule(ABOVE_TWOS, despite_microsoft=DECK)
SAFE = ForcingRule(ABOVE_TWOS)
SAFE_BY_RANK = RAYMOND._replace(twin_lag=2)
ALL = ForcingRule(0)
ACES_AND_TWOS = ALL.only_of(DECK & ~ABOVE_TWOS)
NOTHING = ALL.only_of(0)


@inline
def kept_back(forcing: Forcing, in_play: int) -> int:
    """The cards that the rule leaves in play while these are."""
    if not forcing.may_stay:
        return 0
    # Microsoft keeps a card that has a child in play. Raymond, one whose family could not follow it home.
    by_microsoft = opposites(in_play) << SUITS
    by_raymond = opposites(in_play) << 2 * SUITS | twins(in_play) << forcing.twin_lag * SUITS
    return (
        forcing.may_stay & (by_microsoft | forcing.despite_microsoft) & (by_raymond | forcing.despite_raymond)
    )


@inline
def forced_home(forcing: Forcing, home: int) -> int:
    return next_home(home) & ~kept_back(forcing, DECK & ~home)
