"""Every RPC, through both clients and a real server."""

import numpy as np
import pytest

import freecell
from freecell import (
    Difficulty,
    Game,
    GameState,
    Move,
    Outcome,
    Pile,
    Rules,
    StopReason,
    Verdict,
    ViolationReason,
)
from tests.rpc.calls import HARD_DEAL, HARD_RULES

SOLVABLE, UNSOLVABLE, UNKNOWN = Verdict.VERDICT_SOLVABLE, Verdict.VERDICT_UNSOLVABLE, Verdict.VERDICT_UNKNOWN
LOST_DEAL = 11982


def test_get_deal(client):
    deal = client.get_deal(617)
    assert (deal.number, " ".join(deal.position.columns[0].cards)) == (617, "7D TD TH KD 4C 4S JD")


@pytest.mark.parametrize("concurrency", [1, 3])
def test_stream_deals(client, concurrency):
    deals = list(client.stream_deals(600, 700, concurrency=concurrency))
    assert [deal.number for deal in deals] == list(range(600, 701))
    assert deals[17] == client.get_deal(617)


def test_pick_deal(client):
    assert client.pick_deal("a key") == client.pick_deal("a key")
    assert client.pick_deal(max_number=1).number == 1
    for spelling in ("easy", "EASY", "DIFFICULTY_EASY", Difficulty.DIFFICULTY_EASY):
        deal = client.pick_deal("a key", difficulty=spelling)
        assert client.rate_deal(deal.number).difficulty == Difficulty.DIFFICULTY_EASY


def test_identify_deal(client):
    deal = client.get_deal(617)
    assert client.identify_deal(deal.text) == client.identify_deal(deal.position) == [617]


def test_validate_move(client):
    as_message = Move(source=Pile.PILE_COLUMN_1, destination=Pile.PILE_CELL_A)
    turn = client.validate_move(617, as_message)
    assert turn == client.validate_move(617, "1a")
    assert (turn.legal, turn.move.card, turn.position.cells[0]) == (True, "JD", "JD")
    refused = client.validate_move(617, "2a", moves="1a")
    assert refused.violation.reason == ViolationReason.VIOLATION_REASON_CELL_OCCUPIED


def test_validate_game(client):
    replay = client.validate_game(617, "1a 2b 3a")
    assert (replay.legal, replay.won, replay.moves_played) == (False, False, 2)


def test_list_legal_moves(client):
    listed = client.list_legal_moves(617, rules=Rules(free_cells=1))
    assert listed.state == GameState.GAME_STATE_PLAYING
    assert {"1a", "8a"} <= {move.notation for move in listed.moves}
    assert "1b" not in {move.notation for move in listed.moves}


def test_solve(client):
    solution = client.solve(617).solution
    assert client.validate_game(617, solution.moves).won
    assert client.validate_game(617, solution.text).won
    assert client.solve(LOST_DEAL).verdict == UNSOLVABLE
    assert client.solve(LOST_DEAL, rules=Rules(free_cells=5)).verdict == SOLVABLE
    assert not client.solve(617, solution_kind="none").solution.moves
    assert 0 < len(client.solve(617, solution_kind="short").solution.moves) <= len(solution.moves)


def test_limits(client):
    answer = client.solve(LOST_DEAL, max_states=10)
    assert (answer.verdict, answer.stop_reason) == (UNKNOWN, StopReason.STOP_REASON_STATE_LIMIT)
    answer = client.solve(HARD_DEAL, rules=Rules(**HARD_RULES), time_limit=0.001)
    assert (answer.verdict, answer.stop_reason) == (UNKNOWN, StopReason.STOP_REASON_TIME_LIMIT)
    assert client.solve(617, max_states=10**30, time_limit=float("inf")).verdict == SOLVABLE


@pytest.mark.parametrize("concurrency", [1, 4])
def test_solve_deals(client, concurrency):
    results = list(client.solve_deals(11950, 12000, concurrency=concurrency))
    assert [result.number for result in results] == list(range(11950, 12001))
    assert [result.number for result in results if result.verdict != SOLVABLE] == [LOST_DEAL]
    assert not any(result.solution.moves for result in results)

    numbers = [9, 3, 9, 1]
    listed = list(client.solve_deals(numbers=iter(numbers), solution_kind="any", concurrency=concurrency))
    assert [result.number for result in listed] == numbers
    assert all(client.validate_game(result.number, result.solution.moves).won for result in listed)
    assert list(client.solve_deals(numbers=[], concurrency=concurrency)) == []


def test_solve_deals_takes_more_numbers_than_one_request_may(client):
    results = client.solve_deals(numbers=range(1, 100_002))
    assert next(results).number == 1
    results.close()


def test_solve_many(client):
    games = [617, client.get_deal(LOST_DEAL).text, Game(deal_number=1, moves_text="1a"), LOST_DEAL, 2]
    verdicts = [answer.verdict for answer in client.solve_many(games, concurrency=2)]
    assert verdicts == [SOLVABLE, UNSOLVABLE, SOLVABLE, UNSOLVABLE, SOLVABLE]


def test_solve_many_reads_no_further_ahead_than_its_concurrency(client):
    games = iter(range(1, 100))
    answers = client.solve_many(games, concurrency=3)
    next(answers)
    answers.close()
    assert next(games) == 4


def test_get_hint(client):
    hint = client.get_hint(617, "1a")
    assert client.solve(617, ["1a", hint.move]).verdict == hint.verdict == SOLVABLE


def test_analyze_moves(client):
    judged = {each.move.notation for each in client.analyze_moves(1, "1a").moves}
    assert judged == {move.notation for move in client.list_legal_moves(1, "1a").moves}


def test_prove_loss(client):
    answer = client.prove_loss(617, "1a", rules=Rules(free_cells=1))
    assert answer.verdict == UNSOLVABLE
    assert answer.certificate.startswith("freecell-loss 1\ncells 1\nstart JD ")


def test_find_losing_move(client):
    answer = client.find_losing_move(617, "1a 1b 1c 1d")
    assert answer.outcome == Outcome.OUTCOME_FOUND
    assert answer.losing_move.move.source == Pile.PILE_COLUMN_1


def test_rate_deal(client):
    rating = client.rate_deal(LOST_DEAL)
    assert (rating.cells_at_least, rating.exact, rating.difficulty) == (
        5,
        True,
        Difficulty.DIFFICULTY_IMPOSSIBLE,
    )


def test_every_form_of_a_game_is_the_same_game(client):
    deal, first = client.get_deal(617), client.validate_move(617, "1a").move
    expected = client.validate_game(Game(deal_number=617, moves_text="1a 2b"))
    for game in (617, np.int64(617), deal, deal.text, deal.position, Game(deal_number=617)):
        for moves in ("1a 2b", ["1a # a comment", "2b"], (first, "2b")):
            assert client.validate_game(game, moves) == expected


def test_a_callers_game_is_left_as_it_was(client):
    game = Game(deal_number=617)
    client.validate_game(game, "1a", rules=Rules(free_cells=2))
    assert game == Game(deal_number=617)


@pytest.mark.parametrize(
    "misuse",
    [
        lambda client: client.solve(6.17),
        lambda client: client.solve(Game(deal_number=1, moves_text="1a"), "2b"),
        lambda client: client.solve(Game(deal_number=1, rules=Rules(free_cells=1)), rules=Rules()),
        lambda client: client.solve_deals(1),
        lambda client: client.solve_deals(1, 2, numbers=[3]),
        lambda client: client.solve_many("a board"),
        lambda client: client.solve("617"),
    ],
)
def test_arguments_that_could_be_misread_are_refused(client, misuse):
    with pytest.raises(TypeError):
        misuse(client)


def test_a_closed_client_refuses_calls(client):
    client.get_deal(1)
    client.close()
    with pytest.raises(freecell.FreeCellError, match="closed"):
        client.get_deal(1)


def test_a_deal_can_be_identified(client):
    assert client.identify_deal(client.get_deal(617)) == [617]


def test_a_state_limit_may_be_written_as_a_float(client):
    assert client.solve(11982, max_states=1e3).states_searched == 1000


def test_a_won_game_is_solvable_however_small_the_budget(client):
    moves = client.solve(1).solution.moves
    assert client.solve(1, moves, time_limit=1e-9).verdict == freecell.Verdict.VERDICT_SOLVABLE
