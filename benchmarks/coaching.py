"""What finishing, scores, ladders and reviews cost: `python -m benchmarks.coaching [FILE]`.

FILE lists deals up to 32,000 that players call hard. With it, the score is also tested against that list.
"""

import random
import sys
from bisect import bisect_left, bisect_right
from functools import partial
from pathlib import Path
from statistics import mean, median

from benchmarks.analysis import deal_number, seconds
from benchmarks.figures import p99, report
from freecell import Client, Rules
from freecell_service.analysis import SCORES, score_deal
from freecell_service.cli.commands.ladder import pick_ladder
from freecell_service.game import Game, Position, parse_moves
from freecell_service.solver import Limits, MemoryBudget, Solver, warm_up
from tests.servers import server_process

CALLS = 300
GAMES = 10
PICKS = 40
REVIEWS = 40
CLASSIC_DEALS = range(1, 32_001)
LIMITS = Limits(20_000_000)


def finishing(client, rng):
    """Along whole games, so that the dearest case is among them: all the cards can go home."""
    checks, calls = [], []
    for number in [deal_number(rng) for _ in range(GAMES)]:
        game = Game.replay(Position.deal(number), parse_moves(client.solve(number).solution.text))
        for move, position in zip(game.moves, game.positions_after(range(len(game.moves))), strict=True):
            checks.append(seconds(getattr, position, "can_finish"))
            calls.append(seconds(client.validate_move, str(position), position.notation(move)))
    share = mean(checks) / mean(calls)
    return f"can_finish takes {mean(checks) * 1e6:.0f} µs, {share:.1%} of a ValidateMove call", share <= 0.05


def scoring(client, solver, rng):
    """Yields the cost of a score, and of picks by score, in `Solve` calls made beside them."""
    deals = [Position.deal(deal_number(rng)) for _ in range(CALLS)]
    pairs = [
        (seconds(score_deal, solver, deal, LIMITS), seconds(client.solve, deal_number(rng))) for deal in deals
    ]
    solve = median(solve for _, solve in pairs)
    scores = [score / solve for score, _ in pairs]
    yield f"A score adds {median(scores):.1f} Solves to RateDeal; p99 {p99(scores):.1f}", median(scores) <= 10

    def pick(score):
        client.pick_deal(str(rng.random()), min_score=score, max_score=score)

    picks = [seconds(pick, rng.choice(SCORES)) for _ in range(PICKS)]
    yield f"A pick of one score takes {median(picks) / solve:.0f} Solves; at most {max(picks):.1f} s", True
    ladder = seconds(pick_ladder, client.pick_deal, "key", len(SCORES), SCORES, lambda _: None)
    yield f"A ladder of {len(SCORES)} deals takes {ladder / solve:.0f} Solves, {ladder:.1f} s", True


def reviewing(client, rng):
    """Of the solver's first wins under auto-play, which are as roundabout as a player's."""
    rules, ratios, excesses, lengths = Rules(auto_play="AUTO_PLAY_MICROSOFT"), [], [], []
    for number in [deal_number(rng) for _ in range(REVIEWS)]:
        moves = client.solve(number, rules=rules).solution.text
        review = partial(client.review_game, number, moves, rules=rules)
        short = partial(client.solve, number, rules=rules, solution_kind="short")
        ratios.append(seconds(review) / seconds(short))
        excesses.append(review().par - len(short().solution.moves))
        lengths.append(len(moves.split()))
    figure = f"A review of {mean(lengths):.0f} moves takes {median(ratios):.1f} short Solves"
    met = median(ratios) <= 6 and mean(excesses) <= 0.5
    return f"{figure}, and its par is {mean(excesses):+.2f} moves from theirs", met


def ranking(solver, path):
    """Against every other winnable deal of the first 32,000, with a tie counting half."""
    listed = set(map(int, path.read_text().split()))
    scores = {number: score_deal(solver, Position.deal(number), LIMITS).value for number in CLASSIC_DEALS}
    hard = [score for number, score in scores.items() if score and number in listed]
    others = sorted(score for number, score in scores.items() if score and number not in listed)
    chance = (
        mean(bisect_left(others, score) + bisect_right(others, score) for score in hard) / 2 / len(others)
    )
    figure = f"Of {len(hard)} hard deals the median scores {median(hard):.0f}, and one outranks another deal"
    return f"{figure} {chance:.3f} of the time", chance >= 0.9


def figures(paths):
    warm_up()
    rng, solver = random.Random(1), Solver(MemoryBudget(2**30))
    with server_process() as server, Client(server.address) as client:
        yield finishing(client, rng)
        yield from scoring(client, solver, rng)
        yield reviewing(client, rng)
    for path in paths:
        yield ranking(solver, Path(path))


if __name__ == "__main__":
    report(figures(sys.argv[1:]))
