"""Sets of cards as the bits of an integer. Bit n is card n, so each rank is four bits: C, D, H, S."""

from freecell_service.solver.jit.decorators import inline
from freecell_service.solver.jit.intrinsics import WORD_BITS, leading_zeros, trailing_zeros

RANKS = 13
SUITS = 4
"""Also the shift that raises every card of a set by one rank."""
CARDS = RANKS * SUITS
NO_CARD = CARDS

DECK = (1 << CARDS) - 1
ACES = (1 << SUITS) - 1
ABOVE_TWOS = DECK & ~(ACES | ACES << SUITS)
CLUBS = DECK // ACES
DIAMONDS, HEARTS, SPADES = CLUBS << 1, CLUBS << 2, CLUBS << 3
BLACK_PAIR, RED_PAIR = 0b1001, 0b0110

# Flipping one bit of a card's suit gives one of the two suits of the other colour; both, its twin.
NEAR, FAR, TWIN = 0b01, 0b10, 0b11


@inline
def only(card: int) -> int:
    return 1 << card


@inline
def lowest(cards: int) -> int:
    """The card of lowest rank, or `NO_CARD`."""
    return trailing_zeros(cards | only(NO_CARD))


@inline
def highest(cards: int) -> int:
    """The card of highest rank, or -1."""
    return WORD_BITS - 1 - leading_zeros(cards)


@inline
def without_lowest(cards: int) -> int:
    return cards & (cards - 1)


@inline
def up_to(cards: int, card: int) -> int:
    """Of a run, this card and those that lie on it."""
    return cards & (only(card + 1) - 1)


@inline
def rank(card: int) -> int:
    """From 0 for an ace to 12 for a king; 13 for `NO_CARD`."""
    return card >> 2


@inline
def whole_rank(card: int) -> int:
    return ACES << (card & ~TWIN)


@inline
def suit_below(card: int) -> int:
    """The lower cards of this one's suit."""
    return CLUBS << (card & TWIN) & (only(card) - 1)


@inline
def swap_suits(cards: int, side: int) -> int:
    """Each card's counterpart of the other colour, `NEAR` or `FAR`."""
    lower = CLUBS | (HEARTS if side == NEAR else DIAMONDS)
    return (cards & lower) << side | cards >> side & lower


@inline
def opposites(cards: int) -> int:
    """Every card of the same rank as one of these, and of the other colour."""
    red, black = (cards >> 1 | cards >> 2) & CLUBS, (cards | cards >> 3) & CLUBS
    return red * BLACK_PAIR | black * RED_PAIR


@inline
def twins(cards: int) -> int:
    """Every card of the same rank and colour as one of these, and of the other suit."""
    return (cards & CLUBS) << 3 | (cards & DIAMONDS) << 1 | (cards & HEARTS) >> 1 | (cards & SPADES) >> 3


@inline
def whole_ranks(cards: int) -> int:
    """Every card of the same rank as one of these."""
    pairs = cards | cards >> 2
    return ((pairs | pairs >> 1) & CLUBS) * ACES


@inline
def next_home(home: int) -> int:
    """The cards that the foundations take next."""
    return (home << SUITS | ACES) & DECK & ~home
