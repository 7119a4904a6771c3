import pytest

from freecell_service.game import Move, NotationError, Pile, Position, Setup, parse_move, parse_moves

MOVES = [
    Move(Pile.COLUMN_3, Pile.CELL_A),
    Move(Pile.COLUMN_2, Pile.COLUMN_6, 12),
    Move(Pile.CELL_G, Pile.FOUNDATION),
    Move(Pile.COLUMN_1, Pile.COLUMN_2),
]


@pytest.mark.parametrize(
    "text",
    [
        "3a 26vc gh 12",
        "3A 26VC GH 12",
        "3a,26v12, gh ,12,",
        "\ufeff3a\r\n26vc\r\n\r\ngh\t12\r\n\x1a",
        "3a\u00a026vc\u2003gh \u200b12",
        "#617 mine: 4h\n3a 26vc # then 5h\ngh 12",
        'sep=;\n"3a";"26vc";;\n;;;\n"gh";"12";;\n',
        "['3a', '26vc', 'gh', '12']",
        "3-a 2->6vc g→h 1\u20132",
        "1. 3a 2. 26vc 3. gh 4. 12",
        "1) 3a 26vc\n2) gh 12",
        "1: 3a 26vc\n3: gh 12",
        "Game #617\n3a 26vc gh 12",
        "Deal 24, my solution\n-----\nMoves\n3a 26vc gh 12",
        "```csv\n3a,26vc\n\x1b[32mgh\x1b[0m,12\n```",
        "Solution: 3a 26vc gh 12",
        "-=-=-=-=-\n\n3a 26vc \ngh 12 \n\nThis game is solveable.\nThis scan generated 13 states.\n",
    ],
)
def test_every_spelling_reads_like_the_clean_one(text):
    assert parse_moves(text) == MOVES


@pytest.mark.parametrize("text", ["", " \n", "# nothing yet", ",,,\n"])
def test_a_game_may_have_no_moves(text):
    assert parse_moves(text) == []


def test_fc_solve_s_sentences_count_piles_from_zero():
    text = """Move a card from stack 2 to freecell 0
              Move 12 cards from stack 1 to stack 5
              Move a card from freecell 6 to the foundations"""
    assert parse_moves(text) == [move._replace(count=move.count or 1) for move in MOVES[:3]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("3a\n\n9z", "line 3: '9z' is not a move: write a source and a destination"),
        ("30", "'30' is not a move"),
        ("3 a", "'3' is not a move: write the source and the destination together"),
        ("3a4b", "'3a4b' is not a move: separate moves"),
        ("26v", "'26v' is not a move"),
        ("26v100", "'26v100' is not a move"),
        ("26v0", "at least one card"),
        ("26v00", "at least one card"),
        ("3a 12.", r"'12\.' is not a move"),
        ("1. 3a 3. 4b", r"'3\.' is not a move"),
        ("1,3a\n2,4b", "'1' is not a move"),
        ("3a\nthen 4b", "line 2: 'then' is not a move: start a remark with #"),
        ("hello", "'hello' is not a move"),
        ("I could not solve this game.", "'I' is not a move"),
        ("3a,#NAME?,4b", "the spreadsheet has put #NAME"),
        ("Move a card from stack 8 to freecell 0", "each a column 1-8"),
        ("Move a card from stack 1 to the talon", "not one of fc-solve's moves"),
        ("617 3a 4b", "'617' is not a move: if it is the deal's number"),
        (str(Position.deal(1)) + "3a 4b", "there is a board where moves should be: give"),
        ("-=-=-=-=-\n" + str(Position.deal(1)), "run fc-solve with -m"),
        ("3a\n" * 20_001, "line 20001: only 20,000 lines"),
        ("x" * 5000, r"'x{12}\.\.\.'"),
    ],
)
def test_unreadable_moves_are_refused_with_their_line_and_cause(text, message):
    with pytest.raises(NotationError, match=message):
        parse_moves(text)


@pytest.mark.parametrize(
    "first_line", ["First 4h 5h", "Game 617: 4h", "ahh", "9z", "4h5h", "617", "start with 4x"]
)
def test_a_line_that_might_hold_a_move_is_never_skipped_as_a_title(first_line):
    with pytest.raises(NotationError, match="line 1"):
        parse_moves(first_line + "\n3a 4b")


def test_nine_ten_and_k_are_piles_only_in_a_game_that_has_them():
    widest = Setup.of(columns=10, free_cells=8)
    moves = parse_moves("c10 810 101 1010 110v2 9k\nMove a card from stack 9 to freecell 7", widest)
    assert [f"{move.source.symbol}>{move.destination.symbol}" for move in moves] == [
        *("c>10", "8>10", "10>1", "10>10", "1>10", "9>k", "10>k")
    ]
    for text, setup in (("9a", Setup.of()), ("101", Setup.of(columns=9)), ("1k", Setup.of(free_cells=7))):
        with pytest.raises(NotationError, match="is not a move"):
            parse_moves(text, setup)
    assert parse_moves("Solved in 101 moves\n3a") == MOVES[:1]
    with pytest.raises(NotationError, match="line 1"):
        parse_moves("Solved in 101 moves\n3a", widest)


def test_a_single_move_is_exactly_one():
    assert parse_move("3a") == parse_move(" 3A\n") == MOVES[0]
    for text in ("", "3a 4b"):
        with pytest.raises(NotationError, match="expected one move"):
            parse_move(text)
