"""What a game's questions cost, as multiples of a `Solve` call: `python -m benchmarks.analysis`.

Calls go one at a time through a real server, each next to a `Solve` of a fresh deal, so that both meet the
same machine. Exits with 1 if a median misses its target.
"""

import random
import sys
import time
from functools import partial
from statistics import mean, median, quantiles

from freecell import Client, Rules, Verdict
from freecell_service.game import LAST_DEAL, STANDARD_RULES, Position
from tests.game.positions import notate, wander
from tests.servers import server_process

CALLS = 300
PICKS_BY_DIFFICULTY = 100
HINTED_GAMES = 30
GAME_LENGTH = 40
THREE_CELLS = Rules(free_cells=3)


def seconds(call, *arguments):
    started = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - started


def deal_number(rng):
    return rng.randint(1, 1_000_000)


def random_game(rng, length):
    """Random legal moves, which mostly throw the game away. Games that get stuck sooner are left out."""
    while True:
        number = deal_number(rng)
        game = wander(Position.deal(number), STANDARD_RULES, rng, length)
        if len(game.moves) == length:
            return number, " ".join(notate(game))


def hinted_game(client, rng, length):
    number = deal_number(rng)
    return number, " ".join(client.solve(number).solution.text.split()[:length])


def own_game(client, rng, length):
    """A winnable game by a player who takes no hints, which is the most work for a hint."""
    number = deal_number(rng)
    return number, " ".join(client.solve(number, rules=THREE_CELLS).solution.text.split()[:length])


def cases(client, rng):
    """Each with its name, its target, its method and a maker of its arguments."""

    def any_length():
        return rng.randint(0, 60)

    yield "GetHint, following hints", 10, client.get_hint, lambda: hinted_game(client, rng, any_length())
    yield "GetHint, after own moves", 10, client.get_hint, lambda: own_game(client, rng, any_length())
    yield "AnalyzeMoves, fresh deal", 20, client.analyze_moves, lambda: [deal_number(rng)]
    yield "AnalyzeMoves, under way", 20, client.analyze_moves, lambda: own_game(client, rng, any_length())
    yield (
        "FindLosingMove, 40 random moves",
        30,
        client.find_losing_move,
        lambda: random_game(rng, GAME_LENGTH),
    )
    yield "PickDeal", 2, client.pick_deal, lambda: [str(rng.random())]
    yield "IdentifyDeal", 50, client.identify_deal, lambda: [str(Position.deal(rng.randint(1, LAST_DEAL)))]
    yield "RateDeal", None, client.rate_deal, lambda: [deal_number(rng)]


def report(client, rng, name, target, method, requests):
    """Prints a row, and says whether it meets its target."""
    pairs = [(seconds(method, *request), seconds(client.solve, deal_number(rng))) for request in requests]
    times, solve = [ours for ours, _ in pairs], median(solve for _, solve in pairs)
    middle, p99 = median(times), quantiles(times, n=100, method="inclusive")[-1]
    met = target is None or middle <= target * solve
    print(
        f"{name:32} {middle * 1e3:8.2f} {middle / solve:8.2f} {p99 * 1e3:8.1f} {p99 / solve:8.1f} "
        f"{target or '':>6}{'' if met else '  MISSED'}",
        flush=True,
    )
    return met


def report_hint_lengths(client, rng):
    hints, solutions = [], []
    while len(hints) < HINTED_GAMES:
        number, text = random_game(rng, rng.randint(1, 6))
        answer, moves = client.solve(number, text), text.split()
        if answer.verdict == Verdict.VERDICT_SOLVABLE:
            while (hint := client.get_hint(number, " ".join(moves))).HasField("move"):
                moves.append(hint.move.notation)
            hints.append(len(moves) - len(text.split()))
            solutions.append(len(answer.solution.moves))
    print(f"After random moves, {mean(hints):.1f} hints win; a solution has {mean(solutions):.1f} moves.")


def main():
    rng, met = random.Random(1), True
    with server_process() as server, Client(server.address) as client:
        print(f"{'':32} {'median':>8} {'':8} {'p99':>8}")
        print(f"{'':32} {'ms':>8} {'Solves':>8} {'ms':>8} {'Solves':>8} {'target':>6}")
        for name, target, method, arguments in cases(client, rng):
            met &= report(client, rng, name, target, method, [arguments() for _ in range(CALLS)])
        for name in ("easy", "medium", "hard", "expert"):
            keys = [[str(rng.random())] for _ in range(PICKS_BY_DIFFICULTY)]
            report(client, rng, f"PickDeal, {name}", None, partial(client.pick_deal, difficulty=name), keys)
        report_hint_lengths(client, rng)
    sys.exit(int(not met))


if __name__ == "__main__":
    main()
