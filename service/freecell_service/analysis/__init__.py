"""The questions that a game asks, answered by searches. What is not proved is reported as unknown.

The library exports their results, so the fields that docs/library.md names are promised.

It may import `game` and `solver`.
"""

from freecell_service.analysis.distances import COACHING_KINDS
from freecell_service.analysis.hints import Hint, get_hint
from freecell_service.analysis.losing_move import LosingMove, Outcome, find_losing_move
from freecell_service.analysis.move_verdicts import Analysis, MoveVerdict, analyze_moves
from freecell_service.analysis.picking import DEFAULT_MAX_NUMBER, Pick, PickError, PickTerms, pick_deal
from freecell_service.analysis.rating import Difficulty, Rating, check_rateable, rate_deal
from freecell_service.analysis.reasons import Purpose
from freecell_service.analysis.review import MoveReview, Review, review_game
from freecell_service.analysis.scoring import SCORES, Score, score_deal

__all__ = [
    "COACHING_KINDS",
    "DEFAULT_MAX_NUMBER",
    "SCORES",
    "Analysis",
    "Difficulty",
    "Hint",
    "LosingMove",
    "MoveReview",
    "MoveVerdict",
    "Outcome",
    "Pick",
    "PickError",
    "PickTerms",
    "Purpose",
    "Rating",
    "Review",
    "Score",
    "analyze_moves",
    "check_rateable",
    "find_losing_move",
    "get_hint",
    "pick_deal",
    "rate_deal",
    "review_game",
    "score_deal",
]
