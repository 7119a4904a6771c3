"""Commands for certificates that a game is lost."""

import click

from freecell import Client, Verdict
from freecell_service.cli.connection import with_client
from freecell_service.cli.framework import Command, CommandError, Status
from freecell_service.cli.games import with_game
from freecell_service.cli.inputs import GAME_HELP, GivenGame
from freecell_service.cli.options import BudgetOptions, with_limits, with_output
from freecell_service.cli.output import Output
from freecell_service.cli.stops import why_stopped
from freecell_service.cli.values import COUNT
from freecell_service.cli.words import verdict_in_words
from freecell_service.proof import checker

_LARGE_CERTIFICATE = 250_000
_RESULTS = {checker.HOLDS: "holds", checker.FAILS: "fails", checker.UNDECIDED: "undecided"}


@click.command(cls=Command, epilog=GAME_HELP)
@with_game
@with_output
@with_limits
@with_client(searches=True)
def prove(game: GivenGame, out: Output, limits: BudgetOptions, client: Client) -> Status:
    """Write a certificate that a game is lost, for `freecell verify`.

    Exit status: 0 it is proved lost, 1 it can be won, 2 error, 3 unknown.
    """
    answer = client.prove_loss(game.message(), **limits)
    out.data(answer)
    if answer.verdict != Verdict.VERDICT_UNSOLVABLE:
        out.aside(f"No certificate. {verdict_in_words(answer.verdict, answer.stop_reason)}")
        return Status.NO if answer.verdict == Verdict.VERDICT_SOLVABLE else Status.UNKNOWN
    out.say(answer.certificate.rstrip())
    if answer.simplifying_stopped:
        out.aside(f"This certificate may take very long to check: {why_stopped(answer.simplifying_stopped)}.")
    elif answer.estimated_outlines > _LARGE_CERTIFICATE:
        size = f"about {round(answer.estimated_outlines, -4):,} outlines"
        limit = ", and a higher --max-outlines" if answer.estimated_outlines > checker.MAX_OUTLINES else ""
        out.aside(f"This is a large certificate: it has {size}, so checking it may take minutes{limit}.")
    return Status.YES


@click.command(cls=Command)
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True))
@click.option(
    "--max-outlines",
    type=COUNT,
    default=checker.MAX_OUTLINES,
    help=f"Give up after this many outlines. Default: {checker.MAX_OUTLINES:,}, which take about 1 GB.",
)
@with_output
def verify(file: str, max_outlines: int, out: Output) -> Status:
    """Check a certificate that a game is lost, without the solver or a server.

    FILE is what `freecell prove` wrote, or - for standard input.

    Exit status: 0 it holds, 1 it does not, 2 it is unreadable, 3 the check reached its limit.
    """
    try:
        with click.open_file(file, "rb") as stream:
            game = checker.read(stream)
    except checker.MalformedError as error:
        name = "standard input" if file == "-" else click.format_filename(file)
        raise CommandError(f"{name}: {error}") from error
    board = checker.board(game)
    out.say(board)
    status, count = checker.check(game, max_outlines, checker.show_progress)
    out.data({"result": _RESULTS[status], "outlines": count, "board": board, "rules": sorted(game.rules)})
    return out.conclude(Status(status), checker.conclusion(game, status, count))
