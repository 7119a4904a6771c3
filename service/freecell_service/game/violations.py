"""What a player is told about each broken rule."""

from freecell_service.game.building import Build, Fill
from freecell_service.game.cards import (
    KING,
    RANK_WORDS,
    SUIT_WORDS,
    Card,
    card_in_words,
    is_red,
    make_card,
    rank_of,
    suit_of,
)
from freecell_service.game.errors import IllegalMoveError, Violation, ViolationReason
from freecell_service.game.moves import Move, Pile


def game_already_won() -> IllegalMoveError:
    return _error(ViolationReason.GAME_ALREADY_WON, "the game is already won")


def out_of_moves() -> IllegalMoveError:
    return _error(ViolationReason.OUT_OF_MOVES, "the moves that the goal allows are used up")


def no_such_cell(cell: Pile, free_cells: int) -> IllegalMoveError:
    cells = _counted(free_cells, "free cell") if free_cells else "no free cells"
    slip = ", and the foundation is written h" if cell is Pile.CELL_F else ""
    return _error(ViolationReason.NO_SUCH_CELL, f"there is no {cell.in_words}: this game has {cells}{slip}")


def from_foundation() -> IllegalMoveError:
    return _error(ViolationReason.FROM_FOUNDATION, "a card cannot be taken back from the foundation")


def nothing_home() -> IllegalMoveError:
    return _error(ViolationReason.SOURCE_EMPTY, "no card is on the foundations")


def not_on_top(card: Card) -> IllegalMoveError:
    return _error(ViolationReason.WRONG_CARD, f"{card_in_words(card)} is not on top of its foundation")


def unclear_take_back(fitting: list[Card], destination: Pile) -> IllegalMoveError:
    if not fitting:
        return _error(
            ViolationReason.WRONG_CARD, f"no foundation's top card can go to {destination.in_words}"
        )
    example = Move(Pile.FOUNDATION, destination, 1, fitting[0])
    message = f"several cards could be taken back to {destination.in_words}: name one, as in {example}"
    return _error(ViolationReason.WRONG_CARD, message)


def same_pile(pile: Pile) -> IllegalMoveError:
    return _error(ViolationReason.SAME_PILE, f"the move starts and ends at {pile.in_words}")


def source_empty(source: Pile) -> IllegalMoveError:
    return _error(ViolationReason.SOURCE_EMPTY, f"{source.in_words} is empty")


def card_elsewhere(card: Card, source: Pile) -> IllegalMoveError:
    return _error(ViolationReason.WRONG_CARD, f"{card_in_words(card)} is not in {source.in_words}")


def count_disagrees(card: Card, depth: int, count: int) -> IllegalMoveError:
    message = f"moving {card_in_words(card)} takes {_counted(depth, 'card')}, not {count}"
    return _error(ViolationReason.WRONG_CARD, message)


def cell_occupied(cell: Pile, occupant: Card) -> IllegalMoveError:
    return _error(ViolationReason.CELL_OCCUPIED, f"{cell.in_words} already holds {card_in_words(occupant)}")


def one_card_only(direction: str, pile: Pile) -> IllegalMoveError:
    message = f"only one card at a time can move {direction} {pile.in_words}"
    return _error(ViolationReason.TOO_MANY_CARDS, message, max_cards=1)


def not_a_run(build: Build, source: Pile, count: int, run: int) -> IllegalMoveError:
    message = (
        f"cards move together only if they go down in {build.value}: "
        f"{source.in_words} ends in a run of {run}, not {count}"
    )
    return _error(ViolationReason.NOT_A_RUN, message)


def does_not_fit(build: Build, card: Card, parent: Card) -> IllegalMoveError:
    attempt = f"{card_in_words(card)} cannot go on {card_in_words(parent)}"
    if rank_of(card) == KING:
        return _error(ViolationReason.WRONG_RANK, f"{attempt}: a king needs an empty column")
    rank_fits = rank_of(card) + 1 == rank_of(parent)
    if build is Build.ANY_SUIT:
        return _error(ViolationReason.WRONG_RANK, f"{attempt}: it needs any {RANK_WORDS[rank_of(card)]}")
    if build is Build.SAME_SUIT:
        [needed] = build.parents[card]
        reason = ViolationReason.WRONG_SUIT if rank_fits else ViolationReason.WRONG_RANK
        return _error(reason, f"{attempt}: it needs {card_in_words(needed)}")
    own, other = ("red", "black") if is_red(card) else ("black", "red")
    if rank_fits:
        return _error(ViolationReason.WRONG_COLOR, f"{attempt}: both are {own}")
    return _error(ViolationReason.WRONG_RANK, f"{attempt}: it needs a {other} {RANK_WORDS[rank_of(card)]}")


def does_not_fill(fill: Fill, card: Card) -> IllegalMoveError:
    if fill is Fill.NONE:
        return _error(ViolationReason.COLUMN_STAYS_EMPTY, "in this game, an empty column stays empty")
    message = f"{card_in_words(card)} cannot go to an empty column: only a king can fill one"
    return _error(ViolationReason.KINGS_ONLY, message)


def not_next_on_foundation(card: Card, reached: int) -> IllegalMoveError:
    suit = suit_of(card)
    message = (
        f"{card_in_words(card)} cannot go to the foundation yet: "
        f"{SUIT_WORDS[suit]} need {card_in_words(make_card(reached + 1, suit))} first"
    )
    return _error(ViolationReason.NOT_NEXT_ON_FOUNDATION, message)


def no_room(count: int, capacity: int) -> IllegalMoveError:
    message = f"that is a run of {count} cards, and only {capacity} can move at once"
    return _error(ViolationReason.TOO_MANY_CARDS, message, max_cards=capacity)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _error(reason: ViolationReason, clause: str, max_cards: int = 0) -> IllegalMoveError:
    return IllegalMoveError(Violation(reason, f"{clause[0].upper()}{clause[1:]}.", max_cards))
