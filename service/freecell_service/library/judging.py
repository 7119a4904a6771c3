"""Questions about moves: those that could be played, and those that were."""

from freecell_service import analysis
from freecell_service.game import STANDARD_RULES, Game, Position, Rules
from freecell_service.library.answers import Analysis, LosingMove, MoveReview, MoveVerdict, Review, word_for
from freecell_service.library.searching import (
    DEFAULT_STATES,
    Moves,
    game_of,
    limits_of,
    next_position,
    own_solver,
    read_moves,
)


def analyze_moves(
    position: Position,
    *,
    rules: Rules = STANDARD_RULES,
    max_states: int = DEFAULT_STATES,
    time_limit: float | None = None,
) -> Analysis:
    """A verdict for the position, and for each of its legal moves."""
    found = analysis.analyze_moves(
        own_solver(), game_of(position, (), rules), limits_of(max_states, time_limit)
    )
    moves = tuple(MoveVerdict(move=each.move, verdict=each.verdict) for each in found.moves)
    return Analysis(verdict=found.verdict, moves=moves, stop_reason=word_for(found.stop_reason))


def find_losing_move(
    start: Position,
    moves: Moves,
    *,
    rules: Rules = STANDARD_RULES,
    max_states: int = DEFAULT_STATES,
    time_limit: float | None = None,
) -> LosingMove:
    """The move that threw the game away, and a better one. Raises `IllegalMoveError`."""
    found = analysis.find_losing_move(
        own_solver(), game_of(start, moves, rules), limits_of(max_states, time_limit)
    )
    index, move, better = found.losing_move or (None, None, None)
    return LosingMove(
        outcome=word_for(found.outcome) or "",
        index=index,
        move=move,
        better=better,
        stop_reason=word_for(found.stop_reason),
    )


def review(
    start: Position,
    moves: Moves,
    *,
    rules: Rules = STANDARD_RULES,
    max_states: int = DEFAULT_STATES,
    time_limit: float | None = None,
) -> Review:
    """Judges each move of a game, up to the first illegal one."""
    game, violation = Game.replay_legal_part(next_position(start, rules), read_moves(moves, start), rules)
    found = analysis.review_game(own_solver(), game, limits_of(max_states, time_limit))
    return Review(
        moves=tuple(
            MoveReview(
                move=each.move,
                verdict=each.verdict,
                moves_to_win=each.moves_to_win,
                cost=each.cost,
                better=each.better,
            )
            for each in found.moves
        ),
        par=found.par,
        won=violation is None and game.position.is_won,
        violation=violation.message if violation else None,
        stop_reason=word_for(found.stop_reason),
    )
