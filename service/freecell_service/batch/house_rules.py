"""How a stored result records the house rules that it is for."""

from freecell_service.game import AutoPlay, Numbering, Rules, Setup, Supermove
from freecell_service.solver import Shortcut, ruleset_of

NONE = "none"


def house_rules(setup: Setup, rules: Rules, *, has_solutions: bool) -> str:
    """Those that can change a row, such as "numbering=pysolfc take-back". Each is the name of its flag.

    Rows with solutions have columns of their own for auto-play and the supermove rule.
    """
    can_lose = Shortcut.IGNORE_AUTO_PLAY not in ruleset_of(setup, rules).shortcuts
    at_start = rules.auto_play_at_start and rules.auto_play is not AutoPlay.NONE
    matters = {
        f"numbering={setup.numbering.name}": setup.numbering is not Numbering.MICROSOFT,
        "take_back": rules.take_back,
        "unlimited_runs": rules.unlimited_runs,
        f"auto_play={rules.auto_play.name}": can_lose and not has_solutions,
        f"supermove={rules.supermove.name}": can_lose
        and not has_solutions
        and rules.supermove is not Supermove.STANDARD,
        "auto_play_at_start": at_start and (can_lose or has_solutions),
    }
    return " ".join(word for word, does in matters.items() if does).lower().replace("_", "-") or NONE


def mismatch(column: str, stored: object, wanted: object) -> str:
    """Says in flags how a stored setting differs from the one that is wanted, and what to do."""
    if column != "house_rules":
        return f"--{column.replace('_', '-')} {stored}, not {wanted}; use that"
    if stored == NONE:
        return "no house rules; leave them out"
    return (
        " ".join(f"--{word.replace('=', ' ')}" for word in str(stored).split())
        + "; use just those house rules"
    )
