"""The rules of play. `Position` and `Game` are immutable views; every move is judged and made here."""

from freecell_service.game import violations
from freecell_service.game.cards import (
    BLACK_SUITS,
    DECK,
    KING,
    RED_SUITS,
    Card,
    is_red,
    rank_of,
    suit_of,
)
from freecell_service.game.errors import GameError, IllegalMoveError, NotationError, Violation
from freecell_service.game.layout import Layout, top_cards
from freecell_service.game.moves import CELLS, COLUMNS, FOUNDATION, Move, Pile
from freecell_service.game.rules import AutoPlay, EmptyColumnMove, Rules
from freecell_service.game.variants import Variant

# Replaying solutions is a large part of the cost of solving, so the common move looks things up.
_LAST_COLUMN = COLUMNS[-1]
_RANK = tuple(map(rank_of, DECK))
_SUIT = tuple(map(suit_of, DECK))
_OPPOSITE_SUITS = tuple(BLACK_SUITS if is_red(card) else RED_SUITS for card in DECK)
_ALWAYS_AUTOMATIC_RANK = 2


class Table:
    """Cards that are moved in place, so that a long replay builds no positions on the way."""

    __slots__ = (
        "_auto_plays",
        "_cells",
        "_columns",
        "_foundations",
        "_parents",
        "_rules",
        "_variant",
        "piles",
    )

    def __init__(self, layout: Layout, variant: Variant, rules: Rules) -> None:
        columns, cells, foundations = layout
        self._columns = list(map(list, columns))
        self._cells = [[] if card is None else [card] for card in cells]
        self._foundations = list(foundations)
        self._variant, self._parents = variant, variant.parents
        self._rules = rules
        self._auto_plays = rules.auto_play is AutoPlay.MICROSOFT
        self.piles = dict(zip(COLUMNS[: len(columns)] + CELLS, self._columns + self._cells, strict=False))
        self.piles[FOUNDATION] = []  # stays empty: no card is ever taken from it

    def layout(self) -> Layout:
        cells = tuple([cell[0] if cell else None for cell in self._cells])
        return tuple(map(tuple, self._columns)), cells, tuple(self._foundations)

    def is_won(self) -> bool:
        return min(self._foundations) == KING

    def move(self, move: Move) -> Move:
        """Makes a player's move and returns it resolved, or raises `IllegalMoveError` and changes nothing."""
        source, destination, count, card = move
        origin, target = self.piles.get(source), self.piles.get(destination)
        try:
            if not origin or target is None or origin is target:
                raise self._wrong_piles(source, destination)
            if count != 1 or card != origin[-1]:
                return self._move_any(move, origin, target)
            if destination == FOUNDATION:
                suit = _SUIT[card]
                if self._foundations[suit] + 1 != _RANK[card]:
                    raise violations.not_next_on_foundation(card, self._foundations[suit])
                self._foundations[suit] += 1
            elif destination > _LAST_COLUMN:
                if target:
                    raise violations.cell_occupied(destination, target[-1])
                target.append(card)
            else:
                self._check_fit(card, target)
                target.append(card)
        except IllegalMoveError as error:
            raise IllegalMoveError(self._with_cards(error.violation, move)) from None
        del origin[-1]
        return move

    def auto_play(self) -> list[Move]:
        """Makes and returns the moves that the rules make by themselves after a player's move."""
        moves: list[Move] = []
        foundations, searching = self._foundations, self._auto_plays
        while searching:
            searching = False
            for source, cards in self.piles.items():
                if (
                    cards
                    and foundations[_SUIT[card := cards[-1]]] + 1 == _RANK[card]
                    and self._is_spare(card)
                ):
                    moves.append(self.move(Move(source, FOUNDATION, 1, card)))
                    searching = True
        return moves

    def _move_any(self, move: Move, origin: list[Card], target: list[Card]) -> Move:
        """Makes a move of several cards, or one that leaves its count or card to the rules."""
        source, destination, count, card = move
        if card is not None:
            count = _depth_of(card, move, origin)
        elif not count:
            count = self._implied_count(origin, destination, target)
        if count == 1:
            return self.move(Move(source, destination, 1, origin[-1]))
        self._check_run(source, destination, count)
        card = origin[-count]
        target += origin[-count:]
        del origin[-count:]
        return Move(source, destination, count, card)

    def _check_run(self, source: Pile, destination: Pile, count: int) -> None:
        origin, target = self.piles[source], self.piles[destination]
        if destination > _LAST_COLUMN:
            if target:
                raise violations.cell_occupied(destination, target[-1])
            raise violations.one_card_only("to", destination)
        if source > _LAST_COLUMN:
            raise violations.one_card_only("from", source)
        if not 0 < count <= (run := self._run_length(origin)):
            raise violations.not_a_run(self._variant, source, count, run)
        self._check_fit(origin[-count], target)
        if count > (capacity := self._capacity(target)):
            raise violations.no_room(count, capacity)

    def _check_fit(self, card: Card, column: list[Card]) -> None:
        if not column:
            if card not in self._variant.column_fillers:
                raise violations.kings_only(card)
        elif column[-1] not in self._parents[card]:
            raise violations.does_not_fit(self._variant, card, column[-1])

    def _run_length(self, cards: list[Card]) -> int:
        """Counts the exposed card and those under it that continue upwards by the building rule."""
        length, parents = 1, self._parents
        while length < len(cards) and cards[-length - 1] in parents[cards[-length]]:
            length += 1
        return length

    def _implied_count(self, origin: list[Card], destination: Pile, target: list[Card]) -> int:
        if destination > _LAST_COLUMN:
            return 1
        run = self._run_length(origin)
        if target:
            count = _RANK[target[-1]] - _RANK[origin[-1]]
            return count if 1 <= count <= run else 1
        match self._rules.empty_column_move:
            case EmptyColumnMove.ONE_CARD:
                return 1
            case EmptyColumnMove.WINDOWS:
                return min(run, self._capacity(target), self._cells.count([]) + 1)
            case EmptyColumnMove.LONGEST_RUN:
                return min(run, self._capacity(target))

    def _capacity(self, target: list[Card]) -> int:
        other_empty_columns = self._columns.count([]) - (not target)
        return self._rules.supermove.capacity(
            self._variant, self._cells.count([]), other_empty_columns, to_empty_column=not target
        )

    def _is_spare(self, card: Card) -> bool:
        """Whether no card that is still in play could need to be put on this one."""
        if self._variant.builds_by_suit:
            return True  # its one child is home
        one, other = _OPPOSITE_SUITS[card]
        reached = min(self._foundations[one], self._foundations[other])
        return _RANK[card] <= max(reached + 1, _ALWAYS_AUTOMATIC_RANK)

    def _with_cards(self, violation: Violation, move: Move) -> Violation:
        """Adds the deepest card that the move would take and the card that it would meet, where known."""
        source, destination, count, card = move
        origin, target = self.piles.get(source), self.piles.get(destination)
        if card is None and origin:
            count = count or (1 if target is None else self._implied_count(origin, destination, target))
            card = origin[-count] if 0 < count <= len(origin) else None
        if destination == FOUNDATION and card is not None:
            _, _, foundations = self.layout()
            return violation._replace(card=card, target=top_cards(foundations)[_SUIT[card]])
        return violation._replace(card=card, target=target[-1] if target and target is not origin else None)

    def _wrong_piles(self, source: Pile, destination: Pile) -> GameError:
        for pile in (source, destination):
            if pile in COLUMNS and pile not in self.piles:
                return NotationError(f"there is no {pile.in_words}: this game has {len(self._columns)}")
        if self.is_won():
            return violations.game_already_won()
        for pile in (source, destination):
            if pile not in self.piles:
                return violations.no_such_cell(pile, len(self._cells))
        if source == FOUNDATION:
            return violations.from_foundation()
        if source == destination:
            return violations.same_pile(source)
        return violations.source_empty(source)


def _depth_of(card: Card, move: Move, origin: list[Card]) -> int:
    if card not in origin:
        raise violations.card_elsewhere(card, move.source)
    depth = len(origin) - origin.index(card)
    if move.count not in (0, depth):
        raise violations.count_disagrees(card, depth, move.count)
    return depth
