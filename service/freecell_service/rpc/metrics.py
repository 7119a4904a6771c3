"""Prometheus metrics. Each server has a registry of its own."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Protocol

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from freecell.v1 import search_pb2

LATENCY_BUCKETS = (0.0001, 0.00025, 0.001, 0.0025, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10, 25, 60)


class Judged(Protocol):
    """Any message with a verdict."""

    @property
    def verdict(self) -> search_pb2.Verdict.ValueType: ...
    @property
    def stop_reason(self) -> search_pb2.StopReason.ValueType: ...


class Metrics:
    def __init__(self) -> None:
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
        self._searches = Gauge(
            "freecell_searches", "Searches in a pool.", ["pool", "state"], registry=registry
        )
        # Looking up labels costs more than counting, so do it once for each combination.
        self._calls = cache(calls.labels)
        self._seconds = cache(seconds.labels)
        self._verdicts = cache(verdicts.labels)

    def count_call(self, method: str, code: str, reason: str, seconds: float) -> None:
        self._calls(method, code, reason).inc()
        self._seconds(method).observe(seconds)

    def count_verdicts(self, answers: Sequence[Judged]) -> None:
        not_won = [answer for answer in answers if answer.verdict != search_pb2.VERDICT_SOLVABLE]
        self._verdicts("SOLVABLE", "").inc(len(answers) - len(not_won))
        for answer in not_won:
            verdict = search_pb2.Verdict.Name(answer.verdict).removeprefix("VERDICT_")
            reason = search_pb2.StopReason.Name(answer.stop_reason).removeprefix("STOP_REASON_")
            self._verdicts(verdict, reason if answer.stop_reason else "").inc()

    def watch_pool(self, pool: str, running: Callable[[], float], queued: Callable[[], float]) -> None:
        self._searches.labels(pool, "running").set_function(running)
        self._searches.labels(pool, "queued").set_function(queued)

    def watch(self, name: str, description: str, read: Callable[[], float]) -> None:
        Gauge(f"freecell_{name}", description, registry=self.registry).set_function(read)
