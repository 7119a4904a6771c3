"""Cards, variants, deals, positions, rules and notation. The authority on what is legal.

It is plain Python, and imports nothing else of ours.

>>> position = Position.deal(617)
>>> position = position.play("1a")
>>> position.state()
<GameState.PLAYING: 1>
"""

from freecell_service.game.apps import App
from freecell_service.game.building import Build, Fill
from freecell_service.game.cards import (
    CARD_NAMES,
    DECK,
    RANKS,
    SUITS,
    Card,
    card_in_words,
    card_with_symbol,
    is_red,
    make_card,
    parse_card,
    rank_of,
    suit_of,
)
from freecell_service.game.deals import (
    LAST_DEAL,
    check_deal,
    check_deal_number,
    check_dealt_cells,
    deal_cards,
    dealing_order,
    fixed_places,
    is_dealt_as_freecell,
    lay_out,
)
from freecell_service.game.errors import (
    DealNumberError,
    GameError,
    IllegalMoveError,
    NotationError,
    PositionError,
    Violation,
    ViolationReason,
)
from freecell_service.game.goals import Goal
from freecell_service.game.moves import CELLS, COLUMNS, Move, Pile
from freecell_service.game.position import GameState, Names, Position, Turn
from freecell_service.game.replay import Game
from freecell_service.game.rules import (
    STANDARD_RULES,
    AutoPlay,
    EmptyColumnMove,
    Rules,
    Supermove,
)
from freecell_service.game.text.board_rules import rules_line
from freecell_service.game.text.board_text import format_deal
from freecell_service.game.text.deal_numbers import parse_deal_number
from freecell_service.game.text.move_text import format_move, parse_move, parse_moves, read_moves
from freecell_service.game.variants import (
    MAX_COLUMNS,
    MAX_FREE_CELLS,
    MIN_COLUMNS,
    STANDARD_COLUMNS,
    STANDARD_FREE_CELLS,
    STANDARD_SETUP,
    Numbering,
    Setup,
    Variant,
)

__all__ = [
    "CARD_NAMES",
    "CELLS",
    "COLUMNS",
    "DECK",
    "LAST_DEAL",
    "MAX_COLUMNS",
    "MAX_FREE_CELLS",
    "MIN_COLUMNS",
    "RANKS",
    "STANDARD_COLUMNS",
    "STANDARD_FREE_CELLS",
    "STANDARD_RULES",
    "STANDARD_SETUP",
    "SUITS",
    "App",
    "AutoPlay",
    "Build",
    "Card",
    "DealNumberError",
    "EmptyColumnMove",
    "Fill",
    "Game",
    "GameError",
    "GameState",
    "Goal",
    "IllegalMoveError",
    "Move",
    "Names",
    "NotationError",
    "Numbering",
    "Pile",
    "Position",
    "PositionError",
    "Rules",
    "Setup",
    "Supermove",
    "Turn",
    "Variant",
    "Violation",
    "ViolationReason",
    "card_in_words",
    "card_with_symbol",
    "check_deal",
    "check_deal_number",
    "check_dealt_cells",
    "deal_cards",
    "dealing_order",
    "fixed_places",
    "format_deal",
    "format_move",
    "is_dealt_as_freecell",
    "is_red",
    "lay_out",
    "make_card",
    "parse_card",
    "parse_deal_number",
    "parse_move",
    "parse_moves",
    "rank_of",
    "read_moves",
    "rules_line",
    "suit_of",
]
