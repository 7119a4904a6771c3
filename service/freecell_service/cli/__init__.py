"""The `freecell` command. It holds no rules: every answer comes through the client."""

import click

from freecell_service.cli.serve import serve


@click.group(commands=[serve])
def main() -> None:
    """FreeCell: numbered deals, move validation and proved verdicts."""
