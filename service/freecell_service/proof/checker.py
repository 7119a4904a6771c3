"""Checks a certificate that a FreeCell position is lost.

A certificate names a coarser game, whose positions are *outlines* and which has every real move. This file
plays that game out, and accepts if it cannot be won. docs/proofs.md defines the game and proves its lemmas.
The file needs only the standard library, and runs alone: python checker.py FILE
"""

import argparse
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from heapq import heappop, heappush
from itertools import pairwise
from typing import IO, NamedTuple, TypeAlias

MAX_OUTLINES = 3_000_000
MAX_BYTES = 65_536
CELLS, COLUMNS = range(9), range(4, 11)
HOLDS, FAILS, UNREADABLE, UNDECIDED = range(4)  # the exit statuses
REPORT_EVERY = 20_000
TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")

Cards: TypeAlias = int  # a set, with a bit for each card; a card is the set of itself alone
Pile: TypeAlias = tuple[Cards, ...]  # buried card first
Links: TypeAlias = tuple[tuple[Cards, Cards], ...]  # each is (parent, card)

RANKS, SUITS, COLOURS = "A23456789TJQK", "CDHS", {"b": ("C", "S"), "r": ("D", "H")}
CARD = {name: 1 << bit for bit, name in enumerate(rank + suit for rank in RANKS for suit in SUITS)}
NAME = {card: name for name, card in CARD.items()}
DECK = sum(NAME)
KIND = {rank + hue: CARD[rank + a] | CARD[rank + b] for rank in RANKS for hue, (a, b) in COLOURS.items()}
DESCENTS = [[KIND[rank + turns[step % 2]] for step, rank in enumerate(RANKS[::-1])] for turns in ("br", "rb")]
CHAINS = {sum(kinds): kinds for kinds in DESCENTS}  # Kb Qr Jb ... and Kr Qb Jr ..., by their cards
CHILDREN = {c: sum(low for kinds in DESCENTS for high, low in pairwise(kinds) if c & high) for c in NAME}
LOWER = {c: sum(low for low in NAME if low < c and NAME[low][1] == NAME[c][1]) for c in NAME}  # in its suit


class Certificate(NamedTuple):
    cells: int
    in_cells: Pile
    columns: list[Pile]
    remembered: Cards
    force: bool

    @property
    def home(self) -> Cards:
        return DECK - sum(self.in_cells) - sum(map(sum, self.columns))


class Outline(NamedTuple):
    home: Cards
    stems: tuple[Pile, ...]
    links: Links


class MalformedError(ValueError):
    """The file is no certificate."""


def each(cards: Cards) -> Iterator[Cards]:
    """By rank, then in the order of SUITS."""
    while cards:
        yield cards & -cards
        cards &= cards - 1


def outline(home: Cards, stems: Iterable[Pile], links: Iterable[tuple[Cards, Cards]]) -> Outline:
    return Outline(home, tuple(sorted(filter(None, stems))), tuple(sorted(links)))


@lru_cache(maxsize=2**12)
def split(pile: Pile, remembered: Cards) -> tuple[Pile, Links]:
    """A pile's stem, and the links of the remembered cards that are stacked on it."""
    links: Links = ()
    while len(pile) > 1 and pile[-1] & CHILDREN[pile[-2]]:
        links += ((pile[-2], pile[-1]),) if pile[-1] & remembered else ()
        pile = pile[:-1]
    return pile, links


def first_outline(game: Certificate) -> Outline:
    parts = [split(column, game.remembered) for column in game.columns]
    return outline(game.home, [stem for stem, _ in parts], [link for _, links in parts for link in links])


def is_safe(card: Cards, home: Cards) -> bool:
    """Lemma 3: sending such a card home loses no win."""
    return not LOWER[card] & ~home and all(is_safe(child, home) for child in each(CHILDREN[card] & ~home))


@lru_cache(maxsize=2**16)
def fewest_in_cells(chain: Cards, free: Cards, heads: Cards, bare: Cards, placed: Cards) -> float:
    """Lemma 1 for a chain: the `free` cards left over, if none is on `bare` and all `placed` are stacked."""
    in_cells = carriers = 0
    for kind in CHAINS[chain]:
        stacked = min((free & kind).bit_count(), carriers)
        if stacked < (free & kind & placed).bit_count():
            return float("inf")
        in_cells += (free & kind).bit_count() - stacked
        carriers = (heads & kind & ~bare).bit_count() + min(stacked, (free & kind & ~bare).bit_count())
    return in_cells


class Moves:
    """Lemma 2: a legal move of any position with an outline keeps the outline, or leads to one of these."""

    def __init__(self, game: Certificate, now: Outline) -> None:
        self.game, self.now, self.has_empty_column = game, now, len(now.stems) < len(game.columns)
        self.heads = sum(stem[-1] for stem in now.stems)
        loose = DECK - now.home - sum(map(sum, now.stems))
        covered, linked = sum(parent for parent, _ in now.links), sum(card for _, card in now.links)
        self.held, self.placed = loose & game.remembered & ~linked, covered | linked
        self.free, self.movable = loose - self.held, (self.heads | loose) & ~covered

    def __iter__(self) -> Iterator[Outline]:
        home, remembered = self.now.home, self.game.remembered
        if self.game.force and (card := self.forced_card()):
            yield outline(home | card, *self.lift(card))
            return
        for card in each(self.movable):
            if card & (self.heads | remembered) or self.has_empty_column or not LOWER[card] & ~home:
                yield from self.of_card(card)

    def forced_card(self) -> Cards:
        forgotten = self.free & ~self.game.remembered
        safe = (card for card in each(self.movable) if is_safe(card, self.now.home))
        return next((card for card in safe if not CHILDREN[card] & forgotten), 0)

    def of_card(self, card: Cards) -> Iterator[Outline]:
        if (room := self.spare(self.free, card)) < 0:
            return
        home, (stems, links) = self.now.home, self.lift(card)
        if not LOWER[card] & ~home:
            yield outline(home | card, stems, links)
        if self.has_empty_column:
            yield outline(home, [*stems, (card,)], links)
        if card & self.game.remembered:
            if room > 0:
                yield outline(home, stems, links)
            for parent in each(self.movable & ~self.held):
                if card & CHILDREN[parent] and self.spare(self.free, card | parent, parent) >= 0:
                    yield outline(home, stems, [*links, (parent, card)])
        elif card & self.heads and self.spare(self.free | card, card) >= 0:
            yield outline(home, stems, links)

    def spare(self, free: Cards, bare: Cards, target: Cards = 0) -> float:
        placed, room = self.placed | target, float(self.game.cells - self.held.bit_count())
        for chain in CHAINS:
            room -= fewest_in_cells(chain, free & chain, self.heads & chain, bare & chain, placed & chain)
        return room

    def lift(self, card: Cards) -> tuple[tuple[Pile, ...], Links]:
        """The stems and links without a movable card."""
        _, stems, links = self.now
        for index, stem in enumerate(stems if card & self.heads else ()):
            if stem[-1] == card:
                rest, new_links = split(stem[:-1], self.game.remembered)
                return (*stems[:index], rest, *stems[index + 1 :]), links + new_links
        return stems, tuple(link for link in links if link[1] != card)


def check(game: Certificate, limit: int, report: Callable[[int], object]) -> tuple[int, int]:
    """HOLDS, FAILS or UNDECIDED, and the number of outlines visited, which `report` is told on the way."""
    first = first_outline(game)
    seen, waiting, count = {first}, [(0, 0, first)], 0
    while waiting:
        now = heappop(waiting)[-1]
        if now.home == DECK or len(seen) > limit:
            return (FAILS if now.home == DECK else UNDECIDED), min(len(seen), limit)
        for after in Moves(game, now):
            if after not in seen:
                seen.add(after)  # The order only serves to refute a false certificate soon.
                heappush(waiting, (sum(map(len, after.stems)) - after.home.bit_count(), -len(seen), after))
        count += 1
        if count % REPORT_EVERY == 0:
            report(count)
    return HOLDS, count


def require(condition: object, line: int, cause: str) -> None:
    if not condition:
        raise MalformedError(f"line {line}: {cause}")


def read_piles(words: list[str], cells: int, line: int) -> list[Pile]:
    require(len(words) - 1 in COLUMNS, line, "expected the cards in cells, then 4 to 10 columns")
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


def parse(text: str) -> Certificate:
    lines = ((number, words) for number, line in enumerate(text.splitlines(), 1) if (words := line.split()))

    def take(keyword: str, *choices: str) -> tuple[int, list[str]]:
        line, words = next(lines, (len(text.splitlines()) + 1, ["the end of the file"]))
        require(words[0] == keyword, line, f"expected {keyword!a}, not {words[0][:40]!a}")
        require(not choices or " ".join(words[1:]) in choices, line, f"{keyword} must be {'/'.join(choices)}")
        return line, words[1:]

    take("freecell-loss", "1")
    cells = int(take("cells", *map(str, CELLS))[1][0])
    line, words = take("start")
    in_cells, *columns = read_piles(words, cells, line)
    line, kinds = take("remember")
    for kind in kinds:
        require(kind in KIND, line, f"{kind[:40]!a} is not a kind: write a rank ({RANKS}), then b or r")
    force = take("force", "yes", "no")[1] == ["yes"]
    for line, _ in lines:
        require(False, line, "a certificate has only five lines")
    return Certificate(cells, in_cells, columns, sum({KIND[kind] for kind in kinds}), force)


def read(file: IO[bytes]) -> Certificate:
    data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise MalformedError(f"over {MAX_BYTES:,} bytes is too large for a certificate")
    return parse(TERMINAL_COLOUR.sub("", data.decode(json.detect_encoding(data), errors="replace")))


def board(game: Certificate) -> str:
    """The position, as fc-solve writes one."""
    homes = [f"{suit}-{('0' + RANKS)[sum(NAME[c][1] == suit for c in each(game.home))]}" for suit in SUITS]
    cells = [NAME[card] for card in game.in_cells] + ["-"] * (game.cells - len(game.in_cells))
    columns = [[":", *(NAME[card] for card in column)] for column in game.columns]
    return "\n".join(map(" ".join, [["Foundations:", *homes], ["Freecells:", *cells], *columns]))


def show_progress(count: int) -> None:
    print(f"{count:,} outlines so far", end="\r" if sys.stderr.isatty() else "\n", file=sys.stderr)


def conclusion(game: Certificate, status: int, count: int) -> str:
    return {
        HOLDS: f"The certificate holds: this position is lost (cells: {game.cells}, outlines: {count:,}).",
        FAILS: "The certificate does not hold: its game can be won, so it proves nothing of this position.",
        UNDECIDED: f"Undecided: the check reached its limit of {count:,} outlines. Raise --max-outlines.",
    }[status]


def main() -> int:
    parser = argparse.ArgumentParser(description="Checks a certificate that a FreeCell position is lost.")
    parser.add_argument("file", type=argparse.FileType("rb"), help="the certificate, or - for standard input")
    parser.add_argument("--max-outlines", type=int, default=MAX_OUTLINES, help="default: %(default)s")
    arguments = parser.parse_args()
    try:
        game = read(arguments.file)
    except MalformedError as error:
        parser.exit(UNREADABLE, f"{arguments.file.name}: {error}\n")
    print(board(game), flush=True)
    status, count = check(game, arguments.max_outlines, show_progress)
    print(conclusion(game, status, count))
    return status


if __name__ == "__main__":
    sys.exit(main())
