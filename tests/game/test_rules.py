import pytest

from freecell_service.game import (
    AutoPlay,
    EmptyColumnMove,
    GameError,
    GameState,
    IllegalMoveError,
    Move,
    Pile,
    Position,
    Rules,
    Supermove,
    ViolationReason,
    parse_card,
    parse_move,
)
from tests.game.positions import cards, table

MICROSOFT = Rules(auto_play=AutoPlay.MICROSOFT)
WON = Position(((),) * 8, foundations=(13,) * 4)
BOARD = table("KD 9H 8S 7D", "TS", "TD", "8C", "", "AH", "2C", "KS", cells="QH 5D 5H -")
LONG_RUN = "KS QH JS TH 9S 8H 7S 6H 5S 4H 3S 2H"


def violation(position, move, rules=None):
    with pytest.raises(IllegalMoveError) as refusal:
        position.play(parse_move(move) if isinstance(move, str) else move, rules or Rules())
    return refusal.value.violation


@pytest.mark.parametrize(
    ("move", "reason", "message"),
    [
        ("1e", "NO_SUCH_CELL", "There is no cell e: this game has 4 free cells."),
        ("g1", "NO_SUCH_CELL", "There is no cell g: this game has 4 free cells."),
        ("h1", "FROM_FOUNDATION", "A card cannot be taken back from the foundation."),
        ("11", "SAME_PILE", "The move starts and ends at column 1."),
        ("51", "SOURCE_EMPTY", "Column 5 is empty."),
        ("d1", "SOURCE_EMPTY", "Cell d is empty."),
        ("1a", "CELL_OCCUPIED", "Cell a already holds the queen of hearts."),
        ("1dv2", "TOO_MANY_CARDS", "Only one card at a time can move to cell d."),
        ("a5v2", "TOO_MANY_CARDS", "Only one card at a time can move from cell a."),
        ("6hv2", "TOO_MANY_CARDS", "Only one card at a time can move to the foundation."),
        (
            "15v4",
            "NOT_A_RUN",
            "Cards move together only if they go down in alternating colours: "
            "column 1 ends in a run of 3, not 4.",
        ),
        ("24", "WRONG_RANK", "The 10 of spades cannot go on the 8 of clubs: it needs a red jack."),
        (
            "82",
            "WRONG_RANK",
            "The king of spades cannot go on the 10 of spades: a king needs an empty column.",
        ),
        ("13", "WRONG_COLOR", "The 9 of hearts cannot go on the 10 of diamonds: both are red."),
        (
            "7h",
            "NOT_NEXT_ON_FOUNDATION",
            "The 2 of clubs cannot go to the foundation yet: clubs need the ace of clubs first.",
        ),
        ("15v3", "TOO_MANY_CARDS", "That is a run of 3 cards, and only 2 can move at once."),
    ],
)
def test_each_violation_has_a_sentence_for_the_player(move, reason, message):
    assert violation(BOARD, move)[:2] == (ViolationReason[reason], message)


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("he", "NO_SUCH_CELL"),
        ("ee", "NO_SUCH_CELL"),
        ("hh", "FROM_FOUNDATION"),
        ("55", "SAME_PILE"),
        ("5a", "SOURCE_EMPTY"),
        ("1av2", "CELL_OCCUPIED"),
        ("abv2", "CELL_OCCUPIED"),
        ("1dv9", "TOO_MANY_CARDS"),
        ("14v9", "NOT_A_RUN"),
        ("12v2", "WRONG_RANK"),
    ],
)
def test_a_move_that_breaks_several_rules_is_given_the_first(move, reason):
    assert violation(BOARD, move).reason is ViolationReason[reason]


@pytest.mark.parametrize("move", ["1a", "hh", "eg"])
def test_no_move_follows_the_win(move):
    assert violation(WON, move).reason is ViolationReason.GAME_ALREADY_WON


@pytest.mark.parametrize(("move", "max_cards"), [("1dv2", 1), ("a5v2", 1), ("15v3", 2), ("24", 0)])
def test_too_many_cards_says_how_many_could_move(move, max_cards):
    assert violation(BOARD, move).max_cards == max_cards


def test_a_named_card_implies_the_count_and_is_checked():
    move = Move(Pile.COLUMN_1, Pile.COLUMN_5, card=parse_card("8S"))
    assert BOARD.turn(move).move == move._replace(count=2)
    assert violation(BOARD, move._replace(count=1))[:2] == (
        ViolationReason.WRONG_CARD,
        "Moving the 8 of spades takes 2 cards, not 1.",
    )
    assert violation(BOARD, move._replace(source=Pile.COLUMN_2, destination=Pile.CELL_A))[:2] == (
        ViolationReason.WRONG_CARD,
        "The 8 of spades is not in column 2.",
    )
    assert violation(BOARD, move._replace(card=parse_card("KD"))).reason is ViolationReason.NOT_A_RUN


@pytest.mark.parametrize(
    ("move", "count", "card"),
    [("12", 3, "9H"), ("14", 1, "7D"), ("1d", 1, "7D"), ("ad", 1, "QH"), ("a8", 1, "QH"), ("6h", 1, "AH")],
)
def test_a_move_without_a_count_takes_what_fits(move, count, card):
    assert BOARD.turn(parse_move(move)).move[2:] == (count, parse_card(card))


def test_a_run_keeps_its_order_and_the_old_position_is_unchanged():
    after = BOARD.play(parse_move("12"))
    assert after.columns[:2] == (cards("KD"), cards("TS 9H 8S 7D"))
    assert BOARD.columns[0] == cards("KD 9H 8S 7D")


@pytest.mark.parametrize(
    ("supermove", "onto_a_card", "to_an_empty_column"),
    [("STANDARD", 8, 4), ("FREE_CELLS_ONLY", 2, 2), ("WINDOWS_XP", 6, 2), ("SINGLE_CARD", 1, 1)],
)
def test_supermove_limits_with_one_free_cell_and_two_empty_columns(
    supermove, onto_a_card, to_an_empty_column
):
    position = table(LONG_RUN, "KC", "", "", "AC", "AD", "AH", "AS", cells="-")
    rules = Rules(Supermove[supermove])
    assert violation(position, "12", rules).max_cards == onto_a_card
    assert violation(position, "13vc", rules).max_cards == to_an_empty_column
    assert len(position.play(parse_move(f"13v{to_an_empty_column}"), rules).columns[2]) == to_an_empty_column


@pytest.mark.parametrize(
    ("option", "supermove", "count"),
    [
        ("ONE_CARD", "STANDARD", 1),
        ("WINDOWS", "STANDARD", 3),
        ("WINDOWS", "SINGLE_CARD", 1),
        ("LONGEST_RUN", "STANDARD", 6),
        ("LONGEST_RUN", "WINDOWS_XP", 3),
    ],
)
def test_how_many_cards_go_to_an_empty_column(option, supermove, count):
    position = table(LONG_RUN, "KC", "", "", "AC", "AD", "AH", "AS", cells="- -")
    rules = Rules(Supermove[supermove], empty_column_move=EmptyColumnMove[option])
    assert position.turn(parse_move("13"), rules).move.count == count
    assert position.turn(parse_move("23"), rules).move.count == 1


def test_auto_play_takes_aces_and_twos_from_columns_and_cells_and_repeats():
    position = table("3H AH 9C", "KC", "KD", "KH", "QC", "QD", "QH", "KS", cells="2H -")
    turn = position.turn(parse_move("1b"), MICROSOFT)
    assert turn.automatic_moves == (
        Move(Pile.COLUMN_1, Pile.FOUNDATION, 1, parse_card("AH")),
        Move(Pile.CELL_A, Pile.FOUNDATION, 1, parse_card("2H")),
    )
    assert turn.position.columns[0] == cards("3H")
    assert position.turn(parse_move("1b")).automatic_moves == ()


@pytest.mark.parametrize(
    ("home", "goes"), [((4, 0, 4, 4), True), ((3, 9, 4, 4), False), ((4, 9, 4, 3), False)]
)
def test_auto_play_waits_for_both_foundations_of_the_other_colour(home, goes):
    position = table("5H", "KC", "KD", "KH", "QC", "QD", "QH", "KS", home=home)
    assert bool(position.turn(parse_move("2a"), MICROSOFT).automatic_moves) == goes


def test_auto_play_does_not_come_before_the_first_move():
    assert BOARD.turn(parse_move("6d"), MICROSOFT).move.card == parse_card("AH")


def test_states():
    blocked = ("KC", "KD", "KH", "9C", "9D", "9H", "9S")
    assert table(*blocked, "KS", cells="").state() is GameState.STUCK
    assert table(*blocked, "KS", cells="-").state() is GameState.PLAYING
    assert table(*blocked, "KS", cells="QH").state() is GameState.PLAYING
    assert (WON.state(), WON.legal_moves()) == (GameState.WON, [])


def test_a_game_is_stuck_if_its_only_move_needs_more_room_than_the_rules_give():
    assert table("8S 7D", "KD", "KH", "KC", "9D", "5H", "5S", "KS", cells="").state() is GameState.STUCK


@pytest.mark.parametrize("free_cells", [-1, 11])
def test_a_game_has_from_0_to_10_cells(free_cells):
    with pytest.raises(GameError, match="from 0 to 10"):
        Position.deal(1, free_cells=free_cells)
