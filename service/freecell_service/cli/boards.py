"""A position on the screen, and as text for other programs."""

import itertools

from rich.text import Text

import freecell
from freecell_service import game

_WIDTH = 5  # of a place for a card
_SYMBOLS = dict(zip(game.SUITS, "♣♦♥♠", strict=True))
_RED = "bright_red"
_FAINT = "dim"


def board_text(position: freecell.Position, setup: game.Setup, rules: game.Rules) -> str:
    """The board as fc-solve reads it, with its rules."""
    columns = [column.cards for column in position.columns]
    return game.Position.from_names(columns, position.cells, position.foundations, setup).text(rules)


def draw(position: freecell.Position, *, symbols: bool, marked: str = "") -> Text:
    """The board as a player sees it. `marked` is a card to stand out; `symbols` is for suits."""

    def face(card: str) -> Text:
        rank, suit = card[0], card[1]
        style = f"{_RED if game.is_red(game.parse_card(card)) else ''} {'reverse' if card == marked else ''}"
        name = ("10" if rank == "T" else rank) + (_SYMBOLS[suit] if symbols else suit)
        return Text.assemble(" " * (3 - len(name)), (name, style.strip()))

    def slot(card: str) -> Text:
        return Text.assemble(("[", _FAINT), face(card) if card else "   ", ("]", _FAINT))

    gap = "  " if position.cells else ""
    cell_labels = "".join(_label(cell) for cell in game.CELLS[: len(position.cells)])
    lines = [
        Text(f"{cell_labels}{gap}{_label(game.Pile.FOUNDATION)}", _FAINT),
        Text.assemble(*map(slot, position.cells), gap, *map(slot, position.foundations)),
        Text(),
        Text("".join(map(_label, game.COLUMNS[: len(position.columns)])), _FAINT),
    ]
    for row in itertools.zip_longest(*(column.cards for column in position.columns)):
        lines.append(Text.assemble(*(Text.assemble(" ", face(card) if card else "   ", " ") for card in row)))
    for line in lines:
        line.rstrip()
    return Text("\n").join(lines)


def _label(pile: game.Pile) -> str:
    return pile.symbol.center(_WIDTH)
