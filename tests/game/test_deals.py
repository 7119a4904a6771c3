import random

import pytest
from pysol_cards.cards import CardRenderer
from pysol_cards.deal_game import Game as PySolGame
from pysol_cards.random_base import RandomBase

from freecell_service.game import (
    LAST_DEAL,
    DealNumberError,
    GameError,
    Position,
    Variant,
    format_deal,
)

EDGES = [1, 617, 11982, 32000, 10**6, 2**31 - 1, 2**31, 2**31 + 1, 2**32 - 1, 2**32, 2**32 + 1, LAST_DEAL]


def test_deals_equal_those_of_pysol_cards():
    rng = random.Random(1)
    for number in EDGES + [rng.randint(1, top) for top in (32000, 2**32, LAST_DEAL) for _ in range(300)]:
        expected = PySolGame("freecell", number, RandomBase.DEALS_MS).calc_layout_string(CardRenderer(True))
        assert format_deal(Position.deal(number).names().columns) == expected


def test_pysolfcs_numbers_equal_those_of_pysol_cards():
    for number in [31_999, 32_001, 2**32, 2**63, 10**20, *random.Random(1).sample(range(10**18), 20)]:
        text = PySolGame("freecell", number, RandomBase.DEALS_PYSOLFC).calc_layout_string(CardRenderer(True))
        assert Position.deal(number, numbering="pysolfc") == Position.parse(text)
    assert Position.deal(32_000, numbering="pysolfc") != Position.deal(32_000)


@pytest.mark.parametrize("variant", ["seahaven", "eight_off", "forecell"])
def test_kpatience_deals_to_the_cells_first(variant):
    order = [column[row] for row in range(7) for column in Position.deal(16).columns if column[row:]]
    position, held = (
        Position.deal(16, variant=variant, numbering="kpatience"),
        len(Variant.named(variant).dealt_cells),
    )
    assert position.cells[:held] == tuple(order[:held])
    assert position.columns[1] == tuple(order[held + 1 :: len(position.columns)])


def test_challenge_deals_the_twos_and_aces_first():
    columns = Position.deal(617, variant="challenge").names().columns
    assert [column[0] for column in columns] == ["2C", "2S", "2H", "2D", "AC", "AS", "AH", "AD"]
    usual = Position.deal(617).names().columns
    rest = [name for at in range(52) if (name := usual[at % 8][at // 8])[0] not in "A2"]
    assert [columns[at % 8][at // 8] for at in range(8, 52)] == rest


@pytest.mark.parametrize(
    ("number", "game"),
    [
        (2**31, {"numbering": "kpatience"}),
        (-1, {"numbering": "pysolfc"}),
        (10**20 + 1, {"numbering": "pysolfc"}),
        (-1, {"variant": "challenge"}),
    ],
)
def test_each_numbering_has_its_own_range(number, game):
    with pytest.raises(DealNumberError):
        Position.deal(number, **game)


@pytest.mark.parametrize("variant", [each for each in Variant if not each.dealt_first])
def test_each_variant_s_deals_equal_those_of_pysol_cards(variant):
    for number in EDGES + random.Random(1).sample(range(1, LAST_DEAL), 50):
        game = PySolGame(variant.peer_name, number, RandomBase.DEALS_MS)
        lines = [line.split() for line in game.calc_layout_string(CardRenderer(True)).splitlines()]
        listed = lines.pop(0)[1:] if lines[0][0] == "Freecells:" else []
        columns, cells, _ = Position.deal(number, variant=variant).names()
        assert columns == lines
        assert [cell or "-" for cell in cells] == listed + ["-"] * (len(cells) - len(listed))


@pytest.mark.parametrize("columns", range(4, 11))
def test_other_columns_take_the_same_cards_in_turn(columns):
    standard, dealt = Position.deal(617).columns, Position.deal(617, columns=columns).columns
    assert [dealt[at % columns][at // columns] for at in range(52)] == [
        standard[at % 8][at // 8] for at in range(52)
    ]


@pytest.mark.parametrize(("variant", "fewest"), [("eight_off", 7), ("seahaven", 3), ("forecell", 4)])
def test_a_deal_needs_the_cells_that_it_fills(variant, fewest):
    assert Position.deal(1, variant=variant, free_cells=fewest).cells[-1] is not None
    with pytest.raises(GameError, match=f"at least {fewest}, not {fewest - 1}"):
        Position.deal(1, variant=variant, free_cells=fewest - 1)


def test_the_special_deals_are_only_for_eight_full_columns():
    assert Position.deal(-1, variant="bakers_game").columns == Position.deal(-1).columns
    for game in ({"columns": 7}, {"variant": "forecell"}, {"variant": "seahaven"}):
        with pytest.raises(DealNumberError, match="not shuffled"):
            Position.deal(-2, **game)


@pytest.mark.parametrize(
    ("number", "first", "last"),
    [(-1, "AC 3C 5C 7C 9C JC KC", "QS TS 8S 6S 4S 2S"), (-2, "AS KS QS JS TS 9S 8S", "7C 6C 5C 4C 3C 2C")],
)
def test_the_special_deals_of_windows(number, first, last):
    columns = Position.deal(number).names().columns
    assert (columns[0], columns[-1]) == (first.split(), last.split())


@pytest.mark.parametrize("number", [0, -3, LAST_DEAL + 1, 2**63 - 1])
def test_other_numbers_are_refused(number):
    with pytest.raises(DealNumberError, match=f"no deal {number}"):
        Position.deal(number)
