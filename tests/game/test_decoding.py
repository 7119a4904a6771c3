import codecs

import pytest

from freecell_service.game import EncodingError, Position, decode_text

BOARD = str(Position.deal(617))
WIDE = ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", *WIDE])
@pytest.mark.parametrize("text", [BOARD, "Partie nº 617\r\nA♠ 10♥\ufe0f", "3a"])
def test_unicode_with_or_without_a_mark(text, encoding, mark):
    assert decode_text((mark + text).encode(encoding)) == text


@pytest.mark.parametrize(
    ("encoding", "title"),
    [("cp1252", "Partie nº 617 … été"), ("cp1251", "Игра 617"), ("cp932", "ゲーム 617")],
)
def test_windows_code_pages(encoding, title):
    text = f"{title}\r\n{BOARD}"
    assert Position.from_text(decode_text(text.encode(encoding))) == Position.deal(617)


def test_no_break_spaces_in_a_code_page_are_spaces():
    assert Position.from_text(decode_text(BOARD.replace(" ", "\u00a0").encode("cp1252"))) == Position.deal(
        617
    )


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"PK\x03\x04\x14\x00", "workbook"),
        (b"{\\rtf1\\ansi JD KD}", "rich-text"),
        (b"\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00", "binary data"),
        (b"3a 4b 5c\n6d\x00 7h\n", "line 2 has a zero byte"),
        (codecs.BOM_UTF16_LE + b"3\x00a", "UTF-16 text is damaged"),
    ],
)
def test_what_is_not_text_is_named(data, message):
    with pytest.raises(EncodingError, match=message):
        decode_text(data)
