"""What is noted of each call when it ends."""

import logging
import time
from collections.abc import Callable

from freecell_service.core.errors import Reason, RefusalError
from freecell_service.core.metrics import Metrics

log = logging.getLogger(__name__)


class Record:
    """Counts and logs the call that it encloses, and turns a bug into a refusal that gives nothing away."""

    def __init__(self, method: str, peer: Callable[[], str], metrics: Metrics) -> None:
        self._method, self._peer, self._metrics = method, peer, metrics

    def __enter__(self) -> None:
        self._started = time.perf_counter()

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if isinstance(error, RefusalError):
            self._note(error.reason.code, error.reason.name, str(error))
        elif isinstance(error, Exception):
            log.error("call failed", exc_info=error, extra={"method": self._method})
            self._note(Reason.INTERNAL.code, Reason.INTERNAL.name)
            raise RefusalError(Reason.INTERNAL, "the server failed; the details are in its log") from None
        else:
            self._note("OK" if error is None else "CANCELLED")

    def _note(self, code: str, reason: str = "", details: str = "") -> None:
        seconds = time.perf_counter() - self._started
        self._metrics.count_call(self._method, code, reason, seconds)
        if log.isEnabledFor(logging.DEBUG):
            fields = {
                "method": self._method,
                "peer": self._peer(),
                "seconds": round(seconds, 6),
                "code": code,
            }
            log.debug("call", extra=fields | ({"reason": reason, "details": details} if reason else {}))
