"""Writes certificates, in the format of docs/proofs.md."""

from collections.abc import Iterable

from freecell_service.game import (
    CARD_NAMES,
    DECK,
    STANDARD_RULES,
    AutoPlay,
    Build,
    Card,
    Fill,
    Position,
    Rules,
    Supermove,
    is_red,
)

_RUN_LIMITS = {
    Supermove.FREE_CELLS_ONLY: "runs-free-cells-only",
    Supermove.WINDOWS_XP: "runs-windows-xp",
    Supermove.SINGLE_CARD: "runs-single-card",
}


def write_certificate(position: Position, remembered: Iterable[Card], rules: Rules = STANDARD_RULES) -> str:
    """Claims that the position is lost even in the game that remembers only the kinds of these cards."""
    names, words = position.names(), _words(position, rules)
    piles = ["".join(pile) or "-" for pile in (names.cells, *names.columns)]
    listed = rules.goal.names() if len(rules.goal.cards) < len(DECK) else []
    goal = [] if rules.goal.is_whole_win else [str(rules.goal.count), *listed]
    kinds = dict.fromkeys(CARD_NAMES[card][0] + ("r" if is_red(card) else "b") for card in sorted(remembered))
    lines = [
        *([["freecell-loss", "2"], ["rules", *words]] if words or goal else [["freecell-loss", "1"]]),
        *([["goal", *goal]] if goal else []),
        ["cells", str(len(position.cells))],
        ["start", *piles],
        ["remember", *kinds],
        ["force", "yes" if rules.auto_play is AutoPlay.NONE else "no"],
    ]
    return "".join(" ".join(line) + "\n" for line in lines)


def _words(position: Position, rules: Rules) -> list[str]:
    stated = {
        "by-suit": position.build is Build.SAME_SUIT,
        "by-rank": position.build is Build.ANY_SUIT,
        "kings-only": position.fill is Fill.KING,
        "no-filling": position.fill is Fill.NONE,
        "take-back": rules.take_back,
        "unlimited-runs": rules.unlimited_runs,
        f"auto-play-{rules.auto_play.name.lower()}": rules.auto_play is not AutoPlay.NONE,
        **{word: rules.supermove is limit for limit, word in _RUN_LIMITS.items()},
    }
    return [word for word, holds in stated.items() if holds]
