"""A span for each call, sent where the standard `OTEL_*` variables say. It needs the `tracing` extra."""

import logging
import os
import time
from collections.abc import Callable, Mapping

import freecell

log = logging.getLogger(__name__)

_SWITCHES = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "OTEL_TRACES_EXPORTER")
_FAULTS = ("INTERNAL", "UNAVAILABLE")
"""A caller's mistake is not an error of the server's span."""


class Tracer:
    def __init__(self, service: str) -> None:
        from opentelemetry.sdk.resources import Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor

        protocol = os.environ.get("OTEL_EXPORTER_OTLP_TRACES_PROTOCOL")
        if (protocol or os.environ.get("OTEL_EXPORTER_OTLP_PROTOCOL")) == "grpc":
            from opentelemetry.exporter.otlp.proto.grpc import trace_exporter
        else:
            from opentelemetry.exporter.otlp.proto.http import trace_exporter  # type: ignore[no-redef]

        os.environ.setdefault("OTEL_SERVICE_NAME", "freecell")
        self._provider = TracerProvider(resource=Resource.create({"service.version": freecell.__version__}))
        self._provider.add_span_processor(BatchSpanProcessor(trace_exporter.OTLPSpanExporter()))
        self._tracer = self._provider.get_tracer(__name__)
        self._service = service

    def record(
        self,
        method: str,
        header: Callable[[str], str | None],
        seconds: float,
        code: str,
        facts: Mapping[str, str | float],
    ) -> None:
        """Makes the span of a call that has ended. It has no children, so nothing needs it sooner."""
        from opentelemetry import propagate, trace

        fields = propagate.get_global_textmap().fields
        parent = propagate.extract({field: text for field in fields if (text := header(field))})
        name, now = f"{self._service}/{method}", time.time_ns()
        attributes = {"rpc.method": name, "rpc.response.status_code": code}
        span = self._tracer.start_span(
            name, parent, trace.SpanKind.SERVER, attributes, start_time=now - int(seconds * 1e9)
        )
        span.set_attributes({f"freecell.{key}": value for key, value in facts.items()})
        if code in _FAULTS:
            span.set_status(trace.StatusCode.ERROR)
        span.end(now)


def tracer_from_environment(service: str) -> Tracer | None:
    """Spans that are still unsent when the process ends are sent then."""
    if not any(map(os.environ.get, _SWITCHES)) or os.environ.get("OTEL_TRACES_EXPORTER", "otlp") != "otlp":
        return None
    try:
        return Tracer(service)
    except ImportError:
        log.warning("OTEL_* variables are set, but the `tracing` extra is not installed")
        return None
