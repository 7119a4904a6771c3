"""Questions about one position, game or deal."""

from typing import SupportsIndex

from freecell_service import analysis
from freecell_service.analysis import Analysis, Hint, LosingMove, Pick, Rating, Review
from freecell_service.game import (
    Build,
    Fill,
    Game,
    Numbering,
    Position,
    Rules,
    Setup,
    Variant,
)
from freecell_service.game.rules import STANDARD_RULES, rules_or_usual
from freecell_service.library.answers import Answer
from freecell_service.library.searching import (
    DEFAULT_STATES,
    Moves,
    checked,
    game_of,
    kind_of,
    limits_of,
    own_solver,
    read_moves,
)
from freecell_service.settings import Settings

_DIFFICULTIES = {None: None} | {each.value: each for each in analysis.Difficulty}


def solve(
    position: Position,
    solution_kind: str = "any",
    *,
    rules: Rules = STANDARD_RULES,
    max_states: int = DEFAULT_STATES,
    time_limit: float | None = None,
) -> Answer:
    """Decides whether a position can be won, and how. The kinds are "any", "short", "shortest" and "none"."""
    kind = kind_of(solution_kind)
    rules = checked(position).rules_or_usual(rules)
    position = position.begin(rules)
    result = own_solver().solve(position, rules, limits_of(max_states, time_limit), kind)
    return Answer(
        verdict=result.verdict,
        moves=result.moves,
        at_least=result.at_least,
        shortest=result.is_shortest and (bool(result.moves) or rules.goal.is_met(position.foundations)),
        states=result.states,
        stop_reason=result.stop_reason or result.shortening_stopped,
    )


def hint(
    position: Position,
    moves: Moves | None = None,
    *,
    solution_kind: str = "any",
    rules: Rules = STANDARD_RULES,
    max_states: int = DEFAULT_STATES,
    time_limit: float | None = None,
) -> Hint:
    """The next move of a win, in the game that starts at `position` and goes on with `moves`.

    Given all the moves so far, one hint after another wins, unless a limit cuts a search short. Given only
    the present position, a hint may take back the one before. With "short", hints follow a short win.
    """
    game = game_of(position, () if moves is None else moves, rules)
    kind = kind_of(solution_kind, analysis.COACHING_KINDS)
    return analysis.get_hint(own_solver(), game, limits_of(max_states, time_limit), kind)


def analyze_moves(
    position: Position,
    *,
    solution_kind: str = "any",
    rules: Rules = STANDARD_RULES,
    max_states: int = DEFAULT_STATES,
    time_limit: float | None = None,
) -> Analysis:
    """A verdict for the position and for each legal move. With "short", the moves have distances too."""
    game, kind = game_of(position, (), rules), kind_of(solution_kind, analysis.COACHING_KINDS)
    return analysis.analyze_moves(own_solver(), game, limits_of(max_states, time_limit), kind)


def find_losing_move(
    start: Position,
    moves: Moves,
    *,
    rules: Rules = STANDARD_RULES,
    max_states: int = DEFAULT_STATES,
    time_limit: float | None = None,
) -> LosingMove:
    """The move that threw the game away, and a better one. Raises `IllegalMoveError`."""
    return analysis.find_losing_move(
        own_solver(), game_of(start, moves, rules), limits_of(max_states, time_limit)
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
    rules = checked(start).rules_or_usual(rules)
    game, violation = Game.replay_legal_part(start.begin(rules), read_moves(moves, start), rules)
    return analysis.review_game(own_solver(), game, limits_of(max_states, time_limit), violation)


def rate(
    number: int | Position, *, max_states: int = DEFAULT_STATES, time_limit: float | None = None
) -> Rating:
    """How hard a deal of standard FreeCell is, given by its number or as any layout."""
    layout = Position.deal(number) if isinstance(number, SupportsIndex) else checked(number)
    analysis.check_rateable(layout)
    return analysis.rate_deal(own_solver(), layout, limits_of(max_states, time_limit))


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
    build: Build | str | None = None,
    fill: Fill | str | None = None,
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
    setup = Setup.of(variant, columns, free_cells, numbering, build=build, fill=fill)
    rules = rules_or_usual(rules, setup.variant)
    terms = analysis.PickTerms(
        key, _DIFFICULTIES[difficulty], min_score or 0, max_score or 0, max_number, setup, rules
    )
    return analysis.pick_deal(own_solver(), terms, limits_of(max_states, time_limit))
