"""Positions, kinds and a certificate for the tests of proofs."""

from freecell_service.game import DECK, STANDARD_RULES, Position, is_red, rank_of, suit_of
from freecell_service.proof import checker
from freecell_service.proof.certificate import write_certificate

LOST = """freecell-loss 1
cells 4
start - AH3DKDJC6CJDKC AS3H6H5D2C7D8D 4HQS5S5CTH8H2S ACQC4D8CQH9C3S 2D8S9H9D6D2H 6S7HJHTDTCQD TSAD9SKH4S4C \
JSKS3C7C7S5H
remember Tb
force yes
"""


def parsed(position, remembered, rules=STANDARD_RULES):
    return checker.parse(write_certificate(position, remembered, rules))


def any_kinds(rng):
    """The cards of no kinds, all of them, or some."""
    share = rng.choice([0, 0.2, 0.5, 0.8, 1])
    kinds = {(rank, red) for rank in range(1, 14) for red in (False, True) if rng.random() < share}
    return [card for card in DECK if (rank_of(card), is_red(card)) in kinds]


def small_position(rng, lowest, highest, most_columns=10, most_cells=8):
    """Uneven foundations, with the other cards in any number of cells and columns, many of them stacked."""
    middle = rng.randint(lowest, highest)
    foundations = tuple(min(12, max(0, middle + rng.randint(-2, 2))) for _ in range(4))
    cards = [card for card in DECK if rank_of(card) > foundations[suit_of(card)]]
    rng.shuffle(cards)
    cells = [cards.pop() if cards and rng.random() < 0.7 else None for _ in range(rng.randint(0, most_cells))]
    columns = [[] for _ in range(rng.randint(4, most_columns))]
    while cards:
        column = rng.choice(columns)
        column.append(cards.pop())
        while rng.random() < 0.6 and (fitting := [card for card in cards if fits(card, column[-1])]):
            column.append(fitting[0])
            cards.remove(fitting[0])
    return Position(tuple(map(tuple, columns)), tuple(cells), foundations)


def fits(card, parent):
    return rank_of(card) + 1 == rank_of(parent) and is_red(card) != is_red(parent)
