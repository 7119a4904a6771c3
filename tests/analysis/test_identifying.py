import random

from freecell_service.analysis.identifying import identify_deal
from freecell_service.game import LAST_DEAL, Position, parse_move
from tests.game.test_deals import EDGES


def test_deals_from_the_whole_range_are_identified():
    rng = random.Random(1)
    for number in [-2, -1, *EDGES, *(rng.randint(1, LAST_DEAL) for _ in range(200))]:
        assert identify_deal(Position.deal(number)) == [number]


def test_the_number_of_cells_does_not_matter():
    assert identify_deal(Position.deal(617, free_cells=2)) == [617]


def test_other_layouts_have_no_number():
    text = str(Position.deal(1))
    last_two_swapped = text.replace("6S", "x").replace("9C", "6S").replace("x", "9C")
    assert identify_deal(Position.parse(last_two_swapped)) == []
    assert identify_deal(Position.deal(1).play(parse_move("1a"))) == []
    assert identify_deal(Position(Position.deal(1).columns[::-1])) == []
