"""Starting a game: from the dialog or from a link, in every variant."""

import re
from urllib.parse import urlencode

from playwright.sync_api import expect

from freecell.v1.service_pb2 import GetDealRequest, GetServerInfoRequest

MARKUP = "<img/src=x><b>bold"
VARIANTS = {
    "Baker\u2019s Game": "bakers_game",
    "Baker\u2019s Game, kings only": "bakers_game_kings_only",
    "Eight Off": "eight_off",
    "Seahaven Towers": "seahaven_towers",
    "ForeCell": "forecell",
    "Challenge FreeCell": "challenge",
    "Super Challenge FreeCell": "super_challenge",
    "Beleaguered Castle": "beleaguered_castle",
    "Streets and Alleys": "streets_and_alleys",
    "Baker\u2019s Dozen": "bakers_dozen",
}
CARDS_BY_PILE = """() => {
    const piles = {};
    const top = (card) => card.getBoundingClientRect().top;
    for (const card of [...document.querySelectorAll(".card")].sort((a, b) => top(a) - top(b))) {
        const { left, right } = card.getBoundingClientRect();
        if (left >= 0 && right <= innerWidth) (piles[card.dataset.pile] ??= []).push(card.dataset.card);
    }
    piles.PILE_FOUNDATION?.sort();
    return piles;
}"""


def piles_of(position):
    columns = {f"PILE_COLUMN_{n}": list(column.cards) for n, column in enumerate(position.columns, 1)}
    cells = zip("ABCDEFGKLM", position.cells, strict=False)
    home = {"PILE_FOUNDATION": list(position.foundations)} if any(position.foundations) else {}
    return columns | home | {f"PILE_CELL_{symbol}": [card] for symbol, card in cells if card}


def test_every_variant_is_dealt_whole_on_a_phone(phone, server):
    phone.load("deal=617")
    assert len(VARIANTS) + 1 == len(server.stub.GetServerInfo(GetServerInfoRequest()).variants)
    for title, name in VARIANTS.items():
        phone.start("By number", {"Deal number": "5"}, title)
        phone.expect_link(f"deal=5&variant={name}")
        expect(phone.title).to_have_text(f"{title} #5")
        request = GetDealRequest(number=5, rules={"variant": f"VARIANT_{name.upper()}"})
        assert phone.page.evaluate(CARDS_BY_PILE) == piles_of(server.stub.GetDeal(request).deal.position)
        assert phone.page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_tenth_column_and_the_eighth_cell_have_keys(board):
    board.load("deal=617&columns=10&cells=8")
    board.press(*"0k")
    board.expect_link("deal=617&columns=10&cells=8&moves=10k")


def test_thirteen_columns_and_ten_cells_are_seen_whole_and_typed(phone, server):
    phone.load("deal=617")
    phone.start("By number", {"Columns": "13", "Cells": "10"}, rules={"Build": "Any suit"})
    link = "deal=617&columns=13&cells=10&build=any_suit"
    phone.expect_link(link)
    request = GetDealRequest(number=617, rules={"columns": 13, "free_cells": 10})
    assert phone.page.evaluate(CARDS_BY_PILE) == piles_of(server.stub.GetDeal(request).deal.position)
    for pile in ("cell a", "cell m", "foundations", "column 1", "column 13"):
        expect(phone.pile(pile)).to_be_in_viewport(ratio=1)

    phone.page.keyboard.type("13m 1l 11-k 0a")
    phone.expect_link(f"{link}&moves=13-m+1l+11-k+10-a")
    phone.page.reload()
    expect(phone.line).to_have_text(["13-m", "1l", "11-k", "10-a"])


def test_every_column_of_thirteen_is_typed_as_the_list_shows_it(board):
    columns = ["QS", "KH", *[":"] * 8, "KS", "QH", ":"]
    text = "\n".join(["Foundations: C-K D-K H-J S-J", *columns, "Rules: columns=13"])
    board.load(urlencode({"board": text}))
    moves = ["1-2", "12-11", "11-1v2", "2-13v2", "1-12v1", "13-1"]
    board.page.keyboard.type(" ".join(moves))
    expect(board.note).to_contain_text("a space for column 1")
    board.press("Enter")
    expect(board.problems).to_contain_text("13 → 1 was refused")
    expect(board.line).to_have_text(moves[:-1])


def test_so_is_every_column_of_ten(board):
    columns = ["QS", "KH", *[":"] * 7, "KS QH"]
    text = "\n".join(["Foundations: C-K D-K H-J S-J", *columns, "Rules: columns=10"])
    board.load(urlencode({"board": text}))
    moves = ["12", "10c", "c10", "101v2", "110v2"]
    board.page.keyboard.type(" ".join([*moves, "0a"]))
    expect(board.line).to_have_text([*moves, "10a"])


def test_build_and_fill_decide_what_is_legal(board):
    board.load("deal=617")
    board.start("By number", {}, rules={"Build": "Same suit", "Empty columns take": "Nothing"})
    board.expect_link("deal=617&build=same_suit&fill=none")
    expect(board.page.locator("#subtitle")).to_contain_text("Build: Same suit · Empty columns take: Nothing")
    board.press(*"8278")
    board.expect_link("deal=617&build=same_suit&fill=none&moves=78")
    expect(board.problems).to_contain_text("8 → 2 was refused")


def test_a_deal_number_is_read_as_people_type_it(board):
    board.open("")
    expect(board.title).to_have_text("FreeCell #617")
    for typed, shown in [
        (" #1,000 ", "FreeCell #1000"),
        ("6,17", "not a deal number"),
        ("0", "8,589,934,591"),
    ]:
        board.go_to_deal(typed)
        expect(board.page.locator("body")).to_contain_text(shown)
    board.expect_link("deal=1000")


def test_a_deal_is_picked_by_score(board):
    board.load("deal=11982", "Lost")
    board.start("By score", {"Lowest score": "20", "Highest score": "49"})
    expect(board.page.locator("#subtitle")).to_contain_text(re.compile(r"^Score [234]\d of 100"))
    board.start("By score", {}, "Eight Off")
    expect(board.title).to_contain_text("Eight Off #")
    expect(board.verdict).to_have_text("Winnable")


def test_a_pasted_board_survives_a_reload_and_stays_text(board, server):
    board.load("deal=1")
    board.start("Paste a board", {"Board": "AS 2C <b>"})
    expect(board.dialog.get_by_role("alert")).to_contain_text("<b>")
    expect(board.page.locator("dialog b")).to_have_count(0)
    expect(board.dialog.get_by_label("Board", exact=True)).to_have_value("AS 2C <b>")

    board.dialog.get_by_label("Board", exact=True).fill(
        server.stub.GetDeal(GetDealRequest(number=617)).deal.text
    )
    board.click("Start")
    expect(board.dialog).to_have_count(0)
    board.press(*"3a1b", "ArrowLeft")
    expect(board.page).to_have_url(re.compile(r"&moves=3a\+1b&at=1$"))
    board.page.reload()
    expect(board.verdict).to_have_text("Lost")
    expect(board.line).to_have_text(["3a", "1b"])
    expect(board.pile("cell b")).to_have_accessible_name("cell b: empty")


def test_a_pasted_board_brings_its_rules_and_only_a_choice_wins_over_them(board, server):
    def text(number, **rules):
        return {"Board": server.stub.GetDeal(GetDealRequest(number=number, rules=rules)).deal.text}

    subtitle = board.page.locator("#subtitle")
    board.load("deal=617&variant=eight_off&cells=7&unlimited_runs=on")
    board.start("Paste a board", text(1, free_cells=1, take_back=True))
    expect(subtitle).to_have_text("8 columns · 1 cell · Take cards back: Yes")
    expect(board.verdict).to_have_text("Lost")
    bakers = text(10, variant="VARIANT_BAKERS_GAME")
    board.start("Paste a board", bakers, "FreeCell")
    expect(board.verdict).to_have_text("Winnable")
    board.page.reload()
    expect(board.title).to_have_text("FreeCell, pasted board")
    board.start("Paste a board", {"Board": bakers["Board"] + "\n"})
    expect(board.title).to_have_text("Baker\u2019s Game, pasted board")
    expect(board.verdict).to_have_text("Lost")


def test_a_bad_link_says_why_and_shows_no_game(board):
    board.load("deal=617")
    for fragment, cause in {
        "deal=617&cell=0": "“cell” is not a part of a game",
        "deal=617&cells=1&cells=2": "given twice",
        "deal=617&cells=": "“cells” cannot be",
        "deal=617&cells=11": "11",
        "deal=617&goal=nines+and+tens": "is not a goal",
        "deal=617&moves=1a&line=1": "no side line 1",
        "deal=617&moves=1a&side=3.2b": "after the game\u2019s end",
        "deal=617" + "&side=1.2b" * 31: "over 30 side lines",
        "deal=617&variant=klondike": "“variant” cannot be “klondike”: choose from freecell, ",
        "deal=617&board=AS": "either a deal or a board",
        "deal=617&moves=1a2b": "is not a move",
        f"deal=617&moves={MARKUP}": MARKUP,
        "deal=617&moves=" + "1a+" * 90_000: "over 250,000 characters",
    }.items():
        board.open(fragment)
        expect(board.note).to_contain_text(cause)
        expect(board.verdict).to_have_text("No game")
        expect(board.card("AS")).to_be_hidden()

    board.open("deal=617&moves=1a+2a+4b")
    expect(board.problems).to_contain_text("The game stops before move 2. Cell a already holds")
    board.expect_link("deal=617&moves=1a")
