"""What goals and distances cost, and how short their wins are: `python -m benchmarks.goals [DEALS]`.

It uses the library, so a time is the CPU of the searches alone. Exits with 1 if a target is missed.
"""

import random
import sys
import time
from dataclasses import replace
from itertools import accumulate
from statistics import mean

from benchmarks.figures import report
from freecell_service import AutoPlay, Goal, Position, Rules, Supermove, Verdict, analyze_moves, hint, solve

DEALS = 100
PLAIN, AUTO_PLAY = Rules(), Rules(auto_play=AutoPlay.MICROSOFT)
FOUR_ACES, THREE_NINES = Goal("AC AD AH AS"), Goal("9C 9D 9H 9S", count=3)
PUBLISHED_OPTIMA = {2: 75, 3: 73, 6: 79, 7: 76, 17: 75, 20: 74}
"""Sukegawa and Hoki's, with single cards and no auto-play."""


def each(function, starts, **options):
    """The answers, and the CPU time of them all."""
    began = time.process_time()
    return [function(start, **options) for start in starts], time.process_time() - began


def follow_hints(start, rules, kind="any"):
    """The moves, or None if the hints end before the goal is met."""
    moves = []
    while (found := hint(start, moves, rules=rules, solution_kind=kind)).move:
        moves.append(found.move)
    return moves if found.verdict is Verdict.SOLVABLE else None


def four_aces(starts, short_wins):
    answers, cost = each(solve, starts, solution_kind="shortest", rules=Rules(goal=FOUR_ACES))
    proved, plain = sum(answer.shortest for answer in answers), each(solve, starts)[1]
    figure = f"The fewest moves to four aces: {proved} of {len(starts)} proved"
    figure += f", for {cost / short_wins:.2f} of a SHORT win, or {cost / plain:.1f} plain solves"
    return figure, proved == len(starts) and cost <= short_wins


def three_nines(starts, wins, short_wins):
    def stopped_there(start, win):
        positions = accumulate(win.moves, Position.play, initial=start)
        return next(count for count, at in enumerate(positions) if THREE_NINES.is_met(at.foundations))

    answers, cost = each(solve, starts, solution_kind="short", rules=Rules(goal=THREE_NINES))
    length, along = mean(len(answer.moves) for answer in answers), mean(map(stopped_there, starts, wins))
    figure = (
        f"SHORT to three nines: {length:.1f} moves, {1 - length / along:.1%} fewer than along a SHORT win"
    )
    return (
        f"{figure}, for {cost / short_wins:.1f} times its CPU",
        length <= 0.92 * along and cost <= 3 * short_wins,
    )


def wins_within_a_limit():
    def verdict(number, limit):
        rules = Rules(Supermove.SINGLE_CARD, goal=Goal(max_moves=limit))
        return solve(Position.deal(number), rules=rules).verdict

    exact = sum(
        (verdict(number, fewest), verdict(number, fewest - 1)) == (Verdict.SOLVABLE, Verdict.UNSOLVABLE)
        for number, fewest in PUBLISHED_OPTIMA.items()
    )
    count = len(PUBLISHED_OPTIMA)
    return f"A win within the published optimum, and none within one less: {exact} of {count}", exact == count


def hints_within_a_limit(starts, name, goal, kind):
    """The limit is the length of the best solution of that kind, so there is little or nothing to spare."""
    rules, solvable, met = replace(AUTO_PLAY, goal=goal), 0, 0
    for start in starts:
        limited = replace(rules, goal=goal.within(len(solve(start, kind, rules=rules).moves)))
        if solve(start, rules=limited).verdict is Verdict.SOLVABLE:
            solvable, met = solvable + 1, met + (follow_hints(start, limited) is not None)
    figure = (
        f"Hints reach {name} within a {kind.upper()} solution's moves in {met} of {solvable} solvable games"
    )
    return figure, met == solvable > 0


def distances(starts, name, goal):
    rules = replace(AUTO_PLAY, goal=goal)
    pars, solving = each(solve, starts, solution_kind="short", rules=rules)
    cost = each(analyze_moves, starts, solution_kind="short", rules=rules)[1] / solving
    par = mean(len(answer.moves) for answer in pars)
    usual, short = (
        mean(len(follow_hints(start, rules, kind)) for start in starts) for kind in ("any", "short")
    )
    figure = (
        f"To {name}, hints take {usual:.1f} moves and SHORT hints {short:.1f}, against a par of {par:.1f}"
    )
    return f"{figure}; all distances cost {cost:.1f} SHORT solves", short <= 1.1 * par and cost <= 4


def figures(count):
    numbers = random.Random(1).sample(range(1, 11_000), count)  # All of these can be won.
    starts = [Position.deal(number) for number in numbers]
    few = starts[: max(count // 5, 1)]
    solve(starts[0], "shortest", rules=Rules(goal=FOUR_ACES))  # It loads the kernels.
    wins, short_wins = each(solve, starts, solution_kind="short", rules=PLAIN)
    yield four_aces(starts, short_wins)
    yield three_nines(starts, wins, short_wins)
    yield wins_within_a_limit()
    yield hints_within_a_limit(starts, "four aces", FOUR_ACES, "shortest")
    yield hints_within_a_limit(few, "a whole win", Goal(), "short")
    for name, goal in (("a whole win", Goal()), ("three nines", THREE_NINES), ("four aces", FOUR_ACES)):
        yield distances(few, name, goal)


if __name__ == "__main__":
    report(figures(int(sys.argv[1]) if sys.argv[1:] else DEALS))
