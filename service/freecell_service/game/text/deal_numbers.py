"""The one grammar of a deal number, wherever it is written."""

import re
from typing import NamedTuple

from freecell_service.game.deals import FIRST_OWN_PYSOLFC_DEAL, check_deal_number
from freecell_service.game.errors import DealNumberError, quote
from freecell_service.game.text.lines import plain
from freecell_service.game.variants import Numbering

# A number of up to 30 digits is read, so that one beyond every numbering can be called out of range.
_WHOLE_NUMBER = re.compile(
    r"([-\N{MINUS SIGN}]?)([0-9]{1,3}(?:[,._'\u2019\s][0-9]{3}){1,9}|[0-9]{1,30})(?:[.,]0{1,2})?"
)
_FRACTION = re.compile(r"0[.,]")
_SCIENTIFIC = re.compile(r"([1-9])[.,]([0-9]{1,20})e\+?([0-9]{1,2})", re.IGNORECASE)
_PREFIX = re.compile(r"(?:#\s*)?(ms)?", re.IGNORECASE)
_ONE_POINT = re.compile(r"[0-9]{1,3}\.[0-9]{3}")


class DealNumber(NamedTuple):
    value: int
    is_microsoft: bool
    """It was written as in ms100000, PySolFC's name for a deal of Microsoft's numbering."""
    could_be_fraction: bool
    """It was written as in 1.234. No deal is a fraction, but the text may not be a deal at all."""

    def checked(self, numbering: Numbering) -> int:
        """Raises `DealNumberError` unless it names a deal of this numbering."""
        if self.is_microsoft and numbering is Numbering.PYSOLFC and self.value >= FIRST_OWN_PYSOLFC_DEAL:
            raise DealNumberError(
                f"ms{self.value} is Microsoft's deal, not PySolFC's: set the numbering to microsoft"
            )
        check_deal_number(self.value, numbering)
        return self.value


def whole_number(text: str) -> int | None:
    """Reads 11982 as people and spreadsheets write it: 11,982, 11.982, 11_982, 11982.00 or 1.1982E+04."""
    if scientific := _SCIENTIFIC.fullmatch(text):
        digits, length = scientific[1] + scientific[2], int(scientific[3]) + 1
        if len(digits) >= length and not digits[length:].strip("0"):  # 1.2E+04 may have lost digits
            return int(digits[:length])
    match = _WHOLE_NUMBER.fullmatch(text)
    if not match or _FRACTION.match(match[2]):
        return None
    size = int(re.sub(r"\D", "", match[2]))
    return -size if match[1] else size


def find_deal_number(text: str) -> DealNumber | None:
    """A `whole_number`, perhaps after "#" or "ms", if the text is one."""
    text = text.strip()
    prefix = _PREFIX.match(text)
    assert prefix
    digits = text[prefix.end() :]
    value = whole_number(digits)
    return None if value is None else DealNumber(value, bool(prefix[1]), bool(_ONE_POINT.fullmatch(digits)))


def parse_deal_number(text: str) -> DealNumber:
    """Like `find_deal_number`, but raises `DealNumberError`."""
    if (number := find_deal_number(plain(text))) is None:
        raise DealNumberError(f"{quote(text.strip())} is not a deal number written in full")
    return number
