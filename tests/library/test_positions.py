import copy
import pickle
import subprocess
import sys
from xml.etree import ElementTree

import pytest

import freecell_service
from freecell_service import GameError, IllegalMoveError, Move, Position, Variant
from freecell_service.game import Pile


def test_the_promised_names():
    assert all(getattr(freecell_service, name).__name__ == name for name in freecell_service.__all__)
    assert not hasattr(freecell_service, "Setup")


def test_positions_load_nothing_heavy():
    program = (
        "import sys; from freecell_service import Position, Move, Rules, Variant\n"
        "position = Position.parse(str(Position.deal(617).play('1a')))\n"
        "position.legal_moves(), position._repr_svg_(), print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"numba", "numpy", "grpc"} & set(loaded)


@pytest.mark.parametrize("variant", Variant)
def test_a_position_is_a_value(variant):
    start = Position.deal(617, variant=variant)
    position = start.play(start.legal_moves()[0])
    twins = [
        pickle.loads(pickle.dumps(position)),
        copy.deepcopy(position),
        eval(repr(position)),
        Position.parse(str(position), variant=variant),
    ]
    assert {position, *twins} == {position} != {start}
    assert pickle.loads(pickle.dumps(position.legal_moves())) == position.legal_moves()
    with pytest.raises(AttributeError):
        position.cells = ()


def test_a_move_is_text_or_an_object():
    position = Position.deal(617).play("1a")
    legal = position.legal_moves()
    assert all(move in legal for move in ("2b", " 2B ", "83", legal[0], Move(Pile.COLUMN_2, Pile.CELL_B)))
    assert not any(move in legal for move in ("2a", "2e", "9z", "", "2b 3c", None, 83))
    with pytest.raises(IllegalMoveError, match="Cell a already holds"):
        position.play("2a")
    with pytest.raises(GameError, match="9z"):
        position.play("9z")
    with pytest.raises(TypeError, match='"83"'):
        position.play(83)


def test_rules_take_only_their_enums():
    with pytest.raises(TypeError, match=r"AutoPlay\.ALL, not 'microsoft'"):
        freecell_service.Rules(auto_play="microsoft")


def test_notation_means_the_same_under_any_rules():
    rules = freecell_service.Rules(empty_column_move=freecell_service.EmptyColumnMove.WINDOWS)
    position = Position.deal(7)
    for move in freecell_service.solve(position, "short", rules=rules).moves:
        position = position.play(position.notation(move), rules)
    assert position.is_won


@pytest.mark.parametrize("variant", [Variant.FREECELL, Variant.SEAHAVEN_TOWERS, Variant.EIGHT_OFF])
def test_a_move_prints_as_text_that_plays_it(variant):
    position = Position.deal(1, variant=variant)
    for step in freecell_service.solve(position).moves:
        assert all(position.play(str(move)) == position.play(move) for move in position.legal_moves())
        position = position.play(step)
    assert position.is_won
    assert not position.legal_moves()


@pytest.mark.parametrize("variant", Variant)
def test_a_notebook_shows_every_card_inside_the_picture(variant):
    picture = ElementTree.fromstring(Position.deal(617, variant=variant)._repr_svg_())
    assert len({shape.text for shape in picture if shape.get("text-anchor") == "start"}) == 52
    for shape in picture.findall("{*}rect[@x]"):
        assert int(shape.get("x")) + int(shape.get("width")) <= int(picture.get("width"))
        assert int(shape.get("y")) + int(shape.get("height")) <= int(picture.get("height"))
