"""The conventions in which one program differs from another. None of them changes a verdict."""

import enum
from dataclasses import dataclass

from freecell_service.game.variants import Variant


class Supermove(enum.Enum):
    """How many cards may move at once."""

    STANDARD = enum.auto()
    FREE_CELLS_ONLY = enum.auto()
    WINDOWS_XP = enum.auto()
    SINGLE_CARD = enum.auto()

    def capacity(
        self, variant: Variant, empty_cells: int, empty_columns: int, *, to_empty_column: bool
    ) -> int:
        """The most cards in one move. `empty_columns` does not count the destination."""
        if variant.kings_only:
            empty_columns = 0  # no part of a run could wait in one
        if self is Supermove.STANDARD:
            return (empty_cells + 1) << empty_columns
        if self is Supermove.SINGLE_CARD:
            return 1
        if self is Supermove.WINDOWS_XP and not to_empty_column:
            return (empty_cells + 1) * (empty_columns + 1)
        return empty_cells + 1


class AutoPlay(enum.Enum):
    """Which cards go to the foundations by themselves after each move."""

    NONE = enum.auto()
    MICROSOFT = enum.auto()
    """Aces, twos, and any card once both foundations of the other colour have reached the rank below it.

    In a game built by suit, every card that can go.
    """


class EmptyColumnMove(enum.Enum):
    """How many cards go to an empty column when the move does not say."""

    ONE_CARD = enum.auto()
    WINDOWS = enum.auto()
    """As much of the run as the free cells alone can carry."""
    LONGEST_RUN = enum.auto()


@dataclass(frozen=True, slots=True)
class Rules:
    supermove: Supermove = Supermove.STANDARD
    auto_play: AutoPlay = AutoPlay.NONE
    empty_column_move: EmptyColumnMove = EmptyColumnMove.ONE_CARD

    def __post_init__(self) -> None:
        kinds = {"supermove": Supermove, "auto_play": AutoPlay, "empty_column_move": EmptyColumnMove}
        for name, kind in kinds.items():
            if not isinstance(value := getattr(self, name), kind):
                choices = ", ".join(f"{kind.__name__}.{choice}" for choice in kind.__members__)
                raise TypeError(f"{name} must be one of {choices}, not {value!r}")


STANDARD_RULES = Rules()
