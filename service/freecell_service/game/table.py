"""The rules of play. `Position` and `Game` are immutable views; every move is judged and made here."""

from collections.abc import Sequence

from freecell_service.game import violations
from freecell_service.game.building import Build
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
from freecell_service.game.errors import IllegalMoveError, NotationError, Violation
from freecell_service.game.layout import Layout, top_cards
from freecell_service.game.moves import CELLS, COLUMNS, FOUNDATION, Move, Pile
from freecell_service.game.rules import AutoPlay, EmptyColumnMove, Rules
from freecell_service.game.variants import Setup

# Replaying solutions is a large part of the cost of solving, so the common move looks things up.
_LAST_COLUMN, _CELLS = COLUMNS[-1], frozenset(CELLS)
_RANK = tuple(map(rank_of, DECK))
_SUIT = tuple(map(suit_of, DECK))
_OPPOSITE_SUITS = tuple(BLACK_SUITS if is_red(card) else RED_SUITS for card in DECK)
_TWIN_SUIT = tuple(sum(RED_SUITS if is_red(card) else BLACK_SUITS) - suit_of(card) for card in DECK)
_resolved, _SAME_SUIT = Move.resolved, Build.SAME_SUIT


class Table:
    """Cards that are moved in place, so that a long replay builds no positions on the way."""

    __slots__ = (
        "_auto_plays",
        "_cells",
        "_columns",
        "_foundations",
        "_parents",
        "_rules",
        "_setup",
        "piles",
    )

    def __init__(self, layout: Layout, setup: Setup, rules: Rules) -> None:
        columns, cells, foundations = layout
        self._columns = list(map(list, columns))
        self._cells = [[] if card is None else [card] for card in cells]
        self._foundations = list(foundations)
        self._setup, self._parents = setup, setup.build.parents
        self._rules = rules
        self._auto_plays = rules.auto_play is not AutoPlay.NONE
        self.piles = dict(zip(COLUMNS[: len(columns)] + CELLS, self._columns + self._cells, strict=False))
        self.piles[FOUNDATION] = []  # stays empty: `_foundations` has its cards

    def layout(self) -> Layout:
        cells = tuple([cell[0] if cell else None for cell in self._cells])
        return tuple(map(tuple, self._columns)), cells, tuple(self._foundations)

    def is_won(self) -> bool:
        return min(self._foundations) == KING

    def play(self, move: Move) -> Move:
        """Like `move`, and then makes the automatic moves that follow."""
        move = self.move(move)
        if self._auto_plays:
            self.auto_play(move)
        return move

    def play_all(self, moves: Sequence[Move]) -> None:
        """Plays the moves as `play` does. An `IllegalMoveError` has the `index` of the illegal one."""
        piles, parents, foundations = self.piles, self._parents, self._foundations
        try:
            for index, move in enumerate(moves):  # noqa: B007
                source, destination, count, card = move
                # Nine moves in ten take one card to a place where it plainly fits. `move` judges the rest.
                origin = piles.get(source)
                if not origin or count not in (0, 1) or (card is not None and card != origin[-1]):
                    self.move(move)
                elif destination is FOUNDATION and foundations[_SUIT[origin[-1]]] + 1 == _RANK[origin[-1]]:
                    foundations[_SUIT[origin.pop()]] += 1
                elif (target := piles.get(destination)) is not None and (
                    target[-1] in parents[origin[-1]] and destination <= _LAST_COLUMN
                    if target
                    else destination in _CELLS
                ):
                    target.append(origin.pop())
                else:
                    self.move(move)
                if self._auto_plays:
                    self.auto_play(move)
        except IllegalMoveError as error:
            raise IllegalMoveError(error.violation, index=index) from None

    def move(self, move: Move) -> Move:
        """Makes a player's move and returns it resolved, or raises `IllegalMoveError` and changes nothing."""
        source, destination, count, card = move
        origin, target = self.piles.get(source), self.piles.get(destination)
        try:
            if not origin or target is None or origin is target:
                self._check_piles(source, destination)
                return self._take_back(move)
            top = origin[-1]
            if card is None:
                count = count or (1 if destination > _LAST_COLUMN else self._implied_count(origin, target))
            elif card != top or count != 1:
                count = _depth_of(card, move, origin)
            if count != 1:
                return self._move_run(source, destination, count)
            self._put(top, destination, target)
        except IllegalMoveError as error:
            raise IllegalMoveError(self._with_cards(error.violation, move)) from None
        del origin[-1]
        return _resolved(source, destination, 1, top)

    def auto_play(self, after: Move | None = None) -> list[Move]:
        """Makes and returns the moves that the rules make by themselves after a move, or at the start."""
        moves: list[Move] = []
        foundations, searching = (
            self._foundations,
            self._auto_plays and not (after and after.source == FOUNDATION),
        )
        while searching:
            searching = False
            for source, cards in self.piles.items():
                if (
                    cards
                    and foundations[_SUIT[card := cards[-1]]] + 1 == _RANK[card]
                    and self._is_automatic(card)
                ):
                    foundations[_SUIT[cards.pop()]] += 1
                    moves.append(_resolved(source, FOUNDATION, 1, card))
                    searching = True
        return moves

    def _put(self, card: Card, destination: Pile, target: list[Card]) -> None:
        if destination == FOUNDATION:
            if (reached := self._foundations[_SUIT[card]]) + 1 != _RANK[card]:
                raise violations.not_next_on_foundation(card, reached)
            self._foundations[_SUIT[card]] += 1
            return
        if destination <= _LAST_COLUMN:
            self._check_fit(card, target)
        elif target:
            raise violations.cell_occupied(destination, target[-1])
        target.append(card)

    def _take_back(self, move: Move) -> Move:
        _, destination, count, card = move
        target, tops = (
            self.piles[destination],
            [top for top in top_cards(tuple(self._foundations)) if top is not None],
        )
        if not tops:
            raise violations.nothing_home()
        if card is None:
            fitting = [top for top in tops if self._could_go(top, destination)]
            if len(fitting) != 1:
                raise violations.unclear_take_back(fitting, destination)
            [card] = fitting
        elif card not in tops:
            raise violations.not_on_top(card)
        if count not in (0, 1):
            raise violations.one_card_only("from", FOUNDATION)
        self._put(card, destination, target)
        self._foundations[_SUIT[card]] -= 1
        return _resolved(FOUNDATION, destination, 1, card)

    def _could_go(self, card: Card, destination: Pile) -> bool:
        target = self.piles[destination]
        if destination > _LAST_COLUMN:
            return not target
        return target[-1] in self._parents[card] if target else card in self._setup.column_fillers

    def _move_run(self, source: Pile, destination: Pile, count: int) -> Move:
        origin, target = self.piles[source], self.piles[destination]
        if destination > _LAST_COLUMN:
            if target:
                raise violations.cell_occupied(destination, target[-1])
            raise violations.one_card_only("to", destination)
        if source > _LAST_COLUMN:
            raise violations.one_card_only("from", source)
        if not self._is_run(origin, count):
            raise violations.not_a_run(self._setup.build, source, count, self._run_length(origin))
        self._check_fit(origin[-count], target)
        if count > (capacity := self._capacity(target)):
            raise violations.no_room(count, capacity)
        target += origin[-count:]
        del origin[-count:]
        return _resolved(source, destination, count, target[-count])

    def _check_fit(self, card: Card, column: list[Card]) -> None:
        if not column:
            if card not in self._setup.column_fillers:
                raise violations.does_not_fill(self._setup.fill, card)
        elif column[-1] not in self._parents[card]:
            raise violations.does_not_fit(self._setup.build, card, column[-1])

    def _is_run(self, cards: list[Card], count: int) -> bool:
        """Whether a pile ends in so many cards that follow the building rule."""
        if not 0 < count <= len(cards):
            return False
        while count > 1 and cards[-count] in self._parents[cards[1 - count]]:
            count -= 1
        return count == 1

    def _run_length(self, cards: list[Card]) -> int:
        return next(length for length in range(len(cards) + 1) if not self._is_run(cards, length + 1))

    def _implied_count(self, origin: list[Card], target: list[Card]) -> int:
        """How many cards go to a column, if the move does not say."""
        if target:
            count = _RANK[target[-1]] - _RANK[origin[-1]]
            return count if count > 1 and self._is_run(origin, count) else 1
        run = self._run_length(origin)
        match self._rules.empty_column_move:
            case EmptyColumnMove.ONE_CARD:
                return 1
            case EmptyColumnMove.WINDOWS:
                return min(run, self._capacity(target), self._cells.count([]) + 1)
            case EmptyColumnMove.LONGEST_RUN:
                return min(run, self._capacity(target))

    def _capacity(self, target: list[Card]) -> int:
        other_empty_columns = self._columns.count([]) - (not target)
        return self._rules.capacity(
            self._setup.fill, self._cells.count([]), other_empty_columns, to_empty_column=not target
        )

    def _is_automatic(self, card: Card) -> bool:
        """Of a card that is next on its foundation."""
        if self._setup.build is _SAME_SUIT:
            return True
        foundations, (one, other) = self._foundations, _OPPOSITE_SUITS[card]
        reached = min(foundations[one], foundations[other])
        return self._rules.auto_play.sends(_RANK[card], reached, foundations[_TWIN_SUIT[card]])

    def _with_cards(self, violation: Violation, move: Move) -> Violation:
        """Adds the deepest card that the move would take and the card that it would meet, where known."""
        source, destination, count, card = move
        origin, target = self.piles.get(source), self.piles.get(destination)
        if card is None and origin:
            count = count or (
                1 if target is None or destination > _LAST_COLUMN else self._implied_count(origin, target)
            )
            card = origin[-count] if 0 < count <= len(origin) else None
        if destination == FOUNDATION and card is not None:
            _, _, foundations = self.layout()
            return violation._replace(card=card, target=top_cards(foundations)[_SUIT[card]])
        return violation._replace(card=card, target=target[-1] if target and target is not origin else None)

    def _check_piles(self, source: Pile, destination: Pile) -> None:
        """For a move that takes no card from a cell or a column. It passes only if it may take one back."""
        self._check_columns(source, destination)
        if self.is_won():
            raise violations.game_already_won()
        for pile in (source, destination):
            if pile not in self.piles:
                raise violations.no_such_cell(pile, len(self._cells))
        if source == FOUNDATION and not self._rules.take_back:
            raise violations.from_foundation()
        if source == destination:
            raise violations.same_pile(source)
        if source != FOUNDATION:
            raise violations.source_empty(source)

    def _check_columns(self, *piles: Pile) -> None:
        for pile in piles:
            if pile in COLUMNS and pile not in self.piles:
                raise NotationError(f"there is no {pile.in_words}: this game has {len(self._columns)}")


class GoalTable(Table):
    """For a game that can end with cards still on the table, so that every move must ask whether it has."""

    __slots__ = ("_moves_made",)

    def __init__(self, layout: Layout, setup: Setup, rules: Rules) -> None:
        super().__init__(layout, setup, rules)
        self._moves_made = 0

    def is_won(self) -> bool:
        return self._rules.goal.is_met(self._foundations)

    def play_all(self, moves: Sequence[Move]) -> None:
        for index, move in enumerate(moves):
            try:
                self.play(move)
            except IllegalMoveError as error:
                raise IllegalMoveError(error.violation, index=index) from None

    def move(self, move: Move) -> Move:
        if self.is_won() or self._moves_made == self._rules.goal.max_moves:
            self._check_columns(move.source, move.destination)
            error = violations.game_already_won() if self.is_won() else violations.out_of_moves()
            raise IllegalMoveError(self._with_cards(error.violation, move))
        move = super().move(move)
        self._moves_made += 1
        return move


def _depth_of(card: Card, move: Move, origin: list[Card]) -> int:
    if card not in origin:
        raise violations.card_elsewhere(card, move.source)
    depth = len(origin) - origin.index(card)
    if move.count not in (0, depth):
        raise violations.count_disagrees(card, depth, move.count)
    return depth
