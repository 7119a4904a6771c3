"""Commands that search one game."""

import click
from rich.text import Text

import freecell
from freecell import Client, Outcome, Verdict
from freecell_service.cli.connection import with_client
from freecell_service.cli.framework import Command, Status
from freecell_service.cli.games import with_game
from freecell_service.cli.inputs import GAME_HELP, GivenGame
from freecell_service.cli.options import BudgetOptions, with_limits, with_output
from freecell_service.cli.output import STYLES, Output, as_dict
from freecell_service.cli.stops import why_stopped
from freecell_service.cli.words import (
    counted,
    describe,
    describe_automatic,
    hint_in_words,
    labelled,
    verdict_in_words,
    win_in_words,
    word_for,
)

_MOVES_A_LINE = 16
_STATUSES = {
    Verdict.VERDICT_SOLVABLE: Status.YES,
    Verdict.VERDICT_UNSOLVABLE: Status.NO,
    Verdict.VERDICT_UNKNOWN: Status.UNKNOWN,
}


@click.command(cls=Command, epilog=GAME_HELP)
@with_game
@click.option("--short", is_flag=True, help="Search longer, for a shorter solution.")
@click.option("--shortest", is_flag=True, help="Search until no win can be shorter, or up to a limit.")
@click.option("--steps", is_flag=True, help="Show each move in words, with the board after it.")
@with_output
@with_limits
@with_client(searches=True)
def solve(
    game: GivenGame,
    short: bool,
    shortest: bool,
    steps: bool,
    out: Output,
    limits: BudgetOptions,
    client: Client,
) -> Status:
    """Decide whether a game can be won, and how.

    Piped, the output is a list of moves that `freecell check` reads, with the verdict as a comment.
    """
    kind = "shortest" if shortest else "short" if short else "any"
    answer = client.solve(game.message(), solution_kind=kind, **limits)
    moves = answer.solution.moves
    if answer.verdict == Verdict.VERDICT_SOLVABLE:
        verdict = win_in_words(answer)
    else:
        verdict = verdict_in_words(answer.verdict, answer.stop_reason)
    verdict += f" Searched {counted(answer.states_searched, 'position')}."
    status = out.conclude(_STATUSES[answer.verdict], verdict if out.is_terminal else f"# {verdict}")
    if steps:
        turns = _show_steps(game, answer.solution, out, client)
        out.data(answer, steps=[as_dict(turn) for turn in turns])
        return status
    out.data(answer)
    for start in range(0, len(moves), _MOVES_A_LINE):
        out.say(" ".join(move.notation for move in moves[start : start + _MOVES_A_LINE]))
    return status


@click.command(cls=Command, epilog=GAME_HELP)
@with_game
@click.option("--short", is_flag=True, help="Search longer, to follow a short win.")
@with_output
@with_limits
@with_client(searches=True)
def hint(game: GivenGame, short: bool, out: Output, limits: BudgetOptions, client: Client) -> Status:
    """Suggest the next move, and say why."""
    answer = client.get_hint(game.message(), solution_kind="short" if short else "any", **limits)
    out.data(answer)
    return out.conclude(_STATUSES[answer.verdict], hint_in_words(answer))


@click.command(cls=Command, epilog=GAME_HELP)
@with_game
@click.option(
    "--short", is_flag=True, help="Also find how few moves win after each, and list the best first."
)
@with_output
@with_limits
@with_client(searches=True)
def analyze(game: GivenGame, short: bool, out: Output, limits: BudgetOptions, client: Client) -> Status:
    """Give a verdict for every legal move."""
    answer = client.analyze_moves(game.message(), solution_kind="short" if short else "any", **limits)
    out.data(answer)
    status = out.conclude(_STATUSES[answer.verdict], verdict_in_words(answer.verdict, answer.stop_reason))
    for each in answer.moves:
        verdict = (f"{word_for(Verdict, each.verdict):<11}", STYLES[_STATUSES[each.verdict]])
        distance = f"; wins in {counted(each.moves_to_win, 'move')}" if each.moves_to_win else ""
        out.say(Text.assemble(f"{each.move.notation:<5} ", verdict, f" {describe(each.move)}{distance}"))
    if answer.stop_reason and status is not Status.UNKNOWN:
        is_undecided = any(each.verdict == Verdict.VERDICT_UNKNOWN for each in answer.moves)
        lack = "Some moves are unknown" if is_undecided else "The distances are rough"
        out.say(f"{lack}: {why_stopped(answer.stop_reason)}.")
    return status


@click.command("losing-move", cls=Command, epilog=GAME_HELP)
@with_game
@with_output
@with_limits
@with_client(searches=True)
def losing_move(game: GivenGame, out: Output, limits: BudgetOptions, client: Client) -> Status:
    """Find the move that threw a game away."""
    answer = client.find_losing_move(game.message(), **limits)
    out.data(answer)
    if answer.outcome == Outcome.OUTCOME_STILL_WINNABLE:
        return out.conclude(Status.YES, "No move lost the game: it can still be won.")
    if answer.outcome == Outcome.OUTCOME_LOST_FROM_START:
        return out.conclude(Status.NO, "No move lost the game: it could never be won.")
    if answer.outcome != Outcome.OUTCOME_FOUND:
        return out.conclude(Status.UNKNOWN, verdict_in_words(Verdict.VERDICT_UNKNOWN, answer.stop_reason))
    losing = answer.losing_move
    out.conclude(Status.NO, f"Move {losing.index + 1} lost the game. {labelled(losing.move)}")
    before = game.after(game.listed_moves()[: losing.index])
    out.board(client.validate_game(before.message()).position, before.under_way(), losing.move.card)
    out.say(f"This would have kept the win. {labelled(losing.better_move)}")
    return Status.NO


def _show_steps(
    game: GivenGame, solution: freecell.Solution, out: Output, client: Client
) -> list[freecell.ValidateMoveResponse]:
    turns = []
    played = game.listed_moves()
    out.board(client.validate_game(game.message()).position, game.under_way())
    for number, move in enumerate(solution.moves, 1):
        turn = client.validate_move(game.after(played).message(), move)
        played.append(move.notation)
        if not out.is_terminal:
            out.say()
        out.say(f"Move {number}. {labelled(turn.move)}", "bold")
        if turn.automatic_moves:
            out.say(describe_automatic(turn))
        out.board(turn.position, game.under_way(len(played)), turn.move.card)
        game.add_house_rules(turn.position, len(played))
        turns.append(turn)
    return turns
