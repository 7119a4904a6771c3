"""The command that judges a played game."""

import click
from rich.text import Text

import freecell
from freecell import Client, Verdict
from freecell_service.cli.advice import advice
from freecell_service.cli.connection import with_client
from freecell_service.cli.framework import Command, Status
from freecell_service.cli.games import with_game_and_moves
from freecell_service.cli.inputs import GAME_HELP, GivenGame
from freecell_service.cli.options import BudgetOptions, with_limits, with_output
from freecell_service.cli.output import STYLES, Output
from freecell_service.cli.stops import why_stopped
from freecell_service.cli.words import counted, labelled


@click.command(cls=Command, epilog=GAME_HELP)
@with_game_and_moves
@with_output
@with_limits
@with_client(searches=True)
def review(game: GivenGame, out: Output, limits: BudgetOptions, client: Client) -> Status:
    """Judge every move of a game: which cost something, and which lost it?

    A move's cost is how much longer the shortest known win became. Par is the shortest known win from the
    start. Exit status: 0 the game is won or can be, 1 it is lost or has an illegal move, 3 unknown.
    """
    answer = client.review_game(game.message(), **limits)
    out.data(answer)
    for number, each in enumerate(answer.moves, 1):
        out.say(Text.assemble(f"{number:>3}. {each.move.notation:<5}", *_remarks(each)))
    if answer.stop_reason:
        out.say(
            f"This review is rough or incomplete: {why_stopped(answer.stop_reason)}.", STYLES[Status.UNKNOWN]
        )
    if answer.HasField("violation"):
        illegal = f"Move {len(answer.moves) + 1} ({game.listed_moves()[len(answer.moves)]}) is illegal."
        found = advice(game, client.validate_game(game.message()), client)
        out.say(" ".join(filter(None, [illegal, answer.violation.message, found])), STYLES[Status.NO])
    status = out.conclude(*_ending(answer))
    return Status.NO if answer.HasField("violation") else status


def _remarks(each: freecell.MoveReview) -> list[tuple[str, str]]:
    better = [(f" Better: {labelled(each.better)}", "")] if each.HasField("better") else []
    if each.verdict == Verdict.VERDICT_UNSOLVABLE:
        return [(" ?? loses the game.", STYLES[Status.NO]), *better] if better else [(" lost", "dim")]
    if each.verdict == Verdict.VERDICT_UNKNOWN:
        return [(" unknown", "dim")]
    cost = [(f" ? costs {counted(each.cost, 'move')}.", STYLES[Status.UNKNOWN])] if each.cost else []
    return [(f" {each.moves_to_win:>3} to go", "dim"), *cost, *better]


def _ending(answer: freecell.ReviewGameResponse) -> tuple[Status, str]:
    played, par = counted(len(answer.moves), "move"), f"par is {answer.par}"
    last = answer.moves[-1] if answer.moves else None
    verdict = last.verdict if last else Verdict.VERDICT_SOLVABLE if answer.par else None
    if verdict == Verdict.VERDICT_SOLVABLE:
        left = last.moves_to_win if last else answer.par
        return (
            Status.YES,
            f"After {played}, {left:,} more can win; {par}." if left else f"Won in {played}; {par}.",
        )
    if answer.won:
        return Status.YES, "The game was won from the start."
    if verdict != Verdict.VERDICT_UNSOLVABLE and answer.stop_reason:
        return Status.UNKNOWN, f"It is not known whether the game can be won after {played}."
    if answer.par or answer.stop_reason:
        return Status.NO, f"Lost after {played}" + f"; {par}" * bool(answer.par) + "."
    return Status.NO, "The game could never be won."
