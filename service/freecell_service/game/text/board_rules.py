"""What a board's text says of its game: in its `Rules:` line, and in a title."""

import re
from functools import lru_cache
from typing import Any

from freecell_service.game.errors import PositionError, quote
from freecell_service.game.options import Chosen, carried, read_words, write_words
from freecell_service.game.rules import Rules
from freecell_service.game.text.board_lines import at
from freecell_service.game.text.lines import Line, split_words
from freecell_service.game.variants import Setup, Variant

_REMEMBERED = 1024
_LABEL = re.compile(r"[\s,;|]*+rules *:", re.I)

_BAKERS, _KINGS_ONLY = "baker(?:s(?! dozen)(?: game)?| game)", "(?:kings? only|ko)"
_NUMBERS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
# A space stands for any punctuation, or none. Where several match at one place, the first is taken.
_TITLES: dict[str, Chosen] = {
    f"{_KINGS_ONLY} {_BAKERS}|{_BAKERS} {_KINGS_ONLY}": {"variant": Variant.BAKERS_GAME_KINGS_ONLY},
    _BAKERS: {"variant": Variant.BAKERS_GAME},
    "(?:eight|8) off": {"variant": Variant.EIGHT_OFF},
    "sea (?:haven(?: towers?)?|towers)": {"variant": Variant.SEAHAVEN_TOWERS},
    "fore cell": {"variant": Variant.FORECELL},
    "super challenge(?: free cell)?": {"variant": Variant.SUPER_CHALLENGE},
    "challenge free cell": {"variant": Variant.CHALLENGE},
    "beleaguered castle": {"variant": Variant.BELEAGUERED_CASTLE},
    "streets (?:(?:and|n) )?alleys": {"variant": Variant.STREETS_AND_ALLEYS},
    "bakers? dozen": {"variant": Variant.BAKERS_DOZEN},
    "relaxed": {"unlimited_runs": True},
    **{
        f"(?:{count}|{word}) (?:cells?|free cells)": {"free_cells": count}
        for count, word in enumerate(_NUMBERS)
    },
    # Relatives that no variant stands for.
    "penguin|citadel|good measure|simple simon|der katz(?:enschwanz)?|die schlange": {"variant": None},
    "(?:double|triple) free cell|kings? only": {"variant": None},
}
_TITLE = re.compile(
    "(?<![a-z0-9=])(?:{})(?![a-z=:])".format("|".join(f"({each})" for each in _TITLES)).replace(
        " ", r"(?:[^\w\n]|_){0,3}"
    ),
    re.I,
)

_STATED_VARIANT = re.compile(r"variant ?= ?[\w-]+", re.I)
_WORD = re.compile("[a-z]{3}", re.I)


@lru_cache(_REMEMBERED)
def rules_line(setup: Setup, rules: Rules) -> str:
    """With its line end. Standard FreeCell has none."""
    words = write_words(carried(setup, rules))
    return f"Rules: {words}\n" if words else ""


def take_rules(lines: list[Line]) -> tuple[dict[str, Any], list[Line]]:
    """The options of the `Rules:` line, and the lines with that one emptied."""
    found = [line for line in lines if _LABEL.match(line.text)]
    if not found:
        return {}, lines
    line = found[0]
    if found[1:]:
        raise PositionError(f"line {found[1].number}: the rules were already given on line {line.number}")
    with at(f"line {line.number}"):
        chosen = read_words(split_words("=".join(map(str.strip, line.text.partition(":")[2].split("=")))))
    return chosen, [each._replace(text="", words=[]) if each is line else each for each in lines]


def check_titles(text: str, request: Chosen, game: Chosen) -> None:
    """Refuses a title or comment that names another game than the one read, unless the request has chosen.

    A title is not followed, since it may only mention the game, and apps differ in what they mean by a name.
    """
    for number, line in enumerate(_STATED_VARIANT.sub("", text).splitlines(), 1):
        for title in _TITLE.finditer(line) if _WORD.search(line) else ():
            named = list(_TITLES.values())[(title.lastindex or 0) - 1]
            if any(name not in request and game[name] != value for name, value in named.items()):
                words = "variant=NAME" if None in named.values() else write_words(named)
                raise PositionError(
                    f"line {number}: {quote(title[0])} names another game: if that is meant, end the board "
                    f"with the line 'Rules: {words}'; if not, leave the name out"
                )
