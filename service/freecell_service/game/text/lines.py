"""Text as editors, spreadsheets and web pages leave it, cut into lines and words for the two parsers."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from freecell_service.game.errors import GameError, NotationError, PositionError

FIELD_SEPARATORS = ",;|\t"

_QUOTES = "\"'`\u2018\u2019\u201c\u201d\u201e«»[]"
# Byte-order marks, zero-width and direction marks, soft hyphens, emoji selectors, and the end of a DOS file.
_INVISIBLE = "\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\u00ad\ufe0e\ufe0f\x1a"
# A terminal's colours, and Markdown's code fences and bold type.
_MARKUP = re.compile(r"\x1b\[[0-9;]*m|```[a-z]{3,12}(?=\r?\n)|\*\*")
_DASHES = "\u2010\u2011\u2012\u2013\u2014\u2212"
_PLAIN = str.maketrans(_DASHES, "-" * len(_DASHES), _QUOTES + _INVISIBLE)
_WORD = re.compile(rf"[^\s{FIELD_SEPARATORS}]+")

_SPREADSHEET_ERROR = re.compile(r"(?:NAME\?|REF!|VALUE!|NUM!|DIV/0!|N/A)")
_RULE = re.compile(r"[-=_*+~:\u2500-\u257f]{3,}")
_NO_CONTENT = re.compile(
    r"sep=.?$|This game is solveable|Total number of states checked is|This scan generated|Reading the board"
)


class Line(NamedTuple):
    number: int
    """From 1, as an editor counts."""
    text: str
    """Without its comment and quotes, but still with its spacing."""
    words: list[str]
    """Empty for a line that is blank, or only empty fields, or only a drawn rule."""


def read_lines(text: str) -> list[Line]:
    """Leaves out the lines that are only a comment, or only something that fc-solve or Excel says."""
    plain = unicodedata.normalize("NFKC", _MARKUP.sub("", text)).translate(_PLAIN)
    lines = []
    for number, whole in enumerate(plain.replace("\r\r\n", "\n").splitlines(), 1):
        content, has_comment, comment = whole.partition("#")
        if has_comment and (error := _SPREADSHEET_ERROR.match(comment)):
            raise NotationError(f"line {number}: the spreadsheet has put #{error[0]} in place of a value")
        words = split_words(content)
        if (words or not has_comment) and not _NO_CONTENT.match(content.lstrip()):
            lines.append(Line(number, content, [] if all(map(_RULE.fullmatch, words)) else words))
    return lines


@contextmanager
def on_line(number: int) -> Iterator[None]:
    """Turns whatever is wrong with a part of a board into a `PositionError` that names its line."""
    try:
        yield
    except GameError as error:
        raise PositionError(f"line {number}: {error}") from None


def split_words(text: str) -> list[str]:
    return _WORD.findall(text)
