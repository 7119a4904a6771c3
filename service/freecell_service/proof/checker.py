"""Checks a certificate that a position of FreeCell, or of a related game, is lost.

A certificate names a game that has every real move: the real one, or a coarser one whose positions are
*outlines*. This file plays that game out, and accepts if it cannot be won. docs/proofs.md defines the games
and proves the lemmas. The file needs only the standard library, and runs alone: python checker.py FILE
"""

import argparse
import json
import re
import sys
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from heapq import heappop, heappush
from itertools import pairwise
from typing import IO, Any, NamedTuple, TypeAlias

MAX_OUTLINES = 3_000_000
MAX_BYTES = 65_536
CELLS, COLUMNS = range(11), range(4, 14)
HOLDS, FAILS, UNREADABLE, UNDECIDED = range(4)  # the exit statuses
IMPOSSIBLE = 100  # more cards in cells than any game has room for
REPORT_EVERY = 50_000
TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
AUTO_PLAYS = {"auto-play-microsoft", "auto-play-raymond", "auto-play-safe", "auto-play-all"}
RUN_LIMITS = {"unlimited-runs", "runs-free-cells-only", "runs-windows-xp", "runs-single-card"}
BUILDS = {"by-suit": "build=same-suit", "by-rank": "build=any-suit"}  # each with its word on a board
FILLS = {"kings-only": "fill=king", "no-filling": "fill=none"}
RULE_WORDS = {"take-back", *BUILDS, *FILLS, *AUTO_PLAYS, *RUN_LIMITS}
VARIANTS = {  # those that play so
    "fill=king": "variant=super-challenge",
    "build=same-suit": "variant=bakers-game",
    "build=same-suit fill=king": "variant=bakers-game-kings-only",
}

Cards: TypeAlias = int  # a set, with a bit for each card; a card is the set of itself alone
Pile: TypeAlias = tuple[Cards, ...]  # buried card first
Links: TypeAlias = tuple[tuple[Cards, Cards], ...]  # each is (parent, card), and they are sorted
Outline: TypeAlias = tuple[Cards, Cards, Cards, Cards, Links]  # home, the stems' cards, feet, heads, links
Position: TypeAlias = tuple[Cards, Cards, tuple[Pile, ...]]  # home, in cells, the sorted columns

RANKS, SUITS, COLOURS = "A23456789TJQK", "CDHS", {"b": ("C", "S"), "r": ("D", "H")}
CARD = {name: 1 << bit for bit, name in enumerate(rank + suit for rank in RANKS for suit in SUITS)}
NAME = {card: name for name, card in CARD.items()}
DECK = sum(NAME)
KIND = {rank + hue: CARD[rank + a] | CARD[rank + b] for rank in RANKS for hue, (a, b) in COLOURS.items()}
LOWER = {c: sum(low for low in NAME if low < c and NAME[low][1] == NAME[c][1]) for c in NAME}  # in its suit
# A chain is a list of sets, from kings to aces. Each card of a set may be put on any of the set before it.
BY_COLOUR = [
    [KIND[rank + turns[step % 2]] for step, rank in enumerate(RANKS[::-1])] for turns in ("br", "rb")
]
BY_SUIT = [[CARD[rank + suit] for rank in RANKS[::-1]] for suit in SUITS]
BY_RANK = [[KIND[rank + "b"] | KIND[rank + "r"] for rank in RANKS[::-1]]]


class Certificate(NamedTuple):
    cells: int
    in_cells: Pile
    columns: list[Pile]
    remembered: Cards
    force: bool
    rules: frozenset[str] = frozenset()
    goal: tuple[int, Cards] = (len(NAME), DECK)
    """To win, so many of these cards must be home."""

    @property
    def home(self) -> Cards:
        return DECK - sum(self.in_cells) - sum(map(sum, self.columns))

    @property
    def takes_back(self) -> bool:
        """Lemma 3: by suit, a card that is home is safe, and need never come back."""
        return "take-back" in self.rules and not (self.force and "by-suit" in self.rules)

    @property
    def has_outlines(self) -> bool:
        """Whether lemma 2 is proved for its rules."""
        return not self.takes_back and self.rules.isdisjoint({"unlimited-runs", *AUTO_PLAYS})


class MalformedError(ValueError):
    """The file is no certificate."""


def each(cards: Cards) -> Iterator[Cards]:
    """By rank, then in the order of SUITS."""
    while cards:
        yield cards & -cards
        cards &= cards - 1


@cache
def going_home(home: Cards, rule: str) -> Cards:
    """The cards that are next for home, and that this rule sends there."""
    reached = {suit: sum(NAME[card][1] == suit for card in each(home)) for suit in SUITS}
    cards = 0
    for own, other in (("CS", "DH"), ("SC", "DH"), ("DH", "CS"), ("HD", "CS")):
        rank, twin, opposite = reached[own[0]] + 1, reached[own[1]], min(reached[suit] for suit in other)
        microsoft, raymond = rank <= max(2, opposite + 1), rank <= min(opposite + 2, twin + 3)
        sends = {"microsoft": microsoft, "raymond": raymond, "safe": microsoft or raymond, "all": True}
        sends["by-rank"] = rank <= min(opposite, twin) + 2
        cards |= CARD[RANKS[rank - 1] + own[0]] if rank <= len(RANKS) and sends[rule] else 0
    return cards


class Game:
    """What the rules say of single cards."""

    def __init__(self, claim: Certificate) -> None:
        self.claim, self.by_suit = claim, "by-suit" in claim.rules
        by_rank = "by-rank" in claim.rules
        chains = BY_SUIT if self.by_suit else BY_RANK if by_rank else BY_COLOUR
        self.chains = {sum(chain): chain for chain in chains}
        steps = [step for chain in self.chains.values() for step in pairwise(chain)]
        self.children = {card: sum(low for high, low in steps if card & high) for card in NAME}
        self.parents = {card: sum(high for high, low in steps if card & low) for card in NAME}
        kings = KIND["Kb"] | KIND["Kr"]
        self.fillers = 0 if "no-filling" in claim.rules else kings if "kings-only" in claim.rules else DECK
        by_colour = "raymond" if claim.takes_back else "safe"
        self.safe_rule = "all" if self.by_suit else "by-rank" if by_rank else by_colour

    def safe(self, home: Cards) -> Cards:
        """Lemma 3: sending one of these home loses no win."""
        return going_home(home, self.safe_rule) if self.claim.force else 0


class RealGame(Game):
    """Every legal move, with the automatic ones that follow it."""

    def first(self) -> Position:
        return self.claim.home, sum(self.claim.in_cells), tuple(sorted(self.claim.columns))

    def moves(self, now: Position) -> Iterator[Position]:
        home, cells, columns = now
        if forced := self.safe(home) & (cells | sum(column[-1] for column in columns if column)):
            yield self.send_home(now, forced & -forced)
            return
        for card in each(going_home(home, "all") & (cells | sum(column[-1] for column in columns if column))):
            yield self.auto_play(self.send_home(now, card))
        for card in each(cells):
            yield from map(self.auto_play, self.put(now, (card,), (home, cells - card, columns)))
        for at, column in enumerate(columns):
            for cut in range(len(column) - 1, -1, -1):
                rest = (*columns[:at], column[:cut], *columns[at + 1 :])
                yield from map(self.auto_play, self.put(now, column[cut:], (home, cells, rest)))
                if not column[cut] & self.children[column[cut - 1]]:
                    break
        for card in each(home & ~(home >> len(SUITS)) if self.claim.takes_back else 0):
            yield from self.put(now, (card,), (home - card, cells, columns))

    def put(self, now: Position, run: Pile, lifted: Position) -> Iterator[Position]:
        """The positions after a run is put down. The room is counted as it was before the run was lifted."""
        (home, cells, columns), empty_cells = lifted, self.claim.cells - now[1].bit_count()
        if len(run) == 1 and empty_cells:
            yield home, cells | run[0], tuple(sorted(columns))
        for at, column in enumerate(now[2]):
            fits = run[0] & (self.children[column[-1]] if column else self.fillers)
            if fits and len(run) <= self.capacity(empty_cells, now[2].count(()), not column):
                yield home, cells, tuple(sorted((*columns[:at], column + run, *columns[at + 1 :])))

    def capacity(self, empty_cells: int, empty_columns: int, to_empty: bool) -> int:
        rules, spare = self.claim.rules, (empty_columns - to_empty) * (self.fillers == DECK)
        if "unlimited-runs" in rules:
            return len(RANKS)
        if "runs-single-card" in rules:
            return 1
        if "runs-windows-xp" in rules:
            return (empty_cells + 1) * (1 if to_empty else spare + 1)
        return empty_cells + 1 if "runs-free-cells-only" in rules else (empty_cells + 1) << spare

    def auto_play(self, now: Position) -> Position:
        for word in self.claim.rules & AUTO_PLAYS:
            rule = "all" if self.by_suit else word.removeprefix("auto-play-")
            while cards := going_home(now[0], rule) & (
                now[1] | sum(column[-1] for column in now[2] if column)
            ):
                now = self.send_home(now, cards & -cards)
        return now

    def send_home(self, now: Position, card: Cards) -> Position:
        columns = [column[:-1] if card in column else column for column in now[2]]
        return now[0] | card, now[1] & ~card, tuple(sorted(columns))


class OutlineGame(Game):
    """Lemma 2: a legal move of any position with an outline keeps the outline, or leads to one of `moves`."""

    def __init__(self, claim: Certificate) -> None:
        super().__init__(claim)
        # A stem is one card alone, or the lower part of a column of the start.
        self.under = {pile[at]: self.split(pile[:at]) for pile in claim.columns for at in range(1, len(pile))}
        self.chain_of = {card: chain for chain in self.chains for card in each(chain)}
        self.in_cells = lru_cache(maxsize=2**18)(self.fewest_in_cells)

    def split(self, pile: Pile) -> tuple[Cards, Cards, Links]:
        """A pile's head, the cards that are stacked on that, and the links of those that are remembered."""
        stacked, links = 0, []
        while len(pile) > 1 and pile[-1] & self.children[pile[-2]]:
            links += [(pile[-2], pile[-1])] if pile[-1] & self.claim.remembered else []
            stacked, pile = stacked | pile[-1], pile[:-1]
        return pile[-1], stacked, tuple(links)

    def first(self) -> Outline:
        piles = list(filter(None, self.claim.columns))
        parts = list(map(self.split, piles))
        stems = sum(map(sum, piles)) - sum(stacked for _, stacked, _ in parts)
        links = tuple(sorted(link for _, _, links in parts for link in links))
        return self.claim.home, stems, sum(pile[0] for pile in piles), sum(part[0] for part in parts), links

    def fewest_in_cells(self, chain: Cards, free: Cards, heads: Cards, bare: Cards, placed: Cards) -> int:
        """Lemma 1 for a chain: the `free` cards left over, with none on `bare` and all `placed` stacked."""
        in_cells = carriers = 0
        heads &= ~bare
        for kind in self.chains[chain]:
            if cards := free & kind:
                stacked = min(cards.bit_count(), carriers)
                if stacked < (cards & placed).bit_count():
                    return IMPOSSIBLE
                in_cells += cards.bit_count() - stacked
                carriers = (heads & kind).bit_count() + min(stacked, (cards & ~bare).bit_count())
            else:
                carriers = (heads & kind).bit_count()
        return in_cells

    def lift(self, now: Outline, card: Cards) -> Outline:
        """The outline without a movable card."""
        home, stems, feet, heads, links = now
        if not card & heads:
            return home, stems, feet, heads, tuple([link for link in links if link[1] != card])
        if card & feet:
            return home, stems - card, feet - card, heads - card, links
        head, stacked, more = self.under[card]
        return home, stems - card - stacked, feet, heads - card + head, tuple(sorted(links + more))

    def moves(self, now: Outline) -> Iterator[Outline]:  # noqa: C901  # It is the table of lemma 2, row by row.
        home, stems, feet, heads, links = now
        remembered, loose, covered, linked = self.claim.remembered, DECK - home - stems, 0, 0
        for parent, card in links:
            covered, linked = covered | parent, linked | card
        held = loose & remembered & ~linked
        free, movable, playable = loose - held, (heads | loose) & ~covered, going_home(home, "all")
        for card in each(movable & self.safe(home)):
            if not self.children[card] & free & ~remembered:
                yield home | card, *self.lift(now, card)[1:]
                return

        placed = (covered | linked) & free
        usual = {c: self.in_cells(c, free & c, heads & c, 0, placed & c) for c in self.chains}
        usual_room = self.claim.cells - held.bit_count() - sum(usual.values())

        def spare(free: Cards, card: Cards, parent: Cards = 0) -> int:
            """The empty cells, with the card and its new parent bare. Only their own chain changes."""
            c = self.chain_of[card]
            in_cells = self.in_cells(c, free & c, heads & c, card | parent, placed & c | parent & free)
            return usual_room + usual[c] - in_cells

        fillers = self.fillers if feet.bit_count() < len(self.claim.columns) else 0
        for card in each(movable & (heads | remembered | playable | fillers)):
            # A card with no free child carries nothing anyway.
            if (room := spare(free, card) if self.children[card] & free else usual_room) < 0:
                continue
            _, stems, feet, tops, links = lifted = self.lift(now, card)
            if card & playable:
                yield home | card, stems, feet, tops, links
            if card & fillers:
                yield home, stems | card, feet | card, tops | card, links
            if card & remembered:
                if room > 0:
                    yield lifted
                for parent in each(self.parents[card] & movable & ~held):
                    if spare(free, card, parent) >= 0:
                        yield home, stems, feet, tops, tuple(sorted((*links, (parent, card))))
            elif card & heads and spare(free | card, card) >= 0:
                yield lifted


def check(claim: Certificate, limit: int, report: Callable[[int, int], object]) -> tuple[int, int]:
    """HOLDS, FAILS or UNDECIDED, and the outlines visited. `report` is told those, and how many wait."""
    game: Any = OutlineGame(claim) if claim.has_outlines else RealGame(claim)
    first, (needed, goal) = game.first(), claim.goal
    seen, waiting, count = {first}, [(0, 0, first)], 0
    while waiting:
        now = heappop(waiting)[-1]
        if (is_won := (now[0] & goal).bit_count() >= needed) or len(seen) > limit:
            return (FAILS if is_won else UNDECIDED), min(len(seen), limit)
        for after in game.moves(now):
            if after not in seen:
                seen.add(after)  # The order only serves to refute a false certificate soon.
                heappush(waiting, (after[1].bit_count() - after[0].bit_count(), -len(seen), after))
        count += 1
        if count % REPORT_EVERY == 0:
            report(count, len(waiting))
    return HOLDS, count


def require(condition: object, line: int, cause: str) -> None:
    if not condition:
        raise MalformedError(f"line {line}: {cause}")


def read_piles(words: list[str], cells: int, line: int) -> list[Pile]:
    require(len(words) - 1 in COLUMNS, line, "expected the cards in cells, then 4 to 13 columns")
    piles = [[word[at : at + 2] for at in range(0, len(word), 2) if word != "-"] for word in words]
    listed = 0
    for name in (name for pile in piles for name in pile):
        require(name in CARD, line, f"{name!a} is not a card: write a rank ({RANKS}), then a suit ({SUITS})")
        require(not listed & CARD[name], line, f"{name} is listed twice")
        listed |= CARD[name]
    for card in each(DECK - listed):
        require(not LOWER[card] & listed, line, f"{NAME[card]} is missing: it cannot be home yet")
    require(len(piles[0]) <= cells, line, f"more cards in cells ({len(piles[0])}) than cells ({cells})")
    return [tuple(CARD[name] for name in pile) for pile in piles]


def read_rules(line: int, words: list[str]) -> frozenset[str]:
    for word in words:
        require(word in RULE_WORDS, line, f"{word[:40]!a} is not a rule that this checker knows")
    for choices in (set(BUILDS), set(FILLS), AUTO_PLAYS, RUN_LIMITS):
        require(
            len(chosen := choices.intersection(words)) < 2,
            line,
            f"choose between {', '.join(sorted(chosen))}",
        )
    return frozenset(words)


def read_goal(line: int, words: list[str]) -> tuple[int, Cards]:
    count, *names = words or [""]
    require(len(CARD.keys() & names) == len(names), line, "a goal lists cards, such as 9C, each at most once")
    require(count in map(str, range(1, len(names or CARD) + 1)), line, "a goal needs from 1 to all its cards")
    return int(count), sum(CARD[name] for name in names) or DECK


def parse(text: str) -> Certificate:
    lines = [(number, words) for number, line in enumerate(text.splitlines(), 1) if (words := line.split())]

    def take(keyword: str, *choices: str) -> tuple[int, list[str]]:
        line, words = lines.pop(0) if lines else (len(text.splitlines()) + 1, ["the end of the file"])
        require(words[0] == keyword, line, f"expected {keyword!a}, not {words[0][:40]!a}")
        require(not choices or " ".join(words[1:]) in choices, line, f"{keyword} must be {'/'.join(choices)}")
        return line, words[1:]

    rules = read_rules(*take("rules")) if take("freecell-loss", "1", "2")[1] == ["2"] else frozenset()
    goal = read_goal(*take("goal")) if lines and lines[0][1][0] == "goal" else (len(NAME), DECK)
    cells = int(take("cells", *map(str, CELLS))[1][0])
    line, words = take("start")
    in_cells, *columns = read_piles(words, cells, line)
    line, kinds = take("remember")
    for kind in kinds:
        require(kind in KIND, line, f"{kind[:40]!a} is not a kind: write a rank ({RANKS}), then b or r")
    last_line, force = take("force", "yes", "no")
    claim = Certificate(
        cells, in_cells, columns, sum({KIND[kind] for kind in kinds}), force == ["yes"], rules, goal
    )
    require(
        claim.has_outlines or claim.remembered == DECK, line, "under these rules, all 26 kinds are needed"
    )
    require(not (claim.force and rules & AUTO_PLAYS), last_line, "with auto-play, no move may be forced")
    for line, _ in lines:
        require(False, line, "nothing may follow the line 'force'")
    return claim


def read(file: IO[bytes]) -> Certificate:
    data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise MalformedError(f"over {MAX_BYTES:,} bytes is too large for a certificate")
    return parse(TERMINAL_COLOUR.sub("", data.decode(json.detect_encoding(data), errors="replace")))


def board(claim: Certificate) -> str:
    """The position as fc-solve writes one and, unless it is of standard FreeCell, its rules."""
    homes = [f"{suit}-{('0' + RANKS)[sum(NAME[c][1] == suit for c in each(claim.home))]}" for suit in SUITS]
    cells = [NAME[card] for card in claim.in_cells] + ["-"] * (claim.cells - len(claim.in_cells))
    columns = [[":", *(NAME[card] for card in column)] for column in claim.columns]
    rules = [["Rules:", *words]] if (words := flags(claim)) else []
    return "\n".join(map(" ".join, [["Foundations:", *homes], ["Freecells:", *cells], *columns, *rules]))


def flags(claim: Certificate) -> list[str]:
    """How the game differs from standard FreeCell, in the words of the `freecell` command."""
    play = " ".join(flag for word, flag in (BUILDS | FILLS).items() if word in claim.rules)
    game = [*VARIANTS.get(play, play).split(), f"columns={len(claim.columns)}", f"cells={claim.cells}"]
    house = sorted(claim.rules.difference(BUILDS, FILLS))
    house = [word.replace("auto-play-", "auto-play=").replace("runs-", "supermove=") for word in house]
    count, cards = claim.goal
    goal = f"goal={count}-" + (
        "cards" if cards == DECK else "of-" + "+".join(map(NAME.__getitem__, each(cards)))
    )
    return [word for word in (*game, *house, goal) if word not in ("columns=8", "cells=4", "goal=52-cards")]


def show_progress(count: int, waiting: int) -> None:
    end = "\r" if sys.stderr.isatty() else "\n"
    print(f"{count:,} outlines checked, and {waiting:,} more in sight ", end=end, file=sys.stderr)


def conclusion(claim: Certificate, status: int, count: int) -> str:
    game = f"under the rules {' '.join(words)}" if (words := flags(claim)) else "in standard FreeCell"
    return {
        HOLDS: f"The certificate holds: this position is lost {game} (outlines: {count:,}).",
        FAILS: "The certificate does not hold: its game can be won, so it proves nothing of this position.",
        UNDECIDED: f"Undecided: the check reached its limit of {count:,} outlines. Raise --max-outlines.",
    }[status]


def main() -> int:
    parser = argparse.ArgumentParser(description="Checks a certificate that a position is lost.")
    parser.add_argument("file", type=argparse.FileType("rb"), help="the certificate, or - for standard input")
    parser.add_argument("--max-outlines", type=int, default=MAX_OUTLINES, help="default: %(default)s")
    arguments = parser.parse_args()
    try:
        claim = read(arguments.file)
    except MalformedError as error:
        parser.exit(UNREADABLE, f"{arguments.file.name}: {error}\n")
    print(board(claim), flush=True)
    status, count = check(claim, arguments.max_outlines, show_progress)
    print(conclusion(claim, status, count))
    return status


if __name__ == "__main__":
    sys.exit(main())
