"""Commands that apply the rules, without searching."""

import click

import freecell
from freecell import Client
from freecell_service.cli.advice import advice, violation_in_words
from freecell_service.cli.connection import with_client
from freecell_service.cli.framework import Command, Status
from freecell_service.cli.games import with_game, with_game_and_moves
from freecell_service.cli.inputs import GAME_HELP, GivenGame
from freecell_service.cli.options import with_output
from freecell_service.cli.output import STYLES, Output
from freecell_service.cli.words import (
    ENDINGS,
    LOSSES,
    counted,
    describe,
    describe_automatic,
    finish_in_words,
    labelled,
)


@click.command(cls=Command, epilog=GAME_HELP)
@with_game
@with_output
@with_client(searches=False)
def show(game: GivenGame, out: Output, client: Client) -> Status:
    """Show the board after the moves.

    Piped, it is text that fc-solve reads, with a last line for any rules that are not standard.
    """
    listed = client.list_legal_moves(game.message())  # refuses a game with an illegal move
    position = client.validate_game(game.message()).position
    game.add_house_rules(position)
    out.data(position)
    out.board(position, game.under_way())
    return _end(listed, game, out)


@click.command(cls=Command, epilog=GAME_HELP)
@with_game
@with_output
@with_client(searches=False)
def moves(game: GivenGame, out: Output, client: Client) -> Status:
    """List the legal moves."""
    listed = client.list_legal_moves(game.message())
    out.data(listed)
    for each in listed.moves:
        out.say(f"{each.notation:<5} {describe(each)}")
    return _end(listed, game, out)


@click.command(cls=Command, epilog=GAME_HELP)
@with_game
@click.argument("candidate", metavar="MOVE")
@with_output
@with_client(searches=False)
def move(game: GivenGame, candidate: str, out: Output, client: Client) -> Status:
    """Check one more move, and show the board after it."""
    turn = client.validate_move(game.message(), candidate)
    moves_made = len(game.listed_moves()) + turn.legal
    game.add_house_rules(turn.position, moves_made)
    out.data(turn)
    if not turn.legal:
        out.aside(f"Illegal. {violation_in_words(turn.violation)}", STYLES[Status.NO])
        if out.is_terminal:
            out.board(turn.position, game.under_way())
        return Status.NO
    out.aside(f"Legal. {labelled(turn.move)}", STYLES[Status.YES])
    if turn.automatic_moves:
        out.aside(describe_automatic(turn))
    out.board(turn.position, game.under_way(moves_made), turn.move.card)
    _end(turn, game, out)
    return Status.YES


@click.command(cls=Command, epilog=GAME_HELP)
@with_game_and_moves
@click.option(
    "--require-win", is_flag=True, help="Exit with status 1 also if the game is legal but unfinished."
)
@with_output
@with_client(searches=False)
def check(game: GivenGame, require_win: bool, out: Output, client: Client) -> Status:
    """Replay a game: is every move legal, and does it win?"""
    replay = client.validate_game(game.message())
    played = counted(replay.moves_played, "move")
    if replay.won:
        out.data(replay)
        return out.conclude(Status.YES, f"Won in {played}.")
    if not replay.legal:
        name = f"Move {replay.moves_played + 1} ({game.listed_moves()[replay.moves_played]})"
        status = out.conclude(Status.NO, f"{name} is illegal. {replay.violation.message}")
    elif replay.state in LOSSES:
        status = out.conclude(Status.NO, f"Lost after {played}: all are legal, but no move is left.")
    else:
        status = out.conclude(Status.NO if require_win else Status.YES, f"Legal, but not won after {played}.")
    out.board(replay.position, game.under_way(replay.moves_played))
    found = advice(game, replay, client)
    out.data(replay, **({"advice": found} if found else {}))
    if found:
        out.say(found, STYLES[Status.UNKNOWN])
    return status


def _end(
    answer: freecell.ListLegalMovesResponse | freecell.ValidateMoveResponse, game: GivenGame, out: Output
) -> Status:
    if answer.state in ENDINGS:
        out.aside(ENDINGS[answer.state])
    elif answer.can_finish:
        out.aside(f"{finish_in_words(game.under_way()[1])}.")
    return Status.NO if answer.state in LOSSES else Status.YES
