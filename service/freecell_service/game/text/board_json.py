"""Boards in JSON: arrays of cards, an object that holds them, or an answer of ours with one position."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from freecell_service.game.errors import PositionError
from freecell_service.game.options import Count, find_option, read_words
from freecell_service.game.text.board_lines import Board, CardLine, Heading, at, read_cards, read_places
from freecell_service.game.text.lines import RANK, SUIT, Line, plain
from freecell_service.game.variants import MAX_COLUMNS, letters

_QUOTE = "\"'\u2018\u2019\u201c\u201d"
_KEY = rf"[{_QUOTE}][\w -]{{1,40}}[{_QUOTE}]\s*+:"
_OPENING = re.compile(
    rf"\{{\s*+{_KEY}|\[\s*+(?:[\[{{]\s*+[\]}}]\s*+,\s*+){{0,{MAX_COLUMNS}}}(?:\[\s*+[{_QUOTE}]|\{{\s*+{_KEY})"
)
# What Python, JavaScript and word processors write otherwise: quotes, None, and a comma after the last item.
_DIALECT = re.compile(
    rf'(?P<string>"(?:[^"\\\n]|\\.)*+"?)|[{_QUOTE}](?P<quoted>[^{_QUOTE}\n]*+)[{_QUOTE}]|None|,(?=\s*+[\]}}])'
)
_SUIT_FIRST = re.compile(rf"^({SUIT})({RANK})$", re.I)
_HEADINGS = {
    "cells": "cells",
    "freecells": "cells",
    "foundations": "foundations",
    "foundation": "foundations",
}
_COLUMN_KEYS = {"columns", "tableau", "tableaupiles", "cascades"}


class JsonBoard(NamedTuple):
    board: Board
    chosen: dict[str, Any]
    """The options that it sets."""
    around: str
    """The text without the JSON, on the same lines."""
    is_answer: bool
    """Whether it is one of ours, whose sentences may mention other games."""


def read_json(text: str) -> JsonBoard | None:
    """Gives None for a text that holds no JSON."""
    if "[" not in text or not (opening := _OPENING.search(text := plain(text, keep_quotes=True))):
        return None
    start = opening.start()
    text = text[:start] + _DIALECT.sub(_as_json, text[start:])
    answers: list[dict[str, Any]] = []

    def note_answer(value: dict[str, Any]) -> dict[str, Any]:
        answers.extend([value] * isinstance(value.get("position"), dict))
        return value

    try:
        document, end = json.JSONDecoder(object_hook=note_answer).raw_decode(text, start)
    except json.JSONDecodeError as error:
        raise PositionError(f"line {error.lineno}: this is not valid JSON: {error.msg}") from None
    except (ValueError, RecursionError):
        raise PositionError("this JSON is nested too deeply, or has too long a number") from None
    if answers[1:] or _OPENING.search(text, end):
        raise PositionError("this JSON has several positions: give one board at a time")
    answer = answers[0] if answers else {}
    position = answer.get("position", document if isinstance(document, dict) else {"arrays": document})
    if any(each.get(key) for each in (answer, position) for key in ("moves", "moves_text", "movesText")):
        raise PositionError("this JSON has moves: give the board and the moves apart")
    with at("the rules in this JSON"):
        chosen = read_words(_rule_words(position)) | read_words(_rule_words(answer))
    if "state" in answer:  # It tells of a game under way.
        chosen.pop("auto_play_at_start", None)
        if "max_moves" in chosen:
            chosen["max_moves"] -= _moves_played(answer, chosen["max_moves"])
    around = text[:start] + "\n" * text.count("\n", start, end) + text[end:]
    return JsonBoard(_board(position), chosen, around, is_answer=bool(answer))


def _moves_played(answer: dict[str, Any], limit: int) -> int:
    text = str(answer.get("moves_played", answer.get("movesPlayed", 0))).removesuffix(".0")
    with at("this JSON"):
        return Count(name="moves_played", values=range(limit + 1), help="").read(text)


def _as_json(token: re.Match[str]) -> str:
    if token["quoted"] is not None:
        return f'"{token["quoted"]}"'
    return token["string"] or ("null" if token[0] == "None" else "")


def _rule_words(holder: dict[str, Any]) -> Iterator[str]:
    """Those under the key "rules", and any option that stands beside the cards."""
    rules = holder.get("rules") or {}
    beside = {key: value for key, value in holder.items() if find_option(key) and not isinstance(value, list)}
    if not isinstance(rules, dict):
        yield from str(rules).split()
        rules = {}
    for key, value in (*beside.items(), *rules.items()):
        for name, text in _goal_parts(value) if key == "goal" and isinstance(value, dict) else [(key, value)]:
            if text is not None and not str(text).endswith("_UNSPECIFIED"):
                yield f"{name}={text}".removesuffix(".0")


def _goal_parts(goal: dict[str, Any]) -> Iterable[tuple[str, Any]]:
    """The contract's message has in one field what are two words."""
    rest = dict(goal)
    cards, count = rest.pop("cards", None) or "cards", str(rest.pop("count", None) or "").removesuffix(".0")
    listed = "+".join(map(str, cards)) if isinstance(cards, list) else cards
    return [("goal", f"{count}-of-{listed}" if count else listed), *rest.items()]


def _board(position: dict[str, Any]) -> Board:
    board = Board([], {}, unit="array")
    for key, value in position.items():
        if not isinstance(value, list):
            continue
        if heading := _HEADINGS.get(letters(key)):
            piles = [item if isinstance(item, list) else [item] for item in value]
            with at(place := f"the {heading}"):
                words = [word for pile in piles for word in _words(pile or [None])]
                board.headings[heading] = Heading(place, read_places(heading, words))
        elif value and all(isinstance(item, list | dict) for item in value):
            if board.body:
                raise PositionError('this JSON has several lists of piles: keep only "columns"')
            mark = "column" if letters(key) in _COLUMN_KEYS else None
            board.body.extend(_pile(number, item, mark) for number, item in enumerate(value, 1))
    return board


def _pile(number: int, item: list[Any] | dict[str, Any], mark: str | None) -> CardLine:
    cards = item.get("cards", []) if isinstance(item, dict) else item  # protobuf leaves out an empty list
    words = _words(cards if isinstance(cards, list) else [cards])
    with at(place := f"{mark or 'array'} {number}"):
        return CardLine(Line(number, "", words, 0), read_cards(words), mark, None, place)


def _words(values: list[Any]) -> list[str]:
    """An empty place is a dash, and the rank comes first, as in a line of text."""
    names = ["-" if value in (None, "") else str(value) for value in values]
    return [_SUIT_FIRST.sub(r"\2\1", name) for name in names]
