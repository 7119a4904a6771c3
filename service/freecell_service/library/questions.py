"""Questions about one position or deal."""

import functools
from typing import SupportsIndex

from freecell_service import analysis
from freecell_service.game import STANDARD_RULES, Game, Numbering, Position, Rules, Setup, Variant
from freecell_service.library.answers import Answer, Hint, Pick, Rating, word_for
from freecell_service.library.searching import (
    DEFAULT_STATES,
    Moves,
    checked,
    game_of,
    limits_of,
    next_position,
    own_solver,
)
from freecell_service.settings import Settings
from freecell_service.solver import SolutionKind

_KINDS = {word_for(kind): kind for kind in SolutionKind}
_DIFFICULTIES = {word_for(each): each for each in (None, *analysis.Difficulty)}
_HINTS_REMEMBERED = 4096


def solve(
    position: Position,
    solution_kind: str = "any",
    *,
    rules: Rules = STANDARD_RULES,
    max_states: int = DEFAULT_STATES,
    time_limit: float | None = None,
) -> Answer:
    """Decides whether a position can be won, and how. The kinds are "any", "short", "shortest" and "none"."""
    if solution_kind not in _KINDS:
        raise ValueError(
            f"solution_kind must be one of {', '.join(map(repr, _KINDS))}, not {solution_kind!r}"
        )
    position = next_position(position, rules)
    result = own_solver().solve(position, rules, limits_of(max_states, time_limit), _KINDS[solution_kind])
    return Answer(
        verdict=result.verdict,
        moves=result.moves,
        at_least=result.at_least,
        shortest=result.is_shortest and (bool(result.moves) or position.is_won),
        states=result.states,
        stop_reason=word_for(result.stop_reason or result.shortening_stopped),
    )


def hint(
    position: Position,
    moves: Moves | None = None,
    *,
    rules: Rules = STANDARD_RULES,
    max_states: int = DEFAULT_STATES,
    time_limit: float | None = None,
) -> Hint:
    """The next move of a win, in the game that starts at `position` and goes on with `moves`.

    Given all the moves so far, one hint after another wins, unless a limit cuts a search short. Without
    them, that holds only while this process remembers the hints that led to the position.
    """
    if moves is None:
        game = _game_that_led_to(next_position(position, rules), rules)[0]
    else:
        game = game_of(position, moves, rules)
    found = analysis.get_hint(own_solver(), game, limits_of(max_states, time_limit))
    if moves is None and found.move is not None:
        followed = Game(
            game.start, (*game.moves, found.move), game.rules, game.position.play(found.move, rules)
        )
        _game_that_led_to(followed.position, rules)[0] = followed
    return Hint(
        verdict=found.verdict,
        move=found.move,
        moves_to_win=len(found.line),
        explanation=found.reason.explanation if found.reason else "",
        stop_reason=word_for(found.stop_reason),
    )


def rate(
    number: int | Position, *, max_states: int = DEFAULT_STATES, time_limit: float | None = None
) -> Rating:
    """How hard a deal of standard FreeCell is, given by its number or as any layout."""
    layout = Position.deal(number) if isinstance(number, SupportsIndex) else checked(number)
    analysis.check_rateable(layout)
    solver, limits = own_solver(), limits_of(max_states, time_limit)
    score = analysis.score_deal(solver, layout, limits)  # first: the rating may take all the time
    rating = analysis.rate_deal(solver, layout, limits)
    return Rating(
        cells_at_least=rating.cells_at_least,
        exact=rating.exact,
        difficulty=word_for(rating.difficulty),
        score=score.value,
        stop_reason=word_for(rating.stop_reason or score.stop_reason),
    )


def pick_deal(
    key: str = "",
    *,
    difficulty: str | None = None,
    min_score: int | None = None,
    max_score: int | None = None,
    max_number: int = analysis.DEFAULT_MAX_NUMBER,
    variant: Variant | str | None = None,
    columns: int | None = None,
    free_cells: int | None = None,
    numbering: Numbering | str = Numbering.MICROSOFT,
    rules: Rules = STANDARD_RULES,
    max_states: int = Settings.max_states,
    time_limit: float | None = None,
) -> Pick:
    """A deal that is proved winnable: the one that a server picks for this key, or a random one without."""
    if difficulty not in _DIFFICULTIES:
        raise ValueError(
            f"difficulty must be one of {', '.join(map(repr, _DIFFICULTIES))}, not {difficulty!r}"
        )
    setup = Setup.of(variant, columns, free_cells, numbering)
    terms = analysis.PickTerms(
        key, _DIFFICULTIES[difficulty], min_score or 0, max_score or 0, max_number, setup, rules
    )
    found = analysis.pick_deal(own_solver(), terms, limits_of(max_states, time_limit))
    return Pick(number=found.number, score=found.score, stop_reason=word_for(found.stop_reason))


@functools.lru_cache(_HINTS_REMEMBERED)
def _game_that_led_to(position: Position, rules: Rules) -> list[Game]:
    """A place for one game. Hints need the moves so far, or each might take back the one before."""
    return [Game.replay(position, rules=rules)]
