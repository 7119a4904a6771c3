import hashlib

import pytest

from freecell.v1 import search_pb2 as pb
from tests.rpc.calls import (
    AMPLE,
    HARD_DEAL,
    HARD_GAME,
    HARD_RULES,
    LAST_DEAL,
    LOST_DEAL,
    call,
    refusal,
    sweep,
)

WON = {"position": {"columns": [{}] * 8, "foundations": ["KC", "KD", "KH", "KS"]}}


def wins(stub, game, solution):
    """Whether the solution wins, both as messages and as text."""
    forms = [{"moves": solution.moves}, {"moves_text": solution.text}]
    return all(call(stub, "ValidateGame", game=game | form).won for form in forms)


@pytest.mark.parametrize("kind", ["SOLUTION_KIND_UNSPECIFIED", "SOLUTION_KIND_SHORT"])
@pytest.mark.parametrize(
    "rules",
    [
        {},
        {"free_cells": 7, "supermove": "SUPERMOVE_SINGLE_CARD"},
        {"auto_play": "AUTO_PLAY_MICROSOFT", "empty_column_move": "EMPTY_COLUMN_MOVE_LONGEST_RUN"},
    ],
)
def test_a_solution_wins_under_the_rules_asked_for(stub, rules, kind):
    game = {"deal_number": 617, "rules": rules}
    reply = call(stub, "Solve", game=game, solution_kind=kind)
    assert (reply.verdict, reply.stop_reason) == (pb.VERDICT_SOLVABLE, pb.STOP_REASON_UNSPECIFIED)
    assert wins(stub, game, reply.solution)
    assert reply.solution.text.split() == [move.notation for move in reply.solution.moves]
    assert all(move.count and move.card for move in reply.solution.moves)


@pytest.mark.parametrize(
    ("kind", "most", "proved", "stopped"),
    [
        ("SHORTEST", 100_000, True, pb.STOP_REASON_UNSPECIFIED),
        ("SHORTEST", 500, False, pb.STOP_REASON_STATE_LIMIT),
        ("SHORT", 500, False, pb.STOP_REASON_STATE_LIMIT),
        ("ANY", 500, False, pb.STOP_REASON_UNSPECIFIED),
    ],
)
def test_a_solution_has_its_bound_and_what_cut_its_search(stub, kind, most, proved, stopped):
    game = {"deal_number": 3, "rules": {"supermove": "SUPERMOVE_SINGLE_CARD"}}
    terms = {"solution_kind": f"SOLUTION_KIND_{kind}", "budget": {"max_states": most}}
    reply = call(stub, "Solve", game=game, **terms)
    [result] = sweep(stub, numbers=[3], rules=game["rules"], **terms)
    assert (result.solution, result.shortening_stopped) == (reply.solution, reply.shortening_stopped)
    assert (reply.solution.shortest, reply.shortening_stopped) == (proved, stopped)
    assert reply.stop_reason == result.stop_reason == pb.STOP_REASON_UNSPECIFIED
    assert bool(reply.solution.at_least) == (kind == "SHORTEST")
    assert wins(stub, game, reply.solution)


def test_a_solution_continues_the_game(stub):
    rest = call(stub, "Solve", game={"deal_number": 1, "moves_text": "1a"}).solution.text
    assert call(stub, "ValidateGame", game={"deal_number": 1, "moves_text": f"1a {rest}"}).won


def test_a_solution_is_set_only_if_there_is_one_and_it_is_wanted(stub):
    replies = [
        call(stub, "Solve", game=WON),
        call(stub, "Solve", game={"deal_number": 617}, solution_kind="SOLUTION_KIND_NONE"),
        call(stub, "Solve", game={"deal_number": LOST_DEAL}),
    ]
    assert [(reply.verdict, reply.HasField("solution"), len(reply.solution.moves)) for reply in replies] == [
        (pb.VERDICT_SOLVABLE, True, 0),
        (pb.VERDICT_SOLVABLE, False, 0),
        (pb.VERDICT_UNSOLVABLE, False, 0),
    ]
    assert replies[2].states_searched > 1000


@pytest.mark.parametrize("rpc", ["Solve", "GetHint", "AnalyzeMoves", "FindLosingMove", "ProveLoss"])
@pytest.mark.parametrize(
    ("budget", "reason"),
    [
        ({"max_states": 50}, pb.STOP_REASON_STATE_LIMIT),
        (AMPLE | {"time_limit": {"nanos": 10**7}}, pb.STOP_REASON_TIME_LIMIT),
    ],
)
def test_a_spent_budget_gives_its_reason(stub, rpc, budget, reason):
    reply = call(stub, rpc, game=HARD_GAME, budget=budget)
    assert reply.stop_reason == reason
    assert (
        reply.outcome == pb.OUTCOME_UNKNOWN
        if rpc == "FindLosingMove"
        else reply.verdict == pb.VERDICT_UNKNOWN
    )


def test_a_sweep_answers_a_range_in_order(stub):
    results = sweep(stub, first=10_001, last=13_000)
    assert [result.number for result in results] == list(range(10_001, 13_001))
    others = {result.number: result.verdict for result in results if result.verdict != pb.VERDICT_SOLVABLE}
    assert others == {LOST_DEAL: pb.VERDICT_UNSOLVABLE}
    assert not any(result.HasField("solution") for result in results)


def test_a_sweep_answers_numbers_in_the_order_given(stub):
    numbers = [617, -1, 617, LAST_DEAL, -2, 1]
    results = sweep(stub, numbers=numbers, solution_kind="SOLUTION_KIND_ANY", rules={"free_cells": 4})
    assert [result.number for result in results] == numbers
    for result in results:
        assert result.verdict == (pb.VERDICT_SOLVABLE if result.number > 0 else pb.VERDICT_UNSOLVABLE)
        assert wins(stub, {"deal_number": result.number}, result.solution) == (result.number > 0)


def test_slow_deals_in_the_middle_of_a_batch_lose_none_of_the_rest(stub):
    numbers = [164] * 300 + [HARD_DEAL, 164, HARD_DEAL] + [164] * 300
    budget = AMPLE | {"time_limit": {"nanos": 300_000_000}}
    results = sweep(stub, numbers=numbers, rules=HARD_RULES, budget=budget)
    assert [result.number for result in results] == numbers
    assert [result.stop_reason for result in results if result.number == HARD_DEAL] == [
        pb.STOP_REASON_TIME_LIMIT
    ] * 2


def test_each_deal_of_a_sweep_has_the_whole_budget(stub):
    results = sweep(stub, numbers=[LOST_DEAL] * 20, budget={"max_states": 500})
    alone = call(stub, "Solve", game={"deal_number": LOST_DEAL}, budget={"max_states": 500})
    assert {(result.stop_reason, result.states_searched) for result in results} == {
        (pb.STOP_REASON_STATE_LIMIT, alone.states_searched)
    }


def test_following_hints_wins(stub):
    game = {"deal_number": 617, "moves": []}
    while (hint := call(stub, "GetHint", game=game)).HasField("move"):
        game["moves"].append(hint.move)
        assert len(game["moves"]) < 300
    assert hint.verdict == pb.VERDICT_SOLVABLE
    assert call(stub, "ValidateGame", game=game).won


def test_a_lost_game_has_no_hint(stub):
    hint = call(stub, "GetHint", game={"deal_number": LOST_DEAL})
    assert (hint.verdict, hint.HasField("move")) == (pb.VERDICT_UNSOLVABLE, False)


def test_every_legal_move_gets_the_verdict_that_solving_gives(stub):
    game = {"deal_number": 1, "moves_text": "1a 1b 1c"}
    reply = call(stub, "AnalyzeMoves", game=game)
    legal = call(stub, "ListLegalMoves", game=game).moves
    assert sorted(entry.move.notation for entry in reply.moves) == sorted(move.notation for move in legal)
    assert {entry.verdict for entry in reply.moves} == {pb.VERDICT_SOLVABLE, pb.VERDICT_UNSOLVABLE}
    for entry in reply.moves:
        after = game | {"moves_text": f"1a 1b 1c {entry.move.notation}"}
        assert entry.verdict == call(stub, "Solve", game=after).verdict


def test_the_losing_move_is_named_with_a_better_one(stub):
    moves = ["1a", "1b", "1c", "1d"]
    reply = call(stub, "FindLosingMove", game={"deal_number": 1, "moves_text": " ".join(moves)})
    assert reply.outcome == pb.OUTCOME_FOUND
    losing = reply.losing_move
    assert losing.move.notation == moves[losing.index]
    for move, verdict in ((losing.move, pb.VERDICT_UNSOLVABLE), (losing.better_move, pb.VERDICT_SOLVABLE)):
        text = " ".join([*moves[: losing.index], move.notation])
        assert call(stub, "Solve", game={"deal_number": 1, "moves_text": text}).verdict == verdict


@pytest.mark.parametrize(
    ("number", "outcome"), [(1, pb.OUTCOME_STILL_WINNABLE), (LOST_DEAL, pb.OUTCOME_LOST_FROM_START)]
)
def test_no_move_may_be_to_blame(stub, number, outcome):
    reply = call(stub, "FindLosingMove", game={"deal_number": number, "moves_text": "1a"})
    assert (reply.outcome, reply.HasField("losing_move")) == (outcome, False)


@pytest.mark.parametrize(
    ("number", "cells", "difficulty"),
    [(164, 0, pb.DIFFICULTY_EASY), (169, 4, pb.DIFFICULTY_EXPERT), (LOST_DEAL, 5, pb.DIFFICULTY_IMPOSSIBLE)],
)
def test_a_deal_is_rated(stub, number, cells, difficulty):
    reply = call(stub, "RateDeal", number=number)
    assert (reply.cells_at_least, reply.exact, reply.difficulty) == (cells, True, difficulty)


def test_a_rating_cut_short_claims_no_class(stub):
    reply = call(stub, "RateDeal", number=LOST_DEAL, budget={"max_states": 50})
    assert (reply.exact, reply.difficulty, reply.stop_reason) == (False, 0, pb.STOP_REASON_STATE_LIMIT)


@pytest.mark.parametrize(("fields", "most"), [({}, 1_000_000), ({"max_number": 1000}, 1000)])
def test_a_key_picks_its_first_candidate(stub, fields, most):
    number = 1 + int.from_bytes(hashlib.sha256("día".encode() + bytes(8)).digest()[:8]) % most
    assert call(stub, "PickDeal", key="día", **fields).deal == call(stub, "GetDeal", number=number).deal


def test_a_pick_has_the_difficulty_asked_for(stub):
    number = call(stub, "PickDeal", key="k", difficulty="DIFFICULTY_HARD").deal.number
    assert call(stub, "RateDeal", number=number).difficulty == pb.DIFFICULTY_HARD


def test_a_pick_without_a_match_is_refused(stub):
    refused = refusal(stub, "PickDeal", difficulty="DIFFICULTY_EXPERT", max_number=1)
    assert (refused.code.name, refused.reason) == ("RESOURCE_EXHAUSTED", "BUDGET_SPENT")


def test_a_layout_is_identified(stub):
    deal = call(stub, "GetDeal", number=LAST_DEAL).deal
    assert LAST_DEAL in call(stub, "IdentifyDeal", board_text=deal.text).numbers
    del deal.position.cells[2:]
    assert LAST_DEAL in call(stub, "IdentifyDeal", position=deal.position).numbers
    assert call(stub, "IdentifyDeal", position=WON["position"]).numbers == []
