"""A game backend on the FreeCell service: `python examples/backend.py [HOST:PORT]` plays a day of it.

The backend chooses the deal and the rules, and players send only moves. The service keeps nothing, so a
game is just a list of moves, which a real backend would keep in its database.
"""

import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

import freecell

RULES = freecell.Rules(free_cells=4, auto_play=freecell.AutoPlay.AUTO_PLAY_MICROSOFT)
PAR_STATES = 300_000
STARS = {3: 0.1, 2: 0.3}
"""A win earns so many stars if it is over par by at most this share. Any other win earns one."""
FOUR_ACES = ("AC", "AD", "AH", "AS")
SPARE_MOVES = 2
LIGHTS = {freecell.Verdict.VERDICT_SOLVABLE: "green", freecell.Verdict.VERDICT_UNSOLVABLE: "red"}


@dataclass
class Session:
    """One player's game."""

    client: freecell.Client
    deal_number: int
    rules: freecell.Rules
    moves: list[freecell.Move] = field(default_factory=list)

    def drop(
        self, card: str, source: freecell.Pile.ValueType, target: freecell.Pile.ValueType
    ) -> freecell.ValidateMoveResponse:
        """The player has dragged a card, with all that lie on it, to another pile."""
        move = freecell.Move(source=source, destination=target, card=card)
        turn = self.client.validate_move(self.deal_number, move, moves=self.moves, rules=self.rules)
        if turn.legal:
            self.moves.append(turn.move)
        return turn

    def undo(self) -> freecell.Position:
        """Takes back the last move, and with it the automatic moves that it caused."""
        del self.moves[-1:]
        return self.client.validate_game(self.deal_number, self.moves, rules=self.rules).position

    def hint(self) -> freecell.GetHintResponse:
        return self.client.get_hint(self.deal_number, self.moves, rules=self.rules, time_limit=2)

    def light(self) -> str:
        """Green if the game can still be won, red if it is proved lost, and grey if that is not known."""
        answer = self.client.solve(
            self.deal_number, self.moves, rules=self.rules, solution_kind="none", time_limit=2
        )
        return LIGHTS.get(answer.verdict, "grey")

    def finish(self) -> list[freecell.Move]:
        """Once a turn says `can_finish`, sends all the cards home. Returns the moves, to be animated."""
        if not self.client.validate_game(self.deal_number, self.moves, rules=self.rules).can_finish:
            return []
        last_moves = list(self.client.solve(self.deal_number, self.moves, rules=self.rules).solution.moves)
        self.moves += last_moves
        return last_moves


def flatten(log: Iterable[str]) -> list[str]:
    """The moves that stand at the end of an app's log, in which "undo" drops the move before it."""
    moves: list[str] = []
    for entry in log:
        if entry == "undo":
            del moves[-1:]
        else:
            moves.append(entry)
    return moves


def level(client: freecell.Client, number: int) -> freecell.Deal:
    """The deal for a level from 1 to 100."""
    return client.pick_deal(f"level {number}", min_score=number, max_score=number)


class DailyGame:
    """A day's deal and its leaderboard."""

    def __init__(self, client: freecell.Client, day: date, secret: str) -> None:
        self.client = client
        # Without the secret, anyone could work out tomorrow's deal today.
        self.deal = client.pick_deal(f"{day.isoformat()} {secret}")
        self._fewest_moves: dict[str, int] = {}

    @cached_property
    def par(self) -> freecell.Solution:
        """The best win that we know. A limit of states, unlike one of time, gives every replica the same."""
        answer = self.client.solve(
            self.deal.number, rules=RULES, solution_kind="shortest", max_states=PAR_STATES
        )
        return answer.solution

    def start(self) -> Session:
        return Session(self.client, self.deal.number, RULES)

    def submit(self, player: str, moves: str) -> bool:
        """Enters a result, if the moves win today's deal under our rules."""
        try:
            replay = self.client.validate_game(self.deal.number, moves, rules=RULES)
        except freecell.InvalidRequestError:
            return False
        if replay.won:
            best = self._fewest_moves.get(player, replay.moves_played)
            self._fewest_moves[player] = min(best, replay.moves_played)
        return replay.won

    def stars(self, log: Iterable[str]) -> int:
        """From 0 for a game that was not won, to 3. Every player is graded against the same par."""
        replay = self.client.validate_game(self.deal.number, flatten(log), rules=RULES)
        if not replay.won:
            return 0
        par = len(self.par.moves)
        return next((count for count, share in STARS.items() if replay.moves_played <= (1 + share) * par), 1)

    def leaderboard(self) -> list[tuple[str, int]]:
        return sorted(self._fewest_moves.items(), key=lambda entry: entry[1])


class DailyChallenge:
    """A day's challenge: to send the four aces home, with hardly a move to spare."""

    def __init__(self, client: freecell.Client, day: date, secret: str) -> None:
        self.client = client
        self.rules = freecell.Rules(goal=freecell.Goal(cards=FOUR_ACES))
        self.rules.MergeFrom(RULES)
        self.deal = client.pick_deal(f"{day.isoformat()} challenge {secret}", rules=self.rules)
        best = client.solve(
            self.deal.number, rules=self.rules, solution_kind="shortest", max_states=PAR_STATES
        )
        self.fewest = len(best.solution.moves)
        self.rules.goal.max_moves = self.fewest + SPARE_MOVES

    def start(self) -> Session:
        return Session(self.client, self.deal.number, self.rules)


def follow_hints(session: Session) -> None:
    while (hint := session.hint()).HasField("move"):
        if session.drop(hint.move.card, hint.move.source, hint.move.destination).can_finish:
            session.finish()


def main(address: str = "127.0.0.1:50051") -> None:
    with freecell.Client(address) as client:
        daily = DailyGame(client, date.today(), secret="change me")
        print(f"Today's deal is {daily.deal.number}.")
        print(f"Par is {len(daily.par.moves)}, and no win has fewer than {daily.par.at_least} moves.")

        session = daily.start()
        print(f"Its first hint: {session.hint().explanation}")
        follow_hints(session)

        log = [move.notation for move in session.moves]
        print(f"Following the hints earns {daily.stars(log)} of 3 stars.")
        daily.submit("follows hints", " ".join(log))
        daily.submit("only claims to have won", "1a 2b")
        for player, moves in daily.leaderboard():
            print(f"{player}: {moves} moves")
        print(f"For a harder game, level 90 is deal {level(client, 90).number}.")

        challenge = DailyChallenge(client, date.today(), secret="change me")
        limit = challenge.rules.goal.max_moves
        print(f"Today's challenge is four aces in {limit} moves, on deal {challenge.deal.number}.")
        session = challenge.start()
        follow_hints(session)
        print(f"Hints take {len(session.moves)} moves, and the light is {session.light()}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
