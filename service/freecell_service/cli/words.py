"""The service's answers in English."""

from typing import Any

import freecell
from freecell_service import game
from freecell_service.cli.stops import why_stopped

ENDINGS = {
    freecell.GameState.GAME_STATE_WON: "The game is won.",
    freecell.GameState.GAME_STATE_STUCK: "The game is stuck: no move is left.",
    freecell.GameState.GAME_STATE_OUT_OF_MOVES: "The game is lost: its moves are used up.",
}
LOSSES = ENDINGS.keys() - {freecell.GameState.GAME_STATE_WON}


def finish_in_words(rules: game.Rules) -> str:
    return (
        "All the cards can go home now" if rules.goal.is_whole_win else "Moves home alone meet the goal now"
    )


def word_for(enum: Any, value: int) -> str:
    """An enum value of the contract without its prefix: "state-limit" for STOP_REASON_STATE_LIMIT."""
    prefix = enum.Name(0).removesuffix("UNSPECIFIED")
    return str(enum.Name(value)).removeprefix(prefix).lower().replace("_", "-")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def verdict_in_words(verdict: freecell.Verdict.ValueType, stop_reason: freecell.StopReason.ValueType) -> str:
    if verdict == freecell.Verdict.VERDICT_SOLVABLE:
        return "Solvable."
    if verdict == freecell.Verdict.VERDICT_UNSOLVABLE:
        return "Unsolvable: no sequence of moves wins."
    return f"Unknown: {why_stopped(stop_reason)}."


def length_in_words(solution: freecell.Solution) -> str:
    words = f"Solvable in {counted(len(solution.moves), 'move')}"
    if solution.at_least:
        words += ", and no fewer" if solution.shortest else f", and no fewer than {solution.at_least}"
    return f"{words}."


def win_in_words(answer: freecell.SolveResponse) -> str:
    words = length_in_words(answer.solution)
    if not answer.shortening_stopped:
        return words
    return f"{words} A shorter win may exist: {why_stopped(answer.shortening_stopped)}."


def hint_in_words(hint: freecell.GetHintResponse) -> str:
    if hint.explanation:
        return f"{hint.move.notation}: {hint.explanation} Hints win in {counted(hint.moves_to_win, 'move')}."
    if hint.verdict == freecell.Verdict.VERDICT_SOLVABLE:
        return ENDINGS[freecell.GameState.GAME_STATE_WON]
    return verdict_in_words(hint.verdict, hint.stop_reason)


def describe(move: freecell.Move) -> str:
    """Such as "the 9 of clubs and 2 more cards from column 1 to column 4"."""
    cards = game.card_in_words(game.parse_card(move.card))
    if move.count > 1:
        cards += f" and {counted(move.count - 1, 'more card')}"
    return f"{cards} from {game.Pile(move.source).in_words} to {game.Pile(move.destination).in_words}"


def labelled(move: freecell.Move) -> str:
    return f"{move.notation}: {describe(move)}"


def describe_automatic(turn: freecell.ValidateMoveResponse) -> str:
    return f"Went home: {' '.join(move.card for move in turn.automatic_moves)}"
