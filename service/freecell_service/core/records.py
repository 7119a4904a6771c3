"""What is noted of each call when it ends: in the metrics, the log and a trace."""

import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from google.protobuf.message import Message

from freecell.v1.search_pb2 import Verdict
from freecell_service.core.callers import Caller
from freecell_service.core.calls.errors import Reason, RefusalError
from freecell_service.core.calls.methods import Method

if TYPE_CHECKING:
    from freecell_service.core.metrics import Metrics
    from freecell_service.core.tracing import Tracer

log = logging.getLogger(__name__)

_STRANGER = Caller(name="")


@dataclass(slots=True)
class Call:
    """What a transport knows of a call."""

    method: Method
    read: Callable[[Callable[[int], None]], Awaitable[bytes]]
    """Receives the body. It is called only once the key and its rate allow the call, so that a refusal costs
    little. A transport that gathers the body itself tells the given function its size so far."""
    parse: Callable[[bytes], Message]
    """Makes the request of the body, or raises `RefusalError`. Like `dump`, it may run on a thread."""
    dump: Callable[[Message], bytes]
    timeout: float | None
    header: Callable[[str], str | None]
    peer: Callable[[], str]
    system: str = "grpc"
    """The protocol, as OpenTelemetry names it."""
    body: bytes = field(default=b"", init=False)
    arrived: float = field(default_factory=time.monotonic, init=False)

    def seconds_left(self) -> float | None:
        return None if self.timeout is None else self.arrived + self.timeout - time.monotonic()

    def is_out_of_time(self) -> bool:
        """A client gives up a little before our copy of its deadline, which gRPC rounds up."""
        return self.timeout is not None and time.monotonic() - self.arrived > 0.98 * self.timeout - 0.02


def verdicts_in(response: Any) -> Sequence[Any]:
    """The parts of a response or a chunk that have a verdict."""
    return [response] if hasattr(response, "verdict") else getattr(response, "results", ())


class CallRecord:
    """Notes the call that it encloses, and turns a bug into a refusal that gives nothing away."""

    def __init__(self, call: Call, metrics: "Metrics | None", tracer: "Tracer | None") -> None:
        self._call, self._metrics, self._tracer = call, metrics, tracer
        self._facts: dict[str, Any] = {"queue_seconds": 0.0}
        self.caller = _STRANGER
        """Until its key is known, one without a name."""
        self.cpu_seconds = 0.0

    def add_work(self, waited: float, cpu_seconds: float, *, is_search: bool) -> None:
        self._facts["queue_seconds"] += waited
        self.cpu_seconds += cpu_seconds
        if is_search and self._metrics:
            self._metrics.count_search_time(self.caller.name, cpu_seconds)

    def add_verdicts(self, answers: Sequence[Any]) -> None:
        if answers:
            if not self._call.method.is_stream:
                self._facts["verdict"] = Verdict.Name(answers[0].verdict).removeprefix("VERDICT_")
            if self._metrics:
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
        call, facts, seconds = self._call, self._facts, time.monotonic() - self._call.arrived
        if self._metrics:
            self._metrics.count_call(
                call.method.name, self.caller.name, code, reason.name if reason else "", seconds
            )
        if code == "CANCELLED" and call.is_out_of_time():
            code = "DEADLINE_EXCEEDED"  # what the caller got; the metrics promise to count it as cancelled
        if self.caller.name:
            facts["caller"] = self.caller.name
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
