"""A position as cards on a table, in SVG, which notebooks show."""

from collections.abc import Iterator

from freecell_service.game.cards import RANKS, SUIT_SYMBOLS, Card, is_red, rank_of, suit_of
from freecell_service.game.layout import Layout, top_cards
from freecell_service.game.moves import CELLS, COLUMNS, FOUNDATION, Pile

_WIDTH, _HEIGHT = 48, 66  # of a card
_GAP = 8
_LABEL = 20  # the height of the line above a pile
_OVERLAP = 22  # how much of a covered card shows
_PITCH = _WIDTH + _GAP


def draw(layout: Layout) -> str:
    columns, cells, foundations = layout
    across = max(len(columns), len(cells) + len(foundations))
    shapes: list[str] = []
    for index, card in enumerate(cells):
        shapes += _pile(CELLS[index], () if card is None else (card,), index, 0)
    for index, card in enumerate(top_cards(foundations), across - len(foundations)):
        shapes += _pile(FOUNDATION, () if card is None else (card,), index, 0)
    top = _LABEL + _HEIGHT + _GAP
    for index, column in enumerate(columns):
        shapes += _pile(COLUMNS[index], column, index + (across - len(columns)) / 2, top)
    width, height = across * _PITCH + _GAP, 2 * top + _OVERLAP * (max(1, *map(len, columns)) - 1)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif">'
        f'<rect width="{width}" height="{height}" rx="8" fill="#1b6b3f"/>{"".join(shapes)}</svg>'
    )


def _pile(pile: Pile, cards: tuple[Card, ...], place: float, top: int) -> Iterator[str]:
    x, y = _GAP + round(place * _PITCH), top + _LABEL
    yield _text(pile.symbol, x + _WIDTH // 2, y - 5, 12, "#d5eadd", "middle")
    yield _rectangle(x, y, "none", "#7fb596")
    for depth, card in enumerate(cards):
        yield from _card(card, x, y + depth * _OVERLAP)


def _card(card: Card, x: int, y: int) -> Iterator[str]:
    rank, suit = RANKS[rank_of(card) - 1].replace("T", "10"), SUIT_SYMBOLS[suit_of(card)]
    colour = "#c8102e" if is_red(card) else "#111"
    yield _rectangle(x, y, "#fff", "#555")
    yield _text(rank + suit, x + 4, y + 17, 16, colour, "start")
    yield _text(suit, x + _WIDTH // 2, y + _HEIGHT - 12, 32, colour, "middle")


def _rectangle(x: int, y: int, fill: str, stroke: str) -> str:
    return (
        f'<rect x="{x}" y="{y}" width="{_WIDTH}" height="{_HEIGHT}" rx="4" fill="{fill}" stroke="{stroke}"/>'
    )


def _text(text: str, x: int, y: int, size: int, colour: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" font-size="{size}" fill="{colour}" text-anchor="{anchor}">{text}</text>'
