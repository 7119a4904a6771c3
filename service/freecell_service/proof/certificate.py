"""Writes certificates, in the format of docs/proofs.md."""

from collections.abc import Iterable

from freecell_service.game import CARD_NAMES, Card, Position, is_red


def write_certificate(position: Position, remembered: Iterable[Card]) -> str:
    """Claims that the position is lost even in the game that remembers only the kinds of these cards."""
    names = position.names()
    piles = ["".join(pile) or "-" for pile in (names.cells, *names.columns)]
    kinds = dict.fromkeys(CARD_NAMES[card][0] + ("r" if is_red(card) else "b") for card in sorted(remembered))
    lines = [
        ["freecell-loss", "1"],
        ["cells", str(len(position.cells))],
        ["start", *piles],
        ["remember", *kinds],
        ["force", "yes"],
    ]
    return "".join(" ".join(words) + "\n" for words in lines)
