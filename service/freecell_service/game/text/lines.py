"""Text as editors, spreadsheets and web pages leave it, cut into lines and words in linear time."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from freecell_service.game.cards import SUIT_SYMBOLS
from freecell_service.game.errors import NotationError

RANK, SUIT = "(?:10|[A2-9TJQK])", f"[CDHS{SUIT_SYMBOLS}]"
LOST = "\N{REPLACEMENT CHARACTER}"
"""What is left of a byte from a Windows code page."""

_QUOTES = "\"'`\u2018\u2019\u201c\u201d\u201e«»"
# Byte-order marks, zero-width and direction marks, soft hyphens, emoji selectors, and the end of a DOS file.
_INVISIBLE = "\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\u00ad\ufe0e\ufe0f\x1a"
_DASHES = "\u2010\u2011\u2012\u2013\u2014\u2212"
_TIDY = str.maketrans(_DASHES, "-" * len(_DASHES), _INVISIBLE)
_PLAIN = _TIDY | dict.fromkeys(map(ord, _QUOTES))
# A terminal's colours, a code fence's tag unless it is a move, and bold type.
_MARKUP = re.compile(r"\x1b\[[0-9;]*m|(?<=```)(?![a-h][1-8a-h]\b)[a-z]\w{0,11}(?= *\r?\n)|\*\*")
# Inside a foundation it was a dash. Beside any other word that survived, a no-break space or a quote.
_LOST_DASH = re.compile(rf"(?<=\b{SUIT}){LOST}(?=(?:0|{RANK})\b)")
_LOST_SPACE = re.compile(rf"(?<=[!-~]){LOST}+|(?<!{LOST}){LOST}++(?=[!-~])")
_WORD = re.compile(r"[^\s,;|\[\]{}]+")

_SPREADSHEET_ERROR = re.compile(r"NAME\?|REF!|VALUE!|NUM!|DIV/0!|N/A")
_RULE = re.compile(r"[-=_*+~:\u2500-\u257f]{3,}")
_NO_CONTENT = re.compile(
    r"sep=.?$|This game is solveable|Total number of states checked is|This scan generated|Reading the board"
    r"|\w?#[0-9]+ .{0,40}NumFcs="  # FreeCell Pro's heading for a solution
)


class Line(NamedTuple):
    number: int
    """From 1, as an editor counts."""
    text: str
    """Without its comment and quotes, but still with its spacing."""
    words: list[str]
    """Empty for a line that is only brackets or a drawn rule."""
    blanks_above: int


def read_lines(text: str, most: int) -> Iterator[Line]:
    """A `plain` text's lines with content, of which there may be `most`, then an empty one for its end."""
    number = blanks = count = 0
    for number, whole in enumerate(text.replace("\r\r\n", "\n").splitlines(), 1):
        if not whole.strip(" \t,;|"):
            blanks += 1
            continue
        content, _, comment = whole.partition("#")
        if comment and (error := _SPREADSHEET_ERROR.match(comment)):
            raise NotationError(f"line {number}: the spreadsheet has put #{error[0]} in place of a value")
        if content.strip() and not _NO_CONTENT.match(whole.lstrip()):
            if (count := count + 1) > most:
                raise NotationError(f"line {number}: only {most:,} lines may hold more than a comment")
            words = split_words(content)
            yield Line(number, content, [] if all(map(_RULE.fullmatch, words)) else words, blanks)
            blanks = 0
    yield Line(number + 1, "", [], blanks)


def plain(text: str, *, keep_quotes: bool = False) -> str:
    """Normalised a character at a time: NFKC is quadratic in a run of accents, and can make 18 of one."""
    text, changes = _MARKUP.sub("", text), _TIDY if keep_quotes else _PLAIN
    forms = {
        each: unicodedata.normalize("NFKC", each) for each in filter(unicodedata.decomposition, set(text))
    }
    table = {each: form.translate(changes) for each, form in forms.items() if len(form) <= len("10")}
    text = text.translate(str.maketrans(table) | changes)
    return _LOST_SPACE.sub(" ", _LOST_DASH.sub("-", text)) if LOST in text else text


def split_words(text: str) -> list[str]:
    return _WORD.findall(text)
