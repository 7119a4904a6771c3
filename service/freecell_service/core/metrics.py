"""Prometheus metrics. Each server has a registry of its own."""

from collections.abc import Iterable, Sequence
from functools import cache, partial
from typing import Any

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

import freecell
from freecell.v1 import search_pb2
from freecell_service.core.calls.errors import Reason
from freecell_service.core.calls.handlers import Work
from freecell_service.core.calls.methods import METHODS
from freecell_service.core.scheduling.scheduler import Scheduler
from freecell_service.solver import MemoryBudget

LATENCY_BUCKETS = (0.0001, 0.00025, 0.001, 0.0025, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10, 25, 60)

_ALARMING_REASONS = (
    Reason.SOLVER_BUSY,
    Reason.BUDGET_SPENT,
    Reason.NOT_SERVING,
    Reason.INTERNAL,
    Reason.UNAUTHENTICATED,
    Reason.RATE_LIMITED,
)
_STOP_REASONS = {
    number: name.removeprefix("STOP_REASON_") if number else ""
    for name, number in search_pb2.StopReason.items()
}


class Metrics:
    def __init__(self, scheduler: Scheduler, memory: MemoryBudget) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        calls = Counter(
            "freecell_calls", "Calls that ended.", ["method", "code", "reason"], registry=registry
        )
        seconds = Histogram(
            "freecell_call_seconds",
            "Time from a call's arrival to its end.",
            ["method"],
            buckets=LATENCY_BUCKETS,
            registry=registry,
        )
        verdicts = Counter(
            "freecell_verdicts", "Verdicts given.", ["verdict", "stop_reason"], registry=registry
        )
        searches = Gauge("freecell_searches", "Searches in a pool.", ["pool", "state"], registry=registry)
        caller_calls = Counter(
            "freecell_caller_calls",
            "Calls that ended, by their key's name.",
            ["caller", "reason"],
            registry=registry,
        )
        search_seconds = Counter(
            "freecell_caller_search_seconds",
            "CPU time of searches, by their key's name.",
            ["caller"],
            registry=registry,
        )
        # Looking up labels costs more than counting, so do it once for each combination.
        self._calls = cache(calls.labels)
        self._caller_calls = cache(caller_calls.labels)
        self._search_seconds = cache(search_seconds.labels)
        self._seconds = cache(seconds.labels)
        self._verdicts = cache(verdicts.labels)
        for pool, work in (("unary", Work.SEARCH), ("sweep", Work.SWEEP)):
            for state, is_waiting in (("running", False), ("queued", True)):
                count = partial(scheduler.count, work, is_waiting=is_waiting)
                searches.labels(pool, state).set_function(count)
        gauge = partial(Gauge, registry=registry)
        gauge("freecell_search_memory_bytes", "Memory that searches hold.").set_function(lambda: memory.used)
        gauge("freecell_search_memory_cap_bytes", "The most that they may hold.").set(memory.cap)
        gauge("freecell_build_info", "Always 1.", ["version"]).labels(freecell.__version__).set(1)
        self._start_at_zero()

    def count_call(self, method: str, caller: str, code: str, reason: str, seconds: float) -> None:
        self._calls(method, code, reason).inc()
        self._seconds(method).observe(seconds)
        if caller:
            self._caller_calls(caller, reason).inc()

    def count_search_time(self, caller: str, seconds: float) -> None:
        self._search_seconds(caller).inc(seconds)

    def expect_callers(self, names: Iterable[str]) -> None:
        for name in names:
            self._search_seconds(name)
            for reason in ("", Reason.RATE_LIMITED.name, Reason.SOLVER_BUSY.name):
                self._caller_calls(name, reason)

    def count_verdicts(self, answers: Sequence[Any]) -> None:
        not_won = [answer for answer in answers if answer.verdict != search_pb2.VERDICT_SOLVABLE]
        self._verdicts("SOLVABLE", "").inc(len(answers) - len(not_won))
        for answer in not_won:
            verdict = search_pb2.Verdict.Name(answer.verdict).removeprefix("VERDICT_")
            self._verdicts(verdict, _STOP_REASONS[answer.stop_reason]).inc()

    def _start_at_zero(self) -> None:
        """An alert on a series that does not exist yet would miss its first rise."""
        for method in METHODS:
            self._seconds(method)
            self._calls(method, "OK", "")
            for reason in _ALARMING_REASONS:
                self._calls(method, reason.code, reason.name)
        for verdict in ("SOLVABLE", "UNSOLVABLE"):
            self._verdicts(verdict, "")
        for stop_reason in filter(None, _STOP_REASONS.values()):
            self._verdicts("UNKNOWN", stop_reason)
