"""From the bytes of a board or move file to its text, whatever program saved it."""

import codecs

from freecell_service.game.errors import EncodingError

# UTF-32 comes first, because its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_MOST_STRAY_ZEROS = 0.1
_DOCUMENTS = {
    b"PK\x03\x04": "a workbook, document or archive",
    b"\xd0\xcf\x11\xe0": "a workbook or document",
    b"{\\rtf": "a rich-text document",
    b"%PDF": "a PDF document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x1f\x8b": "a compressed file",
}


def decode_text(data: bytes) -> str:
    """Reads UTF-8, UTF-16 or UTF-32, with or without a byte-order mark, or else a Windows code page.

    Cards and moves are ASCII in every code page, so a wrong guess at one can only garble a title or a
    comment, or make a card unreadable. It cannot turn one card into another.
    """
    for signature, kind in _DOCUMENTS.items():
        if data.startswith(signature):
            raise EncodingError(f"this is {kind}, not text: save it as plain text or CSV")
    encoding = _wide_encoding(data)
    try:
        text = data.decode(encoding or "utf-8-sig")
    except UnicodeDecodeError as error:
        if encoding:
            raise EncodingError(f"the {encoding.upper()} text is damaged at byte {error.start}") from None
        text = data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise EncodingError(f"line {line} has a zero byte: this is binary data, or a damaged text file")
    return text


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if data.count(0) <= len(data) * _MOST_STRAY_ZEROS:
        return None
    # Without a mark, the zero bytes that pad ASCII characters show the width and the byte order.
    if not any(data[3::4]) and not any(data[2::4]) and len(data) % 4 == 0:
        return "utf-32-le"
    if not any(data[0::4]) and not any(data[1::4]) and len(data) % 4 == 0:
        return "utf-32-be"
    return "utf-16-le" if data[1::2].count(0) >= data[0::2].count(0) else "utf-16-be"
