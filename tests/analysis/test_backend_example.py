"""examples/backend.py against a real server."""

import re
from datetime import date

import pytest

import freecell
from examples.backend import RULES, SPARE_MOVES, DailyChallenge, DailyGame, follow_hints, level, main
from freecell import Pile

DAY = date(2026, 1, 1)


@pytest.fixture
def daily(server_address):
    with freecell.Client(server_address) as client:
        yield DailyGame(client, DAY, "secret")


def test_the_deal_depends_on_the_day_and_the_secret(daily):
    assert DailyGame(daily.client, DAY, "secret").deal == daily.deal
    assert DailyGame(daily.client, DAY, "other").deal != daily.deal
    assert DailyGame(daily.client, DAY.replace(day=2), "secret").deal != daily.deal


def test_dragging_and_undoing(daily):
    session, columns = daily.start(), daily.deal.position.columns
    assert session.drop(columns[0].cards[-1], Pile.PILE_COLUMN_1, Pile.PILE_CELL_A).legal
    refused = session.drop(columns[1].cards[0], Pile.PILE_COLUMN_2, Pile.PILE_CELL_B)
    assert refused.violation.message == "Only one card at a time can move to cell b."
    assert len(session.moves) == 1
    assert session.undo() == session.undo() == daily.deal.position


def test_finishing_waits_until_all_the_cards_can_go_home(daily):
    session = daily.start()
    assert session.finish() == session.moves == []


def test_a_level_is_a_score(daily):
    assert level(daily.client, 50).score == 50


def test_the_leaderboard_takes_only_replayed_wins(daily):
    win = daily.client.solve(daily.deal.number, rules=RULES).solution
    other_win = daily.client.solve(617, rules=RULES).solution.text
    for moves in ("", "1a 2b", "I won", "1a \ud800", other_win, win.text + " 1a", "ab " * 20_000):
        assert not daily.submit("cheat", moves)
    assert daily.submit("honest", win.text)
    assert daily.leaderboard() == [("honest", len(win.moves))]


def test_par_is_a_win_that_the_leaderboard_takes(daily):
    assert daily.submit("par", daily.par.text)
    assert 0 < daily.par.at_least <= len(daily.par.moves) == dict(daily.leaderboard())["par"]


def test_stars_go_by_the_moves_that_stand(daily):
    win = daily.par.text.split()
    assert daily.stars(["1a", "undo"] * 30 + win) == 3
    assert daily.stars([*win, "undo"]) == 0


def test_stars_go_by_the_stored_par(daily):
    win = daily.par.text.split()
    for fewer, stars in ((len(win) // 5, 2), (len(win) // 2, 1)):
        daily.par = freecell.Solution(moves=[freecell.Move()] * (len(win) - fewer))
        assert daily.stars(win) == stars


def test_a_challenge_can_be_met_until_its_spare_moves_are_wasted(daily):
    challenge = DailyChallenge(daily.client, DAY, "secret")
    session = challenge.start()
    follow_hints(session)
    assert daily.client.validate_game(challenge.deal.number, session.moves, rules=challenge.rules).won
    assert challenge.fewest <= len(session.moves) <= challenge.fewest + SPARE_MOVES

    session, lights = challenge.start(), []
    card, source = challenge.deal.position.columns[0].cards[-1], Pile.PILE_COLUMN_1
    for cell in (Pile.PILE_CELL_A, Pile.PILE_CELL_B, Pile.PILE_CELL_C, Pile.PILE_CELL_D):
        lights.append(session.light())
        assert session.drop(card, source, source := cell).legal
    assert (lights[0], session.light()) == ("green", "red")


def test_the_program_plays_a_day(server_address, capsys):
    main(server_address)
    lines = r"Today's deal is \d+\.\nPar is .+\.\n"
    lines += r"Its first hint: Move .+\.\n.+ [123] of 3 stars\.\nfollows hints: \d+ moves\n.+ is deal \d+\.\n"
    lines += (
        r"Today's challenge is four aces in \d+ moves, .+\nHints take \d+ moves, and the light is green\.\n"
    )
    assert re.fullmatch(lines, capsys.readouterr().out)
