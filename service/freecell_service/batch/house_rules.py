"""How a stored result records the house rules that it is for."""

from freecell_service.game import AutoPlay, Rules, Setup, options

NONE = "none"
_IN_OWN_COLUMNS = {"variant", "columns", "free_cells"}
_LATER_RULES = {"build", "fill", "goal", "max_moves"}
"""A sweep knows the column for its own by the first word. With these the numbering is always written first,
so that a release that lacks them refuses the file."""


def house_rules(setup: Setup, rules: Rules, *, has_solutions: bool) -> str:
    """Those that can change a row, such as "numbering=pysolfc take-back". Each is the name of its flag.

    Rows with solutions have columns of their own for auto-play and the supermove rule.
    """
    unusual = options.unusual(setup, rules)
    stored = options.carried(setup, rules).keys() - _IN_OWN_COLUMNS | {"numbering"}
    if stored & _LATER_RULES:
        unusual["numbering"] = setup.numbering
    if has_solutions:
        stored -= {"auto_play", "supermove"}
        if rules.auto_play is not AutoPlay.NONE:
            stored |= {"auto_play_at_start"}
    return options.write_words({name: unusual[name] for name in stored & unusual.keys()}).lower() or NONE


def mismatch(column: str, stored: object, wanted: object) -> str:
    """Says in flags how a stored setting differs from the one that is wanted, and what to do."""
    if column != "house_rules":
        return f"--{column.replace('_', '-')} {stored}, not {wanted}; use that"
    if stored == NONE:
        return "no house rules; leave them out"
    return f"{options.as_flags(str(stored))}; use just those house rules"
