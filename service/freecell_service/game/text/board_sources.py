"""Boards that programs wrote: our own JSON answers are read, and other apps' saves are named."""

import json
import re

from freecell_service.game.errors import PositionError
from freecell_service.game.variants import Variant

_POSITION = re.compile(r'"position"\s*:\s*(?=\{)')
_VARIANT = re.compile(r'"variant"\s*:\s*"VARIANT_(\w+)"')
_NO_CARDS = re.compile(r"\{(\s*)\}")  # protobuf's JSON leaves out an empty list
_OUTER_ARRAY = re.compile(r"\[(?=\s*[\[{])( *\r?\n)?")
_INNER_ARRAY = re.compile(r'(?:"cards": *)?(\[[^\[\]{}]*\])[ ,\]}]*\r?\n?')
_SAVES = {
    r"<kpat-game\b": "a saved game of KPatience: give its deal number, with KPatience's numbering",
    r"(?s)\A.{0,12}[\0-\x09]PySol": "a saved game of PySolFC: open it there, and export its layout",
    r"--- Tableau Piles -": "a board as Solvitaire prints it: give Solvitaire's JSON instead",
}


def refuse_saved_game(text: str) -> None:
    for pattern, advice in _SAVES.items():
        if re.search(pattern, text):
            raise PositionError(f"this is {advice}")


def without_json(text: str) -> str:
    """Gives each array of cards a line. Comments stand in for the rest, to keep the lines' numbers."""
    if not _OUTER_ARRAY.search(text := _position_in(text)):
        return text
    return _INNER_ARRAY.sub(_array_as_line, _OUTER_ARRAY.sub("[\n", _NO_CARDS.sub(r"[\1]", text)))


def _position_in(text: str) -> str:
    """An answer such as a deal has more than its position, and may name the same cards again."""
    if not (start := _POSITION.search(text)):
        return text
    if _POSITION.search(text, start.end()):
        raise PositionError("this JSON has several positions: give one board at a time")
    try:
        _, end = json.JSONDecoder().raw_decode(text, start.end())
    except (ValueError, RecursionError):
        return text
    return "#\n" * text.count("\n", 0, start.end()) + text[start.end() : end]


def variant_in_json(text: str) -> Variant | None:
    named = _VARIANT.search(text)
    return Variant.__members__.get(named[1]) if named else None


def _array_as_line(array: re.Match[str]) -> str:
    line = re.sub(r"\"\"|''|\bnull\b|\bNone\b", "-", " ".join(array[1].split()))
    return line + "\n" + "#\n" * (array[0].count("\n") - 1)
