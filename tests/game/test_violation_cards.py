import re

import pytest

from freecell_service.game import (
    CARD_NAMES,
    DECK,
    IllegalMoveError,
    Move,
    Pile,
    Position,
    ViolationReason,
    card_in_words,
    parse_card,
)

# Deal 617 after 1a: the jack of diamonds is in cell a, and columns 1 and 2 end in AH and KS.
POSITION = Position.deal(617).play("1a")


def violation_of(move, position=POSITION):
    with pytest.raises(IllegalMoveError) as caught:
        position.play(move)
    return caught.value.violation


@pytest.mark.parametrize(
    ("move", "reason", "card", "target"),
    [
        ("a2", "WRONG_RANK", "JD", "KS"),
        ("2a", "CELL_OCCUPIED", "KS", "JD"),
        ("2h", "NOT_NEXT_ON_FOUNDATION", "KS", None),
        ("2e", "NO_SUCH_CELL", "KS", None),
        ("22", "SAME_PILE", "KS", None),
        ("b2", "SOURCE_EMPTY", None, "KS"),
        ("bh", "SOURCE_EMPTY", None, None),
        (Move(Pile.COLUMN_1, Pile.COLUMN_2, 6), "NOT_A_RUN", "7D", "KS"),
        (Move(Pile.COLUMN_1, Pile.COLUMN_2, 7), "NOT_A_RUN", None, "KS"),
        (Move(Pile.COLUMN_1, Pile.CELL_B, 6), "TOO_MANY_CARDS", "7D", None),
        (Move(Pile.COLUMN_1, Pile.CELL_B, card=parse_card("KS")), "WRONG_CARD", "KS", None),
    ],
)
def test_a_violation_has_the_card_that_would_move_and_the_one_that_it_would_meet(move, reason, card, target):
    violation = violation_of(move)
    names = [None if each is None else CARD_NAMES[each] for each in (violation.card, violation.target)]
    assert (violation.reason, *names) == (ViolationReason[reason], card, target)
    named = {each for each in DECK if re.search(card_in_words(each), violation.message)}
    assert named <= {violation.card, violation.target} or reason == "NOT_NEXT_ON_FOUNDATION"


def test_on_a_foundation_the_target_is_the_top_card_of_the_suit():
    position = Position.parse("Foundations: C-J D-Q H-K S-K\n: QC KC\n: KD\n" + ":\n" * 6)
    assert violation_of("1h", position)[-2:] == (parse_card("KC"), parse_card("JC"))
