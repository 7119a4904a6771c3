import json

import pytest

from freecell_service.cli.commands import ladder


def lines(result):
    return list(map(json.loads, result.stdout.splitlines()))


@pytest.mark.parametrize(
    ("terms", "lowest_scores", "width"),
    [
        ("1-100 --count 10", range(1, 100, 10), 10),
        ("41..44 --count 4", range(41, 45), 1),
        ("7 --count 2", [7, 7], 1),
    ],
)
def test_a_ladder_has_a_deal_from_each_part_of_the_scores(run, terms, lowest_scores, width):
    deals = lines(run(f"pick --key k --score {terms} --json"))
    assert len({deal["number"] for deal in deals}) == len(deals)
    for deal, lowest in zip(deals, lowest_scores, strict=True):
        assert lowest <= deal["score"] < lowest + width
    assert lines(run(f"rate {deals[-1]['number']} --json"))[0]["score"] == deals[-1]["score"]


def test_a_key_gives_the_same_ladder_and_no_key_another(run):
    numbers = run("pick --key k --score 1-100 --count 3").stdout.split()
    assert numbers == [deal["number"] for deal in lines(run("pick --key k --score 1-100 --count 3 --json"))]
    assert numbers != run("pick --score 1-100 --count 3").stdout.split()


def test_a_count_alone_gives_different_deals_of_any_game(run):
    assert sorted(run("pick --count 5 --max-number 5 --cells 5").stdout.split()) == list("12345")


def test_one_deal_by_its_score(run):
    number = run("pick --key k --score 90").stdout.strip()
    assert " scores 90 of 100 " in run(f"rate {number}").stdout


def test_too_few_deals_end_the_search(run, monkeypatch):
    monkeypatch.setattr(ladder, "MOST_MISSES", 20)
    result = run("pick --count 2 --max-number 2 --difficulty hard", status=2)
    assert not result.stdout
    assert "too few deals match: 1 deal of 2" in result.stderr


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        ("--score 0-5", "from 1 to 100"),
        ("--score 101", "from 1 to 100"),
        ("--score 60-40", "backwards"),
        ("--score hard", "neither a score nor a range"),
        ("--score 5 --cells 3", "have a score"),
        ("--count 0", "at least 1"),
        ("--count 10001", "at most 10,000"),
        ("--count 6 --max-number 5", "too few deals"),
    ],
)
def test_bad_terms(fails, terms, message):
    assert message in fails(f"pick {terms}")


def test_a_range_is_rated_deal_by_deal(run):
    assert run("rate 1-3").stdout == "".join(run(f"rate {number}").stdout for number in (1, 2, 3))
    ratings = lines(run("rate 11981-11982 --json"))
    assert [(each["number"], "score" in each) for each in ratings] == [("11981", True), ("11982", False)]
    run("rate 1-2 --max-states 1", status=3)
