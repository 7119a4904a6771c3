import json
import random
import re
from itertools import zip_longest

import pytest
from hypothesis import given
from hypothesis import strategies as st

from freecell_service.game import Game, Position, PositionError, format_deal, parse_moves
from tests.game.positions import games, read_as, seeded

DEAL = Position.deal(24)
COLUMNS = format_deal(Position.deal(24).names().columns)
PLAYED = Game.replay(DEAL, parse_moves("4h 7a 7b 7h 1c 1d a1 7a 74 7h ch 2c 27 2h 7h 2h")).position
"""Column 7 is empty, and the foundations and all four cells are in use."""
CARD = r"\b([A2-9TJQK])([CDHS])\b"
SYMBOLS = dict(zip("CDHS", "♣♦♥♠", strict=True))


def in_rows(position, gap="  ", separator=" "):
    rows = zip_longest(*position.names().columns, fillvalue=gap)
    return "".join(separator.join(row).rstrip() + "\n" for row in rows)


def headings(position):
    return "".join(str(position).splitlines(keepends=True)[:2])


def pysol(position):
    """As PySolFC exports a game: no colons, and a blank line for an empty column."""
    columns, cells, tops = position.names()
    homes = " ".join(f"{top[1]}-{top[0]}" for top in tops if top)
    lines = [f"Founds: {homes}"] * bool(homes) + ["FC: " + " ".join(cell or "-" for cell in cells)]
    return "".join(line + "\n" for line in [*lines, *map(" ".join, columns)])


def sheet(text, separator, quote=""):
    rows = [[quote + word + quote for word in line.split()] for line in text.splitlines()]
    return "".join(separator.join(row + [""] * (14 - len(row))) + "\r\n" for row in rows)


def suits(text, template):
    return re.sub(CARD, lambda card: template.format(card[1], SYMBOLS[card[2]]), text)


ROWS = in_rows(DEAL)
FORMS = {"columns": (COLUMNS, DEAL), "rows": (ROWS, DEAL), "in progress": (str(PLAYED), PLAYED)}
SPELLINGS = {
    "clean": str,
    "lower case": str.lower,
    "upper case": str.upper,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "CR CR LF": lambda text: text.replace("\n", "\r\r\n"),
    "double spacing": lambda text: text.replace("\n", "\n\n"),
    "blank lines around": lambda text: f"\n\n{text}\n \n",
    "no final newline": str.rstrip,
    "byte-order mark": lambda text: "\ufeff" + text,
    "end-of-file mark": lambda text: text + "\x1a",
    "indented": lambda text: re.sub(r"(?m)^", "    ", text),
    "indented but for the first line": lambda text: text.replace("\n", "\n      "),
    "tabs": lambda text: text.replace(" ", "\t"),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "zero-width spaces": lambda text: text.replace(" ", " \u200b"),
    "full-width": lambda text: "".join(chr(ord(c) + 0xFEE0) if c.isalnum() else c for c in text),
    "en dashes": lambda text: text.replace("-", "\u2013"),
    "commas": lambda text: re.sub(r"(?<=[CDHS]) ", ", ", text),
    "10 for T": lambda text: re.sub(r"\bT(?=[CDHS]\b)", "10", text),
    "aligned with 10": lambda text: re.sub(CARD, lambda card: card[0].replace("T", "10").rjust(3), text),
    "suit symbols": lambda text: suits(text, "{}{}"),
    "emoji suits": lambda text: suits(text, "{}{}\ufe0f"),
    "spaced suits": lambda text: suits(text, "{} {}"),
    "suits without spaces": lambda text: re.sub("(?<=[♣♦♥♠]) (?=[A2-9TJQK])", "", suits(text, "{}{}")),
    "title": lambda text: "Game #24\n" + text,
    "titles that look a little like a board": lambda text: (
        "FreeCell - deal 24 as dealt\n\n1 2 3 4 5 6 7 8\n" + text
    ),
    "comments": lambda text: "# saved\n" + text.replace("\n", " # checked\n# next\n"),
    "short labels": lambda text: text.replace("Foundations:", "Founds:").replace("Freecells:", "FC:"),
    "CSV": lambda text: sheet(text, ","),
    "quoted CSV with semicolons": lambda text: "sep=;\r\n" + sheet(text + "\n\n", ";", '"'),
    "CSV from the second column": lambda text: re.sub(r"(?m)^(?=.)", ",", sheet(text, ",")),
    "CSV with a line in each field": lambda text: re.sub(r"(?m)^(.+)$", r'"\1"', text),
    "copied from a sheet": lambda text: sheet(text, "\t"),
    "Markdown table": lambda text: re.sub(r"(?m)^(.+)$", r"| \1 |", text.replace(" ", " | ")).replace(
        "\n", "\n|---|---|\n", 1
    ),
    "terminal colours": lambda text: re.sub(CARD, "\x1b[1;31m\\g<0>\x1b[0m", text),
    "bold": lambda text: re.sub(CARD, r"**\g<0>**", text),
    "code fence": lambda text: f"```text\n{text}```\n",
    "a fence whose tag is a card": lambda text: f"```js\n{text}```\n",
    "suit first": lambda text: re.sub(CARD, lambda card: card[2].lower() + card[1], text),
    "coloured suit symbol first": lambda text: suits(text, "\x1b[31m{1}\ufe0f{0}\x1b[0m"),
    "column numbers below": lambda text: text + "1  2  3  4  5  6  7  8\n",
    "column names above": lambda text: "C1 C2 C3 C4 C5 C6 C7 C8\n" + text,
    "dashes below": lambda text: text + " --  --  --  --  --  --  --  --\n",
    "rulers": lambda text: f"-- -- -- -- -- -- -- --\n{text}(0) (1) (2) (3) (4) (5) (6) (7)\n=======\n",
    "no-break spaces lost in a code page": lambda text: text.replace(" ", "\ufffd"),
    "fc-solve's surroundings": lambda text: (
        f"-=-=-=-=-=-=-\n\n{text}\n\n==========\n\nThis game is solveable.\n"
    ),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("form", FORMS)
def test_every_spelling_reads_like_the_clean_one(form, spelling):
    text, position = FORMS[form]
    assert Position.parse(SPELLINGS[spelling](text)) == position


@pytest.mark.parametrize(
    "text",
    [
        pysol(PLAYED),
        "\n" + pysol(PLAYED),
        pysol(PLAYED).replace("\n\n", "\n\n\n"),
        pysol(PLAYED).replace("\n\n", "\n-\n") + "\n",
        pysol(PLAYED).replace("\n\n", "\n(empty)\n"),
        sheet(pysol(PLAYED), ","),
        json.dumps(PLAYED.names()._asdict()),
        json.dumps(PLAYED.names()._asdict(), indent=2, sort_keys=True),
        json.dumps(
            PLAYED.names()._asdict() | {"columns": [{"cards": each} for each in PLAYED.names().columns]}
        ),
        headings(PLAYED) + "".join(f"{cards}\n" for cards in PLAYED.names().columns) + "\n",
        headings(PLAYED)
        + "".join(f"Column {n}: {' '.join(c)}\n" for n, c in enumerate(PLAYED.names().columns, 1)),
        str(PLAYED).removeprefix(headings(PLAYED)) + "\n" + headings(PLAYED),
        re.sub(r"\b([CDHS])-([A2-9])", r"\2\1", str(PLAYED)),
        headings(PLAYED)
        + "".join(f"{n}. {' '.join(cards)}\n" for n, cards in enumerate(PLAYED.names().columns, 1)),
        headings(PLAYED)
        + "".join(f"{n},{','.join(cards)}\n" for n, cards in enumerate(PLAYED.names().columns)),
    ],
)
def test_ways_to_write_a_game_in_progress(text):
    assert Position.parse(text) == PLAYED


def test_cells_fill_in_order_unless_a_dash_holds_a_place():
    position = Game.replay(DEAL, parse_moves("1c")).position
    columns = str(position).removeprefix(headings(position))
    assert Position.parse("Freecells:      2H\n" + columns).names().cells == ["2H", "", "", ""]
    assert Position.parse("Freecells: - - 2H\n" + columns, free_cells=5).names().cells == [
        "",
        "",
        "2H",
        "",
        "",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Deck: " + ROWS.replace("\n", " "),
        "Game 24\ndeck: " + ROWS,
        "Deck:\n" + COLUMNS,
        json.dumps(DEAL.names().columns),
        json.dumps(list(zip_longest(*DEAL.names().columns)), indent=1),
    ],
)
def test_ways_to_write_a_fresh_deal(text):
    assert Position.parse(text) == DEAL


def test_json_keeps_its_empty_cells_and_is_faulted_by_column():
    position = DEAL.play("1c")
    text = json.dumps(position.names()._asdict(), indent=1)
    assert Position.parse(text) == position
    with pytest.raises(PositionError, match="column 2: '5X'"):
        Position.parse(text.replace("5H", "5X"))


def replace_line(text, index, change):
    lines = text.splitlines()
    lines[index] = change(lines[index])
    return "\n".join(lines) + "\n"


ONE_MOVED = Game.replay(DEAL, parse_moves("1a")).position
EIGHT_ROWS = Game.replay(DEAL, parse_moves("4b 4c 6d 2a b1")).position


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not a board in a form that we read"),
        ("Game 24", "not a board in a form that we read"),
        (COLUMNS.replace("4C", "4X"), "line 1: '4X' is not a card"),
        ("Game 24\n\n" + COLUMNS.replace("TS", "1S"), "line 8: '1S' is not a card"),
        (COLUMNS.replace("4C 2C", "4C2C"), "line 1: '4C2C' is not a card"),
        (re.sub(CARD, r"\1?", COLUMNS), "line 1: '4\\?' is not a card: .* UTF-8"),
        (COLUMNS.replace("9D", "9C"), r"^9C \(line 1, line 8\) is repeated, and 9D is missing$"),
        (ROWS.replace("9D", "9C"), r"^9C \(line 3, line 6\) is repeated, and 9D is missing$"),
        (ROWS.replace("QC ", ""), "^QC is missing$"),
        (str(PLAYED).removeprefix(str(PLAYED).splitlines()[0]), "AC, AD, AH, AS, .* are missing"),
        ("Foundations: S-A\n" + COLUMNS, r"AS \(line 5, the foundations on line 1\) is repeated"),
        ("Foundations: S-1\n" + COLUMNS, "line 1: 'S-1' is not a foundation"),
        (COLUMNS + COLUMNS, "two decks or more: give one board at a time"),
        (COLUMNS + "The end\n", "line 9: 'The' is not a card"),
        (str(PLAYED) * 2, "line 11: the foundations were already given on line 1"),
        ("FC: - -\n" + COLUMNS, "line 1: 2 cells are listed"),
        ("Freecels: - -\n" + COLUMNS, "line 1: 'Freecels:' is not a card"),
        (pysol(PLAYED).replace("\n\n", "\n"), "lines 3 to 9: this game has 8 columns, not 7: .* colon"),
        (pysol(PLAYED) + "\n", "blank lines can make 8 in more than one way"),
        ("".join(f"{8 - n}: {line}\n" for n, line in enumerate(COLUMNS.splitlines())), "line 1: .* numbered"),
        (COLUMNS + "\nMy moves:\n4h 7a 7b 7h 1c\n", "line 11: these are moves"),
        ("4h 7a 7b 7h 1c 12\n" + COLUMNS, "line 1: these are moves"),
        ("Moves so far: 3a 6d 2b 5c\n" + COLUMNS, "line 1: these are moves"),
        ("Moves played: 12 34 56\n" + COLUMNS, "line 1: these are moves"),
        ("Deal 617: 1a 2b\n" + COLUMNS, "line 1: these are moves"),
        ("1a\n" + COLUMNS, "line 1: these are moves"),
        ("Deal 10 of Baker's Game\n" + COLUMNS, "line 1: 'Bakers Game' names another game"),
        (COLUMNS.replace("4C", "C4"), "line 1: 'C4' is not a card"),
        (ROWS.replace("\n", " "), "one line has all the cards.* 'Deck:'"),
        ("Deck: " + ROWS.replace(" AS", "") + "FC: AS", "a deck has all the cards"),
        (ROWS.replace("2H QD", "- 2H QD"), "line 7: a gap among cards means that they are in rows"),
        (
            replace_line(replace_line(ROWS, 0, lambda row: row[:-3]), 1, lambda row: "7S " + row) + "\n",
            "not 7",
        ),
        ("Title\n" * 200 + COLUMNS, "line 201: only 200 lines"),
        (COLUMNS.replace("2H", "#NAME?"), "line 1: the spreadsheet has put #NAME\\?"),
    ],
)
def test_a_wrong_board_is_refused_with_its_line_and_cause(text, message):
    with pytest.raises(PositionError, match=message):
        Position.parse(text)


@pytest.mark.parametrize(
    "text",
    [
        replace_line(ROWS, -1, lambda row: "      " + row),
        replace_line(sheet(ROWS, ","), -1, lambda row: row.replace(",", ",,", 1)),
        re.sub(r"(?m)^", ": ", ROWS),
        headings(ONE_MOVED) + in_rows(ONE_MOVED) + "\n",
        headings(EIGHT_ROWS) + in_rows(EIGHT_ROWS),
        headings(EIGHT_ROWS) + in_rows(EIGHT_ROWS, gap=""),
        headings(PLAYED) + in_rows(PLAYED, gap="", separator=";"),
        "Founds: C-9 D-9 H-9 S-9\nKS KH KC KD\nQH QS QD QC\nJS JH JC JD\nTH TS TD TC\n\n\n\n\n",
    ],
)
def test_rows_that_are_not_a_fresh_deal_are_never_taken_for_columns(text):
    with pytest.raises(PositionError, match="look like rows"):
        Position.parse(text)


def test_numbered_columns_leave_no_doubt():
    rows = in_rows(EIGHT_ROWS, gap="").splitlines()
    with pytest.raises(PositionError, match=r"look like rows.* 'Column 1:'"):
        Position.parse(headings(EIGHT_ROWS) + "".join(f": {row}\n" for row in rows))
    text = headings(EIGHT_ROWS) + "".join(f"Column {n}: {row}\n" for n, row in enumerate(rows, 1))
    assert Position.parse(text).names().columns == [row.split() for row in rows]


DRAWING = """\
         QD  8H         H-0 C-0 D-0 S-A
--- --- --- --- \n

 --  --  --  --  --  --  --  -- \n\
 4C  5H  QC  5D  2D  7H  AH  7S
 2C  QH  9S  2S  KD  JS  5S  6C
 9C  3C  6H  JC 10H  KH  6S  7D
 8C  AC  9H  5C 10C 10S  AD  4D
 QS  3H  3S  JH 10D  KC      8S
 JD  4H  KS  6D  8D  7C      9D
 4S      3D
 2H
"""


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (DRAWING.replace(" 4S      3D", " 4S    3D"), "line 12: '3D' does not line up"),
        (DRAWING.replace(" 2H\n", "     2H\n"), "line 13: a card hangs under an empty place"),
        (DRAWING.replace("3D", "3H"), r"3H \(column 2, column 3\) is repeated, and 3D is missing"),
        (DRAWING * 2, "a second board starts"),
    ],
)
def test_a_damaged_drawing_is_refused(text, message):
    with pytest.raises(PositionError, match=message):
        Position.parse(text)


def test_fc_solve_s_drawing_is_read_by_alignment():
    columns, cells, foundations = Position.parse(DRAWING).names()
    assert (columns[6], columns[7][-1]) == (["AH", "5S", "6S", "AD"], "9D")
    assert (cells, foundations) == (["", "", "QD", "8H"], ["", "", "", "AS"])


@seeded
@given(games(), st.integers(0, 2**32))
def test_a_slip_of_the_keyboard_is_refused_or_harmless(game, seed):
    text, rng = str(game.position), random.Random(seed)
    body = len(headings(game.position))
    for _ in range(20):
        at = rng.randrange(body, len(text))
        slipped = text[:at] + rng.choice(["", "X", "5", "S", ",", text[at] * 2]) + text[at + 1 :]
        try:
            position = read_as(slipped, game.position.setup)
        except PositionError:
            continue
        assert position == game.position, slipped
