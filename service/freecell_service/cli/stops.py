"""Why a search gave up, and what the user of the running command can do about it."""

import click

from freecell import GetServerInfoResponse, StopReason

_SERVER = "freecell.remote_server"
_LIMITS = {
    StopReason.STOP_REASON_STATE_LIMIT: ("the search reached its state limit", "--max-states"),
    StopReason.STOP_REASON_TIME_LIMIT: ("the search ran out of time", "--time-limit"),
}


def note_remote_server(info: GetServerInfoResponse) -> None:
    """Only a remote server lowers a budget."""
    click.get_current_context().meta[_SERVER] = info


def why_stopped(reason: StopReason.ValueType) -> str:
    meta = click.get_current_context().meta
    if reason in _LIMITS:
        event, option = _LIMITS[reason]
        return lowered_budget(reason) or f"{event}; raise {option}"
    if reason == StopReason.STOP_REASON_MEMORY_LIMIT:
        if _SERVER in meta:
            return "the server ran out of memory for searches"
        return "the search ran out of memory; raise FREECELL_SEARCH_MEMORY"
    if reason == StopReason.STOP_REASON_DEADLINE:
        return "the call's deadline came; raise --timeout"
    return "the search stopped early"


def lowered_budget(reason: StopReason.ValueType) -> str | None:
    """Says so if the limit that ended a search was the server's cap."""
    context = click.get_current_context()
    info: GetServerInfoResponse | None = context.meta.get(_SERVER)
    if info is None or reason not in _LIMITS:
        return None
    budgets = info.default_budget, info.max_budget
    if reason == StopReason.STOP_REASON_STATE_LIMIT:
        default, cap = (float(budget.max_states) for budget in budgets)
        asked, shown, flag = context.params.get("max_states"), f"{cap:,.0f}", "--max-states"
    else:
        default, cap = (budget.time_limit.ToNanoseconds() / 1e9 for budget in budgets)
        asked, shown, flag = context.params.get("time_limit"), f"{cap:g} s", "--max-time"
    if (asked or default) < cap:
        return None
    did = "lowered {} to {}" if (asked or default) > cap else "caps {} at {}"
    return (
        f"the server {did.format(_LIMITS[reason][1], shown)}; its operator can allow more with `serve {flag}`"
    )
