"""Why a search gave up, and what the user of the running command can do about it."""

import time
from typing import NamedTuple

import click

from freecell import StopReason

_CONTACT = "freecell.contact"


class _Limit(NamedTuple):
    event: str
    option: str
    cap: str
    """The flag of `freecell serve` that lowers it."""


_LIMITS = {
    StopReason.STOP_REASON_STATE_LIMIT: _Limit(
        "the search reached its state limit", "--max-states", "--max-states"
    ),
    StopReason.STOP_REASON_TIME_LIMIT: _Limit("the search ran out of time", "--time-limit", "--max-time"),
}


def note_remote_server() -> None:
    """Call it just before the first search. Only a remote server lowers a budget."""
    click.get_current_context().meta[_CONTACT] = time.monotonic()


def why_stopped(reason: StopReason.ValueType, states: int | None = None) -> str:
    """`states` is how many the search took, where the answer says."""
    is_remote = _CONTACT in click.get_current_context().meta
    if limit := _LIMITS.get(reason):
        if is_remote and states is None and _asked(limit):
            return f"{limit.event}, which is {limit.option} or, if lower, the server's cap"
        return lowered_budget(reason, states) or f"{limit.event}; raise {limit.option}"
    if reason == StopReason.STOP_REASON_MEMORY_LIMIT:
        advice = "" if is_remote else "; raise FREECELL_SEARCH_MEMORY"
        return f"the server ran out of memory for searches{advice}"
    if reason == StopReason.STOP_REASON_DEADLINE:
        return "the call's deadline came; raise --timeout"
    return "the search stopped early"


def lowered_budget(reason: StopReason.ValueType, states: int | None) -> str | None:
    """Says so if a search stopped at a limit before it had used what was asked for."""
    contact, limit = click.get_current_context().meta.get(_CONTACT), _LIMITS.get(reason)
    if contact is None or limit is None or states is None:
        return None
    is_of_states = reason == StopReason.STOP_REASON_STATE_LIMIT
    if (states if is_of_states else time.monotonic() - contact) >= _asked(limit):
        return None
    to = f" to {states:,}" if is_of_states else ""
    return f"the server lowered {limit.option}{to}; its operator can allow more with `serve {limit.cap}`"


def _asked(limit: _Limit) -> float:
    return click.get_current_context().params.get(limit.option.removeprefix("--").replace("-", "_")) or 0
