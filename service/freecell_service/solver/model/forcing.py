"""Which cards go home at once: because auto-play sends them, or because no win is lost by it."""

from freecell_service.game import AutoPlay
from freecell_service.solver.jit.decorators import inline
from freecell_service.solver.jit.records import Record
from freecell_service.solver.model.cardsets import ABOVE_TWOS, DECK, SUITS, next_home, opposites, twins


class Forcing(Record):
    """An auto-play rule as sets of cards: which of them it may leave in play, and whose rule it follows."""

    may_stay: int
    """Every other card goes home as soon as it can."""
    despite_microsoft: int
    """Those that stay even if Microsoft's rule would send them."""
    despite_raymond: int
    """The same for Raymond's rule."""


FORCINGS: dict[AutoPlay | None, tuple[int, int, int]] = {
    AutoPlay.MICROSOFT: (ABOVE_TWOS, 0, DECK),
    AutoPlay.RAYMOND: (ABOVE_TWOS, DECK, 0),
    AutoPlay.SAFE: (ABOVE_TWOS, 0, 0),
    AutoPlay.ALL: (0, 0, 0),
}


@inline
def _kept_by_microsoft(in_play: int) -> int:
    """The cards that have a child in play."""
    return opposites(in_play) << SUITS


@inline
def _kept_by_raymond(in_play: int) -> int:
    """The cards whose children, or the children of those, could not follow them home."""
    return opposites(in_play) << 2 * SUITS | twins(in_play) << 3 * SUITS


@inline
def kept_back(forcing: Forcing, in_play: int) -> int:
    """The cards that the rule leaves in play while these are."""
    if not forcing.may_stay:
        return 0
    by_microsoft = _kept_by_microsoft(in_play) | forcing.despite_microsoft
    return forcing.may_stay & by_microsoft & (_kept_by_raymond(in_play) | forcing.despite_raymond)


@inline
def forced_home(forcing: Forcing, home: int) -> int:
    return next_home(home) & ~kept_back(forcing, DECK & ~home)


@inline
def safe_home(home: int) -> int:
    """What `forced_home` is under the safe rule."""
    return next_home(home) & ~(_kept_by_microsoft(DECK & ~home) & _kept_by_raymond(DECK & ~home))
