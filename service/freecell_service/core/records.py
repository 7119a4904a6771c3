"""What is noted of each call when it ends: in the metrics, the log and a trace."""

import logging
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from google.protobuf.message import Message

from freecell.v1.search_pb2 import Verdict
from freecell_service.core.calls.errors import Reason, RefusalError
from freecell_service.core.calls.methods import Method
from freecell_service.core.metrics import Metrics
from freecell_service.core.tracing import Tracer

log = logging.getLogger(__name__)


class Call(NamedTuple):
    """What a transport knows of a call."""

    method: Method
    body: bytes
    parse: Callable[[bytes], Message]
    """Makes the request of the body, or raises `RefusalError`. Like `dump`, it may run on a thread."""
    dump: Callable[[Message], bytes]
    seconds_left: float | None
    header: Callable[[str], str | None]
    peer: Callable[[], str]
    system: str = "grpc"
    """The protocol, as OpenTelemetry names it."""


class CallRecord:
    """Notes the call that it encloses, and turns a bug into a refusal that gives nothing away."""

    def __init__(self, call: Call, metrics: Metrics, tracer: Tracer | None) -> None:
        self._call, self._metrics, self._tracer = call, metrics, tracer
        self._facts: dict[str, Any] = {"queue_seconds": 0.0}
        self.caller = ""
        """Its name, once its key is known."""
        self.cpu_seconds = 0.0
        self._started = time.perf_counter()

    def add_work(self, waited: float, cpu_seconds: float, *, is_search: bool) -> None:
        self._facts["queue_seconds"] += waited
        self.cpu_seconds += cpu_seconds
        if is_search:
            self._metrics.count_search_time(self.caller, cpu_seconds)

    def add_answer(self, response: Any) -> None:
        """A response or a chunk, which may have verdicts."""
        if hasattr(response, "verdict"):
            self._facts["verdict"] = Verdict.Name(response.verdict).removeprefix("VERDICT_")
        if answers := [response] if "verdict" in self._facts else getattr(response, "results", ()):
            self._metrics.count_verdicts(answers)
            if self._tracer and hasattr(answers[0], "states_searched"):
                self._facts["states"] = self._facts.get("states", 0) + sum(
                    each.states_searched for each in answers
                )

    def __enter__(self) -> "CallRecord":
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if isinstance(error, RefusalError):
            self._note(error.code, error.reason, str(error))
        elif isinstance(error, Exception):
            log.error("call failed", exc_info=error, extra={"method": self._call.method.name})
            self._note(Reason.INTERNAL.code, Reason.INTERNAL)
            raise RefusalError(Reason.INTERNAL, "the server failed; the details are in its log") from None
        else:
            self._note("OK" if error is None else "CANCELLED")

    def _note(self, code: str, reason: Reason | None = None, details: str = "") -> None:
        call, facts, seconds = self._call, self._facts, time.perf_counter() - self._started
        self._metrics.count_call(call.method.name, self.caller, code, reason.name if reason else "", seconds)
        if self.caller:
            facts["caller"] = self.caller
        if reason:
            facts["reason"] = reason.name
        if self._tracer:
            self._tracer.record(call.method.name, call.system, call.header, seconds, code, facts)
        if log.isEnabledFor(logging.DEBUG):
            fields = {
                "method": call.method.name,
                "peer": call.peer(),
                "seconds": round(seconds, 6),
                "code": code,
            }
            log.debug("call", extra=fields | facts | ({"details": details} if details else {}))
