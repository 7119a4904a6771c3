"""Commands about numbered deals."""

import click

import freecell
from freecell import Client, Difficulty
from freecell_service.cli.connection import with_client
from freecell_service.cli.framework import Command, Status
from freecell_service.cli.inputs import Source, naming_files, or_piped, read_start
from freecell_service.cli.options import Limits, enum_option, setup_of, with_limits, with_output, with_setup
from freecell_service.cli.output import Output
from freecell_service.cli.stops import why_stopped
from freecell_service.cli.values import COUNT, NUMBER, read_deals
from freecell_service.cli.words import counted, word_for
from freecell_service.game import Variant


@click.command(cls=Command)
@click.argument("deals", nargs=-1, required=True, metavar="NUMBER|FIRST-LAST")
@with_output
@with_setup
@with_client(searches=False)
def deal(deals: tuple[str, ...], out: Output, rules: freecell.Rules, client: Client) -> None:
    """Lay out a numbered deal, or a range of them.

    NUMBER is 1 to 8,589,934,591, -1 or -2. Piped, a deal is text that fc-solve reads.
    """
    numbers = read_deals(deals)
    if not numbers[1:]:
        _lay_out(client.get_deal(numbers[0], rules=rules), out, titled=out.is_terminal)
        return
    for each in client.stream_deals(numbers[0], numbers[-1], rules=rules):
        _lay_out(each, out, titled=True)
        if not out.is_terminal:
            out.say()


@click.command(cls=Command)
@click.option("--key", default="", help="The same key always gives the same deal. Default: a random one.")
@enum_option(
    "--difficulty",
    enum=Difficulty,
    without=Difficulty.DIFFICULTY_IMPOSSIBLE,
    help="By the fewest free cells that win: 0 or 1, 2, 3, 4. Default: any.",
)
@click.option("--max-number", type=COUNT, help="The highest deal to pick. Default: 1,000,000.")
@with_output
@with_setup
@with_client(searches=True)
def pick(
    key: str,
    difficulty: Difficulty.ValueType | None,
    max_number: int | None,
    out: Output,
    rules: freecell.Rules,
    client: Client,
) -> None:
    """Pick a deal that is proved winnable.

    Piped, the output is only its number.
    """
    if click.format_filename(key) != key:
        raise click.UsageError("--key has bytes that are not text in this locale")
    picked = client.pick_deal(key, difficulty=difficulty, max_number=max_number, rules=rules)
    if out.is_terminal or out.as_json:
        _lay_out(picked, out, titled=True)
    else:
        out.say(str(picked.number))


@click.command(cls=Command)
@click.argument("board", metavar="BOARD", required=False)
@with_output
@with_client(searches=False)
def identify(board: str | None, out: Output, client: Client) -> Status:
    """Find the deal number of a layout.

    BOARD is a file, or - for standard input. Exit status 1 means that no number deals it.
    """
    start = read_start(or_piped(board))
    with naming_files(start):
        numbers = client.identify_deal(
            start.text if isinstance(start, Source) else client.get_deal(start).text
        )
    out.data({"numbers": [str(number) for number in numbers]})
    for number in numbers:
        out.say(str(number))
    if not numbers:
        out.aside("No numbered deal has this layout.")
    return Status.YES if numbers else Status.NO


@click.command(cls=Command)
@click.argument("number", type=NUMBER)
@with_output
@with_limits
@with_client(searches=True)
def rate(number: int, out: Output, limits: Limits, client: Client) -> Status:
    """Find the fewest free cells that win a deal."""
    rating = client.rate_deal(number, **limits)
    out.data(rating)
    cells = counted(rating.cells_at_least, "free cell")
    grade = f" is {word_for(Difficulty, rating.difficulty)}: it" if rating.difficulty else ""
    if rating.exact:
        out.say(f"Deal {number}{grade} needs {cells if rating.cells_at_least else 'no free cell'}.")
    elif rating.stop_reason:
        out.say(f"Deal {number}{grade} needs at least {cells}; {why_stopped(rating.stop_reason)}.")
    else:
        out.say(f"Deal {number}{grade} needs at least {cells}.")
    if rating.difficulty == Difficulty.DIFFICULTY_IMPOSSIBLE:
        return Status.NO
    return Status.YES if rating.exact else Status.UNKNOWN


def _lay_out(dealt: freecell.Deal, out: Output, *, titled: bool) -> None:
    out.data(dealt)
    if titled:
        variant = setup_of(dealt.rules).variant
        out.say(f"Deal {dealt.number}" + f" of {variant.title}" * (variant is not Variant.FREECELL), "bold")
    if out.is_terminal:
        out.drawing(dealt.position)
    else:
        out.say(dealt.text.rstrip())
