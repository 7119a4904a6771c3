"""A game played a line at a time, with the service as referee."""

import contextlib
import io
import sys

import click

import freecell
from freecell import Client, GameState
from freecell_service.cli.advice import violation_in_words
from freecell_service.cli.connection import with_client
from freecell_service.cli.framework import Command, Status
from freecell_service.cli.games import explaining_faults
from freecell_service.cli.inputs import GivenGame, read_game
from freecell_service.cli.options import message_of, with_rules
from freecell_service.cli.output import STYLES, Output
from freecell_service.cli.words import (
    ENDINGS,
    LOSSES,
    counted,
    describe_automatic,
    finish_in_words,
    hint_in_words,
    length_in_words,
    verdict_in_words,
)
from freecell_service.game import NotationError
from freecell_service.game.options import Chosen

_HELP = """\
A move is where from, then where to: numbers are columns, letters free cells and h is home, as in 3a or 4h.
To move several cards to an empty column, add v and how many: 26v3. A line may hold several moves.
Where the rules let a card come back from home, name it: h3:5H.
Also: hint, undo, moves (list the legal ones), par (how few moves win from here), finish (send all the
cards home), help, quit."""
_PAR_STATES = 300_000
"""About a second's search."""


class InteractiveGame:
    """Only the list of moves is kept here: the service replays it for every answer."""

    def __init__(self, game: GivenGame, client: Client) -> None:
        self._game = game
        self._client = client
        self._out = Output()
        self.state = client.list_legal_moves(game.message()).state
        self._moves = game.listed_moves()

    def run(self) -> None:
        if isinstance(self._game.start, int):
            self._out.say(f"Deal {self._game.start}", "bold")
        self._out.say(_HELP)
        self._draw()
        try:
            while self.state != GameState.GAME_STATE_WON and self._obey(
                input(f"move {len(self._moves) + 1}> ")
            ):
                pass
        except EOFError:
            self._out.say()
        finally:
            if self._moves:
                self._out.say(f"You played {counted(len(self._moves), 'move')}: {' '.join(self._moves)}")

    def _obey(self, line: str) -> bool:
        """Returns whether to go on."""
        match line.strip().lower():
            case "quit" | "q" | "exit":
                return False
            case "help" | "?":
                self._out.say(_HELP)
            case "hint" | "h":
                self._out.say(hint_in_words(self._client.get_hint(self._so_far())))
            case "moves" | "m":
                legal = self._client.list_legal_moves(self._so_far()).moves
                self._out.say(" ".join(move.notation for move in legal) or ENDINGS[self.state])
            case "par" | "p":
                self._tell_par()
            case "finish" | "f":
                self._finish()
            case "undo" | "u":
                self._undo()
            case text:
                self._play(text)
        return True

    def _tell_par(self) -> None:
        answer = self._client.solve(self._so_far(), solution_kind="shortest", max_states=_PAR_STATES)
        if answer.HasField("solution"):
            self._out.say(length_in_words(answer.solution))
        else:
            self._out.say(verdict_in_words(answer.verdict, answer.stop_reason))

    def _finish(self) -> None:
        if self._client.validate_game(self._so_far()).can_finish:
            self._play(self._client.solve(self._so_far()).solution.text)
        else:
            self._out.say("Moves home alone do not win yet. Try hint.")

    def _undo(self) -> None:
        if self._moves:
            self._out.say(f"Took back {self._moves.pop()}.")
            self._draw()
        else:
            self._out.say("There is no move to take back.")

    def _play(self, text: str) -> None:
        try:
            candidates = self._game.split_moves(text)
        except NotationError:
            self._out.say(f"{text!r} is not a move such as 3a, nor a command. Try help.", STYLES[Status.NO])
            return
        moved = refusal = ""
        for candidate in candidates:
            turn = self._client.validate_move(self._so_far(), candidate)
            if not turn.legal:
                refusal = f"{candidate} is illegal. {violation_in_words(turn.violation)}"
                break
            self._moves.append(turn.move.notation)
            moved = turn.move.card
            if turn.automatic_moves:
                self._out.say(describe_automatic(turn))
        if moved or not refusal:
            self._draw(moved)
        if refusal:
            self._out.say(refusal, STYLES[Status.NO])

    def _draw(self, marked: str = "") -> None:
        replay = self._client.validate_game(self._so_far())
        self.state = replay.state
        setup, rules = self._game.under_way(len(self._moves))
        self._out.drawing(replay.position, (setup, rules), marked)
        if self.state in ENDINGS:
            self._out.say(ENDINGS[self.state], "bold")
        elif replay.can_finish:
            self._out.say(f"{finish_in_words(rules)}: type finish.", STYLES[Status.YES])

    def _so_far(self) -> freecell.Game:
        return self._game.after(self._moves).message()


@click.command(cls=Command)
@click.argument("start", metavar="[GAME]", required=False)
@click.argument("moves", nargs=-1)
@with_rules
@with_client(searches=True)
def play(start: str | None, moves: tuple[str, ...], chosen: Chosen, client: Client) -> Status:
    """Play a game, with hints and undo.

    GAME is a deal number or a board file; by default, a random deal that can be won under the rules given.
    To go on with a game, give the MOVES that it printed when you left. With --auto-play microsoft, safe
    cards go home by themselves.
    """
    if "-" in (start, *moves):
        raise click.UsageError(
            "play reads your moves from standard input, so the game cannot come from there"
        )
    game = read_game(start or str(client.pick_deal(rules=message_of(chosen)).number), moves, chosen)
    with explaining_faults(game):
        interactive = InteractiveGame(game, client)
    _prepare_input()
    interactive.run()
    return Status.NO if interactive.state in LOSSES else Status.YES


def _prepare_input() -> None:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    if sys.stdin.isatty():
        with contextlib.suppress(ImportError):  # Windows has none
            import readline  # noqa: F401  # gives `input` line editing and history
