"""The `freecell` command. It holds no rules: every answer comes through the client.

It has the commands and their presentation, and may import any other package but `analysis` and `library`.
"""

import click

from freecell_service.cli.commands.checking import check, move, moves, show
from freecell_service.cli.commands.dealing import deal, identify, pick, rate
from freecell_service.cli.commands.play import play
from freecell_service.cli.commands.proving import prove, verify
from freecell_service.cli.commands.review import review
from freecell_service.cli.commands.serve import serve
from freecell_service.cli.commands.solving import analyze, hint, losing_move, solve
from freecell_service.cli.commands.survey import survey
from freecell_service.cli.commands.sweep import sweep
from freecell_service.cli.framework import Program

__all__ = ["main"]

_DEALING = [deal, pick, identify, rate]
_CHECKING = [show, moves, move, check]
_SOLVING = [solve, hint, analyze, losing_move, review, prove, verify, sweep, survey]


@click.group(
    cls=Program,
    commands=[*_DEALING, *_CHECKING, *_SOLVING, play, serve],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="freecell-service", message="freecell %(version)s")
def main() -> None:
    """FreeCell: numbered deals, move validation and proved verdicts.

    Commands do the work themselves, unless given --server HOST:PORT.

    \b
      freecell deal 617
      freecell solve 617 --steps
      freecell check board.txt moves.txt
      freecell sweep 1-32000 -o verdicts.csv

    Exit status: 0 won or legal, 1 lost or illegal, 2 error, 3 unknown.
    """
