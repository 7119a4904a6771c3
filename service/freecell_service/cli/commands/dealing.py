"""Commands about numbered deals."""

import os
from collections.abc import Sequence
from functools import partial

import click

import freecell
from freecell import Client, Difficulty
from freecell_service.cli.commands.ladder import MOST_DEALS, pick_ladder
from freecell_service.cli.connection import with_client
from freecell_service.cli.framework import Command, Status
from freecell_service.cli.inputs import Source, naming_files, or_piped, read_start
from freecell_service.cli.options import (
    BudgetOptions,
    enum_option,
    message_of,
    with_limits,
    with_numbering,
    with_output,
    with_rules,
)
from freecell_service.cli.output import Output
from freecell_service.cli.progress import counting_deals
from freecell_service.cli.stops import why_stopped
from freecell_service.cli.values import COUNT, SCORES, TOP_SCORE, count, read_deals
from freecell_service.cli.words import counted
from freecell_service.game import Variant
from freecell_service.game.options import Chosen, resolve


@click.command(cls=Command)
@click.argument("deals", nargs=-1, required=True, metavar="NUMBER|FIRST-LAST")
@with_output
@with_rules
@with_client(searches=False)
def deal(deals: tuple[str, ...], out: Output, chosen: Chosen, client: Client) -> None:
    """Lay out a numbered deal, or a range of them.

    By default NUMBER is 1 to 8,589,934,591, -1 or -2. Piped, a deal is text that fc-solve reads,
    with a last line for any rules that are not standard.
    """
    numbers, rules = read_deals(deals, resolve(chosen)[0].numbering), message_of(chosen)
    if not numbers[1:]:
        _lay_out(client.get_deal(numbers[0], rules=rules), chosen, out, titled=out.is_terminal)
        return
    for each in client.stream_deals(numbers[0], numbers[-1], rules=rules):
        _lay_out(each, chosen, out, titled=True)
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
@click.option(
    "--score",
    "scores",
    type=SCORES,
    help="By how hard people are likely to find it: a score from 1 to 100, or a range. Default: any.",
)
@click.option(
    "--count",
    "how_many",
    type=count(most=MOST_DEALS),
    help="Pick this many different deals. With --score they rise evenly through its range.",
)
@click.option("--max-number", type=COUNT, help="The highest deal to pick. Default: 1,000,000.")
@with_output
@with_rules
@with_client(searches=True)
def pick(
    key: str,
    difficulty: Difficulty.ValueType | None,
    scores: range | None,
    how_many: int | None,
    max_number: int | None,
    out: Output,
    chosen: Chosen,
    client: Client,
) -> None:
    """Pick a deal that is proved winnable, or a ladder of them.

    `--score 1-100 --count 100` gives a hundred levels. Piped, the output is only a number for each deal.
    """
    pick_one = partial(
        client.pick_deal, difficulty=difficulty, max_number=max_number, rules=message_of(chosen)
    )
    if how_many:
        if max_number and how_many > max_number:
            raise click.UsageError(f"--max-number {max_number} leaves too few deals for --count {how_many}")
        with counting_deals(0, how_many, can_resume=False) as advance:
            ladder = pick_ladder(pick_one, key, how_many, scores, advance)
        _list_levels(ladder, out)
        return
    picked = pick_one(key, min_score=scores[0], max_score=scores[-1]) if scores else pick_one(key)
    if out.is_terminal or out.as_json:
        _lay_out(picked, chosen, out, titled=True)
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
@click.argument("deals", nargs=-1, required=True, metavar="NUMBER|FIRST-LAST|BOARD")
@with_output
@with_numbering
@with_limits
@with_client(searches=True)
def rate(
    deals: tuple[str, ...], out: Output, chosen: Chosen, limits: BudgetOptions, client: Client
) -> Status:
    """Rate a deal, a range of them, or a board file, by score and by cells.

    The score, from 1 to 100, estimates how hard people find the deal. It also finds the fewest free cells
    with which a perfect player wins. The limits are for each deal.
    """
    games, statuses = _games_to_rate(deals, chosen), set()
    for game in games:
        is_board = isinstance(game, Source)
        with naming_files(game):
            start = game.text if isinstance(game, Source) else game
            rating = client.rate_deal(start, rules=message_of(chosen), **limits)
        out.data(rating, **({} if is_board else {"number": str(game)}))
        subject = "The layout" if is_board else f"Deal {game}"
        out.say(f"{subject} {_score_in_words(rating)} {_cells_in_words(rating)}")
        if rating.difficulty == Difficulty.DIFFICULTY_IMPOSSIBLE:
            statuses.add(Status.YES if games[1:] else Status.NO)
        else:
            statuses.add(Status.YES if rating.exact else Status.UNKNOWN)
    return max(statuses)


def _games_to_rate(words: tuple[str, ...], chosen: Chosen) -> Sequence[int | Source]:
    try:
        return read_deals(words, resolve(chosen)[0].numbering)
    except click.UsageError:
        if len(words) == 1 and (words[0] == "-" or os.path.lexists(words[0])):
            return [read_start(words[0])]
        raise


def _score_in_words(rating: freecell.RateDealResponse) -> str:
    if rating.score:
        return f"scores {rating.score} of {TOP_SCORE} for how hard people find it."
    if rating.score_stopped:
        return f"has no score: {why_stopped(rating.score_stopped)}."
    return "has no score: it is impossible with four free cells."


def _cells_in_words(rating: freecell.RateDealResponse) -> str:
    cells = counted(rating.cells_at_least, "free cell")
    if rating.exact:
        return f"A perfect player needs {cells if rating.cells_at_least else 'no free cell'}."
    is_new_cause = rating.stop_reason and rating.stop_reason != rating.score_stopped
    return f"A perfect player needs at least {cells}" + (
        f"; {why_stopped(rating.stop_reason)}." if is_new_cause else "."
    )


def _list_levels(deals: list[freecell.Deal], out: Output) -> None:
    for level, each in enumerate(deals, 1):
        out.data(each)
        score = f", score {each.score}" if each.score else ""
        out.say(
            f"{level:>{len(str(len(deals)))}}. Deal {each.number}{score}"
            if out.is_terminal
            else str(each.number)
        )


def _lay_out(dealt: freecell.Deal, chosen: Chosen, out: Output, *, titled: bool) -> None:
    out.data(dealt)
    if titled:
        variant = resolve(chosen)[0].variant
        title = f"Deal {dealt.long_number or dealt.number}" + f" of {variant.title}" * (
            variant is not Variant.FREECELL
        )
        out.say(f"{title}, score {dealt.score}" if dealt.score else title, "bold")
    if out.is_terminal:
        out.drawing(dealt.position, resolve(chosen))
    else:
        out.say(dealt.text.rstrip())
